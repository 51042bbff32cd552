-- script.lua FILE...: reads each value's expression and range, and each loop's count, as a tool
-- written in Lua would.

local scev = require "scev"

for _, path in ipairs(arg) do
  local module <close> = assert(scev.load(path))
  for _, f in ipairs(module:funcs()) do
    local analysis <close> = f:analysis()
    for _, value in ipairs(f:values()) do
      local e = value.name and analysis:expr(value)
      if e then
        e:range()
      end
    end
    for _, loop in ipairs(analysis:loops()) do
      local _ = loop:count().exact
    end
  end
end
