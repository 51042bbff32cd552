-- Bounds a loop's backedges by ranking functions.
--
-- A rank is positive on the paths that it counts, and falls on them. The paths that are not counted
-- yet must not raise it. What the paths of earlier ranks add to it is paid for by their own bound,
-- so a list of ranks is lexicographic.

local atoms = require "scev.formula.atoms"
local branches = require "scev.cost.branches"
local conditions = require "scev.formula.conditions"
local counters = require "scev.cost.counters"
local estimate = require "scev.cost.estimate"
local invariants = require "scev.cost.invariants"
local paths = require "scev.cost.paths"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local rational = require("scev.core").rational
local searched = require("scev.cost.model").searched

local ZERO = polynomial.ZERO

local ranking = {}

local MOST_CANDIDATES, MOST_PHASES, MOST_TRANSITIONS = 16, 3, 64
local RATIOS = { 10, 3, 2, rational.divide(3, 2), rational.divide(4, 3) }

---@class (private) scev.cost.Rank
---@field rank scev.formula.Polynomial
---@field how "falls"|"shrinks"|"grows"
---@field by scev.Rational the least fall, or the ratio
---@field slack? integer what a shrinking rank may keep beyond its share
---@field limit? scev.formula.Polynomial of one that grows
---@field counted scev.cost.Transition[]
---@field bound scev.formula.Polynomial of those, in what is fixed in the loop
---@field gains? boolean whether the paths of earlier ranks raise it

---@class (private) scev.cost.Ranking
---@field [integer] scev.cost.Rank
---@field bound scev.formula.Polynomial

---@param test scev.formula.Polynomial
---@return boolean
local function is_remainder(test)
  for _, monomial in ipairs(test:monomials()) do
    for _, atom in ipairs(monomial) do
      if atom.kind == "floor" and test.terms[(atom.operands[1]:monomials()[1])] then
        return true
      end
    end
  end
  return false
end

---The linear tests of the paths, as values that are positive there. Their sum comes last.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param transitions scev.cost.Transition[]
---@return scev.formula.Polynomial[]
function ranking.candidates(model, loop, transitions)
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
  local sum, parts = polynomial.ONE, 0
  for _, rank in ipairs(list) do
    if counts[(rank - 1):key()] == #transitions then
      sum, parts = sum + rank - 1, parts + 1
    end
  end
  list[#list + 1] = parts > 1 and not estimate.is_kept(sum, is_fixed) and sum or nil
  return list
end

---By how much a positive rank falls on a path, at least; nil if that is not shown.
---@param rank scev.formula.Polynomial
---@param transition scev.cost.Transition
---@return scev.Rational?
function ranking.fall(rank, transition)
  local loss = rank - paths.apply(rank, transition.next)
  local constant = loss:constant()
  local falls = constant and constant >= 1
    or not constant and prove.holds(transition.facts, loss - 1)
  return falls and prove.holds(transition.facts, rank - 1) and (constant or 1) or nil
end

---Whether a path divides or multiplies what a rank is made of.
---@param rank scev.formula.Polynomial
---@param transition scev.cost.Transition
---@return boolean
local function is_scaled(rank, transition)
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
    for _, transition in ipairs(counted) do
      if
        not prove.holds(
          transition.facts,
          rank - (paths.apply(rank, transition.next) - slack) * ratio
        )
      then
        return false
      end
    end
    return true
  end
  for _, ratio in ipairs(shrinks(RATIOS[#RATIOS], 1) and RATIOS or {}) do
    for slack = 0, ratio <= 2 and 1 or 0 do
      if shrinks(ratio, slack) then
        return { rank = rank, how = "shrinks", by = ratio, slack = slack }
      end
    end
  end
end

---A rank `limit - x` whose `x` at least doubles on each of the paths, from a positive start.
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
    for offset = 1, limit and estimate.is_kept(limit, model:fixed_in(loop)) and 0 or 2, -1 do
      local size, doubles = x.polynomial + offset, true
      for _, transition in ipairs(conditions.both(counted, others)) do
        local factor = transition.is_counted and 2 or 1
        local facts = conditions.join(transition.facts, { size - 1 }) or transition.facts
        doubles = doubles and prove.holds(facts, paths.apply(size, transition.next) - size * factor)
      end
      if
        doubles
        and model:ensure(
          counters.close(model, invariants.at_start(model, loop, size - 1), loop.parent),
          counters.facts(model, loop.header, loop.parent)
        )
      then
        return {
          rank = x.polynomial,
          how = "grows",
          by = 2,
          limit = limit,
          bound = atoms.log(2, atoms.floor(limit) + offset + 1),
        }
      end
    end
  end
end

---How often a rank of this size can fall or shrink.
---@param found scev.cost.Rank
---@param size scev.formula.Polynomial
---@return scev.formula.Polynomial
function ranking.steps(found, size)
  if found.how == "falls" then
    return atoms.max(0, atoms.ceil(size, found.by))
  end
  -- What exceeds the fixed point of `r/ratio + slack` shrinks. From there it falls by 1 at least.
  local rest = rational.divide(rational.multiply(found.by, found.slack), rational.add(found.by, -1))
  return atoms.log(found.by, size + 1) + rational.floor(rest)
end

---How many further steps one path can allow a rank: by what it adds, or by what it resets it to.
---@param found scev.cost.Rank
---@param transition scev.cost.Transition
---@param is_fixed scev.cost.Keeps
---@return scev.formula.Polynomial?
local function gain_of(found, transition, is_fixed)
  local after = paths.apply(found.rank, transition.next)
  if prove.holds(transition.facts, found.rank - after) or prove.holds(transition.facts, -after) then
    return ZERO
  end
  local added = found.how == "falls"
    and estimate.above(after - found.rank, transition.facts, is_fixed)
  local size = added or estimate.above(after, transition.facts, is_fixed)
  return size and ranking.steps(found, size)
end

---Completes a rank with its bound, if the gains of the earlier ones are bounded.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param found scev.cost.Rank
---@param earlier scev.cost.Rank[]
---@return scev.cost.Rank?
local function with_bound(model, loop, found, earlier)
  found.bound = ranking.steps(found, invariants.at_start(model, loop, found.rank))
  for _, other in ipairs(earlier) do
    local most = ZERO
    for _, transition in ipairs(other.counted) do
      local gain = gain_of(found, transition, model:fixed_in(loop))
      if not gain then
        return nil
      end
      most = atoms.max(most, gain)
    end
    found.bound, found.gains = found.bound + other.bound * most, found.gains or most:constant() ~= 0
  end
  return found
end

---The rank with the paths on which it falls, if it rises on none of the others.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param rank scev.formula.Polynomial
---@param open scev.cost.Transition[]
---@param earlier scev.cost.Rank[]
---@return scev.cost.Rank?
local function try_rank(model, loop, rank, open, earlier)
  local counted, others, least, scaled = {}, {}, nil, true
  for _, transition in ipairs(open) do
    local fall, after = ranking.fall(rank, transition), paths.apply(rank, transition.next)
    if
      not (
        fall
        or prove.holds(transition.facts, rank - after)
        or prove.holds(transition.facts, -after)
      )
    then
      return nil
    end
    table.insert(fall and counted or others, transition)
    transition.is_counted = fall ~= nil
    least = fall and (not least or fall < least) and fall or least
    scaled = scaled and (not fall or is_scaled(rank, transition))
  end
  local found = least
      and scaled
      and (shrinking(rank, counted) or #earlier == 0 and growing(model, loop, rank, counted, others))
    or least and { rank = rank, how = "falls", by = least }
  found = found and (found.bound and found or with_bound(model, loop, found, earlier))
  if found then
    found.counted, found.others = counted, others
  end
  return found or nil
end

---The lower, the better: a logarithm, then no gains, then more paths.
---@param found scev.cost.Rank
---@return integer
local function demerit(found)
  return (found.gains and 2000 or 0) + (found.how == "falls" and 1000 or 0) + #found.others
end

---Splits each path on which a rank moves by a varying amount: either it falls, or it does not.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param open scev.cost.Transition[]
---@return scev.cost.Transition[]? phases nil if none is split
local function in_phases(model, loop, open)
  local list, at_header = {}, invariants.at_header(model, loop)
  for _, transition in ipairs(open) do
    local parts = { transition }
    for _, rank in ipairs(ranking.candidates(model, loop, { transition })) do
      local loss = rank - paths.apply(rank, transition.next)
      if #parts == 1 and not loss:constant() and estimate.is_kept(loss, at_header) then
        local is_fixed, sides = estimate.is_kept(loss, model:fixed_in(loop)), {}
        local is_assumed = is_fixed and model:ensure(loss - 1, transition.facts)
        for _, test in ipairs(is_assumed and { loss - 1 } or { loss - 1, -loss }) do
          local facts = conditions.join(transition.facts, { test })
          sides[#sides + 1] = prove.possible(facts)
              and setmetatable(
                { facts = facts, tests = conditions.join(transition.tests, { test }) },
                { __index = transition }
              )
            or nil
        end
        parts = (#sides == 2 or is_assumed) and sides or parts
        list.changed = list.changed or parts == sides
      end
    end
    table.move(parts, 1, #parts, #list + 1, list)
  end
  return list.changed and #list <= MOST_TRANSITIONS and list or nil
end

---Each candidate plus a phi that is never negative, and plus each other candidate.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param open scev.cost.Transition[]
---@param singles scev.formula.Polynomial[]
---@return scev.formula.Polynomial[]
local function combinations(model, loop, open, singles)
  local list, addends = {}, {}
  for _, x in ipairs(paths.of(model, loop).phis) do
    addends[#addends + 1] = prove.holds(open[1].facts, x.polynomial) and x.polynomial or nil
  end
  for _, rank in ipairs(singles) do
    for _, addend in ipairs(addends) do
      local sum = rank + addend
      list[#list + 1] = #list < 2 * MOST_CANDIDATES
          and not estimate.is_kept(sum, model:fixed_in(loop))
          and sum
        or nil
    end
    addends[#addends + 1] = rank - 1
  end
  return list
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param candidates scev.formula.Polynomial[]
---@param open scev.cost.Transition[]
---@param earlier scev.cost.Rank[]
---@return scev.cost.Rank?
local function best_of(model, loop, candidates, open, earlier)
  local best
  for _, rank in ipairs(candidates) do
    local found = try_rank(model, loop, rank, open, earlier)
    best = found and (not best or demerit(found) < demerit(best)) and found or best
  end
  return best
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param open scev.cost.Transition[]?
---@param phases integer
---@return scev.cost.Ranking?
local function search(model, loop, open, phases)
  local result = { bound = ZERO }
  while open and #open > 0 and #open <= MOST_TRANSITIONS do
    local singles = ranking.candidates(model, loop, open)
    local best = best_of(model, loop, singles, open, result)
      or phases > 0 and best_of(model, loop, combinations(model, loop, open, singles), open, result)
      or nil
    result[#result + 1], result.bound = best, result.bound + (best and best.bound or 0)
    open, phases =
      best and best.others or phases > 0 and in_phases(model, loop, open) or nil,
      phases - (best and 0 or 1)
  end
  return open and #open == 0 and result or nil
end

---Where a lenient model may take the signed phis to start from natural numbers, it does.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return boolean changed
local function assume_natural_starts(model, loop)
  local before, all, divides = #model.assumptions, paths.of(model, loop) or {}, false
  for _, path in ipairs(all) do
    for x, value in pairs(path.next) do
      divides = divides or not (value - x.polynomial):constant() and value:mentions(x)
    end
  end
  for _, x in ipairs(divides and model.lenient and all.phis or {}) do
    local start = counters.start(model, x)
    local _ = estimate.is_kept(start, model:known_in(nil))
      and model:ensure(start, invariants.on_entry(model, loop))
  end
  return #model.assumptions > before
end

---Whether each way to the backedge tests a phi of the loop that is not read from memory.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return boolean
local function may_have_rank(model, loop)
  local is_fixed = model:fixed_in(loop)
  for _, case in ipairs(branches.backedge(model, loop) or {}) do
    local tests_phi = false
    for _, test in ipairs(case) do
      for _, atom in ipairs(test:atoms()) do
        local phi = model:phi(atom)
        local next = phi
          and math.type(phi.next)
          and model.flow:value(phi.next --[[@as integer]]).opcode
        tests_phi = tests_phi
          or phi ~= nil and not is_fixed(atom) and next ~= "load" and next ~= "call"
      end
    end
    if not tests_phi then
      return false
    end
  end
  return counters.needed(model, loop)[1] ~= nil
end

---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.cost.Ranking?
ranking.of = searched(function(model, loop)
  local transitions = may_have_rank(model, loop) and invariants.transitions(model, loop)
  if not transitions or transitions[1] and not ranking.candidates(model, loop, transitions)[1] then
    return nil
  end
  local result = search(model, loop, transitions, 0)
  if
    result
    and #result <= 1
    and not (result[1] and result[1].how == "falls" and is_scaled(result[1].rank, transitions[1]))
  then
    return result
  end
  result = search(model, loop, (invariants.of(model, loop) or {}).transitions, MOST_PHASES)
    or result
  return result
    or assume_natural_starts(model, loop) and search(
      model,
      loop,
      (invariants.anew(model, loop) or {}).transitions,
      0
    )
    or nil
end)

return ranking
