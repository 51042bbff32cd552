-- A loop that may not end, and a call that may not return, make the later totals upper bounds.

local lists = require "scev.lists"
local nests = require "scev.cost.nests"

local doubts = {}

---@class (private) scev.cost.Doubts
---@field causes table<scev.cost.Block, scev.cost.Block> an earlier block at which a run may stop
---@field inner table<scev.cost.Loop, scev.cost.Part[]> a nest's loops that end under conditions

---Marks these blocks, and all that they lead to.
---@param causes table<scev.cost.Block, scev.cost.Block>
---@param cause scev.cost.Block
---@param blocks scev.cost.Block[]
local function mark(causes, cause, blocks)
  local pending = { table.unpack(blocks) }
  for _, block in ipairs(pending) do
    if not causes[block] then
      causes[block] = cause
      lists.append(pending, block.successors)
    end
  end
end

---@param of scev.cost.Flow
---@param parts scev.cost.Part[] those of the loops first
---@return scev.cost.Doubts
function doubts.find(of, parts)
  local causes, inner = {}, {}
  for _, block in ipairs(of.blocks) do
    if block.stops then
      mark(causes, block, block.successors)
    end
  end
  for index, loop in ipairs(of.loops) do
    local answer = parts[index].answer
    local is_bounded = answer and (answer.bounds[loop] or answer.total)
    local always_ends = answer and is_bounded and not answer.conditions[1]
      or loop.public:count().max
    if not always_ends then
      local nest = nests.around(loop.header) --[[@as scev.cost.Loop]]
      mark(causes, loop.header, is_bounded and nest.targets or loop.targets)
      if is_bounded and nest ~= loop then
        inner[nest] = inner[nest] or {}
        table.insert(inner[nest], parts[index])
      end
    end
  end
  return { causes = causes, inner = inner }
end

---The call or the loop that may keep a block from running as often as its total says, if only these
---conditions hold. An inner loop that ends only under a further condition is such a cause.
---@param self scev.cost.Doubts
---@param block scev.cost.Block
---@param conditions scev.formula.Conditions
---@return scev.cost.Block? cause the block of the call, or the loop's header
function doubts.cause(self, block, conditions)
  if self.causes[block] then
    return self.causes[block]
  end
  local stated = lists.set(conditions)
  for _, part in ipairs(self.inner[nests.around(block)] or {}) do
    for _, condition in ipairs(part.answer.conditions) do
      if not stated[condition] then
        return part.loop.header
      end
    end
  end
  return nil
end

---Makes a block's total an upper bound if its runs may be cut short.
---@param self scev.cost.Doubts
---@param block scev.cost.Block
---@param answer scev.cost.Answer with a total
---@return boolean exact whether it is so where the conditions of all totals hold
function doubts.apply(self, block, answer)
  local total = answer.total --[[@as scev.cost.Total]]
  if not total.exact or total.value:constant() == 0 then
    return total.exact
  end
  total.exact = not doubts.cause(self, block, answer.conditions)
  return not self.causes[block]
end

return doubts
