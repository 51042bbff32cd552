-- From sets back to polynomials and conditions, and from those to expressions that a program can
-- test. The arithmetic is in a type that is wide enough for the true integers.

local conditions = require "scev.nest.conditions"
local lists = require "scev.lists"
local polynomial = require "scev.nest.polynomial"
local sets = require "scev.sets"

local predicates = {}

local WIDEST = 512

-- An alternative that only larger inputs can satisfy is left out of a condition.
local LIKELY = 1 << 30

---The numerator of one of isl's rows. Nil if it depends on the variable `avoided`.
---@param variables scev.nest.Variables
---@param row scev.isl.Row
---@param floors scev.isl.Row[]
---@param avoided? string
---@return scev.nest.Polynomial? also nil if a number in it is too large
function predicates.of_row(variables, row, floors, avoided)
  if not math.type(row.constant) then
    return nil
  end
  local sum = polynomial.constant(row.constant --[[@as integer]])
  for key, coefficient in pairs(row.terms) do
    local term, floor = { [key] = 1 }, floors[key] ---@type any, scev.isl.Row?
    if floor then
      term = math.type(floor.denominator) and predicates.of_row(variables, floor, floors, avoided)
      term = term and variables:floor(term, floor.denominator --[[@as integer]])
    end
    if not term or key == avoided or not math.type(coefficient) then
      return nil
    end
    sum = polynomial.add(sum, term, coefficient --[[@as integer]])
  end
  return sum
end

---`p >= 0` or `p == 0`, with each term on the side where it is positive.
---@param p scev.nest.Polynomial
---@param equality boolean?
---@return scev.nest.Condition
function predicates.balanced(p, equality)
  p = not equality and polynomial.content(p) > 1 and polynomial.reduce(p, polynomial.content(p))
    or p
  local left, right, constant = {}, {}, p[""] or 0
  for _, monomial in ipairs(polynomial.monomials(p)) do
    (p[monomial] > 0 and left or right)[monomial] = math.abs(p[monomial])
  end
  if constant == -1 and not equality then
    return next(left) and conditions.compare(left, "gt", right)
      or conditions.compare(right, "lt", left)
  elseif not next(left) then
    return conditions.compare(right, equality and "eq" or "le", polynomial.constant(constant))
  end
  return conditions.compare(
    left,
    equality and "eq" or "ge",
    polynomial.add(right, { [""] = constant }, -1)
  )
end

---@param tests scev.nest.Condition[]
---@param skipped? integer
---@return scev.nest.Condition
local function all_of(tests, skipped)
  local all = conditions.TRUE
  for index, test in ipairs(tests) do
    all = index == skipped and all or conditions.choice(all, test, conditions.FALSE)
  end
  return all
end

---The constraints of a conjunction that it needs in order to stay outside a set.
---@param forms scev.nest.Forms
---@param piece scev.isl.Piece
---@param bad scev.isl.Set
---@return scev.nest.Condition
local function widened(forms, piece, bad)
  local tests = {}
  for _, row in ipairs(piece.constraints) do
    local p = predicates.of_row(forms.variables, row, piece.floors)
    if not p then
      return conditions.FALSE
    end
    tests[#tests + 1] = predicates.balanced(p, row.equality)
  end
  -- With no constraint left it would be everything.
  for index = #tests, 1, -1 do
    if tests[2] and not sets.meet(bad, forms:set(all_of(tests, index))) then
      table.remove(tests, index)
    end
  end
  return all_of(tests)
end

---The conjunctions of a set, by how many constraints they have.
---@param set scev.isl.Set
---@return scev.isl.Piece[]
local function simplest_first(set)
  local pieces, places = set:pieces(), {}
  for index, piece in ipairs(pieces) do
    places[piece] = #piece.constraints * #pieces + index
  end
  table.sort(pieces, function(a, b)
    return places[a] < places[b]
  end)
  return pieces
end

---A short condition that is false in one set, and true for likely inputs in the rest of another.
---@param forms scev.nest.Forms
---@param bad scev.isl.Set
---@param context scev.isl.Set
---@return scev.nest.Condition
function predicates.excluding(forms, bad, context)
  local result, left, box = conditions.FALSE, context:hull(), {}
  for _, name in ipairs(bad:variables()) do
    lists.append(box, { name, -LIKELY, LIKELY })
  end
  local relevant = bad:gist(left)
  local only = relevant:cases() == 1 and relevant:pieces()[1]
  local row = only and not only.constraints[2] and only.constraints[1]
  ---@cast only any
  local p = row and row.equality and predicates.of_row(forms.variables, row, only.floors)
  if p then
    return conditions.negated(predicates.balanced(p, true))
  end
  left = left:between(table.unpack(box))
  for _, piece in ipairs(simplest_first((~relevant):coalesce())) do
    if sets.meet(left, piece.set) then
      local test = widened(forms, piece, bad)
      result, left = conditions.choice(result, conditions.TRUE, test), left - forms:set(test)
    end
  end
  return result
end

---Whether a symbol that is fixed in a loop can be had on entry. One that the loop itself loads,
---from memory that it does not change, can be loaded there too.
---@param symbol scev.Expr
---@param loop scev.Loop
---@return boolean
local function is_there(symbol, loop)
  local definition = symbol.definition
  local home = definition and (definition.model or definition).loop
  return symbol:block_disposition(loop.header) == "properly dominates"
    or home ~= nil and loop:contains(home)
end

---@param variables scev.nest.Variables
---@param monomial string
---@param loop scev.Loop
---@return boolean
local function is_available(variables, monomial, loop)
  if not variables.named[monomial] and not polynomial.is_product(monomial) then
    return false
  end
  for name in pairs(variables:leaves({ [monomial] = 1 }, {})) do
    local leaf = variables.named[name]
    if leaf.original or leaf.varying[loop] or leaf.kind ~= "value" and leaf.kind ~= "iteration" then
      return false
    elseif leaf.loop and not leaf.loop:contains(loop) then
      return false
    elseif leaf.expr then
      for part in leaf.expr:walk() do
        local has_ended = part.start and not part.loop:contains(loop)
        if has_ended or part.name and not is_there(part, loop) then
          return false
        end
      end
    end
  end
  return true
end

---Whether a variable or a product has its value whenever a loop is entered.
---@param variables scev.nest.Variables
---@param monomial string
---@param loop scev.Loop
---@return boolean
function predicates.is_available(variables, monomial, loop)
  local known = variables.available[loop] or {}
  if known[monomial] == nil then
    variables.available[loop], known[monomial] = known, is_available(variables, monomial, loop)
  end
  return known[monomial]
end

---@param variables scev.nest.Variables
---@param p scev.nest.Polynomial
---@return integer signed the bits that its values need
---@return number unsigned the same; infinite if it may be negative
local function bits_of(variables, p)
  local low, high = variables:interval(p)
  local first = next(p)
  local only = first and p[first] == 1 and not next(p, first) and variables.named[first]
  local own = only and only.kind == "value" and only.expr.width or only and only.width or math.huge
  -- The logarithm may be rounded either way, so the search starts below it.
  local signed = math.floor(math.min(math.log(math.max(-low, high, 4), 2), WIDEST))
  while signed <= WIDEST and not (low >= -2 ^ (signed - 1) and high < 2 ^ (signed - 1)) do
    signed = signed + 1
  end
  if only and only.kind == "iteration" then
    signed = math.min(signed, 65)
  end
  signed = math.min(signed, only and only.reading == "signed" and own or own + 1)
  return signed, low >= 0 and signed - 1 or math.huge
end

---The narrowest usual type that holds the values of some polynomials.
---@param variables scev.nest.Variables
---@param ... scev.nest.Polynomial
---@return integer width
---@return scev.Reading
function predicates.type_for(variables, ...)
  local signed, unsigned, width = 0, 0, 32
  for _, p in ipairs { ... } do
    local as_signed, as_unsigned = bits_of(variables, p)
    signed, unsigned = math.max(signed, as_signed), math.max(unsigned, as_unsigned)
  end
  while width < math.min(signed, unsigned) do
    width = width < WIDEST and width * 2 or error(sets.LIMIT, 0)
  end
  return width, signed <= width and "signed" or "unsigned"
end

---@param variables scev.nest.Variables
---@param variable scev.nest.Variable
---@param width integer
---@return scev.Expr
local function of_variable(variables, variable, width)
  local kind, parts, e = variable.kind, variable.parts or {}, variable.expr
  if kind == "iteration" then
    return variable.loop:iteration(math.min(width, 64)):resize(width, "unsigned")
  elseif e then
    return (e.type:find "^ptr" and e:ptrtoint() or e):total():resize(width, variable.reading)
  elseif kind == "wrap" then
    return predicates.expr(variables, parts[1], variable.width):resize(width, variable.reading)
  end
  local own, reading =
    predicates.type_for(variables, parts[1], parts[2] or { [""] = variable.divisor })
  local a, b =
    predicates.expr(variables, parts[1], own),
    parts[2] and predicates.expr(variables, parts[2], own)
  local context = variables.analysis
  if kind == "select" then
    e = context:select(predicates.test(variables, variable.test), a, b)
  elseif kind == "floor" then
    e = variable.low >= 0 and a // variable.divisor
      or context:select(a:slt(0), ~(~a // variable.divisor), a // variable.divisor)
  else
    e = a[reading:sub(1, 1) .. kind](a, b)
  end
  return e:resize(width, reading)
end

---A polynomial modulo 2^width.
---@param variables scev.nest.Variables
---@param p scev.nest.Polynomial
---@param width integer
---@return scev.Expr
function predicates.expr(variables, p, width)
  local context = variables.analysis
  local terms = { context:constant(p[""] or 0, 64):resize(width) }
  for _, monomial in ipairs(polynomial.monomials(p)) do
    local term = context:constant(p[monomial], 64):resize(width)
    for _, name in ipairs(polynomial.factors(monomial)) do
      term = term * of_variable(variables, variables.named[name], width)
    end
    terms[#terms + 1] = term
  end
  return context:add(terms)
end

---An expression that is true only where the condition holds.
---@param variables scev.nest.Variables
---@param condition scev.nest.Condition
---@return scev.Expr
function predicates.test(variables, condition)
  local relation, context = condition.relation, variables.analysis
  if relation then
    local width, reading = predicates.type_for(variables, condition.left, condition.right)
    local left = predicates.expr(variables, condition.left, width)
    local is_equation = relation == "eq" or relation == "ne"
    return left[is_equation and relation or reading:sub(1, 1) .. relation](
      left,
      predicates.expr(variables, condition.right, width)
    )
  elseif not condition.test then
    return context:constant(condition.truth == true)
  end
  local test, yes =
    predicates.test(variables, condition.test), predicates.test(variables, condition.yes)
  local no = predicates.test(variables, condition.no)
  return condition.yes.truth and test | no or test & yes | ~test & no
end

return predicates
