-- Judges each of LLVM's facts by our answer to the same question.

local expression = require "bench.conformance.expression"
local facts = require "bench.conformance.facts"

local compare = {}

---@alias conformance.Verdict
---| "same"
---| "better" # ours implies LLVM's, and says more
---| "other" # both say something, and neither is seen to imply the other
---| "lost" # ours says less, or nothing
---| "new" # LLVM says nothing

---@class conformance.Finding
---@field kind string
---@field place string
---@field verdict conformance.Verdict
---@field ours? string
---@field theirs? string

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
  return expression.read(a).shape == expression.read(b).shape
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
  return contains(outer, inner:match "%-?%d+") and not contains(inner, outer:match ",(.*)%)")
end

---@param a string
---@param b string
local function has_flags(a, b)
  local held = expression.read(a).flags
  for flag in pairs(expression.read(b).flags) do
    if not held[flag] then
      return false
    end
  end
  return true
end

---For each kind, in the order of the table: whether the first of two different texts says all
---that the second does.
---@type { name: string, implies: fun(a: string, b: string): boolean }[]
compare.KINDS = {
  { name = "expression", implies = same_shape },
  { name = "flags", implies = has_flags },
  { name = "range", implies = within },
  { name = "exit-value", implies = same_shape },
  {
    name = "disposition",
    implies = function(a)
      return a == "Invariant"
    end,
  },
  { name = "count", implies = same_count },
  { name = "max", implies = lower_bound },
  { name = "symbolic-max", implies = lower_bound },
  { name = "predicated", implies = same_count },
  {
    name = "multiple",
    implies = function(a, b)
      return tonumber(a) % tonumber(b) == 0
    end,
  },
  { name = "same-line", implies = rawequal },
}

local IMPLIES = {}
for _, kind in ipairs(compare.KINDS) do
  IMPLIES[kind.name] = kind.implies
end

---@param fact conformance.Fact LLVM's
---@param ours string?
---@return conformance.Verdict
local function judge(fact, ours)
  if not ours or ours == fact.text then
    return ours and "same" or "lost"
  end
  local implies = fact.place:find "max [%a -]*count[ %d]*$" and lower_bound or IMPLIES[fact.kind]
  local forwards, backwards = implies(ours, fact.text), implies(fact.text, ours)
  if forwards then
    return backwards and "same" or "better"
  end
  return backwards and "lost" or "other"
end

---@param list conformance.Fact[]
---@return table<string, table<string, string>> texts by kind and place
local function index(list)
  local texts = {}
  for kind in pairs(IMPLIES) do
    texts[kind] = {}
  end
  for _, fact in ipairs(list) do
    texts[fact.kind][fact.place] = fact.text
  end
  return texts
end

---A count that needs no predicates is worth more than one that does; a maximum, if it is as low.
---@param fact conformance.Fact LLVM's
---@param ours table<string, table<string, string>>
---@return string?
local function without_predicates(fact, ours)
  local bound = ours.max[fact.place] or ours["symbolic-max"][fact.place]
  return ours.count[fact.place] or bound and lower_bound(bound, fact.text) and bound or nil
end

---@param our_report string
---@param their_report string
---@return conformance.Finding[]
function compare.reports(our_report, their_report)
  local our_facts, their_facts = facts.read(our_report), facts.read(their_report)
  local ours, theirs, findings = index(our_facts), index(their_facts), {}
  local function note(fact, verdict, our_text)
    findings[#findings + 1] = {
      kind = fact.kind,
      place = fact.place,
      verdict = verdict,
      ours = our_text,
      theirs = theirs[fact.kind][fact.place],
    }
  end
  for _, fact in ipairs(their_facts) do
    local unconditional = fact.kind == "predicated" and without_predicates(fact, ours)
    local text = unconditional or ours[fact.kind][fact.place]
    note(fact, unconditional and "better" or judge(fact, text), text)
  end
  for _, fact in ipairs(our_facts) do
    if not theirs[fact.kind][fact.place] then
      note(fact, "new", fact.text)
    end
  end
  return findings
end

return compare
