-- Counts and values as formulas over the whole numbers, in terms of the program's variables. Where
-- there is no such formula, the expression stands as it is.

local names = require "scev.explain.names"
local phrase = require "scev.render.phrase"
local source = require "scev.source"
local steps = require "scev.explain.steps"
local styles = require "scev.render.styles"

local quantities = {
  -- No type is wider, so a count of this width cannot be extended.
  WIDEST = 8192,
}

-- The nodes of an expression that is still worth turning into a formula, which takes a millisecond
-- or so; and the same in a function that has very many loops.
local MAX_SIZE, MAX_SIZE_AMONG_MANY = 36, 4
-- A limit from here up is that of a type of 32 bits or more.
local FAR = 1 << 28

---@param name string
---@return scev.formula.Polynomial
local function variable(name)
  return require("scev.formula.polynomial").variable(name).polynomial
end

---@param e scev.Expr
---@return boolean
local function is_worth_a_formula(e)
  local context = e.context
  if e.size > (names.has_many_loops(context) and MAX_SIZE_AMONG_MANY or MAX_SIZE) then
    return false
  end
  -- A formula would take apart the integer in which a structure is passed.
  for part in pairs(names.program(context).parts) do
    if e:canonical():contains(part) then
      return false
    end
  end
  return true
end

---Whether an expression has more nodes than this, where a recurrence is one: its variable's name.
---@param e scev.Expr
---@param limit integer
---@return boolean
function quantities.is_longer(e, limit)
  local pending, seen = { e.size > limit and e or nil }, 0
  while pending[1] and seen + #pending <= limit do
    local part = table.remove(pending)
    local operands = part.loop and {} or part.operands
    seen = seen + 1
    table.move(operands, 1, #operands, #pending + 1, pending)
  end
  return pending[1] ~= nil
end

---@param part scev.Expr|scev.Loop
---@return string?
local function name_of(part)
  return part.depth and "iteration of " .. part.name
    or part.name and source.name(part.context, part.name)
end

---The number of a loop's iteration in terms of one of its counters: `(i - 1)/2`.
---@param loop scev.Loop
---@param view scev.View
---@return scev.Formula?
local function iteration_by_counter(loop, view)
  local analysis = loop.context --[[@as scev.Analysis]]
  for _, counter in ipairs(names.program(analysis).counters[loop.name]) do
    local e, reading = counter.e, source.signedness(analysis, counter.name)
    local step = e.step.value
    reading = reading or e:has "nsw" and "signed" or "unsigned"
    -- Its value must be its start plus its steps, with no wrap between them.
    local whole = math.type(step) == "integer"
      and not e:base()
      and e:formula { reading = reading, view = view, names = name_of }
    if whole and not whole.condition then
      local start = whole:substitute { [name_of(loop)] = 0 }
      local own = require("scev.formula").new(variable(source.name(analysis, counter.name)))
      return (own - start) * ("1/(%d)"):format(step)
    end
  end
end

---Replaces the iteration numbers of the loops around a formula by their counters.
---@param formula scev.Formula?
---@param view scev.View
---@return scev.Formula?
local function in_counters(formula, view)
  local replaced
  repeat
    replaced = false
    for _, name in ipairs(formula and formula.variables or {}) do
      local loop = not replaced and view.context:find_loop(name:match "^iteration of (.*)" or "")
      if loop then
        local number = iteration_by_counter(loop, view)
        formula, replaced = number and assert(formula):substitute { [name] = number }, true
      end
    end
  until not replaced
  return formula
end

---A bound of `loop:bound()` calls the iteration numbers of the loops around it `k`, `k_2` and so
---on.
---@param formula scev.Formula
---@param loop scev.Loop
---@return scev.Formula? nil unless it can do without them
function quantities.without_iterations(formula, loop)
  local numbers, analysis = 0, loop.context --[[@as scev.Analysis]]
  for _, name in ipairs(loop.parent and formula.variables or {}) do
    numbers = numbers + ((name == "k" or name:find "^k_%d+$") and 1 or 0)
  end
  if numbers == 0 then
    return formula
  elseif loop.depth == 2 and not source.values_named(analysis, "k")[1] then
    local number = iteration_by_counter(assert(loop.parent), loop:on_entry())
    return number and formula:substitute { k = number }
  end
end

---@param formula scev.Formula?
---@param e scev.Expr from which it was made
---@return scev.Formula?
local function in_elements(formula, e)
  local pointers = {}
  for _, symbol in ipairs(formula and source.is_known(e.context) and e:symbols() or {}) do
    pointers[#pointers + 1] = symbol:base()
        and source.term(e.context --[[@as scev.Analysis]], symbol.name)
      or nil
  end
  return formula
      and pointers[2]
      and require("scev.explain.distances").in_elements(formula, pointers)
    or formula
end

--- What a formula needs in order to be right. A condition that fails only near the end of a type is
--- not worth spelling out.
---@class (private) scev.explain.Caveat
---@field conditions scev.render.Phrase[]
---@field overflows? boolean whether there is such a further condition

---@param formula scev.Formula
---@return scev.render.Phrase
---@return scev.explain.Caveat?
function quantities.of_formula(formula)
  local formulas = require "scev.formula"
  local content, telling = formulas.content(formula), {}
  for _, condition in ipairs(content.conditions) do
    telling[#telling + 1] = condition:offset() < FAR and condition or nil
  end
  local words = telling[1]
    and phrase.formula(formulas.new(content.value, { conditions = telling }), "condition")
  local caveat = { conditions = { words }, overflows = #telling < #content.conditions }
  return phrase.formula(formula), content.conditions[1] and caveat
end

---Most counts are a variable, or the greater of one and 0. Those need no formula to be worked out.
---@param e scev.Expr unsigned
---@param view scev.View
---@param plus integer
---@return scev.render.Phrase?
local function as_variable(e, view, plus)
  if plus > 0 then
    e = e.kind == "zext" and e.operands[1] or e
    if e.size > 5 or view:prove(e:ne(-1)) ~= true then
      return nil
    end
    e = e + plus
  end
  e = e.kind == "zext" and e.operands[1] or e
  local operands = e.kind == "smax" and e.operands
  local symbol = operands and #operands == 2 and operands[1].value == 0 and operands[2] or e
  local name = symbol.name
  local declared = name and source.signedness(e.context --[[@as scev.Analysis]], name)
  if
    name
    and not symbol:base()
    and (
      not declared
      or declared == (operands and "signed" or "unsigned")
      or view:prove(symbol:sge(0))
    )
  then
    local words = phrase.math(symbol)
    return operands and phrase.of("max(0, {1})", words) or words
  end
end

---@param e scev.Expr
---@param reading scev.Reading
---@param view scev.View
---@param plus integer 0 or 1, which is added to it
---@return scev.render.Phrase
---@return scev.explain.Caveat?
function quantities.whole(e, reading, view, plus)
  local constant = e[reading == "signed" and "value" or "unsigned"]
  if math.type(constant) == "integer" and constant < math.maxinteger then
    return phrase.mark("number", tostring(constant + plus))
  end
  local plain = reading == "unsigned" and as_variable(e, view, plus)
  if plain then
    return plain
  end
  local options = { reading = reading, view = view, names = name_of }
  local formula =
    in_elements(in_counters(is_worth_a_formula(e) and e:formula(options) or nil, view), e)
  if formula then
    return quantities.of_formula(plus > 0 and formula + plus or formula)
  end
  local fits = plus == 0 or view:prove(e:ne(-1))
  local words = phrase.math(fits and e + plus or e, { reading = reading, flags = false })
  return fits and words or phrase.of("({1}) + {2}", words, plus)
end

---The runs of a loop's body where an exit is taken after this many backedges.
---@param backedges scev.Expr
---@param is_leading boolean whether the exit is tested before the body
---@param view scev.View
---@return scev.render.Phrase
---@return scev.explain.Caveat?
function quantities.runs(backedges, is_leading, view)
  return quantities.whole(backedges, "unsigned", view, is_leading and 0 or 1)
end

---@param number scev.render.Phrase
---@return scev.render.Phrase
function quantities.times(number)
  local digits = #number == 1 and number[1].role == "number" and number[1].text
  local has_cases = not digits
    and phrase.write(number, styles.plain):gsub("%b()", ""):find(", else ", 1, true)
  return digits == "1" and phrase.of "once"
    or phrase.of(has_cases and "({1}) times" or "{1} times", number)
end

---Whether an expression is too long to be worth reading, or would be shown only in part.
---@param e scev.Expr
---@return boolean
function quantities.is_long(e)
  local is_among_many = names.has_many_loops(e.context)
  return quantities.is_longer(e, is_among_many and phrase.MAX_NODES_AMONG_MANY or MAX_SIZE)
end

---A value of a loop on its last iteration.
---@param analysis scev.Analysis
---@param value scev.Value
---@param loop scev.Loop
---@param reading scev.Reading?
---@return scev.render.Phrase?
---@return scev.explain.Caveat?
function quantities.last(analysis, value, loop, reading)
  local last = analysis:exit_value(value)
  if not last or last.size > MAX_SIZE or last:disposition(loop) ~= "invariant" then
    return nil
  elseif last.kind == "constant" then
    return quantities.whole(last, reading or "signed", analysis, 0)
  end
  local formula = is_worth_a_formula(last)
      and analysis:exit_formula(value, { reading = reading, names = name_of })
    or nil
  formula = in_elements(in_counters(formula, loop:on_entry()), last)
  if formula then
    return quantities.of_formula(formula)
  end
  return phrase.math(last, { reading = reading, flags = false })
end

---@param words scev.render.Phrase
---@param caveat scev.explain.Caveat?
---@return scev.render.Phrase
function quantities.qualified(words, caveat)
  if caveat and caveat.conditions[1] then
    words = phrase.of("{1}, if {2}", words, phrase.join(caveat.conditions, " and "))
  end
  return caveat and caveat.overflows and phrase.of("{1}, barring overflow", words) or words
end

---Whether a condition only keeps a value away from the end of its type, or two pointers in step.
---@param condition scev.Expr
---@return boolean
function quantities.is_far_fetched(condition)
  for e in condition:walk() do
    local value = e.value and tonumber(e.value)
    if e.name and e:base() or value and math.abs(value + 0.0) >= FAR then
      return true
    end
  end
  return false
end

---@param condition scev.Expr
---@param count scev.Count that it is a condition of
---@return scev.render.Phrase
function quantities.condition(condition, count)
  local first = count.exits and count.exits[1] or count
  return phrase.math(condition, { reading = steps.reading(first.stay), flags = false })
end

return quantities
