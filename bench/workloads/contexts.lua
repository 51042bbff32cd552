-- Makes the given number of contexts, solves a loop in each, and leaves them to the collector.

local scev = require "scev"

for _ = 1, tonumber(arg[1]) do
  local context = scev.context()
  local loop = context:loop "L"
  local i = context:rec { 0, 1, loop = loop, type = "i32" }
  assert(loop:solve(i:slt(context:symbol("n", "i32"))).exact)
end
