-- A test that some iterations skip is no witness on those. `code` checks every claim against runs.

local code = require "spec.analysis.support.code"

describe("a loop whose test is skipped on some iterations", function()
  it("may end although a scan has left its word meanwhile", function()
    local f = code.read [[
      define void @f(i8 noundef %x, i8 noundef %n) {
      entry:
        br label %loop
      loop:
        %i = phi i8 [ 0, %entry ], [ %i1, %latch ]
        %p = phi i8 [ 3, %entry ], [ %p1, %latch ]
        %w = icmp ult i8 %i, 253
        br i1 %w, label %latch, label %test
      test:
        %s = lshr i8 1, %p
        %b = trunc i8 %s to i1
        br i1 %b, label %third, label %latch
      third:
        %c = icmp ult i8 %i, %n
        br i1 %c, label %latch, label %done
      latch:
        %i1 = add i8 %i, 1
        %p1 = add i8 %p, 1
        br label %loop
      done:
        ret void
      }]]
    assert.is_false(f:loop("loop"):count().never)
  end)

  it("may end although a flag of the unread start would keep the test true", function()
    local f = code.read [[
      define void @f(i8 noundef %b) {
      entry:
        br label %outer
      outer:
        %o = phi i8 [ 0, %entry ], [ %o1, %next ]
        %s = phi i8 [ 120, %entry ], [ %s1, %next ]
        %j = phi i8 [ 120, %entry ], [ %j1, %next ]
        %a = add i8 %j, -1
        %u = call i8 @llvm.smax.i8(i8 %j, i8 %b)
        %last = icmp eq i8 %o, 8
        br i1 %last, label %loop, label %next
      loop:
        %i = phi i8 [ 0, %outer ], [ %i1, %latch ]
        %x = phi i8 [ %s, %outer ], [ %u, %latch ]
        %w = icmp eq i8 %i, 0
        br i1 %w, label %latch, label %test
      test:
        %c = icmp sgt i8 %x, %a
        br i1 %c, label %latch, label %next
      latch:
        %i1 = add i8 %i, 1
        br label %loop
      next:
        %o1 = add i8 %o, 1
        %s1 = add nsw i8 %s, 1
        %j1 = add i8 %j, 1
        %oc = icmp ult i8 %o, 20
        br i1 %oc, label %outer, label %done
      done:
        ret void
      }]]
    assert.is_false(f:loop("loop"):count().never)
  end)
end)

describe("a scan that is skipped until it enters its word", function()
  for _, test in ipairs { "!((16u >> k) & 1)", "(15u >> k) & 1" } do
    it("is not counted from its start: " .. test, function()
      local f =
        code.c(("int f(void) { int k = -2; while (k < 0 || %s) k++; return k; }"):format(test))
      local most = f:loops()[1]:count().max
      assert.is_true(not most or most.unsigned >= 6)
    end)
  end
end)
