-- Loops on which a plausible argument gives a false claim. `code` checks every claim against runs.

local code = require "spec.analysis.support.code"

describe("a count stays true", function()
  it("where the bound falls towards a counter that cannot wrap", function()
    local f = code.loop {
      arguments = "i8 %b",
      body = [[
        %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
        %j = phi i8 [ %b, %entry ], [ %j.next, %loop ]
        %i.next = add nuw i8 %i, 8
        %j.next = add i8 %j, -1
        %stay = icmp ult i8 %i, %j]],
    }
    assert.equal(29, code.value(f:loop("loop"):count().exact, { b = 255 }))
  end)

  it("where only a predicate keeps a counter from wrapping, and it heads away", function()
    local f = code.loop {
      arguments = "i8 %a, i4 %b",
      body = [[
        %i = phi i8 [ 0, %entry ], [ %next, %loop ]
        %step = zext i4 %b to i8
        %next = add i8 %i, %step
        %narrow = trunc i8 %i to i5
        %wide = sext i5 %narrow to i8
        %stay = icmp sgt i8 %wide, %a]],
    }
    assert.is_nil(f:loop("loop"):count().exact)
  end)

  it("where it starts from the end of a loop whose step is poison and unused", function()
    local f = code.body(
      "i3 %a, i3 %b",
      [[
      br label %first
    first:
      %i = phi i3 [ 2, %entry ], [ %i.next, %step ]
      %k = phi i3 [ 0, %entry ], [ %k.next, %step ]
      %more = icmp ne i3 %k, %b
      br i1 %more, label %step, label %second
    step:
      %i.next = add i3 %i, %a
      %k.next = add i3 %k, 1
      br label %first
    second:
      %j = phi i3 [ %i, %first ], [ %j.next, %second ]
      %j.next = add i3 %j, 1
      %again = icmp ne i3 %j.next, 0
      br i1 %again, label %second, label %done
    done:]]
    )
    -- The last value of %i, 2 + a * b, would read the step even where b is 0.
    assert.equal("{-3,+,(-1 * %a)}<%first>", tostring(f:loop("second"):count().exact))
  end)

  it("where a step with its top bit set is proved not to wrap", function()
    local f = code.body(
      "i8 noundef %quarter",
      [[
      %step = shl i8 %quarter, 2
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
      %k = phi i8 [ 0, %entry ], [ %k.next, %latch ]
      %more = icmp ne i8 %k, 9
      br i1 %more, label %latch, label %done
    latch:
      %i.next = add i8 %i, %step
      %k.next = add i8 %k, 1
      %small = icmp ule i8 %i, 3
      br i1 %small, label %loop, label %done
    done:]]
    )
    assert.equal(1, code.value(f:loop("loop"):count().exact, { quarter = 33 }))
  end)

  it("where a toggle's second value is poison and a later exit leaves first", function()
    local f = code.body(
      "i3 %a, i3 %b",
      [[
      br label %loop
    loop:
      %x = phi i3 [ 3, %entry ], [ %x.next, %latch ]
      %k = phi i3 [ 0, %entry ], [ %k.next, %latch ]
      %x.next = sub i3 %b, %x
      %more = icmp ne i3 %x, -2
      br i1 %more, label %latch, label %done
    latch:
      %k.next = add i3 %k, 1
      %again = icmp slt i3 %k.next, %a
      br i1 %again, label %loop, label %done
    done:]]
    )
    assert.is_nil(f:loop("loop"):count().exact)
  end)

  it("and does not take the frozen value of poison for a constant", function()
    local f = code.loop {
      arguments = "i8 %unused",
      body = [[
        %i = phi i8 [ 0, %entry ], [ %next, %loop ]
        %odd = or disjoint i8 %i, 1
        %frozen = freeze i8 %odd
        %next = add i8 %i, 1
        %stay = icmp ne i8 %i, 3]],
    }
    assert.equal("3", tostring(f:loop("loop"):count().exact))
    assert.is_nil(f:exit_value "frozen")
  end)
end)

describe("a loop in C is counted", function()
  for title, case in pairs {
    ["with a branch for each operand of ||"] = { "for (i = 0; i < x || i < n; i++);", 200 },
    ["with | on truth values"] = { "for (i = 0; i < x | i < n; i++);", 200 },
    ["until an addition would wrap"] = { "for (i = x; i < (T)(i + 3); i += 3);", 18 },
    ["by a stride that divides the bound"] = {
      "if (n && x % n == 0) for (i = 0; i < x; i += n);",
      8,
    },
    ["in chunks of a size that is known late"] = { "if (n) while (x) x -= x < n ? x : n;", 8 },
    ["while halving and rounding up"] = { "while (x > 1) x -= x / 2;", 8 },
    ["while a quotient is zero"] = { "for (i = 0; i >> (n & 7) == 0; i++);", 2 },
  } do
    it(title, function()
      local source = "typedef unsigned T; void f(T x, T n) { T i; " .. case[1] .. " }"
      local f = code.c(source)
      local x = title:find "wrap" and (1 << 32) - 56 or 200
      assert.equal(case[2], code.value(f:loops()[1]:count().exact, { x = x, n = 25 }))
    end)
  end
end)

describe("a loop that is settled early", function()
  it("is analysed although its blocks have guards from the loop around it", function()
    local f = code.body(
      "i4 %a, i4 %n",
      [[
      br label %outer
    outer:
      %i = phi i4 [ %a, %entry ], [ %i.next, %latch ]
      %j = phi i4 [ %a, %entry ], [ %j.next, %latch ]
      br label %middle
    middle:
      %sum = phi i4 [ %j, %outer ], [ %sum.next, %join ]
      %v = phi i4 [ %i, %outer ], [ %v.next, %join ]
      %k = phi i4 [ %j, %outer ], [ %k.next, %join ]
      br i1 true, label %guard, label %exit
    guard:
      %enter = icmp ult i4 4, %n
      br i1 %enter, label %inner, label %exit
    inner:
      %x = phi i4 [ 4, %guard ], [ %x.next, %inner ]
      %near = add i4 %x, 3
      %far = add i4 %x, 5
      %never = icmp slt i4 %x, -8
      %chosen = select i1 %never, i4 %near, i4 %far
      %x.next = add i4 %chosen, 1
      %short = icmp ult i4 %x.next, %n
      br i1 %short, label %inner, label %back
    back:
      %k.next = add nsw i4 %k, 3
      %low = icmp slt i4 %v, %n
      br i1 %low, label %join, label %side
    side:
      %masked = and i4 %v, 3
      br label %join
    join:
      %v.next = phi i4 [ %masked, %side ], [ %v, %back ]
      %sum.next = add i4 %sum, %n
      %again = icmp samesign sgt i4 %k.next, %n
      br i1 %again, label %middle, label %latch
    latch:
      %j.next = add nuw i4 %j, -1
      %i.next = add i4 %i, -1
      %stay = icmp ne i4 %i, 4
      br i1 %stay, label %outer, label %exit
    exit:]]
    )
    assert.equal("{%a,+,-1}<%outer>", tostring(f:expr("i"):canonical()))
  end)
end)

describe("a variable whose flagged step is frozen", function()
  it("does not fall strictly, since poison may freeze to its old value", function()
    local f = code.loop {
      arguments = "i8 noundef %x, i1 noundef %again",
      body = [[
        %i = phi i8 [ %x, %entry ], [ %frozen, %loop ]
        %less = sub nuw i8 %i, 1
        %frozen = freeze i8 %less
        %is.zero = icmp eq i8 %frozen, 0
        %stay = and i1 %is.zero, %again]],
    }
    local variable = f:loop("loop"):variables()[1]
    assert.same({ "decreasing", false }, { variable.direction, variable.strict })
  end)
end)

describe("an exit of a loop whose backedge would be undefined", function()
  it("is not said to be taken at once, where the first iteration passes it", function()
    local f = code.body(
      "i6 %a",
      [[
        br label %loop
      loop:
        %i = phi i6 [ 7, %entry ], [ %next, %latch ]
        %small = icmp ult i6 %i, 20
        br i1 %small, label %latch, label %done
      latch:
        %next = add nuw i6 %i, -3
        %other = icmp ne i6 %i, %a
        br i1 %other, label %loop, label %done
      done:]]
    )
    local count = f:loop("loop"):count()
    assert.same({ 0, 1 }, { count.exact.value, count.exits[1].exact.value })
  end)
end)

describe("a step that holds undef", function()
  it("gives no recurrence, since each iteration reads another value", function()
    local f = code.loop {
      arguments = "",
      body = [[
        %i = phi i8 [ 0, %entry ], [ %next, %loop ]
        %direct = phi i8 [ 0, %entry ], [ %direct.next, %loop ]
        %unset = phi i8 [ undef, %entry ], [ %unset.next, %loop ]
        %sum = phi i8 [ 0, %entry ], [ %sum.next, %loop ]
        %bit = and i8 undef, 1
        %direct.next = add i8 %direct, %bit
        %unset.next = add i8 %unset, 1
        %sum.next = add i8 %sum, %unset
        %next = add i8 %i, 1
        %stay = icmp ult i8 %i, 2]],
    }
    assert.equal("%direct", tostring(f:expr "direct"))
    assert.equal("%sum", tostring(f:expr "sum"))
    assert.equal("{undef,+,1}<%loop>", (tostring(f:expr "unset"):gsub("<nw>", "")))
  end)
end)

describe("two uses of undef", function()
  it("leave the side of a select unbounded by its test", function()
    for operand, highest in pairs { undef = 255, ["%a"] = 7 } do
      local lines = "%x = add i8 %b, " .. operand .. "\n%small = icmp ult i8 %x, 8\n"
      lines = lines .. "%s = select i1 %small, i8 %x, i8 0\nret void"
      local f = require("scev").read("define void @f(i8 %a, i8 %b) {\n" .. lines .. "}"):func "f"
      assert.equal(highest, select(2, f:expr("s"):range "unsigned"))
    end
  end)

  it("may differ", function()
    local f = assert(require("scev").read [[
      define void @f() {
        %small = icmp ult i8 undef, 4
        %tested = select i1 %small, i8 undef, i8 0
        %large = icmp sgt i8 undef, 5
        %greater = select i1 %large, i8 undef, i8 5
        %zero = sub i8 undef, undef
        %next = add i8 undef, 1
        %one = sub i8 %next, undef
        ret void
      }]]):func "f"
    for _, name in ipairs { "tested", "greater", "zero", "one" } do
      assert.equal("0 255", ("%s %s"):format(f:expr(name):range "unsigned"), name)
    end
  end)
end)

describe("two uses of undef in different instructions", function()
  local f = code.body(
    "",
    [[
      %difference = sub nsw i8 undef, undef
      %wide = sext i8 %difference to i16
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %chosen = phi i8 [ 0, %entry ], [ %chosen.next, %loop ]
      %divided = phi i8 [ 0, %entry ], [ %divided.next, %loop ]
      %same = icmp eq i8 undef, undef
      %step = select i1 %same, i8 2, i8 1
      %chosen.next = add i8 %chosen, %step
      %gap = sub nsw i8 undef, undef
      %third = sdiv i8 %gap, 3
      %divided.next = add i8 %divided, %third
      %next = add i8 %i, 1
      %stay = icmp ult i8 %i, 9
      br i1 %stay, label %loop, label %once
    once:
      %a = phi i8 [ undef, %loop ], [ %a.next, %once ]
      %b = phi i8 [ undef, %loop ], [ %b.next, %once ]
      %a.next = mul i8 %a, %a
      %b.next = mul i8 %b, %b
      %apart = sub i8 %a, %b
      br i1 false, label %once, label %exit
    exit:]]
  )

  it("do not cancel in an extension", function()
    assert.equal("(sext i8 %difference to i16)", tostring(f:expr "wide"))
  end)

  it("do not cancel in a step", function()
    assert.equal("%chosen", tostring(f:expr "chosen"))
    assert.equal("%divided", tostring(f:expr "divided"))
  end)

  it("do not cancel in an exit value", function()
    assert.is_nil(f:exit_value "apart")
  end)
end)

describe("two uses of a constant with undef inside", function()
  it("do not cancel", function()
    local half = "bitcast (<2 x i32> <i32 undef, i32 1> to i64)"
    local f = code.body("", ("%%x = sub i64 %s, %s"):format(half, half))
    assert.equal("%x", tostring(f:expr "x"))
  end)
end)

describe("two uses of what is computed from undef", function()
  local function loop(before, body)
    local counter = "%k = phi i8 [ 0, %entry ], [ %k.next, %loop ]\n"
    local test = "\n%k.next = add i8 %k, 1\n%stay = icmp ult i8 %k.next, 10"
    return code.loop { arguments = "", before = before, body = counter .. body .. test }
  end

  it("need not choose a start and a step alike", function()
    local f = loop(
      [[
      %c = trunc i8 undef to i1
      %start = select i1 %c, i8 0, i8 100
      %step = select i1 %c, i8 1, i8 -1]],
      "%i = phi i8 [ %start, %entry ], [ %next, %loop ]\n%next = add i8 %i, %step"
    )
    assert.is_true(f:expr("i"):range "signed" <= -9)
  end)

  it("need not agree with a test of them, also behind a phi", function()
    local f = loop(
      "",
      [[
      %p = phi i8 [ 0, %entry ], [ %small, %loop ]
      %u = phi i8 [ undef, %entry ], [ %u.next, %loop ]
      %u.next = add i8 %u, 1
      %c = icmp ult i8 %u, 8
      %small = select i1 %c, i8 %u, i8 0]]
    )
    assert.equal(255, select(2, f:expr("p"):range "unsigned"))
  end)

  it("make no maximum", function()
    local f = loop(
      "%u = zext i4 undef to i8",
      [[
      %most = phi i8 [ 7, %entry ], [ %next, %loop ]
      %c = icmp ugt i8 %u, %most
      %next = select i1 %c, i8 %u, i8 %most]]
    )
    assert.equal("none", f:loops()[1]:variables()[2].class)
  end)
end)
