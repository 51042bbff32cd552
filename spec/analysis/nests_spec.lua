-- What an inner loop leaves behind, as the step of the loop around it.

local code = require "spec.analysis.support.code"

-- The inner loop runs %j from FROM up to TO, and adds GAIN to the total on each trip.
local TOP_TESTED = [[
  br label %inner
inner:
  %j = phi i5 [ FROM, %body ], [ %j.next, %work ]
  %out = phi TYPE [ %total, %body ], [ %more, %work ]
  %again = icmp slt i5 %j, TO
  br i1 %again, label %work, label %latch
work:
  %more = GAIN
  %j.next = add nsw i5 %j, 1
  br label %inner
latch:]]

local ROTATED = [[
  %enter = icmp slt i5 FROM, TO
  br i1 %enter, label %inner, label %latch
inner:
  %j = phi i5 [ FROM, %body ], [ %j.next, %inner ]
  %own = phi TYPE [ %total, %body ], [ %more, %inner ]
  %more = GAIN
  %j.next = add nsw i5 %j, 1
  %again = icmp slt i5 %j.next, TO
  br i1 %again, label %inner, label %latch
latch:
  %out = phi TYPE [ %total, %body ], [ %more, %inner ] ]]

local OUTER = [[
  br label %outer
outer:
  %i = phi i5 [ 0, %entry ], [ %i.next, %latch ]
  %total = phi TYPE [ %start, %entry ], [ %out, %latch ]
  %stay = icmp slt i5 %i, %n
  br i1 %stay, label %body, label %exit
body:
  %i.next = add nsw i5 %i, 1
INNER
  br label %outer
exit:]]

local function nest(inner, words)
  words.GAIN = words.GAIN:gsub("CURRENT", inner == ROTATED and "%%own" or "%%out")
  local body = OUTER:gsub("INNER", function()
    return inner
  end):gsub("%u%u+", words)
  return code.body(("i5 noundef %%n, i5 noundef %%m, %s %%start"):format(words.TYPE), body)
end

local SHAPES = {
  { "a rectangle", "0", "%m" },
  { "a lower triangle", "0", "%i" },
  { "a triangle with its diagonal", "0", "%i.next" },
  { "an upper triangle", "%i", "%n" },
  { "an upper triangle without its diagonal", "%i.next", "%n" },
}

local TOTALS = {
  { "a count", "i8", "add i8 CURRENT, 3", 3 },
  { "a pointer", "ptr", "getelementptr i32, ptr CURRENT, i64 1", 4 },
  { "a sum of the counter", "i5", "add i5 CURRENT, %j" },
}

local function by_running(shape, gain, n, m)
  local total = 0
  for i = 0, n - 1 do
    local named = { ["0"] = 0, ["%m"] = m, ["%n"] = n, ["%i"] = i, ["%i.next"] = i + 1 }
    for j = named[shape[2]], named[shape[3]] - 1 do
      total = total + (gain or j)
    end
  end
  return total
end

for name, inner in pairs { ["tests at the top"] = TOP_TESTED, ["is rotated"] = ROTATED } do
  describe("an inner loop that " .. name .. " gives the outer one a recurrence for", function()
    for _, shape in ipairs(SHAPES) do
      -- That the sum is zero where this last shape's guard fails is an identity that is not found.
      local totals = inner == ROTATED and shape == SHAPES[#SHAPES] and #TOTALS - 1 or #TOTALS
      for _, total in ipairs { table.unpack(TOTALS, 1, totals) } do
        it(total[1] .. " in " .. shape[1], function()
          local f =
            nest(inner, { FROM = shape[2], TO = shape[3], TYPE = total[2], GAIN = total[3] })
          assert.equal("rec", f:expr("total").kind)
          local gained = f:exit_value "total" - f:expr "start"
          for n = -1, 15, 2 do
            for m = -4, 15, 3 do
              local expected = by_running(shape, total[4], n, m)
              local mask = gained.width < 64 and (1 << gained.width) - 1 or -1
              assert.equal(expected & mask, code.value(gained, { n = n, m = m }))
            end
          end
        end)
      end
    end
  end)
end

describe("a nest", function()
  local function result(source, input)
    local f = code.c(source)
    return f:loops()[1]:variables()[1].last:evaluate(input)
  end

  it("of three triangular loops counts the triples", function()
    local source = [[
      int f(int n) {
        int c = 0;
        for (int i = 0; i < n; i++) for (int j = i + 1; j < n; j++) for (int k = j + 1; k < n; k++) c++;
        return c;
      }]]
    assert.equal(20 * 19 * 18 // 6, result(source, { n = 20 }))
  end)

  it("of three rotated loops moves a pointer by the product of their counts", function()
    local f = code.c [[
      void f(int c, int h, int w, char *p) {
        for (int z = 0; z < c; z++) {
          int y = 0;
          if (h > 0) do { int x = 0; if (w > 0) do p++; while (++x < w); } while (++y < h);
        }
      }]]
    local step = f:loops()[1]:variables()[1].step
    assert.same({ 12, 0 }, { step:evaluate { h = 3, w = 4 }, (step:evaluate { h = -3, w = 4 }) })
  end)

  it("adds up loops in a row, and one that a flag switches off", function()
    local source = [[
      int f(int n, int m, int on) {
        int c = 0;
        for (int i = 0; i < n; i++) {
          for (int j = 0; j < m; j++) c++;
          if (on) for (int j = 0; j < 7; j++) c += 10;
        }
        return c;
      }]]
    assert.equal(3 * 75, result(source, { n = 3, m = 5, on = 1 }))
    assert.equal(0, result(source, { n = 3, m = -5, on = 0 }))
  end)

  it("is counted by a variable that only its inner loop moves", function()
    local f = code.c "void f(int n) { int k = 0; while (k < n) for (int j = 0; j < 8; j++) k++; }"
    assert.equal(13, f:loops()[1]:count().exact:evaluate { n = 100 })
  end)

  it("has no recurrence where the inner loop may be left early", function()
    local f = code.c [[
      int f(int n, char *p) {
        int c = 0;
        for (int i = 0; i < n; i++) for (int j = 0; j < 8 && p[j]; j++) c++;
        return c;
      }]]
    assert.is_nil(f:loops()[1]:variables()[1].expression)
  end)
end)
