-- Inequalities between a loop's phis, their start values and the number of the iteration, that hold
-- at its header. Likely ones are guessed, and those that some path does not keep are struck out
-- until the rest keep each other.

local atoms = require "scev.formula.atoms"
local branches = require "scev.cost.model.branches"
local conditions = require "scev.formula.conditions"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local guards = require "scev.cost.model.guards"
local lists = require "scev.lists"
local paths = require "scev.cost.ranking.paths"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local searched = require("scev.cost.model").searched
local wrapping = require "scev.cost.model.wrapping"

local invariants = {}

local MOST_PAIRED, MOST_GUESSES = 4, 60

--- A path that takes a backedge, with all that is known on it.
---@class (private) scev.cost.Transition
---@field facts scev.formula.Conditions
---@field tests scev.formula.Conditions the path's own
---@field next table<scev.formula.Atom, scev.formula.Polynomial> of the phis and the iteration
---@field values table<scev.formula.Atom, scev.formula.Polynomial>
---@field reaches? table<scev.cost.Transition, true> the paths that may come after it, where known

---@class (private) scev.cost.Invariants
---@field always scev.formula.Conditions
---@field later scev.formula.Conditions which hold after a backedge
---@field transitions scev.cost.Transition[]

---What is known of the phis that are affine counters.
---@param model scev.cost.Model
---@param phis scev.formula.Atom[]
---@return scev.formula.Conditions
---@return scev.formula.Atom[] others
local function equations(model, phis)
  local list, others = {}, {}
  for _, x in ipairs(phis) do
    local counter = counters.of(model, x)
    if counter and counter.step then
      lists.append(list, { x.polynomial - counter.form, counter.form - x.polynomial, counter.room })
    else
      others[#others + 1] = x
    end
  end
  return conditions.join({}, list) or {}, others
end

---What is known when a loop is entered, with the affine counters of the loops around it.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.formula.Conditions
function invariants.on_entry(model, loop)
  local before = guards.at(model, loop.header)
  local facts, gaps = wrapping.plain(before), loop.parent and before.differs or {}
  local around = loop.parent
  while around do
    facts = conditions.both(facts, (equations(model, counters.needed(model, around))))
    around = around.parent
  end
  return guards.sharpened(conditions.both(facts, model.assumptions), gaps)
end

---The loop's paths with what is known around it.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param change? fun(p: scev.formula.Polynomial): scev.formula.Polynomial
---@return scev.cost.Transition[]?
function invariants.transitions(model, loop, change)
  local all, k, list = paths.of(model, loop), model:counter(loop), {}
  if not all then
    return nil
  end
  local known = conditions.both(invariants.on_entry(model, loop), (equations(model, all.phis)))
  for _, path in ipairs(all) do
    local tests = path.facts ---@type scev.cost.Facts?
    if change then
      tests = paths.map_facts(path.facts, change)
    end
    local next = { [k] = k.polynomial + 1 }
    for x, value in pairs(path.next) do
      local step = (counters.of(model, x) or {}).step
      next[x] = step and x.polynomial + step or change and change(value) or value
    end
    if tests then
      local facts = conditions.both(known, wrapping.plain(tests))
      list[#list + 1] = { facts = facts, tests = tests, next = next, values = path.values }
    end
  end
  return list
end

---Whether a variable is one of the loop's phis or is fixed in it.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.cost.Keeps
function invariants.at_header(model, loop)
  local is_fixed = model:fixed_in(loop)
  return function(atom)
    return is_fixed(atom) or select(2, model:phi(atom)) == loop
  end
end

---A formula with the start values in place of the loop's phis.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
function invariants.at_start(model, loop, p)
  return p:map(function(atom)
    return atom == model:counter(loop) and polynomial.ZERO
      or select(2, model:phi(atom)) == loop and counters.start(model, atom)
      or nil
  end)
end

---Guesses about one phi, from the changes that the paths make to it.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param x scev.formula.Atom
---@param transitions scev.cost.Transition[]
---@param guess fun(p: scev.formula.Polynomial, is_late?: boolean)
local function guess_of_phi(model, loop, x, transitions, guess)
  local moved, k = x.polynomial - counters.start(model, x), model:counter(loop).polynomial
  local least, most = nil, nil
  for _, transition in ipairs(transitions) do
    local value = transition.next[x]
    local change = (value - x.polynomial):constant()
    least = change and (not least or change < least) and change or least
    most = change and (not most or change > most) and change or most
    if estimate.is_kept(value, model:fixed_in(loop)) then
      guess(value - x.polynomial, true)
      guess(x.polynomial - value, true)
    end
  end
  guess(moved)
  guess(-moved)
  guess(moved - k * (least and least ~= 0 and least or 1))
  guess(k * (most and most ~= 0 and most or 1) - moved)
  guess(-moved - k)
  for low = 2, -1, -1 do
    guess(x.polynomial - low, low == 0)
  end
end

---Guesses that a test fails by at most one step, since the iteration before passed it.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param transitions scev.cost.Transition[]
---@param entry scev.formula.Conditions
---@param guess fun(p: scev.formula.Polynomial, is_late?: boolean)
local function guess_of_tests(model, loop, transitions, entry, guess)
  local at_header, is_fixed = invariants.at_header(model, loop), model:fixed_in(loop)
  local function guess_of(test, transition)
    local loss = (test - paths.apply(test, transition.next)):constant()
    guess(test + (loss and loss > 0 and loss or 1), true)
    if not loop.parent or loss ~= 1 or #transitions == 1 then
      return
    end
    -- The loop around this one may know that it holds on entry.
    local first = invariants.at_start(model, loop, test + 1)
    if estimate.is_kept(first, model:fixed_in(loop.parent)) or prove.holds(entry, first) then
      return
    end
    local is_common = lists.all(transitions, function(other)
      return prove.holds(other.tests, test)
    end)
    if not is_common then
      guess(test + 1 - atoms.min(0, first))
    end
  end
  for _, transition in ipairs(transitions) do
    for _, test in ipairs(transition.tests) do
      local is_about_phis = estimate.is_kept(test, at_header)
        and not estimate.is_kept(test, is_fixed)
      if is_about_phis and not prove.is_curved(test) then
        guess_of(test, transition)
      end
    end
  end
end

---Guesses that two phis are ordered, and that their difference or their sum is monotonic.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param x scev.formula.Polynomial
---@param y scev.formula.Polynomial
---@param guess fun(p: scev.formula.Polynomial)
local function guess_of_pair(model, loop, x, y, guess)
  guess(x - y - 1)
  guess(y - x - 1)
  for _, both in ipairs { x - y, x + y } do
    guess(both - invariants.at_start(model, loop, both))
    guess(invariants.at_start(model, loop, both) - both)
  end
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param phis scev.formula.Atom[] those without closed forms
---@param transitions scev.cost.Transition[]
---@return scev.formula.Conditions initial those that hold on entry
---@return scev.formula.Conditions late others that may hold after a backedge
local function guesses(model, loop, phis, transitions)
  local initial, late, seen, entry = {}, {}, {}, invariants.on_entry(model, loop)
  local function guess(p, is_late)
    local condition = conditions.of(p)
    if type(condition) == "table" and not seen[condition:key()] and #initial < MOST_GUESSES then
      seen[condition:key()] = true
      if prove.holds(entry, invariants.at_start(model, loop, condition)) then
        initial[#initial + 1] = condition
      elseif is_late then
        late[#late + 1] = condition
      end
    end
  end
  guess_of_tests(model, loop, transitions, entry, guess)
  for index, x in ipairs(phis) do
    guess_of_phi(model, loop, x, transitions, guess)
    if #phis <= MOST_PAIRED then
      for other = 1, index - 1 do
        guess_of_pair(model, loop, x.polynomial, phis[other].polynomial, guess)
      end
    end
  end
  return initial, late
end

---The candidates that hold after each path, given that these facts held before it.
---@param candidates scev.formula.Conditions
---@param transitions scev.cost.Transition[]
---@param before scev.formula.Conditions
---@return scev.formula.Conditions
local function kept(candidates, transitions, before)
  for _, transition in ipairs(transitions) do
    local facts = conditions.both(transition.facts, before)
    candidates = lists.filter(candidates, function(candidate)
      return prove.holds(facts, paths.apply(candidate, transition.next))
    end)
  end
  return candidates
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param transitions scev.cost.Transition[]
---@return scev.cost.Invariants
local function infer(model, loop, transitions)
  local known, others = equations(model, paths.of(model, loop).phis)
  local always, late = guesses(model, loop, others, transitions)
  repeat
    local before = always
    always = kept(before, transitions, before)
  until #always == #before
  always = conditions.strongest(always)
  late = kept(late, transitions, always)
  local list = {}
  for _, transition in ipairs(transitions) do
    local facts = conditions.both(transition.facts, always)
    if prove.possible(facts) then
      list[#list + 1] = setmetatable({ facts = facts }, { __index = transition })
    end
  end
  always = conditions.both(known, always)
  return {
    always = always,
    later = #list > 0 and conditions.both(always, late) or { -polynomial.ONE },
    transitions = list,
  }
end

---The wraps that vary in the loop and on which a phi depends, each with the path that has it.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return { atom: scev.cost.Wrap, path: scev.cost.Path }[]
---@return table<scev.formula.Atom, true>
local function open_wraps(model, loop)
  local list, all, is_fixed, found = {}, paths.of(model, loop) or {}, model:fixed_in(loop), {}
  for _, path in ipairs(all) do
    for _, x in ipairs(all.phis) do
      for _, atom in ipairs((counters.of(model, x) or {}).step and {} or path.next[x]:atoms()) do
        if atom.kind == "wrap" and not estimate.is_kept(atom.polynomial, is_fixed) then
          list[#list + 1], found[atom] = { atom = atom, path = path }, true
        end
      end
    end
  end
  return list, found
end

---Infers the invariants as if nothing wrapped. They are true if they show that the first thing to
---wrap does not, by the tests that come before it.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.cost.Invariants?
local function without_wraps(model, loop)
  local wraps, found = open_wraps(model, loop)
  local function strip(p)
    return p:map(function(atom)
      return found[atom] and strip(atom.operands[1]) or nil
    end)
  end
  local result = wraps[1] and infer(model, loop, invariants.transitions(model, loop, strip) or {})
  for _, wrap in ipairs(wraps) do
    local before = paths.map_facts(
      guards.at(model, model.flow:value(wrap.atom.number).home),
      function(fact)
        return paths.apply(fact, wrap.path.values)
      end
    )
    local facts = before and branches.both(before, branches.case(result.always) or before)
    local exact = strip(wrap.atom.operands[1])
    local atom = wrapping.wrap(exact, wrap.atom):as_atom() --[[@as scev.cost.Wrap?]]
    local function facts_of()
      return facts
    end
    if not (facts and atom and wrapping.is_exact(model, atom, facts_of, true)) then
      return nil
    end
  end
  return result
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.cost.Invariants?
function invariants.anew(model, loop)
  local transitions = invariants.transitions(model, loop)
  return transitions and (without_wraps(model, loop) or infer(model, loop, transitions))
end

---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.cost.Invariants?
invariants.of = searched(invariants.anew)

return invariants
