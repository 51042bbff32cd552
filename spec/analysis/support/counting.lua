-- Specs for counts, from a table. A case is a loop for `code.loop`, and:
--   count    its backedges by a formula in the input and the size of the type; see `assert_count`
--   max      its constant maximum, from the size of the type
--   rule     a rule that the derivation must use
--   signed   whether the formula takes signed inputs
--   assume   whether the count needs predicates
--   widths   of iN; by default a narrow one, tried on all inputs, and a wide one

local assert = require "luassert"
local code = require "spec.analysis.support.code"

local counting = {}

function counting.verify(case)
  for _, width in ipairs(case.widths or { 5, 32 }) do
    local f, size = code.loop(case, width), 1 << width
    local count = f:loop("loop"):count { assume = case.assume }
    if case.assume then
      assert.is_nil(f:loop("loop"):count().exact)
    end
    if case.count then
      code.assert_count(f, count, function(input)
        return case.count(input, size)
      end, case.signed)
    end
    if case.max then
      assert.equal(case.max(size), count.max and count.max.unsigned)
    end
    if case.rule then
      code.assert_rule(case.rule, count:derivation())
    end
  end
end

-- The steps of that length that cover a distance; none if it is not positive.
function counting.steps(distance, length)
  return math.max(0, (distance + length - 1) // length)
end

-- How many digits a number has in that base; none for 0.
function counting.digits(number, base)
  return number > 0 and 1 + counting.digits(number // base, base) or 0
end

return counting
