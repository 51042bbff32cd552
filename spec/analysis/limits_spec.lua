-- Reaching a limit gives a true but less simple answer, and the explanation names the limit.

local code = require "spec.analysis.support.code"
local scev = require "scev"
local shell = require "spec.support.shell"

local NESTED = [[
  %inner = add i8 %a, %b
  %sum = add i8 %inner, %a
  %third = udiv i8 %a, 3
  %more = add i8 %third, 1
  %wider = zext i8 %more to i32]]

describe("a limit", function()
  for _, row in ipairs {
    { "max_arith_depth", 0, "sum", "((2 * %a) + %b)", "(%a + %a + %b)" },
    {
      "max_cast_depth",
      0,
      "wider",
      "(1 + ((zext i8 %a to i32) /u 3))",
      "(1 + (zext i8 (%a /u 3) to i32))",
    },
    { "max_fold_steps", 0, "sum", "((2 * %a) + %b)", "(%a + %a + %b)" },
    { "max_expr_size", 2, "sum", "((2 * %a) + %b)", "((%a + %b) + %a)" },
    { "max_value_size", 2, "inner", "(%a + %b)", "%inner" },
  } do
    local name, limit, value, folded, unfolded = table.unpack(row)
    it(("%s = %d leaves %s"):format(name, limit, unfolded), function()
      local f = code.body("i8 %a, i8 %b", NESTED)
      local limited = code.checked(f:analysis { [name] = limit })
      assert.equal(unfolded, tostring(limited:expr(value):canonical()))
      code.assert_rule("limit." .. name, limited:derivation(value))
      assert.equal(folded, tostring(f:expr(value):canonical()))
    end)
  end

  it("on iterations stops the running of a loop", function()
    -- A generator of full period comes back to its seed after all 128 states.
    local f = code.c "void f(void) { unsigned x = 0; do x = (5 * x + 1) & 127; while (x); }"
    assert.is_nil(f:loops()[1]:count().exact)
    assert.equal(
      127,
      code.checked(f:analysis { max_iterations = 200 }):loops()[1]:count().exact.value
    )
  end)

  it("on guards leaves a maximum in a count", function()
    local f = code.c "void f(int n) { if (n > 0) for (int i = 0; i < n; i++); }"
    local limited = code.checked(f:analysis { max_guards = 0 })
    assert.equal("(0 smax %n)", tostring(limited:loops()[1]:count().exact))
  end)

  it("on proof steps is named where it costs the count", function()
    local f = code.c "void f(int n) { for (int i = 0; i < n; i++); }"
    local count = code.checked(f:analysis { max_proof_steps = 0 }):loops()[1]:count()
    assert.is_nil(count.exact)
    assert.matches("max_proof_steps", tostring(count:why()), 1, true)
  end)

  it("has the default and the greatest value that the docs give", function()
    local documented, defined = {}, {}
    for name, default, most in
      shell.read("docs/limits.md"):gmatch "| `([%l_]+)` | ([%d,]+) | ([%d,]+) |"
    do
      documented[name] = { (default:gsub(",", "")), (most:gsub(",", "")) }
    end
    for name, default, most in
      shell.read("csrc/expr/context.h"):gmatch "X%(([%l_]+), (%d+), ([%w_]+)%)"
    do
      defined[name] = { default, most == "INT32_MAX" and "2147483647" or most }
    end
    assert.is_not_nil(defined.max_arith_depth)
    assert.same(defined, documented)
  end)
end)

describe("a huge expression", function()
  it("is abbreviated, and keeps its value", function()
    local ctx = scev.context()
    local e, n, expected = ctx:symbol("a", "i32"), ctx:symbol("n", "i32"), 1000
    for _ = 1, 60 do
      e, expected = e // n + e // 3, expected // 2 + expected // 3
    end
    assert.matches("...", tostring(e), 1, true)
    assert.is_true(#tostring(e) < 1000000)
    assert.equal(expected, e:evaluate { a = 1000, n = 2 })
  end)

  it("does not come from the IR, whose values stand for themselves past a size", function()
    local lines = {}
    for k = 1, 60 do
      lines[k] = ("%q# = udiv i8 %x@, 3\n%x# = mul i8 %q#, %x@"):gsub("#", k):gsub("@", k - 1)
    end
    local f = code.body("i8 %x0", table.concat(lines, "\n"))
    assert.is_true(f:expr("x60").size <= 256)
    assert.not_matches("...", f:report(), 1, true)
    assert.matches("...", f:report { max_print_size = 10 }, 1, true)
  end)
end)
