-- The operations that are no polynomials. Each folds what its operands decide.

local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational

local of, UNIT, ZERO, ONE = polynomial.of, polynomial.UNIT, polynomial.ZERO, polynomial.ONE

local atoms = {}

---Whether its form shows that it is a whole number from 1 up.
---@param p scev.formula.Polynomial
---@return boolean
function atoms.is_positive(p)
  if not (p:is_natural() and p:is_whole()) then
    return false
  end
  for monomial in pairs(p.terms) do
    local positive = true
    for _, atom in ipairs(monomial) do
      positive = positive and atom.kind == "power"
    end
    if positive then
      return true
    end
  end
  return false
end

---@param operands scev.formula.Polynomial[]
local function rebuild_floor(operands)
  return atoms.floor(operands[1], operands[2])
end

---@param dividend scev.formula.Polynomial
---@param divisor scev.formula.Polynomial
local function floor_atom(dividend, divisor)
  return polynomial.atom {
    kind = "floor",
    operands = { dividend, divisor },
    rebuild = rebuild_floor,
    natural = dividend:is_natural() and divisor:is_natural(),
  }
end

---A term that is one floor, times 1, whose divisor is known to be positive.
---@param p scev.formula.Polynomial
---@return scev.formula.Atom?
local function inner_floor(p)
  for _, monomial in ipairs(p:monomials()) do
    local atom = monomial.degree == 1 and p.terms[monomial] == 1 and monomial[1]
    if atom and atom.kind == "floor" and atom.operands[1]:is_whole() then
      return atoms.is_positive(atom.operands[2]) and atom or nil
    end
  end
end

---The whole multiples of the divisor leave the floor. Of what stays, the first coefficient is
---positive and the constant is less than the divisor, so that equal floors mostly look alike.
---@param p scev.formula.Polynomial whose atoms are whole numbers
---@return scev.formula.Polynomial
local function floor_of(p)
  local whole, rest = ZERO, ZERO
  for monomial, coefficient in pairs(p.terms) do
    local is_whole = rational.denominator(coefficient) == 1
    whole = is_whole and whole + polynomial.term(monomial, coefficient) or whole
    rest = is_whole and rest or rest + polynomial.term(monomial, coefficient)
  end
  local divisor = rational.denominator(rest:content(true))
  local offset = rational.floor(rational.multiply(rest:offset(), divisor))
  local dividend = (rest - rest:offset()) * divisor + offset
  if divisor == 1 then
    return whole + dividend
  elseif dividend.terms[dividend:monomials()[1]] < 0 then
    return whole - floor_of((divisor - dividend - 1):over(divisor))
  end
  local carry = rational.divide_down(offset, divisor)
  dividend = dividend:plus(of(carry), rational.multiply(divisor, -1))
  local inner = inner_floor(dividend)
  if inner then
    local a, d = inner.operands[1], inner.operands[2]
    return whole + carry + atoms.floor(a + (dividend - inner.polynomial) * d, d * divisor)
  end
  return whole + carry + floor_atom(dividend, of(divisor))
end

---The divisor of a floor, if it is a number. A floor by 0 has no value: it comes from code that is
---poison or undefined.
---@param atom scev.formula.Atom
---@return scev.Rational?
function atoms.constant_divisor(atom)
  local divisor = atom.kind == "floor" and atom.operands[2]:constant()
  return divisor ~= 0 and divisor or nil
end

---The greatest whole number that is at most the quotient.
---@param dividend scev.formula.Polynomial
---@param divisor? scev.formula.Polynomial|scev.Rational 1 by default
---@return scev.formula.Polynomial
function atoms.floor(dividend, divisor)
  divisor = of(divisor or 1)
  local number = divisor:constant()
  if number and number ~= 0 and dividend.shape.is_whole then
    return floor_of(dividend:over(number))
  elseif number or not (dividend:is_whole() and divisor:is_whole()) then
    return floor_atom(dividend, divisor)
  end
  local leading = divisor:monomials()[1]
  local whole = ZERO
  for _, monomial in ipairs(dividend:monomials()) do
    local factor = polynomial.combine(monomial, leading, -1)
    local times = rational.divide(dividend.terms[monomial], divisor.terms[leading])
    if factor and rational.denominator(times) == 1 and #divisor:monomials() == 1 then
      whole = whole + polynomial.term(factor, times)
    end
  end
  local rest = dividend - whole * divisor
  local inner = atoms.is_positive(divisor) and inner_floor(rest)
  if inner then
    local a, d = inner.operands[1], inner.operands[2]
    return whole + atoms.floor(a + (rest - inner.polynomial) * d, d * divisor)
  end
  return rest:constant() == 0 and whole or whole + floor_atom(rest, divisor)
end

---@param dividend scev.formula.Polynomial
---@param divisor? scev.formula.Polynomial|scev.Rational
---@return scev.formula.Polynomial
function atoms.ceil(dividend, divisor)
  return -atoms.floor(-dividend, divisor)
end

---@param operands scev.formula.Polynomial[]
---@param atom scev.formula.Atom
local function rebuild_extremum(operands, atom)
  return atoms.extremum(atom.kind, operands)
end

---@param kind string "max" or "min"
---@param operands scev.formula.Polynomial[]
---@return scev.formula.Polynomial
function atoms.extremum(kind, operands)
  local kept = {}
  local function beats(a, b)
    return (kind == "max" and a - b or b - a):is_natural()
  end
  local function offer(operand)
    local inner = operand:as_atom()
    if inner and inner.kind == kind then
      for _, part in ipairs(inner.operands) do
        offer(part)
      end
      return
    end
    for index = #kept, 1, -1 do
      if beats(kept[index], operand) then
        return
      elseif beats(operand, kept[index]) then
        table.remove(kept, index)
      end
    end
    kept[#kept + 1] = operand
  end
  for _, operand in ipairs(operands) do
    offer(operand)
  end
  table.sort(kept, function(a, b)
    local first, second = a:constant() ~= nil, b:constant() ~= nil
    return first and not second or first == second and a:key() < b:key()
  end)
  local whole, naturals = true, 0
  for _, operand in ipairs(kept) do
    whole, naturals = whole and operand:is_whole(), naturals + (operand:is_natural() and 1 or 0)
  end
  return #kept == 1 and kept[1]
    or polynomial.atom {
      kind = kind,
      operands = kept,
      rebuild = rebuild_extremum,
      fractional = not whole,
      natural = naturals >= (kind == "max" and 1 or #kept),
    }
end

---@param a scev.formula.Polynomial|scev.Rational
---@param b scev.formula.Polynomial|scev.Rational
---@return scev.formula.Polynomial
function atoms.max(a, b)
  return atoms.extremum("max", { of(a), of(b) })
end

---@param a scev.formula.Polynomial|scev.Rational
---@param b scev.formula.Polynomial|scev.Rational
---@return scev.formula.Polynomial
function atoms.min(a, b)
  return atoms.extremum("min", { of(a), of(b) })
end

---@param kind "log"|"root"|"power"
---@param base scev.Rational
---@param operand scev.formula.Polynomial
---@param fractional? boolean
local function based_atom(kind, base, operand, fractional)
  return polynomial.atom {
    kind = kind,
    base = base,
    operands = { operand },
    natural = true,
    fractional = fractional,
    rebuild = function(operands)
      return atoms[kind](base, operands[1])
    end,
  }
end

---The least k from 0 up with base^k >= p: the logarithm, rounded up.
---@param base scev.Rational above 1
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
function atoms.log(base, p)
  local value, atom, inner = p:constant(), p:as_atom(), (p - p:offset()):as_atom()
  local least = inner and inner.kind == "max" and inner.operands[1]:constant()
  if inner and least and rational.add(least, p:offset()) <= 1 then
    return atoms.log(base, atoms.extremum("max", { table.unpack(inner.operands, 2) }) + p:offset())
  elseif atom and atom.kind == "power" and atom.base == base and not atom.fractional then
    return atom.operands[1]
  elseif not value then
    return based_atom("log", base, p)
  end
  local function reaches(exponent)
    return (rational.power(base, exponent) or value) >= value
  end
  local low, high = 0, 1
  while not reaches(high) do
    low, high = high, 2 * high
  end
  while low < high do
    local middle = (low + high) // 2
    low, high = reaches(middle) and low or middle + 1, reaches(middle) and middle or high
  end
  return rational.power(base, low) and of(low) or based_atom("log", base, p)
end

---The x for which a logarithm is floor(log(x)): that is the one of floor(x/base) + 1, rounded up.
---@param atom scev.formula.Atom
---@return scev.formula.Polynomial?
function atoms.floored_log(atom)
  local operand = atom.kind == "log" and atom.operands[1]
  local quotient = operand and (operand - operand:offset()):as_atom()
  local divisor = quotient and quotient.kind == "floor" and quotient.operands[2]
  if
    operand
    and quotient
    and divisor
    and divisor:constant() == atom.base
    and operand:is_whole()
  then
    return quotient.operands[1] + divisor * operand:offset() - divisor
  end
end

---The root, rounded down; 0 for a negative number.
---@param degree integer
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
function atoms.root(degree, p)
  local value = p:constant()
  return value and of(value > 0 and rational.root(rational.floor(value), degree) or 0)
    or based_atom("root", degree, p)
end

---A sum in the exponent becomes a product, so that 2^(k + 1) is 2*2^k.
---@param base scev.Rational above 0
---@param exponent scev.formula.Polynomial
---@return scev.formula.Polynomial
function atoms.power(base, exponent)
  if base == 1 or not exponent:is_whole() then
    return base == 1 and ONE or based_atom("power", base, exponent, true)
  end
  local product = ONE
  for monomial, times in pairs(exponent.terms) do
    local ratio = times < 0 and rational.divide(1, base) or base
    local part = polynomial.term(monomial, 1)
    ratio = math.type(times) and times > math.mininteger and rational.power(ratio, math.abs(times))
    if not ratio then
      return based_atom("power", base, exponent, true)
    end
    local fractional = rational.denominator(ratio) ~= 1 or not part:is_natural()
    product = product * (monomial == UNIT and ratio or based_atom("power", ratio, part, fractional))
  end
  return product
end

return atoms
