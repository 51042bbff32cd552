-- `e:why "nsw"`: what gave an expression a flag, or what keeps it from having one.

local arguments = require "scev.arguments"
local names = require "scev.explain.names"
local outline = require "scev.render.outline"
local phrase = require "scev.render.phrase"
local steps = require "scev.explain.steps"
local values = require "scev.explain.value"

local explain = {}

local MEANINGS = {
  nuw = "wrap as an unsigned number",
  nsw = "wrap as a signed number",
  nw = "wrap all the way round to its start",
}
local READINGS = { nuw = "unsigned", nsw = "signed" }
-- The rules that give nuw from another flag.
local NEEDS = { ["flag.non-negative"] = "nsw", ["flag.from-zero"] = "nw" }
local OF_ONE_USE = {
  ir = "{1} would be poison if it wrapped. The flag belongs to this use alone: another "
    .. "instruction with the same operands may wrap.",
  source = "Overflow in {1} is undefined. That holds only where it is computed: elsewhere, "
    .. "the same operands may wrap.",
}
-- The values with one expression that are asked for their derivations.
local MAX_HOLDERS = 8

---@param step scev.Step?
---@param found scev.Step[] gets the steps under it that give flags
---@param seen table<scev.Step, boolean>
local function collect(step, found, seen)
  if step and not seen[step] then
    seen[step], found[#found + 1] = true, steps.gives_flags(step) and step.result and step or nil
    for _, premise in ipairs(step.premises) do
      collect(premise, found, seen)
    end
  end
end

---The recorded steps that gave flags to the expression: in the analysis, and on building it again.
---@param e scev.Expr
---@param flag string
---@return scev.Step[]
local function evidence(e, flag)
  local context = e.context --[[@as scev.Analysis]]
  local found, seen = {}, {}
  for index, holder in ipairs(names.program(context).holders[e:canonical()] or {}) do
    collect(index <= MAX_HOLDERS and context:derivation(holder) or nil, found, seen)
  end
  local recorded = context:record(function()
    e:canonical():refold()
    if flag == "nuw" and e.flags.nsw and not e:base() then
      local operands = e.operands --[[@as table]]
      if e.kind == "rec" then
        operands.flags, operands.loop = "nsw", e.loop
      else
        operands[#operands + 1] = "nsw"
      end
      context[e.kind](context, table.unpack(e.loop and { operands } or operands))
    end
  end)
  collect({ rule = "", sentence = "", premises = recorded }, found, seen)
  return found
end

---@param e scev.Expr
---@param flag string
---@param teller scev.explain.Teller
---@param parent scev.render.Node
local function tell_present(e, flag, teller, parent)
  for _, step in ipairs(evidence(e, flag)) do
    local result = step.result --[[@as scev.Expr]]
    if
      result:canonical() == e:canonical()
      and (result.flags[flag] or flag == "nw" and next(result.flags))
      and not teller.told[step]
    then
      teller:tell(step, parent, true)
      if NEEDS[step.rule] and flag == "nuw" then
        tell_present(e, NEEDS[step.rule], teller, parent[#parent])
      end
      return
    end
  end
  local analysis = e.context --[[@as scev.Analysis]]
  for _, holder in ipairs(names.program(analysis).holders[e:canonical()] or {}) do
    local own = analysis:expr(holder) --[[@as scev.Expr]]
    if own.use_flags[flag] and not e.flags[flag] then
      parent[#parent + 1] = {
        line = phrase.of(
          require("scev.source").was_given(analysis) and OF_ONE_USE.source or OF_ONE_USE.ir,
          steps.place(analysis, holder)
        ),
        notes = { steps.note(analysis, holder) },
      }
      return
    elseif own:has(flag) and holder.opcode == "phi" and e.loop and e.loop.name == holder.block then
      parent[#parent + 1] = require("scev.explain.count").node(e.loop:count(), { all = teller.all })
      parent[#parent].line =
        phrase.of("It follows from the way in which the loop is counted. {1}", parent[#parent].line)
      return
    elseif own:has(flag) then
      parent[#parent + 1] =
        { line = phrase.of "Its operands have the flag, and the steps that built it keep that." }
      return values.tell_value(teller, holder, parent[#parent])
    end
  end
  parent[#parent + 1] = {
    line = phrase.of(
      "{1} was given when it was built, or comes from operands that have it. "
        .. "Ranges and counts alone do not prove it.",
      phrase.mark("flag", flag)
    ),
  }
end

---@param e scev.Expr
---@param reading scev.Reading?
---@return scev.render.Phrase
local function about_range(e, reading)
  local low, high = e:range(reading)
  if not low or e.kind == "constant" then
    return phrase.math(e, { reading = reading })
  elseif e:range_text(reading) == "full-set" then
    return phrase.of("{1} (any value)", e)
  end
  return phrase.of("{1} (from {2} to {3})", e, low, high)
end

---@param e scev.Expr a recurrence
---@param flag string
---@param root scev.render.Node
local function tell_absent_in_loop(e, flag, root)
  local loop, reading = phrase.loop(e.loop), READINGS[flag]
  local most, steps_of = e.loop:count().max, about_range(e.step, reading)
  if flag == "nuw" and e.context:prove(e.step:slt(0)) then
    root[1] =
      { line = phrase.of("It decreases. As an unsigned addition, each step of {1} wraps.", e.step) }
    return
  elseif most then
    root[1] = {
      line = phrase.of(
        "It starts at {1}, and may take {2} steps of {3} in {4}. Nothing "
          .. "shows that this stays within {5} bits.",
        about_range(e.start, reading),
        phrase.maximum(most),
        steps_of,
        loop,
        e.width
      ),
    }
  else
    root[1] = {
      line = phrase.of(
        "Nothing bounds the count of {1}, so it may take any number of steps of {2}.",
        loop,
        steps_of
      ),
    }
  end
  root[2] = {
    line = phrase.of(
      "A small enough count would give the flag, and so would {1} on its increment.",
      phrase.mark("flag", flag == "nw" and "nsw" or flag)
    ),
  }
end

---@param e scev.Expr
---@param flag string
---@param teller scev.explain.Teller
---@param root scev.render.Node
local function tell_absent(e, flag, teller, root)
  local context, operands, reading = e.context, e.operands, READINGS[flag]
  local recorded, safe = context:record(function()
    if e.kind == "rec" then
      local rises = flag == "nsw" or flag == "nuw" and context:prove(e.step:sge(0))
      return e.degree == 1
        and rises
        and context:prove(e:no_wrap(flag == "nsw" and "nssw" or "nusw"))
    end
    return #operands == 2
      and not e:base()
      and context:overflows(e.kind, operands[1], operands[2], reading) == false
  end)
  if safe then
    local subject = phrase.math(e, { expand = true, flags = true })
    root.line = phrase.of("{1} does not {2}.", subject, MEANINGS[flag])
    root[1] = {
      line = phrase.of(
        "So {1} holds. It is not printed, since it takes this proof, which is made on demand.",
        phrase.mark("flag", flag)
      ),
    }
    for _, step in ipairs(recorded) do
      teller:tell(step, root[1])
    end
  elseif e.kind == "rec" then
    tell_absent_in_loop(e, flag, root)
  else
    for index, operand in ipairs(operands) do
      operands[index] = about_range(operand, reading)
    end
    root[1] = {
      line = phrase.of(
        "Nothing shows that the {1} of {2} fits in {3} bits.",
        e.kind == "add" and "sum" or "product",
        phrase.join(operands, " and "),
        e.width
      ),
    }
  end
end

---@param self scev.Expr
---@param flag "nuw"|"nsw"|"nw"
---@param options? scev.WhyOptions
---@return scev.render.Node
function explain.node(self, flag, options)
  if not MEANINGS[flag] then
    arguments.wrong("flag", '"nuw", "nsw" or "nw" expected')
  end
  local teller = steps.teller(
    self.context,
    { all = arguments.options(options, "all: boolean").all, folds = true }
  )
  local subject, word =
    phrase.math(self, { expand = true, flags = true }), phrase.mark("flag", flag)
  local root = {}
  if self.kind ~= "rec" and (flag == "nw" or self.kind ~= "add" and self.kind ~= "mul") then
    root.line = phrase.of(
      "{1} cannot have {2}: only {3}recurrences do.",
      subject,
      word,
      flag == "nw" and "" or "sums, products and "
    )
  elseif self:has(flag) then
    root.line = phrase.of("{1} has {2}: it does not {3}.", subject, word, MEANINGS[flag])
    tell_present(self, flag, teller, root)
  else
    root.line =
      phrase.of("{1} does not have {2}, the promise not to {3}.", subject, word, MEANINGS[flag])
    tell_absent(self, flag, teller, root)
  end
  return root
end

---@param self scev.Expr
---@param flag "nuw"|"nsw"|"nw"
---@param options? scev.WhyOptions
---@return scev.Figure
function explain.why(self, flag, options)
  arguments.check("self", self, "scev.Expr")
  return outline(explain.node(self, flag, options))
end

return explain
