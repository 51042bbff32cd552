-- The claims about a function's values. Each ties one instruction to the expressions of its
-- operands, under the conditions that lead to its block.

local Claim = require "scev.smt.claim"
local Script = require "scev.smt.script"
local bits = require "scev.smt.bits"
local core = require "scev.core"
local operations = require "scev.smt.operations"

local apply = bits.apply

local instructions = {}

---@param analysis scev.Analysis
---@param instruction scev.Instruction
---@param e scev.Expr
---@return scev.smt.Claim?
local function arithmetic(analysis, instruction, e)
  local opcode, operation = instruction.opcode, core.operation(analysis.func, instruction.index)
  local operands, terms, defined = {}, {}, {}
  if opcode == "icmp" or opcode == "call" and not operation.intrinsic then
    return nil
  end
  for index, operand in ipairs(operation) do
    operands[index] = (operand.width or opcode == "select") and analysis:operand(instruction, index)
    if not operands[index] then -- it is no integer, or wider than any expression
      return nil
    end
  end
  if opcode == "select" and instruction.operands[1]:find "^%%" then
    operands[1] = analysis:condition(instruction.operands[1])
  end
  local script =
    Script.under(analysis:at(instruction.block).conditions, { e, table.unpack(operands) })
  for index, operand in ipairs(operands) do
    terms[index], defined[index] = script:value(operand), script:defined(operand)
  end
  local result = operations.result(opcode, operation, terms)
  if not result then
    return nil
  elseif opcode == "select" then
    defined = { defined[1], apply("ite", apply("=", terms[1], "#b1"), defined[2], defined[3]) }
  end
  script:assume(bits.all { bits.all(defined), bits.all(result.sound), result.legal })
  return Claim.new(script, ("%s is %s"):format(instruction.name, e), script:equals(e, result.term))
end

---One claim for each edge into a loop's header: together, a proof by induction.
---@param analysis scev.Analysis
---@param phi scev.Instruction
---@param e scev.Expr
---@param claims scev.smt.Claim[]
local function add_induction(analysis, phi, e, claims)
  local loop, is_latch = phi.loop == phi.block and analysis:find_loop(phi.block), {}
  if not loop or e:disposition(loop) == "variant" then
    return
  end
  for _, latch in ipairs(loop.latches) do
    is_latch[latch] = true
  end
  for index, operand in ipairs(core.operation(analysis.func, phi.index)) do
    local input, block = assert(analysis:operand(phi, index)), assert(operand.from)
    local view = is_latch[block] and loop:on_backedge() or loop:on_entry()
    local script = Script.under(view.conditions, { e, input }, loop)
    local width = script.iteration_width
    local iteration = bits.number(0, width)
    if is_latch[block] then
      script:assume_all(analysis:at(block, "end").conditions)
      iteration = apply("bvadd", script:iteration(loop), bits.number(1, width))
      script:assume(apply("distinct", iteration, bits.number(0, width)))
      script:assume_reached(loop, iteration)
      script:assume(script:defined(e))
    end
    script:assume(script:defined(input))
    local sentence = ("%s is %s when it comes from %s"):format(phi.name, e, block)
    claims[#claims + 1] =
      Claim.new(script, sentence, script:equals(e, script:value(input), iteration))
  end
end

---@param e scev.Expr
---@param name string
---@param view scev.View
---@return scev.smt.Claim?
local function bounds(e, name, view)
  local script = Script.under(view.conditions, { e })
  local goal = Script.within_bounds(script:value(e), e)
  script:assume(script:defined(e))
  return goal ~= "true" and Claim.new(script, Script.bounds_sentence(name, e), goal) or nil
end

---@param analysis scev.Analysis
---@param instruction scev.Instruction in a block that can be reached
---@return scev.smt.Claim[]
function instructions.claims(analysis, instruction)
  local e, claims = instruction.name and analysis:expr(instruction), {}
  if not e or e.name == instruction.name then
    return claims
  end
  if instruction.opcode == "phi" then
    add_induction(analysis, instruction, e, claims)
  else
    claims[1] = arithmetic(analysis, instruction, e)
  end
  claims[#claims + 1] = e.size > 1
      and bounds(
        e,
        instruction.name --[[@as string]],
        analysis:at(instruction.block)
      )
    or nil
  return claims
end

return instructions
