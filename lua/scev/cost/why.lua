-- How a total was found, in sentences: the sum, the ranking functions or the potential.

local doubts = require "scev.cost.doubts"
local phrase = require "scev.render.phrase"
local polynomial = require "scev.formula.polynomial"
local quota = require "scev.formula.quota"
local ranges_of = require "scev.cost.sum.ranges"

local IDIOMS = {
  remainder = "As in Euclid's algorithm, {1} becomes a remainder by itself, and so more than "
    .. "halves in every two iterations.",
  ["lowest bit cleared"] = "Each iteration clears the lowest bit that is set in {1}.",
  ["lowest bit added"] = "Each iteration moves the lowest bit that is set in {1} upwards.",
}

local RANKS = {
  falls = "The ranking function {rank} is positive on {paths}, and falls by at least {by} there.",
  shrinks = "The ranking function {rank} is positive on {paths}, and is divided by at least {by} "
    .. "there, but for rounding.",
  grows = "On {paths}, {rank} is at most {limit}, and at least doubles.",
  once = "None of {paths} can be taken twice.",
}

local METHODS = {
  invariants = "Its test is bounded by what stays true of the values that it compares.",
  count = "Its count is {1}.",
  maximum = "Its count is at most {1}.",
  tests = "It may also leave by a test that has no formula.",
}

local ACCOUNT = "Each iteration of {1} needs the potential {2} to be positive, and lowers it. "
  .. "That allows {3} iterations at first, and each iteration of the loop around it allows at most "
  .. "{4} more."

---@class (private) scev.cost.Teller
---@field node scev.render.Node
---@field survey scev.cost.Survey
---@field names scev.cost.Names
---@field answer scev.cost.Answer
local Teller = {}
Teller.__index = Teller

---@param p? scev.formula.Polynomial
---@return scev.render.Phrase
function Teller:math(p)
  return p and phrase.formula(self.names:formula(p, self.answer.model.meanings)) or {}
end

---@param rule string
---@param line scev.render.Phrase
function Teller:add(rule, line)
  self.node[#self.node + 1] = { line = line, rule = "cost." .. rule }
end

---@param ranking scev.cost.Ranking
function Teller:add_ranks(ranking)
  if ranking.doubled then
    self:add("pairs", phrase.of "Here two iterations at a time count as one.")
  end
  for index, rank in ipairs(ranking) do
    local paths = #ranking == 1 and "every path through the loop"
      or index == 1 and "some paths through the loop"
      or index == #ranking and "the remaining paths"
      or "some further paths"
    local template = RANKS[rank.how]
      .. (rank.gains and " The paths that were counted before may raise it." or "")
      .. " That allows at most {bound} such iterations."
    local parts = { paths = paths, by = tostring(rank.by), rank = self:math(rank.rank) }
    parts.bound, parts.limit = self:math(rank.bound), self:math(rank.limit)
    self:add("rank", phrase.fill(template, parts))
  end
end

---How a loop's own iterations are bounded, where its tests do not say it.
---@param bound scev.cost.Bound
function Teller:add_method(bound)
  if bound.ranking then
    self:add_ranks(bound.ranking)
  elseif bound.idiom then
    self:add("idiom", phrase.of(IDIOMS[bound.idiom.name], self:math(bound.idiom.subject)))
  elseif not (bound.method == "tests" and bound.exact) then
    self:add(bound.method, phrase.of(METHODS[bound.method], self:math(bound.most)))
  end
end

---@param piece scev.formula.Piece
---@param variables scev.formula.Atom[]
function Teller:add_sum(piece, variables)
  local meanings, ranges, numbered = self.answer.model.meanings, {}, {}
  local limits = self.survey.flow.analysis.limits
  local _, levels, others =
    quota.within(limits, ranges_of, piece, variables, self.answer.conditions)
  for index, level in ipairs(others and levels or {}) do
    local name, counted = self:math(level.v.polynomial), meanings[level.v].counts
    ranges[index] =
      phrase.of("{1} from {2} to {3}", name, self:math(level.low), self:math(level.high))
    numbered[#numbered + 1] = counted
      and phrase.of(" Here {1} numbers the iterations of {2}.", name, phrase.loop(counted.public))
  end
  if ranges[1] then
    local region = self.names:formula(polynomial.ZERO, meanings, true, others)
    self:add(
      "sum",
      phrase.of(
        "The sum of {1} for {2}{3}.{4}",
        self:math(piece.value),
        phrase.join(ranges, ", "),
        region.condition and phrase.of(", where {1}", phrase.formula(region, "condition")) or "",
        phrase.join(numbered)
      )
    )
  end
end

---@param cause scev.cost.Block
function Teller:add_doubt(cause)
  local flow = self.survey.flow
  local what = cause.stops
      and phrase.of(
        "A call at {1} may not return",
        phrase.line(flow.analysis, flow:place(cause.calls[1]))
      )
    or phrase.of("It may be that {1} does not end", phrase.loop(cause.loop.public))
  self:add("may-stop", phrase.of("{1}, so fewer runs are possible.", what))
end

---Adds the steps to a node, as its children.
---@param node scev.render.Node
---@param part scev.cost.Part that has a total
---@param survey scev.cost.Survey
---@param names scev.cost.Names
return function(node, part, survey, names)
  local answer = part.answer --[[@as scev.cost.Answer]]
  local self =
    setmetatable({ node = node, survey = survey, names = names, answer = answer }, Teller)
  local total = answer.total --[[@as scev.cost.Total]]
  local account = total.account
  if account then
    local potential, first = self:math(account.potential), self:math(account.first)
    local spender = phrase.loop(total.spender.public)
    self:add("amortised", phrase.of(ACCOUNT, spender, potential, first, self:math(account.gain)))
  elseif answer.bounds[part.loop] then
    self:add_method(answer.bounds[part.loop])
  end
  for _, piece in ipairs(total.points or {}) do
    self:add_sum(piece, total.variables)
  end
  local cause = doubts.cause(survey.doubts, part.block, answer.conditions)
  if cause then
    self:add_doubt(cause)
  end
end
