-- How a value got its expression, how a condition was proved, and what a fold went through.

local arguments = require "scev.arguments"
local names = require "scev.explain.names"
local outline = require "scev.render.outline"
local phrase = require "scev.render.phrase"
local steps = require "scev.explain.steps"

local explain = {}

-- The instructions that one value's explanation follows, nearest first.
local MAX_VALUES = 24

---Tells how an instruction got its expression, and under that how its operands got theirs.
---@param teller scev.explain.Teller
---@param start scev.Instruction
---@param root scev.render.Node
function explain.tell_value(teller, start, root)
  local analysis = teller.context --[[@as scev.Analysis]]
  local values = names.program(analysis).values
  local queue, seen = { { start, root } }, { [start.name] = true }
  for _, entry in ipairs(queue) do
    local instruction, parent = entry[1], entry[2]
    local step, before = analysis:expr(instruction) and analysis:derivation(instruction), #parent
    teller:tell(step, parent)
    local followed = #parent > before and step and step.rule == "value.operation"
    for _, operand in ipairs(followed and instruction.operands or {}) do
      if values[operand] and not seen[operand] and #queue < MAX_VALUES then
        seen[operand], queue[#queue + 1] = true, { values[operand], parent[before + 1] }
      end
    end
  end
end

---@param analysis scev.Analysis
---@param value scev.Value
---@param options table
---@return scev.render.Node
function explain.node(analysis, value, options)
  local instruction, e = analysis:value(value), analysis:expr(value)
  if not e then
    return arguments.wrong("value", "it is neither an integer nor a pointer")
  end
  local name = phrase.value(analysis, instruction)
  local root =
    { line = phrase.of("{1} is {2}.", name, phrase.math(e, { expand = true, flags = true })) }
  local condition = instruction.type == "i1" and analysis:condition(instruction)
  if e.name == instruction.name and condition and not condition:contains(e) then
    root.line = phrase.of("{1} says that {2}.", name, condition)
    root.notes = { steps.note(analysis, instruction) }
    return root
  elseif e.name == instruction.name then
    root.line = phrase.of(
      instruction.opcode and "No formula was found for {1}."
        or "{1} is an argument, so it is its own expression.",
      name
    )
  end
  if instruction.opcode then
    explain.tell_value(
      steps.teller(analysis, { all = options.all, folds = true }),
      instruction,
      root
    )
  end
  return root
end

---@param view scev.View
---@param condition scev.Expr
---@param options table
---@return scev.Figure
local function why_condition(view, condition, options)
  local verdict, proof = view:proof(condition)
  local template = verdict and "{1} holds."
    or verdict == false and "{1} is false."
    or "{1} is neither proved nor refuted by what is known here."
  local root, teller =
    { line = phrase.of(template, condition) }, steps.teller(view.context, options)
  for _, step in ipairs(verdict ~= nil and proof or {}) do
    teller:tell(step, root, step.rule == "prove.comparison")
  end
  return outline(root)
end

---@param self scev.View|scev.Function
---@param subject scev.Value|scev.Expr
---@param options? scev.WhyOptions
---@return scev.Figure
function explain.why(self, subject, options)
  local class =
    arguments.check("self", self, "scev.Function", "scev.Analysis", "scev.Context", "scev.View")
  options = arguments.options(options, "all: boolean")
  local view = class == "scev.Function" and self:analysis() or self --[[@as scev.View]]
  if type(subject) ~= "userdata" and (class == "scev.Function" or class == "scev.Analysis") then
    local analysis = view --[[@as scev.Analysis]]
    local found, problem = pcall(analysis.value, analysis, subject)
    if not found then
      arguments.wrong("value", arguments.reason(problem) or error(problem, 0))
    end
    return outline(explain.node(analysis, subject --[[@as scev.Value]], options))
  end
  arguments.related(view, "condition", subject, "scev.Expr")
  return why_condition(view, subject --[[@as scev.Expr]], options)
end

---@param self scev.Context
---@param work string|function
---@param options? scev.TraceOptions
---@return scev.Figure? trace
---@return string? message if the text is at fault
function explain.trace(self, work, options)
  arguments.check("self", self, "scev.Context", "scev.Analysis")
  local is_text = arguments.check("work", work, "string", "function") == "string"
  options = arguments.options(options, "all: boolean", "type")
  local recorded, result, message = self:record(is_text and function()
    return self:parse(work --[[@as string]], options.type)
  end or work --[[@as function]])
  if is_text and not result then
    return nil, message
  end
  local root = { line = phrase.of "These rules were used.", bare = true }
  if require("scev").type(result) == "scev.Expr" then
    root.line = phrase.of("The result is {1}.", phrase.math(result, { alias = false }))
  end
  local teller = steps.teller(self, { all = options.all, folds = true })
  for _, step in ipairs(recorded) do
    teller:tell(step, root, #recorded == 1)
  end
  root[1] = root[1] or { line = phrase.of "Only arithmetic on constants was needed." }
  return outline(root)
end

return explain
