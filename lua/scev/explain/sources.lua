-- A value that changes in a loop with no formula, followed to the instruction that it comes from.

local names = require "scev.explain.names"
local phrase = require "scev.render.phrase"

local sources = {}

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
  local analysis = loop.context --[[@as scev.Analysis]]
  local address = analysis:operand(load, 1)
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
      phrase.of "is loaded from an address that depends on the load before, as in a linked list",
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
    "If it is always the same, make the call before the loop; "
      .. "otherwise inlining may show its formula."
end

---@param instruction scev.Instruction
---@return string cause
---@return scev.render.Phrase
---@return string remedy
local function about_floats(instruction)
  return "floating point",
    phrase.of(
      "is computed by {1} from floating-point numbers, and only integers have formulas",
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

---@param instruction scev.Instruction
---@return boolean
local function is_phi(instruction)
  return instruction.opcode == "phi"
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
  if not search(value, loop, is_phi) then
    return "operation",
      phrase.of("is the result of '{1}' inside the loop, and has no formula", operation),
      "If its operands do not change, compute it before the loop."
  end
  return "operation",
    phrase.of(
      "is the result of '{1}' on values that change in the loop, and has no formula",
      operation
    ),
    regular
end

---A value that changes in the loop, and has no recurrence.
---@param step scev.Step
---@param loop scev.Loop
---@param reason scev.explain.Reason
---@param exit string? its block
function sources.explain(step, loop, reason, exit)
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

return sources
