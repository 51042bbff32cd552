-- Evaluates two expressions at chosen values: to find where they differ, or to try all there are.
local points = require "scev.equivalence.points"
local source = require "scev.source"

local MAX_SAMPLES, MAX_EXHAUSTED = 2000, 1 << 16
local SMALL = { 0, 1, 2, 3, 4, 5, 7, -1, -2, -3, 10, 100 }

---@class (private) scev.equivalence.Variable
---@field key scev.Expr|scev.Loop
---@field name string
---@field low integer
---@field high integer
---@field is_clipped boolean? its range does not fit Lua's integers

---@class (private) scev.equivalence.Difference
---@field values table<string, integer>
---@field wanted any
---@field got any

---@class (private) scev.equivalence.Trials
---@field view scev.View
---@field sides scev.Expr[]
---@field reading scev.Reading
---@field variables scev.equivalence.Variable[]
---@field known table<scev.Expr|scev.Loop, boolean> the variables' keys
---@field conditions scev.Expr[] of the view, as far as they speak of the sides
---@field counts table<scev.Loop, scev.Expr>
---@field landmarks integer[] the constants in all of those
local Trials = {}
Trials.__index = Trials

---@param low any
---@param high any
---@return number
local function span(low, high)
  return low and tonumber(high) + 1.0 - tonumber(low) or 0
end

---@param symbol scev.Expr
---@return scev.equivalence.Variable
function Trials:variable_for(symbol)
  local definition, view = symbol.definition, self.view
  local analysis = symbol.context --[[@as scev.Analysis]]
  local is_unsigned = definition and source.signedness(analysis, definition) == "unsigned"
    or span(view:range(symbol, "unsigned")) < span(view:range(symbol))
  local low, high = view:range(symbol, is_unsigned and "unsigned" or "signed")
  return {
    key = symbol,
    name = definition and source.name(analysis, definition) or symbol.name:gsub("^%%", ""),
    low = math.type(low) and low or is_unsigned and 0 or math.mininteger,
    high = math.type(high) and high or math.maxinteger,
    is_clipped = not (math.type(low) and math.type(high)),
  }
end

---@param loop scev.Loop
function Trials:add_loop(loop)
  local count = loop:count()
  local most = count.max and count.max.unsigned
  table.insert(self.variables, {
    key = loop,
    name = "iteration of " .. loop.name:sub(2),
    low = 0,
    high = math.type(most) and most or math.maxinteger,
    is_clipped = not math.type(most),
  })
  local bound = count.exact or count.symbolic_max
  if bound then
    self.counts[loop] = bound:zext(bound.width + 1)
    self:add(bound)
  end
end

---@param root scev.Expr
function Trials:add(root)
  for e in root:walk() do
    local key = e.kind == "symbol" and e or e.start and e.loop
    if math.type(e.value) then
      table.insert(self.landmarks, e.value)
    elseif key and not self.known[key] then
      self.known[key] = true
      if e.start then
        self:add_loop(e.loop)
      else
        table.insert(self.variables, self:variable_for(e))
      end
    end
  end
end

---@param condition scev.Expr
---@return boolean
function Trials:concerns(condition)
  for e in condition:walk() do
    if self.known[e.start and e.loop or e] then
      return true
    end
  end
  return false
end

---@param view scev.View
---@param wanted scev.Expr
---@param got scev.Expr
---@param reading scev.Reading in which to show them
---@return scev.equivalence.Trials
function Trials.new(view, wanted, got, reading)
  local self = setmetatable({ view = view, sides = { wanted, got }, reading = reading }, Trials)
  self.variables, self.known, self.conditions, self.counts, self.landmarks = {}, {}, {}, {}, {}
  self:add(wanted)
  self:add(got)
  local waiting = view.conditions
  repeat
    local before = #waiting
    for index = #waiting, 1, -1 do
      if self:concerns(waiting[index]) then
        self:add(waiting[index])
        table.insert(self.conditions, table.remove(waiting, index))
      end
    end
  until #waiting == before
  return self
end

---Whether the symbols can take any values together. One that a function computes, with an operation
---that has no expression, cannot; nor can two loads, which may read the same place.
---@return boolean
function Trials:is_free()
  local loads = 0
  for _, variable in ipairs(self.variables) do
    local definition = not variable.key.depth and variable.key.definition
    if definition and definition.opcode then
      loads = loads + (definition.opcode == "load" and 1 or 2)
    end
  end
  return loads <= 1
end

---@param values table
---@return boolean
function Trials:allows(values)
  for loop, count in pairs(self.counts) do
    local last = count:evaluate(values, { reading = "unsigned" })
    if math.type(last) and values[loop] > last then
      return false
    end
  end
  for _, condition in ipairs(self.conditions) do
    if condition:evaluate(values) == false then
      return false
    end
  end
  return true
end

---@param choose fun(variable: scev.equivalence.Variable, index: integer): integer
---@return scev.equivalence.Difference? difference
---@return boolean? agree both have a value, and it is the same
function Trials:try(choose)
  local values, named, options = {}, {}, { reading = self.reading }
  for index, variable in ipairs(self.variables) do
    values[variable.key] = math.max(variable.low, math.min(variable.high, choose(variable, index)))
    named[variable.name] = values[variable.key]
  end
  local wanted, got =
    self.sides[1]:evaluate(values, options), self.sides[2]:evaluate(values, options)
  if wanted == nil or got == nil or not self:allows(values) then
    return nil
  end
  return wanted ~= got and { values = named, wanted = wanted, got = got } or nil, wanted == got
end

---Small values come first, since a person can check those by hand. Then come the neighbours of the
---constants, of the ranges' ends and of the powers of two.
---@return scev.equivalence.Difference?
function Trials:sample()
  local tried = 0
  for total = 0, #SMALL - 1 do
    for point in points(#self.variables, total) do
      local found = self:try(function(variable, index)
        return math.max(variable.low, 0) + SMALL[point[index] + 1]
      end)
      tried = tried + 1
      if found or tried > MAX_SAMPLES // 2 then
        return found or self:sample_widely()
      end
    end
  end
  return self:sample_widely()
end

---@return scev.equivalence.Difference?
function Trials:sample_widely()
  -- A generator of its own leaves that of the host alone, and gives the same answer every time.
  local state = 0
  local function below(limit)
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 33) % limit
  end
  local function choose(variable)
    local landmark = self.landmarks[below(#self.landmarks + 1)] or 0
    local near =
      { 0, variable.low, variable.high, landmark, -landmark, 1 << below(63), below(1 << 20) }
    return near[below(#near) + 1] + SMALL[below(#SMALL) + 1] * below(2)
  end
  for _ = 1, #self.variables > 0 and MAX_SAMPLES // 2 or 0 do
    local found = self:try(choose)
    if found then
      return found
    end
  end
end

---@return scev.equivalence.Difference? difference
---@return boolean proved there were few enough values to try them all
function Trials:exhaust()
  local size, any_agree = 1.0, false
  for _, variable in ipairs(self.variables) do
    size = size * (variable.is_clipped and math.huge or span(variable.low, variable.high))
  end
  for number = 0, size <= MAX_EXHAUSTED and math.tointeger(size) - 1 or -1 do
    local rest = number
    local found, agree = self:try(function(variable)
      local choices = variable.high - variable.low + 1
      local value = variable.low + rest % choices
      rest = rest // choices
      return value
    end)
    if found then
      return found, false
    end
    any_agree = any_agree or agree == true
  end
  return nil, any_agree
end

return Trials
