-- A function's blocks, loops and values, as tables that refer to each other.

local core = require "scev.core"
local lists = require "scev.lists"

local code = core.code

---@class (private) scev.cost.Block
---@field name string
---@field order integer in reverse postorder
---@field tree_index integer
---@field tree_size integer
---@field dominator? scev.cost.Block
---@field loop? scev.cost.Loop the innermost
---@field successors scev.cost.Block[] one for each edge
---@field predecessors scev.cost.Block[] each once
---@field opcode string of its terminator
---@field terminator integer
---@field phis integer[]
---@field calls integer[]
---@field stops? boolean whether one of its calls may not return

---@class (private) scev.cost.Loop
---@field public scev.Loop
---@field header scev.cost.Block
---@field index integer among the function's loops
---@field last integer that of the last loop inside it
---@field parent? scev.cost.Loop
---@field children scev.cost.Loop[]
---@field own_blocks scev.cost.Block[] without those of inner loops
---@field latches scev.cost.Block[]
---@field entries scev.cost.Block[] the blocks outside that lead to the header
---@field exiting scev.cost.Block[]
---@field targets scev.cost.Block[] where its exits lead, each once

---@class (private) scev.cost.Value: scev.code.Value
---@field number integer
---@field home scev.cost.Block the entry for an argument
---@field reads_signed? boolean where it is a variable
---@field natural? boolean whether it is never negative then

---@class (private) scev.cost.Flow
---@field analysis scev.Analysis
---@field blocks scev.cost.Block[]
---@field loops scev.cost.Loop[] each before those inside it
---@field irreducible boolean whether it has a cycle that is no loop
---@field returns_twice? string a function that it calls, and that closes such a cycle
---@field values table<integer, scev.cost.Value>
---@field unsigned? table<string, boolean>
local Flow = {}
Flow.__index = Flow

local flow = {}

---Nil stands for the whole function.
---@param outer scev.cost.Loop?
---@param inner scev.cost.Loop?
---@return boolean
function flow.contains(outer, inner)
  return outer == nil or inner ~= nil and inner.index >= outer.index and inner.index <= outer.last
end

---@param a scev.cost.Block
---@param b scev.cost.Block
---@return boolean
function flow.dominates(a, b)
  return b.tree_index >= a.tree_index and b.tree_index < a.tree_index + a.tree_size
end

---The nearest block that dominates all of a list.
---@param blocks scev.cost.Block[]
---@return scev.cost.Block
function flow.common_dominator(blocks)
  local common = blocks[1]
  for _, block in ipairs(blocks) do
    while not flow.dominates(common, block) do
      common = common.dominator --[[@as scev.cost.Block]]
    end
  end
  return common
end

---The block itself if it lies directly in the loop, or else the header of the inner loop with it.
---@param block scev.cost.Block
---@param level scev.cost.Loop?
---@return scev.cost.Block
function flow.seen_from(block, level)
  local loop = block.loop
  while loop ~= level and loop and loop.parent ~= level do
    loop = loop.parent
  end
  return loop ~= level and loop and loop.header or block
end

---The loop in whose iteration a block is reached. For a header, that is its parent.
---@param block scev.cost.Block
---@return scev.cost.Loop?
function flow.level_of(block)
  local loop = block.loop
  if loop and loop.header == block then
    return loop.parent
  end
  return loop
end

---A block's predecessors, without those that reach it by a backedge.
---@param block scev.cost.Block
---@return scev.cost.Block[]
function flow.sources(block)
  local loop = block.loop
  return loop and loop.header == block and loop.entries or block.predecessors
end

---@param list any[]
---@param item any
local function add_once(list, item)
  for _, known in ipairs(list) do
    if known == item then
      return
    end
  end
  list[#list + 1] = item
end

---The edges of one block are noted together, so a block that is in a list already is its last.
---@param list scev.cost.Block[]
---@param block scev.cost.Block
local function add_source(list, block)
  if list[#list] ~= block then
    list[#list + 1] = block
  end
end

---Notes an edge at its target, in the loops that it leaves, and in the one whose header it reaches.
---@param block scev.cost.Block
---@param successor scev.cost.Block
local function note_edge(block, successor)
  add_source(successor.predecessors, block)
  local loop = block.loop
  while loop and not flow.contains(loop, successor.loop) do
    add_source(loop.exiting, block)
    add_once(loop.targets, successor)
    loop = loop.parent
  end
  loop = successor.loop
  if loop and loop.header == successor then
    add_source(flow.contains(loop, block.loop) and loop.latches or loop.entries, block)
  end
end

---The tree of loops, as yet without blocks.
---@param analysis scev.Analysis
---@return scev.cost.Loop[]
---@return table<scev.Loop, scev.cost.Loop>
local function loop_tree(analysis)
  local loops, by_public = {}, {}
  for index, public in ipairs(analysis:loops()) do
    local parent = by_public[public.parent]
    local loop = { public = public, parent = parent, children = {}, index = index, last = index }
    loop.own_blocks, loop.latches, loop.entries, loop.exiting, loop.targets = {}, {}, {}, {}, {}
    loops[index], by_public[public] = loop, loop
    if parent then
      table.insert(parent.children, loop)
    end
  end
  for index = #loops, 1, -1 do
    local parent = loops[index].parent
    if parent then
      parent.last = math.max(parent.last, loops[index].last)
    end
  end
  return loops, by_public
end

---@param analysis scev.Analysis
---@return scev.cost.Flow
function flow.of(analysis)
  local blocks, irreducible = code.blocks(analysis) --[[@as any]]
  local loops, by_public = loop_tree(analysis)
  for _, block in ipairs(blocks) do
    block.dominator, block.loop = blocks[block.dominator], by_public[block.loop]
    block.predecessors = {}
    if block.loop then
      block.loop.header = block.loop.header or block
      table.insert(block.loop.own_blocks, block)
    end
  end
  for _, block in ipairs(blocks) do
    for index, order in ipairs(block.successors) do
      block.successors[index] = blocks[order]
      note_edge(block, blocks[order])
    end
  end
  local self = { analysis = analysis, blocks = blocks, loops = loops, irreducible = irreducible }
  self.values = {}
  return setmetatable(self, Flow)
end

---A loop's blocks with those of inner loops, in reverse postorder. Such lists for all the loops of
---a deep nest would be quadratic.
---@param loop scev.cost.Loop
---@return scev.cost.Block[]
function Flow:blocks_of(loop)
  local blocks = {}
  for index = loop.index, loop.last do
    local own = self.loops[index].own_blocks
    lists.append(blocks, own)
  end
  table.sort(blocks, function(a, b)
    return a.order < b.order
  end)
  return blocks
end

---@param number integer
---@return scev.cost.Value
function Flow:value(number)
  local value = self.values[number]
  if not value then
    value = code.value(self.analysis, number) --[[@as scev.cost.Value]]
    value.number, value.home = number, self.blocks[value.block or 1]
    self.values[number] = value
  end
  return value
end

---The instruction or the argument that an operand names; nil for a constant.
---@param operand scev.code.Operand?
---@return scev.cost.Value?
function Flow:definition(operand)
  return math.type(operand) and self:value(operand --[[@as integer]])
end

---The table by which the public calls know a value.
---@param number integer
---@return scev.Instruction
function Flow:place(number)
  return code.place(self.analysis, number)
end

---The loop that carries a phi, if the value is a phi of a header.
---@param value scev.cost.Value
---@return scev.cost.Loop?
function flow.carrier(value)
  local loop = value.opcode == "phi" and value.home.loop
  return loop and loop.header == value.home and loop or nil
end

---What a phi is when its block is reached from another.
---@param phi scev.cost.Value
---@param from scev.cost.Block
---@return scev.code.Operand
function flow.incoming(phi, from)
  for index, order in ipairs(phi.incoming or {}) do
    if order == from.order then
      return phi.operands[index]
    end
  end
  return false
end

---The block whose runs are those of the loop's body: what follows the condition that comes before
---the body, or else the header.
---@param loop scev.cost.Loop
---@return scev.cost.Block
function flow.body(loop)
  local leading, exiting, body = {}, loop.public.exiting or {}, loop.header
  for index, is_leading in ipairs(core.leading_exits(loop.public)) do
    leading[exiting[index]] = is_leading
  end
  for _, block in ipairs(loop.exiting) do
    for _, successor in ipairs(block.successors) do
      if leading[block.name] and successor.loop == loop and #successor.predecessors == 1 then
        body = successor
      end
    end
  end
  return body
end

return flow
