-- The rows of a summary for the variables that a loop carries: formula, class, and value
-- afterwards.

local core = require "scev.core"
local phrase = require "scev.render.phrase"
local quantities = require "scev.explain.quantities"
local source = require "scev.source"
local styles = require "scev.render.styles"

local variables = {}

-- stylua: ignore
local REDUCTIONS = {
  add = "a sum", fadd = "a sum", mul = "a product", fmul = "a product",
  ["and"] = "a bitwise and", ["or"] = "a bitwise or", xor = "an exclusive or",
  smin = "a minimum", umin = "a minimum", fmin = "a minimum",
  smax = "a maximum", umax = "a maximum", fmax = "a maximum",
}

local TRENDS = {
  increasing = { [true] = "rises on every iteration", [false] = "never falls" },
  decreasing = { [true] = "falls on every iteration", [false] = "never rises" },
}

-- The longest cycle that is written out, the nodes of a formula that is still worth reading, and
-- the characters of such a last value.
local MAX_PERIOD, MAX_SIZE, MAX_LENGTH = 6, 12, 56

---@type table<scev.Analysis, table<string, true>>
local used_later = setmetatable({}, { __mode = "k" })

---@param variable scev.Variable
---@param loop scev.Loop
---@return scev.render.Phrase?
local function formula_of(variable, loop)
  local e, analysis = variable.expression, loop.context --[[@as scev.Analysis]]
  if variable.float then
    return phrase.mark(
      "number",
      ("{%.17g,+,%.17g}"):format(variable.float.start, variable.float.step)
    )
  elseif not e or variable.class == "wrap-around" then
    return nil
  end
  local reading = source.signedness(analysis, variable.instruction)
  local period = variable.period and math.tointeger(variable.period.value)
  local values = period and period > 1 and period <= MAX_PERIOD and e:values(period, loop)
  if values and #e:symbols() == 0 then
    for index, value in ipairs(values) do
      values[index] = phrase.math(value, { reading = reading or "signed" })
    end
    return phrase.of("{1}, {2}, ...", phrase.join(values, ", "), values[1])
  end
  local is_source = source.is_known(analysis)
  if e.loop ~= loop and quantities.is_longer(e, MAX_SIZE) or (e.degree or 0) > MAX_SIZE then
    return nil
  elseif
    e.degree == 1 and quantities.is_longer(e.start, is_source and MAX_SIZE // 2 or MAX_SIZE)
  then
    local start = is_source and source.start(analysis, variable.instruction) or ""
    start = start ~= "" and #start <= MAX_LENGTH // 2 and start or "..."
    return phrase.of("{1}{2},+,{3}{4}", "{", phrase.mark("source", start), e.step, "}")
  end
  return phrase.math(e, { expand = true, loop = loop, reading = reading })
end

---@param variable scev.Variable
---@param loop scev.Loop
---@return scev.render.Phrase? nil if nothing is known of it
local function description(variable, loop)
  local class, formula = variable.class, formula_of(variable, loop)
  if formula then
    local is_pointer = class == "affine" and variable.instruction.type:find "^ptr"
    return phrase.of(is_pointer and "{1}, {2} (in bytes)" or "{1}, {2}", formula, class)
  elseif variable.degree then
    return phrase.of("polynomial of degree {1}", variable.degree)
  elseif class == "reduction" then
    return phrase.of("reduction: {1}", REDUCTIONS[variable.operator] or variable.operator)
  elseif variable.direction and class ~= "wrap-around" then
    return phrase.of("{1}: it {2}", class, TRENDS[variable.direction][variable.strict or false])
  end
  local start, next_value = variable.start, variable.next
  if class ~= "none" and start and next_value and next_value.size + start.size <= MAX_SIZE then
    return phrase.of("{1}: it starts at {2}, and becomes {3}", class, start, next_value)
  end
  local words = class == "wrap-around" and "wrap-around: its first iteration is a case of its own"
  return class ~= "none" and phrase.of(words or class) or nil
end

---What the code after the loop finds in the variable, if it looks. That is the phi where the loop
---is left before the body, and its next value where the update comes before the only exit.
---@param variable scev.Variable
---@param loop scev.Loop
---@return scev.render.Phrase?
local function afterwards(variable, loop)
  local analysis, phi = loop.context, variable.instruction
  ---@cast analysis scev.Analysis
  if not variable.last or phi.type:find "^ptr" or loop:count().until_undefined then
    return nil
  end
  used_later[analysis] = used_later[analysis] or core.values_used_later(analysis)
  local used, leading = used_later[analysis], core.leading_exits(loop)
  local value, words = used[phi.name] and phi, "on the last iteration: {1}"
  if value and #leading == 1 and leading[1] then
    words = "after the loop: {1}"
  end
  for _, operand in ipairs(#leading == 1 and not value and phi.operands or {}) do
    if used[operand] and analysis:value(operand).loop == loop.header then
      value, words = operand, "after the loop: {1}"
    end
  end
  local last, condition
  if value then
    last, condition = quantities.last(analysis, value, loop, source.signedness(analysis, phi))
  end
  last = last and quantities.qualified(last, condition)
  local is_short = last and #phrase.write(last, styles.plain) <= MAX_LENGTH
  return is_short and phrase.of(words, last) or nil
end

---@param loop scev.Loop
---@param notes scev.render.Note[]
function variables.add_notes(loop, notes)
  local analysis = loop.context --[[@as scev.Analysis]]
  local irregular, seen, list, terms = {}, {}, loop:variables(), {}
  for _, variable in ipairs(list) do
    terms[variable] = source.term(analysis, variable.instruction)
  end
  -- The order of phis is the compiler's whim. Counters come first, and then the order is by name.
  table.sort(list, function(a, b)
    if (a.class == "affine") ~= (b.class == "affine") then
      return a.class == "affine"
    end
    local first, second = terms[a].text, terms[b].text
    return first < second or first == second and a.instruction.index < b.instruction.index
  end)
  for _, variable in ipairs(list) do
    local term = terms[variable]
    -- The reader of source code has no use for a variable that the compiler made up.
    if not (term.is_made_up or term.object) and variable.class ~= "invariant" then
      local name, line = phrase.value(analysis, variable.instruction), description(variable, loop)
      if line then
        line = phrase.join({ line, afterwards(variable, loop) }, "; ")
        notes[#notes + 1] = { label = name, line = line, bare = true }
      elseif not seen[term.text] then
        irregular[#irregular + 1] = name
      end
      seen[term.text] = true
    end
  end
  if irregular[1] then
    local names = phrase.join(irregular, ", ")
    notes[#notes + 1] = {
      label = irregular[2] and phrase.mark("faint", "others") or names,
      line = phrase.of(
        irregular[2] and "no formula was found for {1}" or "no formula was found",
        names
      ),
      bare = true,
    }
  end
end

return variables
