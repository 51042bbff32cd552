-- The totals of one outermost loop and all in it, or of blocks outside all loops.

local bounds = require "scev.cost.ranking.bounds"
local calls = require "scev.cost.calls"
local flow = require "scev.cost.model.flow"
local lists = require "scev.lists"
local models = require "scev.cost.model"
local polynomial = require "scev.formula.polynomial"
local quota = require "scev.formula.quota"
local relevance = require "scev.cost.model.relevance"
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

---Finds the bounds of the loops around a block, from the outermost on, up to the first with none.
---@param model scev.cost.Model
---@param block scev.cost.Block
---@param answer scev.cost.Answer
local function add_bounds(model, block, answer)
  local chain, loop = {}, block.loop
  while loop do
    table.insert(chain, 1, loop)
    loop = loop.parent
  end
  for _, around in ipairs(chain) do
    answer.bounds[around] = bounds.of(model, around)
    if not answer.bounds[around] then
      answer.unbounded = around
      return
    end
  end
end

---@param model scev.cost.Model
---@param question scev.cost.Question
---@param answer scev.cost.Answer
local function solve(model, question, answer)
  local block = question.block
  add_bounds(model, block, answer)
  ---@type scev.formula.Polynomial?, any
  local weight, exact = polynomial.ONE, true
  if question.calls then
    weight, exact, answer.call = calls.weight(model, question.calls)
  end
  -- An inner loop may have a total although the one around it has none.
  local unbounded = answer.unbounded
  if not weight or unbounded and not unbounded.parent and block.loop.public.depth ~= 2 then
    return
  end
  local factor = weight:constant() or 1
  local event = { block = block, kind = "runs" }
  local total = totals.of(model, event, factor == 0 and weight or weight:over(factor))
  if total then
    local scaled = { value = total.value * factor, exact = total.exact and exact }
    answer.total = setmetatable(scaled, { __index = total })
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
  relevance.add(model, roots)
  local is_hopeless = false
  local _, limit = quota.within(budget, function()
    for index, question in ipairs(questions) do
      local answer, before = answers[index], #model.assumptions
      if not (question.calls and is_hopeless) then
        solve(model, question, answer)
      end
      answer.conditions = model.assumptions
      answer.inherits = before > 0 and before == #model.assumptions
      is_hopeless = is_hopeless or not answer.total
      done = index
    end
  end)
  for index = done + 1, #answers do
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

---The places of the answers whose conditions were all assumed for loops beside their own.
---@param questions scev.cost.Question[]
---@param answers scev.cost.Answer[]
---@return integer[]
local function needlessly_conditional(questions, answers)
  local places, assuming = {}, {}
  for index, answer in ipairs(answers) do
    local loop = questions[index].block.loop
    local function is_around(other)
      return flow.contains(other, loop)
    end
    if answer.total and answer.inherits then
      if not questions[index].calls and not lists.find(assuming, is_around) then
        places[#places + 1] = index
      end
    elseif answer.total and answer.conditions[1] then
      assuming[#assuming + 1] = loop
    end
  end
  return places
end

---The answers of a lenient model. One that only inherits the assumptions of a loop beside its own
---is sought again without any.
---@param of scev.cost.Flow
---@param nest scev.cost.Loop?
---@param questions scev.cost.Question[] those about calls last
---@param budget scev.cost.Budget
---@return scev.cost.Answer[]
function nests.answer(of, nest, questions, budget)
  local answers = with_model(of, nest, questions, true, budget)
  local places, again = needlessly_conditional(questions, answers), {}
  if not places[1] then
    return answers
  end
  for index, place in ipairs(places) do
    again[index] = questions[place]
  end
  for index, strict in ipairs(with_model(of, nest, again, false, budget)) do
    if is_as_good(strict, answers[places[index]]) then
      answers[places[index]] = strict
    end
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
