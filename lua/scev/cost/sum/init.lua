-- Sums a value over the integer points that satisfy some conditions, one variable after another.
--
-- The conditions on a variable become its lower and upper bounds. Each choice of the greatest lower
-- and the least upper one is a case, and isl drops the cases that cannot occur. A variable inside a
-- floor is first split by its residues.

local atoms = require "scev.formula.atoms"
local cases = require "scev.formula.cases"
local conditions = require "scev.formula.conditions"
local estimate = require "scev.cost.sum.estimate"
local lists = require "scev.lists"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local quota = require "scev.formula.quota"
local rational = require("scev.core").rational
local series = require "scev.cost.sum.series"
local solve = require "scev.cost.sum.solve"

-- A variable is split into at most so many residues.
local LARGEST_MODULUS = 12

---@class (private) scev.cost.Sum
---@field [integer] scev.formula.Piece
---@field facts scev.formula.Conditions
---@field exact boolean
---@field loose? boolean whether an upper bound will do
---@field failed? boolean

--- One way to sum over a variable.
---@class (private) scev.cost.Plan
---@field v scev.formula.Atom
---@field lower scev.formula.Polynomial[]
---@field upper scev.formula.Polynomial[]
---@field own scev.formula.Conditions with the variable
---@field others scev.formula.Conditions without it
---@field unsolved boolean whether a condition on it was given up
---@field modulus scev.Rational by whose residues it must be split first
---@field only? scev.formula.Polynomial its one value, if it has no more
---@field score number the lower, the better

---@param piece scev.formula.Piece
---@param v scev.formula.Atom
---@return scev.Rational
local function modulus_of(piece, v)
  local modulus = 1
  for _, part in ipairs { piece.value, table.unpack(piece.conditions) } do
    for _, atom in ipairs(part:atoms()) do
      local divisor = atoms.constant_divisor(atom)
      local slope = divisor and atom.operands[1].terms[v.monomial]
      if slope and divisor then
        local period = rational.denominator(rational.divide(slope, divisor))
        modulus = rational.divide(rational.multiply(modulus, period), rational.gcd(modulus, period))
      end
    end
  end
  return modulus
end

---How many of the bounds have one of the variables inside an atom.
---@param bounds scev.formula.Polynomial[]
---@param variables scev.formula.Atom[]
---@return integer
local function entangled(bounds, variables)
  local count = 0
  for _, bound in ipairs(bounds) do
    for _, atom in ipairs(bound:atoms()) do
      for _, v in ipairs(variables) do
        count = count + (atom ~= v and atom.inside[v] and 1 or 0)
      end
    end
  end
  return count
end

---@param piece scev.formula.Piece
---@param v scev.formula.Atom
---@param variables scev.formula.Atom[]
---@param facts scev.formula.Conditions
---@return scev.cost.Plan
local function plan_for(piece, v, variables, facts)
  local plan = { v = v, lower = { v.natural and polynomial.ZERO or nil }, upper = {}, others = {} }
  local own, linear = {}, {}
  for _, condition in ipairs(piece.conditions) do
    table.insert(condition:mentions(v) and own or plan.others, condition)
  end
  for _, condition in ipairs(own) do
    local slope = condition.terms[v.monomial]
    linear[#linear + 1] = slope and not (condition - v.polynomial * slope):mentions(v) and condition
      or nil
  end
  plan.own = own
  local known = conditions.both(conditions.both(facts, plan.others), linear)
  for _, condition in ipairs(own) do
    local side, bound = solve.bound(condition, v, known)
    if side then
      table.insert(plan[side], bound)
    else
      plan.unsolved = true
    end
  end
  for _, low in ipairs(plan.lower) do
    for _, high in ipairs(plan.upper) do
      plan.only = plan.only or low == high and not plan.unsolved and low or nil
    end
  end
  plan.modulus = modulus_of(piece, v)
  local knots = entangled(plan.lower, variables) + entangled(plan.upper, variables)
  plan.score = #plan.lower * #plan.upper + 8 * knots + (plan.modulus ~= 1 and 16 or 0)
  if plan.only and not piece.value:mentions(v) and #plan.upper == 1 then
    plan.score = 0
  elseif plan.modulus == 1 and (plan.unsolved or plan.score < 1) then
    plan.score = #plan.lower * #plan.upper == 0 and math.huge or 1000
  end
  return plan
end

---The plan for the innermost variable, unless another is plainly easier to sum over. The number of
---a tile is such a variable, since the others determine it.
---@param piece scev.formula.Piece
---@param variables scev.formula.Atom[]
---@param facts scev.formula.Conditions
---@return scev.cost.Plan
local function best_plan(piece, variables, facts)
  local best = plan_for(piece, variables[#variables], variables, facts)
  for index = #variables - 1, 1, -1 do
    local plan = best.score > 1 and plan_for(piece, variables[index], variables, facts)
    local is_simple = plan and (plan.score == 0 or plan.score < 8 and best.score >= 8)
    best = plan and is_simple and plan.score < best.score and plan or best
  end
  return best
end

---@param list scev.formula.Polynomial[]
---@param chosen integer
---@param sign 1|-1 for the greatest or the least
---@return scev.formula.Polynomial[] conditions under which it is the first such
local function leads(list, chosen, sign)
  local tests = {}
  for index, other in ipairs(list) do
    tests[index] = (list[chosen] - other) * sign - (index < chosen and 1 or 0)
  end
  return tests
end

---The sum over one range of a variable. An exact sum is 0 for an empty range of length 0, so that
---needs no condition if the range is never shorter.
---@param result scev.cost.Sum
---@param value scev.formula.Polynomial
---@param plan scev.cost.Plan
---@param low scev.formula.Polynomial
---@param high scev.formula.Polynomial
---@param tests scev.formula.Conditions
---@return scev.formula.Piece?
local function over_range(result, value, plan, low, high, tests)
  local known, v = conditions.both(result.facts, tests), plan.v
  local filled = conditions.join(tests, { high - low })
  if not (filled and prove.possible(filled, result.facts)) then
    return nil
  end
  local sum, others = series.exact(value, v, low, high)
  if others:constant() == 0 then
    local is_idle = not prove.is_curved(high - low) and prove.holds(known, high - low + 1)
    return { conditions = is_idle and tests or filled, value = sum }
  end
  local facts = conditions.both(known, conditions.both(filled, plan.unsolved and {} or plan.own))
  local bound = series.bound(value, series.range(v, low, high, facts))
  result.exact, result.failed = false, result.failed or not bound
  return bound and { conditions = filled, value = bound }
end

---Gives up the upper bounds that are products, if there is another. A short last tile then counts
---as a whole one, which spares a bound many cases.
---@param plan scev.cost.Plan
---@return boolean dropped
local function drop_products(plan)
  local linear, filled = {}, {}
  for _, high in ipairs(plan.upper) do
    local is_product = (high:monomials()[1] or polynomial.UNIT).degree > 1
    table.insert(is_product and filled or linear, is_product and high - plan.lower[1] or high)
  end
  local others = linear[1] and filled[1] and conditions.join(plan.others, filled)
  if not others then
    return false
  end
  plan.upper, plan.others = linear, others
  return true
end

---@param result scev.cost.Sum
---@param piece scev.formula.Piece
---@param plan scev.cost.Plan
---@return scev.formula.Piece[]
local function eliminate(result, piece, plan)
  local list, value = {}, piece.value
  if plan.only then
    local tests = conditions.join(plan.others, leads({ plan.only, table.unpack(plan.lower) }, 1, 1))
    tests = tests and conditions.join(tests, leads({ plan.only, table.unpack(plan.upper) }, 1, -1))
    return { tests and { conditions = tests, value = value:substitute(plan.v, plan.only) } }
  end
  if result.loose and #plan.lower == 1 and drop_products(plan) then
    plan.unsolved = true
  end
  if plan.unsolved then
    result.exact, value = false, estimate.natural(value, conditions.both(result.facts, plan.others))
  end
  result.failed = result.failed or #plan.lower == 0 or #plan.upper == 0
  for first, low in ipairs(plan.lower) do
    for second, high in ipairs(plan.upper) do
      quota.spend(8)
      local tests = conditions.join(plan.others, leads(plan.lower, first, 1))
      tests = tests and conditions.join(tests, leads(plan.upper, second, -1))
      list[#list + 1] = tests and over_range(result, value, plan, low, high, tests) or nil
    end
  end
  return list
end

---The conditions without those that others imply, and without floors whose divisors are positive.
---@param piece scev.formula.Piece
---@param facts scev.formula.Conditions
---@return scev.formula.Piece?
local function tidied(piece, facts)
  local list = {}
  for index, condition in ipairs(piece.conditions) do
    local plain = conditions.of(condition, function(divisor, least)
      local others = { table.unpack(piece.conditions, 1, index - 1) }
      return least:constant() ~= nil and prove.holds(conditions.both(facts, others), divisor - 1)
    end)
    if not plain then
      return nil
    end
    list[#list + 1] = plain ~= true and plain or nil
  end
  return prove.possible(list, facts)
      and { conditions = prove.essential(list, facts, true), value = piece.value }
    or nil
end

---Adds the sum of a piece over some variables to the result.
---@type fun(result: scev.cost.Sum, whole: scev.formula.Piece?, variables: scev.formula.Atom[])
local add

---Sums over one variable, or splits it by its residues, and goes on with what is left.
---@param result scev.cost.Sum
---@param piece scev.formula.Piece without choices
---@param variables scev.formula.Atom[] at least one
local function add_by_plan(result, piece, variables)
  local plan = best_plan(piece, variables, result.facts)
  if not plan.only and plan.modulus ~= 1 and plan.modulus <= LARGEST_MODULUS then
    for residue = 0, plan.modulus - 1 do
      local value = plan.v.polynomial * plan.modulus + residue
      add(result, cases.substitute(piece, plan.v, value), variables)
    end
    return
  end
  local rest = lists.filter(variables, function(v)
    return v ~= plan.v
  end)
  for _, summed in ipairs(eliminate(result, piece, plan)) do
    add(result, summed, rest)
  end
end

function add(result, whole, variables)
  if not whole or result.failed then
    return
  end
  for _, part in ipairs(cases.split(whole, result.facts)) do
    local piece = part.value:constant() ~= 0 and tidied(part, result.facts)
    if piece and variables[1] then
      add_by_plan(result, piece, variables)
    elseif piece then
      result[#result + 1] = piece
    end
  end
end

---The sum of each piece's value over all values of the variables, as pieces in the other atoms. The
---values are not negative. Nil if no bound is found.
---@param pieces scev.formula.Piece[]
---@param variables scev.formula.Atom[] the outermost first
---@param facts scev.formula.Conditions on the other atoms
---@param loose? boolean whether an upper bound will do
---@return scev.cost.Sum?
return function(pieces, variables, facts, loose)
  local result = { facts = facts, exact = true, loose = loose }
  for _, piece in ipairs(pieces) do
    add(result, piece, variables)
  end
  return not result.failed and result or nil
end
