-- A value that stands for an expression must not be poison where the expression is not.

local scev = require "scev"

local MODULE = assert(scev.read [[
define i8 @guarded(i8 %a, i8 %b) {
  %zero = icmp eq i8 %a, 0
  %least = call i8 @llvm.umin.i8(i8 %a, i8 %b)
  %safe = select i1 %zero, i8 0, i8 %least
  %more = add i8 %safe, %b
  %eager = sub i8 %more, %b
  %user = add i8 %safe, 1
  ret i8 %user
}
define i1 @both(i1 %a, i1 %b) {
  %safe = select i1 %a, i1 %b, i1 false
  %once = xor i1 %safe, %b
  %eager = xor i1 %once, %b
  %user = xor i1 %safe, true
  ret i1 %user
}
define i8 @stepping(i8 %a, i8 %b) {
entry:
  br label %loop
loop:
  %safe = phi i8 [ %a, %entry ], [ %next, %loop ]
  %k = phi i8 [ 0, %entry ], [ %k.next, %loop ]
  %product = mul i8 %k, %b
  %eager = add i8 %product, %a
  %next = add i8 %safe, %b
  %k.next = add i8 %k, 1
  %user = icmp ult i8 %k.next, 3
  br i1 %user, label %loop, label %exit
exit:
  ret i8 0
}
define i8 @quadratic(i8 %a, i8 %b) {
entry:
  br label %loop
loop:
  %safe = phi i8 [ 0, %entry ], [ %next, %loop ]
  %step = phi i8 [ %a, %entry ], [ %step.next, %loop ]
  %k = phi i8 [ 0, %entry ], [ %k.next, %loop ]
  %more = add i8 %safe, %step
  %eager = sub i8 %more, %step
  %next = add i8 %safe, %step
  %step.next = add i8 %step, %b
  %k.next = add i8 %k, 1
  %user = icmp ult i8 %k.next, 3
  br i1 %user, label %loop, label %exit
exit:
  ret i8 0
}
define i8 @delayed(ptr %p) {
entry:
  br label %loop
loop:
  %before = phi i8 [ 0, %entry ], [ %safe, %loop ]
  %safe = load volatile i8, ptr %p
  %more = add i8 %safe, %before
  %eager = sub i8 %more, %before
  %user = icmp eq i8 %safe, 0
  br i1 %user, label %loop, label %exit
exit:
  ret i8 0
}]])

local function first(value)
  return type(value) == "table" and value[1] or value
end

describe("f:available", function()
  for _, name in ipairs { "guarded", "both", "stepping", "quadratic" } do
    it("passes over a value that reads a symbol too early, in @" .. name, function()
      local f = MODULE:func(name)
      local run = name == "quadratic" and f:run("poison", 0) or f:run(0, "poison")
      assert.equal("poison", first(run.values["%eager"]))
      assert.not_equal("poison", first(run.values["%safe"]))
      assert.equal("%safe", f:available(f:expr "%safe", "%user").name)
    end)
  end

  it("passes over a value that reads a symbol of an earlier iteration", function()
    local f = MODULE:func "delayed"
    assert.equal(f:expr "%safe", f:expr "%eager")
    assert.equal("%safe", f:available(f:expr "%safe", "%user").name)
  end)
end)
