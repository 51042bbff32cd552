-- The points of a sum as nested ranges, as one would write them under summation signs.

local atoms = require "scev.formula.atoms"
local cases = require "scev.formula.cases"
local conditions = require "scev.formula.conditions"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local solve = require "scev.cost.sum.solve"

---@class (private) scev.cost.Level
---@field v scev.formula.Atom
---@field low scev.formula.Polynomial
---@field high scev.formula.Polynomial

---Takes the conditions that bound a variable out of the list. A bound that all the conditions imply
---is left out, if there is another on its side.
---@param list scev.formula.Conditions without the inner variables
---@param v scev.formula.Atom
---@param drop fun(condition: scev.formula.Polynomial): boolean whether the others imply it
---@param facts scev.formula.Conditions
---@return scev.cost.Level?
local function take_level(list, v, drop, facts)
  local sides, known =
    { lower = { v.natural and { bound = polynomial.ZERO } or nil }, upper = {} },
    conditions.both(facts, list)
  for index = #list, 1, -1 do
    local side, bound = nil, nil
    if list[index]:mentions(v) then
      side, bound = solve.bound(list[index], v, known)
    end
    if side then
      table.insert(sides[side], { bound = bound, condition = table.remove(list, index) })
    end
  end
  local bounds = { lower = {}, upper = {} }
  for _, name in ipairs { "lower", "upper" } do
    for index, own in ipairs(sides[name]) do
      local is_last = index == #sides[name] and not bounds[name][1]
      bounds[name][#bounds[name] + 1] = (is_last or not own.condition or not drop(own.condition))
          and own.bound
        or nil
    end
  end
  return bounds.lower[1]
    and bounds.upper[1]
    and {
      v = v,
      low = atoms.extremum("max", bounds.lower),
      high = atoms.extremum("min", bounds.upper),
    }
end

---@param piece scev.formula.Piece
---@param variables scev.formula.Atom[] the outermost first
---@param facts scev.formula.Conditions
---@return scev.cost.Level[] levels
---@return scev.formula.Conditions? others nil if a variable has no range of its own
return function(piece, variables, facts)
  local known = conditions.both(facts, piece.conditions)
  local counting = conditions.map(piece.conditions, function(condition)
    return cases.decide(condition, known)
  end) or piece.conditions
  local list, levels = { table.unpack(counting) }, {}
  local function drop(condition)
    local others = {}
    for _, other in ipairs(counting) do
      others[#others + 1] = not rawequal(other, condition) and other or nil
    end
    local is_implied = prove.holds(conditions.both(facts, others), condition)
    counting = is_implied and others or counting
    return is_implied
  end
  for index = #variables, 1, -1 do
    levels[index] = take_level(list, variables[index], drop, facts)
    if not levels[index] then
      return {}, nil
    end
  end
  local others = {}
  for _, condition in ipairs(list) do
    others[#others + 1] = not drop(condition) and condition or nil
  end
  return levels, others
end
