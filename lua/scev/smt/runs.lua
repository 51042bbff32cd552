-- A function's claims against its instructions alone, in all runs with short loops. No claim takes
-- another for granted here, and any argument may be poison, so a counterexample is a real run.

local Claim = require "scev.smt.claim"
local Point = require "scev.smt.point"
local Script = require "scev.smt.script"
local Unrolling = require "scev.smt.unrolling"
local bits = require "scev.smt.bits"
local bounds = require "scev.smt.bounds"

local apply, number = bits.apply, bits.number

local runs = {}

---@class (private) scev.smt.Goal
---@field sentence string
---@field line integer
---@field formula string

---@class (private) scev.smt.Goals: { [integer]: scev.smt.Goal }
---@field unrolling scev.smt.Unrolling
---@field points table<table, scev.smt.Point> by the data of a state
local Goals = {}
Goals.__index = Goals

---States that a formula holds at each of some places that is reached.
---@param sentence string
---@param line integer
---@param states scev.smt.State[]
---@param test fun(point: scev.smt.Point, state: scev.smt.State): string?
function Goals:add(sentence, line, states, test)
  local parts, script = {}, self.unrolling.script
  for _, state in ipairs(states) do
    self.points[state.data] = self.points[state.data] or Point.new(script, state)
    local formula = test(self.points[state.data], state)
    parts[#parts + 1] = formula and formula ~= "true" and apply("=>", state.reached, formula) or nil
  end
  if #parts > 0 then
    self[#self + 1] = { sentence = sentence, line = line, formula = script:name(bits.all(parts)) }
  end
end

---@param instruction scev.Instruction
---@param e scev.Expr
function Goals:add_value(instruction, e)
  local unrolling, name, line = self.unrolling, assert(instruction.name), instruction.line
  local copies, analysis = unrolling.after[instruction.block], unrolling.analysis
  self:add(("%s is %s"):format(name, e), line, e.name ~= name and copies or {}, function(point)
    return point:is(name, e)
  end)
  self:add(bounds.sentence(name, e), line, copies, function(_, state)
    local datum = state.data[name]
    return bits.any { datum.poison, bounds.within(datum.term, e) }
  end)
  local last = instruction.loop and analysis:exit_value(instruction)
  if last then
    local edges = unrolling.exits[analysis:find_loop(assert(instruction.loop))]
    self:add(("%s ends as %s"):format(name, last), line, edges, function(point)
      return point:is(name, last)
    end)
  end
end

---A predicate that divides by zero does not hold, and its own flags are not on trial.
---@param point scev.smt.Point
---@param count scev.Count
---@param formula string?
---@return string?
local function under_predicates(point, count, formula)
  local predicate = point:evaluate(count.predicate)
  if formula and predicate then
    local holds = bits.all { predicate.computable, apply("=", predicate.term, "#b1") }
    return #count.predicates > 0 and apply("=>", holds, formula) or formula
  end
end

---@param point scev.smt.Point
---@param count scev.Count
---@param e scev.Expr
---@param exact boolean whether the backedges equal it, or else do not exceed it
---@return string?
local function bounds_backedges(point, count, e, exact)
  local claimed, taken = point:evaluate(e), point.state.data[count.loop]
  if not claimed then
    return nil
  end
  local width = math.max(e.width, taken.width)
  local sides =
    { bits.resize(taken.term, taken.width, width), bits.resize(claimed.term, e.width, width) }
  if exact then -- what predicates name is frozen, for them and for the count
    local defined = #count.predicates > 0 and claimed.total or claimed.strict
    return bits.all { defined, apply("=", table.unpack(sides)) }
  end
  local untested = apply("=", taken.term, number(0, taken.width))
  return bits.any { untested, bits.all { claimed.total, apply("bvule", table.unpack(sides)) } }
end

---@param count scev.Count of a loop or of one of its exits
function Goals:add_count(count)
  local loop = count.loop
  local subject = count.block and ("exit %s of %s"):format(count.block, loop.name) or loop.name
  local proviso = #count.predicates > 0 and (" if %s"):format(count.predicate) or ""
  local function add(words, test)
    local sentence = ("%s %s%s"):format(subject, words, proviso)
    self:add(sentence, assert(loop.line), self.unrolling.exits[loop], function(point, edge)
      return under_predicates(
        point,
        count,
        test(point, not count.block or count.block == edge.from)
      )
    end)
  end
  local function add_bound(words, e, exact)
    add(("takes %s%s backedges"):format(words, e.unsigned or e), function(point, is_own)
      return bounds_backedges(point, count, e, exact and is_own)
    end)
  end
  for _, field in ipairs { "exact", "symbolic_max", "max" } do
    local e = count[field]
    if e and (field == "exact" or e ~= count.exact and (field == "max" or e ~= count.max)) then
      add_bound(field == "exact" and "" or "at most ", e, field == "exact")
    end
  end
  add(("makes a multiple of %s trips"):format(count.multiple), function(point, is_own)
    local taken = point.state.data[loop]
    local trips = apply("bvadd", bits.resize(taken.term, taken.width, 64), number(1, 64))
    local divides = apply("=", apply("bvurem", trips, number(count.multiple, 64)), number(0, 64))
    return is_own and count.multiple ~= 1 and divides or nil
  end)
  add(("is left only if %s"):format(count.ends_if), function(point, is_own)
    local condition = is_own and count.ends_if and point:evaluate(count.ends_if)
    return condition and apply("=>", condition.total, apply("=", condition.term, "#b1")) or nil
  end)
  add("is never left", function(_, is_own)
    return is_own and (count.never or count.until_undefined) and "false" or nil
  end)
end

---@param loop scev.Loop
function Goals:add_loop(loop)
  local plain, predicated = loop:count(), loop:count { assume = true }
  for _, whole in ipairs { plain, predicated } do
    for _, count in ipairs { whole, table.unpack(#whole.exits > 1 and whole.exits or {}) } do
      if whole == plain or #count.predicates > 0 then
        self:add_count(count)
      end
    end
  end
end

---@param analysis scev.Analysis
---@param iterations integer
---@return scev.smt.Goals? goals
---@return string? message why the function cannot be stated
function runs.goals(analysis, iterations)
  local unrolled, unrolling = pcall(Unrolling.new, Script.new {}, analysis, iterations)
  if not unrolled then
    return nil, type(unrolling) == "table" and rawget(unrolling, "refusal") or error(unrolling, 0)
  end
  local goals = setmetatable({ unrolling = unrolling, points = {} }, Goals)
  for _, block in ipairs(unrolling.blocks) do
    for _, instruction in ipairs(block.instructions) do
      local e = instruction.name and analysis:expr(instruction)
      if e then
        goals:add_value(instruction, e)
      end
    end
  end
  for _, loop in ipairs(analysis:loops()) do
    if loop.header then
      goals:add_loop(loop)
    end
  end
  return goals
end

---@param goal scev.smt.Goal
---@return scev.smt.Claim
function Goals:claim(goal)
  local claim = Claim.new(self.unrolling.script, goal.sentence, goal.formula, true)
  claim.line = goal.line
  return claim
end

---One claim for all, which a solver settles much sooner than each in turn.
---@return scev.smt.Claim
function Goals:together()
  local formulas = {}
  for index, goal in ipairs(self) do
    formulas[index] = goal.formula
  end
  return Claim.new(self.unrolling.script, "every claim", bits.all(formulas))
end

return runs
