-- Decides whether two expressions are the same polynomial modulo 2^w.
--
-- The variables are the loops' iteration numbers and the atoms: the parts that are no sum, product,
-- constant power, truncation or recurrence. The difference of the two sides takes whole values, so
-- it is a sum of products of binomials C(x, j). By Newton's formula, each coefficient is an integer
-- combination of its values at the points whose coordinates add up to at most its degree. If it is
-- 0 modulo 2^w at those points, it is so everywhere.
local points = require "scev.equivalence.points"

local MAX_DEGREE, MAX_STEPS = 20, 200000

---@class (private) scev.equivalence.Identity
---@field steps integer
---@field atoms scev.Expr[] no two of which are known to be equal
---@field equal_to table<scev.Expr, scev.Expr> for each atom, one of those
local Identity = {}
Identity.__index = Identity

local IS_SYMMETRIC = { smax = true, smin = true, umax = true, umin = true }

---@param e scev.Expr
---@return integer? # the exponent, if it is a small constant power
local function exponent_of(e)
  local exponent = e.kind == "pow" and e.operands[2].unsigned --[[@as integer]]
  return math.type(exponent) == "integer" and exponent <= MAX_DEGREE and exponent or nil
end

---@param e scev.Expr
---@return boolean
local function is_atom(e)
  local kind = e.kind
  return not (
    kind == "constant"
    or kind == "add"
    or kind == "mul"
    or kind == "trunc"
    or kind == "rec"
    or exponent_of(e)
  )
end

---Whether two atoms are the same operation on equal operands.
---@param a scev.Expr
---@param b scev.Expr
---@return boolean
function Identity:are_congruent(a, b)
  local ours, theirs = a.operands, b.operands
  if
    a.kind ~= b.kind
    or a.type ~= b.type
    or a.comparison ~= b.comparison
    or a.loop ~= b.loop
    or #ours ~= #theirs
    or #ours == 0
    or a.kind == "no_wrap"
  then
    return false
  end
  for _, operand in ipairs(ours) do
    local match
    for index = 1, IS_SYMMETRIC[a.kind] and #theirs or 1 do
      match = match or self:holds(operand, theirs[index]) and index
    end
    if not match then
      return false
    end
    table.remove(theirs, match)
  end
  return true
end

---@param atom scev.Expr
---@return scev.Expr
function Identity:variable_of(atom)
  if not self.equal_to[atom] then
    self.equal_to[atom] = atom
    for index = 1, #self.atoms do
      if self:are_congruent(atom, self.atoms[index]) then
        self.equal_to[atom] = self.atoms[index]
        return self.atoms[index]
      end
    end
    table.insert(self.atoms, atom)
  end
  return self.equal_to[atom]
end

---Gives each variable its position in a point.
---@param e scev.Expr
---@param positions table with the number of variables as `count`
---@return integer degree
function Identity:measure(e, positions)
  local variable = is_atom(e) and self:variable_of(e) or e.kind == "rec" and e.loop
  if variable and not positions[variable] then
    positions.count = positions.count + 1
    positions[variable] = positions.count
  end
  local degree = is_atom(e) and 1 or 0
  for index, operand in ipairs(is_atom(e) and {} or e.operands) do
    local part = self:measure(operand, positions) + (e.kind == "rec" and index - 1 or 0)
    degree = e.kind == "mul" and degree + part or math.max(degree, part)
  end
  return math.min(degree * (exponent_of(e) or 1), MAX_DEGREE + 1)
end

---Modulo 2^64, as Lua's integers are. Truncation keeps sums and products, so it can wait.
---@param e scev.Expr
---@param positions table
---@param point integer[]
---@return integer
function Identity:value(e, positions, point)
  self.steps = self.steps + 1
  if is_atom(e) then
    return point[positions[self.equal_to[e]]]
  elseif e.kind == "constant" then
    return e:resize(64).value --[[@as integer]]
  end
  local operands, exponent = e.operands, exponent_of(e)
  local result, binomial = (e.kind == "mul" or exponent) and 1 or 0, 1
  for index = 1, exponent or #operands do
    local value = self:value(operands[exponent and 1 or index], positions, point)
    result = (e.kind == "mul" or exponent) and result * value or result + binomial * value
    if e.kind == "rec" then
      binomial = binomial * (point[positions[e.loop]] - index + 1) // index
    end
  end
  return result
end

---@param a scev.Expr
---@param b scev.Expr
---@return boolean
function Identity:holds(a, b)
  self.steps = self.steps + a.size + b.size
  if a == b or a.type ~= b.type or a.width > 64 or self.steps > MAX_STEPS then
    return a == b
  end
  local positions = { count = 0 }
  local degree = math.max(self:measure(a, positions), self:measure(b, positions))
  for point in points(positions.count, degree) do
    local gap = self:value(a, positions, point) - self:value(b, positions, point)
    if gap << (64 - a.width) ~= 0 or degree > MAX_DEGREE or self.steps > MAX_STEPS then
      return false
    end
  end
  return true
end

---@param a scev.Expr
---@param b scev.Expr
---@return boolean proved
return function(a, b)
  local identity = setmetatable({ steps = 0, atoms = {}, equal_to = {} }, Identity)
  return identity:holds(a:canonical(), b:canonical())
end
