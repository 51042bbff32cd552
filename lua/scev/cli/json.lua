-- `--json`, as every command shares it: one document for each input, each on a line of its own.
-- cjson writes the strings. It can neither order keys nor write an empty list or a 64-bit integer,
-- so objects and lists are put together here.

local console = require "scev.cli.console"
local core = require "scev.core"

local json = {
  -- Rises when a field goes or changes its meaning. New fields may come at any time.
  FORMAT = 1,
}

-- These keys come first, and the others in alphabetical order, so equal results are equal text.
local FIRST_KEYS = { format = "\1", command = "\2", file = "\3", name = "\4" }

-- The metatable of a value that is JSON already.
local Encoded = {}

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
    if not invalid and from == 1 then
      return text
    end
    parts[#parts + 1] = text:sub(from, invalid and invalid - 1)
    if not invalid then
      return table.concat(parts, "\u{FFFD}")
    end
    from = invalid + 1
  end
end

---cjson also escapes the slash, which would make paths and quotients hard to search for.
---@param text string
---@return string
local function quoted(text)
  local result = require("cjson").encode(text)
  return text:find("/", 1, true) and result:gsub("\\(.)", { ["/"] = "/" }) or result
end

---@param a string
---@param b string
---@return boolean
local function precedes(a, b)
  return (FIRST_KEYS[a] or a) < (FIRST_KEYS[b] or b)
end

---@param value any
---@param parts string[]
local function append(value, parts)
  local kind, class = type(value), core.type(value)
  if kind == "string" or class == "scev.Expr" or class == "scev.Loop" then
    parts[#parts + 1] = quoted(tostring(value))
  elseif kind == "number" or kind == "boolean" then
    local is_finite = kind == "boolean" or value - value == 0
    parts[#parts + 1] = is_finite and tostring(value) or "null"
  elseif getmetatable(value) == Encoded then
    parts[#parts + 1] = value.text
  elseif kind ~= "table" or getmetatable(value) then
    append(require("scev.plain").plain(value, { text = true }), parts)
  elseif value[1] ~= nil or next(value) == nil then
    for index, item in ipairs(value) do
      parts[#parts + 1] = index == 1 and "[" or ","
      append(item, parts)
    end
    parts[#parts + 1] = value[1] == nil and "[]" or "]"
  else
    local keys, items = {}, {}
    for key, item in pairs(value) do
      keys[#keys + 1], items[tostring(key)] = tostring(key), item
    end
    table.sort(keys, precedes)
    for index, key in ipairs(keys) do
      parts[#parts + 1] = (index == 1 and "{" or ",") .. quoted(key) .. ":"
      append(items[key], parts)
    end
    parts[#parts + 1] = "}"
  end
end

---Expressions and loops become their text, and counts become objects.
---@param value any
---@return string
function json.encode(value)
  local parts = {}
  append(value, parts)
  return as_utf8(table.concat(parts))
end

---A part of a document that is JSON already.
---@param text string
---@return table
function json.raw(text)
  return setmetatable({ text = text }, Encoded)
end

---A table of named values, which is an object even if it is empty.
---@param fields table<string, any>
---@return table
function json.object(fields)
  return next(fields) and fields or json.raw "{}"
end

---@param place scev.debug_info.Place?
---@return table?
function json.place(place)
  return place and { file = place.file, line = place.line, column = place.column }
end

---Writes a document with one list, item by item, so that it never lies in memory whole. If an error
---cuts it short, the line is still JSON, and has the field `incomplete`.
---@param command string
---@param file string
---@param field string the name of the list
---@param fill fun(add: fun(pieces: string[])) adds the items, each as pieces of JSON
function json.stream(command, file, field, fill)
  local head = json.encode { format = json.FORMAT, command = command, file = file }
  local before = ("%s,%s:["):format(head:sub(1, -2), quoted(field))
  local finished, problem = pcall(fill, function(pieces)
    for index, piece in ipairs(pieces) do
      console.write(index == 1 and before or "", as_utf8(piece))
    end
    before = ","
  end)
  if finished or before == "," then
    console.write(before == "," and "" or before, finished and "]}\n" or '],"incomplete":true}\n')
  end
  if not finished then
    error(problem, 0)
  end
end

---Writes one document.
---@param command string
---@param file string? the input's name
---@param body table the other fields
function json.write(command, file, body)
  local document = { format = json.FORMAT, command = command, file = file }
  for key, value in pairs(body) do
    document[key] = document[key] or value
  end
  console.write(json.encode(document), "\n")
end

return json
