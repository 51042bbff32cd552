local random = require "spec.api.support.random"
local scev = require "scev"
require "scev.busted"

describe("building", function()
  local ctx, L, n, m, i, p
  before_each(function()
    ctx = scev.context()
    L = ctx:loop "L"
    n, m, p = ctx:symbol("n", "i32"), ctx:symbol("m", 32), ctx:symbol("p", "ptr")
    i = ctx:rec { 0, 1, loop = L, type = "i32", flags = "nsw" }
  end)

  it("gives the value that plain integers give, for every operator", function()
    for seed = 1, 400 do
      local world = random.world(scev.context(), seed)
      for _ = 1, 4 do
        local e, value = world.expression(3)
        local actual, message = e:evaluate(world.values, { reading = "unsigned" })
        assert.equal(value, actual, ("seed %d: %s %s"):format(seed, e, message))
      end
      local condition, truth = world.condition(8, 2, 2)
      assert.equal(
        truth,
        (condition:evaluate(world.values)),
        ("seed %d: %s"):format(seed, condition)
      )
    end
  end)

  it("makes equal expressions one object, across collections", function()
    local seen = { [n + m] = true }
    collectgarbage()
    assert.is_true(seen[m + n])
    assert.is_true(rawequal(ctx:add(n, 1, m), ctx:add { m, n + 1 }))
    assert.is_true(rawequal(n, ctx:symbol("%n", "i32")))
    assert.is_true(rawequal(L, i.loop))
  end)

  it("keeps node flags and use flags apart", function()
    assert.folds_to("(%n + %m)<nsw>", ctx:add(n, m, "nsw"))
    assert.folds_to("(%n * %m)<nuw><nsw>", ctx:mul { n, m, flags = { nuw = true, nsw = true } })
    assert.folds_to("(1 + %n)(u nsw)", (n + 1):with "nsw")
    assert.equal("(%n + %m)", tostring(n + m))
    assert.equal(n + 1, (n + 1):with("nsw"):canonical())
  end)

  it("takes and gives wide constants as strings", function()
    local big = ctx:constant("340282366920938463463374607431768211455", "i128")
    assert.equal(-1, big.value)
    assert.equal("340282366920938463463374607431768211455", big.unsigned)
    assert.equal("18446744073709551616", (big + "0x10000000000000001").value)
    assert.equal("18446744073709551615", ctx:constant(-1, 64).unsigned)
  end)

  it("admits a constant that fits in either reading, and no other", function()
    assert.equal(ctx:constant(-1, 8), ctx:constant(255, 8))
    assert.equal(-128, ctx:constant(-128, 8).value)
    for _, value in ipairs { 256, -129, "256", "-129", "0x100" } do
      assert.error_matches(function()
        ctx:constant(value, 8)
      end, "does not fit i8; use a wider type")
    end
  end)

  it("gives symbols the range and the multiple that they are declared with", function()
    assert.same({ 1, 9 }, { ctx:symbol("k", "i8", { min = 1, max = 9 }):range() })
    assert.same({ 3, 200 }, { ctx:symbol("u", "i8", { min = 3, max = 200 }):range "unsigned" })
    assert.same({ -5, 127 }, { ctx:symbol("s", "i8", { min = -5 }):range() })
    assert.equal(8, ctx:symbol("q", "ptr", { multiple = 8, width = 32 }):multiple())
  end)

  it("uses a loop's count", function()
    local M = ctx:loop("M", { parent = L, count = 9 })
    local j = ctx:rec { i, 2, loop = M }
    assert.same({ M }, L.children)
    assert.same({ 0, 9 }, { M:iteration("i8"):range() })
    assert.folds_to("{18,+,1}<%L>", j:at_scope(L))
    assert.counts_to(9, M)
  end)

  it("keeps a symbol that varies in a loop out of its recurrences", function()
    local v = ctx:symbol("v", 32, { loop = L })
    assert.folds_to("({0,+,1}<%L> + %v)", i + v)
    assert.same({ "variant", nil, nil }, { v:disposition(L), v:stride(L), v:values(2) })
    assert.is_nil(L:solve(i:slt(v)).exact)
  end)

  it("adds integers to pointers, and subtracts pointers", function()
    local q = ctx:rec { p, 4, loop = L }
    assert.equal("ptr", (q + 8).type)
    assert.equal(p, (q + 8):base())
    assert.folds_to("{0,+,4}<%L>", q - p)
  end)

  it("leaves casts unfolded at a limit of the context", function()
    local limited = scev.context { max_cast_depth = 0 }
    local text = "zext i8 ({0,+,1}<nuw> umax (a + b)<nuw>) to i16"
    assert.folds_to(
      "((zext i8 (%a + %b) to i16) umax (zext i8 {0,+,1}<%L> to i16))",
      limited:parse(text)
    )
    assert.is_nil(tostring(ctx:parse(text)):find "zext i8 %(")
    assert.equal(0, limited.limits.max_cast_depth)
    assert.equal(8, ctx.limits.max_cast_depth)
  end)

  local other = scev.context():symbol("n", 32)
  -- stylua: ignore
  for message, mistake in pairs {
    ["use //"] = function() return n / 2 end,
    ["a:slt%(b%)"] = function() return n < m end,
    ["'right'.* 8 bits where 32 are needed; convert"] = function() return n + n:trunc(8) end,
    ["'right'.*another context"] = function() return n + other end,
    ["'operands'.*before the loop %%L"] = function() return ctx:rec { i, 1, loop = L } end,
    ["%%p is a pointer; make it an integer with ptrtoint"] = function() return p * 2 end,
    ["'type'.*every operand is a number"] = function() return ctx:rec { 0, 1, loop = L } end,
    ["'type'.*i8 is narrower than i32; use trunc"] = function() return n:zext "i8" end,
    ["'flags'.*'nws' is none of"] = function() return ctx:add(n, m, "nws") end,
    ["'options'.*'max_depth' is none of"] = function() return scev.context { max_depth = 1 } end,
    ["'name'.*%%n is there already"] = function() return ctx:symbol("n", 8) end,
    ["'min'.*greater than max"] = function() return ctx:symbol("k", 8, { min = 2, max = 1 }) end,
    ["'condition'.*write a:eq%(b%)"] = function() return ctx:prove(n == m) end,
    ["'options'.*go by name"] = function() return L:count { true } end,
    ["wrap predicate"] = function() return ~L:iteration(8):no_wrap "nusw" end,
    ["'left'.*%%n is no condition"] = function() return n | m end,
    ["call a method with ':'"] = function() return ctx.symbol("k", 8) end,
  } do
    it("says what to do: " .. message, function()
      assert.error_matches(mistake, message)
    end)
  end
end)
