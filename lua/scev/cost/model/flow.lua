-- A function's blocks, loops and values, as tables that refer to each other.

local core = require "scev.core"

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
  return loop and loop.header == block and loop.parent
    or loop and loop.header ~= block and loop
    or nil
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

---Notes an edge in the loops that it leaves, and in the one that it takes round again.
---@param block scev.cost.Block
---@param successor scev.cost.Block
local function note_edge(block, successor)
  local loop = block.loop
  while loop and not flow.contains(loop, successor.loop) do
    loop.exiting[#loop.exiting + 1] = loop.exiting[#loop.exiting] ~= block and block or nil
    add_once(loop.targets, successor)
    loop = loop.parent
  end
  if loop and loop.header == successor then
    add_once(loop.latches, block)
  end
end

---@param analysis scev.Analysis
---@return scev.cost.Flow
function flow.of(analysis)
  local blocks, irreducible = code.blocks(analysis) --[[@as any]]
  local loops, by_public = {}, {}
  for index, public in ipairs(analysis:loops()) do
    local parent = by_public[public.parent]
    local loop = { public = public, parent = parent, children = {} }
    loop.own_blocks, loop.latches, loop.entries, loop.exiting, loop.targets = {}, {}, {}, {}, {}
    loops[index], by_public[public] = loop, loop
    loop.index, loop.last = index, index
    table.insert(parent and parent.children or {}, loop)
  end
  for index = #loops, 1, -1 do
    local parent = loops[index].parent or loops[index]
    parent.last = math.max(parent.last, loops[index].last)
  end
  for _, block in ipairs(blocks) do
    block.dominator, block.loop = blocks[block.dominator], by_public[block.loop]
    for index = #block.predecessors, 1, -1 do
      block.predecessors[index] = nil
    end
    if block.loop then
      block.loop.header = block.loop.header or block
      table.insert(block.loop.own_blocks, block)
    end
  end
  for _, block in ipairs(blocks) do
    for index, order in ipairs(block.successors) do
      local successor = blocks[order]
      local list, loop = successor.predecessors, successor.loop
      block.successors[index], list[#list + 1] = successor, list[#list] ~= block and block or nil
      if loop and loop.header == successor and not flow.contains(loop, block.loop) then
        add_once(loop.entries, block)
      end
      note_edge(block, successor)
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
    table.move(own, 1, #own, #blocks + 1, blocks)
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
    for _, successor in ipairs(leading[block.name] and block.successors or {}) do
      local inside = flow.contains(loop, successor.loop) and successor
      body = inside and inside.loop == loop and #inside.predecessors == 1 and inside or body
    end
  end
  return body
end

return flow
