-- Loop bounds. A bound is a list of conditions, in the parameters and the iteration numbers alone,
-- that hold on each iteration that takes a backedge. The most precise method is tried first.

local atoms = require "scev.formula.atoms"
local branches = require "scev.cost.model.branches"
local conditions = require "scev.formula.conditions"
local convert = require "scev.formula.convert"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local find_idiom = require "scev.cost.ranking.idioms"
local guards = require "scev.cost.model.guards"
local interval = require "scev.formula.interval"
local invariants = require "scev.cost.ranking.invariants"
local iterations = require "scev.cost.sum.iterations"
local lists = require "scev.lists"
local polynomial = require "scev.formula.polynomial"
local ranking = require "scev.cost.ranking"
local signedness = require "scev.cost.model.signedness"
local remembered = require("scev.cost.model").remembered
local values = require "scev.cost.model.values"
local wrapping = require "scev.cost.model.wrapping"

local bounds = {}

-- The phis that one bound is followed back through, and the most sources of each.
local MOST_JOINS, MOST_SOURCES = 3, 6
-- A count of the analysis with more maxima and minima is not summed.
local MOST_CHOICES = 4
-- A greater constant maximum says no more than that a counter has a type.
local LARGEST_CONSTANT, WIDEST = 1 << 24, 129

---The invariants of the loops that carry the variables of `p`, and the bounds of their iteration
---numbers; then the same for the variables of those.
---@param model scev.cost.Model
---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@param inside scev.cost.Loop?
---@param keeps scev.cost.Keeps
---@return scev.formula.Conditions
local function background(model, p, facts, inside, keeps)
  local pending, seen, used = { p }, {}, {}
  local function add(list)
    list = counters.close_all(model, list, inside)
    lists.append(pending, list)
    lists.append(used, list)
  end
  local function follow(atom, meaning)
    local _, carrier = model:phi(atom)
    if carrier and not seen[carrier] and model.needed[meaning.value.number] then
      seen[carrier] = true
      add((invariants.of(model, carrier) or {}).always or {})
    elseif meaning.counts then
      local most = bounds.backedges(model, meaning.counts)
      most = most and estimate.above(most, facts, keeps) or most
      add { most and most - atom.polynomial }
    end
    for _, fact in ipairs(facts) do
      if not seen[fact] and fact:mentions(atom) then
        seen[fact] = true
        pending[#pending + 1] = fact
      end
    end
  end
  for _, part in ipairs(pending) do
    for _, atom in ipairs(part:atoms()) do
      if not seen[atom] and not keeps(atom) and model.meanings[atom] then
        follow(atom, model.meanings[atom])
      end
      seen[atom] = true
    end
  end
  return used
end

--- Where a value is to be bounded.
---@class (private) scev.cost.Place
---@field block scev.cost.Block
---@field outer? scev.cost.Loop the innermost loop whose iteration number may stand in the bound
---@field facts? scev.formula.Conditions beyond those of the block
---@field joins? integer how many phis have been taken apart

---The greatest of the bounds that `p` has with each incoming value in place of a phi.
---@param model scev.cost.Model
---@param p scev.formula.Polynomial
---@param atom scev.formula.Atom of a phi that joins branches
---@param at scev.cost.Place
---@return scev.formula.Polynomial?
local function by_incoming(model, p, atom, at)
  local list, phi = {}, model:phi(atom) --[[@as scev.cost.Value]]
  for index, from in ipairs(phi.home.predecessors) do
    local value = values.flowing(model, atom, from)
    local known = guards.after(model, guards.at(model, from), branches.edge(model, from, phi.home))
    list[index] = bounds.above(model, p:substitute(atom, value), {
      block = at.block,
      outer = at.outer,
      facts = conditions.both(at.facts or {}, wrapping.plain(known)),
      joins = (at.joins or 0) + 1,
    })
    if not list[index] then
      return nil
    end
  end
  return atoms.extremum("max", list)
end

---An upper bound of a value at a block, in the parameters and the iteration numbers of `outer` and
---the loops around that.
---@param model scev.cost.Model
---@param p scev.formula.Polynomial
---@param at scev.cost.Place
---@return scev.formula.Polynomial?
function bounds.above(model, p, at)
  local keeps, inside = model:known_in(at.outer), at.block.loop
  p = counters.close(model, p, inside)
  if estimate.is_kept(p, keeps) then
    return p
  end
  local facts = conditions.both(
    counters.facts(model, at.block, inside),
    counters.close_all(model, at.facts or {}, inside)
  )
  local result =
    estimate.above(p, conditions.both(facts, background(model, p, facts, inside, keeps)), keeps)
  if result or (at.joins or 0) >= MOST_JOINS then
    return result
  end
  for _, atom in ipairs(p:atoms()) do
    local phi, carrier = model:phi(atom)
    if phi and not carrier and not keeps(atom) and #phi.home.predecessors <= MOST_SOURCES then
      return by_incoming(model, p, atom, at)
    end
  end
  return nil
end

---Whether `goal >= 0` holds at a block, by the invariants of loops too.
---@param model scev.cost.Model
---@param goal scev.formula.Polynomial
---@param block scev.cost.Block
---@return boolean
function bounds.ensure(model, goal, block)
  local excess = bounds.above(model, -goal, { block = block })
  return excess ~= nil and model:ensure(-excess, counters.facts(model, block, block.loop))
end

---@class (private) scev.cost.Bound: scev.cost.Stay
---@field method "tests"|"invariants"|"ranks"|"idiom"|"count"|"maximum"
---@field ranking? scev.cost.Ranking
---@field idiom? scev.cost.Idiom
---@field most? scev.formula.Polynomial backedges, where a method gives their number

---Completes a bound from a number of backedges, if that is bounded in the parameters.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param tests scev.formula.Conditions that hold of each iteration that takes a backedge
---@param most scev.formula.Polynomial in what is fixed in the loop
---@param bound table its method, what belongs to that, and whether `most` is exact
---@return scev.cost.Bound?
local function at_most(model, loop, tests, most, bound)
  local known = bounds.above(model, most, { block = loop.header, outer = loop.parent })
  if not known then
    return nil
  end
  bound.exact = bound.exact == true and known == counters.close(model, most, loop)
  bound.most = known
  local is_below = known - 1 - model:counter(loop).polynomial
  bound.tests = conditions.join(bound.exact and {} or tests, { is_below }) or { -polynomial.ONE }
  return bound
end

---The tests that depend on other values, with bounds in place of those.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param stay scev.cost.Stay
---@return scev.cost.Bound?
local function by_invariants(model, loop, stay)
  local k, tests = model:counter(loop), stay.tests
  for _, test in ipairs(stay.dropped) do
    local is_steady = estimate.is_kept(test, function(atom)
      return atom == k or model:phi(atom) or model:fixed_in(loop)(atom)
    end)
    local own = test:map(function(atom)
      return atom.kind == "variable" and not model:known_in(loop)(atom) and polynomial.ZERO or nil
    end)
    local weaker = is_steady
      and own:mentions(k)
      and estimate.is_kept(own, model:known_in(loop))
      and bounds.above(model, test - own, { block = loop.header, outer = loop.parent })
    tests = weaker and conditions.join(tests, { own + weaker }) or tests
  end
  local facts = tests ~= stay.tests and counters.facts(model, loop.header, loop.parent)
  return facts
      and iterations.are_bounded(tests, k, facts)
      and { method = "invariants", tests = tests, exact = false }
    or nil
end

---Whether a maximum says no more than that a counter has a type: it is near a type's size, or small
---while a counter is multiplied or divided. As a total, it would make the order O(1).
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param e scev.Expr
---@return boolean
local function is_of_width(model, loop, e)
  local most = e.kind == "constant" and interval.number(e.unsigned)
  if not most or most >= LARGEST_CONSTANT then
    return most ~= false
  end
  for _, size in ipairs { 1 << 7, 1 << 8, 1 << 15, 1 << 16 } do
    if most <= size and most > size - 4 and not loop.public:count().bounding_access then
      return true
    end
  end
  for _, x in ipairs(most <= WIDEST and counters.needed(model, loop) or {}) do
    if not (counters.of(model, x) or {}).step then
      return true
    end
  end
  return false
end

---An expression that is invariant in a loop, as a formula in the model's variables.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param e scev.Expr
---@return scev.formula.Polynomial?
---@return { conditions: scev.formula.Conditions } converter with what the formula needs
local function converted(model, loop, e)
  local function atom_of(part)
    local definition = not part.depth and part.definition
    local value = definition and model.flow:value(definition.index)
    return value and value.expr and signedness.variable(model, value)
  end
  local function variable(part)
    local around = part.depth and loop.parent
    while around and around.public ~= part do
      around = around.parent
    end
    local atom = around and model:counter(around) or atom_of(part)
    return atom and atom.polynomial or nil
  end
  local function reading_of(symbol)
    local atom = atom_of(symbol)
    return atom and model.meanings[atom].signed and "signed" or "unsigned"
  end
  local function work(converter)
    return converter:value(e, "unsigned")
  end
  local roots = { { e = e, reading = "unsigned" } }
  return convert.run(roots, loop.public:on_entry(), variable, work, reading_of)
end

---A bound from the count or from a maximum that scalar evolution has.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param tests scev.formula.Conditions
---@param e scev.Expr?
---@param method "count"|"maximum"
---@return scev.cost.Bound?
local function by_analysis(model, loop, tests, e, method)
  local is_count = method == "count"
  if not e or not is_count and is_of_width(model, loop, e) then
    return nil
  end
  -- Such a count is that of the iterations before the overflow.
  if loop.public:count().until_undefined then
    return nil
  end
  local most, converter = converted(model, loop, e)
  if not most then
    return nil
  end
  local is_usable = not is_count
    or estimate.is_kept(counters.close(model, most, loop), model:known_in(loop.parent))
  if not is_usable or conditions.choices(most) > MOST_CHOICES then
    return nil
  end
  for _, condition in ipairs(converter.conditions) do
    if not counters.ensure_on_entry(model, loop, condition) then
      return nil
    end
  end
  return at_most(model, loop, tests, most, { method = method, exact = is_count })
end

---Lets the values in these formulas serve as parameters, if they no longer change in the call.
---@param model scev.cost.Model
---@param loop scev.cost.Loop? in which they are used
---@param list scev.formula.Polynomial[]
---@return boolean any
function bounds.accept(model, loop, list)
  local any = false
  while loop and loop.parent do
    loop = loop.parent
  end
  for _, p in ipairs(list) do
    for _, atom in ipairs(p:atoms()) do
      local meaning = model.meanings[atom]
      if
        meaning
        and meaning.value
        and (not loop or model:fixed_in(loop)(atom))
        and not model:is_parameter(atom)
      then
        model.accepted[atom], model.closed, any = true, {}, true
      end
    end
  end
  return any
end

---The methods for a loop whose own tests give no bound.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param stay scev.cost.Stay
---@return scev.cost.Bound? bound
---@return scev.cost.Ranking? ranks if the search came that far, and found some
local function by_search(model, loop, stay)
  local idiom, tests = find_idiom(model, loop), stay.tests
  local found = idiom
    and at_most(model, loop, tests, idiom.bound, { method = "idiom", idiom = idiom })
  found = found or by_invariants(model, loop, stay)
  if found then
    return found
  end
  local count = iterations.count(model, loop)
  local ranks = not count and ranking.of(model, loop) or nil
  model.ranked[loop] = (ranks or count or idiom) and true or nil
  if count then
    return at_most(model, loop, tests, count, { method = "maximum" })
  end
  return ranks and at_most(model, loop, tests, ranks.bound, { method = "ranks", ranking = ranks }),
    ranks
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.cost.Bound? bound
---@return scev.formula.Polynomial[] obstacles formulas whose variables may have kept it from one
local function by_any_method(model, loop)
  local stay = iterations.stay(model, loop, model:known_in(loop))
  if stay.bounded and stay.exact then
    return { method = "tests", tests = stay.tests, exact = true }, {}
  end
  local counted = by_analysis(model, loop, stay.tests, loop.public:count().exact, "count")
  if counted and counted.exact then
    return counted, {}
  elseif stay.bounded then
    return { method = "tests", tests = stay.tests, exact = false }, {}
  end
  local found, ranks = by_search(model, loop, stay)
  local ranked = ranks and counters.close(model, ranks.bound, loop) or polynomial.ZERO
  return found or counted, { ranked, table.unpack(stay.dropped) }
end

---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.cost.Bound?
bounds.of = remembered(function(model, loop)
  local found, obstacles = by_any_method(model, loop)
  if not found and bounds.accept(model, loop, obstacles) then
    found = by_any_method(model, loop)
  end
  local count = loop.public:count()
  return found
    or by_analysis(model, loop, {}, count.symbolic_max, "maximum")
    or by_analysis(model, loop, {}, count.max, "maximum")
end)

---The most backedges for one entry, in the parameters and the iteration numbers around the loop.
---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.formula.Polynomial?
bounds.backedges = remembered(function(model, loop)
  local bound = bounds.of(model, loop)
  return bound and (bound.most or iterations.number(model, loop, bound.tests))
end)

return bounds
