-- From an expression, which is modular, to a formula over the integers.
--
-- Each expression has a polynomial that is congruent to it. That is its value where it lies within
-- the type. Flags, ranges or the prover may show so; what they do not show becomes a condition.

local atoms = require "scev.formula.atoms"
local conditions = require "scev.formula.conditions"
local idioms = require "scev.formula.convert.idioms"
local interval = require "scev.formula.interval"
local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational

local of = polynomial.of

local convert = {}

local LARGEST_TREE, WIDEST_TYPE, HIGHEST_DEGREE, LONGEST_KEY = 400, 256, 12, 4000
-- More iterations than any run has.
local ENDLESS = rational.power(2, 300)
-- Those that the analysis is asked about.
local COEFFICIENTS = { rational.power(-2, 65), rational.power(2, 65) }
-- Raised where an expression has no formula.
local NONE = {}

---@class (private) scev.formula.Converter
---@field view scev.View
---@field variable fun(part: scev.Expr|scev.Loop, self: table): scev.formula.Polynomial
---@field readings table<scev.Expr, scev.Reading> of the symbols
---@field ranges table<scev.formula.Atom, scev.formula.Interval>
---@field origins table<scev.formula.Atom, { e: scev.Expr, reading: scev.Reading }>
---@field spans table<scev.formula.Polynomial, scev.formula.Interval>
---@field congruents table<scev.Expr, scev.formula.Polynomial>
---@field verdicts table<string, table<scev.Expr, scev.formula.Conditions>>
---@field conditions scev.formula.Conditions
local Converter = {}
Converter.__index = Converter

---@param view scev.View
---@param variable function
---@return scev.formula.Converter
local function new_converter(view, variable)
  return setmetatable({
    view = view,
    variable = variable,
    readings = {},
    ranges = {},
    origins = {},
    spans = {},
    congruents = {},
    verdicts = { signed = {}, unsigned = {} },
    conditions = {},
  }, Converter)
end

---@param e scev.Expr
---@param reading scev.Reading
---@return scev.formula.Interval
function Converter:range(e, reading)
  local low, high = self.view:range(e, reading)
  return low and { interval.number(low), interval.number(high) }
    or interval.of_type(e.width, reading == "signed")
end

---@param p scev.formula.Polynomial whose variables have their ranges
---@return scev.formula.Interval?
function Converter:span(p)
  local ranges, spans = self.ranges, self.spans
  spans[p] = spans[p]
    or interval.of(p, function(atom)
      return ranges[atom] or spans[atom.polynomial]
    end)
  return spans[p]
end

---Whether the analysis proves that a linear form is not negative, in a type too wide to wrap.
---@param p scev.formula.Polynomial
---@param width integer
---@return boolean
function Converter:proves(p, width)
  for monomial, coefficient in pairs(p.terms) do
    local origin = self.origins[monomial[1]]
    if monomial.degree > (origin and origin.e.width <= 64 and 1 or 0) or not p:is_whole() then
      return false
    elseif coefficient > COEFFICIENTS[2] or coefficient < COEFFICIENTS[1] then
      return false
    end
  end
  local context, wide = self.view.context, 4 * math.max(width, 64)
  local sum = context:constant(0, wide)
  for _, monomial in ipairs(p:monomials()) do
    local origin, coefficient = self.origins[monomial[1]], p.terms[monomial]
    local term = context:constant(tostring(coefficient), wide)
    sum = sum + (origin and term * origin.e:resize(wide, origin.reading) or term)
  end
  return self.view:prove(sum:sge(0)) == true
end

---Whether its flag shows that it is its polynomial.
---@param e scev.Expr
---@param reading scev.Reading
---@return boolean
function Converter:flagged(e, reading)
  local is_arithmetic = e.kind == "add" or e.kind == "mul" or e.kind == "rec"
  if not (is_arithmetic and e:has(reading == "signed" and "nsw" or "nuw")) then
    return false
  end
  for _, operand in ipairs(e.degree and { e.start, e.step } or e.operands) do
    if #self:needs(operand, reading) > 0 then
      return false
    end
  end
  return true
end

---The conditions under which an expression is its polynomial. The two differ by a multiple of 2^w,
---so it is enough that they are less than that apart.
---@param e scev.Expr
---@param reading scev.Reading
---@return scev.formula.Polynomial[]
function Converter:needs(e, reading)
  local p = self:congruent(e)
  if self.verdicts[reading][e] then
    return self.verdicts[reading][e]
  end
  local list, limits, span = {}, interval.of_type(e.width, reading == "signed"), self:span(p)
  if not (span and span[1] >= limits[1] and span[2] <= limits[2] or self:flagged(e, reading)) then
    local size = interval.size(e.width)
    local actual = self:range(e, reading)
    local other = reading == "signed" and "unsigned" or "signed"
    span = self:flagged(e, other) and self:range(e, other) or span
    local above = span and rational.add(span[1], size) > actual[2]
    local below = span and span[2] < rational.add(actual[1], size)
    for side, gap in ipairs { p - limits[1], limits[2] - p } do
      local shown = side == 1 and above or side == 2 and below or self:proves(gap, e.width)
      list[#list + 1] = not shown and idioms.as_limit(gap, self.ranges) or nil
    end
  end
  self.verdicts[reading][e] = list
  return list
end

---The value of an expression. What that needs is added to the conditions.
---@param e scev.Expr
---@param reading scev.Reading
---@return scev.formula.Polynomial
function Converter:value(e, reading)
  if e.kind == "constant" then
    return of(
      interval.number(reading == "signed" and (e.width > 1 and e.value or -e.value) or e.unsigned)
    )
  end
  local p = self:congruent(e)
  local needs, limits = self:needs(e, reading), interval.of_type(e.width, reading == "signed")
  local joined = needs[1] and conditions.join(self.conditions, needs)
    or not needs[1] and self.conditions
  local span = self:span(p)
  local is_outside = span and (span[2] < limits[1] or span[1] > limits[2])
  if not joined or is_outside or e.width < 8 and #joined > #self.conditions then
    local size = interval.size(e.width)
    return p - atoms.floor(p - limits[1], size) * size
  end
  self.conditions = joined
  local atom = p:as_atom()
  if atom and not self.origins[atom] and not needs[1] and not e:base() then
    self.origins[atom] = { e = e, reading = reading }
  end
  return p
end

---@type table<string, fun(converter: scev.formula.Converter, e: scev.Expr): table?>
local KINDS = {}

function KINDS.constant(_, e)
  return of(interval.number(e.value))
end

function KINDS.symbol(converter, e)
  local p = converter.variable(e, converter)
  local atom, reading = p:as_atom(), converter.readings[e]
  if atom then
    converter.ranges[atom] = converter:range(e, reading)
    converter.origins[atom] = { e = e:base() and e:ptrtoaddr() or e, reading = reading }
  end
  return p
end
KINDS.vscale = KINDS.symbol

function KINDS.trunc(converter, e)
  return converter:congruent(e.operands[1])
end

function KINDS.zext(converter, e)
  return converter:value(e.operands[1], e.kind == "sext" and "signed" or "unsigned")
end
KINDS.sext, KINDS.ptrtoint, KINDS.ptrtoaddr = KINDS.zext, KINDS.zext, KINDS.zext

function KINDS.add(converter, e)
  local sum, rest = idioms.in_sum(converter, e.operands)
  for _, operand in ipairs(rest) do
    sum = sum + converter:congruent(operand)
  end
  return idioms.tidy(sum)
end

function KINDS.mul(converter, e)
  local product = polynomial.ONE
  for _, operand in ipairs(e.operands) do
    product = #product:key() < LONGEST_KEY and product * converter:congruent(operand) or error(NONE)
  end
  return product
end

function KINDS.udiv(converter, e)
  local dividend = converter:value(e.operands[1], "unsigned")
  local divisor = converter:value(e.operands[2], "unsigned")
  return divisor ~= polynomial.ZERO and atoms.floor(dividend, divisor) or nil
end

function KINDS.smax(converter, e)
  local values = {}
  for index, operand in ipairs(e.operands) do
    values[index] = converter:value(operand, e.kind:find "^s" and "signed" or "unsigned")
  end
  return atoms.extremum(e.kind:sub(2, 4), values)
end
KINDS.smin, KINDS.umax, KINDS.umin, KINDS.umin_seq = KINDS.smax, KINDS.smax, KINDS.smax, KINDS.smax

---@param loop scev.Loop
---@return scev.formula.Polynomial
function Converter:iteration(loop)
  local k, most = self.variable(loop, self), loop:count().max
  local atom = k:as_atom()
  if atom and atom.kind == "variable" and not self.ranges[atom] then
    self.ranges[atom] = { 0, most and interval.number(most.unsigned) or ENDLESS }
  end
  return k
end

function KINDS.rec(converter, e)
  local k, sum, binomial = converter:iteration(e.loop), polynomial.ZERO, polynomial.ONE
  for index, operand in ipairs(e.degree <= HIGHEST_DEGREE and e.operands or error(NONE)) do
    sum = sum + converter:congruent(operand) * binomial
    binomial = (binomial * (k - index + 1)):over(index)
  end
  return sum
end

function KINDS.geometric(converter, e)
  local ratio = e.ratio.kind == "constant" and interval.number(e.ratio.value)
  return ratio
      and ratio > 0
      and converter:congruent(e.start) * atoms.power(ratio, converter:iteration(e.loop))
    or nil
end

function KINDS.pow(converter, e)
  local base = e.operands[1].kind == "constant" and interval.number(e.operands[1].value)
  return base and base > 0 and atoms.power(base, converter:value(e.operands[2], "unsigned")) or nil
end

function KINDS.isqrt(converter, e)
  return atoms.root(2, converter:value(e.operands[1], "unsigned"))
end

function KINDS.ctlz(converter, e)
  return e.width - atoms.log(2, converter:value(e.operands[1], "unsigned") + 1)
end

---One of two values, by a condition of the expressions' kind.
---@param test scev.Expr
---@param yes scev.formula.Polynomial
---@param no scev.formula.Polynomial
---@return scev.formula.Polynomial
function Converter:choose(test, yes, no)
  local kind, parts = test.kind, test.operands
  if kind:find "^all" or kind:find "^any" then
    for index = #parts, 2, -1 do
      local inner = self:choose(parts[index], yes, no)
      yes, no = kind:find "^all" and inner or yes, kind:find "^all" and no or inner
    end
    return self:choose(parts[1], yes, no)
  elseif kind ~= "compare" then
    return conditions.choice({ self:value(test, "unsigned") - 1 }, yes, no)
  end
  local comparison = test.comparison --[[@as string]]
  local reading = comparison:find "^s" and "signed"
    or #comparison == 2 and (self.readings[parts[1]:symbols()[1]] or "signed")
    or "unsigned"
  local gap = self:value(parts[1], reading) - self:value(parts[2], reading)
  if #comparison == 2 then
    local is_equal = comparison == "eq"
    return conditions.choice({ gap, -gap }, is_equal and yes or no, is_equal and no or yes)
  end
  gap = comparison:find "g" and gap or -gap
  return conditions.choice({ comparison:find "t$" and gap - 1 or gap }, yes, no)
end

---A quotient that is rounded towards zero, or its remainder.
---@param self scev.formula.Converter
---@param e scev.Expr
---@param is_remainder boolean
---@param a scev.Expr
---@param b scev.Expr
---@return scev.formula.Polynomial
local function signed_division(self, e, is_remainder, a, b)
  local dividend, divisor = self:value(a, "signed"), self:value(b, "signed")
  local quotient = atoms.floor(dividend, divisor)
  if not self.view:prove(a:sge(0)) then
    quotient = conditions.choice({ dividend }, quotient, atoms.ceil(dividend, divisor))
  end
  self.verdicts.signed[e] = {}
  return is_remainder and dividend - divisor * quotient or quotient
end

function KINDS.select(converter, e)
  local operation, a, b = e:as_signed_division()
  if a and b and operation ~= "ashr" then
    return signed_division(converter, e, operation == "srem", a, b)
  end
  local test, arms, fits = e.operands[1], {}, { signed = true, unsigned = true }
  for index, condition in ipairs { test, ~test } do
    local arm = e.operands[index + 1]
    local inner = new_converter(converter.view:assume(condition), converter.variable)
    inner.readings, inner.conditions = converter.readings, converter.conditions
    arms[index], converter.conditions = inner:congruent(arm), inner.conditions
    for reading in pairs(fits) do
      fits[reading] = #inner:needs(arm, reading) == 0 or nil
    end
  end
  for reading in pairs(fits) do
    converter.verdicts[reading][e] = {}
  end
  for part in e:walk() do
    if part.kind == "symbol" then
      converter:congruent(part)
    elseif part.loop then
      converter:iteration(part.loop)
    end
  end
  return converter:choose(test, arms[1], arms[2])
end

---A polynomial that equals the expression modulo 2^w.
---@param e scev.Expr
---@return scev.formula.Polynomial
function Converter:congruent(e)
  if not self.congruents[e] then
    local p = e.width <= WIDEST_TYPE and KINDS[e.kind] and KINDS[e.kind](self, e)
    self.congruents[e] = p and #p:key() <= LONGEST_KEY and p or error(NONE)
  end
  return self.congruents[e]
end

---Gives each symbol the reading of the nearest operation around it that has one.
---@param e scev.Expr
---@param reading scev.Reading
function Converter:choose_readings(e, reading)
  local kind = e.comparison or e.kind
  if kind == "constant" then
    return
  end
  local operation, dividend, divisor = e:as_signed_division()
  if dividend and divisor and operation ~= "ashr" then
    self:choose_readings(divisor, "signed")
    return self:choose_readings(dividend, "signed")
  end
  if kind == "symbol" or kind == "vscale" then
    self.readings[e] = e:base() and "unsigned"
      or self.readings[e] == "signed" and "signed"
      or reading
  elseif kind:find "^s[^e]" or kind == "sext" or kind:find "^u" or kind == "zext" then
    reading = kind:find "^s" and "signed" or "unsigned"
  end
  for _, operand in ipairs(e.operands) do
    self:choose_readings(operand, reading)
  end
end

---Converts with variables of the caller's choice.
---@param parts { e: scev.Expr, reading: scev.Reading }[] all that will be converted
---@param view scev.View
---@param variable fun(part: scev.Expr|scev.Loop, converter: table): scev.formula.Polynomial?
---@param work fun(converter: scev.formula.Converter): scev.formula.Polynomial
---@param reading_of? fun(symbol: scev.Expr): scev.Reading? where the caller knows
---@return scev.formula.Polynomial? value
---@return scev.formula.Converter converter
function convert.run(parts, view, variable, work, reading_of)
  local self = new_converter(view, function(...)
    return variable(...) or error(NONE)
  end)
  for _, part in ipairs(parts) do
    if part.e.size > LARGEST_TREE then
      return nil, self
    end
    self:choose_readings(part.e, part.reading)
  end
  for symbol, reading in pairs(reading_of and self.readings or {}) do
    self.readings[symbol] = reading_of and reading_of(symbol) or reading
  end
  local ok, result = pcall(work, self)
  if not ok and result ~= NONE then
    error(result, 0)
  end
  return ok and result or nil, self
end

return convert
