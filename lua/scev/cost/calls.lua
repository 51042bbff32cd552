-- What the calls of a block cost: the steps of a function in the module, or else one step.

local atoms = require "scev.formula.atoms"
local bounds = require "scev.cost.ranking.bounds"
local conditions = require "scev.formula.conditions"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local lists = require "scev.lists"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local values = require "scev.cost.model.values"

local calls = {}

--- What a caller needs to know of a function. It holds nothing of that function's analysis.
---@class (private) scev.cost.Summary
---@field steps? scev.formula.Polynomial nil unless they are bounded in its arguments
---@field exact boolean
---@field conditions scev.formula.Conditions
---@field arguments table<scev.formula.Atom, { number: integer, signed: boolean }>
---@field stops boolean whether it may fail to return, by its own code
---@field recursive? boolean whether it leads to a cycle of calls
---@field reads? string a value other than an argument on which its steps depend
---@field external table<string, true> the functions that were counted as one step

---@class (private) scev.cost.Call
---@field value scev.cost.Value
---@field name? string of the function, where the call names one
---@field callee? scev.Function where that has a body
---@field summary? scev.cost.Summary

---The calls of each block that has any.
---@param flow scev.cost.Flow
---@return table<scev.cost.Block, scev.cost.Call[]> by_block
---@return scev.cost.Call[] all
function calls.list(flow)
  local by_block, all, module = {}, {}, flow.analysis.func.module
  for _, block in ipairs(flow.blocks) do
    for index, number in ipairs(block.calls) do
      local value = flow:value(number)
      local target = value.operands[#value.operands] --[[@as any]]
      local name = (type(target) == "userdata" and target.name or ""):match "^@.*"
      all[#all + 1] =
        { value = value, name = name, callee = name and value.direct and module:func(name) }
      by_block[block] = by_block[block] or {}
      by_block[block][index] = all[#all]
    end
  end
  return by_block, all
end

---The operands on which the cost of these calls depends.
---@param list scev.cost.Call[]
---@param roots integer[] to add them to
function calls.add_roots(list, roots)
  for _, call in ipairs(list) do
    local numbers = {}
    for _, argument in pairs(call.summary and call.summary.arguments or {}) do
      local operand = call.value.operands[argument.number]
      numbers[#numbers + 1] = math.type(operand) and operand or nil
    end
    table.sort(numbers)
    lists.append(roots, numbers)
  end
end

---The steps of a call, made 0 where a premise of the callee's formula fails. An upper bound also
---sums over iterations without a call, and a negative term there would make it too low.
---@param model scev.cost.Model
---@param steps scev.formula.Polynomial
---@param premises scev.formula.Polynomial[] none of which is negative at a call
---@param keeps scev.cost.Keeps
---@return scev.formula.Polynomial
local function never_negative(model, steps, premises, keeps)
  local open = {}
  for _, premise in ipairs(steps:is_natural() and {} or premises) do
    if not prove.holds(model.assumptions, premise) then
      if not estimate.is_kept(premise, keeps) then
        return atoms.max(0, steps)
      end
      open[#open + 1] = premise
    end
  end
  return conditions.choice(open, steps, polynomial.ZERO)
end

---A polynomial in the callee's arguments, in closed form in the caller's variables.
---@param model scev.cost.Model
---@param call scev.cost.Call
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
local function at_call(model, call, p)
  local block = call.value.home
  local passed = p:map(function(atom)
    local argument = call.summary.arguments[atom]
    return argument
      and values.of(model, call.value.operands[argument.number], argument.signed, block)
  end)
  return counters.close(model, passed, block.loop)
end

---The conditions of the callee's formula; nil unless each is shown to hold at the call.
---@param model scev.cost.Model
---@param call scev.cost.Call
---@return scev.formula.Polynomial[]?
local function premises_of(model, call)
  local block, premises = call.value.home, {}
  for index, condition in ipairs(call.summary.conditions) do
    local goal = at_call(model, call, condition)
    local holds = model:ensure(goal, counters.facts(model, block, block.loop))
      or bounds.ensure(model, goal, block)
    if not holds then
      return nil
    end
    premises[index] = goal
  end
  return premises
end

---@param model scev.cost.Model
---@param call scev.cost.Call
---@return scev.formula.Polynomial? steps
---@return boolean? exact
local function steps_of(model, call)
  local summary = call.summary --[[@as scev.cost.Summary]]
  local block, premises = call.value.home, premises_of(model, call)
  if not premises then
    return nil
  end
  local steps, is_known = at_call(model, call, summary.steps), model:known_in(block.loop)
  if estimate.is_kept(steps, is_known) then
    for _, leaf in ipairs(summary.steps.shape.leaves) do
      if leaf.natural then
        premises[#premises + 1] = at_call(model, call, leaf.polynomial)
      end
    end
    return never_negative(model, steps, premises, is_known), summary.exact
  end
  local at = { block = block, outer = block.loop }
  local most = bounds.above(model, steps, at)
  if not most and bounds.accept(model, block.loop, { steps }) then
    most = bounds.above(model, steps, at)
  end
  return most and atoms.max(0, most), false
end

---The steps of a block's calls, in the parameters and the iteration numbers.
---@param model scev.cost.Model
---@param list scev.cost.Call[]
---@return scev.formula.Polynomial? weight
---@return boolean exact
---@return scev.cost.Call? unbounded the call because of which there is no weight
function calls.weight(model, list)
  local weight, exact = polynomial.ZERO, true
  for _, call in ipairs(list) do
    ---@type scev.formula.Polynomial?, boolean?
    local steps, is_exact = polynomial.ONE, true
    if call.summary then
      steps, is_exact = steps_of(model, call)
    end
    if not steps then
      return nil, false, call
    end
    weight, exact = weight + steps, exact and is_exact == true
  end
  return weight, exact
end

return calls
