---Iterates over the lists of natural numbers of one length whose sum is at most `total`. It gives
---the same table each time.
---@param length integer
---@param total integer
---@return fun(): integer[]?
return function(length, total)
  local point, sum = nil, 0
  return function()
    if not point then
      point = {}
      for index = 1, length do
        point[index] = 0
      end
      return point
    end
    for index = 1, length do
      if sum < total then
        point[index], sum = point[index] + 1, sum + 1
        return point
      end
      point[index], sum = 0, sum - point[index]
    end
  end
end
