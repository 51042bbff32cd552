-- The variables of the source program, and the values that stand for them.

local core = require "scev.core"
local nodes = require "scev.debug_info.nodes"
local scopes = require "scev.debug_info.scopes"
local types = require "scev.debug_info.types"

local variables = {}

--- Each inlined copy of a variable is one of its own.
---@class scev.debug_info.Variable
---@field name string
---@field qualified? string of a global
---@field type? scev.debug_info.Type
---@field source? scev.debug_info.Place
---@field argument? integer its position among the parameters
---@field global? boolean
---@field artificial? boolean whether the compiler made it up, as it does `this`
---@field inlined? boolean
---@field owner? string the qualified name of its function

--- By its `kind`, the variable is `value`, lives at that address, or is computed.
---@class scev.debug_info.Binding
---@field variable scev.debug_info.Variable
---@field kind "value"|"address"|"computed"
---@field value? string nil where the variable's value is lost
---@field fragment? {offset: integer, size: integer} in bytes, if only a part is meant

---@param node scev.debug_info.Node
---@return scev.debug_info.Variable?
local function describe(node)
  local name = nodes.text(node, "name")
  local is_global = node.NAME == "DIGlobalVariable"
  local origin = scopes.origin(nodes.child(node, "scope"))
  return name
    and {
      name = name,
      qualified = is_global and scopes.qualified(node) or nil,
      type = types.of(nodes.child(node, "type")),
      source = scopes.place(node, node),
      argument = nodes.number(node, "arg"),
      global = is_global or nil,
      artificial = nodes.has_flag(node, "DIFlagArtificial") or nil,
      owner = origin and origin.qualified,
    }
end

---@type fun(node: scev.debug_info.Node?): scev.debug_info.Variable?
variables.declared = nodes.remembered(describe)

---@type fun(call: scev.debug_info.Node): table<scev.debug_info.Node, scev.debug_info.Variable>
local copies_at = nodes.remembered(function()
  return {}
end)

---@param node scev.debug_info.Node?
---@param call scev.debug_info.Node? the location at which it was inlined
---@return scev.debug_info.Variable?
local function variable_at(node, call)
  if not (node and call and variables.declared(node)) then
    return variables.declared(node)
  end
  local copies = copies_at(call)
  copies[node] = copies[node] or describe(node)
  copies[node].inlined = true
  return copies[node]
end

---@type fun(f: scev.Function): scev.core.DebugRecords
local records_of = nodes.remembered(core.debug_records)

--- Adds what one record says to a list.
---@param f scev.Function
---@param number integer
---@param list scev.debug_info.Binding[]
local function add_bindings(f, number, list)
  local records, module = records_of(f), f.module
  local node, call, first, second =
    core.debug_record(f, records.nodes[number], records.before[number])
  local variable = first and variable_at(nodes.at(module, node), nodes.at(module, call))
  if not variable then
    return
  end
  for _, binding in ipairs { first, second } do
    list[#list + 1], binding.variable = binding, variable
  end
end

---@param f scev.Function
---@param numbers integer[] of records
---@return scev.debug_info.Binding[]
local function bindings_in(f, numbers)
  local list = {}
  for _, number in ipairs(numbers) do
    add_bindings(f, number, list)
  end
  return list
end

--- Every binding, in the order of the text.
---@type fun(f: scev.Function): scev.debug_info.Binding[]
variables.bindings = nodes.remembered(function(f)
  local list = {}
  for number = 1, #records_of(f).nodes do
    add_bindings(f, number, list)
  end
  return list
end)

---@type fun(f: scev.Function): boolean
variables.has_bindings = nodes.remembered(function(f)
  for number = 1, #records_of(f).nodes do
    if bindings_in(f, { number })[1] then
      return true
    end
  end
  return false
end)

--- The bindings of parts of variables, in the order of the text.
---@param f scev.Function
---@return scev.debug_info.Binding[]
function variables.fragments(f)
  return bindings_in(f, records_of(f).fragments)
end

---@param binding scev.debug_info.Binding
---@return integer rank lower for the name that a reader would sooner expect
local function rank(binding)
  local variable = binding.variable
  local is_hidden = variable.artificial and variable.name ~= "this"
  return (is_hidden and 8 or 0)
    + (variable.inlined and 4 or 0)
    + (binding.fragment and 2 or 0)
    + (variable.argument and 0 or 1)
end

---@param binding scev.debug_info.Binding
---@return string
local function identity(binding)
  local part = binding.fragment
  local key = ("%p %s"):format(binding.variable, binding.kind)
  return part and ("%s %d %d"):format(key, part.offset, part.size) or key
end

--- Those of one value, each once: by rank, and then in the order given.
---@param bindings scev.debug_info.Binding[]
---@param name string
---@return scev.debug_info.Binding[]
local function best_first(bindings, name)
  local list, order, seen = {}, {}, {}
  for index, binding in ipairs(bindings) do
    local key = binding.value == name and identity(binding)
    if key and not seen[key] then
      list[#list + 1], seen[key] = binding, true
      order[binding] = rank(binding) * #bindings + index
    end
  end
  table.sort(list, function(a, b)
    return order[a] < order[b]
  end)
  return list
end

---@type fun(f: scev.Function): table<string, scev.debug_info.Binding[]>
local known_by_value = nodes.remembered(function()
  return {}
end)

local NONE = {}

---@param f scev.Function
---@param name string
---@return scev.debug_info.Binding[]
local function by_value(f, name)
  local numbers = records_of(f).by_value[name]
  if not numbers then
    return NONE
  end
  local known = known_by_value(f)
  known[name] = known[name] or best_first(bindings_in(f, numbers), name)
  return known[name]
end

---@param module scev.Module
---@param name string
---@return scev.debug_info.Variable?
---@return scev.debug_info.Binding? binding unless the global holds the variable in some other form
function variables.global(module, name)
  local node, binding = core.debug_global(module, name)
  local variable = variables.declared(nodes.at(module, node))
  if variable and binding then
    binding.variable = variable
    return variable, binding
  end
  return variable
end

--- The variables that a value is, or is the address of: each once, and the best name first.
---@param f scev.Function
---@param name string with its sigil
---@return scev.debug_info.Binding[]
function variables.bindings_of(f, name)
  local binding = name:find "^@" and select(2, variables.global(f.module, name))
  return binding and { binding } or by_value(f, name)
end

return variables
