-- The model of one loop nest: the values of the IR as whole numbers, and what is known of them.
--
-- Each value has an *ideal* value, which is its real one unless it is poison. An operation whose
-- flag makes it poison where it wraps is then exact. A branch on poison is undefined, so the ideal
-- values take the same branches as the real ones. The range of a type holds of an ideal value only
-- where that was tested, or is free to choose: an argument, a load or a call.
--
-- A model may be *lenient*. It then assumes what a loop needs of the function's parameters, such as
-- a positive step, and all its answers carry those conditions.

local conditions = require "scev.formula.conditions"
local estimate = require "scev.cost.sum.estimate"
local flow = require "scev.cost.model.flow"
local idioms = require "scev.formula.convert.idioms"
local interval = require "scev.formula.interval"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local quota = require "scev.formula.quota"

-- An assumption must leave room for parameters of this size.
local ROOM = 16
-- A nest looks back through so many of the loops before it.
local MOST_EARLIER = 5
local MOST_DECIDERS, DEEPEST_READING = 4, 5

--- What a variable of the model stands for. One with none of the first three is unknown.
---@class (private) scev.cost.Meaning
---@field value? scev.cost.Value
---@field global? scev.Expr
---@field counts? scev.cost.Loop whose iteration number it is
---@field home scev.cost.Block where it gets its value
---@field signed? boolean
---@field range? scev.formula.Interval

---@class (private) scev.cost.Model
---@field flow scev.cost.Flow
---@field nest? scev.cost.Loop
---@field lenient boolean
---@field assumptions scev.formula.Conditions
---@field meanings table<scev.formula.Atom, scev.cost.Meaning>
---@field needed table<integer, true> the values on which the exits of the nest depend
---@field accepted table<scev.formula.Atom, true> further variables that serve as parameters
---@field depth integer of the questions that are being answered
---@field budget scev.cost.Budget
---@field cut_short table<scev.cost.Loop, true> those whose search reached its quota
---@field closed table<table, table> formulas in closed form, as seen from each loop
---@field ranked table<scev.cost.Loop, true> those with a bound in the values that they start from
---@field is_searching? boolean
---@field unknowns? integer how many have been made
---@field guarded? table<scev.cost.Block, scev.cost.Facts>
---@field sums? table<string, scev.cost.Total|false>
---@field package memos table<function, table>
local Model = {}
Model.__index = Model

local model = {}

--- The limits of an analysis, with what one function has spent of `max_cost_steps`.
---@class (private) scev.cost.Budget: scev.Limits
---@field spent integer
---@field searched integer the part of that which went into searches

---@param limits scev.Limits
---@return scev.cost.Budget
function model.budget(limits)
  return setmetatable({ spent = 0, searched = 0 }, { __index = limits }) --[[@as any]]
end

local DEEPEST = 60
local PENDING, NONE = {}, {}
-- Searches for invariants and ranking functions get this part of `max_cost_steps`.
local SEARCH_SHARE = 8

---Makes a function of a model and one key remember its results. A question that leads back to
---itself, or that lies too deep, gets nil.
---@generic F: function
---@param work F
---@return F
function model.remembered(work)
  return function(self, key)
    local memo = self.memos[work]
    if not memo then
      memo = {}
      self.memos[work] = memo
    end
    local known = memo[key]
    if known == nil and self.depth < DEEPEST then
      quota.spend(1)
      memo[key], self.depth = PENDING, self.depth + 1
      known = work(self, key) or false
      memo[key], self.depth = known, self.depth - 1
    end
    return known ~= PENDING and known or nil
  end
end

---The same for a search that may well find nothing. All such searches in a function share a part of
---its quota, and one that is cut short gives nil.
---@generic F: function
---@param work F
---@return F
function model.searched(work)
  return model.remembered(function(self, key)
    if self.is_searching then
      return work(self, key)
    end
    local budget, depth = self.budget, self.depth
    local left = budget.max_cost_steps // SEARCH_SHARE - budget.searched
    self.is_searching = true
    local result, spent, finished = quota.attempt(left * 2 // 3, work, self, key)
    budget.searched, self.depth, self.is_searching = budget.searched + spent, depth, false
    self.cut_short[key] = not finished or nil
    return result
  end)
end

---Adds the terminator of a block, and those of the few before it that decide whether it is reached.
---@param pending integer[]
---@param block scev.cost.Block
---@param top scev.cost.Block?
local function add_deciders(pending, block, top)
  for _ = 1, MOST_DECIDERS do
    pending[#pending + 1] = block.terminator
    if block == top or #block.predecessors ~= 1 then
      return
    end
    block = block.predecessors[1]
  end
end

---Whether a value is made of phis, and of what is fixed before all loops, by a few operations.
---@param operand scev.code.Operand
---@param depth integer
---@return boolean
function Model:is_computed(operand, depth)
  local value = math.type(operand) and self.flow:value(operand --[[@as integer]])
  if not value or not value.home.loop or value.opcode == "phi" then
    return true
  elseif value.opcode == "load" or value.opcode == "call" or depth == DEEPEST_READING then
    return false
  end
  for _, inner in ipairs(value.operands) do
    if not self:is_computed(inner, depth + 1) then
      return false
    end
  end
  return true
end

---Marks the values on which these depend, as far as arithmetic goes, and the exits of each loop
---that carries one of them.
---@param pending integer[]
function Model:need(pending)
  local loops, earlier = {}, 0
  for _, number in ipairs(pending) do
    local value = math.type(number) and not self.needed[number] and self.flow:value(number)
    local loop, opcode = value and flow.carrier(value), value and value.opcode
    local is_earlier = loop
      and not loops[loop]
      and not (self.nest and flow.contains(self.nest, loop))
    earlier = earlier + (is_earlier and 1 or 0)
    if value and not (is_earlier and earlier > MOST_EARLIER) then
      self.needed[number] = true
      if
        opcode
        and opcode ~= "load"
        and (opcode ~= "call" or not value.direct or #value.operands < 4)
      then
        for _, operand in ipairs(value.operands) do
          pending[#pending + 1] = operand or nil
        end
      end
      for _, block in ipairs(loop and not loops[loop] and loop.exiting or NONE) do
        add_deciders(pending, block, block.loop.header)
      end
      local is_truth = opcode == "phi" and not loop and value.expr and value.expr.width == 1
      local is_join = opcode == "phi" and value.home.loop and (not loop or loop.latches[2])
      for _, block in
        ipairs((is_truth or is_join) and (loop and loop.latches or value.home.predecessors) or NONE)
      do
        local deciders = {}
        add_deciders(deciders, block, loop and value.home or value.home.dominator)
        for _, terminator in ipairs(deciders) do
          pending[#pending + 1] = (is_truth or self:is_computed(terminator, 0)) and terminator
            or nil
        end
      end
      loops[loop or loops] = true
    end
  end
end

---@param of scev.cost.Flow
---@param nest scev.cost.Loop? the outermost loop
---@param lenient boolean
---@param budget scev.cost.Budget
---@return scev.cost.Model
function model.new(of, nest, lenient, budget)
  local self =
    { flow = of, nest = nest, lenient = lenient, assumptions = {}, meanings = {}, needed = {} }
  self.accepted, self.memos, self.depth, self.budget, self.cut_short = {}, {}, 0, budget, {}
  self.closed, self.ranked = {}, {}
  setmetatable(self, Model)
  local roots = {}
  for _, block in ipairs(nest and of:blocks_of(nest) or {}) do
    for _, successor in ipairs(block.successors) do
      if not flow.contains(block.loop, successor.loop) then
        add_deciders(roots, block, block.loop.header)
      end
    end
  end
  self:need(roots)
  return self
end

---Whether a value is worth reading: the exits depend on it, or it is made of such values, of
---arguments and of counters. A test of anything else is left unknown, which saves most of the work.
---@param operand scev.code.Operand?
---@param depth? integer
---@return boolean
function Model:is_readable(operand, depth)
  if not math.type(operand) or self.needed[operand] then
    return true
  end
  local value = self.flow:value(operand --[[@as integer]])
  local opcode, e = value.opcode, value.expr
  if not e or not opcode or flow.carrier(value) then
    return e ~= nil and (not opcode and not e:base() or e.kind == "rec")
  elseif
    opcode == "load"
    or opcode == "call"
    or opcode == "phi" and e.width > 1
    or depth == DEEPEST_READING
  then
    return false
  end
  for _, inner in ipairs(value.operands) do
    if not self:is_readable(inner, (depth or 0) + 1) then
      return false
    end
  end
  return true
end

---Whether a value is made of one on which the exits depend.
---@param operand scev.code.Operand?
---@param depth? integer
---@return boolean
function Model:is_pertinent(operand, depth)
  if not math.type(operand) or self.needed[operand] then
    return math.type(operand) ~= nil
  end
  local value = self.flow:value(operand --[[@as integer]])
  for _, inner in
    ipairs(depth ~= DEEPEST_READING and not flow.carrier(value) and value.operands or NONE)
  do
    if self:is_pertinent(inner, (depth or 0) + 1) then
      return true
    end
  end
  return false
end

---@param name string
---@param meaning scev.cost.Meaning
---@param natural? boolean
---@return scev.formula.Atom
function Model:variable(name, meaning, natural)
  local atom = polynomial.variable(name, natural)
  self.meanings[atom] = self.meanings[atom] or meaning
  return atom
end

---The number of the current iteration, from 0; after the loop, of the last one.
---@param loop scev.cost.Loop
---@return scev.formula.Atom
function Model:counter(loop)
  return self:variable("k" .. loop.header.order, { counts = loop, home = loop.header }, true)
end

---A value of which nothing is known, and that may be new each time that the block runs.
---@param label string which tells it from the block's others
---@param home scev.cost.Block
---@return scev.formula.Polynomial
function Model:unknown(label, home)
  return self:variable(("u%d.%s"):format(home.order, label), { home = home }).polynomial
end

---The values that a variable can have where it is not poison.
---@param atom scev.formula.Atom
---@return scev.formula.Interval?
function Model:range(atom)
  local meaning = self.meanings[atom]
  local e = meaning and (meaning.global or meaning.value and meaning.value.expr)
  if e and not meaning.range then
    local low, high = e:range(meaning.signed and "signed" or "unsigned")
    meaning.range = low and { interval.number(low), interval.number(high) }
      or interval.of_type(e.width, meaning.signed == true)
  end
  return meaning and meaning.range
end

---The phi that a variable stands for.
---@param atom scev.formula.Atom
---@return scev.cost.Value? phi
---@return scev.cost.Loop? carrier
function Model:phi(atom)
  local value = self.meanings[atom] and self.meanings[atom].value
  if value and value.opcode == "phi" then
    return value, flow.carrier(value)
  end
end

---Whether a variable keeps its value while the loop runs.
---@param loop scev.cost.Loop
---@return scev.cost.Keeps
function Model:fixed_in(loop)
  return function(atom)
    return atom.kind == "wrap" or not flow.contains(loop, self.meanings[atom].home.loop)
  end
end

---Whether a value comes from a load or a call, by at most a few casts and phis. What is chosen from
---such values, as in `n = argc > 1 ? atoi(argv[1]) : 8`, is best known by its own name.
---@param value scev.cost.Value
---@param depth integer
---@return boolean
function Model:is_read(value, depth)
  local is_passed = value.opcode == "phi" and not flow.carrier(value)
    or value.opcode and #value.operands == 1
  for _, operand in ipairs(is_passed and depth < 3 and value.operands or NONE) do
    if
      math.type(operand) and self:is_read(self.flow:value(operand --[[@as integer]]), depth + 1)
    then
      return true
    end
  end
  return value.opcode == "load" or value.opcode == "call"
end

---An argument, or a value that is read or made once in a call, outside all loops.
---@param atom scev.formula.Atom
---@return boolean
function Model:is_parameter(atom)
  local meaning = self.meanings[atom]
  if self.accepted[atom] or not meaning or meaning.home.loop then
    return self.accepted[atom] == true
  end
  local value = meaning.value
  return meaning.global ~= nil or value ~= nil and (value.opcode ~= "phi" or self:is_read(value, 0))
end

---The parameters, and the iteration numbers of a loop and of those around it.
---@param loop scev.cost.Loop?
---@return scev.cost.Keeps
function Model:known_in(loop)
  return function(atom)
    local counted = self.meanings[atom] and self.meanings[atom].counts
    if counted then
      return loop ~= nil and flow.contains(counted, loop)
    end
    return self:is_parameter(atom)
  end
end

---A condition such as `2^n <= 2147483647` as the limit of its one variable.
---@param condition scev.formula.Polynomial
---@return scev.formula.Polynomial
function Model:as_limit(condition)
  local first, last = condition:atoms()[1], condition:atoms()[#condition:atoms()]
  local range = last
    and (last.base or last.kind == "floor" and not last.operands[1]:is_whole())
    and self:range(first)
  return range and idioms.as_limit(condition, { [first] = range }) or condition
end

---Whether an assumption leaves room for parameters of some size.
---@param assumptions scev.formula.Conditions with it as their last
---@return boolean
function Model:leaves_room(assumptions)
  local last, room = assumptions[#assumptions], {}
  for _, atom in ipairs(last:atoms()) do
    local range = self:range(atom)
    if
      atom.base
      or atom.kind == "choice"
      or atom.kind == "floor" and not atom.operands[2]:constant()
    then
      return false
    end
    room[#room + 1] = range and atom.polynomial - ROOM
    room[#room + 1] = range and range[2] - atom.polynomial
  end
  return prove.possible(conditions.join(assumptions, room))
end

---Whether `goal >= 0` follows from the facts. A lenient model makes it so where a condition on the
---parameters is enough.
---@param goal scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@return boolean
function Model:ensure(goal, facts)
  facts = conditions.both(facts, self.assumptions)
  if prove.holds(facts, goal) then
    return true
  end
  local excess = self.lenient and estimate.above(-goal, facts, self:known_in(nil))
  local least = excess and excess:as_atom()
  excess = least and least.kind == "min" and least.operands[#least.operands] or excess
  local list = excess and conditions.join(self.assumptions, { self:as_limit(-excess) })
  if list and #list > #self.assumptions then
    list = prove.possible(list, facts) and self:leaves_room(list) and list
  end
  self.assumptions = list or self.assumptions
  return list == self.assumptions
end

return model
