-- Upper bounds of a formula in which only some of its variables may remain.

local atoms = require "scev.formula.atoms"
local cases = require "scev.formula.cases"
local conditions = require "scev.formula.conditions"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"

local ZERO = polynomial.ZERO

local estimate = {}

local DEEPEST, MOST_OPERANDS = 4, 2
local BOUNDED = polynomial.variable "the bounded value"

--- Whether a variable, or an atom of a kind that formulas do not have, may stand in a result.
---@alias (private) scev.cost.Keeps fun(atom: scev.formula.Atom): any

---@param p scev.formula.Polynomial
---@param keeps scev.cost.Keeps
---@return boolean
function estimate.is_kept(p, keeps)
  local leaves = p.shape.leaves
  for index = 1, #leaves do
    if not keeps(leaves[index]) then
      return false
    end
  end
  return true
end
local is_kept = estimate.is_kept

---A value that is at least `p`, and that is never negative where the facts hold.
---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@return scev.formula.Polynomial
function estimate.natural(p, facts)
  return prove.holds(facts, p) and p or prove.holds(facts, -p) and ZERO or atoms.max(0, p)
end

---The best that the linear part of the facts says of `p`.
---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@param keeps scev.cost.Keeps
---@return scev.formula.Polynomial?
local function projected(p, facts, keeps)
  if not p.shape.is_whole then
    return nil
  end
  local scale, bounds = p:content(), {}
  local implied = prove.project(facts, function(monomial)
    return monomial == BOUNDED.monomial or is_kept(polynomial.term(monomial, 1), keeps)
  end, p:over(scale) - BOUNDED.polynomial)
  for _, row in ipairs(implied) do
    local coefficient = row.terms[BOUNDED.monomial]
    if row:constant() and row:offset() < 0 then
      return ZERO
    elseif coefficient and coefficient < 0 then
      local rest = row - BOUNDED.polynomial * coefficient
      bounds[#bounds + 1] = atoms.floor(rest, -polynomial.of(coefficient)) * scale
    end
  end
  table.sort(bounds, function(a, b)
    return #a:key() < #b:key() or #a:key() == #b:key() and a:key() < b:key()
  end)
  return bounds[1]
    and atoms.extremum("min", { table.unpack(bounds, 1, math.min(#bounds, MOST_OPERANDS)) })
end

---Whether all that must go is variables, floors and powers, and there is a power. A fact such as
---`2^k < n` then says more than a bound of the exponent does.
---@param p scev.formula.Polynomial
---@param keeps scev.cost.Keeps
---@return boolean
local function has_free_power(p, keeps)
  local found = false
  for _, atom in ipairs(p:atoms()) do
    if atom.base and not is_kept(atom.polynomial, keeps) then
      if atom.kind ~= "power" then
        return false
      end
      found = true
    end
  end
  return found
end

local above

---An upper bound of an atom's magnitude, and whether the atom is never negative.
---@param atom scev.formula.Atom
---@param facts scev.formula.Conditions
---@param keeps scev.cost.Keeps
---@param depth integer
---@return scev.formula.Polynomial?
local function magnitude(atom, facts, keeps, depth)
  local x, kind = atom.polynomial, atom.kind
  if (kind == "log" or kind == "root" or kind == "power") and not is_kept(x, keeps) then
    local sign = kind == "power" and atom.base < 1 and -1 or 1
    local inner = above(atom.operands[1] * sign, facts, keeps, depth + 1)
    return inner and atoms[kind](atom.base, inner * sign)
  end
  local high = above(x, facts, keeps, depth + 1)
  if not high or prove.holds(facts, x) then
    return high
  end
  local low = above(-x, facts, keeps, depth + 1)
  return low and atoms.max(high, low)
end

---Bounds the terms that isl cannot relate to their variables, factor by factor.
---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@param keeps scev.cost.Keeps
---@param depth integer
---@param products boolean whether products too, or only logarithms, roots and powers
---@return scev.formula.Polynomial?
local function linearised(p, facts, keeps, depth, products)
  local result = ZERO
  for _, monomial in ipairs(p:monomials()) do
    local term, is_curved, is_natural = polynomial.term(monomial, p.terms[monomial]), false, true
    for _, atom in ipairs(is_kept(term, keeps) and {} or monomial) do
      is_curved = is_curved or atom.base ~= nil or products and monomial.degree > 1
    end
    for _, atom in ipairs(is_curved and monomial or {}) do
      is_natural = is_natural
        and (monomial.powers[atom] % 2 == 0 or prove.holds(facts, atom.polynomial))
    end
    if is_curved and not (is_natural and p.terms[monomial] < 0) then
      term = polynomial.of(p.terms[monomial]) * (p.terms[monomial] < 0 and -1 or 1)
      for _, atom in ipairs(monomial) do
        local size = magnitude(atom, facts, keeps, depth)
        if not size then
          return nil
        end
        term = term * size:power(monomial.powers[atom])
      end
    elseif is_curved then
      term = ZERO
    end
    result = result + term
  end
  return result
end

---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@param keeps scev.cost.Keeps
---@param depth integer
---@return scev.formula.Polynomial?
function above(p, facts, keeps, depth)
  if is_kept(p, keeps) or depth > DEEPEST then
    return depth <= DEEPEST and p or nil
  end
  local pieces = cases.split({ conditions = {}, value = p }, facts, function(atom)
    return not is_kept(atom.polynomial, keeps)
  end)
  local bounds = {}
  for index, piece in ipairs(pieces) do
    local known = conditions.both(facts, piece.conditions)
    bounds[index] = has_free_power(piece.value, keeps) and projected(piece.value, known, keeps)
      or nil
    for _, products in ipairs { false, true } do
      local linear = not bounds[index] and linearised(piece.value, known, keeps, depth, products)
      if linear and (not products or linear ~= piece.value) then
        bounds[index] = is_kept(linear, keeps) and linear or projected(linear, known, keeps)
      end
    end
    if not bounds[index] then
      return nil
    end
  end
  return bounds[1] and atoms.extremum("max", bounds) or ZERO
end

---A value in the kept variables that is at least `p` wherever the facts hold.
---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@param keeps scev.cost.Keeps
---@return scev.formula.Polynomial?
function estimate.above(p, facts, keeps)
  return above(p, facts, keeps, 0)
end

return estimate
