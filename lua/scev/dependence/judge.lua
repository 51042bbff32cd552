-- Each claim of independence, as a test of the addresses of a run, for `scev check`.

local Relation = require "scev.dependence.relation"
local dependence = require "scev.dependence"
local list = require "scev.dependence.list"
local nest = require "scev.nest"
local predicates = require "scev.nest.predicates"
local references = require "scev.dependence.references"
local reorder = require "scev.dependence.reorder"
local verdict = require "scev.dependence.verdict"

---One access of a run.
---@class (private) scev.dependence.Event
---@field reference scev.dependence.Reference
---@field visits scev.check.Visit[] of the loops around it, the outermost first
---@field iterations integer[]

---Two events that touch one byte, of which one writes.
---@class (private) scev.dependence.Clash
---@field first scev.dependence.Event
---@field second scev.dependence.Event
---@field level integer the depth of the first loop that is not in the same iteration for both

-- An access is compared with the first and the latest few at each of its first bytes.
local MOST_EARLIER, MOST_BYTES = 24, 64

---Whether the subscripts that C confines are known to be within their arrays.
---@param model scev.nest.Model
---@param run scev.check.Run
---@param event scev.dependence.Event
---@return boolean
local function obeys_c(model, run, event)
  local reference, values = event.reference, {}
  for _, subscript in ipairs(references.locate(model, reference).subscripts) do
    local index = predicates.expr(model.variables, subscript.index, 64)
    for _, symbol in ipairs(index:symbols()) do
      values[symbol] = not symbol.loop and run.values[symbol.name] or nil
    end
    for depth, loop in ipairs(reference.loops) do
      values[loop] = event.iterations[depth]
    end
    local value = index:evaluate(values, { wrap = true })
    if not math.type(value) or value < 0 or value >= subscript.length then
      return false
    end
  end
  return true
end

---@param model scev.nest.Model
---@param run scev.check.Run
---@param access scev.check.Access
---@return scev.dependence.Event?
local function event_of(model, run, access)
  local both = references.of_instruction(model, { index = access.instruction } --[[@as table]])
  local reference = both[2] and both[access.writes and 2 or 1] or both[1]
  local event, visit, iteration =
    { reference = reference, visits = {}, iterations = {} }, access.visit, access.iteration
  for depth = reference and #reference.loops or 0, 1, -1 do
    event.visits[depth], event.iterations[depth] = visit, iteration
    local own = assert(visit)
    visit, iteration = own.parent, own.iteration
  end
  return visit ~= access.visit and obeys_c(model, run, event) and event or nil
end

---@param first scev.dependence.Event
---@param second scev.dependence.Event
---@return scev.dependence.Clash
local function clash_of(first, second)
  local level = 1
  while
    first.visits[level]
    and first.visits[level] == second.visits[level]
    and first.iterations[level] == second.iterations[level]
  do
    level = level + 1
  end
  return { first = first, second = second, level = level }
end

---@param model scev.nest.Model
---@param run scev.check.Run|table
---@return scev.dependence.Clash[]
local function clashes_of(model, run)
  if not run.clashes then
    local clashes, by_byte = {}, {}
    for _, access in ipairs(run.accesses) do
      local event, seen = event_of(model, run, access), {}
      local size = event and math.min(access.size, MOST_BYTES) or 0
      for byte = access.address, access.address + size - 1 do
        local earlier = by_byte[byte] or {}
        for _, other in ipairs(earlier) do
          if not seen[other] and (access.writes or other.reference.writes) then
            seen[other], clashes[#clashes + 1] = true, clash_of(other, event --[[@as table]])
          end
        end
        if #earlier == MOST_EARLIER then
          table.remove(earlier, MOST_EARLIER // 2)
        end
        earlier[#earlier + 1], by_byte[byte] = event, earlier
      end
    end
    run.clashes = clashes
  end
  return run.clashes
end

---@param clash scev.dependence.Clash
---@return string
local function described(clash)
  local function event(each)
    return ("line %d on iteration (%s)"):format(
      each.reference.instruction.line,
      table.concat(each.iterations, ", ")
    )
  end
  return ("%s and %s touch the same byte"):format(event(clash.first), event(clash.second))
end

---@param model scev.nest.Model
---@param text string
---@param loop scev.Loop
---@param is_refuted_by fun(clash: scev.dependence.Clash, run: scev.check.Run): any
---@param predicate? scev.Expr
---@return scev.check.Claim
local function claim(model, text, loop, is_refuted_by, predicate)
  return {
    claim = text .. (predicate and " if " .. predicate or ""),
    kind = "dependence",
    line = loop.line,
    accesses = true,
    reads = { predicate },
    test = function(run)
      local applies, any, depth = {}, nil, loop.depth
      for _, visit in ipairs(run:visits_of(loop)) do
        applies[visit] = not predicate or run:evaluate(predicate, visit) == true
        any = any or applies[visit] or nil
      end
      for _, clash in ipairs(any and clashes_of(model, run) or {}) do
        if
          applies[clash.first.visits[depth]]
          and clash.level >= depth
          and is_refuted_by(clash, run)
        then
          return false, described(clash)
        end
      end
      return any
    end,
  }
end

---@param clash scev.dependence.Clash
---@param meeting scev.dependence.Meeting
---@return boolean
local function agrees(clash, meeting)
  for depth, signs in ipairs(meeting.direction) do
    local distance, said =
      clash.second.iterations[depth] - clash.first.iterations[depth], meeting.distance[depth]
    if
      not signs:find(distance > 0 and "<" or distance < 0 and ">" or "=")
      or said and said ~= distance
    then
      return false
    end
  end
  return true
end

---@param model scev.nest.Model
---@param entries scev.dependence.Entry[]
---@param loop scev.Loop an outermost one
---@return scev.check.Claim
local function list_claim(model, entries, loop)
  return claim(
    model,
    ("loop %s has no dependence but those listed"):format(loop.name),
    loop,
    function(clash)
      local a, b = clash.first.reference, clash.second.reference
      for _, entry in ipairs(entries[a] and entries[a][b] or {}) do
        if agrees(clash, entry.meeting) then
          return false
        end
      end
      return Relation.common_depth(a.loops, b.loops) > 0
    end
  )
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@param claims scev.check.Claim[]
local function add_verdict(model, loop, claims)
  local result, depth = verdict.of(model, loop), loop.depth
  local function distance(clash)
    local is_carried = clash.level == depth
      and clash.first.visits[depth] == clash.second.visits[depth]
    return is_carried and clash.second.iterations[depth] - clash.first.iterations[depth]
  end
  if result.checks then
    claims[#claims + 1] = claim(
      model,
      ("loop %s is parallel"):format(loop.name),
      loop,
      distance,
      dependence.predicate(loop, result.checks)
    )
  end
  if result.width and not result.parallel then
    local text = ("loop %s is safe for vectors of %s elements"):format(
      loop.name,
      math.tointeger(result.width) or "any number of"
    )
    claims[#claims + 1] = claim(model, text, loop, function(clash)
      local apart = distance(clash)
      return apart
        and apart < result.width
        and not verdict.goes_forwards(model, loop, clash.first.reference, clash.second.reference)
    end, dependence.predicate(loop, result.vector_checks))
  end
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@param claims scev.check.Claim[]
local function add_moves(model, loop, claims)
  local depth, inner, next = loop.depth, loop.children[1], reorder.next_loop(model, loop)
  if next and reorder.fusion(model, loop, next).allowed then
    claims[#claims + 1] = claim(
      model,
      ("loops %s and %s may be fused"):format(loop.name, next.name),
      loop,
      function(clash)
        return clash.second.reference.loops[depth] == next
          and clash.second.iterations[depth] < clash.first.iterations[depth]
      end
    )
  end
  if inner and reorder.interchange(model, loop, inner).allowed then
    -- How far the inner loop's counter moves with each of the two loops.
    local position = reorder.position(model, inner)
    local outer_step, inner_step =
      position[model.variables:iteration(loop).name] or 0,
      position[model.variables:iteration(inner).name]
    claims[#claims + 1] = claim(
      model,
      ("loops %s and %s may be interchanged"):format(loop.name, inner.name),
      loop,
      function(clash)
        local a, b = clash.first.iterations, clash.second.iterations
        return clash.first.visits[depth] == clash.second.visits[depth]
          and a[depth + 1]
          and b[depth + 1]
          and (b[depth] - a[depth]) * outer_step + (b[depth + 1] - a[depth + 1]) * inner_step < 0
      end
    )
  end
end

---@param model scev.nest.Model
---@return scev.check.Claim[]
local function claims_of(model)
  local claims, by_ends, entries, limit = {}, {}, list.of(model)
  for _, entry in ipairs(entries) do
    by_ends[entry.from] = by_ends[entry.from] or {}
    by_ends[entry.from][entry.to] = by_ends[entry.from][entry.to] or {}
    table.insert(by_ends[entry.from][entry.to], entry)
  end
  for _, loop in ipairs(model.analysis:loops()) do
    local writes = false
    for _, reference in ipairs(references.of(model, loop)) do
      writes = writes or reference.writes and reference.access ~= nil
    end
    if writes then
      claims[#claims + 1] = not loop.parent and not limit and list_claim(model, by_ends, loop)
        or nil
      add_verdict(model, loop, claims)
      add_moves(model, loop, claims)
    end
  end
  return claims
end

---@param analysis scev.Analysis
---@return scev.check.Claim[]
return function(analysis)
  return nest.with(analysis, claims_of) or {}
end
