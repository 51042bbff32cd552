-- Loops for which a tempting answer is false. Each spec names an input that shows it.

local code = require "spec.analysis.support.code"

local function backedges(f, ...)
  local run = f:run(...)
  assert.equal("returned", run.outcome)
  return run.backedges["%loop"]
end

describe("a count", function()
  it("does not round up by a sum that overflows", function()
    local f = code.loop {
      arguments = "i8 %n",
      body = [[
        %i = phi i8 [ -120, %entry ], [ %next, %loop ]
        %next = add nsw i8 %i, 80
        %stay = icmp slt i8 %i, %n]],
    }
    -- -120, -40, 40, 120; and 220 + 79 does not fit eight bits.
    assert.equal(3, code.value(f:loop("loop"):count().exact, { n = 100 }))
  end)

  it("does not divide where an earlier exit keeps the program from it", function()
    local f = code.c [[
      void f(unsigned char n, unsigned char d) {
        for (unsigned i = 0; i != n; i++)
          if (i >= 200u / d) break;
      }]]
    local count = f:loops()[1]:count().exact
    assert.equal(0, code.value(count, { n = 0, d = 0 }))
    assert.equal(4, code.value(count, { n = 9, d = 50 }))
  end)

  it("does not divide by a stride that is zero where the loop is left at once", function()
    local f = code.loop {
      arguments = "i8 %a, i8 %s",
      attributes = "mustprogress",
      body = [[
        %i = phi i8 [ %a, %entry ], [ %next, %loop ]
        %next = add nuw i8 %i, %s
        %stay = icmp ult i8 %i, 60]],
    }
    local count = f:loop("loop"):count().exact
    assert.equal(0, code.value(count, { a = 60, s = 0 }))
    assert.equal(8, code.value(count, { a = 10, s = 7 }))
  end)

  it("does not take a product that wraps for a multiple of its factor", function()
    local f = code.loop {
      arguments = "i8 %a",
      before = "%start = mul i8 %a, 10",
      body = [[
        %i = phi i8 [ %start, %entry ], [ %next, %loop ]
        %next = add i8 %i, -10
        %stay = icmp ne i8 %i, 0]],
    }
    code.assert_count(f, f:loop("loop"):count(), function(input)
      return input.a % 128
    end)
  end)

  it("does not take a counter's test to stop it where another test keeps the loop going", function()
    local f = code.loop {
      arguments = "i8 %n",
      attributes = "mustprogress",
      body = [[
        %i = phi i8 [ 0, %entry ], [ %next, %loop ]
        %j = phi i8 [ 0, %entry ], [ %j.next, %loop ]
        %next = add i8 %i, 16
        %j.next = add i8 %j, 1
        %below = icmp ult i8 %i, %n
        %early = icmp ult i8 %j, 16
        %stay = or i1 %below, %early]],
    }
    -- %i is 0 again just as %j reaches 16, and takes two more steps to pass 20.
    assert.equal(18, backedges(f, 20))
    assert.is_false(f:expr("i"):has "nuw")
    assert.is_nil(f:loop("loop"):count().exact)
  end)

  it("does not rest on progress where a call may end the program", function()
    local function count(call)
      local f = code.loop {
        arguments = "i8 %n",
        attributes = "mustprogress",
        body = "%i = phi i8 [ 0, %entry ], [ %next, %loop ]\n" .. call .. [[

          %next = add i8 %i, 2
          %stay = icmp ne i8 %i, %n]],
      }
      return f:loop("loop"):count()
    end
    assert.equal(5, code.value(count("").exact, { n = 10 }))
    assert.is_nil(count("call void @may_not_return()").exact)
  end)

  for _, test in ipairs { "sle i8 %i, %bound", "sge i8 %bound, %i", "ule i8 %i, %bound" } do
    it("is unknown, and not zero, where a bound is loaded again: " .. test, function()
      local f = code.loop {
        arguments = "ptr %p",
        body = [[
          %i = phi i8 [ 0, %entry ], [ %next, %loop ]
          %bound = load volatile i8, ptr %p
          %next = add nuw nsw i8 %i, 1
          %stay = icmp ]] .. test,
      }
      local count = f:loop("loop"):count()
      assert.equal(127, backedges(f, { 126, type = "i8" }))
      assert.is_nil(count.exact)
      assert.is_true(not count.max or count.max.unsigned >= 127)
    end)
  end

  it("does not read a step that is poison where the loop is left before it is taken", function()
    local f = code.body(
      "i8 %n, i8 %s",
      [[
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %latch ]
      %j = phi i8 [ 0, %entry ], [ %j.next, %latch ]
      %below = icmp ult i8 %i, 50
      br i1 %below, label %latch, label %exit
    latch:
      %half = lshr i8 %s, 4
      %step = add nuw i8 %half, 1
      %next = add nuw i8 %i, %step
      %j.next = add i8 %j, 1
      %stay = icmp ne i8 %j, %n
      br i1 %stay, label %loop, label %exit
    exit:]]
    )
    assert.equal(0, backedges(f, 0, "poison"))
    local count = f:loop("loop"):count()
    assert.is_nil(count.exact)
    assert.equal("unknown.poison-step", count.obstacle.rule)
    assert.equal(50, count.max.unsigned)
  end)

  it("does not read the step of an outer loop on that loop's first iteration", function()
    local function inner_count(step)
      local f = code.body(
        "i8 %n, " .. step,
        [[
        br label %outer
      outer:
        %bound = phi i8 [ 3, %entry ], [ %bound.next, %latch ]
        %j = phi i8 [ 0, %entry ], [ %j.next, %latch ]
        br label %loop
      loop:
        %i = phi i8 [ 0, %outer ], [ %next, %loop ]
        %next = add i8 %i, 1
        %stay = icmp ne i8 %i, %bound
        br i1 %stay, label %loop, label %latch
      latch:
        %bound.next = add i8 %bound, %s
        %j.next = add i8 %j, 1
        %again = icmp ne i8 %j, %n
        br i1 %again, label %outer, label %exit
      exit:]]
      )
      assert.same({ 3 }, backedges(f, 0, 1))
      return f:loop("loop"):count()
    end
    assert.equal(3, code.value(inner_count("i8 %s").exact, { outer = 0 }))
    assert.equal(13, code.value(inner_count("i8 noundef %s").exact, { s = 5, outer = 2 }))
  end)
end)

describe("a value", function()
  it("is not bounded by a test that guards only an inner backedge", function()
    local f = code.c [[
      void f(unsigned char n) {
        unsigned char row = 2;
        for (int i = 0; i < n; i++, row--)
          for (int j = 0; j < 4 & row < 5; j++);
      }]]
    assert.same({ 0, 255 }, { f:expr("row"):range "unsigned" })
  end)

  it("that is scaled without overflow may still have a step that overflows", function()
    local f = code.loop {
      arguments = "i8 %a",
      body = [[
        %i = phi i8 [ 1, %entry ], [ %next, %loop ]
        %x = mul nsw i8 %i, %a
        call void @use(i8 %x)
        %next = add nsw i8 %i, -2
        %stay = icmp sgt i8 %i, 0]],
    }
    -- From 90 to -90 is a step of -180, which eight bits hold as 76.
    assert.same({ 90, -90 }, f:run_with({ calls = true }, 90).values["%x"])
    assert.is_nil(f:expr("x").flags.nsw)
    assert.equal(-90, f:expr("x"):evaluate { a = 90, loop = 1 })
  end)

  it("that trails a quotient does not divide on the first iteration", function()
    local f = code.c [[
      unsigned f(unsigned n, unsigned d) {
        unsigned q = 0;
        for (unsigned i = 0; i != n; i++)
          q = (i + 1) / d;
        return q;
      }]]
    assert.equal(0, code.value(f:exit_value "q", { n = 0, d = 0 }))
    assert.equal(3, code.value(f:exit_value "q", { n = 7, d = 2 }))
  end)
end)
