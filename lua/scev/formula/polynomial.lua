-- Polynomials with exact rational coefficients, over atoms: variables, and the operations of
-- `scev.formula.atoms`. They never change. All that is ordered is ordered by its text, so no result
-- depends on what was built before.

local rational = require("scev.core").rational

local add, multiply = rational.add, rational.multiply

--- Equal atoms are one table.
---@class (private) scev.formula.Atom
---@field kind string
---@field key string
---@field name? string of a variable
---@field operands scev.formula.Polynomial[]
---@field base? scev.Rational of a power or a logarithm; the degree of a root
---@field rebuild? fun(operands: scev.formula.Polynomial[], atom: table): scev.formula.Polynomial
---@field inside table<scev.formula.Atom, true> itself, and the atoms in it at any depth
---@field fractional? boolean whether it may be no whole number
---@field natural? boolean whether it is never negative
---@field polynomial scev.formula.Polynomial
---@field monomial scev.formula.Monomial
---@field axioms? scev.formula.Polynomial[]

--- A product of the atoms in its list part. Equal ones are one table.
---@class (private) scev.formula.Monomial
---@field [integer] scev.formula.Atom
---@field powers table<scev.formula.Atom, integer>
---@field key string
---@field degree integer

---@class (private) scev.formula.Polynomial
---@field terms table<scev.formula.Monomial, scev.Rational> none of which is 0
---@field row? table as isl is given it
---@field condition? scev.formula.Polynomial|boolean that it is not negative
---@field package sorted? scev.formula.Monomial[]
---@field package text? string
---@field parts? scev.formula.Atom[]
---@operator add(any): scev.formula.Polynomial
---@operator sub(any): scev.formula.Polynomial
---@operator mul(any): scev.formula.Polynomial
---@operator unm: scev.formula.Polynomial
local Polynomial = {}
Polynomial.__index = Polynomial

local polynomial = {}

---@type scev.formula.Monomial
local UNIT = { powers = {}, key = "", degree = 0 }
polynomial.UNIT = UNIT

local monomials, atoms = setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "v" })

---@param terms table<scev.formula.Monomial, scev.Rational>
---@return scev.formula.Polynomial
local function new(terms)
  return setmetatable({ terms = terms }, Polynomial)
end

---@param monomial scev.formula.Monomial
---@param coefficient scev.Rational
---@return scev.formula.Polynomial
function polynomial.term(monomial, coefficient)
  return new { [monomial] = coefficient ~= 0 and coefficient or nil }
end

---@param value scev.formula.Polynomial|scev.Rational
---@return scev.formula.Polynomial
local function of(value)
  return type(value) == "table" and value or polynomial.term(UNIT, value)
end
polynomial.of, polynomial.ZERO, polynomial.ONE = of, of(0), of(1)

---@param a { key: string }
---@param b { key: string }
local function by_key(a, b)
  return a.key < b.key
end

---@param powers table<scev.formula.Atom, integer>
---@return scev.formula.Monomial
function polynomial.monomial(powers)
  ---@type any, string[]
  local monomial, keys = { powers = powers, degree = 0 }, {}
  for atom, power in pairs(powers) do
    monomial[#monomial + 1], monomial.degree = atom, monomial.degree + power
  end
  table.sort(monomial, by_key)
  for index = 1, #monomial do
    local atom = monomial[index] ---@type scev.formula.Atom
    keys[index] = powers[atom] == 1 and atom.key or atom.key .. "^" .. powers[atom]
  end
  monomial.key = table.concat(keys, "*")
  local known = monomial.degree == 0 and UNIT or monomials[monomial.key] or monomial
  monomials[known.key] = known
  return known
end

---The product, or with `sign` -1 the quotient; nil if that is no monomial.
---@param a scev.formula.Monomial
---@param b scev.formula.Monomial
---@param sign 1|-1
---@return scev.formula.Monomial?
function polynomial.combine(a, b, sign)
  if b == UNIT or a == UNIT and sign == 1 then
    return b == UNIT and a or b
  end
  local powers = {}
  for atom, power in pairs(a.powers) do
    powers[atom] = power
  end
  for atom, power in pairs(b.powers) do
    local result = (powers[atom] or 0) + sign * power
    if result < 0 then
      return nil
    end
    powers[atom] = result > 0 and result or nil
  end
  return polynomial.monomial(powers)
end

---The one atom with the draft's kind, base and operands, or with its key if it has one.
---@param draft table
---@return scev.formula.Polynomial
function polynomial.atom(draft)
  if not draft.key then
    local keys = {}
    for index, operand in ipairs(draft.operands) do
      keys[index] = operand:key()
    end
    draft.key = ("~%s%s(%s)"):format(draft.kind, draft.base or "", table.concat(keys, ","))
  end
  local known = atoms[draft.key]
  if known then
    return known.polynomial
  end
  draft.inside = { [draft] = true }
  for _, operand in ipairs(draft.operands) do
    for _, atom in ipairs(operand:atoms()) do
      draft.inside[atom] = true
    end
  end
  draft.monomial = polynomial.monomial { [draft] = 1 }
  draft.polynomial, atoms[draft.key] = polynomial.term(draft.monomial, 1), draft
  return draft.polynomial
end

---@param name string
---@param natural? boolean whether it is never negative
---@return scev.formula.Atom
function polynomial.variable(name, natural)
  local key = (name:find "^[%a_%%][%w_.]*$" and name or ("%q"):format(name))
    .. (natural and "#" or "")
  local draft = { kind = "variable", key = key, name = name, natural = natural, operands = {} }
  return polynomial.atom(draft):as_atom() --[[@as scev.formula.Atom]]
end

---This plus a multiple of another.
---@param other scev.formula.Polynomial
---@param factor scev.Rational
---@return scev.formula.Polynomial
function Polynomial:plus(other, factor)
  local terms = {}
  for monomial, coefficient in pairs(self.terms) do
    terms[monomial] = coefficient
  end
  for monomial, coefficient in pairs(other.terms) do
    local own, term = terms[monomial], factor == 1 and coefficient or multiply(coefficient, factor)
    local sum = own and add(own, term) or term
    terms[monomial] = sum ~= 0 and sum or nil
  end
  return new(terms)
end

---`number + sign*p`, which is so common that it has a way of its own. The order of the terms stays.
---@param p scev.formula.Polynomial
---@param sign 1|-1
---@param number scev.Rational
---@return scev.formula.Polynomial
local function shifted(p, sign, number)
  if sign == 1 and number == 0 then
    return p
  end
  local terms = {}
  for monomial, coefficient in pairs(p.terms) do
    terms[monomial] = sign == 1 and coefficient or multiply(coefficient, -1)
  end
  local before, offset = terms[UNIT], add(terms[UNIT] or 0, number)
  terms[UNIT] = offset ~= 0 and offset or nil
  local sorted = (before == nil) == (offset == 0) and p.sorted or nil
  return setmetatable({ terms = terms, sorted = sorted, parts = p.parts }, Polynomial)
end

function Polynomial.__add(a, b)
  if type(b) ~= "table" then
    return shifted(a, 1, b)
  end
  return type(a) == "table" and a:plus(b, 1) or shifted(b, 1, a)
end

function Polynomial.__sub(a, b)
  if type(b) ~= "table" then
    return shifted(a, 1, multiply(b, -1))
  end
  return type(a) == "table" and a:plus(b, -1) or shifted(b, -1, a)
end

function Polynomial.__unm(a)
  return shifted(a, -1, 0)
end

function Polynomial.__mul(a, b)
  if type(b) ~= "table" then
    return b == 1 and a or polynomial.ZERO:plus(a, b)
  end
  local terms = {}
  for left, x in pairs(of(a).terms) do
    for right, y in pairs(b.terms) do
      local monomial = polynomial.combine(left, right, 1) --[[@as scev.formula.Monomial]]
      local sum = add(terms[monomial] or 0, multiply(x, y))
      terms[monomial] = sum ~= 0 and sum or nil
    end
  end
  return new(terms)
end

function Polynomial.__eq(a, b)
  return getmetatable(a) == getmetatable(b) and a:key() == b:key()
end

---@param divisor scev.Rational
---@return scev.formula.Polynomial
function Polynomial:over(divisor)
  return self * rational.divide(1, divisor)
end

---@param exponent integer
---@return scev.formula.Polynomial
function Polynomial:power(exponent)
  local result = exponent > 0 and self or polynomial.ONE
  for _ = 2, exponent do
    result = result * self
  end
  return result
end

---@param a scev.formula.Monomial
---@param b scev.formula.Monomial
local function by_degree(a, b)
  return a.degree > b.degree or a.degree == b.degree and a.key < b.key
end

---The highest degree first.
---@return scev.formula.Monomial[]
function Polynomial:monomials()
  if not self.sorted then
    local list = {}
    for monomial in pairs(self.terms) do
      list[#list + 1] = monomial
    end
    table.sort(list, by_degree)
    self.sorted = list
  end
  return self.sorted
end

---A text that equal polynomials share.
---@return string
function Polynomial:key()
  if not self.text then
    local parts = {}
    for index, monomial in ipairs(self:monomials()) do
      parts[index] = monomial.key .. ":" .. tostring(self.terms[monomial])
    end
    self.text = table.concat(parts, " ")
  end
  return self.text
end
Polynomial.__tostring = Polynomial.key

---Its atoms at any depth, each once, and after those inside it.
---@return scev.formula.Atom[]
function Polynomial:atoms()
  if not self.parts then
    local list, seen = {}, {}
    local function note(atom)
      list[#list + 1], seen[atom] = not seen[atom] and atom or nil, true
    end
    for _, monomial in ipairs(self:monomials()) do
      for _, atom in ipairs(monomial) do
        for _, operand in ipairs(atom.operands) do
          for _, inner in ipairs(operand:atoms()) do
            note(inner)
          end
        end
        note(atom)
      end
    end
    self.parts = list
  end
  return self.parts
end

---@param atom scev.formula.Atom
---@return boolean
function Polynomial:mentions(atom)
  for monomial in pairs(self.terms) do
    for index = 1, #monomial do
      if monomial[index].inside[atom] then
        return true
      end
    end
  end
  return false
end

---The term without atoms.
---@return scev.Rational
function Polynomial:offset()
  return self.terms[UNIT] or 0
end

---Its value, if it has no atoms.
---@return scev.Rational?
function Polynomial:constant()
  local first, coefficient = next(self.terms)
  if first == nil then
    return 0
  end
  return first == UNIT and next(self.terms, first) == nil and coefficient or nil
end

---@return scev.formula.Atom?
function Polynomial:as_atom()
  local first, coefficient = next(self.terms)
  return first
      and first.degree == 1
      and coefficient == 1
      and not next(self.terms, first)
      and first[1]
    or nil
end

---The greatest rational of which all coefficients are whole multiples; 0 if there are none.
---@param skipped? scev.formula.Monomial
---@return scev.Rational
function Polynomial:content(skipped)
  local content = 0
  for monomial, coefficient in pairs(self.terms) do
    if monomial ~= skipped then
      local is_unit = (coefficient == 1 or coefficient == -1) and math.type(content)
      content = is_unit and 1 or rational.gcd(content, coefficient)
    end
  end
  return content
end

---Whether all its atoms have the property.
---@param field "fractional"|"natural"
---@param wanted boolean
---@return boolean
function Polynomial:all_atoms(field, wanted)
  for monomial in pairs(self.terms) do
    for index = 1, #monomial do
      if (monomial[index][field] or false) ~= wanted then
        return false
      end
    end
  end
  return true
end

---Whether its form shows that it is a whole number.
---@return boolean
function Polynomial:is_whole()
  return self:all_atoms("fractional", false) and rational.denominator(self:content()) == 1
end

---Whether its form shows that it is not negative, or with `sign` -1 that it is not positive.
---@param sign? -1
---@return boolean
function Polynomial:is_natural(sign)
  for _, coefficient in pairs(self.terms) do
    if (coefficient < 0) == not sign then
      return false
    end
  end
  return self:all_atoms("natural", true)
end

---The coefficient of each power of an atom, from 0 to the highest. The atom may still occur inside
---their atoms.
---@param atom scev.formula.Atom
---@return table<integer, scev.formula.Polynomial> coefficients
---@return integer degree
function Polynomial:by_powers(atom)
  local list, degree = { [0] = new {} }, 0
  for monomial, coefficient in pairs(self.terms) do
    local power = monomial.powers[atom] or 0
    for missing = degree + 1, power do
      list[missing], degree = new {}, missing
    end
    local factor = power == 1 and atom.monomial
      or power > 1 and polynomial.monomial { [atom] = power }
    list[power].terms[factor and polynomial.combine(monomial, factor, -1) or monomial] = coefficient
  end
  return list, degree
end

---Replaces each atom for which `replace` gives something, and folds the others anew where their
---operands change.
---@param replace fun(atom: scev.formula.Atom): scev.formula.Polynomial?
---@param done? table<scev.formula.Atom, scev.formula.Polynomial> replacements that are known
---@return scev.formula.Polynomial
function Polynomial:map(replace, done)
  done = done or {}
  local changed = false
  for _, monomial in ipairs(self:monomials()) do
    for _, atom in ipairs(monomial) do
      done[atom] = done[atom]
        or replace(atom)
        or atom.name and atom.polynomial
        or polynomial.map_operands(atom, replace, done)
      changed = changed or not rawequal(done[atom], atom.polynomial)
    end
  end
  if not changed then
    return self
  end
  local terms = {}
  for monomial, coefficient in pairs(self.terms) do
    local product = polynomial.ONE
    for index, atom in ipairs(monomial) do
      local factor = done[atom]:power(monomial.powers[atom])
      product = index == 1 and factor or product * factor
    end
    for part, times in pairs(product.terms) do
      local sum = add(terms[part] or 0, multiply(times, coefficient))
      terms[part] = sum ~= 0 and sum or nil
    end
  end
  return new(terms)
end

---@param atom scev.formula.Atom
---@param replace fun(atom: scev.formula.Atom): scev.formula.Polynomial?
---@param done? table<scev.formula.Atom, scev.formula.Polynomial>
---@return scev.formula.Polynomial
function polynomial.map_operands(atom, replace, done)
  local operands, changed = {}, false
  for index, operand in ipairs(atom.operands) do
    operands[index] = operand:map(replace, done)
    changed = changed or not rawequal(operands[index], operand)
  end
  return changed and atom.rebuild(operands, atom) or atom.polynomial
end

---@param atom scev.formula.Atom
---@param value scev.formula.Polynomial|scev.Rational
---@return scev.formula.Polynomial
function Polynomial:substitute(atom, value)
  if not self:mentions(atom) then
    return self
  end
  return self:map(function(other)
    return not other.inside[atom] and other.polynomial or nil
  end, { [atom] = of(value) })
end

return polynomial
