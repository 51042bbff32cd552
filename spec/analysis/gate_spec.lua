-- The gate: a count or a formula reads nothing that the program has not read. `code` runs each
-- function, with poison for the arguments that may be poison, and checks every claim.

local code = require "spec.analysis.support.code"

local STRIDE = [[
  br label %%loop
loop:
  %%i = phi i8 [ 0, %%entry ], [ %%next, %%latch ]
  %%stay = icmp ult i8 %%i, %%n
  br i1 %%stay, label %%latch, label %%exit
latch:
  %s
  %%next = add nuw i8 %%i, %%step
  br label %%loop
exit:]]

local function stride_count(step, latch)
  return code.body("i8 noundef %n, " .. step, STRIDE:format(latch or "")):loop("loop"):count()
end

describe("a count that reads a step", function()
  it("is published as it is where the step is never poison", function()
    assert.is_nil(
      code.rules(stride_count("i8 noundef range(i8 1, 9) %step"):derivation())["count.guard"]
    )
  end)

  it("is guarded by the first test where the step may be poison", function()
    local count = stride_count "i8 range(i8 1, 9) %step"
    code.assert_rule("count.guard", count:derivation())
    assert.equal(0, code.value(count.exact, { n = 0 }))
    assert.equal(4, code.value(count.exact, { n = 10, step = 3 }))
  end)

  it("is only a bound where a call may end the loop before the step is read", function()
    local count = stride_count("i8 range(i8 1, 9) %step", "call void @may_not_return()")
    assert.is_nil(count.exact)
    assert.equal("unknown.poison-step", count.obstacle.rule)
    assert.equal(10, code.value(count.symbolic_max, { n = 10, step = 1 }))
  end)
end)

describe("a test of a twin of the update", function()
  local TWIN = [[
    br label %%loop
  loop:
    %%k = phi i8 [ 0, %%entry ], [ %%k.next, %%latch ]
    %%x = phi i8 [ 1, %%entry ], [ %%x.next, %%latch ]
    %%done = icmp eq i8 %%k, %%m
    br i1 %%done, label %%exit, label %%latch
  latch:
    %%k.next = add i8 %%k, 1
    %%x.next = %s %s i8 %%x, %d
    %%twin = %s %s i8 %%x, %d
    %%stay = icmp ult i8 %%twin, %%n
    br i1 %%stay, label %%loop, label %%exit
  exit:]]

  for _, update in ipairs { { "mul", 3 }, { "shl", 1 }, { "mul", 5 } } do
    it(("relies on a flag only if both have it: %s %d"):format(update[1], update[2]), function()
      local function count(own, twins)
        local text = TWIN:format(update[1], own, update[2], update[1], twins, update[2])
        return code.body("i8 noundef %m, i8 noundef %n", text):loop("loop"):count()
      end
      -- The update's poison reaches the test one iteration later than the twin's.
      assert.is_true(count("nuw", "nuw").max.unsigned < count("nuw", "").max.unsigned)
      assert.equal(255, count("", "nuw").max.unsigned)
    end)
  end
end)

describe("a phi that trails another value", function()
  local TRAILING = [[
    br label %%outer
  outer:
    %%i = phi i8 [ 0, %%entry ], [ %%i.next, %%latch ]
    %%j = phi i8 [ 0, %%entry ], [ %%j.next, %%latch ]
    br label %%loop
  loop:
    %%k = phi i8 [ 0, %%outer ], [ %%k.next, %%loop ]
    %%k.next = add i8 %%k, 1
    %%stay = icmp ne i8 %%k, %%j
    br i1 %%stay, label %%loop, label %%latch
  latch:
    %%i.next = add i8 %%i, 1
    %%j.next = %s
    %%again = icmp ne i8 %%i, %%n
    br i1 %%again, label %%outer, label %%exit
  exit:]]

  for _, next in ipairs { "call i8 @llvm.umin.i8(i8 %i.next, i8 %s)", "mul i8 %i.next, %s" } do
    it("reads nothing but its start on the first iteration: " .. next, function()
      local f = code.body("i8 noundef %n, i8 %s", TRAILING:format(next))
      assert.is_not_nil(f:loop("loop"):count().exact)
      assert.equal(0, code.value(f:expr "j", { outer = 0 }))
    end)
  end
end)

describe("a tiled nest", function()
  it("has the count of its inner loop although the tile size may be poison", function()
    local f = code.body(
      "i8 noundef %n, i8 %tile",
      [[
      br label %outer
    outer:
      %t = phi i8 [ 0, %entry ], [ %t.next, %latch ]
      br label %loop
    loop:
      %i = phi i8 [ %t, %outer ], [ %i.next, %loop ]
      %i.next = add i8 %i, 1
      %stay = icmp ne i8 %i, %n
      br i1 %stay, label %loop, label %latch
    latch:
      %t.next = add i8 %t, %tile
      %again = icmp ult i8 %t, 20
      br i1 %again, label %outer, label %exit
    exit:]]
    )
    local count = f:loop("loop"):count().exact
    assert.equal(30, code.value(count, { n = 30, outer = 0 }))
    assert.equal(14, code.value(count, { n = 30, tile = 8, outer = 2 }))
  end)
end)

describe("a fact that rests on a value's not being poison", function()
  it("puts no flag on a wide difference whose operands were taken apart", function()
    local f = code.read [[
      define void @f(i4 noundef %a, i4 noundef %b, i4 noundef %d) {
      entry:
        br label %loop
      loop:
        %i = phi i4 [0, %entry], [%i1, %loop]
        %m = mul nsw i4 %i, %i
        %m1 = xor i4 %i, %b
        %m2 = mul nsw i4 %m1, %a
        %s = sub nsw i4 %m2, %d
        %w = sext i4 %s to i6
        %i1 = add i4 %i, 1
        %c = icmp ne i4 %i, 3
        br i1 %c, label %loop, label %done
      done:
        ret void
      }]]
    assert.is_nil(f:expr("w").flags.nsw or nil)
  end)

  it("bounds no formula that a twin without the flag shares", function()
    local f = code.read [[
      define void @f(i8 noundef %n) {
      entry:
        %g = icmp ugt i8 %n, 1
        br i1 %g, label %loop, label %join
      loop:
        %i = phi i8 [0, %entry], [%i1, %loop]
        %x = phi i8 [0, %entry], [%x1, %loop]
        %y = phi i8 [0, %entry], [%y1, %loop]
        %lt = icmp ult i8 %i, 2
        %s = select i1 %lt, i8 1, i8 50
        %x1 = add nsw i8 %x, %s
        %y1 = add i8 %y, %s
        %i1 = add nuw i8 %i, 1
        %c = icmp ult i8 %i1, %n
        br i1 %c, label %loop, label %join
      join:
        %px = phi i8 [0, %entry], [%x, %loop]
        %py = phi i8 [0, %entry], [%y, %loop]
        br label %l2
      l2:
        %k = phi i8 [0, %join], [%k1, %l2]
        %k1 = add i8 %k, 1
        %d = icmp slt i8 %k, %py
        br i1 %d, label %l2, label %done
      done:
        ret void
      }]]
    assert.equal(0, code.value(f:loop("l2"):count().exact, { n = 253 }))
  end)
end)

describe("an exit that is never taken under a predicate", function()
  it("keeps that predicate in the count of the loop", function()
    local f = code.read [[
      define void @f(i8 noundef %n, i8 noundef %m) {
      entry:
        br label %loop
      loop:
        %i = phi i8 [ 0, %entry ], [ %i1, %latch ]
        %j = phi i8 [ 2, %entry ], [ %j1, %latch ]
        %q = sdiv i8 %j, 4
        %w = icmp slt i8 %q, %n
        br i1 %w, label %latch, label %done
      latch:
        %i1 = add i8 %i, 1
        %j1 = add nsw i8 %j, -1
        %c = icmp ne i8 %i, %m
        br i1 %c, label %loop, label %done
      done:
        ret void
      }]]
    local count = f:loop("loop"):count { assume = true }
    assert.is_true(not count.exact or not code.value(count.predicate, { n = 0, m = 1 }))
  end)
end)

describe("a predicate that the caller gives", function()
  it("does not show that its symbols are not poison", function()
    local f = code.loop {
      arguments = "iN noundef %n, iN range(iN 1, 9) %step",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add nuw iN %i, %step
        %stay = icmp ult iN %i, %n]],
    }
    local count = f:loop("loop"):count { predicates = f:parse "(step umin n) ult 3" }
    assert.equal(0, code.value(count.exact, { n = 0 }))
  end)
end)
