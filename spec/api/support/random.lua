-- Seeded random expressions of every kind, each with its value at one point. The value is computed
-- here on Lua integers, so it is independent of the folds and of the evaluator.

local random = {}

local function wrap(value, width)
  return value & ((1 << width) - 1)
end

local function signed(value, width)
  return value >> (width - 1) == 1 and value - (1 << width) or value
end

local function power(base, exponent)
  local result = 1
  for _ = 1, exponent do
    result = result * base
  end
  return result
end

local function leading_zeros(value, width)
  return value == 0 and width or leading_zeros(value >> 1, width - 1)
end

local function ones(value)
  return value == 0 and 0 or (value & 1) + ones(value >> 1)
end

local function ordered(name, width, a, b)
  if name:find "^s" then
    return signed(a, width), signed(b, width)
  end
  return a, b
end

local function holds(name, width, a, b)
  a, b = ordered(name, width, a, b)
  local truths = { eq = a == b, ne = a ~= b, lt = a < b, le = a <= b, gt = a > b, ge = a >= b }
  return truths[name:sub(-2)]
end

random.COMPARISONS = { "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge" }
random.holds, random.signed, random.wrap = holds, signed, wrap

local WIDTHS = { 4, 8, 12 }

-- A context with two nested loops, and `values`: a point for `evaluate`.
function random.world(context, seed)
  local state = seed * 2654435761 + 1
  local function below(bound)
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 33) % bound
  end
  local function pick(list)
    return list[below(#list) + 1]
  end
  local loops = { context:loop "outer" }
  loops[2] = context:loop("inner", { parent = loops[1] })
  local values = { [loops[1]] = below(20), [loops[2]] = below(300) }
  local world = { context = context, loops = loops, values = values, below = below, pick = pick }

  local function leaf(width)
    if below(3) == 0 then
      local value = wrap(pick { 0, 1, 2, 3, 4, -1, -2, below(1 << width) }, width)
      return context:constant(value, width), value
    end
    local symbol = context:symbol(pick { "a", "b", "c" } .. width, width)
    values[symbol] = values[symbol] or wrap(pick { 0, 1, -1, below(4096), below(4096) }, width)
    return symbol, values[symbol]
  end

  local make

  local function recurrence(width, depth, scope)
    local index = below(scope) + 1
    local operands, numbers = { loop = loops[index] }, {}
    local geometric = below(5) == 0
    for k = 1, geometric and 2 or 2 + below(4) // 2 do
      operands[k], numbers[k] = make(width, depth, index - 1)
    end
    for _ = 1, values[operands.loop] do
      for k = 1, #numbers - 1 do
        numbers[k] = geometric and numbers[1] * numbers[2] or numbers[k] + numbers[k + 1]
      end
    end
    return context[geometric and "geometric" or "rec"](context, operands), numbers[1]
  end

  function world.condition(width, depth, scope)
    local a, x = make(width, depth, scope)
    local b, y = make(width, depth, scope)
    local name = pick(random.COMPARISONS)
    local condition, truth = a[name](a, b), holds(name, width, x, y)
    if depth == 0 or below(3) > 0 then
      return condition, truth
    end
    local other, also = world.condition(width, depth - 1, scope)
    if below(2) == 0 then
      return condition & other, truth and also
    end
    return ~condition | other, not truth or also
  end

  local function unary(width, a, x)
    local shift = below(width)
    return table.unpack(pick {
      { -a, -x },
      { ~a, ~x },
      { a << shift, x << shift },
      { a >> shift, x >> shift },
      { a:ashr(shift), signed(x, width) // (1 << shift) },
      { a & 6, x & 6 },
      { a:ctpop(), ones(x) },
      { a:ctlz(), leading_zeros(x, width) },
      { a:cttz(), math.min(ones(~x & (x - 1)), width) },
      { a:isqrt(), math.floor(math.sqrt(x)) },
    })
  end

  local function binary(width, a, x, b, y)
    local name =
      pick { "+", "+", "+", "-", "*", "*", "//", "%", "^", "smax", "umax", "smin", "umin" }
    if name == "+" or name == "-" then
      return name == "+" and a + b or a - b, name == "+" and x + y or x - y
    elseif name == "*" or name == "^" then
      return name == "*" and a * b or a ^ b, name == "*" and x * y or power(x, y)
    elseif name == "//" or name == "%" then
      b, y = b:umax(1), math.max(y, 1)
      return name == "%" and a % b or a // b, name == "%" and x % y or x // y
    end
    name = name == "umin" and pick { "umin", "umin_seq" } or name
    return a[name](a, b), math[name:sub(2, 4)](ordered(name, width, x, y))
  end

  local function any(width, depth, scope)
    local choice = below(10)
    if choice < 2 and scope > 0 then
      return recurrence(width, depth, scope)
    elseif choice < 4 then
      local from, reading = pick(WIDTHS), pick { "signed", "unsigned" }
      local a, x = make(from, depth, scope)
      return a:resize(width, reading), reading == "signed" and signed(x, from) or x
    end
    local a, x = make(width, depth, scope)
    if choice == 4 then
      return unary(width, a, x)
    end
    local b, y = make(width, depth, scope)
    if choice == 5 then
      local condition, truth = world.condition(pick(WIDTHS), depth // 2, scope)
      return context:select(condition, a, b), truth and x or y
    end
    return binary(width, a, x, b, y)
  end

  -- `scope` is how many of the loops it may use.
  function make(width, depth, scope)
    if depth == 0 or below(8) == 0 then
      return leaf(width)
    end
    local e, value = any(width, depth - 1, scope)
    return e, wrap(value, width)
  end

  function world.expression(depth, width)
    return make(width or pick(WIDTHS), depth, #loops)
  end

  return world
end

return random
