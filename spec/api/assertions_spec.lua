local scev = require "scev"
require "scev.busted"

describe("the assertions for busted", function()
  local ctx = scev.context()
  local L, n = ctx:loop "L", ctx:symbol("n", 8)
  local i = ctx:rec { 0, 1, loop = L, type = 8, flags = "nsw" }

  -- The assertion, what makes it pass, what makes it fail, the actual side and its text.
  for _, case in ipairs {
    { "folds_to", "2 * %n", "%n + %n", n + n, "(2 * %n)" },
    { "folds_to", "{0,+,1}<%L>", "{0,+,1}<nsw><%L>", i, "{0,+,1}<nuw><nsw><%L>" },
    { "has_flags", "nuw", "nuw nsw", ctx:add(n, 1, "nuw"), "(1 + %n)<nuw>" },
    { "counts_to", "0 smax %n", "%n", L:solve(i:slt(n)), "(0 smax %n)" },
    { "equivalent", "n + n", "(3 * %n)", 2 * n, "(2 * %n)" },
  } do
    local name, right, wrong, actual, text = table.unpack(case)
    it(name .. " passes, fails with both sides, and can be negated", function()
      assert[name](right, actual)
      assert.is_not[name](wrong, actual)
      local passed, failure = pcall(assert[name], wrong, actual)
      assert.is_false(passed)
      assert.matches(wrong, tostring(failure), 1, true)
      assert.matches(text, tostring(failure), 1, true)
    end)
  end

  it("equivalent tells a wrong answer from one that is not proved", function()
    local m = ctx:symbol("m", 64)
    assert.error_matches(function()
      assert.equivalent("m * (m - 1)", m * m)
    end, "They differ: m = 1 gives 1, not 0")
    assert.error_matches(function()
      assert.equivalent(m:ctpop() + (~m):ctpop(), ctx:constant(64, 64))
    end, "This is undecided")
    assert.equivalent("m", m:smax(0), { given = "m >s 0" })
    assert.error_matches(function()
      assert.equivalent("m", m + 1, { given = "m >s 0" }, "my words")
    end, "my words")
  end)
end)
