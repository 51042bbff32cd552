-- A value as the source would write it: its variable, or else what it computes from variables.

local core = require "scev.core"
local debug_info = require "scev.debug_info"
local functions = require "scev.source.functions"
local objects = require "scev.source.objects"
local operations = require "scev.source.operations"
local terms = require "scev.source.terms"

local values = {}

-- How many operations deep a temporary is written out.
local MAX_DEPTH = 24
-- How many getelementptrs make one address.
local MAX_STEPS = 16

local LOCAL_SIGIL = ("%"):byte()
-- What clang and the built-in front end call them.
local STRING_LITERALS = { [".str"] = true, [".string"] = true }
local PROLOGUE = { alloca = true, store = true, zext = true, call = true }

--- Names the values of one function, and remembers them.
---@class (private) scev.source.Namer
---@field f scev.Function
---@field has_source boolean whether the function has debug information
---@field known table<string, scev.source.Term>
---@field variables table<string, scev.source.Term|false> the best variable of each value
---@field second_bests table<string, scev.source.Term> of those that have none
---@field own_names table<string, scev.source.Term>
---@field spilled? table<string, string> where the arguments are stored
---@field depth integer
local Namer = {}
Namer.__index = Namer

---@type table<scev.Function, scev.source.Namer>
local namers = setmetatable({}, { __mode = "k" })

---@param f scev.Function
---@return scev.source.Namer
function values.namer(f)
  if not namers[f] then
    namers[f] = setmetatable({
      f = f,
      has_source = debug_info.origin(f) ~= nil,
      known = {},
      variables = {},
      second_bests = {},
      own_names = {},
      depth = 0,
    }, Namer)
  end
  return namers[f]
end

---The name that the IR has. Passes add to the source's names, as in `i.0` and `n.addr.lcssa`.
---@param name string
---@return scev.source.Term
function Namer:own_name(name)
  if self.own_names[name] then
    return self.own_names[name]
  end
  local text = name:find "^@" and functions.name(self.f, name) or functions.unquoted(name)
  if name:find "^%%%d" then
    text = name
  elseif self.has_source and name:find "^%%[%a_]" then
    text = text:match "^([%a_][%w_]*)%.[%d.]*$" or text:match "^([%a_][%w_]*)%.[ac][dto]" or text
  end
  local term = terms.atom(text)
  if text:find "[ &*]" then
    term.level = text:gsub("%b[]", ""):find " " and terms.LOOSEST or terms.UNARY
  end
  self.own_names[name] = term
  return term
end

---An instruction that is no variable, and cannot be written out. Where the debug information lists
---no variables at all, its own name is the best guess.
---@param name string
---@return scev.source.Term
function Namer:unnamed(name)
  return debug_info.has_bindings(self.f) and terms.UNNAMED or self:own_name(name)
end

---@param binding scev.debug_info.Binding
---@return scev.source.Term
local function bound(binding)
  local variable = binding.variable
  local term = terms.atom(variable.name, variable.type)
  if binding.fragment or binding.kind == "value" and variable.type and variable.type.fields then
    term = objects.part(term, binding.fragment or { offset = 0, size = variable.type.size })
  end
  if binding.kind == "address" then
    return terms.address_of(term)
  elseif term.type and (term.type.reference or term.type.pointee and term.type.name:find "^&") then
    return terms.address_of(terms.atom(term.text, term.type.pointee))
  end
  return term
end

---@param variable scev.debug_info.Variable
---@return boolean
local function is_foreign(variable)
  return variable.name:find "^_[_%u]" ~= nil
    or variable.source ~= nil and debug_info.is_library(variable.source)
end

---A parameter of an inlined function says less than what the caller passed, and a variable of a
---library or of the compiler less than what it was computed from.
---@param variable scev.debug_info.Variable
---@return boolean?
local function is_second_best(variable)
  return variable.inlined and (variable.argument ~= nil or is_foreign(variable))
    or variable.artificial and variable.name ~= "this"
end

---Unoptimised code starts by storing each argument in its variable.
---@param name string
---@return scev.source.Term?
function Namer:spilled_argument(name)
  if not self.spilled then
    self.spilled = {}
    local index = #self.f:arguments() + 1
    local definition = core.definition(self.f, index)
    while definition and PROLOGUE[definition.opcode] do
      if definition.opcode == "store" then
        self.spilled[definition[1]] = self.spilled[definition[1]] or definition[2]
      end
      index = index + 1
      definition = core.definition(self.f, index)
    end
  end
  return self.spilled[name] and self:term(self.spilled[name]).object
end

---Whether a value is what a variable starts a loop with. In `for (i = lo; ...)`, that is not `i`.
---@param name string
---@param variable scev.debug_info.Variable
---@return boolean
function Namer:only_starts(name, variable)
  for _, phi in ipairs(core.phis_started_by(self.f, name)) do
    for _, binding in ipairs(debug_info.bindings_of(self.f, phi)) do
      if binding.kind == "value" and binding.variable == variable then
        return true
      end
    end
  end
  return false
end

---@param name string
---@return scev.source.Term? best
---@return scev.source.Term? second_best
function Namer:find_variable(name)
  local fallback
  for _, binding in ipairs(debug_info.bindings_of(self.f, name)) do
    if not (is_second_best(binding.variable) or self:only_starts(name, binding.variable)) then
      return bound(binding)
    end
    fallback = fallback or binding
  end
  local term = fallback and bound(fallback)
  if term and fallback then
    term.is_made_up = fallback.variable.inlined and is_foreign(fallback.variable)
      or fallback.variable.artificial
  end
  return nil, term
end

---@param name string
---@return scev.source.Term? best
---@return scev.source.Term? second_best
function Namer:variable(name)
  if self.variables[name] == nil then
    local best, second_best = self:find_variable(name)
    self.variables[name], self.second_bests[name] = best or false, second_best
  end
  return self.variables[name] or nil, self.second_bests[name]
end

---@param operand string|scev.core.Definition
---@return scev.core.Definition? nil for a variable, and for what is no step to an address
function Namer:address_step(operand)
  if type(operand) == "table" then
    return (operand.bytes or operand.opcode == "bitcast") and operand or nil
  end
  ---@cast operand string
  local opcode = operand:byte() == LOCAL_SIGIL and core.opcode(self.f, operand)
  local is_step = opcode == "getelementptr" or opcode == "bitcast"
  return is_step and not self:variable(operand) and core.definition(self.f, operand) or nil
end

---@param gep scev.core.Definition
---@param address scev.source.Address
function Namer:add_steps(gep, address)
  for number = 2, #gep do
    local bytes, index = gep.bytes[number] or 0, self:term(gep[number])
    local is_field = gep.fields[number]
    -- Clang names the address of a field after it, and LLVM adds a number where a name is taken.
    local field = is_field and number == #gep and (gep.name or ""):match "^%%([%a_][%w_]-)%d*$"
    local step = {
      bytes = bytes,
      is_inner = number > 2,
      field = is_field and (field or ("field" .. index.text)) or nil,
      index = not is_field and (index.number or bytes > 0) and index or nil,
    }
    if is_field then
      address.offset = address.offset + bytes
    elseif index.number then
      address.offset = address.offset + bytes * index.number
    elseif bytes > 0 then
      table.insert(
        address.indices,
        { term = index, scale = bytes, row = index.row, negated = index.negated }
      )
    end
    address.guesses[#address.guesses + 1] = (step.field or step.index) and step or nil
  end
end

---A cast makes no new value, so one pointer may be several variables, of which the one that points
---to things of the right size is meant.
---@param operand string|scev.core.Definition
---@param size integer? of what the pointer is used to point to
---@return scev.source.Term
function Namer:pointer(operand, size)
  local term = self:term(operand)
  local pointee = term.type and term.type.pointee
  if type(operand) == "table" or term.object or pointee and pointee.size == size then
    return term
  end
  for _, binding in
    ipairs(debug_info.bindings_of(self.f, operand --[[@as string]]))
  do
    local other = binding.kind == "value"
      and binding.variable.type
      and binding.variable.type.pointee
    if other and other.size == size and not is_second_best(binding.variable) then
      return bound(binding)
    elseif other and not pointee then
      term, pointee = bound(binding), other
    end
  end
  return term
end

---@param pointer string|scev.core.Definition
---@param size integer? of the access
---@return scev.source.Term
function Namer:object(pointer, size)
  local chain = {}
  local definition = self:address_step(pointer)
  while definition and #chain < MAX_STEPS do
    chain[#chain + 1], pointer = definition, definition[1]
    definition = self:address_step(pointer)
  end
  local first = chain[#chain] and chain[#chain].bytes
  local root = self:pointer(pointer, first and first[2] or size)
  local address = { pointer = root, indices = {}, offset = 0, guesses = {} }
  for index = #chain, 1, -1 do
    if chain[index].bytes then
      self:add_steps(chain[index], address)
    end
  end
  return objects.at(address, size)
end

---@param definition scev.core.Definition?
---@return scev.source.Term?
function Namer:computed(definition)
  local operation = definition and self.depth < MAX_DEPTH and operations[definition.opcode]
  if not operation then
    return nil
  end
  self.depth = self.depth + 1
  local term = operation(self, assert(definition))
  self.depth = self.depth - 1
  return term and #term.text <= terms.MAX_LENGTH and term or nil
end

---LLVM prints some floating-point numbers as the bits of a double.
---@param text string
---@return scev.source.Term
local function constant(text)
  local number = text:find "^%-?%d+$" and math.tointeger(tonumber(text))
  local float = text:find "^%-?%d+%.%d" and tonumber(text)
    or #text == 18 and text:find "^0x%x+$" and ("<d"):unpack(("<i8"):pack(tonumber(text) or 0))
  return number and terms.number(number)
    or terms.atom(float and ("%g"):format(float) or #text < terms.MAX_LENGTH and text or "...")
end

---A pointer that the compiler or a library moves through an array is called after the array:
---`&v[...]`.
---@param phi scev.core.Definition
---@param variable scev.source.Term? its own
---@return scev.source.Term?
function Namer:cursor(phi, variable)
  local is_users = variable and not variable.is_made_up
  if is_users or not self.has_source or self.depth >= MAX_DEPTH then
    return nil
  end
  self.depth = self.depth + 1
  local start = self:term(phi[phi.start])
  self.depth = self.depth - 1
  local type = variable and variable.type or start.type
  local array = start.array
    or start.container
    or start.base
    or start.object and not start.object.pointer and start.object
    or start
  if (type and type.pointee or start.object) and not array.is_made_up and not array.number then
    local term = terms.address_of(terms.postfix(array, "[...]", type and type.pointee))
    term.array, term.is_cursor, term.is_made_up = array, true, true
    return term
  end
end

---@param operand string|scev.core.Definition
---@return scev.source.Term
function Namer:term(operand)
  if type(operand) == "table" then
    return self:computed(operand) or terms.UNNAMED
  end
  ---@cast operand string
  if self.known[operand] then
    return self.known[operand]
  elseif not operand:find "^[@%%]" then
    self.known[operand] = constant(operand)
    return self.known[operand]
  end
  local term, second_best = self:variable(operand)
  if not term and STRING_LITERALS[operand:match "^@(%.%a+)[%d.]*$"] then
    term = terms.atom '"..."'
  elseif not term and operand:find "^@" then
    term = terms.address_of(self:own_name(operand))
  elseif not term then
    -- A cycle of phis comes back to this.
    local definition = core.definition(self.f, operand)
    local is_phi = definition and definition.opcode == "phi"
    self.known[operand] = is_phi and (second_best or self:unnamed(operand)) or terms.UNNAMED
    if not definition then
      term = self.has_source and self:spilled_argument(operand)
        or second_best
        or self:own_name(operand)
    elseif definition.start then
      term = self:cursor(definition, second_best) or self.known[operand]
    else
      local keeps_name = second_best and is_phi and #definition > 1
      term = not keeps_name and self:computed(definition) or second_best or self:unnamed(operand)
    end
  end
  self.known[operand] = term
  return term
end

return values
