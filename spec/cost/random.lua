-- A linear congruential generator, so that a seed keeps its meaning and Lua's own is left alone.

local Random = {}
Random.__index = Random

function Random:below(count)
  self.state = self.state * 6364136223846793005 + 1442695040888963407
  return (self.state >> 33) % count
end

function Random:pick(list, first)
  first = first or 1
  return list[first + self:below(#list - first + 1)]
end

return function(seed)
  local self = setmetatable({ state = seed * 2654435761 }, Random)
  self:below(2)
  return self
end
