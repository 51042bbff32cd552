-- The state of a compilation: the names in scope, the globals, and the function being built.
local Builder = require "scev.c.builder"
local identifier = require("scev.ir_text").identifier
local library = require "scev.c.library"
local refuse = require("scev.c.errors").refuse

-- Each edge remembers every variable, so their number bounds the work for each token.
local MAX_VARIABLES = 512

---@class scev.c.Symbol
---@field name string
---@field type scev.c.Type
---@field place scev.c.Place?
---@field is_typedef boolean?
---@field address scev.c.Value? nil for a variable that lives in a register
---@field read_only boolean?
---@field constant scev.c.Operand? the value of a `const` global
---@field contents string? the initial value of a global that is defined here
---@field initialized boolean?
---@field internal boolean? a global that other files cannot name
---@field never_returns boolean?
---@field parameters scev.c.Value[]? of a function that is defined here
---@field blocks scev.c.Block[]?

---@class scev.c.Scope
---@field names table<string, scev.c.Symbol>
---@field outer scev.c.Scope?
---@field stop scev.c.Token? where it ends
---@field has_variable_length boolean?

---@class scev.c.Program
---@field builder scev.c.Builder outside functions, one whose output is thrown away
---@field scope scev.c.Scope
---@field globals scev.c.Symbol[]
---@field linked table<string, scev.c.Symbol> the globals by their names in the IR
---@field evaluate fun(program: scev.c.Program, node: scev.c.Node): scev.c.Operand
---@field func scev.c.Symbol? the function being built
---@field addressed table<string, scev.c.Token[]> the places in it where `&` is applied to each name
---@field break_to scev.c.Block?
---@field continue_to scev.c.Block?
local Program = {}
Program.__index = Program

---@param evaluate fun(program: scev.c.Program, node: scev.c.Node): scev.c.Operand
---@return scev.c.Program
function Program.new(evaluate)
  local program =
    { builder = Builder.new(), scope = { names = {} }, globals = {}, linked = {}, addressed = {} }
  program.evaluate = evaluate
  return setmetatable(program, Program)
end

---Runs `action` in a scope that ends with `node`.
---@param node scev.c.Node
---@param action fun()
function Program:scoped(node, action)
  local variables = self.builder.variables
  local count = #variables
  self.scope = { names = {}, outer = self.scope, stop = node.stop }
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

---@param name scev.c.Token
---@param symbol scev.c.Symbol
---@return scev.c.Symbol
function Program:bind(name, symbol)
  local earlier = self.scope.names[name.text]
  if earlier and earlier ~= symbol then
    refuse(name, "'%s' is already declared, on line %d", name.text, earlier.place.line)
  end
  self.scope.names[name.text], symbol.place = symbol, name
  if not (symbol.address or symbol.is_typedef) then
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
  elseif library.functions[text] then
    local symbol = self:global(text, library.functions[text])
    symbol.never_returns = library.never_returns[text]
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
