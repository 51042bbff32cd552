-- The names that need no backquotes in a formula: those of C, with fields and subscripts.

local REST = "[%w_.\128-\255]*()"

---@param text string
---@param first integer
---@return integer? after the place after the name that begins there, if one does
return function(text, first)
  local after, more = nil, text:match("^[%a_%%@\128-\255]" .. REST, first)
  while more do
    after = more
    more = text:match("^%->[%a_\128-\255]" .. REST, after) or text:match("^%b[]" .. REST, after)
  end
  return after
end
