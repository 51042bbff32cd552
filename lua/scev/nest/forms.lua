-- Polynomials as isl's forms, and conditions as its sets.
--
-- A leaf is a variable of isl. So are a product and a definition with too many cases, of which isl
-- then knows only the range.

local polynomial = require "scev.nest.polynomial"
local sets = require "scev.sets"

---@class (private) scev.nest.Forms
---@field variables scev.nest.Variables
---@field known table<any, any> the forms of variables, and the sets of conditions and of bounds
---@field ranges table<string, (scev.Number|false)[]>
---@field fitting table<scev.isl.Set, table> which values fit their types in a set
---@field within table<scev.isl.Set, scev.isl.Set> sets within the ranges of their variables
local Forms = {}
Forms.__index = Forms

-- A value that passes the ends of its type at most this often is taken by cases.
local MOST_TURNS = 1

-- No domain could use a condition with more conjunctions.
local MOST_CASES = 48

---@param variables scev.nest.Variables
---@return scev.nest.Forms
function Forms.new(variables)
  local self = { variables = variables, known = {}, ranges = {}, fitting = {} }
  self.within = setmetatable({}, { __mode = "k" })
  return setmetatable(self, Forms)
end

---@param number number a whole one
---@return string
local function digits(number)
  return ("%.0f"):format(number)
end

---The least value of a type, and the one beyond its greatest.
---@param type { width: integer, reading: scev.Reading }
---@return number
---@return number
local function ends_of(type)
  local start = type.reading == "signed" and -2 ^ (type.width - 1) or 0.0
  return start, start + 2 ^ type.width
end

---@param variable scev.nest.Variable
---@param operand scev.isl.Form
---@return scev.isl.Form
function Forms:wrapped(variable, operand)
  local start, beyond = ends_of(variable --[[@as table]])
  local low, high = self.variables:interval(variable.parts[1])
  local period, result = beyond - start, operand
  if low < start - MOST_TURNS * period * 1.01 or high > beyond + MOST_TURNS * period * 1.01 then
    return (operand - digits(start)) % digits(period) + digits(start)
  end
  for turn = 0, MOST_TURNS do
    local shift = digits((turn + 1) * period)
    if low < start - turn * period then
      result = operand:lt(digits(start - turn * period)):select(operand + shift, result)
    end
    if high >= beyond + turn * period then
      result = operand:ge(digits(beyond + turn * period)):select(operand - shift, result)
    end
  end
  return result
end

---@param variable scev.nest.Variable
---@return scev.isl.Form
function Forms:defined(variable)
  if not self.known[variable] then
    local kind, a, b = variable.kind, self:form(variable.parts[1]), variable.parts[2]
    b = b and self:form(b)
    self.known[variable] = kind == "wrap" and self:wrapped(variable, a)
      or kind == "floor" and a // variable.divisor
      or kind == "select" and self:set(variable.test):select(a, b)
      or a[kind](a, b)
  end
  return self.known[variable]
end

---@param p scev.nest.Polynomial
---@return scev.isl.Form
function Forms:form(p)
  local terms, defined = {}, {}
  for _, monomial in ipairs(polynomial.monomials(p)) do
    local variable = self.variables.named[monomial]
    if variable and variable.cases then
      defined[#defined + 1] = variable
    else
      terms[#terms + 1] = monomial
      terms[#terms + 1] = p[monomial]
    end
  end
  local form = sets.linear(p[""] or 0, table.unpack(terms))
  for _, variable in ipairs(defined) do
    local factor = p[variable.name]
    form = form + (factor == 1 and self:defined(variable) or self:defined(variable) * factor)
  end
  return form
end

---Where a condition holds; where it may hold, if it is not exact.
---@param condition scev.nest.Condition
---@return scev.isl.Set
function Forms:set(condition)
  if condition.truth ~= nil then
    return condition.truth and sets.all or sets.none
  elseif self.known[condition] then
    return self.known[condition]
  end
  local set
  if condition.relation then
    local left = self:form(condition.left)
    set = left[condition.relation](left, self:form(condition.right))
  elseif not condition.test then
    set = self:set(condition.yes) | self:set(condition.no)
  else
    local test, yes, no = self:set(condition.test), condition.yes, condition.no
    ---@cast yes -?
    ---@cast no -?
    set = yes.truth and test | self:set(no) or test & self:set(yes) | self:set(no) - test
  end
  if set:cases() > MOST_CASES then
    set = self:bounded(set):nonempty_parts()
  end
  if set:cases() > MOST_CASES then
    error(sets.LIMIT, 0)
  end
  self.known[condition] = set:cases() > 1 and set:coalesce() or set
  return self.known[condition]
end

---Where a value fits its type.
---@param fit scev.nest.Fit
---@return scev.isl.Set
function Forms:fits(fit)
  local form, start, beyond = self:form(fit.value), ends_of(fit)
  return form:ge(digits(start)) & form:lt(digits(beyond))
end

---@param name string of a leaf or a product
---@return scev.Number|false least
---@return scev.Number|false greatest
function Forms:limits(name)
  local variable = self.variables.named[name]
  if not polynomial.is_product(name) and not (variable and variable.parts) then
    return variable and variable.least or false, variable and variable.greatest or false
  end
  local low, high = self.variables:monomial_interval(name)
  return low > -math.huge and digits(low), high < math.huge and digits(high)
end

---Notes that a set lies within the ranges of its variables already.
---@param set scev.isl.Set
---@return scev.isl.Set set
function Forms:note_bounded(set)
  self.within[set] = set
  return set
end

---The set within the ranges of its variables, or of some names.
---@param set scev.isl.Set
---@param names? string[]
---@return scev.isl.Set
function Forms:bounded(set, names)
  if not names then
    self.within[set] = self.within[set] or self:note_bounded(self:bounded(set, set:variables()))
    return self.within[set]
  end
  local ranges, bounds = self.ranges, {}
  for index = 1, #names do
    local name = names[index]
    local range = ranges[name] or { self:limits(name) }
    ranges[name] = range
    bounds[3 * index - 2], bounds[3 * index - 1], bounds[3 * index] = name, range[1], range[2]
  end
  return names[1] and set:between(table.unpack(bounds)) or set
end

---Whether a value fits its type throughout a set. An end that its range respects needs no question.
---@param fit scev.nest.Fit
---@param set scev.isl.Set
---@return boolean
function Forms:always_fits(fit, set)
  local known = self.fitting[set] or {}
  local key = ("%s %d %s"):format(fit.reading, fit.width, polynomial.key(fit.value))
  self.fitting[set] = known
  if known[key] == nil then
    local form, start, beyond = self:form(fit.value), ends_of(fit)
    local low, high = self.variables:interval(fit.value)
    known[key] = not (
      high >= beyond and sets.meet(self:bounded(set), self:bounded(form:ge(digits(beyond))))
      or low < start and sets.meet(self:bounded(set), self:bounded(form:lt(digits(start))))
    )
  end
  return known[key]
end

---The polynomial without the wraps that cannot happen in a set.
---@param p scev.nest.Polynomial
---@param where fun(): scev.isl.Set called only if there is a wrap
---@return scev.nest.Polynomial
function Forms:simplified(p, where)
  local function never_wraps(variable, operand)
    local fit = { value = operand, width = variable.width, reading = variable.reading }
    return self:always_fits(fit, where())
  end
  return self.variables:rewrite(p, function(variable, operand)
    return operand
        and polynomial.is_affine(operand)
        and sets.attempt(never_wraps, variable, operand)
        and operand
      or nil
  end)
end

---The set for some values of the variables that pass the test.
---@param set scev.isl.Set
---@param test fun(name: string): any
---@return scev.isl.Set
---@return boolean any whether there were some
function Forms.without(set, test)
  local names = {}
  for _, name in ipairs(set:variables()) do
    names[#names + 1] = test(name) and name or nil
  end
  table.sort(names)
  return names[1] and set:without(names) or set, names[1] ~= nil
end

return Forms
