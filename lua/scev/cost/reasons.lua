-- Why a total or a cost is not known, in a sentence.

local lists = require "scev.lists"
local quota = require "scev.formula.quota"
local reach = require "scev.cost.model.reach"
local source = require "scev.source"

local reasons = {}

local BY_DATA = "%s tests %s, which may change on each iteration"
local BY_OTHER_VALUE = "the cost of %s depends on %s, which is none of its arguments"

---@param of scev.cost.Flow which has a cycle that is no loop
---@return string
function reasons.of_cycle(of)
  return of.returns_twice and ("%s may return more than once"):format(of.returns_twice)
    or "the function has a cycle with more than one entry"
end

---The name of a load or a call whose result changes in the loop, and that an exit tests.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return string?
local function tested_data(model, loop)
  local is_fixed, tests = model:fixed_in(loop), {}
  for _, case in ipairs(reach.backedge(model, loop) or {}) do
    lists.append(tests, case)
  end
  for _, test in ipairs(tests) do
    for _, atom in ipairs(test:atoms()) do
      local value = model.meanings[atom] and model.meanings[atom].value
      if value and not is_fixed(atom) then
        -- A header's phi stands for what it gets from the backedge.
        value = model.flow:definition(value.next) or value
        if value.opcode == "load" or value.opcode == "call" or value.opcode == "invoke" then
          return source.name(model.flow.analysis, model.flow:place(value.number))
        end
      end
    end
  end
end

---@param of scev.cost.Flow
---@param call scev.cost.Call
---@return string
function reasons.of_call(of, call)
  local summary = call.summary --[[@as scev.cost.Summary]]
  local analysis = of.analysis
  local name = source.function_name(analysis.func, call.name)
  local where = ("the call of %s at %s"):format(
    name,
    source.line(analysis, of:place(call.value.number))
  )
  if summary.recursive then
    return where .. " leads to recursion"
  elseif summary.reads then
    return BY_OTHER_VALUE:format(where, summary.reads)
  elseif summary.steps then
    return "no bound was found for the arguments of " .. where
  end
  return "no bound was found for " .. where
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop which has no bound
---@param name string by which the sentence speaks of it
---@return string
local function of_loop(model, loop, name)
  local count = loop.public:count()
  if model.cut_short[loop] then
    return "the search for a ranking function reached its share of the limit " .. quota.LIMIT
  elseif not loop.targets[1] then
    return name .. " has no exit"
  elseif count.never then
    return name .. " never ends"
  elseif count.until_undefined then
    return name .. " can end only by undefined behaviour"
  elseif model.ranked[loop] then
    return name .. " starts from values that the parameters do not bound"
  end
  local finished, data = quota.within(model.flow.analysis.limits, tested_data, model, loop)
  if finished and data then
    return BY_DATA:format(name, data)
  end
  return "no ranking function was found for " .. name
end

---@param of scev.cost.Flow
---@param answer scev.cost.Answer? nil in an irreducible function
---@param own scev.cost.Loop? of which the sentence speaks as "it"
---@return string
function reasons.of_answer(of, answer, own)
  if not answer then
    return reasons.of_cycle(of)
  elseif answer.limit then
    return ("the limit %s was reached"):format(answer.limit)
  end
  local loop = answer.unbounded
  if loop then
    local name = loop == own and "it" or "the loop at " .. source.line(of.analysis, loop.public)
    return of_loop(answer.model, loop, name)
  elseif answer.call then
    return reasons.of_call(of, answer.call)
  end
  return "no bound was found for the sum over the loops"
end

return reasons
