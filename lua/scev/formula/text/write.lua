-- Formulas as a textbook writes them: `n*(n - 1)/2 if n >= 1, else 0`. The plain text parses back.

local atoms = require "scev.formula.atoms"
local bare_name = require "scev.formula.text.bare_name"
local factorise = require "scev.formula.text.factorise"
local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational
local styles = require "scev.render.styles"
local typography = require "scev.formula.text.typography"

local UNIT = polynomial.UNIT

local write = {}

-- How tightly a text holds together.
local CASES, SUM, PRODUCT, POWER, TIGHT = 0, 1, 2, 3, 4

local MOST_TERMS_TO_FACTOR = 24

local RESERVED = {}
for word in ("if else and or mod"):gmatch "%S+" do
  RESERVED[word] = true
end

-- What LaTeX draws, and other styles spell out.
local DRAWN = {
  floor = "\\left\\lfloor %s\\right\\rfloor",
  ceil = "\\left\\lceil %s\\right\\rceil",
  sqrt = "\\sqrt{%s}",
}

---@class (private) scev.formula.Writer
---@field style scev.render.Style
---@field forms table<string, string>
local Writer = {}
Writer.__index = Writer

---@param text string
---@param level integer
---@param needed integer
---@return string
function Writer:grouped(text, level, needed)
  return level < needed and self.forms.group:format(text) or text
end

---@param number scev.Rational
---@return string
function Writer:number(number)
  return self.style.mark("number", tostring(number))
end

---@param name string
---@param text string
---@return string
function Writer:call(name, text)
  return self.style.stacked and DRAWN[name] and DRAWN[name]:format(text)
    or self.forms.call:format(self.style.mark("word", name), text)
end

---@param p scev.formula.Polynomial
---@param needed integer
---@return string
function Writer:operand(p, needed)
  local text, level = self:polynomial(p)
  return self:grouped(text, level, needed)
end

---@param above string
---@param above_level integer
---@param below string
---@param below_level integer
---@return string
function Writer:fraction(above, above_level, below, below_level)
  return self.style.stacked and ("\\frac{%s}{%s}"):format(above, below)
    or self:grouped(above, above_level, PRODUCT) .. "/" .. self:grouped(below, below_level, POWER)
end

---@param name "floor"|"ceil"
---@param dividend scev.formula.Polynomial
---@param divisor scev.formula.Polynomial
---@return string
function Writer:rounded(name, dividend, divisor)
  local text, level = self:polynomial(dividend)
  return self:call(
    name,
    divisor:constant() == 1 and text or self:fraction(text, level, self:polynomial(divisor))
  )
end

---A name such as `s->len` stands as it is. Any that could be misread is put in backquotes.
---@param name string
---@return string
function Writer:name(name)
  local is_plain = bare_name(name, 1) == #name + 1
    and not RESERVED[name]
    and typography(name) == name
  local quoted = not is_plain and self.style.sigils and "`" .. name:gsub("`", "``") .. "`"
  return self.style.mark("name", quoted or name)
end

---@type table<string, fun(writer: scev.formula.Writer, atom: scev.formula.Atom): string, integer?>
local ATOMS = {}

function ATOMS.variable(writer, atom)
  return writer:name(atom.name)
end

---How a floor is written: as a ceiling if it is one of a simpler dividend.
---@param atom scev.formula.Atom
---@return "floor"|"ceil"
---@return scev.formula.Polynomial dividend
local function rounding_of(atom)
  local dividend, divisor = atom.operands[1], atom.operands[2]
  local is_ceiling = dividend:is_whole()
    and (dividend:offset() - divisor):constant() == -1
    and divisor:constant() ~= 1
  return is_ceiling and "ceil" or "floor", is_ceiling and dividend - dividend:offset() or dividend
end

function ATOMS.floor(writer, atom)
  local kind, dividend = rounding_of(atom)
  return writer:rounded(kind, dividend, atom.operands[2])
end

ATOMS["ceiling of"] = function(writer, atom)
  return writer:rounded(
    atom.kind == "floor of" and "floor" or "ceil",
    atom.operands[1],
    atom.operands[2]
  )
end
ATOMS["floor of"] = ATOMS["ceiling of"]

function ATOMS.max(writer, atom)
  local texts = {}
  for index, operand in ipairs(atom.operands) do
    texts[index] = writer:operand(operand, SUM)
  end
  return writer:call(atom.kind, table.concat(texts, writer.forms.comma))
end
ATOMS.min = ATOMS.max

function ATOMS.log(writer, atom)
  local whole = atoms.floored_log(atom)
  local word, text =
    writer.style.mark("word", "log"), writer:operand(whole or atom.operands[1], SUM)
  if rational.denominator(atom.base) ~= 1 and not writer.style.stacked then
    return writer:call(
      "ceil",
      writer:call("log", text .. writer.forms.comma .. writer:number(atom.base))
    )
  end
  word = writer.forms.sized:format(word, writer:number(atom.base))
  return writer:call(whole and "floor" or "ceil", writer.forms.call:format(word, text))
end

function ATOMS.root(writer, atom)
  local text = writer:operand(atom.operands[1], SUM)
  return writer:call(
    "floor",
    atom.base == 2 and writer:call("sqrt", text)
      or writer.style.stacked and ("\\sqrt[%d]{%s}"):format(atom.base, text)
      or writer:call("root", text .. writer.forms.comma .. writer:number(atom.base))
  )
end

function ATOMS.power(writer, atom)
  local exponent = writer:operand(atom.operands[1], writer.style.stacked and SUM or TIGHT)
  return writer.forms.power:format(writer:operand(polynomial.of(atom.base), TIGHT), exponent), POWER
end

function ATOMS.choice(writer, atom)
  local rows = {}
  local rest
  local stacked = writer.style.stacked
  repeat
    local value, conditions =
      writer:operand(atom.operands[1], SUM), { table.unpack(atom.operands, 3) }
    rows[#rows + 1] = (stacked and "%s & \\text{if } %s \\\\ " or "%s if %s, else "):format(
      value,
      writer:conditions(conditions)
    )
    rest = atom.operands[2]
    atom = rest:as_atom() --[[@as scev.formula.Atom]]
  until not (atom and atom.kind == "choice")
  local text = table.concat(rows) .. writer:operand(rest, SUM)
  return stacked and "\\begin{cases}" .. text .. " & \\text{otherwise}\\end{cases}" or text, CASES
end

---@param texts string[]
---@param text string
---@param level integer
---@param power integer
function Writer:add_factor(texts, text, level, power)
  texts[#texts + 1] = power == 1 and self:grouped(text, level, PRODUCT)
    or self.forms.power:format(self:grouped(text, level, TIGHT), self:number(power))
end

---A positive number times a monomial and further factors.
---@param size scev.Rational
---@param monomial scev.formula.Monomial
---@param factors? { value: scev.formula.Polynomial, power: integer }[]
---@return string text
---@return integer level
function Writer:product(size, monomial, factors)
  local divisor, texts = rational.denominator(size), {}
  local multiple, level = rational.multiply(size, divisor), TIGHT
  if multiple ~= 1 or monomial == UNIT and not factors then
    texts[1] = self:number(multiple)
  end
  for _, atom in ipairs(monomial) do
    local text, own = ATOMS[atom.kind](self, atom)
    self:add_factor(texts, text, own or TIGHT, monomial.powers[atom])
    level = (monomial.degree > 1 or own == POWER) and POWER or TIGHT
  end
  for _, factor in ipairs(factors or {}) do
    local text, own = self:sum(factor.value)
    if
      self.style.stacked
      and divisor ~= 1
      and #texts == 0
      and #factors == 1
      and factor.power == 1
    then
      return self:fraction(text, own, self:number(divisor), TIGHT), PRODUCT
    end
    self:add_factor(texts, text, own, factor.power)
    level = POWER
  end
  local text = table.concat(texts, self.forms.times)
  if divisor ~= 1 then
    return self:fraction(text, PRODUCT, self:number(divisor), TIGHT), PRODUCT
  end
  return text, #texts > 1 and PRODUCT or level
end

---Term by term, a positive one first.
---@param p scev.formula.Polynomial
---@return string text
---@return integer level
function Writer:sum(p)
  local monomials = { table.unpack(p:monomials()) }
  for index, monomial in ipairs(monomials) do
    if p.terms[monomial] > 0 then
      table.insert(monomials, 1, table.remove(monomials, index))
      break
    end
  end
  local texts, level = {}, TIGHT
  for index, monomial in ipairs(monomials) do
    local coefficient = p.terms[monomial]
    local negative = coefficient < 0
    local sign = index == 1 and (negative and self.forms.minus or "")
      or negative and self.forms.less
      or self.forms.plus
    local text, own = self:product(rational.multiply(coefficient, negative and -1 or 1), monomial)
    texts[index], level = sign .. text, sign == "" and own or SUM
  end
  return #texts > 0 and table.concat(texts) or self:number(0), level
end

---The floor of a negative dividend is written as the ceiling of a positive one, and so is that of a
---difference, where this spares a sign.
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
local function with_signs_turned(p)
  return p:map(function(atom)
    if atom.kind ~= "floor" or not atom.operands[1]:is_whole() then
      return atom.polynomial
    end
    local kind, dividend = rounding_of(atom)
    local has = {}
    for monomial, coefficient in pairs(dividend.terms) do
      has[coefficient > 0] = has[coefficient > 0] or monomial ~= UNIT
    end
    local is_turned = has[false] and (not has[true] or (p.terms[atom.monomial] or 0) < 0)
    local draft = {
      kind = kind == "floor" and "ceiling of" or "floor of",
      operands = { -dividend, atom.operands[2] },
    }
    return is_turned and -polynomial.atom(draft) or atom.polynomial
  end)
end

---As a product where that is no longer than the sum, or has linear factors only.
---@param p scev.formula.Polynomial
---@return string text
---@return integer level
function Writer:polynomial(p)
  local atom = p:as_atom()
  if atom and atom.kind == "choice" then
    return ATOMS.choice(self, atom), CASES
  end
  p = with_signs_turned(p)
  local text, level = self:sum(p)
  local monomials, content = p:monomials(), p:content()
  if #monomials < 2 or #monomials > MOST_TERMS_TO_FACTOR then
    return text, level
  elseif monomials[1].degree == 1 and rational.denominator(content) == 1 then
    return text, level
  end
  local common, factors, rest = factorise(p:over(content))
  if rest:constant() == -1 and #factors > 0 and factors[1].power % 2 == 1 then
    factors[1].value, rest = -factors[1].value, polynomial.ONE
  end
  factors[#factors + 1] = rest:constant() ~= 1 and { value = rest, power = 1 } or nil
  local product, own = self:product(content, common, factors)
  if common == UNIT and #factors == 1 and factors[1].power == 1 and content == 1 then
    return text, level
  elseif rest:constant() == 1 or #product <= #text then
    return product, own
  end
  return text, level
end

---`left >= right`, with no negative term on either side.
---@param condition scev.formula.Polynomial
---@param relation? string in place of an ordering
---@return string
function Writer:comparison(condition, relation)
  for _, atom in ipairs(condition:atoms()) do
    local kind, a, d = nil, nil, atom.operands[2]
    if atom.kind == "floor" and d:is_natural() then -- a negative divisor rounds the other way
      kind, a = rounding_of(atom)
    end
    if a and condition == (d * atom.polynomial - a) * (kind == "floor" and 1 or -1) then
      a = kind == "ceil" and #a:monomials() > 1 and -a or a
      local remainder =
        self.forms.remainder:format(self:operand(a, PRODUCT), self:operand(d, POWER))
      return ("%s %s %s"):format(remainder, self.forms.eq, self:number(0))
    end
  end
  local left, right, offset = polynomial.ZERO, polynomial.ZERO, condition:offset()
  for monomial, coefficient in pairs((condition - offset).terms) do
    local term = polynomial.term(monomial, coefficient)
    left, right = coefficient > 0 and left + term or left, coefficient < 0 and right - term or right
  end
  if left:constant() then
    left, right, relation = right, polynomial.of(offset), relation or "le"
  elseif offset == -1 and not relation and not right:constant() then
    relation = "gt"
  else
    right = right - offset
  end
  local operator = self.forms[relation or "ge"]
  return ("%s %s %s"):format(self:operand(left, SUM), operator, self:operand(right, SUM))
end

---@param conditions scev.formula.Conditions
---@return string
function Writer:conditions(conditions)
  local texts, present, written = {}, {}, {}
  for _, condition in ipairs(conditions) do
    present[condition:key()] = true
  end
  for _, condition in ipairs(conditions) do
    local opposite = (-condition):key()
    if not written[opposite] then
      texts[#texts + 1] = self:comparison(condition, present[opposite] and "eq" or nil)
    end
    written[condition:key()] = true
  end
  return table.concat(texts, self.style.stacked and " \\text{ and } " or " and ")
end

---@param style? scev.render.Style
---@return scev.formula.Writer
local function new_writer(style)
  style = style or styles.plain
  return setmetatable({ style = style, forms = style.forms }, Writer)
end

---@param p scev.formula.Polynomial
---@param style? scev.render.Style
---@return string
function write.polynomial(p, style)
  return (new_writer(style):polynomial(p))
end

---@param conditions scev.formula.Conditions
---@param style? scev.render.Style
---@return string
function write.conditions(conditions, style)
  return new_writer(style):conditions(conditions)
end

return write
