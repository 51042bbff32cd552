-- Finishes a built function: drops needless phis, and names what is left after the source.
local Builder = require "scev.c.builder"
local identifier = require("scev.ir_text").identifier
local lists = require "scev.lists"

local tidy = {}

---@param value scev.c.Value
---@return scev.c.Value
local function resolve(value)
  if not value.replacement then
    return value
  end
  return resolve(value.replacement)
end

---The one value other than itself that a phi merges, if there is just one.
---@param phi scev.c.Value
---@return scev.c.Value?
local function sole_input(phi)
  local sole
  for _, operand in ipairs(phi.operands) do
    operand = resolve(operand --[[@as scev.c.Value]])
    if operand ~= phi then
      if sole and not Builder.same(sole, operand) then
        return nil
      end
      sole = operand
    end
  end
  return sole
end

---Drops the blocks that nothing leads to, with their edges. The builder has to keep every header,
---since a later jump may be the only way in.
---@param blocks scev.c.Block[]
---@return scev.c.Block[]
local function only_reachable(blocks)
  local reached, pending, kept = { [blocks[1]] = true }, { blocks[1] }, {}
  while #pending > 0 do
    local instructions = table.remove(pending).instructions
    for _, target in ipairs(instructions[#instructions].operands) do
      if target.edges and not reached[target] then
        reached[target] = true
        table.insert(pending, target)
      end
    end
  end
  for _, block in ipairs(blocks) do
    kept[#kept + 1] = reached[block] and block or nil
    for index = #block.edges, 1, -1 do
      if not reached[block.edges[index].from] then
        table.remove(block.edges, index)
        for _, phi in ipairs(block.phis) do
          table.remove(phi.operands, index)
        end
      end
    end
  end
  return kept
end

---In a reducible graph, doing this until nothing changes leaves the fewest phis.
---@param blocks scev.c.Block[]
local function replace_trivial_phis(blocks)
  repeat
    local changed = false
    for _, block in ipairs(blocks) do
      for _, phi in ipairs(block.phis) do
        if not phi.replacement then
          phi.replacement = sole_input(phi)
          changed = changed or phi.replacement ~= nil
        end
      end
    end
  until not changed
end

---@param blocks scev.c.Block[]
---@return table<scev.c.Value, boolean>
local function find_used(blocks)
  local used, pending = {}, {}
  local function use(value)
    if not used[value] then
      used[value] = true
      table.insert(pending, value)
    end
  end
  for _, block in ipairs(blocks) do
    for _, instruction in ipairs(block.instructions) do
      if not instruction.optional then
        use(instruction)
      end
    end
  end
  while #pending > 0 do
    local operands = table.remove(pending).operands or {}
    for index, operand in ipairs(operands) do
      operands[index] = resolve(operand)
      use(operands[index])
    end
  end
  return used
end

---A debug record is no use of its value, and goes if that does.
---@param values scev.c.Value[]
---@param used table<scev.c.Value, boolean>
---@return scev.c.Value[]
local function only_used(values, used)
  local kept = {}
  for _, value in ipairs(values) do
    local subject = value.describes and value.operands[1]
    if subject and not (subject.replacement and value.at_merge) then
      subject = resolve(subject --[[@as scev.c.Value]])
      value.operands[1], used[value] = subject, used[subject] or not subject.operands
    end
    kept[#kept + 1] = used[value] and value or nil
  end
  return kept
end

---Parameters and then loops' phis get the plain names, since results are written in terms of them.
---@param blocks scev.c.Block[]
---@param parameters scev.c.Value[]
local function give_names(blocks, parameters)
  local uses = {}
  local function name(value, wanted)
    if not value.text and wanted then
      local count = uses[wanted] or 0
      uses[wanted] = count + 1
      value.text = identifier("%", count == 0 and wanted or wanted .. "." .. count)
    end
  end
  for _, parameter in ipairs(parameters) do
    name(parameter, parameter.variable or "unnamed")
  end
  for _, block in ipairs(blocks) do
    for _, phi in ipairs(block.carried and block.phis or {}) do
      name(phi, phi.variable)
    end
  end
  for _, block in ipairs(blocks) do
    for _, phi in ipairs(block.phis) do
      name(phi, phi.variable or phi.hint)
      local following = phi.operands[#phi.operands]
      if block.carried and following.variable == phi.variable then
        name(following, phi.variable .. ".next")
      end
    end
    for _, instruction in ipairs(block.instructions) do
      name(instruction, instruction.variable)
    end
  end
  for _, block in ipairs(blocks) do
    name(block, block.hint)
    for _, instruction in ipairs(block.instructions) do
      name(instruction, instruction.hint)
    end
  end
end

---@param builder scev.c.Builder
---@param parameters scev.c.Value[]
---@return scev.c.Block[]
function tidy.finish(builder, parameters)
  local blocks, entry = only_reachable(builder.blocks), builder.blocks[1]
  entry.instructions = lists.append(builder.allocas, entry.instructions)
  replace_trivial_phis(blocks)
  local used = find_used(blocks)
  for _, block in ipairs(blocks) do
    block.phis, block.instructions =
      only_used(block.phis, used), only_used(block.instructions, used)
  end
  give_names(blocks, parameters)
  return blocks
end

return tidy
