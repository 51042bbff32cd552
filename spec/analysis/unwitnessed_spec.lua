-- Rules about variables must not rest on the flag of a value that the run has not read. In each
-- function %p would be poison after it wraps, and %t is its twin without the flag. `code.body` runs
-- the function against all claims.

local code = require "spec.analysis.support.code"

describe("a flag that has no witness", function()
  it("does not bound the step of a twin of the next value", function()
    local f = code.body(
      "i5 noundef %n",
      [[
      br label %loop
    loop:
      %x = phi i5 [ 0, %entry ], [ %x.next, %latch ]
      %p = phi i5 [ 30, %entry ], [ %p.next, %latch ]
      %t = phi i5 [ 30, %entry ], [ %t.next, %latch ]
      %more = icmp ne i5 %t, %n
      br i1 %more, label %latch, label %done
    latch:
      %flagged = udiv i5 %p, 15
      %plain = udiv i5 %t, 15
      %x.next = add i5 %x, %flagged
      %twin = add i5 %x, %plain
      %p.next = add nuw i5 %p, 1
      %t.next = add i5 %t, 1
      %below = icmp ult i5 %twin, 6
      br i1 %below, label %loop, label %done
    done:]]
    )
    assert.is_true(f:loop("loop"):count().max.unsigned >= 3)
  end)

  it("does not shrink the gap that a twin of the next value leaves", function()
    local f = code.body(
      "i5 noundef %n, i5 noundef %a",
      [[
      br label %loop
    loop:
      %x = phi i5 [ 0, %entry ], [ %x.next, %latch ]
      %t = phi i5 [ 0, %entry ], [ %t.next, %latch ]
      %more = icmp ne i5 %t, %n
      br i1 %more, label %latch, label %done
    latch:
      %late = icmp eq i5 %t, 2
      %chosen = select i1 %late, i5 %a, i5 1
      %step = call i5 @llvm.umax.i5(i5 %chosen, i5 1)
      %x.next = add nuw i5 %x, %step
      %twin = add i5 %x, %step
      %t.next = add i5 %t, 1
      %below = icmp ult i5 %twin, 3
      br i1 %below, label %loop, label %done
    done:]]
    )
    assert.is_true(f:loop("loop"):count().max.unsigned >= 3)
  end)

  it("does not show that a digit starts below its modulus", function()
    local f = code.body(
      "",
      [[
      br label %outer
    outer:
      %p = phi i8 [ 125, %entry ], [ %p.next, %latch ]
      %round = phi i8 [ 0, %entry ], [ %round.next, %latch ]
      br label %inner
    inner:
      %i = phi i8 [ 0, %outer ], [ %i.next, %inner ]
      %digit = phi i8 [ %p, %outer ], [ %digit.next, %inner ]
      %x = phi i8 [ 0, %outer ], [ %x.next, %inner ]
      %up = add i8 %digit, 1
      %carries = icmp eq i8 %up, 129
      %digit.next = select i1 %carries, i8 0, i8 %up
      %carry = zext i1 %carries to i8
      %x.next = add i8 %x, %carry
      %i.next = add i8 %i, 1
      %again = icmp ult i8 %i, 2
      br i1 %again, label %inner, label %latch
    latch:
      %p.next = add nsw i8 %p, 1
      %round.next = add i8 %round, 1
      %more = icmp ult i8 %round, 9
      br i1 %more, label %outer, label %done
    done:]]
    )
    assert.equal("symbol", f:expr("x").kind)
  end)

  it("does not simplify the join after a guarded loop", function()
    local f = code.body(
      "i3 noundef %n, i3 noundef %s, i3 noundef %low, i3 noundef %m",
      [[
      %ordered = icmp ule i3 %low, %s
      br i1 %ordered, label %outer, label %done
    outer:
      %p = phi i3 [ %s, %entry ], [ %p.next, %join ]
      %t = phi i3 [ %s, %entry ], [ %t.next, %join ]
      %skipped = call i3 @llvm.umax.i3(i3 %p, i3 %low)
      %enter = icmp ne i3 %n, 0
      br i1 %enter, label %inner, label %join
    inner:
      %i = phi i3 [ 0, %outer ], [ %i.next, %inner ]
      %x = phi i3 [ %t, %outer ], [ %x.next, %inner ]
      %x.next = add i3 %x, 1
      %i.next = add i3 %i, 1
      %again = icmp ne i3 %i.next, %n
      br i1 %again, label %inner, label %join
    join:
      %r = phi i3 [ %skipped, %outer ], [ %x.next, %inner ]
      %p.next = add nuw i3 %p, 1
      %t.next = add i3 %t, 1
      %more = icmp ne i3 %t, %m
      br i1 %more, label %outer, label %done
    done:]]
    )
    assert.equal("symbol", f:expr("r").kind)
  end)

  it("does not reach a twin through a variable that stays behind a counter", function()
    local f = code.body(
      "i8 noundef %n, i8 noundef %bits",
      [[
      br label %outer
    outer:
      %p = phi i8 [ 254, %entry ], [ %p.next, %outer.latch ]
      %t = phi i8 [ 254, %entry ], [ %t.next, %outer.latch ]
      %flagged = udiv i8 %p, 3
      %plain = udiv i8 %t, 3
      br label %middle
    middle:
      %x = phi i8 [ %flagged, %outer ], [ %x.next, %middle.latch ]
      %j = phi i8 [ %plain, %outer ], [ %j.next, %middle.latch ]
      %m = phi i8 [ 0, %outer ], [ %m.next, %middle.latch ]
      br label %inner
    inner:
      %k = phi i8 [ 0, %middle ], [ %k.next, %inner ]
      %k.next = add i8 %k, 1
      %below = icmp ult i8 %k.next, %j
      br i1 %below, label %inner, label %middle.latch
    middle.latch:
      %mixed = xor i8 %bits, %m
      %gain = and i8 %mixed, 1
      %x.next = add i8 %x, %gain
      %j.next = add i8 %j, 1
      %m.next = add i8 %m, 1
      %again = icmp ult i8 %m.next, 3
      br i1 %again, label %middle, label %outer.latch
    outer.latch:
      %p.next = add nuw i8 %p, 1
      %t.next = add i8 %t, 1
      %more = icmp ne i8 %t, %n
      br i1 %more, label %outer, label %done
    done:]]
    )
    assert.equal(0, f:loop("inner"):count().exact:evaluate { outer = 2, middle = 0 })
  end)
end)

describe("a scan for a bit that is skipped outside the word", function()
  it("is not taken to be endless", function()
    local f = code.body(
      "i8 noundef %x",
      [[
      br label %loop
    loop:
      %i = phi i8 [ 10, %entry ], [ %i.next, %latch ]
      %inside = icmp ult i8 %i, 8
      br i1 %inside, label %test, label %latch
    test:
      %moved = lshr i8 %x, %i
      %set = trunc i8 %moved to i1
      br i1 %set, label %done, label %latch
    latch:
      %i.next = add i8 %i, -1
      br label %loop
    done:]]
    )
    assert.is_false(f:loop("loop"):count().never)
  end)
end)
