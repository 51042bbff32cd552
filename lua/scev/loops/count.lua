-- What follows from a count.

local arguments = require "scev.arguments"

local count = {}

---@param self scev.Count
---@return scev.Expr?
function count.trips(self)
  arguments.check("self", self, "scev.Count")
  local exact = self.exact
  if exact and self.context:overflows("add", exact, 1, "unsigned") ~= false then
    exact = exact:zext(exact.width + 1)
  end
  return exact and exact + 1
end

return count
