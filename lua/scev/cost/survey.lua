-- All the totals of one function, and what its callers need to know of it.

local conditions = require "scev.formula.conditions"
local doubts = require "scev.cost.doubts"
local flow = require "scev.cost.model.flow"
local merge = require "scev.formula.merge"
local models = require "scev.cost.model"
local nests = require "scev.cost.nests"
local polynomial = require "scev.formula.polynomial"
local quota = require "scev.formula.quota"
local source = require "scev.source"

local survey = {}

-- Only a short sum with few choices is brought into cases. A very long one is no use to a caller.
local MOST_CHOICES, SHORT_KEY, LONGEST_KEY = 4, 400, 4000

-- Any other function without a body is taken to return once, unless `unreachable` follows its call.
local NEVER_RETURN = {}
for name in ("abort exit _exit _Exit quick_exit longjmp __assert_fail"):gmatch "%S+" do
  NEVER_RETURN["@" .. name] = true
end

---@class (private) scev.cost.Part: scev.cost.Question
---@field loop? scev.cost.Loop whose body it is
---@field answer? scev.cost.Answer
---@field formula? scev.Formula

---@class (private) scev.cost.Survey
---@field flow scev.cost.Flow
---@field parts scev.cost.Part[] the loops in order, and then the blocks whose calls were summed
---@field calls scev.cost.Call[]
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
  ---@type integer?
  local sum = 0
  for _, call in ipairs(list) do
    local steps = not call.summary and 1
      or not call.summary.conditions[1] and call.summary.steps:constant()
    sum = sum and math.type(steps) and steps < 1 << 40 and sum + steps or nil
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
      self.plain, exact =
        self.plain + steps, exact and (steps == 0 or always_runs(self.flow, block))
    elseif list and steps ~= 0 then
      self.parts[#self.parts + 1] = { block = block, calls = list }
    end
  end
  return exact
end

---@param self scev.cost.Survey
---@param budget scev.cost.Budget
local function answer_parts(self, budget)
  local groups, order = {}, {}
  for _, part in ipairs(self.flow.irreducible and {} or self.parts) do
    local key = nests.around(part.block) or self
    order[#order + 1], groups[key] = not groups[key] and key or nil, groups[key] or {}
    table.insert(groups[key], part)
  end
  local is_hopeless, noted = false, {}
  for _, key in ipairs(order) do
    local group = {}
    for _, part in ipairs(groups[key]) do
      group[#group + 1] = not (part.calls and is_hopeless) and part or nil
    end
    local nest = key ~= self and key or nil
    for index, answer in ipairs(group[1] and nests.answer(self.flow, nest, group, budget) or {}) do
      group[index].answer, is_hopeless = answer, is_hopeless or not answer.total
      for atom, meaning in pairs(noted[answer.model] and {} or answer.model.meanings) do
        self.meanings[atom] = meaning
      end
      noted[answer.model] = true
    end
  end
end

---Adds the parts up.
---@param self scev.cost.Survey
---@param budget scev.cost.Budget
local function add_up(self, budget)
  local summary, steps, open = self.summary, polynomial.of(self.plain), nil
  local needed = {} ---@type scev.formula.Conditions?
  for _, part in ipairs(self.parts) do
    local total = part.answer and part.answer.total
    self.obstacle = self.obstacle
      or not total and part.answer and (part.loop or part.answer.call or part.answer.limit) and part
      or nil
    if total then
      summary.exact = doubts.apply(self.doubts, part.block, part.answer) and summary.exact
      steps = steps + total.value
      needed = needed and conditions.join(needed, part.answer.conditions)
    end
    open = open or not total and part or nil
  end
  self.obstacle, summary.conditions = self.obstacle or open, needed or {}
  if not self.obstacle and not self.flow.irreducible and needed then
    local finished, simple = quota.within(budget, function()
      local is_short = conditions.choices(steps) <= MOST_CHOICES and #steps:key() <= SHORT_KEY
      return #self.parts > 1 and is_short and merge.simplify(steps, summary.conditions) or steps
    end)
    self.steps = finished and simple or steps
  end
end

---@param self scev.cost.Survey
local function summarise(self)
  local summary = self.summary
  for _, part in ipairs(self.steps and { self.steps, table.unpack(summary.conditions) } or {}) do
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
  summary.steps = not summary.reads
      and self.steps
      and #self.steps:key() <= LONGEST_KEY
      and self.steps
    or nil
  summary.stops = next(self.doubts.causes) ~= nil
    or self.flow.irreducible
    or summary.recursive == true
  for _, block in ipairs(self.flow.blocks) do
    summary.stops = summary.stops
      or block.stops
      or block.opcode == "unreachable" and block.calls[1] ~= nil
  end
  for _, loop in ipairs(self.flow.loops) do
    summary.stops = summary.stops or not loop.targets[1]
  end
end

---@param of scev.cost.Flow
---@param by_block table<scev.cost.Block, scev.cost.Call[]>
---@param list scev.cost.Call[] whose callees have their summaries
---@return scev.cost.Survey
function survey.of(of, by_block, list)
  local summary = { exact = true, conditions = {}, arguments = {}, external = {} }
  local self = {
    flow = of,
    parts = {},
    calls = list,
    plain = 0,
    summary = summary,
    meanings = {},
  }
  for index, loop in ipairs(of.loops) do
    self.parts[index] = { block = flow.body(loop), loop = loop }
  end
  for _, call in ipairs(list) do
    local callee = call.summary
    if call.value.returns_twice then
      of.irreducible, of.returns_twice = true, call.name and call.name:sub(2) or "a call by pointer"
    end
    summary.exact = summary.exact and not call.value.home.stops
    call.value.home.stops = call.value.home.stops
      or callee and callee.stops
      or NEVER_RETURN[call.name]
    self.obstacle = self.obstacle or callee and not callee.steps and call or nil
    summary.recursive = summary.recursive or callee and callee.recursive
    summary.exact = summary.exact and (not callee or callee.exact and not callee.stops)
    for name in pairs(callee and callee.external or { [call.name or "*"] = true }) do
      summary.external[name] = true
    end
  end
  summary.exact = not self.obstacle and add_calls(self, by_block) and summary.exact
  local budget = models.budget(of.analysis.limits)
  answer_parts(self, budget)
  self.doubts = doubts.find(of, self.parts)
  summary.exact = summary.exact and (self.plain == 0 or not next(self.doubts.causes))
  add_up(self, budget)
  summarise(self)
  return self
end

return survey
