-- scev.Formula: a value over the integers, as people write it.

local arguments = require "scev.arguments"
local conditions = require "scev.formula.conditions"
local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational
local write = require "scev.formula.text.write"

local formula = {}

--- An exact value in whole-number variables: rational polynomials, minima, maxima, floors,
--- logarithms, roots and powers, by cases. It never changes. `+`, `-` and `*` take formulas, texts
--- and integers, and `==` says whether two are written alike. See [Formulas](formulas.md).
---@class scev.Formula
---@field text string as `tostring` gives it
---@field exact boolean false if it is only an upper bound of what it stands for
---@field condition? string under which it is true, such as that nothing wraps; nil if it always is
---@field variables string[] the names in it and in its condition, sorted
---@operator add(scev.FormulaLike): scev.Formula
---@operator sub(scev.FormulaLike): scev.Formula
---@operator mul(scev.FormulaLike): scev.Formula
---@operator unm: scev.Formula
local Formula = {}

--- A formula, its text, or an integer.
---@alias scev.FormulaLike scev.Formula|string|integer

---@class (private) scev.formula.Content
---@field value scev.formula.Polynomial
---@field exact boolean
---@field conditions scev.formula.Conditions
---@field explain? fun(): scev.Figure
---@field domains table<string, scev.formula.Interval> the values that each variable can have

---@type table<scev.Formula, scev.formula.Content>
local contents = setmetatable({}, { __mode = "k" })

---@type table<string, any>
local metatable = { __name = "scev.Formula" }

---@param value scev.formula.Polynomial
---@param about? { exact: boolean?, conditions: table?, domains: table? }
---@return scev.Formula
function formula.new(value, about)
  about = about or {}
  local self = setmetatable({}, metatable)
  contents[self] = {
    value = value,
    exact = about.exact ~= false,
    conditions = about.conditions or {},
    domains = about.domains or {},
  }
  return self
end

---@param value any
---@param name? string of the argument; without it, only a formula will do
---@return scev.formula.Content
function formula.content(value, name)
  if contents[value] then
    return contents[value]
  elseif name and math.type(value) == "integer" then
    return contents[formula.new(polynomial.of(value))]
  elseif not name or type(value) ~= "string" then
    local expected = name and "a formula, its text or an integer" or "scev.Formula"
    arguments.wrong(name or "self", ("%s expected, got %s"):format(expected, type(value)))
  end
  local parsed, message = formula.parse(value)
  return contents[
    parsed or arguments.wrong(name --[[@as string]], message --[[@as string]])
  ]
end
local content = formula.content

---@param text string
---@return scev.Formula?
---@return string? message
function formula.parse(text)
  local value, message = require("scev.formula.text.parse").polynomial(text)
  return value and formula.new(value), message
end

---The name, with a number after it if it is taken already. It is taken afterwards.
---@param name string
---@param taken table<string, true>
---@return string
function formula.fresh_name(name, taken)
  local result, number = name, 1
  while taken[result] do
    result, number = ("%s_%d"):format(name, number + 1), number + 1
  end
  taken[result] = true
  return result
end

---@param own { value: scev.formula.Polynomial, conditions: scev.formula.Conditions }
---@return string[]
local function variables_of(own)
  local names, seen = {}, {}
  for _, part in ipairs { own.value, table.unpack(own.conditions) } do
    for _, atom in ipairs(part:atoms()) do
      if atom.name and not seen[atom.name] then
        names[#names + 1], seen[atom.name] = atom.name, true
      end
    end
  end
  table.sort(names)
  return names
end

function metatable.__index(self, key)
  local own = content(self)
  if key == "text" then
    return tostring(self)
  elseif key == "exact" then
    return own.exact
  elseif key == "condition" then
    return own.conditions[1] and write.conditions(own.conditions)
  end
  return key == "variables" and variables_of(own) or Formula[key]
end

function metatable.__pairs(self)
  return next,
    {
      text = tostring(self),
      exact = self.exact,
      condition = self.condition,
      variables = self.variables,
    }
end

function metatable.__tostring(self)
  return write.polynomial(content(self).value)
end

function metatable.__eq(a, b)
  return contents[a] ~= nil and contents[b] ~= nil and tostring(a) == tostring(b)
end

---Variables of one name become one, which is taken to be natural only if it is so in both.
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
function formula.by_name(p)
  return p:map(function(atom)
    return atom.name and polynomial.variable(atom.name).polynomial
  end)
end

---@param operation fun(a: scev.formula.Polynomial, b: scev.formula.Polynomial): any
---@return fun(a: scev.FormulaLike, b: scev.FormulaLike): scev.Formula
local function operator(operation)
  return function(a, b)
    local left, right, domains = content(a, "a"), content(b, "b"), {}
    for _, side in ipairs { left, right } do
      for name, range in pairs(side.domains) do
        domains[name] = range
      end
    end
    return formula.new(operation(formula.by_name(left.value), formula.by_name(right.value)), {
      exact = left.exact and right.exact,
      conditions = conditions.join(left.conditions, right.conditions),
      domains = domains,
    })
  end
end

for _, name in ipairs { "__add", "__sub", "__mul", "__unm" } do
  metatable[name] = operator(getmetatable(polynomial.ZERO)[name])
end

---@param own scev.formula.Content
---@param values any
---@return scev.formula.Polynomial value
---@return scev.formula.Conditions? conditions nil if one fails
---@return string? message if a value is none that its variable can have
local function substituted(own, values)
  arguments.check("values", values, "table")
  local message
  local function replace(atom)
    local given = atom.name and (values[atom.name] or values["%" .. atom.name])
    local value = given
      and content(math.type(given) and math.tointeger(given) or given, atom.name).value
    local number, range = value and value:constant(), own.domains[atom.name]
    if number and rational.denominator(number) ~= 1 then
      arguments.wrong(atom.name, "a whole number expected")
    elseif number and range and (number < range[1] or number > range[2]) then
      message = ("%s cannot be %s here: it lies from %s to %s"):format(
        atom.name,
        number,
        range[1],
        range[2]
      )
    end
    return value
  end
  local list = conditions.map(own.conditions, function(condition)
    return condition:map(replace)
  end)
  return own.value:map(replace), list, message
end

--- Its value: an integer, or else text such as `"1333331333334000000000"` or `"7/2"`. `values` maps
--- names to integers or their digits; other names are passed over. It has none where a name is
--- missing, a value does not fit its variable, or the condition fails.
---@param values? table<string, scev.Number>
---@return scev.Number? value
---@return string? message
function Formula:evaluate(values)
  local value, list, message = substituted(content(self), values or {})
  local number = value:constant()
  local missing = variables_of { value = value, conditions = list or {} }
  if message or not list then
    return nil, message or ("it holds only if %s"):format(self.condition)
  elseif missing[1] then
    return nil, ("there is no value for %s"):format(table.concat(missing, ", "))
  elseif not number or list[1] then
    return nil, "it divides by zero, or has a power that is too large or irrational"
  end
  return math.type(number) and number or tostring(number)
end

--- With formulas, texts or integers in place of variables, all at once.
---@param values table<string, scev.FormulaLike>
---@return scev.Formula? formula
---@return string? message if a value does not fit its variable, or the condition fails
function Formula:substitute(values)
  local own, domains = content(self), {}
  local value, list, message = substituted(own, values)
  if message or not list then
    return nil, message or ("it holds only if %s"):format(self.condition)
  end
  for name, range in pairs(own.domains) do
    domains[name] = not values[name] and range or nil
  end
  return formula.new(value, { exact = own.exact, conditions = list, domains = domains })
end

--- The same value wherever the assumptions hold, such as `"n >= 1, m > n"`, in as few cases as are
--- found. What they imply leaves its condition.
---@param assumptions? string
---@return scev.Formula
function Formula:simplify(assumptions)
  return require("scev.formula.compare").simplify(self, assumptions)
end

--- How it stands to another for all whole numbers that satisfy the assumptions and the conditions
--- of both; nil if none of these is proved.
---@param other scev.FormulaLike
---@param assumptions? string
---@return ("=="|"<"|"<="|">"|">=")?
function Formula:compare(other, assumptions)
  return require("scev.formula.compare").compare(self, other, assumptions)
end

--- True if the two are proved equal under the assumptions; false, with small values at which they
--- differ, if such are found; and else nil.
---@param other scev.FormulaLike
---@param assumptions? string
---@return boolean? equal
---@return table<string, integer>? values
function Formula:equals(other, assumptions)
  return require("scev.formula.compare").equals(self, other, assumptions)
end

--- How it grows with its variables.
---@return scev.Order
function Formula:order()
  return require("scev.formula.order.growth").of_formula(self)
end

--- How a loop's total was found; nil for any other formula.
---@return scev.Figure?
function Formula:why()
  local explain = content(self).explain
  return explain and explain()
end

--- A plot against one variable, from `from` to `to`. `values` gives the others.
---@param options? { variable: string?, from: integer?, to: integer?, values: table? }
---@return scev.Figure
function Formula:plot(options)
  return require "scev.formula.plot"(self, options)
end

--- As mathematics, with its condition: a figure with text, HTML and LaTeX.
---@return scev.Figure
function Formula:math()
  local own, styles = content(self), require "scev.render.styles"
  local function written(style)
    local beside = style.stacked and "\\qquad\\text{provided that } " or ", provided that "
    return write.polynomial(own.value, style)
      .. (own.conditions[1] and beside .. write.conditions(own.conditions, style) or "")
  end
  return require "scev.render.figure" {
    mathematics = true,
    text = written,
    html = function()
      return styles.html.forms.formula:format(written(styles.html))
    end,
    latex = function()
      return written(styles.latex)
    end,
  }
end

--- As LaTeX for mathematics mode, without its condition.
---@return string
function Formula:latex()
  return write.polynomial(content(self).value, require("scev.render.styles").latex)
end

--- Its forms by MIME type, for a Jupyter kernel.
---@return table<string, string>
function Formula:mime_bundle()
  return Formula.math(self):mime_bundle()
end

--- Shows it under xeus-lua, and prints it anywhere else.
function Formula:display()
  Formula.math(self):display()
end

---For a phrase: the value, or with `part` "condition" that, in a style.
---@param self scev.Formula
---@param style scev.render.Style
---@param part? "condition"
---@return string
function formula.write(self, style, part)
  local own = content(self)
  return part and write.conditions(own.conditions, style) or write.polynomial(own.value, style)
end

return formula
