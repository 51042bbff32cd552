-- What holds of each iteration of a loop that takes a backedge, in the parameters and the iteration
-- numbers alone. The methods are tried from the most precise on.

local atoms = require "scev.formula.atoms"
local branches = require "scev.cost.model.branches"
local conditions = require "scev.formula.conditions"
local convert = require "scev.formula.convert"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local find_idiom = require "scev.cost.ranking.idioms"
local flow = require "scev.cost.model.flow"
local guards = require "scev.cost.model.guards"
local interval = require "scev.formula.interval"
local invariants = require "scev.cost.ranking.invariants"
local iterations = require "scev.cost.sum.iterations"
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
    for _, fact in ipairs(counters.close_all(model, list, inside)) do
      pending[#pending + 1], used[#used + 1] = fact, fact
    end
  end
  for _, part in ipairs(pending) do
    for _, atom in ipairs(part:atoms()) do
      local meaning = not seen[atom] and not keeps(atom) and model.meanings[atom]
      local _, carrier = model:phi(atom)
      seen[atom] = true
      if meaning and carrier and not seen[carrier] and model.needed[meaning.value.number] then
        seen[carrier] = true
        add((invariants.of(model, carrier) or {}).always or {})
      elseif meaning and meaning.counts then
        local most = bounds.backedges(model, meaning.counts)
        most = most and estimate.above(most, facts, keeps) or most
        add { most and most - atom.polynomial }
      end
      for _, fact in ipairs(meaning and facts or {}) do
        pending[#pending + 1], seen[fact] =
          not seen[fact] and fact:mentions(atom) and fact or nil, seen[fact] or fact:mentions(atom)
      end
    end
  end
  return used
end

---An upper bound of a value at a block, in the parameters and the iteration numbers of `outer` and
---the loops around that.
---@param model scev.cost.Model
---@param p scev.formula.Polynomial
---@param at { block: scev.cost.Block, outer: scev.cost.Loop?, facts: table?, joins: integer? }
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
  for _, atom in ipairs(not result and (at.joins or 0) < MOST_JOINS and p:atoms() or {}) do
    local phi, carrier = model:phi(atom)
    if phi and not carrier and not keeps(atom) and #phi.home.predecessors <= MOST_SOURCES then
      local list = {}
      for index, from in ipairs(phi.home.predecessors) do
        local value = values.flowing(model, atom, flow.incoming(phi, from), from)
        local known =
          guards.after(model, guards.at(model, from), branches.edge(model, from, phi.home))
        local more = conditions.both(at.facts or {}, wrapping.plain(known))
        list[index] = bounds.above(
          model,
          p:substitute(atom, value),
          { block = at.block, outer = at.outer, facts = more, joins = (at.joins or 0) + 1 }
        )
        if not list[index] then
          return nil
        end
      end
      return atoms.extremum("max", list)
    end
  end
  return result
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

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param stay scev.cost.Stay
---@param most scev.formula.Polynomial? in what is fixed in the loop
---@param about table
---@return scev.cost.Bound?
local function at_most(model, loop, stay, most, about)
  local known = most and bounds.above(model, most, { block = loop.header, outer = loop.parent })
  if known then
    about.exact = about.exact and known == counters.close(model, most --[[@as table]], loop)
      or false
    about.most = known
    about.tests = conditions.join(
      about.exact and {} or stay.tests,
      { known - 1 - model:counter(loop).polynomial }
    ) or { -polynomial.ONE }
    return about
  end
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

---The count or the maximum that the analysis has.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param stay scev.cost.Stay
---@param e scev.Expr?
---@param exact boolean
---@return scev.cost.Bound?
local function by_analysis(model, loop, stay, e, exact)
  if not e or not exact and is_of_width(model, loop, e) then
    return nil
  end
  -- Such a count is that of the iterations before the overflow.
  if loop.public:count().until_undefined then
    return nil
  end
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
  local most, converter = convert.run(
    { { e = e, reading = "unsigned" } },
    loop.public:on_entry(),
    variable,
    function(converter)
      return converter:value(e, "unsigned")
    end,
    function(symbol)
      local atom = atom_of(symbol)
      return atom and model.meanings[atom].signed and "signed" or "unsigned"
    end
  )
  if
    most
    and stay.bounded
    and not estimate.is_kept(counters.close(model, most, loop), model:known_in(loop.parent))
  then
    return nil
  end
  most = most and conditions.choices(most) <= MOST_CHOICES and most or nil
  for _, condition in ipairs(most and converter.conditions or {}) do
    most = most
        and model:ensure(
          counters.close(model, condition, loop.parent),
          counters.facts(model, loop.header, loop.parent)
        )
        and most
      or nil
  end
  return at_most(
    model,
    loop,
    stay,
    most or nil,
    { method = exact and "count" or "maximum", exact = exact }
  )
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

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.cost.Bound? bound
---@return scev.formula.Polynomial[] obstacles
local function by_any_method(model, loop)
  local stay = iterations.stay(model, loop, model:known_in(loop))
  if stay.bounded and stay.exact or stay.bounded and not loop.public:count().exact then
    return { method = "tests", tests = stay.tests, exact = stay.exact }, {}
  end
  local count = loop.public:count().exact
  local counted = by_analysis(
    model,
    loop,
    { tests = stay.tests, bounded = true, exact = false, dropped = {} },
    count,
    true
  )
  if counted and counted.exact or stay.bounded then
    return counted and counted.exact and counted or {
      method = "tests",
      tests = stay.tests,
      exact = false,
    },
      {}
  end
  local idiom = find_idiom(model, loop)
  local found = idiom
      and at_most(model, loop, stay, idiom.bound, { method = "idiom", idiom = idiom })
    or by_invariants(model, loop, stay)
  local own = not found and iterations.count(model, loop)
  found = found or own and at_most(model, loop, stay, own, { method = "maximum" }) or nil
  local ranks = not (found or own) and ranking.of(model, loop)
  found = found
    or ranks and at_most(model, loop, stay, ranks.bound, { method = "ranks", ranking = ranks })
    or nil
  model.ranked[loop] = (ranks or own or idiom) and true or nil
  return found or counted,
    {
      ranks and counters.close(model, ranks.bound, loop) or polynomial.ZERO,
      table.unpack(stay.dropped),
    }
end

---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.cost.Bound?
bounds.of = remembered(function(model, loop)
  local found, obstacles = by_any_method(model, loop)
  found = found or bounds.accept(model, loop, obstacles) and by_any_method(model, loop) or nil
  local count, stay = loop.public:count(), { tests = {} }
  return found
    or by_analysis(model, loop, stay, count.symbolic_max, false)
    or by_analysis(model, loop, stay, count.max, false)
end)

---The most backedges for one entry, in the parameters and the iteration numbers around the loop.
---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.formula.Polynomial?
bounds.backedges = remembered(function(model, loop)
  local bound = bounds.of(model, loop)
  return bound and (bound.most or iterations.number(model, loop, bound.tests))
end)

return bounds
