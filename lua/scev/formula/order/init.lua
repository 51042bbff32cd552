-- scev.Order: how a formula grows, such as O(n log n).

local arguments = require "scev.arguments"

local order = {}

--- How one size enters a term: `base^size * size^power * log(size)^logs`.
---@alias (private) scev.formula.Factor { base: number, power: number, logs: number }

--- A product, by the names of its sizes. The empty one is 1.
---@alias (private) scev.formula.Term table<string, scev.formula.Factor>

--- An order of growth in sizes that are large and independent. `a <= b` says that `a` grows no
--- faster, `a < b` that it also grows more slowly, and `a == b` that they grow alike. With `<` and
--- `<=` either side may be text.
---@class scev.Order
---@field text string as `tostring` gives it
local Order = {}

local metatable = { __name = "scev.Order", __index = Order }

---@type table<scev.Order, scev.formula.Term[]>
local terms_of = setmetatable({}, { __mode = "k" })

local NEUTRAL, TOLERANCE = { base = 1, power = 0, logs = 0 }, 1e-3

---@param name string
---@param factor { base: number?, power: number?, logs: number? }
---@return scev.formula.Term
function order.term(name, factor)
  local base, power, logs = factor.base or 1, factor.power or 0, factor.logs or 0
  return { [name] = { base = base, power = power, logs = logs } }
end

---The first times a power of the second.
---@param a scev.formula.Term
---@param b scev.formula.Term
---@param exponent number
---@return scev.formula.Term
function order.times(a, b, exponent)
  local product = {}
  for name, factor in pairs(a) do
    product[name] = factor
  end
  for name, y in pairs(b) do
    local x = a[name] or NEUTRAL
    local z = {
      base = x.base * y.base ^ exponent,
      power = x.power + y.power * exponent,
      logs = x.logs + y.logs * exponent,
    }
    product[name] = math.abs(z.base - 1) + math.abs(z.power) + math.abs(z.logs) > TOLERANCE and z
      or nil
  end
  return product
end

---@param a scev.formula.Term
---@param b scev.formula.Term
---@return boolean
local function is_within(a, b)
  local ratio = order.times(a, b, -1)
  for name, factor in pairs(ratio) do
    local lead = math.abs(factor.base - 1) > TOLERANCE and factor.base - 1
      or math.abs(factor.power) > TOLERANCE and factor.power
      or factor.logs
    if lead > 0 then
      -- A minimum is at most each of its operands, and a difference at most its first.
      for operand in
        (name:match "^min%((.*)%)$" or name:match "^%((.*) %- " or ""):gmatch " ?([^,]+)"
      do
        local replaced = order.times(ratio, { [name] = factor }, -1)
        if is_within(order.times(replaced, { [operand] = factor }, 1), {}) then
          return true
        end
      end
      return false
    end
  end
  return true
end

order.is_within = is_within

---@param number number
---@return string
local function exponent_text(number)
  for divisor = 1, 6 do
    local whole = math.floor(number * divisor + 0.5)
    if math.abs(whole - number * divisor) < 1e-9 then
      return divisor == 1 and ("%.0f"):format(whole) or ("(%.0f/%d)"):format(whole, divisor)
    end
  end
  return ("%.3f"):format(math.ceil(number * 1000) / 1000)
end

---@param name string
---@param power number above 0
---@return string
local function power_text(name, power)
  local whole, root = math.floor(power), ("sqrt(%s)"):format(name:match "^%((.*)%)$" or name)
  if power - whole == 0.5 then
    return whole == 0 and root or power_text(name, whole) .. "*" .. root
  end
  return power == 1 and name or name .. "^" .. exponent_text(power)
end

---@param term scev.formula.Term
---@return string
local function term_text(term)
  local names, above, below, logs = {}, {}, {}, {}
  for name in pairs(term) do
    names[#names + 1] = name
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local factor = term[name]
    local side = factor.power > 0 and above or below
    side[#side + 1] = factor.power ~= 0 and power_text(name, math.abs(factor.power)) or nil
    above[#above + 1] = factor.base ~= 1 and exponent_text(factor.base) .. "^" .. name or nil
    local log = factor.logs == 1 and "log" or "log^" .. exponent_text(factor.logs)
    logs[#logs + 1] = factor.logs ~= 0 and log .. (name:find "^%(" and "" or " ") .. name or nil
  end
  local text = table.concat(above, "*")
  text = below[1] and (above[1] and text or "1") .. "/" .. table.concat(below, "/") or text
  table.insert(logs, 1, text)
  text = table.concat(logs, " "):gsub("^ ", "")
  return text == "" and "1" or text
end

---A number by which terms can be sorted, as if all their sizes were alike.
---@param term scev.formula.Term
---@return number
function order.weight(term)
  local weight = 0
  for _, factor in pairs(term) do
    weight = weight + math.floor(1e6 * (factor.base - 1) + 1e4 * factor.power + 100 * factor.logs)
  end
  return weight
end

---The terms that no other one covers, the greatest first.
---@param terms scev.formula.Term[]
---@return scev.formula.Term[]
function order.leading(terms)
  local kept, weights, texts = {}, {}, {}
  for _, term in ipairs(terms) do
    local covered = false
    for index = #kept, 1, -1 do
      covered = covered or is_within(term, kept[index])
      if not covered and is_within(kept[index], term) then
        table.remove(kept, index)
      end
    end
    kept[#kept + 1] = not covered and term or nil
  end
  for _, term in ipairs(kept) do
    weights[term], texts[term] = order.weight(term), term_text(term)
  end
  table.sort(kept, function(a, b)
    return weights[a] > weights[b] or weights[a] == weights[b] and texts[a] < texts[b]
  end)
  return kept
end

---@param terms scev.formula.Term[]
---@return scev.Order
function order.new(terms)
  local self = setmetatable({}, metatable)
  local list = {}
  -- Beside a quotient such as n/m, the 1 goes without saying.
  for _, term in ipairs(order.leading { {}, table.unpack(terms) }) do
    list[#list + 1] = next(term) and term or nil
  end
  terms_of[self] = list[1] and list or { {} }
  self.text = tostring(self)
  return self
end

---@param text string
---@return scev.Order?
---@return string? message
function order.parse(text)
  local terms, message = require "scev.formula.order.parse"(text)
  return terms and order.new(terms), message
end

---@param value any
---@param name string
---@return scev.formula.Term[]
function order.terms(value, name)
  if type(value) == "string" then
    local parsed, message = order.parse(value)
    value = parsed or arguments.wrong(name, message --[[@as string]])
  end
  return terms_of[value]
    or arguments.wrong(name, "an order or its text expected, got " .. type(value))
end

---A term is also covered by the geometric mean of two: n*m is at most n^2 + m^2.
function metatable.__le(a, b)
  local covers = { {}, table.unpack(order.terms(b, "b")) }
  for _, term in ipairs(order.terms(a, "a")) do
    local covered = false
    for first = 1, #covers do
      for second = first, #covers do
        local mean = order.times(order.times({}, covers[first], 0.5), covers[second], 0.5)
        covered = covered or is_within(term, mean)
      end
    end
    if not covered then
      return false
    end
  end
  return true
end

function metatable.__lt(a, b)
  return metatable.__le(a, b) and not metatable.__le(b, a)
end

function metatable.__eq(a, b)
  return terms_of[a] ~= nil and terms_of[b] ~= nil and a <= b and b <= a
end

function metatable.__tostring(self)
  local texts = {}
  for index, term in ipairs(terms_of[self]) do
    texts[index] = term_text(term)
  end
  local only = #texts == 1 and texts[1]:match "^%b()$"
  return "O" .. (only or ("(%s)"):format(table.concat(texts, " + ")))
end

--- Its forms by MIME type, for a Jupyter kernel.
---@return table<string, string>
function Order:mime_bundle()
  return { ["text/plain"] = tostring(self) }
end

return order
