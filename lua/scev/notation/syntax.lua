-- Text to syntax trees, for expressions and patterns alike. LPeg reads the words. Nesting is left
-- to Lua's own stack, since printed expressions nest deeper than LPeg's captures may.

local lists = require "scev.lists"
local tokens = require "scev.notation.tokens"

local syntax = {}

---Its items are its operands.
---@class (private) scev.notation.Node: { [integer]: scev.notation.Node }
---@field op string a kind of expression, an operator, or a kind of word
---@field at integer its position in the text
---@field text? string of a leaf; the type of a "typed" node; the name of a comparison
---@field flags? string[]
---@field use_flags? string[]
---@field loop? scev.notation.Node a name or a capture
---@field from? scev.notation.Node the capture of a cast's source type
---@field to? scev.notation.Node a cast's type, or its capture
---@field constraint? string the kind that a capture needs

---@class (private) scev.notation.Reader
---@field text string
---@field position integer
---@field depth integer
---@field is_known fun(name: string): any
---@field listed? boolean whether it is a comparison as opt lists it

local MAX_DEPTH = 10000

-- Operators by how tightly they bind.
local LEVELS = {
  "any any_seq",
  "all all_seq",
  "eq ne ult ule ugt uge slt sle sgt sge no_wrap < >",
  "smax umax smin umin umin_seq",
  "shl lshr ashr",
  "add sub",
  "mul udiv urem sdiv srem /",
  "",
  "pow",
}
local COMPARISON_LEVEL, PREFIX_LEVEL = 3, 8

---@param words string
---@return table<string, true>
function syntax.set(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

local LEVEL = {}
for level, operators in ipairs(LEVELS) do
  for operator in pairs(syntax.set(operators)) do
    LEVEL[operator] = level
  end
end

local CHAINS = syntax.set "add mul smax umax smin umin umin_seq all any all_seq any_seq"
local TAKES_FLAGS = syntax.set "add sub mul"
local ARITY = {
  select = 3,
  pow = 2,
  udiv = 2,
  urem = 2,
  sdiv = 2,
  srem = 2,
  ctpop = 1,
  ctlz = 1,
  cttz = 1,
  isqrt = 1,
}
local EXTREMA = syntax.set "smax umax smin umin umin_seq"

local REFUSALS = {
  abbreviation = "'...' marks an abbreviation, and the expression is not all there; "
    .. "print it with a larger max_print_size",
  nothing = "this stands for a result that is not known, and is no expression",
  ["<"] = "a comparison needs a reading: write slt or ult, sle or ule",
  [">"] = "a comparison needs a reading: write sgt or ugt, sge or uge",
  ["/"] = "division is unsigned, as /u or //, or signed, as /s: write which",
}

local Mistake = {}

---Ends the work of `syntax.guard`.
---@param at integer
---@param message string
---@param ... any
function syntax.fail(at, message, ...)
  error(setmetatable({ at = at, message = message:format(...) }, Mistake))
end

---Calls a function, and turns `syntax.fail` into nil and "name:line:column: message".
---@param text string
---@param name string
---@param work function
---@param ... any
---@return any result
---@return string? message
function syntax.guard(text, name, work, ...)
  local finished, result = pcall(work, ...)
  if finished then
    return result
  elseif getmetatable(result) ~= Mistake then
    error(result, 0)
  end
  local before = text:sub(1, result.at - 1):gsub("^\u{FEFF}", "")
  local _, line_breaks = before:gsub("\n", "")
  local line = before:sub(#before + 2 - (before:reverse():find "\n" or #before + 1))
  local column = (utf8.len(line) or #line) + 1
  return nil, ("%s:%d:%d: %s"):format(name, line_breaks + 1, column, result.message)
end

---@param reader scev.notation.Reader
---@param at integer?
---@param ... any the token's values, and then the position after it
local function advance(reader, at, ...)
  reader.position = at and select(-1, ...) or reader.position
  return at, ...
end

---@param reader scev.notation.Reader
---@param name string of a token
---@return integer? at
---@return any ...
local function accept(reader, name)
  return advance(reader, tokens[name]:match(reader.text, reader.position))
end

---@param reader scev.notation.Reader
---@param wanted string
local function unexpected(reader, wanted)
  local at, found = tokens.anything:match(reader.text, reader.position)
  if found:find "^%.%.%." then
    syntax.fail(at, REFUSALS.abbreviation)
  end
  syntax.fail(at, "expected %s, found %s", wanted, found == "" and "the end" or "'" .. found .. "'")
end

---@param reader scev.notation.Reader
---@param name string of a token
---@param wanted string? how to speak of it
---@return scev.notation.Node
local function expect(reader, name, wanted)
  local at, op, text = accept(reader, name)
  if not at then
    unexpected(reader, wanted or ("'%s'"):format(name))
  end
  return { op = op, at = at, text = text }
end

local read_expression

---@param reader scev.notation.Reader
---@param node scev.notation.Node
---@param name "flags"|"use_flags"
local function read_flags(reader, node, name)
  local at, flags = accept(reader, name)
  if at and not TAKES_FLAGS[node.op] and node.op ~= "rec" then
    syntax.fail(at, "only sums, products and add-recurrences have flags")
  elseif at and node.op ~= "rec" and syntax.set(table.concat(flags, " ")).nw then
    syntax.fail(at, "only a recurrence can be <nw>")
  elseif at then
    local earlier = node[name] or {}
    node[name] = lists.append(earlier, flags)
  end
end

---@param reader scev.notation.Reader
---@param at integer
---@return scev.notation.Node
local function read_recurrence(reader, at)
  local node = { op = "rec", at = at, read_expression(reader, 1) }
  repeat
    local step_at, sign = accept(reader, "step")
    if not step_at then
      unexpected(reader, #node == 1 and "',+,'" or "',+,' or '}'")
    elseif #node > 1 and (sign == "*" or node.op == "geometric") then
      syntax.fail(step_at --[[@as integer]], "a geometric recurrence has a start and a ratio only")
    end
    node.op = sign == "*" and "geometric" or "rec"
    node[#node + 1] = read_expression(reader, 1)
  until accept(reader, "}")
  read_flags(reader, node, "flags")
  local loop_at, op, text = accept(reader, "loop")
  node.loop = loop_at and { op = op, at = loop_at, text = text }
  read_flags(reader, node, "use_flags")
  return node
end

---@param reader scev.notation.Reader
---@param node scev.notation.Node
local function read_arguments(reader, node)
  local arity = ARITY[node.op]
  if not arity and not EXTREMA[node.op] then
    local hint = (node.op == "min" or node.op == "max") and "; write s%s or u%s" or ""
    syntax.fail(node.at, "there is no function '%s'" .. hint, node.op, node.op, node.op)
  end
  repeat
    node[#node + 1] = read_expression(reader, 1)
  until not accept(reader, ",")
  expect(reader, ")", "',' or ')'")
  if arity and #node ~= arity then
    syntax.fail(node.at, "%s takes %d operand%s", node.op, arity, arity > 1 and "s" or "")
  end
  return node
end

---@param reader scev.notation.Reader
---@param node scev.notation.Node
local function read_cast(reader, node)
  local at, name = accept(reader, "type_capture")
  node.from = at and { op = "capture", at = at, text = name }
  node[1] = read_expression(reader, COMPARISON_LEVEL + 1)
  expect(reader, "to", "'to' and a type")
  node.to = expect(reader, "type", "a type")
  return node
end

---LLVM's names may hold a `-`, but one who types `%n-1` or `%n-%m` means a difference.
---@param reader scev.notation.Reader
---@param name string
---@return string
local function without_minus(reader, name)
  local stem = name:match '^([%%@][^"-].*)%-%d*$' or name:match '^([%%@][^"-])%-%d*$'
  if not stem or name:find '"' or reader.is_known(name) then
    return name
  end
  reader.position = reader.position - (#name - #stem)
  return without_minus(reader, stem)
end

---@param reader scev.notation.Reader
---@return scev.notation.Node
local function read_operand(reader)
  local at, kind, text = accept(reader, "operand")
  if not at then
    unexpected(reader, "an expression")
  elseif REFUSALS[kind] then
    syntax.fail(at, REFUSALS[kind])
  end
  ---@cast at integer
  if text == "(" then
    local node = read_expression(reader, 1)
    expect(reader, ")", "an operator or ')'")
    read_flags(reader, node, "flags")
    read_flags(reader, node, "use_flags")
    return node
  elseif text == "{" then
    return read_recurrence(reader, at)
  elseif kind == "sign" then
    local level = text == "not" and COMPARISON_LEVEL or PREFIX_LEVEL
    return { op = text == "-" and "neg" or "not", at = at, read_expression(reader, level) }
  elseif kind == "type" then
    return { op = "typed", at = at, text = text, read_expression(reader, PREFIX_LEVEL) }
  elseif kind == "call" or kind == "cast" then
    return (kind == "call" and read_arguments or read_cast)(reader, { op = text, at = at })
  elseif kind == "name" or kind == "word" then
    text = kind == "word" and "%" .. text or without_minus(reader, text)
    return { op = "name", at = at, text = text }
  end
  local constraint = kind == "capture" and select(2, accept(reader, "constraint")) or nil
  return { op = kind, at = at, text = text, constraint = constraint }
end

---@param reader scev.notation.Reader
---@param level integer
---@return integer? at
---@return string operator
local function accept_operator(reader, level)
  local name = reader.listed and reader.depth == 1 and "listed_comparison"
  local start = reader.position
  local at, operator = accept(reader, name or "operator")
  if name and not at then
    at, operator = accept(reader, "operator")
  end
  if at and LEVEL[operator] < level then
    reader.position, at = start, nil
  elseif at and REFUSALS[operator] then
    syntax.fail(at, REFUSALS[operator])
  end
  return at, operator
end

---Reads operands and the operators of at least a level between them.
---@param reader scev.notation.Reader
---@param level integer
---@return scev.notation.Node
function read_expression(reader, level)
  local depth = reader.depth + 1
  local node, chain, links = nil, nil, 0
  reader.depth = depth
  while true do
    if depth + links > MAX_DEPTH then
      syntax.fail(reader.position, "the expression nests deeper than %d levels", MAX_DEPTH)
    end
    node = node or read_operand(reader)
    local at, op = accept_operator(reader, level)
    if not at then
      reader.depth = depth - 1
      return node
    elseif op == "no_wrap" then
      node = { op = op, at = at, flags = select(2, accept(reader, "wrap_flags")), node }
    elseif chain == node and node.op == op then
      node[#node + 1] = read_expression(reader, LEVEL[op] + 1)
    else
      node =
        { op = op, at = at, node, read_expression(reader, LEVEL[op] + (op == "pow" and 0 or 1)) }
      chain = CHAINS[op] and node
      if LEVEL[op] == COMPARISON_LEVEL then
        node.op, node.text = "compare", op
      end
    end
    links = links + (#node > 2 and 0 or 1)
  end
end

---Fails through `syntax.fail`.
---@param text string
---@param is_known fun(name: string): any whether a name with a `-` in it is one name
---@return scev.notation.Node
function syntax.read(text, is_known)
  local reader = { text = text, position = 1, depth = 0, is_known = is_known }
  accept(reader, "label")
  reader.listed = select(2, accept(reader, "predicate_label")) == "Compare"
  local node = read_expression(reader, 1)
  expect(reader, "finish", "an operator or the end")
  return node
end

return syntax
