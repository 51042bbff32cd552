-- Which values a model looks into. It starts from the backward slice of the nest's exit tests,
-- which is the model's `needed`. A branch on anything far from that slice is left unknown, which
-- saves most of the work.

local flow = require "scev.cost.model.flow"
local lists = require "scev.lists"

local relevance = {}

-- The slice goes through so many of the loops before the nest.
local MOST_EARLIER = 5
-- How many blocks of a chain are taken to decide whether its last one is reached.
local MOST_DECIDERS = 4
-- How many operations deep a test is looked into.
local DEEPEST = 5

---The terminator of a block, and those of the few before it that decide whether it is reached.
---@param block scev.cost.Block
---@param top scev.cost.Block? at which to stop
---@return integer[]
local function deciders_of(block, top)
  local terminators = { block.terminator }
  while #terminators < MOST_DECIDERS and block ~= top and #block.predecessors == 1 do
    block = block.predecessors[1]
    terminators[#terminators + 1] = block.terminator
  end
  return terminators
end

---The branches that decide whether a loop of a nest is left.
---@param of scev.cost.Flow
---@param nest scev.cost.Loop
---@return integer[]
function relevance.exit_tests(of, nest)
  local tests = {}
  for _, block in ipairs(of:blocks_of(nest)) do
    for _, successor in ipairs(block.successors) do
      if not flow.contains(block.loop, successor.loop) then
        lists.append(tests, deciders_of(block, block.loop.header))
      end
    end
  end
  return tests
end

---Whether a value is made of phis, and of what is fixed before all loops, by a few operations.
---@param of scev.cost.Flow
---@param operand scev.code.Operand
---@param depth integer
---@return boolean
local function is_computed(of, operand, depth)
  local value = of:definition(operand)
  if not value or not value.home.loop or value.opcode == "phi" then
    return true
  elseif value.opcode == "load" or value.opcode == "call" or depth == DEEPEST then
    return false
  end
  for _, inner in ipairs(value.operands) do
    if not is_computed(of, inner, depth + 1) then
      return false
    end
  end
  return true
end

---Adds the branches that choose among a phi's operands: all of them for a truth value, and for
---another phi in a loop those that do not test data.
---@param of scev.cost.Flow
---@param phi scev.cost.Value
---@param pending integer[]
local function add_choices(of, phi, pending)
  local loop, home = flow.carrier(phi), phi.home
  local is_truth = not loop and phi.expr and phi.expr.width == 1
  local is_join = home.loop and (not loop or loop.latches[2])
  if not (is_truth or is_join) then
    return
  end
  for _, block in ipairs(loop and loop.latches or home.predecessors) do
    for _, terminator in ipairs(deciders_of(block, loop and home or home.dominator)) do
      if is_truth or is_computed(of, terminator, 0) then
        pending[#pending + 1] = terminator
      end
    end
  end
end

---Whether a value may be arithmetic on its operands. A call with few of them may be an intrinsic.
---@param value scev.cost.Value
---@return boolean
local function is_transparent(value)
  if value.opcode == "call" then
    return not value.direct or #value.operands < 4
  end
  return value.opcode ~= nil and value.opcode ~= "load"
end

---Adds values to the slice, with those on which they depend as far as arithmetic goes, and with the
---exit tests of each loop that carries one of them.
---@param model scev.cost.Model
---@param pending (integer|scev.Expr)[]
function relevance.add(model, pending)
  local of, entered, earlier = model.flow, {}, 0
  for _, operand in ipairs(pending) do
    local value = not model.needed[operand] and of:definition(operand)
    local loop = value and flow.carrier(value)
    local is_new = loop and not entered[loop]
    local is_earlier = loop and is_new and not model:is_in_nest(loop)
    if is_earlier then
      earlier = earlier + 1
    end
    if value and not (is_earlier and earlier > MOST_EARLIER) then
      model.needed[value.number] = true
      if is_transparent(value) then
        for _, inner in ipairs(value.operands) do
          pending[#pending + 1] = inner or nil
        end
      end
      if loop and is_new then
        entered[loop] = true
        for _, block in ipairs(loop.exiting) do
          lists.append(pending, deciders_of(block, block.loop.header))
        end
      end
      if value.opcode == "phi" then
        add_choices(of, value, pending)
      end
    end
  end
end

---Whether a value is worth reading: it is made only of values in the slice, of integer arguments
---and of recurrences.
---@param model scev.cost.Model
---@param operand scev.code.Operand?
---@param depth? integer
---@return boolean
function relevance.is_readable(model, operand, depth)
  local value = not model.needed[operand] and model.flow:definition(operand)
  if not value then
    return true
  end
  local opcode, e = value.opcode, value.expr
  if not e then
    return false
  elseif not opcode or flow.carrier(value) then
    return not opcode and not e:base() or e.kind == "rec"
  elseif
    opcode == "load"
    or opcode == "call"
    or opcode == "phi" and e.width > 1
    or depth == DEEPEST
  then
    return false
  end
  for _, inner in ipairs(value.operands) do
    if not relevance.is_readable(model, inner, (depth or 0) + 1) then
      return false
    end
  end
  return true
end

---Whether a value is computed from at least one in the slice.
---@param model scev.cost.Model
---@param operand scev.code.Operand?
---@param depth? integer
---@return boolean
function relevance.is_pertinent(model, operand, depth)
  if model.needed[operand] then
    return true
  end
  local value = model.flow:definition(operand)
  if not value or not value.opcode or depth == DEEPEST or flow.carrier(value) then
    return false
  end
  for _, inner in ipairs(value.operands) do
    if relevance.is_pertinent(model, inner, (depth or 0) + 1) then
      return true
    end
  end
  return false
end

return relevance
