-- The nearest value that computes an expression already, and so can be used in place of new code.

local arguments = require "scev.arguments"
local flags_to_drop = require "scev.loops.poison_sources"
local lists = require "scev.lists"

local available = {}

---The values that may dominate an instruction, the nearest first.
---@param f scev.Function
---@param user scev.Instruction
---@return scev.Instruction[]
local function candidates(f, user)
  local blocks, list = {}, {}
  for _, block in ipairs(f:blocks()) do
    blocks[block.name] = block
  end
  local block = blocks[user.block]
  while block do
    for index = #block.instructions, 1, -1 do
      list[#list + 1] = block.instructions[index]
    end
    block = blocks[block.dominator]
  end
  local parameters = f:arguments()
  return lists.append(list, parameters)
end

---@param self scev.Analysis|scev.Function
---@param e scev.Expr
---@param instruction scev.Value
---@return scev.Instruction?
---@return scev.Instruction[]? flagged
function available.available(self, e, instruction)
  local analysis = arguments.analysis(self)
  arguments.related(analysis, "e", e, "scev.Expr")
  local user, by_name = analysis:value(instruction), {}
  for _, value in ipairs(analysis.func:values()) do
    by_name[value.name or value] = value
  end
  for _, value in ipairs(candidates(analysis.func, user)) do
    local plain, extended = analysis:expr(value, { extended = false }), analysis:expr(value)
    local matches = plain and plain:canonical() == e:canonical()
      or extended and extended:canonical() == e:canonical()
    local flagged = matches
      and analysis:dominates(value, user)
      and flags_to_drop(analysis, value, e, by_name)
    if flagged then
      return value, flagged
    end
  end
end

return available
