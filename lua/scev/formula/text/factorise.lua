-- The common monomial and the small linear factors of a polynomial.

local polynomial = require "scev.formula.polynomial"

-- The small roots that are tried to find a polynomial's linear factors, as numerator and divisor.
-- stylua: ignore
local ROOTS = {
  { 1, 1 }, { 2, 1 }, { 3, 1 }, { 4, 1 }, { -1, 1 }, { -2, 1 }, { -3, 1 }, { -4, 1 },
  { 1, 2 }, { -1, 2 }, { 1, 3 }, { -1, 3 },
}

---The quotient by `divisor*x - numerator`, if that leaves nothing.
---@param p scev.formula.Polynomial
---@param x scev.formula.Atom
---@param numerator integer
---@param divisor integer
---@return scev.formula.Polynomial?
local function without_root(p, x, numerator, divisor)
  local coefficients, degree = p:by_powers(x)
  local carried, quotient = polynomial.ZERO, polynomial.ZERO
  for power = degree, 1, -1 do
    carried = coefficients[power]:plus(carried, numerator):over(divisor)
    quotient = quotient * x.polynomial + carried
  end
  return degree > 0 and coefficients[0]:plus(carried, numerator):constant() == 0 and quotient or nil
end

---Whether a factor `a*x - b` is worth seeking. If it is linear in `x`, its two coefficients must be
---multiples of each other.
---@param p scev.formula.Polynomial
---@param x scev.formula.Atom
---@return boolean
local function may_have_root(p, x)
  local coefficients, degree = p:by_powers(x)
  return degree > 1 or degree == 1 and #coefficients[0]:monomials() == #coefficients[1]:monomials()
end

---@param p scev.formula.Polynomial with whole coefficients that share no factor
---@return scev.formula.Monomial common
---@return { value: scev.formula.Polynomial, power: integer }[] factors
---@return scev.formula.Polynomial rest
return function(p)
  local powers, factors = {}, {}
  for _, x in ipairs(p:atoms()) do
    local quotient = without_root(p, x, 0, 1)
    while quotient do
      p, powers[x] = quotient, (powers[x] or 0) + 1
      quotient = without_root(p, x, 0, 1)
    end
  end
  for _, x in ipairs(p:atoms()) do
    for _, root in ipairs(may_have_root(p, x) and ROOTS or {}) do
      local factor = { value = x.polynomial * root[2] - root[1], power = 0 }
      local quotient = without_root(p, x, root[1], root[2])
      while quotient do
        p, factor.power = quotient, factor.power + 1
        quotient = without_root(p, x, root[1], root[2])
      end
      factors[#factors + 1] = factor.power > 0 and factor or nil
    end
  end
  return polynomial.monomial(powers), factors, p
end
