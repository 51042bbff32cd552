-- How far apart the accesses of two classes with one base are.
--
-- A relation has a level. The loops above it are in the same iteration for both accesses, and the
-- loop at it is in a later one for the second; the level below the common loops is that of a single
-- iteration. What may have changed by the time of the second access has a copy.

local polynomial = require "scev.nest.polynomial"
local products = require "scev.nest.products"
local sets = require "scev.sets"

---One or two loops. What varies in one of them has a copy.
---@class (private) scev.dependence.Changing
---@field [integer] scev.Loop
---@field copies table<string, string|false>
---@field later table<scev.isl.Set, scev.isl.Set> sets with the copies in them

---@class (private) scev.dependence.Relation
---@field model scev.nest.Model
---@field first scev.dependence.Class
---@field second scev.dependence.Class
---@field level integer
---@field common integer how many loops are around both
---@field changing scev.dependence.Changing
---@field distances table<integer, scev.nest.Variable> by depth, from the level on
---@field reason? string why nothing is known
---@field gap scev.nest.Polynomial the second class's offset less the first's
---@field wrapping? scev.nest.Polynomial a part of the gap that is right only modulo 2^w
---@field modulus integer divides every value of the gap
---@field low number bounds of the gap
---@field high number
---@field known table what has been derived from it
local Relation = {}
Relation.__index = Relation

---@param a scev.Loop[]
---@param b scev.Loop[]
---@return integer
function Relation.common_depth(a, b)
  local depth = 0
  while a[depth + 1] and a[depth + 1] == b[depth + 1] do
    depth = depth + 1
  end
  return depth
end

---@param name string of a variable or a product
---@return boolean
function Relation:changes(name)
  local variables, changing = self.model.variables, self.changing
  return changing[1] ~= nil
    and (
      variables:varies(name, changing[1])
      or changing[2] ~= nil and variables:varies(name, changing[2])
    )
end

---The name that a variable or a product has at the time of the second access, if that is another.
---@param name string
---@return string|false
function Relation:copy_of(name)
  local copies = self.changing.copies
  if copies[name] == nil then
    copies[name] = self:changes(name) and next(self:copied { [name] = 1 })
  end
  return copies[name]
end

---The depth of the outermost loop in which the conditions of the two accesses may differ.
---@return integer
function Relation:shared_depth()
  return math.max(math.min(self.level, self.common), 1)
end

---A polynomial as it is at the time of the second access.
---@param p scev.nest.Polynomial
---@return scev.nest.Polynomial
function Relation:copied(p)
  local variables = self.model.variables
  return variables:rewrite(p, function(variable, operand)
    return not operand and self:changes(variable.name) and { [variables:copy(variable).name] = 1 }
      or nil
  end)
end

---The same, with each common loop's later iteration as the earlier one plus a distance.
---@param p scev.nest.Polynomial
---@return scev.nest.Polynomial
function Relation:later(p)
  local variables = self.model.variables
  return polynomial.substitute(self:copied(p), function(name)
    local original = variables.named[name].original
    local depth = original and original.loop and original.loop.depth
    ---@cast original -?
    if depth and depth <= self.common and self.first.loops[depth] == original.loop then
      return { [original.name] = 1, [self.distances[depth].name] = 1 }
    end
  end)
end

---The offset modulo 2^w, in which a wrap of that width does nothing.
---@param variables scev.nest.Variables
---@param class scev.dependence.Class
---@return scev.nest.Polynomial
function Relation.modular(variables, class)
  return polynomial.substitute(class.offset, function(name)
    local variable = variables.named[name]
    return variable.kind == "wrap" and variable.width >= class.base.width and variable.parts[1]
      or nil
  end)
end

---Whether an access runs on every iteration of its loops from a depth on, with constant steps. It
---then stays within one object, which is smaller than half the address space, so that its steps
---add up without wrapping.
---@param model scev.nest.Model
---@param class scev.dependence.Class
---@param from integer
---@return boolean
function Relation.walks(model, class, from)
  local variables, outermost = model.variables, class.loops[from]
  for depth = from, #class.loops do
    if model.flow.irreducible or not model.flow:always_runs(class.block, class.loops[depth]) then
      return false
    end
  end
  for monomial, coefficient in pairs(outermost and Relation.modular(variables, class) or {}) do
    local variable = variables.named[monomial]
    local is_step = variable
      and variable.kind == "iteration"
      and math.abs(coefficient) < 2 ^ (class.base.width - 2)
    if not is_step and variables:varies(monomial, outermost) then
      return false
    end
  end
  -- An access of no bytes may be anywhere.
  for monomial in pairs(outermost and class.length or {}) do
    if variables:varies(monomial, outermost) then
      return false
    end
  end
  return not outermost or not variables:value(class.base).varying[outermost]
end

---@param name string
---@return boolean
function Relation:is_moving(name)
  return self:changes(name) or self.model.variables.named[name].kind == "distance"
end

---Whether the gap has a value that changes and is no iteration number.
---@return boolean
function Relation:reads_data()
  for name in pairs(self.model.variables:leaves(self.gap, {})) do
    if self.model.variables.named[name].expr and self:changes(name) then
      return true
    end
  end
  return false
end

function Relation:find_gap()
  local variables, first, second = self.model.variables, self.first, self.second
  local a, b = Relation.modular(variables, first), Relation.modular(variables, second)
  local is_exact = first.exact and second.exact
  local walk = not (is_exact and a == first.offset and b == second.offset)
    and Relation.walks(self.model, first, self.level)
    and Relation.walks(self.model, second, self.level)
  if is_exact and not walk then
    a, b = assert(first.offset), assert(second.offset)
  end
  self.gap = polynomial.add(self:later(b), a, -1)
  local wrapping = not is_exact and self.gap or nil
  if walk then
    wrapping = products.weights(self.gap, function(name)
      return not variables.named[name].expr
        and not variables.named[name].parts
        and self:is_moving(name)
    end)[""] or {}
  end
  local low, high = variables:interval(wrapping or {})
  local width = first.base.width
  self.modulus = polynomial.gcd(polynomial.content(self.gap), self.gap[""] or 0)
  self.low, self.high = variables:interval(self.gap)
  if wrapping and (math.max(-low, high) >= 2 ^ (width - 2) or width < 64) then
    self.wrapping, self.modulus = wrapping, polynomial.gcd(self.modulus, 1 << math.min(width, 62))
    self.low, self.high = -math.huge, math.huge
  end
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@param is_forward boolean
---@return scev.nest.Variable
local function distance_in(model, loop, is_forward)
  local name, variables = (is_forward and "#+" or "#~") .. loop.name, model.variables
  local most = variables:iteration(loop).greatest
  return variables.named[name]
    or variables:add_leaf {
      name = name,
      kind = "distance",
      least = is_forward and 1 or most and (math.type(most) and -most or "-" .. most),
      greatest = most,
    }
end

---The loops of two accesses at a level. Relations share them, and with them the copies.
---@param model scev.nest.Model
---@param first scev.Loop?
---@param second scev.Loop?
---@return scev.dependence.Changing
local function changing_in(model, first, second)
  local key = ("changing %p %p"):format(first, second)
  model.known[key] = model.known[key]
    or { first or second, first and first ~= second and second or nil, copies = {}, later = {} }
  return model.known[key]
end

---@param model scev.nest.Model
---@param first scev.dependence.Class
---@param second scev.dependence.Class
---@param level integer
---@return scev.dependence.Relation
function Relation.of(model, first, second, level)
  local known, key = model.known, (first.id << 24 | second.id) << 12 | level
  known.relations = known.relations or {}
  if known.relations[key] then
    return known.relations[key]
  end
  local common = Relation.common_depth(first.loops, second.loops)
  local self = { model = model, first = first, second = second, level = level, common = common }
  self.distances, self.known = {}, {}
  self.changing = changing_in(model, first.loops[level], second.loops[level])
  setmetatable(self, Relation)
  for depth = level, common do
    self.distances[depth] = distance_in(model, first.loops[depth], depth == level)
  end
  if
    self:changes(model.variables:value(first.base).name)
    or level > common and model.flow.irreducible
  then
    self.reason = "pointer"
  elseif not first.offset or not second.offset then
    self.reason = "subscript"
  elseif select("#", sets.attempt(self.find_gap, self)) > 0 then
    self.reason = sets.LIMIT
  end
  known.relations[key] = self
  return self
end

---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return scev.nest.Polynomial
function Relation:gap_between(a, b)
  local shift, wrapping = b.constant - a.constant, self.wrapping
  if not wrapping then
    return polynomial.shift(self.gap, shift)
  end
  local wrapped =
    self.model.variables:wrap(polynomial.shift(wrapping, shift), self.first.base.width, "signed")
  return polynomial.add(polynomial.add(self.gap, wrapping, -1), wrapped)
end

return Relation
