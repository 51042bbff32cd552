-- How often at most the body runs, of a loop that has no count: "at most n times".

local core = require "scev.core"
local obstacles = require "scev.explain.obstacles"
local phrase = require "scev.render.phrase"
local quantities = require "scev.explain.quantities"
local source = require "scev.source"

local bounds = {}

-- A constant maximum from here up only restates the range of a type, unless a test names it.
local HUGE = 1 << 27
-- The blocks of a loop, and the obstacles, for which a summary seeks a ranking function.
local MAX_RANKED_BLOCKS = 8
local RANKED = { ["unknown.variable"] = true, ["unknown.opaque"] = true }

---Whether a constant says more than the width of its type does.
---@param most scev.Expr
---@return boolean
local function is_telling(most)
  local value, width = most.unsigned, most.width
  if math.type(value) ~= "integer" or value >= HUGE then
    return false
  end
  local top = width < 32 and 1 << width or 0
  return value < 100
    or not (value < top and value >= top - 3 or value < top // 2 and value >= top // 2 - 3)
end

---What bounds the runs of a loop that has no count.
---@param count scev.Count
---@param view scev.View
---@return scev.render.Phrase?
local function bound(count, view)
  local leading, most = core.leading_exits(count.loop), count.max
  local best, is_leading
  for index, exit in ipairs(count.exits) do
    local limit = exit.exact or exit.symbolic_max
    limit = limit and not quantities.is_long(limit) and limit or nil
    local value = limit and limit.unsigned
    local counts = limit
      and (
        not value
        or (exit.exact or is_telling(limit)) and limit.unsigned == (most and most.unsigned)
      )
    if counts and (not best or value and not best.unsigned) then
      best, is_leading = limit, leading[index]
    end
  end
  local number, condition
  if best then
    number, condition = quantities.runs(best, is_leading, view)
  end
  if most and is_telling(most) and not (best and best.unsigned) then
    -- Whichever exit this maximum is that of, the body runs no more often than this.
    local constant = quantities.runs(most, #leading == 1 and leading[1], view)
    number = number and not condition and phrase.of("min({1}, {2})", number, constant) or constant
    condition = nil
  end
  local words = number
    and phrase.of("at most {1}", quantities.qualified(quantities.times(number), condition))
  local access = words and most and is_telling(most) and count.bounding_access
  if access then
    local object =
      phrase.mark("source", source.access(count.context --[[@as scev.Analysis]], access))
    return phrase.of("{1}, or else {2} would be out of bounds", words, object)
  end
  return words
end

---A bound by ranking functions, which takes long. It is sought only where the test is of variables
---that change irregularly, and not of data.
---@param count scev.Count
---@param is_thorough boolean? whether it is sought in a large loop too
---@return scev.render.Phrase?
local function ranking_bound(count, is_thorough)
  local loop, is_promising = count.loop, nil
  local is_small = #count.exits == 1 and not loop.children[1] and #loop.blocks <= MAX_RANKED_BLOCKS
  for _, exit in ipairs((is_small or is_thorough) and count.exits or {}) do
    local obstacle = exit.obstacle
    local subject = obstacle and RANKED[obstacle.rule] and obstacle.subject
    is_promising = is_promising or subject and not subject:base() and not obstacles.reads_data(exit)
  end
  local formula = (is_promising or is_small and count.exact) and loop:bound()
  formula = formula and quantities.without_iterations(formula, loop)
  if formula and #formula.variables > 0 then
    local leading = core.leading_exits(loop)
    local number, caveat =
      quantities.of_formula(#leading == 1 and leading[1] and formula or formula + 1)
    return phrase.of("at most {1}", quantities.qualified(quantities.times(number), caveat))
  end
end

---@param count scev.Count
---@param is_thorough boolean? whether time is no concern
---@return scev.render.Phrase?
function bounds.of(count, is_thorough)
  return ranking_bound(count, is_thorough) or bound(count, count.loop:on_entry())
end

return bounds
