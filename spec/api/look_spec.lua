local random = require "spec.api.support.random"
local scev = require "scev"
require "scev.busted"

describe("looking at an expression", function()
  local ctx, L, n, i
  before_each(function()
    ctx = scev.context()
    L, n = ctx:loop "L", ctx:symbol("n", "i8")
    i = ctx:rec { 0, 1, loop = L, type = "i8", flags = "nsw" }
  end)

  it("gives its parts, and nil for those that it lacks", function()
    local e = ctx:rec { n, 2, 3, loop = L }
    assert.same({ "rec", "i8", 8, 4, 2 }, { e.kind, e.type, e.width, e.size, e.degree })
    assert.same({ n, L }, { e.start, e.loop })
    assert.folds_to("{2,+,3}<%L>", e.step)
    assert.same({ nuw = true, nsw = true, nw = true }, i.flags)
    assert.same({}, { n.start, n.step, n.value, n.loop, n.comparison, n.definition })
    assert.equal("slt", i:slt(n).comparison)
  end)

  it("tells dispositions", function()
    local j = ctx:loop("M", { parent = L }):iteration(8)
    assert.equal("invariant", n:disposition(L))
    assert.equal("computable", i:smax(n):disposition(L))
    assert.equal("variant", j:disposition(L))
    assert.equal("invariant", i:disposition(j.loop))
  end)

  it("walks, rewrites, evaluates and converts a huge shared tree node by node", function()
    local e = n
    for _ = 1, 200 do
      e = (e // 3):smax(e + 1)
    end
    local nodes = 0
    for _ in e:walk() do
      nodes = nodes + 1
    end
    assert.is_true(nodes < 1000 and e.size > 1e9)
    assert.equal(e, e:rewrite(function() end))
    assert.is_number(e:evaluate { n = 5 })
    assert.equal("smax", scev.plain(e).kind)
    assert.matches("abbreviation", select(2, ctx:parse(tostring(e))))
  end)

  it("says why an evaluation has no value", function()
    assert.same({ nil, "no value is given for %n", "missing" }, { (n + 1):evaluate() })
    assert.same({ nil, "no iteration is given for the loop %L", "missing" }, { i:evaluate {} })
    assert.equal("division by zero", select(3, (3 // n):evaluate { n = 0 }))
    assert.equal("violation", select(3, i:evaluate { L = 128 }))
    assert.equal(-128, i:evaluate({ L = 128 }, { wrap = true }))
    assert.equal("violation", select(3, ctx:symbol("k", 8, { min = 1 }):evaluate { k = 0 }))
  end)

  it("evaluates only the side that is needed", function()
    assert.equal(0, n:umin_seq(3 // n):evaluate { n = 0 })
    assert.equal(7, ctx:select(n:eq(0), 7, 3 // n):evaluate { n = 0 })
    assert.is_false(ctx:all_seq(n:ne(0), (9 // n):ugt(2)):evaluate { n = 0 })
  end)

  it("finds exactly the violated flags of sums, products and recurrences", function()
    local a, b, c = ctx:symbol("a", 3), ctx:symbol("b", 3), ctx:symbol("c", 3)
    for point = 0, 511 do
      local values = { a = point & 7, b = point >> 3 & 7, c = point >> 6, L = point >> 6 }
      for flag, least in pairs { nuw = 0, nsw = -4 } do
        local function read(x)
          return flag == "nsw" and random.signed(x, 3) or x
        end
        local x, y, z = read(values.a), read(values.b), read(values.c)
        for e, exact in pairs {
          [ctx:add(a, b, c, flag)] = x + y + z,
          [ctx:mul(a, b, c, flag)] = x * y * z,
          [ctx:rec { a, b, loop = L, flags = flag }] = x + y * values.L,
        } do
          assert.equal(least <= exact and exact < least + 8, e:evaluate(values) ~= nil)
        end
      end
    end
  end)

  it("evaluates on an iteration of any size", function()
    local e = ctx:rec { 0, 0, 1, loop = L, type = "i128" }
    assert.equal(
      "170141183460469231722463931679029329920",
      e:evaluate { [L] = "0x10000000000000000" }
    )
  end)

  it("lists first values", function()
    assert.same({ "0", "1", "4", "9" }, scev.plain((i * i):values(4), { text = true }))
  end)

  it("has a closed form that equals it on every iteration", function()
    assert.equal("(k^2 + k) / 2", tostring(ctx:parse("{0,+,1,+,1}", "i8"):polynomial()))
    assert.equal("-3 * k + %n", tostring((n - 3 * i):polynomial()))
    assert.equal("k^2 + %n", tostring((i * i + n):polynomial()))
    assert.equal("%n", tostring(n:polynomial()))
    assert.equal("%c * (k^2 - k) / 2 + k + %n", tostring(ctx:parse("{n,+,1,+,c}"):polynomial()))
    assert.is_nil(i:smax(n):polynomial())
    local world = random.world(ctx, 1)
    for degree = 1, 6 do
      local operands = { n, loop = L }
      for k = 2, degree + 1 do
        operands[k] = world.below(255) + 1
      end
      local e = ctx:rec(operands)
      local form = e:polynomial()
      for k = 0, 40 do
        local sum = 0
        for power = #form.coefficients, 1, -1 do
          sum = sum * k + form.coefficients[power]:evaluate { n = -77 }
        end
        assert.equal(0, sum % form.denominator)
        assert.equal(e:evaluate { n = -77, L = k }, random.signed(sum // form.denominator & 255, 8))
      end
    end
  end)

  it("converts to a plain table", function()
    assert.same({
      kind = "add",
      type = "i8",
      text = "(1 + %n)(u nsw)",
      flags = {},
      use_flags = { nsw = true },
      operands = {
        { kind = "constant", type = "i8", value = 1, flags = {}, use_flags = {}, operands = {} },
        { kind = "symbol", type = "i8", name = "%n", flags = {}, use_flags = {}, operands = {} },
      },
    }, scev.plain((n + 1):with "nsw"))
    local count = scev.plain(L:solve(i:slt(n)), { text = true })
    assert.same({ "%L", "(0 smax %n)", "127" }, { count.loop, count.exact, count.exits[1].max })
  end)
end)
