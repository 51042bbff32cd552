local scev = require "scev"

local function func(body, before)
  local parameters = "int n, int m, unsigned u, int *a, int *e, unsigned char *idx"
  local source = ("%s\nint f(%s) {\n%s\nreturn 0;\n}"):format(before or "", parameters, body)
  return assert(scev.c(source, "t.c")):func "f"
end

local function summary(body, before)
  return (func(body, before):summary():text({ width = 10000 }):gsub(" +", " "))
end

describe("the headline of a loop", function()
  for _, case in ipairs {
    { "for (int i = 1; i < n; i++) ;", "runs max(0, n - 1) times" },
    { "int i = 0; do i++; while (i < 37);", "runs 37 times" },
    { "for (int i = 0; i < 1; i++) ;", "runs once" },
    { "for (int i = 0; i < 9; i++) if (i == 4) break;", "runs 5 times" },
    { "for (int i = 0; i < n && a[i]; i++) ;", "runs at most max(0, n) times" },
    { "for (int i = 1; i < n; i += 2)\nfor (int j = 0; j < i; j++) ;", "line 4: runs i times" },
    { "for (int *p = a; p != e; p++) *p = 0;", "runs (e - a) times, if (e - a) >= 0" },
    { "for (int i = 0; a[i]; i++) ;", "no count was found" },
    {
      "for (int i = 0; i < *e; i++) a[i] = 0;",
      "the store to a[i] at line 3 may change it.\n"
        .. " but runs max(0, *e) times, if a[i] never overlaps *e",
    },
    { "int b[8] = {1}; for (int i = 0; b[i]; i++) g();", "or else b[i] would be out of bounds" },
    { "long k = (long)n * m; for (int i = 0; i < k; i++) ;", "times, barring overflow" },
    { "for (;;) a[0]++;", "has no exit" },
    { "for (int i = 0; i < 10; i--) g();", "can end only by overflow, which is undefined" },
    { "for (int i = 0; i != -5; i++) ;", "which is undefined: i never meets -5" },
    { "for (int i = 5; i <= 5; i++) ;", "runs once" },
    { "for (int i = 5; i >= 5; i--) ;", "runs once" },
    { 'while ("abc"[idx[0]]) g();', '"..."[*idx]' },
    {
      "int x = 1; while (x != 10) x += 2;",
      "can end only by overflow, which is undefined: x steps over 10",
    },
    { "for (unsigned char i = 0; i < n; i++) a[i] = 0;", "if n <= 255; otherwise it never ends" },
    {
      "for (unsigned i = 0; i <= u; i++) g();",
      "runs u + 1 times, if u != 4294967295; otherwise its test never ends it",
    },
  } do
    local body, words = table.unpack(case)
    it("of " .. body:gsub("\n", " "), function()
      assert.matches(words, summary(body, "void g(void);"), 1, true)
    end)
  end

  it("does not pass over a break that has no count of its own", function()
    local text = summary "for (int i = 0; i < 9; i += 2) if (i == m) break;"
    assert.matches("runs at most 5 times", text)
  end)

  -- The body counts its own runs, and the function returns them.
  for _, loop in ipairs {
    "for (int i = 2; i < n; i += 3) { c++; }",
    "for (int i = n; i > 0; i--) { c++; if (i == 3) break; }",
    "int i = 0; do { c++; i += 2; } while (i < n);",
    "for (int i = 0; i < n && i < 6; i++) { c++; }",
    "int i = n; while (i-- > 0) { c++; }",
    "int i = 0;\nfor (;;) {\nc++;\nif (++i >= n) break;\n}",
  } do
    it("says how often the body runs in " .. loop:gsub("\n", " "), function()
      local f = assert(scev.c(("int f(int n) { int c = 0; %s return c; }"):format(loop))):func "f"
      local text = f:summary():text { width = 10000 }
      local number, condition = text:match "runs (.-) times([^\n]*)"
      local least = tonumber(condition:match "if n >= (%-?%d+)" or -2)
      for n = math.max(least, -2), 11 do
        local stated = assert(scev.formula(number)):evaluate { n = n }
        assert.equal(f:run(n).result, stated, text)
      end
    end)
  end
end)

describe("the rows of a loop", function()
  local TYPES =
    "struct P { int x, y; }; struct S { int len; struct P at[4]; double *d; } s; int t[9][7];"
  for _, case in ipairs {
    { "for (int i = 1; i < n; i++) a[i] = a[i - 1];", "reads a[i - 1] stride 4 bytes" },
    { "for (int i = 0; i < n; i++) a[idx[i]] += 1;", "writes a[idx[i]] indirect" },
    { "for (int i = 0; i < 9; i++) t[i][m] = 0;", "writes t[i][m] stride 28 bytes" },
    { "for (int i = 0; i < 4; i++) s.at[i].y = 0;", "writes s.at[i].y stride 8 bytes" },
    {
      "struct S *p = (struct S *)a; for (int i = 0; i < n; i++) p->d[2 * i] = 0;",
      "writes p->d[2*i] stride 16 bytes",
    },
    { "for (int i = 0; i < n; i++) a[i * m] = 0;", "writes a[i*m] stride 4*m bytes" },
    { "for (int i = 0; i < n; i++) *a = i;", "writes *a same address each time" },
    { "int c = 0; for (int i = 0; i < n; i++) c += a[i]; return c;", "c reduction: a sum" },
    {
      "int c = 0; for (int i = 0; i < 11; i++) c += i; return c;",
      "c {0,+,0,+,1}, polynomial; after the loop: 55",
    },
    { "int c = 0; do c += 3; while (c < 10); return c;", "c {0,+,3}, affine; after the loop: 12" },
    { "int c = 1; for (unsigned i = 0; i < u; i++) c = -c; return c;", "after the loop: (-1)^u" },
    { "int c = 0; for (int i = 0; i < n; i++) c ^= 1;", "c 0, 1, 0, ..., periodic" },
  } do
    local body, row = table.unpack(case)
    it("of " .. body:gsub("\n", " "), function()
      assert.matches(" " .. row .. "\n", summary(body, TYPES) .. "\n", 1, true)
    end)
  end

  it("show no maximum that only restates a type, and no name of the compiler's", function()
    local text = summary "for (int i = 0; i < a[i]; i++) for (int j = 0; j < n; j++) e[j] = j;"
    assert.not_matches("%d%d%d", text)
    assert.not_matches("%%", text)
  end)
end)

describe("an expression for people", function()
  it("shows the width that an extension starts from, and a negative base", function()
    local ctx = scev.context()
    local L, n = ctx:loop "L", ctx:symbol("n", "i32")
    assert.equal("{0,+,1}<L> mod 2", L:iteration(1):zext(64):math():text())
    assert.equal("zext64(i8 {0,+,1}<L>)", L:iteration(8):zext(64):math():text())
    assert.equal("(-1)^n", (ctx:constant(-1, 32) ^ n):math():text())
  end)
end)
