local reports = require "spec.check.reports"
local scev = require "scev"

local function check(text, report, options)
  options = options or {}
  options.claims = report
  return assert(assert(scev.read(text)):func("f"):check(options))
end

local function arguments_of(refutation)
  local values = {}
  for index, argument in ipairs(refutation.arguments) do
    values[index] = argument.value
  end
  return values
end

describe("f:check", function()
  for _, case in ipairs(reports.FALSE) do
    local kind, report, least = table.unpack(case)
    it("refutes " .. report:match "([^\n]*)\n$", function()
      local result = check(reports.COUNT_UP, report)
      assert.same({}, result.unread)
      assert.equal(1, #result.refuted)
      assert.equal(kind, result.refuted[1].kind)
      assert.same({ tostring(least) }, arguments_of(result.refuted[1]))
    end)
  end

  for _, report in ipairs(reports.TRUE) do
    it("accepts " .. report:match "([^\n]*)\n$", function()
      local result = check(reports.COUNT_UP, report)
      assert.same({ {}, {} }, { result.refuted, result.unread })
      assert.is_true(result.exhaustive and result.tested > 0 and result.tested == result.claims)
    end)
  end

  it("tests every claim of the analysis, and leaves it as it was", function()
    local f = assert(scev.read(reports.COUNT_UP)):func "f"
    local before = f:report()
    local result = f:check()
    assert.same({}, result.refuted)
    assert.is_true(result.claims >= 6 and result.tested == result.claims)
    assert.equal(1, #f:check({ claims = reports.FALSE[2][2] }).refuted)
    assert.equal(before, f:report())
  end)

  it("refutes the count of an exit that the last iteration has passed", function()
    local two_exits = reports.COUNT_UP
      :gsub("%[ %%next, %%loop %]", "[ %%next, %%latch ]")
      :gsub("br i1 %%more, label %%loop", "br i1 %%more, label %%latch")
      :gsub("\ndone:", "\nlatch:\n  br i1 false, label %%loop, label %%done%0")
    local function refuted(count)
      local report = reports.loop("Unpredictable count.\n  exit count for loop: " .. count)
      return #check(two_exits, report).refuted
    end
    assert.same({ 1, 0 }, { refuted "i8 0", refuted "%n" })
  end)

  it("shrinks a counterexample that it found among too many inputs", function()
    local wide = reports.COUNT_UP:gsub("i8", "i64")
    local result = check(wide, reports.loop "constant max backedge-taken count is i64 20")
    assert.is_false(result.exhaustive)
    assert.same({ "21" }, arguments_of(result.refuted[1]))
  end)

  it("says nothing of a value while it is poison, but tests the flags of sums", function()
    local flagged = reports.COUNT_UP:gsub("ret void", "%%x = add nsw i8 %%n, 1\n  ret void")
    assert.same({}, check(flagged, reports.value("%x", "add", "(1 + %n)(u nsw)")).refuted)
    local result = check(flagged, reports.value("%x", "add", "(1 + %n)<nsw>"))
    assert.same({ "127" }, arguments_of(result.refuted[1]))
  end)

  describe("where a symbol is poison", function()
    -- %p is poison in every run, and lies in [0, 100) by its attribute.
    local text = reports.COUNT_UP:gsub(
      "entry:",
      "%0\n  %%p = call range(i8 0, 100) i8 @llvm.umin.i8(i8 poison, i8 1)"
    )
    local function is(number)
      return ("select(i8 %%p eq %d, 1, 0)"):format(number)
    end
    local claims = {
      value = function(term)
        return reports.value("%i", "phi", ("({0,+,1}<%%loop> + %s)"):format(term))
      end,
      ["exit value"] = function(term)
        return reports.value("%i", "phi", ("%%i\t\tExits: (%%n + %s)"):format(term))
      end,
      max = function(term)
        return reports.loop(("symbolic max backedge-taken count is (%%n + (-1 * %s))"):format(term))
      end,
      count = function(term)
        return reports.predicated("i8 7", ("Equal predicate: %s == 1"):format(term))
      end,
    }

    for kind, claim in pairs(claims) do
      it("tests every value in its range, and no other: " .. kind, function()
        local refutation = check(text, claim(is(77))).refuted[1]
        assert.equal(kind, refutation.kind)
        assert.matches("the poison of %p is read as 77", refutation.reason, 1, true)
        assert.same({}, check(text, claim(is(100))).refuted)
      end)
    end

    it("refutes a count that reads it", function()
      local result = check(text, reports.loop "backedge-taken count is (%n + (0 * %p))")
      assert.equal("%p is poison", result.refuted[1].reason)
    end)
  end)

  it("tries poison for each argument", function()
    local spare = reports.COUNT_UP:gsub("i8 %%n%)", "i8 %%n, i8 %%spare)")
    local count = "backedge-taken count is (%n + select(i8 %n eq 93, (0 * %spare), 0))"
    assert.same({ "93", "poison" }, arguments_of(check(spare, reports.loop(count)).refuted[1]))
  end)

  describe("in a run with undefined behaviour", function()
    local doomed = reports.COUNT_UP:gsub("ret void", "%%s\n  unreachable")
      .. "declare void @stop()\ndeclare void @go_on() willreturn nounwind\n"
    local claim = reports.loop "backedge-taken count is i8 0"
    local function after(line)
      return check((doomed:gsub("%%s\n", line .. "\n")), claim)
    end

    it("refutes nothing, and says why", function()
      local result = after "call void @go_on()"
      assert.same({ {}, 0, 0 }, { result.refuted, result.tested, result.judged })
      assert.equal("undefined", result.lost[1].outcome)
    end)

    it("judges what came before a call that need not return", function()
      assert.equal(1, after("call void @stop()").refuted[1].last_call)
    end)
  end)

  describe("in a loop that comes back to a state", function()
    local by_twos = reports.COUNT_UP:gsub("%%i, 1", "%%i, 2")
    local claim = reports.loop "constant max backedge-taken count is i8 127"

    it("refutes any count", function()
      local refutation = check(by_twos, claim).refuted[1]
      assert.same({ "1" }, arguments_of(refutation))
      assert.matches("never ends", refutation.reason)
    end)

    it("refutes that it ends", function()
      for text, is_refuted in pairs { [by_twos] = true, [reports.COUNT_UP] = false } do
        local list <close> = require("scev.core").no_claims(assert(scev.read(text)):func "f")
        list:add({ loop = "%loop" }, "ends")
        local verdict = list:judge(256, 2000, 100000, 0)[1]
        assert.equal(
          is_refuted and "the loop never ends" or true,
          is_refuted and verdict.reason or verdict
        )
      end
    end)

    it("refutes nothing if it must make progress", function()
      assert.same({}, check(by_twos:gsub("%) {", ") mustprogress {"), claim).refuted)
    end)

    it("minds what has changed in memory", function()
      local in_memory = [[
define void @f() {
entry:
  %p = alloca i8
  store i8 0, ptr %p
  br label %loop
loop:
  %old = load i8, ptr %p
  %new = add i8 %old, 1
  store i8 %new, ptr %p
  %more = icmp ne i8 %new, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}]]
      local result = check(in_memory, reports.loop "backedge-taken count is i8 8", { inputs = 4 })
      assert.same({ {}, 1 }, { result.refuted, result.tested })
    end)
  end)

  it("passes pointers into one object", function()
    local walk = reports.COUNT_UP
      :gsub("i8 %%n%)", "ptr %%first, ptr %%n)")
      :gsub("phi i8 %[ 0", "phi ptr [ %%first")
      :gsub("add i8 %%i, 1", "getelementptr inbounds i8, ptr %%i, i64 1")
      :gsub("ne i8", "ne ptr")
    local result = check(walk, reports.loop "constant max backedge-taken count is i64 2")
    assert.same({ "a buffer", "%first + 3" }, arguments_of(result.refuted[1]))
  end)

  it("refutes an expression without a type only if it is false in every type", function()
    local nest = [[
define void @f() {
entry:
  br label %outer
outer:
  %o = phi i8 [ -2, %entry ], [ %o.next, %latch ]
  br label %loop
loop:
  %i = phi i8 [ 0, %outer ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %o
  br i1 %more, label %loop, label %latch
latch:
  %o.next = add i8 %o, 1
  %again = icmp ne i8 %o, 2
  br i1 %again, label %outer, label %done
done:
  ret void
}]]
    assert.same({}, check(nest, reports.loop "backedge-taken count is {-2,+,1}<%outer>").refuted)
    assert.equal(1, #check(nest, reports.loop "backedge-taken count is {-2,+,2}<%outer>").refuted)
  end)

  it("reads a report with CRLF and a byte-order mark", function()
    local report = "\u{FEFF}" .. reports.FALSE[1][2]:gsub("\n", "\r\n")
    assert.equal(1, #check(reports.COUNT_UP, report).refuted)
  end)

  it("finds each function in a report, whatever its name", function()
    local names, texts = { "@0", "@1", '@"0"', '@"a\\0Ab"', "@f" }, {}
    for index, name in ipairs(names) do
      texts[index] = ("define i8 %s(i8 %%n) {\n%%a = add i8 %%n, %d\nret i8 %%a\n}\n"):format(
        name,
        index
      )
    end
    local functions = assert(scev.read(table.concat(texts))):funcs()
    for index, f in ipairs(functions) do
      texts[index] = f:report()
    end
    for wrong in ipairs(functions) do
      local report = table.concat(texts):gsub(("(%d %%+ %%%%n)"):format(wrong), "9 + %%n")
      for index, f in ipairs(functions) do
        local result = assert(f:check { claims = report })
        assert.same({ 1, index == wrong and 1 or 0 }, { result.claims, #result.refuted })
      end
    end
  end)

  it("lists what it cannot read, by line", function()
    local texts = { "(%n +", "%absent", "{0,+,1}<%done>", "(zext i8 %n to i9)", "(1 - %n)" }
    for _, text in ipairs(texts) do
      local result = check(reports.COUNT_UP, reports.value("%i", "phi", text))
      assert.same({ 0, 3 }, { result.claims, result.unread[1].line })
    end
  end)

  it("refuses a report about other IR, and wrong options", function()
    local f = assert(scev.read(reports.COUNT_UP)):func "f"
    local result, message = f:check { claims = reports.value("%i", "add", "0") }
    assert.is_nil(result)
    assert.matches("line 2 of the report is about other IR", message)
    for name, value in pairs { inputs = 0, steps = 1.5, seed = "1", claims = 3, options = 1 } do
      assert.error_matches(function()
        f:check { [name] = value }
      end, "'" .. name .. "'")
    end
  end)
end)
