-- When the accesses of two classes with one base touch the same byte.
--
-- A relation has a level. The loops above it are in the same iteration for both accesses, and the
-- loop at it is in a later one for the second; the level below the common loops is that of a single
-- iteration. What may have changed by the time of the second access has a copy.

local polynomial = require "scev.nest.polynomial"
local products = require "scev.nest.products"
local sets = require "scev.sets"

---@class (private) scev.dependence.Relation
---@field model scev.nest.Model
---@field first scev.dependence.Class
---@field second scev.dependence.Class
---@field level integer
---@field common integer how many loops are around both
---@field changing scev.Loop[] what varies in one of these has a copy
---@field distances table<integer, scev.nest.Variable> by depth, from the level on
---@field reason? string why nothing is known
---@field gap scev.nest.Polynomial the second class's offset less the first's
---@field wrapping? scev.nest.Polynomial a part of the gap that is right only modulo 2^w
---@field modulus integer divides every value of the gap
---@field low number bounds of the gap
---@field high number
---@field known table<string, scev.dependence.Meeting|false>
---@field instances? scev.isl.Set
local Relation = {}
Relation.__index = Relation

---How two accesses meet at one level.
---@class (private) scev.dependence.Meeting
---@field relation? scev.dependence.Relation
---@field direction string[]
---@field distance (integer|false)[]
---@field nearest integer the least distance at the level
---@field set? scev.isl.Set
---@field reason? string why it is assumed, and not computed

-- An unknown value with a range this wide can make any two addresses equal.
local WIDE = 2 ^ 24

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

---A polynomial as it is at the time of the second access.
---@param p scev.nest.Polynomial
---@return scev.nest.Polynomial
function Relation:later(p)
  local variables = self.model.variables
  p = variables:rewrite(p, function(variable, operand)
    return not operand and self:changes(variable.name) and { [variables:copy(variable).name] = 1 }
      or nil
  end)
  return polynomial.substitute(p, function(name)
    local original = variables.named[name].original
    local depth = original and original.loop and original.loop.depth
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

---Whether an access runs on every iteration, with constant steps. It then stays within one object,
---which is smaller than half the address space, so that its steps add up without wrapping.
---@param class scev.dependence.Class
---@param offset scev.nest.Polynomial
---@return boolean
function Relation:walks(class, offset)
  local model = self.model
  for depth = self.level, #class.loops do
    if model.flow.irreducible or not model.flow:always_runs(class.block, class.loops[depth]) then
      return false
    end
  end
  for monomial, coefficient in pairs(offset) do
    local variable = model.variables.named[monomial]
    local is_step = variable
      and variable.kind == "iteration"
      and math.abs(coefficient) < 2 ^ (class.base.width - 2)
    if not is_step and self:changes(monomial) then
      return false
    end
  end
  return true
end

---@param name string
---@return boolean
function Relation:is_moving(name)
  return self:changes(name) or self.model.variables.named[name].kind == "distance"
end

function Relation:find_gap()
  local variables, first, second = self.model.variables, self.first, self.second
  local a, b = Relation.modular(variables, first), Relation.modular(variables, second)
  local is_exact = first.exact and second.exact
  local walk = not (is_exact and a == first.offset and b == second.offset)
    and self:walks(first, a)
    and self:walks(second, b)
  if is_exact and not walk then
    a, b = first.offset, second.offset
  end
  self.gap = polynomial.add(self:later(b), a, -1)
  local wrapping = not is_exact and self.gap or nil
  if walk then
    wrapping = products.weights(self.gap, function(name)
      return self:is_moving(name)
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
  self.changing, self.distances, self.known = { first.loops[level] or second.loops[level] }, {}, {}
  self.changing[2] = level > common and first.loops[level] and second.loops[level] or nil
  known.relations[key] = setmetatable(self, Relation)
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
  return self
end

---A condition that does not vary in its loop may keep two blocks apart in all iterations.
---@param variables scev.nest.Variables
---@param factor scev.nest.Domain
---@return boolean
local function is_fixed_or_header(variables, factor)
  for name in pairs(factor.loop and not factor.is_header and factor.leaves or {}) do
    if variables.named[name].varying[factor.loop] then
      return false
    end
  end
  return factor.loop ~= nil
end

---@param model scev.nest.Model
---@param class scev.dependence.Class
---@param seeds table<string, true>
---@param is_whole? boolean whether every condition inside a loop is wanted
---@return scev.nest.Slice
---@return table<string, true> leaves
function Relation.slice(model, class, seeds, is_whole)
  return model.domains:slice(class.domain, seeds, function(factor)
    return is_whole and factor.loop or is_fixed_or_header(model.variables, factor)
  end)
end

---Where a class's subscripts are within their arrays.
---@param model scev.nest.Model
---@param class scev.dependence.Class
---@return scev.isl.Set
function Relation.within_arrays(model, class)
  if not class.within then
    local set = sets.all
    for _, subscript in ipairs(class.subscripts) do
      local index = model.forms:form(subscript.index)
      set = set & index:ge(0) & index:lt(subscript.length)
    end
    class.within = set
  end
  return class.within
end

---The pairs of iterations on which the two accesses run, in the order that the level says.
---@param is_whole? boolean
---@return scev.isl.Set
---@return boolean exact
function Relation:runs(is_whole)
  local model, variables, exact = self.model, self.model.variables, true
  local seeds = variables:leaves(self.second.offset, variables:leaves(self.first.offset, {}))
  local function domain_of(class)
    local set, is_exact = model.domains:set(
      (Relation.slice(model, class, variables:leaves(class.length or {}, seeds), is_whole))
    )
    exact = exact and is_exact
    return set & Relation.within_arrays(model, class)
  end
  local later, copies = domain_of(self.second), {}
  for _, name in ipairs(later:variables()) do
    local factors = polynomial.factors(name)
    for index, factor in ipairs(factors) do
      factors[index] = self:changes(factor) and variables:copy(variables.named[factor]).name
        or factor
    end
    copies[name] = polynomial.monomial(factors)
  end
  local set = domain_of(self.first) & later:rename(copies)
  for depth = self.level, self.common do
    local number = variables:iteration(self.first.loops[depth])
    local step =
      { [variables:copy(number).name] = 1, [number.name] = -1, [self.distances[depth].name] = -1 }
    set = set & model.forms:form(step):eq(0)
  end
  return model.forms:bounded(set), exact
end

---The part of a set in which the accesses share a byte.
---@param set scev.isl.Set
---@param gap scev.nest.Polynomial between their addresses
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return scev.isl.Set
function Relation:touching(set, gap, a, b)
  local forms, made = self.model.forms, {}
  local function form_of(p)
    return forms:form(products.linearized(forms.variables, p, function(name)
      return self:is_moving(name)
    end, made))
  end
  local before, after = self.second.length, self.first.length
  before, after = before and forms:form(self:later(before)), after and forms:form(after)
  gap = form_of(gap)
  local near = gap:lt(after or a.size) & gap:gt(-(before or b.size))
  near = before and near & before:gt(0) or near
  near = after and near & after:gt(0) or near
  return products.constrained(forms, set & forms:bounded(near), made)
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

---A meeting about which only the level is known.
---@param reason? string
---@return scev.dependence.Meeting
function Relation:assumed(reason)
  local meeting = { relation = self, direction = {}, distance = {}, nearest = 1, reason = reason }
  for depth = 1, self.common do
    meeting.direction[depth] = depth < self.level and "=" or depth == self.level and "<" or "<=>"
    meeting.distance[depth] = depth < self.level and 0
  end
  return meeting
end

---Whether the gap has an unknown term, such as a loaded index, that nothing confines.
---@return boolean
function Relation:is_indirect()
  local model = self.model
  if
    self.first.subscripts[1]
    or self.second.subscripts[1]
    or not polynomial.is_affine(self.gap)
  then
    return false
  end
  for _, class in ipairs { self.first, self.second } do
    local _, confined = Relation.slice(model, class, {})
    for name in pairs(class.offset) do
      local variable = model.variables.named[name]
      for leaf in pairs(variable and variable.high - variable.low >= WIDE and variable.leaves or {}) do
        if not confined[leaf] and model.variables.named[leaf].expr and self:changes(leaf) then
          return true
        end
      end
    end
  end
  return false
end

---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return scev.dependence.Meeting|false
function Relation:solve(a, b)
  self.instances = self.instances or self:runs()
  local set, meeting = self:touching(self.instances, self:gap_between(a, b), a, b), self:assumed()
  if set:is_empty() then
    return false
  end
  for depth = self.level, self.common do
    local name = self.distances[depth].name
    local least, greatest = set:range(name)
    local low, high = tonumber(least) or -math.huge, tonumber(greatest) or math.huge
    local has_zero = low == 0
      or high == 0
      or low < 0 and high > 0 and not (set & sets.variable(name):eq(0)):is_empty()
    meeting.direction[depth] = (high > 0 and "<" or "")
      .. (has_zero and "=" or "")
      .. (low < 0 and ">" or "")
    meeting.distance[depth] = least == greatest and least or false
    meeting.nearest = depth == self.level and (math.type(least) and least or math.maxinteger)
      or meeting.nearest
  end
  meeting.set = set
  return meeting
end

---Whether the greatest common divisor and the ranges leave room for two accesses to meet.
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return boolean
function Relation:leaves_room(a, b)
  if self.first.length or self.second.length then
    return true
  end
  -- The gap must lie from `least` to `most`.
  local least, most = a.constant - b.constant - b.size + 1, a.constant - b.constant + a.size - 1
  return a.size > 0
    and b.size > 0
    and self.low <= most
    and self.high >= least
    and (self.modulus == 0 or most - most % self.modulus >= least)
end

---Whether the accesses are a constant apart in one iteration, so that having room is meeting.
---@return boolean
function Relation:is_plain()
  local first, second = self.first, self.second
  return not (
      self.changing[1]
      or next(self.gap)
      or self.wrapping
      or first.length
      or second.length
    ) and self.model.flow.dominates(first.block, second.block)
end

---@param a scev.dependence.Reference of the first class
---@param b scev.dependence.Reference of the second
---@return scev.dependence.Meeting? nil if they are independent at this level
---@return string? query names the question, if it takes isl
function Relation:meeting(a, b)
  if self.reason then
    self.unknown = self.unknown or self:assumed(self.reason)
    return self.unknown
  elseif not self:leaves_room(a, b) then
    return nil
  end
  local key = ("%d %d %d"):format(b.constant - a.constant, a.size, b.size)
  if self.known[key] == nil then
    if self.indirect == nil then
      self.indirect = self:is_indirect() and self:assumed "subscript"
    end
    local meeting = self.indirect
      or self:is_plain() and self:assumed()
      or sets.attempt(self.solve, self, a, b)
    self.known[key] = meeting == nil and self:assumed(sets.LIMIT) or meeting
  end
  return self.known[key] or nil, not self.indirect and not self:is_plain() and key or nil
end

return Relation
