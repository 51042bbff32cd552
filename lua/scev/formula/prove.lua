-- What follows from conditions. isl decides the linear part. Each product and each other atom is an
-- unknown to it, with a few inequalities that its operation implies.

local axioms = require "scev.formula.axioms"
local conditions = require "scev.formula.conditions"
local core = require "scev.core"
local isl = require "scev.isl"
local polynomial = require "scev.formula.polynomial"
local quota = require "scev.formula.quota"

local UNIT, NONE, rational = polynomial.UNIT, {}, core.rational

local prove = {}

-- The maxima, minima and choices that one question takes apart.
local MOST_SPLITS = 4
-- A fact costs a step for so many bytes of its key.
local KEY_FOR_STEP = 96

---@param number scev.Rational
---@return scev.Number
local function given(number)
  return math.type(number) and number or tostring(number)
end

---@param p scev.formula.Polynomial with whole coefficients
---@return table
local function row_of(p)
  if not p.row then
    local row = {} ---@type table<any, any>
    row[1] = given(p:offset())
    for index, monomial in ipairs(p:monomials()) do
      if monomial ~= UNIT then
        row[2 * index], row[2 * index + 1] = monomial, given(p.terms[monomial])
      end
    end
    p.row = row
  end
  return p.row
end

---@param rows scev.formula.Polynomial[]
---@return table[]
local function for_isl(rows)
  local list = {}
  for index = 1, #rows do
    list[index] = rows[index].row or row_of(rows[index])
  end
  return list
end

---@param rows scev.formula.Polynomial[]
---@return boolean
local function satisfiable(rows)
  quota.spend(1 + #rows * #rows // 200)
  return isl.satisfiable(for_isl(rows))
end

---Adds what holds of quotients, roots and products, given the rows so far.
---@param rows scev.formula.Polynomial[]
---@param facts scev.formula.Polynomial[]
local function add_consequences(rows, facts)
  local function shows(p)
    if p:is_natural() or not p:is_whole() then
      return p:is_natural()
    end
    rows[#rows + 1] = -1 - p
    local refuted = not satisfiable(rows)
    rows[#rows] = nil
    return refuted
  end
  local lowest, seen, all = {}, {}, { table.unpack(facts) }
  local divisors = {}
  local function least(atom)
    for _, row in ipairs(lowest[atom] == nil and rows or NONE) do
      if
        row[2] == atom.monomial
        and #row == 3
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
      rows[#rows + 1], all[#all + 1] = axiom, axiom
    end
  end
  for _, fact in ipairs(facts) do
    for _, atom in ipairs(fact:atoms()) do
      if not seen[atom] and atom.operands[1] then
        seen[atom] = true
        divisors[atom.kind == "floor" and atom.operands[2]:as_atom() or atom] = true
        add(axioms.given(atom, shows))
        atom.axioms = atom.axioms or axioms.of(atom)
        table.move(atom.axioms, 1, #atom.axioms, #all + 1, all)
      end
    end
  end
  for _, fact in ipairs(all) do
    for _, monomial in ipairs(fact:monomials()) do
      if monomial.degree > 1 and not seen[monomial] then
        seen[monomial] = true
        add(axioms.of_product(monomial, least))
      end
    end
  end
end

-- So far. An atom is marked with this number once its axioms are among the rows.
local questions = 0

---Its atoms that have axioms or alternatives.
---@param shape scev.formula.Shape
---@return scev.formula.Atom[]
local function telling_atoms(shape)
  local list = {}
  for _, atom in ipairs(shape.is_plain and NONE or shape.atoms) do
    atom.axioms = atom.axioms or axioms.of(atom)
    list[#list + 1] = (atom.axioms[1] or conditions.PIECEWISE[atom.kind]) and atom or nil
  end
  shape.telling = list[1] and list or NONE
  return shape.telling
end

---@param facts scev.formula.Polynomial[] with whole coefficients
---@param near integer how many of the first are worth more than their linear part
---@return scev.formula.Polynomial[] rows those, and their atoms' axioms
---@return scev.formula.Atom? piecewise an outermost atom of those that has alternatives
local function rows_of(facts, near)
  local rows, count, steps, curved, piecewise = facts, #facts, 0, nil, nil
  questions = questions + 1
  for index = 1, #facts do
    local fact = facts[index]
    local shape = fact.shape
    local telling = shape.telling or telling_atoms(shape)
    for place = 1, #telling do
      local atom = telling[place]
      if atom.question ~= questions then
        local own = atom.axioms --[[@as table]]
        rows = rows == facts and own[1] and { table.unpack(facts) } or rows
        for number = 1, #own do
          rows[count + number] = own[number]
        end
        atom.question, count = questions, count + #own
      end
      if shape.choices > 0 and index <= near and conditions.PIECEWISE[atom.kind] then
        piecewise = (not piecewise or atom.inside[piecewise]) and atom or piecewise
      end
    end
    if shape.has_operation then
      steps = steps + #(fact.text or fact:key()) // KEY_FOR_STEP
      if index <= near and shape.is_curved then
        curved = curved or {}
        curved[#curved + 1] = fact
      end
    end
  end
  if steps > 0 then
    quota.spend(steps)
  end
  if curved then
    rows = rows == facts and { table.unpack(facts) } or rows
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
  for _, case in ipairs(piecewise and splits > 0 and axioms.alternatives(piecewise) or NONE) do
    quota.spend(#facts)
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
  local all, near = list, #list
  if facts then
    all, near = core.joined_facts(list, facts, true)
  end
  return possible(all, near, MOST_SPLITS)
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
  local direction = condition.direction
  for index = 1, #facts do
    if
      facts[index].direction == direction and ((condition - facts[index]):constant() or -1) >= 0
    then
      return true
    end
  end
  local list, near = core.joined_facts({ -1 - condition }, facts)
  return not possible(list, near, MOST_SPLITS)
end

---Whether it is more than a linear form in variables and their floors.
---@param p scev.formula.Polynomial
---@return boolean
function prove.is_curved(p)
  return p.shape.is_curved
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
    facts, near = core.joined_facts({ subject }, facts)
  end
  local rows, kept, list = for_isl((rows_of(facts, near))), {}, {}
  for _, row in ipairs(rows) do
    for index = 2, #row, 2 do
      kept[row[index]] = keeps(row[index]) or nil
    end
  end
  local function number(digits)
    return math.type(digits) and digits or rational.from_digits(digits)
  end
  quota.spend(4 + #rows)
  for _, row in
    ipairs(isl.project(rows, kept) --[[@as table[] ]])
  do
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
