-- How casts, named operations and conditions are written in a formula. scev.render.formula adds
-- arithmetic and recurrences.

-- How tightly a form holds together. An operand that is looser than its place asks gets brackets.
local CONNECTIVE, COMPARISON, SUM, QUOTIENT, PRODUCT, POWER, ATOM = 1, 2, 3, 4, 5, 6, 7

--- Gives a node's text, and how tightly that holds together.
---@alias (private) scev.render.Kind
---| fun(writer: scev.render.Writer, e: scev.Expr, reading: scev.Reading?): string, integer

---@type table<string, scev.render.Kind>
local kinds = {}

local READINGS = { s = "signed", u = "unsigned", z = "unsigned" }
local EXTREMA = { smax = "max", umax = "max", smin = "min", umin = "min", umin_seq = "min" }

function kinds.call(writer, e, reading)
  local kind = e.kind
  reading = kind == "select" and reading or kind ~= "select" and READINGS[kind:sub(1, 1)] or nil
  local is_usual = EXTREMA[kind] and reading and writer:is_usual(e, reading)
  local arguments = writer:list(e.operands, writer.forms.comma, CONNECTIVE, reading)
  return writer.forms.call:format(
    writer.mark("word", is_usual and EXTREMA[kind] or kind),
    arguments
  ),
    ATOM
end

---In the source's notation, a cast that keeps a variable's value is not written.
---@type scev.render.Kind
local function source_cast(writer, e, outer)
  local operand, reading = e.operands[1], READINGS[e.kind:sub(1, 1)]
  local is_variable = operand.name
    or operand.kind:find "ptrto"
    or writer:alias(operand) and not writer:alias(operand).offset
  if e.kind:find "ptrto" or reading and is_variable and writer:is_usual(operand, reading) then
    return writer:write(operand, SUM, reading or outer), is_variable and ATOM or SUM
  end
  local width = math.min(e.width, operand.width)
  local type = ((reading or outer) == "unsigned" and "uint%d_t" or "int%d_t"):format(width)
  return writer.forms.group:format(writer.mark("word", type)) .. writer:write(
    operand,
    ATOM,
    reading
  ),
    POWER
end

-- An extension of anything but a name shows the width that it starts from, since it wraps there.
function kinds.sext(writer, e, reading)
  if writer.is_modular and e.kind == "trunc" then
    return writer:write(e.operands[1], PRODUCT), e.operands[1].kind == "mul" and PRODUCT or ATOM
  elseif writer.options.source then
    return source_cast(writer, e, reading)
  end
  local operand = e.operands[1]
  local word = writer.forms.sized:format(writer.mark("word", e.kind), e.width)
  local text = writer:write(operand, CONNECTIVE, READINGS[e.kind:sub(1, 1)])
  if e.kind ~= "trunc" and not operand.name and not writer:alias(operand) then
    text = writer.forms.words:format(writer.mark("word", operand.type), text)
  end
  return writer.forms.call:format(word, text), ATOM
end
kinds.trunc = kinds.sext

function kinds.ptrtoint(writer, e, reading)
  return (writer.options.source and source_cast or kinds.call)(writer, e, reading)
end
kinds.ptrtoaddr = kinds.ptrtoint

function kinds.zext(writer, e, reading)
  local operand = e.operands[1]
  local dividend, divisor = e:as_remainder()
  if dividend and divisor and dividend.type == e.type and operand.kind == "trunc" then
    return writer:division("remainder", dividend, divisor)
  elseif operand.width < 8 and operand.degree then
    local modulus = writer.mark("number", tostring(1 << operand.width))
    return writer.forms.remainder:format(writer:write(operand, POWER, "unsigned"), modulus),
      QUOTIENT
  end
  return kinds.sext(writer, e, reading)
end

function kinds.compare(writer, e, reading)
  local left, right = table.unpack(e.operands)
  if right.width == 1 and right.value == 0 and (e.comparison == "ne" or e.comparison == "eq") then
    local text = writer:write(left, ATOM)
    return e.comparison == "ne" and text or writer.forms.words:format(
      writer.mark("word", "not"),
      text
    ),
      COMPARISON
  end
  local bits = left.kind == "zext" and left.operands[1] or left
  if #e.comparison == 2 and bits.width < 8 and right.value == 0 and not writer.is_modular then
    -- A test of the low bits, in which the truncations say nothing more.
    writer.is_modular = true
    local modulus = writer.mark("number", tostring(1 << bits.width))
    local text = writer.forms.remainder:format(writer:write(bits, POWER), modulus)
    writer.is_modular = false
    return text .. writer.forms.infix:format(writer.forms[e.comparison]) .. writer.mark(
      "number",
      "0"
    ),
      COMPARISON
  end
  local letter, relation = e.comparison:match "^([su]?)(..)$"
  local sign = writer.forms[relation]
  local is_usual = letter == "" or writer:is_usual(e, READINGS[letter])
  sign = is_usual and sign or writer.forms.reading:format(sign, writer.mark("word", letter))
  reading = READINGS[letter] or reading
  return writer:list(e.operands, writer.forms.infix:format(sign), SUM, reading), COMPARISON
end

function kinds.no_wrap(writer, e)
  local how = (writer.options.source or e.flags.nusw and e.flags.nssw) and ""
    or e.flags.nusw and " as unsigned"
    or " as signed"
  local words = writer.mark("word", "does not wrap" .. how)
  return writer.forms.words:format(writer:write(e.operands[1], QUOTIENT), words), COMPARISON
end

function kinds.all(writer, e, reading)
  local word = writer.forms.infix:format(writer.mark("word", e.kind:find "^all" and "and" or "or"))
  return writer:list(e.operands, word, COMPARISON, reading), CONNECTIVE
end
kinds.any, kinds.all_seq, kinds.any_seq = kinds.all, kinds.all, kinds.all

return {
  kinds = kinds,
  -- stylua: ignore
  levels = {
    CONNECTIVE = CONNECTIVE, COMPARISON = COMPARISON, SUM = SUM, QUOTIENT = QUOTIENT,
    PRODUCT = PRODUCT, POWER = POWER, ATOM = ATOM,
  },
}
