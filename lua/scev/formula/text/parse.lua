-- Reads formulas and conditions, as `scev.formula.text.write` writes them and as people type them.

local atoms = require "scev.formula.atoms"
local bare_name = require "scev.formula.text.bare_name"
local conditions = require "scev.formula.conditions"
local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational
local typography = require "scev.formula.text.typography"

local of, ONE = polynomial.of, polynomial.ONE

local parse = {}

local DEEPEST, HIGHEST_POWER, MOST_TERMS, MOST_ALTERNATIVES, LONGEST_KEY = 60, 64, 2000, 64, 100000

--- What has been read. A quotient by a formula, a logarithm or a root must still be rounded.
---@class (private) scev.formula.Reading
---@field value scev.formula.Polynomial
---@field divisor? scev.formula.Polynomial
---@field log? scev.Rational the base
---@field root? integer the degree
---@field place? integer where what must be rounded begins

---@class (private) scev.formula.Parser
---@field text string
---@field at integer
---@field depth integer
local Parser = {}
Parser.__index = Parser

---@param message string
---@param at? integer
---@return any never
function Parser:fail(message, at)
  error({ at = at or self.at, message = message }, 0)
end

---Takes what the pattern matches, and the space after it.
---@param pattern string
---@return string?
function Parser:take(pattern)
  local first, last = self.text:find("^" .. pattern, self.at)
  self.at = last and self.text:match("^%s*()", last + 1) or self.at
  return first and self.text:sub(first, last)
end

---@param word string
---@return string?
function Parser:word(word)
  return self:take(word .. "%f[^%w_]")
end

---@param symbol string
function Parser:expect(symbol)
  return self:take("%" .. symbol) or self:fail(("'%s' is expected"):format(symbol))
end

---@param reading scev.formula.Reading
---@return scev.formula.Polynomial
function Parser:exact(reading)
  if reading.place then
    local what = reading.log and "logarithm" or reading.root and "root" or "quotient"
    self:fail(("this %s must stand directly in floor() or ceil()"):format(what), reading.place)
  elseif #reading.value:key() > LONGEST_KEY then
    self:fail "the formula is too large"
  end
  return reading.value
end

---@param a scev.formula.Polynomial
---@param b scev.formula.Polynomial
---@return scev.formula.Polynomial
function Parser:times(a, b)
  if #a:monomials() * #b:monomials() > MOST_TERMS or #a:key() + #b:key() > LONGEST_KEY then
    self:fail(("a product has more than %d terms, or too large ones"):format(MOST_TERMS))
  end
  return a * b
end

---@param reading scev.formula.Reading
---@param up boolean
---@return scev.formula.Polynomial
local function rounded(reading, up)
  local value, divisor = reading.value, reading.divisor
  if reading.log or reading.root then
    value = (up and atoms.ceil or atoms.floor)(value, divisor)
  end
  if reading.log then
    return up and atoms.log(reading.log, value)
      or atoms.log(reading.log, atoms.floor(value, reading.log) + 1)
  elseif reading.root and up then
    return conditions.choice(
      { value - 1 },
      atoms.root(reading.root, value - 1) + 1,
      polynomial.ZERO
    )
  end
  return reading.root and atoms.root(reading.root, value)
    or (up and atoms.ceil or atoms.floor)(value, divisor)
end

---@param reading? scev.formula.Reading
---@param place integer
---@param whole boolean
---@return scev.Rational
function Parser:base(reading, place, whole)
  local base = reading and self:exact(reading):constant()
  if not (base and base > 1 and (not whole or math.type(base) and base <= HIGHEST_POWER)) then
    self:fail(whole and "a degree from 2 to 64 is expected" or "a base above 1 is expected", place)
  end
  return base
end

---@param name string
---@param place integer
---@return scev.formula.Reading
function Parser:call(name, place)
  local list = { self:cases() }
  while self:take "," do
    list[#list + 1] = self:cases()
  end
  self:expect ")"
  local first, digits = list[1], name:match "^log_?(%d+)$" or name == "lg" and "2"
  local takes_two = name == "log" or name == "root"
  if name == "max" or name == "min" then
    local operands = {}
    for index, reading in ipairs(list) do
      operands[index] = self:exact(reading)
    end
    return { value = atoms.extremum(name, operands) }
  elseif not (digits or takes_two or name == "sqrt" or name == "floor" or name == "ceil") then
    self:fail(("there is no function '%s'"):format(name), place)
  elseif #list ~= (takes_two and 2 or 1) then
    self:fail(("%s takes %s"):format(name, takes_two and "two operands" or "one operand"), place)
  elseif name == "floor" or name == "ceil" then
    if first.log and rational.denominator(first.log) ~= 1 and name == "floor" then
      self:fail("a logarithm to a fractional base can only be rounded up", place)
    end
    return { value = rounded(first, name == "ceil") }
  end
  local value = (first.log or first.root) and self:exact(first) or first.value
  local reading = { value = value, divisor = first.divisor, place = place }
  if name == "sqrt" or name == "root" then
    reading.root = name == "sqrt" and 2 or self:base(list[2], place, true)
  else
    local base = digits and { value = of(rational.from_digits(digits) or 0) } or list[2]
    reading.log = self:base(base, place, false)
  end
  return reading
end

---@return string?
function Parser:name()
  local first = self.at
  local last = bare_name(self.text, first)
  local quoted = not last and self.text:match("^%b``()", first)
  while quoted do
    last, quoted = quoted, self.text:match("^%b``()", quoted)
  end
  self.at = last and self.text:match("^%s*()", last) or first
  local name = last and self.text:sub(first, last - 1)
  return name and name:find "^`" and name:sub(2, -2):gsub("``", "`") or name
end

---@return scev.formula.Reading
function Parser:primary()
  local place, digits = self.at, self:take "%d+"
  if digits then
    return { value = of(rational.from_digits(digits) or self:fail("it is too long", place)) }
  elseif self:take "%(" then
    local inner = self:cases()
    self:expect ")"
    return inner
  end
  local name = self:name() or self:fail "a number, a name or '(' is expected"
  return self:take "%(" and self:call(name, place)
    or { value = polynomial.variable(name).polynomial }
end

---@param base scev.formula.Polynomial
---@param exponent scev.formula.Polynomial
---@param place integer
---@return scev.formula.Polynomial
function Parser:raised(base, exponent, place)
  local number, times = base:constant(), exponent:constant()
  if number and number > 0 and exponent:is_whole() then
    return atoms.power(number, exponent)
  elseif not (math.type(times) and times >= 0 and times <= HIGHEST_POWER) then
    self:fail("a power needs a positive number as its base, or an exponent from 0 to 64", place)
  end
  local result = ONE
  for _ = 1, times do
    result = self:times(result, base)
  end
  return result
end

---@return scev.formula.Reading
function Parser:factor()
  self.depth = self.depth + 1
  if self.depth > DEEPEST then
    self:fail(("it nests more than %d levels deep"):format(DEEPEST))
  end
  local place = self.at
  local reading = self:take "%-" and { value = -self:exact(self:factor()) } or self:primary()
  if self:take "%^" or self:take "%*%*" then
    reading = { value = self:raised(self:exact(reading), self:exact(self:factor()), place) }
  end
  self.depth = self.depth - 1
  return reading
end

---@return scev.formula.Reading
function Parser:product()
  local place, left = self.at, self:factor()
  while true do
    local operator = self:take "[*/]" or self:word "mod"
    if not operator then
      return left
    end
    local at, a = self.at, self:exact(left)
    local b = self:exact(self:factor())
    if operator == "*" then
      left = { value = self:times(a, b) }
    elseif b:constant() == 0 then
      self:fail("it divides by zero", at)
    elseif operator == "mod" then
      left = { value = a - self:times(b, atoms.floor(a, b)) }
    else
      left = b:constant() and { value = a:over(b:constant()) }
        or { value = a, divisor = b, place = place }
    end
  end
end

---@return scev.formula.Reading
function Parser:sum()
  local left = self:product()
  local sign = self:take "[+-]"
  while sign do
    left = { value = self:exact(left):plus(self:exact(self:product()), sign == "+" and 1 or -1) }
    sign = self:take "[+-]"
  end
  return left
end

---Each pair of one alternative from either side.
---@param left scev.formula.Polynomial[][]
---@param right scev.formula.Polynomial[][]
---@return scev.formula.Conditions[]
function Parser:both(left, right)
  local list = {}
  for _, a in ipairs(left) do
    for _, b in ipairs(right) do
      list[#list + 1] = conditions.join(a, b)
    end
  end
  return #list <= MOST_ALTERNATIVES and list or self:fail "the condition has too many alternatives"
end

---@return string?
function Parser:relation()
  return self:take "[<>=!~]=" or self:take "[<>=]"
end

---A chain such as `0 <= i < n`, as a list of alternatives.
---@return scev.formula.Conditions[]
function Parser:comparison()
  local left, list = self:exact(self:sum()), { {} }
  local relation = self:relation() or self:fail "a comparison is expected"
  while relation do
    local right = self:exact(self:sum())
    local gap = left - right
    gap = gap:constant() == 0 and gap or gap:over(gap:content())
    local above, below = atoms.ceil(gap) - 1, atoms.ceil(-gap) - 1
    local meanings = {
      ["<"] = { { below } },
      [">"] = { { above } },
      ["<="] = { { -gap } },
      [">="] = { { gap } },
      ["!="] = { { below }, { above } },
    }
    list = self:both(list, meanings[relation:gsub("~", "!")] or { { gap, -gap } })
    left, relation = right, self:relation()
  end
  return list
end

---@return scev.formula.Conditions[] alternatives
function Parser:condition()
  local list = {}
  repeat
    local part = self:comparison()
    while self:word "and" do
      part = self:both(part, self:comparison())
    end
    table.move(part, 1, #part, #list + 1, list)
  until not self:word "or"
  return list
end

---@return scev.formula.Reading
function Parser:cases()
  local last, rows = self:sum(), {}
  while self:word "if" do
    local value = self:exact(last)
    for _, tests in ipairs(self:condition()) do
      rows[#rows + 1] = { tests, value }
    end
    if #rows > MOST_ALTERNATIVES then
      self:fail(("it has more than %d cases"):format(MOST_ALTERNATIVES))
    end
    self:take ","
    last = self:word "else" and self:sum() or self:fail "'else' is expected"
  end
  for index = #rows, 1, -1 do
    last = { value = conditions.choice(rows[index][1], rows[index][2], self:exact(last)) }
  end
  return last
end

---@generic T
---@param text string
---@param name string what messages call it
---@param read fun(parser: scev.formula.Parser): T
---@return T? result
---@return string? message
local function whole_text(text, name, read)
  text = typography((text:gsub("^\239\187\191", "")))
  local parser = setmetatable({ text = text, at = text:match "^%s*()", depth = 0 }, Parser)
  local ok, result = pcall(function()
    local value = read(parser)
    return parser.at > #text and value or parser:fail "an operator or the end is expected"
  end)
  if ok then
    return result
  elseif type(result) ~= "table" or not result.at then
    error(result, 0)
  end
  local before = text:sub(1, result.at - 1)
  local _, breaks = before:gsub("\n", "")
  return nil, ("%s:%d:%d: %s"):format(name, breaks + 1, #before:match "[^\n]*$" + 1, result.message)
end

---@param text string
---@return scev.formula.Polynomial? value
---@return string? message
function parse.polynomial(text)
  return whole_text(text, "formula", function(parser)
    return parser:exact(parser:cases())
  end)
end

---Conditions that are separated by commas or by `and`.
---@param text string
---@return scev.formula.Conditions[]? alternatives
---@return string? message
function parse.condition(text)
  return whole_text(text, "condition", function(parser)
    local list = parser:condition()
    while parser:take "," do
      list = parser:both(list, parser:condition())
    end
    return list
  end)
end

return parse
