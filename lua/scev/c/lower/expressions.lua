-- Lowers expressions: to a value, or to a place that can be assigned.
local calls = require "scev.c.lower.calls"
local conditions = require "scev.c.lower.conditions"
local constants = require "scev.c.constants"
local declarators = require "scev.c.lower.declarators"
local initializers = require "scev.c.lower.initializers"
local objects = require "scev.c.lower.objects"
local operators = require "scev.c.lower.operators"
local quote = require("scev.ir_text").quote
local refuse = require("scev.c.errors").refuse
local syntax = require "scev.c.read.syntax"
local types = require "scev.c.types"

local expressions = {}

---@type table<string, fun(program: scev.c.Program, node: scev.c.Node): scev.c.Object>
local locate = {}
---@type table<string, fun(program: scev.c.Program, node: scev.c.Node): scev.c.Operand>
local compute =
  { call = calls.lower, logical = conditions.logical, conditional = conditions.conditional }

---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Operand
local function evaluate(program, node)
  if locate[node.kind] then
    local object = locate[node.kind](program, node)
    return objects.read(program:at(node), object)
  end
  return compute[node.kind](program, node)
end
expressions.evaluate = evaluate

---@param program scev.c.Program
---@param bytes string
---@return scev.c.Object
local function string_object(program, bytes)
  local symbol = program:private_global(".string", types.array(types.char, #bytes + 1))
  symbol.contents, symbol.read_only = "c" .. quote(bytes .. "\0"), true
  return { type = symbol.type, name = "string", address = symbol.address }
end

function locate.name(program, node)
  local name = node.at.text
  if name == "__func__" and program.func then
    return string_object(program, program.func.name)
  end
  local symbol = program:find(node.at) or refuse(node.at, "'%s' is not declared", name)
  if symbol.is_typedef then
    refuse(node.at, "'%s' is a type, not a value", name)
  end
  return { type = symbol.type, name = name, address = symbol.address, symbol = symbol }
end

function locate.string(program, node)
  return string_object(program, constants.bytes(node))
end

function locate.compound(program, node)
  if not program.func then
    refuse(node.at, "a compound literal outside a function is not supported")
  end
  local shape, type =
    initializers.shape(program, declarators.type_name(program, node.type), node.initializer)
  local object =
    { type = type, name = "literal", address = program:at(node):allocate("literal", type) }
  initializers.lower(program, object, shape)
  return object
end

function locate.member(program, node)
  local operand, name = evaluate(program, node.left), node.name.text
  local is_pointer = operand.type.kind == "pointer"
  local record = is_pointer and operand.type.target or operand.type
  if record.kind ~= "record" then
    refuse(node.operator, "'%s' has no members", operand.type.name)
  elseif is_pointer ~= (node.operator.text == "->") then
    refuse(
      node.operator,
      "a member of '%s' needs '%s'",
      operand.type.name,
      is_pointer and "->" or "."
    )
  elseif not record.fields then
    refuse(node.operator, "the members of '%s' are not known", record.name)
  end
  local path = types.path_to(record, name)
    or refuse(node.name, "'%s' has no member '%s'", record.name, name)
  local object = { type = record, name = name, address = operand.value }
  for _, index in ipairs(path) do
    object = objects.part(program:at(node), object, index, syntax.spelling(node) or name)
  end
  return object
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
  object.address = operators.offset(program:at(node), base, index).value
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
  elseif object.symbol and (object.symbol.read_only or object.symbol.is_enumerator) then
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
  if not (object and object.address) then
    refuse(node.at, "'&' needs a variable or an element")
  end
  return { type = types.pointer(object.type), value = object.address }
end

function compute.unary(program, node)
  local operand = evaluate(program, node.right)
  return operators.unary(program:at(node), node.operator.text, operand)
end

function compute.binary(program, node)
  local left, right = evaluate(program, node.left), evaluate(program, node.right)
  return operators.binary(program:at(node), node.operator.text, left, right)
end

function compute.comma(program, node)
  evaluate(program, node.left)
  return evaluate(program, node.right)
end

function compute.cast(program, node)
  local type, operand = declarators.type_name(program, node.type), evaluate(program, node.right)
  return operators.cast(program:at(node), operand, type)
end

---@param program scev.c.Program
---@param node scev.c.Node a `sizeof`
---@return scev.c.Type
local function measured_type(program, node)
  return node.type and declarators.type_name(program, node.type)
    or (locate[node.right.kind] or evaluate)(program, node.right).type
end

-- Only an operand whose type is an array of variable length is evaluated (C11 6.5.3.4).
function compute.sizeof(program, node)
  node.measured = node.measured
    or program:unevaluated(function()
      return measured_type(program, node)
    end)
  local type = node.measured.units and measured_type(program, node) or node.measured
  return operators.size_of(program:at(node), type)
end

function compute.assignment(program, node)
  local operand = evaluate(program, node.right)
  local object = assignable(program, node)
  local builder, operator = program:at(node), node.operator.text:sub(1, -2)
  if operator ~= "" then
    operand = operators.binary(builder, operator, objects.read(builder, object), operand)
  end
  return objects.write(program, object, operand)
end

function compute.prefix(program, node)
  local object = assignable(program, node)
  local builder = program:at(node)
  local before = objects.read(builder, object)
  local after =
    objects.write(program, object, operators.step(builder, node.operator.text:sub(2), before))
  return node.kind == "prefix" and after or before
end
compute.postfix = compute.prefix

return expressions
