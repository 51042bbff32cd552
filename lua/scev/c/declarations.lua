-- Lowers the declarations of variables, typedefs and prototypes, with their initial values.
local Builder = require "scev.c.builder"
local constants = require "scev.c.constants"
local declarators = require "scev.c.declarators"
local expressions = require "scev.c.expressions"
local operators = require "scev.c.operators"
local refuse = require("scev.c.errors").refuse
local types = require "scev.c.types"

local declarations = {}

-- The IR spells out every element of a row that is not all zeros.
local MAX_SPELLED_ELEMENTS = 1 << 20

---An initial value in the shape of its type: an expression, or a list of these for an array.
---@alias scev.c.Shape scev.c.Node|scev.c.Shape[]

---@param node scev.c.Node a string
---@param type scev.c.Type
---@return scev.c.Shape
local function shape_of_string(node, type)
  local bytes, shape = constants.bytes(node), {}
  if type.length and #bytes > type.length then
    refuse(node.at, "this string does not fit in %d characters", type.length)
  end
  for index = 1, math.min(#bytes + 1, type.length or math.maxinteger) do
    shape[index] = {
      kind = "number",
      at = setmetatable({ text = tostring(bytes:byte(index) or 0) }, { __index = node.at }),
    }
  end
  return shape
end

---Takes one value of a type from a list. An array without braces takes as many items as it holds.
---@param type scev.c.Type
---@param list scev.c.Node[]
---@param index integer
---@return scev.c.Shape shape, integer next
local function take(type, list, index)
  local item = list[index]
  local text = item.kind == "list" and #item == 1 and item[1] or item
  if type.kind == "array" and type.target.bits == 8 and text.kind == "string" then
    return shape_of_string(text, type), index + 1
  elseif type.kind ~= "array" and item.kind ~= "list" then
    return item, index + 1
  end
  local braced = item.kind == "list"
  local source, position, shape = braced and item or list, braced and 1 or index, {}
  while
    source[position] and #shape < (type.kind == "array" and (type.length or math.maxinteger) or 1)
  do
    shape[#shape + 1], position =
      take(type.kind == "array" and type.target or type, source, position)
  end
  if braced and source[position] then
    refuse(source[position].at, "too many initial values for '%s'", type.name)
  elseif type.kind ~= "array" then
    shape = shape[1] or refuse(item.at, "expected a value between the braces")
  end
  return shape, braced and index + 1 or position
end

---@param type scev.c.Type
---@param initializer scev.c.Node
---@return scev.c.Shape shape, scev.c.Type completed
local function shape_of(type, initializer)
  if type.kind ~= "array" then
    return take(type, { initializer }, 1), type
  elseif type.units or type.target.units then
    refuse(initializer.at, "a variable-length array cannot have initial values")
  elseif
    initializer.kind ~= "list" and not (initializer.kind == "string" and type.target.bits == 8)
  then
    refuse(initializer.at, "the initial values of an array go in braces")
  end
  local shape = take(type, { initializer }, 1)
  return shape, types.array(type.target, type.length or math.max(#shape, 1))
end

---@param program scev.c.Program
---@param type scev.c.Type
---@param node scev.c.Node
---@return scev.c.Operand
function declarations.constant(program, type, node)
  local builder = program.builder
  program.builder = Builder.new()
  local operand = expressions.evaluate(program, node)
  program.builder.place = node.at
  operand = operators.convert(program.builder, operand, type)
  program.builder = builder
  if not operand.value.text or operand.value == Builder.POISON then
    refuse(node.at, "this must be a constant")
  end
  return operand
end

---@param program scev.c.Program
---@param type scev.c.Type
---@param shape scev.c.Shape?
---@return string
local function spell_contents(program, type, shape)
  if not shape then
    return "zeroinitializer"
  elseif type.kind ~= "array" then
    return operators.stored(program.builder, declarations.constant(program, type, shape)).value.text
  end
  local elements = {}
  for index = 1, type.length do
    elements[index] = type.target.stored
      .. " "
      .. spell_contents(program, type.target, shape[index])
  end
  return "[" .. table.concat(elements, ", ") .. "]"
end

---@param program scev.c.Program
---@param symbol scev.c.Symbol
---@param shape scev.c.Shape?
local function define_global(program, symbol, shape)
  local type, scalar = symbol.type, symbol.type
  while scalar.kind == "array" do
    scalar = scalar.target --[[@as scev.c.Type]]
  end
  if not type.size then
    refuse(symbol.place, "the size of a global or static variable must be a constant")
  elseif shape and symbol.initialized then
    refuse(symbol.place, "'%s' is already defined", symbol.name)
  elseif shape and type.size // scalar.size > MAX_SPELLED_ELEMENTS then
    refuse(
      symbol.place,
      "a global with initial values is limited to %d elements",
      MAX_SPELLED_ELEMENTS
    )
  elseif not symbol.initialized then
    symbol.contents, symbol.initialized = spell_contents(program, type, shape), shape ~= nil
    symbol.constant = shape
        and symbol.read_only
        and type == scalar
        and declarations.constant(program, type, shape)
      or nil
  end
end

---@param program scev.c.Program
---@param object scev.c.Object
---@param shape scev.c.Shape
local function initialize(program, object, shape)
  local builder, element = program.builder, object.type.target --[[@as scev.c.Type]]
  if object.type.kind ~= "array" then
    local operand = expressions.evaluate(program, shape)
    builder.place = shape.at
    expressions.write(builder, object, operand)
    return
  end
  for index, part in ipairs(shape) do
    local first = { type = types.pointer(element), value = object.address }
    local name = ("%s[%d]"):format(object.name, index - 1)
    local address = operators.offset(builder, first, constants.of(types.long, index - 1)).value
    address.hint = "&" .. name
    initialize(program, { type = element, name = name, address = address }, part)
  end
end

---Declares a variable of the current function. It lives in a register unless it needs an address.
---@param program scev.c.Program
---@param name scev.c.Token
---@param type scev.c.Type
---@param read_only boolean?
---@return scev.c.Object
function declarations.automatic(program, name, type, read_only)
  local builder, address = program.builder, nil
  builder.place = name
  if not types.is_complete(type) then
    refuse(name, "the size of '%s' is not known", name.text)
  elseif type.units then
    address = builder:emit(name.text, ("alloca %s, i64 $1"):format(type.unit.stored), type.units)
  elseif type.kind == "array" or program:is_addressed(name) then
    address = builder:allocate(type.kind == "array" and name.text or "&" .. name.text, type)
  end
  local symbol =
    program:bind(name, { name = name.text, type = type, address = address, read_only = read_only })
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
---@param item scev.c.Node
---@param base scev.c.Type
---@param modifiers table<string, boolean>
local function declare(program, item, base, modifiers)
  program.builder.place = item.at
  local type, name = declarators.apply(program, base, item.declarator)
  if not name then
    return refuse(item.declarator.stop, "expected a name")
  elseif
    item.initializer and (modifiers.typedef or type.kind == "function" or type.kind == "void")
  then
    refuse(item.initializer.at, "'%s' cannot have an initial value", name.text)
  end
  local read_only, shape = modifiers.const and type == base, nil
  if item.initializer then
    shape, type = shape_of(type, item.initializer)
  end
  if modifiers.typedef then
    program:bind(name, { name = name.text, type = type, is_typedef = true })
  elseif type.kind == "function" or (modifiers.extern and not shape) then
    declarations.linked(program, name, type)
  elseif not program.func or modifiers.static then
    local symbol = program.func and program:bind(name, program:private_global(name.text, type))
      or declarations.linked(program, name, type)
    symbol.read_only = read_only
    define_global(program, symbol, shape)
  else
    local object = declarations.automatic(program, name, type, read_only)
    if shape and type.kind == "array" then
      program.builder:emit(
        nil,
        ("store %s zeroinitializer, ptr $1"):format(type.stored),
        object.address
      )
    end
    if shape then
      initialize(program, object, shape)
    end
  end
end

---@param program scev.c.Program
---@param node scev.c.Node
function declarations.lower(program, node)
  if node.body then
    refuse(node.body.at, "a function cannot be defined inside another")
  end
  local base, modifiers = declarators.base(program, node.specifiers)
  for _, item in ipairs(node) do
    declare(program, item, base, modifiers)
  end
end

return declarations
