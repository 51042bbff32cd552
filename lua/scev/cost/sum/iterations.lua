-- On which iterations a loop takes its backedge, and on which a block runs, by the tests that have
-- closed forms.

local atoms = require "scev.formula.atoms"
local branches = require "scev.cost.model.branches"
local cases = require "scev.formula.cases"
local conditions = require "scev.formula.conditions"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local guards = require "scev.cost.model.guards"
local lists = require "scev.lists"
local merge = require "scev.formula.merge"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local reach = require "scev.cost.model.reach"
local remembered = require("scev.cost.model").remembered
local solve = require "scev.cost.sum.solve"
local sum = require "scev.cost.sum"
local wrapping = require "scev.cost.model.wrapping"

local iterations = {}

-- A count with more maxima, minima and cases is not put into other formulas.
local MOST_CHOICES = 3

--- Disjoint conjunctions. Unless they are exact, there is one, which holds more often.
---@class (private) scev.cost.Region
---@field [integer] scev.formula.Conditions
---@field exact boolean
---@field dropped? scev.formula.Polynomial[] tests that always hold, in other variables

---One conjunction that holds wherever one of these does.
---@param list scev.formula.Conditions[]
---@param facts scev.formula.Conditions
---@return scev.formula.Conditions
local function hull(list, facts)
  local common = {}
  for _, own in ipairs(list) do
    for _, test in ipairs(own) do
      local is_common = true
      for _, other in ipairs(list) do
        is_common = is_common and (other == own or prove.holds(conditions.both(facts, other), test))
      end
      common[#common + 1] = is_common and test or nil
    end
  end
  return conditions.join({}, common) or {}
end

---The tests without the wraps that are ruled out. What a comparison shows of its sides is known
---only where it is made, and so says nothing about the tests before it.
---@param model scev.cost.Model
---@param case scev.cost.Facts
---@param loop scev.cost.Loop
---@return scev.formula.Polynomial[]
local function without_wraps(model, case, loop)
  local list, rooms = {}, branches.case(counters.rooms(model, loop)) or branches.NOTHING
  local known = branches.both(guards.at(model, loop.header), rooms)
  for _, part in ipairs(branches.in_order(case)) do
    known = branches.both(known, { signs = part.signs, limits = part.limits })
    for _, test in ipairs(part) do
      list[#list + 1] = wrapping.resolve(model, test, known)
    end
  end
  return list
end

---@param model scev.cost.Model
---@param case scev.cost.Facts
---@param loop scev.cost.Loop?
---@return scev.formula.Conditions?
local function closed_tests(model, case, loop)
  local may_wrap = false
  for _, test in ipairs(case) do
    may_wrap = may_wrap or wrapping.may_wrap(test)
  end
  local tests = case ---@type scev.formula.Conditions?
  if loop and may_wrap then
    tests = conditions.join({}, without_wraps(model, case, loop))
  end
  return tests
    and conditions.map(tests, function(test)
      return counters.close(model, test, loop)
    end)
end

---The cases in closed form, in the kept variables.
---@param model scev.cost.Model
---@param list scev.cost.Cases
---@param loop scev.cost.Loop?
---@param keeps scev.cost.Keeps
---@return scev.cost.Region
function iterations.region(model, list, loop, keeps)
  local region, dropped = { exact = true }, {}
  local facts ---@type scev.formula.Conditions found only where there are several cases
  local function is_possible(case, tests)
    local known = conditions.both(facts, counters.close_all(model, case.signs, loop))
    return prove.possible(conditions.both(known, tests))
  end
  for _, case in ipairs(list) do
    local tests = closed_tests(model, case, loop)
    if #list > 1 and not facts then
      facts = loop and counters.facts(model, loop.header, loop) or model.assumptions
    end
    if tests and (#list == 1 or is_possible(case, tests)) then
      local kept, others = {}, { signs = {}, limits = {} }
      for _, test in ipairs(tests) do
        table.insert(estimate.is_kept(test, keeps) and kept or others, test)
      end
      table.insert(region, kept)
      table.insert(dropped, others)
      region.exact = region.exact and #others == 0
    end
  end
  region.dropped = branches.shared(dropped)
  if #region > 1 and not region.exact then
    return { hull(region, facts), exact = false, dropped = region.dropped }
  end
  return region
end

---Makes sure that what a test loses on each iteration is positive, where that is no constant.
---@param model scev.cost.Model
---@param test scev.formula.Polynomial
---@param k scev.formula.Atom
---@param facts scev.formula.Conditions
local function ensure_progress(model, test, k, facts)
  for _, atom in ipairs(test:atoms()) do
    local slope = (atom == k or atom.kind == "power" and atom.inside[k]) and test:by_powers(atom)[1]
    if
      slope
      and not slope:constant()
      and not slope:mentions(k)
      and select(2, test:by_powers(atom)) == 1
    then
      local negative = slope.terms[slope:monomials()[1]] < 0
      if negative and not prove.holds(facts, slope) then
        model:ensure(-1 - slope, facts)
      end
    end
  end
end

---Whether a test fails from some iteration on, in each of the cases of its choices.
---@param test scev.formula.Polynomial
---@param k scev.formula.Atom
---@param known scev.formula.Conditions
---@return boolean
local function is_upper_bound(test, k, known)
  return lists.all(cases.split({ conditions = {}, value = test }, known), function(piece)
    local plain = conditions.of(piece.value)
    if type(plain) == "boolean" then
      return not plain
    end
    local tested = conditions.both(known, piece.conditions)
    return solve.bound(plain, k, tested) == "upper" or not prove.possible({ plain }, tested)
  end)
end

---Whether one of the tests fails from some iteration on.
---@param tests scev.formula.Conditions
---@param k scev.formula.Atom
---@param facts scev.formula.Conditions
---@return boolean
function iterations.are_bounded(tests, k, facts)
  local known = facts
  for _, test in ipairs(tests) do
    known = test:mentions(k) and known or conditions.both(known, { test })
  end
  for _, test in ipairs(tests) do
    if test:mentions(k) and is_upper_bound(test, k, known) then
      return true
    end
  end
  return false
end

---Whether a test compares a multiple of `x - d*floor(x/d)` with a constant.
---@param test scev.formula.Polynomial
---@return boolean
local function is_of_remainder(test)
  for _, atom in ipairs(test:atoms()) do
    local slope, divisor = test.terms[atom.monomial], atoms.constant_divisor(atom)
    if slope and divisor then
      local unrounded = test - atom.polynomial * slope + (atom.operands[1] * slope):over(divisor)
      if unrounded:constant() then
        return true
      end
    end
  end
  return false
end

---A bound reads better without tests such as `n mod 3 != 0`, which save it little.
---@param tests scev.formula.Conditions
---@return scev.formula.Conditions
function iterations.without_remainders(tests)
  return lists.filter(tests, function(test)
    return not is_of_remainder(test)
  end)
end

---@class (private) scev.cost.Stay
---@field tests scev.formula.Conditions which hold of each iteration that takes a backedge
---@field exact boolean whether each iteration of which they hold does
---@field bounded boolean
---@field dropped scev.formula.Polynomial[]

---One conjunction that holds on all of a region.
---@param region scev.cost.Region
---@param facts scev.formula.Conditions
---@return scev.formula.Conditions
---@return boolean exact
local function as_conjunction(region, facts)
  local tests, exact = region[1] or { -polynomial.ONE }, region.exact
  for index = 2, #region do
    local union = exact and merge.union(tests, region[index], facts)
    exact = exact and union ~= nil
    tests = union or hull({ tests, region[index] }, facts)
  end
  return exact and tests or iterations.without_remainders(tests), exact
end

---The continue condition of a loop, as a set of iterations. If an iteration takes the backedge, the
---first one did too. The tests are exact if they also imply that the one before did.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param keeps scev.cost.Keeps
---@return scev.cost.Stay
function iterations.stay(model, loop, keeps)
  local ways = reach.backedge(model, loop)
    or { branches.case { model:unknown("stays", loop.header) } }
  local region, k = iterations.region(model, ways, loop, keeps), model:counter(loop)
  if #region == 1 and #region[1] == 0 then
    return { tests = region[1], exact = region.exact, bounded = false, dropped = region.dropped }
  end
  local facts, firsts = counters.facts(model, loop.header, loop.parent), {}
  local own, exact = as_conjunction(region, facts)
  for index, test in ipairs(own) do
    firsts[index] = test:substitute(k, 0)
    ensure_progress(model, test, k, conditions.join(facts, { firsts[index] }) or facts)
  end
  facts = conditions.both(facts, model.assumptions)
  local tests = conditions.join(own, firsts)
  if not tests or own[1] and own[1]:constant() then
    return { tests = { -polynomial.ONE }, exact = true, bounded = true, dropped = {} }
  end
  local function advanced(test)
    return test:substitute(k, k.polynomial + 1)
  end
  local later = conditions.both(facts, conditions.map(tests, advanced) or { -polynomial.ONE })
  local function follows_from_later(test)
    return not test:mentions(k) or (test - advanced(test)):is_natural() or prove.holds(later, test)
  end
  exact = exact and lists.all(own, follows_from_later)
  local bounded = iterations.are_bounded(tests, k, facts)
  return { tests = tests, exact = exact, bounded = bounded, dropped = region.dropped }
end

---The number of iterations that satisfy the tests, when the loop is entered.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param tests scev.formula.Conditions
---@return scev.formula.Polynomial? count
---@return boolean? exact
function iterations.number(model, loop, tests)
  local facts = counters.facts(model, loop.header, loop.parent)
  local pieces = sum(
    { { conditions = tests, value = polynomial.ONE } },
    { model:counter(loop) },
    facts
  )
  return pieces and merge.join(pieces, facts), pieces and pieces.exact
end

---The exact number of backedges, in what is fixed in the loop.
---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.formula.Polynomial?
iterations.count = remembered(function(model, loop)
  local stay = iterations.stay(model, loop, model:fixed_or_counter(loop))
  if stay.exact and stay.bounded then
    local count, exact = iterations.number(model, loop, stay.tests)
    return count and exact and conditions.choices(count) <= MOST_CHOICES and count or nil
  end
end)

return iterations
