-- When a branch is taken and when a block is reached, as disjoint cases of conditions on values.

local conditions = require "scev.formula.conditions"
local estimate = require "scev.cost.estimate"
local flow = require "scev.cost.flow"
local interval = require "scev.formula.interval"
local prove = require "scev.formula.prove"
local remembered = require("scev.cost.model").remembered
local values = require "scev.cost.values"
local wrapping = require "scev.cost.wrapping"

local branches = {}

local MOST_CASES, MOST_GUARDS = 12, 24

--- Disjoint cases, one of which holds.
---@alias (private) scev.cost.Cases scev.cost.Facts[]

---@type scev.cost.Facts
local NOTHING = { signs = {}, limits = {} }
local ALWAYS, NEVER = { NOTHING }, {}
branches.NOTHING = NOTHING

---@param tests scev.formula.Polynomial[]
---@param like? scev.cost.Facts whose signs and limits it has
---@return scev.cost.Facts?
function branches.case(tests, like)
  local case = conditions.join({}, tests) --[[@as scev.cost.Facts?]]
  if case then
    case.signs, case.limits = (like or NOTHING).signs, (like or NOTHING).limits
  end
  return case
end

---@param a scev.cost.Facts
---@param b scev.cost.Facts
---@return scev.cost.Facts
function branches.both(a, b)
  if a == NOTHING or b == NOTHING then
    return a == NOTHING and b or a
  end
  local case = table.move(b, 1, #b, #a + 1, table.move(a, 1, #a, 1, {}))
  case.signs, case.limits = conditions.both(a.signs, b.signs), conditions.both(a.limits, b.limits)
  case.differs = a.differs
  return case
end

---The tests that all the cases have.
---@param list scev.cost.Facts[]
---@return scev.cost.Facts
function branches.shared(list)
  local common = { signs = {}, limits = {} }
  for _, field in ipairs { "tests", "signs", "limits" } do
    local counts = {}
    for number, case in ipairs(list) do
      for _, test in ipairs(case[field] or case) do
        local key = test:key()
        counts[key] = (counts[key] or 0) == number - 1 and number or counts[key]
        table.insert(
          number == #list and counts[key] == number and (common[field] or common) or {},
          test
        )
      end
    end
  end
  return common
end

---Too many cases give way to what they share, and a condition of which nothing is known.
---@param model scev.cost.Model
---@param list scev.cost.Cases
---@param home scev.cost.Block
---@return scev.cost.Cases
local function limited(model, list, home)
  if #list <= MOST_CASES then
    return list
  end
  model.unknowns = (model.unknowns or 0) + 1
  local common = branches.shared(list)
  common[#common + 1] = model:unknown("x" .. model.unknowns, home)
  return { common }
end

---@param model scev.cost.Model
---@param left scev.cost.Cases
---@param right scev.cost.Cases
---@param home scev.cost.Block
---@return scev.cost.Cases
local function product(model, left, right, home)
  if left == ALWAYS or right == ALWAYS then
    return left == ALWAYS and right or left
  end
  local list = {}
  prove.spend(1 + #left * #right // 4)
  for _, a in ipairs(left) do
    for _, b in ipairs(right) do
      list[#list + 1] = branches.both(a, b)
    end
  end
  return limited(model, list, home)
end

---@param list scev.cost.Cases
---@param more scev.cost.Cases
---@return scev.cost.Cases list
local function append(list, more)
  return table.move(more, 1, #more, #list + 1, list)
end

---What evaluating a comparison shows of its sides, and their difference.
---@param model scev.cost.Model
---@param operands scev.code.Operand[]
---@param signed boolean?
---@param home scev.cost.Block
---@return scev.formula.Polynomial gap
---@return scev.cost.Facts
local function compared(model, operands, signed, home)
  for index = 1, 2 do
    if signed == nil then
      signed = values.leans_signed(model, operands[index])
    end
  end
  local facts, sides = { signs = {}, limits = {} }, {}
  for index = 1, 2 do
    local operand = operands[index]
    local e = math.type(operand) and model.flow:value(operand --[[@as integer]]).expr
    sides[index] = values.of(model, operand, signed == true, home)
    if e and not sides[index]:constant() then
      local range = interval.of_type(e.width, signed == true)
      local low = conditions.of(sides[index] - range[1])
      local high = conditions.of(range[2] - sides[index])
      table.insert(low ~= true and low and (signed and facts.limits or facts.signs) or {}, low)
      table.insert(high ~= true and high and facts.limits or {}, high)
    end
  end
  return sides[1] - sides[2], facts
end

---@param gap scev.formula.Polynomial
---@param equal boolean
---@param facts scev.cost.Facts
---@return scev.cost.Cases
local function equality(gap, equal, facts)
  local list = {}
  for _, tests in ipairs(equal and { { gap, -gap } } or { { -1 - gap }, { gap - 1 } }) do
    list[#list + 1] = branches.case(tests, facts)
  end
  list.differs = not equal and gap or nil
  return list
end

---@type table<string, fun(model: scev.cost.Model, value: scev.cost.Value, truth: boolean): table>
local TESTS = {}

function TESTS.icmp(model, value, truth)
  local comparison = value.comparison --[[@as string]]
  if #comparison == 2 then
    local gap, facts = compared(model, value.operands, nil, value.home)
    return equality(gap, (comparison == "eq") == truth, facts)
  end
  local gap, facts = compared(model, value.operands, comparison:find "^s" ~= nil, value.home)
  gap = (comparison:find "g" and gap or -gap) - (comparison:find "t$" and 1 or 0)
  return { branches.case({ truth and gap or -1 - gap }, facts) }
end

---`first ? second : third`, which `and`, `or` and `xor` are too.
---@param model scev.cost.Model
---@param value scev.cost.Value
---@param yes scev.cost.Cases
---@param no scev.cost.Cases
---@return scev.cost.Cases
local function by_first(model, value, yes, no)
  local list = {}
  for _, truth in ipairs { true, false } do
    append(
      list,
      product(
        model,
        branches.cases(model, value.operands[1], truth, value.home),
        truth and yes or no,
        value.home
      )
    )
  end
  return limited(model, list, value.home)
end

function TESTS.select(model, value, truth)
  local yes = branches.cases(model, value.operands[2], truth, value.home)
  return by_first(model, value, yes, branches.cases(model, value.operands[3], truth, value.home))
end

TESTS["and"] = function(model, value, truth)
  local second = branches.cases(model, value.operands[2], truth, value.home)
  return by_first(model, value, second, truth and NEVER or ALWAYS)
end

TESTS["or"] = function(model, value, truth)
  local second = branches.cases(model, value.operands[2], truth, value.home)
  return by_first(model, value, truth and ALWAYS or NEVER, second)
end

function TESTS.xor(model, value, truth)
  local opposite = branches.cases(model, value.operands[2], not truth, value.home)
  return by_first(
    model,
    value,
    opposite,
    branches.cases(model, value.operands[2], truth, value.home)
  )
end

function TESTS.phi(model, value, truth)
  local list, block = {}, value.home
  for _, from in ipairs(block.predecessors) do
    local own = branches.cases(model, flow.incoming(value, from), truth, from)
    append(
      list,
      #own > 0 and product(model, branches.along(model, from, block), own, block) or NEVER
    )
  end
  return limited(model, list, block)
end

---Whether a truth value is made of others, or is a comparison. A phi at a loop's exit is not.
---@param value scev.cost.Value
---@return boolean
function branches.is_compound(value)
  for _, from in ipairs(value.opcode == "phi" and value.home.predecessors or {}) do
    if from.loop ~= value.home.loop or flow.carrier(value) then
      return false
    end
  end
  return TESTS[value.opcode] ~= nil and value.expr ~= nil
end

---@param truth boolean
---@return fun(model: scev.cost.Model, value: scev.cost.Value): scev.cost.Cases?
local function tester(truth)
  return remembered(function(model, value)
    return TESTS[value.opcode](model, value, truth)
  end)
end
local TESTERS = { [true] = tester(true), [false] = tester(false) }

---The cases in which a value of type i1 is true, or is false.
---@param model scev.cost.Model
---@param operand scev.code.Operand
---@param truth boolean
---@param user scev.cost.Block
---@return scev.cost.Cases
function branches.cases(model, operand, truth, user)
  local value = math.type(operand) and model.flow:value(operand --[[@as integer]])
  local is_compound = value and branches.is_compound(value)
  local list = is_compound and TESTERS[truth](model, value)
  if list then
    return list
  end
  local number = value and is_compound and model:unknown("t" .. value.number, value.home)
    or values.of(model, operand, false, user)
  local constant = number:constant()
  return constant and ((constant == 1) == truth and ALWAYS or NEVER)
    or { branches.case { truth and number - 1 or -number } }
end

---One of several ways, of which nothing tells which is taken.
---@param model scev.cost.Model
---@param label string
---@param home scev.cost.Block
---@param ways scev.cost.Block[]
---@param to scev.cost.Block
---@return scev.cost.Cases
local function unknown_way(model, label, home, ways, to)
  local first, count = nil, 0
  for index, way in ipairs(ways) do
    first, count = first or way == to and index or nil, count + (way == to and 1 or 0)
  end
  local gap = count < #ways and model:unknown(label, home) - first
  return not gap and ALWAYS
    or { branches.case(#ways > 2 and { gap, -gap } or { first == 1 and -gap or gap }) }
end

---The cases in which a block goes on to a successor.
---@param model scev.cost.Model
---@param from scev.cost.Block
---@param to scev.cost.Block
---@return scev.cost.Cases
function branches.edge(model, from, to)
  local successors = from.successors
  local operands = #successors > 1 and model.flow:value(from.terminator).operands
  if operands and not model:is_readable(operands[1]) then
    return unknown_way(model, "way", from, successors, to)
  elseif operands and from.opcode == "br" and successors[1] ~= successors[2] then
    return branches.cases(model, operands[1], to == successors[1], from)
  elseif not operands or from.opcode ~= "switch" or #successors > MOST_CASES // 2 then
    return operands and unknown_way(model, "way", from, successors, to) or ALWAYS
  end
  local list, default = {}, to == successors[1] and ALWAYS or NEVER
  for index = 2, #successors do
    local gap, facts = compared(model, { operands[1], operands[index] }, nil, from)
    append(list, to == successors[index] and equality(gap, true, facts) or NEVER)
    default = product(model, default, equality(gap, false, facts), from)
  end
  return limited(model, append(list, default), from)
end

---Where a block leads, or the inner loop that it stands for.
---@param node scev.cost.Block
---@param level scev.cost.Loop?
---@return scev.cost.Block[]
local function ways_from(node, level)
  return node.loop ~= level and node.loop.targets or node.successors
end

---Whether every path from one block goes to another in the same iteration of `level`. Its header
---stands for its backedge.
---@param from scev.cost.Block
---@param to scev.cost.Block
---@param level scev.cost.Loop?
---@return boolean
function branches.leads_to(from, to, level)
  local pending, seen, is_backedge = { from }, {}, level and to == level.header
  for _, node in ipairs(pending) do
    prove.spend(#pending % 8 == 0 and 1 or 0)
    local ways = ways_from(node, level)
    if #ways == 0 and (node.opcode ~= "unreachable" or node.calls[1]) then
      return false
    end
    for _, way in ipairs(ways) do
      if way ~= to and not seen[way] then
        if
          not flow.contains(level, way.loop)
          or level and way == level.header
          or not is_backedge and way.order > to.order
        then
          return false
        end
        pending[#pending + 1], seen[way] = way, true
      end
    end
  end
  return true
end

---The loop in whose iteration a block is reached. For a header, that is its parent.
---@param block scev.cost.Block
---@return scev.cost.Loop?
local function level_of(block)
  local loop = block.loop
  return loop and loop.header == block and loop.parent
    or loop and loop.header ~= block and loop
    or nil
end

---@param model scev.cost.Model
---@param node scev.cost.Block
---@param to scev.cost.Block
---@param top scev.cost.Block a dominator
---@param level scev.cost.Loop?
---@return scev.cost.Cases
local function leaving(model, node, to, top, level)
  local way = node.loop ~= level and unknown_way(model, "exit", node, node.loop.targets, to)
    or branches.edge(model, node, to)
  return product(model, branches.reach(model, node, top, level), way, node)
end

---The cases in which one of the blocks goes to the target, given that their dominator runs.
---@param model scev.cost.Model
---@param sources scev.cost.Block[]
---@param to scev.cost.Block
---@param level scev.cost.Loop?
---@return { top: scev.cost.Block, cases: scev.cost.Cases }
local function arrival(model, sources, to, level)
  local top, list, seen = flow.seen_from(flow.common_dominator(sources), level), {}, {}
  if branches.leads_to(top, to, level) then
    return { top = top, cases = ALWAYS }
  end
  for _, source in ipairs(sources) do
    local node = flow.seen_from(source, level)
    append(list, not seen[node] and leaving(model, node, to, top, level) or NEVER)
    seen[node] = true
  end
  return { top = top, cases = limited(model, list, top) }
end

local step = remembered(function(model, block)
  local level = level_of(block)
  return arrival(
    model,
    level ~= block.loop and block.loop.entries or block.predecessors,
    block,
    level
  )
end)

---The cases in which a block of `level` runs, or an inner loop is entered, given that a dominator
---runs in the same iteration. They take every call to return and every inner loop to end.
---@param model scev.cost.Model
---@param block scev.cost.Block
---@param top scev.cost.Block
---@param level scev.cost.Loop?
---@param keeps? scev.cost.Keeps for a result in these variables alone, or else none
---@return scev.cost.Cases?
function branches.reach(model, block, top, level, keeps)
  local list = ALWAYS
  while block ~= top do
    local own = step(model, block)
    for _, test in ipairs(keeps and own and own.cases[1] or NOTHING) do
      if
        not estimate.is_kept(test, keeps --[[@as scev.cost.Keeps]])
      then
        return nil
      end
    end
    local way = own and own.cases or { branches.case { model:unknown("reached", block) } }
    list, block =
      product(model, way, list, block), flow.seen_from(block.dominator --[[@as table]], level)
  end
  return list
end

---The cases in which a block is reached by one of its edges, given that its dominator runs.
---@param model scev.cost.Model
---@param from scev.cost.Block of the same loop
---@param to scev.cost.Block
---@return scev.cost.Cases
function branches.along(model, from, to)
  return leaving(model, from, to, flow.seen_from(to.dominator --[[@as table]], to.loop), to.loop)
end

---The cases in which an iteration takes a backedge.
---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.cost.Cases?
branches.backedge = remembered(function(model, loop)
  local last = arrival(model, loop.latches, loop.header, loop)
  return product(model, branches.reach(model, last.top, loop.header, loop), last.cases, loop.header)
end)

---The facts, and what is sure of the cases given those.
---@param model scev.cost.Model
---@param facts scev.cost.Facts
---@param list scev.cost.Cases
---@return scev.cost.Facts
function branches.after(model, facts, list)
  local possible = {}
  for _, case in ipairs(list) do
    local known = #list > 1 and conditions.both(wrapping.plain(facts), model.assumptions)
    possible[#possible + 1] = (not known or prove.possible(wrapping.plain(case), known)) and case
      or nil
  end
  local result = branches.both(facts, #possible == 1 and possible[1] or branches.shared(possible))
  if #possible == 2 and list.differs then
    result.differs = conditions.both(result.differs or {}, { list.differs })
  end
  return result
end

local guards_of = remembered(function(model, block)
  local sources = level_of(block) ~= block.loop and block.loop.entries or block.predecessors
  local facts = block.dominator and branches.guards(model, block.dominator) or NOTHING
  local from = #sources == 1 and #sources[1].successors > 1 and sources[1]
  local tested = from and model.flow:value(from.terminator).operands[1]
  if not (from and model:is_readable(tested) and model:is_pertinent(tested)) then
    return facts
  end
  local list = branches.edge(model, from, block)
  if not from.loop and list[1] and list[1][1] and prove.is_curved(list[1][1]) then
    return facts
  end
  facts = branches.after(model, facts, list)
  local function nearest(list)
    return { table.unpack(list, math.max(1, #list - MOST_GUARDS + 1)) }
  end
  local kept = nearest(facts)
  kept.signs, kept.limits, kept.differs =
    nearest(facts.signs), nearest(facts.limits), nearest(facts.differs or {})
  return kept
end)

---What the branches that dominate a block say when it starts.
---@param model scev.cost.Model
---@param block scev.cost.Block
---@return scev.cost.Facts
function branches.guards(model, block)
  model.guarded = model.guarded or {}
  local chain = { block }
  while #chain < 4 * MOST_GUARDS and chain[#chain].dominator and not model.guarded[chain[#chain]] do
    chain[#chain + 1] = chain[#chain].dominator
  end
  for index = #chain, 1, -1 do
    local known = model.guarded[chain[index]]
    model.guarded[chain[index]] = known
      or index == 4 * MOST_GUARDS and NOTHING
      or guards_of(model, chain[index])
  end
  return model.guarded[block] or NOTHING
end

---The facts, and the sign of each value that a guard showed not to be 0, where they give it.
---@param facts scev.formula.Conditions
---@param gaps scev.formula.Polynomial[]
---@return scev.formula.Conditions
function branches.sharpened(facts, gaps)
  for _, gap in ipairs(gaps) do
    local size = prove.holds(facts, gap) and gap or prove.holds(facts, -gap) and -gap
    facts = size and conditions.join(facts, { size - 1 }) or facts
  end
  return facts
end

---What is known whenever a backedge is taken.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.cost.Facts
function branches.on_backedge(model, loop)
  local last = flow.common_dominator(loop.latches)
  local facts = branches.guards(model, last)
  return #loop.latches == 1
      and branches.after(model, facts, branches.edge(model, last, loop.header))
    or facts
end

return branches
