-- The types of the source program. A type's parts are worked out when they are first read, since
-- one class of C++ can lead to thousands.

local nodes = require "scev.debug_info.nodes"

local types = {}

---@alias scev.debug_info.Scalar "integer"|"boolean"|"float"|"enum"|"pointer"

--- Typedefs and qualifiers are looked through; only `name` keeps them.
---@class scev.debug_info.Type
---@field kind scev.debug_info.Scalar|"array"|"struct"|"union"|"function"|"other"
---@field name string as C would write it
---@field size? integer in bytes
---@field signed? boolean
---@field pointee? scev.debug_info.Type
---@field reference? boolean whether a pointer is a reference of C++
---@field element? scev.debug_info.Type
---@field count? integer of an array's elements
---@field count_variable? scev.debug_info.Variable
---@field fields? scev.debug_info.Field[]

---@class scev.debug_info.Field
---@field name? string
---@field offset integer in bytes
---@field size? integer
---@field type scev.debug_info.Type
---@field base? boolean whether it is a base class
---@field bits? {offset: integer, size: integer} of a bit field, from the start of the structure

local QUALIFIERS = {
  DW_TAG_const_type = "const",
  DW_TAG_volatile_type = "volatile",
  DW_TAG_restrict_type = "restrict",
  DW_TAG_atomic_type = "_Atomic",
  DW_TAG_immutable_type = "immutable",
}
local POINTERS =
  { DW_TAG_pointer_type = "*", DW_TAG_reference_type = "&", DW_TAG_rvalue_reference_type = "&&" }
local KINDS = {
  DW_TAG_structure_type = "struct",
  DW_TAG_class_type = "struct",
  DW_TAG_union_type = "union",
  DW_TAG_enumeration_type = "enum",
  DW_TAG_array_type = "array",
  DW_ATE_signed = "integer",
  DW_ATE_signed_char = "integer",
  DW_ATE_unsigned = "integer",
  DW_ATE_unsigned_char = "integer",
  DW_ATE_UTF = "integer",
  DW_ATE_boolean = "boolean",
  DW_ATE_float = "float",
  DISubroutineType = "function",
}

---@param node scev.debug_info.Node?
---@param key string
---@return integer?
local function bytes(node, key)
  local bits = nodes.number(node, key)
  return bits and bits // 8
end

---@param node scev.debug_info.Node
---@return scev.debug_info.Node? underlying nil for void
local function look_through(node)
  for _, link in ipairs(nodes.chain(node, "baseType")) do
    if not (QUALIFIERS[link.tag] or link.tag == "DW_TAG_typedef") then
      return link
    end
  end
end

---@param subrange scev.debug_info.Node?
---@return integer?
local function count_of(subrange)
  local count, last = nodes.number(subrange, "count"), nodes.number(subrange, "upperBound")
  local first = nodes.number(subrange, "lowerBound")
  count = count or last and first and last - first + 1
  return count and count >= 0 and count or nil
end

--- The brackets of an array, from one of its dimensions on.
---@param array scev.debug_info.Node
---@param first integer
---@return string
local function brackets(array, first)
  local parts = {}
  for i, subrange in ipairs(nodes.children(array, "elements")) do
    parts[#parts + 1] = i >= first and ("[%s]"):format(count_of(subrange) or "") or nil
  end
  return table.concat(parts)
end

--- C writes a type inside out: the declarator grows around the name's place.
---@param node scev.debug_info.Node
---@param dimension integer the first that is written, if it is an array
---@return string
local function spell(node, dimension)
  local qualifiers, declarator, base = "", "", "void"
  for i, link in ipairs(nodes.chain(node, "baseType")) do
    local name = nodes.text(link, "name")
    if QUALIFIERS[link.tag] then
      qualifiers = qualifiers .. QUALIFIERS[link.tag] .. " "
    elseif POINTERS[link.tag] and not name then
      qualifiers, declarator = "", POINTERS[link.tag] .. qualifiers .. declarator
    elseif link.tag == "DW_TAG_array_type" and not name then
      declarator = declarator:gsub("^[*&].*", "(%0)") .. brackets(link, i == 1 and dimension or 1)
    else
      base = name or KINDS[link.tag] or KINDS[link.NAME] or "?"
      break
    end
  end
  return (("%s%s %s"):format(qualifiers, base, declarator):gsub(" %f[%z[)]", ""))
end

---@param structure scev.debug_info.Node
---@return scev.debug_info.Field[]
local function fields_of(structure)
  local fields = {}
  for _, member in ipairs(nodes.children(structure, "elements")) do
    local is_base = member.tag == "DW_TAG_inheritance"
    local has_place = not nodes.has_flag(member, "DIFlagStaticMember")
      and not nodes.has_flag(member, "DIFlagVirtual")
    local member_type = (is_base or member.tag == "DW_TAG_member")
      and has_place
      and types.of(nodes.child(member, "baseType"))
    if member_type then
      local bits =
        { offset = nodes.number(member, "offset") or 0, size = nodes.number(member, "size") or 0 }
      fields[#fields + 1] = {
        name = nodes.text(member, "name"),
        offset = bits.offset // 8,
        size = bytes(member, "size") or member_type.size,
        type = member_type,
        base = is_base or nil,
        bits = nodes.has_flag(member, "DIFlagBitField") and bits or nil,
      }
    end
  end
  return fields
end

---@param known table
---@param pending table<string, function> how to work out each of the other fields
---@return scev.debug_info.Type
local function lazy(known, pending)
  return setmetatable(known, {
    __index = function(_, key)
      local compute = pending[key]
      pending[key] = nil
      rawset(known, key, compute and compute())
      return rawget(known, key)
    end,
  })
end

---@param array scev.debug_info.Node
---@param dimension integer
---@param name string
---@return scev.debug_info.Type
local function array_type(array, dimension, name)
  local subranges = nodes.children(array, "elements")
  local self = { kind = "array", name = name, count = count_of(subranges[dimension]) }
  local size = dimension == 1 and bytes(array, "size") or nil
  self.size = size ~= 0 and size or nil
  return lazy(self, {
    element = function()
      return dimension < #subranges
          and array_type(array, dimension + 1, spell(array, dimension + 1))
        or types.of(nodes.child(array, "baseType"))
    end,
    size = function()
      local each = self.count and self.element and self.element.size
      return each and each * self.count
    end,
    count_variable = function()
      local variable = nodes.child(subranges[dimension], "count")
      return variable and require("scev.debug_info.variables").declared(variable)
    end,
  })
end

--- An enumeration has the signedness of the type under it.
---@param node scev.debug_info.Node
---@return boolean?
local function is_signed(node)
  local chain = nodes.chain(node, "baseType")
  local encoding = nodes.text(chain[#chain], "encoding")
  return encoding and encoding:find "^DW_ATE_signed" ~= nil
end

--- Nil for void.
---@type fun(node: scev.debug_info.Node?): scev.debug_info.Type?
types.of = nodes.remembered(function(written)
  local node = look_through(written)
  if not node then
    return nil
  end
  local kind = POINTERS[node.tag] and "pointer"
    or KINDS[node.tag]
    or KINDS[node.encoding]
    or KINDS[node.NAME]
    or "other"
  if kind == "array" then
    return array_type(node, 1, spell(written, 1))
  end
  local self, pending = { kind = kind, name = spell(written, 1), size = bytes(node, "size") }, {}
  if kind == "pointer" then
    self.reference = node.tag ~= "DW_TAG_pointer_type" or nil
    function pending.pointee()
      return types.of(nodes.child(node, "baseType"))
    end
  elseif kind == "struct" or kind == "union" then
    function pending.fields()
      return fields_of(node)
    end
  elseif kind == "integer" or kind == "enum" or kind == "boolean" then
    self.signed = is_signed(node)
  end
  return lazy(self, pending)
end)

--- The field that holds a byte. Of several, as in a union, one of the wanted size is best.
---@param fields scev.debug_info.Field[]
---@param offset integer
---@param size integer?
---@return scev.debug_info.Field?
local function field_at(fields, offset, size)
  local found
  for _, field in ipairs(fields) do
    local inner = offset - field.offset
    local is_open = field.type.kind == "array" and (field.type.count or 0) == 0
    -- An empty base class has a size of 1, but shares its place.
    local is_empty = field.base and field.size == 1 and #(field.type.fields or {}) == 0
    if inner >= 0 and (is_open or inner < (field.size or 0)) and not (field.bits or is_empty) then
      if inner == 0 and field.size == size and not field.base then
        return field
      end
      found = (not found or found.base) and field or found
    end
  end
  return found
end

--- What lies at an offset in an object. Base classes and anonymous members take no step.
---@param whole scev.debug_info.Type
---@param offset integer in bytes
---@param size? integer of the access; the search ends at a part that is smaller
---@return ({field: string}|{index: integer})[] steps
---@return scev.debug_info.Type part
---@return integer rest the offset within that part
function types.member(whole, offset, size)
  local steps, seen = {}, {}
  while not seen[whole] do
    seen[whole] = true
    local field = whole.fields and field_at(whole.fields, offset, size)
    local part = field and field.type or whole.element
    if not part or part.size and part.size < (size or 0) then
      break
    elseif field then
      steps[#steps + 1] = field.name and { field = field.name }
      offset = offset - field.offset
    elseif (part.size or 0) > 0 then
      steps[#steps + 1] = { index = offset // part.size }
      offset = offset % part.size
    else
      break
    end
    whole = part
  end
  return steps, whole, offset
end

return types
