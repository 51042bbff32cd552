-- Constants: reading literals, and the arithmetic that array lengths, case labels and the
-- initial values of globals need.
local refuse = require("scev.c.errors").refuse
local types = require "scev.c.types"

local constants = {}

---@param number number
---@param type scev.c.Type
---@return string
local function spell_float(number, type)
  local decimal = ("%e"):format(number)
  if tonumber(decimal) == number and (type == types.double or number % 1 == 0) then
    return decimal
  end
  return ("0x%016X"):format((("i8"):unpack(("d"):pack(number))))
end

---The number, wrapped or rounded to the type. An unsigned one of 64 bits may look negative to Lua.
---@param type scev.c.Type
---@param number number
---@return scev.c.Operand
function constants.of(type, number)
  local text
  if type.kind == "float" then
    number = type == types.float and ("f"):unpack(("f"):pack(number)) or number * 1.0
    text = spell_float(number, type)
  elseif type.bits == 1 then
    text = tostring(number ~= 0)
  else
    local sign = 1 << (type.bits - 1)
    local unsigned = number & (2 * sign - 1)
    local signed = (unsigned ~ sign) - sign
    number, text = type.signed and signed or unsigned, tostring(signed)
  end
  return { type = type, value = { text = text }, number = number }
end

---@param holds boolean
---@return scev.c.Operand
function constants.truth(holds)
  return constants.of(types.truth, holds and 1 or 0)
end

---How a value is written, if it is a constant. That may be an address within a global.
---@param value scev.c.Value
---@return string?
function constants.spelling(value)
  local address = not value.text
    and value.format
    and value.format:match "^getelementptr inbounds (.*)"
  if not address then
    return value.text
  end
  local texts = {}
  for index, operand in ipairs(value.operands) do
    texts[tostring(index)] = constants.spelling(operand --[[@as scev.c.Value]])
    if not texts[tostring(index)] then
      return nil
    end
  end
  return "getelementptr inbounds (" .. address:gsub("%$(%d)", texts) .. ")"
end

---@param operand scev.c.Operand a constant
---@param type scev.c.Type an arithmetic type
---@return scev.c.Operand? # nil where Lua's own conversion would not be exact
function constants.convert(operand, type)
  local number = operand.number --[[@as number]]
  if type.bits == 1 then
    return constants.of(type, number ~= 0 and 1 or 0)
  elseif operand.type.kind == type.kind then
    return constants.of(type, number)
  elseif -2 ^ 53 < number and number < 2 ^ 53 and (number >= 0 or operand.type ~= types.size) then
    return constants.of(type, number < 0 and math.ceil(number) or math.floor(number))
  end
end

---@type table<string, fun(a: any, b: any, type: scev.c.Type): number|boolean|nil>
local FOLDS = {}
-- stylua: ignore start
FOLDS["+"] = function(a, b) return a + b end
FOLDS["-"] = function(a, b) return a - b end
FOLDS["*"] = function(a, b) return a * b end
FOLDS["&"] = function(a, b) return a & b end
FOLDS["|"] = function(a, b) return a | b end
FOLDS["^"] = function(a, b) return a ~ b end
FOLDS["=="] = function(a, b) return a == b end
FOLDS["!="] = function(a, b) return a ~= b end
FOLDS[">"] = function(a, b, type) return FOLDS["<"](b, a, type) end
FOLDS["<="] = function(a, b, type) return a == b or FOLDS["<"](a, b, type) end
FOLDS[">="] = function(a, b, type) return a == b or FOLDS["<"](b, a, type) end
-- stylua: ignore end

FOLDS["<"] = function(a, b, type)
  if type == types.size then
    return math.ult(a, b)
  end
  return a < b
end

FOLDS["/"] = function(a, b, type)
  if b == 0 then
    return nil
  elseif type.kind == "float" then
    return a / b
  elseif type.signed then
    return (a - math.fmod(a, b)) // b
  end
  -- Halving brings the dividend into Lua's signed range, and leaves the quotient at most one short.
  local quotient = b < 0 and 0 or ((a >> 1) // b) << 1
  return math.ult(a - quotient * b, b) and quotient or quotient + 1
end

FOLDS["%"] = function(a, b, type)
  return b ~= 0 and a - FOLDS["/"](a, b, type) * b or nil
end

FOLDS["<<"] = function(a, b, type)
  return math.ult(b, type.bits) and a << b or nil
end

FOLDS[">>"] = function(a, b, type)
  return math.ult(b, type.bits) and (type.signed and a < 0 and ~(~a >> b) or a >> b) or nil
end

---@param operator string
---@param left scev.c.Operand
---@param right scev.c.Operand of the same type
---@return scev.c.Operand? # nil unless both are constants and the result is defined
function constants.fold(operator, left, right)
  if not (left.number and right.number) then
    return nil
  end
  local result = FOLDS[operator](left.number, right.number, left.type)
  if type(result) == "boolean" then
    return constants.truth(result)
  end
  return result and constants.of(left.type, result)
end

---@param token scev.c.Token
---@param digits string
---@param base integer
---@return integer
local function read_digits(token, digits, base)
  local number = 0
  for character in digits:gmatch "." do
    local digit = tonumber(character, base)
      or refuse(token, "'%s' is not a digit in base %d", character, base)
    if
      math.ult(FOLDS["/"](-1 - digit, base, types.size) --[[@as integer]], number)
    then
      refuse(token, "this number does not fit in 64 bits")
    end
    number = number * base + digit
  end
  return number
end

local SUFFIXES = { [""] = 32, u = 32, l = 64, ll = 64, ul = 64, lu = 64, ull = 64, llu = 64 }

---An integer has the first type that its suffix allows and its value fits.
---@param token scev.c.Token
---@return scev.c.Operand
function constants.number(token)
  local text = token.text:lower()
  if text:find(text:find "^0x" and "p" or "[.e]") then
    local number = tonumber((text:gsub("f$", "")))
      or refuse(token, "'%s' is not a float or a double", token.text)
    return constants.of(text:find "f$" and types.float or types.double, number)
  end
  local prefix = text:match "^0[xb]" or ""
  local digits, suffix = text:match("^(%x+)(.*)", #prefix + 1)
  local least = SUFFIXES[suffix] or refuse(token, "'%s' is not a number", token.text)
  local base = prefix == "0x" and 16 or prefix == "0b" and 2 or text:find "^0" and 8 or 10
  local number, unsigned = read_digits(token, digits, base), suffix:find "u"
  for bits = least, 64, 32 do
    if not unsigned and number >> (bits - 1) == 0 then
      return constants.of(types.integer(bits, true), number)
    elseif (unsigned or base ~= 10) and number >> bits == 0 then
      return constants.of(types.integer(bits, false), number)
    end
  end
  return constants.of(types.size, number)
end

local ESCAPES = { a = "\a", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v" }
for character in ([[\'"?]]):gmatch "." do
  ESCAPES[character] = character
end

---@param token scev.c.Token
---@param position integer just after a backslash
---@return string byte, integer next
local function read_escape(token, position)
  local octal, hexadecimal =
    token.text:match("^[0-7][0-7]?[0-7]?", position), token.text:match("^x%x+", position)
  if not (octal or hexadecimal) then
    local letter = token.text:sub(position, position)
    return ESCAPES[letter] or refuse(token, "the escape '\\%s' is not supported", letter),
      position + 1
  end
  local code = octal and read_digits(token, octal, 8) or read_digits(token, hexadecimal:sub(2), 16)
  if code >> 8 ~= 0 then
    refuse(token, "an escape here does not fit in a char")
  end
  return string.char(code), position + #(octal or hexadecimal)
end

---The bytes of a character or of adjacent strings.
---@param node scev.c.Node
---@return string
function constants.bytes(node)
  local bytes = {}
  for _, token in ipairs(node) do
    local position = 2
    while position < #token.text do
      local byte = token.text:sub(position, position)
      position = position + 1
      if byte == "\\" then
        byte, position = read_escape(token, position)
      end
      table.insert(bytes, byte)
    end
  end
  return table.concat(bytes)
end

---@param node scev.c.Node
---@return scev.c.Operand
function constants.character(node)
  local bytes = constants.bytes(node)
  if #bytes ~= 1 then
    refuse(node.at, "a character constant must be one byte")
  end
  return constants.of(types.int, (("i1"):unpack(bytes)))
end

return constants
