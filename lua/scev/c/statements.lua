-- Lowers statements and the definitions of functions.
local Builder = require "scev.c.builder"
local declarations = require "scev.c.declarations"
local declarators = require "scev.c.declarators"
local expressions = require "scev.c.expressions"
local operators = require "scev.c.operators"
local refuse = require("scev.c.errors").refuse
local syntax = require "scev.c.syntax"
local tidy = require "scev.c.tidy"

local statements = {}

---@type table<string, fun(program: scev.c.Program, node: scev.c.Node)>
local by_kind = { declaration = declarations.lower }

---@param program scev.c.Program
---@param node scev.c.Node
local function lower(program, node)
  program.builder.place = node.at
  by_kind[node.kind](program, node)
end

function by_kind.evaluate(program, node)
  if node.value then
    expressions.evaluate(program, node.value)
  end
end

function by_kind.block(program, node)
  program:scoped(node, function()
    for _, statement in ipairs(node) do
      lower(program, statement)
    end
  end)
end

by_kind["if"] = function(program, node)
  local builder, yes, join = program.builder, Builder.block "if.then", Builder.block "if.end"
  local no = node.no and Builder.block "if.else" or join
  expressions.branch(program, node.condition, yes, no)
  builder:enter(yes)
  lower(program, node.yes)
  if node.no then
    builder:jump(join)
    builder:enter(no)
    lower(program, node.no)
  end
  builder:fall_into(join)
end

local CHANGES = { assignment = true, prefix = true, postfix = true }

---A loop is named after its keyword and its counter, as in `for.i`: the first variable that its
---condition reads and it changes, or else the first that it changes.
---@param loop scev.c.Node
---@return string
local function name_of(loop)
  local changed, first = {}, nil
  for _, part in ipairs { "step", "condition", "body" } do
    syntax.find(loop[part], function(node)
      if CHANGES[node.kind] and node.left.kind == "name" then
        changed[node.left.at.text], first = true, first or node.left
      end
    end)
  end
  local counter = syntax.find(loop.condition, function(node)
    return node.kind == "name" and changed[node.at.text]
  end) or first
  return counter and loop.kind .. "." .. counter.at.text or loop.kind
end

---C11 (6.8.5) lets a loop be assumed to end unless its condition is a constant expression.
---@param condition scev.c.Node?
---@return boolean
local function varies(condition)
  local under_sizeof = {}
  return nil
    ~= syntax.find(condition, function(node)
      if node.kind == "sizeof" and not under_sizeof[node] then
        syntax.find(node, function(inner)
          under_sizeof[inner] = true
        end)
      end
      return node.kind == "name" and not under_sizeof[node]
    end)
end

---@param program scev.c.Program
---@param loop scev.c.Node
local function lower_loop(program, loop)
  local builder, name = program.builder, name_of(loop)
  local header, step, exit =
    Builder.block(name), Builder.block(name .. ".step"), Builder.block(name .. ".end")
  builder.place, header.place = loop.at, loop.at
  builder:jump(header)
  builder:enter(header, true)

  ---@param onward scev.c.Block
  local function test(onward)
    local exits = #exit.edges
    expressions.branch(program, loop.condition, onward, exit)
    header.must_progress = #exit.edges > exits and varies(loop.condition)
    if onward ~= header then
      builder:enter(onward)
    end
  end

  if loop.condition and loop.kind ~= "do" then
    test(Builder.block(name .. ".body"))
  end
  local break_to, continue_to = program.break_to, program.continue_to
  program.break_to, program.continue_to = exit, step
  lower(program, loop.body)
  program.break_to, program.continue_to = break_to, continue_to
  builder:fall_into(step)
  if loop.step then
    expressions.evaluate(program, loop.step)
  elseif loop.kind == "do" then
    -- A condition with several branches goes back through a block of its own, to keep one backedge.
    local splits = loop.condition.kind == "logical" or loop.condition.kind == "unary"
    test(splits and Builder.block(name .. ".again") or header)
  end
  builder.place = loop.at
  builder:jump(header)
  builder:enter(exit)
end
by_kind["while"], by_kind["do"] = lower_loop, lower_loop

by_kind["for"] = function(program, node)
  program:scoped(node, function()
    lower(program, node.start)
    lower_loop(program, node)
  end)
end

---Ends the current block with a switch to the labels in a body.
---@param program scev.c.Program
---@param node scev.c.Node
---@param exit scev.c.Block
---@return table<scev.c.Node, scev.c.Block> block_of each label
local function dispatch(program, node, exit)
  local builder = program.builder
  local subject = operators.promote(builder, expressions.evaluate(program, node.condition))
  if subject.type.kind ~= "integer" then
    refuse(node.condition.at, "a switch needs an integer, not '%s'", subject.type.name)
  end
  local operands, cases, block_of, seen = { subject.value, exit }, {}, {}, {}
  for _, label in ipairs(node.body) do
    if label.kind == "case" then
      local key = label.value
          and declarations.constant(program, subject.type, label.value).value.text
        or "default"
      if seen[key] then
        refuse(label.at, "this switch already has this case")
      end
      seen[key], block_of[label] =
        true, Builder.block(label.value and "switch.case" or "switch.default")
      operands[label.value and #operands + 1 or 2] = block_of[label]
      cases[#cases + 1] = label.value
        and ("%s %s, label $%d "):format(subject.type.ir, key, #operands)
    end
  end
  builder.place = node.at
  builder:terminate(
    ("switch %s $1, label $2 [ %s]"):format(subject.type.ir, table.concat(cases)),
    table.unpack(operands)
  )
  return block_of
end

function by_kind.switch(program, node)
  local exit, break_to = Builder.block "switch.end", program.break_to
  local block_of = dispatch(program, node, exit)
  program.break_to = exit
  program:scoped(node, function()
    for _, statement in ipairs(node.body) do
      if not block_of[statement] then
        lower(program, statement)
      elseif program.scope.has_variable_length then
        refuse(statement.at, "this case jumps past a variable-length array")
      else
        program.builder:fall_into(block_of[statement])
      end
    end
  end)
  program.break_to = break_to
  program.builder:fall_into(exit)
end

function by_kind.case(_, node)
  refuse(node.at, "'%s' must stand directly inside the braces of a switch", node.at.text)
end

by_kind["break"] = function(program, node)
  program.builder:jump(
    program.break_to or refuse(node.at, "'break' must be inside a loop or a switch")
  )
end

function by_kind.continue(program, node)
  program.builder:jump(program.continue_to or refuse(node.at, "'continue' must be inside a loop"))
end

---@param program scev.c.Program
---@param value scev.c.Value
local function emit_return(program, value)
  local result = program.func.type.target --[[@as scev.c.Type]]
  program.builder:terminate(
    result.kind == "void" and "ret void" or ("ret %s $1"):format(result.ir),
    value
  )
end

by_kind["return"] = function(program, node)
  local result = program.func.type.target --[[@as scev.c.Type]]
  if (result.kind == "void") ~= (node.value == nil) then
    refuse(node.at, "'%s' returns '%s'", program.func.name, result.name)
  end
  local operand = node.value and expressions.evaluate(program, node.value)
  program.builder.place = node.at
  emit_return(
    program,
    operand and operators.convert(program.builder, operand, result).value or Builder.POISON
  )
end

---@param body scev.c.Node
---@return table<string, scev.c.Token[]>
local function find_addressed(body)
  local addressed = {}
  syntax.find(body, function(node)
    if node.kind == "address" and node.right.kind == "name" then
      local name = node.right.at
      addressed[name.text] = addressed[name.text] or {}
      table.insert(addressed[name.text], name)
    end
  end)
  return addressed
end

---@param program scev.c.Program
---@param list scev.c.Node
---@return scev.c.Value[]
local function receive_parameters(program, list)
  local parameters = {}
  declarators.each_parameter(program, list, function(type, name, read_only)
    local value = { variable = name and name.text }
    table.insert(parameters, value)
    if name then
      local object = declarations.automatic(program, name, type, read_only)
      expressions.write(program.builder, object, { type = type, value = value })
    end
  end)
  return parameters
end

---@param program scev.c.Program
---@param node scev.c.Node a declaration with a body
function statements.define(program, node)
  local type, name, list =
    declarators.apply(program, declarators.base(program, node.specifiers), node[1].declarator)
  if not (name and list and type.kind == "function") or #node > 1 or node[1].initializer then
    return refuse(node.body.at, "expected ';' before '{'")
  end
  local symbol, outside = declarations.linked(program, name, type), program.builder
  if symbol.blocks then
    refuse(name, "'%s' is already defined", name.text)
  end
  program.func, program.builder, program.addressed =
    symbol, Builder.new(), find_addressed(node.body)
  program.builder.place = name
  program:scoped(node, function()
    symbol.parameters = receive_parameters(program, list)
    for _, statement in ipairs(node.body) do
      lower(program, statement)
    end
    local returns_zero = name.text == "main" and type.target.ir == "i32"
    emit_return(program, returns_zero and { text = "0" } or Builder.POISON)
  end)
  symbol.blocks = tidy.finish(program.builder, symbol.parameters)
  program.func, program.builder = nil, outside
end

return statements
