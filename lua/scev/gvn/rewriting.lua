-- The method `module:gvn()`.
local arguments = require "scev.arguments"
local core = require "scev.core"

local rewriting = {}

---@param module scev.Module
---@param options? scev.GvnOptions
---@return string text
---@return scev.GvnCounts[] counts
function rewriting.gvn(module, options)
  arguments.check("self", module, "scev.Module")
  options = require("scev.gvn.options").checked(options)
  local groups = {}
  for index, func in ipairs(options.evolution and module:funcs() or {}) do
    groups[index] = require("scev.gvn.evolution").groups(func)
  end
  return core.gvn_rewrite(module, options, groups)
end

return rewriting
