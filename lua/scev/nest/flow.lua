-- The conditions under which control goes from one block to another within an iteration.
--
-- Among the blocks of one loop, each inner loop is a single node, which is named by its header and
-- leads to the blocks at which it is left. Apart from the backedges that graph has no cycle.

local conditions = require "scev.nest.conditions"
local core = require "scev.core"
local expressions = require "scev.nest.expressions"

---@class (private) scev.nest.Flow
---@field code scev.nest.Instructions
---@field blocks scev.code.Block[] in reverse postorder
---@field named table<string, scev.code.Block>
---@field irreducible boolean
---@field ancestors table<scev.code.Block, table<scev.code.Block, true>>
---@field shapes table<scev.Loop, scev.nest.Shape>
local Flow = {}
Flow.__index = Flow

---@class (private) scev.nest.Shape
---@field header scev.code.Block
---@field latches scev.code.Block[]
---@field calls? scev.Instruction[]
---@field targets integer[] the blocks outside to which it may go

local TRUE, FALSE = conditions.TRUE, conditions.FALSE

---@param code scev.nest.Instructions
---@return scev.nest.Flow
function Flow.new(code)
  local blocks, irreducible = core.code.blocks(code.analysis)
  local self = {
    code = code,
    blocks = blocks,
    irreducible = irreducible,
    named = {},
    shapes = {},
    ancestors = {},
  }
  for _, block in ipairs(blocks) do
    self.named[block.name] = block
  end
  code.flow = setmetatable(self, Flow)
  return self
end

---@param a scev.code.Block
---@param b scev.code.Block
---@return boolean
function Flow.dominates(a, b)
  return b.tree_index >= a.tree_index and b.tree_index < a.tree_index + a.tree_size
end

---@param loop scev.Loop
---@return scev.nest.Shape
function Flow:shape(loop)
  if not self.shapes[loop] then
    local shape = { header = self.named[loop.header], latches = {}, targets = {} }
    for index, name in ipairs(loop.latches) do
      shape.latches[index] = self.named[name]
    end
    for _, name in ipairs(loop.exiting) do
      for _, successor in ipairs(self.named[name].successors) do
        shape.targets[#shape.targets + 1] = not self:is_in(successor, loop) and successor or nil
      end
    end
    self.shapes[loop] = shape
  end
  return self.shapes[loop]
end

---@param order integer of a block
---@param loop scev.Loop
---@return boolean
function Flow:is_in(order, loop)
  local own = self.blocks[order].loop
  return own ~= nil and loop:contains(own)
end

---Whether the block runs in each iteration of a loop that is followed by another.
---@param block scev.code.Block
---@param loop scev.Loop
---@param also_last? boolean whether it must run in the last iteration too
---@return boolean
function Flow:always_runs(block, loop, also_last)
  for _, latch in ipairs(self:shape(loop).latches) do
    if not Flow.dominates(block, latch) then
      return false
    end
  end
  for _, name in ipairs(also_last and loop.exiting or {}) do
    if not Flow.dominates(block, self.named[name]) then
      return false
    end
  end
  return true
end

---The calls in a loop that may not return.
---@param loop scev.Loop
---@return scev.Instruction[]
function Flow:doubtful_calls(loop)
  local shape = self:shape(loop)
  if not shape.calls then
    shape.calls = {}
    for _, name in ipairs(loop.blocks) do
      for _, number in ipairs(self.named[name].calls) do
        local call = self.code:instruction(number)
        shape.calls[#shape.calls + 1] = not self.code.analysis:effects(call).returns and call or nil
      end
    end
  end
  return shape.calls
end

---The node that holds a block, in the graph of a loop around it or of the function.
---@param block scev.code.Block
---@param level scev.Loop?
---@return scev.code.Block
function Flow:node(block, level)
  local loop = block.loop
  while loop and loop ~= level and loop.parent ~= level do
    loop = loop.parent
  end
  return loop and loop ~= level and self:shape(loop).header or block
end

---@param block scev.code.Block which ends in a switch
---@param after fun(successor: integer): scev.nest.Condition
---@return scev.nest.Condition
function Flow:by_cases(block, after)
  local code, otherwise = self.code, after(block.successors[1])
  local operands, result = code:value(block.terminator).operands, otherwise
  for place = #operands, 2, -1 do
    local case = after(block.successors[place])
    if case ~= otherwise then
      local test = operands[place]
        and code:attempt(function()
          return expressions.comparison(code.variables, "eq", function(side, reading)
            return code:integer(operands[side == 1 and 1 or place], reading, block.loop)
          end)
        end)
      result = conditions.choice(test or nil, case, result)
    end
  end
  return result
end

---The condition at a node, from those at its successors.
---@param node scev.code.Block
---@param level scev.Loop?
---@param after fun(successor: integer): scev.nest.Condition
---@return scev.nest.Condition
function Flow:before(node, level, after)
  local is_block, code = node.loop == level, self.code
  local successors = is_block and node.successors or self:shape(node.loop).targets
  if is_block and node.opcode == "switch" then
    return self:by_cases(node, after)
  end
  local result = successors[1] and after(successors[1]) or FALSE
  for place = 2, #successors do
    local other, test = after(successors[place]), nil
    if other ~= result and is_block and node.opcode == "br" then
      test = code:attempt(code.condition, code:value(node.terminator).operands[1], level)
    end
    result = conditions.choice(test, result, other)
  end
  return result
end

---The nodes on the ways from one node to some blocks, the last first.
---@param from scev.code.Block
---@param blocks integer[]
---@param level scev.Loop?
---@return scev.code.Block[]
function Flow:between(from, blocks, level)
  local nodes, seen = {}, {}
  local function add(orders, before)
    for _, order in ipairs(orders) do
      local node = self:node(self.blocks[order], level)
      if not seen[node] and node.order < before and node.order >= from.order then
        nodes[#nodes + 1], seen[node] = node, true
      end
    end
  end
  add(blocks, math.huge)
  for _, node in ipairs(nodes) do
    add(node ~= from and node.predecessors or {}, node.order)
  end
  table.sort(nodes, function(a, b)
    return a.order > b.order
  end)
  return nodes
end

---When control goes from a node to one that it dominates; from a header to itself, by a backedge.
---@param from scev.code.Block
---@param to scev.code.Block
---@param level scev.Loop?
---@return scev.nest.Condition
function Flow:reaches(from, to, level)
  local sources, known = {}, {}
  for _, order in ipairs(to.predecessors) do
    local is_backedge = Flow.dominates(to, self.blocks[order])
    sources[#sources + 1] = is_backedge == (from == to) and order or nil
  end
  if self.irreducible and (#sources > 1 or sources[1] ~= from.order) then
    return conditions.UNKNOWN
  end
  local function after(successor)
    return successor == to.order and TRUE or known[successor] or FALSE
  end
  for _, node in ipairs(self:between(from, sources, level)) do
    known[node.order] = self:before(node, level, after)
  end
  return known[from.order] or conditions.UNKNOWN
end

---What a phi of one bit says, by the branches that lead to it. That is how `a && b` is compiled.
---@param phi scev.code.Value
---@return scev.nest.Condition?
function Flow:merged(phi)
  local block, level, known, brought = self.blocks[phi.block], phi.loop, {}, {}
  local from = self.blocks[block.dominator]
  if self.irreducible or from.loop ~= level or level and self:shape(level).header == block then
    return nil
  end
  for place, order in ipairs(phi.incoming) do
    brought[order] = phi.operands[place]
  end
  for _, node in ipairs(self:between(from, block.predecessors, level)) do
    if node.loop ~= level then
      return nil
    end
    known[node.order] = self:before(node, level, function(successor)
      return successor == block.order and self.code:condition(brought[node.order], level)
        or known[successor]
        or FALSE
    end)
  end
  return known[from.order].exact and known[from.order] or nil
end

---Whether one node may run after another in the same iteration of a loop, or call of the function.
---@param first scev.code.Block
---@param second scev.code.Block
---@param level scev.Loop?
---@return boolean
function Flow:may_precede(first, second, level)
  if self.irreducible or Flow.dominates(first, second) then
    return true
  elseif first.order > second.order then
    return false
  end
  local known = self.ancestors[second]
  if not known then
    local top = level and self:shape(level).header or self.blocks[1]
    known = {}
    for _, node in ipairs(self:between(top, { second.order }, level)) do
      known[node] = true
    end
    self.ancestors[second] = known
  end
  return known[first] == true
end

return Flow
