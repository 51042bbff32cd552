-- The ranges and the multiple of an expression, as a formula and in words.

local bits = require "scev.smt.bits"

local apply = bits.apply

local bounds = {}

---@param e scev.Expr which gives the context and the width
---@param value scev.Number
---@return string
function bounds.constant(e, value)
  return bits.number(e.context:constant(value, e.width).unsigned --[[@as scev.Number]], e.width)
end

---That a term lies within the ranges of an expression, and is a multiple of what that is.
---@param term string
---@param e scev.Expr
---@return string formula
function bounds.within(term, e)
  local parts, multiple = {}, e:multiple()
  for _, reading in ipairs { "unsigned", "signed" } do
    local text = e:range_text(reading)
    local low, high = text:match "^%[(.*),(.*)%)$"
    if low then
      low, high = bounds.constant(e, low), bounds.constant(e, high)
      parts[#parts + 1] = apply("bvult", apply("bvsub", term, low), apply("bvsub", high, low))
    elseif text == "empty-set" then
      return "false"
    end
  end
  if multiple ~= 1 then
    local rest = apply("bvurem", term, bits.number(multiple, e.width))
    parts[#parts + 1] = apply("=", rest, bits.number(0, e.width))
  end
  return bits.all(parts)
end

---What `within` says, in words.
---@param name string
---@param e scev.Expr
---@return string
function bounds.sentence(name, e)
  local ranges = ("%s unsigned and %s signed"):format(
    e:range_text "unsigned",
    e:range_text "signed"
  )
  local multiple = e:multiple() ~= 1 and (", and is a multiple of %s"):format(e:multiple()) or ""
  return ("%s lies in %s%s"):format(name, ranges, multiple)
end

return bounds
