-- What the polynomials with the same monomials share, whatever their coefficients.

---@class (private) scev.formula.Shape
---@field monomials scev.formula.Monomial[] the highest degree first
---@field factors scev.formula.Atom[] the atoms of those, each once
---@field atoms scev.formula.Atom[] at any depth, each once, and after those inside it
---@field inside table<scev.formula.Atom, true> the same as a set
---@field leaves scev.formula.Atom[] the variables and the wraps among them
---@field atom? scev.formula.Atom if that is its only monomial
---@field choices integer how many of its atoms are maxima, minima and choices
---@field is_whole boolean whether all its factors are whole numbers
---@field is_natural boolean whether none of them is ever negative
---@field is_plain boolean whether it is linear in variables and wraps that may have any sign
---@field has_operation boolean whether it has a product, or a factor other than those two kinds
---@field is_curved boolean whether it is more than a linear form in variables and their floors
---@field telling? scev.formula.Atom[] those with axioms or alternatives
---@field first scev.formula.Polynomial by which it is found

local shapes = { PIECEWISE = { max = true, min = true, choice = true } }

---@param a scev.formula.Monomial
---@param b scev.formula.Monomial
local function by_degree(a, b)
  return a.degree > b.degree or a.degree == b.degree and a.key < b.key
end

---@param shape scev.formula.Shape
---@param atom scev.formula.Atom
local function add_atom(shape, atom)
  if shape.inside[atom] then
    return
  end
  local kind, operands = atom.kind, atom.operands
  for index = 1, #operands do
    for _, inner in ipairs(operands[index].shape.atoms) do
      add_atom(shape, inner)
    end
  end
  shape.atoms[#shape.atoms + 1], shape.inside[atom] = atom, true
  if kind == "variable" or kind == "wrap" then
    shape.leaves[#shape.leaves + 1] = atom
  elseif shapes.PIECEWISE[kind] then
    shape.choices = shape.choices + 1
  elseif atom.base or kind == "floor" and not operands[2]:constant() then
    shape.is_curved = true
  end
end

---@param shape scev.formula.Shape
---@param atom scev.formula.Atom
local function add_factor(shape, atom)
  local factors = shape.factors
  for index = 1, shape.inside[atom] and #factors or 0 do
    if factors[index] == atom then
      return
    end
  end
  factors[#factors + 1] = atom
  shape.is_whole = shape.is_whole and not atom.fractional
  shape.is_natural = shape.is_natural and atom.natural == true
  shape.has_operation = shape.has_operation or atom.kind ~= "variable" and atom.kind ~= "wrap"
  shape.is_plain = shape.is_plain and not (shape.has_operation or atom.natural)
  add_atom(shape, atom)
end

---Notes the atoms of a linear form in variables, for which three of the lists are one.
---@param shape scev.formula.Shape
local function add_variables(shape)
  local list, monomials = shape.atoms, shape.monomials
  for index = 1, #monomials do
    local atom = monomials[index][1]
    if atom then
      list[index], shape.inside[atom] = atom, true
      shape.is_natural = shape.is_natural and atom.natural == true
      shape.is_plain = shape.is_plain and not atom.natural
    end
  end
end

---@param p scev.formula.Polynomial of which only the terms are known yet
---@return scev.formula.Shape
function shapes.of(p)
  local monomials, is_linear, atoms = {}, true, {}
  for monomial in pairs(p.terms) do
    monomials[#monomials + 1] = monomial
    is_linear = is_linear and monomial.degree <= 1 and (not monomial[1] or monomial[1].name ~= nil)
  end
  table.sort(monomials, by_degree)
  local degree = monomials[1] and monomials[1].degree or 0
  ---@type scev.formula.Shape
  local shape = {
    monomials = monomials,
    factors = is_linear and atoms or {},
    atoms = atoms,
    inside = {},
    leaves = is_linear and atoms or {},
    atom = degree == 1 and #monomials == 1 and monomials[1][1] or nil,
    choices = 0,
    is_whole = true,
    is_natural = true,
    is_plain = true,
    has_operation = degree > 1,
    is_curved = degree > 1,
    first = p,
  }
  if is_linear then
    add_variables(shape)
    return shape
  end
  for _, monomial in ipairs(monomials) do
    for index = 1, #monomial do
      add_factor(shape, monomial[index])
    end
  end
  return shape
end

return shapes
