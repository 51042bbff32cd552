-- Bounds all the backedges of an inner loop that spends what the loop around it earns.
--
-- The inner loop's rank, as it is at the outer header, is a potential. Each inner backedge takes 1
-- from it, and each outer iteration adds at most some gain. So the inner backedges are at most the
-- first potential and all the gains. These are the difference constraints of Sinn, Zuleger and Veith.

local atoms = require "scev.formula.atoms"
local bounds = require "scev.cost.bounds"
local conditions = require "scev.formula.conditions"
local counters = require "scev.cost.counters"
local estimate = require "scev.cost.estimate"
local invariants = require "scev.cost.invariants"
local paths = require "scev.cost.paths"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local ranking = require "scev.cost.ranking"
local searched = require("scev.cost.model").searched
local wrapping = require "scev.cost.wrapping"

local ZERO = polynomial.ZERO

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
  local list = {
    found and #found == 1 and found[1].how == "shrinks" and found[1].slack == 0 and found[1] or nil,
  }
  for _, rank in ipairs(transitions and ranking.candidates(model, loop, transitions) or {}) do
    local falls = true
    for _, transition in ipairs(transitions) do
      falls = falls and ranking.fall(rank, transition) ~= nil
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

---How much an amount can be on a path, and 0 if it cannot be positive. A rank that shrinks can be
---given nothing.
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
  local before = ZERO
  if transition.values[self.inner] then
    local entry =
      paths.apply(invariants.at_start(self.model, self.inner, self.rank.rank), transition.values)
    before, left =
      self:most(entry - self.potential, facts, outer),
      paths.apply(self.rank.rank, transition.values)
  end
  local added = before and (self:most(after - left, facts, outer) or self:most(after, facts, outer))
  return added and before + added
end

---@return scev.cost.Account?
function Ledger:account()
  local model, outer = self.model, self.inner.parent --[[@as scev.cost.Loop]]
  local known, gain, last = invariants.of(model, outer), ZERO, ZERO
  for _, transition in ipairs(known and known.transitions or {}) do
    local own = self:gain(transition)
    gain = gain and own and atoms.max(gain, own)
  end
  for _, path in ipairs(known and gain and paths.of(model, outer).exits or {}) do
    local entry = paths.apply(invariants.at_start(model, self.inner, self.rank.rank), path.values)
    local facts = conditions.both(known.always, wrapping.plain(path.facts))
    local own = not path.values[self.inner] and ZERO
      or self:most(entry - self.potential, facts, outer.parent)
    last = last and own and atoms.max(last, own)
  end
  local start = ranking.steps(self.rank, invariants.at_start(model, outer, self.potential))
  local first = known
    and gain
    and last
    and bounds.above(model, start, { block = outer.header, outer = outer.parent })
  return first and { potential = self.potential, first = first + last, gain = gain } or nil
end

---Whether a loop starts from something that the loop around it carries, and that is no counter.
---@param model scev.cost.Model
---@param inner scev.cost.Loop
---@return boolean
local function inherits(model, inner)
  for _, x in ipairs(counters.needed(model, inner)) do
    for _, atom in ipairs(counters.start(model, x):atoms()) do
      local phi, carrier = model:phi(atom)
      if
        phi
        and not model:fixed_in(inner.parent --[[@as table]])(atom)
        and not (carrier == inner.parent and counters.of(model, atom))
      then
        return true
      end
    end
  end
  return false
end

---@type fun(model: scev.cost.Model, inner: scev.cost.Loop): scev.cost.Account?
return searched(function(model, inner)
  local outer = inner.parent
  local all = outer and inherits(model, inner) and paths.of(model, outer)
  if not (outer and all and all.followed[inner]) or all.blurred then
    return nil
  end
  local at_header, best = invariants.at_header(model, outer), nil
  for _, rank in ipairs(whole_ranks(model, inner)) do
    local potential
    for _, path in ipairs(conditions.both(all, all.exits)) do
      potential = potential
        or path.values[inner]
          and paths.apply(invariants.at_start(model, inner, rank.rank), path.values)
    end
    potential = potential
      and potential:map(function(atom)
        return atom.kind == "variable" and not at_header(atom) and ZERO or nil
      end)
    local ledger = potential
      and not estimate.is_kept(potential, model:fixed_in(outer))
      and setmetatable({ model = model, inner = inner, rank = rank, potential = potential }, Ledger)
    local account = ledger and ledger:account()
    best = account
        and (not best or account.gain:constant() and not best.gain:constant())
        and account
      or best
  end
  return best
end)
