-- What follows from conditions. isl decides the linear part. Each product and each other atom is an
-- unknown to it, with a few inequalities that its operation implies.

local conditions = require "scev.formula.conditions"
local isl = require "scev.isl"
local polynomial = require "scev.formula.polynomial"
local rational = require("scev.core").rational
local sets = require "scev.sets"

local UNIT, NONE = polynomial.UNIT, {}

local prove = {}

prove.LIMIT = "max_cost_steps"

-- The maxima, minima and choices that one question takes apart.
local MOST_SPLITS = 4
-- A fact costs a step for so many bytes of its key.
local KEY_FOR_STEP = 96
-- Until a shared quota is overdrawn by half, a work gets this part of the whole at least.
local LEAST_SHARE = 200

-- What is left of the quota of the work in hand.
local steps = math.maxinteger

---Counts work against the quota, and ends it by an error where that is spent.
---@param amount integer
function prove.spend(amount)
  steps = steps - amount
  if steps < 0 then
    error(prove.LIMIT, 0)
  end
end

---Calls `work` with a quota. Several works share one if `limits.spent` counts their steps: each may
---take two thirds of what is left, so that the later ones get some too.
---@param limits scev.Limits|{ spent: integer? }
---@param work function
---@param ... any
---@return boolean finished
---@return any result the first, or the name of the limit that was reached
---@return any ...
function prove.within(limits, work, ...)
  local before, left = steps, limits[prove.LIMIT] - (limits.spent or 0)
  local granted = limits.spent and math.max(left * 2 // 3, limits[prove.LIMIT] // LEAST_SHARE)
    or left
  steps = left > -limits[prove.LIMIT] // 2 and granted or 0
  local results = table.pack(pcall(sets.within, { limits = limits }, work, ...))
  limits.spent, steps = limits.spent and limits.spent + math.max(granted - steps, 0), before
  if not results[1] and results[2] ~= prove.LIMIT then
    error(results[2], 0)
  end
  return table.unpack(results, results[1] and 2 or 1, results.n)
end

---Calls `work` with a part of the quota in hand.
---@param part integer
---@param work function
---@param ... any
---@return any result nil if that part is not enough
---@return integer spent
---@return boolean finished
function prove.attempt(part, work, ...)
  local reserve = math.max(steps - part, 0)
  steps = steps - reserve
  local granted = steps
  local finished, result = pcall(work, ...)
  local spent = granted - steps
  steps = steps + reserve
  if not finished and (result ~= prove.LIMIT or reserve == 0) then
    error(result, 0)
  end
  return finished and result or nil, spent, finished
end

---@param number scev.Rational
---@return scev.Number
local function given(number)
  return math.type(number) and number or tostring(number)
end

---@param p scev.formula.Polynomial with whole coefficients
---@return any[]
local function row_of(p)
  if not p.row then
    local row = { given(p:offset()) }
    for index, monomial in ipairs(p:monomials()) do
      if monomial ~= UNIT then
        row[2 * index], row[2 * index + 1] = monomial, given(p.terms[monomial])
        row.curved = row.curved
          or monomial.degree > 1
          or monomial[1].operands[1] and monomial[1].kind ~= "wrap"
          or nil
        row.natural = row.natural or monomial[1].natural
      end
    end
    p.row = row
  end
  return p.row
end

---The cases in which a maximum, a minimum or a choice is one of its operands. They are disjoint.
---@param atom scev.formula.Atom
---@return scev.formula.Piece[]? pieces nil for any other atom
function prove.alternatives(atom)
  local list, operands = {}, atom.operands
  if atom.kind == "choice" then
    list[1] = { conditions = { table.unpack(operands, 3) }, value = operands[1] }
    for index = 3, #operands do
      local tests = { table.unpack(operands, 3, index - 1) }
      tests[#tests + 1] = -1 - operands[index]
      list[#list + 1] = { conditions = tests, value = operands[2] }
    end
  elseif atom.kind == "max" or atom.kind == "min" then
    for index, operand in ipairs(operands) do
      list[index] = { conditions = {}, value = operand }
      for place, other in ipairs(operands) do
        local lead = conditions.of(atom.kind == "max" and other - operand or operand - other)
        local strict = type(lead) == "table" and -1 - lead or polynomial.of(lead and -1 or 0)
        local weak = atom.kind == "max" and operand - other or other - operand
        table.insert(list[index].conditions, place < index and strict or weak)
      end
    end
  end
  return list[1] and list or nil
end

---What is true of an atom whatever else is known.
---@param atom scev.formula.Atom
---@return scev.formula.Polynomial[]
local function axioms_of(atom)
  local x, a, b = atom.polynomial, atom.operands[1], atom.operands[2]
  local list = { atom.natural and x or nil }
  if atom.kind == "floor" and b:constant() and b:constant() > 0 then
    list = { a - b * x, b * x + b - 1 - a }
  elseif atom.kind == "power" then
    local exponent = a:as_atom()
    list = { x - 1 - a }
    if exponent and exponent.kind == "log" and exponent.base == atom.base then
      list[2] = x - exponent.operands[1]
    end
  elseif atom.kind == "max" or atom.kind == "min" then
    for _, operand in ipairs(atom.operands) do
      list[#list + 1] = atom.kind == "max" and x - operand or operand - x
    end
  end
  local whole = {}
  for _, axiom in ipairs(atom.fractional and {} or list) do
    whole[#whole + 1] = axiom:is_whole() and axiom or nil
  end
  return whole
end

---@param rows any[][]
---@return boolean
local function satisfiable(rows)
  prove.spend(1 + #rows * #rows // 200)
  return isl.satisfiable(rows)
end

---What is true of an atom where the rows show its operands to be large enough.
---@param atom scev.formula.Atom
---@param shows fun(p: scev.formula.Polynomial): boolean
---@return scev.formula.Polynomial[]
local function consequences_of(atom, shows)
  local x, a, b = atom.polynomial, atom.operands[1], atom.operands[2]
  if atom.kind == "floor" and not b:constant() and a:is_whole() and shows(b - 1) then
    local is_positive = shows(a - b) or shows(b * x - 1)
    local least = is_positive and 1 or shows(a) and 0 or shows(a + b) and -1
    local greatest = least and least >= 0 and a - x or shows(b - 1 - a) and -x or nil
    return { a - b * x, b * x + b - 1 - a, least and x - least or polynomial.ZERO, greatest }
  elseif atom.kind == "log" and a:is_whole() and shows(a - 2) then
    return { x - 1 }
  elseif atom.kind == "root" and a:is_whole() and shows(a) then
    local least = shows(a - 1) and x - 1 or nil
    return { a - x:power(atom.base), (x + 1):power(atom.base) - 1 - a, least }
  end
  return {}
end

---From (x - a)(y - b) >= 0, where x >= a and y >= b.
---@param monomial scev.formula.Monomial
---@param least fun(atom: scev.formula.Atom): integer?
---@return scev.formula.Polynomial[]
local function product_axioms(monomial, least)
  local list, product, lowest = {}, polynomial.term(monomial, 1), 1
  if monomial.degree == 2 and #monomial == 1 then
    list = { product - monomial[1].polynomial, product + monomial[1].polynomial }
  end
  for _, atom in ipairs(monomial) do
    lowest = lowest and least(atom) and math.min(lowest, least(atom))
  end
  for _, atom in ipairs(lowest and monomial or {}) do
    local rest, others =
      polynomial.combine(monomial, atom.monomial, -1), --[[@as table]]
      2
    for _, other in ipairs(rest) do
      others = math.min(others, least(other))
    end
    list[#list + 1] = (atom.polynomial - least(atom)) * (polynomial.term(rest, 1) - others)
  end
  return list
end

---Adds what holds of quotients, roots and products, given the rows so far.
---@param rows any[][]
---@param facts scev.formula.Polynomial[]
local function add_consequences(rows, facts)
  local function shows(p)
    if p:is_natural() or not p:is_whole() then
      return p:is_natural()
    end
    rows[#rows + 1] = row_of(-1 - p)
    local refuted = not satisfiable(rows)
    rows[#rows] = nil
    return refuted
  end
  local lowest, seen, all = {}, {}, { table.unpack(facts) }
  local divisors = {}
  local function least(atom)
    for _, row in ipairs(lowest[atom] == nil and rows or NONE) do
      if
        #row == 3
        and row[2] == atom.monomial
        and row[3] == 1
        and math.type(row[1])
        and row[1] < 0
      then
        lowest[atom] = math.max(lowest[atom] or 1, row[1] < -1 and 2 or 1)
      end
    end
    if lowest[atom] == nil then
      local x = atom.polynomial
      lowest[atom] = shows(x - 1) and (divisors[atom] and shows(x - 2) and 2 or 1) or shows(x) and 0
    end
    return lowest[atom] or nil
  end
  local function add(list)
    for _, axiom in ipairs(list) do
      rows[#rows + 1], all[#all + 1] = row_of(axiom), axiom
    end
  end
  for _, fact in ipairs(facts) do
    for _, atom in ipairs(fact:atoms()) do
      if not seen[atom] and atom.operands[1] then
        seen[atom] = true
        divisors[atom.kind == "floor" and atom.operands[2]:as_atom() or atom] = true
        add(consequences_of(atom, shows))
        table.move(atom.axioms, 1, #atom.axioms, #all + 1, all)
      end
    end
  end
  for _, fact in ipairs(all) do
    for _, monomial in ipairs(fact:monomials()) do
      if monomial.degree > 1 and not seen[monomial] then
        seen[monomial] = true
        add(product_axioms(monomial, least))
      end
    end
  end
end

---Whether a formula has a variable of the set.
---@param p scev.formula.Polynomial
---@param variables table<scev.formula.Atom, true>
---@return boolean
local function touches(p, variables)
  local list = p.parts or p:atoms()
  for index = 1, #list do
    if variables[list[index]] then
      return true
    end
  end
  return false
end

---The facts that a chain of shared variables joins to a goal. Those that share one with the goal
---itself come first.
---@param facts scev.formula.Polynomial[]
---@param goal scev.formula.Polynomial
---@return scev.formula.Polynomial[] joined with the goal as the first
---@return integer near
local function joined_to(facts, goal)
  local list, variables, taken, noted, near = { goal }, {}, {}, 0, nil
  while noted < #list do
    for index = noted + 1, #list do
      for _, atom in ipairs(list[index]:atoms()) do
        variables[atom] = true
      end
    end
    noted = #list
    for index = 1, #facts do
      if not taken[index] and touches(facts[index], variables) then
        list[#list + 1], taken[index] = facts[index], true
      end
    end
    near = near or #list
  end
  return list, near or 1
end

---@param facts scev.formula.Polynomial[] with whole coefficients
---@param near integer how many of the first are worth more than their linear part
---@return any[][] rows
---@return scev.formula.Atom? piecewise an outermost atom of those that has alternatives
local function rows_of(facts, near)
  local rows, seen, curved, piecewise = {}, nil, nil, nil
  for index = 1, #facts do
    local fact = facts[index]
    local row = fact.row or row_of(fact)
    rows[#rows + 1] = row
    if row.curved or row.natural then
      seen = seen or {}
      prove.spend(row.curved and #fact:key() // KEY_FOR_STEP or 0)
      for _, atom in ipairs(fact:atoms()) do
        atom.axioms = atom.axioms or axioms_of(atom)
        for _, axiom in ipairs(seen[atom] and NONE or atom.axioms) do
          rows[#rows + 1] = axiom.row or row_of(axiom)
        end
        seen[atom] = true
        piecewise = index <= near
            and conditions.PIECEWISE[atom.kind]
            and (not piecewise or atom.inside[piecewise])
            and atom
          or piecewise
      end
      if index <= near and row.curved and prove.is_curved(fact) then
        curved = curved or {}
        curved[#curved + 1] = fact
      end
    end
  end
  if curved then
    add_consequences(rows, curved)
  end
  return rows, piecewise
end

---@param facts scev.formula.Conditions
---@param near integer
---@param splits integer
---@return boolean
local function possible(facts, near, splits)
  local rows, piecewise = rows_of(facts, near)
  if not satisfiable(rows) then
    return false
  end
  for _, case in ipairs(piecewise and splits > 0 and prove.alternatives(piecewise) or NONE) do
    prove.spend(#facts)
    local tests = conditions.join({}, case.conditions)
    local chosen = tests
      and conditions.map(conditions.both(tests, facts), function(fact)
        return fact:substitute(piecewise --[[@as scev.formula.Atom]], case.value)
      end)
    if chosen and possible(chosen, near + #case.conditions, splits - 1) then
      return true
    end
  end
  return not piecewise or splits == 0
end

---False only if no values satisfy all the conditions.
---@param list scev.formula.Conditions?
---@param facts? scev.formula.Conditions further ones, which are known to be possible
---@return boolean
function prove.possible(list, facts)
  if not list or #list == 0 then
    return list ~= nil
  end
  local variables, all = {}, table.move(list, 1, #list, 1, {})
  for _, condition in ipairs(facts and list or NONE) do
    for _, atom in ipairs(condition:atoms()) do
      variables[atom] = true
    end
  end
  local far = {}
  for _, fact in ipairs(facts or NONE) do
    table.insert(touches(fact, variables) and all or far, fact)
  end
  return possible(conditions.both(all, far), #all, MOST_SPLITS)
end

---Whether one condition is the other with a constant that is no greater.
---@param fact scev.formula.Polynomial
---@param goal scev.formula.Polynomial
---@return boolean
local function plainly_implies(fact, goal)
  local a, b = fact.row or row_of(fact), goal.row or row_of(goal)
  if #a ~= #b then
    return false
  end
  for index = 2, #a do
    if a[index] ~= b[index] then
      return false
    end
  end
  return fact:offset() <= goal:offset()
end

---True only if the conditions imply `goal >= 0`.
---@param facts scev.formula.Conditions
---@param goal scev.formula.Polynomial
---@return boolean
function prove.holds(facts, goal)
  local condition = conditions.of(goal)
  if type(condition) == "boolean" then
    return condition
  end
  for _, fact in ipairs(facts) do
    if plainly_implies(fact, condition) then
      return true
    end
  end
  local list, near = joined_to(facts, -1 - condition)
  return not possible(list, near, MOST_SPLITS)
end

---Whether it is more than a linear form in variables and their floors.
---@param p scev.formula.Polynomial
---@return boolean
function prove.is_curved(p)
  for _, atom in ipairs(p:atoms()) do
    if atom.base or atom.kind == "floor" and not atom.operands[2]:constant() then
      return true
    end
  end
  return (p:monomials()[1] or UNIT).degree > 1
end

---The list without each condition that the others and the facts imply. The first are kept.
---@param list scev.formula.Conditions
---@param facts scev.formula.Conditions
---@param linearly? boolean whether a linear one stays unless linear ones imply it
---@return scev.formula.Conditions
function prove.essential(list, facts, linearly)
  list = { table.unpack(list) }
  for index = #list, 1, -1 do
    local condition = table.remove(list, index)
    local others = {}
    for _, other in ipairs(list) do
      others[#others + 1] = not (
            linearly
            and prove.is_curved(other)
            and not prove.is_curved(condition)
          )
          and other
        or nil
    end
    if not prove.holds(conditions.both(facts, others), condition) then
      table.insert(list, index, condition)
    end
  end
  return list
end

---Inequalities that the facts imply, in the monomials that are kept.
---@param facts scev.formula.Polynomial[]
---@param subject? scev.formula.Polynomial a further fact; only those that are joined to it are used
---@param keeps fun(monomial: scev.formula.Monomial): boolean
---@return scev.formula.Polynomial[]
function prove.project(facts, keeps, subject)
  local near = #facts
  if subject then
    facts, near = joined_to(facts, subject)
  end
  local rows, kept, list = rows_of(facts, near), {}, {}
  for _, row in ipairs(rows) do
    for index = 2, #row, 2 do
      kept[row[index]] = keeps(row[index]) or nil
    end
  end
  local function number(digits)
    return math.type(digits) and digits or rational.from_digits(digits)
  end
  prove.spend(4 + #rows)
  for _, row in ipairs(isl.project(rows, kept)) do
    local p = polynomial.of(number(row[1]))
    for index = 2, #row, 2 do
      p = p + polynomial.term(row[index], number(row[index + 1]))
    end
    list[#list + 1] = p
    list[#list + 1] = row.equality and -p or nil
  end
  return list
end

return prove
