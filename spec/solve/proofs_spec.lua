-- Proofs beside operands that may be skipped.

local scev = require "scev"

describe("a remainder that is not chosen", function()
  it("says nothing of its dividend where its divisor is zero", function()
    local ctx = scev.context()
    local x = ctx:symbol("x", "i16", { min = 0, max = 200 })
    local y = ctx:symbol("y", "i16", { min = 0, max = 7 })
    local guard = ctx:select(y:ne(0), x:urem(y), 0):ule(x)
    local goal = x:ule(x * y + 7)
    assert.is_true(guard:evaluate { x = 200, y = 0 })
    assert.is_false(goal:evaluate { x = 200, y = 0 })
    assert.is_nil(ctx:assume(guard):prove(goal))
    assert.is_true(ctx:assume(guard, y:ne(0)):prove(goal))
  end)
end)
