-- The part of the generator that writes values and conditions, in straight-line code.

local Writer = {}
Writer.__index = Writer

local function words(text)
  local list = {}
  for word in text:gmatch "%S+" do
    list[#list + 1] = word:gsub("_", " "):gsub("^%-$", "")
  end
  return list
end

local COMPARISONS = words "ult ne slt eq ne ult slt ule sle ugt uge sgt sgt sge"
local WRAP_FLAGS = words "- - - nsw_ nsw_ nuw_ nuw_nsw_"
local ADDRESS_FLAGS = words "- inbounds_ inbounds_ nuw_ nusw_ inbounds_nuw_"
local OTHER_WIDTHS = { 16, 8, 4, 32, 64, 9, 2, 1, 7, 128 }
local POINTER = "ptr"

function Writer:pick(list)
  return list[self.draw(#list)]
end

function Writer:chance(percent)
  return self.draw(100) > 100 - percent
end

function Writer:fresh(stem)
  self.serial = self.serial + 1
  return stem .. self.serial
end

function Writer:line(format, ...)
  table.insert(self.lines, "  " .. format:format(...))
end

function Writer:label(name)
  table.insert(self.lines, name .. ":")
  self.block = name
end

-- A value is { name, width }, where a pointer's width is POINTER.
local function type_of(value)
  return value.width == POINTER and POINTER or "i" .. value.width
end

local function typed(value)
  return type_of(value) .. " " .. value.name
end

function Writer:emit(width, format, ...)
  local value = { name = "%" .. self:fresh "v", width = width }
  self:line("%s = " .. format, value.name, ...)
  return value
end

local function literal(width, number)
  if width < 64 then
    local half = 1 << width - 1
    number = (number + half) % (2 * half) - half
  end
  return { name = width == 1 and tostring(number ~= 0) or tostring(number), width = width }
end

-- A constant that only folding finds, so that a shift or a mask by it stays opaque at first.
function Writer:disguised(width, number)
  return self:emit(width, "add %s, 0", typed(literal(width, number)))
end

function Writer:constant(width)
  local half = 1 << math.min(width, 64) - 1
  local near = self:pick { 0, 0, 0, 0, half, false }
  if near then
    return literal(width, near + self:pick { 0, 1, -1, 2, 3, -2, 4, 7, 8, 10, -5, 16 })
  end
  return literal(width, self.draw(256) - 129)
end

function Writer:resize(value, width)
  if value.width == POINTER then
    value = self:emit(64, "ptrtoint %s to i64", typed(value))
  end
  if value.width == width then
    return value
  end
  local casts = value.width < width and { "zext", "sext" } or { "trunc" }
  if self:chance(10) then
    casts = value.width < width and { "zext nneg" } or { "trunc nuw", "trunc nsw" }
  end
  return self:emit(width, "%s %s to i%d", self:pick(casts), typed(value), width)
end

function Writer:operand(pool, width)
  return self:chance(60) and self:resize(self:pick(pool), width) or self:constant(width)
end

function Writer:integer(pool)
  local value = self:pick(pool)
  return value.width == POINTER and self:resize(value, self.width) or value
end

function Writer:binary(operation, a, b)
  return self:emit(a.width, "%s%s, %s", operation, typed(a), b.name)
end

function Writer:intrinsic(name, a, rest)
  local result = type_of(a)
  local callee = ("@llvm.%s.%s"):format(name, result)
  local signature = result .. rest:gsub("(, i%d+) [^,]+", "%1")
  self.declarations[("declare %s %s(%s)"):format(result, callee, signature)] = true
  return self:emit(a.width, "call %s %s(%s%s)", result, callee, typed(a), rest)
end

function Writer:with_overflow(operation, a, b)
  local pair = ("{ %s, i1 }"):format(type_of(a))
  local callee = ("%s @llvm.%s.with.overflow.%s"):format(pair, operation, type_of(a))
  self.declarations[("declare %s(%s, %s)"):format(callee, type_of(a), type_of(a))] = true
  local both = self:emit(0, "call %s(%s, %s)", callee, typed(a), typed(b))
  return self:emit(a.width, "extractvalue %s %s, 0", pair, both.name),
    self:emit(1, "extractvalue %s %s, 1", pair, both.name)
end

function Writer:advance(pointer, index)
  local element = self:pick { "i8", "i8", "i16", "i32", "[3 x i8]" }
  local flags = self:pick(ADDRESS_FLAGS)
  return self:emit(
    POINTER,
    "getelementptr %s%s, %s, %s",
    flags,
    element,
    typed(pointer),
    typed(index)
  )
end

function Writer:select(condition, a, b)
  return self:emit(a.width, "select %s, %s, %s", typed(condition), typed(a), typed(b))
end

function Writer:compare(a, b, comparison)
  local hint = self:chance(4) and "samesign " or ""
  return self:emit(
    1,
    "icmp %s%s %s, %s",
    hint,
    comparison or self:pick(COMPARISONS),
    typed(a),
    b.name
  )
end

-- Ways to compute a value of the same type from an integer `a` and others in a pool.
local DERIVATIONS = {}

local function derivation(weight, derive)
  for _ = 1, weight do
    DERIVATIONS[#DERIVATIONS + 1] = derive
  end
end

derivation(9, function(self, a, pool)
  local operation = self:pick { "add ", "sub ", "mul ", "add " } .. self:pick(WRAP_FLAGS)
  local b = self:operand(pool, a.width)
  if self:chance(20) then
    a, b = b, a
  end
  return self:binary(operation, a, b)
end)

derivation(3, function(self, a, pool)
  local operation = self:pick { "lshr ", "shl ", "ashr ", "shl " }
  local flags = operation == "shl " and self:pick(WRAP_FLAGS) or self:chance(15) and "exact " or ""
  local amount = self:chance(12) and self:operand(pool, a.width)
    or literal(a.width, self:pick { 1, 1, 2, 3, a.width - 1 } % a.width)
  return self:binary(operation .. flags, a, amount)
end)

derivation(3, function(self, a, pool)
  local operation = self:pick(words "udiv_ urem_ udiv_ urem_ sdiv_ srem_ udiv_exact_ sdiv_exact_")
  local divisor = self:chance(25) and self:operand(pool, a.width)
    or literal(a.width, self:pick { 2, 3, 4, 5, 6, 10, -1, -3 })
  return self:binary(operation, a, divisor)
end)

derivation(3, function(self, a, pool)
  local mask = self:chance(25) and self:operand(pool, a.width)
    or literal(a.width, self:pick { 1, 3, 15, -2, -4, -1, 6, 1 << a.width - 1 })
  return self:binary(self:pick(words "and_ or_ xor_ and_ or_disjoint_"), a, mask)
end)

derivation(3, function(self, a, pool)
  local name = self:pick(words "umin umax smin smax umin smax usub.sat uadd.sat sadd.sat ssub.sat")
  return self:intrinsic(name, a, ", " .. typed(self:operand(pool, a.width)))
end)

derivation(1, function(self, a)
  local name = self:pick(words "abs ctpop ctlz cttz")
  return self:intrinsic(name, a, name == "ctpop" and "" or self:pick { ", i1 false", ", i1 true" })
end)

derivation(3, function(self, a, pool)
  local b = self:operand(pool, a.width)
  local condition = self:compare(a, b)
  local first = self:chance(30) and self:derive(a, pool) or a
  local second = self:chance(35) and self:operand(pool, a.width) or b
  if self:chance(40) then
    first, second = second, first
  end
  return self:select(condition, first, second)
end)

derivation(3, function(self, a, pool)
  local other = self:resize(a, self:pick(OTHER_WIDTHS))
  return self:resize(self:chance(70) and self:derive(other, pool) or other, a.width)
end)

derivation(1, function(self, a, pool)
  local choice = self.draw(4)
  if choice == 1 then
    return self:emit(a.width, "freeze %s", typed(a))
  elseif choice == 2 then
    return self:binary("and ", a, self:binary("add ", a, literal(a.width, -1)))
  elseif choice == 3 then
    return self:binary("mul " .. self:pick(WRAP_FLAGS), a, a)
  end
  local operation = self:pick(words "uadd sadd usub ssub umul smul")
  return (self:with_overflow(operation, a, self:operand(pool, a.width)))
end)

function Writer:derive(a, pool)
  if a.width == POINTER then
    return self:advance(a, self:operand(pool, self:pick { self.width, 64 }))
  end
  return self:pick(DERIVATIONS)(self, a, pool)
end

local function joined(...)
  local all = {}
  for _, list in ipairs { ... } do
    table.move(list, 1, #list, #all + 1, all)
  end
  return all
end

-- A value that the analysis cannot see into, and that may differ each time.
function Writer:unknown()
  if self.integers then
    return self:emit(8, "freeze i8 poison")
  elseif self:chance(50) then
    self.declarations["@variable = external global i8"] = true
    return self:emit(8, "load i8, ptr @variable")
  end
  self.declarations["declare i8 @next() willreturn nounwind"] = true
  return self:emit(8, "call i8 @next()")
end

-- What a pointer is compared with: the end that was passed in, or a place in the same object.
function Writer:limit(pool)
  if self.last and self:chance(50) then
    return self.last
  end
  return self:advance(self.first, self:operand(pool, self.width))
end

function Writer:condition(subjects, bounds)
  if self:chance(14) then
    local a, b = self:condition(subjects, bounds), self:condition(subjects, bounds)
    local form = self:pick {
      "and i1 %s, %s",
      "or i1 %s, %s",
      "select i1 %s, i1 %s, i1 false",
      "select i1 %s, i1 true, i1 %s",
      "xor i1 %s, %s",
    }
    return self:emit(1, form, a.name, b.name)
  end
  local a = self:pick(subjects)
  if a.width ~= POINTER and self:chance(6) then
    local divisor = self:pick { 2, 4, 3, 8, 6 }
    local rest = self:chance(50) and self:binary("urem ", a, literal(a.width, divisor))
      or self:binary("and ", a, literal(a.width, divisor - 1))
    return self:compare(rest, literal(a.width, self:pick { 0, 0, 1 }), self:pick { "eq", "ne" })
  elseif a.width ~= POINTER and self:chance(6) then
    return self:compare(a, self:resize(self:unknown(), a.width))
  elseif a.width == POINTER then
    return self:compare(a, self:limit(bounds))
  elseif self:chance(3) then
    local operation = self:pick(words "uadd sadd usub ssub umul smul")
    return select(2, self:with_overflow(operation, a, self:operand(bounds, a.width)))
  elseif self:chance(18) then
    a = self:resize(a, self:pick(OTHER_WIDTHS))
  elseif self:chance(10) then
    a = self:derive(a, bounds)
  end
  local b = self:chance(1) and { name = self:pick { "undef", "poison" }, width = a.width }
    or self:operand(self:chance(12) and subjects or bounds, a.width)
  b = b == a and self:constant(a.width) or b
  return self:chance(15) and self:compare(b, a) or self:compare(a, b)
end

return {
  Writer = Writer,
  POINTER = POINTER,
  WIDTHS = { 8, 8, 8, 8, 8, 4, 4, 5, 6, 3, 16, 32, 64 },
  WRAP_FLAGS = WRAP_FLAGS,
  joined = joined,
  literal = literal,
  type_of = type_of,
  typed = typed,
}
