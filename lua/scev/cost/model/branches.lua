-- When a truth value holds and when a branch is taken, as disjoint cases of conditions on values.

local conditions = require "scev.formula.conditions"
local flow = require "scev.cost.model.flow"
local interval = require "scev.formula.interval"
local lists = require "scev.lists"
local quota = require "scev.formula.quota"
local relevance = require "scev.cost.model.relevance"
local signedness = require "scev.cost.model.signedness"
local remembered = require("scev.cost.model").remembered
local values = require "scev.cost.model.values"

local branches = {}

local MOST_CASES = 12

--- Disjoint cases, one of which holds.
---@class (private) scev.cost.Cases
---@field [integer] scev.cost.Facts
---@field differs? scev.formula.Polynomial if they say just that this is not 0

---@type scev.cost.Facts
local NOTHING = { signs = {}, limits = {} }
local ALWAYS, NEVER = { NOTHING }, {}
branches.NOTHING, branches.ALWAYS, branches.NEVER = NOTHING, ALWAYS, NEVER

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
---@param b scev.cost.Facts which are tested after those
---@return scev.cost.Facts
function branches.both(a, b)
  if a == NOTHING or b == NOTHING then
    return a == NOTHING and b or a
  end
  local case = table.move(b, 1, #b, #a + 1, lists.copy(a))
  case.signs, case.limits = conditions.both(a.signs, b.signs), conditions.both(a.limits, b.limits)
  case.differs, case.earlier, case.later = a.differs, a, b
  return case
end

---The comparisons that a case is made of, in the order in which they are made.
---@param case scev.cost.Facts
---@return scev.cost.Facts[]
function branches.in_order(case)
  local list, pending = {}, { case }
  while pending[1] do
    local part = table.remove(pending)
    if part.earlier then
      lists.append(pending, { part.later, part.earlier })
    else
      list[#list + 1] = part
    end
  end
  return list
end

---@param list scev.cost.Facts[]
---@param field? "signs"|"limits" by default, the tests
---@return any common what all of them have there, in the order of the last
local function common_to(list, field)
  local common, counts = {}, {}
  for number = 1, #list do
    local tests = field and list[number][field] or list[number]
    for index = 1, #tests do
      local test = tests[index]
      counts[test] = (counts[test] or 0) == number - 1 and number or counts[test]
      common[#common + 1] = counts[test] == #list and test or nil
    end
  end
  return common
end

---The tests that all the cases have.
---@param list scev.cost.Facts[]
---@return scev.cost.Facts
function branches.shared(list)
  local common = common_to(list)
  common.signs, common.limits = common_to(list, "signs"), common_to(list, "limits")
  return common
end

---Too many cases are merged into one: the tests that they share, and a fresh unknown condition.
---@param model scev.cost.Model
---@param list scev.cost.Cases
---@param home scev.cost.Block
---@return scev.cost.Cases
function branches.limited(model, list, home)
  if #list <= MOST_CASES then
    return list
  end
  local common = branches.shared(list)
  common[#common + 1] = model:fresh_unknown(home)
  return { common }
end

---@param model scev.cost.Model
---@param left scev.cost.Cases
---@param right scev.cost.Cases
---@param home scev.cost.Block
---@return scev.cost.Cases
function branches.product(model, left, right, home)
  if left == ALWAYS or right == ALWAYS then
    return left == ALWAYS and right or left
  end
  local list = {}
  quota.spend(1 + #left * #right // 4)
  for _, a in ipairs(left) do
    for _, b in ipairs(right) do
      list[#list + 1] = branches.both(a, b)
    end
  end
  return branches.limited(model, list, home)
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
      signed = signedness.leans_signed(model, operands[index])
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
      local lows = signed and facts.limits or facts.signs
      lows[#lows + 1] = low ~= true and low or nil
      facts.limits[#facts.limits + 1] = high ~= true and high or nil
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

---The cases of `first ? yes : no`, where `first` is the value's first operand. Besides `select`,
---this serves `and`, `or` and `xor`.
---@param model scev.cost.Model
---@param value scev.cost.Value
---@param yes scev.cost.Cases
---@param no scev.cost.Cases
---@return scev.cost.Cases
local function by_first(model, value, yes, no)
  local list = {}
  for _, truth in ipairs { true, false } do
    local first = branches.cases(model, value.operands[1], truth, value.home)
    lists.append(list, branches.product(model, first, truth and yes or no, value.home))
  end
  return branches.limited(model, list, value.home)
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
  local same = branches.cases(model, value.operands[2], truth, value.home)
  return by_first(model, value, opposite, same)
end

function TESTS.phi(model, value, truth)
  local list, block = {}, value.home
  for _, from in ipairs(block.predecessors) do
    local own = branches.cases(model, flow.incoming(value, from), truth, from)
    if own[1] then
      local along = require("scev.cost.model.reach").along(model, from, block)
      lists.append(list, branches.product(model, along, own, block))
    end
  end
  return branches.limited(model, list, block)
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
  local value = model.flow:definition(operand)
  local number
  if value and branches.is_compound(value) then
    local list = TESTERS[truth](model, value)
    if list then
      return list
    end
    number = model:unknown("t" .. value.number, value.home)
  else
    number = values.of(model, operand, false, user)
  end
  local constant = number:constant()
  if constant then
    return (constant == 1) == truth and ALWAYS or NEVER
  end
  return { branches.case { truth and number - 1 or -number } }
end

---The case in which a branch with an unknown condition goes to one target. The choice is an unknown
---variable, which equals the target's first place among the ways.
---@param model scev.cost.Model
---@param label string
---@param home scev.cost.Block
---@param ways scev.cost.Block[]
---@param to scev.cost.Block
---@return scev.cost.Cases
function branches.unknown_way(model, label, home, ways, to)
  local first, has_others = nil, false
  for index, way in ipairs(ways) do
    if way == to then
      first = first or index
    else
      has_others = true
    end
  end
  if not has_others then
    return ALWAYS
  end
  local gap = model:unknown(label, home) - first
  if #ways > 2 then
    return { branches.case { gap, -gap } }
  end
  return { branches.case { first == 1 and -gap or gap } }
end

---@param model scev.cost.Model
---@param from scev.cost.Block which ends in a switch
---@param to scev.cost.Block
---@return scev.cost.Cases
local function switch_edge(model, from, to)
  local successors, operands = from.successors, model.flow:value(from.terminator).operands
  local list, default = {}, to == successors[1] and ALWAYS or NEVER
  for index = 2, #successors do
    local gap, facts = compared(model, { operands[1], operands[index] }, nil, from)
    if to == successors[index] then
      lists.append(list, equality(gap, true, facts))
    end
    default = branches.product(model, default, equality(gap, false, facts), from)
  end
  return branches.limited(model, lists.append(list, default), from)
end

---The cases in which a block goes on to a successor.
---@param model scev.cost.Model
---@param from scev.cost.Block
---@param to scev.cost.Block
---@return scev.cost.Cases
function branches.edge(model, from, to)
  local successors = from.successors
  if #successors < 2 then
    return ALWAYS
  end
  local tested = model.flow:value(from.terminator).operands[1]
  if relevance.is_readable(model, tested) then
    if from.opcode == "br" and successors[1] ~= successors[2] then
      return branches.cases(model, tested, to == successors[1], from)
    elseif from.opcode == "switch" and #successors <= MOST_CASES // 2 then
      return switch_edge(model, from, to)
    end
  end
  return branches.unknown_way(model, "way", from, successors, to)
end

return branches
