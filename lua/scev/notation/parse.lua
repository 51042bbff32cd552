-- Text to expressions: reads, finds the types, declares what is new, and folds.

local arguments = require "scev.arguments"
local core = require "scev.core"
local syntax = require "scev.notation.syntax"
local types = require "scev.notation.types"

local parse = {}

---@class (private) scev.notation.Declarations
---@field set_aside fun(name: string) frees a symbol's name for a new one
---@field keep? boolean

---@class (private) scev.notation.Builder
---@field declarations scev.notation.Declarations
---@field context scev.Context
---@field typing scev.notation.Typing
---@field default_loop string
---@field declares boolean
---@field needs table<string, string[]> for each loop, those in its recurrences' operands
---@field started table<string, boolean> the loops that are being declared

---Turns an error about an argument into one about a place in the text.
---@param at integer
---@param action function
---@param ... any
---@return any
local function attempt(at, action, ...)
  local finished, result = pcall(action, ...)
  if not finished and arguments.reason(result) then
    syntax.fail(at, "%s", arguments.reason(result))
  elseif not finished then
    error(result, 0)
  end
  return result
end

---@param builder scev.notation.Builder
---@param node scev.notation.Node a recurrence
---@return string
local function loop_name(builder, node)
  if node.loop and node.loop.op == "capture" then
    syntax.fail(node.loop.at, "a capture belongs in a pattern")
  end
  return "%" .. (node.loop and node.loop.text or builder.default_loop):gsub("^%%", "")
end

---@param builder scev.notation.Builder
---@param node scev.notation.Node
---@param around string[] the needs of the nearest recurrence around the node
local function collect_needs(builder, node, around)
  if node.op == "rec" or node.op == "geometric" then
    local name = loop_name(builder, node)
    around[#around + 1] = name
    builder.needs[name] = builder.needs[name] or {}
    around = builder.needs[name]
  end
  for _, operand in ipairs(node) do
    collect_needs(builder, operand, around)
  end
end

---A new loop lies inside the deepest loop whose recurrences it starts from or steps by.
---@param builder scev.notation.Builder
---@param name string
---@param at integer
---@return scev.Loop?
local function find_loop(builder, name, at)
  local context = builder.context
  local loop = context:find_loop(name)
  if loop or builder.started[name] then
    return loop
  elseif not builder.declares then
    syntax.fail(at, "the function has no loop %s", name)
  end
  builder.started[name] = true
  local parent
  for _, needed in ipairs(builder.needs[name]) do
    local outer = find_loop(builder, needed, at)
    parent = outer and (not parent or outer.depth > parent.depth) and outer or parent
  end
  return attempt(at, context.loop, context, name, { parent = parent })
end

---@param builder scev.notation.Builder
---@param node scev.notation.Node
---@return scev.Expr
local function build_name(builder, node)
  local context, name = builder.context, types.name(builder.typing, node)
  local width, is_guess = types.width(builder.typing, node)
  local known = name.known
  if known and known.width == width and known.type:match "^ptr.*" == name.pointer then
    return known
  elseif node.op == "name" and not builder.declares then
    syntax.fail(node.at, "the function has no integer or pointer %s", node.text)
  elseif known then
    builder.declarations.set_aside(known.name)
  end
  local declare = node.text:find "^[%%@]" and context.symbol or core.opaque
  local options = { width = name.pointer and width }
  name.known = attempt(node.at, declare, context, node.text, name.pointer or width, options)
  if builder.declares and node.op == "name" then
    types.guesses[name.known] = is_guess and "type" or not name.pointer and "no pointer" or nil
  end
  return name.known
end

---@param node scev.notation.Node
---@param operands scev.Expr[]
---@return scev.Expr
local function build_cast(node, operands)
  local e = operands[1]
  if node.op:find "^ptr" then
    return e[node.op](e):resize(node.to.text, "unsigned")
  end
  return e[node.op](e, node.to.text)
end

---@param context scev.Context
---@param node scev.notation.Node
---@param operands table with the flags and the loop
---@return scev.Expr
local function apply(context, node, operands)
  local op, a, b = node.op, operands[1], operands[2]
  if op == "typed" then
    return a
  elseif op == "neg" then
    return a * -1
  elseif op == "not" then
    return ~a --[[@as scev.Expr]]
  elseif op == "shl" then
    return a << b
  elseif op == "lshr" then
    return a >> b
  elseif op == "ashr" or op == "sdiv" or op == "srem" then
    return a[op](a, b)
  elseif op == "no_wrap" then
    return #node.flags == 0 and context:constant(true) or a:no_wrap(table.unpack(node.flags))
  elseif node.to then
    return build_cast(node, operands)
  elseif op == "select" then
    return context:select(a, b, operands[3])
  elseif context[op] then
    return context[op](context, operands)
  end
  return a[op == "compare" and node.text or op](a, b)
end

---@param e scev.Expr
---@param op string
---@param operands scev.Expr[]
---@return boolean
local function is_as_written(e, op, operands)
  local unmatched = {}
  for _, operand in ipairs(operands) do
    unmatched[operand:canonical()] = true
  end
  for _, operand in ipairs(e.operands) do
    unmatched[operand:canonical()] = nil
  end
  return e.kind == op and #e.operands == #operands and not next(unmatched)
end

---@param builder scev.notation.Builder
---@param node scev.notation.Node
---@return scev.Expr
local function build(builder, node)
  local context, op = builder.context, node.op
  if op == "name" or op == "special" then
    return build_name(builder, node)
  elseif op == "boolean" then
    return context:constant(node.text == "true")
  elseif op == "number" then
    local width = types.width(builder.typing, node)
    return attempt(node.at, context.constant, context, node.text, width)
  elseif op == "vscale" then
    return context:vscale((types.width(builder.typing, node)))
  end
  local operands = { flags = node.flags and table.concat(node.flags, " ") }
  for index, operand in ipairs(node) do
    operands[index] = build(builder, operand)
  end
  if op == "rec" or op == "geometric" then
    operands.loop = find_loop(builder, loop_name(builder, node), (node.loop or node).at)
  end
  local e = attempt(node.at, apply, context, node, operands)
  -- A use flag speaks of the operation as written, and not of what folding made of it.
  if node.use_flags and is_as_written(e, op, operands) then
    return e:with(table.concat(node.use_flags, " "))
  end
  return e
end

---Changes to a context's names, which are taken back on closing unless `keep` is set.
---@param context scev.Context
---@return scev.notation.Declarations
local function tentative(context)
  local symbols, loops = core.declarations(context)
  local lengths, aside = { [symbols] = #symbols, [loops] = #loops }, {}
  local function rename(from, to)
    for index, name in ipairs(symbols) do
      symbols[index] = name == from and to or name
    end
    symbols[from], symbols[to] = nil, symbols[from]
  end
  local function set_aside(name)
    aside[name] = {}
    rename(name, aside[name])
  end
  local function take_back(self)
    for list, length in pairs(self.keep and {} or lengths) do
      while #list > length do
        list[table.remove(list)] = nil
      end
    end
    for name, key in pairs(self.keep and {} or aside) do
      rename(key, name)
    end
  end
  return setmetatable({ set_aside = set_aside }, { __close = take_back })
end

---@param context scev.Context
---@param text string
---@param options { type: string?, loop: string? }
---@return scev.Expr
local function read(context, text, options)
  local root = syntax.read(text, function(name)
    return context:find(name) or context:find_loop(name)
  end)
  local declarations <close> = tentative(context)
  local builder = {
    context = context,
    declarations = declarations,
    typing = types.infer(context, root, options.type),
    default_loop = options.loop or "L",
    declares = core.type(context) == "scev.Context",
    needs = {},
    started = {},
  }
  collect_needs(builder, root, {})
  local e = build(builder, root)
  declarations.keep = true
  return e
end

---@param self scev.Context
---@param text string
---@param options? scev.Type|scev.ParseOptions
---@return scev.Expr?
---@return string? message
function parse.parse(self, text, options)
  self = core.type(self) == "scev.Context" and self or arguments.analysis(self)
  arguments.check("text", text, "string")
  options = (type(options) == "string" or type(options) == "number") and { type = options }
    or options
  options = arguments.options(options --[[@as table?]], "type", "loop", "name: string")
  arguments.check("loop", options.loop, "scev.Loop", "string", "nil")
  local checked = {
    type = options.type and core.type_name(self, options.type),
    loop = options.loop and tostring(options.loop),
  }
  return syntax.guard(text, options.name or "expression", read, self, text, checked)
end

return parse
