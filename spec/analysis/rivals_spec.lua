-- An exit that the last iteration has passed has a greater count than its loop, even if the next
-- iteration would have been undefined. `code` checks every claim against runs.

local code = require "spec.analysis.support.code"

local LOOP = [[
  br label %%loop
loop:
  %%k = phi i4 [ 0, %%entry ], [ %%k1, %%latch ]
  %s
  br i1 %%stay, label %%rival, label %%done
rival:
  %%more = icmp ult i4 %%k, %%z
  br i1 %%more, label %%latch, label %%done
latch:
  %%k1 = add i4 %%k, 1
  %s
  br label %%loop
done:]]

-- The count of a loop that makes the test, then passes a second exit, and then makes the update.
local function count_of(test, update)
  local f = code.body("i4 noundef %a, i4 noundef %n, i4 noundef %z", LOOP:format(test, update))
  return f:loop("loop"):count()
end

describe("an exit before another", function()
  it("need not be taken where its counter has no room for a step", function()
    local count = count_of(
      [[%i = phi i4 [ 12, %entry ], [ %i1, %latch ]
        %q = udiv i4 1, %i
        %stay = icmp ult i4 %i, %n]],
      "%i1 = add nuw i4 %i, 5"
    )
    assert.equal("0", tostring(count.exact))
    assert.not_equal("0", tostring(count.exits[1].exact))
  end)

  it("may be passed by a counter that wraps on the last iteration", function()
    local count = count_of(
      [[%i = phi i4 [ 6, %entry ], [ %i1, %latch ]
        %j = phi i4 [ 12, %entry ], [ %j1, %latch ]
        %q = udiv i4 1, %i
        %first = icmp ult i4 %i, %n
        %second = icmp ult i4 %j, %a
        %stay = and i1 %first, %second]],
      [[%i1 = add nuw i4 %i, 5
        %j1 = add i4 %j, 5]]
    )
    assert.is_nil(count.exits[1].exact)
  end)

  it("may be passed before a remainder by zero is taken", function()
    local count = count_of(
      [[%digit = phi i4 [ 0, %entry ], [ %digit1, %latch ]
        %x = phi i4 [ 0, %entry ], [ %x1, %latch ]
        %stay = icmp ult i4 %x, %n]],
      [[%up = add i4 %digit, 1
        %digit1 = urem i4 %up, %a
        %wraps = icmp eq i4 %digit1, 0
        %carried = add i4 %x, 1
        %x1 = select i1 %wraps, i4 %carried, i4 %x]]
    )
    assert.is_not_nil(count.exits[1].exact)
  end)
end)
