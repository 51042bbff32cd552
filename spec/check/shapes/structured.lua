-- Writes an idiom as a compiler would: tested at its top, or at its bottom and perhaps before it,
-- with its variables in registers or in memory. It may get more exits, and loops inside it.
--
-- A variable is { value } in a register, or { address } in memory; see memory.lua.

local idioms = require "spec.check.shapes.idioms"
local skipped = require "spec.check.shapes.skipped"
local terms = require "spec.check.shapes.terms"
local values = require "spec.check.shapes.values"

local Writer, joined, type_of = values.Writer, values.joined, values.type_of

local DEEPEST = 3
-- The variable e counts the iterations, and d is an argument that nothing else reads.
local OTHER_EXITS = { "ne e d", "ne e d", "ne e d", "ult e d", "slt e a", "ne k b", "ne ? 0" }

local function term(self, loop, text)
  return terms.read(self, text:gmatch "%S+", loop.flags)
end

local function write(self, loop, written, names)
  return terms.write(self, written, function(letter)
    local variable = names and names[letter] or loop.names[letter]
    return variable and self:fetch(variable)
  end)
end

local function is_pointer(variable)
  return variable.value and variable.value.width == values.POINTER
end

local function declare(self, loop, text)
  local words, variable = text:gmatch "%S+", self:variable()
  local name, start = words(), terms.read(self, words, loop.flags)
  self:assign(variable, write(self, loop, start))
  loop.updates[#loop.updates + 1] = { variable, terms.read(self, words, loop.flags) }
  loop.own[#loop.own + 1], loop.letters[#loop.letters + 1] = variable, name
end

-- An edge is a block, with the values that the loop's registers have at its end.
local function edge(self, loop, edges)
  local state = { block = self.block }
  for _, variable in ipairs(loop.registers) do
    state[variable] = variable.value
  end
  edges[#edges + 1] = state
end

local function phi_line(name, variable, edges)
  local entries = {}
  for index, state in ipairs(edges) do
    entries[index] = ("[ %s, %%%s ]"):format(state[variable].name, state.block)
  end
  return ("  %s = phi %s %s"):format(name, type_of(variable.value), table.concat(entries, ", "))
end

local function branch(self, loop, test, onward, names)
  local condition = write(self, loop, test, names)
  self:line("br i1 %s, label %%%s, label %%%s", condition.name, onward, loop.done)
  edge(self, loop, loop.exits)
end

local function go_on_if(self, loop, test)
  local onward = self:fresh "on"
  branch(self, loop, test, onward)
  self:label(onward)
end

local function other_exit(self, loop, percent)
  if loop.names.e and self:chance(percent) then
    loop.names.d = { value = self:spare_argument() }
    go_on_if(self, loop, term(self, loop, self:pick(OTHER_EXITS)))
  end
end

-- The values a, b and c, which in memory are read again at each use.
local function invariants(self, bounds)
  local names = {}
  for _, name in ipairs { "a", "b", "c" } do
    local value = self:chance(25) and self:constant(self.width)
      or self:resize(
        self:chance(15) and self:diamond(bounds, bounds) or self:pick(bounds),
        self.width
      )
    names[name] = self:variable(true)
    if not (names[name].has_contents and self:chance(60)) then
      self:assign(names[name], value)
    end
    while self:chance(7) do
      self:leave_or_go_on({ value }, bounds, "return")
    end
  end
  return names
end

-- An inner loop may update the variables of the one around it, which then flow through both.
local function inherit(self, loop, outer)
  loop.names = { a = outer.names.a, b = outer.names.b, c = outer.names.c, o = self:pick(outer.own) }
  loop.names.o = is_pointer(loop.names.o) and outer.own[1] or loop.names.o
  for index, variable in ipairs(outer.carried) do
    if self:chance(index == 1 and 5 or 60) then
      local update = term(
        self,
        loop,
        self:pick(is_pointer(variable) and idioms.POINTER_UPDATES or idioms.UPDATES)
      )
      loop.updates[#loop.updates + 1] = { variable, update, { x = variable } }
      loop.inherited[#loop.inherited + 1] = variable
    end
  end
end

local CONNECTIVES = { "both", "either", "andthen", "orelse", "orelse" }

-- Another idiom's variables get capital letters.
local function renamed(text)
  return (text:gsub("%f[%w.][f-z]%f[^%w.]", string.upper))
end

local function connected(self, one, other)
  local parts = self:chance(50) and { one, other } or { other, one }
  return self:pick(CONNECTIVES) .. " " .. table.concat(parts, " ")
end

-- Two idioms in one loop, whose tests are joined, perhaps with a test of a plain counter.
local function compound(self, variables, test)
  local more, other = renamed(self:pick(idioms.LOOPS)):match "(.*) ; (.*)"
  test = connected(self, test, other)
  if self:chance(50) then
    more = more .. " , w 0 add w 1"
    test = connected(self, test, self:pick { "ult w 3", "slt w c", "ne w 5", "ugt w 1" })
  end
  return variables .. " , " .. more, test
end

local function choose_idiom(self, loop, bounds, depth, outer)
  loop.nests = depth < DEEPEST and self:chance((self.shape.nests or 12) // depth ^ 2)
  local list = outer and self:chance(75) and idioms.INNER
    or loop.nests and self:chance(65) and idioms.OUTER
    or self.shape.exits and self:chance(40) and idioms.GROWING
    or idioms.LOOPS
  if outer then
    inherit(self, loop, outer)
  else
    loop.names = invariants(self, bounds)
  end
  local variables, test = self:pick(list):match "(.*) ; (.*)"
  if self.shape.compound then
    variables, test = compound(self, variables, test)
  end
  variables = variables .. (loop.nests and self:pick { "", " , t 0 t", " , t b add t 1" } or "")
  variables = variables .. (self:chance(self.shape.exits or 12) and " , e 0 add e 1" or "")
  return variables, test
end

local function choose_skipping(self, loop, bounds, _, outer)
  if not outer then
    loop.nests, loop.names = true, invariants(self, bounds)
    return skipped.outer(self)
  end
  loop.names = { d = { value = self:spare_argument() } }
  for name in ("abcor"):gmatch "." do
    loop.names[name] = outer.names[name]
  end
  local variables, test, earlier = skipped.inner(self)
  loop.earlier_test = earlier and term(self, loop, earlier)
  return variables, test
end

local function open(self, bounds, depth, outer)
  local loop = { updates = {}, own = {}, inherited = {}, letters = {}, exits = {}, entries = {} }
  loop.header, loop.done = self:fresh "loop", self:fresh "done"
  loop.flags = outer and self:chance(80) and outer.flags
    or self:pick { "", "nsw ", "nuw ", "nsw ", "nuw " }
  local choose = self.shape.skips and choose_skipping or choose_idiom
  local variables, test = choose(self, loop, bounds, depth, outer)
  if self.first and self:chance(60) then
    loop.names.p, variables =
      { value = self.first }, variables .. self:pick { " , q p q", " , q p step q 1" }
  end
  for text in variables:gmatch "[^,]+" do
    declare(self, loop, text)
  end
  for index, name in ipairs(loop.letters) do
    loop.names[name] = loop.own[index]
  end
  loop.names.k, loop.test = loop.own[1], term(self, loop, test)
  loop.carried, loop.registers = joined(loop.own, loop.inherited), {}
  for _, variable in ipairs(loop.carried) do
    loop.registers[#loop.registers + 1] = not variable.address and variable or nil
  end
  return loop
end

-- The next values, computed again with other flags for the test alone.
local function twin_steps(self, loop)
  local names, flags = {}, self:pick { "", "", "nsw ", "nuw " }
  for index, name in ipairs(loop.letters) do
    local update = terms.with_flags(loop.updates[#loop.inherited + index][2], flags)
    names[name] = { value = write(self, loop, update) }
  end
  return names
end

-- Returns what a test at the bottom reads, if that is not the variables.
local function body(self, loop, bounds, depth)
  local varying = {}
  for index, variable in ipairs(loop.own) do
    varying[index] = self:fetch(variable)
  end
  other_exit(self, loop, 80)
  self:statements(varying, bounds, self:pick { 0, 0, 0, 1, 2 })
  self:disturb(varying, bounds)
  if loop.nests and self:chance(15) then
    self:loop(joined(bounds, varying, varying), DEEPEST)
  elseif loop.nests then
    repeat
      self:idiom(joined(bounds, varying), depth + 1, nil, loop)
    until not self:chance(10)
  end
  local steps, tested = {}, self:chance(self.shape.exits or 5) and twin_steps(self, loop) or nil
  for index, update in ipairs(loop.updates) do
    steps[index] = write(self, loop, update[2], update[3])
  end
  for index, update in ipairs(loop.updates) do
    self:assign(update[1], steps[index])
  end
  other_exit(self, loop, 25)
  return tested
end

local function join_exits(self, loop)
  self:label(loop.done)
  local closes = #loop.exits > 1 or self:chance(30)
  for _, variable in ipairs(loop.registers) do
    variable.value = loop.exits[1][variable]
    if closes then
      variable.value = { name = "%" .. self:fresh "v", width = variable.value.width }
      table.insert(self.lines, phi_line(variable.value.name, variable, loop.exits))
    end
  end
end

-- Returns the values of its variables after it.
function Writer:idiom(bounds, depth, _, outer)
  local loop, phis = open(self, bounds, depth or 1, outer), {}
  local form = self:pick { "top", "rotated", "bottom" }
  if form == "rotated" and not loop.earlier_test then
    go_on_if(self, loop, loop.test)
  end
  self:line("br label %%%s", loop.header)
  edge(self, loop, loop.entries)
  self:label(loop.header)
  local top = #self.lines
  for index, variable in ipairs(loop.registers) do
    variable.value = { name = "%" .. self:fresh "i", width = variable.value.width }
    phis[index] = variable.value.name
  end
  if loop.earlier_test then
    go_on_if(self, loop, loop.earlier_test)
  end
  if form == "top" then
    go_on_if(self, loop, loop.test)
  end
  local tested = body(self, loop, bounds, depth or 1)
  if form == "top" then
    self:line("br label %%%s", loop.header)
  else
    branch(self, loop, loop.test, loop.header, tested)
  end
  edge(self, loop, loop.entries)
  for index, variable in ipairs(loop.registers) do
    table.insert(self.lines, top + index, phi_line(phis[index], variable, loop.entries))
  end
  join_exits(self, loop)
  self.loops = self.loops + 1
  local after = {}
  for index, variable in ipairs(loop.own) do
    after[index] = self:fetch(variable)
  end
  return after
end
