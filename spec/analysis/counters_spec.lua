-- Counts of loops whose counters take regular steps.

local counting = require "spec.analysis.support.counting"

local steps, verify = counting.steps, counting.verify

describe("a counter that stops on equality", function()
  it("covers the distance, round the end of the type if need be", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %stay = icmp ne iN %i, %b]],
      rule = "count.until-equal",
      count = function(v, size)
        return (v.b - v.a) % size
      end,
      max = function(size)
        return size - 1
      end,
    }
  end)

  it("falls to zero, tested after its step", function()
    verify {
      arguments = "iN %n",
      body = [[
        %i = phi iN [ %n, %entry ], [ %next, %loop ]
        %next = add iN %i, -1
        %stay = icmp ne iN %next, 0]],
      count = function(v, size)
        return (v.n - 1) % size
      end,
      max = function(size)
        return size - 1
      end,
    }
  end)

  it("meets any bound by an odd step: 3 * 11 is 1 modulo 32", function()
    verify {
      arguments = "iN %n",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 3
        %stay = icmp ne iN %i, %n]],
      widths = { 5 },
      rule = "count.until-equal",
      count = function(v)
        return 11 * v.n % 32
      end,
    }
  end)

  it("meets an aligned bound by an even step, where the loop must end", function()
    verify {
      arguments = "iN %n",
      attributes = "mustprogress",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 4
        %stay = icmp ne iN %i, %n]],
      count = function(v)
        return v.n % 4 == 0 and v.n // 4 or nil
      end,
      max = function(size)
        return size // 4 - 1
      end,
    }
  end)

  it("divides by a stride that is known only at run time", function()
    verify {
      arguments = "iN %n, iN %s",
      attributes = "mustprogress",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add nuw iN %i, %s
        %stay = icmp ne iN %i, %n]],
      count = function(v)
        return v.n == 0 and 0 or v.s > 0 and v.n % v.s == 0 and v.n // v.s or nil
      end,
    }
  end)

  it("stays equal for one step at most", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add iN %i, 3
        %stay = icmp eq iN %i, %b]],
      rule = "count.while-equal",
      count = function(v)
        return v.a == v.b and 1 or 0
      end,
      max = function()
        return 1
      end,
    }
  end)
end)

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

describe("two counters", function()
  it("approach each other, signed", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %up, %loop ]
        %j = phi iN [ %b, %entry ], [ %down, %loop ]
        %up = add nsw iN %i, 1
        %down = add nsw iN %j, -2
        %stay = icmp slt iN %i, %j]],
      signed = true,
      rule = "count.approach",
      count = function(v, size)
        return v.a > -size // 2 and steps(v.b - v.a, 3) or nil
      end,
    }
  end)

  it("approach each other without flags, tested after their steps", function()
    verify {
      arguments = "iN %a, iN %b",
      before = "%enter = icmp ult iN %a, %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %up, %loop ]
        %j = phi iN [ %b, %entry ], [ %down, %loop ]
        %up = add iN %i, 1
        %down = add iN %j, -1
        %stay = icmp ult iN %up, %down]],
      count = function(v)
        return v.a < v.b and (v.b - v.a - 1) // 2 or nil
      end,
    }
  end)

  it("meet, one overtaking the other", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %fast, %loop ]
        %j = phi iN [ %b, %entry ], [ %slow, %loop ]
        %fast = add iN %i, 3
        %slow = add iN %j, 2
        %stay = icmp ne iN %i, %j]],
      count = function(v, size)
        return (v.b - v.a) % size
      end,
    }
  end)
end)

describe("a polynomial", function()
  it("that is a square gives a root", function()
    verify {
      arguments = "iN %n",
      before = "%enter = icmp sge iN %n, 0",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %square = mul nuw iN %i, %i
        %stay = icmp ule iN %square, %n]],
      widths = { 8, 32 },
      rule = "count.square",
      count = function(v, size)
        return v.n < size // 2 and math.floor(math.sqrt(v.n)) + 1 or nil
      end,
    }
  end)

  it("is solved past what running would reach: 141 * 140 / 2 < 10,000 <= 142 * 141 / 2", function()
    verify {
      arguments = "",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %sum = phi iN [ 0, %entry ], [ %total, %loop ]
        %next = add iN %i, 1
        %total = add iN %sum, %i
        %stay = icmp ult iN %sum, 10000]],
      widths = { 16, 40 },
      rule = "count.polynomial",
      count = function()
        return 142
      end,
    }
  end)
end)
