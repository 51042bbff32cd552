-- A condition as a lower or an upper bound of one variable.

local atoms = require "scev.formula.atoms"
local conditions = require "scev.formula.conditions"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local rational = require("scev.core").rational

local solve = {}

---For `room - scale*base^v >= 0`.
---@param condition scev.formula.Polynomial
---@param v scev.formula.Atom
---@param facts scev.formula.Conditions
---@return scev.formula.Polynomial?
local function exponential(condition, v, facts)
  for _, atom in ipairs(v.natural and condition:atoms() or {}) do
    if atom.kind == "power" and atom.base > 1 and atom.operands[1]:as_atom() == v then
      local coefficients, degree = condition:by_powers(atom)
      local room, scale = coefficients[0], -coefficients[degree]
      local is_pure = degree > 0 and condition == room - scale * atom.polynomial:power(degree)
      if
        is_pure
        and not (room:mentions(v) or scale:mentions(v))
        and prove.holds(facts, scale - 1)
      then
        return atoms.log(rational.power(atom.base, degree), atoms.floor(room, scale) + 1) - 1
      end
    end
  end
end

---For `room - scale*(v - centre)^degree >= 0`, where `v` is not below the centre. A quadratic
---gets that form by completing its square.
---@param coefficients table<integer, scev.formula.Polynomial>
---@param degree integer
---@param v scev.formula.Atom
---@param facts scev.formula.Conditions
---@return scev.formula.Polynomial?
local function curved(coefficients, degree, v, facts)
  local scale = (-coefficients[degree]):constant()
  if not (scale and scale > 0) then
    return nil
  end
  local centre = coefficients[degree - 1]:over(rational.multiply(scale, degree))
  local stretch = rational.denominator(centre:content())
  local distance, whole = (v.polynomial - centre) * stretch, polynomial.ZERO
  for power, coefficient in pairs(coefficients) do
    whole = whole + coefficient * v.polynomial:power(power)
  end
  local room = whole:over(scale) * rational.power(stretch, degree) + distance:power(degree)
  if room:mentions(v) or not prove.holds(facts, distance) then
    return nil
  end
  local root = atoms.root(degree, atoms.floor(room))
  root = prove.holds(facts, distance - 1) and root
    or conditions.choice({ room }, root, -polynomial.ONE)
  return atoms.floor(root + centre * stretch, stretch)
end

---The greatest `v` that satisfies a condition which holds up to there, and not beyond.
---@param condition scev.formula.Polynomial
---@param v scev.formula.Atom
---@param facts scev.formula.Conditions
---@return scev.formula.Polynomial?
local function greatest(condition, v, facts)
  local coefficients, degree = condition:by_powers(v)
  for _, coefficient in pairs(coefficients) do
    if coefficient:mentions(v) then
      return exponential(condition, v, facts)
    end
  end
  if degree > 1 then
    return curved(coefficients, degree, v, facts)
  end
  local divisor = degree == 1 and -coefficients[1]
  return divisor and prove.holds(facts, divisor - 1) and atoms.floor(coefficients[0], divisor)
    or nil
end

---Where the facts hold, the condition says the same as `v <= bound` or as `v >= bound`.
---@param condition scev.formula.Polynomial
---@param v scev.formula.Atom
---@param facts scev.formula.Conditions
---@return ("upper"|"lower")? side
---@return scev.formula.Polynomial? bound
function solve.bound(condition, v, facts)
  for _, atom in ipairs(condition:atoms()) do
    if atom.kind == "floor" and atom.inside[v] then
      local plain = conditions.of(condition, function(divisor)
        return prove.holds(facts, divisor - 1)
      end)
      condition = type(plain) == "table" and plain or condition
    end
  end
  local high = greatest(condition, v, facts)
  if high then
    return "upper", high
  end
  high = greatest(-1 - condition, v, facts)
  return high and "lower", high and high + 1
end

return solve
