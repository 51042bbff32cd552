-- What instructions compute in bit-vectors, and when they make poison or are undefined.

local bits = require "scev.smt.bits"

local apply, number, resize = bits.apply, bits.number, bits.resize

local operations = {}

---@class (private) scev.smt.Result
---@field term string
---@field sound string[] the conditions without which it is poison
---@field legal? string the condition without which it is undefined behaviour

-- stylua: ignore
local BINARY = {
  add = "bvadd", sub = "bvsub", mul = "bvmul", udiv = "bvudiv", sdiv = "bvsdiv", urem = "bvurem",
  srem = "bvsrem", shl = "bvshl", lshr = "bvlshr", ashr = "bvashr", ["and"] = "bvand",
  ["or"] = "bvor", xor = "bvxor",
}
local UNDONE_BY = { udiv = "bvmul", sdiv = "bvmul", lshr = "bvshl", ashr = "bvshl" }

---@param width integer
---@return string
local function most_negative(width)
  return apply("bvshl", number(1, width), number(width - 1, width))
end

---@param term string
---@param width integer
---@return string formula
local function is_negative(term, width)
  return apply("bvslt", term, number(0, width))
end

---@param opcode string
---@param terms string[]
---@param width integer
---@return string? formula
local function may_divide(opcode, terms, width)
  if not opcode:find "^[us][dr]" then
    return nil
  end
  local divides = apply("distinct", terms[2], number(0, width))
  local fits = apply(
    "or",
    apply("distinct", terms[1], most_negative(width)),
    apply("distinct", terms[2], apply("bvnot", number(0, width)))
  )
  return opcode:find "^u" and divides or bits.all { divides, fits }
end

---@param opcode string
---@param operation scev.check.Operation
---@param terms string[]
---@return scev.smt.Result
local function binary(opcode, operation, terms)
  local a, b, flags = terms[1], terms[2], operation.flags
  local width = operation.width --[[@as integer]]
  local term, sound = apply(BINARY[opcode], a, b), {}
  for _, flag in ipairs { "nuw", "nsw" } do
    if flags[flag] and opcode == "shl" then
      sound[#sound + 1] = apply("=", a, apply(flag == "nsw" and "bvashr" or "bvlshr", term, b))
    elseif flags[flag] then
      sound[#sound + 1] = bits.fits(BINARY[opcode], terms, width, flag == "nsw")
    end
  end
  sound[#sound + 1] = flags.exact and apply("=", a, apply(UNDONE_BY[opcode], term, b))
  sound[#sound + 1] = flags.disjoint and apply("=", apply("bvand", a, b), number(0, width))
  sound[#sound + 1] = opcode:find "sh" and apply("bvult", b, number(width, width))
  return { term = term, sound = sound, legal = may_divide(opcode, terms, width) }
end

---@param opcode string
---@param operation scev.check.Operation
---@param terms string[]
---@return scev.smt.Result
local function cast(opcode, operation, terms)
  local from, to = assert(operation[1].width), assert(operation.width)
  local term, sound = resize(terms[1], from, to, opcode == "sext"), {}
  for _, flag in ipairs { "nuw", "nsw" } do
    sound[#sound + 1] = operation.flags[flag]
      and apply("=", terms[1], resize(term, to, from, flag == "nsw"))
  end
  sound[#sound + 1] = operation.flags.nneg and apply("not", is_negative(terms[1], from))
  return { term = term, sound = sound }
end

---@type table<string, fun(_: string, _: scev.check.Operation, _: string[]): scev.smt.Result?>
local RULES = { trunc = cast, zext = cast, sext = cast }
for opcode in pairs(BINARY) do
  RULES[opcode] = binary
end

function RULES.select(_, _, terms)
  return { term = apply("ite", apply("=", terms[1], "#b1"), terms[2], terms[3]), sound = {} }
end

function RULES.icmp(_, operation, terms)
  local width = assert(operation[1].width)
  local same_sign = apply("=", is_negative(terms[1], width), is_negative(terms[2], width))
  return {
    term = bits.truth(bits.compare(assert(operation.comparison), terms[1], terms[2])),
    sound = { operation.flags.samesign and same_sign },
  }
end

---@param name string such as "uadd"
---@param terms string[]
---@param width integer
---@return string wrapped
---@return string fits
local function checked(name, terms, width)
  local operator = "bv" .. name:sub(2, 4)
  return apply(operator, terms[1], terms[2]),
    bits.fits(operator, terms, width, name:find "^s" ~= nil)
end

---@param name string
---@param terms string[]
---@param width integer
---@return string
local function saturating(name, terms, width)
  local wrapped, fits = checked(name, terms, width)
  local zero, lowest = number(0, width), most_negative(width)
  local limit = name:find "^s"
      and apply("ite", is_negative(terms[1], width), lowest, apply("bvnot", lowest))
    or name:find "add" and apply("bvnot", zero)
    or zero
  return apply("ite", fits, wrapped, limit)
end

local WINS = { umax = "bvugt", smax = "bvsgt", umin = "bvult", smin = "bvslt" }

function RULES.call(_, operation, terms)
  local name = operation.intrinsic and operation.intrinsic:match "^@llvm%.(.-)%.i%d+$"
  local a, b, width = terms[1], terms[2], operation[1] and operation[1].width
  if not name or not width then
    return nil
  elseif WINS[name] then
    return { term = apply("ite", apply(WINS[name], a, b), a, b), sound = {} }
  elseif name:find "^[us][as][du][db]%.sat$" then
    return { term = saturating(name, terms, width), sound = {} }
  elseif name:find "%.with%.overflow$" then -- the pair is one term, with the overflow first
    local wrapped, fits = checked(name, terms, width)
    return { term = apply("concat", bits.truth(apply("not", fits)), wrapped), sound = {} }
  elseif name ~= "abs" and not bits.functions[name] then
    return nil
  end
  local excluded = name == "abs" and most_negative(width) or number(0, width)
  return {
    term = name == "abs" and apply("ite", is_negative(a, width), apply("bvneg", a), a)
      or bits.functions[name](a, width),
    sound = { b and operation[2].constant == 1 and apply("distinct", a, excluded) or nil },
  }
end

---@param opcode string
---@param operation scev.check.Operation
---@param terms string[] for its operands
---@return scev.smt.Result? result nil unless it is arithmetic on integers
function operations.result(opcode, operation, terms)
  return RULES[opcode] and RULES[opcode](opcode, operation, terms)
end

return operations
