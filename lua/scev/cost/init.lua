-- Totals, bounds and costs: `loop:total()`, `f:total(block)`, `loop:bound()` and `f:cost()`.

local arguments = require "scev.arguments"
local doubts = require "scev.cost.doubts"
local flow = require "scev.cost.model.flow"
local formula = require "scev.formula"
local lists = require "scev.lists"
local models = require "scev.cost.model"
local nests = require "scev.cost.nests"
local new_names = require "scev.cost.model.names"
local rational = require("scev.core").rational
local reasons = require "scev.cost.reasons"
local source = require "scev.source"
local survey_of = require "scev.cost.callees"

local cost = {}

--- The steps of one call: each run of a loop's body is one, and so is each call of a function that
--- has no body in the module. A call of any other takes that function's steps.
---@class scev.Cost
---@field name string the function's
---@field total? scev.Formula
---@field order? scev.Order
---@field reason? string why those two are not known
---@field loops scev.LoopCost[] each before those inside it
---@field calls string[] the functions that count as one step, sorted; "*" for calls by pointer
local Cost = {}

---@class scev.LoopCost
---@field loop scev.Loop
---@field body string the block whose runs are counted
---@field total? scev.Formula
---@field reason? string why that is not known

---@type table<scev.Cost, { survey: scev.cost.Survey, names: scev.cost.Names }>
local workings = setmetatable({}, { __mode = "k" })

---@param self any
---@return scev.cost.Survey
---@return scev.cost.Names
function cost.workings(self)
  local own = workings[self] or arguments.wrong("self", "scev.Cost expected")
  return own.survey, own.names
end

---The value of a total in digits. An upper bound is rounded down, since a total is a whole number.
---@param total scev.Formula
---@param values table<string, scev.Number>
---@return string? digits
---@return string? message
function cost.value_at(total, values)
  local value, message = total:evaluate(values)
  local above, below = tostring(value):match "^(%-?%d+)/(%d+)$"
  if above then
    value = rational.divide_down(rational.from_digits(above), rational.from_digits(below))
  end
  return value and tostring(value), message
end

--- How each total was found: the points that were counted, and each ranking function.
---@return scev.Figure
function Cost:why()
  return require("scev.cost.explain").figure(self, { why = true })
end

--- What `scev cost` shows.
---@return scev.Figure
function Cost:summary()
  return require("scev.cost.explain").figure(self, {})
end

--- Its forms by MIME type, for a Jupyter kernel.
---@return table<string, string>
function Cost:mime_bundle()
  return Cost.summary(self):mime_bundle()
end

--- Shows it under xeus-lua, and prints it anywhere else.
function Cost:display()
  Cost.summary(self):display()
end

local metatable = {
  __name = "scev.Cost",
  __index = Cost,
  __tostring = function(self)
    return self:summary():text()
  end,
}

---@param names scev.cost.Names
---@param answer scev.cost.Answer?
---@return scev.Formula?
local function formula_of(names, answer)
  local total = answer and answer.total
  return answer
    and total
    and names:formula(total.value, answer.model.meanings, total.exact, answer.conditions)
end

---The order of a sum of parts that are not negative is that of the parts.
---@param survey scev.cost.Survey
---@param names scev.cost.Names
---@return scev.Order
local function order_of(survey, names)
  local order, terms, seen = require "scev.formula.order", {}, {}
  for _, part in ipairs(survey.parts) do
    local value = part.answer.total.value
    local key = not value:constant() and value:over(value:content()):key()
    if key and not seen[key] then
      seen[key] = true
      lists.append(terms, order.terms(formula_of(names, part.answer):order(), "order"))
    end
  end
  return order.new(terms)
end

---@param survey scev.cost.Survey
---@return string
local function reason_of(survey)
  local obstacle = survey.obstacle
  if survey.flow.irreducible then
    return reasons.of_cycle(survey.flow)
  elseif not obstacle then
    return "the conditions of its totals exclude each other"
  end
  return obstacle.summary and reasons.of_call(survey.flow, obstacle --[[@as scev.cost.Call]])
    or reasons.of_answer(survey.flow, obstacle.answer)
end

---@param analysis scev.Analysis
---@return scev.cost.Survey
---@return scev.cost.Names
local function surveyed(analysis)
  local survey = survey_of(analysis)
  if not survey.names then
    local names = new_names(survey.flow)
    for index, part in ipairs(survey.parts) do
      part.formula = formula_of(names, part.answer)
      if part.formula and part.loop then
        formula.content(part.formula).explain = function()
          local options = { why = true, loop = analysis:loops()[index] }
          return require("scev.cost.explain").figure(cost.cost(analysis), options)
        end
      end
    end
    survey.names = names
  end
  return survey, survey.names
end

---@param self scev.Function|scev.Analysis
---@return scev.Cost
function cost.cost(self)
  local analysis = arguments.analysis(self)
  local survey, names = surveyed(analysis)
  local result = setmetatable({ name = analysis.func.name, loops = {}, calls = {} }, metatable)
  local own = analysis:loops()
  for index, loop in ipairs(survey.flow.loops) do
    local part = survey.parts[index]
    local reason = not part.formula and reasons.of_answer(survey.flow, part.answer, loop) or nil
    result.loops[index] =
      { loop = own[index], body = part.block.name, total = part.formula, reason = reason }
  end
  for name in pairs(survey.summary.external) do
    result.calls[#result.calls + 1] = name
  end
  table.sort(result.calls)
  if survey.steps then
    result.total =
      names:formula(survey.steps, survey.meanings, survey.summary.exact, survey.summary.conditions)
    result.order = order_of(survey, names)
  else
    result.reason = reason_of(survey)
  end
  workings[result] = { survey = survey, names = names }
  return result
end

---The analysis of a loop, and the loop's place among its loops.
---@param loop scev.Loop
---@return scev.Analysis
---@return integer
local function place_of(loop)
  if not loop.header then
    arguments.wrong("self", "it is declared, and belongs to no function")
  end
  local analysis = loop.context --[[@as scev.Analysis]]
  for index, other in ipairs(analysis:loops()) do
    if other == loop then
      return analysis, index
    end
  end
  error "a loop is none of its function's"
end

---@generic T: { name: string }
---@param blocks T[]
---@param name any with or without its `%`
---@return T?
local function block_named(blocks, name)
  return lists.find(blocks, function(block)
    return block.name == name or block.name == "%" .. tostring(name)
  end)
end

---@param analysis scev.Analysis
---@param wanted any
---@return scev.Formula?
---@return string?
local function block_total(analysis, wanted)
  local name = arguments.check("block", wanted, "string", "table") == "table" and wanted.name
    or wanted
  local survey, names = surveyed(analysis)
  local of = survey.flow
  local block = block_named(of.blocks, name)
  if not block and block_named(analysis.func:blocks(), name) then
    return formula.parse "0" -- It is unreachable.
  elseif not block then
    local owner = source.function_name(analysis.func)
    return arguments.wrong("block", ("%s has no block %s"):format(owner, name))
  elseif of.irreducible then
    return nil, reasons.of_cycle(of)
  end
  local budget = models.budget(analysis.limits)
  local answer = nests.answer(of, nests.around(block), { { block = block } }, budget)[1]
  if not answer.total then
    return nil, reasons.of_answer(of, answer)
  end
  doubts.apply(survey.doubts, block, answer)
  return formula_of(names:copy(), answer)
end

---@param self scev.Loop|scev.Function|scev.Analysis
---@param block? string|scev.Block
---@return scev.Formula?
---@return string?
function cost.total(self, block)
  if
    arguments.check("self", self, "scev.Loop", "scev.Function", "scev.Analysis") ~= "scev.Loop"
  then
    return block_total(arguments.analysis(self), block)
  end
  local analysis, index = place_of(self --[[@as scev.Loop]])
  local survey = surveyed(analysis)
  local part = survey.parts[index]
  if part.formula then
    return part.formula
  end
  return nil, reasons.of_answer(survey.flow, part.answer, part.loop)
end

---@type table<scev.Analysis, scev.cost.Flow>
local flows = setmetatable({}, { __mode = "k" })

---@param self scev.Loop
---@return scev.cost.Entry?
function cost.entry(self)
  arguments.check("self", self, "scev.Loop")
  local analysis, index = place_of(self)
  flows[analysis] = flows[analysis] or flow.of(analysis)
  return require "scev.cost.ranking.entry"(flows[analysis], flows[analysis].loops[index])
end

---@param self scev.Loop
---@return scev.Formula?
---@return scev.Number?
function cost.bound(self)
  local entry = cost.entry(self)
  if entry then
    return entry.formula, entry.most
  end
  local count = self:count()
  return count:formula(), count.max and count.max.unsigned
end

return cost
