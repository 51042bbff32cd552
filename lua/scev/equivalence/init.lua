-- Whether two answers are the same: proved, refuted with values, or undecided.
local arguments = require "scev.arguments"
local move = require "scev.equivalence.move"
local prove = require "scev.equivalence.prove"
local trials = require "scev.equivalence.trials"
local type_of = require("scev.core").type

local equivalence = {}

---@alias scev.Answer scev.Expr|scev.Count|scev.Loop|scev.Formula|scev.Order|string|integer

---@class scev.EquivalenceOptions
---@field given? string|scev.Condition|scev.View what may be assumed; for a formula, only text

local MAX_SIZE = 10000
local UNDECIDED =
  "undecided: they are not proved equal, and no values were found at which they differ"

---@param value any
---@param class string
---@return boolean
local function is_a(value, class)
  return type(value) == "table" and (getmetatable(value) or {}).__name == class
end

---@param value any
---@return boolean
local function is_formula(value)
  return is_a(value, "scev.Formula")
end

local CLASSES = { "scev.Expr", "scev.Count", "scev.Loop", "scev.Formula", "scev.Order" }

---@param name string of the argument
---@param answer any
---@return any # a loop's count, or else the answer itself
local function checked(name, answer)
  if is_formula(answer) or is_a(answer, "scev.Order") then
    return answer
  end
  local class = arguments.check(name, answer, "string", "number", table.unpack(CLASSES))
  return class == "scev.Loop" and answer:count() or answer
end

---@param values table<string, scev.Number>
---@param got any
---@param wanted any
---@return string
local function difference(values, got, wanted)
  local parts = {}
  for name, value in pairs(values) do
    table.insert(parts, ("%s = %s"):format(name, value))
  end
  table.sort(parts)
  local subject = parts[1] and table.concat(parts, ", ") .. " gives" or "it is"
  return ("%s %s, not %s"):format(subject, got, wanted)
end

---@param name string
---@param answer any
---@param other scev.Expr whose context and type a text takes
---@return scev.Expr
local function as_expression(name, answer, other)
  if type_of(answer) then
    return answer
  end
  local e, message = other.context:parse(tostring(answer), other.type)
  return e or arguments.wrong(name, message --[[@as string]])
end

---The expression, if there is one, beside which text may be in the notation.
---@param answer any
---@return scev.Expr?
local function expression_in(answer)
  local class = type_of(answer)
  return class == "scev.Expr" and answer or class == "scev.Count" and answer.exact or nil
end

---@param name string
---@param answer any
---@param home scev.Expr?
---@return scev.Formula?
local function as_formula(name, answer, home)
  if is_formula(answer) then
    return answer
  elseif type_of(answer) then
    return answer:formula()
  end
  local formula = require "scev.formula"
  local parsed = formula.parse(tostring(answer))
  local e = not parsed and home and home.context:parse(tostring(answer), home.type)
  if e then
    return e:formula()
  end
  formula.content(answer, name)
  return parsed
end

---A condition in the notation, such as `n >s 0`, holds where a choice by it is 1.
---@param given any
---@param home scev.Expr?
---@return string?
local function as_assumptions(given, home)
  if arguments.check("given", given, "string", "nil") == "nil" then
    return nil
  end
  local is_formulas, message = require("scev.formula.text.parse").condition(given)
  if is_formulas then
    return given
  end
  local choice = home and home.context:parse(("select(%s, 1, 0)"):format(given), "i32")
  local formula = choice and choice:formula() or arguments.wrong("given", tostring(message))
  return ("(%s) >= 1%s"):format(formula, formula.condition and ", " .. formula.condition or "")
end

---@param expected any
---@param actual any
---@param given any
---@return boolean? verdict, string reason, table? values
local function of_formulas(expected, actual, given)
  local home = expression_in(expected) or expression_in(actual)
  given = as_assumptions(given, home)
  local wanted, got = as_formula("expected", expected, home), as_formula("actual", actual, home)
  if not (wanted and got and wanted.exact and got.exact) then
    return nil, "undecided: no exact formula is known for one of them"
  end
  local verdict, values = got:equals(wanted, given)
  if values then
    local reason = difference(values, got:evaluate(values), (wanted:evaluate(values)))
    local known = " " .. table.concat(wanted.variables, " ") .. " "
    for _, name in ipairs(got.variables) do
      if not known:find(" " .. name .. " ", 1, true) then
        reason = ("%s; the expected answer has no %s"):format(reason, name)
      end
    end
    return false, reason, values
  end
  return verdict, verdict and "proved" or UNDECIDED
end

---@param view scev.View
---@param given any
---@param home scev.Expr
---@return scev.View
local function assuming(view, given, home)
  if given == nil then
    return view
  elseif type(given) == "string" then
    return view:assume(as_expression("given", given, home))
  end
  local class = arguments.related(
    home,
    "given",
    given,
    "scev.Expr",
    "scev.View",
    "scev.Context",
    "scev.Analysis"
  )
  return view:assume(class == "scev.Expr" and given or given.conditions)
end

---@param view scev.View
---@param wanted scev.Expr
---@param got scev.Expr
---@param reading scev.Reading
---@return boolean? verdict, string reason, table? values
local function decide(view, wanted, got, reading)
  if wanted.type ~= got.type then
    return false, ("its type is %s, not %s"):format(got.type, wanted.type)
  elseif wanted:canonical() == got:canonical() then
    return true, "proved"
  end
  local trial = trials.new(view, wanted, got, reading)
  local found = trial:sample()
  if not found and prove(view, wanted, got) then
    return true, "proved"
  end
  local is_exhausted = false
  if not found then
    found, is_exhausted = trial:exhaust()
  end
  if found and trial:is_free() then
    return false, difference(found.values, found.got, found.wanted), found.values
  end
  return is_exhausted or nil, is_exhausted and "proved" or UNDECIDED
end

---@param expected any
---@param actual any
---@param given any
---@return boolean? verdict, string reason, table? values
local function of_expressions(expected, actual, given)
  local sides, counts = { expected, actual }, {}
  for index, side in ipairs(sides) do
    if type_of(side) == "scev.Count" then
      if not side.exact then
        return nil, "undecided: the count of " .. side.loop.name .. " is not known"
      end
      sides[index], counts[index] = side.exact, side
    end
    if type_of(side) and sides[index].size > MAX_SIZE and expected ~= actual then
      return nil, ("undecided: one has more nodes than the limit of %d"):format(MAX_SIZE)
    end
  end
  local home = type_of(sides[2]) and sides[2] or sides[1]
  local wanted, obstacle = move(as_expression("expected", sides[1], home), home.context)
  if not wanted then
    return nil, ("undecided: %s has no counterpart on the other side"):format(obstacle)
  end
  local count = counts[2] or counts[1]
  local view = count and count.context == home.context and count.loop:on_entry() or home.context
  local got = as_expression("actual", sides[2], home)
  if count and wanted.width ~= got.width then
    local width = math.max(wanted.width, got.width)
    wanted, got = wanted:resize(width, "unsigned"), got:resize(width, "unsigned")
  end
  return decide(assuming(view, given, home), wanted, got, count and "unsigned" or "signed")
end

---@param expected any
---@param actual any
---@return boolean verdict, string reason
local function of_orders(expected, actual)
  local function as_order(name, answer)
    local order, message = require("scev.formula.order").parse(tostring(answer))
    return order or arguments.wrong(name, message --[[@as string]])
  end
  local same = as_order("expected", expected) == as_order("actual", actual)
  return same, same and "proved" or ("it is %s, not %s"):format(actual, expected)
end

---Whether text beside an expression or a count is compared as a formula: either it or what is given
---is written as one, such as `ceil(n/3)` or `n >= 0`, and not in the notation.
---@param other any
---@param text any
---@param given any
---@return boolean
local function reads_as_formula(other, text, given)
  if type(text) ~= "string" or not type_of(other) then
    return false
  end
  local trial = require("scev").context()
  if trial:parse(text) then
    return type(given) == "string" and not trial:parse(given)
  end
  return require("scev.formula").parse(text) ~= nil
end

---@param expected scev.Answer
---@param actual scev.Answer
---@param options? scev.EquivalenceOptions
---@return boolean? verdict, string reason, table<string, scev.Number>? values
function equivalence.compare(expected, actual, options)
  local given = arguments.options(options, "given").given
  expected, actual = checked("expected", expected), checked("actual", actual)
  if is_a(expected, "scev.Order") or is_a(actual, "scev.Order") then
    return of_orders(expected, actual)
  elseif
    is_formula(expected)
    or is_formula(actual)
    or not (type_of(expected) or type_of(actual))
    or reads_as_formula(expected, actual, given)
    or reads_as_formula(actual, expected, given)
  then
    return of_formulas(expected, actual, given)
  end
  return of_expressions(expected, actual, given)
end

return equivalence
