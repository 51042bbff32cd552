-- Lowers the declarations of variables, typedefs and prototypes, with their initial values.
local constants = require "scev.c.constants"
local declarators = require "scev.c.lower.declarators"
local initializers = require "scev.c.lower.initializers"
local refuse = require("scev.c.errors").refuse
local types = require "scev.c.types"

local declarations = {}

---@param program scev.c.Program
---@param symbol scev.c.Symbol
---@param shape scev.c.Shape?
local function define_global(program, symbol, shape)
  if not symbol.type.size then
    refuse(symbol.place, "the size of a global or static variable must be a constant")
  elseif shape and symbol.initialized then
    refuse(symbol.place, "'%s' is already defined", symbol.name)
  elseif not symbol.initialized then
    symbol.contents, symbol.initialized = initializers.spell(program, symbol, shape), shape ~= nil
    local is_known = shape and shape.kind and symbol.read_only
    symbol.constant = is_known and program:constant(shape --[[@as scev.c.Node]], symbol.type) or nil
  end
end

---Declares a variable of the current function. It lives in a register unless it needs an address.
---@param program scev.c.Program
---@param name scev.c.Token
---@param type scev.c.Type
---@param address scev.c.Value? if it has one already
---@return scev.c.Object
function declarations.automatic(program, name, type, address)
  local builder = program.builder
  builder.place = name
  if not types.is_complete(type) then
    refuse(name, "the size of '%s' is not known", name.text)
  elseif type.units then
    address = builder:emit(name.text, ("alloca %s, i64 $1"):format(type.unit.stored), type.units)
  elseif types.is_aggregate(type) then
    address = address or builder:allocate(name.text, type)
  elseif program:is_addressed(name) or program.jumps:may_return_past(name, program.scope) then
    address = builder:allocate("&" .. name.text, type)
  end
  local symbol =
    program:bind(name, { name = name.text, type = type, address = address, scope = program.scope })
  if address then
    builder:describe(symbol, address)
  end
  return { type = type, name = name.text, address = address, symbol = symbol }
end

---Declares a function or a variable that the whole program shares.
---@param program scev.c.Program
---@param name scev.c.Token
---@param type scev.c.Type
---@return scev.c.Symbol
function declarations.linked(program, name, type)
  local symbol = program:global(name.text, type)
  local earlier = symbol.type
  local sizes_differ = earlier.stored and type.stored and earlier.stored ~= type.stored
  if
    earlier.kind ~= type.kind
    or earlier.ir ~= type.ir
    or earlier.signed ~= type.signed
    or sizes_differ
  then
    refuse(name, "'%s' was declared with another type", name.text)
  elseif
    type.kind ~= "function"
    and not (type.size or (type.kind == "array" and type.target.size and not type.units))
  then
    refuse(name, "the size of a global or static variable must be a constant")
  end
  symbol.type = earlier.size and earlier or type
  return program:bind(name, symbol)
end

---@param program scev.c.Program
---@param name scev.c.Token
---@param type scev.c.Type
---@param modifiers table<string, boolean>
---@return scev.c.Symbol
local function declare_static(program, name, type, modifiers)
  local symbol = program.func and program:bind(name, program:private_global(name.text, type))
    or declarations.linked(program, name, type)
  symbol.owner, symbol.internal = program.func, symbol.internal or modifiers.static
  return symbol
end

---A name is in scope in its own initial value, as in `p = malloc(sizeof *p)`. But an array without
---a length has to be measured first.
---@param program scev.c.Program
---@param item scev.c.Node
---@param type scev.c.Type
---@return scev.c.Type completed, fun(): scev.c.Shape?
local function prepare_value(program, item, type)
  local shape
  if item.initializer and not type.size then
    shape, type = initializers.shape(program, type, item.initializer)
  end
  return type,
    function()
      return shape or item.initializer and (initializers.shape(program, type, item.initializer))
    end
end

---@param program scev.c.Program
---@param item scev.c.Node
---@param base scev.c.Type
---@param modifiers table<string, boolean>
local function declare(program, item, base, modifiers)
  program.builder.place = item.at
  local declared, name = declarators.apply(program, base, item.declarator)
  if not name then
    return refuse(item.declarator.stop, "expected a name")
  elseif item.initializer and modifiers.typedef then
    refuse(item.initializer.at, "'%s' cannot have an initial value", name.text)
  elseif program.func and types.is_variably_modified(declared) then
    program.jumps:forbid_passing(name, program.scope)
  end
  local read_only = modifiers.const and declared == base
  local type, get_shape = prepare_value(program, item, declared)
  if modifiers.typedef then
    if type.kind == "record" and not type.tag then
      type.name = type.name == type.keyword and name.text or type.name
    end
    program:bind(name, { name = name.text, type = type, is_typedef = true })
  elseif type.kind == "function" or (modifiers.extern and not item.initializer) then
    declarations.linked(program, name, type)
  elseif not program.func or modifiers.static then
    local symbol = declare_static(program, name, type, modifiers)
    symbol.read_only = read_only
    define_global(program, symbol, get_shape())
  else
    local object = declarations.automatic(program, name, type)
    local shape = get_shape()
    local value = shape and initializers.lower(program, object, shape)
    object.symbol.read_only = read_only
    object.symbol.constant = read_only and value and value.number and value or nil
  end
end

---@param program scev.c.Program
---@param node scev.c.Node
function declarations.lower(program, node)
  if node.kind == "assertion" then
    local message = node.message and node.message.kind == "string" and constants.bytes(node.message)
    if program:integer(node.value).number == 0 then
      refuse(node.at, "this static assertion fails%s", message and ": " .. message or "")
    end
    return
  elseif node.body then
    refuse(node.body.at, "a function cannot be defined inside another")
  end
  local base, modifiers = declarators.base(program, node.specifiers)
  local is_bare = #node == 1 and node[1].at == node[1].stop
  local only_declares_tag = is_bare and node.specifiers[#node.specifiers].keyword
  for _, item in ipairs(only_declares_tag and {} or node) do
    declare(program, item, base, modifiers)
  end
end

return declarations
