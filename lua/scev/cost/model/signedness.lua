-- Whether a value is read as signed or as unsigned, and the variable that stands for it.

local code = require("scev.core").code
local source = require "scev.source"

local signedness = {}

---Whether the flags of what flows into a phi say that it is signed; nil if they say nothing.
---@param model scev.cost.Model
---@param phi scev.cost.Value
---@return boolean?
local function flagged_sign(model, phi)
  local pending, seen, verdict = { phi }, { [phi] = true }, nil
  for _, value in ipairs(pending) do
    local opcode = value.opcode
    if
      value.signed and opcode ~= "zext"
      or opcode == "sdiv"
      or opcode == "ashr"
      or opcode == "srem"
    then
      return true
    elseif opcode == "udiv" or opcode == "lshr" or opcode == "urem" then
      verdict = false
    end
    if (opcode == "phi" or opcode == "select") and #pending < 12 then
      for _, operand in ipairs(value.operands) do
        local inner = model.flow:definition(operand)
        if inner and not seen[inner] then
          seen[inner] = true
          pending[#pending + 1] = inner
        end
      end
    end
  end
  return verdict
end

---How an opaque value is read: by its type in the source, or else by its uses.
---@param model scev.cost.Model
---@param value scev.cost.Value
---@return boolean
local function is_signed(model, value)
  local e = value.expr --[[@as scev.Expr]]
  local of_flow = model.flow
  if e.width == 1 or e:base() then
    return false
  end
  of_flow.unsigned = of_flow.unsigned or code.unsigned(of_flow.analysis)
  local place = of_flow:place(value.number)
  local used_unsigned, declared =
    of_flow.unsigned[place.name], not value.opcode and source.signedness(of_flow.analysis, place)
  local flagged = value.opcode == "phi" and flagged_sign(model, value)
  if declared or flagged then
    return declared ~= "unsigned"
  elseif used_unsigned ~= nil then
    return not used_unsigned
  end
  local reading = source.signedness(of_flow.analysis, place)
  return reading == "signed" or not reading and value.opcode ~= "phi"
end

---The variable that stands for a value.
---@type fun(model: scev.cost.Model, value: scev.cost.Value): scev.formula.Atom
signedness.variable = function(model, value)
  if value.reads_signed == nil then
    value.reads_signed = is_signed(model, value)
    local low = value.opcode ~= "phi"
      and value.expr:range(value.reads_signed and "signed" or "unsigned")
    value.natural = math.type(low) ~= nil and low >= 0
  end
  local meaning = { value = value, home = value.home, signed = value.reads_signed }
  return model:variable("v" .. value.number, meaning, value.natural)
end

---Whether the first variable that an operand's value has is read as signed.
---@param model scev.cost.Model
---@param operand scev.code.Operand
---@return boolean?
function signedness.leans_signed(model, operand)
  for _ = 1, 8 do
    local value = model.flow:definition(operand)
    local opcode = value and value.opcode
    if not (value and value.expr) or opcode == "getelementptr" or opcode == "zext" then
      return nil
    elseif value.signed or opcode == "sext" or opcode == "sdiv" or opcode == "srem" then
      return true
    elseif not opcode or opcode == "phi" or opcode == "load" or opcode == "call" then
      return model.meanings[signedness.variable(model, value)].signed
    end
    operand = value.operands[opcode == "select" and 2 or math.type(value.operands[1]) and 1 or 2]
  end
end

return signedness
