local random = require "spec.api.support.random"
local scev = require "scev"
require "scev.busted"

local UNSIGNED = { reading = "unsigned" }

local function each_world(check)
  for seed = 1, 200 do
    local world = random.world(scev.context(), seed)
    local e, value = world.expression(3)
    check(world, e, value, ("seed %d: %s"):format(seed, e))
  end
end

describe("rewriting", function()
  local ctx, L, M, n, e
  before_each(function()
    ctx = scev.context()
    e = ctx:parse("{{n,+,8}<nsw><L>,+,m}<M>", "i32")
    L, M, n = ctx:loop "L", ctx:loop "M", ctx:find "n"
  end)

  it("takes the value on the iterations of any subset of a nest", function()
    each_world(function(world, expression, value, label)
      local outer, inner = table.unpack(world.loops)
      for _, subset in ipairs { { outer }, { inner }, { outer, inner } } do
        local iterations = {}
        for _, loop in ipairs(subset) do
          iterations[loop] = world.values[loop]
        end
        assert.equal(value, expression:at(iterations):evaluate(world.values, UNSIGNED), label)
      end
    end)
    assert.folds_to("{((8 * %k) + %n),+,%m}<%M>", e:at(L, ctx:symbol("k", 32)))
  end)

  it("substitutes as evaluation does", function()
    each_world(function(world, expression, value, label)
      local replacements = {}
      for _, symbol in ipairs(expression:symbols()) do
        replacements[symbol] = world.values[symbol]
      end
      local substituted = expression:substitute(replacements)
      assert.same({}, substituted:symbols())
      assert.equal(value, substituted:evaluate(world.values, UNSIGNED), label)
    end)
    assert.folds_to("{{%m,+,8}<%L>,+,%n}<%M>", e:substitute { n = ctx:find "m", m = n })
  end)

  it("moves one iteration on and back", function()
    each_world(function(world, expression, value, label)
      local loop = world.loops[2]
      local earlier, later = expression:previous(loop), expression:next(loop)
      local iteration = world.values[loop]
      world.values[loop] = iteration + 1
      assert.equal(value, earlier and earlier:evaluate(world.values, UNSIGNED) or value, label)
      local following = expression:evaluate(world.values)
      world.values[loop] = iteration
      assert.equal(following, later:evaluate(world.values), label)
    end)
    assert.equal(e:canonical(), e:previous(L, M):next(L, M))
  end)

  it("divides so that the parts add up", function()
    each_world(function(world, expression, value, label)
      local divisor, by = world.expression(1, expression.width)
      if divisor.value ~= 0 then
        local quotient, remainder = (expression * divisor + expression):divide(divisor)
        local sum = quotient:evaluate(world.values) * by + remainder:evaluate(world.values)
        assert.equal(0, random.wrap(sum - value * by - value, expression.width), label)
      end
    end)
    local quotient, remainder = ctx:parse("{4*n*m + 3,+,8*n}<L>"):divide(4 * n)
    assert.folds_to("{%m,+,2}<%L>", quotient)
    assert.folds_to(3, remainder)
  end)

  it("calls back once for each node, from the leaves up", function()
    local calls = {}
    local result = (e // e:at(M, 0)):rewrite(function(node, original)
      calls[#calls + 1] = tostring(original)
      return node == n and 1 or nil
    end)
    assert.folds_to("({{1,+,8}<%L>,+,%m}<%M> /u {1,+,8}<%L>)", result)
    assert.same({}, result.operands[2].flags)
    assert.same({ 6, "%n" }, { #calls, calls[1] })
  end)

  it("survives errors and yields in a callback", function()
    local problem = {}
    assert.equal(
      problem,
      select(
        2,
        pcall(e.rewrite, e, function()
          error(problem)
        end)
      )
    )
    assert.equal(n, coroutine.wrap(e.rewrite)(e, coroutine.yield))
    assert.error_matches(function()
      e:rewrite(function(node)
        return node == n and M:iteration(32)
      end)
    end, "no value before the loop %%L starts")
    assert.folds_to("{{(1 + %n),+,8}<%L>,+,%m}<%M>", e + 1)
  end)

  it("moves recurrences to another loop, without their flags", function()
    assert.equal("{%n,+,8}<%K>", tostring(e.start:move(L, ctx:loop "K")))
  end)

  it("drops use flags and extended forms", function()
    assert.equal(n // (n + 1), (n // (n + 1):with "nuw"):without_use_flags())
    assert.is_nil(n:ctpop():classic())
    assert.is_number((5 // n):total():evaluate { n = 0 })
  end)

  it("makes a recurrence of an extended one, under a predicate", function()
    local wide = ctx:parse "zext i32 {n,+,1}<L> to i64"
    local rec, predicates = wide:as_recurrence(L)
    assert.folds_to("{(zext i32 %n to i64),+,1}<%L>", rec)
    assert.folds_to("{%n,+,1}<%L> Added Flags: <nusw>", predicates[1])
    assert.equal(rec, wide:under(L, predicates))
    assert.equal(wide, wide:under(L, {}))
    assert.is_nil((wide // 3):as_recurrence(L))
  end)
end)
