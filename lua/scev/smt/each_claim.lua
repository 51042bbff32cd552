-- The claims about a function, one at a time. Each script repeats the guards of its place, so all
-- of them together may be far larger than the function, and they stop at a limit.

local count_claims = require "scev.smt.count"
local instructions = require "scev.smt.instructions"

---@type table<scev.Module, boolean>
local has_to_end = setmetatable({}, { __mode = "k" })

---Whether any loop of the module may be one that has to end.
---@param module scev.Module
---@return boolean
local function may_have_to_end(module)
  if has_to_end[module] == nil then
    local text = module:text()
    has_to_end[module] = (text:find("mustprogress", 1, true) or text:find("willreturn", 1, true))
      ~= nil
  end
  return has_to_end[module]
end

---@param analysis scev.Analysis
---@param loop scev.Loop
---@param assume boolean
---@return scev.smt.Claim[]
local function loop_claims(analysis, loop, assume)
  local count = loop.header and loop:count() -- a declared loop is no part of the function
  if assume then
    local predicated = count and not count.exact and loop:count { assume = true }
    count = predicated and predicated.predicates[1] and predicated or nil
  end
  return count and count_claims(count, {}, may_have_to_end(analysis.func.module)) or {}
end

---@param analysis scev.Analysis
---@param offer fun(claim: scev.smt.Claim, line: integer): boolean false to stop
local function offer_all(analysis, offer)
  for _, block in ipairs(analysis.func:blocks()) do
    for _, instruction in ipairs(block.reachable and block.instructions or {}) do
      for _, state in ipairs(instructions.claims(analysis, instruction)) do
        local claim = state()
        if claim and not offer(claim, instruction.line) then
          return
        end
      end
    end
  end
  for _, loop in ipairs(analysis:loops()) do
    for _, assume in ipairs { false, true } do
      for _, claim in ipairs(loop_claims(analysis, loop, assume)) do
        if not offer(claim, loop.line) then
          return
        end
      end
    end
  end
end

---@param analysis scev.Analysis
---@param visit fun(claim: scev.smt.Claim)
---@return { limit: string, line: integer }? cut where the first claim is that was left out
return function(analysis, visit)
  local limits, claims, bytes, cut = analysis.limits, 0, 0, nil
  offer_all(analysis, function(claim, line)
    local limit = bytes >= limits.max_output_size and "max_output_size"
      or claims >= limits.max_smt_claims and "max_smt_claims"
    if limit then
      cut = { limit = limit, line = line }
      return false
    end
    claim.line, claims, bytes = line, claims + 1, bytes + #claim.script
    visit(claim)
    return true
  end)
  return cut
end
