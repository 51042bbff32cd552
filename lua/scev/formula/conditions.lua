-- Conditions, and the choice between two values.
--
-- A condition is a polynomial whose value is a whole number, and says that this is not negative. A
-- list of conditions is their conjunction.

local atoms = require "scev.formula.atoms"
local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational

local ZERO = polynomial.ZERO

local conditions = {}

-- The kinds of atoms that are one of their operands, depending on the case.
conditions.PIECEWISE = require("scev.formula.shape").PIECEWISE

-- A condition with more minima and maxima keeps them whole: taking them apart is exponential.
local MOST_CHOICES = 4
-- A logarithm that is compared with a greater number stays one.
local LARGEST_EXPONENT = 256

---@alias (private) scev.formula.Conditions scev.formula.Polynomial[]

--- Whether `floor(a/divisor) >= least` may become `a >= divisor*least`, for a positive divisor.
---@alias (private) scev.formula.MayMultiply fun(divisor: any, least: any): boolean

---@type scev.formula.MayMultiply
local function stays_linear(divisor, least)
  return atoms.is_positive(divisor) and (divisor:constant() or least:constant()) ~= nil
end

---For each kind, what `atom >= least` says without the atom; nil if that cannot be said.
local AT_LEAST = {
  floor = function(atom, least, may_multiply)
    local dividend, divisor = atom.operands[1], atom.operands[2]
    local power, k = divisor:constant() == 1 and dividend:as_atom(), least:constant()
    if
      power
      and k
      and power.kind == "power"
      and power.base > 1
      and power.operands[1]:is_whole()
    then
      return k <= 0 and ZERO or power.operands[1] - atoms.log(power.base, least)
    end
    return dividend:is_whole() and may_multiply(divisor, least) and dividend - divisor * least
      or nil
  end,
  log = function(atom, least)
    local k = least:constant()
    local below = math.type(k)
      and k <= LARGEST_EXPONENT
      and rational.power(atom.base, math.max(k - 1, 0))
    return below and (k <= 0 and ZERO or atoms.ceil(atom.operands[1] - below) - 1) or nil
  end,
  root = function(atom, least)
    local k = least:constant()
    return k and (k <= 0 and ZERO or atoms.floor(atom.operands[1]) - least:power(atom.base)) or nil
  end,
}

---The same condition without its rounding operation, if it has just one and that can go.
---@param p scev.formula.Polynomial
---@param may_multiply scev.formula.MayMultiply
---@return scev.formula.Polynomial?
local function unrounded(p, may_multiply)
  local found
  for monomial in pairs(p.terms) do
    for _, atom in ipairs(monomial) do
      if AT_LEAST[atom.kind] and (found or monomial.degree > 1) then
        return nil
      end
      found = AT_LEAST[atom.kind] and atom or found
    end
  end
  local sign = found and p.terms[found.monomial]
  if sign == 1 then
    return AT_LEAST[found.kind](found, found.polynomial - p, may_multiply)
  elseif sign == -1 then
    local beyond = AT_LEAST[found.kind](found, p + found.polynomial + 1, may_multiply)
    return beyond and -1 - beyond
  end
end

---@param p scev.formula.Polynomial
---@param may_multiply? scev.formula.MayMultiply
---@return scev.formula.Polynomial|boolean
local function simplest(p, may_multiply)
  local value = p:constant()
  if value then
    return value >= 0
  elseif p:is_natural() or p:offset() <= -1 and p:is_natural(-1) then
    return p:is_natural()
  elseif not p.shape.is_whole then
    return atoms.floor(p)
  end
  local content = p:content(true)
  if content ~= 1 or rational.denominator(p:offset()) ~= 1 then
    p = (p - p:offset()):over(content) + rational.divide_down(p:offset(), content)
  end
  local simpler = p.shape.has_operation and unrounded(p, may_multiply or stays_linear)
  if simpler then
    return conditions.of(simpler, may_multiply)
  end
  return p
end

---The condition `p >= 0` in its simplest form, or its truth if that is plain.
---@param p scev.formula.Polynomial
---@param may_multiply? scev.formula.MayMultiply
---@return scev.formula.Polynomial|boolean
function conditions.of(p, may_multiply)
  if may_multiply and p.shape.has_operation then
    return simplest(p, may_multiply)
  elseif p.condition == nil then
    p.condition = simplest(p)
  end
  return p.condition
end

---How many maxima, minima and choices a formula has.
---@param p scev.formula.Polynomial
---@return integer
function conditions.choices(p)
  return p.shape.choices
end

---A minimum that is added, or a maximum that is subtracted: the condition is one for each operand.
---Of the opposite kind, an operand that cannot satisfy it is left out.
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial[]?
local function conjuncts(p)
  for _, monomial in ipairs(p.shape.choices <= MOST_CHOICES and p:monomials() or {}) do
    local atom, coefficient = monomial[1], p.terms[monomial]
    if monomial.degree == 1 and atom.kind == (coefficient > 0 and "min" or "max") then
      local list = {}
      for index, operand in ipairs(atom.operands) do
        list[index] = p:plus(operand - atom.polynomial, coefficient)
      end
      return list
    elseif monomial.degree == 1 and (atom.kind == "max" or atom.kind == "min") then
      local first, others = atom.operands[1], { table.unpack(atom.operands, 2) }
      if conditions.of(p:plus(first - atom.polynomial, coefficient)) == false then
        return { p:plus(atoms.extremum(atom.kind, others) - atom.polynomial, coefficient) }
      end
    end
  end
end

---Adds `p >= 0` to a list, unless it is there or is plainly true.
---@param list scev.formula.Conditions
---@param p scev.formula.Polynomial
---@return boolean possible false if it is plainly false
local function add(list, p)
  local condition = p.condition or conditions.of(p)
  if condition == true or not condition then
    return condition == true
  end
  ---@cast condition scev.formula.Polynomial
  for index = 1, #list do
    if list[index] == condition then
      return true
    end
  end
  if condition.shape.choices > 0 and condition.conjuncts == nil then
    condition.conjuncts = conjuncts(condition) or false
  end
  local parts = condition.conjuncts
  if not parts then
    list[#list + 1] = condition
    return true
  end
  for _, part in ipairs(parts) do
    if not add(list, part) then
      return false
    end
  end
  return true
end

---A new list, with `p >= 0` for each of the others too; nil if one is plainly false.
---@param known scev.formula.Conditions
---@param others scev.formula.Polynomial[]
---@return scev.formula.Conditions?
function conditions.join(known, others)
  local list = { table.unpack(known) }
  for _, other in ipairs(others) do
    if not add(list, other) then
      return nil
    end
  end
  return list
end

---Of conditions that differ in their constants alone, the strongest.
---@param list scev.formula.Conditions
---@return scev.formula.Conditions
function conditions.strongest(list)
  local kept, places = {}, {}
  for _, condition in ipairs(list) do
    local key = condition - condition:offset()
    places[key] = places[key] or #kept + 1
    local known = kept[places[key]]
    kept[places[key]] = known and known:offset() < condition:offset() and known or condition
  end
  return kept
end

---Both lists in one, as they are.
---@param a any[]
---@param b any[]
---@return any[]
function conditions.both(a, b)
  return #b == 0 and a or table.move(b, 1, #b, #a + 1, { table.unpack(a) })
end

---@param list scev.formula.Conditions
---@param change fun(condition: scev.formula.Polynomial): scev.formula.Polynomial
---@return scev.formula.Conditions? changed nil if one becomes plainly false
function conditions.map(list, change)
  local result, changed = {}, false
  for index = 1, #list do
    local condition = change(list[index])
    changed = changed or condition ~= list[index]
    if not changed then
      result[index] = condition
    elseif not add(result, condition) then
      return nil
    end
  end
  return result
end

---@param operands scev.formula.Polynomial[]
local function rebuild_choice(operands)
  return conditions.choice({ table.unpack(operands, 3) }, operands[1], operands[2])
end

---Where the condition only says which of the two is greater, their maximum or minimum.
---@param condition scev.formula.Polynomial
---@param yes scev.formula.Polynomial
---@param no scev.formula.Polynomial
---@return scev.formula.Polynomial?
local function as_extremum(condition, yes, no)
  local gap, leading = yes - no, condition:monomials()[1]
  local slope = rational.divide(gap.terms[leading] or 0, condition.terms[leading])
  local excess = slope ~= 0 and (gap:over(slope) - condition):constant()
  if excess and excess >= 0 and excess <= 1 then
    return atoms.extremum(slope > 0 and "max" or "min", { yes, no })
  end
end

---One value where all the conditions hold, and the other elsewhere.
---@param tests scev.formula.Polynomial[]
---@param yes scev.formula.Polynomial
---@param no scev.formula.Polynomial
---@return scev.formula.Polynomial
function conditions.choice(tests, yes, no)
  local list = conditions.join({}, tests)
  if not list or #list == 0 or yes == no then
    return list and yes or no
  end
  return #list == 1 and as_extremum(list[1], yes, no)
    or polynomial.atom {
      kind = "choice",
      operands = { yes, no, table.unpack(list) },
      rebuild = rebuild_choice,
      fractional = not (yes:is_whole() and no:is_whole()),
      natural = yes:is_natural() and no:is_natural(),
    }
end

return conditions
