-- Lowers statements.
local Builder = require "scev.c.builder"
local conditions = require "scev.c.lower.conditions"
local declarations = require "scev.c.lower.declarations"
local objects = require "scev.c.lower.objects"
local operators = require "scev.c.lower.operators"
local refuse = require("scev.c.errors").refuse
local syntax = require "scev.c.read.syntax"
local types = require "scev.c.types"

local statements = {}

---@type table<string, fun(program: scev.c.Program, node: scev.c.Node)>
local by_kind = { declaration = declarations.lower, assertion = declarations.lower }

---@param program scev.c.Program
---@param node scev.c.Node
local function lower(program, node)
  program.builder.place = node.at
  by_kind[node.kind](program, node)
end
statements.lower = lower

function by_kind.evaluate(program, node)
  if node.value then
    program:evaluate(node.value)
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
  conditions.branch(program, node.condition, yes, no)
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

local READS = { call = true, index = true, dereference = true, member = true }

---Whether a condition is sure to be no constant expression: it reads an object, or calls.
---@param program scev.c.Program
---@param condition scev.c.Node
---@return boolean
local function varies(program, condition)
  local is_unread = {}
  return nil
    ~= syntax.find(condition, function(node)
      if (node.kind == "sizeof" or node.kind == "address") and not is_unread[node] then
        syntax.each(node, function(inner)
          is_unread[inner] = true
        end)
      end
      local symbol = node.kind == "name" and program:find(node.at)
      local is_read = symbol
        and not symbol.is_enumerator
        and symbol.type.size
        and not types.is_aggregate(symbol.type)
      return not is_unread[node] and (is_read or READS[node.kind])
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
    conditions.branch(program, loop.condition, onward, exit)
    -- C11 (6.8.5) lets a loop be assumed to end unless its condition is a constant expression.
    -- With a jump into its body, the loop in the IR may be more than this statement.
    header.must_progress = #exit.edges > exits
      and varies(program, loop.condition)
      and not program.jumps:enters(loop)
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
    program:evaluate(loop.step)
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

---Ends the current block with a switch to the cases in a body.
---@param program scev.c.Program
---@param node scev.c.Node
---@param exit scev.c.Block
local function dispatch(program, node, exit)
  local builder = program.builder
  local subject = operators.promote(builder, program:evaluate(node.condition))
  if subject.type.kind ~= "integer" then
    refuse(node.condition.at, "a switch needs an integer, not '%s'", subject.type.name)
  end
  local operands, cases, seen = { subject.value, exit }, {}, {}
  for _, label in ipairs(program.jumps.cases[node]) do
    local key = label.value and program:constant(label.value, subject.type).value.text or "default"
    if seen[key] then
      refuse(label.at, "this switch already has this case")
    end
    seen[key], operands[label.value and #operands + 1 or 2] =
      true, program.jumps.labels[label].block
    cases[#cases + 1] = label.value
      and ("%s %s, label $%d "):format(subject.type.ir, key, #operands)
  end
  builder.place = node.at
  builder:terminate(
    ("switch %s $1, label $2 [ %s]"):format(subject.type.ir, table.concat(cases)),
    table.unpack(operands)
  )
end

function by_kind.switch(program, node)
  local exit, break_to = Builder.block "switch.end", program.break_to
  dispatch(program, node, exit)
  program.break_to = exit
  lower(program, node.body)
  program.break_to = break_to
  program.builder:fall_into(exit)
end

function by_kind.labelled(program, node)
  local builder = program.builder
  for _, written in ipairs(node) do
    local label = program.jumps.labels[written]
    builder.place = written.at
    if label.is_header then
      builder:jump(label.block)
      builder:enter(label.block, true)
    else
      builder:fall_into(label.block)
    end
  end
  if node.body then
    lower(program, node.body)
  end
end

by_kind["goto"] = function(program, node)
  program.builder:jump(program.jumps.named[node.name.text].block)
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
function statements.emit_return(program, value)
  local returned = types.returned(program.func.type.target)
  program.builder:terminate(
    returned == "void" and "ret void" or ("ret %s $1"):format(returned),
    value
  )
end

by_kind["return"] = function(program, node)
  local result = program.func.type.target --[[@as scev.c.Type]]
  local operand = node.value and program:evaluate(node.value) or { type = types.void }
  if (result.kind == "void") ~= (operand.type.kind == "void") then
    refuse(node.at, "'%s' returns '%s'", program.func.name, result.name)
  end
  local builder, value = program:at(node), Builder.POISON
  if result.kind == "record" then
    objects.write(program, { type = result, name = "result", address = program.result }, operand)
  elseif result.kind ~= "void" then
    value = operators.convert(builder, operand, result).value
  end
  statements.emit_return(program, value)
end

return statements
