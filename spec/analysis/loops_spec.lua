-- Whole loops: their guards, their exits, their nests, and why some have no count.

local code = require "spec.analysis.support.code"

local function count_of(source, options)
  return code.c(source):loops()[1]:count(options)
end

describe("a guard removes a maximum from the count, as", function()
  local function count(guard)
    local source = "void f(int n) { %s for (int i = 0; i < n; i++); }"
    return tostring(count_of(source:format(guard)).exact)
  end

  it("a branch", function()
    assert.equal("(0 smax %n)", count "")
    assert.equal("%n", count "if (n > 2)")
  end)

  it("an assumption", function()
    assert.equal("%n", count "__builtin_assume(n >= 0);")
  end)

  it("a case of a switch", function()
    assert.equal("%n", count "switch (n) { case 6: break; default: return; }")
  end)
end)

describe("a loop", function()
  it("has a trip multiple from a guard on divisibility", function()
    local count = count_of "void f(unsigned n) { if (n && n % 4 == 0) do n--; while (n); }"
    assert.equal(4, count.multiple)
  end)

  it("over pointers counts elements", function()
    local f = code.c "void f(int *p, unsigned char n) { for (int *q = p; q != p + n; q++); }"
    code.assert_count(f, f:loops()[1]:count(), function(input)
      return input.n
    end)
  end)

  it("is left by its first exit, and each has a count of its own", function()
    local count =
      count_of "void f(unsigned n) { for (unsigned i = 0; i < n; i++) if (i == 9) break; }"
    assert.equal("(9 umin %n)", tostring(count.exact))
    assert.same({ "%n", "9" }, { tostring(count.exits[1].exact), tostring(count.exits[2].exact) })
  end)

  it("keeps its maxima beside an exit that depends on memory", function()
    local count =
      count_of "void f(char *p, unsigned n) { for (unsigned i = 0; i < n && p[i]; i++); }"
    assert.is_nil(count.exact)
    assert.equal("%n", tostring(count.symbolic_max))
    assert.equal("unknown.opaque", count.obstacle.rule)
  end)

  it("is left by a case of a switch", function()
    local count =
      count_of "void f(void) { for (int i = 900;; i -= 3) switch (i) { case 30: return; } }"
    assert.equal(290, count.exact.unsigned)
  end)

  it("over a constant table is run", function()
    local f = code.read [[
      @table = constant [7 x i16] [i16 3, i16 1, i16 4, i16 1, i16 5, i16 0, i16 2]
      define void @f() {
      entry:
        br label %loop
      loop:
        %p = phi ptr [ @table, %entry ], [ %next, %loop ]
        %next = getelementptr i16, ptr %p, i64 1
        %element = load i16, ptr %p
        %stay = icmp ne i16 %element, 0
        br i1 %stay, label %loop, label %exit
      exit:
        ret void
      }]]
    local count = f:loop("loop"):count()
    assert.equal(5, count.exact.unsigned)
    code.assert_rule("count.run", count:derivation())
  end)

  it("inside another is counted by the outer counter", function()
    local f = code.c [[
      void f(void) {
        for (unsigned i = 0; i < 20; i++)
          for (unsigned j = 0; j < i; j++);
      }]]
    assert.equal(f:expr("i"):canonical(), f:loop("for.j"):count().exact:canonical())
    assert.equal(19, f:loop("for.j"):count().max.unsigned)
  end)

  it("with a narrow counter is counted if that does not wrap", function()
    local f = code.c "void f(int n) { for (unsigned char i = 0;; i++) if (i >= n) break; }"
    assert.is_nil(f:loops()[1]:count().exact)
    local count = f:loops()[1]:count { assume = true }
    assert.equal("{0,+,1}<%for.i> Added Flags: <nusw>", tostring(count.predicate))
    assert.equal(200, code.value(count.exact, { n = 200 }))
    code.assert_rule("count.widen", count:derivation())
  end)

  it("with a counter behind casts is counted if they lose nothing", function()
    local f = code.loop {
      arguments = "i8 %n",
      body = [[
        %i = phi i8 [ 0, %entry ], [ %next, %loop ]
        %narrow = trunc i8 %i to i5
        %wide = sext i5 %narrow to i8
        %next = add i8 %wide, 1
        %stay = icmp slt i8 %i, %n]],
    }
    local recurrence, assuming = f:loop("loop"):predicated():as_recurrence "i"
    assert.equal("{0,+,1}<%loop>", tostring(recurrence:canonical()))
    assert.equal("no_wrap", assuming.predicates[1].kind)
    assert.equal(9, code.value(assuming:count({ assume = true }).exact, { n = 9 }))
  end)
end)

describe("a loop never ends", function()
  for title, statement in pairs {
    ["without an exit"] = "for (;;);",
    ["if an even counter waits for 7"] = "for (unsigned i = 0;; i += 2) if (i == 7) break;",
    ["if a byte waits for 301"] = "for (unsigned char i = 0;; i++) if (i > 300) break;",
  } do
    it(title, function()
      local f = assert(require("scev").c("void f(void) { " .. statement .. " }")):func "f"
      local count = f:loops()[1]:count { assume = true }
      assert.is_true(count.never)
      assert.is_nil(count.exact)
      assert.equal("out of steps", f:run_with({ steps = 5000, trace = false }).outcome)
    end)
  end
end)

describe("a loop without a count names its obstacle:", function()
  for rule, statement in pairs {
    ["unknown.opaque"] = "while (*p) p++;",
    ["unknown.variable"] = "while (n != 1) n = n * n + 1;",
    ["unknown.skipped-exit"] = "for (;; n++) if (p[n]) if (*p) if (p[1]) if (n > 9) break;",
    ["unknown.may-not-end"] = "for (unsigned i = 0;; i += 4) if (i >= n) break;",
  } do
    it(rule, function()
      local count = count_of("void f(char *p, unsigned n) { " .. statement .. " }")
      assert.is_nil(count.exact)
      assert.equal(rule, count.obstacle.rule)
    end)
  end
end)

describe("an opaque value", function()
  it("has an exit value if its operands end as constants, whatever the count", function()
    local f = code.loop {
      arguments = "iN %n",
      body = [[
        %i = phi iN [ %n, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %mixed = xor iN %i, 21
        %stay = icmp ne iN %i, 7]],
    }
    assert.equal("18", tostring(f:exit_value "mixed"))
  end)
end)
