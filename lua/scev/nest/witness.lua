-- A small point of a set that a real run can have.
--
-- isl takes all variables to be independent. Inputs are, but a product or an opaque expression
-- follows from its operands. So the inputs are chosen first, and then the others are computed.

local lists = require "scev.lists"
local polynomial = require "scev.nest.polynomial"
local sets = require "scev.sets"

local witness = {}

---@alias (private) scev.nest.Point table<string, scev.Number>

-- What inputs are tried as, if the least point of a set is none that a run can have.
local GUESSES = { 2, 3, 8, 1, 64 }

-- Pointers are tried this many bytes apart for each unit of a guess, in rising and in falling
-- order, since a bound may be the distance between two.
local POINTER_GAP, FIRST_ADDRESS = 48, 1 << 20

-- The point is the least in a few of the set's conjunctions, and those with modest numbers first.
local MOST_PARTS, SMALL, MODEST = 3, 2, 300

local RANK = { distance = 1, iteration = 2, value = 1 << 20, product = 1 << 21 }

---Fixes one variable as near to 0 as the set allows, and rather above it than below.
---@param set scev.isl.Set not empty
---@param name string
---@return scev.isl.Set
---@return scev.Number
local function narrowed(set, name)
  for value = 0, SMALL do
    local part = set:nonempty_parts(MOST_PARTS, sets.all:between(name, value, value))
    if part:cases() > 0 then
      return part, value
    end
  end
  local value = set:between(name, 0, false):lowest(name)
  if not value or tonumber(value) > 1 << 16 then
    local below = set:between(name, false, -1):highest(name)
    value = below and (not value or -tonumber(below) < tonumber(value)) and below or value
  end
  return set:between(name, value, value):nonempty_parts(), value --[[@as scev.Number]]
end

---@param variables scev.nest.Variables
---@param set scev.isl.Set
---@return scev.nest.Point?
local function least_point(variables, set)
  local names, point, box = set:variables(), {}, {}
  local function rank(name)
    local variable = variables.named[name] or {}
    return (RANK[variable.kind] or math.huge) + (variable.loop and variable.loop.depth or 0)
  end
  table.sort(names, function(a, b)
    return rank(a) < rank(b) or rank(a) == rank(b) and a < b
  end)
  for _, name in ipairs(set:cases() > MOST_PARTS and names or {}) do
    lists.append(box, { name, -MODEST, MODEST })
  end
  local modest = set:nonempty_parts(MOST_PARTS, sets.all:between(table.unpack(box)))
  set = box[1] and modest:cases() == 0 and set:nonempty_parts(MOST_PARTS) or modest
  for _, name in ipairs(set:cases() > 0 and names or {}) do
    set, point[name] = narrowed(set, name)
  end
  return set:cases() > 0 and point or nil
end

---A polynomial with the values that a point has put in.
---@param model scev.nest.Model
---@param p scev.nest.Polynomial
---@param point scev.nest.Point
---@return scev.nest.Polynomial
function witness.at(model, p, point)
  return model.variables:rewrite(p, function(variable, operand)
    local value = not operand and point[variable.name]
    return math.type(value) and polynomial.constant(value --[[@as integer]]) or nil
  end)
end

---@param model scev.nest.Model
---@param p scev.nest.Polynomial
---@param point scev.nest.Point
---@return scev.Number?
function witness.value(model, p, point)
  p = witness.at(model, p, point)
  return polynomial.value(p) or model.forms:form(p):coalesce():value()
end

---The leaves from which an opaque expression is computed, by its symbols and its loops.
---@param variables scev.nest.Variables
---@param variable scev.nest.Variable
---@param copied? scev.Loop in which a copy's operands are copies too
---@return table<scev.Expr|scev.Loop, scev.nest.Variable>
local function operands_of(variables, variable, copied)
  local operands = {}
  for part in variable.expr:walk() do
    local leaf = part.kind == "symbol" and variables:value(part)
      or part.start and variables:iteration(part.loop)
    if leaf then
      local is_copy = variable.original and leaf.varying[copied]
      operands[leaf.loop or part] = is_copy and variables:copy(leaf) or leaf
    end
  end
  return operands
end

---What a variable of isl equals, given some values; nil if it is free.
---@param model scev.nest.Model
---@param name string
---@param point scev.nest.Point
---@param copied? scev.Loop
---@return scev.nest.Polynomial|false|nil false if that is not known
local function meaning(model, name, point, copied)
  local variable = model.variables.named[name]
  if variable and variable.parts then
    local value = polynomial.value(witness.at(model, { [name] = 1 }, point))
    return value ~= nil and polynomial.constant(value)
  elseif not variable or variable.factors then
    local a, b = table.unpack(variable and variable.factors or { { [name] = 1 }, { [""] = 1 } })
    local product = polynomial.multiply(witness.at(model, a, point), witness.at(model, b, point))
    return polynomial.is_affine(product) and product
  elseif variable.expr and variable.expr.kind ~= "symbol" then
    local values = {}
    for key, leaf in pairs(operands_of(model.variables, variable, copied)) do
      values[key] = point[leaf.name]
    end
    local value = variable.expr:evaluate(values, { reading = variable.reading })
    value = value == true and 1 or value == false and 0 or value
    return math.type(value) and polynomial.constant(value --[[@as integer]]) or false
  end
end

---The leaves that are free, among those of a set and of what is computed in it.
---@param variables scev.nest.Variables
---@param names string[]
---@param copied? scev.Loop
---@return table<string, scev.nest.Variable>
local function free_leaves(variables, names, copied)
  local free = {}
  local function add(variable)
    if variable.factors or variable.parts then
      for _, p in ipairs(variable.factors or { { [variable.name] = 1 } }) do
        for name in pairs(variables:leaves(p, {})) do
          add(variables.named[name])
        end
      end
    elseif variable.expr and variable.expr.kind ~= "symbol" then
      for _, leaf in pairs(operands_of(variables, variable, copied)) do
        free[leaf.name] = leaf
      end
    else
      free[variable.name] = variable
    end
  end
  for _, name in ipairs(names) do
    variables:each({ [name] = 1 }, add)
  end
  return free
end

---The least point of the set that has some values of the inputs, if it is consistent.
---@param model scev.nest.Model
---@param set scev.isl.Set
---@param inputs scev.nest.Point
---@param copied? scev.Loop
---@return scev.nest.Point?
local function completed(model, set, inputs, copied)
  local names, fixed = set:variables(), sets.all
  for _, name in ipairs(polynomial.monomials(inputs)) do
    fixed = fixed:between(name, inputs[name], inputs[name])
  end
  for _, name in ipairs(names) do
    local equal = meaning(model, name, inputs, copied)
    fixed = equal and fixed & sets.variable(name):eq(model.forms:form(equal)) or fixed
  end
  local point = least_point(model.variables, model.forms:bounded(set) & model.forms:bounded(fixed))
  for _, name in ipairs(point and names or {}) do
    ---@cast point -?
    local equal = meaning(model, name, point, copied)
    if equal == false or equal and witness.value(model, equal, point) ~= point[name] then
      return nil
    end
  end
  return point
end

---@param free table<string, scev.nest.Variable>
---@param guess integer
---@param order 1|-1 of the pointers
---@return scev.nest.Point
---@return integer pointers
local function guessed(free, guess, order)
  local values, pointers = {}, 0
  for _, name in ipairs(polynomial.monomials(free)) do
    local is_pointer = free[name].expr and free[name].expr:base()
    pointers = pointers + (is_pointer and 1 or 0)
    values[name] = is_pointer and FIRST_ADDRESS + order * pointers * guess * POINTER_GAP or guess
  end
  return values, pointers
end

---@param free table<string, scev.nest.Variable>
---@param least scev.nest.Point
---@return scev.nest.Point[] values for the inputs, in the order in which to try them
local function attempts(free, least)
  local list = { least }
  for _, guess in ipairs(GUESSES) do
    local values, pointers = guessed(free, guess, 1)
    list[#list + 1] = values
    list[#list + 1] = pointers > 1 and guessed(free, guess, -1) or nil
  end
  return list
end

---Those of the guesses that the set allows together.
---@param set scev.isl.Set
---@param free table<string, scev.nest.Variable>
---@param guesses scev.nest.Point
---@return scev.nest.Point
local function possible(set, free, guesses)
  local inputs, rest = {}, sets.all
  for _, name in ipairs(polynomial.monomials(free)) do
    local guess = guesses[name]
    local tried = free[name].expr and guess and rest:between(name, guess, guess)
    if tried and sets.meet(set, tried) then
      rest, inputs[name] = tried, guess
    end
  end
  return inputs
end

---@param model scev.nest.Model
---@param set scev.isl.Set
---@param is_input fun(variable: scev.nest.Variable): any whether a run can give a leaf any value
---@param copied? scev.Loop in which the values that have copies vary
---@return scev.nest.Point?
function witness.find(model, set, is_input, copied)
  local names = set:variables()
  local free, is_linear = free_leaves(model.variables, names, copied), true
  for _, variable in pairs(free) do
    if (variable.expr or variable.loop) and not is_input(variable) then
      return nil
    end
  end
  set = model.forms:bounded(set, polynomial.monomials(free))
  for _, name in ipairs(names) do
    is_linear = is_linear and free[name] ~= nil
  end
  local least = least_point(model.variables, set)
  if not least or is_linear then
    return least
  end
  for _, guesses in ipairs(attempts(free, least)) do
    local point = completed(model, set, possible(set, free, guesses), copied)
    if point then
      return point
    end
  end
end

return witness
