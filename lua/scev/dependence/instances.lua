-- The pairs of iterations on which two accesses run, and those on which they touch the same byte.

local Region = require "scev.nest.region"
local Relation = require "scev.dependence.relation"
local polynomial = require "scev.nest.polynomial"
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

---The iterations on which an access with a constant stride has moved by less than the size of the
---largest object. A run of the loop that is sure to go further is undefined, and is left out whole.
---@param model scev.nest.Model
---@param class scev.dependence.Class|table
---@return scev.isl.Set
local function within_an_object(model, class)
  local variables, domains, set = model.variables, model.domains, sets.all
  if class.near then
    return class.near
  end
  for depth = #class.loops, 1, -1 do
    local loop = class.loops[depth]
    local name = variables:iteration(loop).name
    local step = Relation.walks(model, class, depth) and Relation.modular(variables, class)[name]
    if step then
      local last = ((math.maxinteger >> 64 - math.min(class.base.width, 64)) - 1) // math.abs(step)
      local header = domains:built(domains:of(model.flow:shape(loop).header))
      set = set:between(name, false, last)
      if header.exact and last < math.maxinteger - 1 and domains:runs_through(loop) then
        -- The header may run once more than the access does.
        local too_far = last + (model.flow:always_runs(class.block, loop, true) and 1 or 2)
        set = set - header.set:between(name, too_far, false):without { name }
      end
    end
  end
  class.near = set
  return set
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

---Where each common loop's later iteration is the earlier one plus the distance.
---@param relation scev.dependence.Relation
---@return scev.isl.Set
local function steps(relation)
  local model, variables = relation.model, relation.model.variables
  local key = ("steps %d %p"):format(relation.level, relation.first.loops[relation.common])
  if not model.known[key] then
    local set = sets.all
    for depth = relation.level, relation.common do
      local number, distance =
        variables:iteration(relation.first.loops[depth]), relation.distances[depth]
      local rest = { [variables:copy(number).name] = 1, [number.name] = -1, [distance.name] = -1 }
      set = set & model.forms:form(rest):eq(0)
    end
    model.known[key] = model.forms:bounded(set)
  end
  return model.known[key]
end

---@param relation scev.dependence.Relation
---@param first scev.nest.Slice
---@param second scev.nest.Slice
---@return { region: scev.nest.Region, exact: boolean }
local function paired(relation, first, second)
  local model = relation.model
  local a, is_a_exact = model.domains:set(first)
  local b, is_b_exact = model.domains:set(second)
  if a:cases() * b:cases() > MOST_CASES then
    a, b, is_a_exact = a:hull(), b:hull(), false
  end
  a, b = model.forms:bounded(a), later(relation, model.forms:bounded(b))
  return { region = Region.new { a, b, steps(relation) }, exact = is_a_exact and is_b_exact }
end

---The part of a region in which each access is in a set of its class.
---@param relation scev.dependence.Relation
---@param region scev.nest.Region
---@param set_of fun(model: scev.nest.Model, class: scev.dependence.Class): scev.isl.Set
---@return scev.nest.Region
local function confined(relation, region, set_of)
  local model = relation.model
  local first, second = set_of(model, relation.first), set_of(model, relation.second)
  return region:within { model.forms:bounded(first), later(relation, model.forms:bounded(second)) }
end

---The pairs of iterations on which the two accesses run, in the order that the level says.
---@param relation scev.dependence.Relation
---@param is_whole? boolean whether conditions on data count too
---@return scev.nest.Region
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
    local region = known[key].region
    if first.subscripts[1] or second.subscripts[1] then
      region = confined(relation, region, within_arrays)
    end
    region = relation.wrapping and confined(relation, region, within_an_object) or region
    relation.known[own] = { region = region, exact = known[key].exact }
  end
  return relation.known[own].region, relation.known[own].exact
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

---What holds of the products that outer iteration numbers have in a gap. They are fixed while the
---accesses run, but the loops' bounds confine them: `n*i - n*k` is at least n where i > k.
---@param forms scev.nest.Forms
---@param gap scev.nest.Polynomial
---@return scev.isl.Set[]
local function fixed_rows(forms, gap)
  local variables, made = forms.variables, {}
  local rows = products.linearized(variables, gap, function(name)
    return variables.named[name].kind == "iteration"
  end, made)
  local equal = made[1] and forms:bounded(forms:form(polynomial.add(gap, rows, -1)):eq(0))
  return equal and { equal, table.unpack(products.constraints(forms, made)) } or {}
end

---The sets in all of which two accesses share a byte. Copies of a loop's body have equal gaps, and
---get the same list.
---@param relation scev.dependence.Relation
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return { [integer]: scev.isl.Set, gap: scev.nest.Polynomial, rows: scev.isl.Set[]? }
local function near_sets(relation, a, b)
  local forms, known, made = relation.model.forms, relation.model.known, {}
  local gap = products.linearized(forms.variables, relation:gap_between(a, b), function(name)
    return relation:is_moving(name)
  end, made)
  local first, second = relation.first.length, relation.second.length
  second = second and relation:later(second)
  local key = ("touching %s/%s/%s/%d"):format(
    polynomial.key(gap),
    first and "=" .. polynomial.key(first) or a.size,
    second and "=" .. polynomial.key(second) or b.size,
    relation.first.base.width
  )
  if not known[key] then
    local form = forms:form(gap)
    local near = less_than_bytes(relation, form, a.size, first)
      & less_than_bytes(relation, -form, b.size, second)
    known[key] = { gap = gap, forms:bounded(near), table.unpack(products.constraints(forms, made)) }
  end
  return known[key]
end

---@param region scev.nest.Region
---@param factors scev.isl.Set[]
---@return scev.nest.Region # the same one for the same list, and with it its answers
local function part_in(region, factors)
  region.known[factors] = region.known[factors] or factors[1] and region:within(factors) or region
  return region.known[factors]
end

---The pairs of iterations on which two accesses may touch the same byte, with each product of fixed
---values as one variable. A check can test that, and a witness computes it.
---@param relation scev.dependence.Relation
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@param is_whole? boolean whether conditions on data count too
---@return scev.nest.Region
function instances.touching(relation, a, b, is_whole)
  return part_in(instances.runs(relation, is_whole), near_sets(relation, a, b))
end

---The same, without the values of those products that their factors rule out.
---@param relation scev.dependence.Relation
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return scev.nest.Region
function instances.meeting(relation, a, b)
  local near = near_sets(relation, a, b)
  near.rows = near.rows or sets.attempt(fixed_rows, relation.model.forms, near.gap) or {}
  return part_in(part_in(instances.runs(relation), near), near.rows)
end

return instances
