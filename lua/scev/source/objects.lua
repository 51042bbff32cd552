-- The object at an address, as the source would write it: `a[i - 1]`, `s->len`, `grid[y][x].count`.
-- An address is a pointer plus scaled indices plus a constant. The pointer's type in the debug
-- information turns those back into subscripts and fields.

local debug_info = require "scev.debug_info"
local terms = require "scev.source.terms"

local objects = {}

---@class (private) scev.source.Index
---@field term scev.source.Term
---@field scale integer in bytes
---@field negated? scev.source.Term of which it is the negative
---@field row? scev.source.Term the first factor of a product, which may select a row

---@class (private) scev.source.Step
---@field field? string
---@field index? scev.source.Term
---@field bytes integer
---@field is_inner boolean whether it goes into an aggregate, and not past whole ones

---@class (private) scev.source.Address
---@field pointer? scev.source.Term
---@field indices scev.source.Index[] from the pointer outwards
---@field offset integer in bytes
---@field is_field? boolean whether the constant may be that of a field, and so rounds down
---@field guesses? scev.source.Step[] the steps as the IR has them

-- What the members that the standard libraries keep to themselves are called from outside. Those
-- that only wrap another have no name.
-- stylua: ignore
local LIBRARY_MEMBERS = {
  _M_start = "begin()", _M_finish = "end()", _M_end_of_storage = "end_of_storage()",
  _M_p = "data()", _M_string_length = "size()", _M_ptr = "data()", _M_extent_value = "size()",
  _M_len = "size()", _M_str = "data()", _M_size = "size()", _M_data = "data()",
  __begin_ = "begin()", __end_ = "end()", __data_ = "data()", __size_ = "size()",
  _M_impl = "", _M_dataplus = "", _M_elems = "", _M_current = "", _M_extent = "", _M_t = "",
  _M_head_impl = "", _M_base = "", _M_i = "", __elems_ = "", __i_ = "",
}
local RUST_MEMBERS =
  { data_ptr = "as_ptr()", ptr = "as_ptr()", length = "len()", len = "len()", cap = "capacity()" }
local TO_ELEMENTS = { ["begin()"] = true, ["data()"] = true, ["as_ptr()"] = true }

---@param owner scev.debug_info.Type?
---@param field string
---@return string name empty for a member that is not worth naming
local function member_name(owner, field)
  local kind = owner and owner.name or ""
  if kind:find "^[&*]" or kind:find "^Vec<" or kind:find "^RawVec" or kind:find "Box<" then
    return RUST_MEMBERS[field] or ""
  elseif kind:find "^Unique<" or kind:find "^NonNull<" or kind:find "NoHighBit" then
    return ""
  end
  return LIBRARY_MEMBERS[field] or field:match "^__(%d+)$" or field
end

---@param object scev.source.Term
---@param field string
---@param type? scev.debug_info.Type
---@return scev.source.Term
local function member(object, field, type)
  local name, pointer = member_name(object.type, field), object.pointer
  local result
  -- The adapters of an iterator each hold the next as `iter`.
  if name == "" or name == "iter" and object.text:find "%f[%w_]iter$" then
    result = setmetatable({}, { __index = object })
  elseif pointer and pointer.text == "this" and not name:find "%(" then
    result = terms.atom(name)
  else
    result = terms.postfix(pointer or object, (pointer and "->" or ".") .. name)
  end
  result.type, result.container = type, TO_ELEMENTS[name] and object or result.container
  result.end_of = name == "end()" and object or result.end_of
  return result
end

---Takes out of an address the subscript of an array whose elements have this size.
---@param address scev.source.Address
---@param size integer?
---@return scev.source.Term? subscript
local function take_subscript(address, size)
  local indices = address.indices
  local sum ---@type scev.source.Term
  if not size or size <= 0 then
    return indices[1] and indices[1].row and table.remove(indices, 1).row
  end
  local rest = {}
  for _, index in ipairs(indices) do
    if index.scale % size == 0 then
      local factor, term = index.scale // size, index.term
      term = factor == 1 and term or terms.binary(terms.number(factor), "*", term)
      sum = not sum and term
        or index.negated and factor == 1 and terms.binary(sum, "-", index.negated)
        or terms.binary(sum, "+", term)
    else
      rest[#rest + 1] = index
    end
  end
  -- With a subscript still to come, the constant goes to the nearest row: a[i][j - 1].
  local whole = (address.offset + (rest[1] and size // 2 or 0)) // size
  whole = rest[1] and address.is_field and address.offset // size or whole
  address.indices, address.offset = rest, address.offset - whole * size
  return (sum or whole ~= 0) and terms.plus(sum, whole) or nil
end

---@param pointer scev.source.Term
---@param subscript scev.source.Term?
---@param type scev.debug_info.Type?
---@return scev.source.Term
local function element(pointer, subscript, type)
  local object
  if pointer.is_cursor then
    object = terms.postfix(pointer.array, "[...]", type)
  elseif subscript or pointer.container or type and type.kind == "array" then
    local index = subscript and subscript.text or "0"
    object = terms.postfix(pointer.container or pointer, "[" .. index .. "]", type)
  else
    object = terms.unary("*", pointer)
    object.type, object.pointer = type, pointer
  end
  object.element_of = pointer.array or pointer.container or pointer
  return object
end

---@param type scev.debug_info.Type
---@param offset integer
---@param size integer?
---@return scev.debug_info.Field?
local function field_at(type, offset, size)
  local step = debug_info.member(type, offset, size)[1]
  local found
  for _, field in ipairs(type.fields) do
    local is_inside = field.offset <= offset and offset < field.offset + (field.size or 0)
    if step and step.field and field.name == step.field then
      return field
    elseif is_inside and (field.bits or not field.name and field.size >= (size or 2)) then
      found = (not found or field.size > found.size) and field or found
    end
  end
  return found
end

---Follows fields and subscripts into an object, down to a part of the given size. Without a size
---it stops as soon as the address is used up.
---@param object scev.source.Term
---@param address scev.source.Address
---@param size integer?
---@return scev.source.Term
local function descend(object, address, size)
  local seen = {}
  while
    object.type
    and not seen[object.type]
    and (size or address.offset ~= 0 or address.indices[1])
  do
    local type = object.type --[[@as scev.debug_info.Type]]
    local field = type.fields and field_at(type, address.offset, size)
    seen[type] = true
    if field and field.bits then
      return terms.postfix(member(object, field.name or "?"), "")
    elseif field then
      address.offset = address.offset - field.offset
      object = member(object, field.name or "_M_impl", field.type)
    elseif type.element and (type.element.size or size or 0) >= math.min(size or 0, 1) then
      address.is_field = type.element.fields ~= nil
      local subscript = take_subscript(address, type.element.size)
      object =
        terms.postfix(object, "[" .. (subscript or terms.number(0)).text .. "]", type.element)
    end
  end
  return object
end

---By the steps of the IR alone, in which clang may have left the names of fields.
---@param address scev.source.Address
---@param size integer?
---@return scev.source.Term
local function guess(address, size)
  local pointer = assert(address.pointer)
  local object = pointer.object
  local row, subscript, scale ---@type scev.source.Term?, scev.source.Term?, integer?
  for _, step in ipairs(address.guesses) do
    local index, bytes = step.index, step.bytes
    -- LLVM writes a constant offset in bytes, whether it is that of a field or of an element.
    if
      index
      and index.number
      and bytes == 1
      and scale == size
      and size
      and index.number % size == 0
    then
      index, bytes = terms.number(index.number // size), size
    end
    if step.field or not index then
      object, scale = member(object or element(pointer), step.field), nil
    elseif row and subscript and bytes == scale and not step.is_inner then
      subscript = index.number and terms.plus(subscript, index.number)
        or terms.binary(subscript, "+", index)
      object = element(row, subscript)
    elseif bytes == 1 and size ~= 1 and not step.is_inner then
      local start = object and terms.address_of(object) or pointer
      object, scale =
        terms.unary("*", terms.binary(start, "+", terms.postfix(index, " bytes"))), nil
    elseif step.is_inner or index.number ~= 0 then
      row, subscript, scale = object or pointer, index, bytes
      object = element(row, subscript)
    end
  end
  return object or element(pointer)
end

---@param address scev.source.Address
---@param size integer? of the access; without it, the outermost object at the address is meant
---@return scev.source.Term
function objects.at(address, size)
  local pointer = assert(address.pointer)
  local object = pointer.object
  local pointee = object and object.type or pointer.type and pointer.type.pointee
  -- A vector of Rust keeps a pointer to bytes, whatever its elements are.
  local is_erased = pointer.container and pointee and pointee.size == 1 and (size or 1) > 1
  if pointee and not is_erased then
    if not object or pointee.kind ~= "array" and not pointee.fields then
      address.is_field = pointee.fields ~= nil
      local subscript = take_subscript(address, pointee.size)
      object = not subscript and object or element(pointer, subscript, pointee)
    end
    object = descend(object, address, size)
    if address.offset == 0 and not address.indices[1] then
      return object
    end
  end
  return guess(address, size)
end

---A part of a variable that has been split into registers.
---@param variable scev.source.Term
---@param fragment { offset: integer, size: integer }
---@return scev.source.Term
function objects.part(variable, fragment)
  return descend(variable, { indices = {}, offset = fragment.offset }, fragment.size)
end

return objects
