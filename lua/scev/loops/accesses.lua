-- A function's loads and stores, and how far their addresses move in a loop.

local arguments = require "scev.arguments"
local core = require "scev.core"
local sequence = require "scev.algebra.sequence"

local accesses = {}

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

---Adds the address and what follows from it.
---@param analysis scev.Analysis
---@param access scev.Access
local function locate(analysis, access)
  local instruction, operand = access.instruction, access.operand
  local loop = instruction.loop and analysis:find_loop(instruction.loop)
  local address = assert(analysis:operand(instruction, operand)):at_scope(loop):classic()
    or assert(analysis:operand(instruction, operand, { extended = false })):at_scope(loop)
  access.loop, access.address = loop, address
  access.base = address:base() --[[@as scev.Expr]]
  access.offset = address - access.base
  access.size = instruction.size
  access.stride = loop and accesses.stride(address, loop)
end

---A metatable that writes an access's `text` when it is first read.
---@param analysis scev.Analysis
---@return metatable
local function with_text(analysis)
  return {
    __index = function(access, key)
      if key == "text" then
        access.text = require("scev.source").access(analysis, access)
        return access.text
      end
    end,
  }
end

---@param self scev.Analysis|scev.Function
---@param loop? scev.Loop
---@param options? { all: boolean? }
---@return scev.Access[]
function accesses.accesses(self, loop, options)
  local analysis = arguments.analysis(self)
  if loop ~= nil then
    loop = arguments.loop(analysis, "loop", loop)
  end
  local list = core.direct_accesses(analysis, loop, arguments.options(options, "all").all)
  local lazy = with_text(analysis)
  for _, access in ipairs(list) do
    locate(analysis, setmetatable(access, lazy))
  end
  return list
end

return accesses
