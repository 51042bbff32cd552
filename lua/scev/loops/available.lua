-- The nearest value that computes an expression already, and so can be used in place of new code.

local arguments = require "scev.arguments"

local available = {}

-- Short of their flags, these are poison only where an operand is.
local TRANSPARENT = " add sub mul udiv urem sdiv srem and or xor trunc zext sext ptrtoint "
  .. "ptrtoaddr bitcast getelementptr icmp select phi "
local EXTREMUM = "^@llvm%.[su]m[ai][xn]%.i%d+$"

---@param analysis scev.Analysis
---@param value scev.Instruction
---@return boolean
local function is_transparent(analysis, value)
  if value.opcode == "call" then
    return value.operands[#value.operands]:find(EXTREMUM) ~= nil and not value.text:find "range"
  elseif value.opcode == "shl" or value.opcode == "lshr" or value.opcode == "ashr" then
    local amount = analysis:operand(value, 2)
    return amount ~= nil and amount:ule(amount.width - 1).value == 1
  end
  return value.opcode ~= nil and TRANSPARENT:find(" " .. value.opcode .. " ", 1, true) ~= nil
end

---The instructions whose flags could make a value poison where the expression is not; nil if
---something else could, such as the %y in %x + %y - %y.
---@param analysis scev.Analysis
---@param root scev.Instruction
---@param leaves table<string, true> the names of the expression's symbols
---@param by_name table<string, scev.Instruction>
---@return scev.Instruction[]?
local function flags_to_drop(analysis, root, leaves, by_name)
  local flagged, pending, seen = {}, { root.name }, {}
  while #pending > 0 do
    local name = table.remove(pending)
    local value = not seen[name] and not leaves[name] and by_name[name]
    seen[name] = true
    if name == "poison" or name == "undef" or value and not is_transparent(analysis, value) then
      return nil
    elseif value then
      flagged[#flagged + 1] = value.flagged and value or nil
      table.move(value.operands, 1, #value.operands, #pending + 1, pending)
    end
  end
  return flagged
end

---The values that may dominate an instruction, the nearest first.
---@param f scev.Function
---@param user scev.Instruction
---@return scev.Instruction[]
local function candidates(f, user)
  local blocks, list = {}, {}
  for _, block in ipairs(f:blocks()) do
    blocks[block.name] = block
  end
  local block = blocks[user.block]
  while block do
    for index = #block.instructions, 1, -1 do
      list[#list + 1] = block.instructions[index]
    end
    block = blocks[block.dominator]
  end
  local parameters = f:arguments()
  return table.move(parameters, 1, #parameters, #list + 1, list)
end

---@param self scev.Analysis|scev.Function
---@param e scev.Expr
---@param instruction scev.Value
---@return scev.Instruction?
---@return scev.Instruction[]? flagged
function available.available(self, e, instruction)
  local analysis = arguments.analysis(self)
  arguments.related(analysis, "e", e, "scev.Expr")
  local user, by_name, leaves = analysis:value(instruction), {}, {}
  for _, value in ipairs(analysis.func:values()) do
    by_name[value.name or value] = value
  end
  for _, symbol in ipairs(e:symbols()) do
    leaves[symbol.name] = true
  end
  for _, value in ipairs(candidates(analysis.func, user)) do
    local plain, extended = analysis:expr(value, { extended = false }), analysis:expr(value)
    local matches = plain and plain:canonical() == e:canonical()
      or extended and extended:canonical() == e:canonical()
    local flagged = matches
      and analysis:dominates(value, user)
      and flags_to_drop(analysis, value, leaves, by_name)
    if flagged then
      return value, flagged
    end
  end
end

return available
