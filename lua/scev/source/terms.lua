-- Pieces of C's notation, which know where they need brackets.

local terms = {}

--- A value as the source would write it.
---@class (private) scev.source.Term
---@field text string
---@field level integer how tightly it holds together
---@field type? scev.debug_info.Type
---@field object? scev.source.Term what it is the address of, where that has a name of its own
---@field number? integer of a constant
---@field base? scev.source.Term with `offset`: it is that plus a constant
---@field offset? integer
---@field container? scev.source.Term the vector, string or slice whose elements it points to
---@field end_of? scev.source.Term the vector just past whose elements it points
---@field array? scev.source.Term into which it points
---@field element_of? scev.source.Term the array of which it is an element
---@field in_elements? scev.source.Term of a distance in bytes: that over `element_size`
---@field element_size? integer
---@field is_test? boolean whether it is a comparison
---@field is_cursor? boolean whether it moves through its array, and has no name of its own
---@field pointer? scev.source.Term of which it is `*pointer`
---@field row? scev.source.Term the first factor of a product
---@field negated? scev.source.Term of which it is the negative
---@field is_made_up? boolean whether it is a variable of the compiler or of a library

local CHOICE, UNARY, POSTFIX = 1, 11, 12
terms.LOOSEST, terms.UNARY = CHOICE, UNARY

-- The characters of a temporary that is still written out.
terms.MAX_LENGTH = 72
-- What an object is called that the compiler has made, and the source has no name for.
terms.TEMPORARY = "(a temporary)"
-- The same for a value.
terms.UNNAMED = { text = "...", level = POSTFIX, is_made_up = true }

-- stylua: ignore
local LEVELS = {
  ["|"] = 2, ["^"] = 3, ["&"] = 4, ["=="] = 5, ["!="] = 5, ["<"] = 6, ["<="] = 6, [">"] = 6,
  [">="] = 6, ["<<"] = 7, [">>"] = 7, ["+"] = 8, ["-"] = 8, ["*"] = 9, ["/"] = 9, ["%"] = 9,
}

---@param text string
---@param type? scev.debug_info.Type
---@return scev.source.Term
function terms.atom(text, type)
  return { text = text, level = POSTFIX, type = type }
end

---@param number integer
---@return scev.source.Term
function terms.number(number)
  return { text = tostring(number), level = number < 0 and UNARY or POSTFIX, number = number }
end

---@param term scev.source.Term
---@param level integer the loosest that needs no brackets here
---@return string
function terms.within(term, level)
  return term.level < level and "(" .. term.text .. ")" or term.text
end

---Whether a text shows what a standard library keeps to itself.
---@param text string
---@return boolean
function terms.is_internal(text)
  return (text:find "%f[%w_]_[_%u]" or text:find "[.>]field%d") ~= nil
end

---The loosest of the places in a formula where it needs no brackets.
---@param term scev.source.Term
---@return "ATOM"|"QUOTIENT"|"SUM"|"CONNECTIVE"
function terms.tightness(term)
  return term.level >= UNARY and "ATOM"
    or term.level == LEVELS["*"] and "QUOTIENT"
    or term.level == LEVELS["+"] and "SUM"
    or "CONNECTIVE"
end

---@param left scev.source.Term
---@param operator string
---@param right scev.source.Term
---@return scev.source.Term
function terms.binary(left, operator, right)
  local level = LEVELS[operator]
  -- Few remember how the bitwise operators bind, so their operands get brackets.
  local least = (level < LEVELS["=="] or level == LEVELS["<<"]) and UNARY or level
  local between = operator == "*" and operator or " " .. operator .. " "
  local after = operator == "+" and level or math.max(least, level + 1)
  local text = terms.within(left, least) .. between .. terms.within(right, after)
  return { text = text, level = level }
end

---@param term scev.source.Term?
---@param offset integer
---@return scev.source.Term
function terms.plus(term, offset)
  if not term or term.number then
    return terms.number((term and term.number or 0) + offset)
  end
  local base = term.base or term
  offset = offset + (term.offset or 0)
  if offset == 0 then
    return base
  end
  local is_less = offset < 0 and offset ~= math.mininteger
  local sum =
    terms.binary(base, is_less and "-" or "+", terms.number(is_less and -offset or offset))
  sum.base, sum.offset = base, offset
  return sum
end

---@param operator string
---@param operand scev.source.Term
---@return scev.source.Term
function terms.unary(operator, operand)
  return { text = operator .. terms.within(operand, UNARY), level = UNARY }
end

---@param condition scev.source.Term
---@param yes scev.source.Term
---@param no scev.source.Term
---@return scev.source.Term
function terms.choice(condition, yes, no)
  local text = ("%s ? %s : %s"):format(terms.within(condition, CHOICE + 1), yes.text, no.text)
  return { text = text, level = CHOICE, type = yes.type or no.type }
end

---One of two values, by the path that was taken.
---@param one scev.source.Term
---@param other scev.source.Term
---@return scev.source.Term
function terms.either(one, other)
  return { text = one.text .. " or " .. other.text, level = CHOICE, type = one.type or other.type }
end

---@param term scev.source.Term
---@param suffix string such as "[i]"
---@param type? scev.debug_info.Type
---@return scev.source.Term
function terms.postfix(term, suffix, type)
  return terms.atom(terms.within(term, POSTFIX) .. suffix, type)
end

---@param object scev.source.Term
---@return scev.source.Term
function terms.address_of(object)
  local is_array = object.type and object.type.kind == "array"
  local term = is_array and terms.atom(terms.within(object, POSTFIX)) or terms.unary("&", object)
  term.object, term.array = object, object.element_of
  return term
end

return terms
