-- The operands of instructions as polynomials over the integers.
--
-- A branch on poison and an access through poison are undefined. So where one of them runs, the
-- flags of all the arithmetic that leads to it hold, also those that no expression may keep.

local conditions = require "scev.nest.conditions"
local core = require "scev.core"
local expressions = require "scev.nest.expressions"
local polynomial = require "scev.nest.polynomial"
local sets = require "scev.sets"

---@class (private) scev.nest.Instructions
---@field analysis scev.Analysis
---@field variables scev.nest.Variables
---@field values table<integer, scev.code.Value|table> with what has been read of each
---@field scopes table<scev.Loop|false, scev.nest.Scope>
---@field flow scev.nest.Flow
---@field depth integer of the instructions that are being read
---@field attempts integer that are under way, each of which takes room on the C stack
local Instructions = {}
Instructions.__index = Instructions

---An index into an array type, and the array's length.
---@class (private) scev.nest.Subscript
---@field index scev.nest.Polynomial
---@field length integer

---@class (private) scev.nest.Pointer
---@field base scev.Expr
---@field offset scev.nest.Polynomial in bytes
---@field exact boolean false if the offset is right only modulo 2^w
---@field subscripts scev.nest.Subscript[] those that lead to the address with no later arithmetic
---@field is_last_field? boolean whether an array here may be longer than its type says

local LONGEST_CHAIN, MOST_ATTEMPTS = 2000, 20

---@param variables scev.nest.Variables
---@return scev.nest.Instructions
function Instructions.new(variables)
  local self = {
    analysis = variables.analysis,
    variables = variables,
    values = {},
    scopes = {},
    depth = 0,
    attempts = 0,
  }
  return setmetatable(self, Instructions)
end

---@param number integer
---@return scev.code.Value|table
function Instructions:value(number)
  self.values[number] = self.values[number] or core.code.value(self.analysis, number)
  return self.values[number]
end

---@param number integer
---@return scev.Instruction
function Instructions:instruction(number)
  return core.code.place(self.analysis, number)
end

---@param loop scev.Loop?
---@return scev.nest.Scope
function Instructions:scope(loop)
  local key = loop or false
  ---@cast key any
  self.scopes[key] = self.scopes[key] or expressions.scope(self.variables, loop)
  return self.scopes[key]
end

---An operand's expression as its user's loop sees it.
---@param operand scev.code.Operand
---@param loop scev.Loop?
---@return scev.Expr
function Instructions:expr(operand, loop)
  local e = math.type(operand) and self:value(operand --[[@as integer]]).expr or operand
  -- An integer may be too wide to have an expression.
  if type(e) ~= "userdata" then
    error(sets.LIMIT, 0)
  end
  return (e --[[@as scev.Expr]]):at_scope(loop)
end

---The instruction that computes an operand, unless that is in a loop that has ended.
---@param operand scev.code.Operand
---@param loop scev.Loop?
---@return (scev.code.Value|table)?
function Instructions:definition(operand, loop)
  local value = math.type(operand) and self:value(operand --[[@as integer]])
  if not (value and value.opcode and value.expr) then
    return nil
  end
  local home = value.loop
  local is_running = not home or home == loop or loop and home:contains(loop)
  return is_running and value or nil
end

---The affine recurrence that a phi is, if it has one start.
---@param value scev.code.Value
---@return scev.Expr?
local function recurrence_of(value)
  local e = value.start and value.expr
  return e and e.degree == 1 and e.loop == value.loop and e or nil
end

---@param loop scev.Loop
---@param step scev.nest.Polynomial
---@return scev.nest.Polynomial
function Instructions:travelled(loop, step)
  return polynomial.multiply(step, { [self.variables:iteration(loop).name] = 1 })
end

---A signed quotient or remainder by a positive constant. The quotient is rounded towards 0.
---@param value scev.code.Value
---@return scev.nest.Polynomial?
function Instructions:divided(value)
  local variables, divisor =
    self.variables, type(value.operands[2]) == "userdata" and value.operands[2].value
  if not math.type(divisor) or divisor <= 0 then
    return nil
  end
  local dividend = self:integer(value.operands[1], "signed", value.loop)
  ---@cast divisor integer
  local quotient = variables:floor(dividend, divisor)
  if variables:interval(dividend) < 0 then
    local rounded_up = variables:floor(polynomial.shift(dividend, divisor - 1), divisor)
    quotient =
      variables:select(conditions.compare(dividend, "lt", polynomial.ZERO), rounded_up, quotient)
  end
  return value.opcode == "sdiv" and quotient or polynomial.add(dividend, quotient, -divisor)
end

---@param value scev.code.Value
---@param reading scev.Reading
---@return scev.nest.Polynomial?
function Instructions:by_flags(value, reading)
  local opcode, operands, loop = value.opcode, value.operands, value.loop
  if opcode == "sext" and reading == "signed" or opcode == "zext" then
    return self:integer(
      operands[1],
      value.signed and "signed" or opcode == "zext" and "unsigned" or reading,
      loop
    )
  elseif opcode == "phi" then
    local rec = recurrence_of(value)
    if not rec or not rec:has(reading == "signed" and "nsw" or "nuw") then
      return nil
    end
    ---@cast loop -?
    local step = expressions.read(self:scope(loop), rec.step, reading)
    return polynomial.add(
      self:integer(value.start, reading, loop.parent),
      self:travelled(loop, step)
    )
  elseif (opcode == "sdiv" or opcode == "srem") and reading == "signed" then
    return self:divided(value)
  elseif not value[reading] then
    return nil
  elseif opcode == "trunc" then
    return self:integer(operands[1], reading, loop)
  elseif opcode == "shl" then
    local amount = type(operands[2]) == "userdata" and operands[2].unsigned
    return math.type(amount)
        and amount < 62
        and polynomial.scale(self:integer(operands[1], reading, loop), 1 << amount)
      or nil
  elseif opcode == "add" or opcode == "sub" or opcode == "or" or opcode == "mul" then
    local a, b = self:integer(operands[1], reading, loop), self:integer(operands[2], reading, loop)
    return opcode == "mul" and polynomial.multiply(a, b)
      or polynomial.add(a, b, opcode == "sub" and -1 or 1)
  end
end

---Calls a method once for each instruction. A very long chain of them reaches the limit, and not
---the end of the stack.
---@param value table
---@param key string
---@param method function
---@return any
function Instructions:once(value, key, method, ...)
  if value[key] == nil then
    if self.depth >= LONGEST_CHAIN then
      error(sets.LIMIT, 0)
    end
    self.depth = self.depth + 1
    value[key] = method(self, value, ...) or false
    self.depth = self.depth - 1
  end
  return value[key]
end

---Calls `integer`, `pointer` or `condition` from outside. Nil if that reaches the limit.
---@param method function
---@return any
function Instructions:attempt(method, ...)
  local depth, attempts = self.depth, self.attempts
  self.attempts = attempts + 1
  local result = attempts < MOST_ATTEMPTS and sets.attempt(method, self, ...) or nil
  self.depth, self.attempts = depth, attempts
  return result
end

---@param operand scev.code.Operand
---@param reading scev.Reading
---@param loop scev.Loop? of its user
---@return scev.nest.Polynomial
function Instructions:integer(operand, reading, loop)
  local value = self:definition(operand, loop)
  if value and value.expr.type:find "^ptr" then
    local pointer = self:pointer(operand, loop)
    local base = expressions.read(self:scope(loop), pointer.base, reading)
    local sum = pointer.exact and reading == "unsigned" and polynomial.add(base, pointer.offset)
    return sum or expressions.read(self:scope(loop), self:expr(operand, loop), reading)
  end
  return value and self:once(value, "as " .. reading, self.by_flags, reading)
    or expressions.read(self:scope(loop), self:expr(operand, loop), reading)
end

---A getelementptr applied to a pointer.
---@param value scev.code.Value
---@param from scev.nest.Pointer
---@return scev.nest.Pointer
function Instructions:advance(value, from)
  local offset, subscripts, is_last_field =
    from.offset, { table.unpack(from.subscripts) }, from.is_last_field
  local exact = from.exact and value.signed
  for place, step in ipairs(value.steps) do
    local operand, index = value.operands[place + 1], { [""] = 1 }
    if step.scaled then
      index = self:integer(operand, "signed", value.loop)
    end
    offset = polynomial.add(offset, index, step.bytes)
    if step.length and step.length > 1 and not is_last_field then
      subscripts[#subscripts + 1] = { index = index, length = step.length }
    elseif place == 1 and next(index) then
      subscripts = {}
    end
    is_last_field = step.is_last or place == 1 and not next(index) and is_last_field
  end
  return {
    base = from.base,
    offset = offset,
    exact = exact,
    subscripts = subscripts,
    is_last_field = is_last_field,
  }
end

---What a pointer's phi gains on each iteration, if a chain of getelementptrs leads back to it.
---@param phi scev.code.Value
---@return scev.nest.Pointer?
function Instructions:pointer_step(phi)
  local value, step =
    self:definition(phi.next, phi.loop), { offset = {}, exact = true, subscripts = {} }
  for _ = 1, LONGEST_CHAIN do
    if not value or not value.steps then
      break
    end
    local link = value --[[@as scev.code.Value]]
    step = self:advance(link, step)
    value = self:definition(link.operands[1], phi.loop)
  end
  for monomial in pairs(step.offset) do
    if self.variables:varies(monomial, phi.loop) then
      return nil
    end
  end
  return value == phi and step or nil
end

---@param value scev.code.Value
---@return scev.nest.Pointer?
function Instructions:by_steps(value)
  if value.steps then
    return self:advance(value, self:pointer(value.operands[1], value.loop))
  end
  local step = recurrence_of(value) and self:pointer_step(value)
  if step then
    local start = self:pointer(value.start, value.loop.parent)
    local offset = polynomial.add(start.offset, self:travelled(value.loop, step.offset))
    return {
      base = start.base,
      offset = offset,
      exact = start.exact and step.exact,
      subscripts = {},
    }
  end
end

---@param operand scev.code.Operand
---@param loop scev.Loop? of its user
---@return scev.nest.Pointer
function Instructions:pointer(operand, loop)
  local value = self:definition(operand, loop)
  local pointer = value and self:once(value, "pointer", self.by_steps)
  if pointer then
    return pointer
  end
  local address = self:expr(operand, loop)
  local base = address:base() --[[@as scev.Expr]]
  local offset = base == address and {}
    or expressions.read(self:scope(loop), address - base, "modular")
  return { base = base, offset = offset, exact = not next(offset), subscripts = {} }
end

---@param value scev.code.Value
---@return scev.nest.Condition?
function Instructions:by_logic(value)
  local opcode, operands, loop = value.opcode, value.operands, value.loop
  local function part(place)
    return self:condition(operands[place], loop)
  end
  if opcode == "icmp" then
    return expressions.comparison(self.variables, value.comparison, function(side, reading)
      return self:integer(operands[side], reading, loop)
    end)
  elseif opcode == "phi" then
    return self.flow:merged(value)
  elseif opcode == "select" then
    return conditions.choice(part(1), part(2), part(3))
  elseif opcode == "and" then
    return conditions.choice(part(1), part(2), conditions.FALSE)
  elseif opcode == "or" then
    return conditions.choice(part(1), conditions.TRUE, part(2))
  elseif opcode == "xor" then
    return conditions.choice(part(1), conditions.negated(part(2)), part(2))
  end
end

---@param operand scev.code.Operand of one bit
---@param loop scev.Loop? of its user
---@return scev.nest.Condition
function Instructions:condition(operand, loop)
  local value = self:definition(operand, loop)
  return value and self:once(value, "condition", self.by_logic)
    or expressions.condition(self:scope(loop), self:expr(operand, loop))
end

return Instructions
