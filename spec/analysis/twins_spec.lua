-- A flag of one counter says nothing of its twin, nor of what a first iteration does not read.
-- `code` runs every claim.

local code = require "spec.analysis.support.code"

-- %i and %j both count the outer loop from 0 to %n, but %i is poison from 8 on.
local function inside_twins(body)
  local text = [[
      br label %outer
    outer:
      %i = phi i4 [ 0, %entry ], [ %i.next, %latch ]
      %j = phi i4 [ 0, %entry ], [ %j.next, %latch ]
      br label %loop
    loop:
      BODY
    latch:
      %i.next = add nsw i4 %i, 1
      %j.next = add i4 %j, 1
      %again = icmp ne i4 %j, %n
      br i1 %again, label %outer, label %exit
    exit:]]
  return code.body("i4 %n, i1 %b", (text:gsub("BODY", { BODY = body })))
end

local function maximum(f, loop)
  return code.value(f:loop(loop):count().max, {})
end

describe("a counter's own flag", function()
  it("does not simplify the other side of a select", function()
    local f = inside_twins [[
      %k = phi i4 [ 0, %outer ], [ %k.next, %loop ]
      %k.next = add i4 %k, 1
      %from.i = call i4 @llvm.smax.i4(i4 %i, i4 3)
      %from.j = call i4 @llvm.smax.i4(i4 %j, i4 -1)
      %bound = select i1 %b, i4 %from.i, i4 %from.j
      %stay = icmp ne i4 %k, %bound
      br i1 %stay, label %loop, label %latch]]
    assert.equal(15, maximum(f, "loop"))
  end)

  it("bounds nothing from a part of a condition that may be skipped", function()
    local f = inside_twins [[
      %k = phi i4 [ 0, %outer ], [ %k.next, %loop ]
      %k.next = add i4 %k, 1
      %large = icmp sgt i4 %i, 2
      %leave = select i1 %b, i1 %large, i1 false
      %remain = xor i1 %leave, true
      %short = icmp ne i4 %k, %j
      %stay = and i1 %remain, %short
      br i1 %stay, label %loop, label %latch]]
    assert.equal(15, maximum(f, "loop"))
  end)

  it("bounds nothing from an exit that may never be reached", function()
    local f = inside_twins [[
      %k = phi i4 [ 0, %outer ], [ %k.next, %back ]
      %k.next = add i4 %k, 1
      %last = icmp eq i4 %k, 15
      br i1 %last, label %side, label %back
    side:
      %above = icmp sgt i4 %i, %n
      br i1 %above, label %back, label %latch
    back:
      %stay = icmp ne i4 %k, %j
      br i1 %stay, label %loop, label %latch]]
    assert.equal(15, maximum(f, "loop"))
  end)

  it("bounds nothing as the start of a rising variable", function()
    local f = inside_twins [[
      %turn = phi i4 [ 0, %outer ], [ %turn.next, %back ]
      %v = phi i4 [ %i, %outer ], [ %v.next, %back ]
      br label %inner
    inner:
      %k = phi i4 [ 0, %loop ], [ %k.next, %inner ]
      %k.next = add i4 %k, 1
      %short = icmp ne i4 %k, %j
      br i1 %short, label %inner, label %back
    back:
      %coin = freeze i1 %b
      %gain = zext i1 %coin to i4
      %v.next = add i4 %v, %gain
      %turn.next = add i4 %turn, 1
      %stay = icmp ult i4 %turn, 1
      br i1 %stay, label %loop, label %latch]]
    assert.equal(15, maximum(f, "inner"))
  end)

  it("is no part of a closed form whose first value does not read it", function()
    local f = inside_twins [[
      %x = phi i4 [ 1, %outer ], [ %x.next, %back ]
      %stay = icmp slt i4 %x, %j
      br i1 %stay, label %back, label %latch
    back:
      %x.next = mul i4 %x, %i
      br label %loop]]
    assert.matches("{1,*,{0,+,1}<nuw><%outer>}<%loop>", f:report { extended = true }, 1, true)
  end)
end)

describe("a test", function()
  it("of a recurrence does not show that its step is not poison", function()
    local f = code.body(
      "i8 %a, i8 %n, i8 %m",
      [[
      %sum = add nuw i8 %a, 100
      %high = lshr i8 %sum, 4
      %step = or i8 %high, 1
      br label %outer
    outer:
      %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
      %below = icmp ult i8 %i, %m
      br i1 %below, label %loop, label %exit
    loop:
      %k = phi i8 [ 0, %outer ], [ %k.next, %loop ]
      %k.next = add nuw i8 %k, %step
      %stay = icmp ult i8 %k, %n
      br i1 %stay, label %loop, label %latch
    latch:
      %i.next = add i8 %i, %step
      %done = icmp eq i8 %n, 0
      br i1 %done, label %exit, label %outer
    exit:]]
    )
    assert.equal(0, code.value(f:loop("loop"):count().exact, { n = 0 }))
  end)

  it("that may be skipped does not keep the twin of its product from wrapping", function()
    local f = code.loop {
      arguments = "i8 %m",
      body = [[
        %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
        %x = phi i8 [ 1, %entry ], [ %x.next, %loop ]
        %i.next = add nuw i8 %i, 1
        %x.next = mul i8 %x, 3
        %twin = mul nuw i8 %x, 3
        %early = icmp ult i8 %i, %m
        %small = icmp ult i8 %twin, 100
        %stay = select i1 %early, i1 true, i1 %small]],
    }
    assert.is_nil(f:loop("loop"):count().exact)
  end)
end)

describe("the flag of a start that an update may leave behind", function()
  it("is no part of a fixed point", function()
    local f = inside_twins [[
      %k = phi i4 [ 0, %outer ], [ %k.next, %loop ]
      %x = phi i4 [ %i, %outer ], [ %x.next, %loop ]
      %k.next = add i4 %k, 1
      %first = icmp eq i4 %k, 0
      %x.next = select i1 %first, i4 %j, i4 %x
      %stay = icmp ne i4 %k, 3
      br i1 %stay, label %loop, label %latch]]
    assert.equal(3, maximum(f, "loop"))
  end)

  it("does not narrow the gap between two next values", function()
    local f = code.read [[
      define void @f(i8 noundef range(i8 0, 2) %mask) {
      entry:
        br label %outer
      outer:
        %round = phi i8 [ 0, %entry ], [ %round.next, %latch ]
        %from = phi i8 [ 100, %entry ], [ %from.next, %latch ]
        %to = phi i8 [ 101, %entry ], [ %to.next, %latch ]
        br label %loop
      loop:
        %k = phi i8 [ 0, %outer ], [ %k.next, %loop ]
        %low = phi i8 [ %from, %outer ], [ %low.next, %loop ]
        %high = phi i8 [ %to, %outer ], [ %high.next, %loop ]
        %k.next = add i8 %k, 1
        %mixed = xor i8 %k, %mask
        %falls = icmp ne i8 %mixed, 0
        %lower = add i8 %high, -1
        %higher = add i8 %low, 1
        %high.next = select i1 %falls, i8 %lower, i8 %low
        %low.next = select i1 %falls, i8 %low, i8 %higher
        %stay = icmp ult i8 %low.next, %high.next
        br i1 %stay, label %loop, label %latch
      latch:
        %round.next = add i8 %round, 1
        %from.next = add i8 %from, 31
        %to.next = add nuw i8 %to, 31
        %again = icmp ult i8 %round, 5
        br i1 %again, label %outer, label %exit
      exit:
        ret void
      }]]
    local max = f:loop("loop"):count().max
    assert.is_true(not max or code.value(max, {}) >= 255)
  end)
end)

describe("the flag in a choice that a sequence may skip", function()
  it("does not decide the bound of the test", function()
    local f = code.read [[
      define void @f(i1 noundef %b) {
      entry:
        br label %outer
      outer:
        %i = phi i8 [ 251, %entry ], [ %i.next, %latch ]
        %j = phi i8 [ 251, %entry ], [ %j.next, %latch ]
        br label %loop
      loop:
        %k = phi i8 [ 0, %outer ], [ %k.next, %loop ]
        %k.next = add i8 %k, 1
        %short = icmp ult i8 %k, %i
        %both = select i1 %b, i1 %short, i1 false
        %extra = zext i1 %both to i8
        %sum = add i8 %k, %extra
        %bound = call i8 @llvm.umin.i8(i8 %j, i8 20)
        %stay = icmp ult i8 %sum, %bound
        br i1 %stay, label %loop, label %latch
      latch:
        %i.next = add nuw i8 %i, 1
        %j.next = add i8 %j, 1
        %again = icmp ne i8 %j, 2
        br i1 %again, label %outer, label %exit
      exit:
        ret void
      }]]
    local exact = f:loop("loop"):count().exact
    assert.is_true(not exact or tostring(exact):find("%outer", 1, true) ~= nil)
  end)

  it("does not keep a twin from wrapping", function()
    local f = code.loop {
      arguments = "i1 noundef %b, i8 noundef %n",
      body = [[
        %i = phi i8 [ 120, %entry ], [ %i.next, %loop ]
        %j = phi i8 [ 120, %entry ], [ %j.next, %loop ]
        %i.next = add nsw i8 %i, 1
        %j.next = add i8 %j, 1
        %short = icmp slt i8 %i, %n
        %both = select i1 %b, i1 %short, i1 false
        %bound = zext i1 %both to i8
        %stay = icmp sge i8 %j, %bound]],
    }
    assert.is_false(f:loop("loop"):count().never)
  end)
end)

describe("the flag of an update that the first iteration has not computed", function()
  local function assert_first_is_apart(body)
    local f = inside_twins(([[
      %k = phi i4 [ 0, %outer ], [ %k.next, %loop ]
      BODY
      %k.next = add i4 %k, 1
      %x.next = call i4 @llvm.smax.i4(i4 %y, i4 %k.next)
      %stay = icmp ne i4 %k, 3
      br i1 %stay, label %loop, label %latch]]):gsub("BODY", { BODY = body }))
    assert.equal("select", f:expr("x").kind)
  end

  it("does not make a phi follow that update from its start", function()
    assert_first_is_apart [[
      %x = phi i4 [ %j, %outer ], [ %x.next, %loop ]
      %y = add i4 %i, 0]]
  end)

  it("does not do so through the formula of another phi", function()
    assert_first_is_apart [[
      %x = phi i4 [ %j, %outer ], [ %x.next, %loop ]
      %y = phi i4 [ %i, %outer ], [ %y.next, %loop ]
      %y.next = call i4 @llvm.umax.i4(i4 %y, i4 %j)]]
  end)
end)

-- %i starts at -6, and is poison in the last four of ten rounds.
local function inside_wrapping(type, arguments, body)
  local text = [[
      br label %outer
    outer:
      %round = phi i8 [ 0, %entry ], [ %round.next, %latch ]
      %i = phi TYPE [ -6, %entry ], [ %i.next, %latch ]
      br label %loop
    loop:
      BODY
    latch:
      %round.next = add i8 %round, 1
      %i.next = add nuw TYPE %i, 1
      %again = icmp ne i8 %round, 9
      br i1 %again, label %outer, label %exit
    exit:]]
  return code.body(arguments, (text:gsub("%u%u%u%u", { TYPE = type, BODY = body })))
end

describe("a predicated count", function()
  it("takes no flag from a step behind casts that is never added", function()
    local f = inside_wrapping(
      "i16",
      "i16 noundef range(i16 1000, 2000) %d, i16 noundef range(i16 0, 200) %n",
      [[
      %x = phi i16 [ 100, %outer ], [ %x.next, %loop ]
      %low = trunc i16 %x to i12
      %back = sext i12 %low to i16
      %step = udiv i16 %i, %d
      %x.next = add i16 %back, %step
      %stay = icmp slt i16 %x, %n
      br i1 %stay, label %loop, label %latch]]
    )
    local count = f:loop("loop"):count { assume = true }
    assert.is_nil(tostring(count.predicate):find("<nuw><nsw><%outer>", 1, true))
  end)

  it("keeps a wrap predicate that only the flag in a skipped test would imply", function()
    local f = inside_wrapping(
      "i8",
      "i16 noundef range(i16 250, 260) %n, i16 noundef range(i16 250, 260) %m, i1 noundef %b",
      [[
      %k = phi i8 [ 0, %outer ], [ %k.next, %third ]
      %x = phi i8 [ %i, %outer ], [ %x.next, %third ]
      %y = phi i8 [ 250, %outer ], [ %y.next, %third ]
      %wide.x = zext i8 %x to i16
      %short = icmp ult i16 %wide.x, %m
      %either = select i1 %b, i1 true, i1 %short
      br i1 %either, label %second, label %latch
    second:
      %wide.y = zext i8 %y to i16
      %stay = icmp ult i16 %wide.y, %n
      br i1 %stay, label %third, label %latch
    third:
      %k.next = add i8 %k, 1
      %x.next = add i8 %x, 3
      %y.next = add i8 %y, 3
      %more = icmp ne i8 %k, 10
      br i1 %more, label %loop, label %latch]]
    )
    local predicate = tostring(f:loop("loop"):count({ assume = true }).predicate)
    assert.is_not_nil(predicate:find("{-6,+,3}<%loop>", 1, true), predicate)
  end)
end)

describe("the extension of a recurrence whose start holds its step", function()
  it("gives the rest of the start no flag that needs the step to be defined", function()
    local f = code.body(
      "i4 noundef %a, i4 noundef %b, i1 noundef %c, i4 noundef %q",
      [[
      %plain = add i4 %a, %b
      %wide = sext i4 %plain to i16
      %small = icmp slt i4 %plain, 2
      %enters = and i1 %c, %small
      br i1 %enters, label %before, label %join
    before:
      %step = call range(i4 1, 3) i4 @llvm.bitreverse.i4(i4 %q)
      %part = add nuw i4 %a, %step
      %start = add nuw i4 %part, %b
      %tested = udiv i4 1, %start
      %wide.step = sext i4 %step to i16
      br label %loop
    loop:
      %i = phi i4 [ %start, %before ], [ %i.next, %loop ]
      %j = phi i16 [ %wide.step, %before ], [ %j.next, %loop ]
      %wide.i = sext i4 %i to i16
      %rest = sub i16 %wide.i, %j
      %i.next = add nsw i4 %i, %step
      %j.next = add i16 %j, %wide.step
      %more = icmp slt i4 %i.next, 5
      br i1 %more, label %loop, label %join
    join:
      %joined = phi i16 [ %wide, %entry ], [ %rest, %loop ] ]]
    )
    assert.is_nil(tostring(f:expr "joined"):find "nuw")
  end)

  it("does not read the step's flags on the first iteration", function()
    local ctx = require("scev").context()
    local product = ctx:symbol("a", "i4"):zext "i8" * ctx:symbol("b", "i4"):zext "i8"
    local rec = ctx:rec { product - 1, product:with "nsw", loop = ctx:loop "L", flags = "nsw" }
    assert.equal(-32, (rec:sext("i16"):evaluate { a = 15, b = 15, L = 0 }))
  end)
end)

describe("the extension of a sum that only a conditional flag keeps in its type", function()
  it("does not keep the sum's flag", function()
    local f = code.loop {
      arguments = "iN noundef %v, iN noundef %n",
      body = [[
        %i = phi iN [ 0, %entry ], [ %i.next, %loop ]
        %k = phi iN [ 0, %entry ], [ %k.next, %loop ]
        %first = udiv iN %i, 130
        %second = udiv iN %i, 131
        %a = mul iN %first, 200
        %b = mul iN %second, 201
        %both = call iN @llvm.uadd.sat.iN(iN %a, iN %b)
        %all = call iN @llvm.uadd.sat.iN(iN %both, iN %v)
        %wide = zext iN %all to i9
        %i.next = add nsw iN %i, 1
        %k.next = add iN %k, 3
        %stay = icmp ne iN %k, %n]],
    }
    assert.is_false(f:expr("wide"):has "nuw")
  end)
end)

describe("a sum that loses its latest operand in a cast", function()
  local LOOP = [[
    br label %loop
  loop:
    %i = phi $type [ 0, %entry ], [ %next, %body ]
    %goes = icmp ne $type %i, %n
    br i1 %goes, label %body, label %done
  body:
    $body
    %next = add $type %i, 1
    %more = icmp ne $type %i, %bound
    br i1 %more, label %loop, label %done
  done:]]

  local function count_of(arguments, type, body)
    local text = LOOP:gsub("%$(%l+)", { type = type, body = body })
    return code.body(arguments .. ", " .. type .. " noundef %n", text):loop("loop"):count().exact
  end

  it("loses the flag that held only behind it: ptrtoint", function()
    local count = count_of(
      "i64 noundef %a, i64 noundef %x, ptr noundef %p, ptr noundef %q",
      "i64",
      [[
      %late = freeze ptr %q
      %address = ptrtoint ptr %late to i64
      %distance = sub i64 %x, %address
      %same = getelementptr i8, ptr %late, i64 %distance
      %less = icmp ult ptr %same, %p
      %least = select i1 %less, ptr %same, ptr %p
      %sum = getelementptr nuw i8, ptr %least, i64 %a
      %bound = ptrtoint ptr %sum to i64]]
    )
    assert.equal(0, code.value(count, { a = -1, x = 1, p = 8, n = 0 }))
  end)

  it("loses the flag that held only behind it: zext", function()
    local count = count_of(
      "i8 noundef %a, i8 noundef %b, i16 noundef %z",
      "i9",
      [[
      %late = freeze i16 %z
      %scaled = shl i16 %late, 5
      %high = call i16 @llvm.umax.i16(i16 %scaled, i16 32)
      %whole = add i16 %high, %z
      %low = trunc i16 %whole to i8
      %shifted = shl i8 %low, 3
      %part = add nuw i8 %shifted, %a
      %sum = add nuw i8 %part, %b
      %bound = zext i8 %sum to i9]]
    )
    assert.equal(0, code.value(count, { a = 255, b = 255, z = 1, n = 0 }))
  end)
end)
