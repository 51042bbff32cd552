-- The totals of one outermost loop and all in it, or of blocks outside all loops.

local bounds = require "scev.cost.ranking.bounds"
local calls = require "scev.cost.calls"
local flow = require "scev.cost.model.flow"
local models = require "scev.cost.model"
local polynomial = require "scev.formula.polynomial"
local quota = require "scev.formula.quota"
local totals = require "scev.cost.totals"

local nests = {}

--- A total that is wanted: of a block, or of its calls.
---@class (private) scev.cost.Question
---@field block scev.cost.Block
---@field calls? scev.cost.Call[]

---@class (private) scev.cost.Answer
---@field model scev.cost.Model
---@field total? scev.cost.Total
---@field conditions scev.formula.Conditions
---@field inherits? boolean whether all of those were made for earlier answers
---@field limit? string that was reached
---@field unbounded? scev.cost.Loop the outermost loop around the block that has no bound
---@field call? scev.cost.Call whose steps have none
---@field bounds table<scev.cost.Loop, scev.cost.Bound> of the loops around the block

---@param model scev.cost.Model
---@param question scev.cost.Question
---@param answer scev.cost.Answer
local function solve(model, question, answer)
  local chain, loop = {}, question.block.loop
  while loop do
    table.insert(chain, 1, loop)
    loop = loop.parent
  end
  for _, around in ipairs(chain) do
    answer.bounds[around] = not answer.unbounded and bounds.of(model, around) or nil
    answer.unbounded = answer.unbounded or not answer.bounds[around] and around or nil
  end
  ---@type scev.formula.Polynomial?, any
  local weight, exact = polynomial.ONE, true
  if question.calls then
    weight, exact = calls.weight(model, question.calls)
    answer.call = type(exact) == "table" and exact or nil
  end
  -- An inner loop may have a total although the one around it has none.
  if weight and (not answer.unbounded or answer.unbounded.parent or #chain == 2) then
    local factor = weight:constant() or 1
    local total = totals.of(
      model,
      { block = question.block, kind = "runs" },
      factor == 0 and weight or weight:over(factor)
    )
    answer.total = total
      and setmetatable(
        { value = total.value * factor, exact = total.exact and exact },
        { __index = total }
      )
  end
end

---@param of scev.cost.Flow
---@param nest scev.cost.Loop?
---@param questions scev.cost.Question[]
---@param lenient boolean
---@param budget scev.cost.Budget
---@return scev.cost.Answer[]
local function with_model(of, nest, questions, lenient, budget)
  local model, answers, roots, done = models.new(of, nest, lenient, budget), {}, {}, 0
  for index, question in ipairs(questions) do
    answers[index] = { model = model, bounds = {}, conditions = {} }
    calls.add_roots(question.calls or {}, roots)
  end
  model:need(roots)
  local is_hopeless = false
  local finished, limit = quota.within(budget, function()
    for index, question in ipairs(questions) do
      local answer, before = answers[index], #model.assumptions
      if not (question.calls and is_hopeless) then
        solve(model, question, answer)
      end
      answer.conditions, answer.inherits =
        model.assumptions, before > 0 and before == #model.assumptions
      is_hopeless, done = is_hopeless or not answer.total, index
    end
  end)
  for index = done + 1, finished and 0 or #answers do
    answers[index].limit, answers[index].conditions = limit, model.assumptions
  end
  return answers
end

---Whether an answer that assumes nothing is as good as one that does.
---@param strict scev.cost.Answer
---@param lenient scev.cost.Answer
---@return boolean
local function is_as_good(strict, lenient)
  local a, b = strict.total, lenient.total
  return a ~= nil and (not b or a.exact or not b.exact and a.value == b.value)
end

---The answers of a lenient model. One that only inherits the assumptions of a loop beside its own
---is sought again without any.
---@param of scev.cost.Flow
---@param nest scev.cost.Loop?
---@param questions scev.cost.Question[] those about calls last
---@param budget scev.cost.Budget
---@return scev.cost.Answer[]
function nests.answer(of, nest, questions, budget)
  local answers, again, places, assuming = with_model(of, nest, questions, true, budget), {}, {}, {}
  for index, answer in ipairs(answers) do
    local loop, is_inside = questions[index].block.loop, false
    for _, other in ipairs(assuming) do
      is_inside = is_inside or flow.contains(other, loop)
    end
    assuming[#assuming + 1] = answer.conditions[1] and not answer.inherits and answer.total and loop
      or nil
    if answer.inherits and answer.total and not is_inside and not questions[index].calls then
      again[#again + 1], places[#again + 1] = questions[index], index
    end
  end
  for place, strict in ipairs(again[1] and with_model(of, nest, again, false, budget) or {}) do
    answers[places[place]] = is_as_good(strict, answers[places[place]]) and strict
      or answers[places[place]]
  end
  return answers
end

---The outermost loop around a block.
---@param block scev.cost.Block
---@return scev.cost.Loop?
function nests.around(block)
  return flow.seen_from(block, nil).loop
end

return nests
