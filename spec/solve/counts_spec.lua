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
