-- Reads an order of growth: `O(n log n)`, `n*m + sqrt(n)`, `O(2^n)`.

local lpeg = require "lpeg"
local order = require "scev.formula.order"
local typography = require "scev.formula.text.typography"

local C, Cf, Cg, Cp, P, R, S, V = lpeg.C, lpeg.Cf, lpeg.Cg, lpeg.Cp, lpeg.P, lpeg.R, lpeg.S, lpeg.V

local LONGEST_TEXT, MOST_TERMS = 400, 64

---@alias (private) scev.formula.Terms scev.formula.Term[]

---@param left scev.formula.Terms
---@param operator string
---@param right scev.formula.Terms
---@return scev.formula.Terms
local function combine(left, operator, right)
  local list = operator == "+" and { table.unpack(left) } or {}
  for _, b in ipairs(right) do
    for _, a in ipairs(operator == "+" and { {} } or left) do
      list[#list + 1] = order.times(a, b, operator == "/" and -1 or 1)
    end
  end
  return #list <= MOST_TERMS and order.leading(list) or error("it has too many terms", 0)
end

---@param terms scev.formula.Terms
---@param exponent? number
---@return scev.formula.Terms
local function raised(terms, exponent)
  local list = {}
  for index, term in ipairs(terms) do
    list[index] = order.times({}, term, exponent or 1)
  end
  return list
end

---@param name string
---@param factor table
local function single(name, factor)
  return { order.term(name, factor) }
end

local space = S " \t\r\n" ^ 0
local function token(pattern)
  return P(pattern) * space
end

local letter = R("az", "AZ", "\128\255") + S "_"
local inner = letter + R "09" + "." + "->" + "[" * (1 - P "]") ^ 0 * "]"
local function word(text)
  return P(text) * -inner * space
end
local log = (P "log" + "lg" + "ln") * (P "_" ^ -1 * R "09" ^ 1) ^ -1 * -inner * space
local bare = -log * -word "sqrt" * token(C(letter * inner ^ 0))
local difference = bare * token "-" * bare / "(%1 - %2)"
local size = word "min"
    * token "("
    * bare
    * token ","
    * bare
    * token ")"
    / function(a, b)
      return ("min(%s, %s)"):format(a < b and a or b, a < b and b or a)
    end
  + token "|" * bare * token "|" / "|%1|"
  + token "(" * difference * token ")"
  + bare
local number = token(R "09" ^ 1 * ("." * R "09" ^ 1) ^ -1 / tonumber)
local fraction = token "("
  * number
  * token "/"
  * number
  * token ")"
  / function(a, b)
    return b > 0 and a / b or error("it divides by zero", 0)
  end
local exponent = (token "^" + token "**") * (number + fraction)

local grammar = P {
  space * (token(P "O" + "Θ" + "θ" + "Theta" + "theta") * #P "(") ^ -1 * V "sum" * Cp(),
  sum = Cf(V "product" * Cg(token(C "+") * V "product") ^ 0, combine),
  product = Cf(V "factor" * Cg(token(C(S "*/" ^ -1)) * V "factor") ^ 0, combine),
  factor = V "primary" * exponent ^ -1 / raised,
  primary = number * token "^" * size / function(base, name)
    return single(name, { base = base })
  end + number / function()
    return { {} }
  end + log * (exponent + lpeg.Cc(1)) * (size + token "(" * size * token ")") / function(
    logs,
    name
  )
    return single(name, { logs = logs })
  end + word "sqrt" * V "primary" * lpeg.Cc(0.5) / raised + size / function(name)
    return single(name, { power = 1 })
  end + token "(" * V "sum" * token ")",
}

---@param text string
---@return scev.formula.Terms? terms
---@return string? message
return function(text)
  if #text > LONGEST_TEXT then
    return nil, ("order:1:1: it has more than %d characters"):format(LONGEST_TEXT)
  end
  text = typography(text):gsub("√", "sqrt ")
  text =
    text:gsub("%f[%w_](%a?)log(%a)%f[^%w_]", "%1 log %2"):gsub("%f[%w_](%a)log%f[^%a_]", "%1 log")
  local ok, terms, place = pcall(grammar.match, grammar, text)
  if ok and place and place > #text then
    return terms
  end
  local reason = ok and "an order such as O(n log n) is expected" or terms
  return nil, ("order:1:%d: %s"):format(ok and place or 1, reason)
end
