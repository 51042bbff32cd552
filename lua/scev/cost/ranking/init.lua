-- Searches for a lexicographic list of ranking functions that counts every path through a loop.
--
-- The cheap attempts come first: the loop's own tests, then with its invariants and sums of tests,
-- then with the order in which paths can follow each other and in phases, and last two iterations
-- at a time.

local conditions = require "scev.formula.conditions"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local invariants = require "scev.cost.ranking.invariants"
local lists = require "scev.lists"
local paths = require "scev.cost.ranking.paths"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local ranks = require "scev.cost.ranking.ranks"
local reach = require "scev.cost.model.reach"
local searched = require("scev.cost.model").searched
local succession = require "scev.cost.ranking.succession"

local ranking = {}

local MOST_COMBINATIONS, MOST_PHASES, MOST_TRANSITIONS, MOST_LINKED, MOST_DOUBLED = 24, 3, 64, 10, 3

---@class (private) scev.cost.Ranking
---@field [integer] scev.cost.Rank
---@field bound scev.formula.Polynomial
---@field doubled? boolean whether its paths are pairs of iterations

---The lower, the better. It matters most that no earlier path raises the rank, then that its bound
---is logarithmic, and then that it leaves few paths uncounted.
---@param found scev.cost.Rank
---@return integer
local function demerit(found)
  return (found.gains and 2000 or 0) + (found.how == "falls" and 1000 or 0) + #found.others
end

---The parts of a path on which a rank falls and on which it does not, if the amount varies. Where a
---lenient model may assume that it falls, there is only the first.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param transition scev.cost.Transition
---@param rank scev.formula.Polynomial
---@return scev.cost.Transition[]?
local function phases_by(model, loop, transition, rank)
  local loss = rank - paths.apply(rank, transition.next)
  if loss:constant() or not estimate.is_kept(loss, invariants.at_header(model, loop)) then
    return nil
  end
  local is_assumed = estimate.is_kept(loss, model:fixed_in(loop))
    and model:ensure(loss - 1, transition.facts)
  local parts = {}
  for _, test in ipairs(is_assumed and { loss - 1 } or { loss - 1, -loss }) do
    local facts = conditions.join(transition.facts, { test })
    if prove.possible(facts) then
      local part = { facts = facts, tests = conditions.join(transition.tests, { test }) }
      parts[#parts + 1] = setmetatable(part, { __index = transition })
    end
  end
  return (#parts == 2 or is_assumed) and parts or nil
end

---Splits each path by the first rank that moves on it by a varying amount.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param open scev.cost.Transition[]
---@return scev.cost.Transition[]? phases nil if none is split
local function in_phases(model, loop, open)
  local list, changed = {}, false
  for _, transition in ipairs(open) do
    local parts = nil
    for _, rank in ipairs(ranks.candidates(model, loop, { transition })) do
      if not parts or #parts == 1 then
        parts = phases_by(model, loop, transition, rank) or parts
      end
    end
    changed = changed or parts ~= nil
    lists.append(list, parts or { transition })
  end
  return changed and #list <= MOST_TRANSITIONS and list or nil
end

---Each phi that is never negative, and the sums of two out of those and the candidates.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param open scev.cost.Transition[]
---@param singles scev.formula.Polynomial[]
---@return scev.formula.Polynomial[]
local function combinations(model, loop, open, singles)
  local list, all = {}, {}
  for _, x in ipairs(paths.of(model, loop).phis) do
    if prove.holds(open[1].facts, x.polynomial) then
      all[#all + 1] = prove.holds(open[1].facts, x.polynomial - 1) and x.polynomial
        or x.polynomial + 1
      list[#list + 1] = all[#all]
    end
  end
  all = conditions.both(all, singles)
  for second = 2, #all do
    for first = 1, second - 1 do
      local sum = all[first] + all[second] - 1
      if #list < MOST_COMBINATIONS and not estimate.is_kept(sum, model:fixed_in(loop)) then
        list[#list + 1] = sum
      end
    end
  end
  return list
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param open scev.cost.Transition[]
---@param earlier scev.cost.Rank[]
---@param thorough boolean
---@return scev.cost.Rank?
local function best_rank(model, loop, open, earlier, thorough)
  local best
  local function try(candidates)
    for _, rank in ipairs(candidates) do
      local is_settled = best
        and not best.others[1]
        and not best.gains
        and not ranks.is_scaled(rank, open[1])
      local found = not is_settled and ranks.try(model, loop, rank, open, earlier)
      if found and (not best or demerit(found) < demerit(best)) then
        best = found
      end
    end
  end
  local singles = ranks.candidates(model, loop, open)
  try(singles)
  if thorough and (not best or best.gains or best.others[1] and best.how == "falls") then
    try(combinations(model, loop, open, singles))
  end
  return best
end

---A path that cannot come after itself is taken once at most.
---@param open scev.cost.Transition[]
---@return scev.cost.Rank?
local function single_pass(open)
  local counted, others = {}, {}
  for _, transition in ipairs(open) do
    table.insert(succession.precedes(transition, { transition }) and others or counted, transition)
  end
  local bound = polynomial.of(#counted)
  return counted[1]
    and { rank = bound, how = "once", by = 1, counted = counted, others = others, bound = bound }
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param open scev.cost.Transition[]?
---@param thorough boolean
---@return scev.cost.Ranking?
local function search(model, loop, open, thorough)
  local result, phases, all = { bound = polynomial.ZERO }, thorough and MOST_PHASES or 0, open or {}
  while open and #open > 0 and #open <= MOST_TRANSITIONS do
    local best = best_rank(model, loop, open, result, thorough) or single_pass(open)
    if best then
      result[#result + 1] = best
      result.bound = result.bound + best.bound
      open = best.others
    elseif thorough and #all <= MOST_LINKED and not all[1].reaches and phases == MOST_PHASES then
      succession.link(all, invariants.at_header(model, loop))
    else
      -- A part of a path has no links, and so may come before and after any.
      for _, transition in ipairs(all) do
        transition.reaches = nil
      end
      open = phases > 0 and in_phases(model, loop, open) or nil
      phases = phases - 1
    end
  end
  return open and #open == 0 and result or nil
end

---Whether the bound is linear although some path divides what it counts.
---@param result scev.cost.Ranking
---@return boolean
local function may_be_logarithmic(result)
  local is_linear = #result == 1 and result[1].how == "falls"
  for _, transition in ipairs(is_linear and result[1].counted or {}) do
    if ranks.is_scaled(result[1].rank, transition) then
      return true
    end
  end
  return false
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param transitions scev.cost.Transition[]?
---@return scev.cost.Ranking?
local function in_pairs(model, loop, transitions)
  local doubled = transitions
    and #transitions <= MOST_DOUBLED
    and succession.doubled(transitions, invariants.at_header(model, loop))
  local result = doubled and search(model, loop, doubled, false)
  if result then
    result.bound, result.doubled = result.bound * 2 + 1, true
  end
  return result or nil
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
    if estimate.is_kept(start, model:known_in(nil)) then
      model:ensure(start, invariants.on_entry(model, loop))
    end
  end
  return #model.assumptions > before
end

---Whether each way to the backedge tests a phi of the loop that is not read from memory.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return boolean
local function may_have_rank(model, loop)
  local is_fixed = model:fixed_in(loop)
  for _, case in ipairs(reach.backedge(model, loop) or {}) do
    local tests_phi = false
    for _, test in ipairs(case) do
      for _, atom in ipairs(test:atoms()) do
        local phi = model:phi(atom)
        local next = phi and model.flow:definition(phi.next)
        local is_read = phi
          and next
          and (next.opcode == "load" or next.opcode == "call")
          and (phi.expr:base() or #test:atoms() == 1)
        tests_phi = tests_phi or phi ~= nil and not is_fixed(atom) and not is_read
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
  if not transitions or transitions[1] and not ranks.candidates(model, loop, transitions)[1] then
    return nil
  end
  local result = search(model, loop, transitions, false)
  if result and #result <= 1 and not may_be_logarithmic(result) then
    return result
  end
  transitions = (invariants.of(model, loop) or {}).transitions
  result = search(model, loop, transitions, true) or result
  local paired = (not result or may_be_logarithmic(result)) and in_pairs(model, loop, transitions)
  if paired and (not result or #paired == 1 and paired[1].how ~= "falls") then
    return paired
  elseif not result and assume_natural_starts(model, loop) then
    return search(model, loop, (invariants.anew(model, loop) or {}).transitions, false)
  end
  return result
end)

return ranking
