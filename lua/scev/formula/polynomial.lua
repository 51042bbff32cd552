-- Polynomials with exact rational coefficients, over atoms: variables, and the operations of
-- `scev.formula.atoms`. They never change, and equal ones are one table, so what is noted in one is
-- worked out once. All that is ordered is ordered by its text, so no result depends on what was
-- built before.

local core = require "scev.core"
local shapes = require "scev.formula.shape"

local rational = core.rational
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
---@field question? integer the last to which those were added

--- A product of the atoms in its list part. Equal ones are one table.
---@class (private) scev.formula.Monomial
---@field [integer] scev.formula.Atom
---@field powers table<scev.formula.Atom, integer>
---@field key string
---@field degree integer
---@field polynomial? scev.formula.Polynomial
---@field axioms? table<string, scev.formula.Polynomial[]> by the least values of its atoms

---@class (private) scev.formula.Polynomial
---@field [1] scev.Rational the term without atoms
---@field [2] scev.formula.Monomial? one of the others
---@field [3] scev.Rational its coefficient
---@field terms table<scev.formula.Monomial, scev.Rational> none of which is 0
---@field shape scev.formula.Shape
---@field direction integer a hash of all but the term without atoms
---@field row? table as isl is given it
---@field condition? scev.formula.Polynomial|boolean that it is not negative
---@field conjuncts? scev.formula.Polynomial[]|false that say the same as this condition
---@field limits? table<string, scev.formula.Polynomial> what it comes to in each range
---@field text? string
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

local arithmetic = core.polynomial_arithmetic(Polynomial, UNIT, shapes.of)
local plus, combination, of_terms = arithmetic.plus, arithmetic.combination, arithmetic.of_terms
Polynomial.__add, Polynomial.__sub = arithmetic.add, arithmetic.subtract
Polynomial.plus = plus

---@param monomial scev.formula.Monomial
---@param coefficient scev.Rational
---@return scev.formula.Polynomial
function polynomial.term(monomial, coefficient)
  monomial.polynomial = monomial.polynomial or of_terms { [monomial] = 1 }
  return coefficient == 1 and monomial.polynomial or plus(0, monomial.polynomial, coefficient)
end

---@param value scev.formula.Polynomial|scev.Rational
---@return scev.formula.Polynomial
local function of(value)
  return type(value) == "table" and value or plus(0, value, 1)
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
  draft.monomial = { draft, powers = { [draft] = 1 }, key = draft.key, degree = 1 }
  monomials[draft.key] = draft.monomial
  draft.polynomial, atoms[draft.key] = polynomial.term(draft.monomial, 1), draft
  return draft.polynomial
end

---@param name string
---@param natural? boolean whether it is never negative
---@return scev.formula.Atom
function polynomial.variable(name, natural)
  local key = (name:find "^[%a_%%][%w_.]*$" and name or ("%q"):format(name))
    .. (natural and "#" or "")
  if atoms[key] then
    return atoms[key]
  end
  local draft = { kind = "variable", key = key, name = name, natural = natural, operands = {} }
  return polynomial.atom(draft):as_atom() --[[@as scev.formula.Atom]]
end

function Polynomial.__unm(a)
  return plus(0, a, -1)
end

function Polynomial.__mul(a, b)
  if type(b) ~= "table" or not b[2] then
    return plus(0, a, type(b) == "table" and b[1] or b)
  elseif type(a) ~= "table" or not a[2] then
    return plus(0, b, type(a) == "table" and a[1] or a)
  end
  local terms = {}
  for left, x in pairs(a.terms) do
    for right, y in pairs(b.terms) do
      local monomial = polynomial.combine(left, right, 1) --[[@as scev.formula.Monomial]]
      terms[monomial] = add(terms[monomial] or 0, multiply(x, y))
    end
  end
  return of_terms(terms)
end

---@param divisor scev.Rational
---@return scev.formula.Polynomial
function Polynomial:over(divisor)
  return divisor == 1 and self or plus(0, self, rational.divide(1, divisor))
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

---The highest degree first.
---@return scev.formula.Monomial[]
function Polynomial:monomials()
  return self.shape.monomials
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
  return self.shape.atoms
end

---@param atom scev.formula.Atom
---@return boolean
function Polynomial:mentions(atom)
  return self.shape.inside[atom] == true
end

---The term without atoms.
---@return scev.Rational
function Polynomial:offset()
  return self[1]
end

---Its value, if it has no atoms.
---@return scev.Rational?
function Polynomial:constant()
  return not self[2] and self[1] or nil
end

---@return scev.formula.Atom?
function Polynomial:as_atom()
  return self[3] == 1 and self.shape.atom or nil
end

---The greatest rational of which all coefficients are whole multiples; 0 if there are none.
---@param skips_offset? boolean whether the term without atoms does not count
---@return scev.Rational
function Polynomial:content(skips_offset)
  local content = skips_offset and 0 or self[1]
  for place = 3, #self, 2 do
    content = rational.gcd(content, self[place])
  end
  return self[2] and content or rational.gcd(content, 0)
end

---Whether its form shows that it is a whole number.
---@return boolean
function Polynomial:is_whole()
  for place = 1, #self, 2 do
    if not math.type(self[place]) and rational.denominator(self[place]) ~= 1 then
      return false
    end
  end
  return self.shape.is_whole
end

---Whether its form shows that it is not negative, or with `sign` -1 that it is not positive.
---@param sign? -1
---@return boolean
function Polynomial:is_natural(sign)
  if not self.shape.is_natural then
    return false
  end
  for _, coefficient in pairs(self.terms) do
    if (coefficient < 0) == not sign then
      return false
    end
  end
  return true
end

---The coefficient of each power of an atom, from 0 to the highest. The atom may still occur inside
---their atoms.
---@param atom scev.formula.Atom
---@return table<integer, scev.formula.Polynomial> coefficients
---@return integer degree
function Polynomial:by_powers(atom)
  local list, degree = { [0] = {} }, 0
  for monomial, coefficient in pairs(self.terms) do
    local power = monomial.powers[atom] or 0
    for missing = degree + 1, power do
      list[missing], degree = {}, missing
    end
    local factor = power == 1 and atom.monomial
      or power > 1 and polynomial.monomial { [atom] = power }
    list[power][factor and polynomial.combine(monomial, factor, -1) or monomial] = coefficient
  end
  for power = 0, degree do
    list[power] = of_terms(list[power])
  end
  return list, degree
end

---@param p scev.formula.Polynomial
---@param values table<scev.formula.Atom, scev.formula.Polynomial> of all its factors
---@return scev.formula.Polynomial
local function evaluated(p, values)
  local parts = { p[1], 1, nil, nil, nil, nil, nil, nil } ---@type any[]
  for place = 2, #p, 2 do
    local monomial = p[place] --[[@as scev.formula.Monomial]]
    local product = monomial.degree == 1 and values[monomial[1]] or polynomial.ONE
    for index = 1, monomial.degree > 1 and #monomial or 0 do
      product = product * values[monomial[index]]:power(monomial.powers[monomial[index]])
    end
    parts[place + 1], parts[place + 2] = product, p[place + 1]
  end
  return combination(parts)
end

---Replaces each atom for which `replace` gives something, and folds the others anew where their
---operands change.
---@param replace fun(atom: scev.formula.Atom): scev.formula.Polynomial?
---@param done? table<scev.formula.Atom, scev.formula.Polynomial> replacements that are known
---@return scev.formula.Polynomial
function Polynomial:map(replace, done)
  local factors, changed, atom_alone = self.shape.factors, false, self[3] == 1 and self.shape.atom
  if atom_alone and atom_alone.name and not done then
    return replace(atom_alone) or self
  end
  done = done or factors[1] and {}
  for index = 1, #factors do
    local atom = factors[index]
    local value = done[atom]
      or replace(atom)
      or atom.name and atom.polynomial
      or polynomial.map_operands(atom, replace, done)
    done[atom], changed = value, changed or value ~= atom.polynomial
  end
  return changed and evaluated(self, done) or self
end

---@param atom scev.formula.Atom
---@param replace fun(atom: scev.formula.Atom): scev.formula.Polynomial?
---@param done? table<scev.formula.Atom, scev.formula.Polynomial>
---@return scev.formula.Polynomial
function polynomial.map_operands(atom, replace, done)
  local own, changed = atom.operands, nil
  for index = 1, #own do
    local operand = own[index]:map(replace, done)
    if operand ~= own[index] then
      changed = changed or { table.unpack(own) }
      changed[index] = operand
    end
  end
  return changed and atom.rebuild(changed, atom) or atom.polynomial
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
