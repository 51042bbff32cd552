-- The quota of proofs, cases and sums. Work that runs out of steps ends by an error.

local sets = require "scev.sets"

local quota = {}

quota.LIMIT = "max_cost_steps"

-- Until a shared quota is overdrawn by half, a work gets this part of the whole at least.
local LEAST_SHARE = 200

-- What is left of the quota of the work in hand.
local steps = math.maxinteger

---Counts work against the quota, and ends it by an error where that is spent.
---@param amount integer
function quota.spend(amount)
  steps = steps - amount
  if steps < 0 then
    error(quota.LIMIT, 0)
  end
end

---Calls `work` with a quota. Several works share one if `limits.spent` counts their steps: each may
---take two thirds of what is left, so that the later ones get some too.
---@param limits scev.Limits|{ spent: integer? }
---@param work function
---@param ... any
---@return boolean finished
---@return any result the first, or the name of the limit that was reached
---@return any ...
function quota.within(limits, work, ...)
  local before, left = steps, limits[quota.LIMIT] - (limits.spent or 0)
  local granted = limits.spent and math.max(left * 2 // 3, limits[quota.LIMIT] // LEAST_SHARE)
    or left
  steps = left > -limits[quota.LIMIT] // 2 and granted or 0
  local context = { limits = limits } --[[@as any]]
  local results = table.pack(pcall(sets.within, context, work, ...))
  limits.spent, steps = limits.spent and limits.spent + math.max(granted - steps, 0), before
  if not results[1] and results[2] ~= quota.LIMIT then
    error(results[2], 0)
  end
  return table.unpack(results, results[1] and 2 or 1, results.n)
end

---Calls `work` with a part of the quota in hand.
---@param part integer
---@param work function
---@param ... any
---@return any result nil if that part is not enough
---@return integer spent
---@return boolean finished
function quota.attempt(part, work, ...)
  local reserve = math.max(steps - part, 0)
  steps = steps - reserve
  local granted = steps
  local finished, result = pcall(work, ...)
  local spent = granted - steps
  steps = steps + reserve
  if not finished and (result ~= quota.LIMIT or reserve == 0) then
    error(result, 0)
  end
  return finished and result or nil, spent, finished
end

return quota
