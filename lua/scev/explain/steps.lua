-- Recorded steps as sentences, without the arithmetic that a reader would do in passing.

local names = require "scev.explain.names"
local phrase = require "scev.render.phrase"
local source = require "scev.source"
local styles = require "scev.render.styles"
local wording = require "scev.explain.wording"

local steps = {}

---@class (private) scev.explain.Manner
---@field context scev.Context
---@field reading? scev.Reading of constants
---@field bounded? boolean whether the counts in a step may be only maxima
---@field brief? boolean whether only the first of several sentences is given

---Where an instruction is, with its line of the source or else its text without metadata.
---@param context scev.Context
---@param instruction scev.Instruction
---@return scev.render.Note
function steps.note(context, instruction)
  local analysis = context --[[@as scev.Analysis]]
  local place = source.place(instruction, analysis)
  local text = source.was_given(context) and source.quote(place, analysis.func.module)
    or (instruction.text or instruction.name):gsub(", ![%w_.]+ !%d+", ""):gsub("%s*\n%s*", " ")
  -- Among lines of the source, a bare number would be taken for one of them.
  local label = place and source.where(instruction, analysis)
    or (source.is_known(context) and "IR line " or "line ") .. instruction.line
  return { label = phrase.mark("faint", label), line = phrase.mark("code", text) }
end

---@param context scev.Context
---@param instruction scev.Instruction
---@return scev.render.Phrase
function steps.place(context, instruction)
  if instruction.name then
    return phrase.value(context, instruction)
  end
  local kind = instruction.opcode == "br" and "branch" or instruction.opcode
  local template = instruction.source and "the {1} at {2}" or "the {1} in {2}"
  return phrase.of(template, kind, phrase.block(context, instruction))
end

---How the constants in the steps about an exit are best read: as its test reads them.
---@param stay scev.Expr?
---@return scev.Reading?
function steps.reading(stay)
  while stay and stay.kind:find "^a[ln]" do
    stay = stay.operands[1]
  end
  return stay and (stay.comparison or ""):find "^u" and "unsigned" or nil
end

---@param step scev.Step
---@return boolean
local function is_fold(step)
  return step.subject ~= nil and step.result ~= nil and not step.sentence:find "{"
end

---@param step scev.Step
---@return boolean
function steps.gives_flags(step)
  return (step.rule:find "^flag%." or step.rule:find "^no%-wrap%.") ~= nil
end

-- The rules whose `detail` is a number of iterations.
local COUNTING =
  { ["no-wrap.maximum"] = true, ["no-wrap.turn"] = true, ["scope.last-value"] = true }

---@param step scev.Step
---@param key string
---@param manner scev.explain.Manner
---@return scev.render.Phrase?
local function part(step, key, manner)
  local e = step[key]
  if not e then
    return nil
  elseif
    key == "result" and (step.rule:find "^count%." or step.rule:find "^unknown%.")
    or key == "detail" and COUNTING[step.rule]
  then
    return phrase.of(manner.bounded and "at most {1}" or "{1}", phrase.unsigned(e))
  end
  -- A value is not explained by its own name.
  if key == "result" and e.kind == "rec" then
    return phrase.math(e, { expand = true })
  end
  return phrase.math(e, { reading = manner.reading, flags = false })
end

---@param template string
---@param parts table<string, scev.render.Part>
---@param place scev.Instruction?
---@param brief boolean?
---@return string
local function without_missing(template, parts, place, brief)
  if place then
    template =
      template:gsub("exit at {place}", place.source and "exit at {block}" or "exit from {block}")
  else
    template = template:gsub(" at {place}", ""):gsub(" at {block}", ""):gsub(", by {place}", "")
  end
  local kept = {}
  for sentence in (template .. " "):gmatch "(.-%.) " do
    local whole = sentence:gsub("{(%a+)}", function(key)
      return not parts[key] and "it" or nil
    end)
    kept[#kept + 1] = (#kept == 0 or not brief and whole == sentence) and whole:gsub("^it", "It")
      or nil
  end
  return table.concat(kept, " ")
end

---@type table<string, string> by a letter for all that decides it, and the rule's own template
local known_templates = {}

---The template for the parts that a step has.
---@param template string
---@param parts table<string, scev.render.Part>
---@param place scev.Instruction?
---@param brief boolean?
---@return string
local function fitted(template, parts, place, brief)
  local key = (parts.subject and "s" or "-")
    .. (parts.result and "r" or "-")
    .. (parts.detail and "d" or "-")
    .. (place and (place.source and "l" or "p") or "-")
    .. (brief and "b" or "-")
    .. template
  known_templates[key] = known_templates[key] or without_missing(template, parts, place, brief)
  return known_templates[key]
end

---A rule's sentence, filled in. What the step does not have is left out, or becomes "it".
---@param step scev.Step
---@param manner scev.explain.Manner
---@return scev.render.Phrase
function steps.sentence(step, manner)
  if is_fold(step) then
    return phrase.of(
      "{1} becomes {2}{4}. {3}",
      phrase.math(step.subject, { alias = false, verbatim = true }),
      phrase.math(step.result, { alias = false }),
      step.sentence,
      step.rule:find "recurrence$" and #step.subject.operands == 1 and " in " .. step.result.type
        or ""
    )
  end
  local context, place = manner.context, step.place
  local template = source.was_given(context) and wording[step.rule] or step.sentence
  local is_pointer = place and place.type:find "^ptr" or step.subject and step.subject:base()
  ---@type table<string, scev.render.Part>
  local parts = { overflow = is_pointer and "Overflow of a pointer" or "Signed overflow" }
  for _, key in ipairs { "subject", "result", "detail" } do
    parts[key] = part(step, key, manner)
  end
  if place then
    parts.place, parts.block = steps.place(context, place), phrase.block(context, place)
  end
  return phrase.fill(fitted(template, parts, place, manner.brief), parts)
end

---Whether a fold only computes with constants, or drops a 0 or a 1.
---@param step scev.Step
---@return boolean
local function is_arithmetic(step)
  for _, operand in ipairs(step.subject.operands) do
    if operand.kind ~= "constant" then
      return step.rule:find "%.constants$" ~= nil and step.result.kind ~= step.subject.kind
    end
  end
  return true
end

--- Turns steps into nodes. It tells nothing twice.
---@class (private) scev.explain.Teller: scev.explain.Manner
---@field all boolean? whether every step is told
---@field folds boolean? whether folds are; the solver's are its scratch work
---@field told table<any, boolean>
local Teller = {}
Teller.__index = Teller

---@param context scev.Context
---@param options { all: boolean?, folds: boolean? }
---@return scev.explain.Teller
function steps.teller(context, options)
  return setmetatable(
    { context = context, all = options.all, folds = options.folds, told = {} },
    Teller
  )
end

---@param step scev.Step
---@return boolean
function Teller:is_minor(step)
  if is_fold(step) then
    return not self.folds or is_arithmetic(step)
  end
  local rule = step.rule
  return rule == "prove.comparison" and #step.premises == 0 and not self.folds
    or rule == "flag.range"
    or rule == "flag.non-negative"
    or rule == "flag.from-zero"
    or rule == "count.invariant" and step.subject.kind == "constant"
end

---The note that shows an instruction, unless it or its line of the source has been shown.
---@param instruction scev.Instruction?
---@return scev.render.Note?
function Teller:note(instruction)
  if not instruction then
    return nil
  end
  local is_source = source.was_given(self.context)
  local analysis = self.context --[[@as scev.Analysis]]
  local key = is_source and source.where(instruction, analysis) or instruction.index
  if not self.told[key] and (instruction.source or not is_source) then
    self.told[key] = true
    return steps.note(analysis, instruction)
  end
end

---@param step scev.Step
---@param parent scev.render.Node
---@param sentence? scev.render.Phrase where it has been made already
---@return scev.render.Node
function Teller:node(step, parent, sentence)
  local node =
    { line = sentence or steps.sentence(step, self), rule = step.rule, bare = is_fold(step) }
  node.notes = { self:note(step.place) }
  parent[#parent + 1] = node
  return node
end

---Adds a step to a node's children; or, if it is a minor one, those of its premises that are not.
---@param step scev.Step?
---@param parent scev.render.Node
---@param always boolean? whether it is told even if it is minor
function Teller:tell(step, parent, always)
  if not step or self.told[step] then
    return
  end
  self.told[step] = true
  if self.all or always or not self:is_minor(step) then
    local sentence = steps.sentence(step, self)
    local words = phrase.write(sentence, styles.plain)
    parent = (self.all or not self.told[words]) and self:node(step, parent, sentence) or parent
    self.told[words] = true
  end
  for _, premise in ipairs(step.premises) do
    self:tell(premise, parent)
  end
end

-- The counters of one test that are explained with it.
local MAX_ORIGINS = 4

---Tells where the loop's recurrences in a test come from.
---@param stay scev.Expr
---@param loop scev.Loop
---@param parent scev.render.Node
function Teller:origins(stay, loop, parent)
  local program, left = names.program(self.context), MAX_ORIGINS
  for e in stay:walk() do
    local alias = left > 0 and e.loop == loop and names.alias(e)
    if alias then
      left = left - 1
      local before = #parent
      local analysis = self.context --[[@as scev.Analysis]]
      self:tell(analysis:derivation(program.values[alias.name] or alias.name), parent)
      for index = before + 1, #parent do
        parent[index].folded = true
      end
    end
  end
end

return steps
