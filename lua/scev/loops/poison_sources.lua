-- Whether a value is poison only where an expression is, once some instructions lose their flags.

local evaluated = require "scev.loops.evaluated"

-- Short of their flags, these are poison only where an operand is.
local TRANSPARENT = " add sub mul udiv urem sdiv srem and or xor trunc zext sext ptrtoint "
  .. "ptrtoaddr bitcast getelementptr icmp select phi "
local EXTREMUM = "^@llvm%.[su]m[ai][xn]%.i%d+$"

-- Past this many different paths, the search learns nothing more from selects and backedges.
local MOST_PATHS = 64

---@class scev.loops.Route: scev.loops.Path
---@field left scev.Loop[] the loops in which it has gone back to an earlier iteration
---@field symbols table<string, scev.Expr> those that the expression evaluates on this path
---@field seen table<string, true>
---@field next table<any, scev.loops.Route>

---@class scev.loops.Search
---@field analysis scev.Analysis
---@field e scev.Expr
---@field paths integer
---@field weakest? scev.loops.Route

---@param analysis scev.Analysis
---@param value scev.Instruction
---@return boolean
local function is_transparent(analysis, value)
  if value.opcode == "call" then
    return value.operands[#value.operands]:find(EXTREMUM) ~= nil and not value.text:find "range"
  elseif value.opcode == "shl" or value.opcode == "lshr" or value.opcode == "ashr" then
    local amount = analysis:operand(value, 2)
    return amount ~= nil and amount:ule(amount.width - 1).value == 1
  end
  return value.opcode ~= nil and TRANSPARENT:find(" " .. value.opcode .. " ", 1, true) ~= nil
end

---@param search scev.loops.Search
---@param route table its `view`, `backedges` and `left`
---@return scev.loops.Route
local function open(search, route)
  search.paths = search.paths + 1
  route.symbols, route.seen, route.next = evaluated(search.e, route), {}, {}
  -- A symbol of an earlier iteration is not the one that the expression reads.
  for name, symbol in pairs(route.symbols) do
    for _, loop in ipairs(route.left) do
      if symbol.loop and loop:contains(symbol.loop) then
        route.symbols[name] = nil
      end
    end
  end
  return route
end

---@param search scev.loops.Search
---@param route scev.loops.Route
---@param loop scev.Loop
---@return scev.loops.Route
local function around_backedge(search, route, loop)
  local backedges, left, is_current = {}, { loop }, true
  for each, count in pairs(route.backedges) do
    backedges[each] = count
  end
  for _, each in ipairs(route.left) do
    left[#left + 1] = each ~= loop and each or nil
    is_current = is_current and (each == loop or not each:contains(loop))
  end
  backedges[loop] = (backedges[loop] or 0) + (is_current and 1 or 0)
  -- No recurrence in the expression has more steps than the expression has nodes.
  if #left == #route.left and not (is_current and backedges[loop] < search.e.size) then
    return route
  end
  return open(search, { view = route.view, backedges = backedges, left = left })
end

--- The route to an operand: it may go around a backedge, or into one arm of a select.
---@param search scev.loops.Search
---@param route scev.loops.Route
---@param user scev.Instruction
---@param position integer
---@param operand scev.Instruction
---@return scev.loops.Route
local function follow(search, route, user, position, operand)
  local analysis, key = search.analysis, nil
  if user.opcode == "phi" and user.block == user.loop and operand.loop then
    local loop = analysis:loop(user.loop) --[[@as scev.Loop]]
    key = loop:contains(operand.loop) and loop or nil
  elseif user.opcode == "select" and position > 1 and #route.left == 0 then
    local condition = user.operands[1]:find "^%%" and analysis:condition(user.operands[1])
    key = condition and (position == 2 and condition or ~condition)
  end
  if not key then
    return route
  elseif not route.next[key] and search.paths >= MOST_PATHS then
    search.weakest = search.weakest
      or open(search, { view = analysis, backedges = {}, left = analysis:loops() })
    return search.weakest
  end
  route.next[key] = route.next[key]
    or user.opcode == "phi"
      and around_backedge(search, route, key --[[@as scev.Loop]])
    or open(search, {
      view = route.view:assume(key --[[@as scev.Expr]]),
      backedges = {},
      left = {},
    })
  return route.next[key]
end

--- The instructions whose flags could make a value poison where the expression is not; nil if
--- something else could, such as the %y in %x + %y - %y.
---@param analysis scev.Analysis
---@param root scev.Instruction
---@param e scev.Expr
---@param by_name table<string, scev.Instruction>
---@return scev.Instruction[]?
return function(analysis, root, e, by_name)
  local search, flagged, listed = { analysis = analysis, e = e, paths = 0 }, {}, {}
  local pending = { { root, open(search, { view = analysis, backedges = {}, left = {} }) } }
  while #pending > 0 do
    local value, route = table.unpack(table.remove(pending))
    if not route.seen[value.name] and not route.symbols[value.name] then
      if not is_transparent(analysis, value) then
        return nil
      end
      flagged[#flagged + 1] = value.flagged and not listed[value] and value or nil
      route.seen[value.name], listed[value] = true, true
      for position, name in ipairs(value.operands) do
        local operand = by_name[name]
        if name == "poison" or name == "undef" then
          return nil
        end
        pending[#pending + 1] = operand
          and { operand, follow(search, route, value, position, operand) }
      end
    end
  end
  return flagged
end
