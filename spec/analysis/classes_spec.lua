-- The class of each value that a loop carries, and derived induction variables.

local code = require "spec.analysis.support.code"

local function loop_of(declarations, body)
  local text =
    "double f(int n, int b, int *a, double *d) { %s; for (int i = 0; i < n; i++) { %s } return x; }"
  return code.c(text:format(declarations, body)):loops()[1]
end

local function named(list, name)
  for _, entry in ipairs(list) do
    if entry.name == name then
      return entry
    end
  end
  error("there is no " .. name)
end

-- The declarations, the loop's body, the class of x, and other fields; false stands for nil.
local CASES = {
  { "int x = b", "x = 3 * x - 2 * b;", "invariant" },
  { "int x = 1", "x += b;", "affine", step = "%b", operator = "add" },
  { "int x = 0", "x += i * i;", "polynomial", degree = "3" },
  { "unsigned x = 1", "x = 3 * x + i;", "geometric", ratio = "3", operator = false },
  { "unsigned x = 1", "x = b * x + 1;", "geometric", ratio = "%b", expression = false },
  { "int x = b", "x /= 10;", "geometric", divisor = "10" },
  { "int x = 0", "x = 1 - x;", "periodic", period = "2" },
  { "int x = 0", "x = !x;", "periodic", period = "2" },
  { "int x = 1", "x = x * 3 % 7;", "periodic", period = "6" },
  { "int x = 0", "x = (x + 2) & 7;", "periodic", period = "4" },
  { "int x = 0", "x = (x + 1) % 5;", "periodic", period = "5" },
  { "int x = b", "a[x] = 0; x = i;", "wrap-around" },
  { "int x = 0", "a[i] -= x; x = a[i + 1];", "wrap-around", expression = false },
  {
    "int x = 0",
    "if (a[i]) a[x++] = i;",
    "monotonic",
    direction = "increasing",
    strict = "false",
    operator = false,
  },
  {
    "int x = n",
    "if (a[i]) x -= 2; else x--;",
    "monotonic",
    direction = "decreasing",
    strict = "true",
  },
  { "unsigned x = n", "if (a[i]) x >>= 1;", "monotonic", signedness = "unsigned" },
  { "unsigned x = b", "if (a[i]) a[x++] = i;", "none", direction = false },
  { "int x = 0", "x += a[i];", "reduction", operator = "add", reassociable = "true" },
  { "char x = 0", "if (b) x ^= a[i];", "reduction", operator = "xor" },
  { "int x = 0", "for (int j = 0; j < 3; j++) x -= a[j];", "reduction", operator = "add" },
  { "int x = 0", "if (a[i] > x) x = a[i];", "reduction", operator = "smax" },
  { "unsigned x = b", "unsigned y = a[i]; x = x < y ? x : y;", "reduction", operator = "umin" },
  { "double x = 1", "x *= d[i];", "reduction", operator = "fmul", reassociable = "false" },
  { "double x = 0", "x = d[i] < x ? d[i] : x;", "reduction", operator = "fmin" },
  { "double x = 0.5", "d[i] = x; x += 0.25;", "affine" },
  { "float x = 0", "d[i] = x; x += 1;", "none", float = false },
  { "int x = 0", "x += a[i]; a[i] = x;", "none", operator = false },
  { "int x = 0", "x = a[i] - x;", "none", operator = false },
  { "int x = 0", "x = (x + a[i]) * a[i];", "none", operator = false },
  { "int x = 0", "if (x < 9) x += a[i];", "none", operator = false },
  { "int x = 0", "int y = a[i]; if (y > x) x = y, a[i] = 0;", "monotonic", operator = false },
  { "int x = 0, y = 1", "int t = x + y; x = y; y = t;", "none" },
}

describe("a carried value is", function()
  for _, case in ipairs(CASES) do
    it(("%s with `%s; %s`"):format(case[3], case[1], case[2]), function()
      local variable = named(loop_of(case[1], case[2]):variables(), "%x")
      assert.equal(case[3], variable.class)
      for field, expected in pairs(case) do
        if type(field) == "string" then
          assert.equal(expected, variable[field] ~= nil and tostring(variable[field]), field)
        end
      end
    end)
  end
end)

describe("a value to which two latches bring different constants", function()
  it("is no wrap-around variable, since it may choose the latch itself", function()
    local f = code.body(
      "i4 noundef %n",
      [[
      br label %loop
    loop:
      %i = phi i4 [ 0, %entry ], [ %next, %clear ], [ %next, %set ]
      %x = phi i4 [ 0, %entry ], [ 0, %clear ], [ 1, %set ]
      %y = phi i4 [ 0, %entry ], [ %x, %clear ], [ %x, %set ]
      %next = add i4 %i, 1
      %more = icmp ne i4 %i, %n
      br i1 %more, label %body, label %exit
    body:
      %is = icmp ne i4 %y, 0
      br i1 %is, label %clear, label %set
    clear:
      br label %loop
    set:
      br label %loop
    exit:]]
    )
    local variables = f:loops()[1]:variables()
    assert.equal("none", named(variables, "%x").class)
    assert.equal("none", named(variables, "%y").class)
  end)
end)

describe("a sum that passes through casts", function()
  local BODY = [[
    br label %loop
  loop:
    %i = phi i4 [ 0, %entry ], [ %next, %loop ]
    %x = phi $type [ zeroinitializer, %entry ], [ %sum, %loop ]
    $casts
    %sum = $add $type %back, %term
    %next = add i4 %i, 1
    %more = icmp ne i4 %i, %n
    br i1 %more, label %loop, label %exit
  exit:]]

  local function class_of(type, add, casts)
    local body = BODY:gsub("%$(%a+)", { type = type, add = add, casts = casts })
    local f = code.body("i4 noundef %n, " .. type .. " %term", body)
    return named(f:loops()[1]:variables(), "%x").class
  end

  it("is a reduction if its lanes are widened", function()
    local casts = [[
      %wide = zext <2 x i8> %x to <2 x i16>
      %back = trunc <2 x i16> %wide to <2 x i8>]]
    assert.equal("reduction", class_of("<2 x i8>", "add", casts))
  end)

  it("may not be reordered if it is rounded on its way", function()
    local casts = "%wide = fpext half %x to float\n%back = fptrunc float %wide to half"
    local body = BODY:gsub("%$(%a+)", { type = "half", add = "fadd reassoc", casts = casts })
    local x = named(code.body("i4 noundef %n, half %term", body):loops()[1]:variables(), "%x")
    assert.same({ "reduction", false }, { x.class, x.reassociable })
  end)

  it("is none if its lanes lose bits", function()
    local casts = [[
      %narrow = trunc <2 x i16> %x to <2 x i8>
      %back = zext <2 x i8> %narrow to <2 x i16>]]
    assert.equal("none", class_of("<2 x i16>", "add", casts))
  end)

  it("is none if another type of its width rounds it", function()
    local casts = [[
      %wide = fpext half %x to float
      %rounded = fptrunc float %wide to bfloat
      %again = fpext bfloat %rounded to float
      %back = fptrunc float %again to half]]
    assert.equal("none", class_of("half", "fadd", casts))
  end)
end)

describe("a derived induction variable", function()
  it("is a multiple of the counter that it is computed from, plus an offset", function()
    local loop = loop_of("int x = 7", "int j = 4 * i + 3; a[j] = x; x += 2;")
    local derived = loop:derived_variables()
    local j = named(derived, "%j")
    assert.same({ "%i", 4, 3, 4 }, { j.basis.name, j.scale.value, j.offset.value, j.step.value })
    for _, each in ipairs(derived) do
      local basis = each.basis.expression:resize(each.expression.width, "signed")
      assert.equal(0, (each.scale * basis + each.offset - each.expression).value, each.name)
    end
  end)
end)

describe("a pointer whose stride does not fit the index type", function()
  for _, step in ipairs { "nusw [65535 x i8]", "inbounds [40000 x i8]", "nuw [65536 x i8]" } do
    it("has no strict direction: " .. step, function()
      local f = code.read(([[
        target datalayout = "p:16:16"
        define void @f(ptr %s, i1 noundef %skips) {
        entry:
          br label %loop
        loop:
          %p = phi ptr [ %s, %entry ], [ %next, %loop ]
          %first = phi i1 [ true, %entry ], [ false, %loop ]
          %far = getelementptr STEP, ptr %p, i16 1
          %near = getelementptr inbounds nuw i8, ptr %p, i16 1
          %choice = xor i1 %first, %skips
          %next = select i1 %choice, ptr %far, ptr %near
          br i1 %first, label %loop, label %done
        done:
          ret void
        }]]):gsub("STEP", step))
      assert.is_not_true(named(f:loops()[1]:variables(), "%p").strict)
    end)
  end
end)

describe("a floating-point minimum", function()
  for flags, expected in pairs { [""] = false, nsz = true } do
    it("may be reordered only if its result ignores the sign of zero: " .. flags, function()
      local f = code.loop {
        arguments = "i4 noundef %n",
        body = ([[
          %i = phi i4 [ 0, %entry ], [ %next, %loop ]
          %least = phi float [ 3.0, %entry ], [ %lesser, %loop ]
          %each = sitofp i4 %i to float
          %less = fcmp nnan nsz olt float %each, %least
          %lesser = select FLAGS i1 %less, float %each, float %least
          %next = add i4 %i, 1
          %stay = icmp ne i4 %i, %n]]):gsub("FLAGS", flags),
      }
      assert.equal(expected, named(f:loops()[1]:variables(), "%least").reassociable)
    end)
  end
end)
