-- The loops that people write, slightly mutated. Chance alone seldom meets the shapes that have
-- rules of their own, or the guards that a compiler puts before them.

local values = require "spec.check.values"

local literal, type_of = values.literal, values.type_of

-- `variable start next`, for each variable, and then the condition to go on. Terms are in prefix
-- notation; a, b and c are any invariant values, and ? is a new unknown each time.
local IDIOMS = {
  "i 0 add i 1 ; slt i a",
  "i 0 add i 1 ; sle i a",
  "i a add i 1 ; ne i b",
  "i a add i c ; ult i b",
  "i a add i c ; sle i b",
  "i a add i c ; ne i b",
  "i a sub i 1 ; sge i 0",
  "i a sub i 4 ; uge i 4",
  "i a sub i c ; sgt i b",
  "i 0 add i 4 ; ult i and a -4",
  "i 0 add i 2 ; ne i mul a 2",
  "i 0 add i 3 ; ule add i 3 a",
  "i 0 add i 1 ; sle i ?",
  "i a sub i 1 ; ugt i ?",
  "i 0 add i 1 ; slt i smin a b",
  "i 0 add i 1 ; both slt i a ne i b",
  "i 0 add i 1 ; either ult i a ult i b",
  "i 0 add i 1 ; ult sub i a b",
  "i a add i 1 ; slt i add a b",
  "i 0 add i 1 ; slt wide i wide a",
  "i 0 add i 1 ; ult narrow i a",
  "i a add i 1 , j b sub j 1 ; ult i j",
  "i a add i 2 , j b add j 1 ; slt i j",
  "i 0 add i 1 , s 0 add s i ; slt i a",
  "i 0 add i 1 , s 0 add s i ; slt s 50",
  "i 0 add i 1 , s b add s mul i i ; ult i a",
  "i 1 add i 1 ; ule mul i i a",
  "i 1 add i 1 ; sle mul wide i wide i wide a",
  "i 2 add i 1 ; ule i udiv a i",
  "x 1 shl x 1 ; ult x a",
  "x b mul x 3 ; slt x a",
  "x b shl x 2 ; ne x 0",
  "x a lshr x 1 , n 0 add n 1 ; ne x 0",
  "x a ashr x 1 ; sgt x b",
  "x a udiv x 10 , n 1 add n 1 ; uge x 10",
  "x a sdiv x 2 ; ne x 0",
  "x a lshr add x 1 1 ; ugt x 1",
  "x a sub x lshr x 1 ; sgt x 1",
  "x b add shl x 2 x ; ult x a",
  "x a add or add x 8 3 1 ; ult x b",
  "x a add if slt ? 0 add x 3 add x 5 1 ; ult x b",
  "i 0 add i 1 , x 1 add x and ? 1 ; ult i 4",
  "i 0 add i 1 , j 0 add j 1 ; ne j a",
  "x a lshr x 1 ; eq and x 1 0",
  "x a shl x 1 ; sge x 0",
  "x a and x sub x 1 , n 0 add n 1 ; ne x 0",
  "x a sub x and x sub 0 x ; ugt x 0",
  "x a add x and x sub 0 x ; ule x b",
  "x a sub x umin x 6 ; ne x 0",
  "x a usub.sat x 3 ; ne x 0",
  "x a umin add x 3 b ; ult x b",
  "x a add or x 1 1 ; ult x b",
  "i 0 add i 1 , x b add mul x 3 c ; ult i a",
  "i 0 add i 1 , x b xor x 1 ; slt i a",
  "i 0 add i 1 , x b sub c x ; slt i a",
  "i 0 add i 1 , x b y , y c x ; ult i a",
  "i 0 add i 1 , x 0 y , y 1 add x y ; ult i 9",
  "i 0 add i 1 , x b i ; slt i a",
  "i 1 add i 1 , x 0 i ; slt x a",
  "i 0 add i 1 , x 0 urem add x 1 5 ; ult i a",
  "i 0 add i 1 , x 0 and add x 1 7 ; ne i a",
  "i 0 add i 1 , x 0 if eq add x 1 b 0 add x 1 ; ult i a",
  "i 0 add i 1 , x 0 if slt ? 0 add x 1 x ; slt i 20",
  "i 0 add i 1 , x b smax x i ; slt i a",
  "i 0 add i 1 , x b or x c ; slt i a",
  "i 0 add i if slt ? 0 1 2 ; slt i a",
  "i a if ult i b add i 1 i , f 0 if ult i b 0 1 ; both eq f 0 ule i b",
  "l 0 if ult mid c add mid 1 l , h a if ult mid c h mid ; ult l h",
  "x a y , y b urem x y ; ne y 0",
}

local MACROS = { mid = "lshr add l h 1" }

local function set(text)
  local members = {}
  for word in text:gmatch "%S+" do
    members[word] = true
  end
  return members
end

local COMPARISONS = set "eq ne ult ule ugt uge slt sle sgt sge"
local WRAPPING = set "add sub mul shl"
local INTRINSICS = set "smin smax umin umax usub.sat"
local CONNECTIVES = { both = "and ", either = "or " }

-- A term is a list: its word, and then its operands. Mutations are made once, here, so that a guard
-- and the test that repeats it agree.
local function read_term(self, words, flags)
  local word = words()
  if MACROS[word] then
    return read_term(self, MACROS[word]:gmatch "%S+", flags)
  elseif tonumber(word) then
    local number = self:chance(12) and self.draw(12) - 4 or tonumber(word)
    return { number = number, disguised = self:chance(12) }
  end
  local term = { word = word, sign = self:pick { "sext", "zext" } }
  local arity = #word == 1 and 0 or word == "if" and 3 or (word == "wide" or word == "narrow") and 1
  for index = 1, arity or 2 do
    term[index] = read_term(self, words, flags)
  end
  if COMPARISONS[word] and self:chance(20) then
    term.word = self:pick { "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge", "eq" }
  end
  term.flags = WRAPPING[word] and (self:chance(20) and self:pick(values.WRAP_FLAGS) or flags) or ""
  return term
end

local function write_term(self, term, scope)
  local word, operands = term.word, {}
  for index, operand in ipairs(term) do
    operands[index] = write_term(self, operand, scope)
  end
  local a, b, c = table.unpack(operands)
  if term.number then
    return term.disguised and self:disguised(self.width, term.number)
      or literal(self.width, term.number)
  elseif not a then
    return scope[word] or self:resize(self:unknown(), self.width)
  elseif word == "wide" then
    return self:emit(2 * a.width, "%s %s to i%d", term.sign, values.typed(a), 2 * a.width)
  elseif word == "narrow" then
    local narrow = self:resize(a, a.width - 1)
    return self:emit(a.width, "%s %s to i%d", term.sign, values.typed(narrow), a.width)
  elseif word == "if" then
    return self:select(a, b, c)
  elseif COMPARISONS[word] then
    return self:compare(a, b, word)
  elseif INTRINSICS[word] then
    return self:intrinsic(word, a, ", " .. values.typed(b))
  end
  return self:binary(CONNECTIVES[word] or word .. " " .. term.flags, a, b)
end

local function read_idiom(self)
  local variables, test = self:pick(IDIOMS):match "(.*) ; (.*)"
  local flags, list = self:pick { "", "nsw ", "nuw " }, {}
  for text in variables:gmatch "[^,]+" do
    local words = text:gmatch "%S+"
    local name, start = words(), read_term(self, words, flags)
    list[#list + 1] = { name = name, start = start, next = read_term(self, words, flags) }
  end
  return list, read_term(self, test:gmatch "%S+", flags)
end

local function scope_of(invariants, variables, field)
  local scope = setmetatable({}, { __index = invariants })
  for _, variable in ipairs(variables) do
    scope[variable.name] = variable[field]
  end
  return scope
end

-- Writes one, tested at its top, or at its bottom and perhaps before it. Returns its variables.
return function(self, bounds)
  local variables, test = read_idiom(self)
  local header, done, invariants = self:fresh "loop", self:fresh "done", {}
  local shape = self:pick { "top", "rotated", "bottom" }
  local function branch(field, onward, away)
    local condition = write_term(self, test, scope_of(invariants, variables, field))
    self:line("br i1 %s, label %%%s, label %%%s", condition.name, onward, away)
  end
  for _, name in ipairs { "a", "b", "c" } do
    invariants[name] = self:chance(25) and self:constant(self.width)
      or self:resize(
        self:chance(15) and self:diamond(bounds, bounds) or self:pick(bounds),
        self.width
      )
  end
  while self:chance(20) do
    self:leave_or_go_on({ invariants.a, invariants.b, invariants.c }, bounds, "return")
  end
  for _, variable in ipairs(variables) do
    variable.first = write_term(self, variable.start, invariants)
    variable.phi = { name = "%" .. self:fresh "i", width = self.width }
  end
  local before, phis = self.block, {}
  if shape == "rotated" then
    branch("first", header, "return")
  else
    self:line("br label %%%s", header)
  end
  self:label(header)
  local top = #self.lines
  if shape == "top" then
    local body = self:fresh "on"
    branch("phi", body, done)
    self:label(body)
  end
  for index, variable in ipairs(variables) do
    variable.step = write_term(self, variable.next, scope_of(invariants, variables, "phi"))
    phis[index] = variable.phi
  end
  local varying = values.joined(phis)
  self:statements(varying, bounds, self:pick { 0, 0, 1, 2 })
  if self:chance(12) then
    self:loop(values.joined(bounds, varying, varying), 2)
  end
  if shape == "top" then
    self:line("br label %%%s", header)
  else
    branch("step", header, done)
  end
  for _, v in ipairs(variables) do
    local line = "  %s = phi %s [ %s, %%%s ], [ %s, %%%s ]"
    line = line:format(v.phi.name, type_of(v.phi), v.first.name, before, v.step.name, self.block)
    table.insert(self.lines, top + 1, line)
  end
  self:label(done)
  self.loops = self.loops + 1
  return phis
end
