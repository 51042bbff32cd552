-- When a block is reached in an iteration, as disjoint cases. An inner loop counts as one block.

local branches = require "scev.cost.model.branches"
local estimate = require "scev.cost.sum.estimate"
local flow = require "scev.cost.model.flow"
local lists = require "scev.lists"
local quota = require "scev.formula.quota"
local remembered = require("scev.cost.model").remembered

local NOTHING, ALWAYS, NEVER = branches.NOTHING, branches.ALWAYS, branches.NEVER

local reach = {}

---Where a block leads, or the inner loop that it stands for.
---@param node scev.cost.Block
---@param level scev.cost.Loop?
---@return scev.cost.Block[]
local function ways_from(node, level)
  return node.loop ~= level and node.loop.targets or node.successors
end

---Whether every path from one block goes to another in the same iteration of `level`. Its header
---stands for its backedge.
---@param from scev.cost.Block
---@param to scev.cost.Block
---@param level scev.cost.Loop?
---@return boolean
function reach.leads_to(from, to, level)
  local pending, seen, is_backedge = { from }, {}, level and to == level.header
  for _, node in ipairs(pending) do
    quota.spend(#pending % 8 == 0 and 1 or 0)
    local ways = ways_from(node, level)
    if #ways == 0 and (node.opcode ~= "unreachable" or node.calls[1]) then
      return false
    end
    for _, way in ipairs(ways) do
      if way ~= to and not seen[way] then
        if
          not flow.contains(level, way.loop)
          or level and way == level.header
          or not is_backedge and way.order > to.order
        then
          return false
        end
        pending[#pending + 1], seen[way] = way, true
      end
    end
  end
  return true
end

---@param model scev.cost.Model
---@param node scev.cost.Block
---@param to scev.cost.Block
---@param top scev.cost.Block a dominator
---@param level scev.cost.Loop?
---@return scev.cost.Cases
local function leaving(model, node, to, top, level)
  local way = node.loop ~= level
      and branches.unknown_way(model, "exit", node, node.loop.targets, to)
    or branches.edge(model, node, to)
  return branches.product(model, reach.of(model, node, top, level) or NEVER, way, node)
end

---The cases in which one of the blocks goes to the target, given that their dominator runs.
---@param model scev.cost.Model
---@param sources scev.cost.Block[]
---@param to scev.cost.Block
---@param level scev.cost.Loop?
---@return { top: scev.cost.Block, cases: scev.cost.Cases }
local function arrival(model, sources, to, level)
  local top, list, seen = flow.seen_from(flow.common_dominator(sources), level), {}, {}
  if reach.leads_to(top, to, level) then
    return { top = top, cases = ALWAYS }
  end
  for _, source in ipairs(sources) do
    local node = flow.seen_from(source, level)
    if not seen[node] then
      seen[node] = true
      lists.append(list, leaving(model, node, to, top, level))
    end
  end
  return { top = top, cases = branches.limited(model, list, top) }
end

local step = remembered(function(model, block)
  return arrival(model, flow.sources(block), block, flow.level_of(block))
end)

---The cases in which a block of `level` runs, or an inner loop is entered, given that a dominator
---runs in the same iteration. They take every call to return and every inner loop to end.
---@param model scev.cost.Model
---@param block scev.cost.Block
---@param top scev.cost.Block
---@param level scev.cost.Loop?
---@param keeps? scev.cost.Keeps for a result in these variables alone, or else none
---@return scev.cost.Cases?
function reach.of(model, block, top, level, keeps)
  local list = ALWAYS
  while block ~= top do
    local own = step(model, block)
    for _, test in ipairs(keeps and own and own.cases[1] or NOTHING) do
      if
        not estimate.is_kept(test, keeps --[[@as scev.cost.Keeps]])
      then
        return nil
      end
    end
    local way = own and own.cases or { branches.case { model:unknown("reached", block) } }
    list = branches.product(model, way, list, block)
    block = flow.seen_from(block.dominator --[[@as table]], level)
  end
  return list
end

---The cases in which a block is reached by one of its edges, given that its dominator runs.
---@param model scev.cost.Model
---@param from scev.cost.Block of the same loop
---@param to scev.cost.Block
---@return scev.cost.Cases
function reach.along(model, from, to)
  return leaving(model, from, to, flow.seen_from(to.dominator --[[@as table]], to.loop), to.loop)
end

---The cases in which an iteration takes a backedge.
---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.cost.Cases?
reach.backedge = remembered(function(model, loop)
  local last = arrival(model, loop.latches, loop.header, loop)
  return branches.product(
    model,
    reach.of(model, last.top, loop.header, loop) or NEVER,
    last.cases,
    loop.header
  )
end)

return reach
