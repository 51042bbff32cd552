-- What is only inferred, or is true of a part, must not pass for more. `code` runs every claim.

local code = require "spec.analysis.support.code"
local scev = require "scev"

describe("a guard that no branch tested", function()
  it("does not show that a phi is not poison", function()
    local f = code.body(
      "i1 %b, i8 %a, i8 %n, i8 %k",
      [[
      %sum = add nuw i8 %a, 100
      %high = lshr i8 %sum, 4
      %some = add i8 %high, 1
      %positive = icmp sgt i8 %k, 0
      br i1 %b, label %arm, label %join
    arm:
      br i1 %positive, label %join, label %exit
    join:
      %step = phi i8 [ %some, %entry ], [ %k, %arm ]
      br label %loop
    loop:
      %i = phi i8 [ 0, %join ], [ %next, %loop ]
      %next = add nuw i8 %i, %step
      %stay = icmp ult i8 %i, %n
      br i1 %stay, label %loop, label %exit
    exit:]]
    )
    assert.equal(0, code.value(f:loop("loop"):count().exact, { n = 0 }))
  end)

  it("does not show that a step is not poison, where only its direction is supposed", function()
    local f = code.body(
      "i8 %a, i8 %m",
      [[
      %sum = add nsw i8 %a, 100
      %step = xor i8 %sum, 5
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %latch ]
      %j = phi i8 [ 0, %entry ], [ %j.next, %latch ]
      %below = icmp slt i8 %i, 50
      br i1 %below, label %latch, label %exit
    latch:
      %next = add nsw i8 %i, %step
      %j.next = add i8 %j, 1
      %stay = icmp ne i8 %j, %m
      br i1 %stay, label %loop, label %exit
    exit:]]
    )
    assert.is_nil(f:loop("loop"):count().exact)
  end)

  it("does not bound the twin of a counter that has a flag", function()
    local f = code.body(
      "i4 %n, i1 %b",
      [[
      br label %outer
    outer:
      %i = phi i4 [ 0, %entry ], [ %i.next, %latch ]
      %j = phi i4 [ 0, %entry ], [ %j.next, %latch ]
      br i1 %b, label %join, label %test
    test:
      %small = icmp sge i4 %j, 0
      br i1 %small, label %join, label %exit
    join:
      %either = phi i4 [ %i, %outer ], [ %j, %test ]
      br label %inner
    inner:
      %k = phi i4 [ 0, %join ], [ %k.next, %inner ]
      %k.next = add i4 %k, 1
      %again = icmp ne i4 %k, %j
      br i1 %again, label %inner, label %latch
    latch:
      %i.next = add nsw i4 %i, 1
      %j.next = add i4 %j, 1
      %stay = icmp ne i4 %j, %n
      br i1 %stay, label %outer, label %exit
    exit:]]
    )
    assert.equal(15, code.value(f:loop("inner"):count().max, {}))
  end)
end)

describe("the flag of an update's last operation", function()
  it("does not keep an earlier sum from wrapping", function()
    local f = code.loop {
      arguments = "i1 %b, i8 %s",
      body = [[
        %x = phi i8 [ %s, %entry ], [ %next, %loop ]
        %near = add i8 %x, 10
        %far = add i8 %x, 12
        %chosen = select i1 %b, i8 %near, i8 %far
        %next = add nuw i8 %chosen, 1
        %stay = icmp ult i8 %x, 254]],
    }
    assert.is_nil(f:loop("loop"):count().max)
  end)

  it("does not keep an earlier shift from wrapping", function()
    local f = code.loop {
      arguments = "i8 %n, i8 %s",
      before = "%two = add i8 0, 2",
      body = [[
        %x = phi i8 [ %s, %entry ], [ %next, %loop ]
        %shifted = shl i8 %x, %two
        %next = add nuw i8 %shifted, %x
        %stay = icmp ult i8 %x, %n]],
    }
    assert.is_nil(f:loop("loop"):count().exact)
  end)
end)

describe("a count", function()
  it("sees the wrap in (x + 1) / 2 through an opaque shift", function()
    local f = code.loop {
      arguments = "i8 %s",
      before = "%one = add i8 0, 1",
      body = [[
        %x = phi i8 [ %s, %entry ], [ %next, %loop ]
        %successor = add i8 %x, 1
        %next = lshr i8 %successor, %one
        %stay = icmp ugt i8 %x, 1]],
    }
    assert.equal(1, code.value(f:loop("loop"):count().exact, { s = 255 }))
  end)

  it("reads no value that only one arm ahead of the loop defines", function()
    local f = code.body(
      "i1 %b, i8 %a",
      [[
      br i1 %b, label %arm, label %join
    arm:
      %frozen = freeze i8 %a
      %small = icmp ult i8 %frozen, 9
      br label %join
    join:
      %wanted = phi i1 [ %small, %arm ], [ false, %entry ]
      br label %loop
    loop:
      %i = phi i8 [ 0, %join ], [ %next, %loop ]
      %next = add i8 %i, 1
      %below = icmp ult i8 %i, 20
      %stay = and i1 %wanted, %below
      br i1 %stay, label %loop, label %exit
    exit:]]
    )
    assert.equal(20, code.value(f:loop("loop"):count().exact, { wanted = 1 }))
  end)

  it("has no symbolic bound where a narrow counter can never meet its bound", function()
    local f = code.body(
      "i4 %a, i4 %s, i4 %m",
      [[
      %step = shl nuw i4 %s, %s
      %bound = sext i4 %a to i8
      br label %loop
    loop:
      %i = phi i4 [ %a, %entry ], [ %next, %latch ]
      %k = phi i4 [ 0, %entry ], [ %k.next, %latch ]
      %k.next = add i4 %k, 1
      %short = icmp ne i4 %k, %m
      br i1 %short, label %latch, label %exit
    latch:
      %next = add i4 %i, %step
      %wide = zext i4 %i to i8
      %stay = icmp ne i8 %wide, %bound
      br i1 %stay, label %loop, label %exit
    exit:]]
    )
    assert.is_nil(f:loop("loop"):count().exits[2].symbolic_max)
  end)

  it(
    "does not read the second part of an `or` that another exit keeps from being reached",
    function()
      local f = code.body(
        "i3 %a, i3 %b",
        [[
      br label %loop
    loop:
      %i = phi i3 [ %a, %entry ], [ %next, %latch ]
      %small = icmp ule i3 %i, 2
      %wanted = icmp sge i3 %b, 0
      %either = select i1 %small, i1 true, i1 %wanted
      br i1 %either, label %latch, label %exit
    latch:
      %next = add i3 %i, 1
      %stay = icmp sge i3 %next, 2
      br i1 %stay, label %loop, label %exit
    exit:]]
      )
      assert.is_nil(f:loop("loop"):count().exact)
    end
  )

  it("is unknown for a variable that is compared with undef", function()
    local module = assert(scev.read [[
      define void @f(i8 %s) {
      entry:
        br label %loop
      loop:
        %x = phi i8 [ %s, %entry ], [ %next, %loop ]
        %next = mul i8 %x, %x
        %stay = icmp ult i8 %next, undef
        br i1 %stay, label %loop, label %exit
      exit:
        ret void
      }]])
    assert.is_nil(module:func("f"):loop("loop"):count().max)
  end)

  it("takes no bound from the end of a type that is too wide for the prover", function()
    local f = code.loop {
      arguments = "i128 %n, i128 %k",
      before = [[
        %sum = add nuw i128 %n, 5
        %quotient = lshr i128 %n, 61
        %enter = icmp ugt i128 %sum, %k]],
      body = [[
        %i = phi i128 [ 0, %entry ], [ %next, %loop ]
        %next = add i128 %i, 1
        %stay = icmp ne i128 %i, %quotient]],
    }
    assert.equal("147573952589676412927", tostring(f:loop("loop"):count().max)) -- 2^67 - 1
  end)
end)

describe("a proof", function()
  it("ends on connectives that are shared sixteen levels deep", function()
    local ctx = scev.context()
    local a, b = ctx:symbol("a", "i32"), ctx:symbol("b", "i32")
    local level = { a:eq(1) }
    for depth = 1, 16 do
      local above = {}
      for index = 1, 8 do
        local parts = { b:eq(depth * 100 + index), table.unpack(level) }
        above[index] = depth % 2 == 0 and ctx:any(parts) or ctx:any_seq(parts)
      end
      level = above
    end
    assert.is_nil(ctx:assume({}):prove(level[1]))
    assert.is_true(ctx:assume(a:eq(1)):prove(level[1]))
  end)
end)
