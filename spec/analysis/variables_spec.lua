-- Closed forms of the values that a loop carries round.

local code = require "spec.analysis.support.code"

-- The loop runs on iterations 0 to %n, and `value` gives %x on iteration k from %a and %b.
local function verify(case)
  for _, width in ipairs { 5, 32 } do
    local f = code.loop({
      arguments = "iN %n, iN %a, iN %b",
      body = "%i = phi iN [ 0, %entry ], [ %i.next, %loop ]\n"
        .. case.body
        .. "\n%i.next = add iN %i, 1\n%stay = icmp ult iN %i, %n",
    }, width)
    code.assert_rule(case.rule, f:derivation "x")
    for _, start in ipairs { { 0, 0 }, { 1, 30 }, { 22, 7 }, { 31, 2 } } do
      local a, b = table.unpack(start)
      for k = 0, 20 do
        local expected = case.value(k, a, b) % (1 << width)
        local input = { n = k, a = a, b = b, loop = k }
        assert.equal(expected, code.value(f:expr "x", input))
        assert.equal(expected, code.value(f:exit_value "x", input))
      end
    end
  end
end

describe("a variable has a closed form if it", function()
  it("gains a fixed amount", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = sub iN %x, %b]],
      rule = "phi.recurrence",
      value = function(k, a, b)
        return a - k * b
      end,
    }
  end)

  it("gains a counter", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = add iN %x, %i]],
      rule = "phi.recurrence",
      value = function(k, a)
        return a + k * (k - 1) // 2
      end,
    }
  end)

  it("follows a counter from where that would have been", function()
    verify {
      body = "%x = phi iN [ -1, %entry ], [ %i, %loop ]",
      rule = "phi.follower",
      value = function(k)
        return k - 1
      end,
    }
  end)

  it("steps whenever the loop goes on", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %more = icmp ult iN %i, %n
        %up = add iN %x, 3
        %next = select i1 %more, iN %up, iN %b]],
      rule = "variable.stepping",
      value = function(k, a)
        return a + 3 * k
      end,
    }
  end)

  it("is multiplied", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = mul iN %x, 3]],
      rule = "variable.geometric",
      value = function(k, a)
        return a * math.tointeger(3 ^ k)
      end,
    }
  end)

  it("is shifted left, until nothing is left", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = shl iN %x, 2]],
      rule = "variable.geometric",
      value = function(k, a)
        return a << 2 * k
      end,
    }
  end)

  it("is divided", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = udiv iN %x, 3]],
      rule = "variable.dividing",
      value = function(k, a)
        return a // math.tointeger(3 ^ k)
      end,
    }
  end)

  it("is shifted right", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = lshr iN %x, 1]],
      rule = "variable.dividing",
      value = function(k, a)
        return a >> k
      end,
    }
  end)

  it("wraps at a mask, from a start outside it", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %up = add iN %x, 3
        %next = and iN %up, 7]],
      rule = "variable.masked",
      value = function(k, a)
        return k == 0 and a or (a + 3 * k) % 8
      end,
    }
  end)

  it("is reset at a bound", function()
    verify {
      body = [[
        %x = phi iN [ 0, %entry ], [ %next, %loop ]
        %up = add iN %x, 1
        %full = icmp eq iN %up, 6
        %next = select i1 %full, iN 0, iN %up]],
      rule = "variable.resetting",
      value = function(k)
        return k % 6
      end,
    }
  end)

  it("is kept below a bound by a remainder", function()
    verify {
      body = [[
        %x = phi iN [ 2, %entry ], [ %next, %loop ]
        %up = add iN %x, 1
        %next = urem iN %up, 7]],
      rule = "variable.resetting",
      value = function(k)
        return (2 + k) % 7
      end,
    }
  end)

  it("moves to the next multiple of four", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %rest = and iN %x, 3
        %step = sub iN 4, %rest
        %next = add iN %x, %step]],
      rule = "variable.aligning",
      value = function(k, a)
        return k == 0 and a or a // 4 * 4 + 4 * k
      end,
    }
  end)

  it("is reflected", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %next, %loop ]
        %next = sub iN %b, %x]],
      rule = "variable.periodic",
      value = function(k, a, b)
        return k % 2 == 0 and a or b - a
      end,
    }
  end)

  it("changes places with two others", function()
    verify {
      body = [[
        %x = phi iN [ %a, %entry ], [ %y, %loop ]
        %y = phi iN [ %b, %entry ], [ %z, %loop ]
        %z = phi iN [ 9, %entry ], [ %x, %loop ] ]],
      rule = "variable.periodic",
      value = function(k, a, b)
        return ({ a, b, 9 })[k % 3 + 1]
      end,
    }
  end)

  it("trails a counter, from a start of its own", function()
    verify {
      body = "%x = phi iN [ %a, %entry ], [ %i, %loop ]",
      rule = "variable.trailing",
      value = function(k, a)
        return k == 0 and a or k - 1
      end,
    }
  end)
end)

describe("a test of the next value of a counter that another carries into", function()
  it("sees it wrap on the last iteration that the loop's maximum allows", function()
    local f = code.body(
      "i8 noundef range(i8 251, 0) %n, i8 noundef range(i8 0, 2) %m, "
        .. "i8 noundef range(i8 1, 4) %period, i8 noundef %q",
      [[
        br label %loop
      loop:
        %k = phi i8 [ 0, %entry ], [ %k.next, %third ]
        %digit = phi i8 [ 0, %entry ], [ %digit.next, %third ]
        %x = phi i8 [ 250, %entry ], [ %x.next, %third ]
        %successor = add i8 %digit, 1
        %top = icmp eq i8 %successor, %period
        %digit.next = select i1 %top, i8 0, i8 %successor
        %carried = add i8 %x, 3
        %x.next = select i1 %top, i8 %carried, i8 %x
        %stay = icmp ult i8 %x.next, %n
        br i1 %stay, label %second, label %exit
      second:
        %k.next = add i8 %k, 1
        %more = icmp ult i8 %k, %m
        br i1 %more, label %third, label %exit
      third:
        %product = mul i8 %k, %q
        %small = icmp ult i8 %product, 200
        br i1 %small, label %loop, label %exit
      exit:]]
    )
    -- The tested values are 253 and 0, so this exit is not taken on iteration 1.
    local exact = f:loop("loop"):count().exits[1].exact
    assert.is_true(not exact or code.value(exact, { n = 254, m = 1, period = 1, q = 0 }) > 1)
  end)
end)

describe("a variable whose step is a choice", function()
  it("lies in a range that covers both sides, in each reading", function()
    local f = code.loop {
      arguments = "iN noundef %a, i2 noundef %small, i6 noundef %large",
      before = "%b = zext i2 %small to iN\n%k = zext i6 %large to iN",
      body = [[
        %i = phi iN [ 0, %entry ], [ %i.next, %loop ]
        %x = phi iN [ 0, %entry ], [ %x.next, %loop ]
        %mixed = xor iN %x, %a
        %rest = urem iN %mixed, %b
        %step = call iN @llvm.smax.iN(iN %rest, iN %k)
        %x.next = add iN %x, %step
        %i.next = add iN %i, 1
        %stay = icmp ult iN %i.next, 3]],
    }
    assert.is_true(select(2, f:expr("x"):range "unsigned") >= 126)
  end)
end)
