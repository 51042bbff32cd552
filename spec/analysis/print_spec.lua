-- The text of `scev print`, which tools written for opt read to the byte.

local code = require "spec.analysis.support.code"
local shell = require "spec.support.shell"

local function lines(...)
  return table.concat({ ... }, "\n") .. "\n"
end

local function assert_contains(text, part)
  assert.matches(part, text, 1, true)
end

local TEN_TRIPS = [[
define i8 @f(i8 %a) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %stay = icmp ult i8 %next, 10
  br i1 %stay, label %loop, label %exit
exit:
  %x = add i8 %i, %a
  ret i8 %x
}
]]

local HEADING = "Printing analysis 'Scalar Evolution Analysis' for function 'f':"

local TEN_TRIPS_COUNTS = lines(
  "Determining loop execution counts for: @f",
  "Loop %loop: backedge-taken count is i8 9",
  "Loop %loop: constant max backedge-taken count is i8 9",
  "Loop %loop: symbolic max backedge-taken count is i8 9",
  "Loop %loop: Trip multiple is 10"
)

describe("opt's text", function()
  it("has each value but the comparisons, and then each loop", function()
    local computable = "\t\tLoopDispositions: { %loop: Computable }"
    local values = lines(
      HEADING,
      "Classifying expressions for: @f",
      "  %i = phi i8 [ 0, %entry ], [ %next, %loop ]",
      "  -->  {0,+,1}<nuw><nsw><%loop> U: [0,10) S: [0,10)\t\tExits: 9" .. computable,
      "  %next = add i8 %i, 1",
      "  -->  {1,+,1}<nuw><nsw><%loop> U: [1,11) S: [1,11)\t\tExits: 10" .. computable,
      "  %x = add i8 %i, %a",
      "  -->  {%a,+,1}<nw><%loop> U: full-set S: full-set  -->  (9 + %a) U: full-set S: full-set"
    )
    assert.equal(values .. TEN_TRIPS_COUNTS, code.read(TEN_TRIPS):report())
  end)

  it("gives dispositions for a value's own loop, those around it and those inside", function()
    local text = code
      .c([[
      void f(char *p) {
        for (int i = 0; i < 3; i++)
          for (int j = 0; j < 4; j++) p[j] += 1;
      }]])
      :report()
    assert_contains(text, "Exits: 3\t\tLoopDispositions: { %for.i: Computable, %for.j: Invariant }")
    assert_contains(text, "Exits: 4\t\tLoopDispositions: { %for.j: Computable, %for.i: Variant }")
    assert_contains(
      text,
      "Exits: <<Unknown>>\t\tLoopDispositions: { %for.j: Variant, %for.i: Variant }"
    )
  end)

  it("lists the exits of a loop that has several", function()
    local f = code.body(
      "ptr %p, i8 %n",
      [[
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %latch ]
      %found = load volatile i1, ptr %p
      br i1 %found, label %exit, label %latch
    latch:
      %next = add i8 %i, 1
      %stay = icmp ult i8 %i, %n
      br i1 %stay, label %loop, label %exit
    exit:]]
    )
    assert_contains(
      f:report(),
      lines(
        "Loop %loop: <multiple exits> Unpredictable backedge-taken count.",
        "  exit count for loop: ***COULDNOTCOMPUTE***",
        "  exit count for latch: %n",
        "Loop %loop: constant max backedge-taken count is i8 -1",
        "Loop %loop: symbolic max backedge-taken count is %n",
        "  symbolic max exit count for loop: ***COULDNOTCOMPUTE***",
        "  symbolic max exit count for latch: %n"
      )
    )
  end)

  local function counter(step, test)
    return {
      arguments = "i8 %n",
      body = lines(
        "%i = phi i8 [ 0, %entry ], [ %next, %loop ]",
        "%next = add i8 %i, " .. step,
        "%stay = icmp " .. test
      ),
    }
  end

  it("puts the predicates under a count that needs them", function()
    local text = code.loop(counter(1, "ule i8 %next, %n")):report()
    assert_contains(
      text,
      lines(
        "Loop %loop: Unpredictable backedge-taken count.",
        "Loop %loop: Unpredictable constant max backedge-taken count. ",
        "Loop %loop: Unpredictable symbolic max backedge-taken count. ",
        "Loop %loop: Predicated backedge-taken count is %n",
        " Predicates:",
        "    Compare predicate: %n ne) -1"
      )
    )
    assert.not_matches("Trip multiple", text)
  end)

  it("says that a loop never ends, but only when it is extended", function()
    local f = code.loop(counter(2, "ne i8 %i, 7"))
    assert_contains(f:report { extended = true }, "Loop %loop: Never ends.\n")
    assert.not_matches("Never", f:report())
  end)

  it("keeps the maximum of a count that LLVM's kinds cannot state", function()
    local f = code.c "void f(unsigned x) { while (x) x &= x - 1; }"
    assert_contains(f:report { extended = true }, ": backedge-taken count is ctpop(%x)\n")
    assert_contains(f:report(), ": Unpredictable backedge-taken count.\n")
    assert_contains(f:report(), ": constant max backedge-taken count is i32 32\n")
  end)
end)

describe("scev print", function()
  it("prints several files in order, goes on past a bad one, and ends with 1", function()
    local folder <close> = shell.folder()
    shell.write(folder.path .. "/good.ll", TEN_TRIPS)
    shell.write(folder.path .. "/bad.ll", "define void @f() {\n  bogus\n}\n")
    local command = ("cd %s && scev print --counts-only good.ll bad.ll -"):format(
      shell.quote(folder.path)
    )
    local result = shell.run(command, (TEN_TRIPS:gsub("@f", "@g")))
    local first = lines(HEADING) .. TEN_TRIPS_COUNTS
    assert.equal(first .. first:gsub("(['@])f", "%1g"), result.stdout)
    assert_contains(result.stderr, "bad.ll:2:3: ")
    assert.equal(1, result.status)
  end)

  it("takes opt's command line", function()
    local command = "scev print -disable-output '-passes=print<scalar-evolution>' -"
    assert.equal(code.read(TEN_TRIPS):report(), shell.output(command, TEN_TRIPS))
  end)

  local NESTED = [[
    define void @f(i8 %a, i8 %b) {
      %inner = add nsw i8 %a, %b
      %sum = add i8 %inner, %a
      %third = udiv i8 %a, 3
      %more = add i8 %third, 1
      %wider = zext i8 %more to i32
      ret void
    }]]

  for option, expression in pairs {
    ["--extended"] = "(%a + %b)(u nsw)",
    ["--limit max_arith_depth=0"] = "(%a + %a + %b)",
    ["-scalar-evolution-max-arith-depth=0"] = "(%a + %a + %b)",
    ["-scalar-evolution-max-cast-depth=0"] = "(zext i8 (%a /u 3) to i32)",
  } do
    it(("shows %s only with %s"):format(expression, option), function()
      assert_contains(shell.output("scev print - " .. option, NESTED), expression)
      assert.not_matches(expression, code.read(NESTED):report(), 1, true)
    end)
  end
end)
