-- Whether poison in a symbol is sure to make an expression poison. It is not where the expression
-- may skip the symbol: after a 0 in `umin_seq`, in the other arm of a select, or in the step of a
-- recurrence on iteration 0.

local lists = require "scev.lists"

--- What is known on the way from a value back to one of those that it is computed from.
---@class scev.loops.Path
---@field view scev.View with the conditions of the selects whose arms were taken
---@field backedges table<scev.Loop, integer> how many each loop has taken, at least

---@type table<string, fun(operand: scev.Expr): scev.Expr> when the next operand is evaluated
local GOES_ON = {
  umin_seq = function(operand)
    return operand:ne(0)
  end,
  all_seq = function(operand)
    return operand
  end,
  any_seq = function(operand)
    return ~operand
  end,
}

---@param e scev.Expr
---@param path scev.loops.Path
---@return scev.Expr[]
local function evaluated_operands(e, path)
  local operands, count = e.operands, 1
  if e.kind == "select" then
    local chosen = path.view:prove(operands[1])
    return { operands[1], chosen ~= nil and operands[chosen and 2 or 3] or nil }
  elseif e.kind == "rec" or e.kind == "geometric" then
    count = 1 + (path.backedges[e.loop] or 0)
  elseif GOES_ON[e.kind] then
    while count < #operands and path.view:prove(GOES_ON[e.kind](operands[count])) do
      count = count + 1
    end
  else
    return operands
  end
  return table.move(operands, 1, count, 1, {})
end

--- The symbols that the expression evaluates, by name.
---@param e scev.Expr
---@param path scev.loops.Path
---@return table<string, scev.Expr>
return function(e, path)
  local symbols, seen, pending = {}, {}, { e }
  while #pending > 0 do
    local node = table.remove(pending)
    if node.name then
      symbols[node.name] = node
    elseif not seen[node] then
      seen[node] = true
      local operands = evaluated_operands(node, path)
      lists.append(pending, operands)
    end
  end
  return symbols
end
