-- The linear inequalities that an operation implies, by which isl can reason about it.

local conditions = require "scev.formula.conditions"
local polynomial = require "scev.formula.polynomial"

local axioms = {}

---The cases in which a maximum, a minimum or a choice is one of its operands. They are disjoint.
---@param atom scev.formula.Atom
---@return scev.formula.Piece[]? pieces nil for any other atom
function axioms.alternatives(atom)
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
function axioms.of(atom)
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

---What is true of an atom where the facts show its operands to be large enough.
---@param atom scev.formula.Atom
---@param shows fun(p: scev.formula.Polynomial): boolean
---@return scev.formula.Polynomial[]
function axioms.given(atom, shows)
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
---@param is_natural boolean whether each of its atoms has a least value
---@return scev.formula.Polynomial[]
local function of_product(monomial, least, is_natural)
  local list, product = {}, polynomial.term(monomial, 1)
  if monomial.degree == 2 and #monomial == 1 then
    list = { product - monomial[1].polynomial, product + monomial[1].polynomial }
  end
  for _, atom in ipairs(is_natural and monomial or {}) do
    local rest = polynomial.combine(monomial, atom.monomial, -1) --[[@as table]]
    local others = 2
    for _, other in ipairs(rest) do
      others = math.min(others, least(other))
    end
    list[#list + 1] = (atom.polynomial - least(atom)) * (polynomial.term(rest, 1) - others)
  end
  return list
end

---What is true of a product, given the least values that the facts show for its atoms.
---@param monomial scev.formula.Monomial
---@param least fun(atom: scev.formula.Atom): integer?
---@return scev.formula.Polynomial[]
function axioms.of_product(monomial, least)
  local key, known = "", monomial.axioms or {}
  for _, atom in ipairs(monomial) do
    local own = least(atom)
    if not own then
      key = ""
      break
    end
    key = key .. own
  end
  monomial.axioms, known[key] = known, known[key] or of_product(monomial, least, key ~= "")
  return known[key]
end

return axioms
