-- Counts that need a predicate about wrapping or divisibility, against every input.

local scev = require "scev"

-- How often the predicate holds over all pairs of arguments. The count must be right there.
local function held(f)
  local count, times = f:loop("loop"):count { assume = true }, 0
  for a = 0, 15 do
    for b = 0, 15 do
      local values = { a = a, b = b }
      if count.predicate:evaluate(values) then
        times = times + 1
        assert.equal(count.exact:evaluate(values), f:run(a, b).backedges["%loop"] or 0)
      end
    end
  end
  return times
end

describe("two counters that approach each other without flags", function()
  for comparison, times in pairs { ult = 169, sle = 144 } do
    it("have a count under " .. comparison .. " where neither starts near an end", function()
      local f = assert(scev.read(([[
      define void @f(i4 noundef %%a, i4 noundef %%b) {
      entry:
        br label %%loop
      loop:
        %%low = phi i4 [ %%a, %%entry ], [ %%up, %%loop ]
        %%high = phi i4 [ %%b, %%entry ], [ %%down, %%loop ]
        %%up = add i4 %%low, 4
        %%down = sub i4 %%high, 4
        %%more = icmp %s i4 %%low, %%high
        br i1 %%more, label %%loop, label %%exit
      exit:
        ret void
      }]]):format(comparison))):func "f"
      assert.is_nil(f:loop("loop"):count().exact)
      assert.equal(times, held(f))
    end)
  end
end)

describe("a step that a phi chooses from constants", function()
  it("is never poison, so a count may read it though a call may not return", function()
    local f = assert(scev.read [[
    declare void @work()
    define void @f(i4 noundef %end, i1 noundef %flip) {
    entry:
      br i1 %flip, label %down, label %before
    down:
      call void @work()
      br i1 %flip, label %before, label %before
    before:
      %step = phi i4 [ 1, %entry ], [ -1, %down ], [ -1, %down ]
      br label %loop
    loop:
      %i = phi i4 [ 0, %before ], [ %next, %body ]
      %more = icmp ne i4 %i, %end
      br i1 %more, label %body, label %exit
    body:
      call void @work()
      %next = add i4 %i, %step
      br label %loop
    exit:
      ret void
    }]]):func "f"
    assert.is_not_nil(f:loop("loop"):count({ assume = true }).exact)
    assert.same({}, f:check({ budget = 8000 }).refuted)
  end)
end)
