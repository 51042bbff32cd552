-- A value that changes in a loop with no formula, followed to the instruction that it comes from.

local core = require "scev.core"
local names = require "scev.explain.names"
local phrase = require "scev.render.phrase"
local source = require "scev.source"
local styles = require "scev.render.styles"
local terms = require "scev.source.terms"

local sources = {}

-- The instructions that are searched for what a value comes from.
local MAX_SEARCH = 64

---@param analysis scev.Analysis
---@param name string in the IR
---@return scev.render.Phrase
local function function_name(analysis, name)
  local plain = source.function_name(analysis.func, name):gsub("^llvm%.(mem%a+).*", "%1")
  return (source.is_known(analysis) or "@" .. plain ~= name) and phrase.mark("source", plain)
    or phrase.mark("name", name)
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

---The first instruction of the loop that may change what a load or a call reads.
---@param reader scev.Instruction
---@param loop scev.Loop
---@return scev.render.Phrase?
local function writer_of(reader, loop)
  local analysis = loop.context --[[@as scev.Analysis]]
  local writers = analysis:writers(reader, loop)
  local writer = writers[1]
  for _, other in ipairs(writers) do
    writer = writer.operands[#writer.operands]:find "^@llvm%.lifetime" and other or writer
  end
  if not writer then
    return nil
  end
  local callee = writer.operands[#writer.operands]
  local what = writer.opcode == "store"
      and phrase.of("the store to {1}", phrase.mark("source", source.access(analysis, writer)))
    or writer.opcode ~= "call" and writer.opcode ~= "invoke" and phrase.of "the atomic access"
    or callee:find "^@" and phrase.of("the call of {1}", function_name(analysis, callee))
    or phrase.of "the call"
  return phrase.of(
    writer.source and "{1} at {2}" or "{1} in {2}",
    what,
    phrase.block(analysis, writer)
  )
end

---"is read from a[i]", without the place where the value is called after it anyway.
---@param load scev.Instruction
---@param analysis scev.Analysis
---@return scev.render.Phrase
local function is_read(load, analysis)
  if not source.is_known(analysis) then
    return phrase.of("is loaded from {1}", analysis:operand(load, 1) or load.operands[1])
  end
  local object = source.access(analysis, load)
  return object == source.name(analysis, load) and phrase.of "is read"
    or phrase.of("is read from {1}", phrase.mark("source", object))
end

---Whether a load gives the next value of a variable in memory that its address is based on.
---@param address scev.Expr?
---@param load scev.Instruction
---@return boolean
local function is_next(address, load)
  local base = address and address:base()
  local phi = base and base.definition
  for _, operand in ipairs(phi and phi.opcode == "phi" and phi.operands or {}) do
    if operand == load.name then
      return true
    end
  end
  return false
end

---@param load scev.Instruction
---@param loop scev.Loop
---@return string cause
---@return scev.render.Phrase what follows "which"
---@return string remedy
local function about_load(load, loop)
  local analysis = loop.context --[[@as scev.Analysis]]
  local address = analysis:operand(load, 1)
  local pointer = names.program(analysis).values[load.operands[1]]
  local function is_itself(instruction)
    return instruction.name == load.name
  end
  if load.text:find "= load atomic " or load.text:find "= load volatile " then
    return "shared memory",
      phrase.of "is volatile or atomic, so something outside the loop may change it",
      "Only a limit on the number of attempts would bound the loop."
  elseif address and address:disposition(loop) == "invariant" then
    local writer = writer_of(load, loop)
    return "reloaded",
      writer and phrase.of(
        "{1} again on every iteration, and {2} may change it",
        is_read(load, analysis),
        writer
      ) or phrase.of(
        "{1} again on every iteration, and may have changed",
        is_read(load, analysis)
      ),
      "If the loop does not change it, read it into a variable before the loop."
  elseif
    is_inside(pointer, loop) and search(pointer, loop, is_itself) or is_next(address, load)
  then
    return "linked data",
      phrase.of "is loaded from an address that depends on the load before, as in a linked list",
      "Keep the length beside the data, and count up to that."
  end
  local is_evident = source.name(analysis, load) == source.access(analysis, load)
  return "data",
    is_evident and source.is_known(analysis) and phrase.of "is data in memory" or phrase.of(
      "{1}, so the data in memory decide",
      is_read(load, analysis)
    ),
    "A count needs a test of an induction variable against a length."
end

---@param call scev.Instruction
---@param loop scev.Loop
---@return string cause
---@return scev.render.Phrase
---@return string remedy
local function about_call(call, loop)
  local analysis, callee = loop.context, call.operands[#call.operands]
  ---@cast analysis scev.Analysis
  local what = callee:find "^@" and function_name(analysis, callee)
    or callee:find "^%%" and "a call through a pointer"
    or "inline assembly"
  local is_evident = source.is_known(analysis) and source.name(analysis, call):find "%)$"
  local line = is_evident and phrase.of "may differ from call to call"
    or phrase.of("is the result of {1}, and may differ from call to call", what)
  local writer = not analysis:effects(call).writes and writer_of(call, loop)
  return "call",
    writer and phrase.of("{1}, since {2} may change what it reads", line, writer) or line,
    "If it is always the same, make the call before the loop; "
      .. "otherwise inlining may show its formula."
end

---@return string cause
---@return scev.render.Phrase
---@return string remedy
local function about_floats()
  return "floating point",
    phrase.of "is computed from floating-point numbers, for which no formula was found",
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
  local regular = "A count needs an induction variable with a loop-invariant step."
  local choice = next_value and next_value.definition or value
  if value.opcode == "phi" and value.block == value.loop and value.loop ~= loop.name then
    return "inner loop",
      phrase.of(
        "is whatever an inner loop, {1}, leaves in it",
        phrase.loop(assert(loop.context:find_loop(value.loop)))
      ),
      "That needs a count for the inner loop, and a regular step there."
  elseif is_choice(choice) then
    local is_same = choice == value or source.is_known(loop.context)
    local how = is_same and phrase.of(choice == value and "is" or "becomes")
      or phrase.of("becomes {1}, and that is", phrase.value(loop.context, choice))
    return "path",
      phrase.of("{1} one value or another, by the path taken through the loop", how),
      regular
  elseif next_value then
    local text = next_value.name
      and source.computation(loop.context --[[@as scev.Analysis]], next_value.name)
    return "irregular step",
      phrase.of(
        "becomes {1} on each iteration, and no formula was found for that",
        text and phrase.mark("source", text) or next_value
      ),
      regular
  elseif value.opcode == "phi" then
    return "path", phrase.of "gets different next values on the loop's backedges", regular
  end
  local operation = value.opcode == "call" and value.operands[#value.operands] or value.opcode
  local is_moving = search(value, loop, is_phi)
  local remedy = is_moving and regular
    or "If its operands do not change, compute it before the loop."
  if source.is_known(loop.context) then
    return "operation", phrase.of "is computed in the loop, and no formula was found for it", remedy
  end
  local how = is_moving and "on values that change in the loop" or "inside the loop"
  return "operation",
    phrase.of("is the result of '{1}' {2}, and has no formula", operation, how),
    remedy
end

---The function of a library that the user called, and in which an instruction lies.
---@param instruction scev.Instruction
---@param analysis scev.Context
---@return string?
local function library_behind(instruction, analysis)
  local chain = SOURCES[instruction.opcode] and source.chain(instruction, analysis) or {}
  for index = 2, #chain do
    if chain[index - 1].library and not chain[index].library then
      return chain[index - 1].qualified
    end
  end
end

---The nearest load, call or other instruction with no formula that a value comes from.
---@param value scev.Instruction
---@param loop scev.Loop
---@return scev.Instruction?
function sources.origin(value, loop)
  return search(value, loop, is_source)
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
  local analysis, origin = loop.context, sources.origin(value, loop)
  local name = phrase.value(analysis, value)
  local term = source.term(analysis --[[@as scev.Analysis]], value)
  local cause, what, remedy
  if origin then
    cause, what, remedy = SOURCES[origin.opcode](origin, loop)
    local other = phrase.value(analysis, origin)
    if cause == "linked data" and source.is_known(analysis) then
      local link = phrase.mark("source", source.access(analysis --[[@as scev.Analysis]], origin))
      what = phrase.of("follows {1}, as in a linked list", link)
    elseif other[1].text ~= name[1].text then
      local verb = value.opcode == "phi" and "changes with" or "comes from"
      what = phrase.of("{1} {2}; that {3}", verb, other, what)
    end
  else
    cause, what, remedy = about_computed(value, step.detail, loop)
  end
  local test = exit
    and source.is_known(analysis)
    and core.terminator(analysis --[[@as scev.Analysis]], exit)
  local subject = test
      and test.source
      and phrase.of("The test at {1}", phrase.block(analysis, test))
    or exit and not test and phrase.of("The exit from {1}", phrase.mark("name", exit))
    or "The exit"
  reason.cause, reason.remedy, reason.place = cause, phrase.of(remedy), origin or value
  local template = term.is_made_up and not term.is_cursor and "{1} depends on a value that {3}."
    or "{1} depends on {2}, which {3}."
  reason.line = phrase.of(template, subject, name, what)
  local callee = library_behind(reason.place, analysis)
  if callee and terms.is_internal(phrase.write(reason.line, styles.plain)) then
    reason.line =
      phrase.of("{1} depends on what {2} keeps in memory.", subject, phrase.mark("source", callee))
    reason.remedy = nil
  end
end

return sources
