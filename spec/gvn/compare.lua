-- Runs a function before and after value numbering. The new one may be defined where the old one
-- is poison or has undefined behaviour, and must otherwise do the same.
local scev = require "scev"

local compare = {}

local OPTIONS = { trace = false, steps = 5000 }

local function refines(before, after)
  if type(before) ~= "table" then
    return before == after or before == "poison" or (before == "unknown" and after ~= "poison")
  end
  for key, part in pairs(before) do
    if not refines(part, after[key]) then
      return false
    end
  end
  return true
end

-- Returns how many of the runs of @f had a defined result, the new text and its counts.
function compare.behaviour(text, runs, options)
  local module <close> = assert(scev.read(text))
  local new_text, counts = module:gvn(options or { check = true })
  local new_module <close> = assert(scev.read(new_text))
  local old, new, compared = module:func "f", new_module:func "f", 0
  for _, arguments in ipairs(runs) do
    local before = old:run_with(OPTIONS, table.unpack(arguments))
    if before.outcome == "returned" then
      local after = new:run_with(OPTIONS, table.unpack(arguments))
      if
        after.outcome ~= "returned"
        or not refines(before.result, after.result)
        or not refines(before.buffers, after.buffers)
      then
        local json = require "dkjson"
        local format = "on %s\n%s\nbecame\n%s\nin\n%s\nwhich became\n%s"
        local shown = { json.encode(arguments), json.encode(before), json.encode(after) }
        error(format:format(shown[1], shown[2], shown[3], text, new_text), 0)
      end
      compared = compared + 1
    end
  end
  return compared, new_text, counts
end

return compare
