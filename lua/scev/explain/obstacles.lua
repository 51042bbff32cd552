-- Why a loop has no exact count: the recorded obstacle, followed to the instruction behind it, and
-- what would remove it.

local phrase = require "scev.render.phrase"
local sources = require "scev.explain.sources"
local steps = require "scev.explain.steps"

local obstacles = {}

---@class (private) scev.explain.Reason
---@field rule string
---@field cause string one of those in docs/explanations.md; "general" if it only names the exit
---@field line scev.render.Phrase
---@field remedy? scev.render.Phrase
---@field place? scev.Instruction

---The counter and the bound of a test that extends the one to compare it with the other.
---@param stay scev.Expr?
---@param loop scev.Loop
---@return scev.Expr? counter
---@return scev.Expr? bound
local function narrow_counter(stay, loop)
  local sides = stay and stay.kind == "compare" and stay.operands or {}
  for index, side in ipairs(sides) do
    local counter, bound = side.kind:find "ext$" and side.operands[1], sides[3 - index]
    if
      counter
      and counter.degree == 1
      and counter.loop == loop
      and bound:disposition(loop) == "invariant"
    then
      return counter, bound
    end
  end
end

local NOT_TESTS = {
  invoke = { "exception", "may throw an exception, which leaves the loop" },
  switch = { "switch", "leaves the loop in several cases, which do not make one condition" },
  indirectbr = { "computed jump", "jumps to an address that is known only when it runs" },
  callbr = { "computed jump", "may jump out of the loop from inline assembly" },
}

-- The causes of the obstacles whose own sentences say enough.
local CAUSES = {
  ["count.undeclared"] = "undeclared",
  ["unknown.direction"] = "direction",
  ["unknown.inner-loop"] = "inner loop",
  ["unknown.linear-wraps"] = "wrap",
  ["unknown.may-not-end"] = "may not end",
  ["unknown.may-wrap"] = "wrap",
  ["unknown.narrow-counter"] = "wrap",
  ["unknown.never"] = "endless",
  ["unknown.no-exit"] = "endless",
  ["unknown.not-lasting"] = "compound test",
  ["unknown.opaque"] = "operation",
  ["unknown.poison-step"] = "poison",
  ["unknown.product-wraps"] = "wrap",
  ["unknown.skipped-exit"] = "skipped exit",
  ["unknown.square-wraps"] = "wrap",
  ["unknown.variable"] = "irregular step",
  ["unknown.wraps-back"] = "wrap",
}

-- What does not keep a recurrence's steps equal.
local UNEVEN = {
  udiv = "a division, which rounds",
  zext = "an extension, which jumps where it wraps",
  sext = "an extension, which jumps where it wraps",
}

---@param side scev.Expr of a comparison
---@param loop scev.Loop
---@param reason scev.explain.Reason
local function explain_uneven(side, loop, reason)
  for e in side:walk() do
    local counter = UNEVEN[e.kind] and e.operands[1]
    if counter and counter.degree and counter.loop == loop then
      reason.cause = "uneven"
      reason.line = phrase.of(
        "No constant step was found for {1}, since {2} goes through {3}.",
        side,
        counter,
        UNEVEN[e.kind]
      )
      reason.remedy = phrase.of("Compare {1} itself with a bound.", counter)
      return
    end
  end
end

---What about a comparison keeps every method from solving it.
---@param test scev.Expr
---@param loop scev.Loop
---@param reason scev.explain.Reason
local function explain_comparison(test, loop, reason)
  local moving = {}
  for _, side in ipairs(test.kind == "compare" and test.operands or {}) do
    moving[#moving + 1] = side:disposition(loop) ~= "invariant" and side or nil
  end
  if #moving == 2 then
    reason.cause = "moving bound"
    reason.line = phrase.of(
      "Both {1} and {2} change, and it is not known whether or when they meet.",
      moving[1],
      moving[2]
    )
    reason.remedy =
      phrase.of "A count needs a loop-invariant bound, or a gap that shrinks and never wraps."
  elseif #moving == 1 and (moving[1].degree or 0) > 1 then
    reason.cause = "polynomial"
    reason.line = phrase.of(
      "{1} is a polynomial of degree {2} in the iteration number, and no "
        .. "formula says when it first passes the test.",
      moving[1],
      moving[1].degree
    )
    reason.remedy = phrase.of "A count needs an induction variable with a loop-invariant step."
  elseif #moving == 1 then
    explain_uneven(moving[1], loop, reason)
  end
end

---Says first what about the counter keeps it from its bound, where the test shows that.
---@param exit scev.Count
---@param reason scev.explain.Reason
---@param brief boolean?
local function explain_missed_bound(exit, reason, brief)
  local counter, bound = narrow_counter(exit.stay, exit.loop)
  local sides = exit.stay and exit.stay.comparison == "ne" and exit.stay.operands
  local left, right = sides and sides[1]:stride(exit.loop), sides and sides[2]:stride(exit.loop)
  local stride = left and right and left - right
  if counter and bound and counter.step.value and bound.kind ~= "constant" then
    local line = phrase.of(
      "{1} is {2} bits and {3} is {4}, so {1} may wrap before it reaches {3}.",
      counter,
      counter.width,
      bound,
      bound.width
    )
    reason.cause, reason.line = "wrap", brief and line or phrase.join({ line, reason.line }, " ")
  elseif
    sides
    and stride
    and math.type(stride.value) == "integer"
    and stride.value % 2 == 0
    and stride.value ~= 0
  then
    reason.line = phrase.of(
      "The gap between {1} and {2} changes in steps of {3}, so it may pass over 0. {4}",
      sides[1],
      sides[2],
      math.abs(stride.value --[[@as integer]]),
      reason.line
    )
    reason.remedy = phrase.of "A test with < or > in place of != cannot be stepped over."
  end
end

---@param exit scev.Count of one exit, or of a loop that has none to blame
---@param brief boolean? whether to leave out the count that would follow, as it is told elsewhere
---@return scev.explain.Reason
function obstacles.reason(exit, brief)
  local step, loop = exit.obstacle, exit.loop
  if not step then
    return {
      rule = "unknown",
      cause = "general",
      line = phrase.of "No method here counts the iterations until this exit is taken.",
    }
  end
  local rule, place = step.rule, step.place
  ---@type scev.explain.Reason
  local reason = {
    rule = rule,
    cause = CAUSES[rule] or rule:find "^limit%." and "limit" or "general",
    line = steps.sentence(
      step,
      { context = exit.context, reading = steps.reading(exit.stay), brief = brief }
    ),
    place = place,
  }
  if rule == "unknown.opaque" or rule == "unknown.variable" then
    sources.explain(step, loop, reason, exit.block)
  elseif rule == "unknown.may-not-end" or rule == "unknown.narrow-counter" then
    explain_missed_bound(exit, reason, brief)
  elseif rule == "unknown.comparison" then
    explain_comparison(step.subject, loop, reason)
  elseif rule == "unknown.inner-loop" then
    reason.remedy =
      phrase.of("A count for {1} would give that value.", phrase.loop(step.subject.loop))
  elseif rule == "unknown.skipped-exit" then
    reason.remedy =
      phrase.of "Some path through the loop avoids this test. Make the test on every path."
  elseif rule == "unknown.not-a-test" and place and NOT_TESTS[place.opcode] then
    local cause, what = table.unpack(NOT_TESTS[place.opcode])
    local opcode = place.source and place.opcode == "invoke" and "call" or place.opcode
    local template = place.source and "The {1} at {2} {3}." or "The {1} in {2} {3}."
    reason.cause, reason.line =
      cause, phrase.of(template, opcode, phrase.block(exit.context, place), what)
  elseif reason.cause == "limit" then
    reason.remedy = phrase.of("A higher {1} may give a count.", rule:match "%.(.*)")
  end
  return reason
end

---Whether the value that stands in an exit's way comes from memory or from a call.
---@param exit scev.Count whose obstacle is such a value
---@return boolean
function obstacles.reads_data(exit)
  local value = assert(exit.obstacle).subject.definition
  return not (value and value.opcode) or sources.origin(value, exit.loop) ~= nil
end

---What is said of a loop that can end only by undefined behaviour.
---@param count scev.Count
---@return scev.render.Phrase
function obstacles.only_overflow(count)
  local words = phrase.mark("doubt", "can end only by overflow")
  local stay = #count.exits == 1 and count.exits[1].stay
  local sides = stay and stay.comparison == "ne" and stay.operands or {}
  for index, counter in ipairs(sides) do
    local bound = sides[3 - index]
    if
      counter.degree == 1
      and counter.loop == count.loop
      and bound:disposition(count.loop) == "invariant"
    then
      local gap = not counter:base() and (bound - counter.start).value
      local is_ahead = math.type(gap) == "integer"
        and math.type(counter.step.value) == "integer"
        and (gap < 0) == (counter.step.value < 0)
      local how = is_ahead and "steps over" or "never meets"
      return phrase.of("{1}, which is undefined: {2} {3} {4}", words, counter, how, bound)
    end
  end
  return phrase.of("{1}, which is undefined", words)
end

---The exits that keep a count from being exact; or the count itself, if it is none of them alone.
---@param count scev.Count
---@return scev.Count[]
function obstacles.culprits(count)
  local culprits = {}
  for _, exit in ipairs(not count.exact and count.exits or {}) do
    culprits[#culprits + 1] = not exit.exact and not exit.never and exit or nil
  end
  return (count.exact or #culprits > 0) and culprits or { count }
end

---The count under run-time predicates, if those give an exact one.
---@param count scev.Count
---@return scev.Count?
function obstacles.predicated(count)
  local stays = {}
  for _, exit in ipairs(count.exits or { count }) do
    stays[#stays + 1] = not exit.block and exit.stay or nil
  end
  local options, loop = { assume = true }, count.loop
  local better = #stays > 0 and loop:solve(stays, options) or loop:count(options)
  for _, exit in ipairs(count.block and better.exits or {}) do
    better = exit.block == count.block and exit or better
  end
  return not count.exact and better.exact and #better.predicates > 0 and better or nil
end

return obstacles
