local scev = require "scev"
local shell = require "spec.support.shell"

local function compiled(body)
  local source = "int g[10], M[4][5]; void f(int n, int m, unsigned u, int *p) { " .. body .. " }"
  return assert(scev.c(source)):func "f"
end

describe("findings", function()
  it("include a test of a counter that has been folded to true", function()
    local function rules(step)
      local text = [[
        define void @f(i8 %%n) {
        entry:
          br label %%loop
        loop:
          %%i = phi i8 [ %%n, %%entry ], [ %%next, %%loop ]
          %%next = %s i8 %%i, -1
          br i1 true, label %%loop, label %%done
        done:
          ret void
        }]]
      local finding = assert(scev.read(text:format(step))):func("f"):findings()[1]
      return finding and finding.rule
    end
    assert.equal("never-ends", rules "add")
    assert.is_nil(rules "xor")
  end)

  for _, case in ipairs {
    { "for (int i = 0; i <= 10; i++) g[i] = 0;", "out-of-bounds", 10 },
    { "for (int i = 9; i >= 0; i--) g[i] = g[i - 1];", "out-of-bounds", 9 },
    { "for (int i = 0; i < n; i++) if (i > 11) g[i] = 0;", "out-of-bounds", 12 },
    { "for (int i = 0; i < 2; i++) for (int j = 0; j <= 5; j++) M[i][j] = 0;", "out-of-bounds", 5 },
    { "int a[n]; for (int i = 0; i <= n; i++) a[i] = 0;", "out-of-bounds", 1 },
    { "for (int *q = g; q <= g + 10; q++) *q = 0;", "out-of-bounds", 10 },
    { "for (unsigned i = u; i >= 0; i--) m++;", "never-ends" },
    { "for (unsigned char c = 0; c < 300; c++) p[c] = 0;", "never-ends", 256 },
    { "for (unsigned i = 1; i != 8; i += 2) *p = 0;", "never-ends", 1 << 31, unconfirmed = true },
    { "for (unsigned i = 5; i >= 0; i--) if (p[i & 7] == 0) break;", "never-ends", 6 },
    { "for (int i = 0; i < n; i--) *p = 0;", "overflow", 1 << 31, unconfirmed = true },
    { "for (int i = 0; i < 10; i--) *p = 0;", "overflow", 1 << 31, unconfirmed = true },
    { "for (int i = 2147483600; i > 0; i++) *p = 0;", "overflow", 47 },
    { "for (int i = 2147483600; i != 5; i++) *p = 0;", "overflow", 47 },
    { "for (unsigned i = 0; i < 10; i--) *p = 0;" },
    { "for (int i = 2147483600; i <= 2147483647; i++) *p = 0;", "overflow", 47 },
    { "for (unsigned char i = 0; i < n; i++) p[i] = 0;", "narrow-counter", 256 },
    { "for (int i = 0; i < 10; i++) g[i] = 0;" },
    { "for (int i = 0; i < n; i++) g[i] = 0;" },
    { "for (int i = 0; i < 10; i++) g[i + n] = 0;" },
    { "for (int i = 0; i < 10; i++) if (i < 9) g[i] = g[i + 1];" },
    { "for (int i = 0; i < 20 && p[i]; i++) g[i] = 0;" },
    { "for (int i = 0; i < 20; i++) if (p[i]) g[i] = 0;" },
    { "if (n > 3 && n < 2) for (int i = 0; i <= 10; i++) g[i] = 0;" },
    { "int a[n]; for (int i = 0; i < n; i++) a[i] = 0;" },
    { "for (int i = 0; i != n; i += 2) *p = 0;" },
    { "for (int i = 0; i <= n; i++) *p = 0;" },
    { "for (int i = 0; i < 100; i++) if (i == 5) break;" },
    { "for (;;) *p = 0;" },
    {
      "unsigned long k = *(long *)p, i; if (k > -5ul) for (i = 0; i < 3; i++) g[k + 8 + i] = 0;",
    },
    { "for (unsigned char i = 0; i < (u & 63); i++) p[i] = 0;" },
    { "for (unsigned char i = 0; i < n && i < 100; i++) p[i] = 0;" },
    { "if (n < 200) for (unsigned char i = 0; i < n; i++) p[i] = 0;" },
  } do
    it(("of %s are %s"):format(case[1], case[2] or "none"), function()
      local found = compiled(case[1]):findings()
      assert.equal(case[2] and 1 or 0, #found)
      if case[2] then
        assert.same({ case[2], not case.unconfirmed }, { found[1].rule, found[1].confirmed })
        assert.equal(case[3] or found[1].iteration, found[1].iteration)
      end
    end)
  end

  it("include a row too many of a matrix whose size is a product", function()
    local function findings(test)
      local source = [[#include <stdlib.h>
        char *f(long n, long m) {
          char *a = malloc(n * m);
          for (long i = 0; %s; i++) for (long j = 0; j < m; j++) a[i * m + j] = 0;
          return a;
        }]]
      return assert(scev.c(source:format(test))):func("f"):findings()
    end
    local found = findings "i <= n"
    assert.same({ 1, "out-of-bounds" }, { #found, found[1].rule })
    assert.same({}, findings "i < n")
  end)

  it("can be turned off by rule", function()
    local f = compiled "for (int i = 0; i <= 10; i++) g[i] = 0;"
    assert.same({}, f:findings(nil, { disable = { "out-of-bounds" } }))
    assert.error_matches(function()
      f:findings(nil, { disable = { "bounds" } })
    end, "bounds is no rule")
  end)
end)

describe("an access is in bounds", function()
  it("just if no run of a small loop leaves the array", function()
    for _, subscript in ipairs { "i", "i + 1", "2 * i", "9 - i", "i / 2", "i % 10", "i - 1" } do
      for _, bound in ipairs { 4, 5, 10, 11, 21 } do
        local f = compiled(("for (int i = 0; i < %d; i++) g[%s] = 0;"):format(bound, subscript))
        local outcome = f:run(0, 0, 0, 0).outcome
        local proved = f:in_bounds(f:accesses()[1]) == true
        assert(proved == (outcome == "returned"), subscript .. " " .. bound)
      end
    end
  end)

  it("for all sizes, and not merely because the rest would be undefined", function()
    local f = compiled "int a[n]; for (int i = 0; i < n; i++) { a[i] = a[i + 1]; g[i] = p[i]; }"
    local proved = {}
    for index, access in ipairs(f:accesses()) do
      proved[index] = f:in_bounds(access)
    end
    assert.same({ [2] = true }, proved)
  end)
end)

describe("scev lint", function()
  local SOURCE = "int g[4];\nvoid f(int n) {\n  for (int i = 0; i < 5; i++) g[i] = 0;\n}\n"
  local function lint(...)
    local folder <close> = shell.folder()
    local path = shell.write(folder.path .. "/a b.c", SOURCE)
    return shell.run(table.concat({ "scev lint --cc builtin", shell.quote(path), ... }, " "))
  end

  it("writes warnings as a compiler does, and fails on them", function()
    local result = lint()
    assert.matches(
      "a b%.c:3:%d+: warning: iteration 4 writes g%[i%] .* %[out%-of%-bounds%]\n$",
      result.stdout
    )
    assert.equal(1, result.status)
    result = lint("--disable", "out-of-bounds")
    assert.same({ "", 0 }, { result.stdout, result.status })
  end)

  it("writes JSON and SARIF", function()
    local decode = require("cjson").decode
    local finding = decode(lint("--json").stdout).findings[1]
    assert.same(
      { "out-of-bounds", "@f", 3 },
      { finding.rule, finding["function"], finding.source.line }
    )
    local log = decode(lint("--sarif").stdout)
    local place = log.runs[1].results[1].locations[1].physicalLocation
    assert.same(
      { "2.1.0", 4, 3 },
      { log.version, #log.runs[1].tool.driver.rules, place.region.startLine }
    )
    assert.matches("a%%20b%.c$", place.artifactLocation.uri)
  end)

  it("comes with an eliminator of bounds checks", function()
    local folder <close> = shell.folder()
    local module =
      assert(scev.c "int g[4]; void f(int n) {\n for (int i = 0; i < 4; i++)\n g[i] =\n g[n]; }")
    local out = shell.run(
      "lua5.4 examples/bounds_checks.lua " .. shell.write(folder.path .. "/a.ll", module:text())
    ).stdout
    assert.matches("load at line 4: check .*\n.*store at line 3: needs no check", out)
  end)
end)
