-- Completes the name before the cursor: a global, a keyword, a field or a method.
local guess = require "scev.interactive.guess"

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

---@param owner scev.interactive.Guess?
---@return table<string, boolean> whether each is a function
local function offered_by(owner)
  local members = members_of(owner and owner.value)
  for _, entry in ipairs(owner and owner.type and guess.entries(owner) or {}) do
    members[entry.name] = entry.arguments ~= nil
  end
  return members
end

---@param environment table
---@param text string all that is before the cursor
---@return string[] names in alphabetical order
---@return string partial the end of the text, which each of them would replace
local function complete(environment, text)
  local partial = text:reverse():match("^[%w_]*"):reverse()
  local tokens = table.remove(guess.tokens(text:sub(1, #text - #partial)))
  local separator = #tokens > 0 and tokens[#tokens].text:match "^[.:]$"
  local members = separator and offered_by(guess.at(environment, tokens, #tokens - 1))
    or members_of(environment)
  for keyword in pairs(separator and {} or guess.is_keyword) do
    members[keyword] = false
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

---What to give help on: the name that ends the text, or else the call that is open there.
---@param environment table
---@param text string
---@return scev.interactive.Guess?
local function subject(environment, text)
  local levels = guess.tokens(text)
  for depth = #levels, 1, -1 do
    local tokens = levels[depth]
    local found = guess.at(environment, tokens, #tokens)
    if found and (found.entry or type(found.value) == "function" or guess.entries(found)[1]) then
      return found
    end
  end
end

return { names = complete, subject = subject }
