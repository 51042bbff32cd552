-- `count:why()`: how a count was found, or what stood in its way.

local arguments = require "scev.arguments"
local obstacles = require "scev.explain.obstacles"
local outline = require "scev.render.outline"
local phrase = require "scev.render.phrase"
local quantities = require "scev.explain.quantities"
local runs = require "scev.explain.runs"
local source = require "scev.source"
local steps = require "scev.explain.steps"

local explain = {}

---The bounds of a count that say more than its exact value does.
---@param count scev.Count
---@return scev.render.Phrase?
local function bounds_of(count)
  local most, bound, parts = count.max, count.symbolic_max, {}
  parts[1] = not count.exact and bound and bound.kind ~= "constant" and phrase.unsigned(bound)
    or nil
  if most and not (count.exact and count.exact.kind == "constant") then
    parts[#parts + 1] = phrase.maximum(most)
  end
  if count.max_or_zero and most and not count.exact then
    return phrase.of("0 or {1}", phrase.maximum(most))
  end
  return #parts > 0 and phrase.of("at most {1}", phrase.join(parts, " and at most ")) or nil
end

---The steps below it count backedges, so it says how those relate to the runs of the body.
---@param count scev.Count of a loop that has a place in the source
---@return scev.render.Phrase
local function in_source(count)
  local answer, place =
    runs.of(count, true), phrase.line(count.context --[[@as scev.Analysis]], count.loop)
  if answer.is_known or answer.is_bounded then
    local template = count.exact
        and not count.until_undefined
        and not runs.are_backedges(count)
        and "The loop at {1} {2}. It takes one backedge fewer, and the steps count those."
      or answer.is_known and "The loop at {1} {2}."
      or "No count was found for the loop at {1}, but it {2}."
    return phrase.of(template, place, answer.line)
  end
  return phrase.of("No count was found for the loop at {1}.", place)
end

---@param count scev.Count
---@return scev.render.Phrase
local function headline(count)
  if
    count.exits
    and count.exits[1]
    and count.exits[1].block
    and source.place(count.loop)
    and #count.predicates == 0
  then
    return in_source(count)
  end
  local loop, bounds = phrase.mark("loop", count.loop.name), bounds_of(count)
  local line
  if count.never then
    line = phrase.of(count.exits and "{1} never ends" or "{1} is never left by this exit", loop)
  elseif count.exact then
    local once = count.exact.unsigned == 1
    line = phrase.of(
      "The backedge of {1} is taken {2}",
      loop,
      once and "once" or phrase.of("{1} times", phrase.unsigned(count.exact))
    )
  else
    line = phrase.of("The count of {1} is {2}", loop, phrase.mark("doubt", "not known"))
    line = bounds and phrase.of("{1}, but it is {2}", line, bounds) or line
  end
  line = #count.predicates > 0
      and phrase.of("{1}, if {2}", line, quantities.condition(count.predicate, count))
    or line
  return phrase.of(count.exits and "{1}." or "{1}, where no other exit is taken first.", line)
end

---@param reason scev.explain.Reason
---@param teller scev.explain.Teller
---@return scev.render.Node
local function reason_node(reason, teller)
  local node = { line = reason.line, rule = reason.rule, notes = { teller:note(reason.place) } }
  node[1] = reason.remedy and { line = reason.remedy }
  return node
end

---@param exit scev.Count
---@param step scev.Step?
---@param teller scev.explain.Teller
---@param root scev.render.Node
---@return scev.render.Node
local function exit_node(exit, step, teller, root)
  if not step or not step.subject and #step.premises == 0 then
    return root
  end
  teller.reading, teller.bounded = steps.reading(exit.stay), false
  local node = step.subject and teller:node(step, root) or root
  if exit.stay then
    teller:origins(exit.stay, exit.loop, node)
  end
  teller.bounded = not exit.exact
  -- Steps towards a count that was then given up explain nothing.
  for _, premise in ipairs((exit.max or teller.all) and step.premises or {}) do
    teller:tell(premise, node)
  end
  return node
end

---@param count scev.Count
---@param options? scev.WhyOptions
---@return scev.render.Node
function explain.node(count, options)
  local teller = steps.teller(count.context, arguments.options(options, "all: boolean"))
  local root, derivation, blamed =
    { line = headline(count), about = count.loop }, count:derivation(), false
  local exit_steps, better = {}, obstacles.predicated(count)
  for _, step in ipairs(count.exits and derivation and derivation.premises or { derivation }) do
    exit_steps[#exit_steps + 1] = step.rule == "count.exit" and step or nil
  end
  for index, exit in ipairs(count.exits or { count }) do
    local node = exit_node(exit, exit_steps[index], teller, root)
    if not count.exact and not exit.exact and (not exit.never or count.never) then
      node[#node + 1], blamed = reason_node(obstacles.reason(exit, better ~= nil), teller), true
    end
  end
  if derivation and #exit_steps > 1 and count.exact then
    teller:node(derivation, root)
  end
  for _, step in ipairs(count.exits and derivation and derivation.premises or {}) do
    teller:tell(step.rule ~= "count.exit" and step or nil, root)
  end
  if not count.exact and not blamed then
    root[#root + 1] = reason_node(obstacles.reason(count, better ~= nil), teller)
  elseif #root == 0 then
    root[1] = { line = phrase.of "The loop was declared with this count." }
  end
  root[#root + 1] = better
    and {
      line = phrase.of(
        "If {1}, the count is {2}. That can be tested before the loop.",
        quantities.condition(better.predicate, better),
        phrase.unsigned(better.exact)
      ),
    }
  return root
end

---@param self scev.Count
---@param options? scev.WhyOptions
---@return scev.Figure
function explain.why(self, options)
  arguments.check("self", self, "scev.Count")
  return outline(explain.node(self, options))
end

return explain
