local generator = require "spec.check.generator"
local reports = require "spec.check.reports"
local scev = require "scev"
local shell = require "spec.support.shell"

-- The instrumented @f, with a check that the interpreter can run: it traps where one fails.
local function instrumented(text, report)
  local result = assert(assert(scev.read(text)):instrument { claims = report })
  local trapping = [[
define internal void @scev.check(i32 %number, i1 noundef %applies, i1 %holds) {
  br i1 %applies, label %test, label %done
test:
  br i1 %holds, label %done, label %fail
fail:
  call void @llvm.trap()
  unreachable
done:
  ret void
}
]]
  local first = result:find("define internal void @scev.check", 1, true)
  return assert(scev.read(result:sub(1, first - 1) .. trapping)):func "f"
end

local function outcome(f, ...)
  return f:run_with({ calls = true, trace = false }, ...).outcome
end

describe("module:instrument", function()
  for _, case in ipairs(reports.FALSE) do
    local _, report, least = table.unpack(case)
    it("fails " .. report:match "([^\n]*)\n$", function()
      assert.equal("exited", outcome(instrumented(reports.COUNT_UP, report), least))
    end)
  end

  it("checks recurrences of every degree with code in proportion to their number", function()
    local function sums(count)
      local phis, additions = {}, {}
      for n = 1, count do
        phis[n] = ("%%v%d = phi i8 [ 0, %%entry ], [ %%s%d, %%loop ]"):format(n, n)
        additions[n] = ("%%s%d = add i8 %%v%d, %s"):format(n, n, n > 1 and "%v" .. n - 1 or "1")
      end
      local text = "define void @f(i8 %%n) {\nentry: br label %%loop\nloop: %s\n%s\n"
        .. "%%more = icmp ne i8 %%v1, %%n\nbr i1 %%more, label %%loop, label %%end\nend: ret void }"
      return text:format(table.concat(phis, "\n"), table.concat(additions, "\n"))
    end
    local function lines(count)
      return select(2, assert(scev.read(sums(count))):instrument():gsub("\n", ""))
    end
    assert.is_true(lines(100) < 12 * lines(10))
    assert.equal("returned", outcome(instrumented(sums(40)), 100))
  end)

  it("fails no true claim", function()
    for _, report in ipairs(reports.TRUE) do
      local f = instrumented(reports.COUNT_UP, report)
      for _, n in ipairs { 0, 1, 7, 127, -128, -1 } do
        assert.equal("returned", outcome(f, n))
      end
    end
  end)

  describe("on a loop that is claimed to be parallel", function()
    local instrument = require "scev.check.instrument"
    local SHIFT = [[
define void @f(ptr %a, i64 %read, i64 %write) {
entry:
  br label %outer
outer:
  %again = phi i1 [ true, %entry ], [ false, %latch ]
  br label %loop
loop:
  %i = phi i64 [ 0, %outer ], [ %next, %loop ]
  %from.index = mul i64 %i, %read
  %from = getelementptr i8, ptr %a, i64 %from.index
  %x = load i16, ptr %from, align 1
  %to.index = mul i64 %i, %write
  %to = getelementptr i8, ptr %a, i64 %to.index
  store i16 %x, ptr %to, align 1
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 3
  br i1 %more, label %loop, label %latch
latch:
  br i1 %again, label %outer, label %done
done:
  ret void
}]]
    local function outcomes(condition)
      local original = instrument.is_parallel
      function instrument.is_parallel(loop)
        local is_inner = loop.depth == 2
        return is_inner and not condition, is_inner and condition and loop.context:parse(condition)
      end
      local f, results = instrumented(SHIFT), {}
      instrument.is_parallel = original
      for index, strides in ipairs { { 2, 2 }, { 1, 1 }, { 4, 2 }, { 2, 4 } } do
        results[index] = outcome(f, ("x"):rep(20), table.unpack(strides))
      end
      return table.concat(results, " ")
    end

    it("fails where two iterations share a byte that one writes", function()
      assert.equal("returned exited exited exited", outcomes())
    end)

    it("tests only where the predicate holds", function()
      assert.equal("returned exited returned returned", outcomes "%read eq %write")
    end)
  end)

  it("follows poison, and tests nothing of it", function()
    for instruction, n in pairs {
      ["add nsw i8 %n, 1"] = 127,
      ["sub nuw i8 %n, 1"] = 0,
      ["mul nuw i8 %n, 3"] = 86,
      ["shl nsw i8 %n, 1"] = 64,
      ["lshr i8 1, %n"] = 8,
      ["lshr exact i8 -128, %n"] = 9,
      ["shl nuw i8 1, %n"] = 17,
      ["ashr exact i8 %n, 1"] = 3,
      ["udiv exact i8 %n, 2"] = 3,
      ["or disjoint i8 %n, 1"] = 3,
      ["call i8 @llvm.abs.i8(i8 %n, i1 true)"] = -128,
    } do
      local text = ("define void @f(i8 %%n) {\n%%x = %s\n%%y = xor i8 %%x, 1\nret void\n}"):format(
        instruction
      )
      local f = instrumented(text, reports.value("%y", "xor", "%y U: empty-set S: empty-set"))
      assert.same({ "returned", "exited" }, { outcome(f, n), outcome(f, 2) }, instruction)
    end
  end)

  it("adds no failure and no undefined behaviour to random loops", function()
    local compared = 0
    for seed = 1, 120 do
      local text = generator.from_seed(seed)
      local plain, checked = assert(scev.read(text)):func "f", instrumented(text)
      for round = 1, 6 do
        local arguments = {}
        for index, argument in ipairs(plain:arguments()) do
          arguments[index] = argument.type == "ptr" and ("\1"):rep(64)
            or (seed + round * index) % 8 - 3
        end
        local run =
          plain:run_with({ calls = true, steps = 2000, trace = false }, table.unpack(arguments))
        -- What the interpreter makes up, for a frozen poison or a call, is not the same in both.
        local makes_up = text:find "freeze" or text:find "i8 @%l+%(%)" or text:find "@strlen"
        if run.outcome == "returned" and not makes_up then
          compared = compared + 1
          assert.equal("returned", outcome(checked, table.unpack(arguments)), "seed " .. seed)
        end
      end
    end
    assert.is_true(compared > 250)
  end)

  it("instruments its own output", function()
    local once = assert(scev.read(reports.COUNT_UP)):instrument()
    local twice, counts = assert(scev.read(once)):instrument { summary = true }
    assert.is_truthy(scev.read(twice))
    assert.is_true(counts.placed > 0 and counts.placed <= counts.claims)
  end)
end)

describe("a program from scev instrument", function()
  local MAIN = "define i32 @main() {\n  call void @f(i8 -1)\n  ret i32 0\n}\n"

  local function run(options, report)
    local folder <close> = shell.folder()
    shell.write(folder.path .. "/up.ll", reports.COUNT_UP .. MAIN)
    local build = "cd %s && scev instrument %s up.ll >checked.ll && clang-22 -w -O2 checked.ll"
    shell.output(build:format(folder.path, options), report)
    return shell.run("ulimit -c 0; " .. folder.path .. "/a.out; exit $?")
  end

  local it_with_clang = shell.has "clang-22" and it or pending

  it_with_clang("says how many claims ran", function()
    local result = run "--summary"
    assert.equal(0, result.status)
    assert.matches(
      "^scev: up.ll: (%d+) of %1 claims ran, in %d+ checks; 0 failed\n$",
      result.stderr
    )
  end)

  it_with_clang("names a failed claim once, and aborts unless told not to", function()
    local message = "scev: up.ll: failed check: @f: %i is {0,+,1}<nsw><%loop>\n"
    local aborted = run("--claims -", reports.FALSE[2][2])
    local finished = run("--keep-going --claims -", reports.FALSE[2][2])
    assert.same({ 134, message }, { aborted.status, aborted.stderr:match "^.-\n" })
    assert.same({ 0, message }, { finished.status, finished.stderr })
  end)
end)
