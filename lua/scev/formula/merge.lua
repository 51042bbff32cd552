-- Puts the pieces of a formula together into as few cases as can say the same.

local atoms = require "scev.formula.atoms"
local cases = require "scev.formula.cases"
local conditions = require "scev.formula.conditions"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"

local ZERO = polynomial.ZERO

local merge = {}

-- A formula with more cases is left as a sum of its pieces.
local MOST_CELLS = 24
-- The floors by a divisor up to this are tried for a sum over all its residues.
local SMALL_DIVISOR = 3
-- A case that begins later stays as it is.
local MOST_WIDENED = 16

---Disjoint conjunctions for what holds of the first list and not of all the second.
---@param list scev.formula.Conditions
---@param taken scev.formula.Conditions
---@param facts scev.formula.Conditions
---@return scev.formula.Conditions[] outside
---@return scev.formula.Conditions inside
function merge.without(list, taken, facts)
  local outside = {}
  for _, condition in ipairs(taken) do
    if not prove.holds(conditions.both(facts, list), condition) then
      outside[#outside + 1] = conditions.join(list, { -1 - condition })
      list = conditions.both(list, { condition })
    end
  end
  return outside, list
end

---The one conjunction that is the union of two, if there is one.
---@param a scev.formula.Conditions
---@param b scev.formula.Conditions
---@param facts scev.formula.Conditions
---@return scev.formula.Conditions?
function merge.union(a, b, facts)
  local shared, own = {}, { {}, {} }
  for side, list in ipairs { a, b } do
    local other = conditions.both(facts, side == 1 and b or a)
    for _, condition in ipairs(list) do
      table.insert(prove.holds(other, condition) and shared or own[side], condition)
    end
  end
  for _, left in ipairs(own[1]) do
    for _, right in ipairs(own[2]) do
      if
        prove.possible(conditions.join(conditions.both(facts, shared), { -1 - left, -1 - right }))
      then
        return nil
      end
    end
  end
  return prove.essential(shared, facts)
end

---One value that is right on both of two cells.
---@param a scev.formula.Piece
---@param b scev.formula.Piece
---@param facts scev.formula.Conditions
---@return scev.formula.Polynomial?
local function common_value(a, b, facts)
  local gap = a.value - b.value
  if cases.vanishes({ conditions = b.conditions, value = gap }, facts) then
    return a.value
  elseif cases.vanishes({ conditions = a.conditions, value = gap }, facts) then
    return b.value
  elseif a.value:monomials()[1].degree <= 1 and b.value:monomials()[1].degree <= 1 then
    local on_a, on_b = conditions.both(facts, a.conditions), conditions.both(facts, b.conditions)
    return prove.holds(on_a, gap) and prove.holds(on_b, -gap) and atoms.max(a.value, b.value)
      or prove.holds(on_a, -gap) and prove.holds(on_b, gap) and atoms.min(a.value, b.value)
      or nil
  end
end

---Whether one has a condition whose opposite the other has, or nearly.
---@param a scev.formula.Conditions
---@param b scev.formula.Conditions
---@return boolean
local function touch(a, b)
  for _, left in ipairs(a) do
    for _, right in ipairs(b) do
      if (left + right):constant() then
        return true
      end
    end
  end
  return false
end

---@param cells scev.formula.Piece[] disjoint ones, none of which is 0
---@param facts scev.formula.Conditions
---@return scev.formula.Piece[]
local function merged(cells, facts)
  local done = {}
  while #cells > 0 do
    local cell, joined = table.remove(cells, 1), nil
    for index, other in ipairs(done) do
      local value = touch(other.conditions, cell.conditions) and common_value(other, cell, facts)
      joined = value and merge.union(other.conditions, cell.conditions, facts)
      if joined then
        table.remove(done, index)
        table.insert(cells, 1, { conditions = joined, value = value })
        break
      end
    end
    done[#done + 1] = not joined and cell or nil
  end
  return done
end

---Disjoint cells whose values are the sums of the pieces; nil if there would be too many.
---@param pieces scev.formula.Piece[]
---@param facts scev.formula.Conditions
---@return scev.formula.Piece[]?
local function disjoint(pieces, facts)
  local cells = {}
  for _, piece in ipairs(pieces) do
    local next_cells, rests = {}, { piece.conditions }
    for _, cell in ipairs(cells) do
      local outside, value, inside = { cell.conditions }, nil, nil
      if
        prove.possible(conditions.both(facts, conditions.both(cell.conditions, piece.conditions)))
      then
        value, outside, inside =
          cell.value + piece.value, merge.without(cell.conditions, piece.conditions, facts)
        local left = {}
        for _, rest in ipairs(rests) do
          local meets =
            prove.possible(conditions.both(facts, conditions.both(rest, cell.conditions)))
          local parts = meets and merge.without(rest, cell.conditions, facts) or { rest }
          table.move(parts, 1, #parts, #left + 1, left)
        end
        rests = left
      end
      next_cells[#next_cells + 1] = value and { conditions = inside, value = value }
      for _, list in ipairs(outside) do
        next_cells[#next_cells + 1] = { conditions = list, value = cell.value }
      end
    end
    for _, list in ipairs(rests) do
      next_cells[#next_cells + 1] = { conditions = list, value = piece.value }
    end
    cells = next_cells
    if #cells > MOST_CELLS then
      return nil
    end
  end
  return cells
end

---Pieces with the same conditions become one.
---@param pieces scev.formula.Piece[]
---@param facts scev.formula.Conditions
---@return scev.formula.Piece[]
function merge.collect(pieces, facts)
  local list, by_key = {}, {}
  for _, piece in ipairs(pieces) do
    local tests, keys = prove.essential(piece.conditions, facts), {}
    for index, condition in ipairs(tests) do
      keys[index] = condition:key()
    end
    table.sort(keys)
    local key = table.concat(keys, ";")
    list[#list + 1] = not by_key[key] and { conditions = tests, value = ZERO } or nil
    by_key[key] = by_key[key] or list[#list]
    by_key[key].value = by_key[key].value + piece.value
  end
  return list
end

---Writes floor((a + r)/d) for all r below d as a: a sum over residues leaves such terms.
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
local function without_residues(p)
  for _, atom in ipairs(p:atoms()) do
    local divisor = atoms.constant_divisor(atom)
    local a = atom.operands[1]
    if
      math.type(divisor)
      and divisor > 1
      and divisor <= SMALL_DIVISOR
      and a:offset() == divisor - 1
      and a:is_whole()
    then
      local others = a - a:offset()
      for residue = 0, divisor - 2 do
        others = others - atoms.floor(a - a:offset() + residue, divisor)
      end
      local other = p:substitute(atom, others)
      p = #other:key() < #p:key() and other or p
    end
  end
  return p
end

---Without the floor of a power whose exponent is not negative, and with ceil(a/d) - 1 in place of
---floor((a - 1)/d) for a positive d, where the 1 then cancels.
---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@return scev.formula.Polynomial
local function with_plain_floors(p, facts)
  for _, atom in ipairs(p:atoms()) do
    local a, d = atom.operands[1], atom.operands[2]
    local is_ceiling = atom.kind == "floor"
      and not d:constant()
      and a:offset() == -1
      and a:is_whole()
    local other = is_ceiling
      and prove.holds(facts, d - 1)
      and p:substitute(atom, atoms.ceil(a + 1, d) - 1)
    p = other and #other:monomials() < #p:monomials() and other or p
  end
  return p:map(function(atom)
    local power = atom.kind == "floor"
      and atom.operands[2]:constant() == 1
      and atom.operands[1]:as_atom()
    local is_whole = power
      and power.kind == "power"
      and math.type(power.base)
      and power.operands[1]:is_whole()
    return power and is_whole and prove.holds(facts, power.operands[1]) and power.polynomial or nil
  end)
end

---Whether a logarithm makes the value 0 wherever the condition fails.
---@param value scev.formula.Polynomial
---@param condition scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@return boolean
local function is_idle(value, condition, facts)
  return value:map(function(atom)
    local is_zero = atom.kind == "log"
      and prove.holds(conditions.both(facts, { -1 - condition }), 1 - atom.operands[1])
    return is_zero and ZERO or nil
  end) == ZERO
end

---With `n >= 1` in place of `n >= 3`, or no condition at all, where the value is 0 anyway.
---@param cell scev.formula.Piece
---@param facts scev.formula.Conditions
---@return scev.formula.Piece
local function widened(cell, facts)
  local list = {}
  for _, condition in ipairs(cell.conditions) do
    local x, least = (condition - condition:offset()):as_atom(), (-condition):offset()
    while
      x
      and x.name
      and math.type(least)
      and least > 1
      and least <= MOST_WIDENED
      and cell.value:substitute(x, least - 1) == ZERO
    do
      least, condition = least - 1, condition + 1
    end
    list[#list + 1] = not is_idle(cell.value, condition, facts) and condition or nil
  end
  return { conditions = list, value = cell.value }
end

---The sum of the pieces as one formula, which is right wherever the facts hold.
---@param pieces scev.formula.Piece[]
---@param facts scev.formula.Conditions
---@return scev.formula.Polynomial
function merge.join(pieces, facts)
  pieces = merge.collect(pieces, facts)
  local cells, kept, total = disjoint(pieces, facts), {}, ZERO
  for _, cell in ipairs(cells or pieces) do
    local tests = #pieces > 1 and prove.essential(cell.conditions, facts) or cell.conditions
    cell = {
      conditions = tests,
      value = with_plain_floors(without_residues(cell.value), conditions.both(facts, tests)),
    }
    kept[#kept + 1] = not cases.vanishes(cell, facts) and cell or nil
  end
  kept = cells and merged(kept, facts) or kept
  kept[1] = #kept == 1 and widened(kept[1], facts) or kept[1]
  for index = #kept, 1, -1 do
    local cell = kept[index]
    total = cells and conditions.choice(cell.conditions, cell.value, total)
      or total + conditions.choice(cell.conditions, cell.value, ZERO)
  end
  return total
end

---How hard it is to read: chiefly, how many maxima, minima and choices it has.
---@param p scev.formula.Polynomial
---@return integer
local function weight(p)
  return 100 * conditions.choices(p) + #p:key()
end

---The same value wherever the facts hold, in as few cases as are found.
---@param p scev.formula.Polynomial
---@param facts scev.formula.Conditions
---@return scev.formula.Polynomial
function merge.simplify(p, facts)
  local decided = cases.decide(p, facts)
  local pieces = cases.split({ conditions = {}, value = decided }, facts)
  local joined = #pieces <= MOST_CELLS and merge.join(pieces, facts)
  return joined and weight(joined) <= weight(decided) and joined or decided
end

return merge
