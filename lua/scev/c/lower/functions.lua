-- Lowers the definitions of functions.
local Builder = require "scev.c.builder"
local Jumps = require "scev.c.lower.jumps"
local declarations = require "scev.c.lower.declarations"
local declarators = require "scev.c.lower.declarators"
local objects = require "scev.c.lower.objects"
local refuse = require("scev.c.errors").refuse
local statements = require "scev.c.lower.statements"
local syntax = require "scev.c.read.syntax"
local tidy = require "scev.c.tidy"
local types = require "scev.c.types"

local functions = {}

---@param body scev.c.Node
---@return table<string, scev.c.Token[]>
local function find_addressed(body)
  local addressed = {}
  syntax.each(body, function(node)
    if node.kind == "address" and node.right.kind == "name" then
      local name = node.right.at
      addressed[name.text] = addressed[name.text] or {}
      table.insert(addressed[name.text], name)
    end
  end)
  return addressed
end

---@param program scev.c.Program
---@param list scev.c.Node
---@return scev.c.Value[]
local function receive_parameters(program, list)
  local values, position = { program.result }, 0
  declarators.each_parameter(program, list, function(parameter)
    local type, name = parameter.type, parameter.name
    local attributes = types.passed(type) .. (parameter.is_restricted and " noalias" or "")
    local value = { variable = name and name.text, attributes = attributes }
    values[#values + 1], position = value, position + 1
    if name then
      local is_copied = type.kind == "record"
      local object = declarations.automatic(program, name, type, is_copied and value or nil)
      object.symbol.read_only, object.symbol.position = parameter.read_only, position
      if not is_copied then
        objects.write(program, object, { type = type, value = value })
      end
    end
  end)
  return values
end

---@param result scev.c.Type
---@param name scev.c.Token
---@return scev.c.Value? # the hidden parameter, if the result is a record
local function place_for(result, name)
  if result.kind == "record" then
    local stored = result.stored or refuse(name, "the members of '%s' are not known", result.name)
    return { variable = "result", attributes = ("ptr noalias sret(%s)"):format(stored) }
  end
end

---@param program scev.c.Program
---@param node scev.c.Node a declaration with a body
function functions.define(program, node)
  local type, name, list =
    declarators.apply(program, declarators.base(program, node.specifiers), node[1].declarator)
  if not (name and list and type.kind == "function") or node[1].initializer then
    return refuse(node.body.at, "expected ';' before '{'")
  end
  local symbol, outside = declarations.linked(program, name, type), program.builder
  if symbol.blocks then
    refuse(name, "'%s' is already defined", name.text)
  end
  program.func, program.builder, program.result =
    symbol, Builder.new(), place_for(type.target, name)
  program.addressed, program.jumps = find_addressed(node.body), Jumps.of(node.body)
  program.builder.place = name
  program:scoped(node, function()
    symbol.parameters = receive_parameters(program, list)
    for _, statement in ipairs(node.body) do
      statements.lower(program, statement)
    end
    local returns_zero = name.text == "main" and type.target.ir == "i32"
    statements.emit_return(program, returns_zero and { text = "0" } or Builder.POISON)
  end)
  symbol.blocks = tidy.finish(program.builder, symbol.parameters)
  program.func, program.builder = nil, outside
end

return functions
