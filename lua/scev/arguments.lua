-- The checks of public functions that are written in Lua. Their errors read like those from C.

local core = require "scev.core"

local arguments = {}

local LIBRARY = debug.getinfo(1, "S").source:match "^(.*)arguments%.lua$" or "@"

---Raises an error at the nearest caller outside the library.
---@param name string of the argument
---@param message string
---@return any never
function arguments.wrong(name, message)
  local level = 2
  local caller = debug.getinfo(level, "S")
  while caller and caller.source:sub(1, #LIBRARY) == LIBRARY do
    level = level + 1
    caller = debug.getinfo(level, "S")
  end
  error(("bad argument '%s' (%s)"):format(name, message), level)
end

---What was wrong, if an error is about an argument.
---@param problem any
---@return string?
function arguments.reason(problem)
  return type(problem) == "string" and problem:match "bad argument '[^(]*%((.*)%)$" or nil
end

---@param name string of the argument
---@param value any
---@param ... string the allowed types: Lua's, or classes such as "scev.Expr"
---@return string type the one that it has
function arguments.check(name, value, ...)
  local found = core.type(value) or type(value)
  for index = 1, select("#", ...) do
    if select(index, ...) == found then
      return found
    end
  end
  arguments.wrong(name, ("%s expected, got %s"):format(table.concat({ ... }, " or "), found))
  return found
end

---Checks an object of a class that must belong to the same context as `self`.
---@param self { context: scev.Context? } such an object, or the context itself
---@param name string of the argument
---@param value any
---@param ... string the allowed classes
---@return string class
function arguments.related(self, name, value, ...)
  local class = arguments.check(name, value, ...)
  if value.context ~= (self.context or self) then
    arguments.wrong(name, "it belongs to another context; build it again in this one")
  end
  return class
end

---The object of a method that analyses and functions share.
---@param self any
---@return scev.Analysis
function arguments.analysis(self)
  local class = arguments.check("self", self, "scev.Analysis", "scev.Function")
  return class == "scev.Function" and self:analysis() or self
end

---@param reading any
---@return scev.Reading
function arguments.reading(reading)
  if reading ~= nil and reading ~= "signed" and reading ~= "unsigned" then
    arguments.wrong("reading", '"signed" or "unsigned" expected')
  end
  return reading or "signed"
end

---A loop of the same context as `self`, which may be given by its name.
---@param self { context: scev.Context }
---@param name string of the argument
---@param value any
---@return scev.Loop
function arguments.loop(self, name, value)
  if type(value) == "string" then
    return self.context:find_loop(value) or arguments.wrong(name, "no loop is named " .. value)
  end
  arguments.related(self, name, value, "scev.Loop")
  return value
end

---@param name string of the argument
---@param value any
---@param least integer
---@param most? integer
---@return integer value
function arguments.integer(name, value, least, most)
  if math.type(value) ~= "integer" or value < least or value > (most or value) then
    local range = most and ("from %d to %d"):format(least, most) or ("from %d up"):format(least)
    arguments.wrong(name, ("an integer %s expected"):format(range))
  end
  return value
end

---@param options table?
---@param ... string the allowed keys, each with Lua's type where it has one: "all: boolean"
---@return table options never nil
function arguments.options(options, ...)
  arguments.check("options", options, "table", "nil")
  local keys, types = {}, {}
  for index, declaration in ipairs { ... } do
    local key, expected = declaration:match "^([^:]+):? ?(.*)"
    keys[index], types[key] = key, expected
  end
  for key, value in pairs(options or {}) do
    if not types[key] then
      arguments.wrong("options", ("'%s' is none of %s"):format(key, table.concat(keys, ", ")))
    elseif types[key] ~= "" then
      arguments.check(key, value, types[key])
    end
  end
  return options or {}
end

return arguments
