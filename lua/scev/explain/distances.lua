-- C measures the distance between two pointers in elements, and that between the ends of a vector
-- is its `size()`. The analysis measures both in bytes.

local formulas = require "scev.formula"
local polynomial = require "scev.formula.polynomial"

local distances = {}

---@param pointer scev.source.Term
---@return integer bytes 0 if that is not known
local function element_size(pointer)
  local pointee = pointer.type and pointer.type.pointee
  return pointee and pointee.size or 0
end

---Puts `first + bytes*distance` in the place of the pointer `past`.
---@param formula scev.Formula
---@param first scev.source.Term
---@param past scev.source.Term
---@param size? string the distance's name, if it is a container's size
---@return scev.Formula? nil if the formula's condition then fails
local function with_distance(formula, first, past, size)
  local name = size or ("(%s - %s)"):format(past.text, first.text)
  local start = polynomial.variable(first.text).polynomial
  local address = start + polynomial.variable(name, size ~= nil).polynomial * element_size(past)
  -- The formula's own `first` may be a variable of the same name that is known to be natural.
  local values = { [first.text] = formulas.new(start), [past.text] = formulas.new(address) }
  return (formula:substitute(values))
end

---@param formula scev.Formula
---@param pointers scev.source.Term[]
---@return scev.Formula
---@return scev.source.Term[] others that are no ends of a container
local function in_sizes(formula, pointers)
  local named, others = {}, {}
  for _, pointer in ipairs(pointers) do
    named[pointer.text] = pointer
  end
  for _, past in ipairs(pointers) do
    local owner = element_size(past) > 0 and past.text:match "^(.*)end%(%)$"
    local first = owner and named[owner .. "begin()"]
    local sized = first and with_distance(formula, first, past, owner .. "size()")
    if first and sized then
      formula, named[first.text], named[past.text] = sized, nil, nil
    end
  end
  for _, pointer in ipairs(pointers) do
    others[#others + 1] = named[pointer.text]
  end
  return formula, others
end

---@param formula scev.Formula
---@param pointers scev.source.Term[] those among its variables
---@return scev.Formula the same one, if it has no distance
function distances.in_elements(formula, pointers)
  local sized, others = in_sizes(formula, pointers)
  local a, b = others[1], others[2]
  if #others ~= 2 or element_size(a) < 2 or element_size(a) ~= element_size(b) then
    return sized
  end
  -- The distance that is taken the wrong way round brings minus signs with it.
  local forwards, backwards = with_distance(sized, a, b), with_distance(sized, b, a)
  local is_backwards = forwards and backwards and #tostring(backwards) < #tostring(forwards)
  return is_backwards and backwards or forwards or backwards or sized
end

return distances
