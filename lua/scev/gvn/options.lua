-- The options that `f:gvn()` and `module:gvn()` share.
local arguments = require "scev.arguments"

local MOST_EFFORT = 1000000

local options = {}

---@param given any
---@return scev.GvnOptions
function options.checked(given)
  given = arguments.options(given, "evolution: boolean", "check: boolean", "effort: number")
  local effort = given.effort and arguments.integer("effort", given.effort, 0, MOST_EFFORT)
  return { evolution = given.evolution, check = given.check, effort = effort }
end

return options
