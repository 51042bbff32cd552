-- The scalars that a loop carries, by what they mean for the order of its iterations.

local lists = require "scev.lists"

local scalars = {}

---@param variable scev.Variable
---@return "induction"|"reduction"|"ordered"
local function role_of(variable)
  if variable.class == "reduction" or variable.operator and not variable.expression then
    return variable.reassociable and "reduction" or "ordered"
  end
  return (variable.expression or variable.float) and "induction" or "ordered"
end

---@param loop scev.Loop
---@return scev.Scalar[]
function scalars.of(loop)
  local list = {}
  for index, variable in ipairs(loop:variables()) do
    list[index] = { name = variable.name, role = role_of(variable), variable = variable }
  end
  return list
end

---@param loop scev.Loop
---@return scev.Scalar?
function scalars.first_ordered(loop)
  for _, scalar in ipairs(scalars.of(loop)) do
    if scalar.role == "ordered" then
      return scalar
    end
  end
end

---A reduction of a nest that is not one through all its loops: it starts afresh inside the nest, so
---that something reads its partial results, which another order of the loops would not compute.
---@param model scev.nest.Model
---@param order scev.Loop[] each inside the one before
---@return scev.Scalar?
function scalars.leak(model, order)
  for index = 2, #order do
    local outer = {}
    for _, scalar in ipairs(scalars.of(order[index - 1])) do
      outer[scalar.variable.instruction.index] = scalar.variable.operator
    end
    for _, scalar in ipairs(scalars.of(order[index])) do
      local start = model.code:value(scalar.variable.instruction.index).start
      if scalar.role == "reduction" and outer[start] ~= scalar.variable.operator then
        return scalar
      end
    end
  end
end

---Adds the branches that choose among the operands of a phi.
---@param flow scev.nest.Flow
---@param phi scev.code.Value
---@param pending integer[]
local function add_choices(flow, phi, pending)
  local block = flow.blocks[phi.block]
  local from = flow:node(flow.blocks[block.dominator], phi.loop)
  for _, node in ipairs(flow:between(from, block.predecessors, phi.loop)) do
    pending[#pending + 1] = node.terminator
  end
end

---Whether anything that a later loop computes comes from a value of an earlier one, also by way of
---a branch between them.
---@param model scev.nest.Model
---@param first scev.Loop
---@param second scev.Loop
---@return boolean
function scalars.is_read_by(model, first, second)
  local flow, pending, seen = model.flow, {}, {}
  local shape = flow:shape(first)
  for _, name in ipairs(second.blocks) do
    local block = flow.named[name]
    lists.append(pending, block.phis)
    for number = block.first, block.terminator do
      pending[#pending + 1] = number
    end
  end
  while pending[1] do
    local value = model.code:value(table.remove(pending))
    if value.block and flow:is_in(value.block, first) then
      return true
    elseif value.block and value.block > shape.header.order and not seen[value] then
      seen[value] = true
      for _, operand in ipairs(value.operands) do
        pending[#pending + 1] = math.type(operand) and operand or nil
      end
      if value.opcode == "phi" and not flow:is_in(value.block, second) then
        add_choices(flow, value, pending)
      end
    end
  end
  return false
end

return scalars
