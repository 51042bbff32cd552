-- Works out the types that start with `struct`, `union` or `enum`.
local constants = require "scev.c.constants"
local library = require "scev.c.library"
local refuse = require("scev.c.errors").refuse
local types = require "scev.c.types"

local tags = {}

-- Types are walked by recursion, and so is their description in the IR.
local MAX_NESTING = 64

---@param type scev.c.Type
---@return integer
local function nesting_of(type)
  return type.kind == "array" and nesting_of(type.target) or type.nesting or 0
end

---@param fields scev.c.Field[] those so far
---@param type scev.c.Type
---@param name scev.c.Token
local function check_field(fields, type, name)
  local is_flexible = type.kind == "array" and type.target.size and not type.units and #fields > 0
  if not (type.size or is_flexible) or types.is_variably_modified(type) then
    refuse(name, "the size of the member '%s' must be known, and constant", name.text)
  elseif #fields > 0 and not fields[#fields].type.size then
    refuse(name, "only the last member may be an array without a length")
  end
end

---@param program scev.c.Program
---@param members scev.c.Node
---@param declarators table the module, which calls this one in turn
---@return scev.c.Field[]
local function read_fields(program, members, declarators)
  local fields, seen = {}, {}
  for _, row in ipairs(members) do
    local base = declarators.base(program, row.specifiers)
    for _, declarator in ipairs(row) do
      local type, name = declarators.apply(program, base, declarator)
      if not name and (type.kind ~= "record" or type.tag) then
        refuse(declarator.stop, "expected a name")
      elseif name and seen[name.text] then
        refuse(name, "there is already a member '%s'", name.text)
      end
      check_field(fields, type, name or row.at)
      seen[name and name.text or ""] = true
      table.insert(fields, { name = name and name.text, type = type })
    end
  end
  return #fields > 0 and fields or refuse(members.at, "expected a member between the braces")
end

---@param program scev.c.Program
---@param node scev.c.Node
---@param record scev.c.Type
---@param fields scev.c.Field[]
local function complete(program, node, record, fields)
  if record.fields then
    refuse(node.tag, "'%s' is already defined", record.name)
  end
  local body = types.lay_out(record, fields)
  for _, field in ipairs(fields) do
    record.nesting = math.max(record.nesting or 0, nesting_of(field.type) + 1)
  end
  if record.nesting > MAX_NESTING then
    refuse(node.at, "records are nested deeper than the limit of %d", MAX_NESTING)
  elseif record.size > types.MAX_OBJECT_SIZE then
    refuse(node.at, "'%s' is too large", record.name)
  end
  record.stored = program:name_type(record.keyword .. "." .. (record.tag or "anon"), body)
end

---As in clang, an enum is `unsigned` unless one of its constants is negative.
---@param program scev.c.Program
---@param members scev.c.Node
---@return scev.c.Type
local function read_enumerators(program, members)
  local number, signed = 0, false
  for _, enumerator in ipairs(members) do
    number = enumerator.value and program:integer(enumerator.value).number or number
    local name, constant = enumerator[1], constants.of(types.int, number)
    if constant.number ~= number then
      refuse(name, "the value of '%s' does not fit in an int", name.text)
    end
    program:bind(
      name,
      { name = name.text, type = types.int, constant = constant, is_enumerator = true }
    )
    number, signed = number + 1, signed or number < 0
  end
  return types.integer(32, signed)
end

---@param program scev.c.Program
---@param node scev.c.Node
---@return scev.c.Tag?
local function find(program, node)
  -- A definition, or `struct s;` alone, hides the tags of outer scopes.
  local is_local = node.members or node.stop.text == ";"
  local scope = node.tag and program.scope ---@type scev.c.Scope?
  while scope and not scope.tags[node.tag.text] do
    scope = not is_local and scope.outer or nil
  end
  local found = scope and scope.tags[node.tag.text] or not is_local and library.tags[node.tag.text]
  if found and found.keyword ~= node.keyword.text then
    refuse(node.tag, "'%s' was declared with '%s'", node.tag.text, found.keyword)
  end
  return found or nil
end

---@param program scev.c.Program
---@param node scev.c.Node
---@param declarators table the module, which calls this one in turn
---@return scev.c.Type
function tags.resolve(program, node, declarators)
  -- Some operands are lowered twice, first for their type alone, but they define a tag once.
  if node.members and node.resolved then
    return node.resolved
  end
  local keyword, name, found = node.keyword.text, node.tag and node.tag.text, find(program, node)
  local type = found and found.type --[[@as scev.c.Type]]
  if keyword ~= "enum" then
    type = type or types.record(keyword, name)
  elseif (found ~= nil) == (node.members ~= nil) then
    refuse(node.tag, "'enum %s' is %s defined", name, found and "already" or "not")
  else
    type = type or read_enumerators(program, node.members)
  end
  if name and not found then
    program.scope.tags[name] = { keyword = keyword, type = type }
  end
  if node.members and keyword ~= "enum" then
    complete(program, node, type, read_fields(program, node.members, declarators))
  end
  node.resolved = type
  return type
end

return tags
