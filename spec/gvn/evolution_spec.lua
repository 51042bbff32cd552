local compare = require "spec.gvn.compare"
local scev = require "scev"

-- Two counters, %i and %j, and an observer that stores both.
local function counters(parts)
  local template = [[
define i8 @f(ptr %out, i8 %x, i8 %y) {
entry:
  $before
  br label %loop
loop:
  %i = phi i8 [ $i, %entry ], [ %i.next, %loop ]
  %j = phi i8 [ $j, %entry ], [ %j.next, %loop ]
  %round = phi i64 [ 0, %entry ], [ %round.next, %loop ]
  $body
  %place = getelementptr i8, ptr %out, i64 %round
  store i8 %j, ptr %place
  %round.next = add i64 %round, 1
  %again = icmp ult i64 %round.next, 4
  br i1 %again, label %loop, label %exit
exit:
  %both = xor i8 %i.next, %j.next
  ret i8 %both
}]]
  local text = template:gsub("%$(%l+)", function(name)
    return parts[name] or ""
  end)
  local runs, values = {}, { "poison", 0, 1, 100, 126, -128, -1 }
  for _, x in ipairs(values) do
    for _, y in ipairs(values) do
      runs[#runs + 1] = { { 0, 0, 0, 0, type = "i8" }, x, y }
    end
  end
  local compared, new_text = compare.behaviour(text, runs, { evolution = true, check = true })
  assert.equal(#runs, compared)
  return assert(scev.read(text)):func "f", new_text
end

describe("the option evolution", function()
  it("joins counters that step alike in different ways, and drops the leader's flags", function()
    local f, text = counters {
      i = "%x",
      j = "%x",
      body = "%i.next = add nsw i8 %i, 2\n%half = add i8 %j, 1\n%j.next = add i8 %half, 1",
    }
    assert.is_false(f:gvn():equal("%i", "%j"))
    local numbering = f:gvn { evolution = true }
    assert.equal("%i", numbering:leader "%j")
    assert.equal("%i.next", numbering:leader "%j.next")
    assert.matches("%j.next is add %i, 2. [given]", tostring(numbering:why "%j"), 1, true)
    assert.matches("%i.next = add i8 %i, 2", text, 1, true)
  end)

  it("joins a counter with the increment of another", function()
    local f = counters { i = "0", j = "3", body = "%i.next = add i8 %i, 3\n%j.next = add i8 %j, 3" }
    assert.equal("%j", f:gvn({ evolution = true }):leader "%i.next")
  end)

  local SEVEN = "%less = sub i8 6, %y\n%more = add i8 %y, 1\n%seven = add i8 %less, %more\n"
  local ZERO = "%high = shl i8 %y, 7\n%zero = mul i8 %high, 2\n"
  local STEPS = "%i.next = add i8 %i, 2\n%half = add i8 %j, 1\n%j.next = add i8 %half, 1"

  for title, parts in pairs {
    ["may start as poison"] = { before = ZERO, i = "%zero", j = "0", body = STEPS },
    ["may become poison"] = {
      before = ZERO,
      i = "%x",
      j = "%x",
      body = "%half = add i8 %i, %zero\n%i.next = add i8 %half, 2\n%j.next = add i8 %j, 2",
    },
    ["stays poison for longer"] = {
      before = ZERO,
      i = "%zero",
      j = "%zero",
      body = [[
        %ahead = phi i8 [ 1, %entry ], [ %further, %loop ]
        %further = add i8 %ahead, 1
        %i.next = add i8 %i, 1
        %j.next = add i8 %ahead, 0]],
    },
    ["may be undef"] = {
      before = SEVEN .. ZERO .. "%start = add i8 %zero, 7",
      i = "%seven",
      j = "%start",
      body = STEPS,
    },
  } do
    it("does not let a counter lead that " .. title, function()
      local f = counters(parts)
      assert.equal(f:expr("%i"):canonical(), f:expr("%j"):canonical())
      for _, value in ipairs(f:gvn({ evolution = true }).values) do
        assert.is_false(value.name == "%j" and value.rule == "given")
      end
    end)
  end
end)
