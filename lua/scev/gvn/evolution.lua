-- Where scalar evolution and value numbering meet: values of a loop that evolve alike are equal.

local evolution = {}

---The names of the values that have one expression, for each expression that several have.
---@param func scev.Function
---@return string[][]
function evolution.groups(func)
  local groups, by_expression = {}, {}
  for _, block in ipairs(func:blocks()) do
    for _, instruction in ipairs(block.loop and block.instructions or {}) do
      local expression = instruction.name and func:expr(instruction.name)
      if expression then
        local key = expression:canonical()
        local group = by_expression[key] or {}
        by_expression[key] = group
        group[#group + 1] = instruction.name
        if #group == 2 then
          groups[#groups + 1] = group
        end
      end
    end
  end
  return groups
end

return evolution
