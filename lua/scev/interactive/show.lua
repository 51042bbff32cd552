-- Writes any Lua value for a person to read.
local show = {}

local WIDTH, MAX_DEPTH, MAX_ENTRIES = 78, 4, 100

---@param value any
---@param name string
---@return any
local function metafield(value, name)
  local metatable = debug.getmetatable(value)
  return metatable and rawget(metatable, name)
end

---@param text string
---@return string
local function quoted(text)
  local literal = ("%q"):format(text):gsub("\\\n", "\\n")
  return utf8.len(text) and literal
    or literal:gsub("[\128-\255]", function(byte)
      return "\\" .. byte:byte()
    end)
end

---The keys outside a table's list part, numbers first, then in alphabetical order.
---@param value table
---@param length integer
---@return any[]
local function other_keys(value, length)
  local keys = {}
  for key in pairs(value) do
    if not (math.type(key) == "integer" and 1 <= key and key <= length) then
      table.insert(keys, key)
    end
  end
  table.sort(keys, function(a, b)
    if type(a) ~= type(b) then
      return type(a) < type(b)
    end
    return type(a) == "number" and a < b or type(a) ~= "number" and tostring(a) < tostring(b)
  end)
  return keys
end

---@param value any
---@param open table<table, boolean> the tables that contain it
---@param depth integer
---@return string
local function nested(value, open, depth)
  if type(value) == "string" then
    return quoted(value)
  elseif type(value) == "function" then
    return "<function>"
  elseif type(value) ~= "table" or metafield(value, "__tostring") then
    return tostring(value)
  elseif open[value] or depth == MAX_DEPTH then
    return "{...}"
  end
  open[value] = true
  local entries, length = {}, rawlen(value)
  local keys = other_keys(value, length)
  for index = 1, math.min(length + #keys, MAX_ENTRIES) do
    local key, label = index, ""
    if index > length then
      key = keys[index - length]
      label = (
        type(key) == "string" and key:match "^[%a_][%w_]*$"
        or "[" .. nested(key, open, depth + 1) .. "]"
      ) .. " = "
    end
    entries[index] = label .. nested(value[key], open, depth + 1)
  end
  open[value] = nil
  if length + #keys > MAX_ENTRIES then
    table.insert(entries, ("... (%d more)"):format(length + #keys - MAX_ENTRIES))
  end
  local line = table.concat(entries, ", ")
  if #line + 2 * depth <= WIDTH and not line:find "\n" then
    return line == "" and "{}" or "{ " .. line .. " }"
  end
  return "{\n  " .. table.concat(entries, ",\n"):gsub("\n", "\n  ") .. ",\n}"
end

---A string is shown as it is, and in quotes inside a table.
---@param value any
---@return string
function show.text(value)
  return type(value) == "string" and value or nested(value, {}, 0)
end

---The forms of a value by MIME type: those of its `mime_bundle` method, and always plain text.
---@param value any
---@return table<string, string>
function show.bundle(value)
  local indexable, method = pcall(function()
    return value.mime_bundle
  end)
  local bundle = {}
  for mime_type, form in pairs(indexable and type(method) == "function" and method(value) or {}) do
    if type(mime_type) ~= "string" or type(form) ~= "string" then
      error("mime_bundle must return strings by MIME type", 0)
    end
    bundle[mime_type] = form
  end
  bundle["text/plain"] = bundle["text/plain"] or show.text(value)
  return bundle
end

return show
