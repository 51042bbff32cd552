-- Products of variables as constraints that isl can take. This is what delinearizes an address.
--
-- The distance between A[i * m + j] and A[i' * m + j'] is m * (i' - i) + (j' - j). Long division by
-- the weight m finds that product. It is then taken by cases: it is exactly -m, 0 or m where the
-- rows are at most one apart, and at least 2m in size elsewhere. Whether j stays within its row is
-- thus never assumed: it follows from the loops' bounds, or it does not.

local polynomial = require "scev.nest.polynomial"
local sets = require "scev.sets"

local products = {}

---@param p scev.nest.Polynomial
---@return scev.nest.Polynomial
local function primitive(p)
  local content = polynomial.gcd(polynomial.content(p), p[""] or 0)
  return polynomial.reduce(p, p[polynomial.by_degree(p)[1]] < 0 and -content or content)
end

---What each product of varying variables is multiplied by.
---@param p scev.nest.Polynomial
---@param varies fun(name: string): any
---@return table<string, scev.nest.Polynomial> weights whose key "" has the terms that do not vary
function products.weights(p, varies)
  local weights = {}
  for monomial, coefficient in pairs(p) do
    local varying, fixed = {}, {}
    for _, name in ipairs(polynomial.factors(monomial)) do
      table.insert(varies(name) and varying or fixed, name)
    end
    local key = polynomial.monomial(varying)
    weights[key] = weights[key] or {}
    weights[key][polynomial.monomial(fixed)] = coefficient
  end
  return weights
end

---The weight of least degree; failing that, a factor of a product of varying variables.
---@param variables scev.nest.Variables
---@param p scev.nest.Polynomial
---@param varies fun(name: string): any
---@return scev.nest.Polynomial?
local function divisor_of(variables, p, varies)
  local weights = products.weights(p, varies)
  local best, least, factor = nil, math.huge, nil
  for _, monomial in ipairs(polynomial.monomials(weights)) do
    local leading = polynomial.by_degree(weights[monomial])[1]
    local degree = leading and #polynomial.factors(leading) or math.huge
    if degree < least then
      best, least = weights[monomial], degree
    end
    for _, name in ipairs(polynomial.is_product(monomial) and polynomial.factors(monomial) or {}) do
      factor = (not factor or variables.named[name].kind == "distance") and name or factor
    end
  end
  return best and primitive(best) or factor and { [factor] = 1 }
end

---An equal polynomial in which only fixed variables are multiplied. Each other product is a leaf.
---@param variables scev.nest.Variables
---@param p scev.nest.Polynomial
---@param varies fun(name: string): any
---@param made scev.nest.Variable[] to which it adds those leaves
---@return scev.nest.Polynomial
function products.linearized(variables, p, varies, made)
  local divisor = not polynomial.is_affine(p) and divisor_of(variables, p, varies)
  if not divisor then
    return p
  end
  local quotient, remainder = polynomial.divide(p, divisor)
  local scale = polynomial.content(quotient)
  if scale == 0 then
    error(sets.LIMIT, 0)
  end
  local rows = products.linearized(variables, polynomial.reduce(quotient, scale), varies, made)
  local name = ("[(%s)(%s)]"):format(polynomial.key(divisor), polynomial.key(rows))
  made[#made + 1] = variables.named[name]
    or variables:add_leaf { name = name, kind = "product", factors = { divisor, rows } }
  remainder = products.linearized(variables, remainder, varies, made)
  remainder = polynomial.add(remainder, divisor, (quotient[""] or 0) % scale)
  return polynomial.add(remainder, { [name] = scale })
end

---Where the leaf may equal its product. For x >= 1 and y >= 2, (x - 1)(y - 2) >= 0 bounds it.
---@param forms scev.nest.Forms
---@param product scev.nest.Variable
---@return scev.isl.Set
local function cases_of(forms, product)
  local z, x, y =
    sets.variable(product.name), forms:form(product.factors[1]), forms:form(product.factors[2])
  local low, high = forms.variables:interval(product.factors[2])
  local cases = { y:eq(0) & z:eq(0), x:eq(0) & z:eq(0) }
  for _, y_sign in ipairs { high >= 1 and 1 or 0, low <= -1 and -1 or 0 } do
    local rows = y * y_sign
    cases[#cases + 1] = y_sign ~= 0 and rows:eq(1) & z:eq(x * y_sign) or nil
    for _, x_sign in ipairs(y_sign ~= 0 and { 1, -1 } or {}) do
      local size = x * x_sign
      cases[#cases + 1] = rows:ge(2) & size:ge(1) & (z * (x_sign * y_sign)):ge(size * 2 + rows - 2)
    end
  end
  local union = sets.none
  for _, case in ipairs(cases) do
    union = union | forms:bounded(case)
  end
  return union
end

---For each of those leaves, the set in which it may equal its product.
---@param forms scev.nest.Forms
---@param made scev.nest.Variable[]
---@return scev.isl.Set[]
function products.constraints(forms, made)
  local list = {}
  for index = #made, 1, -1 do
    local product = made[index]
    forms.known[product] = forms.known[product] or cases_of(forms, product)
    list[#list + 1] = forms.known[product]
  end
  return list
end

return products
