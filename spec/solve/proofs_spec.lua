-- Proofs beside operands that may be skipped.

local scev = require "scev"

describe("a remainder that is not chosen", function()
  it("says nothing of its dividend where its divisor is zero", function()
    local ctx = scev.context()
    local x = ctx:symbol("x", "i16", { min = 0, max = 200 })
    local y = ctx:symbol("y", "i16", { min = 0, max = 7 })
    local guard = ctx:select(y:ne(0), x:urem(y), 0):ule(x)
    local goal = x:ule(x * y + 7)
    assert.is_true(guard:evaluate { x = 200, y = 0 })
    assert.is_false(goal:evaluate { x = 200, y = 0 })
    assert.is_nil(ctx:assume(guard):prove(goal))
    assert.is_true(ctx:assume(guard, y:ne(0)):prove(goal))
  end)
end)

describe("a flag in an operand that is skipped", function()
  local function verdict(guard, goal, values)
    local ctx = scev.context()
    ctx:symbol("y", "i8", { min = 0, max = 7 })
    values[ctx:loop "L"] = 0
    guard, goal = assert(ctx:parse(guard, "i8")), assert(ctx:parse(goal, "i8"))
    assert.is_true(guard:evaluate(values))
    assert.is_false(goal:evaluate(values))
    return ctx:assume(guard):prove(goal)
  end

  it("is no fact above a division by zero", function()
    local guard = "select(y ne 0, (x + (100 /u y))<nuw>, 0) ule n"
    assert.is_nil(verdict(guard, "x ult 250", { x = 255, y = 0, n = 0 }))
  end)

  it("does not reach the questions about the other side of a select", function()
    local ctx = scev.context()
    ctx:symbol("y", "i8", { min = 0, max = 7 })
    local text = "select(y ne 0, ((x + (100 /u y))<nuw> umin n), select(x ult 250, 1, 2))"
    local e = assert(ctx:parse(text, "i8"))
    local simpler = ctx:assume(ctx:parse "x uge n"):simplify(e)
    assert.equal(2, (simpler:evaluate { x = 255, y = 0, n = 3 }))
  end)

  it("is no fact where a skipped remainder has a neighbour", function()
    local ctx = scev.context()
    for name, max in pairs { x = 40, y = 4, w = 1 } do
      ctx:symbol(name, "i8", { min = 0, max = max })
    end
    local rests = "(select(y eq 0, 0, x urem y + 1) umin select(y eq 0, w, x urem y))"
    local goal = assert(ctx:parse("x ule " .. rests .. " + y*x + 4", "i8"))
    assert.is_false(goal:evaluate { x = 40, y = 0, w = 1 })
    assert.is_nil(ctx:prove(goal))
  end)

  it("is no fact in the divisor of one side of a signed remainder", function()
    local guard =
      "b sgt 0 and c sgt 0 and select(a slt 0, -((-a) urem (b+c)), a urem (b+c)(u nsw)) sle b"
    assert.is_nil(verdict(guard, "b + c sgt b", { a = -1, b = 100, c = 100 }))
  end)

  it("does not bound a signed quotient by the divisor of one side", function()
    local ctx = scev.context()
    ctx:symbol("b", "i8", { min = 0, max = 100 })
    local text = "select(a slt 0, -((-a) /u (b*3 + 50)), a /u ((b*3)(u nsw) + 50)(u nsw))"
    local quotient = assert(ctx:parse(text, "i8"))
    assert.equal(quotient:evaluate { a = -128, b = 69 }, (quotient:range "signed"))
  end)

  it("is no fact in the step of a recurrence on its first iteration", function()
    assert.is_nil(verdict("{0,+,(x + 1)(u nsw)}<%L> sle n", "x slt 127", { x = 127, n = 0 }))
  end)
end)

describe("a wrap predicate whose step becomes 0", function()
  it("is true, also where the start is a recurrence of an outer loop", function()
    local ctx = require("scev").context()
    local outer = ctx:loop "outer"
    local inner = ctx:loop("inner", { parent = outer })
    local start = ctx:rec { ctx:symbol("a", "i8"), 100, loop = outer }
    local predicate = ctx:rec({ start, ctx:symbol("step", "i8"), loop = inner }):no_wrap "nusw"
    local values = { a = 0, step = 0, outer = 5, inner = 3 }
    assert.is_true(predicate:evaluate(values))
    assert.is_true(predicate:substitute({ step = 0 }):evaluate(values))
  end)
end)

describe("a wrap predicate that is moved to an earlier loop", function()
  it("speaks of that loop", function()
    local ctx = require("scev").context()
    local first, second = ctx:loop "first", ctx:loop "second"
    local predicate = ctx:rec({ ctx:symbol("s", "i8"), 1, loop = second }):no_wrap "nusw"
    assert.is_false(predicate:move(second, first):evaluate { s = 200, first = 100 })
  end)
end)

describe("a proof about a value with a conditional flag", function()
  it("names the guard that it rests on", function()
    local ctx = require("scev").context()
    local x, n = ctx:symbol("x", "i8"), ctx:symbol("n", "i8")
    local verdict, steps = ctx:assume(x:slt(n)):proof((x - 1):with("nsw"):slt(n))
    assert.is_true(verdict)
    assert.equal("guard.assumed", steps[1].premises[1].rule)
  end)
end)
