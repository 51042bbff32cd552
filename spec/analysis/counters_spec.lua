-- Counts of loops whose counters take regular steps: to a value, to each other, or on a curve.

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
