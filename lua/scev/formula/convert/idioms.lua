-- Shapes that the analysis builds for want of an operation, and that a formula can say directly.

local atoms = require "scev.formula.atoms"
local conditions = require "scev.formula.conditions"
local interval = require "scev.formula.interval"
local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational

local idioms = {}

-- Most limits lie so close to an end of their variable's range.
local NEAR = 32

---The x of `1 umin x`.
---@param e scev.Expr
---@return scev.Expr?
local function tested_for_zero(e)
  local parts = e.operands
  return e.kind == "umin" and #parts == 2 and parts[1].unsigned == 1 and parts[2] or nil
end

---`(1 umin x) + (x - (1 umin x)) /u d` is the quotient x/d, rounded up.
---@param converter scev.formula.Converter
---@param terms scev.Expr[] from which those two are removed
---@return scev.formula.Polynomial?
local function rounded_up(converter, terms)
  for first, term in ipairs(terms) do
    local x = tested_for_zero(term)
    for second, other in ipairs(x and terms or {}) do
      if x and other.kind == "udiv" and (other.operands[1] + term):difference(x) == 0 then
        table.remove(terms, math.max(first, second))
        table.remove(terms, math.min(first, second))
        local divisor = converter:value(other.operands[2], "unsigned")
        return atoms.ceil(converter:value(x --[[@as scev.Expr]], "unsigned"), divisor)
      end
    end
  end
end

---The sum of `1 umin (x /u b^j)`, for j from 1 until b^j passes x, counts the digits of x/b.
---@param converter scev.formula.Converter
---@param terms scev.Expr[] from which those are removed
---@return scev.formula.Polynomial?
local function digits(converter, terms)
  local places, x, base = {}, nil, nil
  for index, term in ipairs(terms) do
    local is_bit = term.kind == "udiv" and converter:range(term, "unsigned")[2] <= 1
    local tested = is_bit and term or tested_for_zero(term)
    local divisor = tested and tested.kind == "udiv" and tested.operands[2].unsigned
    if tested and divisor and (x or tested.operands[1]) == tested.operands[1] then
      x, places[tostring(divisor)] = tested.operands[1], index
      base = base and base < interval.number(divisor) and base or interval.number(divisor)
    end
  end
  if not x or base < 2 then
    return nil
  end
  local found, power, greatest = {}, base, converter:range(x, "unsigned")[2]
  while power <= greatest or places[tostring(power)] do
    if not places[tostring(power)] then
      return nil
    end
    found[places[tostring(power)]], power = true, rational.multiply(power, base)
  end
  local value, whole = converter:value(x, "unsigned"), false
  for index = #terms, 1, -1 do
    if found[index] or not whole and tested_for_zero(terms[index]) == x then
      whole = whole or not found[index]
      table.remove(terms, index)
    end
  end
  local count = atoms.log(base, value + 1)
  return whole and count or atoms.max(count - 1, 0)
end

---The sum of the idioms among the terms, and the other terms.
---@param converter scev.formula.Converter
---@param terms scev.Expr[]
---@return scev.formula.Polynomial sum
---@return scev.Expr[] rest
function idioms.in_sum(converter, terms)
  local has_quotient = false
  for _, term in ipairs(terms) do
    has_quotient = has_quotient or term.kind == "udiv" or term.kind == "umin"
  end
  if not has_quotient then
    return polynomial.ZERO, terms
  end
  local rest = { table.unpack(terms) }
  return (rounded_up(converter, rest) or polynomial.ZERO) + (digits(converter, rest) or 0), rest
end

---Moves the rest of a sum into its maximum or minimum where terms then cancel: `max(i, n) - i` is
---`max(0, n - i)`, and `n - min(-1, n - 1) - 1` is `max(0, n)`.
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
function idioms.tidy(p)
  for _, monomial in ipairs(conditions.choices(p) > 0 and p:monomials() or {}) do
    local atom, coefficient = monomial[1], p.terms[monomial]
    if monomial.degree == 1 and (atom.kind == "max" or atom.kind == "min") then
      local operands, before, after = {}, #p:monomials() - 1, 0
      for index, operand in ipairs(atom.operands) do
        operands[index] = p:plus(operand - atom.polynomial, coefficient)
        before, after = before + #operand:monomials(), after + #operands[index]:monomials()
      end
      if after < before or after == before and coefficient == -1 then
        return atoms.extremum(
          (atom.kind == "max") == (coefficient > 0) and "max" or "min",
          operands
        )
      end
    end
  end
  return p
end

---A polynomial in one maximum or minimum reads better by cases.
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
function idioms.by_cases(p)
  for _, atom in ipairs(p:atoms()) do
    local a, b = atom.operands[1], atom.operands[2]
    local is_extremum = (atom.kind == "max" or atom.kind == "min") and #atom.operands == 2
    if is_extremum and a:constant() and select(2, p:by_powers(atom)) > 1 then
      local test = (atom.kind == "max" and b - a or a - b) - 1
      return b:is_whole()
          and conditions.choice({ test }, p:substitute(atom, b), p:substitute(atom, a))
        or p
    end
  end
  return p
end

---@param condition scev.formula.Polynomial
---@param x scev.formula.Atom its one variable
---@param range scev.formula.Interval
---@return scev.formula.Polynomial
local function limit_of(condition, x, range)
  local tried = {}
  local function ranges(atom)
    return atom == x and tried or nil
  end
  local function holds(low, high)
    tried[1], tried[2] = low, high
    local span = interval.of(condition, ranges)
    return span and span[1] >= 0
  end
  if not holds(range[1], range[1]) then
    return condition
  end
  local low, high = range[1], rational.add(range[2], 1)
  local guesses = { rational.add(low, NEAR), rational.add(high, -NEAR) }
  while rational.add(low, 1) < high do
    local guess = table.remove(guesses)
    local middle = guess and low < guess and guess < high and guess
      or rational.divide_down(rational.add(low, high), 2)
    local fits = holds(range[1], middle)
    low, high = fits and middle or low, fits and high or middle
  end
  return not holds(high, high) and low - x.polynomial or condition
end

---A condition on one variable that fails from some value on, as the limit of that variable:
---`n*(n + 1)/2 <= 2147483647` is `n <= 65535`. Any other is given back.
---@param condition scev.formula.Polynomial
---@param ranges table<scev.formula.Atom, scev.formula.Interval>
---@return scev.formula.Polynomial
function idioms.as_limit(condition, ranges)
  local list = condition:atoms()
  ---@type scev.formula.Atom?, boolean
  local x, is_linear = list[1], #list == 1 and condition:monomials()[1].degree == 1
  for index = 2, #list do
    x = not list[index].name and x or nil
  end
  if is_linear or not (x and ranges[x]) then
    return condition
  end
  local key = ("%s %s"):format(ranges[x][1], ranges[x][2])
  condition.limits = condition.limits or {}
  condition.limits[key] = condition.limits[key] or limit_of(condition, x, ranges[x])
  return condition.limits[key]
end

return idioms
