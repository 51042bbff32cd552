-- The metadata of a compiled program: debug info, and the tags for type-based alias analysis.
local quote = require("scev.ir_text").quote
local types = require "scev.c.types"

---Each method gives the reference to a node, such as "!7".
---@class scev.c.Metadata
---@field lines string[] the definitions so far
---@field known table<any, string> references, by a node's text or by what it describes
---@field alias_types table<scev.c.Type, string>
---@field unit string
---@field globals string[]
local Metadata = {}
Metadata.__index = Metadata

---A reference to a node that is defined later.
---@return string
function Metadata:reserve()
  table.insert(self.lines, "")
  return "!" .. #self.lines - 1
end

---@param reference string
---@param format string
---@param ... any
---@return string reference
function Metadata:define(reference, format, ...)
  self.lines[reference:sub(2) + 1] = reference .. " = " .. format:format(...)
  return reference
end

---Equal nodes are written once.
---@param format string
---@param ... any
---@return string
function Metadata:node(format, ...)
  local text = format:format(...)
  self.known[text] = self.known[text] or self:define(self:reserve(), "%s", text)
  return self.known[text]
end

---@param references string[]
---@return string
function Metadata:list(references)
  return self:node("!{%s}", table.concat(references, ", "))
end

---@return scev.c.Metadata
function Metadata.new()
  local self = setmetatable({ lines = {}, known = {}, alias_types = {}, globals = {} }, Metadata)
  self.unit = self:reserve()
  return self
end

---@param name string
---@return string
function Metadata:file(name)
  return self:node('!DIFile(filename: %s, directory: "")', quote(name))
end

---@param place scev.c.Place
---@return string fields
function Metadata:declared_at(place)
  return ("file: %s, line: %d"):format(self:file(place.file.name), place.line)
end

---@param place scev.c.Place
---@param scope string
---@return string
function Metadata:location(place, scope)
  -- A column has 16 bits, and 0 stands for none.
  local column = place.column < 1 << 16 and place.column or 0
  return self:node("!DILocation(line: %d, column: %d, scope: %s)", place.line, column, scope)
end

---@type table<string, fun(metadata: scev.c.Metadata, type: scev.c.Type): string>
local describe = {}

---@param type scev.c.Type
---@return string
function Metadata:type(type)
  self.known[type] = self.known[type] or describe[type.kind](self, type)
  return self.known[type]
end

function describe.void()
  return "null"
end

function describe.integer(metadata, type)
  local encoding = type.kind == "float" and "float"
    or type.bits == 1 and "boolean"
    or (type.signed and "signed" or "unsigned") .. (type.bits == 8 and "_char" or "")
  local format = "!DIBasicType(name: %s, size: %d, encoding: DW_ATE_%s)"
  return metadata:node(format, quote(type.name), 8 * type.size, encoding)
end
describe.float = describe.integer

function describe.pointer(metadata, type)
  local format = "!DIDerivedType(tag: DW_TAG_pointer_type, baseType: %s, size: 64)"
  return metadata:node(format, metadata:type(type.target))
end

function describe.array(metadata, type)
  local ranges, element = {}, type
  while element.kind == "array" do
    table.insert(ranges, metadata:node("!DISubrange(count: %d)", element.length or -1))
    element = element.target --[[@as scev.c.Type]]
  end
  return metadata:node(
    "!DICompositeType(tag: DW_TAG_array_type, baseType: %s, size: %d, elements: %s)",
    metadata:type(element),
    8 * (type.size or 0),
    metadata:list(ranges)
  )
end

describe["function"] = function(metadata, type)
  local list = { metadata:type(type.target) }
  for _, parameter in ipairs(type.parameters) do
    table.insert(list, metadata:type(parameter))
  end
  return metadata:node("!DISubroutineType(types: %s)", metadata:list(list))
end

function describe.record(metadata, type)
  -- A member may point back to the record.
  local reference, members = metadata:reserve(), {}
  metadata.known[type] = reference
  for index, field in ipairs(type.fields or {}) do
    members[index] = metadata:node(
      "!DIDerivedType(tag: DW_TAG_member, %sscope: %s, baseType: %s, size: %d, offset: %d)",
      field.name and "name: " .. quote(field.name) .. ", " or "",
      reference,
      metadata:type(field.type),
      8 * (field.type.size or 0),
      8 * field.offset
    )
  end
  return metadata:define(
    reference,
    "distinct !DICompositeType(tag: DW_TAG_%s_type, name: %s, %s)",
    type.keyword == "union" and "union" or "structure",
    quote(type.tag or type.name),
    type.fields and ("size: %d, elements: %s"):format(8 * type.size, metadata:list(members))
      or "flags: DIFlagFwdDecl"
  )
end

---@param func scev.c.Symbol
---@return string
function Metadata:subprogram(func)
  self.known[func] = self.known[func]
    or self:define(
      self:reserve(),
      "distinct !DISubprogram(name: %s, %s, type: %s, spFlags: DISPFlagDefinition, unit: %s)",
      quote(func.name),
      self:declared_at(func.place),
      self:type(func.type),
      self.unit
    )
  return self.known[func]
end

---@param scope scev.c.Scope
---@param subprogram string
---@return string
function Metadata:scope(scope, subprogram)
  if not scope.outer.outer then
    return subprogram
  end
  self.known[scope] = self.known[scope]
    or self:define(
      self:reserve(),
      "distinct !DILexicalBlock(scope: %s, %s)",
      self:scope(scope.outer, subprogram),
      self:declared_at(scope.start)
    )
  return self.known[scope]
end

---@param variable scev.c.Symbol
---@param subprogram string
---@return string
function Metadata:local_variable(variable, subprogram)
  self.known[variable] = self.known[variable]
    or self:node(
      "!DILocalVariable(name: %s, %sscope: %s, %s, type: %s)",
      quote(variable.name),
      variable.position and ("arg: %d, "):format(variable.position) or "",
      self:scope(variable.scope, subprogram),
      self:declared_at(variable.place),
      self:type(variable.type)
    )
  return self.known[variable]
end

---@param variable scev.c.Symbol
---@return string
function Metadata:global_variable(variable)
  local declared = self:define(
    self:reserve(),
    "distinct !DIGlobalVariable(name: %s, scope: %s, %s, type: %s, "
      .. "isLocal: %s, isDefinition: true)",
    quote(variable.name),
    variable.owner and self:subprogram(variable.owner) or self.unit,
    self:declared_at(variable.place),
    self:type(variable.type),
    variable.internal == true
  )
  local reference =
    self:node("!DIGlobalVariableExpression(var: %s, expr: !DIExpression())", declared)
  table.insert(self.globals, reference)
  return reference
end

---Characters may alias anything, and signedness makes no difference (C11 6.5). All pointers are
---taken to be alike.
---@param type scev.c.Type
---@return string
function Metadata:alias_type(type)
  local character = self:node('!{!"char", %s, i64 0}', self:node '!{!"C types"}')
  if type.size == 1 or type.kind == "array" or type.keyword == "union" then
    return character
  elseif type.kind ~= "record" then
    local name = type.kind == "integer" and types.integer(type.bits, true).name or type.ir
    return self:node('!{!"%s", %s, i64 0}', name, character)
  elseif not self.alias_types[type] then
    local parts = { "!" .. quote(type.stored:sub(2)) }
    for _, field in ipairs(type.fields) do
      table.insert(parts, ("%s, i64 %d"):format(self:alias_type(field.type), field.offset))
    end
    self.alias_types[type] = self:list(parts)
  end
  return self.alias_types[type]
end

---@param object scev.c.Object a scalar in memory
---@return string
function Metadata:access_tag(object)
  local scalar = self:alias_type(object.address.in_union and types.char or object.type)
  local record = not object.address.in_union and object.record
  local base = record and self:alias_type(record) or scalar
  return self:node("!{%s, %s, i64 %d}", base, scalar, record and object.offset or 0)
end

---@param name string of the source
---@return string text of all the metadata
function Metadata:finish(name)
  self:define(
    self.unit,
    'distinct !DICompileUnit(language: DW_LANG_C11, file: %s, producer: "scev", '
      .. "emissionKind: FullDebug, globals: %s)",
    self:file(name),
    self:list(self.globals)
  )
  local version = self:node '!{i32 2, !"Debug Info Version", i32 3}'
  local format = "\n!llvm.dbg.cu = !{%s}\n!llvm.module.flags = !{%s}\n\n%s\n"
  return format:format(self.unit, version, table.concat(self.lines, "\n"))
end

return Metadata
