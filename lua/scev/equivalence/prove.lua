-- Proves two expressions equal: by the prover, as polynomials, as formulas, or case by case.
local is_identity = require "scev.equivalence.identity"

local MAX_CASES, MAX_SIZE = 256, 1000

---Where nothing is negative, the formulas of the two sides read each symbol alike. Where nothing
---wraps either, they are the expressions' values.
---@param view scev.View
---@param a scev.Expr
---@param b scev.Expr
---@return boolean
local function as_formulas(view, a, b)
  local names, bounds = {}, {}
  for _, side in ipairs { a, b } do
    for e in side:walk() do
      local variable = e.kind == "symbol" and e or e.start and e.loop
      if variable and not names[variable] then
        names[variable] = "x" .. #bounds
        local low = e.start and 0 or view:range(e)
        if math.type(low) ~= "integer" or low < 0 then
          return false
        end
        table.insert(bounds, ("%s >= %d"):format(names[variable], low))
      end
    end
  end
  local options = { view = view, reading = "signed" }
  function options.names(part)
    return names[part]
  end
  local left, right = a:formula(options), b:formula(options)
  return left ~= nil
    and right ~= nil
    and not (left.condition or right.condition)
    and left:compare(right, bounds[1] and table.concat(bounds, ", ")) == "=="
end

local BEATS = { smax = "sg", umax = "ug", smin = "sl", umin = "ul", umin_seq = "ul" }

---The ways in which a part can turn out. An extremum is the first of its best operands.
---@param e scev.Expr
---@return { conditions: scev.Expr[], value: scev.Expr }[]
local function cases_of(e)
  local operands, cases = e.operands, {}
  if not BEATS[e.kind] then
    local condition = e.kind == "select" and operands[1] or e
    local yes = e.kind == "select" and operands[2] or e.context:constant(true)
    local no = e.kind == "select" and operands[3] or e.context:constant(false)
    return {
      { conditions = { condition }, value = yes },
      { conditions = { ~condition }, value = no },
    }
  end
  for index, chosen in ipairs(operands) do
    cases[index] = { conditions = {}, value = chosen }
    for position, other in ipairs(operands) do
      if position ~= index then
        local comparison = BEATS[e.kind] .. (position < index and "t" or "e")
        table.insert(cases[index].conditions, chosen[comparison](chosen, other))
      end
    end
  end
  return cases
end

---@param a scev.Expr
---@param b scev.Expr
---@return scev.Expr? # the smallest part that chooses, and so has no other inside it
local function first_choice(a, b)
  local smallest
  for _, side in ipairs { a, b } do
    for e in side:walk() do
      local chooses = BEATS[e.kind] or e.kind == "select" or e.kind == "compare"
      smallest = chooses and (not smallest or e.size < smallest.size) and e or smallest
    end
  end
  return smallest
end

---@param view scev.View
---@param a scev.Expr
---@param b scev.Expr
---@return boolean
local function directly(view, a, b)
  if a.width == 1 then
    return a == b or a:implies(b) and b:implies(a) or view:prove(a:eq(b)) == true
  end
  return view:prove(a:eq(b)) or is_identity(a, b) or is_identity(view:simplify(a), view:simplify(b))
end

---@param view scev.View
---@param a scev.Expr
---@param b scev.Expr
---@param budget { cases: integer }
---@return boolean
local function by_cases(view, a, b, budget)
  if directly(view, a, b) then
    return true
  end
  local choice = a.size + b.size <= MAX_SIZE and first_choice(a, b)
  if not choice then
    return not a:base() and as_formulas(view, a, b)
  end
  for _, case in ipairs(cases_of(choice)) do
    budget.cases = budget.cases - 1
    local inner, is_possible = view, true
    for _, condition in ipairs(case.conditions) do
      is_possible = is_possible and inner:prove(condition) ~= false
      inner = inner:assume(condition)
    end
    local left, right = a:substitute(choice, case.value), b:substitute(choice, case.value)
    if budget.cases < 0 or is_possible and not by_cases(inner, left, right, budget) then
      return false
    end
  end
  return true
end

---@param view scev.View
---@param a scev.Expr
---@param b scev.Expr of the same type
---@return boolean proved
return function(view, a, b)
  return by_cases(view, a, b, { cases = MAX_CASES })
end
