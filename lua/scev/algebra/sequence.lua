-- An expression as a sequence over one loop's iterations: its first values, and its closed form.

local arguments = require "scev.arguments"
local rational = require("scev.core").rational

local sequence = {}

-- Its factorial is the greatest that fits a Lua integer.
local MAX_DEGREE = 20
local MAX_VALUES = 1000000

---@param e scev.Expr
---@param loop scev.Loop?
---@return scev.Loop?
function sequence.chosen_loop(e, loop)
  arguments.check("self", e, "scev.Expr")
  if loop ~= nil then
    return arguments.loop(e, "loop", loop)
  end
  for part in e:walk() do
    loop = part.loop and (not loop or part.loop.depth > loop.depth) and part.loop or loop
  end
  return loop
end

---Whether a symbol in the expression takes new values in the loop.
---@param e scev.Expr
---@param loop scev.Loop
---@return boolean
function sequence.has_varying_symbol(e, loop)
  for _, symbol in ipairs(e:symbols()) do
    if symbol.loop and loop:contains(symbol.loop) then
      return true
    end
  end
  return false
end

---@param self scev.Expr
---@param count integer
---@param loop? scev.Loop
---@return scev.Expr[]?
function sequence.values(self, count, loop)
  loop = sequence.chosen_loop(self, loop)
  arguments.integer("count", count, 0, MAX_VALUES)
  if loop and sequence.has_varying_symbol(self, loop) then
    return nil
  end
  local values = {}
  for index = 1, count do
    values[index] = not loop and self or loop and self:at(loop, index - 1)
    if not values[index] then
      return nil
    end
  end
  return values
end

---The coefficients of k (k - 1) ... (k - order + 1), from the constant one up; and order!.
---@param order integer
---@return integer[]
---@return integer
local function falling_power(order)
  local coefficients, factorial = { 1 }, 1
  for root = 0, order - 1 do
    for power = root + 2, 1, -1 do
      coefficients[power] = (coefficients[power - 1] or 0) - root * (coefficients[power] or 0)
    end
    factorial = factorial * (root + 1)
  end
  return coefficients, factorial
end

---Operand j of a recurrence weighs C(k, j). Over the common denominator d!, the coefficients are
---integers; they are taken in a type so wide that they are exact.
---@param operands scev.Expr[]
---@return scev.Expr[] coefficients
---@return integer denominator
local function in_powers(operands)
  local degree = #operands - 1
  if degree < 2 then
    return operands, 1
  end
  local _, denominator = falling_power(degree)
  local width = operands[1].width + math.ceil(math.log(denominator * 1.0 * #operands, 2))
  local coefficients = {}
  for index, operand in ipairs(operands) do
    local wide = (operand:base() and operand:ptrtoint() or operand):sext(width)
    local weights, factorial = falling_power(index - 1)
    for power, weight in ipairs(weights) do
      coefficients[power] = (coefficients[power] or 0) + wide * weight * (denominator // factorial)
    end
  end
  local common = denominator
  for _, coefficient in ipairs(coefficients) do
    local value = coefficient.value
    common = math.type(value) and rational.gcd(common, value --[[@as integer]]) or 1
  end
  for power, coefficient in ipairs(common > 1 and coefficients or {}) do
    coefficients[power] = coefficient.context:constant(coefficient.value // common, width)
  end
  return coefficients, denominator // common
end

---@param terms { [1]: any, [2]: string }[] factors, and what they multiply
---@return string
local function sum_text(terms)
  local parts = {}
  for _, term in ipairs(terms) do
    local sign, factor = tostring(term[1]):match "^(%-?)(.*)"
    local text = term[2] == "" and factor or factor == "1" and term[2] or factor .. " * " .. term[2]
    parts[#parts + 1] = factor ~= "0" and (sign == "" and " + " or " - ") .. text or nil
  end
  return (table.concat(parts):gsub("^ %+ ", ""):gsub("^ %- ", "-"):gsub("^$", "0"))
end

---@param coefficients any[] from the constant one up
---@param denominator integer
---@return string
local function powers_text(coefficients, denominator)
  local terms = {}
  for power = #coefficients - 1, 0, -1 do
    terms[#terms + 1] = { coefficients[power + 1], power > 1 and "k^" .. power or ("k"):rep(power) }
  end
  return denominator == 1 and sum_text(terms) or ("(%s) / %d"):format(sum_text(terms), denominator)
end

local Polynomial = { __name = "scev.Polynomial" }

---Symbolic coefficients are full of casts. So a symbolic start is added apart, and with a symbolic
---step each difference is written with its binomial.
---@param self scev.Polynomial
function Polynomial.__tostring(self)
  arguments.check("self", self, "scev.Polynomial")
  local start, terms, symbolic = self.differences[1], {}, false
  for order = #self.differences - 1, 1, -1 do
    local difference = self.differences[order + 1]
    symbolic = symbolic or difference.kind ~= "constant"
    terms[#terms + 1] = { difference, powers_text(falling_power(order)) }
  end
  if not symbolic and start.kind == "constant" then
    return powers_text(self.coefficients, self.denominator)
  elseif not symbolic then
    local from_zero = { start.context:constant(0, start.width), table.unpack(self.differences, 2) }
    terms = { { powers_text(in_powers(from_zero)), "" } }
  end
  terms[#terms + 1] = { start, "" }
  return sum_text(terms)
end

---The differences of each order on the first iteration: a recurrence's operands, wherever in the
---expression it stands.
---@param e scev.Expr
---@param loop scev.Loop?
---@return scev.Expr[]?
local function differences(e, loop)
  if not loop or e.kind == "rec" and e.loop == loop then
    return loop and e.operands or { e }
  elseif sequence.has_varying_symbol(e, loop) then
    return nil
  end
  local list, largest = {}, 4 * e.size
  for _ = 0, MAX_DEGREE do
    local step = e:next(loop) - e
    list[#list + 1] = e:at(loop, 0)
    if step.value == 0 or step.size > largest then
      return step.value == 0 and list or nil
    end
    e = step
  end
end

---@param self scev.Expr
---@param loop? scev.Loop
---@return scev.Polynomial?
function sequence.polynomial(self, loop)
  local operands = differences(self, sequence.chosen_loop(self, loop))
  if not operands or #operands > MAX_DEGREE + 1 then
    return nil
  end
  local coefficients, denominator = in_powers(operands)
  local fields = { coefficients = coefficients, denominator = denominator, differences = operands }
  return setmetatable(fields, Polynomial)
end

return sequence
