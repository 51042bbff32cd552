-- Closed forms: a phi of a header in the number of the iteration, and any other phi by the branches
-- that lead to it.

local atoms = require "scev.formula.atoms"
local branches = require "scev.cost.model.branches"
local cases = require "scev.formula.cases"
local conditions = require "scev.formula.conditions"
local estimate = require "scev.cost.sum.estimate"
local flow = require "scev.cost.model.flow"
local guards = require "scev.cost.model.guards"
local polynomial = require "scev.formula.polynomial"
local quota = require "scev.formula.quota"
local rational = require("scev.core").rational
local reach = require "scev.cost.model.reach"
local signedness = require "scev.cost.model.signedness"
local remembered = require("scev.cost.model").remembered
local series = require "scev.cost.sum.series"
local values = require "scev.cost.model.values"
local wrapping = require "scev.cost.model.wrapping"

local ZERO = polynomial.ZERO

local counters = {}

-- A longer closed form, or a choice of more parts, says less than the name of its phi.
local LONGEST_KEY, MOST_SOURCES, MOST_CHOICES = 600, 4, 2

---The one value that a phi gets from all of these blocks.
---@param model scev.cost.Model
---@param x scev.formula.Atom
---@param sources scev.cost.Block[]
---@return scev.formula.Polynomial?
local function only_value(model, x, sources)
  local only = nil
  for _, from in ipairs(sources) do
    local value = values.flowing(model, x, from)
    value = #sources > 1 and counters.gate(model, value) or value
    if only and only ~= value then
      return nil
    end
    only = value
  end
  return only
end

---A header's phi when its loop is entered.
---@type fun(model: scev.cost.Model, x: scev.formula.Atom): scev.formula.Polynomial?
local first_value = remembered(function(model, x)
  return only_value(model, x, select(2, model:phi(x)).entries)
end)

---@param model scev.cost.Model
---@param x scev.formula.Atom
---@return scev.formula.Polynomial
function counters.start(model, x)
  local _, loop = model:phi(x)
  ---@cast loop -nil
  return first_value(model, x) or model:unknown("start" .. x.name, loop.header.dominator)
end

---A phi that joins branches, as a choice by their conditions. It stays a variable where those
---depend on what is read in a loop.
local gated = remembered(function(model, x)
  local phi = model:phi(x) --[[@as scev.cost.Value]]
  if model:is_parameter(x) then
    return nil
  end
  local sources, result = phi.home.predecessors, nil
  local only = #sources <= 4 * MOST_SOURCES and only_value(model, x, sources)
  if only or #sources > MOST_SOURCES then
    return only
  end
  local function is_steady(atom)
    return atom.kind == "wrap" or model:phi(atom) ~= nil or model:is_parameter(atom)
  end
  for index = #sources, 1, -1 do
    local from = sources[index]
    if from.loop ~= phi.home.loop then
      return nil
    end
    local value = counters.gate(model, values.flowing(model, x, from))
    for _, case in ipairs(result and reach.along(model, from, phi.home) or {}) do
      for _, test in ipairs(case) do
        if not estimate.is_kept(test, is_steady) then
          return nil
        end
      end
      result = counters.gate(model, conditions.choice(case, value, result))
    end
    result = result or value
  end
  return conditions.choices(result) <= MOST_CHOICES and #result:key() <= LONGEST_KEY and result
    or nil
end)

---With a choice in place of each phi that joins branches, where there is one.
---@param model scev.cost.Model
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
function counters.gate(model, p)
  return p:map(function(atom)
    local phi, carrier = model:phi(atom)
    return phi and not carrier and gated(model, atom) or nil
  end)
end

---The exit tests of the form `x != y` that run on every iteration.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.cost.Cases[]
local function disequalities(model, loop)
  local list, last = {}, flow.common_dominator(loop.latches)
  for _, block in ipairs(loop.exiting) do
    if block.loop == loop and flow.dominates(block, last) and #block.successors == 2 then
      for _, successor in ipairs(block.successors) do
        local edge = flow.contains(loop, successor.loop) and branches.edge(model, block, successor)
        if edge and edge.differs then
          list[#list + 1] = edge
        end
      end
    end
  end
  return list
end

---Whether a tested difference really is 0 where its exact value is. That may fail if it wraps: a
---narrow counter may never equal a wide limit.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param test scev.cost.Cases
---@param exact scev.formula.Polynomial
---@return boolean
local function is_met(model, loop, test, exact)
  local gap = test.differs --[[@as scev.formula.Polynomial]]
  local there = gap ~= exact and branches.case({ exact, -exact }, test[1])
  local facts = there and branches.both(guards.at(model, loop.header), there)
  return not facts
    or wrapping.resolve(model, gap, facts) == wrapping.resolve(model, exact, facts)
    or wrapping.resolve(model, gap, facts, true) == wrapping.resolve(model, exact, facts)
end

---A counter that steps towards a limit, and whose loop ends when the two are equal, never passes
---the limit if it starts a whole number of steps before it. This gives that invariant.
---@param model scev.cost.Model
---@param x scev.formula.Atom
---@param loop scev.cost.Loop
---@param step scev.Rational
---@return scev.formula.Polynomial?
local function approach(model, x, loop, step)
  local size = step < 0 and rational.multiply(step, -1) or step
  for _, test in ipairs(disequalities(model, loop)) do
    local gap = test.differs --[[@as scev.formula.Polynomial]]
    local exact = gap:map(function(atom)
      return atom.kind == "wrap" and (atom.inside[x] and atom.operands[1] or atom.polynomial) or nil
    end)
    local slope = exact.terms[x.monomial]
    local is_direct = exact == gap or select(2, gap:by_powers(x)) == 0 and (gap - exact):mentions(x)
    if
      (slope == 1 or slope == -1)
      and is_direct
      and estimate.is_kept(exact - x.polynomial * slope, model:fixed_in(loop))
    then
      local room = (slope > 0) == (step > 0) and -exact or exact
      local first = counters.close(model, room:substitute(x, counters.start(model, x)), loop.parent)
      local facts = counters.facts(model, loop.header, loop.parent)
      local is_tested = #loop.exiting == 1 or model.needed[model.meanings[x].value.number]
      if
        is_tested
        and model:ensure(first, facts)
        and model:ensure(atoms.floor(first, size) * size - first, facts)
        and is_met(model, loop, test, exact)
      then
        return room
      end
    end
  end
end

---The closed form of x' = ratio*x + rest, or of x' = floor((x + c)/d), around its fixed point.
---@param x scev.formula.Atom
---@param start scev.formula.Polynomial
---@param next scev.formula.Polynomial
---@param k scev.formula.Polynomial
---@param is_fixed scev.cost.Keeps
---@return scev.formula.Polynomial?
local function geometric(x, start, next, k, is_fixed)
  local ratio, quotient = next.terms[x.monomial], (next - next:offset()):as_atom()
  if ratio and ratio > 1 and estimate.is_kept(next - x.polynomial * ratio, is_fixed) then
    local centre = (next - x.polynomial * ratio):over(rational.add(ratio, -1))
    return (start + centre) * atoms.power(ratio, k) - centre
  end
  if not (quotient and quotient.kind == "floor") then
    return nil
  end
  local divisor = atoms.constant_divisor(quotient)
  local added = divisor and divisor > 1 and (quotient.operands[1] - x.polynomial):constant()
  local shift = added
    and (quotient.operands[2] * next:offset() + added):over(rational.add(divisor, -1))
  return shift and shift:is_whole() and atoms.floor(start - shift, atoms.power(divisor, k)) + shift
    or nil
end

---Whether the analysis has shown that a phi is an affine recurrence that does not wrap.
---@param meaning scev.cost.Meaning
---@param step scev.Rational
---@return boolean
local function is_flagged(meaning, step)
  local e = meaning.value.expr --[[@as scev.Expr]]
  return e.degree == 1
    and e.loop == meaning.home.loop.public
    and e.step.value == step
    and (meaning.signed and e.flags.nsw or not meaning.signed and step > 0 and e.flags.nuw)
      == true
end

---The next value without its wrap, if the phi is multiplied and cannot wrap. A phi that starts from
---0 or more is not negative until it first wraps, which the proof may use.
---@param model scev.cost.Model
---@param x scev.formula.Atom
---@param next scev.formula.Polynomial
---@param facts scev.cost.Facts
---@return scev.formula.Polynomial
local function multiplied(model, x, next, facts)
  local _, loop = model:phi(x) ---@cast loop -nil
  local exact = wrapping.strip(next)
  local ratio = exact ~= next and exact.terms[x.monomial]
  if not (ratio and ratio > 1 and (exact - x.polynomial * ratio):is_natural()) then
    return next
  end
  local start = counters.close(model, counters.start(model, x), loop.parent)
  local least = (start - 1):is_natural() and 1 or 0
  local natural = branches.both(facts, branches.case { x.polynomial - least } or facts)
  local is_natural = model:ensure(start, counters.facts(model, loop.header, loop.parent))
  return is_natural and wrapping.resolve(model, next, natural, true) == exact and exact or next
end

---@class (private) scev.cost.Counter
---@field form scev.formula.Polynomial in the iteration's number, and what is fixed in the loop
---@field step? scev.Rational if that is a constant
---@field room? scev.formula.Polynomial which is never negative in the loop

---A phi's next value on a backedge, without the wraps and the choices that the facts there decide.
---@param model scev.cost.Model
---@param x scev.formula.Atom
---@param next scev.formula.Polynomial
---@param invariant scev.formula.Polynomial? which is also not negative there
---@return scev.formula.Polynomial
local function on_backedge(model, x, next, invariant)
  local _, loop = model:phi(x) ---@cast loop -nil
  local facts = guards.on_backedge(model, loop)
  if invariant then
    facts = branches.both(facts, branches.case { invariant } or branches.NOTHING)
  end
  next = wrapping.resolve(model, multiplied(model, x, next, facts), facts)
  return cases.decide(next, conditions.both(wrapping.plain(facts), model.assumptions))
end

---The closed form of x' = x + step, if the step has one and that can be summed.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param start scev.formula.Polynomial
---@param step scev.formula.Polynomial
---@param room scev.formula.Polynomial?
---@return scev.cost.Counter?
local function summed(model, loop, start, step, room)
  local k = model:counter(loop)
  step = counters.close(model, step, loop)
  local sum, others = series.exact(step, k, ZERO, k.polynomial - 1)
  if others:constant() == 0 and estimate.is_kept(step, model:fixed_or_counter(loop)) then
    return { form = start + sum, step = step:constant(), room = room }
  end
end

---The closed form of a header's phi.
---@type fun(model: scev.cost.Model, x: scev.formula.Atom): scev.cost.Counter?
counters.of = remembered(function(model, x)
  local _, loop = model:phi(x) ---@cast loop -nil
  local is_near = model.needed[model.meanings[x].value.number] or model:is_in_nest(loop)
  local next = is_near and only_value(model, x, loop.latches)
  next = next and counters.gate(model, next)
  if not (next and next:mentions(x)) then
    return nil
  end
  local start, k = counters.start(model, x), model:counter(loop).polynomial
  local wrap = next:as_atom() --[[@as scev.cost.Wrap?]]
  local exact = wrap and wrap.kind == "wrap" and wrap.operands[1] or next
  local step = (exact - x.polynomial):constant()
  local room = step and step ~= 0 and approach(model, x, loop, step) or nil
  if step and ((next - x.polynomial):constant() or is_flagged(model.meanings[x], step)) then
    return { form = start + k * step, step = step, room = room }
  end
  -- A backedge is taken only if the limit is at least one step away.
  next = on_backedge(model, x, next, room and room - polynomial.of(step) * (step < 0 and -1 or 1))
  if not (next - x.polynomial):mentions(x) then
    return summed(model, loop, start, next - x.polynomial, room)
  end
  local form = geometric(x, start, next, k, model:fixed_in(loop))
  return form and { form = form }
end)

---A formula for one variable, in which other phis may still stand.
---@param model scev.cost.Model
---@param atom scev.formula.Atom
---@param inside scev.cost.Loop?
---@return scev.formula.Polynomial?
local function definition_of(model, atom, inside)
  local phi, carrier = model:phi(atom)
  if carrier then
    local counter = counters.of(model, atom)
    return counter and counter.form
  elseif phi then
    return gated(model, atom) or nil
  end
  local counted = model.meanings[atom] and model.meanings[atom].counts
  if counted and not flow.contains(counted, inside) then
    return require("scev.cost.sum.iterations").count(model, counted)
  end
end

---With closed forms in place of phis, as seen from inside a loop. A loop that has ended by then
---gives its count, where that is exact.
---@param model scev.cost.Model
---@param p scev.formula.Polynomial
---@param inside scev.cost.Loop?
---@return scev.formula.Polynomial
function counters.close(model, p, inside)
  local known = model.closed[inside or model] or {}
  model.closed[inside or model] = known
  quota.spend(known[p] and 0 or #p:atoms() // 4)
  known[p] = known[p]
    or p:map(function(atom)
      local form = definition_of(model, atom, inside)
      if form and not model.accepted[atom] then
        form = counters.close(model, form, inside)
        return #form:key() <= LONGEST_KEY and form or nil
      end
    end)
  return known[p]
end

---The facts in closed form, with what the counters of enclosing loops say.
---@param model scev.cost.Model
---@param facts scev.formula.Conditions
---@param inside scev.cost.Loop?
---@return scev.formula.Conditions
function counters.close_all(model, facts, inside)
  return conditions.map(facts, function(fact)
    return counters.close(model, fact, inside)
  end) or { -polynomial.ONE }
end

---What is known when a block starts, in closed form.
---@param model scev.cost.Model
---@param block scev.cost.Block
---@param inside scev.cost.Loop?
---@return scev.formula.Conditions
function counters.facts(model, block, inside)
  local before, rooms, gaps = guards.at(model, block), counters.rooms(model, inside), {}
  local facts = counters.close_all(model, conditions.both(wrapping.plain(before), rooms), inside)
  for index, gap in ipairs(rooms[1] and before.differs or {}) do
    gaps[index] = counters.close(model, gap, inside)
  end
  return guards.sharpened(conditions.both(facts, model.assumptions), gaps)
end

---Whether `goal >= 0` holds whenever a loop is entered. A lenient model may assume it.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@param goal scev.formula.Polynomial
---@return boolean
function counters.ensure_on_entry(model, loop, goal)
  goal = counters.close(model, goal, loop.parent)
  return model:ensure(goal, counters.facts(model, loop.header, loop.parent))
end

---The variables of the header's phis on which the nest's exits depend.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.formula.Atom[]
function counters.needed(model, loop)
  local list = {}
  for _, number in ipairs(loop.header.phis) do
    local value = model.needed[number] and model.flow:value(number)
    list[#list + 1] = value and value.expr and signedness.variable(model, value) or nil
  end
  return list
end

---That the counters of a loop, and of those around it, have not passed their limits.
---@param model scev.cost.Model
---@param loop scev.cost.Loop?
---@return scev.formula.Conditions
function counters.rooms(model, loop)
  local list = {}
  while loop do
    for _, x in ipairs(counters.needed(model, loop)) do
      list[#list + 1] = (counters.of(model, x) or {}).room
    end
    loop = loop.parent
  end
  return conditions.join({}, list) or {}
end

---Whether a loop starts from something that the loop around it carries, and that is no counter.
---@param model scev.cost.Model
---@param inner scev.cost.Loop
---@return boolean
function counters.inherits(model, inner)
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

return counters
