-- Each instruction in C's notation, by its opcode. An entry gives nil where it has no way to say
-- it.

local debug_info = require "scev.debug_info"
local terms = require "scev.source.terms"

---@type table<string, fun(namer: scev.source.Namer, of: scev.core.Definition): scev.source.Term?>
local operations = {}

-- stylua: ignore
for opcode, operator in pairs {
  fadd = "+", fsub = "-", fmul = "*", fdiv = "/", frem = "%", udiv = "/", srem = "%",
  urem = "%", shl = "<<", lshr = ">>", ashr = ">>", ["and"] = "&", ["or"] = "|", xor = "^",
} do
  operations[opcode] = function(namer, definition)
    return terms.binary(namer:term(definition[1]), operator, namer:term(definition[2]))
  end
end

for opcode in
  (
    "sext zext trunc freeze bitcast addrspacecast ptrtoint ptrtoaddr inttoptr "
    .. "sitofp uitofp fpext fptrunc"
  ):gmatch "%S+"
do
  operations[opcode] = function(namer, definition)
    return namer:term(definition[1])
  end
end

function operations.fptosi(namer, definition)
  return terms.unary("(int)", namer:term(definition[1]))
end

function operations.fptoui(namer, definition)
  return terms.unary("(unsigned)", namer:term(definition[1]))
end

function operations.fneg(namer, definition)
  return terms.unary("-", namer:term(definition[1]))
end

function operations.add(namer, definition)
  local left, right = namer:term(definition[1]), namer:term(definition[2])
  return right.number and terms.plus(left, right.number)
    or left.number and terms.plus(right, left.number)
    or terms.binary(left, "+", right)
end

function operations.sub(namer, definition)
  local left, right = namer:term(definition[1]), namer:term(definition[2])
  if left.number == 0 then
    local negative = terms.unary("-", right)
    negative.negated = right
    return negative
  end
  local difference = right.number and terms.plus(left, -right.number)
    or terms.binary(left, "-", right)
  local pointee = not right.number and left.type and left.type.pointee
  if pointee then
    local owner = left.end_of and right.container and left.text:match "^(.*)end%(%)$"
    difference.in_elements = owner and terms.atom(owner .. "size()")
      or terms.binary(left, "-", right)
    difference.element_size = pointee.size
  end
  return difference
end

-- C gives the distance between two pointers in elements, for which the compiler divides.
function operations.sdiv(namer, definition)
  local left, right = namer:term(definition[1]), namer:term(definition[2])
  return right.number and right.number == left.element_size and left.in_elements
    or terms.binary(left, "/", right)
end

function operations.mul(namer, definition)
  local left, right = namer:term(definition[1]), namer:term(definition[2])
  local product = terms.binary(right.number and right or left, "*", right.number and left or right)
  product.row = left
  return product
end

local RELATIONS = { eq = "==", ne = "!=", lt = "<", le = "<=", gt = ">", ge = ">=" }

function operations.icmp(namer, definition)
  local left, right = namer:term(definition[1]), namer:term(definition[2])
  if left.is_test and right.number == 0 and definition.comparison == "ne" then
    return left
  end
  local test = terms.binary(left, RELATIONS[definition.comparison:sub(-2)], right)
  test.is_test = true
  return test
end

function operations.fcmp(namer, definition)
  local relation = RELATIONS[definition.comparison:sub(-2)]
  return relation and terms.binary(namer:term(definition[1]), relation, namer:term(definition[2]))
end

function operations.select(namer, definition)
  return terms.choice(
    namer:term(definition[1]),
    namer:term(definition[2]),
    namer:term(definition[3])
  )
end

function operations.extractvalue(namer, definition)
  return namer:term(definition[1])
end

function operations.load(namer, definition)
  local object = namer:object(definition[1], definition.size)
  local is_reference = object.type and object.type.reference
  return is_reference and terms.address_of(terms.atom(object.text, object.type.pointee)) or object
end

function operations.getelementptr(namer, definition)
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

function operations.phi(namer, definition)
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
  if not (first and second) then
    return first or nil
  end
  return #first.text + #second.text <= terms.MAX_LENGTH // 3 and terms.either(first, second) or nil
end

local INTRINSICS = { smax = "max", umax = "max", smin = "min", umin = "min" }
local OVERFLOWING = { add = operations.add, sub = operations.sub, mul = operations.mul }

function operations.call(namer, definition)
  local callee, texts = definition[#definition], {}
  local intrinsic = type(callee) == "string" and callee:match "^@llvm%.(%w+)"
  if intrinsic and tostring(callee):find "%.with%.overflow" then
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
    "(" .. (#list > terms.MAX_LENGTH // 2 and "..." or list) .. ")"
  )
end
operations.invoke = operations.call

function operations.alloca(namer, definition)
  if debug_info.has_bindings(namer.f) then
    return terms.address_of(terms.atom(terms.TEMPORARY))
  end
  local name = namer:own_name(definition.name).text:gsub("%.addr$", ""):gsub("^&", "")
  return terms.address_of(terms.atom(name))
end

return operations
