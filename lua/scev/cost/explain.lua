-- A function's cost for people: each loop's total, and on request how it was found.

local cost = require "scev.cost"
local outline = require "scev.render.outline"
local phrase = require "scev.render.phrase"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local ranges_of = require "scev.cost.ranges"
local source = require "scev.source"

local explain = {}

local IDIOMS = {
  remainder = "As in Euclid's algorithm, {1} becomes a remainder by itself, and so more than halves in every two iterations.",
  ["lowest bit cleared"] = "Each iteration clears the lowest bit that is set in {1}.",
  ["lowest bit added"] = "Each iteration moves the lowest bit that is set in {1} upwards.",
}

---@class (private) scev.cost.ExplainOptions
---@field why? boolean
---@field at? table<string, string> values of the parameters
---@field loop? scev.Loop the one to show, with those inside it

---@class (private) scev.cost.Teller
---@field survey scev.cost.Survey
---@field names scev.cost.Names
---@field options scev.cost.ExplainOptions
local Teller = {}
Teller.__index = Teller

---@param label string
---@param line scev.render.Phrase
---@return scev.render.Note
local function note(label, line)
  return { label = phrase.mark("faint", label), line = line }
end

---@param total scev.Formula
---@param label string
---@return scev.render.Note[]
function Teller:notes_of(total, label)
  local notes =
    { note(label, phrase.of(total.exact and "{1}" or "at most {1}", phrase.formula(total))) }
  notes[#notes + 1] = total.condition and note("provided", phrase.formula(total, "condition"))
  if self.options.at then
    local value, message = cost.value_at(total, self.options.at)
    notes[#notes + 1] = note(
      "value",
      phrase.of(
        not value and "none: {1}" or total.exact and "{1}" or "at most {1}",
        value or message
      )
    )
  end
  return notes
end

---@param p scev.formula.Polynomial
---@param answer scev.cost.Answer
---@return scev.render.Phrase
function Teller:math(p, answer)
  return phrase.formula(self.names:formula(p, answer.model.meanings))
end

---@param rank scev.cost.Rank
---@param answer scev.cost.Answer
---@param which string
---@return scev.render.Phrase
function Teller:rank(rank, answer, which)
  local parts = {
    rank = self:math(rank.rank, answer),
    by = tostring(rank.by),
    which = which,
    bound = self:math(rank.bound, answer),
    limit = rank.limit and self:math(rank.limit, answer),
  }
  if rank.how == "once" then
    return phrase.fill(
      "None of {which} can be taken twice. That allows at most {bound} such iterations.",
      parts
    )
  end
  local how = rank.how == "falls"
      and "The ranking function {rank} is positive on {which}, and falls by at least {by} there."
    or rank.how == "grows" and "On {which}, {rank} is at most {limit}, and at least doubles."
    or "The ranking function {rank} is positive on {which}, and is divided by at least {by} there"
      .. (rank.slack > 0 and ", but for rounding." or ".")
  local gains = rank.gains and " The paths that were counted before may raise it." or ""
  return phrase.fill(how .. gains .. " That allows at most {bound} such iterations.", parts)
end

---How a loop's own iterations are bounded, where its tests do not say it.
---@param node scev.render.Node
---@param bound scev.cost.Bound
---@param answer scev.cost.Answer
function Teller:add_method(node, bound, answer)
  local ranks = bound.ranking or {}
  node[#node + 1] = ranks.doubled
    and { line = phrase.of "Here two iterations at a time count as one." }
  for index, rank in ipairs(ranks) do
    local which = #ranks == 1 and "every path through the loop"
      or index == 1 and "some paths through the loop"
      or index == #ranks and "the remaining paths"
      or "some further paths"
    node[#node + 1] = { line = self:rank(rank, answer, which), rule = "cost.rank" }
  end
  local line = bound.idiom
      and phrase.of(IDIOMS[bound.idiom.name], self:math(bound.idiom.subject, answer))
    or bound.method == "invariants" and phrase.of "Its test is bounded by what stays true of the values that it compares."
    or bound.method == "count" and phrase.of("Its count is {1}.", self:math(bound.most, answer))
    or bound.method == "maximum" and phrase.of(
      "Its count is at most {1}.",
      self:math(bound.most, answer)
    )
    or bound.method == "tests"
      and not bound.exact
      and phrase.of "It may also leave by a test that has no formula."
  node[#node + 1] = line and { line = line, rule = "cost." .. bound.method } or nil
end

---@param node scev.render.Node
---@param total scev.cost.Total
---@param answer scev.cost.Answer
function Teller:add_sum(node, total, answer)
  local numbered, meanings = {}, answer.model.meanings
  for _, variable in ipairs(total.variables or {}) do
    local counted = meanings[variable].counts
    numbered[#numbered + 1] = counted
      and phrase.of(
        " Here {1} numbers the iterations of {2}.",
        self:math(variable.polynomial, answer),
        phrase.loop(counted.public)
      )
  end
  for _, piece in ipairs(total.variables and total.variables[1] and total.points or {}) do
    local _, levels, others = prove.within(
      self.survey.flow.analysis.limits,
      ranges_of,
      piece,
      total.variables,
      answer.conditions
    )
    local parts = {}
    for index, level in ipairs(others and levels or {}) do
      parts[index] = phrase.of(
        "{1} from {2} to {3}",
        self:math(level.v.polynomial, answer),
        self:math(level.low, answer),
        self:math(level.high, answer)
      )
    end
    local region = others
      and others[1]
      and self.names:formula(polynomial.ZERO, meanings, true, others)
    local where = region
        and region.condition
        and phrase.of(", where {1}", phrase.formula(region, "condition"))
      or ""
    local line = phrase.of(
      "The sum of {1} for {2}{3}.{4}",
      self:math(piece.value, answer),
      phrase.join(parts, ", "),
      where,
      phrase.join(numbered)
    )
    node[#node + 1] = parts[1] and { line = line, rule = "cost.sum" } or nil
  end
end

---@param node scev.render.Node
---@param part scev.cost.Part
function Teller:add_why(node, part)
  local answer = part.answer
  local total, cause = answer and answer.total, self.survey.doubtful[part.block]
  if not (answer and total) then
    return
  elseif total.account then
    local template =
      "Each iteration of the loop at {1} spends from the potential {2}. That starts at no more than {3}, and an iteration of the loop around it adds at most {4}."
    local account = total.account --[[@as scev.cost.Account]]
    node[1] = {
      rule = "cost.amortised",
      line = phrase.of(
        template,
        source.where(total.spender.public),
        self:math(account.potential, answer),
        self:math(account.first, answer),
        self:math(account.gain, answer)
      ),
    }
  elseif answer.bounds[part.loop] then
    self:add_method(node, answer.bounds[part.loop], answer)
  end
  self:add_sum(node, total, answer)
  if cause then
    local what = cause.stops and "A call at {1} may not return" or "The loop at {1} may not end"
    local place = cause.stops
        and source.where(self.survey.flow:place(cause.calls[1]), self.survey.flow.analysis)
      or source.where(cause.loop.public)
    node[#node + 1] =
      { line = phrase.of(what .. ", so fewer runs are possible.", place), rule = "cost.may-stop" }
  end
end

---@param names string[]
---@param f scev.Function
---@return string
local function callees_text(names, f)
  local texts = {}
  for index, name in ipairs(names) do
    texts[index] = name == "*" and "calls by pointer" or source.function_name(f, name)
  end
  return table.concat(texts, ", ")
end

---@param result scev.Cost
---@param options scev.cost.ExplainOptions
---@return scev.Figure
function explain.figure(result, options)
  local survey, names = cost.workings(result)
  local self = setmetatable({ survey = survey, names = names:copy(), options = options }, Teller)
  local analysis = survey.flow.analysis
  local title = phrase.mark("strong", source.function_name(analysis.func))
  local root = {
    line = phrase.of(
      "{1} at {2}: {3}",
      title,
      source.where(analysis.func),
      result.order and tostring(result.order) or phrase.mark("doubt", "order unknown")
    ),
  }
  root.notes = result.total and self:notes_of(result.total, "steps")
    or { note("because", phrase.of("{1}", result.reason)) }
  root.notes[#root.notes + 1] = result.total
      and result.calls[1]
      and note("one step each", phrase.of("{1}", callees_text(result.calls, analysis.func)))
    or nil
  local nodes = {}
  for index, part in ipairs(survey.parts) do
    local loop, own = part.loop or part.block.loop, result.loops[index]
    local is_shown = not options.loop or loop and options.loop:contains(loop.header.name)
    local node = own and { line = phrase.of("loop at {1}", source.where(own.loop)) }
    for _, call in ipairs(not own and part.formula and part.calls or {}) do
      local place = call.summary
        and not call.summary.steps:constant()
        and source.where(survey.flow:place(call.value.number), analysis)
      node = node
        or place and {
          line = phrase.of(
            "calls from {1}, with that of {2}",
            place,
            source.function_name(analysis.func, call.name)
          ),
        }
        or nil
    end
    if node and is_shown then
      node.notes = part.formula and self:notes_of(part.formula, own and "body runs" or "steps")
        or { note("no bound", phrase.of("{1}", own.reason)) }
      table.insert(nodes[own and loop.parent or not own and loop] or root, node)
      nodes[own and loop or node] = node
      local _ = options.why and self:add_why(node, part)
    end
  end
  return outline(root)
end

return explain
