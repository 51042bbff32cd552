-- Counts under a predicate that stores miss the bound, and maxima from the sizes of objects.

local scev = require "scev"
local support = require "spec.memory.support"

local confirm, func, loop = support.confirm, support.func, support.loop

local BOUND = 24 -- the offset of the loaded byte in the buffer

-- The values of the symbols, where %q lies `offset` bytes into the buffer of %p.
local function values_for(e, n, offset)
  local values = {}
  for _, symbol in ipairs(e:symbols()) do
    values[symbol] = ({ ["%buffer"] = 4096, ["%offset"] = offset })[symbol.name] or n
  end
  return values
end

-- Runs the loop for every place of the stores and every small bound. Where the predicate holds, the
-- count must be right. Returns how often it held, and how often the stores really missed the bound.
local function survey(f, first_store_value)
  local count = f:loop("loop"):count { assume = true }
  assert.is_nil(f:loop("loop"):count().exact)
  local check, parameters = count.predicate:expand "check"
  check = assert(scev.read(check)):func "check"
  local held, missed = 0, 0
  for n = 1, 4 do
    for offset = 12, 36 do
      local bytes = ("\0"):rep(BOUND) .. string.char(n) .. ("\0"):rep(39)
      local run = f:run_with({ steps = 500 }, bytes, offset)
      local values, arguments = values_for(count.predicate, n, offset), {}
      local holds = count.predicate:evaluate(values)
      for index, parameter in ipairs(parameters) do
        arguments[index] = parameter.name == "%buffer" and bytes or values[parameter]
      end
      assert.equal(holds, check:run(table.unpack(arguments)).result)
      local is_right = run.backedges["%loop"]
        == count.exact:evaluate(values_for(count.exact, n, offset))
      assert.is_true(is_right or not holds, ("n = %d, offset = %d"):format(n, offset))
      held, missed =
        held + (holds and 1 or 0), missed + (run.result == first_store_value(n) and 1 or 0)
    end
  end
  return held, missed
end

local FRAME = [[
declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
define i8 @f(ptr %%buffer, i64 %%offset) {
entry:
  %%p = getelementptr i8, ptr %%buffer, i64 24
  %%q = getelementptr i8, ptr %%buffer, i64 %%offset
  br label %%loop
loop:
%s
exit:
  %%left = load i8, ptr %%p
  ret i8 %%left
}]]

local function counting(body, latch)
  return FRAME:format(([[
  %%i = phi i8 [ 0, %%entry ], [ %%next, %%%s ]
  %%n = load i8, ptr %%p
  %%more = icmp slt i8 %%i, %%n
  br i1 %%more, label %%body, label %%exit
body:
  %s
  %%next = add nsw i8 %%i, 1
  br label %%loop]]):format(latch or "body", body))
end

local function unchanged(n)
  return n
end

describe("a bound that a store may hit", function()
  local function store(type, step)
    local lines = "%%k = mul nsw i8 %%i, %d\n%%a = getelementptr i8, ptr %%q, i8 %%k\n"
    return (lines .. "store %s -1, ptr %%a, align 1"):format(step, type)
  end

  for name, text in pairs {
    ["rises"] = counting(store("i8", 1)),
    ["falls"] = counting(store("i16", -2)),
    ["overlaps itself"] = counting(store("i24", 1)),
    ["stays"] = counting(store("i16", 0)),
    ["fills"] = counting [[
      %a = getelementptr i16, ptr %q, i8 %i
      call void @llvm.memset.p0.i8(ptr %a, i8 -1, i8 2, i1 false)]],
    ["precedes the test"] = FRAME:format [[
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %a = getelementptr i8, ptr %q, i8 %i
      store i8 -1, ptr %a
      %next = add nsw i8 %i, 1
      %n = load i8, ptr %p
      %more = icmp slt i8 %next, %n
      br i1 %more, label %loop, label %exit]],
  } do
    it("has a count just where a store that " .. name .. " misses it", function()
      local held, missed = survey(confirm(func(text)), unchanged)
      assert.equal(missed, held)
      assert.is_true(held > 50 and held < 100)
    end)
  end

  it("has a count where the stores of an inner loop miss it", function()
    local f = func(counting(
      [[
      %row = mul nsw i8 %i, 3
      br label %inner
    inner:
      %j = phi i8 [ 0, %body ], [ %j.next, %inner ]
      %k = add nsw i8 %row, %j
      %a = getelementptr i8, ptr %q, i8 %k
      store i8 -1, ptr %a
      %j.next = add nsw i8 %j, 1
      %again = icmp slt i8 %j.next, 3
      br i1 %again, label %inner, label %latch
    latch:]],
      "latch"
    ))
    local held, missed = survey(confirm(f), unchanged)
    assert.equal(missed, held)
  end)

  it("has a count where a store that runs on some iterations cannot get to it", function()
    local f = func(FRAME:format [[
      %i = phi i8 [ 0, %entry ], [ %next, %latch ]
      %k = phi i8 [ 0, %entry ], [ %k.next, %latch ]
      %n = load i8, ptr %p
      %more = icmp slt i8 %i, %n
      br i1 %more, label %body, label %exit
    body:
      %skips = icmp eq i8 %i, 1
      br i1 %skips, label %latch, label %keep
    keep:
      %a = getelementptr i8, ptr %q, i8 %k
      store i8 -1, ptr %a
      %k.more = add i8 %k, 1
      br label %latch
    latch:
      %k.next = phi i8 [ %k, %body ], [ %k.more, %keep ]
      %next = add nsw i8 %i, 1
      br label %loop]])
    local held, missed = survey(confirm(f), unchanged)
    assert.same({ 90, 93 }, { held, missed })
  end)

  it("keeps the conditions of two stores that cover the same bytes", function()
    local count = func([[
    define void @f(ptr %p, ptr %q) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %body ]
      %k = phi i8 [ 0, %entry ], [ %k.next, %body ]
      %n = load i64, ptr %p
      %more = icmp slt i64 %i, %n
      br i1 %more, label %body, label %exit
    body:
      %a = getelementptr i8, ptr %q, i8 %k
      store i8 0, ptr %a
      %b = getelementptr i8, ptr %q, i64 %i
      store i8 0, ptr %b
      %data = call i1 @coin()
      %k.more = add i8 %k, 1
      %k.next = select i1 %data, i8 %k.more, i8 %k
      %next = add nsw i64 %i, 1
      br label %loop
    exit:
      ret void
    }
    declare i1 @coin() nosync memory(inaccessiblemem: readwrite)]])
      :loop("loop")
      :count { assume = true }
    local function holds(n)
      return count.predicate:evaluate { ["p.at.entry"] = n, p = 1000, q = 1128 }
    end
    assert.same({ true, false }, { holds(100), holds(200) })
  end)

  it("has a count where it is the counter itself", function()
    local f = func(FRAME:format [[
      %n = load i8, ptr %p
      %more = icmp sgt i8 %n, 0
      br i1 %more, label %body, label %exit
    body:
      %less = add nsw i8 %n, -1
      store i8 %less, ptr %p
      %a = getelementptr i8, ptr %q, i8 %less
      store i8 -1, ptr %a
      br label %loop]])
    local held, missed = survey(confirm(f), function()
      return 0
    end)
    assert.equal(missed, held)
  end)

  it("does not assume that the loop ends, since the hit may be what ends it", function()
    local f = func((FRAME:format [[
      %i = phi i8 [ 0, %entry ], [ %next, %body ]
      %n = load i8, ptr %p
      %more = icmp ne i8 %i, %n
      br i1 %more, label %body, label %exit
    body:
      %next = add nsw i8 %i, 2
      %a = getelementptr i8, ptr %q, i8 %i
      store i8 %next, ptr %a
      br label %loop]]):gsub("%) {", ") mustprogress {"))
    assert.is_true(survey(confirm(f), unchanged) > 0)
  end)

  it("also protects the pointer that the stores go through", function()
    local f = loop {
      body = "%d = load ptr, ptr %q\n%a = getelementptr i8, ptr %d, i8 %i\nstore i8 0, ptr %a",
    }
    local loads = {}
    for index, pair in ipairs(f:loop("loop"):count({ assume = true }).disjoint) do
      loads[index] = pair.load.name
    end
    assert.same({ "%n", "%d" }, loads)
  end)

  it("has that count for whoever assumes the predicate, or may", function()
    local cycle = func(counting(store("i8", 1))):loop "loop"
    local count, other = cycle:count { assume = true }, cycle.context:parse "offset ne 3"
    assert.equal(count.exact, cycle:count({ predicates = count.predicates }).exact)
    assert.is_nil(cycle:count({ predicates = other }).exact)
    local both = cycle:count { predicates = other, assume = true }
    assert.same({ count.exact, #count.predicates + 1 }, { both.exact, #both.predicates })
  end)

  it("needs no predicate where the stores move away from it", function()
    local f = loop {
      body = "%b = getelementptr i8, ptr %p, i64 1\n%a = getelementptr i8, ptr %b, i8 %i\n"
        .. "store i8 0, ptr %a",
    }
    assert.is_truthy(confirm(f):loop("loop"):count().exact)
  end)
end)

describe("an object of known size", function()
  local WALK = [[
define void @f(i8 %%n) {
entry:
  %%array = alloca [12 x i8]
  br label %%loop
loop:
  %%i = phi i8 [ 0, %%entry ], [ %%next, %%body ]
  %%k = phi i64 [ %d, %%entry ], [ %%k.next, %%body ]
  %%a = getelementptr i8, ptr %%array, i64 %%k
  %s
  %%more = icmp ult i8 %%i, %%n
  br i1 %%more, label %%body, label %%exit
body:
  %s
  %%next = add i8 %%i, 1
  %%k.next = add i64 %%k, %d
  br label %%loop
exit:
  ret void
}]]

  it("bounds a loop by just the most backedges that a defined run takes", function()
    for _, case in ipairs { { 0, 1 }, { 3, 2 }, { 1, 5 }, { 8, -1 }, { 7, -3 } } do
      for type in ("i8 i32"):gmatch "%S+" do
        for early = 0, 1 do
          local store = ("store %s 0, ptr %%a, align 1"):format(type)
          local f = func(
            WALK:format(case[1], early == 1 and store or "", early == 0 and store or "", case[2])
          )
          local most = 0
          while f:run(most + 1).outcome == "returned" do
            most = most + 1
          end
          local count = f:loop("loop"):count()
          assert.same({ most, 255 }, { count.max.unsigned, count.tested_max.unsigned })
          assert.equal("store", count.bounding_access.opcode)
        end
      end
    end
  end)

  it("narrows no range, so the overrun can still be found", function()
    local f = func(WALK:format(0, "", "store i8 0, ptr %a", 1))
    assert.same({ 0, 255 }, { f:analysis():range(f:expr "k") })
  end)

  it("does not bound a loop that may skip the access, or whose access is volatile", function()
    local skipped =
      "br i1 %more, label %side, label %join\nside:\nstore i8 0, ptr %a\nbr label %join\njoin:"
    for _, text in ipairs {
      WALK:format(0, "", skipped, 1):gsub("%%body %]", "%%join ]"),
      WALK:format(0, "", "store volatile i8 0, ptr %a", 1),
    } do
      assert.is_nil(func(text):loop("loop"):count().bounding_access)
    end
  end)
end)

describe("a count whose stores are shown to miss the bound", function()
  it("has no exit that rests on a predicate", function()
    local f = confirm(func [[
      define void @f(ptr %p, i8 noundef %m) {
      entry:
        %bound = getelementptr i8, ptr %p, i64 4
        br label %loop
      loop:
        %i = phi i8 [ 0, %entry ], [ %next, %body ]
        %j = phi i4 [ 0, %entry ], [ %j.next, %body ]
        %n = load i8, ptr %bound
        %more = icmp ult i8 %i, %n
        br i1 %more, label %narrow, label %exit
      narrow:
        %wide = zext i4 %j to i8
        %below = icmp ult i8 %wide, %m
        br i1 %below, label %body, label %exit
      body:
        %low = and i8 %i, 3
        %item = getelementptr i8, ptr %p, i8 %low
        store i8 0, ptr %item
        %next = add i8 %i, 1
        %j.next = add i4 %j, 1
        br label %loop
      exit:
        ret void
      }]])
    local count = f:loop("loop"):count()
    assert.equal("%bound.at.entry", tostring(count.exits[1].exact))
    for _, exit in ipairs(count.exits) do
      assert.equal("true", tostring(exit.predicate))
    end
    assert.equal(40, f:run({ 0, 0, 0, 0, 40, type = "i8" }, 20).backedges["%loop"])
    assert.is_nil(f:report():find "\n  exit count for narrow: %%m")
  end)
end)
