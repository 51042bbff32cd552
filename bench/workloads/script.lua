-- script.lua FILE...: reads each value's expression and range, and each loop's count, as a tool
-- written in Lua would.

local scev = require "scev"

for _, path in ipairs(arg) do
  local module <close> = assert(scev.load(path))
  for _, f in ipairs(module:funcs()) do
    local analysis <close> = f:analysis()
    for _, e in analysis:expressions() do
      e:range()
    end
    for _, loop in ipairs(analysis:loops()) do
      local _ = loop:count().exact
    end
  end
end
