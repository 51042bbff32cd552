-- What the solver notes on a node must not show in later answers.

local scev = require "scev"

-- Only induction shows that the neighbours of %i do not wrap.
local COUNTER = [[
define void @f(i8 noundef %a, i8 noundef range(i8 0, -16) %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %a, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}]]

local GUARDED_COUNTER = [[
define void @f(i8 noundef %a, i8 noundef %n, i8 noundef %m) {
entry:
  %room = icmp ult i8 %n, 240
  br i1 %room, label %guard, label %done
guard:
  %enters = icmp ult i8 %a, %n
  br i1 %enters, label %loop, label %done
loop:
  %i = phi i8 [ %a, %guard ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}]]

local function fresh_function(text)
  return assert(scev.read(text)):func "f"
end

describe("an earlier question", function()
  it("does not change the range of a signed quotient", function()
    local alone = { fresh_function(COUNTER):parse("(-1 - i) /s 2"):range "signed" }
    local f = fresh_function(COUNTER)
    local quotient = f:parse "(-1 - i) /s 2"
    f:loop("loop"):on_entry():range(quotient)
    assert.same(alone, { quotient:range "signed" })
  end)

  it("does not change the limits that a count names", function()
    local analysis = fresh_function(GUARDED_COUNTER):analysis { max_guards = 8 }
    local loop, stay = analysis:loop "loop", analysis:parse "{m,+,3}<%loop> ult 200"
    assert.same({ "max_guards" }, loop:solve(stay).limits)
    assert.same({ "max_guards" }, loop:solve(stay).limits)
  end)
end)
