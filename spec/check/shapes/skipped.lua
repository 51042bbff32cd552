-- Nests in which a counter of the outer loop overflows into poison, and the run is defined all the
-- same: only a test, a start or a phase of the inner loop reads it, and that may not be reached.
-- The outer loop counts its rows in r, the counter is o, and the inner loop counts in e.

local idioms = require "spec.check.shapes.idioms"

local skipped = {}

local DOUBTFUL =
  { "o", "o", "o", "o", "o", "add o 1", "add o r", "lshr o 1", "udiv a o", "urem a sub r 3" }
local SAFE = { "r", "r", "add r 12", "sub 3 r" }

-- Loops that read some of their inputs only after the first iteration.
local LATE_READERS = {
  "i 0 add i 1 , x 0 y , y b i ; ult x a",
  "i 0 add i 1 , x 0 add i b ; ult x a",
  "i 0 add i 1 , x 0 add x if ult i 2 7 -1 ; orelse ult i 2 ugt x a",
  "i 0 add i 1 , x b add x if ult i c 3 1 ; ult x a",
  "i 0 add i 1 , j b add j 1 ; orelse ult i a ult j 2",
  "i 0 add i 1 ; andthen ult i a ult i b",
  "i 0 add i 1 ; ult i if ult r 2 a b",
  "i 0 add i 5 ; ult i a",
  "i b add i 3 ; ult i a",
  "i -1 sub i add r 2 ; ugt i urem a usub.sat 3 r",
}

-- What holds before the counter is read; # is a small number.
local EARLIER_TESTS = {
  "ult r #",
  "ult r #",
  "ne e r",
  "ult e r",
  "ne e if uge r # 1 -1",
  "ne e if uge r # 2 -1",
  "ult e usub.sat # r",
  "ult add e r #",
  "ne e d",
}

local function earlier_test(self)
  return (self:pick(EARLIER_TESTS):gsub("#", self.draw(4)))
end

function skipped.outer(self)
  local step = self:pick { 4, 8, 3, 7, -4, 1 } << self.width - 4
  local start = self:pick { "0", "0", "a", "1", "-3" }
  return ("r 0 add r 1 , o %s add o %d"):format(start, step),
    "ult r " .. self:pick { "6", "7", "14", "a" }
end

local function with_outer_values(self, text)
  return (
    text:gsub("%f[%w.][abc]%f[^%w.]", function()
      return self:chance(50) and self:pick(DOUBTFUL) or self:chance(50) and self:pick(SAFE) or nil
    end)
  )
end

-- The variables, the test, and that of an earlier exit.
function skipped.inner(self)
  local list = self:chance(50) and LATE_READERS or idioms.LOOPS
  local variables, test = with_outer_values(self, self:pick(list)):match "(.*) ; (.*)"
  if self:chance(40) then
    test = ("%s %s %s"):format(self:pick { "orelse", "andthen" }, earlier_test(self), test)
  end
  return variables .. " , e 0 add e 1", test, self:chance(80) and earlier_test(self) or nil
end

return skipped
