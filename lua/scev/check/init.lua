-- `f:check()`: runs a function on many inputs, and tests each claim about it.

local arguments = require "scev.arguments"
local claims = require "scev.check.claims"
local judges = require "scev.check.judges"

local check = {}

---@class scev.CheckOptions
---@field claims? string a report in opt's format, to be checked in place of our own analysis
---@field inputs? integer the most to try; where there are no more, all are tried; 65,536
---@field steps? integer the instructions after which a run is given up; 20,000
---@field budget? integer the instructions for all runs together; 3,000,000
---@field seed? integer of the random inputs; 0
---@field derived? boolean whether to test derived claims too, such as totals; true

---@class scev.Refutation
---@field claim string as a sentence
---@field kind string such as "value", "range", "exit value", "count" or "max"
---@field line integer of its subject in the IR
---@field reason string what the run showed
---@field arguments {name: string, value: string}[] the smallest that were found
---@field seed? integer that filled memory and answered calls, if the function has any of those
---@field vscale? integer
---@field last_call? integer the run ends in this call, counting those that need not return

---@class scev.LostRuns
---@field outcome "undefined"|"out of steps"|"unsupported"
---@field reason string
---@field runs integer
---@field line? integer where the first of them ended

---@class scev.CheckResult
---@field name string the function's
---@field claims integer
---@field tested integer the claims that applied in some run
---@field refuted scev.Refutation[]
---@field untested {claim: string, kind: string, line: integer}[] the claims that applied in no run
---@field runs integer
---@field judged integer the runs that claims speak of
---@field exhaustive boolean whether every input was tried
---@field lost scev.LostRuns[] the other runs
---@field unread scev.Unread[] the report's claims that could not be read

check.DEFAULTS = { inputs = 65536, steps = 20000, budget = 3000000, seed = 0 }

---@param options table
---@param name string
---@return integer
local function number(options, name)
  local given = options[name] or check.DEFAULTS[name]
  return arguments.integer(name, math.tointeger(given), name == "seed" and math.mininteger or 1)
end

---@param f scev.Function
---@param claim {claim: string, kind: string, line: integer}
---@param found scev.Counterexample
---@param open boolean whether runs depend on more than the integer arguments
---@return scev.Refutation
local function refutation(f, claim, found, open)
  local result = { claim = claim.claim, kind = claim.kind, line = claim.line, arguments = {} }
  for place, argument in ipairs(f:arguments()) do
    result.arguments[place] = { name = argument.name, value = found[place] }
  end
  result.reason, result.seed = found.reason, open and found.seed or nil
  result.vscale = found.vscale > 0 and f:text():find "vscale" and found.vscale or nil
  result.last_call = found.last_call > 0 and found.last_call or nil
  return result
end

---A claim of a report may have several readings, and is false only if each of them is.
---@param result scev.CheckResult
---@param f scev.Function
---@param list scev.Claims
---@param group scev.check.Group
---@param verdict scev.Verdict
local function add_group(result, f, list, group, verdict)
  local any_tested, all_refuted = false, true
  for _, index in ipairs(group) do
    any_tested = any_tested or verdict[index] ~= false
    all_refuted = all_refuted and type(verdict[index]) == "table"
  end
  result.claims, result.tested = result.claims + 1, result.tested + (any_tested and 1 or 0)
  if all_refuted or not any_tested then
    local claim = {}
    claim.claim, claim.kind, claim.line = list:describe(group[#group])
    local found = verdict[group[#group]] --[[@as scev.Counterexample]]
    table.insert(
      all_refuted and result.refuted or result.untested,
      all_refuted and refutation(f, claim, found, verdict.open) or claim
    )
  end
end

---@param result scev.CheckResult
---@param f scev.Function
---@param trial scev.check.Trial
---@param open boolean
local function add_trial(result, f, trial, open)
  local claim = trial.claim
  result.claims, result.tested = result.claims + 1, result.tested + (trial.tested and 1 or 0)
  if trial.counterexample then
    table.insert(result.refuted, refutation(f, claim, trial.counterexample, open))
  elseif not trial.tested then
    table.insert(result.untested, { claim = claim.claim, kind = claim.kind, line = claim.line })
  end
end

---@param subject scev.Function|scev.Analysis
---@param options? scev.CheckOptions
---@return scev.CheckResult? result
---@return string? message if the report is about other IR
function check.check(subject, options)
  local class = arguments.check("self", subject, "scev.Function", "scev.Analysis")
  local f = class == "scev.Analysis" and subject.func or subject --[[@as scev.Function]]
  options = arguments.options(
    options,
    "claims: string",
    "inputs: number",
    "steps: number",
    "budget: number",
    "seed: number",
    "derived: boolean"
  )
  local inputs, steps = number(options, "inputs"), number(options, "steps")
  local budget, seed = number(options, "budget"), number(options, "seed")
  local list <close>, groups, unread = claims.of(options.claims and f or subject, options.claims)
  if not list then
    return nil, groups --[[@as string]]
  end
  local verdict = list:judge(inputs, steps, budget, seed)
  local result = {
    name = f.name,
    claims = 0,
    tested = 0,
    refuted = {},
    untested = {},
    runs = verdict.runs,
    judged = verdict.judged,
    exhaustive = verdict.all_inputs and not verdict.open,
    lost = verdict.losses,
    unread = unread,
  }
  for _, group in
    ipairs(groups --[[@as scev.check.Group[] ]])
  do
    add_group(result, f, list, group, verdict)
  end
  if not options.claims and options.derived ~= false then
    local limits = { inputs = inputs, steps = steps, budget = budget, seed = seed }
    local derived = judges.claims(arguments.analysis(subject))
    for _, trial in ipairs(judges.try(list, derived, limits)) do
      add_trial(result, f, trial, verdict.open)
    end
  end
  return result
end

return check
