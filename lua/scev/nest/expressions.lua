-- Expressions as polynomials over the integers.
--
-- Sums and products are right modulo 2^w whatever wraps. To get the value itself, either a flag
-- says that nothing wraps, or the result is wrapped into its type.

local conditions = require "scev.nest.conditions"
local polynomial = require "scev.nest.polynomial"
local sets = require "scev.sets"

local expressions = {}

---Where an expression is read. The recurrence of a loop that has ended there is opaque.
---@class (private) scev.nest.Scope
---@field variables scev.nest.Variables
---@field loop? scev.Loop
---@field known table<string, table<scev.Expr, scev.nest.Polynomial>> by reading

---@type fun(scope: scev.nest.Scope, e: scev.Expr, reading: string): scev.nest.Polynomial
local read

local FLAG = { signed = "nsw", unsigned = "nuw" }
local OTHER = { signed = "unsigned", unsigned = "signed" }

-- The reading in which an operator takes its operands and gives its result.
local READING = {
  zext = "unsigned",
  udiv = "unsigned",
  umin = "unsigned",
  umin_seq = "unsigned",
  umax = "unsigned",
  sext = "signed",
  smin = "signed",
  smax = "signed",
}

---@param variables scev.nest.Variables
---@param loop scev.Loop?
---@return scev.nest.Scope
function expressions.scope(variables, loop)
  local known = { signed = {}, unsigned = {}, modular = {} }
  return { variables = variables, loop = loop, known = known }
end

---A sum, a product or an affine recurrence of operands in one reading.
---@param scope scev.nest.Scope
---@param e scev.Expr
---@param reading scev.Reading|"modular"
---@return scev.nest.Polynomial?
local function arithmetic(scope, e, reading)
  local kind, operands = e.kind, e.operands
  local is_running = kind == "rec" and #operands == 2 and scope.loop and e.loop:contains(scope.loop)
  if not (is_running or kind == "add" or kind == "mul") then
    return nil
  end
  local result = read(scope, operands[1], reading)
  for index = 2, #operands do
    local operand = read(scope, operands[index], reading)
    if is_running then
      operand = polynomial.multiply(operand, { [scope.variables:iteration(e.loop).name] = 1 })
    end
    result = (kind == "mul" and polynomial.multiply or polynomial.add)(result, operand)
  end
  return result
end

---@param scope scev.nest.Scope
---@param e scev.Expr of a kind that has a `READING`
---@return scev.nest.Polynomial?
local function in_own_reading(scope, e)
  local kind, operands = e.kind, e.operands
  local result = read(scope, operands[1], READING[kind])
  if kind == "udiv" then
    local divisor = operands[2].unsigned
    ---@cast divisor integer
    return math.type(divisor) and divisor > 0 and scope.variables:floor(result, divisor) or nil
  end
  for index = 2, #operands do
    local operand = read(scope, operands[index], READING[kind])
    result = scope.variables:extremum(kind:sub(2, 4), result, operand)
  end
  return result
end

---@param scope scev.nest.Scope
---@param e scev.Expr
---@param reading scev.Reading|"modular"
---@return scev.nest.Polynomial?
local function choice(scope, e, reading)
  local test, yes, no = table.unpack(e.operands)
  local condition = expressions.condition(scope, test)
  yes, no = read(scope, yes, reading), read(scope, no, reading)
  return condition.exact and scope.variables:select(condition, yes, no) or nil
end

---@param scope scev.nest.Scope
---@param e scev.Expr
---@return scev.nest.Polynomial?
local function modular(scope, e)
  local kind = e.kind
  if kind == "constant" then
    return math.type(e.value) and polynomial.constant(e.value --[[@as integer]]) or nil
  elseif kind == "trunc" or kind:find "^ptrto" and e.width <= e.operands[1].width then
    return read(scope, e.operands[1], "modular")
  elseif kind == "select" then
    return choice(scope, e, "modular")
  end
  return READING[kind] and in_own_reading(scope, e) or arithmetic(scope, e, "modular")
end

---@param e scev.Expr
---@param reading scev.Reading
---@return scev.Reading? one that gives the same value, and in which a flag of `e` holds
local function flagged_reading(e, reading)
  if e:has(FLAG[reading]) then
    return reading
  end
  local least = e:has(FLAG[OTHER[reading]]) and tonumber((e:range "signed"))
  return least and least >= 0 and OTHER[reading] or nil
end

---@param scope scev.nest.Scope
---@param e scev.Expr
---@param reading scev.Reading
---@return scev.nest.Polynomial?
local function exact(scope, e, reading)
  local kind, variables = e.kind, scope.variables
  local result = read(scope, e, "modular")
  local own = variables.of[e:canonical()]
  if own and result[own.name] then
    return own.reading == reading and result or variables:wrap(result, e.width, reading)
  elseif READING[kind] == reading then
    return result
  elseif kind == "select" or kind:find "^ptrto" and e.width == e.operands[1].width then
    return kind == "select" and choice(scope, e, reading)
      or read(scope, e.operands[#e.operands], reading)
  end
  local wrapped = variables:wrap(result, e.width, reading)
  local flagged = wrapped ~= result and flagged_reading(e, reading)
  return flagged and arithmetic(scope, e, flagged) or wrapped
end

---@param scope scev.nest.Scope
---@param e scev.Expr
---@param reading scev.Reading|"modular"
---@return scev.nest.Polynomial
local function opaque(scope, e, reading)
  local variable = scope.variables:value(e)
  local p = { [variable.name] = 1 }
  ---@cast reading any
  return reading == OTHER[variable.reading] and scope.variables:wrap(p, e.width, reading) or p
end

function read(scope, e, reading)
  local known = scope.known[reading]
  known[e] = known[e]
    or (reading == "modular" and modular or exact)(scope, e, reading --[[@as any]])
    or opaque(scope, e, reading)
  return known[e]
end

---The value of an expression in a reading, or something that equals it modulo 2^w.
---@param scope scev.nest.Scope
---@param e scev.Expr
---@param reading scev.Reading|"modular"
---@return scev.nest.Polynomial
function expressions.read(scope, e, reading)
  return scope.known[reading][e]
    or sets.attempt(read, scope, e, reading)
    or opaque(scope, e, reading)
end

---An equation holds in both readings or in neither, so it takes the one with fewer wraps.
---@param variables scev.nest.Variables
---@param comparison string such as "slt"
---@param side fun(side: integer, reading: scev.Reading): scev.nest.Polynomial
---@return scev.nest.Condition
function expressions.comparison(variables, comparison, side)
  local best, fewest = nil, math.huge
  for _, reading in ipairs { "signed", "unsigned" } do
    if fewest > 0 and (#comparison == 2 or comparison:sub(1, 1) == reading:sub(1, 1)) then
      local left, right, fits = side(1, reading), side(2, reading), {}
      variables:unwrapped(left, fits)
      variables:unwrapped(right, fits)
      if #fits < fewest then
        best, fewest = conditions.compare(left, comparison:sub(-2), right), #fits
      end
    end
  end
  return best --[[@as scev.nest.Condition]]
end

---@param scope scev.nest.Scope
---@param e scev.Expr of one bit
---@return scev.nest.Condition
function expressions.condition(scope, e)
  local kind, operands = e.kind:sub(1, 3), e.operands
  if e.kind == "constant" then
    return e.unsigned == 1 and conditions.TRUE or conditions.FALSE
  elseif e.kind == "compare" then
    return expressions.comparison(scope.variables, e.comparison, function(side, reading)
      return expressions.read(scope, operands[side], reading)
    end)
  elseif kind ~= "all" and kind ~= "any" then
    return conditions.compare(expressions.read(scope, e, "unsigned"), "gt", polynomial.ZERO)
  end
  local result = expressions.condition(scope, operands[#operands])
  for index = #operands - 1, 1, -1 do
    local test = expressions.condition(scope, operands[index])
    result = kind == "all" and conditions.choice(test, result, conditions.FALSE)
      or conditions.choice(test, conditions.TRUE, result)
  end
  return result
end

return expressions
