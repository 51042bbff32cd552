-- What a type-based tag says of one load is not said of another.

local support = require "spec.memory.support"

describe("a counter in memory with a tagged and an untagged load", function()
  it("starts from what the untagged load reads", function()
    local f = support.func([[
      define void @f(ptr %cell, ptr %other, ptr %out, i8 noundef %start, i8 noundef %n) {
      entry:
        store i8 %start, ptr %cell
        store i8 10, ptr %other, !tbaa !12
        br label %loop
      loop:
        %untagged = load i8, ptr %cell
        %more = icmp ne i8 %untagged, 10
        br i1 %more, label %latch, label %exit
      latch:
        store i8 7, ptr %out
        %tagged = load i8, ptr %cell, !tbaa !11
        %next = add i8 %tagged, 1
        store i8 %next, ptr %cell
        %again = icmp ne i8 %tagged, %n
        br i1 %again, label %loop, label %exit
      exit:
        ret void
      }
    ]] .. support.TAGS)
    local first = f:loop("loop"):count({ assume = true }).exits[1]
    assert.not_equal("(10 + (-1 * %start))", tostring(first.exact))
    support.confirm(f)
  end)
end)
