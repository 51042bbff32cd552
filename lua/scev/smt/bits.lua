-- Operations on SMT-LIB bit-vectors, as text. An operand may be written out more than once, so it
-- should be a name or little more.

local bits = {}

---@param operator string
---@param ... string
---@return string
function bits.apply(operator, ...)
  return "(" .. operator .. " " .. table.concat({ ... }, " ") .. ")"
end
local apply = bits.apply

---@param operator string an associative one
---@param operands string[]
---@param neutral? string
---@return string
function bits.join(operator, operands, neutral)
  return #operands > 1 and "(" .. operator .. " " .. table.concat(operands, " ") .. ")"
    or operands[1]
    or neutral
end

---@param parts string[] of sort Bool
---@return string
function bits.all(parts)
  local needed = {}
  for _, part in ipairs(parts) do
    needed[#needed + 1] = part ~= "true" and part or nil
  end
  return bits.join("and", needed, "true")
end

---@param parts string[] of sort Bool
---@return string
function bits.any(parts)
  local needed = {}
  for _, part in ipairs(parts) do
    if part == "true" then
      return part
    end
    needed[#needed + 1] = part ~= "false" and part or nil
  end
  return bits.join("or", needed, "false")
end

---@param formula string
---@return string
function bits.negation(formula)
  return formula == "true" and "false" or formula == "false" and "true" or apply("not", formula)
end

---@param formula string
---@param yes string
---@param no string
---@return string
function bits.choice(formula, yes, no)
  return (yes == no or formula == "false") and no or apply("ite", formula, yes, no)
end

---@param width integer
---@return string
function bits.sort(width)
  return ("(_ BitVec %d)"):format(width)
end

---@param value scev.Number not negative
---@param width integer
---@return string
function bits.number(value, width)
  return ("(_ bv%s %d)"):format(value, width)
end
local number = bits.number

---@param term string
---@param from integer
---@param to integer
---@param signed? boolean
---@return string
function bits.resize(term, from, to, signed)
  if to < from then
    return apply(("(_ extract %d 0)"):format(to - 1), term)
  end
  local extension = ("(_ %s_extend %d)"):format(signed and "sign" or "zero", to - from)
  return to == from and term or apply(extension, term)
end
local resize = bits.resize

---@param term string
---@param index integer
---@return string formula
local function has_bit(term, index)
  return ("(= ((_ extract %d %d) %s) #b1)"):format(index, index, term)
end

---The last of a chain of values, each of which is written in terms of `x`, the one before it.
---@param first string
---@param count integer
---@param step fun(index: integer): string
---@return string
local function chain(first, count, step)
  local parts = { ("(let ((x %s)) "):format(first) }
  for index = 1, count do
    parts[#parts + 1] = ("(let ((x %s)) "):format(step(index))
  end
  return table.concat(parts) .. "x" .. (")"):rep(#parts)
end

---Whether the true result of adding, subtracting or multiplying lies in the operands' type.
---@param operator string bvadd, bvsub or bvmul
---@param operands string[]
---@param width integer
---@param signed boolean
---@return string formula
function bits.fits(operator, operands, width, signed)
  local wide, extended = operator == "bvmul" and width * #operands or width + #operands, {}
  for index, operand in ipairs(operands) do
    extended[index] = resize(operand, width, wide, signed)
  end
  local wrapped = resize(bits.join(operator, operands), width, wide, signed)
  return apply("=", bits.join(operator, extended), wrapped)
end

---@param base string
---@param width integer
---@param exponent string
---@param exponent_width integer
---@return string
function bits.power(base, width, exponent, exponent_width)
  local one = number(1, width)
  return chain(one, exponent_width, function(index)
    return apply("bvmul", "x x", apply("ite", has_bit(exponent, exponent_width - index), base, one))
  end)
end

---C(n, k), by C(n, j) = C(n, j - 1) (n - j + 1) / j in a type where nothing wraps.
---@param n string
---@param n_width integer
---@param k integer
---@param width integer of the result
---@return string
function bits.binomial(n, n_width, k, width)
  local wide = n_width * k
  n = resize(n, n_width, wide)
  local exact = chain(n, k - 1, function(j)
    return apply(
      "bvudiv",
      apply("bvmul x", apply("bvsub", n, number(j, wide))),
      number(j + 1, wide)
    )
  end)
  return resize(k == 1 and n or exact, wide, width)
end

---@param leading boolean
---@return fun(term: string, width: integer): string
local function zeros(leading)
  return function(term, width)
    return chain(number(width, width), width, function(index)
      local position = leading and index - 1 or width - index
      return apply("ite", has_bit(term, position), number(width - index, width), "x")
    end)
  end
end

---@type table<string, fun(term: string, width: integer): string>
bits.functions = { ctlz = zeros(true), cttz = zeros(false) }

function bits.functions.ctpop(term, width)
  return chain(number(0, width), width, function(index)
    return apply("ite", has_bit(term, index - 1), apply("bvadd x", number(1, width)), "x")
  end)
end

-- Bit by bit, from the highest.
function bits.functions.isqrt(term, width)
  local count, wide = (width + 1) // 2, width + 1
  local root = chain(number(0, wide), count, function(index)
    local more = apply("bvor x", apply("bvshl", number(1, wide), number(count - index, wide)))
    return apply(
      "ite",
      apply("bvule", apply("bvmul", more, more), resize(term, width, wide)),
      more,
      "x"
    )
  end)
  return resize(root, wide, width)
end

---@param comparison string such as "slt"
---@param a string
---@param b string
---@return string formula
function bits.compare(comparison, a, b)
  return apply(({ eq = "=", ne = "distinct" })[comparison] or ("bv" .. comparison), a, b)
end

---@param formula string
---@return string term of one bit
function bits.truth(formula)
  return apply("ite", formula, "#b1 #b0")
end

return bits
