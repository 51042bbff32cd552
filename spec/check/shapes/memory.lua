-- Variables in memory, and what may or may not change them: stores through other pointers, calls,
-- and volatile and atomic accesses. The arguments %p and %q often point into one object.

local values = require "spec.check.shapes.values"

local Writer, POINTER, literal, typed = values.Writer, values.POINTER, values.literal, values.typed

local TAGS = [[
!10 = !{!"root"}
!11 = !{!"omnipotent char", !10, i64 0}
!12 = !{!"one", !11, i64 0}
!13 = !{!"other", !11, i64 0}
!14 = !{!"pair", !12, i64 0, !12, i64 4}
!20 = !{!11, !11, i64 0}
!21 = !{!12, !12, i64 0}
!22 = !{!13, !13, i64 0}
!23 = !{!14, !12, i64 0}
!24 = !{!14, !12, i64 4}]]

local INCREMENT =
  "  %old = load i8, ptr PLACE\n  %new = add i8 %old, 1\n  store i8 %new, ptr PLACE\n"

local function writes(place)
  return (INCREMENT:gsub("PLACE", { PLACE = place }))
end

-- Each takes a pointer. The body of a weak function may be replaced, so it says nothing.
local CALLEES = {
  { "define void @bump(ptr %x) {\n" .. writes "%x" },
  { "define weak void @opaque(ptr %x) {\n" .. writes "%x" },
  { "define void @bump_global(ptr %x) {\n" .. writes "@g1", "@g1 = global i32 3" },
  { "define weak void @opaque_global(ptr %x) {\n" .. writes "@g1", "@g1 = global i32 3" },
  { "define weak void @near(ptr %x) memory(argmem: readwrite) {\n" .. writes "%x" },
  { "define void @look(ptr %x) {\n  %seen = load i8, ptr %x\n" },
  { "define void @local(ptr %x) {\n  %own = alloca i8\n  store i8 0, ptr %own\n" .. writes "%own" },
  {
    "define void @keep(ptr %x) {\n  %last = load ptr, ptr @kept\n  store ptr %x, ptr @kept\n"
      .. writes "%last",
    "@kept = global ptr @spare\n@spare = global i8 0",
  },
}

local function pointer(name)
  return { name = name, width = POINTER }
end

function Writer:pointer_parameters()
  self.places, self.has_tags = { pointer "%p", pointer "%q" }, self:chance(25)
  return self:pick { "ptr %p, ptr %q", "ptr %p, ptr %q", "ptr %p, ptr noalias %q" }
end

function Writer:alloca(type)
  local name = "%" .. self:fresh "cell"
  table.insert(self.allocas, ("  %s = alloca %s"):format(name, type))
  return pointer(name)
end

function Writer:tag()
  if not self.has_tags then
    return ""
  end
  self.declarations[TAGS] = true
  return (", !tbaa !%d"):format(self:pick { 21, 21, 22, 22, 20, 23, 24 })
end

-- A new variable. One that `has_contents` can be read before it is assigned.
function Writer:variable(is_invariant)
  local storage = self.shape.storage
  local choice = storage == "anywhere" and self.draw(8) or storage == "stack" and 4 or 1
  if choice <= 3 then
    return {}
  end
  local variable = { tag = self:tag(), has_contents = choice > 4, kind = "" }
  if choice == 4 then
    variable.address = self:alloca("i" .. self.width)
  elseif choice == 5 then
    self.globals = (self.globals or 0) + 1
    variable.address = pointer("@g" .. self.globals)
    self.declarations[("%s = global i32 3"):format(variable.address.name)] = true
  else
    self.fields = (self.fields or -1) + 1
    variable.address, variable.offset = self.places[choice == 8 and 2 or 1], 4 * self.fields
  end
  variable.kind = self:chance(5) and self:pick { "volatile ", "atomic " } or ""
  variable.is_length = is_invariant and choice > 4 and self:chance(10)
  self.places[#self.places + 1] = variable.address
  return variable
end

-- The address of a field is computed anew for each access, as a front end does.
local function place_of(self, variable)
  local address = variable.address
  if variable.offset then
    local line = "getelementptr inbounds i8, %s, i64 %d"
    address = self:emit(POINTER, line, typed(address), variable.offset)
  end
  local ordering = variable.kind == "atomic " and self:pick { " unordered", " monotonic" } or ""
  return ("%s%s, align 1%s"):format(typed(address), ordering, variable.tag)
end

function Writer:fetch(variable)
  if variable.is_length then
    self.declarations["declare i64 @strlen(ptr)"] = true
    return self:resize(self:emit(64, "call i64 @strlen(%s)", typed(variable.address)), self.width)
  end
  return not variable.address and variable.value
    or self:emit(self.width, "load %si%d, %s", variable.kind, self.width, place_of(self, variable))
end

function Writer:assign(variable, value)
  if variable.address then
    self:line("store %s%s, %s", variable.kind, typed(value), place_of(self, variable))
  end
  variable.value = value
end

local function element(self, base, varying)
  local index = self:resize(self:pick(varying), self:pick { 64, self.width })
  return self:advance(base, index)
end

-- An address that may be that of a variable, or of a part of one.
local function target(self, varying, bounds)
  local choice = self.draw(10)
  if choice <= 4 then
    return element(self, self.places[self:pick { 2, 2, 1 }], varying)
  elseif choice <= 6 then
    local offset = literal(64, self:pick { 0, 4, 1, 8, 3, 12, -1 })
    return self:emit(
      POINTER,
      "getelementptr i8, %s, %s",
      typed(self.places[self.draw(2)]),
      typed(offset)
    )
  elseif choice == 7 then
    local condition = self:condition(varying, bounds)
    return self:select(condition, self:pick(self.places), self:pick(self.places))
  end
  return self:pick(self.places)
end

local DISTURBANCES = {}

local function disturbance(weight, write)
  for _ = 1, weight do
    DISTURBANCES[#DISTURBANCES + 1] = write
  end
end

disturbance(5, function(self, varying, bounds)
  local value = self:operand(varying, self:pick { self.width, self.width, 8 })
  self:line(
    "store %s, %s, align 1%s",
    typed(value),
    typed(target(self, varying, bounds)),
    self:tag()
  )
end)

disturbance(2, function(self, varying, bounds)
  local address = typed(target(self, varying, bounds))
  varying[#varying + 1] =
    self:emit(self.width, "load i%d, %s, align 1%s", self.width, address, self:tag())
end)

disturbance(4, function(self, varying, bounds)
  local callee = self:pick(CALLEES)
  self.declarations[callee[1] .. "  ret void\n}"] = true
  self.declarations[callee[2] or ""] = true
  self:line("call void %s(%s)", callee[1]:match "@[%w_]+", typed(target(self, varying, bounds)))
end)

-- Functions without a body, for which the checker stands in.
local DECLARED = {
  "void @unknown(ptr)",
  "void @unknown_near(ptr) memory(argmem: readwrite)",
  "void @unknown_far(ptr readonly) willreturn nounwind",
  "i64 @strlen(ptr)",
  "i64 @measure(ptr) memory(argmem: read) willreturn nounwind",
}

disturbance(3, function(self, varying, bounds)
  local declaration = self:pick(DECLARED)
  local call = declaration:match "^[^(]*" .. "(%s)"
  local argument = typed(target(self, varying, bounds))
  self.declarations["declare " .. declaration] = true
  if declaration:find "^void" then
    self:line("call " .. call, argument)
  else
    varying[#varying + 1] = self:emit(64, "call " .. call, argument)
  end
end)

-- A call that only reads, whose result changes just when its argument's memory does.
disturbance(1, function(self, varying, bounds)
  local body = "(ptr %x) {\n  %seen = load i8, ptr %x\n  ret i8 %seen\n}"
  self.declarations["define i8 @peek" .. body] = true
  varying[#varying + 1] = self:emit(8, "call i8 @peek(%s)", typed(target(self, varying, bounds)))
end)

disturbance(1, function(self, varying, bounds)
  local address = typed(target(self, varying, bounds))
  local choice = self.draw(3)
  if choice == 1 then
    self:emit(8, "atomicrmw add %s, i8 1 monotonic", address)
  elseif choice == 2 then
    self.declarations["declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)"] = true
    local length = self:chance(50) and literal(8, 1) or self:operand(varying, 8)
    self:line("call void @llvm.memset.p0.i8(%s, i8 1, %s, i1 false)", address, typed(length))
  else
    self.declarations["declare void @llvm.memmove.p0.p0.i8(ptr, ptr, i8, i1)"] = true
    local source = typed(self:pick(self.places))
    self:line("call void @llvm.memmove.p0.p0.i8(%s, %s, i8 1, i1 false)", address, source)
  end
end)

-- An object of known size, which bounds a loop that walks over it.
disturbance(2, function(self, varying)
  local array = self:chance(50) and self:alloca "[24 x i8]" or pointer "@array"
  self.declarations["@array = global [24 x i8] zeroinitializer"] = true
  self:line("store i8 0, %s", typed(element(self, array, varying)))
end)

-- Adds statements that touch memory, some of them under a condition.
function Writer:disturb(varying, bounds)
  for _ = 1, self.shape.storage and self:pick { 0, 1, 1, 1, 2, 3 } or 0 do
    if self:chance(20) then
      local side, join = self:fresh "side", self:fresh "join"
      self:fork(varying, bounds, side, join)
      self:label(side)
      self:pick(DISTURBANCES)(self, values.joined(varying), bounds)
      self:line("br label %%%s", join)
      self:label(join)
    else
      self:pick(DISTURBANCES)(self, varying, bounds)
    end
  end
end
