-- Whether two nested loops may be interchanged, and whether two neighbours may be fused. Either is
-- allowed if no dependence would then run backwards.

local conflicts = require "scev.dependence.conflicts"
local evidence = require "scev.dependence.evidence"
local lists = require "scev.lists"
local polynomial = require "scev.nest.polynomial"
local instances = require "scev.dependence.instances"
local references = require "scev.dependence.references"
local scalars = require "scev.dependence.scalars"
local sets = require "scev.sets"
local verdict = require "scev.dependence.verdict"

local reorder = {}

---@class (private) scev.dependence.Legality
---@field allowed? boolean
---@field witness? scev.dependence.Conflict
---@field obstacle? scev.dependence.Obstacle|{ scalar: scev.Scalar? }

---@param reason string
---@param from? scev.dependence.Reference
---@param to? scev.dependence.Reference
---@return scev.dependence.Legality
local function unknown(reason, from, to)
  return { obstacle = { reason = reason, from = from, to = to } }
end

---The answer from conflicts and, for each, the iterations on which it would be reversed.
---@param model scev.nest.Model
---@param list scev.dependence.Conflict[]
---@param reversed fun(relation: scev.dependence.Relation): scev.isl.Set
---@return scev.dependence.Legality? nil if none is
local function first_reversal(model, list, reversed)
  local doubt = nil
  for _, conflict in ipairs(list) do
    local meeting = conflict.meeting
    -- Once there is a doubt, only a witness can change the answer.
    local is_open = not meeting.reason and (not doubt or evidence.may_show(model, conflict))
    local set = is_open and reversed(meeting.relation --[[@as table]])
    if not set or instances.meeting(meeting.relation, conflict.from, conflict.to):meets(set) then
      local witness = set and evidence.shown(model, conflict, set)
      if witness then
        return { allowed = false, witness = witness }
      end
      doubt = doubt or unknown(meeting.reason or "unconfirmed", conflict.from, conflict.to)
    end
  end
  return doubt
end

---What orders a loop's iterations once it moves: its counter, which may start from an outer one.
---@param model scev.nest.Model
---@param loop scev.Loop
---@return scev.nest.Polynomial position
---@return scev.Variable? counter if the position is its value, or the negative of that
---@return integer? sign
function reorder.position(model, loop)
  local name = model.variables:iteration(loop).name
  for _, variable in ipairs(loop:variables()) do
    if variable.step and variable.step.value and not variable.expression.type:find "^ptr" then
      local value =
        model.code:attempt(model.code.integer, variable.instruction.index, "signed", loop)
      value = value and model.variables:unwrapped(value, {})
      if value and value[name] and polynomial.is_affine(value) then
        local sign = value[name] > 0 and 1 or -1
        return polynomial.scale(value, sign), variable, sign
      end
    end
  end
  return { [name] = 1 }
end

---Where the second access of a relation would come first, with the loops in a new order.
---@param relation scev.dependence.Relation
---@param order scev.Loop[]
---@return scev.isl.Set
local function backwards(relation, order)
  local model, set, equal = relation.model, sets.none, sets.all
  for _, loop in ipairs(order) do
    local position = reorder.position(model, loop)
    local distance = model.forms:form(polynomial.add(relation:later(position), position, -1))
    set, equal = set | equal & distance:lt(0), equal & distance:eq(0)
  end
  return set
end

---What keeps the loops from being a perfect nest of counted loops.
---@param model scev.nest.Model
---@param order scev.Loop[] from the outer loop to the inner one
---@return scev.dependence.Legality?
local function flaw_of_nest(model, order)
  local inner = order[#order]
  for _, reference in ipairs(references.of(model, order[1])) do
    if reference.writes and reference.loops[inner.depth] ~= inner then
      return unknown("imperfect", reference)
    end
  end
  for _, loop in ipairs(order) do
    local scalar = scalars.first_ordered(loop)
    if loop ~= inner and loop.children[2] or model.flow.irreducible then
      return unknown "imperfect"
    elseif not loop:count().exact then
      return unknown "uncounted"
    elseif scalar then
      return { obstacle = { reason = "scalar", scalar = scalar } }
    end
  end
  local leak = scalars.leak(model, order)
  return leak and { obstacle = { reason = "scalar", scalar = leak } }
end

---A reference of the outer loop, outside the inner one, whose memory the inner one may write.
---@param model scev.nest.Model
---@param outer scev.Loop
---@param inner scev.Loop
---@return scev.dependence.Reference?
local function exposed_reference(model, outer, inner)
  for _, reference in ipairs(references.of(model, outer)) do
    local function may_overwrite(other)
      return other.writes
        and (
          not reference.access
          or not other.access
          or conflicts.may_alias(model, reference, other)
        )
    end
    local is_outside = reference.loops[inner.depth] ~= inner
    if is_outside and lists.find(references.of(model, inner), may_overwrite) then
      return reference
    end
  end
end

---What the loops around the innermost of a nest may carry.
---@param model scev.nest.Model
---@param order scev.Loop[]
---@return scev.dependence.Conflict[] conflicts
---@return scev.dependence.Legality? doubt about the first dependence that is no such conflict
local function carried_around(model, order)
  local list, doubt = {}, nil
  for index = 1, #order - 1 do
    local carried = verdict.carried(model, order[index], true)
    local pair = carried.overlaps[1]
    if not doubt and carried.obstacle then
      doubt = { obstacle = carried.obstacle }
    elseif not doubt and pair then
      doubt = unknown("overlap", pair[1][1], pair[2][1])
    end
    lists.append(list, carried.conflicts)
  end
  return list, doubt
end

---@param model scev.nest.Model
---@param outer scev.Loop
---@param inner scev.Loop inside it
---@return scev.dependence.Legality
function reorder.interchange(model, outer, inner)
  local order = { table.unpack(references.loops_around(model, inner), outer.depth) }
  local flaw = flaw_of_nest(model, order)
  if flaw then
    return flaw
  end
  local exposed = exposed_reference(model, outer, inner)
  if exposed then
    return unknown("imperfect", exposed)
  end
  local list, doubt = carried_around(model, order)
  order[1], order[#order] = inner, outer
  local reversal = first_reversal(model, list, function(relation)
    return backwards(relation, order)
  end)
  local answer = reversal or doubt or { allowed = true }
  if answer.obstacle and #order == 2 and verdict.of(model, outer).checks then
    return unknown "checked"
  end
  return answer
end

---Whether a loop's count reads a symbol that has no bearing on another loop.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param other scev.Loop
---@param domain scev.nest.Domain? of the other
---@return boolean
local function has_own_bound(model, loop, other, domain)
  local variables, read = model.variables, {}
  for _, symbol in ipairs(assert(other:count().exact):symbols()) do
    read[variables:value(symbol).name] = true
  end
  while domain do
    for name in pairs(domain.leaves) do
      read[name] = true
    end
    domain = domain.parent
  end
  for _, symbol in ipairs(assert(loop:count().exact):symbols()) do
    if not read[variables:value(symbol).name] then
      return true
    end
  end
  return false
end

---Whether the counts alone leave no hope that two loops run alike, so that no set need be built.
---@param model scev.nest.Model
---@param loops scev.Loop[] two, with exact counts
---@param domains scev.nest.Domain[] theirs
---@return boolean
local function counts_differ(model, loops, domains)
  local a, b = assert(loops[1]:count().exact), assert(loops[2]:count().exact)
  local difference = a.type == b.type and (a - b).unsigned
  if difference then
    return difference ~= 0
  end
  return has_own_bound(model, loops[1], loops[2], domains[2])
    or has_own_bound(model, loops[2], loops[1], domains[1])
end

---The factors that are in one of two domains, and not in the other.
---@param domains scev.nest.Domain[] two
---@return table<scev.nest.Domain, true>
local function unshared_factors(domains)
  local unshared = {}
  for _, factor in ipairs(domains) do
    while factor do
      unshared[factor] = not unshared[factor] or nil
      factor = factor.parent
    end
  end
  return unshared
end

---Whether two loops with one parent are entered together and take the same backedges.
---@param model scev.nest.Model
---@param loops scev.Loop[] two
---@return boolean
local function run_alike(model, loops)
  local domains, runs = {}, {}
  for index, loop in ipairs(loops) do
    local latches = model.flow:shape(loop).latches
    if latches[2] or not loop:count().exact then
      return false
    end
    domains[index] = model.domains:of(latches[1])
  end
  if counts_differ(model, loops, domains) then
    return false
  end
  local missing = unshared_factors(domains)
  for factor in pairs(missing) do
    if not factor.is_header and not factor.condition.exact then
      return false
    end
  end
  for index, loop in ipairs(loops) do
    local slice = model.domains:slice(domains[index], {}, function(factor)
      return missing[factor]
    end)
    local set, exact = model.domains:set(slice)
    if not exact then
      return false
    end
    for rest in model.domains.each_slice(slice) do
      missing[rest.factor] = nil
    end
    local name = model.variables:iteration(loop).name
    runs[index] = model.forms:bounded(set):rename { [name] = "#both" }
  end
  -- A slice leaves out the guards beyond its limit, so some may still be missing.
  return not next(missing) and runs[1]:is_subset(runs[2]) and runs[2]:is_subset(runs[1])
end

---The loop that follows a loop, with the same parent.
---@param model scev.nest.Model
---@param loop scev.Loop
---@return scev.Loop?
function reorder.next_loop(model, loop)
  local flow, parent = model.flow, loop.parent
  if not model.known.successors then
    local last, successors = {}, {}
    for _, block in ipairs(flow.blocks) do
      if block.loop and flow:shape(block.loop).header == block then
        local key = block.loop.parent or "outermost"
        local previous = last[key] or false ---@type any
        successors[previous], last[key] = block.loop, block.loop
      end
    end
    model.known.successors = successors
  end
  local best = model.known.successors[loop]
  return best
      and flow:may_precede(flow:shape(loop).header, flow:shape(best).header, parent)
      and best
    or nil
end

---The references of two loops, and those between them.
---@param model scev.nest.Model
---@param first scev.Loop
---@param second scev.Loop
---@return scev.dependence.Reference[]
---@return scev.dependence.Legality? doubt if one writes between the loops, or is volatile or atomic
local function references_along(model, first, second)
  local from, to = model.flow:shape(first).header, model.flow:shape(second).header
  local list, doubt = {}, nil
  for _, reference in ipairs(references.of(model, first.parent)) do
    local loop, order = reference.loops[first.depth], reference.block.order
    local is_between = not loop and order > from.order and order < to.order
    if loop == first or loop == second or is_between then
      list[#list + 1] = reference
      if is_between and reference.writes then
        doubt = doubt or unknown("between", reference)
      elseif reference.is_ordered then
        doubt = doubt or unknown("ordered", reference)
      end
    end
  end
  return list, doubt
end

---@param model scev.nest.Model
---@param first scev.Loop
---@param second scev.Loop
---@return scev.dependence.Legality? doubt
---@return scev.dependence.Conflict[] conflicts from the first to the second
local function conflicts_between(model, first, second)
  local search, depth, found, seen = conflicts.search(model), first.depth, {}, {}
  local list, doubt = references_along(model, first, second)
  local function add_doubt(reason, firsts, seconds)
    for _, a in ipairs(firsts) do
      for _, b in ipairs(seconds) do
        if doubt or a.loops[depth] ~= b.loops[depth] then
          doubt = doubt or unknown(reason, a, b)
          return true
        end
      end
    end
  end
  conflicts.each_call(search, list, function(call, _, group)
    return add_doubt("call", { call }, group)
  end)
  conflicts.each_overlap(search, list, function(a, b)
    add_doubt("overlap", a, b)
  end)
  local function levels(_, a, b)
    local own, other = a.loops[depth], b.loops[depth]
    local is_forward = own ~= other and own ~= second and other ~= first
    return depth, is_forward and depth or 0
  end
  conflicts.each_meeting(search, list, levels, function(a, b, meeting)
    if not (a.loops[depth] and b.loops[depth]) then
      doubt = doubt or unknown("between", a.loops[depth] and b or a)
    elseif not seen[meeting] then
      found[#found + 1] = { from = a, to = b, meeting = meeting }
    end
    seen[meeting] = true
  end)
  return doubt or search.left < 0 and unknown(conflicts.LIMIT) or nil, found
end

---@param model scev.nest.Model
---@param first scev.Loop
---@param second scev.Loop
---@return scev.dependence.Legality
function reorder.fusion(model, first, second)
  if reorder.next_loop(model, first) ~= second then
    return unknown "apart"
  elseif not run_alike(model, { first, second }) then
    return unknown "unlike"
  elseif scalars.is_read_by(model, first, second) then
    return unknown "result"
  end
  local variables, doubt, list = model.variables, conflicts_between(model, first, second)
  local earlier = sets
    .variable(variables:copy(variables:iteration(second)).name)
    :lt(sets.variable(variables:iteration(first).name))
  return first_reversal(model, list, function()
    return earlier
  end) or doubt or { allowed = true }
end

return reorder
