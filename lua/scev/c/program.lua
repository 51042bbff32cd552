-- The state of a compilation: the names in scope, the globals, and the function being built.
local Builder = require "scev.c.builder"
local constants = require "scev.c.constants"
local identifier = require("scev.ir_text").identifier
local library = require "scev.c.library"
local operators = require "scev.c.lower.operators"
local refuse = require("scev.c.errors").refuse

-- Each edge remembers every variable, so their number bounds the work for each token.
local MAX_VARIABLES = 512

---@class scev.c.Symbol
---@field name string
---@field type scev.c.Type
---@field place scev.c.Place?
---@field is_typedef boolean?
---@field is_enumerator boolean?
---@field scope scev.c.Scope? of a local variable
---@field position integer? of a parameter
---@field owner scev.c.Symbol? the function of a static local
---@field is_library boolean?
---@field address scev.c.Value? nil for a variable that lives in a register
---@field read_only boolean?
---@field constant scev.c.Operand? the value of an enumerator, or of a `const` whose value is known
---@field contents string? the initial value of a global that is defined here
---@field initialized boolean?
---@field internal boolean? a global that other files cannot name
---@field parameters scev.c.Value[]? of a function that is defined here
---@field blocks scev.c.Block[]?

---@class scev.c.Scope
---@field names table<string, scev.c.Symbol>
---@field outer scev.c.Scope?
---@field stop scev.c.Token? where it ends
---@field start scev.c.Token?
---@field tags table<string, scev.c.Tag>

---@class scev.c.Tag
---@field keyword string
---@field type scev.c.Type

---@class scev.c.Program
---@field builder scev.c.Builder outside functions, one whose output is thrown away
---@field scope scev.c.Scope
---@field globals scev.c.Symbol[]
---@field linked table<string, scev.c.Symbol> the globals by their names in the IR
---@field evaluate fun(program: scev.c.Program, node: scev.c.Node): scev.c.Operand
---@field func scev.c.Symbol? the function being built
---@field addressed table<string, scev.c.Token[]> the places in it where `&` is applied to each name
---@field type_definitions string[] lines of IR
---@field type_names table<string, integer> how often each is taken
---@field jumps scev.c.Jumps? those of the function being built
---@field result scev.c.Value? where that function writes the record that it returns
---@field break_to scev.c.Block?
---@field continue_to scev.c.Block?
local Program = {}
Program.__index = Program

---@param evaluate fun(program: scev.c.Program, node: scev.c.Node): scev.c.Operand
---@return scev.c.Program
function Program.new(evaluate)
  local program = { builder = Builder.new(), scope = { names = {}, tags = {} } }
  program.globals, program.linked, program.addressed = {}, {}, {}
  program.type_definitions, program.type_names = {}, {}
  program.evaluate = evaluate
  return setmetatable(program, Program)
end

---Runs `action` in a scope that ends with `node`.
---@param node scev.c.Node
---@param action fun()
function Program:scoped(node, action)
  local variables = self.builder.variables
  local count = #variables
  self.scope = { names = {}, tags = {}, outer = self.scope, start = node.at, stop = node.stop }
  action()
  self.scope = self.scope.outer
  for index = #variables, count + 1, -1 do
    variables[index] = nil
  end
end

---Gives the result of `action` and throws away the code that it makes.
---@param action function
---@return any
function Program:unevaluated(action)
  local resume = self.builder:suspend()
  local result = action()
  resume()
  return result
end

---The builder, set to blame a node's operator for errors and to give its line to instructions.
---@param node scev.c.Node
---@return scev.c.Builder
function Program:at(node)
  self.builder.place = node.operator or node.at
  return self.builder
end

---The value of a constant expression.
---@param node scev.c.Node
---@param type scev.c.Type? to which it is converted
---@return scev.c.Operand
function Program:constant(node, type)
  local builder = self.builder
  self.builder = Builder.new()
  local operand = self:evaluate(node)
  self.builder.place = node.at
  operand = type and operators.convert(self.builder, operand, type) or operand
  self.builder = builder
  local text = operand.type.kind ~= "record" and constants.spelling(operand.value)
  if not text or operand.value == Builder.POISON then
    refuse(node.at, "this must be a constant")
  end
  return { type = operand.type, value = { text = text }, number = operand.number }
end

---@param node scev.c.Node
---@return scev.c.Operand
function Program:integer(node)
  local operand = self:constant(node)
  return operand.type.kind == "integer" and operand or refuse(node.at, "this must be an integer")
end

---Defines a named type in the IR.
---@param wanted string
---@param body string
---@return string name
function Program:name_type(wanted, body)
  -- A `$` in an instruction's format would stand for an operand.
  wanted = wanted:gsub("%$", "_")
  local count = self.type_names[wanted] or 0
  self.type_names[wanted] = count + 1
  local name = identifier("%", count == 0 and wanted or wanted .. "." .. count)
  table.insert(self.type_definitions, name .. " = type " .. body)
  return name
end

---@param name scev.c.Token
---@param symbol scev.c.Symbol
---@return scev.c.Symbol
function Program:bind(name, symbol)
  local earlier = self.scope.names[name.text]
  if earlier and earlier ~= symbol then
    refuse(name, "'%s' is already declared, on line %d", name.text, earlier.place.line)
  end
  self.scope.names[name.text], symbol.place = symbol, symbol.blocks and symbol.place or name
  if not (symbol.address or symbol.is_typedef or symbol.is_enumerator) then
    if #self.builder.variables == MAX_VARIABLES then
      refuse(name, "more variables are in scope than the limit of %d", MAX_VARIABLES)
    end
    table.insert(self.builder.variables, symbol)
  end
  return symbol
end

---The global of that name, which all its declarations share.
---@param name string
---@param type scev.c.Type
---@return scev.c.Symbol
function Program:global(name, type)
  if not self.linked[name] then
    local address = { text = identifier("@", library.intrinsics[name] or name) }
    self.linked[name] = { name = name, type = type, address = address }
    table.insert(self.globals, self.linked[name])
  end
  return self.linked[name]
end

---A new global for a string or a static variable.
---@param name string
---@param type scev.c.Type
---@return scev.c.Symbol
function Program:private_global(name, type)
  local symbol = self:global(("%s.%d"):format(name, #self.globals), type)
  symbol.name, symbol.internal = name, true
  return symbol
end

---@param name scev.c.Token
---@return scev.c.Symbol?
function Program:find(name)
  local scope, text = self.scope, name.text
  while scope do
    if scope.names[text] then
      return scope.names[text]
    end
    scope = scope.outer
  end
  if library.typedefs[text] then
    return { name = text, type = library.typedefs[text], is_typedef = true }
  elseif library.constants[text] then
    local constant = library.constants[text]
    return { name = text, type = constant.type, constant = constant, is_enumerator = true }
  elseif library.globals[text] then
    local symbol = self:global(text, library.globals[text])
    symbol.is_library = true
    return symbol
  end
end

---Whether `&name` is written between a declaration and the end of its scope.
---@param name scev.c.Token
---@return boolean
function Program:is_addressed(name)
  for _, use in ipairs(self.addressed[name.text] or {}) do
    if name.index < use.index and use.index < self.scope.stop.index then
      return true
    end
  end
  return false
end

return Program
