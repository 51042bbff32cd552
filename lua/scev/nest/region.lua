-- An intersection of sets that is multiplied out only on demand.
--
-- The conjunctions of an intersection are the products of those of its factors. Most questions ask
-- for one point, and are answered by the first product that has one.

local sets = require "scev.sets"

---@class (private) scev.nest.Region
---@field [integer] scev.isl.Set the factors
---@field known table the answers so far
---@field points scev.nest.Point[] those that have been found
local Region = {}
Region.__index = Region

local MOST_CASES = 64

---@param factors scev.isl.Set[] best with those first that rule out most
---@return scev.nest.Region
function Region.new(factors)
  local self = { sets.all, known = {}, points = {} }
  for _, factor in ipairs(factors) do
    if factor:cases() > 1 then
      self[#self + 1] = factor
    elseif factor ~= sets.all then
      self[1] = self[1] == sets.all and factor or self[1] & factor
    end
  end
  return setmetatable(self, Region)
end

---Its part in some more sets.
---@param factors scev.isl.Set[]
---@return scev.nest.Region
function Region:within(factors)
  return Region.new(table.move(factors, 1, #factors, #self + 1, { table.unpack(self) }))
end

---The first conjunctions that have a point, of the region or of its part in a set.
---@param most integer
---@param set? scev.isl.Set
---@return scev.isl.Set
function Region:parts(most, set)
  if set then
    return set:nonempty_parts(most, table.unpack(self))
  end
  self.known[most] = self.known[most] or self[1]:nonempty_parts(most, table.unpack(self, 2))
  return self.known[most]
end

---@return boolean
function Region:is_empty()
  return self:parts(1):cases() == 0
end

---@param set scev.isl.Set
---@return boolean
function Region:meets(set)
  return self:parts(1, set):cases() > 0
end

---@return scev.nest.Point?
function Region:point()
  self.points[1] = self.points[1] or self:parts(1):sample()
  return self.points[1]
end

---Whether a variable lies between two numbers at some point. One that an earlier question has found
---may answer this one too.
---@param name string of a variable that the region has
---@param least integer|false
---@param greatest integer|false
---@return boolean
function Region:has(name, least, greatest)
  local key = ("%s %s %s"):format(name, least, greatest)
  if self.known[key] or not self:point() then
    return false
  end
  for _, point in ipairs(self.points) do
    local value = tonumber(point[name])
    if value >= (least or value) and value <= (greatest or value) then
      return true
    end
  end
  local point = self:parts(1, sets.all:between(name, least, greatest)):sample()
  self.points[#self.points + 1], self.known[key] = point, not point
  return point ~= nil
end

---All of it. Too many conjunctions raise the limit.
---@return scev.isl.Set
function Region:set()
  local set = self:parts(MOST_CASES + 1)
  return set:cases() <= MOST_CASES and set or error(sets.LIMIT, 0)
end

return Region
