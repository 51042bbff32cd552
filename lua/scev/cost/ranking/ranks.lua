-- One ranking function, and the bound that it gives.
--
-- A rank is positive on the paths that it counts, and falls on them. The paths that are not counted
-- yet must not raise it. What the paths of earlier ranks add to it is paid for by their own bound,
-- so a list of ranks is lexicographic.

local atoms = require "scev.formula.atoms"
local conditions = require "scev.formula.conditions"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local invariants = require "scev.cost.ranking.invariants"
local lists = require "scev.lists"
local paths = require "scev.cost.ranking.paths"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local rational = require("scev.core").rational
local succession = require "scev.cost.ranking.succession"

local ZERO = polynomial.ZERO

local ranks = {}

local MOST_CANDIDATES = 16
local RATIOS = { 10, 3, 2, rational.divide(3, 2), rational.divide(4, 3) }

---@class (private) scev.cost.Rank
---@field rank scev.formula.Polynomial
---@field how "falls"|"shrinks"|"grows"|"once"
---@field by scev.Rational the least fall, or the ratio
---@field slack? integer what a shrinking rank may keep beyond its share
---@field limit? scev.formula.Polynomial of one that grows
---@field counted scev.cost.Transition[]
---@field others scev.cost.Transition[] those that are still to be counted
---@field bound scev.formula.Polynomial of those, in what is fixed in the loop
---@field gains? boolean whether the paths of earlier ranks raise it

---@param test scev.formula.Polynomial
---@return boolean
local function is_remainder(test)
  for _, monomial in ipairs(test:monomials()) do
    for _, atom in ipairs(monomial) do
      if atom.kind == "floor" and test.terms[atom.operands[1]:monomials()[1]] then
        return true
      end
    end
  end
  return false
end

---The sum of ranks, if there are several. Those that differ only in their limits count as one, with
---the least limit.
---@param list scev.formula.Polynomial[]
---@param is_fixed scev.cost.Keeps
---@return scev.formula.Polynomial?
local function sum_of(list, is_fixed)
  local parts, limits = {}, {}
  for _, rank in ipairs(list) do
    local moving = ZERO
    for monomial, coefficient in pairs(rank.terms) do
      local term = polynomial.term(monomial, coefficient)
      moving = estimate.is_kept(term, is_fixed) and moving or moving + term
    end
    local known = limits[moving:key()]
    parts[#parts + 1] = not known and moving or nil
    limits[moving:key()] = known and atoms.min(known, rank - moving) or rank - moving
  end
  local sum = polynomial.ONE
  for _, moving in ipairs(parts) do
    sum = sum + moving + limits[moving:key()] - 1
  end
  return parts[2] and not estimate.is_kept(sum, is_fixed) and sum or nil
end

---The linear tests of the paths, as values that are positive there. Their sum comes last.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param transitions scev.cost.Transition[]
---@return scev.formula.Polynomial[]
function ranks.candidates(model, loop, transitions)
  local list, counts, is_fixed = {}, {}, model:fixed_in(loop)
  local at_header = invariants.at_header(model, loop)
  for _, transition in ipairs(transitions) do
    local tests, has_others = {}, false
    for _, test in ipairs(transition.tests) do
      has_others = has_others or not estimate.is_kept(test, at_header)
      tests[#tests + 1] = estimate.is_kept(test, at_header) and test or nil
    end
    local implied = has_others
      and prove.project(transition.tests, function(monomial)
        return estimate.is_kept(polynomial.term(monomial, 1), at_header)
      end)
    for _, test in ipairs(conditions.join(tests, implied or {}) or {}) do
      if not estimate.is_kept(test, is_fixed) and not is_remainder(test) then
        list[#list + 1] = not counts[test:key()] and #list < MOST_CANDIDATES and test + 1 or nil
        counts[test:key()] = (counts[test:key()] or 0) + 1
      end
    end
  end
  local common = {}
  for _, rank in ipairs(list) do
    common[#common + 1] = counts[(rank - 1):key()] == #transitions and rank or nil
  end
  list[#list + 1] = sum_of(common, is_fixed)
  return list
end

---@type table<scev.cost.Transition, table<scev.formula.Polynomial, scev.Rational|false>>
local falls = setmetatable({}, { __mode = "k" })

---By how much a positive rank falls on a path, at least; nil if that is not shown.
---@param rank scev.formula.Polynomial
---@param transition scev.cost.Transition
---@return scev.Rational?
function ranks.fall(rank, transition)
  local known = falls[transition] or {}
  if known[rank] == nil then
    local facts, loss = transition.facts, rank - paths.apply(rank, transition.next)
    local is_shown = prove.holds(facts, loss - 1) and prove.holds(facts, rank - 1)
    falls[transition], known[rank] = known, is_shown and (loss:constant() or 1)
  end
  return known[rank] or nil
end

---Whether a path divides or multiplies what a rank is made of.
---@param rank scev.formula.Polynomial
---@param transition scev.cost.Transition
---@return boolean
function ranks.is_scaled(rank, transition)
  local loss = rank - paths.apply(rank, transition.next)
  for monomial in pairs(loss.terms) do
    if
      rank.terms[monomial] and monomial.degree > 0 or monomial[1] and monomial[1].kind == "floor"
    then
      return true
    end
  end
  return false
end

---A rank that falls on each of the paths, and keeps at most a share of itself.
---@param rank scev.formula.Polynomial
---@param counted scev.cost.Transition[]
---@return scev.cost.Rank?
local function shrinking(rank, counted)
  local function shrinks(ratio, slack)
    return lists.all(counted, function(transition)
      local after = paths.apply(rank, transition.next)
      return prove.holds(transition.facts, rank - (after - slack) * ratio)
    end)
  end
  for _, ratio in ipairs(shrinks(RATIOS[#RATIOS], 1) and RATIOS or {}) do
    for slack = 0, ratio <= 2 and 1 or 0 do
      if shrinks(ratio, slack) then
        return { rank = rank, how = "shrinks", by = ratio, slack = slack }
      end
    end
  end
end

---Whether a positive size at least doubles on the counted paths, and does not fall on the others.
---@param size scev.formula.Polynomial
---@param counted scev.cost.Transition[]
---@param others scev.cost.Transition[]
---@return boolean
local function doubles(size, counted, others)
  local function grows_by(factor)
    return function(transition)
      local facts = conditions.join(transition.facts, { size - 1 }) or transition.facts
      return prove.holds(facts, paths.apply(size, transition.next) - size * factor)
    end
  end
  return lists.all(counted, grows_by(2)) and lists.all(others, grows_by(1))
end

---A rank `limit - x` in which `x + 1` or `x` at least doubles on each of the paths, from a positive
---start.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param rank scev.formula.Polynomial
---@param counted scev.cost.Transition[]
---@param others scev.cost.Transition[]
---@return scev.cost.Rank?
local function growing(model, loop, rank, counted, others)
  for _, x in ipairs(paths.of(model, loop).phis) do
    local slope = rank.terms[x.monomial]
    local limit = slope and slope < 0 and (rank - 1):over(slope) * -1 + x.polynomial
    if limit and estimate.is_kept(limit, model:fixed_in(loop)) then
      for offset = 1, 0, -1 do
        local size = x.polynomial + offset
        if
          doubles(size, counted, others)
          and counters.ensure_on_entry(model, loop, invariants.at_start(model, loop, size - 1))
        then
          local bound = atoms.log(2, atoms.floor(limit) + offset + 1)
          return { rank = x.polynomial, how = "grows", by = 2, limit = limit, bound = bound }
        end
      end
    end
  end
end

---How often a rank of this size can fall or shrink.
---@param found scev.cost.Rank
---@param size scev.formula.Polynomial
---@return scev.formula.Polynomial
function ranks.steps(found, size)
  if found.how == "falls" then
    return atoms.max(0, atoms.ceil(size, found.by))
  end
  -- What exceeds the fixed point of `r/ratio + slack` shrinks. From there it falls by 1 at least.
  local rest = rational.divide(rational.multiply(found.by, found.slack), rational.add(found.by, -1))
  return atoms.log(found.by, size + 1) + rational.floor(rest)
end

---Whether a path does not raise a rank, or leaves it at 0 or less.
---@param before scev.formula.Polynomial
---@param after scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@return boolean
local function adds_nothing(before, after, facts)
  return prove.holds(facts, before - after) or prove.holds(facts, -after)
end

---How many further steps one path can allow a rank: by what it adds, or by what it resets it to.
---@param found scev.cost.Rank
---@param transition scev.cost.Transition
---@param facts scev.formula.Conditions
---@param is_fixed scev.cost.Keeps
---@return scev.formula.Polynomial?
local function gain_of(found, transition, facts, is_fixed)
  local after = paths.apply(found.rank, transition.next)
  if adds_nothing(found.rank, after, facts) then
    return ZERO
  end
  local added = found.how == "falls" and estimate.above(after - found.rank, facts, is_fixed)
  local size = added or estimate.above(after, facts, is_fixed)
  return size and ranks.steps(found, size)
end

---A phi's start, plus all that the paths of earlier ranks can add to it.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param x scev.formula.Atom
---@param open scev.cost.Transition[]
---@param earlier scev.cost.Rank[]
---@return scev.formula.Polynomial? nil if an open path may raise it, or a rise has no bound
local function ceiling(model, loop, x, open, earlier)
  local most, is_fixed = counters.start(model, x), model:fixed_in(loop)
  for _, transition in ipairs(open) do
    if not prove.holds(transition.facts, x.polynomial - transition.next[x]) then
      return nil
    end
  end
  for _, other in ipairs(earlier) do
    local rise = ZERO
    for _, transition in ipairs(other.counted) do
      local own = estimate.above(transition.next[x] - x.polynomial, transition.facts, is_fixed)
      if not own then
        return nil
      end
      rise = atoms.max(rise, own)
    end
    most = most + other.bound * rise
  end
  return most
end

---Upper bounds of the phis that only the paths of earlier ranks raise.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param open scev.cost.Transition[]
---@param earlier scev.cost.Rank[]
---@return scev.formula.Conditions
local function ceilings(model, loop, open, earlier)
  local list = {}
  for _, x in ipairs(paths.of(model, loop).phis) do
    local most = ceiling(model, loop, x, open, earlier)
    list[#list + 1] = most and most - x.polynomial
  end
  return conditions.join({}, list) or {}
end

---Completes a rank with its bound, if the gains of the earlier ones are bounded.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param found scev.cost.Rank
---@param earlier scev.cost.Rank[]
---@return scev.cost.Rank?
local function with_bound(model, loop, found, earlier)
  local is_fixed, known = model:fixed_in(loop), nil
  found.bound = ranks.steps(found, invariants.at_start(model, loop, found.rank))
  for _, other in ipairs(earlier) do
    local most = ZERO
    for _, transition in ipairs(other.counted) do
      local gain = not succession.precedes(transition, found.counted) and ZERO
        or gain_of(found, transition, transition.facts, is_fixed)
      if not gain then
        known = known
          or ceilings(model, loop, conditions.both(found.counted, found.others), earlier)
        gain = known[1]
          and gain_of(found, transition, conditions.both(transition.facts, known), is_fixed)
      end
      if not gain then
        return nil
      end
      most = atoms.max(most, gain)
    end
    found.bound = found.bound + other.bound * most
    found.gains = found.gains or most:constant() ~= 0
  end
  return found
end

---The rank with the paths on which it falls, if it rises on no other that may precede those.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param rank scev.formula.Polynomial
---@param open scev.cost.Transition[]
---@param earlier scev.cost.Rank[]
---@return scev.cost.Rank?
function ranks.try(model, loop, rank, open, earlier)
  local counted, others, least, scaled = {}, {}, nil, true
  for _, transition in ipairs(open) do
    local fall = ranks.fall(rank, transition)
    table.insert(fall and counted or others, transition)
    if fall then
      least = (not least or fall < least) and fall or least
      scaled = scaled and ranks.is_scaled(rank, transition)
    end
  end
  local function is_harmless(transition)
    return not succession.precedes(transition, counted)
      or adds_nothing(rank, paths.apply(rank, transition.next), transition.facts)
  end
  if not least or not lists.all(others, is_harmless) then
    return nil
  end
  local found = scaled and shrinking(rank, counted)
    or scaled and #earlier == 0 and growing(model, loop, rank, counted, others)
    or { rank = rank, how = "falls", by = least }
  found.counted, found.others = counted, others
  return found.bound and found or with_bound(model, loop, found, earlier)
end

return ranks
