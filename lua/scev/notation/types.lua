-- The types of a syntax tree. Operands that must agree share a class, and a class takes its width
-- from a cast, a written type or a known name, or else from the default.

local core = require "scev.core"
local syntax = require "scev.notation.syntax"

local types = {}

---@class (private) scev.notation.Class
---@field width? integer
---@field source? string what gave the width, for messages
---@field merged? scev.notation.Class
---@field hint? integer the width to take where nothing demands one
---@field stated? boolean whether that comes from the text
---@field digits? integer the length of its longest constant

---@class (private) scev.notation.Name
---@field class scev.notation.Class
---@field pointer? string its type, if it is a pointer
---@field known? scev.Expr
---@field guess? scev.notation.Guess what of the known type may yet give way

---@class (private) scev.notation.Typing
---@field context scev.Context
---@field names table<string|scev.notation.Node, scev.notation.Name>
---@field classes table<scev.notation.Node, scev.notation.Class>
---@field choices scev.notation.Node[] whose operands are all pointers if one is
---@field default integer?

---@alias (private) scev.notation.Guess "type"|"no pointer"

-- For each symbol that a text declared without saying all of its type, what was guessed.
---@type table<scev.Expr, scev.notation.Guess>
types.guesses = setmetatable({}, { __mode = "k" })

local STANDARD_WIDTH, WIDTH_LIMIT = 64, 8192

local CASTS = syntax.set "trunc zext sext ptrtoint ptrtoaddr"
local CONNECTIVES = syntax.set "all any all_seq any_seq"
local CHOICES = syntax.set "smax umax smin umin umin_seq select"

---@param class scev.notation.Class
---@return scev.notation.Class
local function leader(class)
  while class.merged do
    local merged = class.merged --[[@as scev.notation.Class]]
    class.merged, class = merged.merged or merged, merged
  end
  return class
end

---@param a scev.notation.Class
---@param b scev.notation.Class
---@param at integer
---@return scev.notation.Class
local function merge(a, b, at)
  a, b = leader(a), leader(b)
  if a.width and b.width and a.width ~= b.width then
    local message = "%s is i%d, but %s is i%d; convert one with zext, sext or trunc"
    syntax.fail(at, message, a.source, a.width, b.source, b.width)
  elseif a ~= b then
    a.source = a.width and a.source or b.source
    a.width, a.hint, b.merged = a.width or b.width, b.stated and b.hint or a.hint or b.hint, a
    a.stated = a.stated or b.stated
    a.digits = math.max(a.digits or 0, b.digits or 0)
  end
  return a
end

---@param node scev.notation.Node whose text is a type
---@return integer? width nil for a pointer
local function written_width(node)
  if node.op == "capture" then
    syntax.fail(node.at, "a capture belongs in a pattern")
  end
  local width = tonumber(node.text:match "^i(%d+)")
  if width and (width < 1 or width > WIDTH_LIMIT) then
    syntax.fail(node.at, "a type has 1 to %d bits", WIDTH_LIMIT)
  end
  return width --[[@as integer?]]
end

---Each `undef` may have a type of its own, so it is a name by itself.
---@param typing scev.notation.Typing
---@param node scev.notation.Node
---@return scev.notation.Name
function types.name(typing, node)
  local key = node.op == "name" and node.text or node
  if not typing.names[key] then
    local known = node.op == "name" and typing.context:find(node.text) or nil
    local addresses = node.text:find "^@" or node.text == "null" or node.text:find "^getelementptr"
    local type = known and known.type or (addresses or node.text:find "^inttoptr") and "ptr"
    local guess = types.guesses[known]
    typing.names[key] = {
      class = {
        [guess == "type" and "hint" or "width"] = known and known.width,
        source = node.text,
      },
      guess = guess,
      pointer = type and type:match "^ptr.*",
      known = known,
    }
  end
  return typing.names[key]
end

---The operands through which a pointer passes, the likeliest first.
---@param node scev.notation.Node
---@return scev.notation.Node[]
local function carriers(node)
  if node.op == "rec" or node.op == "sub" or node.op == "typed" then
    return { node[1] }
  end
  local list = {}
  if node.op == "add" or CHOICES[node.op] then
    for index = #node, node.op == "select" and 2 or 1, -1 do
      list[#list + 1] = node[index]
    end
  end
  return list
end

---@param typing scev.notation.Typing
---@param node scev.notation.Node
---@return string? type
local function pointer_type(typing, node)
  if node.op == "name" or node.op == "special" then
    return types.name(typing, node).pointer
  elseif node.op == "sub" and pointer_type(typing, node[2]) then
    return nil
  end
  for _, operand in ipairs(carriers(node)) do
    local type = pointer_type(typing, operand)
    if type then
      return type
    end
  end
end

---Takes new names for pointers, so that the node is one.
---@param typing scev.notation.Typing
---@param node scev.notation.Node
---@param type string
---@return boolean? done
local function make_pointer(typing, node, type)
  if node.op == "name" or node.op == "special" then
    local name = types.name(typing, node)
    name.pointer = (name.guess or not name.known) and type or name.pointer
    return name.pointer ~= nil
  elseif node.op == "add" and pointer_type(typing, node) then
    return true
  end
  local done = false
  for _, operand in ipairs(carriers(node)) do
    done = (CHOICES[node.op] or not done) and make_pointer(typing, operand, type) or done
  end
  return done
end

local infer

---@param typing scev.notation.Typing
---@param node scev.notation.Node
---@param class scev.notation.Class
---@param first integer?
---@return scev.notation.Class
local function merge_operands(typing, node, class, first)
  for index = first or 1, #node do
    class = merge(class, infer(typing, node[index]), node[index].at)
  end
  return class
end

---@param typing scev.notation.Typing
---@param node scev.notation.Node
---@return scev.notation.Class
local function infer_cast(typing, node)
  local operand, width = infer(typing, node[1]), written_width(node.to)
  if not width or node.from then
    syntax.fail((node.from or node.to).at, "expected an integer type")
  elseif node.op:find "^ptr" then
    leader(operand).hint, leader(operand).stated = width, true
    make_pointer(typing, node[1], pointer_type(typing, node[1]) or "ptr")
  end
  return { width = width, source = "the " .. node.op }
end

---@param typing scev.notation.Typing
---@param node scev.notation.Node
---@return scev.notation.Class
local function class_of(typing, node)
  local op, truth = node.op, { width = 1, source = "a condition" }
  if op == "name" or op == "special" then
    return types.name(typing, node).class
  elseif op == "capture" then
    syntax.fail(node.at, "a capture belongs in a pattern; see `match`")
  elseif op == "number" then
    return { digits = #node.text }
  elseif CASTS[op] then
    return infer_cast(typing, node)
  elseif op == "typed" then
    local width = written_width(node)
    local class = merge_operands(typing, node, { width = width, source = "the written type" })
    if not width and not make_pointer(typing, node[1], node.text) then
      syntax.fail(node[1].at, "this is an integer, and not a pointer")
    end
    return class
  elseif op == "boolean" or CONNECTIVES[op] then
    return merge_operands(typing, node, truth)
  elseif op == "compare" or op == "no_wrap" then
    merge_operands(typing, node, {})
    return truth
  elseif op == "select" then
    merge(truth, infer(typing, node[1]), node[1].at)
  end
  typing.choices[#typing.choices + 1] = CHOICES[op] and node or nil
  return merge_operands(typing, node, {}, op == "select" and 2 or 1)
end

---@param typing scev.notation.Typing
---@param node scev.notation.Node
---@return scev.notation.Class
function infer(typing, node)
  typing.classes[node] = class_of(typing, node)
  return typing.classes[node]
end

---@param context scev.Context
---@param root scev.notation.Node
---@param default string? the type of what has none
---@return scev.notation.Typing
function types.infer(context, root, default)
  local typing = { context = context, names = {}, classes = {}, choices = {} }
  infer(typing, root)
  typing.default = default and written_width { op = "type", at = 1, text = default }
  if default and not typing.default and not pointer_type(typing, root) then
    make_pointer(typing, root, default)
  end
  for _, node in ipairs(typing.choices) do
    local type = pointer_type(typing, node)
    if type then
      make_pointer(typing, node, type)
    end
  end
  for _, name in pairs(typing.names) do
    local class = leader(name.class)
    if name.pointer and not class.width and not class.stated then
      class.hint, class.stated = select(2, core.type_name(context, name.pointer)), true
    end
  end
  return typing
end

---Without a stated default, a class that holds a long constant is made wide enough for it.
---@param typing scev.notation.Typing
---@param node scev.notation.Node
---@return integer width
---@return boolean is_guess
function types.width(typing, node)
  local class = leader(typing.classes[node])
  local stated = class.width or class.stated and class.hint or typing.default
  local width = stated or class.hint or STANDARD_WIDTH
  while not stated and width < WIDTH_LIMIT and (class.digits or 0) > width * math.log(2, 10) + 1 do
    width = 2 * width
  end
  return width, not stated
end

return types
