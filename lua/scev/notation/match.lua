-- Patterns: the notation with captures. Matching backtracks by continuations: each matcher takes a
-- function that matches all the rest, and undoes its captures if that fails.

local arguments = require "scev.arguments"
local lists = require "scev.lists"
local syntax = require "scev.notation.syntax"

local match = {}

---@alias (private) scev.notation.Rest fun(): boolean?

local COMMUTATIVE = syntax.set "add mul smax umax smin umin all any"
local KINDS = syntax.set [[
  constant vscale trunc zext sext add mul udiv rec umax smax umin smin umin_seq ptrtoaddr ptrtoint
  symbol geometric select ctpop ctlz cttz isqrt pow compare no_wrap all any all_seq any_seq
]]
-- Constraints that are no kinds.
local CONSTRAINTS = {
  const = function(e)
    return e.kind == "constant"
  end,
  affine = function(e)
    return e.degree == 1
  end,
  pointer = function(e)
    return e.type:find "^ptr"
  end,
}
local MIRRORED = { lt = "gt", gt = "lt", le = "ge", ge = "le" }
local NEEDS_TYPE = { shl = "a product", lshr = "a quotient", ["not"] = "-1 - x" }

---Writes subtraction and negation as they are stored, and checks what can be checked at once.
---@param node scev.notation.Node
---@return scev.notation.Node
local function normalise(node)
  local at = node.at
  if node.op == "sub" then
    node.op, node[2] = "add", { op = "neg", at = at, node[2] }
  elseif node.op == "neg" and node[1].op == "number" then
    return { op = "number", at = at, text = (("-" .. node[1].text):gsub("^%-%-", "")) }
  elseif node.op == "neg" then
    node = { op = "mul", at = at, { op = "number", at = at, text = "-1" }, node[1] }
  elseif NEEDS_TYPE[node.op] then
    syntax.fail(at, "no expression has this operator; match %s", NEEDS_TYPE[node.op])
  elseif node.constraint and not KINDS[node.constraint] and not CONSTRAINTS[node.constraint] then
    syntax.fail(at, "'%s' is no kind of expression, nor const, affine or pointer", node.constraint)
  end
  local operands = lists.copy(node)
  local count = 0
  for _, operand in ipairs(operands) do
    operand = normalise(operand)
    local spliced = COMMUTATIVE[node.op] and operand.op == node.op and not operand.flags
    for _, part in ipairs(spliced and not operand.use_flags and operand or { operand }) do
      count = count + 1
      node[count] = part
    end
  end
  return node
end

---@param a any
---@param b any
---@return boolean
local function same(a, b)
  local expressions = getmetatable(a) == getmetatable(b) and type(a) == "userdata"
  return a == b or expressions and a.canonical ~= nil and a:canonical() == b:canonical()
end

---@param name string
---@param value any
---@param captures table
---@param rest scev.notation.Rest
local function bind(name, value, captures, rest)
  if name == "" or name == "_" then
    return rest()
  elseif captures[name] ~= nil then
    return same(captures[name], value) and rest()
  end
  captures[name] = value
  if rest() then
    return true
  end
  captures[name] = nil
end

---Matches a loop or a type, where the pattern has one.
---@param node scev.notation.Node?
---@param value scev.Loop|string
---@param captures table
---@param rest scev.notation.Rest
local function match_label(node, value, captures, rest)
  if node and node.op == "capture" then
    return bind(node.text, value, captures, rest)
  end
  return (not node or node.text == tostring(value) or "%" .. node.text == tostring(value))
    and rest()
end

local match_node

---@param node scev.notation.Node
---@param operands scev.Expr[]
---@param captures table
---@param rest scev.notation.Rest
local function match_in_order(node, operands, captures, rest)
  local function from(index)
    if index > #node then
      return rest()
    end
    return match_node(node[index], operands[index], captures, function()
      return from(index + 1)
    end)
  end
  return #node == #operands and from(1)
end

---The last capture without a constraint takes all the operands that the others leave.
---@param node scev.notation.Node
---@param e scev.Expr
---@param captures table
---@param rest scev.notation.Rest
local function match_in_any_order(node, e, captures, rest)
  local operands, taken, greedy = e.operands, {}, nil
  for index, part in ipairs(node) do
    greedy = part.op == "capture" and not part.constraint and #operands > #node and index or greedy
  end
  local function match_left_over()
    local left = {}
    for index, operand in ipairs(operands) do
      left[#left + 1] = not taken[index] and operand or nil
    end
    return match_node(node[greedy], e.context[e.kind](e.context, left), captures, rest)
  end
  local function from(index)
    if index > #node then
      return (greedy and match_left_over or rest)()
    elseif index == greedy then
      return from(index + 1)
    end
    local function others()
      return from(index + 1)
    end
    for choice, operand in ipairs(operands) do
      if not taken[choice] then
        taken[choice] = true
        if match_node(node[index], operand, captures, others) then
          return true
        end
        taken[choice] = nil
      end
    end
  end
  return (greedy or #node == #operands) and from(1)
end

---@param node scev.notation.Node
---@param e scev.Expr
---@return boolean
local function has_flags(node, e)
  for _, flag in ipairs(node.flags or {}) do
    if not e.flags[flag] then
      return false
    end
  end
  return not node.use_flags or e:has(table.concat(node.use_flags, " "))
end

---@param node scev.notation.Node
---@param e scev.Expr
---@return boolean?
local function is_leaf(node, e)
  if node.op == "number" and e.kind == "constant" then
    local fits, constant = pcall(e.context.constant, e.context, node.text, e.width)
    return fits and constant == e
  elseif node.op == "capture" then
    local test = CONSTRAINTS[node.constraint]
    return not node.constraint or node.constraint == e.kind or test and test(e)
  end
  return e.size == 1 and tostring(e) == node.text
end

---@param node scev.notation.Node
---@param e scev.Expr
---@param captures table
---@param rest scev.notation.Rest
local function match_operands(node, e, captures, rest)
  local operands = e.operands
  if COMMUTATIVE[e.kind] then
    return match_in_any_order(node, e, captures, rest)
  elseif e.kind ~= "compare" then
    return match_in_order(node, operands, captures, rest)
  end
  return node.text == e.comparison and match_in_order(node, operands, captures, rest)
    or node.text == e.comparison:gsub("..$", MIRRORED)
      and match_in_order(node, { operands[2], operands[1] }, captures, rest)
end

---@param node scev.notation.Node
---@param e scev.Expr
---@param captures table
---@param rest scev.notation.Rest
---@return boolean?
function match_node(node, e, captures, rest)
  if #node == 0 then
    return is_leaf(node, e) and bind(node.op == "capture" and node.text or "", e, captures, rest)
  elseif node.op == "typed" then
    return e.type == node.text and match_node(node[1], e, captures, rest)
  elseif node.op == "urem" then
    return match_in_order(node, { e:as_remainder() }, captures, rest)
  elseif node.op == "sdiv" or node.op == "srem" or node.op == "ashr" then
    local operator, left, right = e:as_signed_division()
    return operator == node.op and match_in_order(node, { left, right }, captures, rest)
  elseif node.op ~= e.kind or not has_flags(node, e) then
    return false
  end
  return match_label(node.loop or node.to, e.loop or e.type, captures, function()
    return match_label(node.from, e.operands[1].type, captures, function()
      return match_operands(node, e, captures, rest)
    end)
  end)
end

---@type table<string, scev.notation.Node>
local compiled = setmetatable({}, { __mode = "v" })

---@param text string
---@return scev.notation.Node?
---@return string? message
local function compile(text)
  local node, message = compiled[text], nil
  if not node then
    node, message = syntax.guard(text, "pattern", function()
      return normalise(syntax.read(text, function() end))
    end)
    compiled[text] = node
  end
  return node, message
end

local function succeed()
  return true
end

---@param text string
---@return (fun(e: scev.Expr): table?)?
---@return string? message
function match.pattern(text)
  arguments.check("pattern", text, "string")
  local node, message = compile(text)
  if not node then
    return nil, message
  end
  return function(e)
    arguments.check("e", e, "scev.Expr")
    local captures = {}
    return match_node(node, e, captures, succeed) and captures or nil
  end
end

---@param self scev.Expr
---@param text string
---@return table?
function match.match(self, text)
  arguments.check("self", self, "scev.Expr")
  local matcher, message = match.pattern(text)
  if not matcher then
    return arguments.wrong("pattern", message --[[@as string]])
  end
  return matcher(self)
end

return match
