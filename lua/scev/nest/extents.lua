-- The least and the greatest value of a polynomial during one run of a loop, in terms of what is
-- known when the loop is entered.

local Forms = require "scev.nest.forms"
local conditions = require "scev.nest.conditions"
local lists = require "scev.lists"
local polynomial = require "scev.nest.polynomial"
local predicates = require "scev.nest.predicates"
local products = require "scev.nest.products"
local sets = require "scev.sets"

local extents = {}

---@class (private) scev.nest.Extent
---@field low scev.nest.Polynomial
---@field high scev.nest.Polynomial
---@field needs scev.nest.Need[] what must hold on entry for the bounds to be true

---@alias (private) scev.nest.Need scev.nest.Condition|{ predicate: scev.Expr }

local SOUGHT = "#sought"

-- A bound with a constant this large comes from the end of a type, and would fail every check.
local TYPE_END = 2 ^ 30

-- A value that wraps within this many bits is bounded by its type, and needs no check.
local NARROW = 16

---One extremum of several polynomials. Those that differ by a constant are merged first.
---@param variables scev.nest.Variables
---@param kind "min"|"max"
---@param list scev.nest.Polynomial[]
---@return scev.nest.Polynomial?
function extents.extremum(variables, kind, list)
  local best, result = {}, nil
  for _, p in ipairs(list) do
    local key = "=" .. polynomial.key(polynomial.add(p, { [""] = p[""] }, -1))
    best[key] = best[key] and variables:extremum(kind, best[key], p) or p
  end
  for _, key in ipairs(polynomial.monomials(best)) do
    result = result and variables:extremum(kind, result, best[key]) or best[key]
  end
  return result
end

---The bounds that one conjunction puts on the sought variable.
---@param variables scev.nest.Variables
---@param piece scev.isl.Piece
---@return scev.nest.Polynomial? low
---@return scev.nest.Polynomial? high
local function bounds_in(variables, piece)
  local lows, highs = {}, {}
  for _, row in ipairs(piece.constraints) do
    local factor = row.terms[SOUGHT] --[[@as integer]]
    row.terms[SOUGHT] = nil
    local rest = math.type(factor) and predicates.of_row(variables, row, piece.floors, SOUGHT)
    if rest and math.abs((rest[""] or 0) / factor) < TYPE_END then
      local bound =
        polynomial.scale(variables:floor(rest, math.abs(factor)), factor > 0 and -1 or 1)
      lows[#lows + 1] = (factor > 0 or row.equality) and bound or nil
      highs[#highs + 1] = (factor < 0 or row.equality) and bound or nil
    end
  end
  return extents.extremum(variables, "max", lows), extents.extremum(variables, "min", highs)
end

---@param model scev.nest.Model
---@param p scev.nest.Polynomial affine
---@param slice scev.nest.Slice
---@param loop scev.Loop
---@return scev.nest.Extent|false
local function affine_extent(model, p, slice, loop)
  local forms, variables = model.forms, model.variables
  local graph = forms:bounded(model.domains:set(slice) & forms:form(p):eq(sets.variable(SOUGHT)))
  graph = Forms.without(graph, function(name)
    return name ~= SOUGHT and not predicates.is_available(variables, name, loop)
  end):coalesce()
  local lows, highs, bounded, unbounded = {}, {}, sets.none, sets.none
  for _, piece in ipairs(graph:pieces()) do
    local low, high = bounds_in(variables, piece)
    if low and high then
      lows[#lows + 1], highs[#highs + 1], bounded = low, high, bounded | piece.set
    else
      unbounded = unbounded | piece.set:without { SOUGHT }
    end
  end
  local low, high =
    extents.extremum(variables, "min", lows), extents.extremum(variables, "max", highs)
  if unbounded:is_empty() then
    return { low = low or {}, high = high or {}, needs = {} }
  elseif bounded:is_subset(unbounded) then
    return false
  end
  local need = predicates.excluding(forms, unbounded, graph:without { SOUGHT })
  return need.exact and { low = low, high = high, needs = { need } }
end

---Where the domain gives no bound for the loop's own iteration number, its count may, under the
---predicates that it needs. The count is taken as a whole.
---@param model scev.nest.Model
---@param p scev.nest.Polynomial
---@param loop scev.Loop
---@return scev.nest.Extent|false
local function by_count(model, p, loop)
  local variables = model.variables
  local name = next(p)
  local sign = p[name]
  local count = name == variables:iteration(loop).name
    and not next(p, name)
    and loop:count { assume = true }
  local bound = count and (count.exact or count.symbolic_max)
  local variable = bound and bound.kind ~= "constant" and variables:value(bound)
  if not count or not variable then
    return false
  end
  local last = { [variable.name] = 1 }
  last = polynomial.scale(
    variable.reading == "signed" and variables:wrap(last, variable.expr.width, "unsigned") or last,
    sign
  )
  return {
    low = sign < 0 and last or {},
    high = sign > 0 and last or {},
    needs = { count.predicates[1] and { predicate = count.predicate } },
  }
end

---Adds the bounds of `weight * varying` to an extent.
---@param model scev.nest.Model
---@param extent scev.nest.Extent
---@param weight scev.nest.Polynomial fixed in the loop
---@param varying scev.nest.Polynomial
---@param domain scev.nest.Domain
---@param loop scev.Loop
---@return boolean succeeded
local function add_term(model, extent, weight, varying, domain, loop)
  local variables = model.variables
  local slice = model.domains:rough(domain, variables:leaves(varying, {}), loop.depth)
  local key = ("extent %p %s %s"):format(slice, loop.name, polynomial.key(varying))
  if model.known[key] == nil then
    model.known[key] = sets.attempt(affine_extent, model, varying, slice, loop)
      or by_count(model, varying, loop)
  end
  local own = model.known[key]
  if own then
    local a, b = polynomial.multiply(own.low, weight), polynomial.multiply(own.high, weight)
    local low, high = variables:interval(weight)
    if high <= 0 then
      a, b = b, a
    elseif low < 0 then
      a, b = variables:extremum("min", a, b), variables:extremum("max", a, b)
    end
    extent.low, extent.high = polynomial.add(extent.low, a), polynomial.add(extent.high, b)
    lists.append(extent.needs, own.needs)
  end
  return own ~= false
end

---@param p scev.nest.Polynomial
---@param greatest integer
---@return scev.nest.Condition
local function at_most(p, greatest)
  local room = sets.attempt(polynomial.add, polynomial.constant(greatest), p, -1)
  return room and predicates.balanced(room)
    or conditions.compare(p, "le", polynomial.constant(greatest))
end

---The conditions on entry under which a value fits its type throughout a loop.
---@param model scev.nest.Model
---@param fit scev.nest.Fit
---@param domain scev.nest.Domain
---@param loop scev.Loop
---@param needs scev.nest.Condition[] to add to
---@return boolean succeeded
function extents.add_fit(model, fit, domain, loop, needs)
  local extent, variables = extents.of(model, fit.value, domain, loop), model.variables
  if not extent then
    return false
  end
  -- A polynomial's constant has 64 bits, so a wider type gets a stricter test.
  local is_signed = fit.reading == "signed"
  local greatest = math.maxinteger >> math.max(63 - fit.width + (is_signed and 1 or 0), 0)
  local least = is_signed and -greatest - 1 or 0
  lists.append(needs, extent.needs)
  if variables:interval(extent.low) < least then
    needs[#needs + 1] =
      at_most(polynomial.scale(extent.low, -1), least < -greatest and greatest or 0)
  end
  if select(2, variables:interval(extent.high)) > greatest then
    needs[#needs + 1] = at_most(extent.high, greatest)
  end
  return true
end

---A polynomial as its part that is fixed in a loop, and a varying sum for each fixed monomial that
---multiplies one. Such a sum is bounded as a whole, since its variables may be related.
---@param variables scev.nest.Variables
---@param p scev.nest.Polynomial
---@param loop scev.Loop
---@return scev.nest.Polynomial? fixed nil if a fixed factor is not available on entry
---@return table<string, scev.nest.Polynomial> sums by "=" and the monomial
local function by_weight(variables, p, loop)
  local weights = products.weights(p, function(name)
    return variables:varies(name, loop)
  end)
  local sums = {}
  for monomial, weight in pairs(weights) do
    for factor, coefficient in pairs(weight) do
      if factor ~= "" and not predicates.is_available(variables, factor, loop) then
        return nil, sums
      elseif monomial ~= "" then
        sums["=" .. factor] =
          polynomial.add(sums["=" .. factor] or {}, { [monomial] = coefficient })
      end
    end
  end
  return weights[""] or polynomial.ZERO, sums
end

---@param model scev.nest.Model
---@param p scev.nest.Polynomial
---@param domain scev.nest.Domain of a block in the loop
---@param loop scev.Loop
---@return scev.nest.Extent?
function extents.of(model, p, domain, loop)
  local fits = {}
  p = model.variables:unwrapped(p, fits, function(wrap)
    return wrap.width > NARROW and wrap.varying[loop]
  end)
  local fixed, sums = by_weight(model.variables, p, loop)
  if not fixed then
    return nil
  end
  local extent = { low = fixed, high = fixed, needs = {} }
  for _, key in ipairs(polynomial.monomials(sums)) do
    local scale = polynomial.content(sums[key])
    local weight, varying = { [key:sub(2)] = scale }, polynomial.reduce(sums[key], scale)
    if not add_term(model, extent, weight, varying, domain, loop) then
      return nil
    end
  end
  for _, fit in ipairs(fits) do
    if not extents.add_fit(model, fit, domain, loop, extent.needs) then
      return nil
    end
  end
  return extent
end

return extents
