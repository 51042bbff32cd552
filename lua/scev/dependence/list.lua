-- The dependences of a function or a loop, one by one.

local Relation = require "scev.dependence.relation"
local conflicts = require "scev.dependence.conflicts"
local meetings = require "scev.dependence.meetings"
local references = require "scev.dependence.references"

local list = {}

--- A dependence between two references. `dependence/init.lua` makes a `scev.Dependence` of it.
---@class (private) scev.dependence.Entry
---@field kind "flow"|"anti"|"output"
---@field from scev.dependence.Reference
---@field to scev.dependence.Reference
---@field meeting scev.dependence.Meeting|table
---@field level integer

---@alias (private) scev.dependence.Mode { reads: boolean, writes: boolean }

---@param entries scev.dependence.Entry[]
---@param from scev.dependence.Reference
---@param to scev.dependence.Reference
---@param meeting table
---@param first scev.dependence.Mode what `from` does
---@param second scev.dependence.Mode
function list.add(entries, from, to, meeting, first, second)
  local level = meeting.relation and meeting.relation.level or 0
  local function add(kind)
    entries[#entries + 1] = { kind = kind, from = from, to = to, meeting = meeting, level = level }
  end
  if first.writes and second.reads then
    add "flow"
  end
  if first.reads and second.writes then
    add "anti"
  end
  if first.writes and second.writes then
    add "output"
  end
end

---A meeting in any order of iterations in which the first access can come first.
---@param known table
---@param common integer
---@param may_be_together boolean whether they may be in one iteration
---@param reason string
---@return table?
local function anyhow(known, common, may_be_together, reason)
  local key = common .. reason .. tostring(may_be_together)
  if not known[key] and (common > 0 or may_be_together) then
    local meeting = { direction = {}, distance = {}, reason = reason }
    for depth = 1, common do
      meeting.direction[depth] = depth > 1 and "<=>"
        or (may_be_together or common > 1) and "<="
        or "<"
      meeting.distance[depth] = false
    end
    known[key] = meeting
  end
  return known[key]
end

---@param search scev.dependence.Search
---@param all scev.dependence.Reference[]
---@param is_wanted fun(common: integer, a: { loops: scev.Loop[] }, b: { loops: scev.Loop[] }): any
---@param entries scev.dependence.Entry[]
local function add_assumed(search, all, is_wanted, entries)
  local model, known = search.model, {}
  local function add(a, b, reason, first, second)
    local common = Relation.common_depth(a.loops, b.loops)
    if is_wanted(common, a, b) then
      local together = model.flow.irreducible
        or (a.block ~= b.block or a.number < b.number)
          and conflicts.may_precede(model, a, b, common)
      local meeting = anyhow(known, common, together, reason)
      if meeting then
        list.add(entries, a, b, meeting, first, second)
      end
    end
  end
  conflicts.each_overlap(search, all, function(firsts, seconds)
    for _, a in ipairs(firsts) do
      for _, b in ipairs(conflicts.spend(search, #seconds) and seconds or {}) do
        add(a, b, "overlap", a, b)
        add(b, a, "overlap", b, a)
      end
    end
  end)
  conflicts.each_call(search, all, function(call, effects, group)
    for _, other in ipairs(conflicts.spend(search, #group) and group or {}) do
      add(call, other, "call", effects, other)
      if other ~= call then
        add(other, call, "call", other, effects)
      end
    end
  end)
end

local RANK = { flow = 1, anti = 2, output = 3 }

---@param a scev.dependence.Entry
---@param b scev.dependence.Entry
---@return boolean
local function precedes(a, b)
  if a.from ~= b.from then
    return a.from.number < b.from.number
  elseif a.to ~= b.to then
    return a.to.number < b.to.number
  elseif a.level ~= b.level then
    return a.level < b.level
  end
  return RANK[a.kind] < RANK[b.kind]
end

---@param model scev.nest.Model
---@param loop scev.Loop? only those between its own references
---@param everywhere boolean? whether references outside all loops count too
---@return scev.dependence.Entry[]
---@return string? limit that cut the list short
function list.of(model, loop, everywhere)
  local search, entries, all = conflicts.search(model), {}, {}
  for _, reference in ipairs(references.of(model, loop)) do
    all[#all + 1] = (everywhere or reference.loops[1]) and reference or nil
  end
  local function is_wanted(common)
    return everywhere or common > 0
  end
  conflicts.each_meeting(search, all, function(common)
    return 1, is_wanted(common) and common + 1 or 0
  end, function(a, b, meeting)
    list.add(entries, a, b, meetings.refined(meeting), a, b)
  end)
  add_assumed(search, all, is_wanted, entries)
  table.sort(entries, precedes)
  return entries, search.left < 0 and conflicts.LIMIT or nil
end

return list
