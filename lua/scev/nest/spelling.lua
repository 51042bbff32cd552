-- Polynomials and conditions as people write them: over the integers, with the source's names.

local polynomial = require "scev.nest.polynomial"
local source = require "scev.source"

local spelling = {}

local SIGNS = { eq = "==", ne = "!=", lt = "<", le = "<=", gt = ">", ge = ">=" }

---@param text string
---@return string
local function grouped(text)
  return text:gsub("%b()", ""):gsub("%b[]", ""):find "[ *]" and "(" .. text .. ")" or text
end

---An iteration number, by a counter of its loop where one steps by a constant.
---@param variables scev.nest.Variables
---@param loop scev.Loop
---@return string
local function iteration_text(variables, loop)
  for _, variable in ipairs(loop:variables()) do
    local step = variable.step and variable.step.value
    if math.type(step) and variable.start then
      local name, start = source.name(variables.analysis, variable.instruction), variable.start
      ---@cast start -?
      ---@cast step integer
      local from = start.value == 0 and "0" or grouped(source.expression(start))
      local text = step < 0 and from .. " - " .. name
        or from == "0" and name
        or name .. " - " .. from
      return math.abs(step) == 1 and text or ("%s/%d"):format(grouped(text), math.abs(step))
    end
  end
  return "the iteration of the loop at " .. source.where(loop)
end

---@param variables scev.nest.Variables
---@param variable scev.nest.Variable
---@return string
local function variable_text(variables, variable)
  local kind, e, parts = variable.kind, variable.expr, variable.parts or {}
  local a = parts[1] and spelling.polynomial(variables, parts[1])
  local b = parts[2] and spelling.polynomial(variables, parts[2])
  if e then
    return grouped(e.name and source.name(variables.analysis, e.name) or source.expression(e))
  elseif kind == "iteration" then
    return grouped(iteration_text(variables, variable.loop))
  elseif kind == "wrap" then
    return ("%sint%d(%s)"):format(variable.reading == "signed" and "" or "u", variable.width, a)
  elseif kind == "floor" then
    return ("floor(%s/%d)"):format(grouped(a), variable.divisor)
  elseif kind == "select" then
    return ("(%s ? %s : %s)"):format(spelling.condition(variables, variable.test), a, b)
  end
  return ("%s(%s, %s)"):format(kind, a, b)
end

---A number, or the power of two that a long one is next to.
---@param number integer
---@return string
local function magnitude_text(number)
  local digits = tostring(number):gsub("^-", "")
  local bits = math.floor(math.log(math.abs(number + 0.0), 2) + 0.5)
  local gap = bits >= 31 and number > 0 and number - (1 << bits)
  return gap == 0 and "2^" .. bits or gap == -1 and ("2^%d - 1"):format(bits) or digits
end

---@param variables scev.nest.Variables
---@param p scev.nest.Polynomial
---@return string
function spelling.polynomial(variables, p)
  local added, subtracted, monomials = {}, {}, polynomial.by_degree(p)
  monomials[#monomials + 1] = p[""] and ""
  for _, monomial in ipairs(monomials) do
    local factors = polynomial.factors(monomial)
    for index, name in ipairs(factors) do
      factors[index] = variable_text(variables, variables.named[name])
    end
    if math.abs(p[monomial]) ~= 1 or monomial == "" then
      table.insert(
        factors,
        1,
        monomial == "" and magnitude_text(p[""]) or grouped(magnitude_text(p[monomial]))
      )
    end
    table.insert(p[monomial] > 0 and added or subtracted, table.concat(factors, "*"))
  end
  local rest = table.concat(subtracted, " - ")
  if not added[1] then
    return subtracted[1] and "-" .. rest or "0"
  end
  return table.concat(added, " + ") .. (subtracted[1] and " - " .. rest or "")
end

---@param variables scev.nest.Variables
---@param condition scev.nest.Condition exact
---@return string
---@return string? connective at its top
function spelling.condition(variables, condition)
  if condition.relation then
    local left, right = assert(condition.left), assert(condition.right)
    return ("%s %s %s"):format(
      spelling.polynomial(variables, left),
      SIGNS[condition.relation],
      spelling.polynomial(variables, right)
    )
  elseif not condition.test then
    return tostring(condition.truth)
  end
  local connective = condition.yes.truth and "or" or condition.no.truth == false and "and" or "?"
  local function part(inner)
    local text, own = spelling.condition(variables, inner)
    return own and own ~= connective and "(" .. text .. ")" or text
  end
  local rest = connective == "or" and part(condition.no) or part(condition.yes)
  rest = connective == "?" and rest .. " : " .. part(condition.no) or rest
  return ("%s %s %s"):format(part(condition.test), connective, rest), connective
end

return spelling
