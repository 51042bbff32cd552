-- Which references may conflict, without asking about every pair.
--
-- Accesses with one base are sorted into classes, and within two classes only those are paired
-- whose constants leave room for it. Accesses with different bases, and calls, are judged in groups
-- that the alias analysis cannot tell apart.

local Relation = require "scev.dependence.relation"
local core = require "scev.core"
local lists = require "scev.lists"
local meetings = require "scev.dependence.meetings"
local references = require "scev.dependence.references"

local conflicts = { LIMIT = "max_access_pairs" }

---@alias (private) scev.dependence.Group { writes: boolean?, [integer]: scev.dependence.Reference }

---One question's share of work. It counts what would be asked, whatever is in the caches.
---@class (private) scev.dependence.Search
---@field model scev.nest.Model
---@field left integer pairs

-- A pair that isl must decide costs as much as this many others.
local QUERY_COST = 20
local WORTH_AN_INDEX = 8

---@param model scev.nest.Model
---@return scev.dependence.Search
function conflicts.search(model)
  return { model = model, left = model.analysis.limits[conflicts.LIMIT] }
end

---@param search scev.dependence.Search
---@param cost integer
---@return boolean affordable
function conflicts.spend(search, cost)
  search.left = search.left - cost
  return search.left >= 0
end

---@param model scev.nest.Model
---@param reference scev.dependence.Reference an access
---@return string
local function alias_class(model, reference)
  reference.alias_class = reference.alias_class
    or core.code.alias_class(model.analysis, reference.instruction.index, reference.access.operand)
  return reference.alias_class
end

---@param model scev.nest.Model
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return boolean
function conflicts.may_alias(model, a, b)
  local known, first, second = model.known, alias_class(model, a), alias_class(model, b)
  known[first] = known[first] or {}
  if known[first][second] == nil then
    known[first][second] = model.analysis:may_alias(a.access, b.access)
  end
  return known[first][second]
end

---The accesses of a group by their constants, modulo a number or, for 0, as they are.
---@param group scev.dependence.Group|table
---@param modulus integer
---@return table<integer, scev.dependence.Reference[]> index
---@return integer largest of their sizes
local function index_of(group, modulus)
  group.indices = group.indices or {}
  if not group.indices[modulus] then
    local index = {}
    for _, reference in ipairs(group) do
      local key = modulus == 0 and reference.constant or reference.constant % modulus
      index[key] = index[key] or {}
      table.insert(index[key], reference)
      group.largest = math.max(group.largest or 0, reference.size)
    end
    group.indices[modulus] = index
  end
  return group.indices[modulus], group.largest
end

---Those of a group that may meet an access.
---@param relation scev.dependence.Relation
---@param a scev.dependence.Reference
---@param group scev.dependence.Group
---@return scev.dependence.Reference[]
local function candidates(relation, a, group)
  if
    #group < WORTH_AN_INDEX
    or relation.reason
    or relation.first.length
    or relation.second.length
  then
    return group
  end
  local modulus, found = relation.modulus, {}
  local index, largest = index_of(group, modulus)
  local window = a.size + largest - 1
  if window > #group * WORTH_AN_INDEX or modulus > 0 and window >= modulus then
    return group
  end
  for constant = a.constant - largest + 1, a.constant + a.size - 1 do
    local bucket = index[modulus == 0 and constant or constant % modulus]
    if bucket then
      lists.append(found, bucket)
    end
  end
  return found
end

--- Gives the first and the last level at which to compare two classes with so many common loops.
---@alias (private) scev.dependence.Levels
---| fun(common: integer, first: table, second: table): integer, integer

---@alias (private) scev.dependence.Visit
---| fun(a: scev.dependence.Reference, b: scev.dependence.Reference, meeting: table)

---@param search scev.dependence.Search
---@param relation scev.dependence.Relation
---@param firsts scev.dependence.Group
---@param seconds scev.dependence.Group
---@param visit scev.dependence.Visit
local function each_at_level(search, relation, firsts, seconds, visit)
  local model, asked = search.model, {}
  local is_ordered = relation.level > relation.common
    and not model.flow.irreducible
    and relation.first.block == relation.second.block
  for _, a in ipairs(firsts) do
    for _, b in ipairs((a.writes or seconds.writes) and candidates(relation, a, seconds) or {}) do
      if not conflicts.spend(search, 1) then
        return
      elseif
        (a.writes or b.writes)
        and (not is_ordered or a.number < b.number)
        and conflicts.may_alias(model, a, b)
      then
        local meeting, query = meetings.of(relation, a, b)
        if query and not asked[query] then
          asked[query] = conflicts.spend(search, QUERY_COST)
        end
        if meeting then
          visit(a, b, meeting)
        end
      end
    end
  end
end

---Whether an access in one block may be followed by one in another, in one iteration of the loops
---around both.
---@param model scev.nest.Model
---@param a { block: scev.code.Block, loops: scev.Loop[] }
---@param b { block: scev.code.Block, loops: scev.Loop[] }
---@param common integer
---@return boolean
function conflicts.may_precede(model, a, b, common)
  local flow, level = model.flow, a.loops[common]
  return flow:may_precede(flow:node(a.block, level), flow:node(b.block, level), level)
end

---Visits the pairs of accesses from two classes that may meet, at each level that is asked for.
---@param search scev.dependence.Search
---@param firsts scev.dependence.Group|table
---@param seconds scev.dependence.Group|table
---@param levels scev.dependence.Levels
---@param visit scev.dependence.Visit
local function each_of_classes(search, firsts, seconds, levels, visit)
  local model, first, second = search.model, firsts.key, seconds.key
  local common = Relation.common_depth(first.loops, second.loops)
  local from, to = levels(common, first, second)
  for level = from, to do
    if level <= common or conflicts.may_precede(model, first, second, common) then
      each_at_level(search, Relation.of(model, first, second, level), firsts, seconds, visit)
    end
  end
end

---Visits each pair of accesses with one base that may meet, at each level that is asked for.
---@param search scev.dependence.Search
---@param list scev.dependence.Reference[]
---@param levels scev.dependence.Levels
---@param visit scev.dependence.Visit
function conflicts.each_meeting(search, list, levels, visit)
  local bases = references.grouped(list, function(reference)
    return reference.access and reference.access.base
  end)
  for _, base in ipairs(bases) do
    local classes = base.writes and search.left >= 0 and references.by_class(search.model, base)
      or {}
    for _, firsts in ipairs(classes) do
      for _, seconds in ipairs(classes) do
        if (firsts.writes or seconds.writes) and conflicts.spend(search, 1) then
          each_of_classes(search, firsts, seconds, levels, visit)
        elseif search.left < 0 then
          return
        end
      end
    end
  end
end

---@param model scev.nest.Model
---@param list scev.dependence.Reference[]
---@return scev.dependence.Group[]
local function alias_groups(model, list)
  return references.grouped(list, function(reference)
    return reference.access
      and ("%s %s %p"):format(
        alias_class(model, reference),
        reference.writes,
        reference.access.base
      )
  end)
end

---Visits each two groups of accesses, with different bases, that may touch the same memory.
---@param search scev.dependence.Search
---@param list scev.dependence.Reference[]
---@param visit fun(a: scev.dependence.Group, b: scev.dependence.Group)
function conflicts.each_overlap(search, list, visit)
  local groups = alias_groups(search.model, list)
  for index, a in ipairs(groups) do
    for other = 1, a.writes and #groups or 0 do
      local b = groups[other]
      if not conflicts.spend(search, 1) then
        return
      elseif
        (other > index or not b.writes)
        and a[1].access.base ~= b[1].access.base
        and conflicts.may_alias(search.model, a[1], b[1])
      then
        visit(a, b)
      end
    end
  end
end

---Visits each call with each group of accesses, and each call from itself on, that it conflicts
---with. The visitor gets what the call does to that memory, and may return true to stop.
---@param search scev.dependence.Search
---@param list scev.dependence.Reference[]
---@param visit fun(call: scev.dependence.Reference, effects: table, group: table): boolean?
function conflicts.each_call(search, list, visit)
  local calls, groups = {}, nil
  for _, reference in ipairs(list) do
    calls[#calls + 1] = not reference.access and reference or nil
  end
  for index, call in ipairs(calls) do
    for other = index, #calls do
      local writes = call.writes or calls[other].writes
      if not conflicts.spend(search, 1) or writes and visit(call, call, { calls[other] }) then
        return
      end
    end
    groups = groups or alias_groups(search.model, list)
    for _, group in ipairs(groups) do
      local effects = (call.writes or group.writes)
        and search.model.analysis:effects(call.instruction, group[1].access)
      local conflict = effects and (effects.writes or effects.reads and group.writes)
      if
        not conflicts.spend(search, 1) or conflict and visit(call, effects --[[@as table]], group)
      then
        return
      end
    end
  end
end

return conflicts
