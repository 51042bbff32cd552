-- The findings of a function: loops that are wrong for every input that makes them run, each with
-- a witness. `lua/scev/meta/findings.lua` describes the results.

local arguments = require "scev.arguments"
local bounds = require "scev.lint.bounds"
local confirm = require "scev.lint.confirm"
local termination = require "scev.lint.termination"
local nest = require "scev.nest"
local polynomial = require "scev.nest.polynomial"
local references = require "scev.dependence.references"
local rules = require "scev.lint.rules"
local sets = require "scev.sets"
local source = require "scev.source"
local witness = require "scev.nest.witness"
local words = require "scev.dependence.words"

local lint = {}

local FINDING = {
  __tostring = function(self)
    local place = self.source
    local column = place.column and place.column > 0 and ":" .. place.column or ""
    return ("%s:%d%s: warning: %s [%s]"):format(
      place.file,
      place.line,
      column,
      self.text,
      self.rule
    )
  end,
}

---@param model scev.nest.Model
---@param draft { rule: string, text: string, point: scev.nest.Point, at: scev.source.Thing }
---@param expected scev.lint.Expectation
---@return scev.Finding? nil if a run refutes it
local function finished(model, draft, expected)
  local values, inputs = words.inputs(model, draft.point)
  local confirmed = confirm.by_running(model, expected, values)
  local place, named = source.place(draft.at, model.analysis), {}
  for name, value in pairs(values) do
    named[source.name(model.analysis, name):gsub("^%%", "")] = value
  end
  local finding = {
    rule = draft.rule,
    text = draft.text .. (inputs ~= "" and ", as with " .. inputs or ""),
    source = place and { file = source.path(place), line = place.line, column = place.column }
      or { file = model.analysis.func.module.name, line = draft.at.line },
    instruction = expected.instruction,
    loop = expected.loops[#expected.loops],
    arguments = named,
    iteration = expected.iteration,
    confirmed = confirmed == true,
  }
  local is_shown = confirmed or confirmed == nil and not confirm.is_needed(model, finding.loop)
  return is_shown and setmetatable(finding, FINDING) or nil
end

---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@param overrun scev.lint.Overrun
---@return string
local function overrun_text(model, reference, overrun)
  local span, point, numbers = overrun.span, overrun.point, {}
  for depth, loop in ipairs(reference.loops) do
    numbers[depth] = point[model.variables:iteration(loop).name] or 0
  end
  local when = numbers[2] and "(" .. table.concat(numbers, ", ") .. ")" or numbers[1]
  local start, size =
    witness.value(model, span.start, point), witness.value(model, span.size, point)
  local head = ("iteration %s %s %s"):format(
    when,
    reference.writes and "writes" or "reads",
    words.reference(model, reference)
  )
  if span.is_subscript then
    return ("%s with the subscript %s, in an array of %s elements"):format(head, start, size)
  end
  local name, unit = words.base(model, reference.access.base), reference.access.size
  local is_element = math.type(start)
    and math.type(size)
    and unit
    and unit > 0
    and start % unit == 0
    and size % unit == 0
  if is_element then
    return ("%s at element %d of %s, which has %d"):format(head, start // unit, name, size // unit)
  end
  local length = witness.value(model, span.length, point)
  return ("%s, %s bytes at offset %s of %s, which has %s"):format(head, length, start, name, size)
end

---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@return scev.Finding?
local function out_of_bounds(model, reference)
  local overrun = reference.access and reference.loops[1] and bounds.overrun(model, reference)
  return overrun
    and finished(model, {
      rule = "out-of-bounds",
      text = overrun_text(model, reference, overrun),
      point = overrun.point,
      at = reference.instruction,
    }, {
      -- The interpreter knows the ends of objects, and not those of the arrays in them.
      outcome = overrun.span.is_subscript and "any" or "undefined",
      instruction = reference.instruction,
      loops = reference.loops,
      iteration = overrun.point[model.variables:iteration(reference.block.loop).name] or 0,
    })
end

---The first iteration on which a counter has left its type.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param fault scev.lint.Nontermination
---@return scev.Number?
local function first_beyond(model, loop, fault)
  local code, name = model.code, model.variables:iteration(loop).name
  local phi = code:value(fault.counter)
  local step = math.type(phi.next) and code:value(phi.next --[[@as integer]])
  local reading = (fault.is_signed or step and step.signed) and "signed" or "unsigned"
  local value = phi.expr and code:attempt(code.integer, fault.counter, reading, loop)
  value = value and witness.at(model, model.variables:unwrapped(value, {}), fault.point)
  if
    value
    and value[name]
    and polynomial.value(polynomial.add(value, { [name] = value[name] }, -1))
  then
    local fits = model.forms:fits { value = value, width = phi.expr.width, reading = reading }
    return (sets.variable(name):ge(0) - fits):lowest(name)
  end
end

---@param model scev.nest.Model
---@param fault scev.lint.Nontermination
---@param iteration scev.Number? on which its counter leaves its type
---@param overflows boolean whether that is undefined
---@return string
local function nontermination_text(model, fault, iteration, overflows)
  local code, analysis, exit = model.code, model.analysis, fault.exit
  local counter = fault.counter and source.name(analysis, code:instruction(fault.counter))
  if fault.rule == "overflow" then
    local text = "the loop can end only through an overflow of %s, which is undefined%s"
    return text:format(counter, iteration and " and comes on iteration " .. iteration or "")
  elseif fault.rule == "narrow-counter" then
    local width = code:value(fault.counter).expr.width
    local bound = source.name(analysis, code:instruction(fault.bound --[[@as integer]]))
    return ("%s has %d bits, and cannot reach every value of %s"):format(counter, width, bound)
  end
  local text = "the test is always true, so it cannot end the loop"
  if exit.test then
    local test = source.name(analysis, code:instruction(exit.block.terminator).operands[1])
    text = ("the test %s can never end the loop"):format(test)
  end
  if overflows then
    return ("%s before %s overflows"):format(text, counter)
  elseif not counter and not exit.depends_on_data then
    return text .. " once it has begun, since nothing in it changes"
  end
  return text
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@return scev.Finding?
local function nontermination_of(model, loop)
  local fault = termination.of(model, loop)
  if not fault then
    return nil
  end
  local iteration = fault.counter and first_beyond(model, loop, fault)
  local overflows = fault.counter ~= nil and termination.overflows(model, loop, fault.exit) ~= nil
  local text = nontermination_text(model, fault, iteration, overflows)
  local outcome = "any"
  if fault.is_only and overflows then
    outcome = "undefined"
  elseif fault.is_only and not iteration then
    outcome = "out of steps"
  end
  return finished(model, { rule = fault.rule, text = text, point = fault.point, at = loop }, {
    outcome = outcome,
    instruction = model.code:instruction(fault.exit.block.terminator),
    loops = { loop },
    -- An undefined overflow happens in the step of the iteration before.
    iteration = overflows and math.type(iteration) and iteration - 1 or iteration,
  })
end

---@param model scev.nest.Model
---@param outer scev.Loop?
---@param off table<string, true>
---@return scev.Finding[]
local function findings_of(model, outer, off)
  local list, seen, rank = {}, {}, {}
  local function add(finding)
    if not finding or off[finding.rule] then
      return
    end
    -- Passes copy loops, and each copy has the same fault at the same place.
    local place = finding.source
    local key = ("%s %s %s %s"):format(finding.rule, place.file, place.line, place.column)
    if not seen[key] then
      list[#list + 1] = finding
      seen[key], rank[finding] = true, #list
    end
  end
  for _, loop in ipairs(model.analysis:loops()) do
    if not outer or outer:contains(loop) then
      add(sets.attempt(nontermination_of, model, loop))
    end
  end
  if not off["out-of-bounds"] then
    for _, reference in ipairs(references.of(model, outer)) do
      add(sets.attempt(out_of_bounds, model, reference))
    end
  end
  table.sort(list, function(a, b)
    return a.source.line < b.source.line or a.source.line == b.source.line and rank[a] < rank[b]
  end)
  return list
end

---@param self scev.Analysis|scev.Function
---@param loop? scev.Loop|string
---@param options? { disable: string[]? }
---@return scev.Finding[]
function lint.findings(self, loop, options)
  local analysis, off = arguments.analysis(self), {}
  loop = loop ~= nil and arguments.loop(analysis, "loop", loop) or nil
  for _, name in ipairs(arguments.options(options, "disable: table").disable or {}) do
    if type(name) ~= "string" or not rules[name] then
      arguments.wrong("disable", ("%s is no rule"):format(name))
    end
    off[name] = true
  end
  return analysis:loops()[1] and nest.with(analysis, findings_of, loop, off) or {}
end

---@param self scev.Analysis|scev.Function
---@param access scev.Access|scev.Value
---@return true?
function lint.in_bounds(self, access)
  local analysis = arguments.analysis(self)
  local is_access = type(access) == "table" and access.instruction
  local instruction = analysis:value(is_access or access --[[@as scev.Value]])
  return nest.with(analysis, function(model)
    local found = false
    for _, reference in ipairs(references.of_instruction(model, instruction)) do
      if not is_access or reference.access.operand == access.operand then
        if not bounds.are_kept(model, reference) then
          return false
        end
        found = true
      end
    end
    return found
  end) or nil
end

return lint
