-- A function's blocks in reverse postorder, in which each edge but a backedge leads forwards.

---@param blocks table<string, scev.Block>
---@param first string
---@param second string?
---@return boolean
local function dominates(blocks, first, second)
  while second and second ~= first do
    second = blocks[second].dominator
  end
  return second ~= nil
end

---@param f scev.Function
---@return scev.Block[]? blocks those that can be reached; nil if some cycle is no loop
---@return string? block on such a cycle
return function(f)
  local by_name, order, blocks, is_open, second_entry = {}, {}, f:blocks(), {}, nil
  for _, block in ipairs(blocks) do
    by_name[block.name] = block
  end
  local function visit(name)
    local block = by_name[name]
    is_open[name] = true
    for _, successor in ipairs(block.successors) do
      if is_open[successor] == nil then
        visit(successor)
      elseif is_open[successor] and not dominates(by_name, successor, name) then
        second_entry = successor
      end
    end
    is_open[name] = false
    table.insert(order, 1, block)
  end
  visit(blocks[1].name)
  return not second_entry and order or nil, second_entry
end
