-- Works out the type that specifiers and a declarator spell.
local keywords = require "scev.c.read.keywords"
local operators = require "scev.c.lower.operators"
local refuse = require("scev.c.errors").refuse
local syntax = require "scev.c.read.syntax"
local tags = require "scev.c.lower.tags"
local types = require "scev.c.types"

local declarators = {}

local MAX_DERIVATIONS = 64

---@param program scev.c.Program
---@param specifiers scev.c.Node
---@return scev.c.Type base, table<string, boolean> modifiers
function declarators.base(program, specifiers)
  local words, modifiers, last, tagged = {}, {}, nil, nil
  for _, token in ipairs(specifiers) do
    if keywords.is_modifier[token.text] then
      modifiers[token.text] = true
    elseif token.keyword then
      tagged = tags.resolve(program, token, declarators)
    else
      words[#words + 1], last = token.text, token
    end
  end
  local symbol = last and program:find(last)
  local type = tagged or symbol and symbol.is_typedef and symbol.type or types.named(words)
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
    length.number
    and (length.number <= 0 or length.number > types.MAX_OBJECT_SIZE // (element.size or 1))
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
  end
  return array
end

---@class scev.c.Parameter
---@field type scev.c.Type
---@field name scev.c.Token?
---@field read_only boolean?
---@field is_restricted boolean?

---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Parameter
local function parameter_of(program, node)
  local base, modifiers = declarators.base(program, node.specifiers)
  local type, name = declarators.apply(program, base, node.declarator)
  if type.kind == "array" or type.kind == "function" then
    type = types.pointer(type.kind == "array" and type.target or type)
  end
  -- The qualifiers of the parameter itself stand nearest to its name.
  local nearest = syntax.innermost(node.declarator)
  local qualifiers = nearest[1] or nearest.stars[#nearest.stars]
  return {
    type = type,
    name = name,
    read_only = modifiers.const and type == base,
    is_restricted = syntax.has_word(qualifiers, "restrict"),
  }
end

---Calls `declare` for each parameter in turn, since a later one's type may use an earlier one.
---@param program scev.c.Program
---@param list scev.c.Node
---@param declare fun(parameter: scev.c.Parameter)
function declarators.each_parameter(program, list, declare)
  for index, node in ipairs(list) do
    if node.kind ~= "ellipsis" then
      local parameter = parameter_of(program, node)
      if parameter.type.kind ~= "void" then
        declare(parameter)
      elseif parameter.name or #list > 1 then
        refuse(node.at, "a parameter cannot have the type 'void'")
      end
    elseif index < #list then
      refuse(node.at, "'...' must come last")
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
      declarators.each_parameter(program, node, function(parameter)
        table.insert(parameters, parameter.type)
        if parameter.name then
          program:bind(parameter.name, { name = parameter.name.text, type = parameter.type })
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
  for _ = 1, #declarator.stars do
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
