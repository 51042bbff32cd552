-- Assertions for busted and luassert. Requiring this module adds them to `assert`.
--
--   assert.folds_to("{0,+,4}<%L>", 4 * i)   assert.has_flags("nuw nsw", i)
--   assert.counts_to("(0 smax %n)", count)  assert.equivalent(n + n, 2 * n)

local arguments = require "scev.arguments"
local luassert = require "luassert"
local say = require "say"
local scev = require "scev"

---The expected side may be text or a number. It is read in the context of the actual one.
---@param expected any
---@param actual scev.Expr
---@return scev.Expr
local function expression_like(expected, actual)
  if arguments.check("expected", expected, "scev.Expr", "string", "number") == "scev.Expr" then
    arguments.related(actual, "expected", expected, "scev.Expr")
    return expected
  end
  local e, message = actual.context:parse(tostring(expected), actual.type)
  return e or arguments.wrong("expected", message --[[@as string]]) --[[@as scev.Expr]]
end

---Text is compared as text and never folded, so that a fold cannot vouch for itself. Spacing is
---free, and flags count only if the text has any.
---@param expected any
---@param actual scev.Expr
---@return boolean
local function is_written(expected, actual)
  if scev.type(expected) then
    return expression_like(expected, actual) == actual
  elseif type(expected) == "number" then
    return tostring(actual.value) == tostring(expected) or actual.unsigned == expected
  end
  arguments.check("expected", expected, "string")
  local has_flags = expected:find "<n[us]?w>" or expected:find "%(u n[us]w%)"
  local text = tostring(has_flags and actual or actual:canonical()):gsub("%s", "")
  local wanted = expected:gsub("%s", "")
  return text == wanted or text == "(" .. wanted .. ")"
end

-- Each check returns whether it holds, and the texts of the expected and the actual side.
local checks = {}

function checks.folds_to(expected, actual)
  arguments.check("actual", actual, "scev.Expr")
  return is_written(expected, actual), tostring(expected), tostring(actual)
end

function checks.has_flags(flags, actual)
  arguments.check("flags", flags, "string")
  arguments.check("actual", actual, "scev.Expr")
  return actual:has(flags), flags, tostring(actual)
end

function checks.counts_to(expected, actual)
  local count = arguments.check("actual", actual, "scev.Count", "scev.Loop") == "scev.Loop"
      and actual:count()
    or actual
  if count.exact then
    return is_written(expected, count.exact), tostring(expected), tostring(count)
  end
  return false, tostring(expected), ("%s: %s"):format(count, count:why())
end

---@param answer any
---@return string
local function with_type(answer)
  return scev.type(answer) == "scev.Expr" and ("%s %s"):format(answer.type, answer)
    or tostring(scev.type(answer) == "scev.Loop" and answer:count() or answer)
end

function checks.equivalent(expected, actual, options)
  local verdict, reason = require("scev.equivalence").compare(expected, actual, options)
  local remark = verdict == false and "\nThey differ: " .. reason
    or verdict == nil and "\nThis is " .. reason
  return verdict == true, with_type(expected), with_type(actual) .. (remark or "")
end

local PHRASES = {
  folds_to = "the expression to be",
  has_flags = "the expression to have the flags",
  counts_to = "the exact count to be",
  equivalent = "the expression to be equal to",
}

local on_costs = require "scev.cost.assertions"
for name, check in pairs(on_costs.checks) do
  checks[name], PHRASES[name] = check, on_costs.phrases[name]
end

for name, check in pairs(checks) do
  local key = "assertion.scev." .. name
  say:set(key .. ".positive", "Expected " .. PHRASES[name] .. ":\n  %s\nbut it is:\n  %s")
  say:set(key .. ".negative", "Did not expect " .. PHRASES[name] .. ":\n  %s\nbut it is:\n  %s")
  luassert:register("assertion", name, function(state, given)
    local options = name == "equivalent" and type(given[3]) == "table" and given[3] or nil
    local holds, expected, actual = check(given[1], given[2], options)
    state.failure_message = given[options and 4 or 3]
    given[1], given[2], given.n, given.nofmt = expected, actual, 2, { true, true }
    return holds
  end, key .. ".positive", key .. ".negative")
end

return luassert
