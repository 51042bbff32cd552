-- What follows from a count.

local arguments = require "scev.arguments"
local core = require "scev.core"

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

---Whether a counter of constants has broken one of its no-wrap flags by an iteration.
---@param counter scev.Expr
---@param loop scev.Loop
---@param iteration scev.Expr a constant
---@return boolean
local function has_overflowed(counter, loop, iteration)
  local is_affine = counter.degree == 1 and counter.loop == loop
  if not (is_affine and counter.start.value and counter.step.value and counter.width <= 128) then
    return false
  end
  local wide = counter.width + iteration.width + 1
  for flag, reading in pairs { nsw = "signed", nuw = "unsigned" } do
    if counter:has(flag) then
      local step = counter.step:resize(wide, reading)
      local value = counter.start:resize(wide, reading) + step * iteration:zext(wide)
      if value ~= value:trunc(counter.width):resize(wide, reading) then
        return true
      end
    end
  end
  return false
end

---Whether a loop can end only by an overflow that is undefined. That of `for (i = 0; i < 10; i--)`
---comes just before the test fails, so its count is that of a counter that wraps.
---@param self scev.Count of a function's loop
---@return boolean
function count.needs_overflow(self)
  local exact, loop = self.exact, self.loop
  if self.until_undefined or not (exact and exact.value and exact.width <= 128) then
    return self.until_undefined
  end
  local analysis = loop.context --[[@as scev.Analysis]]
  local exiting = assert(loop.exiting)
  local branch = #exiting == 1 and core.terminator(analysis, exiting[1])
  local test = branch and branch.opcode == "br" and branch.operands[1]
  if not test or core.opcode(analysis.func, test) ~= "icmp" then
    return false
  end
  for number = 1, 2 do
    local side = analysis:operand(test, number)
    if side and has_overflowed(side, loop, exact) then
      return true
    end
  end
  return false
end

return count
