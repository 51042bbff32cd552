-- What the branches that dominate a block say there.

local branches = require "scev.cost.model.branches"
local conditions = require "scev.formula.conditions"
local flow = require "scev.cost.model.flow"
local prove = require "scev.formula.prove"
local relevance = require "scev.cost.model.relevance"
local remembered = require("scev.cost.model").remembered
local wrapping = require "scev.cost.model.wrapping"

local NOTHING = branches.NOTHING

local guards = {}

local MOST_GUARDS = 24

---The facts, and the tests that are common to all the cases that they allow.
---@param model scev.cost.Model
---@param facts scev.cost.Facts
---@param list scev.cost.Cases
---@return scev.cost.Facts
function guards.after(model, facts, list)
  local possible = {}
  for _, case in ipairs(list) do
    local known = #list > 1 and conditions.both(wrapping.plain(facts), model.assumptions)
    if not known or prove.possible(wrapping.plain(case), known) then
      possible[#possible + 1] = case
    end
  end
  local result = branches.both(facts, #possible == 1 and possible[1] or branches.shared(possible))
  if #possible == 2 and list.differs then
    result.differs = conditions.both(result.differs or {}, { list.differs })
  end
  return result
end

local guards_of = remembered(function(model, block)
  local sources = flow.sources(block)
  local facts = block.dominator and guards.at(model, block.dominator) or NOTHING
  local from = #sources == 1 and #sources[1].successors > 1 and sources[1]
  local tested = from and model.flow:value(from.terminator).operands[1]
  if
    not (from and relevance.is_readable(model, tested) and relevance.is_pertinent(model, tested))
  then
    return facts
  end
  local list = branches.edge(model, from, block)
  if not from.loop and list[1] and list[1][1] and prove.is_curved(list[1][1]) then
    return facts
  end
  facts = guards.after(model, facts, list)
  local function nearest(all)
    return { table.unpack(all, math.max(1, #all - MOST_GUARDS + 1)) }
  end
  local kept = nearest(facts)
  kept.signs, kept.limits, kept.differs =
    nearest(facts.signs), nearest(facts.limits), nearest(facts.differs or {})
  return kept
end)

---What the branches that dominate a block say when it starts.
---@param model scev.cost.Model
---@param block scev.cost.Block
---@return scev.cost.Facts
function guards.at(model, block)
  local chain = { block }
  while #chain < 4 * MOST_GUARDS and chain[#chain].dominator and not model.guarded[chain[#chain]] do
    chain[#chain + 1] = chain[#chain].dominator
  end
  for index = #chain, 1, -1 do
    local known = model.guarded[chain[index]]
    model.guarded[chain[index]] = known
      or index == 4 * MOST_GUARDS and NOTHING
      or guards_of(model, chain[index])
  end
  return model.guarded[block] or NOTHING
end

---The facts, and the sign of each value that a guard showed not to be 0, where they give it.
---@param facts scev.formula.Conditions
---@param gaps scev.formula.Polynomial[]
---@return scev.formula.Conditions
function guards.sharpened(facts, gaps)
  for _, gap in ipairs(gaps) do
    local size = prove.holds(facts, gap) and gap or prove.holds(facts, -gap) and -gap
    facts = size and conditions.join(facts, { size - 1 }) or facts
  end
  return facts
end

---What is known whenever a backedge is taken.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.cost.Facts
function guards.on_backedge(model, loop)
  local last = flow.common_dominator(loop.latches)
  local facts = guards.at(model, last)
  return #loop.latches == 1 and guards.after(model, facts, branches.edge(model, last, loop.header))
    or facts
end

return guards
