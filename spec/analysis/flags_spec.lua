-- Where a flag of the IR may go: on a node, on one use, or nowhere.

local code = require "spec.analysis.support.code"

describe("the flag of a sum", function()
  local function sums(between)
    return code.body("i8 %a, i8 %b", "%twin = add i8 %a, %b\n%x = add nsw i8 %a, %b\n" .. between)
  end

  it("belongs to its use alone while nothing minds the poison", function()
    local f = sums ""
    assert.equal("(%a + %b)(u nsw)", tostring(f:expr "x"))
    assert.equal("(%a + %b)", tostring(f:expr("x", { extended = false })))
    assert.equal("(%a + %b)", tostring(f:expr "twin"))
  end)

  it("belongs to the node where poison is sure to be undefined behaviour", function()
    local f = sums "call void @use(i8 %x)"
    assert.equal("(%a + %b)<nsw>", tostring(f:expr "x"))
    code.assert_rule("flag.undefined", f:derivation "x")
  end)

  it("stays with its use behind a call that may not return", function()
    local f = sums "call void @may_not_return()\ncall void @use(i8 %x)"
    assert.equal("(%a + %b)(u nsw)", tostring(f:expr "x"))
  end)

  it("stays with its use on one side of a branch", function()
    local f = code.body(
      "i8 %a, i1 %c",
      [[
      br i1 %c, label %then, label %join
    then:
      %x = add nuw i8 %a, 9
      call void @use(i8 %x)
      br label %join
    join:
      %twin = add i8 %a, 9]]
    )
    assert.equal("(9 + %a)(u nuw)", tostring(f:expr "x"))
    assert.same({ 0, 255 }, { f:expr("twin"):range "unsigned" })
  end)

  it("follows from ranges where the IR has none", function()
    local f = code.body("i8 %a", "%wide = zext i8 %a to i16\n%x = add i16 %wide, 300")
    assert.same({ nuw = true, nsw = true }, f:expr("x").flags)
  end)
end)

describe("the flags of a recurrence", function()
  local function counter(increment, test)
    return code.loop {
      arguments = "i8 %a, i8 %n, ptr %p",
      body = ([[
        %%i = phi i8 [ %%a, %%entry ], [ %%next, %%loop ]
        %%next = %s
        %%signed = sext i8 %%i to i32
        %%unsigned = zext i8 %%i to i32
        %%stay = %s]]):format(increment, test),
    }
  end

  it("come from its increment, and let the extension of that sign in", function()
    local f = counter("add nsw i8 %i, 3", "icmp ne i8 %next, %n")
    assert.is_true(f:expr("i"):has "nsw")
    assert.is_false(f:expr("i"):has "nuw")
    assert.equal("{(sext i8 %a to i32),+,3}<%loop>", tostring(f:expr("signed"):canonical()))
    assert.equal("zext", f:expr("unsigned").kind)
    code.assert_rule("flag.increment", f:derivation "i")
  end)

  it("come from a test that stops it before the end of the type", function()
    local f = counter("add i8 %i, 1", "icmp ult i8 %i, %n")
    assert.is_true(f:expr("i"):has "nuw")
    assert.is_false(f:expr("i"):has "nsw")
    assert.equal("{(zext i8 %a to i32),+,1}<%loop>", tostring(f:expr("unsigned"):canonical()))
  end)

  it("are absent where it may go round for ever", function()
    assert.same({}, counter("add i8 %i, 1", "load volatile i1, ptr %p"):expr("i").flags)
  end)

  it("come from the count: 200 steps from 0 pass 127, but not 255", function()
    local f = code.c "void f(void) { unsigned char x = 0; for (int i = 0; i < 200; i++) x++; }"
    assert.is_true(f:expr("x"):has "nuw")
    assert.is_false(f:expr("x"):has "nsw")
  end)

  it("come from a check for overflow", function()
    local f = code.body(
      "i8 %a, i8 %s",
      [[
      br label %loop
    loop:
      %i = phi i8 [ %a, %entry ], [ %next, %latch ]
      %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %i, i8 %s)
      %over = extractvalue { i8, i1 } %pair, 1
      br i1 %over, label %exit, label %latch
    latch:
      %next = extractvalue { i8, i1 } %pair, 0
      br label %loop
    exit:]]
    )
    assert.is_true(f:expr("i"):has "nsw")
    code.assert_rule("flag.checked", f:derivation "i")
  end)

  it("do not reach a twin where nothing minds the poison", function()
    local f = code.loop {
      arguments = "i8 %n",
      body = [[
        %idle = phi i8 [ 120, %entry ], [ %idle.next, %loop ]
        %i = phi i8 [ 120, %entry ], [ %next, %loop ]
        %idle.next = add nsw i8 %idle, 1
        %next = add i8 %i, 1
        %stay = icmp ne i8 %i, %n]],
    }
    assert.equal(f:expr("idle"):canonical(), f:expr("i"):canonical())
    assert.is_true(f:expr("idle"):has "nsw")
    assert.is_false(f:expr("i"):has "nsw")
    assert.same({ -128, 127 }, { f:expr("i"):range() })
    assert.equal(16, code.value(f:loop("loop"):count().exact, { n = -120 }))
  end)
end)

describe("the extension of a difference", function()
  it("has no flag where a counter in it may be poison", function()
    local f = code.loop {
      arguments = "i8 noundef %n",
      body = [[
        %i = phi i8 [ 120, %entry ], [ %next, %loop ]
        %k = phi i8 [ 0, %entry ], [ %k.next, %loop ]
        %opaque = xor i8 %k, 1
        %difference = sub nsw i8 %i, %opaque
        %wide = sext i8 %difference to i9
        %next = add nsw i8 %i, 1
        %k.next = add i8 %k, 1
        %stay = icmp ne i8 %k, %n]],
    }
    assert.is_nil(tostring(f:expr "wide"):find "%)<nsw>$")
    assert.same({}, f:check().refuted)
  end)
end)
