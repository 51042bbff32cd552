-- What a count assumes, as claims: under the conditions of its assumptions, it is right even where
-- their instructions wrap and the loop is free never to end.

---@param count scev.Count
---@param conditions scev.Expr[]
---@param is_exact boolean whether the loop has no other exit
---@return fun(run: scev.check.Run): boolean?, string?
local function test_of(count, conditions, is_exact)
  local exact = assert(count.exact)
  local wide = exact:zext(exact.width + 1) -- which is not negative
  return function(run)
    local held
    for _, visit in ipairs(run:visits_of(count.loop)) do
      local applies = visit.is_left or visit.is_endless
      for _, condition in ipairs(conditions) do
        applies = applies and run:evaluate(condition, visit) == true
      end
      local claimed = applies and math.tointeger(run:evaluate(wide, visit))
      if claimed and visit.is_endless then
        return false, ("that gives %d, but the loop never ends"):format(claimed)
      elseif claimed and (visit.backedges > claimed or is_exact and visit.backedges < claimed) then
        return false, ("that gives %d, but the run's count is %d"):format(claimed, visit.backedges)
      end
      held = held or claimed and true
    end
    return held or nil
  end
end

---@param analysis scev.Analysis
---@param count scev.Count of one exit
---@return scev.check.Claim?
local function claim_of(analysis, count)
  local conditions, wrapping, words, loop = {}, {}, {}, count.loop
  for index, assumption in ipairs(count.exact and count.assumptions or {}) do
    if not assumption.condition then
      return nil
    end
    conditions[index], words[index] = assumption.condition, tostring(assumption.condition)
    wrapping[#wrapping + 1] = assumption.instruction
      and analysis:value(assumption.instruction).index
  end
  local sentence = "exit %s of loop %s has the count %s with no assumption if %s"
  return conditions[1]
    and {
      claim = sentence:format(count.block, loop.name, count.exact, table.concat(words, " and ")),
      kind = "assumption",
      line = loop.line,
      reads = { count.exact, table.unpack(conditions) },
      wrapping = wrapping,
      test = test_of(count, conditions, #loop.exiting == 1),
    }
end

---@param analysis scev.Analysis
---@return scev.check.Claim[]
return function(analysis)
  local claims = {}
  for _, loop in ipairs(analysis:loops()) do
    for _, count in ipairs(loop.header and loop:count().exits or {}) do
      claims[#claims + 1] = claim_of(analysis, count)
    end
  end
  return claims
end
