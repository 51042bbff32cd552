-- The order of growth of a formula. Its variables are sizes, so they are taken not to be negative,
-- unless the formula grows only as one of them falls.

local cases = require "scev.formula.cases"
local compare = require "scev.formula.compare"
local conditions = require "scev.formula.conditions"
local formula = require "scev.formula"
local order = require "scev.formula.order"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local quota = require "scev.formula.quota"
local rational = require("scev.core").rational
local write = require "scev.formula.text.write"

local growth = {}

-- A variable that a case holds below this is a constant there.
local SMALL = 1 << 16

---@param number scev.Rational
---@return number
local function as_float(number)
  local divisor = rational.denominator(number)
  return tonumber(tostring(rational.multiply(number, divisor))) / tonumber(tostring(divisor))
end

---@param list scev.formula.Term[]
---@param more scev.formula.Term[]
local function append(list, more)
  table.move(more, 1, #more, #list + 1, list)
end

---Whether it is not negative where no variable is.
---@param monomial scev.formula.Monomial
---@return boolean
local function is_size(monomial)
  for _, atom in ipairs(monomial) do
    for _, operand in ipairs(atom.natural and {} or atom.operands) do
      for part, coefficient in pairs(operand.terms) do
        if coefficient < 0 or not is_size(part) then
          return false
        end
      end
    end
  end
  return true
end

local terms_of

---@type table<string, fun(atom: scev.formula.Atom): scev.formula.Term[]>
local ATOMS = {}

function ATOMS.variable(atom)
  return { order.term(atom.name, { power = 1 }) }
end

function ATOMS.floor(atom)
  local list, divisor = { {} }, atom.operands[2] - atom.operands[2]:offset()
  local size = divisor:constant() == nil and divisor:over(divisor:content()):as_atom()
  local below = size and size.name and ATOMS.variable(size)[1] or {}
  for _, term in ipairs(terms_of(atom.operands[1], not is_size(atom.monomial))) do
    list[#list + 1] = order.times(term, below, -1)
  end
  return list
end

function ATOMS.log(atom)
  local list = { {} }
  for _, term in ipairs(terms_of(atom.operands[1], false)) do
    for name, factor in pairs(term) do
      local grows = factor.base > 1 and { power = 1 } or factor.power >= 0 and { logs = 1 }
      list[#list + 1] = grows and order.term(name, grows) or nil
    end
  end
  return list
end

function ATOMS.root(atom)
  local list = {}
  for index, term in ipairs(terms_of(atom.operands[1], false)) do
    list[index] = order.times({}, term, 1 / atom.base)
  end
  return list
end

function ATOMS.power(atom)
  local exponent, base, list = atom.operands[1]:as_atom(), as_float(atom.base), { {} }
  if base > 1 and exponent and exponent.kind == "log" then
    for index, term in ipairs(terms_of(exponent.operands[1], false)) do
      list[index + 1] = order.times({}, term, math.log(base, as_float(exponent.base)))
    end
  elseif base > 1 then
    local name = exponent and exponent.name or "(" .. write.polynomial(atom.operands[1]) .. ")"
    list[2] = order.term(name, { base = base })
  elseif not is_size(atom.operands[1]:monomials()[1] or polynomial.UNIT) then
    list[2] = order.term("(" .. write.polynomial(-atom.operands[1]) .. ")", { base = 1 / base })
  end
  return list
end

function ATOMS.max(atom)
  local list = {}
  for index = 1, atom.kind == "choice" and 2 or #atom.operands do
    append(list, terms_of(atom.operands[index], true))
  end
  return list
end
ATOMS.min, ATOMS.choice = ATOMS.max, ATOMS.max

---Terms that bound the polynomial from above, or with `magnitude` on both sides.
---@param p scev.formula.Polynomial
---@param magnitude boolean
---@return scev.formula.Term[]
function terms_of(p, magnitude)
  local list = {}
  for _, monomial in ipairs(p:monomials()) do
    local products = { (magnitude or p.terms[monomial] > 0 or not is_size(monomial)) and {} or nil }
    for _, atom in ipairs(monomial) do
      local longer = {}
      for _, factor in ipairs(products[1] and ATOMS[atom.kind](atom) or {}) do
        for _, product in ipairs(products) do
          longer[#longer + 1] = order.times(product, factor, monomial.powers[atom])
        end
      end
      products = order.leading(longer)
    end
    append(list, products)
  end
  return order.leading(list)
end

---@param p scev.formula.Polynomial
---@return scev.formula.Atom[]
local function variables_in(p)
  local list = {}
  for _, atom in ipairs(p:atoms()) do
    list[#list + 1] = atom.name and atom or nil
  end
  return list
end

---A formula that depends on two variables only through their difference has that as its size.
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
local function with_differences(p)
  local list = variables_in(p)
  for first, x in ipairs(list) do
    for _, y in ipairs { table.unpack(list, first + 1) } do
      local size = polynomial.variable(("(%s - %s)"):format(x.name, y.name)).polynomial
      local changed = p:mentions(x) and p:mentions(y) and p:substitute(x, size + y.polynomial)
      p = changed and not changed:mentions(y) and changed or p
    end
  end
  return p
end

---The minimum of two sizes is a size.
---@param atom scev.formula.Atom
---@return scev.formula.Polynomial?
local function least_size(atom)
  local names = {}
  local is_pair = atom.kind == "min" and #atom.operands == 2
  for index, operand in ipairs(is_pair and atom.operands or {}) do
    local size = (operand - operand:offset()):as_atom()
    if not (size and size.name) then
      return nil
    end
    names[index] = size.name
  end
  table.sort(names)
  return names[2] and polynomial.variable(("min(%s, %s)"):format(names[1], names[2])).polynomial
end

---The name of the size that a variable has where it is negative.
---@param x scev.formula.Atom
---@return string
local function opposite_name(x)
  local a, b = x.name:match "^%((.*) %- (.*)%)$"
  return a and ("(%s - %s)"):format(b, a) or "|" .. x.name .. "|"
end

---Whether a value has a greater term where the variable is negative, as `-x` has. A size is taken
---to be so only if nothing else grows, but a difference has no sign to go by.
---@param value scev.formula.Polynomial
---@param x scev.formula.Atom
---@return boolean
local function grows_as_it_falls(value, x)
  local own = terms_of(value, false)
  local grows = own[2] or own[1] and next(own[1])
  if x.natural or grows and not x.name:find "^%(" then
    return false
  end
  for _, term in ipairs(terms_of(value:substitute(x, -x.polynomial), false)) do
    local is_covered = next(term) == nil
    for _, other in ipairs(own) do
      is_covered = is_covered or order.is_within(term, other)
    end
    if not is_covered then
      return true
    end
  end
  return false
end

---@param piece scev.formula.Piece
---@param facts scev.formula.Conditions
---@return scev.formula.Term[] terms
---@return string[] falling the variables that are negative in it
local function terms_of_piece(piece, facts)
  local known, falling = conditions.both(facts, piece.conditions), {}
  local value, bounded, any_bounded, either = piece.value, {}, false, {}
  for _, x in ipairs(variables_in(value)) do
    if prove.holds(known, SMALL - x.polynomial) then
      local name = opposite_name(x)
      bounded[name] = prove.holds(known, x.polynomial + SMALL)
      any_bounded = any_bounded or bounded[name]
      falling[#falling + 1] = not bounded[name] and x.name or nil
      value = value:substitute(x, -polynomial.variable(name).polynomial)
    else
      either[#either + 1] = x
    end
  end
  local list, terms = {}, terms_of(value, any_bounded)
  for _, x in ipairs(either) do
    if grows_as_it_falls(value, x) and not prove.holds(known, x.polynomial + SMALL) then
      local size = polynomial.variable(opposite_name(x)).polynomial
      append(terms, terms_of(value:substitute(x, -size), any_bounded))
    end
  end
  for index, term in ipairs(terms) do
    list[index] = {}
    for name, factor in pairs(term) do
      list[index][name] = not bounded[name] and factor or nil
    end
  end
  return list, falling
end

--- A term of one case, and greater ones that the case's conditions allow in its place.
---@alias (private) scev.formula.Candidate { term: scev.formula.Term, greater: scev.formula.Term[] }

---Where n <= m, the term n^2 is at most n*m.
---@param term scev.formula.Term
---@param known scev.formula.Conditions
---@return scev.formula.Candidate
local function candidate(term, known)
  local greater = {}
  for _, condition in ipairs(known) do
    local first, second, third = table.unpack((condition - condition:offset()):monomials())
    if second and not third and first.degree == 1 and first[1].name and second[1].name then
      local signs = {
        [condition.terms[first] > 0] = first[1].name,
        [condition.terms[second] > 0] = second[1].name,
      }
      local small, large = signs[false], signs[true]
      for power = 1, small and large and term[small] and math.floor(term[small].power) or 0 do
        local lowered = order.times(term, order.term(small, { power = 1 }), -power)
        greater[#greater + 1] = order.times(lowered, order.term(large, { power = 1 }), power)
      end
    end
  end
  return { term = term, greater = greater }
end

---The terms, but for those that another one covers in their own case.
---@param candidates scev.formula.Candidate[]
---@return scev.formula.Term[]
local function needed_terms(candidates)
  local list, dropped, pinned = {}, {}, {}
  for place, own in ipairs(candidates) do
    -- A power of one size is the first to go, since m*n says more than m^2.
    local name = next(own.term)
    if name and not next(own.term, name) then
      table.insert(candidates, 1, table.remove(candidates, place))
    end
  end
  for _, own in ipairs(candidates) do
    for _, greater in ipairs(pinned[own] and {} or own.greater) do
      for _, other in ipairs(candidates) do
        if
          other ~= own
          and not dropped[own]
          and not dropped[other]
          and order.is_within(greater, other.term)
        then
          dropped[own], pinned[other] = true, true
        end
      end
    end
    list[#list + 1] = not dropped[own] and own.term or nil
  end
  return list
end

---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@return scev.formula.Term[]
local function terms_by_cases(p, facts)
  local list, rising, others = {}, {}, {}
  p = with_differences(p):map(least_size)
  for _, piece in ipairs(cases.split({ conditions = {}, value = p }, facts)) do
    local terms, falling = terms_of_piece(piece, facts)
    others[#others + 1] = falling[1] and { terms = terms, falling = falling } or nil
    for _, term in ipairs(falling[1] and {} or terms) do
      list[#list + 1] = candidate(term, piece.conditions)
      for name in pairs(term) do
        rising[name] = true
      end
    end
  end
  list = needed_terms(list)
  for _, other in ipairs(others) do
    local is_size_elsewhere = false
    for _, name in ipairs(other.falling) do
      is_size_elsewhere = is_size_elsewhere or rising[name] and not name:find "^%("
    end
    append(list, is_size_elsewhere and {} or other.terms)
  end
  return list
end

---For work that has a quota already.
---@param p scev.formula.Polynomial
---@return scev.Order
function growth.of_polynomial(p)
  return order.new(terms_by_cases(p, {}))
end

---@param self scev.Formula
---@return scev.Order
function growth.of_formula(self)
  local own = formula.content(self)
  local signs = {}
  for _, x in ipairs(variables_in(own.value)) do
    signs[#signs + 1] = own.domains[x.name] and own.domains[x.name][1] >= 0 and x.polynomial or nil
  end
  local finished, terms = quota.within(compare.LIMITS, terms_by_cases, own.value, signs)
  return order.new(finished and terms or terms_of(own.value, true))
end

return growth
