-- Run-time checks under which a conflict cannot happen. Each is tested when the loop is entered.

local Forms = require "scev.nest.forms"
local Relation = require "scev.dependence.relation"
local conditions = require "scev.nest.conditions"
local extents = require "scev.nest.extents"
local lists = require "scev.lists"
local polynomial = require "scev.nest.polynomial"
local predicates = require "scev.nest.predicates"
local instances = require "scev.dependence.instances"
local meetings = require "scev.dependence.meetings"
local products = require "scev.nest.products"
local references = require "scev.dependence.references"
local sets = require "scev.sets"

local checks = {}

---@class (private) scev.dependence.Test
---@field kind "overlap"|"subscript"|"wrap"|"count"
---@field condition scev.Expr
---@field tree? scev.nest.Condition the same over the integers
---@field accesses scev.dependence.Reference[] one for each base that it is about

---The inputs that one conflict rules out.
---@class (private) scev.dependence.Exclusion
---@field bad scev.isl.Set
---@field runs? scev.nest.Region the iterations on which both accesses run; nil if they never meet
---@field needs scev.nest.Condition[]

-- A check is of use only if it lets the loop run for this many iterations, or as many as it can.
local ENOUGH_ITERATIONS = 128

-- With more conjunctions in a conflict, or more conflicts on a base, a check would be unreadable.
local MOST_CASES, MOST_CONFLICTS = 4, 24

---@param model scev.nest.Model
---@param needs scev.nest.Need[]
---@param tests scev.dependence.Test[] to add to
local function add_needs(model, needs, tests)
  for _, need in ipairs(needs) do
    if need.predicate then
      tests[#tests + 1] = { kind = "count", condition = need.predicate, accesses = {} }
    else
      local condition = predicates.test(model.variables, need)
      tests[#tests + 1] = { kind = "wrap", tree = need, condition = condition, accesses = {} }
    end
  end
end

---The bytes that accesses with one base touch in a loop, from `low` up to but without `high`.
---@param model scev.nest.Model
---@param list scev.dependence.Reference[]
---@param loop scev.Loop
---@return scev.nest.Extent?
local function bytes_of(model, list, loop)
  local variables, lows, highs, needs = model.variables, {}, {}, {}
  if not predicates.is_available(variables, variables:value(list[1].access.base).name, loop) then
    return nil
  end
  for _, members in ipairs(references.by_class(model, list)) do
    local class, least, most = members.key, math.maxinteger, math.mininteger
    local offset = class.offset and Relation.modular(variables, class)
    local starts = offset and extents.of(model, offset, class.domain, loop)
    local ends = starts
      and class.length
      and extents.of(model, polynomial.add(offset, class.length), class.domain, loop)
    if not starts or class.length and not ends then
      return nil
    end
    for _, member in ipairs(members) do
      least, most = math.min(least, member.constant), math.max(most, member.constant + member.size)
    end
    table.insert(lows, polynomial.shift(starts.low, least))
    table.insert(highs, polynomial.shift((ends or starts).high, most))
    for _, extent in ipairs { starts, ends or nil } do
      lists.append(needs, extent.needs)
    end
  end
  return {
    low = extents.extremum(variables, "min", lows),
    high = extents.extremum(variables, "max", highs),
    needs = needs,
  }
end

---Two ranges are apart if each starts at least the other's length after the other. That is so
---modulo 2^w too, so the test is right even where an address in it wraps.
---@param model scev.nest.Model
---@param ranges { base: scev.Expr, bytes: scev.nest.Extent }[] two of them
---@return scev.Expr
local function apart(model, ranges)
  local variables, starts, parts = model.variables, {}, {}
  for index, range in ipairs(ranges) do
    local width = range.base.width
    starts[index] = range.base:ptrtoint():resize(width, "unsigned")
      + predicates.expr(variables, range.bytes.low, width)
  end
  for index, range in ipairs(ranges) do
    local length = polynomial.add(range.bytes.high, range.bytes.low, -1)
    local _, longest = variables:interval(length)
    local width = longest < 2 ^ range.base.width and range.base.width
      or predicates.type_for(variables, length)
    local room = (starts[3 - index] - starts[index]):resize(width, "unsigned")
    parts[index] = room:uge(predicates.expr(variables, length, width))
  end
  return parts[1] & parts[2]
end

---One check for each two bases, whose ranges cover all their accesses that may conflict.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param overlaps scev.dependence.Group[][] pairs of groups
---@param by_group? boolean whether each group has a range of its own, and not each base
---@return scev.dependence.Test[]? tests
---@return scev.dependence.Group[]? pair for which there is none
function checks.of_overlaps(model, loop, overlaps, by_group)
  local ranges, seen, tests = {}, {}, {}
  local function range_of(group)
    local base = group[1].access.base
    local key = by_group and group or base
    ranges[key] = ranges[key] or { base = base, apart = {} }
    return ranges[key]
  end
  for _, pair in ipairs(overlaps) do
    for _, group in ipairs(pair) do
      if not seen[group] then
        seen[group] = true
        lists.append(range_of(group), group)
      end
    end
  end
  for _, pair in ipairs(overlaps) do
    local a, b = range_of(pair[1]), range_of(pair[2])
    for _, range in ipairs { a, b } do
      if not range.bytes then
        range.bytes = a.base.type == b.base.type and sets.attempt(bytes_of, model, range, loop)
        if not range.bytes then
          return nil, range == a and pair or { pair[2], pair[1] }
        end
        add_needs(model, range.bytes.needs, tests)
      end
    end
    if a.base.type ~= b.base.type then
      return nil, pair
    elseif not a.apart[b] then
      a.apart[b], b.apart[a] = true, true
      tests[#tests + 1] = {
        kind = "overlap",
        condition = apart(model, { a, b }),
        accesses = { pair[1][1], pair[2][1] },
      }
    end
  end
  return tests
end

---A class as it is if nothing in its offset wraps, where a wrap hides a product.
---@param model scev.nest.Model
---@param class scev.dependence.Class|table
---@return scev.dependence.Class
---@return scev.nest.Fit[] fits the values that must then fit their types
local function unwrapped(model, class)
  if not class.unwrapped then
    local fits = {}
    local offset = model.variables:unwrapped(Relation.modular(model.variables, class), fits)
    if not class.exact or Relation.modular(model.variables, class) ~= class.offset then
      -- Half the type leaves room for the constants and the sizes.
      fits[#fits + 1] = { value = offset, width = class.base.width - 1, reading = "signed" }
    end
    class.unwrapped, class.fits = class, {}
    if fits[1] and not polynomial.is_affine(offset) then
      local changes = { id = class.id + 1, offset = offset, exact = true }
      class.unwrapped, class.fits = setmetatable(changes, { __index = class }), fits
    end
  end
  return class.unwrapped, class.fits
end

---What a set says, in linear terms, of the variables that are there when a loop is entered.
---@param model scev.nest.Model
---@param set scev.isl.Set
---@param loop scev.Loop
---@return scev.isl.Set
local function on_entry(model, set, loop)
  local key = "on entry " .. loop.name
  local known = model.known[key] or {}
  model.known[key] = known
  known[set] = known[set]
    or Forms.without(set, function(name)
      return not predicates.is_available(model.variables, name, loop)
    end)
      :without_floors()
      :coalesce()
  return known[set]
end

---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@param loop scev.Loop
---@return scev.dependence.Exclusion?
local function exclusion_of(model, conflict, loop)
  local own, needs, classes = conflict.meeting.relation, {}, {}
  for index, class in ipairs { own.first, own.second } do
    local fits
    classes[index], fits = unwrapped(model, class)
    for _, fit in ipairs(fits) do
      if not extents.add_fit(model, fit, class.domain, loop, needs) then
        return nil
      end
    end
  end
  local relation = Relation.of(model, classes[1], classes[2], own.level)
  local meeting = meetings.of(relation, conflict.from, conflict.to)
  if not meeting then
    return { bad = sets.none, needs = needs }
  elseif meeting.reason then
    return nil
  end
  local touching =
    instances.touching(relation, conflict.from, conflict.to):parts(2 * MOST_CASES + 1)
  local bad = touching:cases() <= MOST_CASES * 2 and on_entry(model, touching, loop)
  if bad and bad:cases() <= MOST_CASES then
    return { bad = bad, runs = instances.runs(relation), needs = needs }
  end
end

---Some of the iterations on which the loops of a relation have run for a while.
---@param relation scev.dependence.Relation
---@param runs scev.isl.Set
---@return scev.isl.Set
local function long_runs(relation, runs)
  local variables = relation.model.variables
  local function reaching(name, wanted)
    local far = runs:between(name, wanted, false):nonempty_parts()
    runs = far:cases() > 0 and far or runs:between(name, runs:highest(name), false)
  end
  reaching(relation.distances[relation.level].name, ENOUGH_ITERATIONS - 1)
  for depth = relation.level + 1, #relation.first.loops do
    reaching(variables:iteration(relation.first.loops[depth]).name, 1)
  end
  for depth = relation.level + 1, #relation.second.loops do
    reaching(variables:copy(variables:iteration(relation.second.loops[depth])).name, 1)
  end
  return runs:nonempty_parts(MOST_CASES)
end

---Whether inputs outside a set let the loops of a conflict run for a while.
---@param model scev.nest.Model
---@param relation scev.dependence.Relation
---@param runs scev.nest.Region
---@param bad scev.isl.Set
---@return boolean
local function is_of_use(model, relation, runs, bad)
  runs.known.long = runs.known.long or long_runs(relation, runs:set())
  return not on_entry(model, runs.known.long, relation.changing[1]):is_subset(bad)
end

---The inputs for which the accesses of some conflict run.
---@param model scev.nest.Model
---@param exclusions scev.dependence.Exclusion[]
---@param loop scev.Loop
---@return scev.isl.Set
local function context_of(model, exclusions, loop)
  local context, seen = sets.none, {}
  for _, exclusion in ipairs(exclusions) do
    local runs = exclusion.runs
    if runs and not seen[runs] then
      seen[runs], context = true, (context | on_entry(model, runs:set(), loop)):coalesce()
    end
  end
  return context
end

---False where a conflict is only assumed, or is at distances that no input changes.
---@param meeting scev.dependence.Meeting
---@return boolean
function checks.may_help(meeting)
  local relation = meeting.relation --[[@as scev.dependence.Relation]]
  if meeting.reason then
    return false
  end
  local distance = relation.distances[relation.level]
  for name in pairs(relation.gap) do
    if name ~= "" and not (distance and name == distance.name) then
      return true
    end
  end
  return relation.first.length ~= nil or relation.second.length ~= nil
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@param list scev.dependence.Conflict[] of one base
---@param tests scev.dependence.Test[] to add to
---@return boolean succeeded
local function add_base(model, loop, list, tests)
  local bad, found = sets.none, {}
  for index, conflict in ipairs(list) do
    local exclusion = #list <= MOST_CONFLICTS
      and checks.may_help(conflict.meeting)
      and exclusion_of(model, conflict, loop)
    if
      not exclusion
      or exclusion.runs
        and not is_of_use(model, conflict.meeting.relation, exclusion.runs, exclusion.bad)
    then
      return false
    end
    bad, found[index] = (bad | exclusion.bad):coalesce(), exclusion
    if bad:cases() > 2 * MOST_CASES then
      return false
    end
    add_needs(model, exclusion.needs, tests)
  end
  if
    found[2]
    and found[1].runs
    and not is_of_use(model, list[1].meeting.relation, found[1].runs, bad)
  then
    return false
  end
  if bad:is_empty() then
    return true
  end
  local good = predicates.excluding(model.forms, bad, context_of(model, found, loop))
  tests[#tests + 1] = {
    kind = "subscript",
    tree = good,
    condition = predicates.test(model.variables, good),
    accesses = { list[1].from },
  }
  return good.exact and good ~= conditions.FALSE
end

---Whether two accesses move in step, at a fixed gap that may be wide.
---@param relation scev.dependence.Relation
---@return boolean
local function may_be_far_apart(relation)
  local variables, distance = relation.model.variables, relation.distances[relation.level]
  local weights = relation.gap
      and products.weights(relation.gap, function(name)
        return relation:is_moving(name)
      end)
    or {}
  for monomial in pairs(weights) do
    if monomial ~= "" and variables.named[monomial] ~= distance then
      return false
    end
  end
  local low, high = variables:interval(weights[""] or {})
  local step = weights[distance.name] and polynomial.value(weights[distance.name]) or 1
  return math.max(-low, high) >= ENOUGH_ITERATIONS * math.abs(step)
end

---A function to call with each conflict of a loop in turn. It tells whether checks may still rule
---out all the conflicts on that base.
---@return fun(base: scev.Expr, meeting: scev.dependence.Meeting): boolean
function checks.prospects()
  local counts, are_near = {}, {}
  return function(base, meeting)
    if not checks.may_help(meeting) then
      return false
    end
    counts[base] = (counts[base] or 0) + 1
    are_near[base] = are_near[base] or not may_be_far_apart(meeting.relation)
    return counts[base] <= MOST_CONFLICTS or not are_near[base]
  end
end

---Checks that the address ranges of conflicting classes are disjoint. They serve where a condition
---on the subscripts would be too long.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param list scev.dependence.Conflict[] of one base
---@return scev.dependence.Test[]?
local function by_ranges(model, loop, list)
  local base, class_pairs = list[1].from.access.base, {}
  local _, members = lists.group(references.of(model, loop), function(reference)
    return reference.access
      and reference.access.base == base
      and references.locate(model, reference)
  end)
  for index, conflict in ipairs(list) do
    if conflict.meeting.reason or not may_be_far_apart(conflict.meeting.relation) then
      return nil
    end
    class_pairs[index] = { members[conflict.from.class], members[conflict.to.class] }
  end
  return (checks.of_overlaps(model, loop, class_pairs, true))
end

---Both lists of tests, with each condition once. Nil if a list is nil, or a test is always false.
---@param a scev.dependence.Test[]?
---@param b scev.dependence.Test[]?
---@return scev.dependence.Test[]?
function checks.joined(a, b)
  if not (a and b) then
    return nil
  end
  local tests, seen = {}, {}
  for _, test in ipairs(lists.append(lists.copy(a), b)) do
    local truth = test.condition.unsigned
    if truth == 0 then
      return nil
    elseif truth ~= 1 and not seen[test.condition] then
      seen[test.condition] = true
      tests[#tests + 1] = test
    end
  end
  return tests
end

---The shorter of two ways to rule out the conflicts on one base: by subscripts, or by ranges.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param list scev.dependence.Conflict[]
---@return scev.dependence.Test[]?
local function of_base(model, loop, list)
  local found = {}
  local tests = sets.attempt(add_base, model, loop, list, found) and checks.joined(found, {}) or nil
  -- Each product in a subscript brings checks of its own, which ranges may not need.
  if not tests or #tests > 1 then
    local ranges = checks.joined(sets.attempt(by_ranges, model, loop, list), {})
    if ranges and (not tests or #ranges < #tests) then
      return ranges
    end
  end
  return tests
end

---One check for each base, which rules out all its conflicts.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param list scev.dependence.Conflict[]
---@return scev.dependence.Test[]?
function checks.of_conflicts(model, loop, list)
  local tests = {}
  local bases = lists.group(list, function(conflict)
    return conflict.from.access.base
  end)
  for _, conflicts in ipairs(bases) do
    local own = of_base(model, loop, conflicts)
    if not own then
      return nil
    end
    lists.append(tests, own)
  end
  return tests
end

return checks
