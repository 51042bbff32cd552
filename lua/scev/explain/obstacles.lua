-- Why a loop has no exact count: the recorded obstacle, followed to the instruction behind it, and
-- what would remove it.

local names = require "scev.explain.names"
local phrase = require "scev.render.phrase"
local steps = require "scev.explain.steps"

local obstacles = {}

---@class (private) scev.explain.Reason
---@field rule string
---@field cause string one of those in docs/explanations.md; "general" if it only names the exit
---@field line scev.render.Phrase
---@field remedy? scev.render.Phrase
---@field place? scev.Instruction

-- The instructions that are searched for what a value comes from.
local MAX_SEARCH = 64

---@param instruction scev.Instruction
---@return scev.render.Phrase
local function name_of(instruction)
  return phrase.mark("name", instruction.name)
end

---@param instruction scev.Instruction?
---@param loop scev.Loop
---@return boolean
local function is_inside(instruction, loop)
  local own = instruction and instruction.loop and loop.context:find_loop(instruction.loop)
  return own and loop:contains(own) or false
end

---The nearest instruction of the loop that passes a test, among a value and all that it is made of.
---@param start scev.Instruction
---@param loop scev.Loop
---@param test fun(instruction: scev.Instruction): any
---@return scev.Instruction?
local function search(start, loop, test)
  local values, queue, seen = names.program(loop.context).values, { start }, { [start.name] = true }
  for _, instruction in ipairs(queue) do
    if test(instruction) then
      return instruction
    end
    for _, operand in ipairs(instruction.operands) do
      if #queue < MAX_SEARCH and not seen[operand] and is_inside(values[operand], loop) then
        seen[operand], queue[#queue + 1] = true, values[operand]
      end
    end
  end
end

---@param load scev.Instruction
---@param loop scev.Loop
---@return string cause
---@return scev.render.Phrase what follows "which"
---@return string remedy
local function about_load(load, loop)
  local address = loop.context:operand(load, 1)
  local pointer = names.program(loop.context).values[load.operands[1]]
  local function is_itself(instruction)
    return instruction.name == load.name
  end
  if load.text:find "= load atomic " or load.text:find "= load volatile " then
    return "shared memory",
      phrase.of "is loaded from memory that something outside the program's flow may change",
      "Only a limit on the number of attempts would bound the loop."
  elseif address and address:disposition(loop) == "invariant" then
    return "reloaded",
      phrase.of("is loaded from {1} again on every iteration, and may have changed", address),
      "If the loop does not change it, read it into a variable before the loop."
  elseif is_inside(pointer, loop) and search(pointer, loop, is_itself) then
    return "linked data",
      phrase.of "is loaded from an address that an earlier such load gave, as in a linked list",
      "Keep the length beside the data, and count up to that."
  end
  return "data",
    phrase.of("is loaded from {1}, so the data in memory decide", address or load.operands[1]),
    "A count needs a test of a counter against a length."
end

---@param call scev.Instruction
---@return string cause
---@return scev.render.Phrase
---@return string remedy
local function about_call(call)
  local callee = call.operands[#call.operands]
  local what = callee:find "^@" and phrase.mark("name", callee) or "a call through a pointer"
  return "call",
    phrase.of(
      "is the result of {1}, and may differ from call to call",
      callee:find "^[@%%]" and what or "inline assembly"
    ),
    "If it is always the same, make the call before the loop; otherwise inlining may show its formula."
end

---@param instruction scev.Instruction
---@return string cause
---@return scev.render.Phrase
---@return string remedy
local function about_floats(instruction)
  return "floating point",
    phrase.of(
      "comes from floating-point numbers ({1}), and only integers have formulas",
      instruction.opcode
    ),
    "Count with an integer, and compute the floating-point value from it."
end

---@param instruction scev.Instruction
---@return string cause
---@return scev.render.Phrase
---@return string remedy
local function about_atomic(instruction)
  return "shared memory",
    phrase.of("is read by {1} from memory that other threads may change", instruction.opcode),
    "Only a limit on the number of attempts would bound the loop."
end

-- The instructions that bring something into a loop which no formula could describe.
local SOURCES = {
  load = about_load,
  call = about_call,
  invoke = about_call,
  callbr = about_call,
  fcmp = about_floats,
  fptosi = about_floats,
  fptoui = about_floats,
  cmpxchg = about_atomic,
  atomicrmw = about_atomic,
}

---Intrinsics compute from their operands, as other instructions do.
---@param instruction scev.Instruction
---@return boolean
local function is_source(instruction)
  return SOURCES[instruction.opcode] ~= nil
    and not (
      instruction.opcode == "call" and instruction.operands[#instruction.operands]:find "^@llvm%."
    )
end

---@param instruction scev.Instruction
---@return boolean
local function is_choice(instruction)
  return instruction.opcode == "select"
    or instruction.opcode == "phi" and instruction.block ~= instruction.loop
end

---@param value scev.Instruction
---@param next_value scev.Expr? of a phi in the header
---@param loop scev.Loop
---@return string cause
---@return scev.render.Phrase
---@return string remedy
local function about_computed(value, next_value, loop)
  local regular = "A count needs a variable that gains the same amount on every iteration."
  local choice = next_value and next_value.definition or value
  if value.opcode == "phi" and value.block == value.loop and value.loop ~= loop.name then
    return "inner loop",
      phrase.of("is whatever the inner loop {1} leaves in it", phrase.mark("loop", value.loop)),
      "That needs a count for the inner loop, and a regular step there."
  elseif is_choice(choice) then
    local how = choice == value and phrase.of "is"
      or phrase.of("becomes {1}, and that is", name_of(choice))
    return "path",
      phrase.of("{1} one value or another, by the path taken through the loop", how),
      regular
  elseif next_value then
    return "irregular step",
      phrase.of(
        "becomes {1} on each iteration: that is no fixed step, nor another known progression",
        next_value
      ),
      regular
  elseif value.opcode == "phi" then
    return "path", phrase.of "gets different next values on the loop's backedges", regular
  end
  local operation = value.opcode == "call" and value.operands[#value.operands] or value.opcode
  return "operation",
    phrase.of(
      "is computed by {1} from what changes in the loop, and has no formula",
      phrase.mark("code", operation)
    ),
    regular
end

---A value that changes in the loop, and has no recurrence.
---@param step scev.Step
---@param loop scev.Loop
---@param reason scev.explain.Reason
---@param exit string? its block
local function explain_value(step, loop, reason, exit)
  local value = step.subject.definition
  if not value or not value.opcode then
    return
  end
  local source = search(value, loop, is_source)
  local cause, what, remedy
  if source then
    cause, what, remedy = SOURCES[source.opcode](source, loop)
    if source.name ~= value.name then
      what = phrase.of(
        "{1} {2}; that {3}",
        value.opcode == "phi" and "changes with" or "comes from",
        name_of(source),
        what
      )
    end
  else
    cause, what, remedy = about_computed(value, step.detail, loop)
  end
  reason.cause, reason.remedy, reason.place = cause, phrase.of(remedy), source or value
  reason.line = phrase.of(
    "The exit{1} depends on {2}, which {3}.",
    exit and phrase.of(" from {1}", phrase.mark("name", exit)) or "",
    name_of(value),
    what
  )
end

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
  switch = { "switch", "leaves the loop on cases that make no single test" },
  indirectbr = { "computed jump", "jumps to an address that is known only when it runs" },
  callbr = { "computed jump", "may jump out of the loop from inline assembly" },
}

-- The causes of the obstacles whose own sentences say enough.
local CAUSES = {
  ["count.undeclared"] = "undeclared",
  ["unknown.direction"] = "direction",
  ["unknown.inner-loop"] = "inner loop",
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
      "Both {1} and {2} move, and nothing shows when, or whether, one reaches the other.",
      moving[1],
      moving[2]
    )
    reason.remedy =
      phrase.of "A count needs a bound that stays fixed, or a gap that closes with no wrap."
  elseif #moving == 1 and (moving[1].degree or 0) > 1 then
    reason.cause = "polynomial"
    reason.line = phrase.of(
      "{1} is a polynomial of degree {2} in the iteration number, and no formula says when it first passes the test.",
      moving[1],
      moving[1].degree
    )
    reason.remedy =
      phrase.of "A count needs a variable that gains the same amount on every iteration."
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
    line = steps.sentence(step, steps.reading(exit.stay), brief),
    place = place,
  }
  local counter, bound = narrow_counter(exit.stay, loop)
  if rule == "unknown.opaque" or rule == "unknown.variable" then
    explain_value(step, loop, reason, exit.block)
  elseif counter and bound and rule ~= "unknown.never" and bound.kind ~= "constant" then
    reason.cause = "wrap"
    reason.line = phrase.of(
      "{1} is {2} bits and {3} is {4}, so {1} may wrap before it reaches {3}.",
      counter,
      counter.width,
      bound,
      bound.width
    )
  elseif rule == "unknown.comparison" then
    explain_comparison(step.subject, loop, reason)
  elseif rule == "unknown.skipped-exit" then
    reason.remedy =
      phrase.of "Some path through the loop goes round its test; make the test on every path."
  elseif rule == "unknown.not-a-test" and place and NOT_TESTS[place.opcode] then
    reason.cause = NOT_TESTS[place.opcode][1]
    reason.line = phrase.of(
      "The {1} in {2} {3}.",
      place.opcode,
      phrase.mark("name", place.block),
      NOT_TESTS[place.opcode][2]
    )
  elseif reason.cause == "limit" then
    reason.remedy = phrase.of("A higher {1} may give a count.", rule:match "%.(.*)")
  end
  return reason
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
