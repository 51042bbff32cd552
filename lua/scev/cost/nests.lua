-- The totals of one outermost loop and all in it, or of blocks outside all loops.

local bounds = require "scev.cost.bounds"
local calls = require "scev.cost.calls"
local flow = require "scev.cost.flow"
local models = require "scev.cost.model"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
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
  local weight, exact = polynomial.ONE, true
  if question.calls then
    weight, exact = calls.weight(model, question.calls)
    answer.call = not weight and exact or nil
  end
  if weight and (answer.unbounded ~= chain[1] or not chain[1] or chain[2]) then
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
  local model, answers, roots, done = models.new(of, nest, lenient), {}, {}, 0
  for index, question in ipairs(questions) do
    answers[index] = { model = model, bounds = {} }
    calls.add_roots(question.calls or {}, roots)
  end
  model:need(roots)
  local is_hopeless, early = false, nil
  local finished, limit = prove.within(budget, function()
    for index, question in ipairs(questions) do
      early = early or question.calls and model.assumptions
      if not (question.calls and is_hopeless) then
        solve(model, question, answers[index])
      end
      is_hopeless, done = is_hopeless or not answers[index].total, index
    end
  end)
  for index, answer in ipairs(answers) do
    answer.conditions = not questions[index].calls and early or model.assumptions
    answer.limit = not finished and index > done and limit or nil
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

--- The steps that are left for one function.
---@class (private) scev.cost.Budget: scev.Limits
---@field spent integer

---@param of scev.cost.Flow
---@param nest scev.cost.Loop?
---@param questions scev.cost.Question[] those about calls last
---@param budget scev.cost.Budget
---@return scev.cost.Answer[]
function nests.answer(of, nest, questions, budget)
  local answers, is_assumed = with_model(of, nest, questions, true, budget), false
  for _, answer in ipairs(answers) do
    is_assumed = is_assumed or answer.total ~= nil and answer.conditions[1] ~= nil
  end
  for index, strict in ipairs(is_assumed and with_model(of, nest, questions, false, budget) or {}) do
    answers[index] = is_as_good(strict, answers[index]) and strict or answers[index]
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
