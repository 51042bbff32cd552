-- Counts of loops whose variables take no regular step.

local counting = require "spec.analysis.support.counting"

local digits, steps, verify = counting.digits, counting.steps, counting.verify

local function ones(number)
  return number > 0 and number % 2 + ones(number // 2) or 0
end

describe("a value that gains or loses digits", function()
  it("is shifted right until nothing is left", function()
    verify {
      arguments = "iN %a",
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = lshr iN %x, 1
        %stay = icmp ne iN %x, 0]],
      rule = "count.digits",
      count = function(v)
        return digits(v.a, 2)
      end,
      max = function(size)
        return digits(size - 1, 2)
      end,
    }
  end)

  it("is shifted by two bits, tested after its step", function()
    verify {
      arguments = "iN %a",
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = lshr iN %x, 2
        %stay = icmp ne iN %next, 0]],
      count = function(v)
        return digits(v.a // 4, 4)
      end,
      max = function(size)
        return digits(size - 1, 4) - 1
      end,
    }
  end)

  it("is divided by ten", function()
    verify {
      arguments = "iN %a",
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = udiv iN %x, 10
        %stay = icmp ugt iN %x, 9]],
      rule = "count.digits",
      count = function(v)
        return digits(v.a // 10, 10)
      end,
      max = function(size)
        return digits(size - 1, 10) - 1
      end,
    }
  end)

  it("is halved while it is positive", function()
    verify {
      arguments = "iN %a",
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = sdiv iN %x, 2
        %stay = icmp sgt iN %x, 0]],
      signed = true,
      count = function(v)
        return digits(v.a, 2)
      end,
      max = function(size)
        return digits(size // 2 - 1, 2)
      end,
    }
  end)

  it("is doubled up to a bound", function()
    verify {
      arguments = "iN %n",
      body = [[
        %x = phi iN [ 1, %entry ], [ %next, %loop ]
        %next = shl nuw iN %x, 1
        %stay = icmp ult iN %x, %n]],
      rule = "count.digits",
      count = function(v, size)
        return v.n <= size // 2 and digits(v.n - 1, 2) or nil
      end,
    }
  end)

  it("is tripled past a bound", function()
    verify {
      arguments = "iN %n",
      body = [[
        %x = phi iN [ 1, %entry ], [ %next, %loop ]
        %next = mul nsw iN %x, 3
        %stay = icmp sle iN %x, %n]],
      signed = true,
      widths = { 8, 32 },
      count = function(v, size)
        return v.n < size // 6 and digits(v.n, 3) or nil
      end,
    }
  end)

  it("is doubled without a flag, and may wrap to zero", function()
    verify {
      arguments = "iN %n",
      body = [[
        %x = phi iN [ 1, %entry ], [ %next, %loop ]
        %next = shl iN %x, 1
        %stay = icmp ult iN %x, %n]],
      assume = true,
      count = function(v, size)
        return v.n > size // 2 and math.huge or digits(v.n - 1, 2)
      end,
    }
  end)
end)

describe("a walk over bits", function()
  it("clears the lowest one each time", function()
    verify {
      arguments = "iN %a",
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %less = add iN %x, -1
        %next = and iN %x, %less
        %stay = icmp ne iN %x, 0]],
      count = function(v)
        return ones(v.a)
      end,
      max = function(size)
        return ones(size - 1)
      end,
    }
  end)

  it("shifts them out at the top", function()
    verify {
      arguments = "iN %a",
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = shl iN %x, 1
        %stay = icmp ne iN %x, 0]],
      count = function(v, size)
        return digits(size // 2 // (v.a == 0 and size or v.a & -v.a), 2)
      end,
    }
  end)

  it("looks for the lowest one", function()
    verify {
      arguments = "iN %a",
      before = "%enter = icmp ne iN %a, 0",
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = lshr iN %x, 1
        %bit = and iN %x, 1
        %stay = icmp eq iN %bit, 0]],
      rule = "count.bit-scan",
      count = function(v)
        return v.a > 0 and digits(v.a & -v.a, 2) - 1 or nil
      end,
    }
  end)

  it("looks for the highest one, and there may be none", function()
    verify {
      arguments = "iN %a",
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = shl iN %x, 1
        %stay = icmp sge iN %x, 0]],
      assume = true,
      rule = "count.bit-scan",
      count = function(v, size)
        return v.a == 0 and math.huge or digits(size - 1, 2) - digits(v.a, 2)
      end,
    }
  end)
end)

describe("a last step that is clamped", function()
  it("takes what is left of a length", function()
    verify {
      arguments = "iN %n",
      body = [[
        %x = phi iN [ %n, %entry ], [ %next, %loop ]
        %chunk = call iN @llvm.umin.iN(iN %x, iN 4)
        %next = sub iN %x, %chunk
        %stay = icmp ne iN %x, 0]],
      count = function(v)
        return steps(v.n, 4)
      end,
      max = function(size)
        return size // 4
      end,
    }
  end)

  it("saturates at zero, tested after the step", function()
    verify {
      arguments = "iN %n",
      body = [[
        %x = phi iN [ %n, %entry ], [ %next, %loop ]
        %next = call iN @llvm.usub.sat.iN(iN %x, iN 3)
        %stay = icmp ne iN %next, 0]],
      count = function(v)
        return steps(v.n - 3, 3)
      end,
    }
  end)

  it("stops at the bound", function()
    verify {
      arguments = "iN %n",
      body = [[
        %x = phi iN [ 0, %entry ], [ %next, %loop ]
        %left = sub iN %n, %x
        %chunk = call iN @llvm.umin.iN(iN %left, iN 5)
        %next = add iN %x, %chunk
        %stay = icmp ult iN %x, %n]],
      count = function(v)
        return steps(v.n, 5)
      end,
    }
  end)
end)

describe("a first iteration that differs", function()
  it("tests a seed, and the others the counter before", function()
    verify {
      arguments = "iN %a, iN %n",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %last = phi iN [ %a, %entry ], [ %i, %loop ]
        %next = add iN %i, 1
        %stay = icmp ult iN %last, %n]],
      rule = "count.peel",
      count = function(v)
        return v.a < v.n and v.n + 1 or 0
      end,
    }
  end)

  it("comes before a flag is set, so the count needs another bit", function()
    verify {
      arguments = "iN %n",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %stay = phi i1 [ true, %entry ], [ %more, %loop ]
        %next = add iN %i, 1
        %more = icmp ne iN %i, %n]],
      count = function(v)
        return v.n + 1
      end,
      max = function(size)
        return size
      end,
    }
  end)
end)

describe("values that repeat", function()
  it("are tested in turn", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %x = phi iN [ %a, %entry ], [ %y, %loop ]
        %y = phi iN [ %b, %entry ], [ %z, %loop ]
        %z = phi iN [ 0, %entry ], [ %x, %loop ]
        %stay = icmp ugt iN %x, 9]],
      rule = "count.unroll",
      count = function(v)
        return v.a <= 9 and 0 or v.b <= 9 and 1 or 2
      end,
      max = function()
        return 2
      end,
    }
  end)

  it("go round a ring", function()
    verify {
      arguments = "iN %a, iN %b",
      before = [[
        %from = and iN %a, 7
        %to = and iN %b, 7]],
      body = [[
        %x = phi iN [ %from, %entry ], [ %next, %loop ]
        %up = add iN %x, 1
        %next = and iN %up, 7
        %stay = icmp ne iN %x, %to]],
      rule = "count.unfold",
      count = function(v)
        return (v.b - v.a) % 8
      end,
      max = function()
        return 7
      end,
    }
  end)
end)

describe("a value that only moves towards the exit", function()
  it("is never behind its least step", function()
    verify {
      arguments = "ptr %p",
      body = [[
        %x = phi iN [ 0, %entry ], [ %next, %loop ]
        %fast = load volatile i1, ptr %p
        %step = select i1 %fast, iN 3, iN 2
        %next = add iN %x, %step
        %stay = icmp ult iN %x, 21]],
      rule = "count.outrun",
      max = function()
        return 11
      end,
    }
  end)

  it("settles at 0 or -1, where the test fails", function()
    verify {
      arguments = "iN %a",
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = ashr iN %x, 1
        %up = add iN %x, 1
        %stay = icmp ugt iN %up, 1]],
      widths = { 16, 32 },
      rule = "count.settling",
      max = function(size)
        return digits(size - 1, 2) - 1
      end,
    }
  end)

  it("halves a window, as a binary search does", function()
    verify {
      arguments = "iN %n, ptr %p",
      body = [[
        %low = phi iN [ 0, %entry ], [ %low.next, %loop ]
        %high = phi iN [ %n, %entry ], [ %high.next, %loop ]
        %width = sub iN %high, %low
        %half = lshr iN %width, 1
        %middle = add iN %low, %half
        %above = add iN %middle, 1
        %right = load volatile i1, ptr %p
        %low.next = select i1 %right, iN %above, iN %low
        %high.next = select i1 %right, iN %high, iN %middle
        %stay = icmp ult iN %low, %high]],
      rule = "count.shrinking",
      max = function(size)
        return digits(size - 1, 2)
      end,
    }
  end)
end)

describe("a loop that starts from constants", function()
  it("is run: 6, 3, 10, 5, 16, 8, 4, 2, 1", function()
    verify {
      arguments = "",
      body = [[
        %x = phi iN [ 6, %entry ], [ %next, %loop ]
        %odd = trunc iN %x to i1
        %triple = mul iN %x, 3
        %up = add iN %triple, 1
        %down = lshr iN %x, 1
        %next = select i1 %odd, iN %up, iN %down
        %stay = icmp ne iN %x, 1]],
      rule = "count.run",
      count = function()
        return 8
      end,
    }
  end)
end)
