-- Bounds all the backedges of an inner loop that spends what the loop around it earns.
--
-- The inner loop's rank, as it is at the outer header, is a potential. Each inner backedge takes 1
-- from it, and each outer iteration adds at most some gain. So the inner backedges are at most the
-- first potential and all the gains, as with the difference constraints of Sinn, Zuleger and Veith.

local atoms = require "scev.formula.atoms"
local bounds = require "scev.cost.ranking.bounds"
local conditions = require "scev.formula.conditions"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local invariants = require "scev.cost.ranking.invariants"
local paths = require "scev.cost.ranking.paths"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local ranking = require "scev.cost.ranking"
local ranks = require "scev.cost.ranking.ranks"
local searched = require("scev.cost.model").searched
local wrapping = require "scev.cost.model.wrapping"

local ZERO = polynomial.ZERO

local MOST_POTENTIALS = 3

---@class (private) scev.cost.Account
---@field potential scev.formula.Polynomial at the outer loop's header
---@field first scev.formula.Polynomial the backedges that one entry of the outer loop pays for
---@field gain scev.formula.Polynomial those that each of its backedges pays for

---The ranks that count every path of a loop.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.cost.Rank[]
local function whole_ranks(model, loop)
  local found, transitions = ranking.of(model, loop), (invariants.of(model, loop) or {}).transitions
  local only = found and #found == 1 and not found.doubled and found[1]
  local list = { only and only.slack == 0 and only or nil }
  if only and only.how == "falls" then
    list[1] = setmetatable({ by = 1 }, { __index = only }) --[[@as any]]
  end
  for _, rank in ipairs(transitions and ranks.candidates(model, loop, transitions) or {}) do
    local falls = true
    for _, transition in ipairs(transitions) do
      falls = falls and ranks.fall(rank, transition) ~= nil
    end
    list[#list + 1] = falls and { rank = rank, how = "falls", by = 1 } or nil
  end
  return list
end

---@class (private) scev.cost.Ledger
---@field model scev.cost.Model
---@field inner scev.cost.Loop
---@field rank scev.cost.Rank
---@field potential scev.formula.Polynomial
local Ledger = {}
Ledger.__index = Ledger

---An upper bound of what is added to the potential, and 0 if that cannot be positive. Only a rank
---that falls by a constant may be added to: for one that is divided, any gain gives nil.
---@param amount scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@param outer scev.cost.Loop? whose iteration number may stand in the result
---@return scev.formula.Polynomial?
function Ledger:most(amount, facts, outer)
  if prove.holds(facts, -amount) then
    return ZERO
  end
  local at = { block = self.inner.parent.header, outer = outer, facts = facts }
  local most = self.rank.how == "falls" and bounds.above(self.model, amount, at)
  return most and atoms.max(0, most) or nil
end

---What a path adds to the potential, before the inner loop and after it.
---@param transition scev.cost.Transition
---@return scev.formula.Polynomial?
function Ledger:gain(transition)
  local outer, facts = self.inner.parent, transition.facts
  local after, left = paths.apply(self.potential, transition.next), self.potential
  local before = ZERO ---@type scev.formula.Polynomial?
  if transition.values[self.inner] then
    local entry =
      paths.apply(invariants.at_start(self.model, self.inner, self.rank.rank), transition.values)
    before = self:most(entry - self.potential, facts, outer)
    left = paths.apply(self.rank.rank, transition.values)
  end
  if not before then
    return nil
  end
  local added = self:most(after - left, facts, outer)
  if not (added and added:constant()) then
    -- A path adds no more than the value that it leaves, which may be simpler.
    local reset = self:most(after, facts, outer)
    if reset and (reset:constant() or not added) then
      added = reset
    end
  end
  return added and before + added
end

---@return scev.cost.Account?
function Ledger:account()
  local model, outer = self.model, self.inner.parent --[[@as scev.cost.Loop]]
  local known = invariants.of(model, outer)
  if not known then
    return nil
  end
  ---@type scev.formula.Polynomial?, scev.formula.Polynomial?
  local gain, last = ZERO, ZERO
  for _, transition in ipairs(known.transitions) do
    local own = self:gain(transition)
    gain = gain and own and atoms.max(gain, own)
  end
  for _, path in ipairs(gain and paths.of(model, outer).exits or {}) do
    local entry = paths.apply(invariants.at_start(model, self.inner, self.rank.rank), path.values)
    local facts = conditions.both(known.always, wrapping.plain(path.facts))
    local own = not path.values[self.inner] and ZERO
      or self:most(entry - self.potential, facts, outer.parent)
    last = last and own and atoms.max(last, own)
  end
  local start = ranks.steps(self.rank, invariants.at_start(model, outer, self.potential))
  local first = gain
    and last
    and bounds.above(model, start, { block = outer.header, outer = outer.parent })
  return first and { potential = self.potential, first = first + last, gain = gain } or nil
end

---What a rank is when its loop is entered, in the phis of the loop around it, on each path there.
---@param model scev.cost.Model
---@param inner scev.cost.Loop
---@param rank scev.formula.Polynomial
---@param all scev.cost.Paths
---@return scev.formula.Polynomial[]
local function potentials(model, inner, rank, all)
  local outer = inner.parent --[[@as scev.cost.Loop]]
  local list, seen = {}, {}
  local at_header, start =
    invariants.at_header(model, outer), invariants.at_start(model, inner, rank)
  for _, path in ipairs(conditions.both(all, all.exits)) do
    local potential = path.values[inner]
      and paths.apply(start, path.values):map(function(atom)
        return atom.kind == "variable" and not at_header(atom) and ZERO or nil
      end)
    if potential and not seen[potential:key()] and #list < MOST_POTENTIALS then
      seen[potential:key()] = true
      list[#list + 1] = not estimate.is_kept(potential, model:fixed_in(outer)) and potential or nil
    end
  end
  return list
end

---@type fun(model: scev.cost.Model, inner: scev.cost.Loop): scev.cost.Account?
return searched(function(model, inner)
  local all = inner.parent and counters.inherits(model, inner) and paths.of(model, inner.parent)
  if not all or not all.followed[inner] or all.blurred then
    return nil
  end
  local best = nil
  for _, rank in ipairs(whole_ranks(model, inner)) do
    for _, potential in ipairs(potentials(model, inner, rank.rank, all)) do
      local ledger =
        setmetatable({ model = model, inner = inner, rank = rank, potential = potential }, Ledger)
      local account = ledger:account()
      if account and account.gain:constant() then
        return account
      end
      best = best or account
    end
  end
  return best
end)
