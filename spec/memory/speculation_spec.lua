-- A load that the analysis has added need not run, and so shows nothing of its address.

local support = require "spec.memory.support"

describe("a load that is moved out of an inner loop", function()
  it("does not keep the outer loop's pointer from wrapping", function()
    local f = support.func [[
      define void @f(i8 noundef %address, i1 noundef %reads) {
      entry:
        %wide = sext i8 %address to i64
        %first = inttoptr i64 %wide to ptr
        br label %outer
      outer:
        %flagged = phi ptr [ %first, %entry ], [ %flagged.next, %latch ]
        %plain = phi ptr [ %first, %entry ], [ %plain.next, %latch ]
        %k = phi i8 [ 0, %entry ], [ %k.next, %latch ]
        br label %inner
      inner:
        br i1 %reads, label %body, label %latch
      body:
        %word = load i64, ptr %flagged
        %zero = icmp eq i64 %word, 0
        br i1 %zero, label %inner, label %latch
      latch:
        %flagged.next = getelementptr inbounds i8, ptr %flagged, i64 8
        %plain.next = getelementptr i8, ptr %plain, i64 8
        %k.next = add i8 %k, 1
        %more = icmp ne i8 %k, 3
        br i1 %more, label %outer, label %exit
      exit:
        ret void
      }]]
    assert.is_nil(tostring(f:expr "plain.next"):find "<nuw>")
    assert.same({}, f:check({ budget = 300000 }).refuted)
  end)
end)
