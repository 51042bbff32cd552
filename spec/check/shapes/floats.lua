-- Loops on a floating-point counter, often near where its steps stop being exact.

local values = require "spec.check.shapes.values"

local Writer = values.Writer

local STEPS = { 1, 1, 0.25, 0.5, 2, 3, -1, -0.5, -3, 0.1, 0.375, 1 / 1024 }
local PREDICATES = { "olt", "ole", "ult", "une", "one", "ogt", "oge", "ugt", "ule", "uge", "oeq" }

-- LLVM writes both types with the bits of a double.
local function constant(type, number)
  number = type == "float" and string.unpack("f", ("f"):pack(number)) or number
  return ("0x%016X"):format(string.unpack("i8", ("d"):pack(number)))
end

function Writer:float_loop(bounds)
  local type, step = self:pick { "float", "double" }, self:pick(STEPS)
  local edge = 2.0 ^ (type == "float" and 24 or 53) * self:pick { 1, 1, -1, step, 0.5 }
  local start = self:pick { 0, 0, 1, -2.5, 10, edge, edge } - step * self:pick { 0, 0, 1, 4, 9 }
  local bound = start + step * self:pick { 8, 0, 1, 3.5, 12, 40, -2 }
  local header, latch, done, before =
    self:fresh "loop", self:fresh "on", self:fresh "done", self.block
  local x, i = "%" .. self:fresh "x", { name = "%" .. self:fresh "i", width = self.width }
  local flags = self:pick { "", "", "fast ", "nnan " }
  self:line("br label %%%s", header)
  self:label(header)
  local phi = "%s = phi %s [ %s, %%%s ], [ %snext, %%%s ]"
  self:line(phi, x, type, constant(type, start), before, x, latch)
  self:line(phi, i.name, values.type_of(i), 0, before, i.name, latch)
  local subtracts = self:chance(25)
  local addend = constant(type, subtracts and -step or step)
  self:line("%snext = %s %s%s %s, %s", x, subtracts and "fsub" or "fadd", flags, type, x, addend)
  self:line("%snext = add %s, 1", i.name, values.typed(i))
  local sides = { self:pick { x, x .. "next" }, constant(type, bound) }
  local first = self:chance(20) and 2 or 1
  local test = "fcmp %s%s %s %s, %s"
  test = self:emit(1, test, flags, self:pick(PREDICATES), type, sides[first], sides[3 - first])
  local ways = self:chance(25) and { done, latch } or { latch, done }
  self:line("br i1 %s, label %%%s, label %%%s", test.name, table.unpack(ways))
  self:label(latch)
  if self:chance(25) then
    self:line("br i1 %s, label %%%s, label %%%s", self:condition({ i }, bounds).name, header, done)
  else
    self:line("br label %%%s", header)
  end
  self:label(done)
  self.loops = self.loops + 1
  return { i }
end
