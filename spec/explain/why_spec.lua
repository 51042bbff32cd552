local scev = require "scev"

local function func(source)
  return assert(scev.c(source, "t.c")):funcs()[1]
end

local function flat(figure)
  return (figure:text { width = 10000 })
end

local function has(text, figure)
  assert.matches(text, flat(figure), 1, true)
end

local function rules(node, found)
  found = found or {}
  found[#found + 1] = node.rule
  for _, child in ipairs(node.children) do
    rules(child, found)
  end
  return found
end

describe("count:why", function()
  it("gives the rules that were used, with guards and their lines", function()
    local why = func("void f(int n) {\n if (n > 0)\n  for (int i = 0; i < n; i++) ;\n}")
      :loops()[1]
      :count()
      :why()
    has("The loop at line 3 runs n times.", why)
    has("n > 0 holds here, by the test at line 2.", why)
    has("t.c:2  if (n > 0)", why)
    has("Signed overflow is undefined, so i does not wrap.", why)
    local used = table.concat(rules(why:tree()), " ")
    assert.matches(
      "^count.exit phi.recurrence .*count.to%-bound prove.comparison guard.holds$",
      used
    )
  end)

  it("speaks of backedges, poison and instructions to those who gave IR", function()
    local why = assert(scev.load "examples/sum.ll"):func("sum"):loops()[1]:count():why()
    has("The backedge of %for.body is taken %n - 1 times.", why)
    has("poison", why)
    has("line 19  %inc = add nsw i32 %i, 1", why)
  end)

  it("keeps the small folds behind an option", function()
    local count = func("void f(int n) { for (int i = 3; i < n; i += 2) ; }"):loops()[1]:count()
    assert.is_nil(flat(count:why()):find "constants")
    assert.is_true(#rules(count:why({ all = true }):tree()) > #rules(count:why():tree()))
  end)

  it("names a narrow counter, and the predicate that helps", function()
    local f = func "void g(void); void f(unsigned long n) { for (unsigned i = 0; i < n; i++) g(); }"
    local why = f:loops()[1]:count():why()
    has("i is 32 bits and n is 64, so i may wrap before it reaches n.", why)
    assert.matches("If [in] .*, the count is n", flat(why))
  end)

  for body, words in pairs {
    ["while (*p > n) g();"] = "*p, which is read again on every iteration",
    ["for (int i = 0; p[i]; i++) ;"] = "depends on p[i], which is data in memory",
    ["while (n) n = p[n];"] = "as in a linked list",
    ["while (g() > n) ;"] = "g(), which may differ from call to call",
    ["for (double x = n; x < 9; x += 1) ;"] = "x < 9, which is computed from floating-point",
    ["while (n != 1) n = n & 1 ? 3 * n + 1 : n / 2;"] = "one value or another",
    ["for (int i = 0;; i++) if (p[i]) if (*p) if (p[1]) if (i > n) break;"] = "on some iterations",
    ["for (unsigned i = 0; i != n; i += 2) g();"] = "changes in steps of 2, so it may pass over 0",
    ["for (unsigned i = 0; i <= (unsigned)n; i++) g();"] = "unless n != 4294967295",
    ["int *e = (int *)(long)n; for (int *q = p; q != e; q++) g();"] = "The gap between q and e",
    ["for (int *q = p; q != (int *)(long)n; q++) g();"] = "compute it before the loop",
    ["for (unsigned i = 0; i / 3 * 2 != n; i += 5) g();"] = "since i goes through a division",
    ["for (;;) g();"] = "The loop has no exit.",
  } do
    it("finds the obstacle in " .. body, function()
      has(
        words,
        func("int g(void); void f(int n, int *p) { " .. body .. " }"):loops()[1]:count():why()
      )
    end)
  end

  it("explains one exit, and a loop that is built by hand", function()
    local count =
      func("void f(int n, int *p) { for (int i = 0; i < n && p[i]; i++) ; }"):loops()[1]:count()
    has("at most max(0, n) times", count:why())
    has("where no other exit is taken first", count.exits[1]:why())
    has("is data in memory", count.exits[2]:why())
    local ctx = scev.context()
    local L = ctx:loop "L"
    has("The backedge of %L is taken 200 times.", L:solve(L:iteration(8):ult(200)):why())
    has("never ends", L:solve(ctx:constant(true)):why())
    has("declared with this count", ctx:loop("M", { count = ctx:constant(5, 8) }):count():why())
  end)

  it("names the limit that was reached", function()
    local ctx = scev.context { max_proof_steps = 0 }
    local L = ctx:loop "L"
    has("max_proof_steps", L:solve(L:iteration(8):ult(ctx:symbol("n", 8))):why())
  end)
end)

describe("expr:why", function()
  local f = func [[
int f(int n, int m) {
  int s = 0;
  for (int i = 0; i < n; i++) s += m * m;
  for (unsigned char c = 0; c < 200; c++) ;
  return s + n;
}]]

  it("tells the reasons for each flag apart", function()
    assert.same({ "flag.increment" }, rules(f:expr("%i"):why("nsw"):tree()))
    assert.same({ "flag.non-negative", "flag.increment" }, rules(f:expr("%i"):why("nuw"):tree()))
    has("t.c:3  for (int i = 0; i < n; i++) s += m * m;", f:expr("%i"):why "nsw")
    has("at most 200 steps", f:expr("%c"):why "nuw")
  end)

  it("says what a missing flag lacks", function()
    has("does not have nsw", f:expr("%c"):why "nsw")
    has("may take 200 steps of 1", f:expr("%c"):why "nsw")
    local ctx = scev.context()
    local n, k = ctx:symbol("n", 8), ctx:symbol("k", 8, { min = 1, max = 9 })
    has("the sum of %n (any value) and %k (from 1 to 9)", (n + k):why "nsw")
    assert.same({ "flag.range" }, rules((k + 1):why("nsw"):tree()))
    has("was given when it was built", ctx:add(n, k, "nsw"):why "nsw")
    has("Nothing bounds the count", ctx:loop("L"):iteration(8):why "nuw")
    has("cannot have nsw", n:why "nsw")
    assert.error_matches(function()
      n:why "exact"
    end, "bad argument 'flag'")
  end)
end)

describe("why and trace", function()
  it("follow a value through its operands", function()
    local why = func("void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 0; }"):why "&a[i]"
    assert.matches(
      "mul.scale%-recurrence .*extend.recurrence phi.recurrence",
      table.concat(rules(why:tree()), " ")
    )
  end)

  it("show only the assumptions that a proof needed", function()
    local ctx = scev.context()
    local n, m = ctx:symbol("n", 8), ctx:symbol("m", 8)
    local why = ctx:assume(m:sgt(7), n:sgt(3)):why(n:ne(0))
    has("%n >s 3 is assumed", why)
    assert.is_nil(flat(why):find "%%m")
    has("neither proved nor refuted", ctx:why(n:ne(0)))
  end)

  it("show a fold one rule at a time", function()
    local ctx = scev.context()
    has("4*(n + 1) becomes 4*n + 4.", ctx:trace "4 * (n + 1)")
    local trace, message = ctx:trace "4 *"
    assert.is_nil(trace)
    assert.matches("^expression:1:", message)
  end)
end)
