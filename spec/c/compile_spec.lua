local compile = require("scev.c").compile
local scev = require "scev"
local shell = require "spec.support.shell"

local function ir_of(source)
  return (assert(scev.c(source)):text():gsub(", !dbg !%d+", ""))
end

local function contains(text, ...)
  for _, part in ipairs { ... } do
    assert.matches(part, text, 1, true)
  end
end

local function count(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

describe("the C front end", function()
  local SUM = [[
int sum(int n, int *a) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += a[i];
  return s;
}
]]

  it("names values and loops after the source", function()
    contains(
      ir_of(SUM),
      "%i = phi i32 [ 0, %entry ], [ %i.next, %for.i.body ]",
      '%"&a[i]" = getelementptr inbounds i32, ptr %a, i64 %i.sext',
      '%s.next = add nsw i32 %s, %"a[i]"'
    )
    contains(
      ir_of "void f(int n, int k) { while (k < n) n--; do ++k; while (k); for (;;); }",
      "\nwhile.n:",
      "\ndo.k:",
      "\nfor:"
    )
    contains(
      ir_of "int f(int *p, int i) { return (p + 1)[i] + *(p + i); }",
      '%"(p+1)[i]" = load',
      '%"*(p+i)" = load'
    )
  end)

  it("gives each instruction its line and column", function()
    local ir = assert(compile(SUM, "t.c"))
    contains(ir, ir:match "%%s.next = [^\n]*!dbg (!%d+)" .. " = !DILocation(line: 4, column: 7,")
  end)

  it("makes only the phis that are needed", function()
    assert.equal(2, count(ir_of(SUM), " = phi "))
    local nest = [[int f(int n) {
      int k = 3, t;
      for (int i = 0; i < n; i++) for (int j = 0; j < k; j++) { t = j; if (t) k = k; }
      return k;
    }]]
    assert.equal(2, count(ir_of(nest), " = phi "))
  end)

  it("keeps in memory only the variables whose address is taken", function()
    local ir =
      ir_of "void g(int *); void f(int n) { { int i = 0; g(&i); } for (int i = 0; i < n; i++); }"
    assert.equal(1, count(ir, "alloca"))
    contains(ir, "= phi i32")
    contains(
      ir_of "#define T(v) { int v; g(&v); }\nvoid g(int *); void f(void) { T(k); }",
      "alloca"
    )
  end)

  it("marks nsw just where overflow is undefined", function()
    for statement, marked in pairs {
      ["i + i"] = 1,
      ["-l"] = 1,
      ["i << 2"] = 1,
      ["c * c"] = 1,
      ["u + l"] = 1,
      ["i--"] = 1,
      ["c++"] = 0,
      ["i + u"] = 0,
      ["u << i"] = 0,
      ["-u"] = 0,
      ["l * sizeof c"] = 0,
    } do
      local ir = ir_of("void f(int i, unsigned u, long l, char c) { " .. statement .. "; }")
      assert.equal(marked, count(ir, " nsw "), statement)
    end
  end)

  it("assumes progress unless the condition is constant", function()
    for loop, assumed in pairs {
      ["while (n);"] = 1,
      ["do; while (n || n);"] = 1,
      ["for (; n > 0;);"] = 1,
      ["for (;;) if (n) break;"] = 0,
      ["while (1) if (n) break;"] = 0,
      ["do if (n) break; while (0.5 && sizeof n);"] = 0,
      ["enum { ON = 1 }; while (ON) if (n) break;"] = 0,
      ["while (n) { in: n = 0; } goto in;"] = 0,
      ["while (1 || n) if (n) break;"] = 0,
    } do
      assert.equal(assumed, count(ir_of("void f(int n) { " .. loop .. " }"), "mustprogress"), loop)
    end
  end)

  it("selects only between arms that are safe to evaluate", function()
    contains(ir_of "int f(int a, int b) { return a < b ? a : b - 1; }", "select i1")
    for _, arm in ipairs { "a / b", "*p", "b++", "g", "f(a, b, p)" } do
      assert.equal(
        0,
        count(
          ir_of("int g; int f(int a, int b, int *p) { return a ? " .. arm .. " : 0; }"),
          "select"
        )
      )
    end
  end)

  it("reads a macro's body again with what follows it, but not the macro's own name", function()
    for body, result in pairs {
      ["#define n n + 1\n#define SAME(v) v\nreturn SAME(SAME(n));"] = 6,
      ["#define abs(v) v * 2\n#define ALIAS abs\nreturn ALIAS(n);"] = 10,
      ["#define A(v) v * B\n#define B(v) A(v)\nint B = 3; return A(2)(n);"] = 30,
      ["#define SAME(v) v\nreturn n SAME();"] = 5,
    } do
      local module = assert(scev.c("int f(int n) {\n" .. body .. "\n}"))
      assert.equal(result, module:func("f"):run(5).result, body)
    end
    local deep = "#define S(v) v\nint n = " .. ("S("):rep(201) .. "1" .. (")"):rep(201) .. ";"
    assert.matches("limit of 200", select(2, compile(deep, "t.c")))
  end)

  it("joins lines before it cuts tokens", function()
    local module =
      assert(scev.c "int f(int a) { int b = -\\\n-a; // x \\\n a = 0;\n ret\\\nurn a * 10 + b; }")
    assert.equal(44, module:func("f"):run(5).result)
  end)

  it("believes an assertion only where NDEBUG is not defined", function()
    local body = "int f(int n) { assert(n++ < 10); return n; }"
    for before, result in pairs {
      ["#include <assert.h>"] = 6,
      ["#define NDEBUG\n#include <assert.h>"] = 5,
      ["#include <assert.h>\n#define NDEBUG"] = 6,
      ["#include <assert.h>\n#define NDEBUG\n#include <assert.h>"] = 5,
      ["#define NDEBUG"] = 5,
    } do
      assert.equal(result, assert(scev.c(before .. "\n" .. body)):func("f"):run(5).result, before)
    end
  end)

  it("takes definitions, and headers from beside the file and from given folders", function()
    local folder <close> = shell.folder()
    shell.write(folder.path .. "/near.h", "#pragma once\nenum { NEAR = 1 };")
    shell.output("mkdir " .. shell.quote(folder.path .. "/include"))
    shell.write(folder.path .. "/include/far.h", "\n\nint far(int n) { return 10 / n; }")
    local source = [[#include "near.h"
      #include "near.h"
      #include <far.h>
      int f(int n) { return NEAR + far(n) + TWICE(N) + ON; }]]
    local options =
      { define = { "N=100", "ON", "TWICE(x)=2*x" }, include = { folder.path .. "/include" } }
    local f = assert(scev.read(assert(compile(source, folder.path .. "/t.c", options)))):func "f"
    assert.equal(204, f:run(5).result)
    assert.matches(
      "'NEAR' is not declared",
      select(2, compile('#include "near.h"\nint x = NEAR;', folder.path .. "/t.c"))
    )
  end)

  it("names the line of C at which a run goes wrong", function()
    local f = assert(scev.c("int f(int n) {\n  return 10 / n;\n}", "div.c")):func "f"
    assert.matches("^div%.c:2:13: ", f:run(0).reason)
  end)

  it("names variables, their signedness and fields as the source does", function()
    local f = assert(scev.c [[
      struct row { long pad; short cells[9]; };
      void f(struct row *r, unsigned char n) {
        for (int i = 0; i < 3; i++);
        for (unsigned i = 0; i < n; i++) r->cells[i] = 0;
      }]]):func "f"
    local source, analysis = require "scev.source", f:analysis()
    assert.equal("i", source.name(analysis, "%i.1"))
    assert.equal("signed", source.signedness(analysis, "%i"))
    assert.equal("unsigned", source.signedness(analysis, "%i.1"))
    assert.equal("r->cells[i]", source.access(analysis, f:accesses()[1].instruction))
  end)

  it("lets a store change a bound only if C's rules on types allow it", function()
    for items, is_counted in pairs { ["double"] = true, ["unsigned"] = false, ["char"] = false } do
      local source = [[struct v { int n; };
        void f(struct v *v, %s *a) { for (int i = 0; i < v->n; i++) a[i] = 0; }]]
      local loop = assert(scev.c(source:format(items))):func("f"):loops()[1]
      assert.equal(is_counted, loop:count().exact ~= nil, items)
    end
  end)

  it("passes on restrict", function()
    local ir = ir_of "void f(int *restrict a, int b[restrict], int *restrict *c, int *d) {}"
    contains(ir, "(ptr noundef noalias %a, ptr noundef noalias %b, ptr noundef %c, ptr noundef %d)")
  end)

  it("takes the programs of a first course", function()
    local refused = {}
    for name, source in
      shell.read("spec/c/first_year.txt"):gsub("//// ", "\0"):gmatch "\0([^\n]*)\n([^\0]*)"
    do
      refused[#refused + 1] = not scev.c(source) and name or nil
    end
    assert.same({ "Series" }, refused, "only long double is missing")
  end)

  it("reads a file however it was saved", function()
    local clean = compile(SUM, "t.c")
    assert.equal(clean, compile("\239\187\191" .. SUM:gsub("\n", "\r\n"), "t.c"))
    assert.equal(clean, compile(SUM:gsub("\n$", " // é"), "t.c"))
    contains(
      ir_of "int größe(int é) { return é; }",
      '@"gr\\C3\\B6\\C3\\9Fe"(i32 noundef %"\\C3\\A9")'
    )
    contains(
      assert(compile("", 'a"%s$0\n')),
      'source_filename = "a\\22%s$0\\0A"',
      'filename: "a\\22%s$0\\0A"'
    )
    assert.matches("UTF%-16", select(2, compile("i\0n\0t\0", "t.c")))
  end)

  it("names a wrong argument", function()
    assert.error_matches(scev.c, "'source'")
    assert.error_matches(function()
      scev.c("", {})
    end, "'name'")
  end)

  it("shows an error under its line", function()
    assert.same(
      { nil, "t.c:2:15: 'm' is not declared\n\t/* é */ n += m;\n\t             ^" },
      { compile("void f(int n) {\n\t/* é */ n += m;\n}", "t.c") }
    )
  end)

  -- `@` marks the place.
  for source, message in pairs {
    ["@for (;;);"] = "expected a declaration",
    ["void f() { int i @}"] = "expected ';' before '}'",
    ["void f(int n) {\n  n = @1\n  n++; }"] = "expected ';' after '1'",
    ["void f() { int x = @{ .a = 1 }; }"] = "expected one value",
    ["void f() {@"] = "expected a statement or '}' at the end",
    ["void f() { 1 + @; }"] = "expected an expression",
    ["void f() { @u8 x; }"] = "'u8' is not a type",
    ["@volatile int x;"] = "'volatile' is not supported",
    ["struct s { int x @: 3; };"] = "bit-fields",
    ["struct s { int x, @x; };"] = "already a member",
    ["struct s { struct s @x; };"] = "must be known",
    ["struct s { int x; }; struct @s { int y; };"] = "already defined",
    ["struct s { int x; }; union @s u;"] = "declared with 'struct'",
    ["struct s { int x; } v; int f() { return v.@y; }"] = "has no member 'y'",
    ["struct s { int x; } v; int f() { return v@->x; }"] = "needs '.'",
    ["struct s { int x; } *v; int f() { return v@.x; }"] = "needs '->'",
    ["struct s *v; int f() { return v@->x; }"] = "are not known",
    ["struct s { int x; } v; int f() { if (@v) return 1; }"] = "cannot convert",
    ["struct s { int x; } v; struct t { int x; } w; void f() { v @= w; }"] = "cannot convert",
    ["struct s { int x; } v = { .@y = 1 };"] = "has no member 'y'",
    ["int a[2] = { [@2] = 1 };"] = "outside the array",
    ["enum { A }; void f() { A @= 1; }"] = "is const",
    ["enum @e x;"] = "not defined",
    ['@_Static_assert(1 > 2, "why");'] = "fails: why",
    ["void f() { goto @out; }"] = "no label 'out'",
    ["void f() { a: @a:; }"] = "already a label",
    ["void f(int n) { goto b; int a[n]; @b:; }"] = "jumps past 'a'",
    ["#@if 1"] = "has no #endif",
    ["#@else"] = "has no #if",
    ["#@error no good"] = "no good",
    ['#include "lost.h"\n#ifdef @X\n#endif'] = "may be defined in",
    ["int x; @/* y"] = "never closed",
    ['char *s = @"y;'] = "never closed",
    ["#define F(a) a\nint x = @F(1, 2);"] = "takes 1 argument",
    ["#define BAD y\nint x = @BAD;"] = "'y' is not declared",
    ["@long char x;"] = "not a supported type",
    ["int x = @08;"] = "not a digit in base 8",
    ["int x = @18446744073709551616;"] = "does not fit",
    ["int y, x = @y;"] = "must be a constant",
    ["int a[2] = {1, 2, @3};"] = "too many initial values",
    ["int a[@0];"] = "cannot have this length",
    ["int n; int @a[n];"] = "must be a constant",
    ["void f(int n) { int a[n] = @{1}; }"] = "cannot have initial values",
    ["void f(int n) { int @n; }"] = "already declared",
    ["void f() {} void @f() {}"] = "already defined",
    ["void f(int); void @f(long);"] = "another type",
    ["void f() { void g() @{} }"] = "inside another",
    ["void f() { @break; }"] = "inside a loop",
    ["void f(int n) { switch (n) { case 1: @case 1:; } }"] = "already has this case",
    ["void f(int n) { switch (n) {} @case 1:; }"] = "inside a switch",
    ["void f(int n) { switch (n) { int a[n]; @case 1:; } }"] = "jumps past",
    ["void f(const int n) { n@++; }"] = "is const",
    ["void f(int n) { n + 1 @= 2; }"] = "needs a variable",
    ["void f(int n) { @n[0]; }"] = "expected a pointer",
    ["void f(int *p) { p @* 2; }"] = "does not apply",
    ["void f(void *p) { p@++; }"] = "cannot step over",
    ["void f(int *p) { int n = @p; }"] = "needs a cast",
    ["void f(double x) { x @% 2; }"] = "does not apply",
    ["void f() { int n = @f(); }"] = "cannot convert 'void'",
    ["void f() { @f(1); }"] = "takes 0 argument",
    ["int f() { @return; }"] = "returns 'int'",
  } do
    it("refuses " .. source:gsub("\n", " "), function()
      local before = source:match "^[^@]*"
      local place = ("t.c:%d:%d: "):format(count(before, "\n") + 1, #before:match "[^\n]*$" + 1)
      local ir, refusal = compile(source:gsub("@", ""), "t.c")
      assert.is_nil(ir)
      contains(refusal:match "[^\n]*", place, message)
    end)
  end

  it("takes C's least nesting, and refuses input past its limits", function()
    local function nested(depth)
      return ("int f(int n) { %s return %sn%s; %s }"):format(
        ("{"):rep(depth),
        ("("):rep(depth),
        (")"):rep(depth),
        ("}"):rep(depth)
      )
    end
    contains(ir_of(nested(127)), "ret i32 %n")
    assert.matches("nested too deeply", select(2, compile(nested(9000), "t.c")))
    local doubling = { "#define M0 1" }
    for level = 1, 60 do
      doubling[level + 1] = ("#define M%d M%d + M%d"):format(level, level - 1, level - 1)
    end
    assert.matches(
      "limit of 50000 tokens",
      select(2, compile(table.concat(doubling, "\n") .. "\nint x = M60;", "t.c"))
    )
  end)
end)
