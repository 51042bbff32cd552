-- Simplifies and compares formulas under assumptions.

local arguments = require "scev.arguments"
local atoms = require "scev.formula.atoms"
local cases = require "scev.formula.cases"
local conditions = require "scev.formula.conditions"
local core = require "scev.core"
local formula = require "scev.formula"
local merge = require "scev.formula.merge"
local parse = require "scev.formula.text.parse"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local quota = require "scev.formula.quota"

local compare = {}

compare.LIMITS = core.context().limits

-- The values that are tried for a difference, and how many combinations of them at most.
local SAMPLES = { 1, 2, 3, 0, 4, 5, 6, 7, -1, 8, 9, 10, -2, 16, 17, 33, 100, -7, 1000, 4097 }
local MOST_SAMPLES = 4000
-- The lower bounds that are tried for a variable, and the greatest modulus that is split.
local LOWER_BOUNDS, LARGEST_MODULUS = { 8, 4, 3, 2, 1, 0 }, 12

---The assumptions as alternatives, each with what the variables' types say of their signs.
---@param text any
---@param ... scev.formula.Content
---@return scev.formula.Conditions[]
local function alternatives_of(text, ...)
  ---@type any, any
  local list, message = { {} }, nil
  if arguments.check("assumptions", text, "string", "nil") == "string" then
    list, message = parse.condition(text)
  end
  local signs = {}
  for _, own in ipairs { ... } do
    for _, atom in ipairs(own.value:atoms()) do
      local range = own.domains[atom.name]
      signs[#signs + 1] = range and range[1] >= 0 and formula.by_name(atom.polynomial) - range[1]
        or nil
    end
  end
  for index, facts in ipairs(list or arguments.wrong("assumptions", message)) do
    list[index] = conditions.join(facts, signs)
  end
  return list
end

---@param self scev.Formula
---@param assumptions? string
---@return scev.Formula
function compare.simplify(self, assumptions)
  local own = formula.content(self)
  local list = alternatives_of(assumptions, own)
  if #list ~= 1 then
    arguments.wrong(
      "assumptions",
      #list == 0 and "they never hold" or "they have an `or` or a `!=`"
    )
  end
  local finished, result = quota.within(compare.LIMITS, function()
    local needed = conditions.map(own.conditions, function(condition)
      return cases.decide(formula.by_name(condition), list[1])
    end)
    needed = needed and prove.essential(needed, list[1]) or own.conditions
    local value = merge.simplify(formula.by_name(own.value), conditions.both(list[1], needed))
    return formula.new(value, { exact = own.exact, conditions = needed, domains = own.domains })
  end)
  return finished and result or self
end

---With each variable counted from its lower bound, a polynomial without negative coefficients.
---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@return boolean
local function positive_when_shifted(p, facts)
  return p:map(function(atom)
    for _, least in ipairs(LOWER_BOUNDS) do
      if prove.holds(facts, atom.polynomial - least) then
        return polynomial.variable(atom.key, true).polynomial + least
      end
    end
    return atom.polynomial
  end):is_natural()
end

---A variable in a floor with a small constant divisor, and that divisor.
---@param p scev.formula.Polynomial
---@return scev.formula.Atom?
---@return integer?
local function periodic_variable(p)
  for _, atom in ipairs(p:atoms()) do
    local modulus = atoms.constant_divisor(atom)
    if math.type(modulus) and modulus > 1 and modulus <= LARGEST_MODULUS then
      local inner = atom.operands[1]:monomials()[1][1]
      return inner.kind == "variable" and inner or nil, modulus
    end
  end
end

---Whether the piece is nowhere negative, or with `strict` everywhere positive.
---@param piece scev.formula.Piece?
---@param strict boolean
---@return boolean
local function is_positive(piece, strict)
  if not piece or not strict and cases.vanishes(piece, {}) then
    return true
  end
  local p, facts = piece.value, piece.conditions
  p = p:constant() == 0 and p or p:over(p:content())
  local goal = strict and p - 1 or p
  if
    prove.holds(facts, goal)
    or positive_when_shifted(goal, facts)
    or not prove.possible(facts)
  then
    return true
  end
  local variable, modulus = periodic_variable(p)
  if not variable then
    return false
  end
  for residue = 0, modulus - 1 do
    if
      not is_positive(
        cases.substitute(piece, variable, variable.polynomial * modulus + residue),
        strict
      )
    then
      return false
    end
  end
  return true
end

---@param left scev.formula.Content
---@param right scev.formula.Content
---@param assumptions? string
---@return scev.formula.Piece[] differences one for each alternative of the assumptions
local function differences(left, right, assumptions)
  local list, needed = {}, conditions.both(left.conditions, right.conditions)
  for _, facts in ipairs(alternatives_of(assumptions, left, right)) do
    local all = conditions.map(conditions.both(facts, needed), formula.by_name)
    list[#list + 1] = all
      and { conditions = all, value = formula.by_name(left.value - right.value) }
  end
  return list
end

---With each floor(log(x)) in terms of ceil(log(x + 1)), so that the two can cancel.
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
local function with_one_log(p)
  return p:map(function(atom)
    local whole = atoms.floored_log(atom)
    return whole and atoms.max(0, atoms.log(atom.base, whole + 1) - 1)
  end)
end

---@param list scev.formula.Piece[]
---@return string?
local function relation_of(list)
  local pieces = {}
  for _, piece in ipairs(list) do
    cases.split(
      { conditions = piece.conditions, value = with_one_log(piece.value) },
      {},
      nil,
      pieces
    )
  end
  local function all(sign, strict)
    for _, piece in ipairs(pieces) do
      if not is_positive({ conditions = piece.conditions, value = piece.value * sign }, strict) then
        return false
      end
    end
    return true
  end
  if all(1, false) then
    return all(-1, false) and "==" or all(1, true) and ">" or ">="
  end
  return all(-1, false) and (all(-1, true) and "<" or "<=") or nil
end

---@param self scev.Formula
---@param other scev.FormulaLike
---@param assumptions? string
---@return string?
function compare.compare(self, other, assumptions)
  local list = differences(formula.content(self), formula.content(other, "other"), assumptions)
  local finished, relation = quota.within(compare.LIMITS, relation_of, list)
  return finished and relation or nil
end

---@param piece scev.formula.Piece
---@param names string[]
---@return table<string, integer>?
local function difference_in(piece, names)
  local each = math.max(2, math.min(#SAMPLES, math.floor(MOST_SAMPLES ^ (1 / math.max(#names, 1)))))
  local difference = formula.new(piece.value, { conditions = piece.conditions })
  for number = 0, math.min(each ^ #names, MOST_SAMPLES) - 1 do
    local values = {}
    for index, name in ipairs(names) do
      values[name] = SAMPLES[math.floor(number // each ^ (index - 1) % each) + 1]
    end
    if (difference:evaluate(values) or 0) ~= 0 then
      return values
    end
  end
end

---@param self scev.Formula
---@param other scev.FormulaLike
---@param assumptions? string
---@return boolean?
---@return table<string, integer>?
function compare.equals(self, other, assumptions)
  if compare.compare(self, other, assumptions) == "==" then
    return true
  end
  local left, right = formula.content(self), formula.content(other, "other")
  for _, piece in ipairs(differences(left, right, assumptions)) do
    local parts = conditions.both(piece.conditions, { left.value })
    local values = difference_in(piece, formula.new(right.value, { conditions = parts }).variables)
    if values then
      return false, values
    end
  end
end

return compare
