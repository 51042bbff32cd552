-- C's types on a 64-bit target where `char` is signed and `long` has 64 bits.
local types = {}

local lists = require "scev.lists"

---@class scev.c.Type
---@field kind "void"|"integer"|"float"|"pointer"|"array"|"function"|"record"
---@field name string for messages
---@field ir string the type of a value in a register; an array or a record goes by its address
---@field stored string? the type in memory; nil where the size is not a constant
---@field size integer? in bytes; nil where it is not a constant
---@field bits integer?
---@field signed boolean?
---@field target scev.c.Type? what a pointer points to, an array holds or a function returns
---@field length integer? of an array of constant length
---@field unit scev.c.Type? a variable-length array is `units` times this type of constant size
---@field units scev.c.Value?
---@field parameters scev.c.Type[]?
---@field variadic boolean?
---@field keyword "struct"|"union"|nil of a record
---@field tag string?
---@field fields scev.c.Field[]? nil until the record is complete
---@field alignment integer? of a record
---@field nesting integer? the levels of records in a record

---@class scev.c.Field
---@field name string? nil for an anonymous struct or union
---@field type scev.c.Type
---@field offset integer? in bytes

types.MAX_OBJECT_SIZE = 1 << 47

local integers = { [true] = {}, [false] = {} }
for bits, name in pairs { [8] = "char", [16] = "short", [32] = "int", [64] = "long" } do
  for signed, family in pairs(integers) do
    local ir = "i" .. bits
    family[bits] = {
      kind = "integer",
      name = signed and name or "unsigned " .. name,
      ir = ir,
      stored = ir,
      size = bits // 8,
      bits = bits,
      signed = signed,
    }
  end
end

---@param bits integer
---@param signed boolean
---@return scev.c.Type
function types.integer(bits, signed)
  return integers[signed][bits]
end

types.char = types.integer(8, true)
types.int = types.integer(32, true)
types.long = types.integer(64, true)
types.size = types.integer(64, false)
---@type scev.c.Type
types.bool =
  { kind = "integer", name = "bool", ir = "i1", stored = "i8", size = 1, bits = 1, signed = false }
---The `int` that a comparison gives, kept in one bit until something needs more.
---@type scev.c.Type
types.truth = { kind = "integer", name = "int", ir = "i1", size = 4, bits = 1, signed = false }
---@type scev.c.Type
types.float =
  { kind = "float", name = "float", ir = "float", stored = "float", size = 4, bits = 32 }
---@type scev.c.Type
types.double =
  { kind = "float", name = "double", ir = "double", stored = "double", size = 8, bits = 64 }
---@type scev.c.Type
types.void = { kind = "void", name = "void", ir = "void" }

---@param target scev.c.Type
---@return scev.c.Type
function types.pointer(target)
  local name = target.kind == "array" and "pointer to " .. target.name or target.name .. " *"
  return { kind = "pointer", name = name, ir = "ptr", stored = "ptr", size = 8, target = target }
end

---@param element scev.c.Type
---@param length integer? nil where it is missing or variable
---@return scev.c.Type
function types.array(element, length)
  local array = {
    kind = "array",
    name = "array of " .. element.name,
    ir = "ptr",
    target = element,
    length = length,
  }
  if length and element.size then
    array.stored, array.size = ("[%d x %s]"):format(length, element.stored), length * element.size
  end
  return array
end

---A struct or a union, without its fields as yet.
---@param keyword "struct"|"union"
---@param tag string?
---@return scev.c.Type
function types.record(keyword, tag)
  local name = tag and keyword .. " " .. tag or keyword
  return { kind = "record", keyword = keyword, tag = tag, name = name, ir = "ptr" }
end

---@param type scev.c.Type
---@return integer
local function alignment_of(type)
  return type.kind == "array" and alignment_of(type.target) or type.alignment or type.size or 1
end

---The type in memory, where an array without a length has no elements.
---@param type scev.c.Type
---@return string
function types.in_memory(type)
  return type.stored or type.target and ("[0 x %s]"):format(type.target.stored) or "{}"
end

---Gives a record its fields, and each field its offset.
---@param record scev.c.Type
---@param fields scev.c.Field[]
---@return string body of the type in the IR
function types.lay_out(record, fields)
  local size, largest, parts = 0, 1, {}
  for index, field in ipairs(fields) do
    local alignment = alignment_of(field.type)
    field.offset = record.keyword == "union" and 0 or size + -size % alignment
    size, largest =
      math.max(size, field.offset + (field.type.size or 0)), math.max(largest, alignment)
    parts[index] = types.in_memory(field.type)
  end
  record.fields, record.alignment, record.size = fields, largest, size + -size % largest
  if record.keyword == "union" then
    parts = { ("[%d x i%d]"):format(record.size // largest, 8 * largest) }
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

---The positions of the fields that lead to a member: more than one if it is in an anonymous record.
---@param record scev.c.Type
---@param name string
---@return integer[]?
function types.path_to(record, name)
  for index, field in ipairs(record.fields) do
    local path = field.name == name and {} or not field.name and types.path_to(field.type, name)
    if path then
      table.insert(path, 1, index)
      return path
    end
  end
end

---Whether the type mentions an array of variable length.
---@param type scev.c.Type
---@return boolean
function types.is_variably_modified(type)
  return type.units ~= nil or type.target ~= nil and types.is_variably_modified(type.target)
end

---@param type scev.c.Type
---@return boolean
function types.is_aggregate(type)
  return type.kind == "array" or type.kind == "record"
end

---What a call gives back in the IR. A record is written through a hidden first argument.
---@param result scev.c.Type
---@return string
function types.returned(result)
  return result.kind == "record" and "void" or result.ir
end

---@param result scev.c.Type
---@param parameters scev.c.Type[]
---@param variadic boolean?
---@return scev.c.Type
function types.func(result, parameters, variadic)
  local list = { result.kind == "record" and "ptr" or nil }
  for _, parameter in ipairs(parameters) do
    table.insert(list, parameter.ir)
  end
  list[#list + 1] = variadic and "..." or nil
  local ir = ("%s (%s)"):format(types.returned(result), table.concat(list, ", "))
  return {
    kind = "function",
    name = "function",
    ir = ir,
    target = result,
    parameters = parameters,
    variadic = variadic,
  }
end

---@param type scev.c.Type
---@return boolean
function types.is_arithmetic(type)
  return type.kind == "integer" or type.kind == "float"
end

---Whether the size is known, if only at run time.
---@param type scev.c.Type
---@return boolean
function types.is_complete(type)
  return (type.size or type.units) ~= nil
end

---The integer promotions.
---@param type scev.c.Type
---@return scev.c.Type
function types.promoted(type)
  return type.kind == "integer" and type.bits < 32 and types.int or type
end

---The usual arithmetic conversions.
---@param left scev.c.Type
---@param right scev.c.Type
---@return scev.c.Type
function types.common(left, right)
  left, right = types.promoted(left), types.promoted(right)
  if left.kind ~= right.kind then
    return left.kind == "float" and left or right
  elseif left.bits ~= right.bits then
    return left.bits > right.bits and left or right
  end
  return left.signed and right or left
end

---The type of an argument, with what the calling convention promises about it.
---@param type scev.c.Type
---@return string
function types.passed(type)
  if type.kind == "record" then
    return ("ptr byval(%s)"):format(types.in_memory(type))
  end
  local narrow = type.kind == "integer" and type.bits < 32
  return type.ir .. " noundef" .. (narrow and (type.signed and " signext" or " zeroext") or "")
end

local BY_WORDS =
  { void = types.void, _Bool = types.bool, float = types.float, double = types.double }
for words, bits in pairs {
  [""] = 32,
  ["char"] = 8,
  ["short"] = 16,
  ["int short"] = 16,
  ["int"] = 32,
  ["long"] = 64,
  ["int long"] = 64,
  ["long long"] = 64,
  ["int long long"] = 64,
} do
  local prefix = words == "" and "" or words .. " "
  BY_WORDS[words] = types.integer(bits, true)
  BY_WORDS[prefix .. "signed"] = types.integer(bits, true)
  BY_WORDS[prefix .. "unsigned"] = types.integer(bits, false)
end

---@param words string[] such as "unsigned", "long" and "int", in any order
---@return scev.c.Type?
function types.named(words)
  local sorted = lists.copy(words)
  table.sort(sorted)
  return BY_WORDS[table.concat(sorted, " ")]
end

return types
