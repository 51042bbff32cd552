-- C's conversions and operators, on operands that are already evaluated.
local constants = require "scev.c.constants"
local refuse = require("scev.c.errors").refuse
local types = require "scev.c.types"

local operators = {}

---@param builder scev.c.Builder
---@param type scev.c.Type of the result
---@param opcode string with its flags
---@param left scev.c.Operand
---@param right scev.c.Operand
---@return scev.c.Operand
local function emit_binary(builder, type, opcode, left, right)
  local format = ("%s %s $1, $2"):format(opcode, left.type.ir)
  local hint = opcode:match "^%a(cmp)" or opcode:match "^%a+"
  return { type = type, value = builder:emit(hint, format, left.value, right.value) }
end

---@param type scev.c.Type
---@return scev.c.Operand
local function zero(type)
  return type.kind == "pointer" and { type = type, value = { text = "null" } }
    or constants.of(type, 0)
end

---@param from scev.c.Type
---@param to scev.c.Type
---@return string? # nil where C has no such conversion
local function cast_opcode(from, to)
  local widens = from.bits and to.bits and to.bits > from.bits
  return ({
    ["integer integer"] = widens and (from.signed and "sext" or "zext") or "trunc",
    ["float float"] = widens and "fpext" or "fptrunc",
    ["integer float"] = from.signed and "sitofp" or "uitofp",
    ["float integer"] = to.signed and "fptosi" or "fptoui",
    ["pointer integer"] = "ptrtoint",
    ["integer pointer"] = "inttoptr",
  })[from.kind .. " " .. to.kind]
end

---Converts as a cast does.
---@param builder scev.c.Builder
---@param operand scev.c.Operand
---@param type scev.c.Type
---@return scev.c.Operand
function operators.cast(builder, operand, type)
  local from = operand.type
  local folded = operand.number and types.is_arithmetic(type) and constants.convert(operand, type)
  if folded then
    return folded
  elseif type.kind == "void" or from == type then
    return { type = type, value = operand.value }
  elseif from.kind == "record" or types.is_aggregate(type) then
    refuse(builder.place, "cannot convert '%s' to '%s'", from.name, type.name)
  elseif from.ir == type.ir then
    return { type = type, value = operand.value }
  elseif type.bits == 1 and from.kind ~= "void" then
    return operators.cast(builder, operators.binary(builder, "!=", operand, zero(from)), type)
  elseif type.kind == "pointer" and from.kind == "integer" then
    if operand.number == 0 then
      return zero(type)
    end
    operand = operators.cast(builder, operand, types.long)
  end
  local opcode = cast_opcode(from, type)
    or refuse(builder.place, "cannot convert '%s' to '%s'", from.name, type.name)
  local format = ("%s %s $1 to %s"):format(opcode, operand.type.ir, type.ir)
  local variable = operand.value.variable
  return {
    type = type,
    value = builder:emit(variable and variable .. "." .. opcode or opcode, format, operand.value),
  }
end

---Converts as an assignment does.
---@param builder scev.c.Builder
---@param operand scev.c.Operand
---@param type scev.c.Type
---@return scev.c.Operand
function operators.convert(builder, operand, type)
  local mixes = (operand.type.kind == "pointer") ~= (type.kind == "pointer")
    and operand.type.kind ~= "void"
    and operand.type.kind ~= "record"
    and type.kind ~= "record"
  if mixes and operand.number ~= 0 and type.bits ~= 1 then
    refuse(builder.place, "converting '%s' to '%s' needs a cast", operand.type.name, type.name)
  end
  return operators.cast(builder, operand, type)
end

---@param builder scev.c.Builder
---@param operand scev.c.Operand
---@return scev.c.Operand
function operators.promote(builder, operand)
  return operators.cast(builder, operand, types.promoted(operand.type))
end

---The instruction for signed, unsigned and floating operands. Signed overflow is undefined in C.
local OPCODES = {
  ["+"] = { "add nsw", "add", "fadd" },
  ["-"] = { "sub nsw", "sub", "fsub" },
  ["*"] = { "mul nsw", "mul", "fmul" },
  ["/"] = { "sdiv", "udiv", "fdiv" },
  ["%"] = { "srem", "urem" },
  ["&"] = { "and", "and" },
  ["|"] = { "or", "or" },
  ["^"] = { "xor", "xor" },
  ["<<"] = { "shl nsw", "shl", shifts = true },
  [">>"] = { "ashr", "lshr", shifts = true },
  ["=="] = { "icmp eq", "icmp eq", "fcmp oeq", compares = true },
  ["!="] = { "icmp ne", "icmp ne", "fcmp une", compares = true },
  ["<"] = { "icmp slt", "icmp ult", "fcmp olt", compares = true },
  ["<="] = { "icmp sle", "icmp ule", "fcmp ole", compares = true },
  [">"] = { "icmp sgt", "icmp ugt", "fcmp ogt", compares = true },
  [">="] = { "icmp sge", "icmp uge", "fcmp oge", compares = true },
}

---@param builder scev.c.Builder
---@param type scev.c.Type
---@return scev.c.Operand
function operators.size_of(builder, type)
  if not types.is_complete(type) then
    refuse(builder.place, "the size of '%s' is not known", type.name)
  elseif type.size then
    return constants.of(types.size, type.size)
  end
  local units = { type = types.size, value = type.units }
  return emit_binary(
    builder,
    types.size,
    "mul nuw",
    units,
    constants.of(types.size, type.unit.size)
  )
end

---@param builder scev.c.Builder
---@param pointer scev.c.Operand
---@param index scev.c.Operand
---@param backwards boolean?
---@return scev.c.Operand
function operators.offset(builder, pointer, index, backwards)
  local element = pointer.type.target --[[@as scev.c.Type]]
  if not types.is_complete(element) then
    refuse(builder.place, "cannot step over '%s', whose size is not known", element.name)
  end
  index = operators.cast(builder, index, types.long)
  if backwards then
    index = constants.fold("-", zero(types.long), index)
      or emit_binary(builder, types.long, "sub", zero(types.long), index)
  end
  if element.units then
    index = operators.binary(builder, "*", index, { type = types.long, value = element.units })
  end
  local format = ("getelementptr inbounds %s, ptr $1, i64 $2"):format(
    (element.unit or element).stored
  )
  -- The array's own type tells the analysis of dependences how far a subscript may go.
  if pointer.array and pointer.array.target == element and not element.units then
    format = ("getelementptr inbounds %s, ptr $1, i64 0, i64 $2"):format(pointer.array.stored)
  end
  local value = builder:emit("address", format, pointer.value, index.value)
  value.in_union = pointer.value.in_union
  return { type = pointer.type, value = value }
end

---@param builder scev.c.Builder
---@param left scev.c.Operand
---@param right scev.c.Operand
---@return scev.c.Operand
local function distance(builder, left, right)
  local size = operators.size_of(builder, left.type.target)
  left, right =
    operators.cast(builder, left, types.long), operators.cast(builder, right, types.long)
  local bytes = emit_binary(builder, types.long, "sub", left, right)
  return size.number == 1 and bytes or emit_binary(builder, types.long, "sdiv exact", bytes, size)
end

---@param builder scev.c.Builder
---@param operator string
---@param left scev.c.Operand
---@param right scev.c.Operand
---@return scev.c.Operand?
local function on_pointers(builder, operator, left, right)
  local shape = ("%s %s %s"):format(left.type.kind, operator, right.type.kind)
  if shape == "pointer + integer" or shape == "pointer - integer" then
    return operators.offset(builder, left, right, operator == "-")
  elseif shape == "integer + pointer" then
    return operators.offset(builder, right, left)
  elseif shape == "pointer - pointer" and left.type.target.size == right.type.target.size then
    return distance(builder, left, right)
  elseif OPCODES[operator].compares then
    local type = left.type.kind == "pointer" and left.type or right.type
    left, right = operators.convert(builder, left, type), operators.convert(builder, right, type)
    return emit_binary(builder, types.truth, OPCODES[operator][2], left, right)
  end
end

---@param builder scev.c.Builder
---@param operator string
---@param left scev.c.Operand
---@param right scev.c.Operand
---@return scev.c.Operand?
local function on_numbers(builder, operator, left, right)
  local opcodes, type = OPCODES[operator], types.common(left.type, right.type)
  if opcodes.shifts and type.kind == "integer" then
    type = types.promoted(left.type)
  end
  local opcode = opcodes[type.kind == "float" and 3 or type.signed and 1 or 2]
  if opcode then
    left, right = operators.cast(builder, left, type), operators.cast(builder, right, type)
    return constants.fold(operator, left, right)
      or emit_binary(builder, opcodes.compares and types.truth or type, opcode, left, right)
  end
end

---@param builder scev.c.Builder
---@param operator string
---@param left scev.c.Operand
---@param right scev.c.Operand
---@return scev.c.Operand
function operators.binary(builder, operator, left, right)
  local result
  if types.is_arithmetic(left.type) and types.is_arithmetic(right.type) then
    result = on_numbers(builder, operator, left, right)
  elseif left.type.kind == "pointer" or right.type.kind == "pointer" then
    result = on_pointers(builder, operator, left, right)
  end
  return result
    or refuse(
      builder.place,
      "'%s' does not apply to '%s' and '%s'",
      operator,
      left.type.name,
      right.type.name
    )
end

---@param builder scev.c.Builder
---@param operator string
---@param operand scev.c.Operand
---@return scev.c.Operand
function operators.unary(builder, operator, operand)
  local type = operand.type
  if operator == "!" and type.kind ~= "void" and type.kind ~= "record" then
    return operators.binary(builder, "==", operand, zero(type))
  elseif not types.is_arithmetic(type) or (operator == "~" and type.kind == "float") then
    refuse(builder.place, "'%s' does not apply to '%s'", operator, type.name)
  elseif operator == "~" then
    return operators.binary(builder, "^", operand, constants.of(types.int, -1))
  elseif operator == "-" then
    -- Only -0.0 - x negates a floating zero as well.
    local origin = type.kind == "float" and constants.of(type, -0.0) or zero(type)
    return operators.binary(builder, "-", origin, operand)
  end
  return operators.promote(builder, operand)
end

---What `++` or `--` makes of an operand.
---@param builder scev.c.Builder
---@param operator "+"|"-"
---@param operand scev.c.Operand
---@return scev.c.Operand
function operators.step(builder, operator, operand)
  local type = operand.type
  if (type.bits == 8 or type.bits == 16) and not operand.number then
    -- The sum is made as an int, where it cannot overflow, and cut back: it wraps.
    return emit_binary(
      builder,
      type,
      "add",
      operand,
      constants.of(type, operator == "+" and 1 or -1)
    )
  end
  return operators.cast(
    builder,
    operators.binary(builder, operator, operand, constants.of(types.int, 1)),
    type
  )
end

---@param builder scev.c.Builder
---@param operand scev.c.Operand
---@return scev.c.Operand # as it is in memory
function operators.stored(builder, operand)
  return operand.type == types.bool and operators.cast(builder, operand, types.char) or operand
end

return operators
