-- Why a total or a cost is not known, in a sentence.

local quota = require "scev.formula.quota"
local reach = require "scev.cost.model.reach"
local source = require "scev.source"

local reasons = {}

local BY_DATA = "%s tests %s, which may change on each iteration"

---@param of scev.cost.Flow which has a cycle that is no loop
---@return string
function reasons.of_cycle(of)
  return of.returns_twice and ("%s may return more than once"):format(of.returns_twice)
    or "the function has a cycle with more than one entry"
end

---A value that the loop reads or is given anew on each iteration, and that an exit tests.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return string?
local function tested_data(model, loop)
  local is_fixed, pending, seen = model:fixed_in(loop), {}, {}
  for _, case in ipairs(reach.backedge(model, loop) or {}) do
    table.move(case, 1, #case, #pending + 1, pending)
  end
  for _, test in ipairs(pending) do
    for _, atom in ipairs(test:atoms()) do
      local value = not seen[atom]
        and model.meanings[atom]
        and not is_fixed(atom)
        and model.meanings[atom].value
      value = value and math.type(value.next) and model.flow:value(value.next --[[@as integer]])
        or value
      seen[atom] = true
      if
        value and (value.opcode == "load" or value.opcode == "call" or value.opcode == "invoke")
      then
        return source.name(model.flow.analysis, model.flow:place(value.number))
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
  return summary.recursive and where .. " leads to recursion"
    or summary.reads and ("the cost of %s depends on %s, which is none of its arguments"):format(
      where,
      summary.reads
    )
    or summary.steps and ("no bound was found for the arguments of %s"):format(where)
    or ("no bound was found for %s"):format(where)
end

---@param of scev.cost.Flow
---@param answer scev.cost.Answer?
---@param own scev.cost.Loop? of which the sentence speaks as "it"
---@return string
function reasons.of_answer(of, answer, own)
  local loop = answer and answer.unbounded
  if not answer or answer.limit then
    return answer and ("the limit %s was reached"):format(answer.limit) or reasons.of_cycle(of)
  elseif not loop then
    return answer.call and reasons.of_call(of, answer.call)
      or "no bound was found for the sum over the loops"
  end
  if answer.model.cut_short[loop] then
    return ("the search for a ranking function reached its share of the limit %s"):format(
      quota.LIMIT
    )
  end
  local has_rank = answer.model.ranked[loop]
  local name = loop == own and "it" or "the loop at " .. source.line(of.analysis, loop.public)
  local finished, data = quota.within(of.analysis.limits, tested_data, answer.model, loop)
  return not loop.targets[1] and name .. " has no exit"
    or loop.public:count().never and name .. " never ends"
    or loop.public:count().until_undefined and name .. " can end only by undefined behaviour"
    or has_rank and ("%s starts from values that the parameters do not bound"):format(name)
    or finished and data and BY_DATA:format(name, data)
    or ("no ranking function was found for %s"):format(name)
end

return reasons
