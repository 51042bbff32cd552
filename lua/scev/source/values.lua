-- A value as the source would write it: its variable, or else what it computes from variables.

local core = require "scev.core"
local debug_info = require "scev.debug_info"
local functions = require "scev.source.functions"
local objects = require "scev.source.objects"
local terms = require "scev.source.terms"

local values = {}

-- How many operations deep a temporary is written out, and how long its text may grow.
local MAX_DEPTH, MAX_LENGTH = 12, 72
-- How many getelementptrs make one address.
local MAX_STEPS = 16

--- Names the values of one function, and remembers them.
---@class (private) scev.source.Namer
---@field f scev.Function
---@field has_source boolean whether the function has debug information
---@field known table<string, scev.source.Term>
---@field depth integer
local Namer = {}
Namer.__index = Namer

---@type table<scev.Function, scev.source.Namer>
local namers = setmetatable({}, { __mode = "k" })

---@param f scev.Function
---@return scev.source.Namer
function values.namer(f)
  namers[f] = namers[f]
    or setmetatable(
      { f = f, has_source = debug_info.origin(f) ~= nil, known = {}, depth = 0 },
      Namer
    )
  return namers[f]
end

---The name that the IR has. Passes add to the source's names, as in `i.0` and `n.addr.lcssa`.
---@param name string
---@return scev.source.Term
function Namer:own_name(name)
  local text = name:find "^@" and functions.name(self.f, name) or functions.unquoted(name)
  if name:find "^%%%d" then
    text = name
  elseif self.has_source and name:find "^%%[%a_]" then
    text = text:match "^([%a_][%w_]*)%.[%d.]*$" or text:match "^([%a_][%w_]*)%.a[dt]" or text
  end
  local term = terms.atom(text)
  term.level = text:find "^[&*]" and terms.POSTFIX - 1
    or text:gsub("%b[]", ""):find " " and 1
    or term.level
  return term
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
  elseif term.type and term.type.reference then
    return terms.address_of(terms.atom(term.text, term.type.pointee))
  end
  return term
end

---A parameter of an inlined function says less than what the caller passed, and a variable of a
---library or of the compiler less than what it was computed from.
---@param variable scev.debug_info.Variable
---@return boolean
local function is_second_best(variable)
  local is_reserved = variable.name:find "^_[_%u]" ~= nil
  local is_foreign = variable.source and debug_info.is_library(variable.source)
  return variable.inlined and (variable.argument ~= nil or is_foreign or is_reserved)
    or variable.artificial and variable.name ~= "this"
    or false
end

---@param name string
---@return scev.source.Term? best
---@return scev.source.Term? second_best
function Namer:variable(name)
  local fallback
  for _, binding in ipairs(debug_info.bindings_of(self.f, name)) do
    if not is_second_best(binding.variable) then
      return bound(binding)
    end
    fallback = fallback or binding
  end
  return nil, fallback and bound(fallback)
end

---@param operand string|scev.core.Definition
---@return scev.core.Definition? nil for a variable
function Namer:temporary(operand)
  if type(operand) == "table" then
    return operand
  end
  return operand:find "^%%" and not self:variable(operand) and core.definition(self.f, operand)
    or nil
end

---@param gep scev.core.Definition
---@param address scev.source.Address
function Namer:add_steps(gep, address)
  for number = 2, #gep do
    local bytes, index = gep.bytes[number] or 0, self:term(gep[number])
    local step = { bytes = bytes, is_inner = number > 2 }
    -- Clang names the address of a field after it, and LLVM adds a number where a name is taken.
    local field = number == #gep and (gep.name or ""):match "^%%([%a_][%w_]-)%d*$"
    if gep.fields[number] then
      step.field, address.offset = field or "field" .. index.text, address.offset + bytes
    elseif index.number then
      step.index, address.offset = index, address.offset + bytes * index.number
    elseif bytes > 0 then
      step.index = index
      table.insert(
        address.indices,
        { term = index, scale = bytes, row = index.row, negated = index.negated }
      )
    end
    address.guesses[#address.guesses + 1] = (step.field or step.index) and step or nil
  end
end

---@param pointer string|scev.core.Definition
---@param size integer? of the access
---@return scev.source.Term
function Namer:object(pointer, size)
  local chain = {}
  local definition = self:temporary(pointer)
  while
    definition
    and #chain < MAX_STEPS
    and (definition.bytes or definition.opcode == "bitcast")
  do
    chain[#chain + 1], pointer = definition, definition[1]
    definition = self:temporary(pointer)
  end
  local address = { pointer = self:term(pointer), indices = {}, offset = 0, guesses = {} }
  for index = #chain, 1, -1 do
    if chain[index].bytes then
      self:add_steps(chain[index], address)
    end
  end
  return objects.at(address, size)
end

---@type table<string, fun(namer: scev.source.Namer, definition: scev.core.Definition): scev.source.Term?>
local OPERATIONS = {}

-- stylua: ignore
for opcode, operator in pairs {
  fadd = "+", fsub = "-", fmul = "*", fdiv = "/", frem = "%", sdiv = "/", udiv = "/", srem = "%",
  urem = "%", shl = "<<", lshr = ">>", ashr = ">>", ["and"] = "&", ["or"] = "|", xor = "^",
} do
  OPERATIONS[opcode] = function(namer, definition)
    return terms.binary(namer:term(definition[1]), operator, namer:term(definition[2]))
  end
end

for opcode in
  (
    "sext zext trunc freeze bitcast addrspacecast ptrtoint ptrtoaddr inttoptr "
    .. "sitofp uitofp fpext fptrunc"
  ):gmatch "%S+"
do
  OPERATIONS[opcode] = function(namer, definition)
    return namer:term(definition[1])
  end
end

function OPERATIONS.fptosi(namer, definition)
  return terms.unary("(int)", namer:term(definition[1]))
end

function OPERATIONS.fptoui(namer, definition)
  return terms.unary("(unsigned)", namer:term(definition[1]))
end

function OPERATIONS.fneg(namer, definition)
  return terms.unary("-", namer:term(definition[1]))
end

function OPERATIONS.add(namer, definition)
  local left, right = namer:term(definition[1]), namer:term(definition[2])
  return right.number and terms.plus(left, right.number)
    or left.number and terms.plus(right, left.number)
    or terms.binary(left, "+", right)
end

function OPERATIONS.sub(namer, definition)
  local left, right = namer:term(definition[1]), namer:term(definition[2])
  if left.number == 0 then
    local negative = terms.unary("-", right)
    negative.negated = right
    return negative
  end
  return right.number and terms.plus(left, -right.number) or terms.binary(left, "-", right)
end

function OPERATIONS.mul(namer, definition)
  local left, right = namer:term(definition[1]), namer:term(definition[2])
  local product = terms.binary(right.number and right or left, "*", right.number and left or right)
  product.row = left
  return product
end

local RELATIONS = { eq = "==", ne = "!=", lt = "<", le = "<=", gt = ">", ge = ">=" }

function OPERATIONS.icmp(namer, definition)
  local relation = RELATIONS[definition.comparison:sub(-2)]
  return terms.binary(namer:term(definition[1]), relation, namer:term(definition[2]))
end

function OPERATIONS.select(namer, definition)
  return terms.choice(
    namer:term(definition[1]),
    namer:term(definition[2]),
    namer:term(definition[3])
  )
end

function OPERATIONS.extractvalue(namer, definition)
  return namer:term(definition[1])
end

function OPERATIONS.load(namer, definition)
  local object = namer:object(definition[1], definition.size)
  local is_reference = object.type and object.type.reference
  return is_reference and terms.address_of(terms.atom(object.text, object.type.pointee)) or object
end

function OPERATIONS.getelementptr(namer, definition)
  local pointer, index = namer:term(definition[1]), #definition == 2 and namer:term(definition[2])
  local pointee = pointer.type and pointer.type.pointee
  if index and pointee and pointee.size == definition.bytes[2] then
    local sum = index.number and terms.plus(pointer, index.number)
      or terms.binary(pointer, "+", index)
    return setmetatable({ type = pointer.type }, { __index = sum })
  end
  return terms.address_of(namer:object(definition))
end

function OPERATIONS.phi(namer, definition)
  if definition.carried or not namer.has_source then
    return nil
  end
  local first, second
  for _, operand in ipairs(definition) do
    local term = operand ~= "poison" and operand ~= "undef" and namer:term(operand)
    if term and first and term.text ~= first.text and second and term.text ~= second.text then
      return nil
    elseif term and first and term.text ~= first.text then
      second = term
    end
    first = first or term
  end
  return second and terms.either(first, second) or first or nil
end

local INTRINSICS = { smax = "max", umax = "max", smin = "min", umin = "min" }
local OVERFLOWING = { add = OPERATIONS.add, sub = OPERATIONS.sub, mul = OPERATIONS.mul }

function OPERATIONS.call(namer, definition)
  local callee, texts = definition[#definition], {}
  local intrinsic = type(callee) == "string" and callee:match "^@llvm%.(%w+)"
  if intrinsic and callee:find "%.with%.overflow" then
    return OVERFLOWING[intrinsic:sub(2)](namer, definition)
  elseif intrinsic == "expect" then
    return namer:term(definition[1])
  end
  for index = 1, #definition - 1 do
    local is_flag = intrinsic and (definition[index] == "true" or definition[index] == "false")
    texts[#texts + 1] = not is_flag and namer:term(definition[index]).text or nil
  end
  local name = intrinsic and terms.atom(INTRINSICS[intrinsic] or intrinsic) or namer:term(callee)
  local list = table.concat(texts, ", ")
  return terms.postfix(
    name.object or name,
    "(" .. (#list > MAX_LENGTH // 2 and "..." or list) .. ")"
  )
end
OPERATIONS.invoke = OPERATIONS.call

function OPERATIONS.alloca(namer, definition)
  local name = namer:own_name(definition.name).text:gsub("%.addr$", ""):gsub("^&", "")
  return terms.address_of(terms.atom(name))
end

---@param definition scev.core.Definition?
---@return scev.source.Term?
function Namer:computed(definition)
  local operation = definition and self.depth < MAX_DEPTH and OPERATIONS[definition.opcode]
  if not operation then
    return nil
  end
  self.depth = self.depth + 1
  local term = operation(self, assert(definition))
  self.depth = self.depth - 1
  return term and #term.text <= MAX_LENGTH and term or nil
end

---@param operand string|scev.core.Definition
---@return scev.source.Term
function Namer:term(operand)
  if type(operand) == "table" then
    return self:computed(operand) or terms.atom "..."
  elseif self.known[operand] then
    return self.known[operand]
  elseif not operand:find "^[@%%]" then
    local number = operand:find "^%-?%d+$" and math.tointeger(tonumber(operand))
    return number and terms.number(number) or terms.atom(#operand < MAX_LENGTH and operand or "...")
  end
  local term, second_best = self:variable(operand)
  if not term and operand:find "^@" then
    term = terms.address_of(self:own_name(operand))
  elseif not term then
    -- A cycle of phis comes back to this.
    self.known[operand] = second_best or self:own_name(operand)
    local definition = core.definition(self.f, operand)
    local keeps_name = second_best and definition and definition.opcode == "phi" and #definition > 1
    term = not keeps_name and self:computed(definition) or self.known[operand]
  end
  self.known[operand] = term
  return term
end

return values
