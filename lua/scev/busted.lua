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

function checks.equivalent(expected, actual)
  arguments.check("actual", actual, "scev.Expr")
  local e = expression_like(expected, actual)
  local holds = e.type == actual.type
    and (
      e:canonical() == actual:canonical()
      or e.width == 1 and e:implies(actual) and actual:implies(e)
      or e.width > 1 and actual.context:prove(e:eq(actual))
    )
  return holds or false, ("%s %s"):format(e.type, e), ("%s %s"):format(actual.type, actual)
end

local PHRASES = {
  folds_to = "the expression to be",
  has_flags = "the expression to have the flags",
  counts_to = "the exact count to be",
  equivalent = "the expression to be provably equal to",
}

for name, check in pairs(checks) do
  local key = "assertion.scev." .. name
  say:set(key .. ".positive", "Expected " .. PHRASES[name] .. ":\n  %s\nbut it is:\n  %s")
  say:set(key .. ".negative", "Did not expect " .. PHRASES[name] .. ":\n  %s\nbut it is:\n  %s")
  luassert:register("assertion", name, function(state, given)
    local holds, expected, actual = check(given[1], given[2])
    state.failure_message = given[3]
    given[1], given[2], given.n, given.nofmt = expected, actual, 2, { true, true }
    return holds
  end, key .. ".positive", key .. ".negative")
end

return luassert
