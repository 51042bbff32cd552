-- Completes the name before the cursor: a global, a keyword, a field or a method.

local KEYWORDS = [[and break do else elseif end false for function goto if in local nil not or
  repeat return then true until while]]

---@param value any
---@param name string
---@return any # nil where indexing fails
local function field_of(value, name)
  local indexable, field = pcall(function()
    return value[name]
  end)
  if indexable then
    return field
  end
end

---Everything that a value has or inherits, and whether each is a function.
---@param value any
---@return table<string, boolean>
local function members_of(value)
  local members, seen = {}, {}
  -- The library's classes list their members, so that no field is computed to find them.
  local class = type(value) == "userdata" and debug.getmetatable(value) or {}
  for _, list in ipairs { "fields", "methods" } do
    for name in pairs(rawget(class, list) or {}) do
      members[name] = list == "methods"
    end
  end
  while value ~= nil and not seen[value] and type(value) ~= "number" do
    seen[value] = true
    for name, member in next, type(value) == "table" and value or {} do
      members[name] = type(member) == "function"
    end
    value = rawget(debug.getmetatable(value) or {}, "__index")
  end
  return members
end

---The value of a dotted name, found without calling anything but `__index`.
---@param environment table
---@param path string
---@return any
local function value_at(environment, path)
  local value = environment
  for name in path:gmatch "[^.:]+" do
    value = field_of(value, name)
  end
  return value
end

---@param environment table
---@param text string all that is before the cursor
---@return string[] names in alphabetical order
---@return string partial the end of the text, which each of them would replace
local function complete(environment, text)
  local path = text:reverse():match("^[%w_.:]*"):reverse():gsub("^.*%.%.", "")
  local owner, separator, partial = path:match "^(.*)([.:])(.*)$"
  local members = owner == "" and {} or members_of(value_at(environment, owner or ""))
  if not owner then
    partial = path
    for keyword in KEYWORDS:gmatch "%S+" do
      members[keyword] = false
    end
  end
  local names = {}
  for name, is_function in pairs(members) do
    local is_public = type(name) == "string"
      and name:find(partial == "" and "^%a[%w_]*$" or "^[%a_][%w_]*$")
    if is_public and name:sub(1, #partial) == partial and (is_function or separator ~= ":") then
      table.insert(names, name)
    end
  end
  table.sort(names)
  return names, partial
end

return { names = complete, value_at = value_at }
