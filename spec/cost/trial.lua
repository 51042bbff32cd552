-- Tests the totals and the bounds of one function against its runs.

local core = require "scev.core"
local judges = require "scev.check.judges"

---@return string[] failures
---@return integer tested the claims that some run applied to
return function(f, inputs)
  local list <close> = core.no_claims(f)
  local claims, failures, tested = require "scev.cost.judge"(f:analysis()), {}, 0
  local limits = { inputs = inputs, steps = 4000, budget = 150000, seed = 0 }
  for _, trial in ipairs(judges.try(list, claims, limits)) do
    local found = trial.counterexample
    tested = tested + (trial.tested and 1 or 0)
    failures[#failures + 1] = found
      and ("%s; with (%s, %s) %s"):format(trial.claim.claim, found[1], found[2], found.reason)
  end
  return failures, tested
end
