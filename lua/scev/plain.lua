-- Results as plain tables, which hold no userdata and can be stored, compared or encoded.

local plain = {}

-- The fields that stand for an object of each class.
local FIELDS = {
  ["scev.Expr"] = "kind type name value comparison loop flags use_flags operands",
  ["scev.Loop"] = "name depth parent children blocks exiting latches line source",
  ["scev.View"] = "conditions",
  ["scev.PredicatedLoop"] = "loop predicates",
  ["scev.Count"] = "loop block stay exact max symbolic_max multiple max_or_zero never predicates "
    .. "obstacle exits",
  ["scev.Polynomial"] = "coefficients denominator differences",
}

---@param value any
---@return string?
local function class_of(value)
  local metatable = debug.getmetatable(value)
  return metatable and rawget(metatable, "__name")
end

---@param value any
---@return table
local function contents(value)
  local names = FIELDS[class_of(value)]
  if class_of(value) == "scev.Figure" then
    return value:tree() or { text = value:text() }
  elseif not names then
    return value
  end
  local fields = {}
  for name in names:gmatch "%S+" do
    fields[name] = value[name]
  end
  return fields
end

---@param root any
---@param options? { text: boolean? }
---@return any
function plain.plain(root, options)
  local as_text = require("scev.arguments").options(options, "text: boolean").text
  local copies, pending = {}, {}

  ---A copy is made empty and filled later, so neither depth nor sharing costs anything.
  ---@param value any
  ---@param owner string? the class of the nearest object around it
  local function convert(value, owner)
    local class = class_of(value)
    if type(value) ~= "table" and not FIELDS[class] then
      return type(value) == "userdata" and tostring(value) or value
    elseif class == "scev.Loop" and (owner or as_text) or class == "scev.Expr" and as_text then
      -- Loops refer to each other in circles, so inside another object they are only named.
      return tostring(value)
    end
    if not copies[value] then
      copies[value] = {}
      pending[#pending + 1] = { value, FIELDS[class] and class or owner }
    end
    -- Operands have no text of their own: all of those together would be quadratic.
    if class == "scev.Polynomial" or class == "scev.Expr" and owner ~= class then
      copies[value].text = tostring(value)
    end
    return copies[value]
  end

  local result = convert(root)
  while #pending > 0 do
    local value, owner = table.unpack(table.remove(pending))
    for key, item in pairs(contents(value)) do
      copies[value][type(key) == "userdata" and tostring(key) or key] = convert(item, owner)
    end
  end
  return result
end

return plain
