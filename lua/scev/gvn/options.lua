-- The options that `f:gvn()` and `module:gvn()` share.
local arguments = require "scev.arguments"

local MOST_EFFORT = 1000000

local options = {}

---@param given any
---@return scev.GvnOptions
function options.checked(given)
  given = arguments.options(given, "evolution", "check", "effort")
  arguments.check("options.evolution", given.evolution, "boolean", "nil")
  arguments.check("options.check", given.check, "boolean", "nil")
  local effort = given.effort
  if effort ~= nil and (math.type(effort) ~= "integer" or effort < 0 or effort > MOST_EFFORT) then
    arguments.wrong("options.effort", ("an integer from 0 to %d expected"):format(MOST_EFFORT))
  end
  return { evolution = given.evolution, check = given.check, effort = effort }
end

return options
