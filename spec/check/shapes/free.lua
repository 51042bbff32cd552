-- Loops of any form: random statements, steps and tests, with switches and several latches.

local values = require "spec.check.shapes.values"

local Writer, POINTER, WRAP_FLAGS = values.Writer, values.POINTER, values.WRAP_FLAGS
local joined, literal, type_of, typed = values.joined, values.literal, values.type_of, values.typed

local WIDTHS = values.WIDTHS
local STEPS = { 1, 1, 1, 1, -1, -1, -1, 2, 2, 3, 4, -2, -3, -4, 8 }
local TABLE = [[@table = constant [12 x i8] c"\03\01\04\01\05\09\02\06\FF\80\00\07"]]

-- Ends the block with a branch or a switch to `away`, or else to `onward`. Returns how many edges
-- lead to each.
function Writer:fork(subjects, bounds, onward, away)
  if self:chance(8) then
    local subject, swapped = self:integer(subjects), self:chance(20)
    local default, target = swapped and away or onward, swapped and onward or away
    local first = self.draw(9) - 3
    local cases, count = "", subject.width > 1 and self.draw(2) or 1
    for index = 0, count - 1 do
      cases = ("%s %s, label %%%s"):format(
        cases,
        typed(literal(subject.width, first + index)),
        target
      )
    end
    self:line("switch %s, label %%%s [%s ]", typed(subject), default, cases)
    return swapped and count or 1, swapped and 1 or count
  end
  local condition = self:condition(subjects, bounds)
  if self:chance(20) then
    onward, away = away, onward
  end
  self:line("br %s, label %%%s, label %%%s", typed(condition), onward, away)
  return 1, 1
end

function Writer:leave_or_go_on(subjects, bounds, away)
  local onward = self:fresh "on"
  self:fork(subjects, bounds, onward, away)
  self:label(onward)
end

function Writer:diamond(pool, bounds)
  local a = self:pick(pool)
  local side, join = self:fresh "side", self:fresh "join"
  local _, direct = self:fork(pool, bounds, side, join)
  local entries = (", [ %s, %%%s ]"):format(a.name, self.block):rep(direct)
  self:label(side)
  local other = self:pick(pool)
  local b = other.width == a.width and self:chance(35) and other or self:derive(a, pool)
  self:line("br label %%%s", join)
  self:label(join)
  return self:emit(a.width, "phi %s [ %s, %%%s ]%s", type_of(a), b.name, side, entries)
end

function Writer:table_index(pool)
  local index = self:resize(self:pick(pool), 8)
  return self:chance(70) and self:binary("and ", index, literal(8, 7)) or index
end

function Writer:access(pool)
  local address = self.first and self:advance(self.first, self:integer(pool))
    or self:emit(
      POINTER,
      "getelementptr inbounds i8, ptr @table, %s",
      typed(self:table_index(pool))
    )
  self.declarations[TABLE] = true
  if self.first and self:chance(30) then
    self:line("store %s, %s", typed(self:operand(pool, 8)), typed(address))
    return nil
  end
  return self:emit(8, "load i8, %s", typed(address))
end

function Writer:call(pool)
  local choice = self.draw(6)
  if choice > 4 then
    self.declarations["define i8 @low(i8 %x) {\n  %bits = and i8 %x, 7\n  ret i8 %bits\n}"] = true
    return self:emit(
      8,
      "call i8 @low(%s)",
      typed(self:resize(self:derive(self:integer(pool), pool), 8))
    )
  end
  local declaration = ({
    "declare void @may_stop()",
    "declare void @returns() willreturn nounwind",
    "declare range(i8 1, 9) i8 @digit() willreturn nounwind",
    "declare void @needs(i8 noundef) willreturn nounwind",
  })[choice]
  self.declarations[declaration] = true
  if choice == 3 then
    return self:emit(8, "call i8 @digit()")
  end
  local argument = choice == 4 and "noundef " .. self:resize(self:pick(pool), 8).name
  self:line("call void %s(%s)", declaration:match "@[%w_]+", argument and "i8 " .. argument or "")
end

-- Adds a few statements, and what they define to the pool.
function Writer:statements(pool, bounds, count)
  for _ = 1, count do
    local choice, value = self.draw(20), nil
    if choice <= 12 or self.integers and choice > 14 and choice <= 18 then
      value = self:derive(self:pick(pool), joined(pool, bounds))
    elseif choice <= 14 then
      value = self:diamond(pool, bounds)
    elseif choice <= 16 then
      value = self:call(pool)
    elseif choice <= 18 then
      value = self:access(pool)
    else
      self.declarations["declare void @llvm.assume(i1)"] = true
      self:line("call void @llvm.assume(%s)", typed(self:condition(pool, bounds)))
    end
    pool[#pool + 1] = value
  end
end

function Writer:step(phi, varying, bounds)
  local choice = self.draw(20)
  if phi.width == POINTER then
    local stride = choice <= 17 and literal(64, self:pick(STEPS)) or self:integer(bounds)
    return self:advance(phi, stride)
  elseif choice <= 15 then
    local step = choice <= 11 and literal(phi.width, self:pick(STEPS))
      or self:operand(choice <= 14 and bounds or varying, phi.width)
    local flags = self:pick(WRAP_FLAGS)
    if step.name:find "^%-" and self:chance(90) then
      flags = flags:gsub("nuw ", "") -- which would nearly always make poison
    end
    return self:binary((self:chance(15) and "sub " or "add ") .. flags, phi, step)
  elseif choice <= 18 then
    local base = self:chance(40) and self:derive(phi, bounds) or phi
    return self:derive(base, self:chance(25) and varying or bounds)
  elseif choice == 19 then
    return self:diamond({ phi }, bounds)
  end
  return self:resize(self:pick(varying), phi.width)
end

function Writer:counters(bounds)
  local phis = {}
  for index = 1, self:pick { 1, 1, 1, 2, 2, 3 } do
    local phi = { name = "%" .. self:fresh "i" }
    if self.first and self:chance(50) then
      phi.width, phi.start = POINTER, self:chance(25) and self:limit(bounds) or self.first
    else
      phi.width = self:chance(15) and self:pick(WIDTHS) or self.width
      phi.start = self:operand(bounds, phi.width)
    end
    phis[index] = phi
  end
  return phis
end

-- Ends the block with a backedge, which is conditional if there is somewhere else to go.
function Writer:latch(loop, varying, bounds, away)
  local steps = {}
  for index, phi in ipairs(loop.phis) do
    steps[index] = loop.steps and self:chance(60) and loop.steps[index]
      or self:step(phi, varying, bounds)
  end
  local edges = 1
  if away then
    edges = self:fork(joined(steps, varying), bounds, loop.header, away)
  else
    self:line("br label %%%s", loop.header)
  end
  if loop.must_progress then
    self.lines[#self.lines] = self.lines[#self.lines] .. ", !llvm.loop !0"
    self.declarations['!0 = distinct !{!0, !1}\n!1 = !{!"llvm.loop.mustprogress"}'] = true
  end
  for index, phi in ipairs(loop.phis) do
    phi.entries = phi.entries .. (", [ %s, %%%s ]"):format(steps[index].name, self.block):rep(edges)
  end
  loop.steps = steps
end

-- Two counters that differ in their flags alone, around a loop that may read either. The flagged
-- one decides nothing here, so it may go on as poison while its twin has wrapped.
function Writer:twins(bounds)
  local header, done, before = self:fresh "loop", self:fresh "done", self.block
  local width, flags = self:pick { 3, 4 }, { self:pick { "nsw ", "nuw " }, "" }
  local start, step = self:operand(bounds, width), literal(width, self:pick { 1, 1, -1, 3 })
  local last = self:operand(bounds, width)
  self:line("br label %%%s", header)
  self:label(header)
  local top, outer_width, phis = #self.lines, self.width, {}
  for index = 1, 2 do
    phis[index] = { name = "%" .. self:fresh "i", width = width }
  end
  self.width = width
  self:loop(
    joined(phis, phis, { last, self:select(self:condition(bounds, bounds), phis[1], phis[2]) }),
    2
  )
  self.width = outer_width
  for index, phi in ipairs(phis) do
    local entries = ("[ %s, %%%s ], [ %s, %%%s ]"):format(
      start.name,
      before,
      self:binary("add " .. flags[index], phi, step).name,
      self.block
    )
    table.insert(self.lines, top + 1, ("  %s = phi %s %s"):format(phi.name, type_of(phi), entries))
  end
  self:line("br %s, label %%%s, label %%%s", typed(self:compare(phis[2], last, "ne")), header, done)
  self:label(done)
  self.loops = self.loops + 1
  return phis
end

-- Returns the values that may be used after the loop. `far` is the exit of an enclosing one.
function Writer:loop(bounds, depth, far)
  if self:chance(30) then
    return self:idiom(bounds)
  elseif depth == 1 and self:chance(6) then
    return self:twins(bounds)
  end
  local done, guarded = self:fresh "done", false
  local loop = { header = self:fresh "loop", must_progress = self:chance(8) }
  while self:chance(25) do
    guarded = true
    self:leave_or_go_on(bounds, bounds, self:chance(50) and "return" or done)
  end
  loop.phis = self:counters(bounds)
  self:line("br label %%%s", loop.header)
  for _, phi in ipairs(loop.phis) do
    phi.entries = ("[ %s, %%%s ]"):format(phi.start.name, self.block)
  end
  self:label(loop.header)
  local top, varying, tested = #self.lines, joined(loop.phis), self:chance(35)
  if tested then
    self:leave_or_go_on(varying, bounds, done)
  end
  self:statements(varying, bounds, self:pick { 0, 0, 1, 1, 2, 3 })
  if depth < 3 and self:chance(14) then
    varying = joined(varying, self:loop(joined(bounds, varying), depth + 1, done))
  end
  if self:chance(15) then
    local away = far and self:chance(40) and far or "return"
    self.left_early[away] = true
    self:leave_or_go_on(varying, bounds, away)
  end
  if self:chance(7) then
    local onward = self:fresh "on"
    self:latch(loop, varying, bounds, onward)
    self:label(onward)
  end
  self:latch(loop, varying, bounds, (not tested or self:chance(40)) and done or nil)
  for _, phi in ipairs(loop.phis) do
    table.insert(
      self.lines,
      top + 1,
      ("  %s = phi %s %s"):format(phi.name, type_of(phi), phi.entries)
    )
  end
  self:label(done)
  self.loops = self.loops + 1
  local all_steps = not tested and not self.left_early[done]
  return guarded and {} or all_steps and joined(loop.steps, loop.phis) or loop.phis
end
