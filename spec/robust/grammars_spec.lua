-- The grammars on mutated text: they answer, or say where it is wrong, and never raise.

local scev = require "scev"

local TRIALS = tonumber(os.getenv "SCEV_TRIALS") or 1

local EXPRESSIONS = {
  "{(1 + %a)<nsw>,+,(-4 * %b),+,2}<nuw><nsw><%L>",
  "(zext i8 {0,+,1}<%L> to i32) ult (%n /u 3) umin_seq vscale",
  "select(i32 %a slt 0, (ctpop(%a) + %b)(u nuw), pow(2, {1,*,3}<%M>))",
  '((ptrtoint ptr addrspace(1) %p to i64) ne 0 and_seq (%"q \\22" smax 7) sge 0x1F)',
  "{0,+,(trunc i64 %s to i16)}<%L> Added Flags: <nusw>",
  "Compare predicate: (sext i1 true to i128) ne) -170141183460469231731687303715884105728",
}
local PATTERNS = { "{?start,+,?step}<?loop>", "(?x + ?y * 4) smax _", "(zext i8 ?a to i32) /u ?a" }
local PROGRAMS = {
  [[#define N 8
int sum(int *a, unsigned char n) {
  int s = 0; for (int i = 0; i < n && i != N; i += 2) s += a[i]; return s; }]],
  [[static const short t[2][2] = {{1, 'a'}, {0x7f, -3}};
long f(long x) { do { switch (x & 3) { case 1: continue; default:
  x = x ? x >> 1 : t[1][x & 1]; } } while (x--);
  return sizeof(int) + (unsigned)x; /* end */ }]],
  [[#include <stdio.h>
#if defined(A) || 2 > 1
#define TWICE(x) ((x) * 2)
#endif
typedef struct node { int key[3]; struct node *next; enum { RED, BLACK = 4 } colour; } node;
double g(node *restrict p, int n, float m[n][4]) { double s = .5; int i = 0;
again: for (; p; p = p->next) s += TWICE(p->key[p->colour == BLACK]) + m[i][1];
  if (++i < n && getchar() != EOF) goto again; printf("%f\n", s); return s; }]],
}
local FORMULAS = {
  "n*(n - 1)/2 if n >= 1, else 0",
  "max(0, floor((n - m + 3)/4))*ceil(log2(n + 1)) + 2^k - 1",
  "min(a, b)^2 - 7/3*floor(sqrt(n)) if a > 0 and b <= 99999999999999999999, else `v->n`",
}
-- stylua: ignore
local SPLINTERS = {
  "(", ")", "{", "}", "<", ">", ",", "%", "?", '"', "\\", "\0", "\255", "\n", "-", "*", "/", "#",
  ";", "0", "i0", "i1", "i8193", "ptr", "99999999999999999999", "1e9", "[", "]", "&", "=", "void",
}

local function mutated(samples)
  local text = samples[math.random(#samples)]
  for _ = 1, math.random(3) do
    local donor, at, choice = samples[math.random(#samples)], math.random(#text + 1), math.random(4)
    local from = math.random(#donor)
    local piece = choice == 1 and SPLINTERS[math.random(#SPLINTERS)]
      or choice == 2 and donor:sub(from, from + math.random(0, 12))
      or choice == 3 and donor:match("[%%?]?[%w_]+", from)
      or ""
    local rest = text:sub(at)
    rest = math.random(2) == 1 and rest:gsub("^[%w_]*", "", 1) or rest:sub(math.random(3))
    text = text:sub(1, at - 1) .. piece:rep(math.random(40) == 1 and 300 or 1) .. rest
  end
  return text
end

local function survives(samples, count, read)
  math.randomseed(1)
  local accepted = 0
  for _ = 1, count * TRIALS do
    local text = mutated(samples)
    local finished, result, message = pcall(read, text)
    if not finished or not result and not message:find "^[^:]+:%d+:%d+: " then
      error(("%q: %s"):format(text, message or result))
    end
    accepted = accepted + (result and 1 or 0)
  end
  assert(accepted > 0 and accepted < count * TRIALS)
end

describe("mutated text", function()
  it("is an expression that prints and reads back, or has a place that is wrong", function()
    survives(EXPRESSIONS, 2000, function(text)
      local ctx <close> = scev.context()
      local e, message = ctx:parse(text)
      if e and e.size < 1000 and e.width > 1 then
        assert(ctx:parse(tostring(e), e.type))
      end
      return e, message
    end)
  end)

  it("is a pattern that can be tried, or has a place that is wrong", function()
    local e = scev.context():parse(EXPRESSIONS[1])
    survives(PATTERNS, 1500, function(text)
      local matcher, message = scev.pattern(text)
      return matcher and (matcher(e) or true), message
    end)
  end)

  it("is a formula that prints and reads back, or has a place that is wrong", function()
    for _, text in ipairs(FORMULAS) do
      assert(scev.formula(text))
    end
    survives(FORMULAS, 600, function(text)
      local formula, message = scev.formula(text)
      -- Other bytes in names may be shown as escapes, and a long product as too high a power.
      if formula and not text:find "[^ -~]" and #text < 200 then
        assert(scev.formula(tostring(formula)))
      end
      return formula, message
    end)
  end)

  it("is C that can be analysed, or has a place that is wrong", function()
    survives(PROGRAMS, 600, function(text)
      local module <close>, message = scev.c(text)
      for _, f in ipairs(module and module:funcs() or {}) do
        f:report()
      end
      return module, message
    end)
  end)
end)
