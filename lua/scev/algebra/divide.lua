-- Division of expressions as polynomials: e = quotient * divisor + remainder, modulo 2^w.

local arguments = require "scev.arguments"

local divide = {}

---@alias (private) scev.algebra.Divider fun(e: scev.Expr): scev.Expr, scev.Expr

---Rounds towards zero, so that -7 is -1 times 4 and -3, as the terms of a subscript are.
---@param e scev.Expr
---@param divisor scev.Expr
---@return scev.Expr
local function constant_quotient(e, divisor)
  local function magnitude(constant)
    local negative = constant:slt(0).value == 1
    return negative and -constant or constant, negative
  end
  local a, a_is_negative = magnitude(e)
  local b, b_is_negative = magnitude(divisor)
  return a_is_negative == b_is_negative and a // b or 0 - a // b --[[@as scev.Expr]]
end

---Division is linear, so it goes through sums and recurrences.
---@param e scev.Expr
---@param divider scev.algebra.Divider
local function of_each_operand(e, divider)
  local quotients, remainders = { loop = e.loop }, { loop = e.loop }
  for index, operand in ipairs(e.operands) do
    quotients[index], remainders[index] = divider(operand)
  end
  local build = e.context[e.kind]
  return build(e.context, quotients), build(e.context, remainders)
end

---One factor is divided: one that leaves nothing, or else the first that gives anything.
---@param e scev.Expr
---@param divider scev.algebra.Divider
---@return scev.Expr? quotient
---@return scev.Expr? remainder
local function of_one_factor(e, divider)
  local factors, chosen = e.operands, nil
  for index, factor in ipairs(factors) do
    local quotient, remainder = divider(factor)
    if remainder.value == 0 then
      chosen = index
      break
    end
    chosen = chosen or quotient.value ~= 0 and index or nil
  end
  if chosen then
    local quotient, remainder = divider(table.remove(factors, chosen))
    local others = e.context:mul(factors)
    return others * quotient, others * remainder
  end
end

---A constant factor is spread over a sum's terms, so the last term tells what it could be.
---@param sum scev.Expr
---@param divisor scev.Expr a sum too
---@return scev.Expr?
local function constant_ratio(sum, divisor)
  local ratio = divide.divide(table.remove(sum.operands), table.remove(divisor.operands))
  return ratio.kind == "constant" and (sum - ratio * divisor).value == 0 and ratio or nil
end

---@param divisor scev.Expr which is no product
---@return scev.algebra.Divider
local function divider_by(divisor)
  local done, zero = {}, divisor - divisor
  local function divider(e)
    if not done[e] then
      local kind, quotient, remainder = e.kind, nil, nil
      if e:canonical() == divisor:canonical() then
        quotient, remainder = zero + 1, zero
      elseif divisor.value == 1 and not e:base() then
        quotient, remainder = e, zero
      elseif kind == "constant" and divisor.kind == "constant" then
        quotient = constant_quotient(e, divisor)
        remainder = e - quotient * divisor
      elseif kind == "add" and divisor.kind == "add" and constant_ratio(e, divisor) then
        quotient, remainder = constant_ratio(e, divisor), zero
      elseif kind == "add" or kind == "rec" then
        quotient, remainder = of_each_operand(e, divider)
      elseif kind == "mul" then
        quotient, remainder = of_one_factor(e, divider)
      end
      done[e] = quotient and quotient.value ~= 0 and { quotient, remainder } or { zero, e }
    end
    return done[e][1], done[e][2]
  end
  return divider
end

---@param self scev.Expr
---@param divisor scev.Operand
---@return scev.Expr quotient
---@return scev.Expr remainder
function divide.divide(self, divisor)
  arguments.check("self", self, "scev.Expr")
  local context = self.context
  if type(divisor) == "number" or type(divisor) == "string" then
    divisor = context:constant(divisor, self.width)
  end
  ---@cast divisor scev.Expr
  arguments.related(self, "divisor", divisor, "scev.Expr")
  if divisor.type ~= "i" .. self.width or divisor.value == 0 then
    arguments.wrong("divisor", ("it must be an i%d other than 0"):format(self.width))
  end
  local quotient, remainder = self, context:constant(0, self.width)
  local divided = remainder + 1
  for _, factor in ipairs(divisor.kind == "mul" and divisor.operands or { divisor }) do
    local left
    quotient, left = divider_by(factor)(quotient)
    remainder = remainder + (divided.value == 1 and left or divided * left)
    divided = divided * factor
  end
  return quotient, quotient.value == 0 and self or remainder
end

return divide
