-- script_by_values.lua FILE...: the work of script.lua, by way of `f:values()`, which also
-- describes each instruction.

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
