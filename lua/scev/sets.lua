-- Sets of integer points and affine forms over named variables, by isl, and their quota.

local isl = require "scev.isl"

local sets = {
  variable = isl.variable,
  linear = isl.linear,
  parse = isl.parse,
  all = isl.parse "{ : }",
  none = isl.parse "{ : false }",
}

-- The name of the limit, which is also the error that isl's binding raises on reaching it.
sets.LIMIT = "max_set_operations"

---Whether two sets share a point. It stops at the first.
---@param a scev.isl.Set
---@param b scev.isl.Set
---@return boolean
function sets.meet(a, b)
  return a:nonempty_parts(1, b):cases() > 0
end

---@param previous integer
---@param succeeded boolean
---@param ... any
---@return boolean
---@return any ...
local function finish(previous, succeeded, ...)
  isl.exchange_quota(previous)
  if not succeeded and ... ~= sets.LIMIT then
    error(..., 0)
  end
  return succeeded, ...
end

---Calls `work` with the context's quota on each call of isl. The quota is for one call and not for
---their sum, so that what an earlier question left in a cache cannot change an answer.
---@param context scev.Context
---@param work function
---@param ... any
---@return boolean finished
---@return any ... the results, or the name of the limit
function sets.within(context, work, ...)
  local quota = math.max(context.limits[sets.LIMIT], 1)
  return finish(isl.exchange_quota(quota), pcall(work, ...))
end

---@param succeeded boolean
---@param ... any
---@return any ...
local function results_or_nil(succeeded, ...)
  if succeeded then
    return ...
  elseif ... ~= sets.LIMIT then
    error(..., 0)
  end
  return nil
end

---Inside `within`: calls `work`, and gives nil in place of its results if it reaches the limit.
---@param work function
---@param ... any
---@return any ...
function sets.attempt(work, ...)
  return results_or_nil(pcall(work, ...))
end

return sets
