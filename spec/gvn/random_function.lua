-- Seeded random functions that are rich in redundancy: a few variables, statements that are
-- repeated with other flags, and any shape of control flow. What they compute goes to `%out`.

local SLOTS = 24
local NUMBERS, TRUTHS, POINTERS = { "a", "b", "c", "d" }, { "s", "t" }, { "x", "y" }
local VARIABLES = { "a", "b", "c", "d", "s", "t", "x", "y", "fuel" }
local TYPES = { s = "i1", t = "i1", x = "ptr", y = "ptr" }
local CONSTANTS = { 0, 0, 0, 1, 1, 1, -1, -1, 2, 3, 7, 127, -128 }
local COMPARISONS =
  { "eq", "eq", "eq", "ne", "ne", "ult", "ule", "ugt", "slt", "sle", "sgt", "sge" }
local WRAPS = { "nsw", "nuw" }
-- stylua: ignore
local BINARY = {
  { "add", WRAPS }, { "add", WRAPS }, { "add", WRAPS }, { "sub", WRAPS }, { "sub", WRAPS },
  { "mul", WRAPS }, { "and" }, { "or", { "disjoint" } }, { "xor" },
}

local PRELUDE = [[
@g = global [8 x i8] c"\01\00\02\00\03\00\04\7F"
@table = constant [4 x i8] c"\00\01\01\05"
declare void @llvm.assume(i1)
declare i8 @llvm.umax.i8(i8, i8)
declare void @llvm.memset.p0.i64(ptr captures(none), i8, i64, i1)
define i8 @peek(ptr %p) memory(read) nounwind willreturn {
  %v = load i8, ptr %p
  ret i8 %v
}
define void @poke(ptr captures(none) %p) memory(argmem: readwrite) {
  %v = load i8, ptr %p
  %w = add i8 %v, 1
  store i8 %w, ptr %p
  ret void
}
define void @bump() {
  call void @poke(ptr @g)
  ret void
}
!0 = !{i8 0, i8 4}
]]

local Generator = {}
Generator.__index = Generator

-- From 1 to `count`.
function Generator:number(count)
  self.state = self.state * 6364136223846793005 + 1442695040888963407
  return (self.state >> 33) % count + 1
end

function Generator:chance(percent)
  return self:number(100) <= percent
end

function Generator:pick(list)
  return list[self:number(#list)]
end

function Generator:line(format, ...)
  table.insert(self.block.lines, "  " .. format:format(...))
end

function Generator:emit(format, ...)
  self.count = self.count + 1
  local name = "%v" .. self.count
  self:line("%s = %s", name, format:format(...))
  return name
end

function Generator:flag(flags)
  return flags and self:chance(self.flag_chance) and self:pick(flags) .. " " or ""
end

-- A variable or a constant, as a function that gives its present operand.
function Generator:source()
  local choice = self:chance(65) and self:pick(NUMBERS) or self:pick(CONSTANTS)
  return function()
    return self.block.state[choice] or choice
  end
end

function Generator:address()
  local base = self:pick { "x", "x", "y", "%p", "%q", "%own", "@g" }
  local offset = self:pick { 0, 0, 0, 1, 1, 2, self:source() }
  return function()
    local index = type(offset) == "function" and self:emit("and i8 %s, 1", offset()) or offset
    local pointer = self.block.state[base] or base
    if index == 0 and self:chance(80) then
      return pointer
    end
    return self:emit("getelementptr %si8, ptr %s, i8 %s", self:flag { "inbounds" }, pointer, index)
  end
end

-- Each kind chooses its operands once, and gives a statement that can be emitted again and again.
local KINDS = {}

local function kind(weight, targets, make)
  for _ = 1, weight do
    KINDS[#KINDS + 1] = { targets = targets, make = make }
  end
end

function Generator:binary(operation, left, right)
  return self:emit("%s %si8 %s, %s", operation[1], self:flag(operation[2]), left, right)
end

kind(10, NUMBERS, function(g, a, b)
  local operation = g:pick(BINARY)
  return function()
    return g:binary(operation, a(), b())
  end
end)

kind(5, NUMBERS, function(g, a, b)
  local inner, outer, c = g:pick(BINARY), g:pick(BINARY), g:pick { a, b, g:source() }
  return function()
    return g:binary(outer, g:binary(inner, a(), b()), c())
  end
end)

kind(2, NUMBERS, function(g, a)
  local operation = g:pick { { "shl", WRAPS }, { "lshr", { "exact" } }, { "sdiv" }, { "urem" } }
  local amount = g:number(3)
  return function()
    return g:binary(operation, a(), amount)
  end
end)

kind(4, NUMBERS, function(_, a)
  return a
end)

kind(4, nil, function(g)
  local counter, step = g:pick(NUMBERS), g:pick { 1, 1, -1 }
  return function()
    g.block.state[counter] = g:binary(BINARY[1], g.block.state[counter], step)
  end
end)

kind(3, NUMBERS, function(g, a, b)
  local truth, form = g:pick(TRUTHS), g:number(7)
  return function()
    local condition = g.block.state[truth]
    if form <= 2 then
      return g:emit("select i1 %s, i8 %s, i8 %s", condition, a(), b())
    elseif form == 3 then
      return g:emit("zext i1 %s to i8", condition)
    elseif form == 4 then
      -- Two runs need not make the same choice for poison, so the choice must not show.
      local frozen = g:emit("freeze i8 %s", a())
      return g:emit("or i8 %s, %s", frozen, a())
    elseif form == 5 then
      local range = g:flag { "range(i8 0, 9)" }
      return g:emit("call %si8 @llvm.umax.i8(i8 %s, i8 %s)", range, a(), b())
    elseif form == 6 then
      local wide = g:emit("zext %si8 %s to i16", g:flag { "nneg" }, a())
      return g:emit("trunc %si16 %s to i8", g:flag(WRAPS), wide)
    end
    local index = g:emit("and i8 %s, 3", a())
    return g:emit("load i8, ptr %s", g:emit("getelementptr i8, ptr @table, i8 %s", index))
  end
end)

function Generator:comparison()
  local comparison, a, b = self:pick(COMPARISONS), self:source(), self:source()
  local pointers = self:chance(8)
  return function()
    local chosen = self:chance(70) and comparison or self:pick(COMPARISONS)
    if pointers then
      return self:emit("icmp eq ptr %s, %s", self.block.state.x, self.block.state.y)
    end
    return self:emit("icmp %s%s i8 %s, %s", self:flag { "samesign" }, chosen, a(), b())
  end
end

kind(5, TRUTHS, function(g)
  return g:pick(g.comparisons)
end)

kind(2, TRUTHS, function(g)
  -- stylua: ignore
  local format = g:pick {
    "and i1 %s, %s", "or i1 %s, %s", "xor i1 %s, true", "select i1 %s, i1 %s, i1 false",
    "select i1 %s, i1 true, i1 %s",
  }
  return function()
    return g:emit(format, g.block.state.s, g.block.state.t)
  end
end)

kind(6, NUMBERS, function(g)
  local address, form = g:pick(g.addresses), g:number(8)
  return function()
    if form == 1 then
      return g:emit("call i8 @peek(ptr %s)", address())
    elseif form == 2 then
      local wide = g:emit("load i16, ptr %s, align 1", address())
      return g:emit("trunc i16 %s to i8", g:emit("lshr i16 %s, 8", wide))
    end
    return g:emit("load i8, ptr %s%s", address(), g:chance(g.flag_chance) and ", !range !0" or "")
  end
end)

kind(4, nil, function(g, a)
  local address, form = g:pick(g.addresses), g:number(10)
  return function()
    if form == 1 then
      g:line("call void @poke(ptr %s)", address())
    elseif form == 2 then
      g:line "call void @bump()"
    elseif form == 3 then
      g:line("call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 2, i1 false)", address())
    elseif form == 4 then
      g:line("store i16 515, ptr %s, align 1", address())
    else
      g:line("store i8 %s, ptr %s", a(), address())
    end
  end
end)

kind(1, POINTERS, function(g)
  return g:pick(g.addresses)
end)

function Generator:statement()
  local chosen = self:pick(KINDS)
  local emit = chosen.make(self, self:source(), self:source())
  local usual = chosen.targets and self:pick(chosen.targets)
  return function()
    local result = emit()
    if usual and self:chance(40) then
      self:observe(result, TYPES[usual])
    end
    if usual and self:chance(70) then
      self.block.state[self:chance(50) and usual or self:pick(chosen.targets)] = result
    end
  end
end

function Generator:observe(value, type)
  if type == "ptr" then
    return
  end
  value = type and self:emit("zext i1 %s to i8", value) or value
  self.slot = self.slot % SLOTS + 1
  local place = self:emit("getelementptr i8, ptr %%out, i64 %d", self.slot - 1)
  self:line("store i8 %s, ptr %s", value, place)
end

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
