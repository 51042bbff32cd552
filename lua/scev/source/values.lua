-- A value as the source would write it: its variable, or else what it computes from variables.

local core = require "scev.core"
local debug_info = require "scev.debug_info"
local functions = require "scev.source.functions"
local objects = require "scev.source.objects"
local terms = require "scev.source.terms"

local values = {}

-- How many operations deep a temporary is written out, and how long its text may grow.
local MAX_DEPTH, MAX_LENGTH = 24, 72
-- How many getelementptrs make one address.
local MAX_STEPS = 16

local PROLOGUE = { alloca = true, store = true, zext = true, call = true }

--- Names the values of one function, and remembers them.
---@class (private) scev.source.Namer
---@field f scev.Function
---@field has_source boolean whether the function has debug information
---@field known table<string, scev.source.Term>
---@field spilled? table<string, string> where the arguments are stored
---@field starts? table<scev.debug_info.Variable, table<string, true>> its values on entry to loops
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
    text = text:match "^([%a_][%w_]*)%.[%d.]*$" or text:match "^([%a_][%w_]*)%.[ac][dto]" or text
  end
  local term = terms.atom(text)
  if text:find "[ &*]" then
    term.level = text:gsub("%b[]", ""):find " " and terms.LOOSEST or terms.UNARY
  end
  return term
end

---An instruction that is no variable, and cannot be written out. Where the debug information lists
---no variables at all, its own name is the best guess.
---@param name string
---@return scev.source.Term
function Namer:unnamed(name)
  return debug_info.bindings(self.f)[1] and terms.UNNAMED or self:own_name(name)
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
  if not self.starts then
    self.starts = {}
    for _, binding in ipairs(debug_info.bindings(self.f)) do
      local phi = binding.kind == "value"
        and binding.value
        and core.definition(self.f, binding.value)
      if phi and phi.start then
        self.starts[binding.variable] = self.starts[binding.variable] or {}
        self.starts[binding.variable][phi[phi.start]] = true
      end
    end
  end
  local definition = (self.starts[variable] or {})[name] and core.definition(self.f, name)
  return definition and definition.opcode ~= "phi" or false
end

---@param name string
---@return scev.source.Term? best
---@return scev.source.Term? second_best
function Namer:variable(name)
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
  for _, binding in ipairs(debug_info.bindings_of(self.f, operand)) do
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
  local definition = self:temporary(pointer)
  while
    definition
    and #chain < MAX_STEPS
    and (definition.bytes or definition.opcode == "bitcast")
  do
    chain[#chain + 1], pointer = definition, definition[1]
    definition = self:temporary(pointer)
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

---@type table<string, fun(namer: scev.source.Namer, of: scev.core.Definition): scev.source.Term?>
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
  local left, right = namer:term(definition[1]), namer:term(definition[2])
  if left.is_test and right.number == 0 and definition.comparison == "ne" then
    return left
  end
  local test = terms.binary(left, RELATIONS[definition.comparison:sub(-2)], right)
  test.is_test = true
  return test
end

function OPERATIONS.fcmp(namer, definition)
  local relation = RELATIONS[definition.comparison:sub(-2)]
  return relation and terms.binary(namer:term(definition[1]), relation, namer:term(definition[2]))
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
  if pointer.is_cursor and #definition == 2 then
    return pointer
  elseif index and pointee and pointee.size == definition.bytes[2] then
    local sum = index.number and terms.plus(pointer, index.number)
      or terms.binary(pointer, "+", index)
    return setmetatable(
      { type = pointer.type, array = pointer.array or pointer.container },
      { __index = sum }
    )
  end
  return terms.address_of(namer:object(definition))
end

function OPERATIONS.phi(namer, definition)
  if definition.start or not namer.has_source then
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
  local is_short = not second or #first.text + #second.text <= MAX_LENGTH // 3
  return is_short and (second and terms.either(first, second) or first) or nil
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
  if name.text:find("_vptr$", 1, true) then
    return terms.atom(
      ("(a virtual call on %s)"):format(texts[1] == terms.TEMPORARY and texts[2] or texts[1])
    )
  elseif name.object and namer.has_source then
    name = terms.atom(name.object.text:match "::([^:<>]*)$" or name.object.text)
  end
  local list = table.concat(texts, ", ")
  return terms.postfix(
    name.object or name,
    "(" .. (#list > MAX_LENGTH // 2 and "..." or list) .. ")"
  )
end
OPERATIONS.invoke = OPERATIONS.call

function OPERATIONS.alloca(namer, definition)
  if debug_info.bindings(namer.f)[1] then
    return terms.address_of(terms.atom(terms.TEMPORARY))
  end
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

---@param text string as LLVM prints it, which for some floating-point numbers is the bits of a double
---@return scev.source.Term
local function constant(text)
  local number = text:find "^%-?%d+$" and math.tointeger(tonumber(text))
  local float = text:find "^%-?%d+%.%d" and tonumber(text)
    or #text == 18 and text:find "^0x%x+$" and ("<d"):unpack(("<i8"):pack(tonumber(text)))
  return number and terms.number(number)
    or terms.atom(float and ("%g"):format(float) or #text < MAX_LENGTH and text or "...")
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
  elseif self.known[operand] then
    return self.known[operand]
  elseif not operand:find "^[@%%]" then
    return constant(operand)
  end
  local term, second_best = self:variable(operand)
  if not term and operand:find "^@" then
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
