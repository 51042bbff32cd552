-- Lowers expressions: to a value, to a place that can be assigned, or to a branch.
local Builder = require "scev.c.builder"
local constants = require "scev.c.constants"
local declarators = require "scev.c.declarators"
local operators = require "scev.c.operators"
local quote = require("scev.ir_text").quote
local refuse = require("scev.c.errors").refuse
local syntax = require "scev.c.syntax"
local types = require "scev.c.types"

local expressions = {}

---What C calls an lvalue.
---@class scev.c.Object
---@field type scev.c.Type
---@field name string
---@field address scev.c.Value? nil for a variable that lives in a register
---@field symbol scev.c.Symbol?

---@type table<string, fun(program: scev.c.Program, node: scev.c.Node): scev.c.Object>
local locate = {}
---@type table<string, fun(program: scev.c.Program, node: scev.c.Node): scev.c.Operand>
local compute = {}

---The builder, set to blame a node's operator for errors and to give its line to instructions.
---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Builder
local function at(program, node)
  program.builder.place = node.operator or node.at
  return program.builder
end

---@param builder scev.c.Builder
---@param object scev.c.Object
---@return scev.c.Operand
local function read(builder, object)
  local type, symbol = object.type, object.symbol
  if type.kind == "array" then
    return { type = types.pointer(type.target), value = object.address }
  elseif not type.size then
    refuse(builder.place, "'%s' has no value: its type is '%s'", object.name, type.name)
  elseif symbol and symbol.constant then
    return symbol.constant
  elseif object.address then
    return operators.load(builder, type, object.address, object.name)
  end
  return {
    type = type,
    value = builder:read(symbol --[[@as scev.c.Symbol]]),
  }
end

---@param builder scev.c.Builder
---@param object scev.c.Object
---@param operand scev.c.Operand
---@return scev.c.Operand # as converted
function expressions.write(builder, object, operand)
  operand = operators.convert(builder, operand, object.type)
  if object.address then
    operators.store(builder, operand, object.address)
  else
    builder:write(object.symbol, operand.value)
  end
  return operand
end

---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Operand
local function evaluate(program, node)
  if locate[node.kind] then
    local object = locate[node.kind](program, node)
    return read(at(program, node), object)
  end
  return compute[node.kind](program, node)
end
expressions.evaluate = evaluate

function locate.name(program, node)
  local name = node.at.text
  local symbol = program:find(node.at) or refuse(node.at, "'%s' is not declared", name)
  if symbol.is_typedef then
    refuse(node.at, "'%s' is a type, not a value", name)
  end
  return { type = symbol.type, name = name, address = symbol.address, symbol = symbol }
end

function locate.string(program, node)
  local bytes = constants.bytes(node) .. "\0"
  local symbol = program:private_global(".string", types.array(types.char, #bytes))
  symbol.contents, symbol.read_only = "c" .. quote(bytes), true
  return { type = symbol.type, name = "string", address = symbol.address }
end

---@param node scev.c.Node
---@param pointer scev.c.Operand
---@return scev.c.Object
local function pointed_to(node, pointer)
  if pointer.type.kind ~= "pointer" then
    refuse(node.at, "expected a pointer or an array, not '%s'", pointer.type.name)
  end
  return {
    type = pointer.type.target,
    name = syntax.spelling(node) or "element",
    address = pointer.value,
  }
end

function locate.dereference(program, node)
  return pointed_to(node, evaluate(program, node.right))
end

function locate.index(program, node)
  local base, index = evaluate(program, node.left), evaluate(program, node.right)
  if index.type.kind == "pointer" then
    base, index = index, base
  end
  local object = pointed_to(node, base)
  if index.type.kind ~= "integer" then
    refuse(node.right.at, "an index must be an integer, not '%s'", index.type.name)
  end
  object.address = operators.offset(at(program, node), base, index).value
  object.address.hint = "&" .. object.name
  return object
end

---@param program scev.c.Program
---@param node scev.c.Node an assignment, `++` or `--`
---@return scev.c.Object
local function assignable(program, node)
  local object = locate[node.left.kind] and locate[node.left.kind](program, node.left)
  if not object or object.type.kind == "array" or not object.type.size then
    refuse(node.operator, "'%s' needs a variable or an element to change", node.operator.text)
  elseif object.symbol and object.symbol.read_only then
    refuse(node.operator, "'%s' is const", object.name)
  end
  return object
end

function compute.number(_, node)
  return constants.number(node.at)
end

function compute.character(_, node)
  return constants.character(node)
end

function compute.address(program, node)
  local object = locate[node.right.kind] and locate[node.right.kind](program, node.right)
  if not (object and object.address) or object.type.kind == "function" then
    refuse(node.at, "'&' needs a variable or an element")
  end
  return { type = types.pointer(object.type), value = object.address }
end

function compute.unary(program, node)
  local operand = evaluate(program, node.right)
  return operators.unary(at(program, node), node.operator.text, operand)
end

function compute.binary(program, node)
  local left, right = evaluate(program, node.left), evaluate(program, node.right)
  return operators.binary(at(program, node), node.operator.text, left, right)
end

function compute.comma(program, node)
  evaluate(program, node.left)
  return evaluate(program, node.right)
end

function compute.cast(program, node)
  local type, operand = declarators.type_name(program, node.type), evaluate(program, node.right)
  return operators.cast(at(program, node), operand, type)
end

function compute.sizeof(program, node)
  local type = node.type and declarators.type_name(program, node.type)
    or program:unevaluated(function()
      return (locate[node.right.kind] or evaluate)(program, node.right).type
    end)
  return operators.size_of(at(program, node), type)
end

function compute.assignment(program, node)
  local operand = evaluate(program, node.right)
  local object = assignable(program, node)
  local builder, operator = at(program, node), node.operator.text:sub(1, -2)
  if operator ~= "" then
    operand = operators.binary(builder, operator, read(builder, object), operand)
  end
  return expressions.write(builder, object, operand)
end

function compute.prefix(program, node)
  local object = assignable(program, node)
  local builder = at(program, node)
  local before = read(builder, object)
  local after =
    expressions.write(builder, object, operators.step(builder, node.operator.text:sub(2), before))
  return node.kind == "prefix" and after or before
end
compute.postfix = compute.prefix

function compute.call(program, node)
  local callee = node.left.kind == "name" and locate.name(program, node.left).symbol
  if not callee or callee.type.kind ~= "function" then
    return refuse(node.at, "only a function can be called")
  end
  local type = callee.type
  if #node < #type.parameters or (#node > #type.parameters and not type.variadic) then
    refuse(node.at, "'%s' takes %d argument(s), not %d", callee.name, #type.parameters, #node)
  end
  local list, values = {}, {}
  for index, argument in ipairs(node) do
    local operand = evaluate(program, argument)
    local extra = operand.type.kind == "float" and types.double or types.promoted(operand.type)
    local wanted = type.parameters[index] or (extra.kind == "void" and types.int or extra)
    values[index] = operators.convert(at(program, argument), operand, wanted).value
    list[index] = ("%s $%d"):format(types.passed(wanted), index + 1)
  end
  local builder = at(program, node)
  local format = ("call %s $1(%s)"):format(
    type.variadic and type.ir or type.target.ir,
    table.concat(list, ", ")
  )
  local value = builder:emit(
    type.target.kind ~= "void" and callee.name or nil,
    format,
    callee.address,
    table.unpack(values)
  )
  if callee.never_returns then
    builder:terminate "unreachable"
  end
  return { type = type.target, value = value }
end

---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Operand
local function truth_of(program, node)
  local operand = evaluate(program, node)
  return operators.cast(at(program, node), operand, types.truth)
end

---Goes to `yes` or `no`. Each operand of `&&` and `||` gets its own branch, and so its own exit.
---@param program scev.c.Program
---@param node scev.c.Node
---@param yes scev.c.Block
---@param no scev.c.Block
function expressions.branch(program, node, yes, no)
  if node.kind == "logical" then
    local both = node.operator.text == "&&"
    local second = Builder.block(both and "and.also" or "or.else")
    expressions.branch(program, node.left, both and second or yes, both and no or second)
    program.builder:enter(second)
    expressions.branch(program, node.right, yes, no)
  elseif node.kind == "unary" and node.operator.text == "!" then
    expressions.branch(program, node.right, no, yes)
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
  expressions.branch(program, condition, blocks[1], blocks[2])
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
    result_from[builder.current] = operators.convert(at(program, node), results[index], type)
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

function compute.logical(program, node)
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

-- A `select` lets the analysis see `a < b ? a : b` as a minimum.
function compute.conditional(program, node)
  if not (is_harmless(program, node.yes) and is_harmless(program, node.no)) then
    return choose(program, node, node.left, function(holds)
      return evaluate(program, holds and node.yes or node.no)
    end)
  end
  local condition, yes, no =
    truth_of(program, node.left), evaluate(program, node.yes), evaluate(program, node.no)
  local builder, type = at(program, node), type_of_choice(node, yes, no)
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

return expressions
