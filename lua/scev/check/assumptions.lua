-- What a count assumes, as claims about runs in which the loop makes fewer promises:
--
-- - With only the listed ones, the count is right. That is a claim of an empty list too.
-- - With none, it is right wherever the list's conditions hold.
local lists = require "scev.lists"

local MOST_EXITS = 8 -- of one loop; the list of each takes analyses of the whole loop

---An extension of the expression would be folded by flags that this run may break.
---@param run scev.check.Run
---@param visit scev.check.Visit
---@param e scev.Expr? unsigned
---@return integer?
local function number(run, visit, e)
  local value = e and run:evaluate(e, visit)
  local signed = math.tointeger(type(value) == "boolean" and (value and 1 or 0) or value)
  if not (e and signed) then
    return nil
  end
  return e.width < 64 and signed & (1 << e.width) - 1 or signed >= 0 and signed or nil
end

---@param run scev.check.Run
---@param visit scev.check.Visit that was left, or is endless
---@param count scev.Count
---@return boolean? holds
---@return string? reason
local function judge(run, visit, count)
  local is_own = visit.exit and (count.block or visit.exit) == visit.exit
  if count.never then
    return not is_own, "the loop is left"
  end
  local exact = number(run, visit, count.exact)
  local most = not count.exact and number(run, visit, count.max)
  local claimed = exact or most and math.min(most, number(run, visit, count.symbolic_max) or most)
  if not claimed then
    return nil
  elseif visit.is_endless then
    return false, ("that gives %d, but the loop never ends"):format(claimed)
  end
  return visit.backedges == claimed or visit.backedges < claimed and not (exact and is_own),
    ("that gives %d, but the run's count is %d"):format(claimed, visit.backedges)
end

---@param count scev.Count
---@param conditions scev.Expr[]
---@param must_end boolean
---@return fun(run: scev.check.Run): boolean?, string?
local function test_of(count, conditions, must_end)
  -- What is known of an outer loop's iteration may rest on its coming to an end.
  local may_be_endless = not must_end and not count.loop.parent
  return function(run)
    for _, visit in ipairs(run:visits_of(count.loop)) do
      local applies = visit.is_exempt and (visit.exit or may_be_endless)
      for _, condition in ipairs(conditions) do
        applies = applies and run:evaluate(condition, visit) == true
      end
      if applies then
        local holds, reason = judge(run, visit, count)
        return holds, reason and reason .. (conditions[1] and ", under its conditions" or "")
      end
    end
  end
end

---What the header computes from invariants may have become a fact on entry.
---@param loop scev.Loop
---@param value scev.Instruction
---@return boolean
local function is_known_on_entry(loop, value)
  local analysis = loop.context --[[@as scev.Analysis]]
  local e = value.block == loop.header and analysis:expr(value)
  return e and e:disposition(loop) == "invariant" or false
end

local flagged_by_analysis = setmetatable({}, { __mode = "k" })

---@param analysis scev.Analysis
---@return table<string, scev.Instruction[]> by block
local function flagged_instructions(analysis)
  local flagged = {}
  for _, block in ipairs(analysis.func:blocks()) do
    flagged[block.name] = {}
    for _, value in ipairs(block.instructions) do
      flagged[block.name][#flagged[block.name] + 1] = value.flagged and value or nil
    end
  end
  return flagged
end

---@param loop scev.Loop
---@return integer[] places of the instructions whose flags the list speaks of
local function flagged_in(loop)
  local analysis, places = loop.context, {}
  ---@cast analysis scev.Analysis
  flagged_by_analysis[analysis] = flagged_by_analysis[analysis] or flagged_instructions(analysis)
  for _, block in ipairs(assert(loop.blocks)) do
    for _, value in ipairs(flagged_by_analysis[analysis][block]) do
      places[#places + 1] = not is_known_on_entry(loop, value) and value.index or nil
    end
  end
  return places
end

---@param count scev.Count
---@param listed scev.Assumption[] those that the runs keep
---@param conditions scev.Expr[]
---@return scev.check.Experiment
local function experiment(count, listed, conditions)
  local kept, wrapping, must_end, keeps_all = {}, {}, false, false
  for _, assumption in ipairs(listed) do
    must_end = must_end or assumption.kind == "must_end"
    if assumption.instruction then
      kept[assumption.instruction.index] = true
    end
    keeps_all = keeps_all or assumption.kind == "no_overflow" and not assumption.instruction
  end
  for _, place in ipairs(keeps_all and {} or flagged_in(count.loop)) do
    wrapping[#wrapping + 1] = not kept[place] and place or nil
  end
  local reads = lists.copy(conditions)
  reads[#reads + 1] = count.exact or count.symbolic_max
  local test = test_of(count, conditions, must_end)
  return { reads = reads, loop = count.loop, wrapping = wrapping, test = test }
end

---@param count scev.Count
---@return scev.check.Experiment[]
local function experiments(count)
  local listed, conditions = count.assumptions, {}
  for _, assumption in ipairs(listed) do
    conditions[#conditions + 1] = assumption.condition
  end
  local all = { experiment(count, listed, {}) }
  all[2] = conditions[1] and #conditions == #listed and experiment(count, {}, conditions) or nil
  return all
end

---@param count scev.Count
---@return scev.check.Claim?
local function claim_of(count)
  local subject = (count.block and "exit " .. count.block .. " of " or "") .. "loop "
  return (count.max or count.never)
      and {
        claim = ("the count of %s%s assumes only what it lists"):format(subject, count.loop.name),
        kind = "assumption",
        line = count.loop.line,
        experiments = function()
          return experiments(count)
        end,
      }
    or nil
end

---@param analysis scev.Analysis
---@return scev.check.Claim[]
return function(analysis)
  local claims = {}
  for _, loop in ipairs(analysis:loops()) do
    local count = loop.header and loop:count()
    claims[#claims + 1] = count and claim_of(count) or nil
    for index, exit in ipairs(count and loop.exiting[2] and count.exits or {}) do
      claims[#claims + 1] = index <= MOST_EXITS and claim_of(exit) or nil
    end
  end
  return claims
end
