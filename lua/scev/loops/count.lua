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

---@param self scev.Count
---@return string?
function count.why(self)
  arguments.check("self", self, "scev.Count")
  local obstacle = self.obstacle
  if not obstacle then
    return self.never and "It never ends." or nil
  end
  return (
    obstacle.sentence:gsub("{(%a+)}", function(key)
      local part = obstacle[key] or "the given condition"
      return type(part) == "table" and ("`%s`"):format(part.text or part.name) or tostring(part)
    end)
  )
end

return count
