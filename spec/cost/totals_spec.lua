-- The tables of loops read best with one loop to a line.
-- luacheck: no max line length

local assert = require "scev.busted"
local scev = require "scev"
local shell = require "spec.support.shell"
local trial = require "spec.cost.trial"

local function compiled(parameters, body, before)
  local source = "int next(void); void abort(void); %s void f(%s) { %s }"
  return assert(scev.c(source:format(before or "", parameters, body))):func "f"
end

local function innermost(f)
  return f:loops()[#f:loops()]
end

local function survives_runs(f)
  local failures, tested = trial(f, 24)
  assert.same({}, failures)
  assert.is_true(tested > 0)
end

describe("an exact total", function()
  -- stylua: ignore
  for _, case in ipairs {
    { "n*(n - 1)/2 if n >= 1, else 0", "for (int i = 0; i < n; i++) for (int j = i + 1; j < n; j++);" },
    { "max(0, n)", "for (int t = 0; t < n; t += 32) for (int i = t; i < t + 32 && i < n; i++);" },
    { "max(0, n)", "for (int t = 0; t < n; t += m) for (int i = t; i < (t + m < n ? t + m : n); i++);", "m >= 1" },
    { "n*(n - 1)*(2*n - 1)/6 if n >= 1, else 0", "for (int i = 0; i < n; i++) for (int j = 0; j < i*i; j++);" },
    { "2^ceil(log2(n)) - 1", "for (int i = 1; i < n; i *= 2) for (int j = 0; j < i; j++);" },
    { "n*ceil(log2(n + 1))", "for (int i = 0; i < n; i++) for (int j = n; j > 0; j /= 2);" },
    { "floor(sqrt(n)) if n >= 1, else 0", "for (int i = 1, s = 1; s <= n; s += 2*i++ + 1);" },
    { "max(1, n)", "do n--; while (n > 0);" },
    { "n*2^n if n >= 1, else 0", "for (int s = 0; s < 1 << n; s++) for (int i = 0; i < n; i++);" },
    { "n - m", "for (int i = m; i != n; i++);", "n >= m" },
    { "max(0, n - 5)", "int i = 0; while (i < 5) i++; while (i < n) i++;" },
  } do
    it("is " .. case[1], function()
      local f = compiled("int n, int m", case[2])
      local total = assert(innermost(f):total())
      assert.same({ case[1], true, case[3] }, { tostring(total), total.exact, total.condition })
      survives_runs(f)
    end)
  end

  it("is what runs have, for random affine nests", function()
    for seed = 1, 12 do
      local f = assert(scev.c((require "spec.cost.nests"(seed, 2 + seed % 2)))):func "f"
      assert.is_true(innermost(f):total().exact)
      survives_runs(f)
    end
  end)

  it("is there for any block, and at any size", function()
    local f = compiled("int n", "for (int i = 0; i < n; i++) if (i % 3 == 1) next();")
    assert.totals_to("floor((n + 1)/3)", f:total "if.then")
    assert.matches("for i from 0 to n - 1", tostring(f:loops()[1]:total():why()), 1, true)
    assert.totals_to("n + 1", f:total(f:loops()[1].header))
    assert.error_matches(function()
      f:total "nowhere"
    end, "has no block nowhere")
    f = compiled("long n", "for (long i = 0; i < n; i++) for (long j = 0; j < n; j++);")
    assert.equal("1" .. ("0"):rep(36), innermost(f):total():evaluate { n = 10 ^ 18 })
  end)

  it("states what must not wrap, and has no value elsewhere", function()
    local total = innermost(compiled("unsigned n", "for (unsigned i = 0; i <= n; i++);")):total()
    assert.same({ "n + 1", "n <= 4294967294" }, { tostring(total), total.condition })
    assert.is_nil(total:evaluate { n = 4294967295 })
    assert.is_nil(total:evaluate { n = -1 })
  end)

  it("becomes an upper bound where something may end the work early", function()
    for _, early in ipairs {
      "if (next()) break;",
      "if (next()) abort();",
      "may_stop();",
      "for (;;) if (i != m) break;",
    } do
      local body = ("for (int i = 0; i < n; i++) { %s for (int j = 0; j < n; j++); }"):format(early)
      local f = compiled("int n, int m", body, "void may_stop(void) { if (next()) abort(); }")
      local total = innermost(f):total()
      assert.same({ false, 100 }, { total.exact, total:evaluate { n = 10, m = 3 } }, early)
    end
  end)
end)

describe("a total that rests on something unsure", function()
  it("is a bound if an inner loop ends only by a condition that it does not state", function()
    local body = "for (int i = 0; i < n; i++) for (int j = 0; j < n; j += m) next();"
    local f = compiled("int n, int m", body)
    assert.is_false(f:loops()[1]:total().exact)
    assert.is_false(f:total(f:loops()[1].header).exact)
    assert.matches("does not end", tostring(f:loops()[1]:total():why()))
    assert.same({ true, "m >= 1" }, { f:cost().total.exact, f:cost().total.condition })
  end)

  it("is not given where `setjmp` may run a loop again", function()
    local body = "setjmp(place); for (int i = 0; i < n; i++); next();"
    local f = compiled("int n, long *place", body, "int setjmp(long *);")
    assert.same({ nil, "setjmp may return more than once" }, { f:loops()[1]:total() })
  end)

  it("is not given after any other call that returns twice", function()
    local text = compiled("int n", "mark(); for (int i = 0; i < n; i++);", "void mark(void);")
    text = text.module:text():gsub("(declare [^\n]*@mark%b())", "%1 returns_twice")
    local loop = assert(scev.read(text)):func("f"):loops()[1]
    assert.same({ nil, "mark may return more than once" }, { loop:total() })
  end)

  it("is no error where a bound divides by zero, or shifts too far", function()
    for _, bound in ipairs { "ashr i8 1, -1", "lshr i8 %n, 9", "udiv i8 %n, 0", "srem i8 %n, 0" } do
      local f = assert(scev.read(([[
        define void @f(i8 %%n) {
        entry:
          br label %%outer
        outer:
          %%i = phi i8 [ 0, %%entry ], [ %%i.next, %%latch ]
          %%start = or i8 0, -2
          br label %%inner
        inner:
          %%j = phi i8 [ %%start, %%outer ], [ %%j.next, %%body ]
          %%again = icmp slt i8 %%j, 0
          br i1 %%again, label %%body, label %%latch
        body:
          %%j.next = add i8 %%j, 1
          br label %%inner
        latch:
          %%i.next = add i8 %%i, 1
          %%bound = %s
          %%more = icmp slt i8 %%i, %%bound
          br i1 %%more, label %%outer, label %%done
        done:
          ret void
        }]]):format(bound))):func "f"
      assert.not_matches("/0", tostring(f:cost().total))
    end
  end)

  it("is a bound if a call follows one that never returns", function()
    local text = "declare void @exit()\ndeclare void @g()\n"
      .. "define void @f() {\ncall void @exit()\ncall void @g()\nret void\n}"
    assert.is_false(scev.read(text):func("f"):cost().total.exact)
  end)

  -- stylua: ignore
  for name, case in pairs {
    ["a narrow counter that never meets its limit"] = { 500, 0, "for (int i = 0; (unsigned char)i != 300 && i < n; i++) if (i != 400) for (int j = 0; j < 3; j++);", 1497 },
    ["a wrap that keeps a later test from being made"] = { 7, 2147483647, "if (m >= 0) for (int i = 0; i < n; i++) if ((int)((unsigned)m + (unsigned)i) >= 0) if (m + i > -5) for (int j = 0; j < 3; j++);", 3 },
    ["half of a sum of quotients"] = { 1, 1, "if (m > 0) for (int i = 1; i <= n; i *= 2) for (int j = 0; j < i/m; j++) for (int l = 0; l <= j; l++);", 1 },
  } do
    it("is right for " .. name, function()
      local total = assert(innermost(compiled("int n, int m", case[3])):total())
      local value = tonumber((require("scev.cost").value_at(total, { n = case[1], m = case[2] })))
      assert.is_true(value == case[4] or not total.exact and value > case[4])
    end)
  end

  it("has no negative cost for a call that a guard prevents", function()
    local callee = "void g(int m, int n) { for (int i = m; i != n; i++); }"
    local f = compiled("int n, int m, int q", "if (m <= q && q <= n) if (next()) g(m, n);", callee)
    assert.equal(1, f:cost().total:evaluate { n = 0, m = 9, q = 0 })
    assert.equal("O(n - m)", tostring(f:cost().order))
  end)
end)

describe("a bound", function()
  -- stylua: ignore
  for _, case in ipairs {
    { "m + n", "int i = 0, j = 0; while (i < n && j < m) if (next()) i++; else j++;" },
    { "m*n", "int i = 0, j = 0; while (i < n) if (j < m) j++; else j = 0, i++;" },
    { "m*n", "int i = 0, j = 0; while (i < n && j < m) if (next()) i++, j++; else i -= j - 1, j = 0;" },
    { "m^2 + n", "while (n > 0) n += m--;" },
    { "m + n", "if (n > 0 && m > 0) while (n != m) if (n < m) m -= n; else n -= m;" },
    { "n", "int i = n/2; while (0 < i && i < n) if (m) i++; else i--;" },
    { "n", "while (n > 0) { int t = n - 1; n = m; m = t; }" },
    { "log n", "int lo = 0; while (lo < n) { int mid = (lo + n)/2; if (next()) lo = mid + 1; else n = mid; }" },
    { "log n", "for (int i = 0; 2*i + 1 < n;) i = 2*i + 1 + (next() > 0);" },
    { "log n", "while (n > 0) if (n % 2) n--; else n /= 2;" },
    { "log m", "while (m) { int r = n % m; n = m; m = r; }" },
    { "log n", "while (n > 0) n -= n & -n;" },
    { "log n", "for (int i = 1; i <= n; i += i & -i);" },
    { "n", "for (int i = n; i > 0; i /= 2) for (int j = 0; j < i; j++);" },
    { "n log n", "for (int i = 1; i <= n; i++) for (int j = i; j <= n; j += i);" },
    { "n^2", "for (int g = n/2; g > 0; g /= 2) for (int i = g; i < n; i++) for (int j = i; j >= g; j -= g);" },
    { "n", "int top = 0; for (int i = 0; i < n; i++) { while (top > 0 && next()) top--; top++; }" },
    { "n", "int left = 0; for (int i = 0; i < n; i++) while (left <= i && next()) left++;" },
    { "n", "int r = 0; while (n-- > 0) { r++; if (next()) { for (int p = r; p > 0; p--); r = 0; } }" },
    { "n^2", "int again; do { again = 0; for (int i = 1; i < n; i++) if (next()) again = 1; n--; } while (again);" },
  } do
    it(("is O(%s) for %s"):format(case[1], case[2]), function()
      local f = compiled("int n, int m", case[2])
      assert.has_order(case[1], f)
      survives_runs(f)
    end)
  end

  it("is never exceeded in random programs", function()
    for seed = 1, 12 do
      assert.same({}, (trial(assert(scev.c(require "spec.cost.programs"(seed))):func "f", 16)))
    end
  end)

  it("is not given where a counter may wrap or the data decides", function()
    for body, reason in pairs {
      ["unsigned char i = 0; while (i < 255) i += next() ? 1 : 2;"] = "no ranking function",
      ["while (n > 0) n += next() ? 1 : -1;"] = "no ranking function",
      ["while (next());"] = "tests next()",
      ["for (;;);"] = "has no exit",
    } do
      assert.matches(reason, select(2, innermost(compiled("int n", body)):total()), 1, true)
    end
  end)

  it("improves the loop's own maximum", function()
    local body = "int i = 0, j = 0; while (i < 50 && j < n) if (next()) i++; else j++;"
    local bound, most = innermost(compiled("unsigned char n", body)):bound()
    assert.same({ "n + 49", false, 304 }, { tostring(bound), bound.exact, most })
  end)

  it("is refuted by `check` where it is false", function()
    local f = compiled("int n", "for (int i = 0; i < n; i++);")
    local claim = require "scev.cost.judge"(f:analysis())[1]
    local run = { values = { ["%n"] = 3 }, entries = { [f:cost().loops[1].body] = 4 } }
    assert.same({ false, "the formula gives 3, and the run has 4" }, { claim.test(run) })
  end)
end)

describe("a function's cost", function()
  local ROW = "void row(int m) { for (int j = 0; j < m; j++) next(); }"

  it("has the steps of the functions that it calls", function()
    local cost = compiled("int n", "for (int i = 0; i < n; i++) row(i);", ROW):cost()
    assert.totals_to("n^2", cost.total)
    assert.same({ "O(n^2)", { "@next" } }, { tostring(cost.order), cost.calls })
    assert.matches("The sum of 2%*i for i from 0 to n %- 1", tostring(cost:why()))
  end)

  it("is not exceeded by the loops of a random function that a loop calls", function()
    local tested = 0
    for seed = 1, 10 do
      local callee = require "spec.cost.programs"(seed):gsub("%) {\n    ", ") { steps++;\n    ")
      local caller = "int g(int a) { for (int i = 0; i < a; i++) f(a - i, i + 1); return steps; }"
      local g = assert(scev.c("int steps;\n" .. callee .. caller)):func "g"
      local total = g:cost().total
      for a = 0, total and 6 or -1 do
        local run = g:run_with({ calls = true, seed = a, steps = 20000, trace = false }, a)
        local most = run.result and require("scev.cost").value_at(total, { a = a })
        assert.is_true(not most or run.result <= tonumber(most), callee)
        tested = tested + (most and 1 or 0)
      end
    end
    assert.is_true(tested > 10)
  end)

  it("is unknown with recursion, whichever function is asked first", function()
    local source = "void b(int); void a(int n) { if (n) b(n - 1); } void b(int n) { a(n); }"
    local first, second = assert(scev.c(source)), assert(scev.c(source))
    assert.is_nil(first:func("b"):cost().order)
    assert.matches("leads to recursion", first:func("a"):cost().reason)
    assert.equal(first:func("a"):cost().reason, second:func("a"):cost().reason)
  end)

  it("follows a long chain of calls", function()
    local lines = { "declare void @g0()" }
    for index = 1, 400 do
      lines[index + 1] = ("define void @g%d() {\ncall void @g%d()\nret void\n}"):format(
        index,
        index - 1
      )
    end
    assert.equal(1, scev.read(table.concat(lines, "\n")):func("g400"):cost().total:evaluate())
  end)

  it("names the limit that it reached", function()
    local f = assert(scev.c((require "spec.cost.nests"(3, 4)))):func "f"
    assert.matches("max_cost_steps", f:analysis({ max_cost_steps = 20 }):cost().reason)
    assert.is_not_nil(f:cost().order)
  end)

  it("fails a spec when it turns quadratic", function()
    local f = compiled("int n", "for (int i = 0; i < n; i++) row(n);", ROW)
    assert.order_at_most("O(n^3)", f)
    assert.totals_at_most("n", f:loops()[1])
    assert.error_matches(function()
      assert.order_at_most("O(n log n)", f)
    end, "but it is:%s+O%(n^2%)")
  end)
end)

describe("scev cost", function()
  it("gives one row for each function with --brief", function()
    assert.matches("^[^\n]*sum: O%(n%)\n?$", shell.output "bin/scev cost --brief examples/sum.ll")
  end)

  it("measures the distance between two pointers in elements", function()
    local nest = "for (int *p = a; p < e; p++) for (int *q = p; q != e; q++) *q = 0;"
    local result = compiled("int *a, int *e", nest):cost()
    local text = result:why():text { width = 1000 }
    assert.matches("O((e - a)^2)", text, 1, true)
    assert.matches("body runs  (e - a)*((e - a) + 1)/2 if (e - a) >= 1, else 0", text, 1, true)
    assert.equal(6, result.loops[2].total:evaluate { a = 100, e = 112 })
  end)

  it("writes JSON with values, and refuses a bad --at", function()
    local text = shell.output "bin/scev cost --json --at n=10,other=1 examples/sum.ll"
    local f = require("dkjson").decode(text).functions[1]
    local loop = f.loops[1]
    assert.same(
      { "O(n)", "max(0, n)", true, "10" },
      { f.order, loop.total, loop.exact, loop.value }
    )
    assert.matches("NAME=NUMBER", shell.output "bin/scev cost --at n examples/sum.ll 2>&1 || true")
  end)
end)
