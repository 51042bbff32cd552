-- An operand as a formula in phis, loads, calls and arguments. The formula gives its ideal value,
-- which `init.lua` defines.

local atoms = require "scev.formula.atoms"
local cases = require "scev.formula.cases"
local conditions = require "scev.formula.conditions"
local flow = require "scev.cost.model.flow"
local interval = require "scev.formula.interval"
local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational
local signedness = require "scev.cost.model.signedness"
local remembered = require("scev.cost.model").remembered
local wrapping = require "scev.cost.model.wrapping"

local of, ZERO = polynomial.of, polynomial.ZERO

local values = {}

-- A value with a longer formula, or of a higher degree, is opaque.
local LONGEST_KEY, HIGHEST_DEGREE, WIDEST, MOST_PARTS, MOST_TERMS = 200, 4, 128, 10, 5

---Branches and values need each other.
local function branches()
  return require "scev.cost.model.branches"
end

--- One value in one reading, while it is worked out.
---@class (private) scev.cost.Reading
---@field model scev.cost.Model
---@field value scev.cost.Value
---@field signed boolean
---@field width integer
local Reading = {}
Reading.__index = Reading

---@param index integer
---@param signed? boolean by default, as the result is read
---@return scev.formula.Polynomial
function Reading:operand(index, signed)
  if signed == nil then
    signed = self.signed
  end
  return values.of(self.model, self.value.operands[index], signed, self.value.home)
end

---An operand that is a constant, as a signed or as an unsigned number.
---@param index integer
---@param field "value"|"unsigned"
---@return scev.Rational?
function Reading:constant(index, field)
  local operand = self.value.operands[index]
  return type(operand) == "userdata" and operand[field] and interval.number(operand[field]) or nil
end

---An operand modulo 2^w.
---@param index integer
---@return scev.formula.Polynomial
function Reading:congruent(index)
  local number = self:constant(index, "value")
  return number and of(number)
    or wrapping.congruent(
      self:operand(index, signedness.leans_signed(self.model, self.value.operands[index])),
      self.width
    )
end

---The value, given a number that is congruent to it.
---@param exact scev.formula.Polynomial
---@return scev.formula.Polynomial
function Reading:wrapped(exact)
  local model, value = self.model, self.value
  exact = wrapping.congruent(exact, self.width)
  local wrapped =
    wrapping.wrap(exact, { width = self.width, signed = self.signed, number = value.number })
  local atom = wrapped:as_atom() --[[@as scev.cost.Wrap?]]
  local function facts_of()
    return require("scev.cost.model.guards").at(model, value.home)
  end
  local never_wraps = atom
    and #exact:key() <= LONGEST_KEY
    and wrapping.is_exact(model, atom, facts_of, model.needed[value.number])
  return never_wraps and exact or wrapped
end

---The value, given what it is in one reading.
---@param p scev.formula.Polynomial
---@param signed boolean
---@return scev.formula.Polynomial
function Reading:from(p, signed)
  return signed == self.signed and p or self:wrapped(p)
end

---An operation that commutes with reduction modulo 2^w.
---@param operation fun(a: scev.formula.Polynomial, b: scev.formula.Polynomial): any
---@return scev.formula.Polynomial
function Reading:modular(operation)
  local value, signed = self.value, self.signed
  if value.signed or value.unsigned then
    local leaning = value.signed
      and value.unsigned
      and signedness.leans_signed(self.model, value.operands[1])
    signed = value.signed and (signed or leaning or not value.unsigned)
    return self:from(operation(self:operand(1, signed), self:operand(2, signed)), signed)
  end
  return self:wrapped(operation(self:congruent(1), self:congruent(2)))
end

---A quotient that is rounded towards zero.
---@param a scev.formula.Polynomial
---@param b scev.formula.Polynomial
---@return scev.formula.Polynomial
function Reading:truncated(a, b)
  local function by(divisor)
    return conditions.choice({ a }, atoms.floor(a, divisor), -atoms.floor(-a, divisor))
  end
  local facts = require("scev.cost.model.guards").at(self.model, self.value.home)
  local quotient = self.value.exact and atoms.floor(a, b)
    or conditions.choice({ b }, by(b), -by(-b))
  return cases.decide(quotient, wrapping.with_ranges(self.model, a * 2 + b, facts))
end

---@type table<string, fun(reading: scev.cost.Reading): scev.formula.Polynomial?>
local OPCODES = {}

for opcode, name in pairs { add = "__add", sub = "__sub", mul = "__mul" } do
  OPCODES[opcode] = function(reading)
    return reading:modular(getmetatable(ZERO)[name])
  end
end

---2 to the amount of a shift. One that is negative, or the width or more, is poison.
---@return scev.formula.Polynomial?
function Reading:shift()
  local amount =
    self:operand(2, signedness.leans_signed(self.model, self.value.operands[2]) == true)
  local number = amount:constant()
  if number then
    return number >= 0 and number < self.width and atoms.power(2, amount) or nil
  end
  return (amount:is_natural() or self.value.opcode == "shl") and atoms.floor(atoms.power(2, amount))
    or nil
end

function OPCODES.shl(reading)
  local factor = reading:shift()
  return factor and reading:modular(function(a)
    return a * factor
  end)
end

function OPCODES.lshr(reading)
  local divisor, signed = reading:shift(), reading.value.opcode == "ashr"
  return divisor and reading:from(atoms.floor(reading:operand(1, signed), divisor), signed)
end
OPCODES.ashr = OPCODES.lshr

function OPCODES.udiv(reading)
  local opcode = reading.value.opcode --[[@as string]]
  local signed = opcode:find "^s" ~= nil
  local a, b = reading:operand(1, signed), reading:operand(2, signed)
  local quotient = b:constant() ~= 0 and (signed and reading:truncated(a, b) or atoms.floor(a, b))
  return quotient and reading:from(opcode:find "div" and quotient or a - b * quotient, signed)
    or nil
end
OPCODES.urem, OPCODES.sdiv, OPCODES.srem = OPCODES.udiv, OPCODES.udiv, OPCODES.udiv

---A mask of the low bits is a remainder, and one of the high bits rounds down.
OPCODES["and"] = function(reading)
  local mask = reading:constant(2, "value")
  local size = mask and (mask < 0 and rational.multiply(mask, -1) or rational.add(mask, 1))
  if not (math.type(size) and size & size - 1 == 0) then
    return nil
  end
  local a = mask < 0 and reading:operand(1) or reading:congruent(1)
  return mask < 0 and atoms.floor(a, size) * size or a - atoms.floor(a, size) * size
end

OPCODES["or"] = function(reading)
  return reading.value.signed and OPCODES.add(reading) or nil
end

function OPCODES.xor(reading)
  return reading:constant(2, "value") == -1 and reading:wrapped(-1 - reading:congruent(1)) or nil
end

function OPCODES.zext(reading)
  local signed = reading.value.opcode == "sext" or reading.value.signed
  local p = reading:operand(1, signed)
  return reading.value.opcode == "sext" and reading:from(p, true) or p
end
OPCODES.sext = OPCODES.zext

function OPCODES.trunc(reading)
  local value = reading.value
  if value.signed or value.unsigned then
    return reading:from(reading:operand(1, value.signed), value.signed)
  end
  return reading:wrapped(reading:congruent(1))
end

function OPCODES.ptrtoint(reading)
  local operand = reading.value.operands[1]
  local pointer = reading.model.flow:definition(operand)
  local e = pointer and pointer.expr or operand
  if e and e.width == 64 and reading.width == 64 then
    return reading:from(reading:operand(1, false), false)
  end
end
OPCODES.ptrtoaddr = OPCODES.ptrtoint

function OPCODES.getelementptr(reading)
  local value, address = reading.value, reading:operand(1, false)
  for index, step in ipairs(value.steps or {}) do
    address = address
      + (step.scaled and reading:operand(index + 1, true) or polynomial.ONE) * step.bytes
  end
  return value.steps and value.signed and reading.width == 64 and reading:from(address, false)
    or nil
end

function OPCODES.select(reading)
  local list = branches().cases(reading.model, reading.value.operands[1], true, reading.value.home)
  local yes, result = reading:operand(2), reading:operand(3)
  for _, case in ipairs(list) do
    result = conditions.choice(case, yes, result)
  end
  return result
end

---A phi with one source, as at a loop's exit, is that source.
function OPCODES.phi(reading)
  return #reading.value.operands == 1 and reading:operand(1) or nil
end

function OPCODES.call(reading)
  local operands = reading.value.operands
  local name = type(operands[#operands]) == "userdata" and operands[#operands].name or ""
  local sign, kind = name:match "^@llvm%.([su])(m[ai][xn])%.i"
  if kind then
    return reading:from(
      atoms[kind](reading:operand(1, sign == "s"), reading:operand(2, sign == "s")),
      sign == "s"
    )
  elseif name:find "^@llvm%.usub%.sat%.i" then
    return reading:from(atoms.max(0, reading:operand(1, false) - reading:operand(2, false)), false)
  elseif name:find "^@llvm%.abs%.i" then
    return reading:from(atoms.max(reading:operand(1, true), -reading:operand(1, true)), false)
  end
  return name:find "^@llvm%.expect%.i" and reading:operand(1) or nil
end

---A truth value as 0 or 1.
---@param self scev.cost.Reading
---@return scev.formula.Polynomial?
local function truth(self)
  local result = ZERO
  if self.value.opcode == "trunc" then
    local whole = self:operand(1, false)
    result = self.value.unsigned and whole or whole - atoms.floor(whole, 2) * 2
    return self.signed and -result or result
  elseif self.value.opcode == "phi" or not branches().is_compound(self.value) then
    return nil
  end
  for _, case in ipairs(branches().cases(self.model, self.value.number, true, self.value.home)) do
    result = conditions.choice(case, polynomial.ONE, result)
  end
  return self.signed and -result or result
end

---@param self scev.cost.Reading
---@return scev.formula.Polynomial
local function opaque(self)
  local atom = signedness.variable(self.model, self.value)
  if self.width == 1 then
    return self.signed and -atom.polynomial or atom.polynomial
  end
  return self:from(atom.polynomial, self.model.meanings[atom].signed == true)
end

---Whether a formula is worth more than the value's name. Outside all loops that name is a
---parameter, so it is better than a formula that may wrap, or that has many parts.
---@param p scev.formula.Polynomial
---@param value scev.cost.Value
---@return boolean
local function is_plain(p, value)
  local leading, parts = p:monomials()[1], 0
  -- A signed quotient has a case for each pair of signs, of which closed forms mostly leave one.
  -- A select is one branch, which a path takes apart.
  local is_case = value.opcode == "sdiv" or value.opcode == "select" and conditions.choices(p) == 1
  if is_case and value.home.loop and #p:atoms() <= MOST_PARTS then
    return true
  end
  if #p:key() > LONGEST_KEY or leading and leading.degree > HIGHEST_DEGREE then
    return false
  end
  for _, atom in ipairs(p:atoms()) do
    local wrap = value.home.loop and 2 or MOST_PARTS + 1
    parts = parts + (atom.kind == "wrap" and wrap or conditions.PIECEWISE[atom.kind] and 3 or 1)
  end
  return parts <= MOST_PARTS and #p:monomials() <= (value.home.loop and MOST_PARTS or MOST_TERMS)
end

---@param signed boolean
---@return fun(model: scev.cost.Model, value: scev.cost.Value): scev.formula.Polynomial?
local function reader(signed)
  return remembered(function(model, value)
    local self = setmetatable(
      { model = model, value = value, signed = signed, width = value.expr.width },
      Reading
    )
    local rule = self.width == 1 and truth or OPCODES[value.opcode]
    local p = rule and rule(self)
    return p and is_plain(p, value) and p or opaque(self)
  end)
end
local READERS = { [true] = reader(true), [false] = reader(false) }

---@param model scev.cost.Model
---@param operand scev.code.Operand
---@param signed boolean
---@param user scev.cost.Block
---@return scev.formula.Polynomial
function values.of(model, operand, signed, user)
  local value = model.flow:definition(operand)
  if value then
    if value.expr and value.expr.width <= WIDEST then
      return READERS[signed](model, value)
        or model:unknown(("%d%s"):format(operand, signed), value.home)
    end
  elseif operand then
    local e = operand --[[@as scev.Expr]]
    if e.kind == "constant" then
      return of(interval.number(signed and (e.width > 1 and e.value or -e.value) or e.unsigned))
    elseif not signed and e.name == "null" then
      return ZERO
    elseif not signed and e.name and e.name:find "^@" then
      return model:variable(e.name, { global = e, home = model.flow.blocks[1] }, true).polynomial
    end
  end
  return model:fresh_unknown(user)
end

---What a phi gets from one of its predecessors, with the signedness of its variable.
---@param model scev.cost.Model
---@param phi scev.formula.Atom
---@param from scev.cost.Block
---@return scev.formula.Polynomial
function values.flowing(model, phi, from)
  local meaning = model.meanings[phi]
  return values.of(model, flow.incoming(meaning.value, from), meaning.signed == true, from)
end

return values
