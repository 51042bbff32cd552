-- Polynomials with integer coefficients in named variables.
--
-- A polynomial maps monomials to coefficients that are not 0, and never changes. A monomial is the
-- sorted names of its factors, joined. A coefficient that leaves 64 bits raises the sets' limit.

local sets = require "scev.sets"

local polynomial = {}

---@alias (private) scev.nest.Polynomial table<string, integer>

local TIMES = "\1"
local MOST_TERMS = 64
local MOST_DEGREE = 6

---@type scev.nest.Polynomial
polynomial.ZERO = {}

---@param value integer
---@return scev.nest.Polynomial
function polynomial.constant(value)
  return { [""] = value ~= 0 and value or nil }
end

---@param monomial string
---@return string[]
function polynomial.factors(monomial)
  local factors = {}
  for name in monomial:gmatch "[^\1]+" do
    factors[#factors + 1] = name
  end
  return factors
end

---@param factors string[] which this sorts
---@return string
function polynomial.monomial(factors)
  table.sort(factors)
  return table.concat(factors, TIMES)
end

---@param monomial string
---@return boolean
function polynomial.is_product(monomial)
  return monomial:find(TIMES, 1, true) ~= nil
end

---@param p scev.nest.Polynomial
---@return boolean
function polynomial.is_affine(p)
  for monomial in pairs(p) do
    if monomial:find(TIMES, 1, true) then
      return false
    end
  end
  return true
end

---@param p scev.nest.Polynomial
---@return integer? value if it is a constant
function polynomial.value(p)
  local first = next(p)
  return not first and 0 or first == "" and not next(p, first) and p[""] or nil
end

---Its monomials other than 1, in a fixed order.
---@param p table<string, any>
---@return string[]
function polynomial.monomials(p)
  local monomials = {}
  for monomial in pairs(p) do
    monomials[#monomials + 1] = monomial ~= "" and monomial or nil
  end
  table.sort(monomials)
  return monomials
end

---A text that only equal polynomials share.
---@param p scev.nest.Polynomial
---@return string
function polynomial.key(p)
  local terms = polynomial.monomials(p)
  for index, monomial in ipairs(terms) do
    terms[index] = p[monomial] .. "*" .. monomial:gsub(TIMES, "*")
  end
  terms[#terms + 1] = p[""] and tostring(p[""])
  return table.concat(terms, "+")
end

---Adds `a * b` to a coefficient of a polynomial that is being built.
---@param sum scev.nest.Polynomial
---@param monomial string
---@param a integer
---@param b integer
local function accumulate(sum, monomial, a, b)
  local old, term = sum[monomial] or 0, a * b
  local new = old + term
  if (b ~= 1 and math.abs(a * 1.0 * b) >= 2 ^ 63) or (old ~ new) & (term ~ new) < 0 then
    error(sets.LIMIT, 0)
  end
  sum[monomial] = new ~= 0 and new or nil
end

---@param a scev.nest.Polynomial
---@param b scev.nest.Polynomial
---@param factor? integer of b
---@return scev.nest.Polynomial
function polynomial.add(a, b, factor)
  local sum, count = {}, 0
  for monomial, coefficient in pairs(a) do
    sum[monomial], count = coefficient, count + 1
  end
  for monomial, coefficient in pairs(b) do
    accumulate(sum, monomial, coefficient, factor or 1)
  end
  return count > MOST_TERMS and error(sets.LIMIT, 0) or sum
end

---@param p scev.nest.Polynomial
---@param factor integer
---@return scev.nest.Polynomial
function polynomial.scale(p, factor)
  return polynomial.add(polynomial.ZERO, p, factor)
end

---@param p scev.nest.Polynomial
---@param amount integer
---@return scev.nest.Polynomial
function polynomial.shift(p, amount)
  return amount == 0 and p or polynomial.add(p, { [""] = amount })
end

---@param a string
---@param b string
---@return string
local function times(a, b)
  if a == "" or b == "" then
    return a .. b
  end
  local factors = polynomial.factors(a .. TIMES .. b)
  return #factors > MOST_DEGREE and error(sets.LIMIT, 0) or polynomial.monomial(factors)
end

---@param a scev.nest.Polynomial
---@param b scev.nest.Polynomial
---@return scev.nest.Polynomial
function polynomial.multiply(a, b)
  local product, count = {}, 0
  for left, x in pairs(a) do
    for right, y in pairs(b) do
      accumulate(product, times(left, right), x, y)
      count = count + 1
    end
  end
  return count > MOST_TERMS and error(sets.LIMIT, 0) or product
end

---@param monomial string
---@param replace fun(name: string): scev.nest.Polynomial?
---@return scev.nest.Polynomial? nil if no factor is replaced
local function substituted(monomial, replace)
  if not monomial:find(TIMES, 1, true) then
    return replace(monomial)
  end
  local names, factors = polynomial.factors(monomial), {}
  for index, name in ipairs(names) do
    factors[index] = replace(name)
  end
  local product = next(factors) and { [""] = 1 }
  for index = 1, product and #names or 0 do
    product = polynomial.multiply(product, factors[index] or { [names[index]] = 1 })
  end
  return product
end

---Replaces each variable for which `replace` gives a polynomial. Gives `p` itself if there is none.
---@param p scev.nest.Polynomial
---@param replace fun(name: string): scev.nest.Polynomial?
---@return scev.nest.Polynomial
function polynomial.substitute(p, replace)
  local terms = nil
  for monomial in pairs(p) do
    local term = monomial ~= "" and substituted(monomial, replace)
    if term then
      terms = terms or {}
      terms[monomial] = term
    end
  end
  if not terms then
    return p
  end
  local result = {}
  for monomial, coefficient in pairs(p) do
    if not terms[monomial] then
      accumulate(result, monomial, coefficient, 1)
    end
    for part, factor in pairs(terms[monomial] or polynomial.ZERO) do
      accumulate(result, part, coefficient, factor)
    end
  end
  return result
end

---@param a integer
---@param b integer
---@return integer
function polynomial.gcd(a, b)
  while b ~= 0 do
    a, b = b, a % b
  end
  return math.abs(a)
end

---The greatest common divisor of the coefficients, without the constant; 0 for a constant.
---@param p scev.nest.Polynomial
---@return integer
function polynomial.content(p)
  local content = 0
  for monomial, coefficient in pairs(p) do
    content = monomial == "" and content or polynomial.gcd(content, coefficient)
  end
  return content
end

---@param p scev.nest.Polynomial
---@param divisor integer which divides every coefficient; the constant is rounded down
---@return scev.nest.Polynomial
function polynomial.reduce(p, divisor)
  local quotient = {}
  for monomial, coefficient in pairs(p) do
    quotient[monomial] = coefficient // divisor ~= 0 and coefficient // divisor or nil
  end
  return quotient
end

---@param monomial string
---@param divisor string
---@return string? quotient
local function monomial_over(monomial, divisor)
  local rest, wanted = {}, polynomial.factors(divisor)
  for _, name in ipairs(polynomial.factors(monomial)) do
    if name == wanted[1] then
      table.remove(wanted, 1)
    else
      rest[#rest + 1] = name
    end
  end
  return not wanted[1] and polynomial.monomial(rest) or nil
end

---Its monomials by falling degree, in an order that multiplication keeps.
---@param p scev.nest.Polynomial
---@return string[]
function polynomial.by_degree(p)
  local monomials, degrees = polynomial.monomials(p), {}
  for _, monomial in ipairs(monomials) do
    degrees[monomial] = #polynomial.factors(monomial)
  end
  table.sort(monomials, function(a, b)
    return degrees[a] > degrees[b] or degrees[a] == degrees[b] and a < b
  end)
  return monomials
end

---Long division. What has no whole quotient stays in the remainder.
---@param p scev.nest.Polynomial
---@param divisor scev.nest.Polynomial not a constant
---@return scev.nest.Polynomial quotient
---@return scev.nest.Polynomial remainder
function polynomial.divide(p, divisor)
  local leading, quotient = polynomial.by_degree(divisor)[1], polynomial.ZERO
  repeat
    local term = nil
    for _, monomial in ipairs(polynomial.by_degree(p)) do
      local rest = not term and monomial_over(monomial, leading)
      if rest and p[monomial] % divisor[leading] == 0 then
        term = { [rest] = p[monomial] // divisor[leading] }
      end
    end
    if term then
      quotient = polynomial.add(quotient, term)
      p = polynomial.add(p, polynomial.multiply(term, divisor), -1)
    end
  until not term
  return quotient, p
end

return polynomial
