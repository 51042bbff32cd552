-- Counts that rest on a fact which holds only on some iterations, or only under predicates.

local code = require "spec.analysis.support.code"

describe("the maximum of a variable that outruns a counter", function()
  it("is not lowered by a counter of the loop with the same start and step", function()
    local f = code.body(
      "i8 noundef %n",
      [[
      br label %loop
    loop:
      %x = phi i8 [ 0, %entry ], [ %x.next, %latch ]
      %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
      %hash = xor i8 %i, %n
      %stop = icmp eq i8 %hash, 1
      br i1 %stop, label %exit, label %latch
    latch:
      %long = icmp eq i8 %hash, 76
      %gain = select i1 %long, i8 3, i8 2
      %x.next = add nuw i8 %x, %gain
      %i.next = add nuw i8 %i, 2
      %stay = icmp ult i8 %x.next, %n
      br i1 %stay, label %loop, label %exit
    exit:]]
    )
    assert.equal(127, f:run(255).backedges["%loop"])
    assert.equal("127", tostring(f:loop("loop"):count().max))
  end)
end)

describe("a test of a counter whose direction is unknown", function()
  it("may hold again after it has failed, even if the counter does not wrap", function()
    local f = code.body(
      "i8 noundef range(i8 -4, 5) %step, i8 noundef %n",
      [[
      %moves = icmp ne i8 %step, 0
      br i1 %moves, label %divide, label %exit
    divide:
      %distance = sub i8 %n, 10
      %rest = urem i8 %distance, %step
      %lands = icmp eq i8 %rest, 0
      br i1 %lands, label %loop, label %exit
    loop:
      %x = phi i8 [ 10, %divide ], [ %x.next, %latch ]
      %i = phi i8 [ 0, %divide ], [ %i.next, %latch ]
      %stop = icmp eq i8 %i, 20
      br i1 %stop, label %exit, label %latch
    latch:
      %x.next = add i8 %x, %step
      %i.next = add i8 %i, 1
      %below = icmp slt i8 %x, %n
      %early = icmp ult i8 %i, 3
      %stay = or i1 %below, %early
      br i1 %stay, label %loop, label %exit
    exit:]]
    )
    local count = f:loop("loop"):count()
    assert.equal(20, f:run(-2, 8).backedges["%loop"])
    assert.is_nil(count.exact)
    assert.equal("20", tostring(count.max))
  end)
end)

describe("a count's predicates", function()
  local function by_twos()
    return code.loop {
      arguments = "i8 noundef %a, i8 noundef %n",
      body = [[
        %i = phi i8 [ %a, %entry ], [ %next, %loop ]
        %next = add i8 %i, 2
        %stay = icmp ne i8 %i, %n]],
    }
  end

  it("include those under which the loop never ends", function()
    local f = by_twos()
    local count = f:loop("loop"):count { predicates = { f:parse "a eq 0", f:parse "n eq 1" } }
    assert.is_true(count.never)
    assert.is_true(code.value(count.predicate, { a = 0, n = 1 }))
    assert.is_false(code.value(count.predicate, { a = 0, n = 2 }))
  end)

  it("include those that the condition for its end rests on", function()
    local f = by_twos()
    local count = f:loop("loop"):count { predicates = { f:parse "a eq 0" } }
    assert.is_false(code.value(count.ends_if, { n = 1 }))
    assert.equal("%a eq 0", tostring(count.predicate))
  end)

  it("leave no multiple behind where they cannot hold", function()
    local f = code.loop {
      arguments = "i8 noundef %a",
      before = [[
        %end = sub i8 %a, 31
        %enter = icmp ugt i8 %a, 15]],
      body = [[
        %x = phi i8 [ %a, %entry ], [ %next, %loop ]
        %low = and i8 %x, 15
        %next = add i8 %low, -1
        %stay = icmp ne i8 %x, %end]],
    }
    assert.equal(15, f:run(40).backedges["%loop"])
    assert.equal(1, f:loop("loop"):count({ assume = true }).multiple)
  end)
end)

describe("a count under a given wrap predicate", function()
  it("does not take the overflow of the wide counter for undefined behaviour", function()
    local f = code.loop {
      arguments = "i16 noundef %n",
      body = [[
        %narrow = phi i8 [ 0, %entry ], [ %narrow.next, %loop ]
        %wide = phi i16 [ 0, %entry ], [ %wide.next, %loop ]
        %narrow.next = add i8 %narrow, 3
        %wide.next = add nsw i16 %wide, 3
        %quotient = udiv i16 1, %wide.next
        %extended = sext i8 %narrow to i16
        %stay = icmp ne i16 %extended, %n]],
    }
    local _, loop = f:loop("loop"):predicated():as_recurrence(f:expr "extended")
    local count = loop:count()
    assert.equal(204, f:run(100).backedges["%loop"])
    assert.equal(33, code.value(count.exact, { n = 99 }))
    -- The narrow counter wraps after 42 steps, so the predicate fails on the way to this count.
    assert.equal(43724, code.value(count.exact, { n = 100 }))
  end)
end)

describe("a test of a variable's next value", function()
  it("does not read a formula that holds only where the backedge is taken", function()
    local f = code.body(
      "i4 noundef %n",
      [[
      br label %loop
    loop:
      %extra = phi i4 [ 0, %entry ], [ %extra.next, %latch ]
      %x = phi i4 [ 1, %entry ], [ %x.next, %latch ]
      %i = phi i4 [ 0, %entry ], [ %i.next, %latch ]
      %odd = and i4 %x, 1
      %aligned = add i4 %x, %odd
      %stepped = add i4 %aligned, 2
      %x.next = add i4 %stepped, %extra
      %stop = icmp uge i4 %x.next, 14
      br i1 %stop, label %exit, label %latch
    latch:
      %last = icmp eq i4 %i, %n
      %extra.next = select i1 %last, i4 6, i4 %extra
      %i.next = add i4 %i, 1
      %stay = icmp ult i4 %extra, 3
      br i1 %stay, label %loop, label %exit
    exit:]]
    )
    local count = f:loop("loop"):count().exits[1].exact
    assert.equal(2, f:run(1).backedges["%loop"])
    assert.is_true(not count or code.value(count, { n = 1 }) == 2)
  end)
end)

describe("a scan for a bit in a part of a disjunction that is skipped at first", function()
  it("may start outside its word, even within a conjunction", function()
    local f = code.loop {
      arguments = "i8 noundef %word",
      body = [[
        %i = phi i8 [ 9, %entry ], [ %i.next, %loop ]
        %i.next = add nsw i8 %i, -1
        %shifted = lshr i8 %word, %i
        %bit = and i8 %shifted, 1
        %clear = icmp eq i8 %bit, 0
        %above = icmp sgt i8 %i, 7
        %inside = icmp sge i8 %i, 0
        %scans = select i1 %inside, i1 %clear, i1 false
        %stay = select i1 %above, i1 true, i1 %scans]],
    }
    local count = f:loop("loop"):count().exact
    assert.equal(9, f:run(1).backedges["%loop"])
    assert.is_true(not count or code.value(count, { word = 1 }) == 9)
  end)
end)

describe("a phase", function()
  it("is not empty just because its counter has no room for a step", function()
    local f = code.loop {
      arguments = "i8 noundef %n, i8 noundef %m",
      body = [[
        %i = phi i8 [ 100, %entry ], [ %i.next, %loop ]
        %x = phi i8 [ 0, %entry ], [ %x.next, %loop ]
        %quotient = udiv i8 1, %i
        %i.next = add nsw i8 %i, 50
        %early = icmp slt i8 %i, %n
        %two = add i8 %x, 2
        %one = add i8 %x, 1
        %x.next = select i1 %early, i8 %two, i8 %one
        %stay = icmp ult i8 %x.next, %m]],
    }
    assert.equal(0, f:run(101, 2).backedges["%loop"])
    assert.equal(0, code.value(f:loop("loop"):count().exact, { n = 101, m = 2 }))
  end)
end)

describe("the flag of a square's recurrence", function()
  it("does not rule out a wrap where the step wraps first", function()
    local ctx = require("scev").context()
    local loop = ctx:loop "L"
    local stay = ctx:parse("{0,+,49,+,98}<nsw><%L> slt %n", "i8")
    assert.is_true(stay:evaluate { n = 60, [loop] = 6 })
    assert.is_false(stay:evaluate { n = 60, [loop] = 7 })
    assert.is_nil(loop:solve(stay).exact)
    assert.is_not_nil(loop:solve(ctx:parse("{0,+,1,+,2}<nsw><%L> slt %n", "i8")).exact)
  end)
end)

describe("a flag in a part of a disjunction that is skipped", function()
  it("does not bound the count of the other part", function()
    local f = code.body(
      "",
      [[
      br label %outer
    outer:
      %row = phi i4 [ 0, %entry ], [ %row.next, %after ]
      %offset = phi i4 [ 0, %entry ], [ %offset.next, %after ]
      br label %loop
    loop:
      %i = phi i4 [ 0, %outer ], [ %i.next, %latch ]
      %j = phi i4 [ %offset, %outer ], [ %j.next, %latch ]
      %stop = icmp eq i4 %i, %row
      br i1 %stop, label %after, label %latch
    latch:
      %i.next = add nuw i4 %i, 1
      %j.next = add nuw i4 %j, 1
      %inside = icmp ult i4 %i, %row
      %low = icmp ult i4 %j, 2
      %stay = select i1 %inside, i1 true, i1 %low
      br i1 %stay, label %loop, label %after
    after:
      %row.next = add i4 %row, 1
      %offset.next = add nuw i4 %offset, 4
      %again = icmp ult i4 %row, 14
      br i1 %again, label %outer, label %exit
    exit:]]
    )
    assert.equal(14, code.value(f:loop("loop"):count().max, {}))
  end)
end)

describe("a flag in the predicate of an exit that may not be reached", function()
  it("does not take an earlier exit out of the count", function()
    local f = code.body(
      "i6 noundef %n",
      [[
      br label %outer
    outer:
      %row = phi i6 [ 0, %entry ], [ %row.next, %after ]
      %bound = phi i6 [ %n, %entry ], [ %bound.next, %after ]
      %early = icmp ult i6 %row, 4
      br label %loop
    loop:
      %i = phi i6 [ 0, %outer ], [ %i.next, %latch ]
      br i1 %early, label %latch, label %after
    latch:
      %i.next = add i6 %i, 5
      %stay = icmp ult i6 %i, %bound
      br i1 %stay, label %loop, label %after
    after:
      %row.next = add i6 %row, 1
      %bound.next = add nuw i6 %bound, 16
      %again = icmp ult i6 %row, %n
      br i1 %again, label %outer, label %exit
    exit:]]
    )
    local count = f:loop("loop"):count { assume = true }
    local function on_row(e, row)
      return code.value(e:at(f:loop "outer", row), { n = 4 })
    end
    assert.is_true(on_row(count.predicate, 4))
    assert.equal(0, on_row(count.exact, 4))
    assert.equal(4, on_row(count.exact, 1))
  end)
end)

describe("a flag in a start that only a later test reads", function()
  it("does not choose the type of the count", function()
    local f = code.body(
      "i4 noundef %n",
      [[
      br label %outer
    outer:
      %row = phi i4 [ 0, %entry ], [ %row.next, %after ]
      %second = phi i4 [ 0, %entry ], [ %second.next, %after ]
      %bound = add i4 %row, 12
      %late = icmp uge i4 %row, 2
      %last = select i1 %late, i4 1, i4 15
      br label %loop
    loop:
      %i = phi i4 [ 0, %outer ], [ %i.next, %latch ]
      %x = phi i4 [ 0, %outer ], [ %y, %latch ]
      %y = phi i4 [ %second, %outer ], [ %i, %latch ]
      %stop = icmp eq i4 %i, %last
      br i1 %stop, label %after, label %latch
    latch:
      %i.next = add i4 %i, 1
      %stay = icmp ult i4 %x, %bound
      br i1 %stay, label %loop, label %after
    after:
      %row.next = add i4 %row, 1
      %second.next = add nuw i4 %second, 8
      %again = icmp ult i4 %row, %n
      br i1 %again, label %outer, label %exit
    exit:]]
    )
    local analysis = code.checked(f:analysis { max_value_size = 8 })
    local count = analysis:loop("loop"):count().exits[2].exact
    assert.equal(16, code.value(count:at(analysis:loop "outer", 2), {}))
  end)
end)

describe("a flag in a bound that only a later phase reads", function()
  it("does not choose the type of the count", function()
    local f = code.body(
      "",
      [[
      br label %outer
    outer:
      %row = phi i6 [ 0, %entry ], [ %row.next, %after ]
      %bound = phi i6 [ 50, %entry ], [ %bound.next, %after ]
      %late = icmp uge i6 %row, 14
      %last = select i1 %late, i6 2, i6 63
      br label %loop
    loop:
      %i = phi i6 [ 0, %outer ], [ %i.next, %latch ]
      %x = phi i6 [ 0, %outer ], [ %x.next, %latch ]
      %stop = icmp eq i6 %i, %last
      br i1 %stop, label %after, label %latch
    latch:
      %i.next = add nuw i6 %i, 1
      %early = icmp ult i6 %i, 2
      %gain = select i1 %early, i6 31, i6 -1
      %x.next = add i6 %x, %gain
      %above = icmp ugt i6 %x, %bound
      %stay = select i1 %early, i1 true, i1 %above
      br i1 %stay, label %loop, label %after
    after:
      %row.next = add i6 %row, 1
      %bound.next = add nuw i6 %bound, 1
      %again = icmp ult i6 %row, 20
      br i1 %again, label %outer, label %exit
    exit:]]
    )
    local count = f:loop("loop"):count().exits[2].exact
    assert.equal(14, code.value(count:at(f:loop "outer", 0), {}))
    assert.equal(64, code.value(count:at(f:loop "outer", 14), {}))
  end)
end)

describe("a divisor in the predicate of an exit that may not be reached", function()
  for operation, divisors in pairs { udiv = "4, 1", urem = "0, 4" } do
    it("does not take an earlier exit out of the count, in a " .. operation, function()
      local parameters =
        "i4 noundef %%a, i4 noundef range(i4 %s) %%d, i4 noundef range(i4 2, 8) %%step"
      local body = [[
        %early = icmp ule i4 %step, 4
        br label %loop
      loop:
        %i = phi i4 [ 15, %entry ], [ %i.next, %latch ]
        br i1 %early, label %latch, label %exit
      latch:
        %bound = OPERATION i4 %a, %d
        %i.next = sub i4 %i, %step
        %stay = icmp ugt i4 %i, %bound
        br i1 %stay, label %loop, label %exit
      exit:]]
      local f = code.body(parameters:format(divisors), (body:gsub("OPERATION", operation)))
      local count, values = f:loop("loop"):count { assume = true }, { a = 7, d = 0, step = 5 }
      assert.is_true(code.value(count.predicate, values))
      assert.equal(0, code.value(count.exact, values))
    end)
  end
end)

describe("the maximum of two exits, either of which may never be taken", function()
  it("is the greater one, also among types of different widths beyond 64 bits", function()
    local ctx = require("scev").context()
    local loop = ctx:loop "L"
    local shorter = assert(ctx:parse("{1000,+,1}<L> ule a", "i100"))
    local longer = assert(ctx:parse("{0,+,2}<L> ne b", "i101"))
    local count = loop:solve({ shorter, longer }, { finite = true })
    local most = "1267650600228229401496703205375" -- 2^100 - 1
    assert.equal(most, tostring(count.exact:evaluate { a = -1, b = -2 }))
    assert.equal(most, tostring(count.max))
  end)
end)

describe("a quotient in a condition that is built by hand", function()
  local function count_of(text)
    local ctx = require("scev").context()
    return ctx:loop("L"):solve(assert(ctx:parse(text, "i8"))).exact
  end

  it("is not read by the count where the loop ends before its first step", function()
    local count = count_of "{0,+,(1 umax (a /u b))}<nuw><L> ult n"
    assert.equal(0, count:evaluate { a = 1, b = 0, n = 0 })
    assert.equal(4, count:evaluate { a = 6, b = 2, n = 10 })
  end)

  it("is not read by the count where an earlier part fails at once", function()
    local count = count_of "{0,+,1}<L> ult n and_seq 3 ult (a /u b)"
    assert.equal(0, count:evaluate { a = 1, b = 0, n = 0 })
    assert.equal(10, count:evaluate { a = 8, b = 2, n = 10 })
  end)
end)

describe("a variable that stands still after its first step", function()
  local BODY = [[
      %start = add i8 %a, 1
      br label %loop
    loop:
      %x = phi i8 [ %start, %entry ], [ %x.next, %latch ]
      %length = phi i8 [ 1, %entry ], [ 0, %latch ]
      %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
      %x.next = add FLAG i8 %x, %length
      %i.next = add i8 %i, 1
      %more = icmp ult i8 %i, 10
      br i1 %more, label %latch, label %exit
    latch:
      %stay = icmp ABOVE i8 %x.next, %a
      br i1 %stay, label %loop, label %exit
    exit:]]

  for _, case in ipairs {
    { FLAG = "nsw", ABOVE = "sgt", highest = 127 },
    { FLAG = "nuw", ABOVE = "ugt", highest = 255 },
  } do
    it("does not lend the step's " .. case.FLAG .. " to the sum that it starts from", function()
      local f = code.body("i8 noundef %a", (BODY:gsub("%u+", case)))
      local count = f:loop("loop"):count().exact
      assert.equal(0, code.value(count, { a = case.highest }))
      assert.equal(10, code.value(count, { a = 5 }))
    end)
  end
end)

describe("an update that is written as a sum and unfolds to a product", function()
  it("does not lend its flag to that product", function()
    local f = code.loop {
      arguments = "iN noundef %n, iN noundef range(iN 40, 48) %b, i1 noundef %c",
      body = [[
        %i = phi iN [ 0, %entry ], [ %i.next, %loop ]
        %x = phi iN [ 10, %entry ], [ %x.next, %loop ]
        %i.next = add iN %i, 1
        %shifted = shl iN %x, 1
        %doubled = add iN %x, %x
        %twice = select i1 %c, iN %shifted, iN %doubled
        %x.next = add nsw iN %x, %twice
        %thrice = mul nsw iN %x, 3
        %early = icmp ult iN %i, %n
        %small = icmp slt iN %thrice, %b
        %stay = select i1 %early, i1 true, i1 %small]],
    }
    local exact = f:loop("loop"):count().exact
    assert.is_true(not exact or code.value(exact, { n = 3, b = 43, c = 0 }) == 4)
  end)
end)

describe("the condition for an end", function()
  it("has a value where the loop is left before its step divides by zero", function()
    local ctx = require("scev").context()
    local count = ctx:loop("L"):solve(ctx:parse("{0,+,(10 /u b)}<%L> ne n", "i8"))
    assert.is_true(count.ends_if:evaluate { n = 0, b = 0 })
  end)
end)
