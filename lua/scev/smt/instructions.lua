-- The claims about a function's values. Each ties one instruction to the expressions of its
-- operands, under the conditions that lead to its block.

local Claim = require "scev.smt.claim"
local Script = require "scev.smt.script"
local bits = require "scev.smt.bits"
local bounds = require "scev.smt.bounds"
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
  if not operations.result(opcode, operation, { "x", "y", "z" }) then
    return nil -- before a script is written, which no limit would count
  elseif opcode == "select" and instruction.operands[1]:find "^%%" then
    operands[1] = analysis:condition(instruction.operands[1])
  end
  local script =
    Script.under(analysis:at(instruction.block).conditions, { e, table.unpack(operands) })
  for index, operand in ipairs(operands) do
    terms[index], defined[index] = script:value(operand), script:defined(operand)
  end
  local result = assert(operations.result(opcode, operation, terms))
  if opcode == "select" then
    defined = { defined[1], apply("ite", apply("=", terms[1], "#b1"), defined[2], defined[3]) }
  end
  script:assume(bits.all { bits.all(defined), bits.all(result.sound), result.legal })
  return Claim.new(script, ("%s is %s"):format(instruction.name, e), script:equals(e, result.term))
end

---That a header's phi has its expression after one edge. For all edges, that is an induction.
---@param analysis scev.Analysis
---@param phi scev.Instruction
---@param e scev.Expr
---@param edge { loop: scev.Loop, index: integer, from: string, is_backedge: boolean? }
---@return scev.smt.Claim
local function induction(analysis, phi, e, edge)
  local loop, input = edge.loop, assert(analysis:operand(phi, edge.index))
  local view = edge.is_backedge and loop:on_backedge() or loop:on_entry()
  local script = Script.under(view.conditions, { e, input }, loop)
  local width = script.iteration_width
  local iteration = bits.number(0, width)
  if edge.is_backedge then
    script:assume_all(analysis:at(edge.from, "end").conditions)
    iteration = apply("bvadd", script:iteration(loop), bits.number(1, width))
    script:assume(apply("distinct", iteration, bits.number(0, width)))
    script:assume_reached(loop, iteration)
    script:assume(script:defined(e))
  end
  script:assume(script:defined(input))
  local sentence = ("%s is %s when it comes from %s"):format(phi.name, e, edge.from)
  return Claim.new(script, sentence, script:equals(e, script:value(input), iteration))
end

---@param analysis scev.Analysis
---@param phi scev.Instruction
---@param e scev.Expr
---@return table[] edges none unless the expression is a formula in the iteration of the phi's loop
local function edges_of(analysis, phi, e)
  local loop, is_latch, edges = phi.loop == phi.block and analysis:find_loop(phi.block), {}, {}
  if not loop or e:disposition(loop) == "variant" then
    return edges
  end
  for _, latch in ipairs(loop.latches) do
    is_latch[latch] = true
  end
  for index, operand in ipairs(core.operation(analysis.func, phi.index)) do
    local from = assert(operand.from)
    edges[index] = { loop = loop, index = index, from = from, is_backedge = is_latch[from] }
  end
  return edges
end

---@param analysis scev.Analysis
---@param instruction scev.Instruction
---@param e scev.Expr
---@return scev.smt.Claim?
local function bounded(analysis, instruction, e)
  if e.size == 1 or bounds.within("x", e) == "true" then
    return nil
  end
  local script = Script.under(analysis:at(instruction.block).conditions, { e })
  local goal = bounds.within(script:value(e), e)
  script:assume(script:defined(e))
  return Claim.new(script, bounds.sentence(assert(instruction.name), e), goal)
end

---A script may be as large as the function, so each is written only when it is asked for.
---@param analysis scev.Analysis
---@param instruction scev.Instruction in a block that can be reached
---@return (fun(): scev.smt.Claim?)[]
function instructions.claims(analysis, instruction)
  local e, claims = instruction.name and analysis:expr(instruction), {}
  if not e or e.name == instruction.name then
    return claims
  end
  local function add(state, edge)
    claims[#claims + 1] = function()
      return state(analysis, instruction, e, edge)
    end
  end
  if instruction.opcode == "phi" then
    for _, edge in ipairs(edges_of(analysis, instruction, e)) do
      add(induction, edge)
    end
  else
    add(arithmetic)
  end
  add(bounded)
  return claims
end

return instructions
