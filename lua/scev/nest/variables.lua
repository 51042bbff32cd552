-- The variables of a function's polynomials.
--
-- A leaf is an iteration number, or a value that the model does not look into. The others are
-- defined by polynomials: a wrapped value, a floor, an extremum or a choice. A variable's name says
-- what it is, so that no answer depends on the order in which they were made.

local conditions = require "scev.nest.conditions"
local core = require "scev.core"
local polynomial = require "scev.nest.polynomial"
local sets = require "scev.sets"

---@class (private) scev.nest.Variable
---@field name string
---@field kind "iteration"|"value"|"distance"|"product"|"wrap"|"floor"|"min"|"max"|"select"
---@field low number as a float that errs outwards, and so does `high`
---@field high number
---@field varying table<scev.Loop, true> the loops in which it changes
---@field leaves table<string, true> the names of those that it depends on
---@field loop? scev.Loop of an iteration number or a distance
---@field expr? scev.Expr of a value
---@field reading? scev.Reading of a value or a wrap
---@field width? integer of a wrap
---@field divisor? integer of a floor
---@field parts? scev.nest.Polynomial[] the operands of a defined variable
---@field cases? integer about how many its form has; nil if isl is to know only its range
---@field factors? scev.nest.Polynomial[] of a product
---@field test? scev.nest.Condition of a choice
---@field least? scev.Number the exact bounds of a leaf
---@field greatest? scev.Number
---@field original? scev.nest.Variable of a copy

---@class (private) scev.nest.Variables
---@field analysis scev.Analysis
---@field named table<string, scev.nest.Variable>
---@field of table<scev.Expr|scev.Loop, scev.nest.Variable>
---@field available table<scev.Loop, table<string, boolean>> on entry to a loop
---@field unsigned? table<string, boolean>
local Variables = {}
Variables.__index = Variables

local LONGEST_NAME = 4000
local MOST_CASES = 4
local DEEPEST_LOOP = 24
local EXACT_FLOATS, MARGIN = 2 ^ 53, 2 ^ -40

local SIGNED_KINDS =
  { symbol = true, add = true, mul = true, rec = true, sext = true, smin = true, smax = true }

---@param analysis scev.Analysis
---@return scev.nest.Variables
function Variables.new(analysis)
  return setmetatable({ analysis = analysis, named = {}, of = {}, available = {} }, Variables)
end

---Makes up for the rounding of floats.
---@param low number
---@param high number
---@return number low
---@return number high
local function outwards(low, high)
  return (low <= -EXACT_FLOATS or low >= EXACT_FLOATS) and low - math.abs(low) * MARGIN or low,
    (high <= -EXACT_FLOATS or high >= EXACT_FLOATS) and high + math.abs(high) * MARGIN or high
end

---@param a number
---@param b number
---@return number product 0 if either is, even where the other is infinite
local function times(a, b)
  return (a == 0 or b == 0) and 0.0 or a * b
end

---@param monomial string
---@return number low
---@return number high
function Variables:monomial_interval(monomial)
  local variable = self.named[monomial]
  if variable then
    return variable.low, variable.high
  end
  local low, high = 1.0, 1.0
  for _, name in ipairs(polynomial.factors(monomial)) do
    variable = self.named[name]
    local a, b = times(low, variable.low), times(low, variable.high)
    local c, d = times(high, variable.low), times(high, variable.high)
    low, high = outwards(math.min(a, b, c, d), math.max(a, b, c, d))
  end
  return low, high
end

---Bounds from the ranges of the variables alone.
---@param p scev.nest.Polynomial
---@return number low
---@return number high
function Variables:interval(p)
  local low, high = 0.0, 0.0
  for monomial, coefficient in pairs(p) do
    local a, b = self:monomial_interval(monomial)
    if coefficient < 0 then
      a, b = b, a
    end
    a, b = outwards(a * coefficient, b * coefficient)
    low, high = outwards(low + a, high + b)
  end
  return low, high
end

---Whether a variable or a product changes in a loop.
---@param monomial string
---@param loop scev.Loop
---@return boolean
function Variables:varies(monomial, loop)
  local variable = self.named[monomial]
  if variable then
    return variable.varying[loop] == true
  end
  for _, name in ipairs(polynomial.factors(monomial)) do
    if self.named[name].varying[loop] then
      return true
    end
  end
  return false
end

---Calls `visit` for each variable that stands in the polynomial itself.
---@param p scev.nest.Polynomial
---@param visit fun(variable: scev.nest.Variable)
function Variables:each(p, visit)
  for monomial in pairs(p) do
    if self.named[monomial] then
      visit(self.named[monomial])
    elseif monomial ~= "" then
      for _, name in ipairs(polynomial.factors(monomial)) do
        visit(self.named[name])
      end
    end
  end
end

---@param p scev.nest.Polynomial
---@param leaves table<string, true> to add to
---@return table<string, true> leaves
function Variables:leaves(p, leaves)
  for monomial in pairs(p) do
    local variable = self.named[monomial]
    for name in pairs(variable and variable.leaves or polynomial.ZERO) do
      leaves[name] = true
    end
    if not variable and monomial ~= "" then
      for _, factor in ipairs(polynomial.factors(monomial)) do
        self:leaves({ [factor] = 1 }, leaves)
      end
    end
  end
  return leaves
end

---Whether anything in a polynomial changes in a loop, other than that loop's iteration number.
---@param p scev.nest.Polynomial
---@param loop scev.Loop
---@return boolean
function Variables:depends_on_data(p, loop)
  for name in pairs(self:leaves(p, {})) do
    if self.named[name].varying[loop] and self.named[name].loop ~= loop then
      return true
    end
  end
  return false
end

---@param variable table its name, its kind, its exact bounds and what belongs to the kind
---@return scev.nest.Variable
function Variables:add_leaf(variable)
  local low, high = tonumber(variable.least) or -math.huge, tonumber(variable.greatest) or math.huge
  variable.low, variable.high = outwards(low + 0.0, high + 0.0)
  variable.leaves, variable.varying = { [variable.name] = true }, variable.varying or {}
  self.named[variable.name] = variable
  return variable
end

---@param loop scev.Loop?
---@param loops table<scev.Loop, true>
---@return table<scev.Loop, true> loops with this one and those around it
local function with_ancestors(loop, loops)
  while loop and not loops[loop] do
    loops[loop], loop = true, loop.parent
  end
  return loops
end

---The number of a loop's current iteration, from 0. A maximum that comes from the size of an
---object is left out, since it would hide that object's overrun.
---@param loop scev.Loop
---@return scev.nest.Variable
function Variables:iteration(loop)
  if loop.depth > DEEPEST_LOOP then
    error(sets.LIMIT, 0)
  elseif not self.of[loop] then
    local count = loop:count()
    local max = count.max
    if count.bounding_access then
      max = count.tested_max
    end
    self.of[loop] = self:add_leaf {
      name = "#" .. loop.name,
      kind = "iteration",
      loop = loop,
      least = 0,
      greatest = max and max.unsigned,
      varying = with_ancestors(loop, {}),
    }
  end
  return self.of[loop]
end

---The reading that needs the fewest cases: that in which the code uses the value.
---@param e scev.Expr
---@return scev.Reading
function Variables:reading_of(e)
  self.unsigned = self.unsigned or core.code.unsigned(self.analysis)
  local is_signed = SIGNED_KINDS[e.kind] and e.width > 1 and not e.type:find "^ptr"
  return is_signed and not self.unsigned[e.name] and "signed" or "unsigned"
end

---@param e scev.Expr
---@return scev.nest.Variable
function Variables:value(e)
  e = e:canonical()
  if not self.of[e] then
    local name, reading, varying = e.name or tostring(e), self:reading_of(e), {}
    while self.named[name] do
      name = name .. "+"
    end
    if e.kind == "symbol" then
      with_ancestors(e.loop, varying)
    else
      for part in e:walk() do
        with_ancestors(part.loop, varying)
      end
    end
    local least, greatest = e:range(reading)
    self.of[e] = self:add_leaf {
      name = name,
      kind = "value",
      expr = e,
      reading = reading,
      least = least,
      greatest = greatest,
      varying = varying,
    }
  end
  return self.of[e]
end

---The same leaf at another time, such as in a later iteration.
---@param variable scev.nest.Variable
---@return scev.nest.Variable
function Variables:copy(variable)
  local name = variable.name .. "'"
  return self.named[name]
    or self:add_leaf(setmetatable({ name = name, original = variable }, { __index = variable }))
end

---@param variable table its kind, its bounds, its parts and what belongs to the kind
---@param detail string|integer what its name needs beside the kind and the parts
---@return scev.nest.Polynomial
function Variables:define(variable, detail)
  local words, varying, leaves = { variable.kind .. " " .. detail }, {}, {}
  local cases = variable.kind == "floor" and 1 or 2
  local function add(p)
    words[#words + 1] = polynomial.key(p)
    self:leaves(p, leaves)
    self:each(p, function(inner)
      cases = cases * (inner.cases or 1)
    end)
    cases = polynomial.is_affine(p) and cases or math.huge
  end
  for _, part in ipairs(variable.parts) do
    add(part)
  end
  if variable.test then
    conditions.each(variable.test, add)
  end
  local name = "[" .. table.concat(words, ",") .. "]"
  if #name > LONGEST_NAME then
    error(sets.LIMIT, 0)
  elseif not self.named[name] then
    for leaf in pairs(leaves) do
      for loop in pairs(self.named[leaf].varying) do
        varying[loop] = true
      end
    end
    variable.name, variable.leaves, variable.varying = name, leaves, varying
    cases = cases * (variable.test and variable.test.size or 1)
    variable.cases = cases <= MOST_CASES and cases or nil
    self.named[name] = variable
  end
  return { [name] = 1 }
end

---The value of a type that equals the polynomial modulo 2^width.
---@param p scev.nest.Polynomial
---@param width integer
---@param reading scev.Reading
---@return scev.nest.Polynomial
function Variables:wrap(p, width, reading)
  local value, start = polynomial.value(p), reading == "signed" and -2 ^ (width - 1) or 0.0
  if value and width < 63 then
    return polynomial.constant(
      (value - math.tointeger(start)) % (1 << width) + math.tointeger(start)
    )
  end
  local low, high = self:interval(p)
  if
    value and width >= 64 and (value >= 0 or start < 0)
    or low >= start and high < start + 2 ^ width
  then
    return p
  end
  low, high = outwards(start, start + 2 ^ width - 1)
  local variable = { kind = "wrap", parts = { p }, width = width, reading = reading }
  variable.low, variable.high = low, high
  return self:define(variable, reading .. width)
end

---@param p scev.nest.Polynomial
---@param divisor integer positive
---@return scev.nest.Polynomial
function Variables:floor(p, divisor)
  if polynomial.content(p) % divisor == 0 then
    return polynomial.reduce(p, divisor)
  end
  local low, high = self:interval(p)
  local variable = { kind = "floor", parts = { p }, divisor = divisor }
  variable.low, variable.high = outwards(low / divisor, high / divisor)
  variable.low = math.abs(variable.low) < EXACT_FLOATS and variable.low // 1 or variable.low
  variable.high = math.abs(variable.high) < EXACT_FLOATS and variable.high // 1 or variable.high
  return self:define(variable, divisor)
end

---@param kind "min"|"max"
---@param a scev.nest.Polynomial
---@param b scev.nest.Polynomial
---@return scev.nest.Polynomial
function Variables:extremum(kind, a, b)
  local low, high = self:interval(polynomial.add(a, b, -1))
  if low >= 0 or high <= 0 then
    return (low >= 0) == (kind == "max") and a or b
  end
  local a_low, a_high = self:interval(a)
  local b_low, b_high = self:interval(b)
  low, high = math[kind](a_low, b_low), math[kind](a_high, b_high)
  return self:define({ kind = kind, parts = { a, b }, low = low, high = high }, "")
end

---@param condition scev.nest.Condition
---@return string
local function shape_of(condition)
  if not condition.test then
    return condition.relation or tostring(condition.truth)
  end
  return ("(%s?%s:%s)"):format(
    shape_of(condition.test),
    shape_of(condition.yes),
    shape_of(condition.no)
  )
end

---@param test scev.nest.Condition exact
---@param a scev.nest.Polynomial
---@param b scev.nest.Polynomial
---@return scev.nest.Polynomial
function Variables:select(test, a, b)
  local truth = conditions.truth(test)
  if truth ~= nil then
    return truth and a or b
  end
  local a_low, a_high = self:interval(a)
  local b_low, b_high = self:interval(b)
  local variable = { kind = "select", test = test, parts = { a, b } }
  variable.low, variable.high = math.min(a_low, b_low), math.max(a_high, b_high)
  return self:define(variable, shape_of(test))
end

---Rewrites from the leaves up. `replace` gets each leaf, and each wrap with its new operand.
---@param p scev.nest.Polynomial
---@param replace fun(variable: scev.nest.Variable, operand: scev.nest.Polynomial?): table?
---@return scev.nest.Polynomial p itself if nothing changes
function Variables:rewrite(p, replace)
  local function inside(part)
    return self:rewrite(part, replace)
  end
  return polynomial.substitute(p, function(name)
    local variable = self.named[name]
    local kind, parts = variable.kind, variable.parts
    if not parts then
      return replace(variable)
    end
    local a, b = inside(parts[1]), parts[2] and inside(parts[2])
    local test = variable.test and conditions.map(variable.test, inside)
    local replacement = kind == "wrap" and replace(variable, a) or nil
    if replacement or a == parts[1] and b == parts[2] and test == variable.test then
      return replacement
    end
    return kind == "wrap" and self:wrap(a, variable.width, variable.reading)
      or kind == "floor" and self:floor(a, variable.divisor)
      or kind == "select" and self:select(test --[[@as table]], a, b)
      or self:extremum(kind --[[@as any]], a, b)
  end)
end

---A value that is taken not to wrap.
---@class (private) scev.nest.Fit
---@field value scev.nest.Polynomial
---@field width integer
---@field reading scev.Reading

---The polynomial as it is if nothing in it wraps.
---@param p scev.nest.Polynomial
---@param fits scev.nest.Fit[] to which it adds what that takes, in a fixed order
---@param is_chosen? fun(wrap: scev.nest.Variable): any which wraps to take away; by default, all
---@return scev.nest.Polynomial
function Variables:unwrapped(p, fits, is_chosen)
  local found = {}
  p = self:rewrite(p, function(variable, operand)
    if operand and not polynomial.value(operand) and (not is_chosen or is_chosen(variable)) then
      found[variable.name] = { value = operand, width = variable.width, reading = variable.reading }
      return operand
    end
  end)
  for _, name in ipairs(next(found) and polynomial.monomials(found) or found) do
    fits[#fits + 1] = found[name]
  end
  return p
end

return Variables
