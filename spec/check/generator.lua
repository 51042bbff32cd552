-- Random functions with loops, as LLVM IR. Counters are narrow, so that wrapping is common and a
-- few inputs go a long way. Every choice comes from `draw(n)`, a number from 1 to n of which 1
-- gives the simplest code, so a failing function shrinks with its list of choices.

local twins = require "spec.check.shapes.twins"
local values = require "spec.check.shapes.values"
require "spec.check.shapes.floats"
require "spec.check.shapes.free"
require "spec.check.shapes.memory"
require "spec.check.shapes.structured"

local Writer, POINTER, WIDTHS, joined = values.Writer, values.POINTER, values.WIDTHS, values.joined

local generator = {}

local NARROW, BYTES = { 4, 4, 4, 5, 5, 8, 8, 32 }, { 8, 8, 8, 8, 16, 32 }

-- The families of functions. `storage` says where the variables of their idioms live.
local SHAPES = {
  free = { first = Writer.loop },
  idioms = { first = Writer.idiom },
  exits = { first = Writer.idiom, exits = 80, twins = 30, widths = NARROW },
  nests = { first = Writer.idiom, nests = 85, widths = NARROW },
  compound = { first = Writer.idiom, compound = true, exits = 25, nests = 3, widths = NARROW },
  skipped = { first = Writer.idiom, skips = true, twins = 10, widths = { 4, 4, 4, 5, 6 } },
  floats = { first = Writer.float_loop },
  unoptimised = { first = Writer.idiom, nests = 30, storage = "stack", widths = BYTES },
  memory = { first = Writer.idiom, nests = 20, storage = "anywhere", widths = BYTES },
}
generator.SHAPES =
  { "free", "idioms", "exits", "nests", "unoptimised", "memory", "floats", "compound", "skipped" }

local MIX, SHARES =
  {}, { free = 6, idioms = 4, exits = 6, nests = 6, unoptimised = 3, memory = 6, compound = 3 }
for _, name in ipairs(generator.SHAPES) do
  for _ = 1, SHARES[name] or 1 do
    MIX[#MIX + 1] = name
  end
end

function Writer:parameters()
  local pool, texts = {}, {}
  for index = 1, self:pick { 1, 1, 2, 2, 2, 3 } do
    local width = self:chance(15) and self:pick(WIDTHS) or self.width
    local promise = self:chance(15) and "noundef " or ""
    if width > 4 and self:chance(8) then
      promise = ("%srange(i%d %d, %d) "):format(promise, width, self.draw(6) - 4, self.draw(12) + 3)
    end
    pool[index] = { name = "%" .. string.char(96 + index), width = width }
    texts[index] = ("i%d %s%s"):format(width, promise, pool[index].name)
  end
  if self.shape.storage then
    table.insert(texts, self:pointer_parameters())
  elseif not self.integers and self:chance(self.shape.nests and 30 or 15) then
    self.first = { name = "%first", width = POINTER }
    self.last = self:chance(50) and { name = "%last", width = POINTER } or nil
    table.insert(texts, self.last and "ptr %first, ptr %last" or "ptr %first")
  end
  return pool, table.concat(texts, ", ")
end

function Writer:spare_argument()
  self.spare = (", i%d %%spare"):format(self.width)
  return { name = "%spare", width = self.width }
end

function Writer:body(pool)
  self:label "entry"
  self:statements(pool, pool, self:pick { 0, 0, 0, 1, 1, 2 })
  repeat
    pool = joined(pool, self.shape.first(self, pool, 1))
    self:statements(pool, pool, self:pick { 0, 0, 1 })
  until not self:chance(12)
  self:line "br label %%return"
  self:label "return"
  table.move(self.lines, 2, #self.lines, 2 + #self.allocas)
  table.move(self.allocas, 1, #self.allocas, 2, self.lines)
  return table.concat(self:chance(self.shape.twins or 30) and twins(self) or self.lines, "\n")
end

-- A module with the function @f, and the number of its loops. The shape may be given.
-- With `integers`, it has no memory and calls no function.
function generator.from_choices(draw, shape, integers)
  local self = { draw = draw, serial = 0, loops = 0, integers = integers }
  self.lines, self.allocas, self.declarations, self.left_early = {}, {}, {}, {}
  setmetatable(self, Writer)
  self.shape =
    SHAPES[shape or self:pick(integers and { "free", "idioms", "exits", "exits", "nests" } or MIX)]
  self.width = self:pick(self.shape.widths or WIDTHS)
  local pool, parameters = self:parameters()
  local promise = self:pick { "", "", "", " mustprogress", " mustprogress", " willreturn" }
  local body, declarations = self:body(pool), {}
  for declaration in pairs(self.declarations) do
    declarations[#declarations + 1] = declaration .. "\n"
  end
  table.sort(declarations)
  local text = "define void @f(%s)%s {\n%s\n  ret void\n}\n%s"
  return text:format(parameters .. (self.spare or ""), promise, body, table.concat(declarations)),
    self.loops
end

-- The same for a seed. The third result is the list of choices.
function generator.from_seed(seed, shape, integers)
  local state, choices = seed * 0x2545F4914F6CDD1D, {}
  local text, loops = generator.from_choices(function(count)
    state = state + 0x9E3779B97F4A7C15
    local bits = (state ~ state >> 32) * 0xD6E8FEB86659FD93
    bits = (bits ~ bits >> 32) * 0xD6E8FEB86659FD93
    choices[#choices + 1] = (bits >> 33) % count + 1
    return choices[#choices]
  end, shape, integers)
  return text, loops, choices
end

return generator
