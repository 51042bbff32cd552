-- Random operands, values and conditions, written at a place in a function.

local Code = require "spec.mutants.code"
local flags = require "spec.check.shapes.flags"

local ARITHMETIC = { "add", "add", "add", "sub", "sub", "mul", "shl", "lshr", "ashr", "and", "or" }
Code.OPERATORS = { "xor", "udiv", "sdiv", "urem", "srem", table.unpack(ARITHMETIC) }
Code.COMPARISONS = { "eq", "ne", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge" }

function Code.width(type)
  return tonumber(type:match "^i(%d+)$")
end

function Code.signed(value, width)
  local half = 1 << (width - 1)
  return ((value + half) & (2 * half - 1)) - half
end

function Code:flags(opcode)
  return self:pick(flags.OF[opcode] or { "" })
end

-- Small, or near an end of the type in either reading.
function Code:constant(type)
  local width = math.min(Code.width(type), 64)
  local near = self:pick { 0, 0, 0, 1 << (width - 1), self.draw(256) }
  local value = near + self:pick { 0, 1, 1, -1, -1, 2, -2, 3, -3, 4 }
  return width == 1 and tostring(value & 1 == 1) or tostring(Code.signed(value, width))
end

function Code:new_argument(type)
  local argument = { name = self:fresh(), type = type, attributes = "" }
  table.insert(self.arguments, argument)
  return argument
end

function Code:operand(place, type)
  local value = self:pick(self:available(place, type))
  if not Code.width(type) then
    return value and value.name or "null"
  elseif #self.arguments < 3 and self:chance(8) then
    return self:new_argument(type).name
  end
  return value and self:chance(70) and value.name or self:constant(type)
end

-- An integer that a place can read; or nil.
function Code:some_integer(place)
  local integers = {}
  for _, value in ipairs(self:available(place)) do
    integers[#integers + 1] = (Code.width(value.type) or 0) > 1 and value or nil
  end
  return self:pick(integers)
end

function Code:comparison(place)
  local value = self:some_integer(place) or self:new_argument "i4"
  local left = self:chance(25) and self:variation(place, value.type, value.name) or value.name
  local right = self:operand(place, value.type)
  return self:insert(
    place,
    "i1",
    "icmp %s %s %s, %s",
    self:pick(Code.COMPARISONS),
    value.type,
    left,
    right
  )
end

function Code:condition(place)
  local known = self:chance(20) and self:pick(self:available(place, "i1"))
  return known and known.name or self:comparison(place)
end

local CONNECTIVES = { "and i1 %s, %s", "or i1 %s, %s", "select i1 %s, i1 %s, i1 false" }
table.insert(CONNECTIVES, "select i1 %s, i1 true, i1 %s")

local function by_operator(self, place, type, a, b)
  local opcode = self:pick(self:chance(60) and { "add", "add", "sub" } or Code.OPERATORS)
  return self:insert(place, type, "%s %s%s %s, %s", opcode, self:flags(opcode), type, a, b)
end

local function by_choice(self, place, type, a, b)
  if self:chance(50) then
    local kind = self:pick { "umin", "umax", "smin", "smax" }
    return self:insert(
      place,
      type,
      "call %s @llvm.%s.%s(%s %s, %s %s)",
      type,
      kind,
      type,
      type,
      a,
      type,
      b
    )
  end
  return self:insert(
    place,
    type,
    "select i1 %s, %s %s, %s %s",
    self:condition(place),
    type,
    a,
    type,
    b
  )
end

local function by_cast(self, place, type)
  local source = self:some_integer(place) or self:new_argument "i4"
  local from, name = source.type, source.name
  if from == type then
    from = "i" .. Code.width(type) - 1
    name = self:insert(place, from, "trunc %s%s %s to %s", self:flags "trunc", type, name, from)
  end
  local opcode = Code.width(from) > Code.width(type) and "trunc" or self:pick { "zext", "sext" }
  return self:insert(place, type, "%s %s%s %s to %s", opcode, self:flags(opcode), from, name, type)
end

local VARIATIONS =
  { by_operator, by_operator, by_operator, by_operator, by_choice, by_choice, by_cast }

-- An integer that is computed from the given one.
function Code:variation(place, type, name)
  local other = type == "i1" and self:condition(place) or self:operand(place, type)
  if self:chance(type == "i1" and 50 or 25) then
    name, other = other, name
  end
  if type == "i1" then
    return self:insert(place, type, self:pick(CONNECTIVES), name, other)
  end
  return self:pick(VARIATIONS)(self, place, type, name, other)
end
