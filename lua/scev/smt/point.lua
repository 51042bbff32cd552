-- Expressions as they are evaluated at one place of an unrolled run.

local Unrolling = require "scev.smt.unrolling"
local bits = require "scev.smt.bits"
local bounds = require "scev.smt.bounds"
local meaning = require "scev.smt.meaning"

local apply = bits.apply

--- In `term`, a symbol that is poison stands for any value within its bounds.
---@class (private) scev.smt.Evaluation
---@field term string
---@field total string formula: it breaks no flag, and does not divide by zero
---@field strict string formula: it does not read poison either
---@field computable string formula: it does not divide by zero

---@class (private) scev.smt.Point
---@field script scev.smt.Script
---@field state scev.smt.State
---@field package done table<scev.Expr, scev.smt.Evaluation|false>
local Point = {}
Point.__index = Point

---@param script scev.smt.Script
---@param state scev.smt.State
---@return scev.smt.Point
function Point.new(script, state)
  return setmetatable({ script = script, state = state, done = {} }, Point)
end

---@package
---@param e scev.Expr
---@return scev.smt.Evaluation?
function Point:leaf(e)
  if e.kind == "constant" then
    local term = bits.number(e.unsigned --[[@as scev.Number]], e.width)
    return { term = term, total = "true", strict = "true", computable = "true" }
  end
  local datum = self.state.data[e.name]
  if not datum then
    return nil
  end
  local term = datum.term
  if datum.poison ~= "false" then
    local stand_in = self.script:fresh(e.width)
    local bounded = bounds.within(stand_in, e)
    self.script:assume(bounded ~= "false" and bounded or "true")
    term = self.script:name(bits.choice(datum.poison, stand_in, term), e.width)
  end
  return { term = term, total = "true", strict = bits.negation(datum.poison), computable = "true" }
end

---@package
---@param e scev.Expr
---@return scev.smt.Evaluation?
function Point:compound(e)
  local subject = e.kind == "no_wrap" and e.operands[1] or e
  local node = { e = subject, width = subject.width, operands = {} }
  local parts = { total = {}, strict = {}, computable = {} }
  for index, operand in ipairs(subject.operands) do
    local evaluation = self:evaluate(operand)
    if not evaluation then
      return nil
    end
    node.operands[index] = evaluation.term
    for key, list in pairs(parts) do
      list[index] = evaluation[key]
    end
  end
  local iteration = subject.start and self.state.data[subject.loop]
  if subject.start and not iteration then
    return nil
  end
  node.iteration, node.iteration_width = iteration and iteration.term, Unrolling.ITERATION_WIDTH
  local keeps = bits.all { meaning.keeps(node, e.flags), meaning.keeps(node, e.use_flags) }
  local term = subject ~= e and bits.truth(keeps) or meaning.value(node)
  keeps = self.script:name(subject ~= e and "true" or keeps)
  local function defined(key, own)
    return self.script:name(bits.all { meaning.operands_defined(node, parts[key]), own })
  end
  return {
    term = self.script:name(term, e.width),
    total = defined("total", keeps),
    strict = defined("strict", keeps),
    computable = defined("computable", "true"),
  }
end

---@param e scev.Expr
---@return scev.smt.Evaluation? evaluation nil if a symbol or an iteration is not there
function Point:evaluate(e)
  if self.done[e] == nil then
    self.done[e] = (e.size == 1 and self.leaf or self.compound)(self, e) or false
  end
  return self.done[e] or nil
end

---That a value, unless it is poison, equals an expression.
---@param name string
---@param e scev.Expr
---@return string? formula
function Point:is(name, e)
  local datum, claimed = self.state.data[name], self:evaluate(e)
  if datum and claimed then
    local equal = bits.all { claimed.total, apply("=", datum.term, claimed.term) }
    return bits.any { datum.poison, equal }
  end
end

return Point
