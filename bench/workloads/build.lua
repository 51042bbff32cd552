-- Builds new expressions for the given number of rounds. llvm_driver.cpp makes the same calls.

local scev = require "scev"

local context = scev.context()
local a, b = context:symbol("a", "i32"), context:symbol("b", "i32")
local i = context:rec { 0, 1, loop = context:loop "L", type = "i32" }

local start = os.clock()
for round = 1, tonumber(arg[1]) do
  local base = a + round
  local index = i * round + base
  local rest = index * b + index - base
  base:smax(b)
  rest:zext "i64"
end
io.stderr:write(("build=%f\n"):format(os.clock() - start))
