-- Terms in prefix notation, such as `slt add i 1 a`, which are slightly mutated as they are read. A
-- letter is a variable, and ? is a new unknown each time.

local values = require "spec.check.shapes.values"

local literal = values.literal

local MACROS = { mid = "lshr add l h 1", half = "sdiv add l h 2", gap = "add l sdiv sub h l 2" }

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
    return scope(word) or self:resize(self:unknown(), self.width)
  elseif word == "wide" then
    return self:emit(2 * a.width, "%s %s to i%d", term.sign, values.typed(a), 2 * a.width)
  elseif word == "narrow" then
    local narrow = self:resize(a, a.width - 1)
    return self:emit(a.width, "%s %s to i%d", term.sign, values.typed(narrow), a.width)
  elseif word == "step" then
    return self:advance(a, b)
  elseif word == "if" then
    return self:select(a, b, c)
  elseif word == "andthen" then
    return self:select(a, b, literal(1, 0))
  elseif word == "orelse" then
    return self:select(a, literal(1, 1), b)
  elseif COMPARISONS[word] then
    return self:compare(a, b, word)
  elseif INTRINSICS[word] then
    return self:intrinsic(word, a, ", " .. values.typed(b))
  end
  return self:binary(CONNECTIVES[word] or word .. " " .. term.flags, a, b)
end

local function with_flags(term, flags)
  local copy = {}
  for key, part in pairs(term) do
    copy[key] = type(part) == "table" and with_flags(part, flags) or part
  end
  copy.flags = WRAPPING[term.word] and flags or ""
  return copy
end

-- The scope is a function that gives the value of a letter.
return { read = read_term, write = write_term, with_flags = with_flags }
