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
local relevance = require "scev.cost.model.relevance"

-- An assumption must leave room for parameters of this size.
local ROOM = 16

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
---@field unknowns integer how many fresh ones have been made
---@field guarded table<scev.cost.Block, scev.cost.Facts>
---@field sums table<string, scev.cost.Total|false>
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
local PENDING = {}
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

---@param of scev.cost.Flow
---@param nest scev.cost.Loop? the outermost loop
---@param lenient boolean
---@param budget scev.cost.Budget
---@return scev.cost.Model
function model.new(of, nest, lenient, budget)
  local self = setmetatable({
    flow = of,
    nest = nest,
    lenient = lenient,
    budget = budget,
    depth = 0,
    unknowns = 0,
    assumptions = {},
    meanings = {},
    needed = {},
    accepted = {},
    cut_short = {},
    ranked = {},
    closed = {},
    guarded = {},
    sums = {},
    memos = {},
  }, Model)
  if nest then
    relevance.add(self, relevance.exit_tests(of, nest))
  end
  return self
end

---@param loop scev.cost.Loop
---@return boolean
function Model:is_in_nest(loop)
  return self.nest ~= nil and flow.contains(self.nest, loop)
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

---An unknown that is different from all others.
---@param home scev.cost.Block
---@return scev.formula.Polynomial
function Model:fresh_unknown(home)
  self.unknowns = self.unknowns + 1
  return self:unknown("x" .. self.unknowns, home)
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

---Whether a variable keeps its value while the loop runs, or is the loop's iteration number.
---@param loop scev.cost.Loop
---@return scev.cost.Keeps
function Model:fixed_or_counter(loop)
  local k, is_fixed = self:counter(loop), self:fixed_in(loop)
  return function(atom)
    return atom == k or is_fixed(atom)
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
  if is_passed and depth < 3 then
    for _, operand in ipairs(value.operands) do
      local inner = self.flow:definition(operand)
      if inner and self:is_read(inner, depth + 1) then
        return true
      end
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
  if not excess then
    return false
  end
  -- Any operand of a minimum is an upper bound too, and makes a simpler condition.
  local least = excess:as_atom()
  if least and least.kind == "min" then
    excess = least.operands[#least.operands]
  end
  local list = conditions.join(self.assumptions, { self:as_limit(-excess) })
  if not list then
    return false
  elseif
    #list > #self.assumptions and not (prove.possible(list, facts) and self:leaves_room(list))
  then
    return false
  end
  self.assumptions = list
  return true
end

return model
