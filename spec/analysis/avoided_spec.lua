-- Exits that no defined run takes, and exits that an invariant condition rules out.

local scev = require "scev"

-- `for (i = 0; i < n; i++) body`. The body goes on to %latch, and may leave for %exit.
local function counting(body, module)
  local f = assert(scev.read(([[
%s
define void @f(i4 noundef %%n, i4 noundef %%mode) personality ptr null {
entry:
  br label %%loop
loop:
  %%i = phi i4 [ 0, %%entry ], [ %%next, %%latch ]
  %%more = icmp ult i4 %%i, %%n
  br i1 %%more, label %%body, label %%exit
body:
  %%square = mul i4 %%i, %%i
  %%mixed = xor i4 %%square, %%n
  %%odd = icmp ugt i4 %%mixed, 9
  %%checked = icmp eq i4 %%mode, 3
  %s
latch:
  %%next = add i4 %%i, 1
  br label %%loop
exit:
  ret void
}]]):format(module or "", body))):func "f"
  assert.same({}, f:check({ budget = 8000 }).refuted)
  return f, f:loop "loop"
end

describe("an exit", function()
  for name, case in pairs {
    ["behind an invariant test"] = {
      "br i1 %checked, label %test, label %latch\ntest:\nbr i1 %odd, label %exit, label %latch",
      15,
    },
    ["whose test has an invariant part"] = {
      "%both = and i1 %odd, %checked\nbr i1 %both, label %exit, label %latch",
      15,
    },
    ["that asserts an invariant on some iterations"] = {
      "br i1 %odd, label %test, label %latch\ntest:\nbr i1 %checked, label %latch, label %exit",
      1,
    },
  } do
    it(name .. " leaves a predicated count", function()
      local f, loop = counting(case[1])
      local count, held = loop:count { assume = true }, 0
      assert.is_nil(loop:count().exact)
      for mode = 0, 15 do
        if count.predicate:evaluate { mode = mode } then
          held = held + 1
          for n = 0, 15 do
            assert.equal(n, f:run(n, mode).backedges["%loop"] or 0)
          end
        end
      end
      assert.same({ "%n", case[2] }, { tostring(count.exact), held })
    end)
  end

  it("that depends on varying values alone leaves none", function()
    local _, loop = counting "br i1 %odd, label %exit, label %latch"
    assert.is_nil(loop:count({ assume = true }).exact)
  end)

  it("to the unreachable default of a switch is never taken", function()
    local _, loop =
      counting "switch i1 %odd, label %no [i1 0, label %latch i1 1, label %latch]\nno:\nunreachable"
    assert.equal("%n", tostring(loop:count().exact))
  end)

  it("by unwinding is never taken if the callee cannot throw", function()
    local INVOKE = "invoke void @g() to label %latch unwind label %pad\n"
      .. "pad:\n%e = landingpad i8 cleanup\nbr label %exit"
    local _, quiet = counting(INVOKE, "define void @g() {\nret void\n}")
    local _, unknown = counting(INVOKE, "declare void @g()")
    assert.equal("%n", tostring(quiet:count().exact))
    assert.is_nil(unknown:count({ assume = true }).exact)
  end)
end)
