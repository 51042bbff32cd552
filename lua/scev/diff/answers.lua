-- Which of two answers to one question says more.

local meaning = require "scev.diff.meaning"
local shape = require "scev.diff.shape"

local answers = {}

---The order of decimal numbers of any size, as unsigned: the negative ones come last.
---@param a string
---@param b string
---@return boolean
local function below(a, b)
  local negative = a:find "^%-" ~= nil
  if negative ~= (b:find "^%-" ~= nil) then
    return not negative
  elseif negative then
    a, b = b, a
  end
  return #a < #b or #a == #b and a < b
end

---Membership follows from the order round the circle, whatever the width.
---@param range string
---@param value string
---@return boolean
local function contains(range, value)
  local low, high = range:match "^%[(.*),(.*)%)"
  if below(low, high) then
    return not below(value, low) and below(value, high)
  end
  return not below(value, low) or below(value, high)
end

---@param text string
---@return string? number
local function constant(text)
  local value = text:match "^i%d+ (.*)" or text
  return value:match "^%-?%d+$" or ({ ["true"] = "-1", ["false"] = "0" })[value]
end

---@param a string
---@param b string
local function same_shape(a, b)
  return shape.read(a).shape == shape.read(b).shape
end

---@param a string
---@param b string
local function same_count(a, b)
  return same_shape(constant(a) or a, constant(b) or b)
end

---@param a string
---@param b string
local function lower_bound(a, b)
  local x, y = constant(a), constant(b)
  if x and y then
    return not below(y, x)
  end
  return same_shape(a, b)
end

---@param inner string
---@param outer string
local function within(inner, outer)
  if inner == "empty-set" or outer == "empty-set" then
    return inner == "empty-set"
  end
  if not (inner .. outer):find "^%[%-?%d+,%-?%d+%)%[%-?%d+,%-?%d+%)$" then
    return false
  end
  return contains(outer, inner:match "%-?%d+") and not contains(inner, outer:match ",(.*)%)")
end

---@param a string
---@param b string
local function has_flags(a, b)
  local held = shape.read(a).flags
  for flag in pairs(shape.read(b).flags) do
    if not held[flag] then
      return false
    end
  end
  return true
end

---@param a string predicates, one on each line
---@param b string
local function needs_no_more(a, b)
  local granted = {}
  for predicate in b:gmatch "[^\n]+" do
    granted[shape.read(predicate).shape] = true
  end
  for predicate in a:gmatch "[^\n]+" do
    if not granted[shape.read(predicate).shape] then
      return false
    end
  end
  return true
end

---For each kind: whether the first of two different texts says all that the second does.
---@type table<string, fun(a: string, b: string): boolean>
local IMPLIES = {
  expression = same_shape,
  flags = has_flags,
  range = within,
  ["exit-value"] = same_shape,
  disposition = function(a)
    return a == "Invariant"
  end,
  count = same_count,
  max = lower_bound,
  ["symbolic-max"] = lower_bound,
  predicated = same_count,
  predicates = needs_no_more,
  multiple = function(a, b)
    local x, y = math.tointeger(tonumber(a)), math.tointeger(tonumber(b))
    return x ~= nil and y ~= nil and y ~= 0 and x % y == 0
  end,
  ["same-line"] = rawequal,
}

local IS_EXPRESSION = { [same_shape] = true, [same_count] = true, [lower_bound] = true }

---@param fact scev.diff.Fact the old one, in the new names
---@param new string?
---@param f scev.Function? whose names those are
---@return scev.diff.Verdict
function answers.judge(fact, new, f)
  if not new or new == fact.text then
    return new and "same" or "lost"
  end
  local is_bound = fact.kind == "predicated" and fact.question:find "max"
  local implies = is_bound and lower_bound or IMPLIES[fact.kind]
  local forwards, backwards = implies(new, fact.text), implies(fact.text, new)
  if forwards or backwards then
    return not forwards and "lost" or backwards and "same" or "better"
  end
  local is_equal = IS_EXPRESSION[implies] and meaning.equal(fact.text, new, fact.subject, f)
  return is_equal and "same" or "other"
end

answers.same_shape, answers.same_count, answers.lower_bound = same_shape, same_count, lower_bound

return answers
