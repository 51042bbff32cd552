-- The iterations in which a check on an affine counter is sure to pass.
--
-- All is computed on true integers, in a type two bits wider. Wherever start + step * k lies in an
-- interval inside the counter's type, the machine's value is that number, so no flag is needed.

local arguments = require "scev.arguments"

local range_check = {}

local MIRRORED = { lt = "gt", gt = "lt", le = "ge", ge = "le" }

---The values that pass: from `low` up to, but without, `high`.
---@param relation string lt, le, gt or ge
---@param bound scev.Expr
---@param reading scev.Reading
---@return scev.Expr low
---@return scev.Expr high
local function passing_values(relation, bound, reading)
  local width = bound.width
  local span = bound.context:constant(1, width + 2) << width
  local lowest = reading == "signed" and -(span >> 1) or span - span
  local edge = bound:resize(width + 2, reading)
  edge = (relation == "le" or relation == "gt") and edge + 1 or edge
  if relation:find "^l" then
    return lowest, edge
  end
  return edge, lowest + span
end

---A check as an ordering with the loop's counter on the left.
---@param check scev.Expr
---@param loop scev.Loop
---@return scev.Expr? counter
---@return string comparison
---@return scev.Expr bound
local function as_ordering(check, loop)
  local counter, bound = table.unpack(check.operands)
  local comparison = check.comparison or ""
  if comparison ~= "" and bound.loop == loop then
    counter, bound, comparison = bound, counter, comparison:gsub("..$", MIRRORED)
  end
  -- That is how an ordering which leaves out just one end of the type is kept.
  if comparison == "ne" and bound.kind == "constant" then
    local ends = { ugt = bound:eq(0), ult = bound:eq(-1) }
    ends.sgt, ends.slt = (bound - 1):sgt(bound), (bound + 1):slt(bound)
    for _, name in ipairs { "ugt", "ult", "sgt", "slt" } do
      comparison = ends[name].value == 1 and name or comparison
    end
  end
  local fits = #comparison == 3 and counter.degree == 1 and counter.loop == loop
  return fits and bound:disposition(loop) == "invariant" and counter or nil, comparison, bound
end

---@param view scev.View
---@param loop scev.Loop
---@param check scev.Expr
---@return scev.Expr? first
---@return scev.Expr? beyond
local function iterations_for(view, loop, check)
  local counter, comparison, bound = as_ordering(check, loop)
  local rising = counter and view:prove(counter.step:sgt(0))
  if not counter or not (rising or view:prove(counter.step:slt(0))) then
    return nil
  end
  local reading, width = comparison:find "^s" and "signed" or "unsigned", bound.width + 2
  local low, high = passing_values(comparison:sub(2), bound, reading)
  -- Either reading of the start is sound. A counter that rises from -1 is to enter the interval.
  local start = counter.start:resize(width, rising and "signed" or reading)
  local step = counter.step:sext(width)
  local function steps_to_cover(distance)
    return view:simplify(distance:smax(0)):udiv_up(rising and step or -step)
  end
  if rising then
    return steps_to_cover(low - start), steps_to_cover(high - start)
  end
  return steps_to_cover(start - high + 1), steps_to_cover(start - low + 1)
end

---@param self scev.Loop
---@param check scev.Expr
---@return scev.Expr? first
---@return scev.Expr? beyond
function range_check.safe_iterations(self, check)
  arguments.check("self", self, "scev.Loop")
  arguments.related(self, "check", check, "scev.Expr")
  if check.width ~= 1 then
    arguments.wrong("check", "a condition expected, such as index:ult(length)")
  elseif check.kind == "constant" then
    local none = self.context:constant(0, 64)
    return none, none - check.value
  end
  local view, firsts, beyonds, width = self:on_entry(), {}, {}, 0
  for index, part in ipairs(check.kind:find "^all" and check.operands or { check }) do
    firsts[index], beyonds[index] = iterations_for(view, self, part)
    if not firsts[index] then
      return nil
    end
    width = math.max(width, firsts[index].width)
  end
  for index, first in ipairs(firsts) do
    firsts[index], beyonds[index] = first:zext(width), beyonds[index]:zext(width)
  end
  return view:simplify(self.context:umax(firsts)), view:simplify(self.context:umin(beyonds))
end

return range_check
