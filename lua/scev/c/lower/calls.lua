-- Lowers calls.
local library = require "scev.c.library"
local operators = require "scev.c.lower.operators"
local refuse = require("scev.c.errors").refuse
local types = require "scev.c.types"

local calls = {}

local ABSOLUTE = { abs = true, labs = true, llabs = true }

---The analysis knows this intrinsic. Its result is poison where C's is undefined.
---@param program scev.c.Program
---@param name string
---@param type scev.c.Type
---@param argument scev.c.Value
---@return scev.c.Operand
local function absolute(program, name, type, argument)
  local callee = program:global("llvm.abs." .. type.ir, types.func(type, { type, types.bool }))
  local format = ("call %s $1(%s $2, i1 true)"):format(type.ir, type.ir)
  return { type = type, value = program.builder:emit(name, format, callee.address, argument) }
end

---@param program scev.c.Program
---@param node scev.c.Node
---@param type scev.c.Type of the function
---@return scev.c.Operand[]
local function evaluate_arguments(program, node, type)
  local arguments = {}
  for index, argument in ipairs(node) do
    local operand = program:evaluate(argument)
    local extra = operand.type.kind == "float" and types.double or types.promoted(operand.type)
    local wanted = type.parameters[index] or (extra.kind == "void" and types.int or extra)
    arguments[index] = operators.convert(program:at(argument), operand, wanted)
  end
  return arguments
end

---@param builder scev.c.Builder
---@param name string
---@param callee scev.c.Operand
---@param arguments scev.c.Operand[]
---@return scev.c.Operand
local function emit_call(builder, name, callee, arguments)
  local type = callee.type.target --[[@as scev.c.Type]]
  local result, list, values = type.target, {}, {}
  ---@cast result scev.c.Type
  if result.kind == "record" then
    list[1], values[1] = ("ptr sret(%s) $2"):format(result.stored), builder:allocate(name, result)
  end
  for _, argument in ipairs(arguments) do
    table.insert(values, argument.value)
    table.insert(list, ("%s $%d"):format(types.passed(argument.type), #values + 1))
  end
  local returned = types.returned(result)
  local format = ("call %s $1(%s)"):format(
    type.variadic and type.ir or returned,
    table.concat(list, ", ")
  )
  local call =
    builder:emit(returned ~= "void" and name or nil, format, callee.value, table.unpack(values))
  return { type = result, value = result.kind == "record" and values[1] or call }
end

---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Operand
function calls.lower(program, node)
  local callee = program:evaluate(node.left)
  local type = callee.type.kind == "pointer" and callee.type.target
  if not type or type.kind ~= "function" then
    return refuse(node.at, "only a function can be called")
  end
  local symbol = node.left.kind == "name" and program:find(node.left.at) or { name = "call" }
  if #node < #type.parameters or (#node > #type.parameters and not type.variadic) then
    refuse(node.at, "'%s' takes %d argument(s), not %d", symbol.name, #type.parameters, #node)
  elseif type.target.kind == "record" and not type.target.fields then
    refuse(node.at, "the members of '%s' are not known", type.target.name)
  end
  local arguments = evaluate_arguments(program, node, type)
  local builder, standard = program:at(node), symbol.is_library and symbol.name
  if ABSOLUTE[standard] then
    return absolute(program, symbol.name, type.target, arguments[1].value)
  end
  local result = emit_call(builder, symbol.name, callee, arguments)
  if library.never_returns[standard] then
    builder:terminate "unreachable"
  end
  return result
end

return calls
