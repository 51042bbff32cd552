-- What each kind of node means in bit-vectors: its value, and when its flags are true.

local bits = require "scev.smt.bits"

local apply, number, resize = bits.apply, bits.number, bits.resize

local meaning = {}

--- A node, with terms for its operands.
---@class (private) scev.smt.Node
---@field e scev.Expr
---@field width integer
---@field operands string[]
---@field iteration? string of a recurrence's loop
---@field iteration_width integer

---@param node scev.smt.Node
---@param first integer the operand that is the start
---@param iteration string
---@return string
local function polynomial(node, first, iteration)
  local terms = { node.operands[first] }
  for k = 1, #node.operands - first do
    local binomial = bits.binomial(iteration, node.iteration_width, k, node.width)
    terms[k + 1] = apply("bvmul", node.operands[first + k], binomial)
  end
  return bits.join("bvadd", terms)
end

---Whether start + step * iteration, as a true integer, lies in the type in the start's reading.
---@param node scev.smt.Node
---@param start string
---@param signed boolean
---@param step string
---@param signed_step boolean
---@return string formula
local function line_fits(node, start, signed, step, signed_step)
  local width, wide = node.width, node.width + node.iteration_width + 2
  local iteration = resize(node.iteration, node.iteration_width, wide)
  local travel = apply("bvmul", resize(step, width, wide, signed_step), iteration)
  local last = apply("bvadd", resize(start, width, wide, signed), travel)
  return ("(let ((x %s)) (= x %s))"):format(
    last,
    resize(resize("x", wide, width), width, wide, signed)
  )
end

---@param node scev.smt.Node
---@param flag string
---@return string formula
local function recurrence_keeps(node, flag)
  local start, step = node.operands[1], node.operands[2]
  local signed, zero = flag == "nsw" or flag == "nssw", number(0, node.width)
  if #node.operands == 2 and flag == "nw" then
    local size = apply("ite", apply("bvslt", step, zero), apply("bvneg", step), step)
    return line_fits(node, zero, false, size, false)
  elseif #node.operands == 2 then
    return line_fits(node, start, signed, step, flag ~= "nuw")
  elseif flag == "nw" then
    return "true"
  end
  -- Of a higher degree, a flag speaks of the latest step.
  local before = apply("bvsub", node.iteration, number(1, node.iteration_width))
  local addition = { polynomial(node, 1, before), polynomial(node, 2, before) }
  local is_first = apply("=", node.iteration, number(0, node.iteration_width))
  return apply("or", is_first, bits.fits("bvadd", addition, node.width, signed))
end

---@param node scev.smt.Node a sum, a product or a recurrence
---@param flags table<string, true>
---@return string formula
function meaning.keeps(node, flags)
  local parts = {}
  for _, flag in ipairs { "nuw", "nsw", "nw", "nusw", "nssw" } do
    if flags[flag] and node.e.kind == "rec" then
      parts[#parts + 1] = recurrence_keeps(node, flag)
    elseif flags[flag] then
      parts[#parts + 1] = bits.fits("bv" .. node.e.kind, node.operands, node.width, flag == "nsw")
    end
  end
  return bits.all(parts)
end

local JOINS = { add = "bvadd", mul = "bvmul", udiv = "bvudiv" }
JOINS.all, JOINS.all_seq, JOINS.any, JOINS.any_seq = "bvand", "bvand", "bvor", "bvor"
local WINS = { umax = "bvugt", smax = "bvsgt", umin = "bvult", smin = "bvslt", umin_seq = "bvult" }

---@param node scev.smt.Node of any kind with operands, but for a wrap predicate
---@return string
function meaning.value(node)
  local kind, operands, width = node.e.kind, node.operands, node.width
  local value = operands[1]
  if JOINS[kind] then
    return bits.join(JOINS[kind], operands)
  elseif WINS[kind] then
    for index = 2, #operands do
      local rival = operands[index]
      value = ("(let ((x %s)) (ite (%s x %s) x %s))"):format(value, WINS[kind], rival, rival)
    end
    return value
  elseif bits.functions[kind] then
    return bits.functions[kind](value, width)
  elseif kind == "rec" then
    return polynomial(node, 1, node.iteration)
  elseif kind == "geometric" then
    return apply(
      "bvmul",
      value,
      bits.power(operands[2], width, node.iteration, node.iteration_width)
    )
  elseif kind == "pow" then
    return bits.power(value, width, operands[2], width)
  elseif kind == "select" then
    return apply("ite", apply("=", value, "#b1"), operands[2], operands[3])
  elseif kind == "compare" then
    return bits.truth(bits.compare(node.e.comparison, value, operands[2]))
  end
  return resize(value, node.e.operands[1].width, width, kind == "sext")
end

local STOPS_AT = { umin_seq = 0, all_seq = 0, any_seq = 1 }

---When the operands that the node needs have values, and it does not divide by zero.
---@param node scev.smt.Node
---@param defined string[] when each operand has a value
---@return string formula
function meaning.operands_defined(node, defined)
  local kind, operands = node.e.kind, node.operands
  if kind == "select" then
    return bits.all {
      defined[1],
      apply("ite", apply("=", operands[1], "#b1"), defined[2], defined[3]),
    }
  elseif kind == "udiv" then
    local divides = apply("distinct", operands[2], number(0, node.width))
    return bits.all { defined[1], defined[2], divides }
  elseif node.iteration then -- the first iteration reads no step
    local steps = bits.all { table.unpack(defined, 2) }
    local is_first = apply("=", node.iteration, number(0, node.iteration_width))
    return bits.all { defined[1], bits.any { steps, is_first } }
  elseif not STOPS_AT[kind] then
    return bits.all(defined)
  end
  local rest = defined[#defined]
  for index = #defined - 1, 1, -1 do
    local stops = apply("=", operands[index], number(STOPS_AT[kind], node.width))
    rest = bits.all { defined[index], rest == "true" and rest or apply("or", stops, rest) }
  end
  return rest
end

--- The value of each operand, then when each has one, and last the iteration of a recurrence.
---@alias (private) scev.smt.Terms string[]

---@param e scev.Expr
---@param terms scev.smt.Terms
---@param iteration_width integer
---@return scev.smt.Node
---@return string formula when its operands have values
function meaning.node(e, terms, iteration_width)
  local count = #terms // 2
  local node = {
    e = e,
    width = e.width,
    operands = table.move(terms, 1, count, 1, {}),
    iteration = terms[2 * count + 1],
    iteration_width = iteration_width,
  }
  return node, meaning.operands_defined(node, table.move(terms, count + 1, 2 * count, 1, {}))
end

return meaning
