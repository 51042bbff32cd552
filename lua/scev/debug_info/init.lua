-- What debug information says of the source program. All of it is worked out on demand and then
-- shared, so callers must not change the tables that they get.

local core = require "scev.core"
local nodes = require "scev.debug_info.nodes"
local scopes = require "scev.debug_info.scopes"
local types = require "scev.debug_info.types"
local variables = require "scev.debug_info.variables"

local debug_info = {
  bindings = variables.bindings,
  bindings_of = variables.bindings_of,
  fragments = variables.fragments,
  has_bindings = variables.has_bindings,
  is_library = scopes.is_library,
  member = types.member,
}

---@param module scev.Module
---@param name string
---@return scev.debug_info.Variable?
function debug_info.global(module, name)
  return (variables.global(module, name))
end

--- The source's name and place of a function, or of another one in its module.
---@param f scev.Function
---@param other? string
---@return scev.debug_info.Origin?
function debug_info.origin(f, other)
  return scopes.origin(nodes.at(f.module, core.global_debug_node(f.module, other or f.name)))
end

--- Where an instruction or a loop is in the source, then each call through which it was inlined.
---@param f scev.Function
---@param where scev.Instruction|scev.Loop|string|integer or its name, or its index
---@return scev.debug_info.Frame[]
function debug_info.frames(f, where)
  local location
  if core.type(where) == "scev.Loop" then
    location = core.loop_location(f, where.name)
  else
    location = core.instruction_location(f, type(where) == "table" and where.index or where)
  end
  return scopes.frames(nodes.at(f.module, location))
end

--- The innermost frame outside the libraries, or else the outermost.
---@param f scev.Function
---@param where scev.Instruction|scev.Loop|string|integer
---@return scev.debug_info.Frame?
function debug_info.user_frame(f, where)
  local frames = debug_info.frames(f, where)
  for _, frame in ipairs(frames) do
    if not frame.library then
      return frame
    end
  end
  return frames[#frames]
end

return debug_info
