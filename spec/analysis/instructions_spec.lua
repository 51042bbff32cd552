-- From instructions to expressions, and to their ranges.

local code = require "spec.analysis.support.code"

local ARGUMENTS = "i8 %a, i8 %b, ptr %p"

-- Each row is a title, instructions that end in %x, and its expression in LLVM's kinds.
local function expressions(rows)
  for _, row in ipairs(rows) do
    it(row[1], function()
      local f = code.body(ARGUMENTS, row[2])
      assert.equal(row[3], tostring(f:expr("x", { extended = false }):canonical()))
    end)
  end
end

describe("arithmetic:", function()
  expressions {
    { "a difference is a sum", "%x = sub i8 %a, %b", "((-1 * %b) + %a)" },
    { "like terms cancel", "%s = add i8 %a, %b\n%x = sub i8 %s, %a", "%b" },
    { "a left shift multiplies", "%x = shl i8 %a, 3", "(8 * %a)" },
    { "a right shift divides", "%x = lshr i8 %a, 3", "(%a /u 8)" },
    { "a remainder is what the quotient leaves", "%x = urem i8 %a, 5", "((-5 * (%a /u 5)) + %a)" },
    { "a signed quotient is opaque", "%x = sdiv i8 %a, %b", "%x" },
    { "unless neither side is negative", "%h = lshr i8 %a, 1\n%x = sdiv i8 %h, 3", "(%a /u 6)" },
    { "a shift by a variable is opaque", "%x = shl i8 %a, %b", "%x" },
  }
end)

describe("bits:", function()
  expressions {
    { "a low mask truncates", "%x = and i8 %a, 7", "(zext i3 (trunc i8 %a to i3) to i8)" },
    {
      "a mask in the middle divides first",
      "%x = and i8 %a, 12",
      "(4 * (zext i2 (trunc i8 (%a /u 4) to i2) to i8))",
    },
    { "a mask with a hole is opaque", "%x = and i8 %a, 5", "%x" },
    { "a disjoint or adds", "%x = or disjoint i8 %a, %b", "(%a + %b)" },
    { "any other or is opaque", "%x = or i8 %a, %b", "%x" },
    { "a complement negates", "%x = xor i8 %a, -1", "(-1 + (-1 * %a))" },
    { "flipping the sign bit adds it", "%x = xor i8 %a, -128", "(-128 + %a)" },
    {
      "shifting up and down extends the sign",
      "%up = shl i8 %a, 5\n%x = ashr i8 %up, 5",
      "(sext i3 (trunc i8 %a to i3) to i8)",
    },
  }
end)

describe("addresses:", function()
  expressions {
    {
      "an index is extended and scaled",
      "%x = getelementptr i32, ptr %p, i8 %a",
      "((4 * (sext i8 %a to i64)) + %p)",
    },
    {
      "a field lies behind its padding",
      "%x = getelementptr { i8, i32, i16 }, ptr %p, i64 1, i32 2",
      "(20 + %p)",
    },
    {
      "a row is as long as its elements",
      "%x = getelementptr [5 x i16], ptr %p, i64 3, i64 -1",
      "(28 + %p)",
    },
    {
      "a scalable vector is measured in vscale",
      "%x = getelementptr <vscale x 4 x i32>, ptr %p, i64 1",
      "((16 * vscale) + %p)",
    },
    {
      "a difference loses the base",
      [[
      %q = getelementptr i16, ptr %p, i64 9
      %from = ptrtoint ptr %p to i64
      %to = ptrtoint ptr %q to i64
      %x = sub i64 %to, %from]],
      "18",
    },
  }
end)

describe("choices:", function()
  expressions {
    {
      "a select of the greater is a maximum",
      "%c = icmp sgt i8 %a, %b\n%x = select i1 %c, i8 %a, i8 %b",
      "(%a smax %b)",
    },
    {
      "a select of the lesser is a minimum",
      "%c = icmp uge i8 %a, %b\n%x = select i1 %c, i8 %b, i8 %a",
      "(%a umin %b)",
    },
    {
      "one in place of zero is a maximum",
      "%c = icmp eq i8 %a, 0\n%x = select i1 %c, i8 1, i8 %a",
      "(1 umax %a)",
    },
    {
      "a logical and stops at its first false",
      [[
      %c = icmp eq i8 %a, 0
      %d = icmp eq i8 %b, 0
      %x = select i1 %c, i1 %d, i1 false]],
      "(%c umin_seq %d)",
    },
    {
      "a logical and reads both sides if the second is poison only where the first is",
      [[
      %s = add nsw i8 %a, %b
      %c = icmp eq i8 %s, 0
      %d = icmp ult i8 %b, 5
      %x = select i1 %c, i1 %d, i1 false]],
      "(%d umin %c)",
    },
    {
      "but not if a flag may make the second poison",
      [[
      %s = add nsw i8 %a, 1
      %c = icmp eq i8 %a, 0
      %d = icmp ult i8 %s, 5
      %x = select i1 %c, i1 %d, i1 false]],
      "(%c umin_seq %d)",
    },
    {
      "a phi behind a branch is a select",
      [[
      %c = icmp slt i8 %a, %b
      br i1 %c, label %then, label %join
    then:
      br label %join
    join:
      %x = phi i8 [ %a, %then ], [ %b, %entry ] ]],
      "(%a smin %b)",
    },
    {
      "a phi of one value is that value",
      "br label %next\nnext:\n%x = phi i8 [ %a, %entry ]",
      "%a",
    },
    { "a freeze of what may be poison is opaque", "%x = freeze i8 %a", "%x" },
  }
end)

describe("an intrinsic has the value of", function()
  for call, formula in pairs {
    ["umin.i4(i4 %a, i4 %b)"] = math.min,
    ["umax.i4(i4 %a, i4 %b)"] = math.max,
    ["smax.i4(i4 %a, i4 %b)"] = function(a, b)
      return math.max(a ~ 8, b ~ 8) ~ 8
    end,
    ["abs.i4(i4 %a, i1 false)"] = function(a)
      return math.min(a, 16 - a)
    end,
    ["usub.sat.i4(i4 %a, i4 %b)"] = function(a, b)
      return math.max(a - b, 0)
    end,
    ["uadd.sat.i4(i4 %a, i4 %b)"] = function(a, b)
      return math.min(a + b, 15)
    end,
  } do
    it(call, function()
      local f = code.body("i4 %a, i4 %b", "%x = call i4 @llvm." .. call)
      code.each_input(f, false, function(input)
        assert.equal(formula(input.a, input.b), code.value(f:expr "x", input))
      end)
    end)
  end
end)

describe("the range", function()
  for _, row in ipairs {
    { "of a zero extension", "%x = zext i8 %a to i32", "signed", 0, 255 },
    { "of a sign extension", "%x = sext i8 %a to i32", "signed", -128, 127 },
    { "of a quotient", "%x = udiv i8 %a, 10", "unsigned", 0, 25 },
    { "of an arithmetic shift", "%x = ashr i8 %a, 4", "signed", -8, 7 },
    { "of known zeros", "%x = and i8 %a, 37", "unsigned", 0, 37 },
    { "of known ones", "%x = or i8 %a, 80", "unsigned", 80, 255 },
    { "of a bit count", "%x = call i8 @llvm.cttz.i8(i8 %a, i1 true)", "unsigned", 0, 7 },
    { "of a load with metadata", "%x = load i8, ptr %p, !range !{i8 3, i8 10}", "unsigned", 3, 9 },
    {
      "of a select of constants",
      "%c = icmp eq i8 %a, %b\n%x = select i1 %c, i8 4, i8 6",
      "unsigned",
      4,
      6,
    },
  } do
    it(row[1], function()
      assert.same({ row[4], row[5] }, { code.body(ARGUMENTS, row[2]):expr("x"):range(row[3]) })
    end)
  end

  it("of an argument with an attribute", function()
    local f = code.body("i8 range(i8 -2, 5) %a", "%x = mul i8 %a, 3")
    assert.same({ -6, 12 }, { f:expr("x"):range() })
  end)

  it("of vscale", function()
    local f = code.body("", "%x = call i64 @llvm.vscale.i64()", "vscale_range(2,16)")
    assert.same({ 2, 16 }, { f:expr("x"):range() })
  end)

  it("of a counter ends where the loop does", function()
    local f = code.c "void f(void) { for (int i = 50; i > 0; i -= 7); }"
    assert.same({ -6, 50 }, { f:expr("i"):range() })
  end)

  it("of a counter that is stepped only sometimes is that of one that always is", function()
    local f = code.c "void f(char *p) { for (int i = 0, kept = 0; i < 12; i++) if (p[i]) kept++; }"
    assert.same({ 0, 12 }, { f:expr("kept"):range() })
  end)

  it("of a value that is shifted right stays below its start", function()
    local f = code.c "void f(char *p) { for (unsigned x = 200; *p; p++) x >>= 1; }"
    assert.same({ 0, 200 }, { f:expr("x"):range "unsigned" })
  end)
end)
