-- Small changes to a function. They aim at what a rule is apt to overlook: a value that may be
-- poison, its twin, an operand that is skipped, and another way out of the loop.

local Code = require "spec.mutants.code"
local flags = require "spec.check.shapes.flags"
require "spec.mutants.terms"

local function is_ordinary(line)
  return line.opcode ~= "phi" and line.opcode ~= "landingpad"
end

local function has_flags(line)
  return line.name and flags.OF[line.opcode]
end

local function with_other_flags(code, line)
  return line.opcode .. " " .. code:flags(line.opcode) .. flags.without(line.text:match " (.*)")
end

-- The words of a line that are integer operands, each with its type and the place that reads it.
local function uses(code, place)
  local found, text, type = {}, place.line.text:gsub(", [!a].*", ""), nil
  for first, word, last in text:gmatch "()([%w._%%@-]+)()" do
    local edge = text:match("^, (" .. Code.NAME .. ") %]", last)
    local is_value = word:find "^%%" or word:find "^%-?%d+$"
    if Code.width(word) or word == "ptr" or word == "label" then
      type = Code.width(word) and word
    elseif type and is_value and (edge or place.line.opcode ~= "phi") then
      local reader = edge and code:end_of(edge) or place
      found[#found + 1] = { first = first, last = last, word = word, type = type, place = reader }
    end
  end
  return found
end

-- Gives a random operand the value that `replacement(use)` names.
local function replacing(replacement)
  return function(code)
    local place = code:place(function(line)
      return line.opcode ~= "ret"
    end)
    local use, line = code:pick(uses(code, place)), place.line
    if use then
      local word = replacement(code, use)
      line.text = line.text:sub(1, use.first - 1) .. word .. line.text:sub(use.last)
    end
  end
end

local mutations = {}

mutations.operand = replacing(function(code, use)
  return code:operand(use.place, use.type)
end)

mutations.constant = replacing(function(code, use)
  return code:constant(use.type)
end)

mutations.variation = replacing(function(code, use)
  return code:variation(use.place, use.type, use.word)
end)

-- A value that is chosen by a branch.
mutations.join = replacing(function(code, use)
  local condition, other = code:condition(use.place), code:operand(use.place, use.type)
  local rest = code:split(use.place)
  local side = code:add_block { { text = "br label " .. rest.name } }
  other = code:chance(50) and code:variation({ block = side, index = 1 }, use.type, other) or other
  code:insert(use.place, nil, "br i1 %s, label %s, label %s", condition, side.name, rest.name)
  local phi = "phi %s [ %s, %s ], [ %s, %s ]"
  local from = use.place.block.name
  return code:insert(
    { block = rest, index = 1 },
    use.type,
    phi,
    use.type,
    use.word,
    from,
    other,
    side.name
  )
end)

function mutations.flags(code)
  local line = (code:place(has_flags) or {}).line
  if line then
    line.text = with_other_flags(code, line)
  end
end

function mutations.operator(code)
  local line = code:place(is_ordinary).line
  if line.opcode == "icmp" then
    line.text = line.text:gsub("%l+ (%w+ %S+,)", code:pick(Code.COMPARISONS) .. " %1", 1)
  elseif line.opcode == "br" then
    line.text = line.text:gsub("(label %S+), (label [^%s,]+)", "%2, %1")
  elseif line.opcode == "zext" or line.opcode == "sext" then
    line.opcode = code:pick { "zext", "sext" }
    line.text = with_other_flags(code, line)
  elseif line.text:find "^[%l ]+ i%d+ %S+, %S+$" then
    line.opcode = code:pick(Code.OPERATORS)
    line.text = with_other_flags(code, line)
  end
end

-- Gives some of a value's uses to another name.
local function share_uses(code, name, other)
  code:each_line(function(line)
    if line.name ~= other and code:chance(50) then
      line.text = line.text:gsub(Code.NAME, { [name] = other })
    end
  end)
end

function mutations.twin(code)
  local place = code:place(has_flags)
  if place then
    local line = place.line
    share_uses(code, line.name, code:insert(place, line.type, "%s", with_other_flags(code, line)))
  end
end

-- An argument becomes a sum that may be poison where the argument is not, and so does its twin.
function mutations.invariant(code)
  local place = { block = code.blocks[1], index = 1 }
  local argument = code:some_integer(place)
  if not argument then
    return
  end
  local opcode, type = code:pick { "add", "add", "sub", "mul", "shl" }, argument.type
  local operands = ("%s %s, %s"):format(type, argument.name, code:operand(place, type))
  local names = { code:fresh(), code:fresh() }
  code:each_line(function(line)
    line.text = line.text:gsub(Code.NAME, { [argument.name] = code:pick(names) })
  end)
  for index, flag in ipairs { code:pick { " nsw ", " nuw " }, " " } do
    table.insert(place.block.lines, 1, { name = names[index], text = opcode .. flag .. operands })
  end
end

-- Before a loop, this is a guard.
function mutations.exit(code)
  local place = code:place(is_ordinary)
  local condition = code:condition(place)
  local targets = { code:split(place).name, code:add_block({ { text = "ret void" } }).name }
  local first = code.draw(2)
  code:insert(
    place,
    nil,
    "br i1 %s, label %s, label %s",
    condition,
    targets[first],
    targets[3 - first]
  )
end

function mutations.call(code)
  local place = code:place(is_ordinary)
  local value = code:chance(60) and code:some_integer(place)
  if value then
    code:insert(place, "i1", "icmp ne %s %s, 0", value.type, value.name)
    code:insert(place, nil, "call void @observe(i1 %%m%d)", code.serial)
  elseif code:chance(50) then
    code:insert(place, nil, "call void @llvm.assume(i1 %s)", code:condition(place))
  else
    code:insert(place, nil, "call void @may_stop()")
  end
  if not code.rest:find "@may_stop" then
    code.rest = code.rest .. "\ndeclare void @may_stop()\n"
    code.rest = code.rest .. "declare void @observe(i1 noundef) nounwind willreturn memory(none)\n"
  end
end

function mutations.promise(code)
  local argument = code:chance(70) and code:pick(code.arguments)
  if not argument then
    code.attributes = code:pick { " ", " mustprogress ", " willreturn " }
  elseif Code.width(argument.type) then
    local type = argument.type
    local range = ("range(%s %s, %s) "):format(type, code:constant(type), code:constant(type))
    argument.attributes = code:pick { "", "noundef " } .. (code:chance(20) and range or "")
  end
end

-- A new variable of a loop takes over some uses of an old one.
function mutations.variable(code)
  local place = code:place(function(line, block)
    return line.opcode == "phi" and block.loop == block.name and (Code.width(line.type) or 0) > 1
  end)
  if not place then
    return
  end
  local old, name = place.line, code:fresh()
  local new = { name = name, type = old.type, opcode = "phi" }
  if code:chance(60) then
    share_uses(code, old.name, name)
  end
  new.text = old.text:gsub("%[ %S+, (%S+) %]", function(from)
    local edge = code:end_of(from)
    local around = edge.block.loop == place.block.name and code:chance(85)
    local value = around and code:variation(edge, old.type, name) or code:operand(edge, old.type)
    return ("[ %s, %s ]"):format(value, from)
  end)
  table.insert(place.block.lines, 1, new)
end

function mutations.prune(code)
  local count = {}
  for name in code:text():gmatch(Code.NAME) do
    count[name] = (count[name] or 0) + 1
  end
  for _, block in ipairs(code.blocks) do
    for index = #block.lines, 1, -1 do
      if count[block.lines[index].name] == 1 then
        table.remove(block.lines, index)
      end
    end
  end
end

-- Puts a copy of another function at a place: before a loop, after it, or inside.
local function splice(code, guest)
  local place, names = code:place(is_ordinary), {}
  for _, argument in ipairs(guest.arguments) do
    names[argument.name] = code:operand(place, argument.type)
  end
  local function renamed(name)
    names[name] = names[name] or code:fresh()
    return names[name]
  end
  local rest = code:split(place)
  code:insert(place, nil, "br label %s", renamed(guest.blocks[1].name))
  guest:each_line(function(line)
    line.name = line.name and renamed(line.name)
    line.text = line.opcode == "ret" and "br label " .. rest.name
      or line.text:gsub(", !.*", ""):gsub(Code.NAME, renamed)
  end)
  for _, block in ipairs(guest.blocks) do
    table.insert(code.blocks, { name = renamed(block.name), lines = block.lines })
  end
end

local MIX = {}
for _, name in ipairs {
  "operand",
  "operand",
  "operand",
  "constant",
  "constant",
  "variation",
  "variation",
  "variation",
  "flags",
  "flags",
  "flags",
  "operator",
  "operator",
  "twin",
  "twin",
  "invariant",
  "exit",
  "exit",
  "call",
  "promise",
  "variable",
  "join",
  "prune",
} do
  MIX[#MIX + 1] = mutations[name]
end

return {
  -- The result need not be valid IR.
  mutate = function(code)
    code:pick(MIX)(code)
    return code:text()
  end,
  splice = function(code, guest)
    splice(code, guest)
    return code:text()
  end,
}
