-- Works out the type that specifiers and a declarator spell.
local keywords = require "scev.c.keywords"
local operators = require "scev.c.operators"
local refuse = require("scev.c.errors").refuse
local types = require "scev.c.types"

local declarators = {}

local MAX_OBJECT_SIZE = 1 << 47
local MAX_DERIVATIONS = 64

---@param program scev.c.Program
---@param specifiers scev.c.Node
---@return scev.c.Type base, table<string, boolean> modifiers
function declarators.base(program, specifiers)
  local words, modifiers, last = {}, {}, nil
  for _, token in ipairs(specifiers) do
    if keywords.is_modifier[token.text] then
      modifiers[token.text] = true
    else
      words[#words + 1], last = token.text, token
    end
  end
  local symbol = program:find(last)
  local type = symbol and symbol.is_typedef and symbol.type or types.named(words)
  return type or refuse(specifiers.at, "'%s' is not a supported type", table.concat(words, " ")),
    modifiers
end

---@param program scev.c.Program
---@param element scev.c.Type
---@param node scev.c.Node
---@return scev.c.Type
local function array_of(program, element, node)
  if not types.is_complete(element) then
    refuse(node.at, "an array cannot hold '%s', whose size is not known", element.name)
  elseif not node.length then
    return types.array(element)
  end
  local builder, length = program.builder, program:evaluate(node.length)
  if length.type.kind ~= "integer" then
    refuse(node.length.at, "the length of an array must be an integer")
  elseif
    length.number and (length.number <= 0 or length.number > MAX_OBJECT_SIZE // (element.size or 1))
  then
    refuse(node.length.at, "an array cannot have this length")
  end
  local array = types.array(element, length.number --[[@as integer?]])
  if not array.size then
    local emitted = builder.current.instructions
    local count = #emitted
    array.unit, array.units =
      element.unit or element, operators.cast(builder, length, types.long).value
    if element.units then
      array.units = builder:emit("stride", "mul nuw nsw i64 $1, $2", array.units, element.units)
    end
    for index = count + 1, #emitted do
      emitted[index].optional = true
    end
    program.scope.has_variable_length = true
  end
  return array
end

---Calls `declare` for each parameter in turn, since a later one's type may use an earlier one.
---@param program scev.c.Program
---@param node scev.c.Node
---@param declare fun(type: scev.c.Type, name: scev.c.Token?, is_const: boolean?)
function declarators.each_parameter(program, node, declare)
  for index, parameter in ipairs(node) do
    if parameter.kind ~= "ellipsis" then
      local base, modifiers = declarators.base(program, parameter.specifiers)
      local type, name = declarators.apply(program, base, parameter.declarator)
      if type.kind == "function" or (type.kind == "void" and (name or #node > 1)) then
        refuse(parameter.at, "a parameter of type '%s' is not supported", type.name)
      elseif type.kind == "array" then
        declare(types.pointer(type.target), name)
      elseif type.kind ~= "void" then
        declare(type, name, modifiers.const and type == base)
      end
    elseif index < #node then
      refuse(parameter.at, "'...' must come last")
    end
  end
end

---@param program scev.c.Program
---@param result scev.c.Type
---@param node scev.c.Node
---@return scev.c.Type
local function function_returning(program, result, node)
  if result.kind == "array" or result.kind == "function" then
    refuse(node.at, "a function cannot return '%s'", result.name)
  end
  local parameters = {}
  program:unevaluated(function()
    program:scoped(node, function()
      declarators.each_parameter(program, node, function(type, name)
        table.insert(parameters, type)
        if name then
          program:bind(name, { name = name.text, type = type })
        end
      end)
    end)
  end)
  return types.func(result, parameters, #node > 0 and node[#node].kind == "ellipsis")
end

---@param program scev.c.Program
---@param type scev.c.Type the base
---@param declarator scev.c.Node
---@return scev.c.Type type
---@return scev.c.Token? name
---@return scev.c.Node? nearest the brackets or parameters that follow the name
function declarators.apply(program, type, declarator)
  if #declarator.stars + #declarator > MAX_DERIVATIONS then
    refuse(declarator.at, "this type has more levels than the limit of %d", MAX_DERIVATIONS)
  end
  for _, star in ipairs(declarator.stars) do
    if type.kind == "function" then
      refuse(star, "pointers to functions are not supported")
    end
    type = types.pointer(type)
  end
  for index = #declarator, 1, -1 do
    local derive = declarator[index].kind == "array" and array_of or function_returning
    type = derive(program, type, declarator[index])
  end
  if declarator.inner then
    return declarators.apply(program, type, declarator.inner)
  end
  return type, declarator.name, declarator[1]
end

---The type in a cast or a `sizeof`.
---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Type
function declarators.type_name(program, node)
  local type, name =
    declarators.apply(program, declarators.base(program, node.specifiers), node.declarator)
  return name and refuse(name, "expected ')' before '%s'", name.text) or type
end

return declarators
