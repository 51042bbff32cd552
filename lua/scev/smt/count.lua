-- The claims of a count. The true count is an unknown: every earlier iteration passes all tests,
-- and this one fails a test. A test that is poison is undefined behaviour, and is ruled out.

local Claim = require "scev.smt.claim"
local Script = require "scev.smt.script"
local bits = require "scev.smt.bits"

local apply = bits.apply

---Whether an expression varies in the loop through that loop's own recurrences alone.
---@param e scev.Expr?
---@param loop scev.Loop
---@return boolean
local function is_formula(e, loop)
  return e ~= nil and e:disposition(loop) ~= "variant"
end

---@class (private) scev.smt.Run
---@field script scev.smt.Script
---@field count scev.Count
---@field stays scev.Expr[]

---@param count scev.Count
---@param stays scev.Expr[]
---@param given scev.Expr[]
---@return scev.smt.Run
local function entered(count, stays, given)
  local roots = { count.predicate, table.unpack(stays) }
  local width = math.max(count.max and count.max.width or 1, count.exact and count.exact.width or 1)
  local script = Script.new(roots, count.loop, width + 1)
  local first = bits.number(0, script.iteration_width)
  script:assume_all(count.loop:on_entry().conditions, first)
  script:assume_all(given, first)
  return { script = script, count = count, stays = stays }
end

---@param run scev.smt.Run
---@param e scev.Expr which does not vary in the loop
---@return string term as wide as an iteration
local function as_iteration(run, e)
  local width = run.script.iteration_width
  return bits.resize(run.script:value(e, bits.number(0, width)), e.width, width)
end

---@param run scev.smt.Run
---@param iteration string
---@return string formula
local function passes_all(run, iteration)
  local passed = {}
  for index, stay in ipairs(run.stays) do
    passed[index] = run.script:holds(stay, iteration)
  end
  return bits.all(passed)
end

---That a test fails, and those before it pass. The cases are nested, so each test is written twice.
---@param run scev.smt.Run
---@param iteration string
---@return string formula
local function leaves(run, iteration)
  local script, parts = run.script, {}
  for index, stay in ipairs(run.stays) do
    local is_false = apply("=", script:value(stay, iteration), "#b0")
    local fails = bits.all { script:defined(stay, iteration), is_false }
    parts[index] = index == #run.stays and fails
      or ("(or %s (and %s "):format(fails, script:holds(stay, iteration))
  end
  return table.concat(parts) .. ("))"):rep(#parts - 1)
end

---Assumes that each iteration before `last`, or each at all, passes. The instances say nothing new,
---and spare the solver most of its search.
---@param run scev.smt.Run
---@param last? string
local function assume_passed(run, last)
  local script, count = run.script, run.count
  local function passes(iteration)
    local formula = passes_all(run, iteration)
    return last and apply("=>", apply("bvult", iteration, last), formula) or formula
  end
  local one = bits.number(1, script.iteration_width)
  script:assume(passes(bits.number(0, script.iteration_width)))
  script:assume(last and passes(apply("bvsub", last, one)) or "true")
  for _, bound in ipairs { count.max, count.symbolic_max, count.exact } do
    script:assume(passes(as_iteration(run, bound)))
  end
  script:assume(("(forall ((i %s)) %s)"):format(bits.sort(script.iteration_width), passes "i"))
end

---@param run scev.smt.Run
---@return string taken the number of backedges
local function assume_ended(run)
  local script, count = run.script, run.count
  local taken = script:unknown("the backedges taken", script.iteration_width)
  assume_passed(run, taken)
  script:assume(leaves(run, taken))
  script:assume(script:holds(count.predicate, taken))
  if not count.exits[1].block then -- conditions that were asked about, beside the loop's own count
    script:assume_reached(count.loop, taken)
  end
  return taken
end

---@param count scev.Count
---@return { sentence: string, goal: fun(run: scev.smt.Run, taken: string): string }[]
local function parts_of(count)
  local parts = {}
  local function bound(words, operator, e)
    parts[#parts + 1] = {
      sentence = ("takes %s%s backedges"):format(words, e.unsigned or e),
      goal = function(run, taken)
        local defined = operator == "=" and run.script:defined(e, taken) or "true"
        return bits.all { defined, apply(operator, taken, as_iteration(run, e)) }
      end,
    }
  end
  if count.exact then
    bound("", "=", count.exact)
  end
  if count.symbolic_max ~= count.exact and count.symbolic_max ~= count.max then
    bound("at most ", "bvule", count.symbolic_max)
  end
  if count.max ~= count.exact then
    bound("at most ", "bvule", count.max)
  end
  if count.multiple ~= 1 then
    parts[#parts + 1] = {
      sentence = ("makes a multiple of %s trips"):format(count.multiple),
      goal = function(run, taken)
        local width = run.script.iteration_width
        local wide = math.max(width + 1, 33)
        local trips = apply("bvadd", bits.resize(taken, width, wide), bits.number(1, wide))
        return apply(
          "=",
          apply("bvurem", trips, bits.number(count.multiple, wide)),
          bits.number(0, wide)
        )
      end,
    }
  end
  if count.never then
    parts[#parts + 1] = {
      sentence = "never ends",
      goal = function()
        return "false"
      end,
    }
  end
  return parts
end

---@param count scev.Count of a whole loop
---@param given scev.Expr[] what else holds on entry
---@param finite boolean whether the count may rest on the loop's having to end
---@return scev.smt.Claim[]? claims
---@return string? message why they cannot be stated
return function(count, given, finite)
  local loop, stays, claims = count.loop, {}, {}
  for index, exit in ipairs(count.exits) do
    if not is_formula(exit.stay, loop) then
      return nil, ("an exit of %s is no formula in its iteration"):format(loop.name)
    end
    stays[index] = exit.stay
  end
  local proviso = #count.predicates > 0 and (" if %s"):format(count.predicate) or ""
  for index, part in ipairs(#stays > 0 and parts_of(count) or {}) do
    local run = entered(count, stays, given)
    local goal = part.goal(run, assume_ended(run))
    claims[index] =
      Claim.new(run.script, ("%s %s%s"):format(loop.name, part.sentence, proviso), goal)
  end
  local is_bounded = count.exits[1] and not count.exits[1].block and loop:count().max
  if count.max and not finite and not is_bounded then
    local run = entered(count, stays, given)
    assume_passed(run)
    local every = apply("bvnot", bits.number(0, run.script.iteration_width))
    run.script:assume(run.script:holds(count.predicate, every))
    claims[#claims + 1] = Claim.new(run.script, loop.name .. " ends" .. proviso, "false")
  end
  return claims
end
