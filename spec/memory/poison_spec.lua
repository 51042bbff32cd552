-- Two reads are one only if no flag can make the earlier one poison and leave the later one alone.

local scev = require "scev"
local support = require "spec.memory.support"

describe("a value that a flag may make poison", function()
  local function calls(first, parameter)
    local f = support.loop {
      module = ("define i8 @g(i8 %s %%x) {\n%%r = and i8 %%x, 7\nret i8 %%r\n}"):format(parameter),
      arguments = "i8 noundef %x",
      entry = ("%%p = add %s i8 %%x, 1\n%%a = call i8 @g(i8 %%p)\n"):format(first)
        .. "%q = add i8 %x, 1\n%n = call i8 @g(i8 %q)",
      bound = "",
    }
    return tostring(f:expr "n")
  end

  it("gives no call's result to a later call, unless passing it is undefined", function()
    assert.same({ "%a", "%n", "%a" }, { calls("", ""), calls("nsw", ""), calls("nsw", "noundef") })
  end)

  it("is not the address of a load that is moved before its loop", function()
    local f = assert(scev.read [[
    @table = global [2 x i8] [i8 2, i8 3]
    define void @f(i8 noundef range(i8 -1, 0) %x, i1 noundef %c) {
    entry:
      %flagged = add nuw i8 %x, 1
      %plain = add i8 %x, 1
      %a = getelementptr i8, ptr @table, i8 %flagged
      %b = getelementptr i8, ptr @table, i8 %plain
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %latch ]
      br i1 %c, label %sometimes, label %latch
    sometimes:
      %first = load i8, ptr %a
      br label %latch
    latch:
      %n = load i8, ptr %b
      %next = add i8 %i, 1
      %more = icmp ne i8 %i, %n
      br i1 %more, label %loop, label %exit
    exit:
      ret void
    }]]):func "f"
    local read = f:loop("loop"):count().exact.definition
    assert.is_nil(tostring(f:operand(read, 1)):find "flagged")
    assert.not_equal("%a", read.operands[1])
    assert.same({}, f:check({ budget = 5000 }).refuted)
  end)
end)
