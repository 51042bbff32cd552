-- What a count says that it assumes, and the limits that it names.

local code = require "spec.analysis.support.code"

local function count_of(loop)
  return code
    .c(("int f(int n) { int s = 0; %s s ^= i; return s; }"):format(loop))
    :loops()[1]
    :count()
end

local function kinds(count)
  local names = {}
  for index, assumption in ipairs(count.assumptions) do
    names[index] = assumption.kind
  end
  return table.concat(names, " ")
end

local function counter(comparison, step, flags, attributes)
  return code.loop {
    arguments = "i8 noundef %a, i8 noundef %n",
    attributes = attributes,
    body = ([[
      %%i = phi i8 [ %%a, %%entry ], [ %%next, %%loop ]
      %%next = add %s i8 %%i, %d
      %%stay = icmp %s i8 %%i, %%n]]):format(flags, step, comparison),
  }
end

describe("a count's assumptions", function()
  it("are none where the test keeps the counter from overflowing", function()
    assert.equal("", kinds(count_of "for (int i = 0; i < n; i++)"))
  end)

  it("name the instruction that must not overflow, and when it does not", function()
    local assumption = count_of("for (int i = 0; i <= n; i++)").assumptions[1]
    assert.equal("no_overflow", assumption.kind)
    assert.equal("add", assumption.instruction.opcode)
    assert.equal("%n ne 2147483647", tostring(assumption.condition))
  end)

  it("say that a loop with a narrow counter must end, and when it does", function()
    local count = count_of "for (unsigned char i = 0; i < n; i++)"
    assert.equal("(0 smax %n)", tostring(count.exact))
    assert.equal("must_end", kinds(count))
    assert.equal("%n sle 255", tostring(count.assumptions[1].condition))
  end)

  -- The loop without its flags and attributes is run, and must take the same count.
  for _, comparison in ipairs { "ne", "slt", "sle", "ult", "ule", "sgt", "uge" } do
    it("leave nothing out, and their conditions suffice: " .. comparison, function()
      local compared = 0
      for _, step in ipairs { 1, 3, 4, -1 } do
        local plain = counter(comparison, step, "")
        for _, promise in ipairs { { "nsw" }, { "nuw" }, { "", "mustprogress" } } do
          local count = counter(comparison, step, promise[1], promise[2]):loop("loop"):count()
          local assumption = count.assumptions[1]
          for sample = 0, count.exact and not count.until_undefined and 40 or -1 do
            local input = { a = sample * 37 % 256, n = sample * 115 % 256 }
            if
              not assumption or assumption.condition and code.value(assumption.condition, input)
            then
              local run = plain:run(input.a, input.n)
              assert.equal(run.backedges["%loop"], code.value(count.exact, input), tostring(count))
              compared = compared + 1
            end
          end
        end
      end
      assert.is_true(compared > 0)
    end)
  end
end)

describe("the condition of a list", function()
  -- The store bounds the loop, and after that analysis the operands of %z are evaluated afresh.
  local SOURCE = [[
    @table = global [120 x i8] zeroinitializer
    define void @f(i7 noundef %%a, i7 noundef %%b, i8 noundef %%m) {
    entry:
      br label %%loop
    loop:
      %%i = phi i16 [ 0, %%entry ], [ %%next, %%body ]
      br label %%test
    test:
      %%difference = sub %s i7 %%a, %%b
      %%y = sext i7 %%difference to i8
      %%z = sub %s i8 %%m, %%y
      %%wide.z = sext i8 %%z to i16
      %%wide.y = sext i8 %%y to i16
      %%bound = add i16 %%wide.z, %%wide.y
      %%stay = icmp slt i16 %%i, %%bound
      br i1 %%stay, label %%body, label %%exit
    body:
      %%slot = getelementptr i8, ptr @table, i16 %%i
      store i8 0, ptr %%slot
      %%next = add i16 %%i, 1
      br label %%loop
    exit:
      ret void
    }]]

  it("rests on no flag of a listed instruction's operand", function()
    local count = code.read(SOURCE:format("nsw", "nsw")):loop("loop"):count()
    assert.equal("no_overflow", kinds(count))
    assert.equal("%z", count.assumptions[1].instruction.name)
    local condition = count.assumptions[1].condition
    -- The difference wraps to -64, and only that makes %z wrap.
    local wraps = { a = 63, b = -1, m = 100 }
    assert.equal(0, code.read(SOURCE:format("", "")):run(63, -1, 100).backedges["%loop"])
    assert.equal(100, code.value(count.exact, wraps))
    assert.is_false(code.value(condition, wraps))
    assert.is_true(code.value(condition, { a = 5, b = 3, m = 100 }))
  end)
end)

describe("a question that is the first to read undef", function()
  it("changes no list of assumptions", function()
    local f = code.body(
      "i8 noundef %n, i1 noundef %c, i1 noundef %rarely",
      [[
        br label %loop
      loop:
        %i = phi i8 [ 0, %entry ], [ %next, %loop ]
        %never = sub i8 poison, poison
        %bound = select i1 %c, i8 %n, i8 %never
        %next = add nsw i8 %i, 1
        %stay = icmp slt i8 %i, %bound
        br i1 %stay, label %loop, label %exit
      exit:
        br i1 %rarely, label %ask, label %done
      ask:
        %same = icmp eq i8 %n, undef
        br i1 %same, label %then, label %done
      then:
        br label %done
      done:]]
    )
    local used = f:analysis {}
    assert.is_nil(used:at("then"):prove(used:parse "n eq 0"))
    assert.equal(kinds(f:analysis({}):loop("loop"):count()), kinds(used:loop("loop"):count()))
  end)
end)

describe("a counter that never meets its bound", function()
  for _, loop in ipairs {
    "for (int i = 1; i != 10; i += 2)",
    "for (int i = 0; i != 10; i += 3)",
    "for (int i = 11; i != 10; i++)",
  } do
    it("can end only by overflow: " .. loop, function()
      local f = assert(require("scev").c(("void f(void) { %s; }"):format(loop))):func "f"
      local count = f:loops()[1]:count()
      assert.is_true(count.until_undefined)
      assert.equal("no_overflow", kinds(count))
      code.assert_rule("count.steps-over", count:derivation())
    end)
  end

  for _, loop in ipairs {
    "for (int i = 0; i < 10; i--) g();",
    "int i = 1; do i += 2; while (i > 0);",
  } do
    it("can end only by overflow, if that is what brings it there: " .. loop, function()
      local f =
        assert(require("scev").c(("void g(void); void f(void) { %s }"):format(loop))):func "f"
      local count = f:loops()[1]:count()
      assert.is_true(count.until_undefined)
      assert.is_nil(code.rules(count:derivation())["count.to-bound"])
    end)
  end

  it("never ends if it may wrap", function()
    local f =
      assert(require("scev").c "void f(void) { for (unsigned i = 1; i != 10; i += 2); }"):func "f"
    assert.is_true(f:loops()[1]:count().never)
  end)
end)

describe("a loop that may be endless", function()
  it("says under which condition it ends", function()
    local count = counter("ule", 1, ""):loop("loop"):count()
    assert.is_nil(count.exact)
    assert.equal("%n ne -1", tostring(count.ends_if))
  end)
end)

describe("the assumptions of a loop around a nest that is too deep to analyse again", function()
  it("are one entry for all of its flags", function()
    local nest = "for (int i = 0; i < n; i += 2)" .. ("for (int j = 0; j < 2; j++)"):rep(5)
    local f = code.c(("void f(int n) { %s; }"):format(nest))
    local function overflows(analysis)
      local found = {}
      for _, assumption in ipairs(analysis:loops()[1]:count().assumptions) do
        found[#found + 1] = assumption.kind == "no_overflow"
            and (assumption.instruction and assumption.instruction.opcode or "all")
          or nil
      end
      return found
    end
    assert.same({ "add" }, overflows(f))
    assert.same({ "all" }, overflows(code.checked(f:analysis { max_search_depth = 4 })))
  end)
end)

describe("a count that a limit has cut short", function()
  it("names that limit", function()
    local f = counter("ult", 1, "")
    assert.same({}, f:loop("loop"):count().limits)
    local count = f:analysis({ max_search_depth = 0 }):loop("loop"):count()
    assert.is_nil(count.exact)
    assert.same({ "max_search_depth" }, count.limits)
    code.assert_rule("limit.max_search_depth", count:derivation())
  end)
end)

describe("an overflow that the exit's test does not show", function()
  local function assumptions_of(loop)
    local source = "void f(int n, int m, long wide, char *out, int *cell) { %s *out = 0; }"
    return code.c(source:format(loop)):loops()[1]:count({ assume = true }).assumptions
  end

  for loop, condition in pairs {
    ["for (int i = 0; i < wide; i++)"] = "(0 smax %wide) ule 2147483647",
    ["for (int i = 0; i != wide; i++)"] = "%wide ule 2147483647",
  } do
    it("is listed for a counter that is extended: " .. loop, function()
      local assumptions = assumptions_of(loop)
      assert.equal(1, #assumptions)
      assert.equal("add", assumptions[1].instruction.opcode)
      assert.equal(condition, tostring(assumptions[1].condition))
    end)
  end

  it("is not listed where the count keeps that counter in its type", function()
    assert.same({}, assumptions_of "for (int i = m; i < (long)n; i++)")
    assert.same({}, assumptions_of "for (int i = m; i > (long)n; i--)")
    assert.same({}, assumptions_of "for (int i = 0; i < wide && i < m; i++)")
  end)

  it("is listed for a counter in memory", function()
    assert.equal("no_overflow", assumptions_of("for (; *cell <= n; ++*cell)")[1].kind)
    assert.equal("no_overflow", assumptions_of("for (; *cell < wide; ++*cell)")[1].kind)
  end)

  it("has a condition that covers the narrow type and the wide one", function()
    local f = code.loop {
      arguments = "i16 noundef %n",
      body = [[
        %i = phi i8 [ 0, %entry ], [ %next, %loop ]
        %wide = sext i8 %i to i16
        %next = add nsw i8 %i, 1
        %stay = icmp sle i16 %wide, %n]],
    }
    local condition = f:loop("loop"):count().assumptions[1].condition
    assert.is_true(code.value(condition, { n = 126 }))
    assert.is_false(code.value(condition, { n = 127 }))
    assert.is_false(code.value(condition, { n = 32767 }))
  end)

  it("is listed for a twin of the counter", function()
    local f = code.loop {
      arguments = "i8 noundef %n",
      body = [[
        %i = phi i8 [ 0, %entry ], [ %next, %loop ]
        %twin = phi i8 [ 0, %entry ], [ %twin.next, %loop ]
        %next = add i8 %i, 1
        %twin.next = add nsw i8 %twin, 1
        %nonzero = or i8 %twin, 1
        %quotient = udiv i8 1, %nonzero
        %stay = icmp sle i8 %i, %n]],
    }
    assert.equal("%twin.next", f:loop("loop"):count().assumptions[1].instruction.name)
  end)

  it("is listed where an earlier branch makes the test", function()
    local f = assert(require("scev").read [[
      define void @f(i8 noundef %n) {
      entry:
        br label %loop
      loop:
        %i = phi i8 [ 0, %entry ], [ %next, %latch ]
        %within = icmp sle i8 %i, %n
        br i1 %within, label %side, label %latch
      side:
        br label %latch
      latch:
        %stay = phi i1 [ true, %side ], [ false, %loop ]
        %next = add nsw i8 %i, 1
        br i1 %stay, label %loop, label %exit
      exit:
        ret void
      }]]):func "f"
    assert.equal("%n ne 127", tostring(f:loop("loop"):count().assumptions[1].condition))
  end)
end)

describe("the condition of an assumption", function()
  it("asks for more than that the loop ends, if it may end after a wrap", function()
    local f = assert(require("scev").read [[
      define void @f(i5 %n) {
      entry:
        br label %loop
      loop:
        %i = phi i5 [ 1, %entry ], [ %next, %loop ]
        %next = mul nsw i5 %i, 3
        %stay = icmp slt i5 %next, %n
        br i1 %stay, label %loop, label %exit
      exit:
        ret void
      }]]):func "f"
    local condition = f:loop("loop"):count().assumptions[1].condition
    assert.is_true(condition:evaluate { n = 3 })
    assert.is_false(condition:evaluate { n = 10 })
  end)
end)

describe("an overflow that an extension hides", function()
  local function assumptions_of(body)
    local f = code.loop { arguments = "i4 noundef %x, i4 noundef %y, i8 noundef %n", body = body }
    return f:loop("loop"):count().assumptions
  end

  it("may happen at the end of the type that the counter moves away from", function()
    local condition = assumptions_of([[
      %i = phi i4 [ %x, %entry ], [ %next, %loop ]
      %less = add nsw i4 %i, -3
      %wide = sext i4 %less to i8
      %bound = sext i4 %y to i8
      %next = add nsw i4 %i, 1
      %stay = icmp slt i8 %wide, %bound]])[1].condition
    assert.is_true(code.value(condition, { x = -5, y = 0 }))
    assert.is_false(code.value(condition, { x = -6, y = 0 }))
  end)

  it("may be that of an invariant", function()
    local condition = assumptions_of([[
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %difference = sub nsw i4 %x, %y
      %wide = sext i4 %difference to i8
      %next = add i8 %i, 1
      %stay = icmp slt i8 %i, %wide]])[1].condition
    assert.is_true(code.value(condition, { x = 6, y = -1 }))
    assert.is_false(code.value(condition, { x = 7, y = -1 }))
  end)

  it("may be that of a variable that is no counter", function()
    local assumptions = assumptions_of [[
      %i = phi i4 [ %x, %entry ], [ %next, %loop ]
      %more = add nuw i4 %i, 5
      %wide = zext i4 %more to i8
      %next = lshr i4 %i, 1
      %stay = icmp ugt i8 %wide, 5]]
    assert.equal("%more", assumptions[1].instruction.name)
  end)

  it("may be that of a truncation", function()
    local assumptions = assumptions_of [[
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %narrow = trunc nsw i8 %i to i4
      %wide = sext i4 %narrow to i8
      %next = add i8 %i, 1
      %stay = icmp slt i8 %wide, %n]]
    assert.equal("%narrow", assumptions[1].instruction.name)
    assert.is_true(code.value(assumptions[1].condition, { n = 7 }))
    assert.is_false(code.value(assumptions[1].condition, { n = 8 }))
  end)

  it("may lie behind a flag of another type", function()
    local assumptions = assumptions_of [[
      %i = phi i4 [ 0, %entry ], [ %next, %loop ]
      %scaled = mul nuw i8 %n, 16
      %zero = trunc i8 %scaled to i4
      %copy = add i4 %i, 0
      %sum = add i4 %zero, %copy
      %wide = sext i4 %sum to i8
      %next = add nsw i4 %i, 1
      %stay = icmp slt i8 %wide, %n]]
    assert.equal("%next", assumptions[#assumptions].instruction.name)
  end)
end)

describe("an overflow that a fold hides", function()
  local function condition_of(step, operation, comparison)
    local f = code.loop {
      arguments = "i5 noundef %n",
      body = ([[
        %%i = phi i5 [ 0, %%entry ], [ %%next, %%loop ]
        %%next = %s
        %%tested = %s
        %%stay = icmp %s i5 %%tested, %%n]]):format(step, operation, comparison),
    }
    return f:loop("loop"):count().assumptions[1].condition
  end

  it("is that of a dividend", function()
    local unsigned = condition_of("add nuw i5 %i, 4", "udiv i5 %next, 2", "ult")
    assert.is_true(code.value(unsigned, { n = 14 }))
    assert.is_false(code.value(unsigned, { n = 15 }))
    local signed = condition_of("add nsw i5 %i, 4", "sdiv i5 %next, 2", "slt")
    assert.is_true(code.value(signed, { n = 6 }))
    assert.is_false(code.value(signed, { n = 7 }))
  end)

  it("is listed where the dividend is no counter", function()
    local f = code.loop {
      arguments = "i5 noundef %n",
      body = [[
        %i = phi i5 [ 1, %entry ], [ %next, %loop ]
        %next = mul nuw i5 %i, 2
        %half = udiv i5 %next, 2
        %stay = icmp ult i5 %half, %n]],
    }
    local assumption = f:loop("loop"):count().assumptions[1]
    assert.equal("%next", assumption.instruction.name)
    assert.is_false(code.value(assumption.condition, { n = 16 }))
  end)
end)

describe("a list of assumptions", function()
  -- The bound is met by the sum of two narrow counters, either of which may wrap first.
  local TWO = {
    arguments = "i4 noundef %x, i4 noundef %y, i8 noundef %n",
    body = [[
      %i = phi i4 [ %x, %entry ], [ %i.next, %loop ]
      %j = phi i4 [ %y, %entry ], [ %j.next, %loop ]
      %other = phi i8 [ 5, %entry ], [ %other.next, %loop ]
      %other.next = mul nsw i8 %other, %n
      %i.next = add nsw i4 %i, 1
      %j.next = add nsw i4 %j, 1
      %i.wide = sext i4 %i to i8
      %j.wide = sext i4 %j to i8
      %sum = add i8 %i.wide, %j.wide
      %bound = and i8 %n, 63
      %stay = icmp slt i8 %sum, %bound]],
  }

  local function names(count)
    local list = {}
    for index, assumption in ipairs(count.assumptions) do
      list[index] = assumption.instruction.name
    end
    table.sort(list)
    return table.concat(list, " ")
  end

  it("has each instruction that is needed, and no other", function()
    assert.equal("%i.next %j.next", names(code.loop(TWO):loop("loop"):count()))
  end)

  it("gets longer at a limit, and never shorter", function()
    local copies = {}
    for index = 1, 40 do
      copies[index] = ("%%x%d = add nsw i8 %%x%d, 0"):format(index, index - 1)
    end
    local f = code.loop {
      arguments = "i8 noundef %n",
      body = ([[
        %%x0 = phi i8 [ 0, %%entry ], [ %%next, %%loop ]
        %s
        %%next = add nsw i8 %%x0, 1
        %%stay = icmp sle i8 %%x40, %%n]]):format(table.concat(copies, "\n")),
    }
    assert.equal("%next", names(f:loop("loop"):count()))
    assert.matches("^%%next %%x", names(f:analysis({ max_cases = 8 }):loop("loop"):count()))
  end)

  it("is empty under a given condition that rules the overflow out", function()
    local f = counter("sle", 1, "nsw")
    assert.equal("%next", names(f:loop("loop"):count()))
    assert.equal("", names(f:loop("loop"):count { given = f:parse "n slt 100" }))
  end)

  it("speaks of a maximum, where there is no exact count", function()
    local count =
      code.c("void f(int n, char *p) { for (int i = 0; i <= n && p[i]; i++); }"):loops()[1]:count()
    assert.is_nil(count.exact)
    assert.equal("no_overflow", kinds(count))
  end)

  it("has the loop's end where only that makes a cycle inside it end", function()
    local f = assert(require("scev").read [[
      @table = global [4 x i8] zeroinitializer
      define void @f(i64 noundef %stuck) {
      entry:
        br label %outer
      outer:
        %i = phi i64 [ 0, %entry ], [ %next, %latch ]
        br label %inner
      inner:
        %waits = icmp eq i64 %i, %stuck
        br i1 %waits, label %inner, label %latch
      latch:
        %address = getelementptr i8, ptr @table, i64 %i
        %byte = load i8, ptr %address
        %next = add i64 %i, 1
        %stay = icmp eq i8 %byte, 0
        br i1 %stay, label %outer, label %exit, !llvm.loop !0
      exit:
        ret void
      }
      !0 = distinct !{!0, !1}
      !1 = !{!"llvm.loop.mustprogress"}]]):func "f"
    local count = f:loop("outer"):count()
    assert.equal("3", tostring(count.max))
    assert.equal(4, f:run_with({ steps = 200 }, 4).backedges["%outer"])
    assert.equal("must_end", kinds(count))
  end)

  it("leaves an outer loop's promises to that loop", function()
    local source = "void f(int n, char *p) { for (int i = 0; i <= n; i++) "
      .. "for (int j = 0; j < i; j++) *p = 0; }"
    local outer, inner = table.unpack(code.c(source):loops())
    assert.equal("", kinds(inner:count()))
    assert.equal("no_overflow", kinds(outer:count()))
  end)
end)

describe("asking for assumptions", function()
  local function answers_of(analysis)
    local answers = {}
    for name, e in analysis:expressions() do
      answers[name] = ("%s %s"):format(e, e:range_text "signed")
    end
    return answers
  end

  it("gives no flag to what precedes the loop", function()
    local f = code.body(
      "i8 noundef %a, i8 noundef %b, i16 noundef %c",
      [[
        %plain = sub i8 %a, %b
        %plain.wide = sext i8 %plain to i16
        %twin = add i16 %plain.wide, %c
        br label %loop
      loop:
        %i = phi i16 [ 0, %entry ], [ %next, %loop ]
        %difference = sub nsw i8 %a, %b
        %wide = sext i8 %difference to i16
        %bound = or disjoint i16 %wide, %c
        %next = add i16 %i, 1
        %stay = icmp slt i16 %i, %bound
        br i1 %stay, label %loop, label %exit
      exit:]]
    )
    local analysis = f:analysis {}
    local before = answers_of(analysis)
    assert.equal("no_overflow", kinds(analysis:loops()[1]:count()))
    assert.same(before, answers_of(analysis))
  end)

  it("narrows no range before the loop", function()
    local f = code.body(
      "ptr %again",
      [[
        br label %outer
      outer:
        %last = phi i8 [ 0, %entry ], [ %j, %done ]
        %scaled = mul i8 %last, 3
        %start = add i8 %scaled, 2
        br label %loop
      loop:
        %i = phi i8 [ %start, %outer ], [ %next, %loop ]
        %j = phi i8 [ 0, %outer ], [ %j.next, %loop ]
        %next = add nsw i8 %i, 1
        %j.next = add i8 %j, 1
        %stay = icmp ult i8 %j.next, 5
        br i1 %stay, label %loop, label %done
      done:
        %repeats = load volatile i1, ptr %again
        br i1 %repeats, label %outer, label %exit
      exit:]]
    )
    local analysis = f:analysis { max_value_size = 6 }
    local start = analysis:expr("i").operands[1]
    local before = start:range_text "signed"
    assert.equal("%start", tostring(start))
    assert.equal("", kinds(analysis:loops()[2]:count()))
    assert.equal(before, start:range_text "signed")
  end)

  it("of an exit with predicates leaves those without them alone", function()
    local f = code.body(
      "i32 noundef %n",
      [[
        br label %loop
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %latch ]
        %narrow = trunc i32 %i to i31
        %wide = zext i31 %narrow to i32
        %within = icmp ult i32 %wide, %n
        br i1 %within, label %latch, label %exit
      latch:
        %next = add nsw i32 %i, 1
        %stay = icmp sgt i32 %n, 7
        br i1 %stay, label %loop, label %exit
      exit:]]
    )
    local function asked(loop, assume)
      return kinds(loop:count({ assume = assume }).exits[1])
    end
    for _, assume in ipairs { false, true } do
      local fresh, used = f:analysis({}):loops()[1], f:analysis({}):loops()[1]
      asked(used, not assume)
      assert.equal(asked(fresh, assume), asked(used, assume))
    end
  end)
end)

describe("a flag that gives a fact on entry to its own loop", function()
  -- With the flag, a second outer iteration leads to an overflow, so there is none.
  local NEST = [[
      br label %%outer
    outer:
      %%i = phi i4 [ 0, %%entry ], [ %%i.next, %%latch ]
      %%more = add i4 %%i, 1
      %%wide = sext i4 %%more to i8
      %%bound = add i8 %%wide, 10
      br label %%inner
    inner:
      %%j = phi i8 [ 0, %%outer ], [ %%j.next, %%test ]
      br label %%test
    test:
      %%i.next = add %s i4 %%i, 1
      %%j.next = add i8 %%j, 1
      %%again = icmp ne i8 %%j, %%bound
      br i1 %%again, label %%inner, label %%latch
    latch:
      %%stay = icmp %s i4 %%i.next, %%n
      br i1 %%stay, label %%outer, label %%exit
    exit:]]

  local function nest(flag, comparison)
    return code.body("i4 noundef %n", NEST:format(flag, comparison))
  end

  it("is listed where an outer loop's count needs it", function()
    local count = nest("nsw", "sgt"):loop("inner"):count()
    -- Only the eighth visit wraps, and it takes 2 backedges.
    local last = { outer = 7 }
    assert.equal(2, code.value(nest("", "sgt"):loop("inner"):count().exact, last))
    assert.equal(18, code.value(count.exact, last))
    assert.equal("no_overflow", kinds(count))
    assert.equal("%i.next", count.assumptions[1].instruction.name)
    assert.is_nil(count.assumptions[1].condition)
  end)

  it("is not listed where the outer loop's test keeps it", function()
    assert.equal("", kinds(nest("nsw", "slt"):loop("inner"):count()))
  end)

  it("does not come from an outer step that only an inner flag makes constant", function()
    local f = code.loop {
      arguments = "i4 noundef %s, i4 noundef %n",
      attributes = "willreturn",
      body = [[
          %x = phi i4 [ %s, %entry ], [ %x.next, %latch ]
          %round = phi i4 [ 0, %entry ], [ %round.next, %latch ]
          %twin = add i4 %x, 1
          %from = sext i4 %x to i8
          %to = sext i4 %twin to i8
          %first = add i4 %n, %round
          br label %inner
        inner:
          %y = phi i4 [ %first, %loop ], [ %y.next, %inner ]
          %k = phi i8 [ %from, %loop ], [ %k.next, %inner ]
          %y.next = add nsw i4 %y, 1
          %wide.next = sext i4 %y.next to i5
          %wide = sext i4 %y to i5
          %gain = sub i5 %wide.next, %wide
          %half = lshr i5 %gain, 1
          %k.next = add i8 %k, 1
          %more = icmp slt i8 %k, %to
          br i1 %more, label %inner, label %latch
        latch:
          %zero = trunc i5 %half to i4
          %step = add i4 %zero, 1
          %x.next = add nsw i4 %x, %step
          %round.next = add i4 %round, 4
          %tested = icmp sle i4 %x.next, 7
          %again = icmp eq i4 %round, 0
          %stay = and i1 %again, %tested]],
    }
    local count = f:loop("inner"):count()
    assert.equal("", kinds(count))
    assert.equal(1, code.value(count.exact, { s = 6, loop = 0 }))
    assert.equal(0, code.value(count.exact, { s = 6, loop = 1 }))
  end)

  it("does not come from an address that moves", function()
    local f = code.loop {
      arguments = "ptr %a, i64 noundef %n",
      body = [[
        %p = phi ptr [ %a, %entry ], [ %p.next, %loop ]
        %i = phi i128 [ 0, %entry ], [ %next, %loop ]
        %p.next = getelementptr nuw i32, ptr %p, i64 %n
        store i8 0, ptr %p.next
        %next = add i128 %i, 1
        %bytes = mul i64 %n, 4
        %bound = zext i64 %bytes to i128
        %stay = icmp ult i128 %i, %bound]],
    }
    local count = f:loop("loop"):count()
    assert.equal("", kinds(count))
    assert.equal(4, code.value(count.exact, { n = (1 << 62) + 1 }))
  end)

  for name, same_as_n in pairs {
    ["a minimum"] = [[
      %low = call i8 @llvm.smin.i8(i8 %i.next, i8 0)
      %same = add i8 %n, %low]],
    ["an extension"] = [[
      %wide.next = sext i8 %i.next to i16
      %wide = sext i8 %i to i16
      %step = sub i16 %wide.next, %wide
      %half = lshr i16 %step, 1
      %zero = trunc i16 %half to i8
      %same = add i8 %n, %zero]],
  } do
    it("does not come from " .. name .. " that only a flag makes invariant", function()
      local f = code.loop {
        arguments = "i8 noundef %n, i8 noundef range(i8 0, -128) %m",
        body = ([[
          %i = phi i8 [ %m, %entry ], [ %i.next, %loop ]
          %k = phi i16 [ 0, %entry ], [ %k.next, %loop ]
          %i.next = add nsw i8 %i, 1
          SAME
          %flagged = add nsw i8 %same, 3
          %tested = icmp sle i8 %flagged, 127
          %twin = add i8 %n, 3
          %to = sext i8 %twin to i16
          %from = sext i8 %n to i16
          %bound = sub i16 %to, %from
          %k.next = add i16 %k, 1
          %more = icmp slt i16 %k, %bound
          %stay = and i1 %tested, %more]]):gsub("SAME", { SAME = same_as_n }),
      }
      local count = f:loop("loop"):count()
      assert.equal("", kinds(count))
      assert.equal(0, code.value(count.exact, { n = 127 }))
      assert.equal(3, code.value(count.exact, { n = 124 }))
    end)
  end
end)

describe("asking for a value in LLVM's kinds", function()
  it("changes the bits of no other", function()
    local chain = {}
    for index = 1, 9 do
      chain[index] = ("%%x%d = add i8 %%x%d, 4"):format(index, index - 1)
    end
    local f = code.loop {
      arguments = "i8 noundef %n",
      body = ([[
        %%i = phi i8 [ 0, %%entry ], [ %%next, %%loop ]
        %%x0 = shl i8 4, %%i
        %s
        %%next = add i8 %%i, 1
        %%stay = icmp ult i8 %%i, %%n]]):format(table.concat(chain, "\n")),
    }
    local function range(analysis, name)
      return analysis:expr(name, { extended = false }):range_text "unsigned"
    end
    local used = f:analysis {}
    range(used, "x4")
    assert.equal(range(f:analysis {}, "x9"), range(used, "x9"))
  end)
end)

describe("a test that is solved in a function's loop", function()
  local function solved(flag, test)
    local f = code.read(([[
      declare i8 @next_step() willreturn nounwind
      define void @f(i8 noundef %n, i16 noundef %stop) {
      entry:
        br label %loop
      loop:
        %k = phi i16 [ 0, %entry ], [ %k.next, %loop ]
        %x = phi i8 [ 0, %entry ], [ %next, %loop ]
        %step = call range(i8 1, 3) i8 @next_step()
        %next = add FLAG i8 %x, %step
        %k.next = add i16 %k, 1
        %stay = icmp ne i16 %k, %stop
        br i1 %stay, label %loop, label %done
      done:
        ret void
      }]]):gsub("FLAG", flag))
    local count = f:loop("loop"):solve(f:parse(test))
    assert.is_not_nil(count.max)
    return count
  end

  it("may rest on the flags of that loop", function()
    assert.equal("no_overflow", kinds(solved("nuw", "x ult n")))
  end)

  it("rests on nothing if the loop has none", function()
    assert.equal("", kinds(solved("", "x ult 100")))
  end)
end)
