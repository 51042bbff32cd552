-- Loops whose bounds come from number theory, and not from a ranking function that is linear.

local atoms = require "scev.formula.atoms"
local branches = require "scev.cost.model.branches"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local guards = require "scev.cost.model.guards"
local prove = require "scev.formula.prove"
local reach = require "scev.cost.model.reach"
local values = require "scev.cost.model.values"
local wrapping = require "scev.cost.model.wrapping"

---@class (private) scev.cost.Idiom
---@field name "remainder"|"lowest bit cleared"|"lowest bit added"
---@field subject scev.formula.Polynomial
---@field bound scev.formula.Polynomial in what is fixed in the loop

---The operands of an instruction with one of the opcodes.
---@param model scev.cost.Model
---@param operand scev.code.Operand?
---@param opcodes string
---@return scev.code.Operand[]
local function operands_of(model, operand, opcodes)
  local value = model.flow:definition(operand)
  if value and value.opcode and opcodes:find("%f[%a]" .. value.opcode .. "%f[%A]") then
    return value.operands
  end
  return {}
end

---@param operand any
---@param number integer
---@return boolean
local function is_constant(operand, number)
  return type(operand) == "userdata" and operand.value == number
end

---The other operand of an `and` that has the phi as one.
---@param model scev.cost.Model
---@param operand scev.code.Operand?
---@param phi scev.cost.Value
---@return scev.code.Operand?
local function masked_with(model, operand, phi)
  local operands = operands_of(model, operand, "and")
  return operands[1] == phi.number and operands[2]
    or operands[2] == phi.number and operands[1]
    or nil
end

---Whether it is `x & -x`.
---@param model scev.cost.Model
---@param operand scev.code.Operand?
---@param phi scev.cost.Value
---@return boolean
local function is_lowest_bit(model, operand, phi)
  local negation = operands_of(model, masked_with(model, operand, phi), "sub")
  return is_constant(negation[1], 0) and negation[2] == phi.number
end

---Euclid's algorithm: from its second round on, the divisor more than halves in every two.
---@param model scev.cost.Model
---@param phi scev.cost.Value
---@param x scev.formula.Atom
---@return scev.cost.Idiom?
local function remainder(model, phi, x)
  local operands = operands_of(model, phi.next, "urem srem")
  local other = model.flow:definition(operands[1])
  if
    other
    and operands[2] == phi.number
    and other.home == phi.home
    and other.next == phi.number
    and phi.start
  then
    local signed = model.flow:value(phi.next --[[@as integer]]).opcode == "srem"
    local start = values.of(model, phi.start, signed, phi.home.dominator --[[@as table]])
    return {
      name = "remainder",
      subject = x.polynomial,
      bound = atoms.log(2, atoms.max(start, -start) + 1) * 2,
    }
  end
end

---`x &= x - 1` and `x -= x & -x` clear a bit, and `x += x & -x` moves the lowest one up.
---@param model scev.cost.Model
---@param phi scev.cost.Value
---@param x scev.formula.Atom
---@param loop scev.cost.Loop
---@return scev.cost.Idiom?
local function lowest_bit(model, phi, x, loop)
  local mask = masked_with(model, phi.next, phi)
  local less, lower = operands_of(model, mask, "add"), operands_of(model, mask, "sub")
  local difference, sum = operands_of(model, phi.next, "sub"), operands_of(model, phi.next, "add")
  local clears = less[1] == phi.number and is_constant(less[2], -1)
    or lower[1] == phi.number and is_constant(lower[2], 1)
    or difference[1] == phi.number and is_lowest_bit(model, difference[2], phi)
  local adds = sum[1] == phi.number
    and is_lowest_bit(model, sum[2], phi)
    and model.flow:value(phi.next --[[@as integer]]).signed
  if not (clears or adds) then
    return nil
  end
  local start, facts = counters.start(model, x), wrapping.plain(guards.on_backedge(model, loop))
  local entry = counters.facts(model, loop.header, loop.parent)
  local first = counters.close(model, start, loop.parent)
  if adds then
    local limit = estimate.above(x.polynomial, facts, model:fixed_in(loop))
    return limit
        and model:ensure(first - 1, entry)
        and { name = "lowest bit added", subject = x.polynomial, bound = atoms.log(2, limit + 1) }
      or nil
  end
  local is_nonzero = true
  for _, case in ipairs(reach.backedge(model, loop) or { branches.NOTHING }) do
    local known = wrapping.plain(case)
    is_nonzero = is_nonzero
      and (prove.holds(known, x.polynomial - 1) or prove.holds(known, -1 - x.polynomial))
  end
  local is_natural = not model.meanings[x].signed or prove.holds(facts, x.polynomial)
  return is_nonzero
      and (is_natural or model:ensure(first, entry))
      and { name = "lowest bit cleared", subject = x.polynomial, bound = atoms.log(2, start + 1) }
    or nil
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.cost.Idiom?
return function(model, loop)
  for _, x in ipairs(counters.needed(model, loop)) do
    local phi = model:phi(x) --[[@as scev.cost.Value]]
    local found = remainder(model, phi, x) or lowest_bit(model, phi, x, loop)
    if found then
      return found
    end
  end
end
