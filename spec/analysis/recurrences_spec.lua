-- Linear recurrences, phases, carries and floating-point counters, against running them in Lua.

local code = require "spec.analysis.support.code"
local counting = require "spec.analysis.support.counting"
local scev = require "scev"

-- For loops that are too long for the checker to run to their end.
local function unchecked(source)
  return assert(scev.c(source)):func "f"
end

describe("x = a*x + f has a formula, where f is", function()
  -- The instruction that computes %f, and its value from the iteration and %b.
  local TERMS = {
    ["a symbol"] = {
      "add iN %b, 0",
      function(_, b)
        return b
      end,
    },
    ["a polynomial"] = {
      "mul iN %i, %i",
      function(k)
        return k * k
      end,
    },
    ["a geometric term"] = {
      "add iN %g, %i",
      function(k, b)
        return b * math.tointeger(3 ^ k) + k
      end,
    },
  }
  for name, term in pairs(TERMS) do
    it(name, function()
      for a = 1, 9 do
        local f = code.loop({
          arguments = "iN noundef %n, iN noundef %s, iN noundef %b",
          body = ([[
            %i = phi iN [ 0, %entry ], [ %i.next, %loop ]
            %g = phi iN [ %b, %entry ], [ %g.next, %loop ]
            %x = phi iN [ %s, %entry ], [ %next, %loop ]
            %f = TERM
            %scaled = mul iN %x, RATIO
            %next = add iN %scaled, %f
            %g.next = mul iN %g, 3
            %i.next = add iN %i, 1
            %stay = icmp ult iN %i, %n]]):gsub("%u%u+", { TERM = term[1], RATIO = a }),
        }, 4)
        for b = 1, 15, 7 do
          local x = 5
          for k = 0, 15 do
            assert.equal(x % 16, code.value(f:exit_value "x", { n = k, s = 5, b = b }))
            x = (a * x + term[2](k, b)) % 16
          end
        end
      end
    end)
  end
end)

describe("a shift by a counter", function()
  it("is a geometric recurrence, which can be summed", function()
    local f = code.c "void f(int n) { unsigned m = 0; for (int i = 0; i < n; i++) m += 1u << i; }"
    assert.equal(1023, f:exit_value("m"):evaluate { n = 10 })
  end)
end)

describe("a loop is counted", function()
  it("by a value that doubles and gains one", function()
    counting.verify {
      arguments = "iN %n",
      body = [[
        %x = phi iN [ 0, %entry ], [ %next, %loop ]
        %twice = shl iN %x, 1
        %next = add iN %twice, 1
        %stay = icmp slt iN %x, %n]],
      signed = true,
      rule = "count.linear",
      count = function(input)
        return counting.digits(input.n, 2)
      end,
    }
  end)

  it("up to the overflow of a value that at least doubles", function()
    local f = code.c [[
      void f(int n, char *more) { for (int i = 0; i < n;) i = more[i] ? 2 * i + 2 : 2 * i + 1; }]]
    assert.equal(32, f:loops()[1]:count().max.value)
  end)

  it("by the square of an odd number, beside another exit", function()
    local f = code.c [[
      int f(int n) { for (int d = 3; d * d <= n; d += 2) if (n % d == 0) return 0; return 1; }]]
    local count = f:loops()[1]:count()
    assert.equal(23169, count.max.value)
    for n, trips in pairs { [-1] = 0, [8] = 0, [9] = 1, [48] = 2, [49] = 3, [1000] = 15 } do
      assert.equal(trips, count.exits[1].exact:evaluate { n = n })
    end
  end)

  it("by blocks of which the first is short", function()
    local f = code.c [[
      void f(unsigned short n) {
        for (int j = 0, length = n % 10; j < n; length = 10) j += length;
      }]]
    for n, trips in pairs { [0] = 0, [3] = 1, [10] = 2, [47] = 5 } do
      assert.equal(trips, f:loops()[1]:count().exact:evaluate { n = n })
    end
  end)

  it("until the later of two halved values is small", function()
    local f = code.c "void f(int w, int h) { while (w > 1 || h > 1) w /= 2, h /= 2; }"
    local count = f:loops()[1]:count().exact
    assert.same({ 6, 3 }, { count:evaluate { w = 5, h = 100 }, (count:evaluate { w = 8, h = -9 }) })
  end)

  it("through two ranges in a chain", function()
    counting.verify {
      arguments = "iN noundef %a, iN noundef %b",
      body = [[
        %i = phi iN [ 0, %entry ], [ %i.next, %loop ]
        %j = phi iN [ 0, %entry ], [ %j.next, %loop ]
        %first = icmp ult iN %i, %a
        %second = icmp ult iN %j, %b
        %i.up = add iN %i, 1
        %j.up = add iN %j, 1
        %i.next = select i1 %first, iN %i.up, iN %i
        %j.next = select i1 %first, iN %j, iN %j.up
        %stay = or i1 %first, %second]],
      rule = "count.phases",
      count = function(input)
        return input.a + input.b
      end,
    }
  end)

  it("by a counter that another carries into", function()
    counting.verify {
      arguments = "iN noundef %n, iN noundef %m",
      widths = { 5, 16 },
      body = [[
        %i = phi iN [ 0, %entry ], [ %i.next, %loop ]
        %j = phi iN [ 0, %entry ], [ %j.next, %loop ]
        %j.up = add iN %j, 1
        %wraps = icmp eq iN %j.up, %m
        %j.next = select i1 %wraps, iN 0, iN %j.up
        %carry = zext i1 %wraps to iN
        %i.next = add iN %i, %carry
        %stay = icmp ult iN %i, %n]],
      rule = "count.carry",
      count = function(input, size)
        return input.n * (input.m == 0 and size or input.m)
      end,
    }
  end)

  it("by the hours of a clock, whose digits have formulas", function()
    local f = unchecked [[
      void f(void) {
        for (int s = 7, m = 0, h = 0; h < 3;) if (++s == 60) { s = 0; if (++m == 60) m = 0, h++; }
      }]]
    local loop = f:loops()[1]
    assert.equal(3 * 3600 - 7, loop:count().exact.value)
    local at = { [loop.name:sub(2)] = 4000 }
    assert.same(
      { 47, 6, 1 },
      { f:expr("s"):evaluate(at), f:expr("m"):evaluate(at), (f:expr("h"):evaluate(at)) }
    )
  end)

  it("and a wide digit is right where a narrow one carries into it", function()
    local f = code.loop {
      arguments = "",
      body = [[
        %i = phi i4 [ 0, %entry ], [ %i.next, %loop ]
        %low = phi i4 [ 0, %entry ], [ %low.next, %loop ]
        %high = phi i8 [ 250, %entry ], [ %high.next, %loop ]
        %low.up = add i4 %low, 1
        %carries = icmp eq i4 %low.up, 2
        %low.next = select i1 %carries, i4 0, i4 %low.up
        %high.up = add i8 %high, 1
        %full = icmp eq i8 %high.up, 251
        %moved = select i1 %full, i8 0, i8 %high.up
        %high.next = select i1 %carries, i8 %moved, i8 %high
        %i.next = add i4 %i, 1
        %stay = icmp ult i4 %i, 14]],
    }
    assert.equal(6, f:exit_value("high").value)
  end)

  it("up to another exit, where a modulus of zero is not reached before it", function()
    local f = code.c [[
      void f(unsigned m) {
        for (unsigned i = 0, low = 0, middle = 0, high = 0; i < 3 && high < 1; i++)
          if (++low == 5) { low = 0; middle = (middle + 1) % m; if (middle == 0) high++; }
      }]]
    local count = f:loops()[1]:count()
    assert.equal(3, (count.exact or count.max):evaluate { m = 0 })
  end)

  it("past a bounds check on an index that only falls", function()
    local f = code.c [[
      void f(unsigned start, unsigned char *drop) {
        unsigned top = start % 32, at = top;
        for (int i = 0; i < 20; i++) { if (at > top) return; unsigned d = drop[i]; at -= d < at ? d : at; }
      }]]
    assert.equal(20, f:loops()[1]:count().exact.value)
    assert.same({ 0, 31 }, { f:analysis():range(f:expr "at", "unsigned") })
  end)
end)

describe("a floating-point counter", function()
  local function count_of(type, start, test, step)
    local text = "void f(int n) { for (%s x = %s; %s; x += (%s)%s); }"
    return unchecked(text:format(type, start, test, type, step)):loops()[1]:count()
  end

  local function rounded(type, number)
    return type == "float" and string.unpack("f", string.pack("f", number)) or number
  end

  it("is counted as running it would, whether it rounds or not", function()
    for _, type in ipairs { "float", "double" } do
      for _, step in ipairs { 0.25, 0.1, -0.75, -0.3, 3 } do
        for _, test in ipairs { "x < 7.5", "x <= 7.5", "-7.5 < x", "x >= -6.1", "x != 7.5" } do
          local stays = load("local x = ... return " .. test:gsub("!=", "~="))
          local x, trips = 1.5, 0
          while trips < 200 and stays(x) do
            x, trips = rounded(type, x + rounded(type, step)), trips + 1
          end
          local exact = count_of(type, 1.5, test, step).exact
          assert.equal(trips < 200 and trips or nil, exact and exact.value, test .. " by " .. step)
        end
      end
    end
  end)

  it("is counted without running while every step is exact", function()
    local count = count_of("float", 0, "x < 16777216", 1)
    assert.equal(16777216, count.exact.value)
    code.assert_rule("count.float", count:derivation())
    assert.equal(14, count_of("double", 0, "x < n", 0.5).exact:evaluate { n = 7 })
  end)

  it("is not counted up to a subnormal bound, which a target may take for zero", function()
    assert.is_nil(count_of("float", -2, "x < 1e-40f", 1).max)
    assert.is_nil(count_of("double", -2, "x < 1e-310", 1).max)
    assert.equal(3, count_of("float", -2, "x < 1e-30f", 1).exact.value)
  end)

  it("is not run where a division may be inexact", function()
    local function count(attachment)
      local text = [[
        define void @f() {
        entry:
          br label %loop
        loop:
          %x = phi float [ 27.0, %entry ], [ %next, %loop ]
          %next = fdiv float %x, 3.0 ATTACHMENT
          %more = fcmp ogt float %next, 1.0
          br i1 %more, label %loop, label %exit
        exit:
          ret void
        }
        !0 = !{float 2.5}]]
      local module = assert(require("scev").read((text:gsub("ATTACHMENT", attachment))))
      return module:func("f"):loop("loop"):count().exact
    end
    assert.equal(2, count("").value)
    assert.is_nil(count ", !fpmath !0")
  end)

  it("is not counted where it stops rising", function()
    assert.is_nil(count_of("float", 0, "x < 16777218", 1).max)
    assert.is_nil(count_of("float", 0, "x < n", 1).max)
  end)
end)
