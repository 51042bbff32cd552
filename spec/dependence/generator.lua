-- Random loop nests as IR, with narrow subscripts that wrap and pointers that may alias.

local Writer = {}
Writer.__index = Writer

local HEAD = [[
@g = global [8192 x i8] zeroinitializer
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
define void @nest(ptr %a, ptr %b, i8 %n, i8 %m, i8 %k, i32 %w) {
entry:
  %middle = getelementptr inbounds i8, ptr @g, i64 4096]]

function Writer:pick(choices)
  return choices[self.random(#choices)]
end

function Writer:chance(percent)
  return self.random(100) <= percent
end

function Writer:name(stem)
  self.count = self.count + 1
  return stem .. self.count
end

function Writer:line(format, ...)
  self.lines[#self.lines + 1] = "  " .. format:format(...)
  return #self.lines
end

function Writer:emit(format, ...)
  local name = self:name "%v"
  self:line("%s = " .. format, name, ...)
  return name
end

function Writer:start(block)
  self.lines[#self.lines + 1], self.block = block .. ":", block
end

function Writer:resized(value, width)
  if value.width == width then
    return value.name
  end
  local cast = value.width > width and "trunc" or self:pick { "sext", "zext" }
  return self:emit("%s i%d %s to i%d", cast, value.width, value.name, width)
end

function Writer:parameter(width)
  return self:resized({ name = self:pick { "%n", "%n", "%m", "%k" }, width = 8 }, width)
end

function Writer:flags(width)
  return width < 8 and "" or self:pick { "", "", "nsw ", "nsw ", "nuw " }
end

function Writer:counter(width)
  local counters = self.counters
  return self:resized(self:chance(60) and counters[#counters] or self:pick(counters), width)
end

function Writer:term(width, depth)
  if depth == 0 then
    return self:chance(85) and self:counter(width) or self:parameter(width)
  end
  local kind, inner = self.random(20), self:term(width, self.random(0, depth - 1))
  local function binary(opcode, other, flags)
    return self:emit("%s %si%d %s, %s", opcode, flags or self:flags(width), width, inner, other)
  end
  if kind <= 6 then
    return binary(self:pick { "add", "add", "sub" }, self.random(3))
  elseif kind <= 11 then
    return binary(self:pick { "add", "add", "sub" }, self:term(width, depth - 1))
  elseif kind <= 13 then
    return binary("mul", self:pick { 2, 3, -1 })
  elseif kind <= 16 then
    inner = binary("mul", self:chance(85) and self:parameter(width) or self:counter(width))
    return self:chance(70) and binary("add", self:counter(width)) or inner
  elseif kind <= 18 then
    return binary(self:pick { "udiv", "urem", "and", "sdiv", "srem" }, self:pick { 2, 3 }, "")
  elseif kind == 19 then
    local test = self:emit("icmp slt i%d %s, 2", width, self:counter(width))
    return self:emit(
      "select i1 %s, i%d %s, i%d %s",
      test,
      width,
      inner,
      width,
      self:parameter(width)
    )
  end
  return self:resized({ name = self:emit("load i8, ptr %s", self:address(0)), width = 8 }, width)
end

function Writer:address(depth)
  local base = self:chance(50) and self.base or self:pick(self.pointers)
  if self.recent and self:chance(30) then
    return self:emit("getelementptr i8, ptr %s, i64 %d", self.recent, self:pick { 0, 1, 2, 4, 8 })
  end
  local width = self:pick { 3, 4, 8, 8, 32, 32, 64 }
  local index = self:resized({ name = self:term(width, depth), width = width }, 64)
  if self:chance(12) then
    index = self:emit("add nsw i64 %s, %s", index, self:emit "sext i32 %%w to i64")
  end
  local bounds, element = self:pick { "inbounds ", "inbounds ", "" }, self:pick { 8, 16, 16, 32 }
  self.recent = self:emit("getelementptr %si%d, ptr %s, i64 %s", bounds, element, base, index)
  return self.recent
end

function Writer:access()
  local kind, type = self.random(20), self:pick { "i8", "i8", "i16", "i16", "i32" }
  if kind <= 8 then
    self:emit("load %s, ptr %s, align 1", type, self:address(2))
  elseif kind <= 18 then
    self:line("store %s 1, ptr %s, align 1", type, self:address(2))
  else
    local length = self:chance(50) and self.random(0, 5) or self:emit "zext i8 %%m to i64"
    local rest = kind == 19 and "i8 0" or "ptr " .. self:address(1)
    local callee = kind == 19 and "memset.p0" or "memmove.p0.p0"
    self:line(
      "call void @llvm.%s.i64(ptr %s, %s, i64 %s, i1 false)",
      callee,
      self:address(2),
      rest,
      length
    )
  end
end

function Writer:branch(levels, exit)
  local inside, after, width = self:name "then", self:name "after", self:pick { 4, 8, 32 }
  local comparison, recent = self:pick { "slt", "ult", "sge", "eq", "ne" }, self.recent
  local other = self:chance(50) and self:parameter(width) or self.random(0, 3)
  local test =
    self:emit("icmp %s i%d %s, %s", comparison, width, self:term(width, self.random(0, 1)), other)
  self:line("br i1 %s, label %%%s, label %%%s", test, inside, after)
  self:start(inside)
  self:body(levels, exit, 1)
  self:line("br label %%%s", self:chance(25) and exit or after)
  self:start(after)
  self.recent = recent
end

function Writer:body(levels, exit, count)
  for _ = 1, count do
    if self:chance(12) then
      self:branch(levels, exit)
    elseif levels > 0 then
      self:loop(levels - 1)
      levels = self:chance(25) and 1 or 0
    else
      self:access()
    end
  end
end

function Writer:loop(levels)
  local width, step = self:pick { 8, 32, 32, 64 }, self:pick { 1, 1, 1, 1, 1, 2, 3, -1 }
  local function limit(constant)
    return self.counters[1] and self:chance(20) and self:counter(width)
      or constant
      or self:parameter(width)
  end
  local low, high = limit(self.random(0, 1)), limit(self:chance(30) and self.random(2, 18))
  local comparison = step < 0 and self:pick { "sgt", "sge", "ugt" }
    or self:pick { "slt", "slt", "ult", "sle", "ule", step == 1 and "ne" or "slt" }
  local first, last = step < 0 and high or low, step < 0 and low or high
  local header, exit, counter, next =
    self:name "loop", self:name "exit", self:name "%i", self:name "%next"
  local is_rotated, before, recent = self:chance(40), self.block, self.recent
  local function test(value, target)
    local holds = self:emit("icmp %s i%d %s, %s", comparison, width, value, last)
    self:line("br i1 %s, label %%%s, label %%%s", holds, target, exit)
  end
  if is_rotated and self:chance(80) then
    test(first, header)
  else
    self:line("br label %%%s", header)
  end
  self:start(header)
  local cursor, origin = self:chance(15) and self:name "%p", self:pick(self.pointers)
  local phi, cursor_phi = self:line "", cursor and self:line ""
  self.counters[#self.counters + 1], self.pointers[#self.pointers + 1] =
    { name = counter, width = width }, cursor or nil
  if not is_rotated then
    test(counter, header .. ".body")
    self:start(header .. ".body")
  end
  self:body(levels, exit, levels > 0 and self:pick { 1, 1, 2 } or self.random(3))
  self:line(
    "%s = add %si%d %s, %d",
    next,
    step < 0 and self:pick { "", "nsw " } or self:flags(width),
    width,
    counter,
    step
  )
  self.lines[phi] = ("  %s = phi i%d [ %s, %%%s ], [ %s, %%%s ]"):format(
    counter,
    width,
    first,
    before,
    next,
    self.block
  )
  if cursor then
    local moved = self:emit(
      "getelementptr %si8, ptr %s, i64 %d",
      self:pick { "", "inbounds " },
      cursor,
      self:pick { 1, 2, 4, -1 }
    )
    self.lines[cursor_phi] = ("  %s = phi ptr [ %s, %%%s ], [ %s, %%%s ]"):format(
      cursor,
      origin,
      before,
      moved,
      self.block
    )
    table.remove(self.pointers)
  end
  if is_rotated then
    test(next, header)
  else
    self:line("br label %%%s", header)
  end
  table.remove(self.counters)
  self:start(exit)
  self.recent = recent
end

---The text of a module with the function `@nest`.
return function(seed)
  local state = seed * 0x9E3779B97F4A7C15
  local function random(low, high)
    state = state * 6364136223846793005 + 1442695040888963407
    low, high = high and low or 1, high or low
    return low + (state >> 33) % (high - low + 1)
  end
  local self = { random = random, lines = { HEAD }, count = 0, counters = {}, block = "entry" }
  self.pointers = { "%a", "%b", "%middle", "%middle" }
  setmetatable(self, Writer).base = self:pick(self.pointers)
  for _ = 1, self:chance(15) and 2 or 1 do
    self:loop(self:pick { 0, 0, 0, 1, 1, 1, 1, 2 })
  end
  self:line "ret void\n}\n"
  return table.concat(self.lines, "\n")
end
