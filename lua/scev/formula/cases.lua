-- Takes a formula apart into cases.

local axioms = require "scev.formula.axioms"
local conditions = require "scev.formula.conditions"
local prove = require "scev.formula.prove"
local quota = require "scev.formula.quota"

local cases = {}

-- A case that is so narrow is compared with its neighbour point by point.
local THIN = 3

--- A value where the conditions hold, and 0 elsewhere.
---@class (private) scev.formula.Piece
---@field conditions scev.formula.Conditions
---@field value scev.formula.Polynomial

---@param piece scev.formula.Piece
---@param atom scev.formula.Atom
---@param value scev.formula.Polynomial
---@return scev.formula.Piece? piece nil if a condition becomes plainly false
function cases.substitute(piece, atom, value)
  local list = conditions.map(piece.conditions, function(condition)
    return condition:substitute(atom, value)
  end)
  return list and { conditions = list, value = piece.value:substitute(atom, value) }
end

---@param piece scev.formula.Piece
---@param wanted? fun(atom: scev.formula.Atom): boolean
---@return scev.formula.Atom?
local function outermost_piecewise(piece, wanted)
  for index = 1, #piece.conditions + 1 do
    local list = (piece.conditions[index] or piece.value):atoms()
    for place = #list, 1, -1 do
      if conditions.PIECEWISE[list[place].kind] and (not wanted or wanted(list[place])) then
        return list[place]
      end
    end
  end
end

---Disjoint pieces without maxima, minima and choices, or without those that are wanted.
---@param piece scev.formula.Piece
---@param facts scev.formula.Conditions
---@param wanted? fun(atom: scev.formula.Atom): boolean
---@param list? scev.formula.Piece[] to add them to
---@return scev.formula.Piece[]
function cases.split(piece, facts, wanted, list)
  list = list or {}
  local atom = outermost_piecewise(piece, wanted)
  list[#list + 1] = not atom and piece or nil
  for _, case in ipairs(atom and axioms.alternatives(atom) or {}) do
    quota.spend(4)
    local part = cases.substitute(piece, atom --[[@as scev.formula.Atom]], case.value)
    local tests = part and conditions.join(part.conditions, case.conditions)
    if part and tests and prove.possible(tests, facts) then
      cases.split({ conditions = tests, value = part.value }, facts, wanted, list)
    end
  end
  return list
end

---The formula with each maximum, minimum and choice that the facts decide.
---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@return scev.formula.Polynomial
function cases.decide(p, facts)
  return p:map(function(atom)
    local only
    for _, case in ipairs(axioms.alternatives(atom) or {}) do
      if prove.possible(conditions.join({}, case.conditions), facts) then
        only = (only == nil or only == case.value) and case.value
      end
    end
    if not only and (atom.kind == "max" or atom.kind == "min") and #atom.operands == 2 then
      local a, b = atom.operands[1], atom.operands[2]
      only = prove.holds(facts, atom.kind == "max" and b - a or a - b) and b
    end
    return only and cases.decide(only, facts) or nil
  end)
end

---A variable that occurs once in the condition, times 1 or -1, and its value where the condition
---has the given value.
---@param condition scev.formula.Polynomial
---@param value integer
---@return scev.formula.Atom?
---@return scev.formula.Polynomial?
local function solved(condition, value)
  for _, monomial in ipairs(condition:monomials()) do
    local sign, atom = condition.terms[monomial], monomial[1]
    if monomial.degree == 1 and atom.kind == "variable" and (sign == 1 or sign == -1) then
      local solution = atom.polynomial:plus(condition - value, -sign)
      if not solution:mentions(atom) then
        return atom, solution
      end
    end
  end
end

---Whether the piece is 0 throughout, which is seen where it lies on a few hyperplanes.
---@param piece scev.formula.Piece?
---@param facts scev.formula.Conditions
---@return boolean
function cases.vanishes(piece, facts)
  if not piece or piece.value:constant() == 0 then
    return true
  end
  local known = conditions.both(facts, piece.conditions)
  if piece.value:constant() or not prove.possible(known) then
    return not prove.possible(known)
  end
  for _, condition in ipairs(known) do
    if solved(condition, 0) and prove.holds(known, THIN - 1 - condition) then
      for value = 0, THIN - 1 do
        local slice = { conditions = known, value = piece.value }
        local x, solution = solved(condition, value)
        if not (x and solution and cases.vanishes(cases.substitute(slice, x, solution), {})) then
          return false
        end
      end
      return true
    end
  end
  return piece.value:monomials()[1].degree == 1
    and prove.holds(known, piece.value)
    and prove.holds(known, -piece.value)
end

return cases
