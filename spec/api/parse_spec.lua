local random = require "spec.api.support.random"
local scev = require "scev"

local function read(text, options)
  return assert(scev.context():parse(text, options))
end

describe("parsing", function()
  it("gives back what was printed", function()
    for seed = 1, 300 do
      local world = random.world(scev.context(), seed)
      local condition = world.condition(8, 1, 0)
      for _, e in ipairs { world.expression(3), condition, (world.expression(2)) } do
        assert.equal(e, assert(world.context:parse(tostring(e), e.type)), "seed " .. seed)
      end
    end
  end)

  it("reads the same meaning in a context that has declared nothing", function()
    for seed = 1, 200 do
      local world = random.world(scev.context(), seed)
      local e, value = world.expression(3)
      local values = scev.plain(world.values)
      local copy = read(tostring(e), e.type)
      assert.equal(value, copy:evaluate(values, { reading = "unsigned" }), tostring(e))
    end
  end)

  for _, text in ipairs {
    "{{(8 * %m),+,(16 * %m)}<%for.i>,+,16}<nw><%for.j>",
    "((4 * (zext i32 %n to i64))<nuw><nsw> + %a)",
    '(%"a b" + %3 + @"g\\22")',
    "(-1 + (ptrtoint ptr addrspace(1) %p to i32))",
    "((4 * vscale) umin_seq %n)",
    "(%a + %b)<nuw>(u nsw)",
    "{1,*,3}<%L>",
    "select(i8 %a ult %b, ctpop(%x), pow(%x, %y))",
    "{%a,+,1}<%L> Added Flags: <nusw><nssw>",
    "(%a slt %b and_seq (%c eq 0 or %d ult %e))",
    "(8 + inttoptr (i64 64 to ptr))",
    "(1 + %for.cond2thread-pre-split.i)",
    "((zext i8 undef to i64) + undef)",
  } do
    it("prints again " .. text, function()
      assert.equal(text, tostring(read(text)))
    end)
  end

  for typed, printed in pairs {
    ["2*i + n"] = "((2 * %i) + %n)",
    ["\u{FEFF} a\t-b\r\n"] = "((-1 * %b) + %a)",
    ["%n-1"] = "(-1 + %n)",
    ["n%4"] = "(zext i2 (trunc i64 %n to i2) to i64)",
    ["(n << 2) // 3"] = "((4 * %n) /u 3)",
    ["smax(a, b, 0x10)"] = "(16 smax %a smax %b)",
    ["{0, +, 1}"] = "{0,+,1}<%L>",
    ["sext i8 x to i32"] = "(sext i8 %x to i32)",
    ["not (a <s b) && c != 1"] = "(%b sle %a and %c ne 1)",
    ["-->  {0,+,1}<nuw><%loop> U: [0,10) S: [0,10)\t\tExits: 9"] = "{0,+,1}<nuw><%loop>",
    ["Loop %loop: backedge-taken count is i32 7"] = "7",
    ["  exit count for latch: (-1 + %n)"] = "(-1 + %n)",
    ["Equal predicate: %n == 0"] = "%n eq 0",
    ["Compare predicate: (1 + %n) sgt) -1"] = "(1 + %n) sgt -1",
  } do
    it("reads " .. typed:gsub("%s", " "), function()
      assert.equal(printed, tostring(read(typed)))
    end)
  end

  it("takes types from casts, known names and the default", function()
    assert.equal("i16", read("x + (trunc i64 %y to i16)").type)
    assert.equal("i64", read("x + 1").type)
    assert.equal("i8", read("x + 1", "i8").type)
    assert.equal("i1", read("{true,+,true}<%L>").type)
    assert.equal("i128", read("x + 36893488147419103232000").type)
    assert.equal("%a", read("{((4 * %n) + %a),+,4}<%L>", "ptr"):base().name)
    assert.equal("ptr", read("(%p umax @g)").operands[1].type)
  end)

  it("lets a guessed type give way to a stated one, and no other", function()
    local ctx = scev.context()
    local guessed = ctx:parse("(-1 + %n + %p)").operands[2]
    assert.is_nil(ctx:parse "(zext i32 %n to i8)")
    assert.equal(guessed, ctx:find "n")
    assert.equal("i32", ctx:parse("(zext i32 %n to i64)").operands[1].type)
    assert.equal("ptr", ctx:parse("(ptrtoint ptr %p to i64)").operands[1].type)
    assert.same({ "i32", "i64" }, { ctx:parse("n + 1").type, guessed.type })
    assert.matches("%%n is i32", select(2, ctx:parse "(zext i8 %n to i64)"))
  end)

  it("gives pointers the width that they have in a function", function()
    local module = scev.read 'target datalayout = "p:32:32" define void @f() { ret void }'
    assert.equal(32, module:func("f"):parse("(4 + null)").width)
  end)

  it("nests new loops as their recurrences do", function()
    local e = read "({0,+,2}<%inner> smax {{0,+,1}<%outer>,+,1}<%inner>)"
    assert.equal("%outer", e.context:find_loop("inner").parent.name)
  end)

  for text, message in pairs {
    ["(a + )"] = "1:6: expected an expression, found ')'",
    ["a +\n  é"] = "2:3: expected an expression",
    ["{0,+,1<%L>"] = "1:7: a comparison needs a reading",
    ["%a %b"] = "1:4: expected an operator or the end",
    ["a / b"] = "1:3: division is unsigned",
    ["(1 + ...)"] = "1:6: '...' marks an abbreviation",
    ["***COULDNOTCOMPUTE***"] = "1:1: this stands for a result that is not known",
    ["i8 300"] = "1:4: 300 does not fit i8",
    ["(zext i8 %x to i16) + x"] = "1:23: the zext is i16, but the written type is i8",
    ["(zext i32 %x to i8)"] = "1:2: i8 is narrower than i32",
    ["{{0,+,1}<%L>,+,1}<%L>"] = "1:1: {0,+,1}<%L> has no value before the loop %L starts",
    ["(a /u b)<nsw>"] = "1:9: only sums, products and add-recurrences have flags",
    ["max(a, b)"] = "1:1: there is no function 'max'; write smax or umax",
    ["2 * ?x"] = "1:5: a capture belongs in a pattern",
    [("("):rep(20000)] = "the expression nests deeper than 10000 levels",
  } do
    it("points at the fault, and declares nothing: " .. message, function()
      local ctx = scev.context()
      local e, actual = ctx:parse(text)
      assert.is_nil(e)
      assert.matches("^expression:%d+:%d+: ", actual)
      assert.truthy(actual:find(message, 1, true), actual)
      assert.same({ {}, {} }, { ctx:symbols(), ctx:loops() })
    end)
  end

  it("reads deep and long expressions", function()
    assert.equal(6001, read(("("):rep(3000) .. "x" .. (" /u y)"):rep(3000)).size)
    assert.equal("(20001 * %x)", tostring(read("x" .. (" + x"):rep(20000))))
  end)
end)
