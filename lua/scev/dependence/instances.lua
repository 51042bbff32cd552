-- The pairs of iterations on which two accesses run, and those on which they touch the same byte.

local Relation = require "scev.dependence.relation"
local products = require "scev.nest.products"
local sets = require "scev.sets"

local instances = {}

-- Two domains whose product has more conjunctions are widened to their hulls.
local MOST_CASES = 36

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
  return factor.loop ~= nil and next(factor.leaves) ~= nil
end

---The factors of a class's domain that bear on its address, and on its loops from a depth on.
---@param model scev.nest.Model
---@param class scev.dependence.Class|table
---@param from integer
---@param is_whole? boolean whether every condition in those loops is wanted
---@return scev.nest.Slice
function instances.slice(model, class, from, is_whole)
  local key, variables, domains = is_whole and -from or from, model.variables, model.domains
  local function is_wanted(factor)
    return factor.depth >= from and (is_whole or is_fixed_or_header(variables, factor))
  end
  if not rawget(class, key) then
    local seeds = variables:leaves(class.offset, variables:leaves(class.length or {}, {}))
    class[key] = is_whole and domains:slice(class.domain, seeds, is_wanted)
      or domains:rough(class.domain, seeds, from, is_wanted)
  end
  return class[key]
end

---Where a class's subscripts are within their arrays.
---@param model scev.nest.Model
---@param class scev.dependence.Class|table
---@return scev.isl.Set
local function within_arrays(model, class)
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

---Where an access that walks through an object has not come too far for any object. A loop that
---is sure to go further is undefined from its start.
---@param model scev.nest.Model
---@param class scev.dependence.Class|table
---@return scev.isl.Set
local function within_an_object(model, class)
  local variables, domains, set = model.variables, model.domains, sets.all
  for depth = class.near and 0 or #class.loops, 1, -1 do
    local loop = class.loops[depth]
    local name = variables:iteration(loop).name
    local step = Relation.walks(model, class, depth) and Relation.modular(variables, class)[name]
    if step then
      local last = ((math.maxinteger >> 64 - math.min(class.base.width, 64)) - 1) // math.abs(step)
      local header = domains:built(domains:of(model.flow:shape(loop).header))
      set = set:between(name, false, last)
      if header.exact and last < math.maxinteger - 1 and domains:runs_through(loop) then
        -- The header may run once more than the access does.
        local fatal = last + (model.flow:always_runs(class.block, loop, true) and 1 or 2)
        set = set - header.set:between(name, fatal, false):without { name }
      end
    end
  end
  class.near = class.near or set
  return class.near
end

---A set as it is at the time of the second access.
---@param relation scev.dependence.Relation
---@param set scev.isl.Set
---@return scev.isl.Set
local function later(relation, set)
  local known, copies = relation.changing.later, {}
  if not known[set] then
    for _, name in ipairs(set:variables()) do
      copies[name] = relation:copy_of(name) or nil
    end
    known[set] = set:rename(copies)
  end
  return known[set]
end

---@param relation scev.dependence.Relation
---@param first scev.nest.Slice
---@param second scev.nest.Slice
---@return { set: scev.isl.Set, exact: boolean }
local function paired(relation, first, second)
  local model, variables = relation.model, relation.model.variables
  local a, is_a_exact = model.domains:set(first)
  local b, is_b_exact = model.domains:set(second)
  if a:cases() * b:cases() > MOST_CASES then
    a, b, is_a_exact = a:hull(), b:hull(), false
  end
  local set = a & later(relation, b)
  for depth = relation.level, relation.common do
    local number, distance =
      variables:iteration(relation.first.loops[depth]), relation.distances[depth]
    set = set
      & model.forms
        :form({ [variables:copy(number).name] = 1, [number.name] = -1, [distance.name] = -1 })
        :eq(0)
  end
  return { set = model.forms:bounded(set):nonempty_parts(), exact = is_a_exact and is_b_exact }
end

---The pairs of iterations on which the two accesses run, in the order that the level says.
---@param relation scev.dependence.Relation
---@param is_whole? boolean whether conditions on data count too
---@return scev.isl.Set
---@return boolean exact
function instances.runs(relation, is_whole)
  local model, known, own =
    relation.model, relation.model.known, is_whole and "whole runs" or "runs"
  local first, second = relation.first, relation.second
  if not relation.known[own] then
    local depth = is_whole and relation.level or relation:shared_depth()
    local a = instances.slice(model, first, depth, is_whole)
    local b = instances.slice(model, second, depth, is_whole)
    local key = ("runs %p %p %d %p %p"):format(a, b, relation.level, first.loops, second.loops)
    known[key] = known[key] or paired(relation, a, b)
    local set = known[key].set
    if first.subscripts[1] or second.subscripts[1] then
      set = model.forms:bounded(
        set & within_arrays(model, first) & later(relation, within_arrays(model, second))
      )
    end
    if relation.wrapping then
      set = model.forms:bounded(
        set & within_an_object(model, first) & later(relation, within_an_object(model, second))
      )
    end
    relation.known[own] = { set = set, exact = known[key].exact }
  end
  return relation.known[own].set, relation.known[own].exact
end

---The gap between two accesses as a form, and the products that it has.
---@param relation scev.dependence.Relation
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return scev.isl.Form
---@return scev.nest.Variable[]
local function gap_form(relation, a, b)
  local forms, made = relation.model.forms, {}
  local gap = products.linearized(forms.variables, relation:gap_between(a, b), function(name)
    return relation:is_moving(name)
  end, made)
  return forms:form(gap), made
end

---Where a form is less than the bytes of an access, which are a constant or else a length.
---@param relation scev.dependence.Relation
---@param form scev.isl.Form
---@param size integer
---@param length scev.nest.Polynomial?
---@return scev.isl.Set
local function less_than_bytes(relation, form, size, length)
  if not length then
    return form:lt(size)
  end
  local bytes = relation.model.forms:form(length)
  local longest = math.maxinteger >> 64 - math.min(relation.first.base.width, 64)
  return form:lt(bytes) & bytes:gt(0) & bytes:le(longest)
end

---The part of a set in which the accesses share a byte.
---@param relation scev.dependence.Relation
---@param set scev.isl.Set
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return scev.isl.Set
function instances.touching(relation, set, a, b)
  local forms, length = relation.model.forms, relation.second.length
  local gap, made = gap_form(relation, a, b)
  local near = less_than_bytes(relation, gap, a.size, relation.first.length)
    & less_than_bytes(relation, -gap, b.size, length and relation:later(length))
  return products.constrained(forms, (set & forms:bounded(near)):nonempty_parts(), made)
end

---The pairs of iterations on which two accesses may touch the same byte.
---@param relation scev.dependence.Relation
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return scev.isl.Set
function instances.meeting(relation, a, b)
  local key = ("set %d %d %d"):format(b.constant - a.constant, a.size, b.size)
  relation.known[key] = relation.known[key]
    or instances.touching(relation, instances.runs(relation), a, b)
  return relation.known[key]
end

return instances
