-- The sum of a formula over a range of one variable: exact for polynomials times powers, and an
-- upper bound for quotients (geometric and harmonic sums) and for the rest.

local atoms = require "scev.formula.atoms"
local conditions = require "scev.formula.conditions"
local estimate = require "scev.cost.sum.estimate"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local quota = require "scev.formula.quota"
local rational = require("scev.core").rational

local ZERO = polynomial.ZERO

local series = {}

---A monomial as `ratio^v` times the rest, in which `v` is inside no atom; nil if it is not so.
---@param monomial scev.formula.Monomial
---@param v scev.formula.Atom
---@return scev.Rational? ratio
---@return scev.formula.Monomial rest
local function ratio_of(monomial, v)
  local ratio, powers = 1, {}
  for atom, power in pairs(monomial.powers) do
    if atom.kind == "power" and atom.operands[1]:as_atom() == v then
      ratio = rational.multiply(ratio, rational.power(atom.base, power))
    elseif atom ~= v and atom.inside[v] then
      return nil, monomial
    else
      powers[atom] = power
    end
  end
  return ratio, ratio == 1 and monomial or polynomial.monomial(powers)
end

---The q with ratio*q(v + 1) - q(v) = p(v), found from the highest power down.
---@param p scev.formula.Polynomial
---@param v scev.formula.Atom
---@param ratio scev.Rational
---@return scev.formula.Polynomial
local function antidifference(p, v, ratio)
  local q = ZERO
  while p:constant() ~= 0 do
    quota.spend(1 + #p:monomials() // 4)
    local coefficients, degree = p:by_powers(v)
    local leading = coefficients[degree]:over(ratio == 1 and degree + 1 or rational.add(ratio, -1))
    degree = ratio == 1 and degree + 1 or degree
    local here, after = v.polynomial:power(degree), (v.polynomial + 1):power(degree)
    q, p = q + leading * here, p - leading * (after * ratio - here)
  end
  return q
end

---The exact sum from `low` to `high`, which may be `low - 1`, of the terms that have one.
---@param p scev.formula.Polynomial
---@param v scev.formula.Atom
---@param low scev.formula.Polynomial
---@param high scev.formula.Polynomial
---@return scev.formula.Polynomial sum
---@return scev.formula.Polynomial others the terms that have none
function series.exact(p, v, low, high)
  local groups, others, sum = {}, ZERO, ZERO
  for monomial, coefficient in pairs(p.terms) do
    local ratio, rest = ratio_of(monomial, v)
    local term = polynomial.term(rest, coefficient)
    if ratio then
      local group = groups[tostring(ratio)] or { ratio = ratio, terms = ZERO }
      groups[tostring(ratio)], group.terms = group, group.terms + term
    else
      others = others + term
    end
  end
  for _, group in pairs(groups) do
    local primitive = antidifference(group.terms, v, group.ratio)
      * atoms.power(group.ratio, v.polynomial)
    sum = sum + primitive:substitute(v, high + 1) - primitive:substitute(v, low)
  end
  return sum, others
end

---@class (private) scev.cost.Range
---@field v scev.formula.Atom
---@field low scev.formula.Polynomial
---@field high scev.formula.Polynomial
---@field facts scev.formula.Conditions with which the range is not empty, and `v` lies in it

---The greatest term times their number.
---@param p scev.formula.Polynomial
---@param range scev.cost.Range
---@return scev.formula.Polynomial?
local function by_greatest(p, range)
  local greatest = estimate.above(p, range.facts, function(atom)
    return atom ~= range.v
  end)
  return greatest and greatest * (range.high - range.low + 1)
end

---The sum of `above/below` for a divisor that is linear in `v`. It takes distinct positive values,
---and 1 + 1/2 + ... + 1/m is at most ceil(log2(m + 1)).
---@param above scev.formula.Polynomial
---@param below scev.formula.Polynomial
---@param range scev.cost.Range
---@return scev.formula.Polynomial?
local function harmonic(above, below, range)
  local v, quotient = range.v, ZERO
  local slope = (below:by_powers(v)[1] or ZERO):constant()
  if not slope or slope == 0 or (below - v.polynomial * slope):mentions(v) then
    return nil
  end
  local coefficients, degree = above:by_powers(v)
  while degree > 0 do
    local part = coefficients[degree]:over(slope) * v.polynomial:power(degree - 1)
    quotient, above = quotient + part, above - part * below
    coefficients, degree = above:by_powers(v)
  end
  local sum, others = series.exact(quotient, v, range.low, range.high)
  local count = atoms.log(2, range.high - range.low + 2)
  return not above:mentions(v)
      and others:constant() == 0
      and sum + estimate.natural(above, range.facts) * count
    or nil
end

---The sum of `above/below` for a divisor that is a multiple of `ratio^v`. What falls geometrically
---is summed to infinity.
---@param above scev.formula.Polynomial
---@param below scev.formula.Polynomial
---@param range scev.cost.Range
---@return scev.formula.Polynomial?
local function geometric(above, below, range)
  local v, divisor, sum = range.v, below:monomials()[1], ZERO
  local base, factor = ratio_of(divisor, v)
  if
    #below:monomials() > 1 or not (base and base > 1 and factor == polynomial.UNIT and v.natural)
  then
    return nil
  end
  for _, monomial in ipairs(above:monomials()) do
    local ratio, rest = ratio_of(monomial, v)
    local term = polynomial.term(rest, above.terms[monomial]):over(below.terms[divisor])
    if not ratio or ratio < base and term:mentions(v) then
      return nil
    end
    ratio = rational.divide(ratio, base)
    if ratio < 1 then
      local complement = rational.add(1, rational.multiply(ratio, -1))
      sum = sum + estimate.natural(term, range.facts):over(complement)
    else
      sum = sum + series.exact(term * atoms.power(ratio, v.polynomial), v, range.low, range.high)
    end
  end
  return sum
end

---The sum of whole numbers up to `above/below`, for a divisor without `v`.
---@param above scev.formula.Polynomial
---@param below scev.formula.Polynomial
---@param range scev.cost.Range
---@return scev.formula.Polynomial?
local function steady(above, below, range)
  local sum = above.shape.is_whole and not below:mentions(range.v) and series.bound(above, range)
  local scale = sum and rational.denominator(sum:content())
  return sum and atoms.floor(sum * scale, below * scale) or nil
end

---The sum of `above/below` for a divisor `floor(x/ratio^v)`. Read backwards, that grows from 1 or
---more by the ratio at least, so its reciprocals add up to no more than a geometric series.
---@param above scev.formula.Polynomial
---@param below scev.formula.Polynomial
---@param range scev.cost.Range
---@return scev.formula.Polynomial?
local function shrinking(above, below, range)
  local atom, v = below:over(below:content()):as_atom(), range.v
  local power = atom
    and atom.kind == "floor"
    and not atom.operands[1]:mentions(v)
    and atom.operands[2]
  local ratio, rest = ratio_of(power and power:monomials()[1] or polynomial.UNIT, v)
  local is_shrinking = power
    and #power:monomials() == 1
    and ratio
    and ratio > 1
    and rest == polynomial.UNIT
  local greatest = is_shrinking
    and estimate.above(above, range.facts, function(other)
      return other ~= v
    end)
  if not greatest then
    return nil
  end
  local series_sum = rational.divide(ratio, rational.add(ratio, -1))
  return estimate.natural(greatest:over(below:content()), range.facts) * series_sum
end

---Bounds the sum of a term by taking the rounding off one of its quotients.
---@param monomial scev.formula.Monomial
---@param coefficient scev.Rational a whole number, so that the sum is one and may be rounded down
---@param range scev.cost.Range
---@return scev.formula.Polynomial?
local function by_quotient(monomial, coefficient, range)
  local term = polynomial.term(monomial, coefficient)
  for _, atom in ipairs(monomial) do
    local a, d = atom.operands[1], atom.operands[2]
    if atom.kind == "floor" and atom.inside[range.v] and prove.holds(range.facts, d - 1) then
      local factor =
        polynomial.term(polynomial.combine(monomial, atom.monomial, -1) or monomial, coefficient)
      local above = prove.holds(range.facts, factor) and factor * a
        or prove.holds(range.facts, -factor) and factor * (a - d + 1)
      if above and d:constant() then
        return series.bound(above:over(d:constant()), range)
      end
      local power = monomial.powers[atom]
      if
        above
        and power > 1
        and monomial.degree == power
        and prove.holds(range.facts, a)
        and coefficient > 0
      then
        local sum = geometric(a:power(power) * coefficient, d:power(power), range)
        return sum or by_greatest(term, range)
      end
      for _, method in ipairs(above and { steady, geometric, harmonic, shrinking } or {}) do
        ---@cast above -false
        local sum = method(above, d, range)
        if sum then
          return sum
        end
      end
      return nil
    end
  end
end

---An upper bound of the sum over a range that is not empty.
---@param p scev.formula.Polynomial
---@param range scev.cost.Range
---@return scev.formula.Polynomial?
function series.bound(p, range)
  local sum, others = series.exact(p, range.v, range.low, range.high)
  local rest = ZERO
  for _, monomial in ipairs(others:monomials()) do
    local scale = rational.denominator(others.terms[monomial])
    local part = by_quotient(monomial, rational.multiply(others.terms[monomial], scale), range)
    sum = sum + (part or ZERO):over(scale)
    rest = part and rest or rest + polynomial.term(monomial, others.terms[monomial])
  end
  local last = by_greatest(rest, range)
  return last and sum + last
end

---@param v scev.formula.Atom
---@param low scev.formula.Polynomial
---@param high scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@return scev.cost.Range
function series.range(v, low, high, facts)
  local inside = conditions.join(facts, { v.polynomial - low, high - v.polynomial })
  return { v = v, low = low, high = high, facts = inside or facts }
end

return series
