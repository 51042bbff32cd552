--- Scalar evolution: how values change from one iteration to the next, and how many there are.
local core = require "scev.core"

---@class scev
local scev = {}

--- Reads LLVM IR from a string.
---@type fun(text: string, name?: string): scev.Module?, string?
scev.read = core.read

--- Reads LLVM IR from a file.
---@param path string
---@return scev.Module? module
---@return string? message why not, as "file:line:column: message" if the text is at fault
function scev.load(path)
  if type(path) ~= "string" then
    error(("bad argument #1 to 'load' (string expected, got %s)"):format(type(path)), 2)
  end
  local file <close>, message = io.open(path, "rb")
  if not file then
    return nil, message
  end
  local size = file:seek "end" or 0
  file:seek "set"
  -- A folder opens, and has a size, but cannot be read.
  local _, problem = file:read(0)
  if problem then
    return nil, ("%s: %s"):format(path, problem)
  end
  return core.read_file(file, path, size)
end

return scev
