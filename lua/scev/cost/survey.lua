-- All the totals of one function, and what its callers need to know of it.

local conditions = require "scev.formula.conditions"
local doubts = require "scev.cost.doubts"
local flow = require "scev.cost.model.flow"
local lists = require "scev.lists"
local merge = require "scev.formula.merge"
local models = require "scev.cost.model"
local nests = require "scev.cost.nests"
local polynomial = require "scev.formula.polynomial"
local quota = require "scev.formula.quota"
local source = require "scev.source"

local survey = {}

-- A function's total is simplified by cases only if its text is short and it has few choices. One
-- with a very long text is not passed on to callers.
local MOST_CHOICES, SHORT_KEY, LONGEST_KEY = 4, 400, 4000

-- Any other function without a body is taken to return once, unless `unreachable` follows its call.
local NEVER_RETURN =
  lists.set { "@abort", "@exit", "@_exit", "@_Exit", "@quick_exit", "@longjmp", "@__assert_fail" }

---@class (private) scev.cost.Part: scev.cost.Question
---@field loop? scev.cost.Loop whose body it is
---@field answer? scev.cost.Answer
---@field formula? scev.Formula

---@class (private) scev.cost.Survey
---@field flow scev.cost.Flow
---@field parts scev.cost.Part[] the loops in order, and then the blocks whose calls were summed
---@field plain integer the steps of the calls outside loops that have a constant cost
---@field obstacle? scev.cost.Part|scev.cost.Call the first that has no bound
---@field doubts scev.cost.Doubts
---@field steps? scev.formula.Polynomial
---@field summary scev.cost.Summary
---@field meanings table<scev.formula.Atom, scev.cost.Meaning>
---@field names? scev.cost.Names

---@param list scev.cost.Call[]
---@return integer? steps nil unless they are a constant
local function constant_steps(list)
  local sum = 0
  for _, call in ipairs(list) do
    local steps = not call.summary and 1
      or not call.summary.conditions[1] and call.summary.steps:constant()
    if not math.type(steps) or steps >= 1 << 40 then
      return nil
    end
    sum = sum + steps
  end
  return sum
end

---Whether a block outside all loops runs in every call that returns.
---@param of scev.cost.Flow
---@param block scev.cost.Block
---@return boolean
local function always_runs(of, block)
  for _, other in ipairs(of.blocks) do
    if #other.successors == 0 and not flow.dominates(block, other) then
      return false
    end
  end
  return true
end

---@param self scev.cost.Survey
---@param by_block table<scev.cost.Block, scev.cost.Call[]>
---@return boolean exact whether the calls with a constant cost are counted exactly
local function add_calls(self, by_block)
  local exact = true
  for _, block in ipairs(self.flow.blocks) do
    local list = by_block[block]
    local steps = list and constant_steps(list)
    if steps and not block.loop then
      self.plain = self.plain + steps
      exact = exact and (steps == 0 or always_runs(self.flow, block))
    elseif list and steps ~= 0 then
      self.parts[#self.parts + 1] = { block = block, calls = list }
    end
  end
  return exact
end

---Finds the totals of some parts of one nest.
---@param self scev.cost.Survey
---@param parts scev.cost.Part[] at least one
---@param budget scev.cost.Budget
---@return boolean complete whether each of them has a total
local function answer_nest(self, parts, budget)
  local nest, complete, noted = nests.around(parts[1].block), true, {}
  for index, answer in ipairs(nests.answer(self.flow, nest, parts, budget)) do
    parts[index].answer = answer
    complete = complete and answer.total ~= nil
    if not noted[answer.model] then
      noted[answer.model] = true
      for atom, meaning in pairs(answer.model.meanings) do
        self.meanings[atom] = meaning
      end
    end
  end
  return complete
end

---Calls count only towards the function's total, so they are left out once that cannot be known.
---@param self scev.cost.Survey
---@param budget scev.cost.Budget
local function answer_parts(self, budget)
  local by_nest = lists.group(self.parts, function(part)
    return nests.around(part.block) or "outside all loops"
  end)
  local complete = true
  for _, group in ipairs(by_nest) do
    local parts = lists.filter(group, function(part)
      return complete or not part.calls
    end)
    if parts[1] and not answer_nest(self, parts, budget) then
      complete = false
    end
  end
end

---The part that best explains why the function has no total; nil if every part has one.
---@param parts scev.cost.Part[]
---@return scev.cost.Part?
local function obstacle_among(parts)
  local unknown = lists.filter(parts, function(part)
    return not (part.answer and part.answer.total)
  end)
  local with_reason = lists.find(unknown, function(part)
    return part.answer and (part.loop or part.answer.call or part.answer.limit)
  end)
  return with_reason or unknown[1]
end

---Adds the parts up.
---@param self scev.cost.Survey
---@param budget scev.cost.Budget
local function add_up(self, budget)
  local summary, steps = self.summary, polynomial.of(self.plain)
  local needed = {} ---@type scev.formula.Conditions?
  for _, part in ipairs(self.parts) do
    if part.answer and part.answer.total then
      summary.exact = doubts.apply(self.doubts, part.block, part.answer) and summary.exact
      steps = steps + part.answer.total.value
      needed = needed and conditions.join(needed, part.answer.conditions)
    end
  end
  self.obstacle = self.obstacle or obstacle_among(self.parts)
  summary.conditions = needed or {}
  if not self.obstacle and not self.flow.irreducible and needed then
    local finished, simple = quota.within(budget, function()
      local is_short = conditions.choices(steps) <= MOST_CHOICES and #steps:key() <= SHORT_KEY
      return #self.parts > 1 and is_short and merge.simplify(steps, summary.conditions) or steps
    end)
    self.steps = finished and simple or steps
  end
end

---Gives the summary the function's steps, if a caller can put its operands into them.
---@param self scev.cost.Survey which has a total
local function export_steps(self)
  local summary = self.summary
  for _, part in ipairs { self.steps, table.unpack(summary.conditions) } do
    for _, atom in ipairs(part:atoms()) do
      local meaning = self.meanings[atom]
      if meaning and meaning.value and not meaning.value.opcode then
        summary.arguments[atom] = { number = meaning.value.number, signed = meaning.signed == true }
      elseif meaning and not summary.reads then
        summary.reads = meaning.global and meaning.global.name
          or source.name(self.flow.analysis, self.flow:place(meaning.value.number))
      end
    end
  end
  if not summary.reads and #self.steps:key() <= LONGEST_KEY then
    summary.steps = self.steps
  end
end

---@param self scev.cost.Survey
---@return boolean
local function may_not_return(self)
  if next(self.doubts.causes) or self.flow.irreducible or self.summary.recursive then
    return true
  end
  for _, block in ipairs(self.flow.blocks) do
    if block.stops or block.opcode == "unreachable" and block.calls[1] then
      return true
    end
  end
  return not lists.all(self.flow.loops, function(loop)
    return loop.targets[1]
  end)
end

---Takes over what a call's callee does: it may not return, recur, or have no bound.
---@param self scev.cost.Survey
---@param call scev.cost.Call
local function note_call(self, call)
  local summary, callee, block = self.summary, call.summary, call.value.home
  if call.value.returns_twice then
    self.flow.irreducible = true
    self.flow.returns_twice = call.name and call.name:sub(2) or "a call by pointer"
  end
  -- After a call that may not return, the other calls of its block may not run.
  if block.stops or callee and (callee.stops or not callee.exact) then
    summary.exact = false
  end
  block.stops = block.stops or callee and callee.stops or NEVER_RETURN[call.name]
  if not callee then
    summary.external[call.name or "*"] = true
    return
  end
  if not callee.steps then
    self.obstacle = self.obstacle or call
  end
  summary.recursive = summary.recursive or callee.recursive
  for name in pairs(callee.external) do
    summary.external[name] = true
  end
end

---@param of scev.cost.Flow
---@param by_block table<scev.cost.Block, scev.cost.Call[]>
---@param list scev.cost.Call[] whose callees have their summaries
---@return scev.cost.Survey
function survey.of(of, by_block, list)
  local summary = { exact = true, conditions = {}, arguments = {}, external = {} }
  local self = { flow = of, parts = {}, plain = 0, summary = summary, meanings = {} }
  for index, loop in ipairs(of.loops) do
    self.parts[index] = { block = flow.body(loop), loop = loop }
  end
  for _, call in ipairs(list) do
    note_call(self, call)
  end
  summary.exact = not self.obstacle and add_calls(self, by_block) and summary.exact
  local budget = models.budget(of.analysis.limits)
  if not of.irreducible then
    answer_parts(self, budget)
  end
  self.doubts = doubts.find(of, self.parts)
  summary.exact = summary.exact and (self.plain == 0 or not next(self.doubts.causes))
  add_up(self, budget)
  if self.steps then
    export_steps(self)
  end
  summary.stops = may_not_return(self)
  return self
end

return survey
