-- `--json`, as every command shares it: one document for each input, each on a line of its own.

local console = require "scev.cli.console"

local json = {
  -- Rises when a field goes or changes its meaning. New fields may come at any time.
  FORMAT = 1,
}

local FIRST_KEYS = { "format", "command", "file", "name" }

---Declares the flag `json`.
---@param parser table
function json.declare(parser)
  parser:flag("--json", "Write JSON: one line for each input.")
end

---JSON is UTF-8, so other bytes, which file names and IR may hold, become U+FFFD.
---@param text string
---@return string
local function as_utf8(text)
  local parts, from = {}, 1
  while true do
    local _, invalid = utf8.len(text, from)
    parts[#parts + 1] = text:sub(from, invalid and invalid - 1)
    if not invalid then
      return table.concat(parts, "\u{FFFD}")
    end
    from = invalid + 1
  end
end

---All keys of a document in one order, so that equal results are equal text.
---@param document table
---@return string[]
local function key_order(document)
  local keys, seen, pending = {}, {}, { document }
  for _, key in ipairs(FIRST_KEYS) do
    seen[key] = true
  end
  while #pending > 0 do
    for key, value in pairs(table.remove(pending)) do
      if type(key) == "string" and not seen[key] then
        seen[key], keys[#keys + 1] = true, key
      end
      if type(value) == "table" and not seen[value] then
        seen[value], pending[#pending + 1] = true, value
      end
    end
  end
  table.sort(keys)
  return table.move(keys, 1, #keys, #FIRST_KEYS + 1, { table.unpack(FIRST_KEYS) })
end

---Writes one document. Expressions and loops in it become their text, and counts become objects.
---@param command string
---@param file string? the input's name
---@param body table the other fields
function json.write(command, file, body)
  local document = require("scev.plain").plain(body, { text = true })
  document.format, document.command, document.file = json.FORMAT, command, file
  local text = require("dkjson").encode(document, { keyorder = key_order(document) })
  console.write(as_utf8(text --[[@as string]]), "\n")
end

return json
