-- Seeded random functions that are rich in redundancy: a few variables, statements that are
-- repeated with other flags, and any shape of control flow. What they compute goes to `%out`.

local base = require "spec.gvn.random_statements"

local Generator, PRELUDE, SLOTS = base.Generator, base.PRELUDE, base.SLOTS
local NUMBERS, TRUTHS, TYPES, CONSTANTS = base.NUMBERS, base.TRUTHS, base.TYPES, base.CONSTANTS
local VARIABLES = { "a", "b", "c", "d", "s", "t", "x", "y", "fuel" }

local function dominates(a, b)
  while b and b ~= a do
    b = b.dominator
  end
  return b == a
end

-- Forward edges first, which settle the dominators; then edges back, mostly to one of those.
function Generator:make_blocks()
  local blocks = {}
  for index = 1, 2 + self:number(9) do
    blocks[index] = { name = "b" .. index, index = index, lines = {}, from = {}, to = {} }
  end
  local function link(from, to)
    table.insert(from.to, to)
    table.insert(to.from, from)
  end
  local irreducible = self:chance(15)
  for index, block in ipairs(blocks) do
    if index > 1 and #block.from == 0 then
      link(blocks[index - 1], block)
    end
    for _ = 1, index < #blocks and self:pick { 1, 1, 1, 2, 2, 2, 2, 3 } or 0 do
      link(block, blocks[math.min(index + self:number(3), #blocks)])
    end
    block.dominator = block.from[1]
    for _, from in ipairs(block.from) do
      while not dominates(block.dominator, from) do
        block.dominator = block.dominator.dominator
      end
    end
  end
  for index = 2, #blocks - 1 do
    local block, target = blocks[index], blocks[1 + self:number(index - 1)]
    if #block.to == 1 and (irreducible or dominates(target, block)) then
      link(block, target)
      block.latch, target.header = true, true
    end
  end
  return blocks, irreducible
end

function Generator:begin_block(block, irreducible)
  self.block, block.state, block.phis = block, {}, {}
  for _, variable in ipairs(VARIABLES) do
    local value = block.from[1].state[variable]
    for _, from in ipairs(block.from) do
      value = not (block.header or irreducible) and from.state[variable] == value and value
    end
    if not value or self:chance(10) then
      value = ("%%%s.%s"):format(variable, block.name)
      table.insert(block.phis, variable)
    end
    block.state[variable] = value
  end
end

function Generator:begin_entry(block)
  self.block, block.phis = block, {}
  block.state = { s = "%flag", t = "true", x = "%p", y = self:pick { "%p", "%q", "@g" }, fuel = 4 }
  for _, variable in ipairs(NUMBERS) do
    block.state[variable] = self:pick { "%m", "%m", "%n", "%n", 0, 0, 1 }
  end
  if self:chance(10) then
    block.state.d = self:pick { "poison", "undef" }
  end
  self:line "%%own = alloca i64"
  self:line "store i64 72340172838076673, ptr %%own"
end

function Generator:condition()
  return self:chance(50) and self.block.state[self:pick(TRUTHS)] or self:pick(self.comparisons)()
end

function Generator:end_block(block)
  local state, to = block.state, block.to
  if #to == 0 then
    for _, variable in ipairs(NUMBERS) do
      self:observe(state[variable])
    end
    self:line("ret i8 %s", self:emit "load i8, ptr @g")
  elseif block.latch then
    state.fuel = self:emit("sub i8 %s, 1", state.fuel)
    local again = self:emit("icmp sgt i8 %s, 0", state.fuel)
    again = self:chance(40) and self:emit("and i1 %s, %s", again, self:condition()) or again
    self:line("br i1 %s, label %%%s, label %%%s", again, to[2].name, to[1].name)
  elseif #to == 1 then
    self:line("br label %%%s", to[1].name)
  elseif #to == 2 then
    self:line("br i1 %s, label %%%s, label %%%s", self:condition(), to[1].name, to[2].name)
  else
    local cases = {}
    for index = 2, #to do
      cases[index - 1] = ("i8 %d, label %%%s"):format(index - 2, to[index].name)
    end
    local value = state[self:pick(NUMBERS)]
    self:line("switch i8 %s, label %%%s [ %s ]", value, to[1].name, table.concat(cases, " "))
  end
end

local function block_text(block)
  local lines = { block.name .. ":" }
  for _, variable in ipairs(block.phis) do
    local inputs = {}
    for index, from in ipairs(block.from) do
      inputs[index] = ("[ %s, %%%s ]"):format(from.state[variable], from.name)
    end
    local type, list = TYPES[variable] or "i8", table.concat(inputs, ", ")
    lines[#lines + 1] = ("  %%%s.%s = phi %s %s"):format(variable, block.name, type, list)
  end
  return table.concat(lines, "\n") .. "\n" .. table.concat(block.lines, "\n") .. "\n"
end

local function list_of(count, make, ...)
  local list = {}
  for index = 1, count do
    list[index] = make(...)
  end
  return list
end

-- Returns a module with the function @f, and lists of arguments for it.
return function(seed, run_count)
  local g = setmetatable({ state = seed * 0x9E3779B97F4A7C15, count = 0, slot = 0 }, Generator)
  g.flag_chance = g:pick { 0, 10, 25, 40 }
  g.addresses = list_of(g:number(4), g.address, g)
  g.comparisons = list_of(g:number(3), g.comparison, g)
  local statements = list_of(2 + g:number(8), g.statement, g)
  local blocks, irreducible = g:make_blocks()
  for index, block in ipairs(blocks) do
    (index == 1 and g.begin_entry or g.begin_block)(g, block, irreducible)
    for _ = 2, g:number(6) do
      g:pick(statements)()
    end
    if g:chance(4) then
      g:line("call void @llvm.assume(i1 %s)", g:condition())
    end
    g:end_block(block)
  end
  local text = { PRELUDE, "define i8 @body(ptr noalias %out, ptr %p, ptr %q, i8 %m, i8 %n, " }
  text[#text + 1] = "i1 %flag) {\n"
  for _, block in ipairs(blocks) do
    text[#text + 1] = block_text(block)
  end
  -- %q overlaps %p, at a distance that each run chooses.
  text[#text + 1] = [[}
define i8 @f(ptr %out, ptr %p, i8 %distance, i8 %m, i8 %n, i1 %flag) {
  %q = getelementptr i8, ptr %p, i8 %distance
  %r = call i8 @body(ptr %out, ptr %p, ptr %q, i8 %m, i8 %n, i1 %flag)
  ret i8 %r
}
]]
  local runs = list_of(run_count, function()
    local out, data = list_of(SLOTS, math.abs, 99), list_of(16, g.pick, g, CONSTANTS)
    out.type, data.type = "i8", "i8"
    local n = g:chance(5) and "poison" or g:pick(CONSTANTS)
    return { out, data, g:number(4) - 1, g:pick(CONSTANTS), n, g:chance(50) }
  end)
  return table.concat(text), runs
end
