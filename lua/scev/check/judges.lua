-- Claims that are derived from an analysis in Lua, and that speak of a run as a whole. Each brings
-- its own test, which gets the records of some runs.

local judges = {}

--- Each of these modules is a function from an analysis to its `scev.check.Claim[]`.
local JUDGES =
  { "scev.check.assumptions", "scev.check.variables", "scev.cost.judge", "scev.dependence.judge" }

local MOST_RUNS = 128
local EDGE_RUN_EVERY = 4 -- the other runs have small numbers, so that they end
local EXEMPT_VISITS = { 3, 1, 2, 1, 5, 2, 1 } -- of an inner loop, in turn
local STEP_COST = 8 -- a recorded step costs about as much as this many others

---@class (private) scev.check.Experiment
---@field test? fun(run: scev.check.Run): boolean?, string? nil if it does not apply; false and why
---@field accesses? boolean whether the test needs those of the run
---@field carried? boolean whether it needs the values that each visit carried
---@field reads? scev.Expr[] what the test evaluates at the end of a visit
---@field loop? scev.Loop of which one visit in each run is exempt: it may be endless
---@field wrapping? integer[] instructions that lose their no-wrap flags in that visit

--- It is one experiment, which shares its runs, unless it has `experiments`.
---@class (private) scev.check.Claim: scev.check.Experiment
---@field claim string as a sentence
---@field kind string
---@field line integer of its subject in the IR
---@field experiments? fun(): scev.check.Experiment[] each with runs of its own; it is called only
--- if some of the budget is left

--- One run of a loop, from entering it to leaving it.
---@class (private) scev.check.Visit
---@field loop string its header
---@field backedges integer
---@field exit? string the block from which it was left, unless the run ended inside
---@field is_endless boolean whether it came back to a state that it was in
---@field is_exempt boolean
---@field parent? scev.check.Visit
---@field iteration? integer of the parent
---@field carried table<string, (number|string|false)[]> each phi's, by iteration from 1
---@field values table<string, scev.Number> of the symbols that claims read, when it was left

---@class (private) scev.check.Access
---@field instruction integer its place in the function's values
---@field address integer
---@field size integer
---@field writes boolean
---@field visit? scev.check.Visit the innermost
---@field iteration? integer of that visit

--- A run that returned, without undefined behaviour.
---@class (private) scev.check.Run
---@field input scev.Counterexample
---@field values table<string, scev.Number> the last of each that is not poison, signed
---@field entries table<string, integer> how often each block ran
---@field visits scev.check.Visit[]
---@field accesses scev.check.Access[]
---@field package by_loop? table<string, scev.check.Visit[]>
local Run = {}
Run.__index = Run

---@param loop scev.Loop
---@return scev.check.Visit[]
function Run:visits_of(loop)
  if not self.by_loop then
    self.by_loop = {}
    for _, visit in ipairs(self.visits) do
      self.by_loop[visit.loop] = self.by_loop[visit.loop] or {}
      table.insert(self.by_loop[visit.loop], visit)
    end
  end
  return self.by_loop[loop.header] or {}
end

---An expression's signed value or a predicate's truth, at the end of the run or of a visit.
---@param e scev.Expr
---@param visit? scev.check.Visit
---@return (scev.Number|boolean)?
function Run:evaluate(e, visit)
  local values = {}
  for _, symbol in ipairs(e:symbols()) do
    local name = tostring(symbol)
    values[symbol] = (visit and name:find "^%%" and visit.values or self.values)[name]
  end
  local iteration = visit and visit.backedges
  while visit do
    values[e.context:find_loop(visit.loop)] = iteration
    iteration = visit.iteration
    visit = visit.parent
  end
  return (e:evaluate(values, { wrap = true }))
end

---@param analysis scev.Analysis
---@return scev.check.Claim[]
function judges.claims(analysis)
  local all = {}
  for _, name in ipairs(#analysis:loops() > 0 and JUDGES or {}) do
    local claims = require(name)(analysis)
    table.move(claims, 1, #claims, #all + 1, all)
  end
  return all
end

---@param trials scev.check.Trial[]
---@return table request for what their tests need of a run
local function request_for(trials)
  local request, seen = { watched = {} }, {}
  for _, trial in ipairs(trials) do
    local claim = trial.experiment
    request.accesses = request.accesses or claim.accesses
    request.carried = request.carried or claim.carried
    for _, e in ipairs(claim.reads or {}) do
      for _, symbol in ipairs(e:symbols()) do
        request.watched[#request.watched + 1] = not seen[symbol] and tostring(symbol) or nil
        seen[symbol] = true
      end
    end
  end
  return request
end

---@class (private) scev.check.Trial
---@field claim scev.check.Claim
---@field experiment scev.check.Experiment the present one
---@field tested boolean
---@field counterexample? scev.Counterexample
---@field steps? integer of the run that is the counterexample

---The shortest run that refutes a claim is its counterexample.
---@param trial scev.check.Trial
---@param run scev.check.Run
---@param steps integer
local function try(trial, run, steps)
  if trial.steps and trial.steps <= steps then
    return
  end
  local holds, reason = trial.experiment.test(run)
  trial.tested = trial.tested or holds ~= nil
  if holds == false then
    trial.counterexample = setmetatable({ reason = reason }, { __index = run.input })
    trial.steps = steps
  end
end

---@param list scev.Claims
---@param trials scev.check.Trial[] that share their runs
---@param limits {inputs: integer, steps: integer, budget: integer, seed: integer}
---@param budget integer
---@return integer spent
local function try_together(list, trials, limits, budget)
  local request, spent = request_for(trials), 0
  local loop = trials[1].experiment.loop
  request.steps, request.wrapping = limits.steps, trials[1].experiment.wrapping
  request.loop = loop and loop.header
  for number = 1, math.min(limits.inputs, MOST_RUNS) do
    if spent >= budget then
      break
    end
    request.seed, request.modest = limits.seed * MOST_RUNS + number, number % EDGE_RUN_EVERY ~= 0
    request.visit = loop and loop.parent and EXEMPT_VISITS[number % #EXEMPT_VISITS + 1] or 1
    local run, steps = list:trace(request)
    for _, trial in ipairs(run and trials or {}) do
      try(trial, setmetatable(run --[[@as table]], Run), steps)
    end
    spent = spent + steps * (run and STEP_COST or 1)
  end
  return spent
end

---@param list scev.Claims of the same function
---@param claims scev.check.Claim[]
---@param limits {inputs: integer, steps: integer, budget: integer, seed: integer}
---@return scev.check.Trial[]
function judges.try(list, claims, limits)
  local trials, shared, budget = {}, {}, limits.budget
  for index, claim in ipairs(claims) do
    trials[index] = { claim = claim, experiment = claim, tested = false }
    shared[#shared + 1] = not claim.experiments and trials[index] or nil
  end
  if shared[1] then
    try_together(list, shared, limits, limits.budget)
  end
  local waiting = #trials - #shared
  for _, trial in ipairs(trials) do
    if trial.claim.experiments and budget > 0 then
      local experiments, share = trial.claim.experiments(), budget // waiting
      for _, experiment in ipairs(experiments) do
        trial.experiment = experiment
        budget = budget - try_together(list, { trial }, limits, share // #experiments + 1)
      end
      waiting = waiting - 1
    end
  end
  return trials
end

return judges
