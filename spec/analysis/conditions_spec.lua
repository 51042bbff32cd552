-- Counts of exits with several parts, and counts that hold under predicates.

local counting = require "spec.analysis.support.counting"

local steps, verify = counting.steps, counting.verify

describe("an exit of several parts", function()
  it("comes with the first that fails", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %first = icmp ult iN %i, %a
        %second = icmp ne iN %i, %b
        %stay = and i1 %first, %second]],
      rule = "count.either",
      count = function(v)
        return math.min(v.a, v.b)
      end,
    }
  end)

  it("comes with the last, where each stays false", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %first = icmp ult iN %i, %a
        %second = icmp ult iN %i, %b
        %stay = select i1 %first, i1 true, i1 %second]],
      rule = "count.both",
      count = function(v)
        return math.max(v.a, v.b)
      end,
    }
  end)

  it("comes at once where a part that never changes is false", function()
    verify {
      arguments = "iN %a, iN %n",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %fixed = icmp ugt iN %a, 3
        %below = icmp ult iN %i, %n
        %stay = and i1 %fixed, %below]],
      count = function(v)
        return v.a > 3 and v.n or 0
      end,
    }
  end)
end)

describe("a count under predicates", function()
  it("needs a bound that the counter cannot step over", function()
    verify {
      arguments = "iN %n",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 2
        %stay = icmp ult iN %i, %n]],
      assume = true,
      count = function(v, size)
        return v.n == size - 1 and math.huge or steps(v.n, 2)
      end,
    }
  end)

  it("needs an inclusive bound below the end of the type", function()
    verify {
      arguments = "iN %n",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add iN %i, 1
        %stay = icmp ule iN %i, %n]],
      assume = true,
      count = function(v, size)
        return v.n == size - 1 and math.huge or v.n + 1
      end,
    }
  end)

  it("needs an inclusive floor above the start of the type", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add iN %i, -1
        %stay = icmp sge iN %i, %b]],
      assume = true,
      signed = true,
      count = function(v, size)
        return v.b == -size // 2 and math.huge or steps(v.a + 1 - v.b, 1)
      end,
    }
  end)

  it("needs a distance that the step divides", function()
    verify {
      arguments = "iN %a, iN %b",
      body = [[
        %i = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add iN %i, 4
        %stay = icmp ne iN %i, %b]],
      assume = true,
      count = function(v, size)
        return (v.b - v.a) % 4 ~= 0 and math.huge or (v.b - v.a) % size // 4
      end,
    }
  end)

  it("needs a stride that is not zero", function()
    verify {
      arguments = "iN %n, iN %s",
      body = [[
        %i = phi iN [ 0, %entry ], [ %next, %loop ]
        %next = add nuw iN %i, %s
        %stay = icmp ult iN %i, %n]],
      assume = true,
      count = function(v, size)
        return v.n > 0 and (v.s == 0 and math.huge or v.n + v.s <= size and steps(v.n, v.s)) or nil
      end,
    }
  end)

  it("needs a test that never changes to fail", function()
    verify {
      arguments = "iN %n",
      body = "%stay = icmp ult iN %n, 3",
      assume = true,
      rule = "count.invariant",
      count = function(v)
        return v.n < 3 and math.huge or 0
      end,
    }
  end)
end)
