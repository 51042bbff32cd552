-- The figures of a numbering: why two values are equal, and the steps of the iteration.

local outline = require "scev.render.outline"
local phrase = require "scev.render.phrase"

local explain = {}

---@param text string a name, a constant or a term
---@return scev.render.Phrase
local function code(text)
  return phrase.mark("code", text)
end

---@param value scev.GvnValue
---@return scev.render.Node
local function value_node(value)
  local template = value.expression == value.name and "{1} is only itself." or "{1} is {2}."
  local line, notes = phrase.of(template, code(value.name), code(value.expression)), {}
  for index, predicate in ipairs(value.predicates) do
    local fact, from, to = code(predicate.text), code(predicate.from), predicate.to
    notes[index] = {
      label = phrase.mark("faint", "since"),
      line = to and phrase.of("{1} on the edge from {2} to {3}", fact, from, code(to))
        or phrase.of("{1} is assumed in {2}", fact, from),
    }
  end
  return { line = line, rule = value.rule, notes = notes }
end

---@param first string
---@param second string
---@param proof scev.GvnProof?
---@return scev.Figure
function explain.equality(first, second, proof)
  if proof and first == second then
    return outline { line = phrase.of("No other value stands in for {1}.", code(first)) }
  end
  local template = proof and "{1} equals {2}." or "{1} is not known to equal {2}."
  local root = { line = phrase.of(template, code(first), code(second)) }
  for index, value in ipairs(proof and proof.values or {}) do
    root[index] = value_node(value)
  end
  return outline(root)
end

---@param name string
---@return scev.Figure
function explain.unreachable(name)
  return outline { line = phrase.of("{1} is in a block that is never reached.", code(name)) }
end

---@param numbering scev.Numbering
---@return scev.Figure
function explain.trace(numbering)
  local root, sweep = { line = phrase.of("The steps of {1}", numbering.name) }, nil
  for _, step in ipairs(numbering.steps) do
    if step.sweep ~= sweep then
      sweep, root[#root + 1] = step.sweep, { line = phrase.of("sweep {1}", step.sweep) }
    end
    local line = step.value and phrase.of("{1} = {2}", code(step.value), code(step.expression))
      or phrase.of("{1} -> {2} is reachable", code(step.from), code(step.to))
    table.insert(root[#root], { line = line, rule = step.rule })
  end
  return outline(root)
end

return explain
