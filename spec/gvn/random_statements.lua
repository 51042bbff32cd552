-- The statements of a random function: a few variables, and operations on them that can be emitted
-- again with other flags. `random_function.lua` adds the control flow.

local SLOTS = 24
local NUMBERS, TRUTHS, POINTERS = { "a", "b", "c", "d" }, { "s", "t" }, { "x", "y" }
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

return {
  Generator = Generator,
  PRELUDE = PRELUDE,
  SLOTS = SLOTS,
  NUMBERS = NUMBERS,
  TRUTHS = TRUTHS,
  TYPES = TYPES,
  CONSTANTS = CONSTANTS,
}
