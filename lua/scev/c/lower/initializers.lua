-- Initial values: matches what stands in braces with the parts of a type, and stores or spells it.
local constants = require "scev.c.constants"
local objects = require "scev.c.lower.objects"
local operators = require "scev.c.lower.operators"
local refuse = require("scev.c.errors").refuse
local types = require "scev.c.types"

local initializers = {}

-- The IR spells out every element of a row that is not all zeros.
local MAX_SPELLED_ELEMENTS = 1 << 20

---An expression's node, or the shapes of an aggregate's parts by position. A missing part is zero.
---@alias scev.c.Shape table

---The next item of a list in braces.
---@class scev.c.Cursor
---@field program scev.c.Program
---@field list scev.c.Node[]
---@field position integer
---@field followed integer how many of that item's designators

---@param type scev.c.Type
---@param index integer
---@return scev.c.Type
local function part_type(type, index)
  return type.kind == "array" and type.target or type.fields[index].type
end

---@param shape scev.c.Shape
---@return integer[] # in rising order
local function positions_in(shape)
  local positions = {}
  for position in pairs(shape) do
    table.insert(positions, position)
  end
  table.sort(positions)
  return positions
end

---@param node scev.c.Node a string
---@param type scev.c.Type
---@return scev.c.Shape
local function shape_of_string(node, type)
  local bytes, shape = constants.bytes(node), {}
  if type.length and #bytes > type.length then
    refuse(node.at, "this string does not fit in %d characters", type.length)
  end
  for index = 1, math.min(#bytes + 1, type.length or math.maxinteger) do
    local token = setmetatable({ text = tostring(bytes:byte(index) or 0) }, { __index = node.at })
    shape[index] = { kind = "number", at = token }
  end
  return shape
end

---@param type scev.c.Type
---@param node scev.c.Node
---@return scev.c.Node? # the string, if the node is one for a row of characters
local function as_text(type, node)
  local text = node.kind == "list" and #node == 1 and node[1] or node
  return type.kind == "array" and type.target.bits == 8 and text.kind == "string" and text or nil
end

---Whether an expression is the whole value of a type, rather than that of its first scalar.
---@param program scev.c.Program
---@param type scev.c.Type
---@param node scev.c.Node
---@return boolean
local function is_whole(program, type, node)
  if type.kind == "record" then
    node.value_type = node.value_type
      or program:unevaluated(function()
        return program:evaluate(node).type
      end)
  end
  return not types.is_aggregate(type) or node.value_type == type
end

---@param program scev.c.Program
---@param type scev.c.Type
---@param designator scev.c.Node
---@return integer
local function designated_position(program, type, designator)
  if type.kind ~= (designator.name and "record" or "array") then
    refuse(designator.at, "this does not name a part of '%s'", type.name)
  elseif designator.name then
    local path = types.path_to(type, designator.name.text)
    return path and #path == 1 and path[1]
      or refuse(
        designator.name,
        "'%s' has no member '%s' of its own",
        type.name,
        designator.name.text
      )
  end
  local index = program:integer(designator.value).number --[[@as integer]]
  if index < 0 or index >= (type.length or types.MAX_OBJECT_SIZE // type.target.size) then
    refuse(designator.value.at, "this index is outside the array")
  end
  return index + 1
end

local take

---Takes items for the parts of an aggregate. Without braces of its own, it ends when it is full, or
---at a designator, which counts from the nearest braces (C11 6.7.9).
---@param cursor scev.c.Cursor
---@param type scev.c.Type
---@param shape scev.c.Shape
---@param is_braced boolean
---@return scev.c.Shape
local function take_parts(cursor, type, shape, is_braced)
  local is_union, index = type.keyword == "union", 1
  local capacity = is_union and 1 or type.fields and #type.fields or type.length or math.maxinteger
  while cursor.list[cursor.position] do
    local item = cursor.list[cursor.position]
    local designator = item.kind == "designated" and item[cursor.followed + 1]
    if
      not is_braced and (designator and cursor.followed == 0 or not designator and index > capacity)
    then
      break
    elseif designator then
      index, cursor.followed =
        designated_position(cursor.program, type, designator), cursor.followed + 1
    elseif index > capacity then
      refuse(item.at, "too many initial values for '%s'", type.name)
    end
    if not part_type(type, index).size then
      refuse(item.at, "a member without a length cannot have initial values")
    end
    shape = is_union and { [index] = shape[index] } or shape
    shape[index] = take(cursor, part_type(type, index), shape[index])
    index = index + 1
  end
  return shape
end

---Takes the value of one type.
---@param cursor scev.c.Cursor
---@param type scev.c.Type
---@param earlier scev.c.Shape? what was given for it before
---@return scev.c.Shape
function take(cursor, type, earlier)
  local item = cursor.list[cursor.position]
  local node = item.kind == "designated" and item.value or item
  local text = as_text(type, node)
  local goes_deeper = item.kind == "designated" and item[cursor.followed + 1]
  if goes_deeper or not (text or node.kind == "list" or is_whole(cursor.program, type, node)) then
    if earlier and earlier.kind then
      refuse(item.at, "this changes a part of an earlier value, which is not supported")
    end
    return take_parts(cursor, type, earlier or {}, false)
  end
  cursor.position, cursor.followed = cursor.position + 1, 0
  if text or node.kind ~= "list" then
    return text and shape_of_string(text, type) or node
  end
  local inner = { program = cursor.program, list = node, position = 1, followed = 0 }
  if types.is_aggregate(type) then
    return take_parts(inner, type, {}, true)
  elseif #node ~= 1 or node[1].kind == "designated" then
    refuse((node[2] or node).at, "expected one value between the braces")
  end
  return take(inner, type)
end

---@param program scev.c.Program
---@param type scev.c.Type
---@param node scev.c.Node
---@return scev.c.Shape shape, scev.c.Type completed
function initializers.shape(program, type, node)
  if type.units or type.kind == "array" and type.target.units then
    refuse(node.at, "a variable-length array cannot have initial values")
  elseif type.kind ~= "array" and not type.size then
    refuse(node.at, "'%s' cannot have an initial value", type.name)
  elseif node.kind ~= "list" and type.kind ~= "array" then
    return node, type
  elseif node.kind ~= "list" and not as_text(type, node) then
    refuse(node.at, "the initial values of an array go in braces")
  end
  local shape = take({ program = program, list = { node }, position = 1, followed = 0 }, type)
  return shape,
    type.size and type or types.array(type.target, table.remove(positions_in(shape)) or 1)
end

---@param program scev.c.Program
---@param object scev.c.Object
---@param shape scev.c.Shape
---@return scev.c.Operand? # the value, if the shape is an expression
local function store(program, object, shape)
  if shape.kind then
    local operand = program:evaluate(shape)
    program.builder.place = shape.at
    return objects.write(program, object, operand)
  end
  for _, index in ipairs(positions_in(shape)) do
    local field = object.type.fields and object.type.fields[index] --[[@as table]]
    local suffix = not field and ("[%d]"):format(index - 1)
      or field.name and "." .. field.name
      or ""
    store(
      program,
      objects.part(program.builder, object, index, object.name .. suffix),
      shape[index]
    )
  end
end

---Gives a local its initial value.
---@param program scev.c.Program
---@param object scev.c.Object
---@param shape scev.c.Shape
---@return scev.c.Operand? # the value, if the shape is an expression
function initializers.lower(program, object, shape)
  if not shape.kind then
    objects.clear(program, object)
  end
  return store(program, object, shape)
end

---The initial value of a global, as a constant of the IR.
---@param program scev.c.Program
---@param symbol scev.c.Symbol
---@param whole scev.c.Shape?
---@return string
function initializers.spell(program, symbol, whole)
  local spelled = 0
  local function spell(type, shape)
    if not shape or next(shape) == nil then
      return "zeroinitializer"
    elseif shape.kind then
      return operators.stored(program.builder, program:constant(shape, type)).value.text
    end
    local parts, count = {}, type.length or #type.fields
    spelled = spelled + count
    if spelled > MAX_SPELLED_ELEMENTS then
      refuse(
        symbol.place,
        "a global with initial values is limited to %d elements",
        MAX_SPELLED_ELEMENTS
      )
    elseif type.keyword == "union" then
      refuse(symbol.place, "initial values for a union in a global are not supported")
    end
    for index = 1, count do
      local part = part_type(type, index)
      parts[index] = types.in_memory(part) .. " " .. spell(part, shape[index])
    end
    return (type.length and "[%s]" or "{ %s }"):format(table.concat(parts, ", "))
  end
  return spell(symbol.type, whole)
end

return initializers
