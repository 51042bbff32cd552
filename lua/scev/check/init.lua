-- `f:check()`: runs a function on many inputs, and tests each claim about it.

local arguments = require "scev.arguments"
local claims = require "scev.check.claims"

local check = {}

---@class scev.CheckOptions
---@field claims? string a report in opt's format, to be checked in place of our own analysis
---@field inputs? integer the most to try; where there are no more, all are tried; 65,536
---@field steps? integer the instructions after which a run is given up; 20,000
---@field budget? integer the instructions for all runs together; 3,000,000
---@field seed? integer of the random inputs; 0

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
---@param list scev.Claims
---@param index integer
---@param verdict scev.Verdict
---@return scev.Refutation
local function refutation(f, list, index, verdict)
  local found = verdict[index] --[[@as scev.Counterexample]]
  local claim, kind, line = list:describe(index)
  local result = { claim = claim, kind = kind, line = line, reason = found.reason, arguments = {} }
  for place, argument in ipairs(f:arguments()) do
    result.arguments[place] = { name = argument.name, value = found[place] }
  end
  result.seed = verdict.open and found.seed or nil
  result.vscale = found.vscale > 0 and f:text():find "vscale" and found.vscale or nil
  result.last_call = found.last_call > 0 and found.last_call or nil
  return result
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
    "seed: number"
  )
  local inputs, steps = number(options, "inputs"), number(options, "steps")
  local budget, seed = number(options, "budget"), number(options, "seed")
  local list <close>, groups, unread = claims.of(options.claims and f or subject, options.claims)
  if not list then
    return nil, groups --[[@as string]]
  end
  local verdict = list:judge(inputs, steps, budget, seed)
  local tested, refuted = 0, {}
  for _, group in
    ipairs(groups --[[@as scev.check.Group[] ]])
  do
    local any_tested, all_refuted = false, true
    for _, index in ipairs(group) do
      any_tested = any_tested or verdict[index] ~= false
      all_refuted = all_refuted and type(verdict[index]) == "table"
    end
    tested = tested + (any_tested and 1 or 0)
    refuted[#refuted + 1] = all_refuted and refutation(f, list, group[#group], verdict) or nil
  end
  return {
    name = f.name,
    claims = #groups,
    tested = tested,
    refuted = refuted,
    runs = verdict.runs,
    judged = verdict.judged,
    exhaustive = verdict.all_inputs and not verdict.open,
    lost = verdict.losses,
    unread = unread,
  }
end

return check
