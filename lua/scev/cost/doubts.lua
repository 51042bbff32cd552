-- A loop that may not end, and a call that may not return, make the later totals upper bounds.

local nests = require "scev.cost.nests"

local doubts = {}

---@class (private) scev.cost.Doubts
---@field causes table<scev.cost.Block, scev.cost.Block> with one before it that may not go on
---@field inner table<scev.cost.Loop, scev.cost.Part[]> of a nest, the loops that end by a condition

---Marks these blocks, and all that they lead to.
---@param causes table<scev.cost.Block, scev.cost.Block>
---@param cause scev.cost.Block
---@param blocks scev.cost.Block[]
local function mark(causes, cause, blocks)
  local pending = { table.unpack(blocks) }
  for _, block in ipairs(pending) do
    if not causes[block] then
      causes[block] = cause
      table.move(block.successors, 1, #block.successors, #pending + 1, pending)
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
    local answer, nest = parts[index].answer, nests.around(loop.header) --[[@as scev.cost.Loop]]
    local is_bounded = answer and (answer.bounds[loop] or answer.total)
    if not (answer and is_bounded and not answer.conditions[1] or loop.public:count().max) then
      mark(causes, loop.header, (is_bounded and nest or loop).targets)
      inner[nest] = inner[nest] or {}
      inner[nest][#inner[nest] + 1] = is_bounded and nest ~= loop and parts[index] or nil
    end
  end
  return { causes = causes, inner = inner }
end

---What may cut a block's runs short where only these conditions are known to hold. An inner loop
---that ends by a further one may keep the loop around it from going on.
---@param self scev.cost.Doubts
---@param block scev.cost.Block
---@param conditions scev.formula.Conditions
---@return scev.cost.Block?
function doubts.cause(self, block, conditions)
  local stated = {}
  for _, condition in ipairs(conditions) do
    stated[condition] = true
  end
  for _, part in ipairs(not self.causes[block] and self.inner[nests.around(block)] or {}) do
    for _, condition in ipairs(part.answer.conditions) do
      if not stated[condition] then
        return part.loop.header
      end
    end
  end
  return self.causes[block]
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
