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
end)
