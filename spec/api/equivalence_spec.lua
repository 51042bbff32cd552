local compare = require("scev.equivalence").compare
local prove = require "scev.equivalence.prove"
local scev = require "scev"

describe("the comparison of answers", function()
  local ctx = scev.context()
  local L = ctx:loop "L"
  for _, name in ipairs { "n", "a", "b", "c" } do
    ctx:symbol(name, 32)
  end
  local function verdict(expected, actual, given)
    return compare(expected, assert(ctx:parse(actual, 32)), { given = given })
  end

  for _, case in ipairs {
    { "n*n + 2*n + 1", "(n + 1)*(n + 1)" },
    { "(a + b)^3", "a^3 + 3*a*b*(a + b) + b^3" },
    { "{0,+,1}<L>^2", "{0,+,1,+,2}<L>" },
    { "2147483648 * n * (n + 1)", "0" },
    { "(a*a - b*b) /u c", "((a - b) * (a + b)) /u c" },
    { "smax(a, b) + smin(a, b)", "a + b" },
    { "umax(a, b) * umin(a, b)", "a * b" },
    { "smax(a, smin(b, c))", "smin(smax(a, b), smax(a, c))" },
    { "select(a <s b, b, a)", "smax(a, b)" },
    { "not (a <s b and b <s c)", "a >=s b or b >=s c" },
    {
      "n*(n - 1) /u 2",
      "trunc (((zext n to i33) * (zext (n - 1) to i33)) /u 2) to i32",
      "n >s 0 and n <s 1000",
    },
    { "(a + b + 2) /u 2", "(a + b) /u 2 + 1", "a <u 100000 and b <u 100000" },
  } do
    it(("proves that %s is %s"):format(case[1], case[2]), function()
      assert.same({ true, "proved" }, { verdict(table.unpack(case)) })
    end)
  end

  it("refutes with small values where it can, and with others where it must", function()
    assert.same(
      { false, "n = 1 gives 1, not 0", { n = 1 } },
      { verdict("n*(n - 1) /u 2", "n*(n + 1) /u 2") }
    )
    assert.same({ n = -1 }, select(3, verdict("n", "smax(n, 0)")))
    assert.same({ n = 77777 }, select(3, verdict("0", "select(n == 77777, 1, 0)")))
    assert.is_false(verdict("(2*n) /u 2", "n"))
    assert.same(
      { false, "its type is i32, not i8" },
      { compare(ctx:constant(1, 8), ctx:constant(1, 32)) }
    )
  end)

  it("tries only iterations that the loop has", function()
    local i = ctx:loop("short", { count = ctx:constant(1, 32) }):iteration(32)
    assert.is_true(compare(i, i * i))
    assert.matches(
      "iteration of L = 2 gives 4, not 2",
      select(2, compare(L:iteration(32), L:iteration(32) ^ 2))
    )
  end)

  it("proves nothing that some values refute", function()
    local small = scev.context()
    local x, y, loop = small:symbol("x", 3), small:symbol("y", 3), small:loop "L"
    local leaves = { x, y, loop:iteration(3), small:rec { x, 1, 1, loop = loop } }
    local operations = { "add", "sub", "mul", "mul", "smax", "umin", "udiv" }
    local function random(depth)
      if depth == 0 then
        return leaves[math.random(6)] or small:constant(math.random(7), 3)
      end
      return small[operations[math.random(#operations)]](
        small,
        random(depth - 1),
        random(math.random(0, depth - 1))
      )
    end
    math.randomseed(1)
    local proved, view = 0, small:assume(x:sge(0))
    for round = 1, 60 do
      -- x^3 and x differ by an even number, so the two are equal at times.
      local a, known = (round % 3 == 0 and 2 or 4) * random(2), round % 2 == 0 and view or small
      local b = a:substitute(x, x * x * x)
      if a ~= b and prove(known, a, b) then
        proved = proved + 1
        for point = 0, 1023 do
          local values =
            { x = point & (known == view and 3 or 7), y = point >> 3 & 7, L = point >> 6 }
          local left, right = a:evaluate(values), b:evaluate(values)
          assert(left == right or not (left and right), a .. " and " .. b)
        end
      end
    end
    assert(proved >= 5, "too few were equal")
  end)

  describe("of two functions", function()
    local module = assert(scev.c [[
      void model(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; }
      void down(int *p, int size) { while (size > 0) p[--size] = 0; }
      void far(int *a, int n) { for (int i = 0; i <= n; i++) a[i] = 0; }
      void renamed(int *p, int m) { int k = 0; while (k < m) { p[k] = 0; k++; } }
      void loaded(int *a) { int n = a[0]; for (int i = 0; i < n; i++) a[i] = 0; }
      int opaque(int a, int b) { int x = a ^ b, y = (a | b) - (a & b); return x + y; }]])
    local function loop_of(name)
      return module:func(name):loops()[1]
    end

    it("matches their arguments and loops", function()
      assert.is_true(compare(loop_of "model", loop_of "down"))
      assert.same(
        { false, "n = 0 gives 1, not 0", { n = 0 } },
        { compare(loop_of "model", loop_of "far") }
      )
      assert.is_true(
        compare(module:func("model"):expr '%"&a[i]"', module:func("renamed"):expr '%"&p[k]"')
      )
    end)

    it("takes no values that the code computes to be alike, or to be free", function()
      assert.matches(
        "^undecided: .* no counterpart",
        select(2, compare(loop_of "loaded", loop_of "model"))
      )
      local f = module:func "opaque"
      assert.is_not_false(compare(f:expr "%x", f:expr "%y"))
    end)

    it("reads text that is no notation as a formula, and compares orders", function()
      assert.is_true(compare(loop_of "model", "ceil(2*n/2)", { given = "n >= 1" }))
      assert.is_true(compare("n", loop_of "model", { given = "n >= 1" }))
      assert.matches("has no N$", select(2, compare(loop_of "model", "max(N, 0)")))
      assert.is_true(compare(scev.order "n log n", "O(n log n)"))
      assert.is_false(compare(module:func("model"):cost().order, "O(n^2)"))
    end)

    it("reads what is given in either language, however the answer is written", function()
      for _, given in ipairs { "n >= 1", "n >s 0" } do
        for _, answer in ipairs { "ceil(2*n/2)", "n smax 1", "n" } do
          assert.is_true(compare(loop_of "model", answer, { given = given }), answer .. given)
        end
        assert.is_false(compare(loop_of "model", "ceil(n/2)", { given = given }))
        assert.is_false(compare(loop_of "model", "n smax 2", { given = given }))
      end
      assert.error_matches(function()
        compare(loop_of "model", "ceil(n/2)", { given = "n >" })
      end, "'given'")
    end)

    it("reads typeset signs", function()
      assert.is_true(compare("n*(n - 1)/2", "n²/2 − n/2"))
      assert.is_true(compare("ceil(log2(n))", "ceil(log_2(n))"))
      assert.is_true(compare("2*n", "2·max(n, 0)", { given = "n ≥ 0" }))
      assert.same({ "a²" }, scev.formula(tostring(scev.formula "`a²` + 1")).variables)
      for _, text in ipairs { "Theta(n log n)", "O(n log_2 n)", "O(n × log₂ n)" } do
        assert.is_true(compare(scev.order "n log n", text), text)
      end
    end)

    it("compares formulas", function()
      assert.is_true(compare("max(n, 0)", loop_of("model"):count():formula()))
      assert.is_true(compare("n", loop_of("model"):count():formula(), { given = "n >= 0" }))
      assert.matches("n = %d gives %d, not %d", select(2, compare("n*(n - 1)/2", "n*(n + 1)/2")))
    end)
  end)
end)
