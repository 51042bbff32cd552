-- Whether a loop carries a dependence through memory, and what follows for threads and vectors.

local checks = require "scev.dependence.checks"
local conflicts = require "scev.dependence.conflicts"
local evidence = require "scev.dependence.evidence"
local lists = require "scev.lists"
local references = require "scev.dependence.references"
local sets = require "scev.sets"

local verdict = {}

---What keeps a loop from being called parallel, and has no run-time check.
---@class (private) scev.dependence.Obstacle
---@field reason string
---@field from? scev.dependence.Reference
---@field to? scev.dependence.Reference
---@field loop? scev.Loop

---All that a loop may carry.
---@class (private) scev.dependence.Carried
---@field conflicts scev.dependence.Conflict[] with one base; those that are alike only once
---@field overlaps scev.dependence.Group[][]
---@field obstacle? scev.dependence.Obstacle
---@field is_hopeless? boolean whether no check can help, so that the search may end early
---@field is_cut? boolean whether some pairs were not looked at
---@field relies_on_c? boolean whether a subscript was taken to stay within its array

---@class (private) scev.dependence.Verdict
---@field carried scev.dependence.Carried
---@field parallel? boolean
---@field witness? scev.dependence.Conflict
---@field obstacle? scev.dependence.Obstacle
---@field checks? scev.dependence.Test[] under which it is parallel
---@field width? number the most elements in a vector; infinite for any number
---@field vector_checks? scev.dependence.Test[] under which that holds

-- A witness is sought for so many conflicts.
local MOST_WITNESSES = 3

-- Once no check can help a loop, the search goes on only to find a witness: for so many more pairs,
-- or until it has so many conflicts.
local PAIRS_FOR_A_WITNESS, CONFLICTS_FOR_A_WITNESS = 100, 8

---In a vector, each instruction runs for all lanes before the next, and a store writes its lanes in
---order. That keeps a dependence that goes forwards in the body of an innermost loop.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return boolean
function verdict.goes_forwards(model, loop, a, b)
  return not loop.children[1]
    and not model.flow.irreducible
    and (a.number < b.number or a == b and a.instruction.opcode == "store")
end

---Whether an access is to memory that was allocated before the loop, but after the other's pointer
---was computed. That pointer cannot be based on it. The access must go through the allocation's own
---result, since a phi may hold one that is older still.
---@param loop scev.Loop
---@param access scev.Access
---@param other scev.Access
---@return boolean
local function is_newer(loop, access, other)
  local object, older = access.object, other.base.definition
  return object.kind == "allocation"
    and access.base == object.address
    and older ~= nil
    and object.address:disposition(loop) == "invariant"
    and older.name ~= object.name
    and (loop.context --[[@as scev.Analysis]]):dominates(older, object.name)
end

---The first call that conflicts with something, or else the last volatile or atomic access.
---@param search scev.dependence.Search
---@param list scev.dependence.Reference[]
---@return scev.dependence.Obstacle?
local function obstacle_in(search, list)
  local obstacle = nil
  conflicts.each_call(search, list, function(call, _, group)
    obstacle = { reason = "call", from = call, to = group[1] }
    return true
  end)
  if obstacle then
    return obstacle
  end
  for index = #list, 1, -1 do
    if list[index].is_ordered then
      return { reason = "ordered", from = list[index] }
    end
  end
end

---Adds the conflicts between accesses with one base.
---@param search scev.dependence.Search
---@param loop scev.Loop
---@param list scev.dependence.Reference[]
---@param carried scev.dependence.Carried
---@param give_up fun() called when no check can make the loop parallel or safe for vectors
local function add_conflicts(search, loop, list, carried, give_up)
  local may_be_checked, seen, computed = checks.prospects(), {}, 0
  local function levels(_, first, second)
    if first.subscripts[1] or second.subscripts[1] then
      carried.relies_on_c = true
    end
    return loop.depth, loop.depth
  end
  conflicts.each_meeting(search, list, levels, function(a, b, meeting)
    local forwards = verdict.goes_forwards(search.model, loop, a, b)
    -- A meeting has one bit for each combination of these three, and one conflict stands for each.
    local bit = 1 << (forwards and 4 or 0) + (a.writes and 2 or 0) + (b.writes and 1 or 0)
    if (seen[meeting] or 0) & bit ~= 0 then
      return
    end
    seen[meeting] = (seen[meeting] or 0) | bit
    table.insert(carried.conflicts, { from = a, to = b, meeting = meeting, forwards = forwards })
    computed = computed + (meeting.reason and 0 or 1)
    if not forwards and meeting.nearest == 1 and not may_be_checked(a.access.base, meeting) then
      give_up()
    end
    if carried.is_hopeless and computed >= CONFLICTS_FOR_A_WITNESS then
      search.left = -1
    end
  end)
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@param is_whole? boolean whether to go on once the loop is neither parallel nor safe for vectors
---@return scev.dependence.Carried
function verdict.carried(model, loop, is_whole)
  local search, list = conflicts.search(model), references.of(model, loop)
  if list[1] and model.variables:iteration(loop).greatest == 0 then
    list = {} -- A single iteration carries nothing.
  end
  local carried = { conflicts = {}, overlaps = {}, obstacle = obstacle_in(search, list) }
  local function give_up()
    if not is_whole then
      carried.is_hopeless = true
      search.left = math.min(search.left, PAIRS_FOR_A_WITNESS)
    end
  end
  if carried.obstacle then
    give_up()
  end
  add_conflicts(search, loop, list, carried, give_up)
  if not carried.is_hopeless then
    conflicts.each_overlap(search, list, function(a, b)
      local first, second = assert(a[1].access), assert(b[1].access)
      if not is_newer(loop, first, second) and not is_newer(loop, second, first) then
        table.insert(carried.overlaps, { a, b })
      end
    end)
  end
  carried.is_cut = search.left < 0
  if carried.is_cut and not carried.is_hopeless then
    carried.obstacle = carried.obstacle or { reason = conflicts.LIMIT }
  end
  return carried
end

---The first conflict that has a witness. A flow dependence makes the clearest one.
---@param model scev.nest.Model
---@param list scev.dependence.Conflict[]
---@return scev.dependence.Conflict?
local function witness_among(model, list)
  local left = MOST_WITNESSES
  for _, wants_flow in ipairs { true, false } do
    for _, conflict in ipairs(list) do
      if
        left > 0
        and not conflict.meeting.reason
        and (conflict.from.writes and conflict.to.reads) == wants_flow
      then
        local shown = evidence.shown(model, conflict)
        if shown then
          return shown
        end
        left = left - 1
      end
    end
    left = math.max(left, 1)
  end
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@param result scev.dependence.Verdict
local function add_checks(model, loop, result)
  local carried, near, width = result.carried, {}, math.huge
  for _, conflict in ipairs(carried.conflicts) do
    if not conflict.forwards and conflict.meeting.nearest > 1 then
      width = math.min(width, conflict.meeting.nearest)
    elseif not conflict.forwards then
      near[#near + 1] = conflict
    end
  end
  local for_vectors = checks.of_conflicts(model, loop, near)
  if not for_vectors then
    return
  end
  local apart, pair = sets.attempt(checks.of_overlaps, model, loop, carried.overlaps)
  if not apart then
    result.obstacle = {
      reason = pair and "overlap" or sets.LIMIT,
      from = pair and pair[1][1],
      to = pair and pair[2][1],
    }
    return
  end
  result.vector_checks = checks.joined(for_vectors, apart)
  result.width = result.vector_checks and width
  result.checks = #near == #carried.conflicts and result.vector_checks
    or checks.joined(checks.of_conflicts(model, loop, carried.conflicts), apart)
end

---Why a loop has neither a witness nor checks. An assumed conflict says that best.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param carried scev.dependence.Carried
---@return scev.dependence.Obstacle
local function doubt_about(model, loop, carried)
  local assumed = lists.find(carried.conflicts, function(conflict)
    return conflict.meeting.reason
  end)
  local conflict, pair = assumed or carried.conflicts[1], carried.overlaps[1]
  if not conflict then
    return { reason = "overlap", from = pair[1][1], to = pair[2][1], loop = loop }
  end
  local from, to, domains = conflict.from, conflict.to, model.domains
  local reason = "unconfirmed"
  if conflict.meeting.reason then
    reason = conflict.meeting.reason
  elseif conflict.meeting.relation:reads_data() then
    reason = "subscript"
  elseif
    domains:reads_data(from.class.domain, loop) or domains:reads_data(to.class.domain, loop)
  then
    reason = "data"
  end
  return { reason = reason, from = from, to = to, loop = loop }
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@return scev.dependence.Verdict
local function judge(model, loop)
  local carried = verdict.carried(model, loop)
  local result = {
    carried = carried,
    obstacle = carried.obstacle,
    witness = witness_among(model, carried.conflicts),
  }
  if not carried.obstacle and not carried.is_hopeless then
    add_checks(model, loop, result)
  end
  if result.witness then
    result.parallel = false
  elseif result.checks and not result.checks[1] then
    result.parallel = true
  elseif not result.checks and not result.obstacle then
    result.obstacle = doubt_about(model, loop, carried)
  end
  return result
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@return scev.dependence.Verdict
function verdict.of(model, loop)
  local key = "verdict " .. loop.name
  model.known[key] = model.known[key]
    or sets.attempt(judge, model, loop)
    or { carried = { conflicts = {}, overlaps = {} }, obstacle = { reason = sets.LIMIT } }
  return model.known[key]
end

return verdict
