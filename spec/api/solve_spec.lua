local random = require "spec.api.support.random"
local scev = require "scev"
require "scev.busted"

describe("solving by hand", function()
  local ctx, L, n, m, i
  before_each(function()
    ctx = scev.context()
    L, n, m = ctx:loop "L", ctx:symbol("n", "i32"), ctx:symbol("m", "i32")
    i = ctx:rec { 0, 1, loop = L, type = "i32", flags = "nsw" }
  end)

  it("gives the count that stepping gives, for every comparison", function()
    local start, bound, answered = ctx:symbol("s", 4), ctx:symbol("b", 4), 0
    for _, name in ipairs(random.COMPARISONS) do
      for _, step in ipairs { 1, -1, 3 } do
        local counter = ctx:rec { start, step, loop = L }
        local count = L:solve(counter[name](counter, bound), { assume = true })
        for point = 0, count.exact and 255 or -1 do
          local values, taken = { s = point & 15, b = point >> 4 }, 0
          while taken < 40 and random.holds(name, 4, values.s + taken * step & 15, values.b) do
            taken = taken + 1
          end
          values.L = count.exact:evaluate(values, { reading = "unsigned" })
          values.L = values.L == true and 1 or values.L or 0
          if count.predicate:evaluate(values) then
            assert.equal(taken, values.L, ("%s by %d: %s"):format(name, step, count))
            answered = answered + 1
          end
        end
      end
    end
    assert.is_true(answered > 3000)
  end)

  it("counts a product with any ratio, zero too", function()
    for ratio = 0, 15 do
      local product = ctx:geometric { 3, ratio, loop = L, type = 4 }
      local count, taken = L:solve(product:ult(ctx:symbol("b", 4))), 0
      while taken < 20 and product:ult(9):evaluate { L = taken } do
        taken = taken + 1
      end
      local exact = count.exact and count.exact:evaluate({ b = 9 }, { reading = "unsigned" })
      assert.equal(taken, exact or taken)
    end
  end)

  it("has predicates only where they are allowed", function()
    local stay = L:iteration("i8"):zext("i32"):ult(n)
    local plain, assumed = L:solve(stay), L:solve(stay, { assume = true })
    assert.same({ nil, {} }, { plain.exact, plain.predicates })
    assert.matches("may wrap", plain:why())
    assert.counts_to("%n", assumed)
    assert.equal(1, #assumed.predicates)
    assert.is_nil(L:solve(stay).exact)
  end)

  it("uses what is given, and counts each exit", function()
    assert.counts_to("%n", L:solve(i:slt(n), { given = n:sgt(0) }))
    local count = L:solve { i:ne(n), i:ult(9) }
    assert.counts_to("%n", count.exits[1])
    assert.equal(i:ult(9), count.exits[2].stay)
    assert.folds_to(9, count.max)
    assert.is_true(L:solve(ctx:constant(true)).never)
    assert.equal(33, L:solve(L:iteration(32):ne(n)):trips().width)
    assert.not_matches("nil", L:solve(L:iteration(32):sle(n)):why())
    assert.matches("without a count", L:count():why())
  end)

  it("proves, refutes, or says neither", function()
    local view = ctx:assume(n:slt(m), m:slt(10))
    assert.is_true(view:prove(n:slt(9)))
    assert.is_false(view:prove(n:sge(m)))
    assert.is_nil(view:prove(n:sgt(0)))
    assert.is_true(view:assume(n:sgt(7)):prove(m:eq(9)))
    assert.is_nil(view:prove(m:eq(9)))
    assert.is_nil(ctx:prove(n:slt(9)))
    assert.equal(8, select(2, view:range(n)))
    assert.equal(m, view:simplify(n:smax(m)))
  end)

  it("tells whether an operation overflows", function()
    assert.is_nil(ctx:overflows("add", n, 1))
    assert.is_false(ctx:assume(n:slt(m)):overflows("add", n, 1))
    assert.is_false(ctx:assume(n:uge(m)):overflows("sub", n, m, "unsigned"))
    assert.is_true(ctx:assume(n:ugt(1 << 20)):overflows("mul", n, n, "unsigned"))
  end)

  it("knows implications and constant differences", function()
    local j = L:iteration(8)
    assert.is_true(n:ult(5):implies(n:ult(9)))
    assert.is_false(n:ult(9):implies(n:ult(5)))
    assert.is_true(j:no_wrap("nusw", "nssw"):implies(j:no_wrap "nusw"))
    assert.is_true(ctx:assume(j:no_wrap "nusw"):prove(j:no_wrap "nusw"))
    assert.equal(-3, (i + n):difference(n + i + 3))
    assert.is_nil(n:difference(m))
  end)

  it("gives derivations as plain tables", function()
    local step = L:solve(i:slt(n)):derivation()
    assert.is_string(step.rule)
    assert.is_string(step.sentence)
    local verdict, steps = ctx:assume(n:slt(m)):proof(n:sle(m))
    assert.same({ true, true }, { verdict, #steps > 0 })
    local folds, sum = ctx:record(function()
      return n + n
    end)
    assert.same({ 1, sum, "(%n + %n)" }, { #folds, folds[1].result, tostring(folds[1].subject) })
  end)

  it("stops recording after an error", function()
    assert.has_error(function()
      ctx:record(error)
    end)
    assert.folds_to("(2 * %n)", n + n)
  end)

  it("finds iterations in which a check passes, and all of them for a plain counter", function()
    local start, bound = ctx:symbol("s", 4), ctx:symbol("b", 4)
    for index = 3, #random.COMPARISONS do
      local name = random.COMPARISONS[index]
      for _, step in ipairs { 1, -1, 3, -2 } do
        local counter = ctx:rec { start, step, loop = L }
        local first, beyond = L:safe_iterations(counter[name](counter, bound))
        for point = 0, 255 do
          local values = { s = point & 15, b = point >> 4 }
          for k = first:evaluate(values), beyond:evaluate(values) - 1 do
            assert(random.holds(name, 4, values.s + k * step & 15, values.b), name)
          end
        end
      end
    end
    local first, beyond = L:safe_iterations((i - 2):ult(n) & (i + 1):ult(100))
    assert.same(
      { 2, 12, 99 },
      { first.value, beyond:evaluate { n = 10 }, beyond:evaluate { n = 500 } }
    )
    assert.is_nil(L:safe_iterations((i * i):ult(n)))
  end)
end)
