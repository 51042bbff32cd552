-- The claims about a function, one at a time. Each script repeats the guards of its place, so all
-- of them together may be far larger than the function.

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
---@param visit fun(claim: scev.smt.Claim)
return function(analysis, visit)
  local function add(claims, line)
    for _, claim in ipairs(claims or {}) do
      claim.line = line
      visit(claim)
    end
  end
  for _, block in ipairs(analysis.func:blocks()) do
    for _, instruction in ipairs(block.reachable and block.instructions or {}) do
      add(instructions.claims(analysis, instruction), instruction.line)
    end
  end
  for _, loop in ipairs(analysis:loops()) do
    local count = loop.header and loop:count() -- a declared loop is no part of the function
    local predicated = count and not count.exact and loop:count { assume = true }
    local finite = may_have_to_end(analysis.func.module)
    add(count and count_claims(count, {}, finite), loop.line)
    add(predicated and predicated.predicates[1] and count_claims(predicated, {}, finite), loop.line)
  end
end
