-- Signed division, remainder and shift, and what the prover knows of them and of products.

local code = require "spec.analysis.support.code"
local scev = require "scev"

local function towards_zero(a, b)
  return (a - math.fmod(a, b)) // b
end

local OPERATORS = {
  sdiv = towards_zero,
  srem = math.fmod,
  ashr = function(a, amount)
    return a // (1 << amount)
  end,
}

describe("the expression of", function()
  for name, operate in pairs(OPERATORS) do
    it(name .. " has its value, parses back, and is recognised", function()
      for _, right in ipairs(name == "ashr" and { 1, 2, 4 } or { 2, 3, 15, -3, -16 }) do
        local f = code.body("i5 %a", ("%%v = %s i5 %%a, %d"):format(name, right))
        local e, classic = f:expr "v", f:expr("v", { extended = false })
        for a = -16, 15 do
          assert.equal(operate(a, right), e:evaluate { a = a })
          assert.equal(operate(a, right), classic:evaluate { a = a })
        end
        assert.is_nil(tostring(classic):find "select")
        assert.equal(e:canonical(), f:parse(tostring(e)):canonical())
        assert.equal(e, f:parse(("a %s %d"):format(name, right)))
        if right > 0 then
          assert.equal(right, e:match(("%%a %s ?c"):format(name)).c.value)
        end
      end
    end)
  end
end)

describe("a binary search on int takes at most 32 backedges, with the middle as", function()
  for _, middle in ipairs { "(low + high) / 2", "(low + high) >> 1", "low + (high - low) / 2" } do
    it(middle, function()
      local f = code.c(([[
        int f(int n, int *a, int key) {
          int low = 0, high = n - 1;
          while (low <= high) {
            int middle = %s;
            if (a[middle] < key) low = middle + 1;
            else if (a[middle] > key) high = middle - 1;
            else return middle;
          }
          return -1;
        }]]):format(middle))
      local most = f:loops()[1]:count().max.unsigned
      assert.is_true(most >= 31 and most <= 32, most)
    end)
  end
end)

describe("the prover", function()
  local function verdict(goal, given)
    local ctx = scev.context()
    return ctx:assume((ctx:parse(given, "i32"))):prove((ctx:parse(goal, "i32")))
  end

  -- A goal, what it follows from, and something weaker from which it does not.
  local GOALS = {
    { "2*i + 1 ult n", "i ult n /u 2", "i ule n /u 2" },
    { "2*i + 1 slt n", "i sge 0 and i slt n /s 2", "i slt n /s 2" },
    { "i*m + j ult (n*m)<nuw>", "i ult n and j ult m", "i ule n and j ult m" },
    { "i*m + j ult n*m", "i ult n and j ult m and n ult 999 and m ult 999", "i ult n and j ult m" },
    { "a srem b slt b", "b sgt 0", "b ne 0" },
  }
  for _, goal in ipairs(GOALS) do
    it(("finds %s from %s"):format(goal[1], goal[2]), function()
      assert.is_true(verdict(goal[1], goal[2]))
      assert.is_nil(verdict(goal[1], goal[3]))
    end)
  end

  it("tells an even number from an odd one", function()
    assert.is_true(verdict("2*x ne 2*y + 1", "x ne y"))
    assert.is_nil(verdict("2*x ne 4*y + 2", "x ne y"))
  end)

  it("keeps a counter that falls from n - 1 below n", function()
    for head, goal in pairs {
      ["int n) { for (int i = n - 1; i >= 0; i--)"] = "i slt n",
      ["unsigned n) { for (unsigned i = n; i-- > 0;)"] = "i - 1 ult n",
    } do
      local f = code.c(("void f(char *p, %s p[i] = 0; }"):format(head))
      assert.is_true(f:at(f:accesses()[1].instruction.block):prove(f:parse(goal)))
    end
  end)
end)
