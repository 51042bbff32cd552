-- Rare cases that the property specs meet only in long runs.

local scev = require "scev"

describe("a flag that may be false", function()
  local ctx
  before_each(function()
    ctx = scev.context()
  end)

  local function parse(text)
    return assert(ctx:parse(text, "i4"))
  end

  it("is not brought out from behind a sequence's zero", function()
    assert.equal(0, parse("(%b umin_seq {0,+,2}<nsw><%L>)"):evaluate { b = 0, L = 5 })
  end)

  it("proves nothing from a side that is not chosen", function()
    local a = ctx:symbol("a", 4)
    local view = ctx:assume(ctx:select(a:ult(4), (a + 12):with "nuw", 13):uge(13))
    assert.is_nil(view:prove(a:ult(4)))
  end)

  it("leaves no flag behind on a flattened product", function()
    ctx:symbol("x", 4, { min = 4, max = 5 })
    assert.equal(0, (2 * parse "(2 * %x)(u nsw)"):evaluate { x = 4 })
  end)

  it("says nothing of a step that is a recurrence itself", function()
    local e = parse "{3,+,0,+,9}<nuw><%L>"
    assert.equal(14, e:evaluate({ L = 3 }, { reading = "unsigned" }))
    assert.equal(1, e:multiple())
    e = parse "{-1,+,6,+,4}<nsw><%L>"
    assert.is_true(e:range() <= e:evaluate { L = 3 })
  end)

  it("does not end a loop that a varying bound ends first", function()
    local count = ctx:loop("L"):solve(parse "{11,+,3}<nuw><%L> ule {%b,+,%b,+,%a}<%L>")
    assert.is_true(count.max.unsigned >= 1)
  end)
end)

describe("a predicate", function()
  it("does not divide by a step of zero", function()
    local ctx = scev.context()
    local stay = assert(ctx:parse("({2,+,2}<%L> ule %a or_seq {(2 + %b),+,%b}<%L> slt %d)", "i3"))
    local predicate = ctx:loop("L"):solve(stay, { assume = true }).predicate
    assert.is_boolean(predicate:evaluate { a = 0, b = 0, d = -2, L = 0 })
  end)
end)

describe("a signed test of a halved value", function()
  it("may become true again after it has failed", function()
    local module = scev.read [[
      define void @f(i4 %n) {
      entry:
        %start = or i4 %n, -8
        br label %loop
      loop:
        %x = phi i4 [ %start, %entry ], [ %half, %loop ]
        %half = udiv i4 %x, 2
        %large = icmp ne i4 %half, 0
        %positive = icmp sgt i4 %x, 0
        %more = or i1 %large, %positive
        br i1 %more, label %loop, label %done
      done:
        ret void
      }]]
    assert.same({}, module:func("f"):check().refuted)
  end)
end)
