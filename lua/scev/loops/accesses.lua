-- A function's loads and stores, and how far their addresses move in a loop.

local arguments = require "scev.arguments"
local sequence = require "scev.algebra.sequence"

local accesses = {}

-- Which operand is the address.
local ADDRESS = { load = 1, store = 2 }

---@param self scev.Expr
---@param loop scev.Loop
---@return scev.Expr?
function accesses.stride(self, loop)
  arguments.check("self", self, "scev.Expr")
  loop = arguments.loop(self, "loop", loop)
  if sequence.has_varying_symbol(self, loop) then
    return nil
  end
  local step = self.loop == loop and self.step or self:next(loop) - self
  return step:disposition(loop) == "invariant" and step or nil
end

---@param analysis scev.Analysis
---@param instruction scev.Instruction
---@return scev.Access
local function describe(analysis, instruction)
  local loop = instruction.loop and analysis:find_loop(instruction.loop)
  local operand = ADDRESS[instruction.opcode]
  local address = assert(analysis:operand(instruction, operand)):at_scope(loop):classic()
    or assert(analysis:operand(instruction, operand, { extended = false })):at_scope(loop)
  local base = address:base() --[[@as scev.Expr]]
  return {
    instruction = instruction,
    loop = loop,
    address = address,
    base = base,
    offset = address - base,
    size = instruction.size,
    stride = loop and accesses.stride(address, loop),
  }
end

---@param self scev.Analysis|scev.Function
---@param loop? scev.Loop
---@return scev.Access[]
function accesses.accesses(self, loop)
  local analysis = arguments.analysis(self)
  if loop ~= nil then
    loop = arguments.loop(analysis, "loop", loop)
  end
  local list = {}
  for _, instruction in ipairs(analysis.func:values()) do
    local access = ADDRESS[instruction.opcode] and describe(analysis, instruction)
    if access and (not loop or access.loop and loop:contains(access.loop)) then
      list[#list + 1] = access
    end
  end
  return list
end

return accesses
