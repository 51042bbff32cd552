-- The least and the greatest value of a formula, from those of its variables.

local atoms = require "scev.formula.atoms"
local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational

local add, multiply = rational.add, rational.multiply

local interval = {}

---@alias (private) scev.formula.Interval { [1]: scev.Rational, [2]: scev.Rational }
---@alias (private) scev.formula.Ranges fun(atom: scev.formula.Atom): scev.formula.Interval?

---The values of an integer type.
---@param width integer
---@param signed boolean
---@return scev.formula.Interval
function interval.of_type(width, signed)
  local size = rational.power(2, signed and width - 1 or width)
  return { signed and multiply(size, -1) or 0, add(size, -1) }
end

---A `scev.Number` as a rational.
---@param number scev.Number?
---@return scev.Rational?
function interval.number(number)
  return math.type(number) and number or rational.from_digits(number --[[@as string]])
end

---@param a scev.formula.Interval
---@param b scev.formula.Interval
---@param operation fun(x: scev.Rational, y: scev.Rational): scev.Rational
---@return scev.formula.Interval
local function corners(a, b, operation)
  local list = {}
  for index = 0, 3 do
    list[index + 1] = operation(a[index // 2 + 1], b[index % 2 + 1])
  end
  table.sort(list)
  return { list[1], list[4] }
end

---@param atom scev.formula.Atom
---@param ranges scev.formula.Ranges
---@return scev.formula.Interval?
local function of_operation(atom, ranges)
  local parts, kind = {}, atom.kind
  for index = 1, kind == "choice" and 2 or #atom.operands do
    parts[index] = interval.of(atom.operands[index], ranges)
    if not parts[index] then
      return nil
    end
  end
  local a, b = parts[1], parts[2]
  if kind == "floor" then
    -- A divisor that is never negative is at least 1 wherever the quotient has a value.
    return b[1] >= 0
        and b[2] >= 1
        and corners(a, { b[1] == 0 and 1 or b[1], b[2] }, function(x, y)
          return rational.floor(rational.divide(x, y))
        end)
      or nil
  elseif kind == "log" or kind == "root" or kind == "power" then
    local is_tiny = kind == "power" and atom.base > 1 and a[1] < 0
    local low = is_tiny and 0 or atoms[kind](atom.base, polynomial.of(a[1])):constant()
    local high = atoms[kind](atom.base, polynomial.of(a[2])):constant()
    return low and high and (low <= high and { low, high } or { high, low })
  end
  for index = 2, #parts do
    b = parts[index]
    local low = (b[1] > a[1]) == (kind == "max") and b[1] or a[1]
    a = { low, (b[2] < a[2]) == (kind == "min") and b[2] or a[2] }
  end
  return (kind == "max" or kind == "min" or kind == "choice") and a or nil
end

---@param p scev.formula.Polynomial
---@param ranges scev.formula.Ranges of the variables, and of any other atom that has a known one
---@return scev.formula.Interval? interval nil if a variable has none
function interval.of(p, ranges)
  local low, high = 0, 0
  for monomial, coefficient in pairs(p.terms) do
    local term = { coefficient, coefficient }
    for _, atom in ipairs(monomial) do
      local range = ranges(atom) or of_operation(atom, ranges)
      if not range then
        return nil
      end
      for _ = 1, monomial.powers[atom] do
        term = corners(term, range, multiply)
      end
    end
    low, high = add(low, term[1]), add(high, term[2])
  end
  return { low, high }
end

return interval
