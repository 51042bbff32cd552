-- Lowers the expressions that choose what to evaluate: `&&`, `||` and `?:`.
local Builder = require "scev.c.builder"
local constants = require "scev.c.constants"
local operators = require "scev.c.lower.operators"
local refuse = require("scev.c.errors").refuse
local syntax = require "scev.c.read.syntax"
local types = require "scev.c.types"

local conditions = {}

---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Operand
local function truth_of(program, node)
  local operand = program:evaluate(node)
  return operators.cast(program:at(node), operand, types.truth)
end

---Goes to `yes` or `no`. Each operand of `&&` and `||` gets its own branch, and so its own exit.
---@param program scev.c.Program
---@param node scev.c.Node
---@param yes scev.c.Block
---@param no scev.c.Block
function conditions.branch(program, node, yes, no)
  if node.kind == "logical" then
    local both = node.operator.text == "&&"
    local second = Builder.block(both and "and.also" or "or.else")
    conditions.branch(program, node.left, both and second or yes, both and no or second)
    program.builder:enter(second)
    conditions.branch(program, node.right, yes, no)
  elseif node.kind == "unary" and node.operator.text == "!" then
    conditions.branch(program, node.right, no, yes)
  else
    program.builder:branch(truth_of(program, node), yes, no)
  end
end

---@param node scev.c.Node
---@param yes scev.c.Operand
---@param no scev.c.Operand
---@return scev.c.Type
local function type_of_choice(node, yes, no)
  if types.is_arithmetic(yes.type) and types.is_arithmetic(no.type) then
    return types.common(yes.type, no.type)
  elseif (yes.type.kind == "void") ~= (no.type.kind == "void") then
    refuse(node.at, "only one side of this '?:' has a value")
  end
  local prefers_no = no.type.kind == "pointer"
    and (yes.type.kind ~= "pointer" or yes.value.text == "null")
  return prefers_no and no.type or yes.type
end

---Evaluates one of two arms, according to a condition.
---@param program scev.c.Program
---@param node scev.c.Node
---@param condition scev.c.Node
---@param arm fun(holds: boolean): scev.c.Operand
---@return scev.c.Operand
local function choose(program, node, condition, arm)
  local builder, blocks =
    program.builder, { Builder.block "choice.true", Builder.block "choice.false" }
  conditions.branch(program, condition, blocks[1], blocks[2])
  local results, resumes = {}, {}
  for index, block in ipairs(blocks) do
    builder:enter(block)
    results[index] = arm(index == 1)
    resumes[index] = builder:suspend()
  end
  local type = node.kind == "logical" and types.truth
    or type_of_choice(node, results[1], results[2])
  local join, result_from = Builder.block "choice.end", {}
  for index, resume in ipairs(resumes) do
    resume()
    result_from[builder.current] = operators.convert(program:at(node), results[index], type)
    builder:jump(join)
  end
  builder:enter(join)
  if type.kind == "void" then
    return { type = type, value = Builder.POISON }
  elseif #join.edges == 1 then
    return result_from[join.edges[1].from]
  end
  local value = builder:merge(type, function(edge)
    return result_from[edge.from].value
  end)
  return { type = type, value = value }
end

---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Operand
function conditions.logical(program, node)
  return choose(program, node, node, constants.truth)
end

local HARMLESS = { number = true, character = true, unary = true }

---Whether evaluating a node that C would have skipped can do no worse than give poison.
---@param program scev.c.Program
---@param root scev.c.Node
---@return boolean
local function is_harmless(program, root)
  return not syntax.find(root, function(node)
    if node.kind == "name" then
      local symbol = program:find(node.at)
      return not symbol or symbol.address
    end
    return not (
      HARMLESS[node.kind] or (node.kind == "binary" and not node.operator.text:find "[/%%]")
    )
  end)
end

---A `select` lets the analysis see `a < b ? a : b` as a minimum.
---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Operand
function conditions.conditional(program, node)
  if not (is_harmless(program, node.yes) and is_harmless(program, node.no)) then
    return choose(program, node, node.left, function(holds)
      return program:evaluate(holds and node.yes or node.no)
    end)
  end
  local condition, yes, no =
    truth_of(program, node.left), program:evaluate(node.yes), program:evaluate(node.no)
  local builder, type = program:at(node), type_of_choice(node, yes, no)
  yes, no = operators.convert(builder, yes, type), operators.convert(builder, no, type)
  if condition.number then
    return condition.number ~= 0 and yes or no
  end
  local format = ("select i1 $1, %s $2, %s $3"):format(type.ir, type.ir)
  return {
    type = type,
    value = builder:emit("choice", format, condition.value, yes.value, no.value),
  }
end

return conditions
