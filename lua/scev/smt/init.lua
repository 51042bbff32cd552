--- Claims as SMT-LIB bit-vector problems. See docs/proofs.md.

local Claim = require "scev.smt.claim"
local Script = require "scev.smt.script"
local arguments = require "scev.arguments"
local bits = require "scev.smt.bits"
local bounds = require "scev.smt.bounds"
local meaning = require "scev.smt.meaning"

local apply = bits.apply

--- The module `scev.smt`, which states claims for [proofs](proofs.md).
---@class scev.smt
local smt = {}

---@class scev.smt.Options
---@field given? scev.Expr|scev.Expr[] conditions that may be assumed

---@param name string
---@param e scev.Expr
local function check_condition(name, e)
  if e.width ~= 1 then
    arguments.wrong(name, "a condition expected, got " .. e.type)
  end
end

---@param subject scev.Expr|scev.Count
---@param given? scev.Expr|scev.Expr[]
---@return scev.Expr[]
local function conditions_of(subject, given)
  local kind = arguments.check("given", given, "scev.Expr", "table", "nil")
  local conditions = kind == "table" and given or { given } --[[@as scev.Expr[] ]]
  for _, condition in ipairs(conditions) do
    arguments.related(subject, "given", condition, "scev.Expr")
    check_condition("given", condition)
  end
  return conditions
end

---@param roots scev.Expr[]
---@param options? scev.smt.Options
---@return scev.smt.Script
local function script_for(roots, options)
  local given = conditions_of(roots[1], arguments.options(options, "given").given)
  return Script.under(given, roots)
end

--- That wherever `a` has a value, `b` has the same, and breaks none of its flags.
---@param a scev.Expr
---@param b scev.Expr
---@param options? scev.smt.Options
---@return scev.smt.Claim
function smt.equal(a, b, options)
  arguments.check("a", a, "scev.Expr")
  arguments.related(a, "b", b, "scev.Expr")
  if a.width ~= b.width then
    arguments.wrong("b", ("%s expected, got %s"):format(a.type, b.type))
  end
  local script = script_for({ a, b }, options)
  script:assume(script:defined(a))
  local goal = bits.all { script:defined(b), apply("=", script:value(a), script:value(b)) }
  return Claim.new(script, ("%s is %s"):format(a, b), goal)
end

--- That a condition or a predicate is true wherever it has a value.
---@param condition scev.Expr
---@param options? scev.smt.Options
---@return scev.smt.Claim
function smt.holds(condition, options)
  arguments.check("condition", condition, "scev.Expr")
  check_condition("condition", condition)
  local script = script_for({ condition }, options)
  script:assume(script:defined(condition))
  return Claim.new(script, tostring(condition), script:holds(condition))
end

--- That a sum, a product or a recurrence keeps a flag wherever its operands have values. Its own
--- flags are not assumed.
---@param e scev.Expr
---@param flag "nuw"|"nsw"|"nw"
---@param options? scev.smt.Options
---@return scev.smt.Claim
function smt.flag(e, flag, options)
  arguments.check("e", e, "scev.Expr")
  if e.kind ~= "add" and e.kind ~= "mul" and e.kind ~= "rec" then
    arguments.wrong(
      "e",
      ("only a sum, a product or a recurrence has flags, and %s is none"):format(e)
    )
  elseif flag ~= "nuw" and flag ~= "nsw" and (flag ~= "nw" or e.kind ~= "rec") then
    arguments.wrong("flag", "nuw or nsw expected, or nw of a recurrence")
  end
  local script = script_for({ e }, options)
  local node, defined = meaning.node(e, script:terms(e), script.iteration_width)
  script:assume(defined)
  return Claim.new(script, ("%s is %s"):format(e, flag), meaning.keeps(node, { [flag] = true }))
end

--- That wherever `e` has a value, it lies on the arc from `first` up to `last`, with both.
---@param e scev.Expr
---@param first scev.Number
---@param last scev.Number
---@param options? scev.smt.Options
---@return scev.smt.Claim
function smt.range(e, first, last, options)
  arguments.check("e", e, "scev.Expr")
  local ends = {}
  for index, name in ipairs { "first", "last" } do
    local fits, term = pcall(bounds.constant, e, (select(index, first, last)))
    ends[index] = fits and term
      or arguments.wrong(name, "a number of type " .. e.type .. " expected")
  end
  local script = script_for({ e }, options)
  script:assume(script:defined(e))
  local goal =
    apply("bvule", apply("bvsub", script:value(e), ends[1]), apply("bvsub", ends[2], ends[1]))
  return Claim.new(script, ("%s lies from %s to %s"):format(e, first, last), goal)
end

--- All that the count of a whole loop says. Repeat the `given` and `finite` that it was asked with.
---@param count scev.Count
---@param options? { given: (scev.Expr|scev.Expr[])?, finite: boolean? }
---@return scev.smt.Claim[]? claims
---@return string? message why they cannot be stated
function smt.count(count, options)
  arguments.check("count", count, "scev.Count")
  options = arguments.options(options, "given", "finite: boolean")
  if not count.exits then
    arguments.wrong("count", "that of a whole loop expected, got that of an exit")
  end
  return require "scev.smt.count"(count, conditions_of(count, options.given), options.finite)
end

--- The claims about a function that can be stated: its values first, then its loops.
---@param f scev.Function|scev.Analysis
---@return scev.smt.Claim[]
---@return string? limit its name, if the later claims are left out because one was reached
function smt.claims(f)
  arguments.check("f", f, "scev.Function", "scev.Analysis")
  local claims = {}
  local cut = require "scev.smt.each_claim"(arguments.analysis(f), function(claim)
    claims[#claims + 1] = claim
  end)
  return claims, cut and cut.limit
end

--- The claims about a function of integers, each against all the runs in which no loop takes more
--- than so many backedges. Any argument may be poison, and a counterexample is a real run.
---@param f scev.Function|scev.Analysis
---@param backedges integer from 0 to 64
---@return scev.smt.Claim[]? claims
---@return string? message why they cannot be stated
function smt.runs(f, backedges)
  arguments.check("f", f, "scev.Function", "scev.Analysis")
  arguments.integer("backedges", backedges, 0, require("scev.smt.unrolling").MOST_BACKEDGES)
  local goals, message = require("scev.smt.runs").goals(arguments.analysis(f), backedges)
  if not goals then
    return nil, message
  end
  local claims = {}
  for index, goal in ipairs(goals) do
    claims[index] = goals:claim(goal)
  end
  return claims
end

return smt
