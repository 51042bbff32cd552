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

--- By its `kind`, the variable is `value`, lives at that address, or is computed from `values`.
---@class scev.debug_info.Binding
---@field variable scev.debug_info.Variable
---@field kind "value"|"address"|"computed"
---@field value? string nil where the variable's value is lost
---@field values? string[]
---@field fragment? {offset: integer, size: integer} in bytes, if only a part is meant
---@field block? string
---@field before? integer the index of the next instruction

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
---@param location scev.debug_info.Node?
---@return scev.debug_info.Variable?
local function variable_at(node, location)
  local call = nodes.child(location, "inlinedAt")
  if not (node and call and variables.declared(node)) then
    return variables.declared(node)
  end
  local copies = copies_at(call)
  copies[node] = copies[node] or describe(node)
  copies[node].inlined = true
  return copies[node]
end

--- A DIExpression's operations, apart from the fragment at its end.
---@param expression scev.debug_info.Node?
---@return string operations with spaces between them
---@return {offset: integer, size: integer}? fragment
local function split_expression(expression)
  local words = {}
  for i = 1, expression and expression.COUNT or 0 do
    words[i] = nodes.text(expression, i) or nodes.number(expression, i) or "?"
  end
  local text = table.concat(words, " ")
  local before, offset, size = text:match "^(.-) ?DW_OP_LLVM_fragment (%d+) (%d+)$"
  return before or text, before and { offset = offset // 8 | 0, size = size // 8 | 0 }
end

--- An operand as the rest of the library spells it; nil for one that says nothing.
---@param f scev.Function
---@param operand any
---@return string?
local function value_name(f, operand)
  if type(operand) == "table" or operand == nil or operand == "poison" or operand == "undef" then
    return nil
  end
  local text = tostring(operand)
  if text:find "^%%" then
    return core.debug_value(f, text)
  end
  return text
end

---@param f scev.Function
---@param operand any a value, or a DIArgList
---@param expression scev.debug_info.Node?
---@param kind "value"|"address" what it is under an empty expression
---@return table
local function interpret(f, operand, expression, kind)
  local operations, fragment = split_expression(expression)
  local list = type(operand) == "table" and operand or { operand, COUNT = 1 }
  local values = {}
  for i = 1, list.COUNT do
    values[#values + 1] = value_name(f, list[i])
  end
  operations = operations:gsub("^DW_OP_LLVM_arg 0 ?", "")
  if #values < list.COUNT or #values == 0 then
    return { kind = kind, fragment = fragment }
  elseif #values == 1 and (operations == "" or operations == "DW_OP_stack_value") then
    return { kind = kind, value = values[1], fragment = fragment }
  elseif #values == 1 and operations == "DW_OP_deref" and kind == "value" then
    return { kind = "address", value = values[1], fragment = fragment }
  end
  return { kind = "computed", values = values, fragment = fragment }
end

local KINDS = { value = "value", assign = "value", declare = "address", addr = "address" }

--- Every binding, in the order of the text.
---@type fun(f: scev.Function): scev.debug_info.Binding[]
variables.bindings = nodes.remembered(function(f)
  local list = {}
  for _, record in ipairs(core.debug_records(f)) do
    local node = nodes.at(f.module, record.node) --[[@as scev.debug_info.Node]]
    local form = node.NAME:match "%a+$"
    local location = node.NAME:find "^llvm"
        and nodes.at(f.module, core.instruction_location(f, record.before))
      or nodes.child(node, node.COUNT)
    local variable = KINDS[form] and variable_at(nodes.child(node, 2), location)
    local function add(binding)
      binding.variable, binding.block, binding.before = variable, record.block, record.before
      list[#list + 1] = binding
      return binding
    end
    if variable then
      local first = add(interpret(f, node[1], nodes.child(node, 3), KINDS[form]))
      if form == "assign" then
        add(interpret(f, node[5], nodes.child(node, 6), "address")).fragment = first.fragment
      end
    end
  end
  return list
end)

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

---@type fun(f: scev.Function): table<string, scev.debug_info.Binding[]>
local by_value = nodes.remembered(function(f)
  local lists, order, seen = {}, {}, {}
  for i, binding in ipairs(variables.bindings(f)) do
    local value, part = binding.value, binding.fragment or {}
    local key = ("%p %s %s %s %s"):format(
      binding.variable,
      binding.kind,
      part.offset,
      part.size,
      value
    )
    if value and not seen[key] then
      seen[key], order[binding] = true, i
      lists[value] = lists[value] or {}
      table.insert(lists[value], binding)
    end
  end
  for _, list in pairs(lists) do
    table.sort(list, function(a, b)
      return rank(a) < rank(b) or rank(a) == rank(b) and order[a] < order[b]
    end)
  end
  return lists
end)

---@param module scev.Module
---@param name string
---@return scev.debug_info.Variable?
---@return scev.debug_info.Binding? binding unless the global holds the variable in some other form
function variables.global(module, name)
  local node = nodes.at(module, core.global_debug_node(module, name))
  local variable = variables.declared(nodes.child(node, "var"))
  local operations, fragment = split_expression(nodes.child(node, "expr"))
  local binding = { variable = variable, kind = "address", value = name, fragment = fragment }
  return variable, variable and operations == "" and binding or nil
end

--- The variables that a value is, or is the address of: each once, and the best name first.
---@param f scev.Function
---@param name string with its sigil
---@return scev.debug_info.Binding[]
function variables.bindings_of(f, name)
  local binding = name:find "^@" and select(2, variables.global(f.module, name))
  return binding and { binding } or by_value(f)[name] or {}
end

return variables
