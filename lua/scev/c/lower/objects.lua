-- Reads and writes what C calls lvalues.
local constants = require "scev.c.constants"
local library = require "scev.c.library"
local operators = require "scev.c.lower.operators"
local refuse = require("scev.c.errors").refuse
local types = require "scev.c.types"

local objects = {}

---@class scev.c.Object
---@field type scev.c.Type
---@field name string
---@field address scev.c.Value? nil for a variable that lives in a register
---@field symbol scev.c.Symbol?
---@field record scev.c.Type? the struct that it is a member of
---@field offset integer? in that struct

---An element or a member, counted from 1.
---@param builder scev.c.Builder
---@param whole scev.c.Object
---@param index integer
---@param name string
---@return scev.c.Object
function objects.part(builder, whole, index, name)
  local type = whole.type
  if type.kind == "array" then
    local first = { type = types.pointer(type.target), value = whole.address }
    local address = operators.offset(builder, first, constants.of(types.long, index - 1)).value
    address.hint = "&" .. name
    return { type = type.target, name = name, address = address }
  end
  local field, is_union = type.fields[index], type.keyword == "union"
  local format = ("getelementptr inbounds %s, ptr $1, i32 0, i32 %d"):format(
    type.stored,
    is_union and 0 or index - 1
  )
  local address = builder:emit("&" .. name, format, whole.address)
  address.in_union = is_union or whole.address.in_union
  return { type = field.type, name = name, address = address, record = type, offset = field.offset }
end

---@param builder scev.c.Builder
---@param object scev.c.Object
---@return scev.c.Operand
function objects.read(builder, object)
  local type, symbol = object.type, object.symbol
  if type.kind == "array" or type.kind == "function" then
    return {
      type = types.pointer(type.kind == "array" and type.target or type),
      value = object.address,
      array = type.kind == "array" and type.stored and type or nil,
    }
  elseif not type.size then
    refuse(builder.place, "'%s' has no value: its type is '%s'", object.name, type.name)
  elseif symbol and symbol.constant then
    return symbol.constant
  elseif type.kind == "record" then
    return { type = type, value = object.address }
  elseif not object.address then
    return {
      type = type,
      value = builder:read(symbol --[[@as scev.c.Symbol]]),
    }
  end
  local value = builder:emit(object.name, ("load %s, ptr $1"):format(type.stored), object.address)
  value.accessed = object
  return operators.cast(
    builder,
    { type = type == types.bool and types.char or type, value = value },
    type
  )
end

---@param program scev.c.Program
---@param object scev.c.Object
---@param name string of the intrinsic in the library
---@param source string its second argument
---@param value scev.c.Value?
local function overwrite(program, object, name, source, value)
  local callee = program:global(name, library.globals[name])
  local format = ("call void $1(ptr $2, %s, i64 %d, i1 false)"):format(source, object.type.size)
  program.builder:emit(nil, format, callee.address, object.address, value)
end

---@param program scev.c.Program
---@param object scev.c.Object
function objects.clear(program, object)
  overwrite(program, object, "__builtin_fill", "i8 0")
end

---@param program scev.c.Program
---@param object scev.c.Object
---@param operand scev.c.Operand
---@return scev.c.Operand # as converted
function objects.write(program, object, operand)
  local builder = program.builder
  operand = operators.convert(builder, operand, object.type)
  if object.type.kind == "record" then
    overwrite(program, object, "__builtin_copy", "ptr $3", operand.value)
  elseif object.address then
    local stored = operators.stored(builder, operand)
    local format = ("store %s $1, ptr $2"):format(stored.type.ir)
    builder:emit(nil, format, stored.value, object.address).accessed = object
  else
    builder:write(object.symbol, operand.value)
    builder:describe(object.symbol, operand.value)
  end
  return operand
end

return objects
