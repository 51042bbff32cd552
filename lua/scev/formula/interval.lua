-- The least and the greatest value of a formula, from those of its variables.

local atoms = require "scev.formula.atoms"
local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational

local add, multiply = rational.add, rational.multiply

local interval = {}

---@alias (private) scev.formula.Interval { [1]: scev.Rational, [2]: scev.Rational }
---@alias (private) scev.formula.Ranges fun(atom: scev.formula.Atom): scev.formula.Interval?

---@type table<boolean, table<integer, scev.formula.Interval>>
local types = { [true] = {}, [false] = {} }

---The values of an integer type.
---@param width integer
---@param signed boolean
---@return scev.formula.Interval
function interval.of_type(width, signed)
  local known = types[signed or false]
  if not known[width] then
    local size = rational.power(2, signed and width - 1 or width)
    known[width] = { signed and multiply(size, -1) or 0, add(size, -1) }
  end
  return known[width]
end

---How many values an integer type has.
---@param width integer
---@return scev.Rational
function interval.size(width)
  return add(interval.of_type(width, false)[2], 1)
end

---A `scev.Number` as a rational.
---@param number scev.Number?
---@return scev.Rational?
function interval.number(number)
  return math.type(number) and number or rational.from_digits(number --[[@as string]])
end

---The least and the greatest result of an operation that is monotonic in each operand.
---@param operation fun(x: scev.Rational, y: scev.Rational): scev.Rational
---@param low scev.Rational
---@param high scev.Rational
---@param first scev.Rational the ends of the second operand
---@param last scev.Rational
---@return scev.Rational
---@return scev.Rational
local function corners(operation, low, high, first, last)
  local a, b = operation(low, first), operation(high, first)
  if b < a then
    a, b = b, a
  end
  if first == last then
    return a, b
  end
  local c, d = corners(operation, low, high, last, last)
  return c < a and c or a, d > b and d or b
end

local ends_of

---@param atom scev.formula.Atom
---@param low scev.Rational of its operand
---@param high scev.Rational
---@return scev.Rational? low
---@return scev.Rational? high
local function of_monotonic(atom, low, high)
  local kind = atom.kind
  local is_tiny = kind == "power" and atom.base > 1 and low < 0
  low = is_tiny and 0 or atoms[kind](atom.base, polynomial.of(low)):constant()
  high = atoms[kind](atom.base, polynomial.of(high)):constant()
  if low and high then
    return low < high and low or high, low < high and high or low
  end
end

---@param atom scev.formula.Atom
---@param ranges scev.formula.Ranges
---@return scev.Rational? low
---@return scev.Rational? high
local function of_atom(atom, ranges)
  local range, kind, operands = ranges(atom), atom.kind, atom.operands
  if range then
    return range[1], range[2]
  elseif kind == "variable" or kind == "wrap" then
    return nil
  end
  local low, high = ends_of(operands[1], ranges)
  if not low then
    return nil
  elseif atom.base then
    return of_monotonic(atom, low, high)
  end
  for index = 2, kind == "choice" and 2 or #operands do
    local first, last = ends_of(operands[index], ranges)
    if not first or kind == "floor" and not (first >= 0 and last >= 1) then
      return nil
    elseif kind == "floor" then
      -- A divisor that is never negative is at least 1 wherever the quotient has a value.
      return corners(rational.divide_down, low, high, first == 0 and 1 or first, last)
    end
    low = (first > low) == (kind == "max") and first or low
    high = (last < high) == (kind == "min") and last or high
  end
  return low, high
end

---@param p scev.formula.Polynomial
---@param ranges scev.formula.Ranges
---@return scev.Rational? low
---@return scev.Rational? high
function ends_of(p, ranges)
  local low, high = p[1], p[1]
  for place = 2, #p, 2 do
    local monomial, least, most = p[place], p[place + 1], p[place + 1]
    for index = 1, #monomial do
      local atom = monomial[index]
      local first, last = of_atom(atom, ranges)
      if not first then
        return nil
      end
      for _ = 1, monomial.powers[atom] do
        least, most = corners(multiply, first, last, least, most)
      end
    end
    low, high = add(low, least), add(high, most)
  end
  return low, high
end

---@param p scev.formula.Polynomial
---@param ranges scev.formula.Ranges of the variables, and of any other atom that has a known one
---@return scev.formula.Interval? interval nil if a variable has none
function interval.of(p, ranges)
  local low, high = ends_of(p, ranges)
  return low and { low, high }
end

return interval
