-- Counts of loops in which one counter is ordered against a fixed bound.

local counting = require "spec.analysis.support.counting"

local steps, verify = counting.steps, counting.verify

describe("a counter that passes a bound", function()
  it("rises, unsigned", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %stay = icmp ult iN %i, %b]],
      rule = "count.to-bound",
      count = function(v)
        return steps(v.b - v.a, 1)
      end,
      max = function(size)
        return size - 1
      end,
    }
  end)

  it("falls, signed, tested after its step", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add nsw iN %i, -1
        %stay = icmp sgt iN %next, %b]],
      signed = true,
      rule = "count.to-bound",
      count = function(v, size)
        return v.a > -size // 2 and steps(v.a - 1 - v.b, 1) or nil
      end,
    }
  end)

  it("rounds up without overflow", function()
    verify {
      arguments = "iN %n",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add nuw iN %i, 7
        %stay = icmp ult iN %i, %n]],
      count = function(v, size)
        return steps(v.n, 7) * 7 < size and steps(v.n, 7) or nil
      end,
      max = function(size)
        return (size - 1) // 7
      end,
    }
  end)

  it("includes the bound where a flag forbids the wrap", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add nsw iN %i, 2
        %stay = icmp sle iN %i, %b]],
      signed = true,
      count = function(v, size)
        return v.b < size // 2 - 2 and steps(v.b + 1 - v.a, 2) or nil
      end,
    }
  end)

  it("takes a stride that a guard shows to be positive", function()
    verify {
      arguments = "iN %n, iN %s",
      before = "%enter = icmp sgt iN %s, 0",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add nsw iN %i, %s
        %stay = icmp slt iN %i, %n]],
      signed = true,
      count = function(v, size)
        return v.s > 0 and steps(v.n, v.s) * v.s < size // 2 and steps(v.n, v.s) or nil
      end,
      max = function(size)
        return size // 2 - 1
      end,
    }
  end)

  it("cannot step over a multiple of its stride", function()
    verify {
      arguments = "iN %n",
      before = [[
        %rest = urem iN %n, 3
        %enter = icmp eq iN %rest, 0]],
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 3
        %stay = icmp ult iN %i, %n]],
      count = function(v)
        return v.n % 3 == 0 and v.n // 3 or nil
      end,
    }
  end)

  it("nor over a multiple of a stride that is known only at run time", function()
    verify {
      arguments = "iN %n, iN %s",
      before = [[
        %rest = urem iN %n, %s
        %whole = icmp eq iN %rest, 0
        %moves = icmp ne iN %s, 0
        %enter = and i1 %whole, %moves]],
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, %s
        %stay = icmp ult iN %i, %n]],
      count = function(v)
        return v.s > 0 and v.n % v.s == 0 and v.n // v.s or nil
      end,
    }
  end)

  it("is compared in its own type where both sides are extended", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %wide = sext iN %i to i64
        %bound = sext iN %b to i64
        %stay = icmp slt i64 %wide, %bound]],
      signed = true,
      rule = "count.narrow",
      count = function(v)
        return steps(v.b - v.a, 1)
      end,
    }
  end)

  it("is compared through a quotient", function()
    verify {
      arguments = "iN %a",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %group = lshr iN %i, 2
        %stay = icmp ne iN %group, 5]],
      rule = "count.preimage",
      count = function(v, size)
        return v.a // 4 == 5 and 0 or (20 - v.a) % size
      end,
    }
  end)

  it("is compared through a maximum", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %high = call iN @llvm.umax.iN(iN %i, iN %a)
        %stay = icmp ult iN %high, %b]],
      rule = "count.cases",
      count = function(v)
        return v.a < v.b and v.b or 0
      end,
    }
  end)

  it("stops at the overflow that an intrinsic reports", function()
    verify {
      arguments = "iN %a",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %pair = call { iN, i1 } @llvm.uadd.with.overflow.iN(iN %i, iN 3)
        %next = extractvalue { iN, i1 } %pair, 0
        %over = extractvalue { iN, i1 } %pair, 1
        %stay = xor i1 %over, true]],
      count = function(v, size)
        return (size - 1 - v.a) // 3
      end,
    }
  end)

  it("is bounded by the most that a changing bound can be", function()
    verify {
      arguments = "ptr %p",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %word = load volatile iN, ptr %p
        %bound = and iN %word, 7
        %stay = icmp ult iN %i, %bound]],
      rule = "count.varying-bound",
      max = function()
        return 7
      end,
    }
  end)
end)

describe("a counter that ends by wrapping", function()
  it("rises while it is above a floor", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %stay = icmp ugt iN %i, %b]],
      count = function(v, size)
        return v.a > v.b and size - v.a or 0
      end,
      max = function(size)
        return size - 1
      end,
    }
  end)

  it("falls through zero while it is below a length", function()
    verify {
      arguments = "iN %n",
      before = "%last = add iN %n, -1",
      body = [[
        %i = phi iN [ %last, %entry ], [ %next, %loop ]
        %next = add iN %i, -1
        %stay = icmp ult iN %i, %n]],
      count = function(v)
        return v.n
      end,
    }
  end)

  it("goes round several times: 5, 28, 19, 10, 1, 24, 15, 6, 29", function()
    verify {
      arguments = "",
      body = [[
        %i = phi iN [ 5, %entry ], [ %next, %loop ]
        %next = add iN %i, 23
        %stay = icmp ult iN %i, 29]],
      widths = { 5 },
      rule = "count.modular",
      count = function()
        return 8
      end,
    }
  end)

  it("is tested against a value just ahead of it", function()
    verify {
      arguments = "iN %a",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %ahead = add iN %i, 3
        %stay = icmp ult iN %i, %ahead]],
      rule = "count.neighbours",
      count = function(v, size)
        return steps(size - 3 - v.a, 1)
      end,
    }
  end)
end)
