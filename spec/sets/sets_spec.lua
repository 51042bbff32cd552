local scev = require "scev"
local sets = require "scev.sets"

describe("sets", function()
  local i, j, n = sets.variable "i", sets.variable "j", sets.variable "n"
  local triangle = j:ge(0) & j:lt(i) & i:lt(n)

  local function assert_equal(text, set)
    local wanted = sets.parse(text)
    assert(wanted:is_subset(set) and set:is_subset(wanted), tostring(set))
  end

  local function range(set, name)
    return { set:lowest(name), set:highest(name) }
  end

  it("align their variables by name", function()
    assert_equal("[n, j, i] -> { : 0 <= j < i < n }", triangle)
    assert_equal("[n] -> { : n >= 2 }", triangle:without { "i", "j", "absent" })
    assert_equal("[a, b, n] -> { : 0 <= b < a < n }", triangle:rename { i = "a", j = "b" })
    assert_equal("[i] -> { : i > 3 }", (~i:le(3) | sets.none) & sets.all)
    assert.same({ "n" }, (i - i + n):ge(0):variables())
    assert.is_true((triangle - j:lt(n)):is_empty())
  end)

  it("give extremes and points", function()
    assert.same({ 1, 4 }, range(triangle & n:le(5), "i"))
    assert.same({ 1 }, range(triangle, "i"))
    assert.same({ 7, 7 }, range((i * 2):eq(j * 4 + 1) | i:eq(7), "i"))
    assert.same({ i = 1, j = 0, n = 2 }, (triangle & n:le(2)):sample())
    assert.is_nil((triangle & n:le(1)):sample())
  end)

  it("give the first conjunctions of an intersection", function()
    local ends, signs = i:eq(0) | i:eq(10) | i:eq(20), j:lt(0) | j:gt(0)
    assert.equal(1, ends:nonempty_parts(1, signs, i:gt(j)):cases())
    assert_equal(tostring(ends & signs & i:lt(j)), ends:nonempty_parts(9, signs, i:lt(j)))
    assert.is_false(sets.meet(ends, (i % 2):eq(1)))
    assert.is_false(sets.meet(sets.all, sets.none))
  end)

  it("give up a search among too many conjunctions", function()
    local factors, sum = {}, sets.linear(0)
    for index = 1, 11 do
      local bit = sets.variable("b" .. index)
      factors[index], sum = bit:eq(0) | bit:eq(2), sum + bit
    end
    factors[#factors + 1] = sum:eq(7)
    local all = sets.all
    assert.same(
      { false, sets.LIMIT },
      { sets.within(scev.context(), all.nonempty_parts, all, 1, table.unpack(factors)) }
    )
  end)

  it("keep numbers of any size", function()
    assert.equal("18446744073709551616", (sets.linear(1 << 62) * 4):value())
    assert.equal(math.mininteger, sets.linear(math.mininteger):value())
    assert.equal(255, (sets.linear(-1) % 256):value())
    assert.equal(-2, (sets.linear(-3) // 2):value())
    assert.is_nil(i:value())
    local low, high = "-18446744073709551615", "18446744073709551616"
    assert.same({ low, high }, range(sets.all:between("i", low, high), "i"))
  end)

  it("come apart into conjunctions", function()
    local function value_of(row, point)
      local sum = row.constant
      for key, coefficient in pairs(row.terms) do
        sum = sum + coefficient * point[key]
      end
      return sum // row.denominator
    end
    local function point_of(piece, at)
      local point = { i = at }
      for index, floor in ipairs(piece.floors) do
        point[index] = value_of(floor, point)
      end
      return point
    end
    local function times_in(set, at)
      local times = 0
      for _, piece in ipairs(set:pieces()) do
        local inside = true
        for _, row in ipairs(piece.constraints) do
          local value = value_of(row, point_of(piece, at))
          inside = inside and (value == 0 or value > 0 and not row.equality)
        end
        times = times + (inside and 1 or 0)
      end
      return times
    end
    local set, threes = (i % 3):eq(1) | i:ge(5), i:lt(0):select(-i, (i + 1) // 2):eq(3)
    for at = -6, 9 do
      assert.equal(at % 3 == 1 or at >= 5, times_in(set, at) > 0)
      assert.equal(at == -3 or at == 5 or at == 6, times_in(threes, at) > 0)
    end
  end)

  it("stop at the quota, and pass other errors on", function()
    local function work()
      return (triangle - (i % 7):eq(j % 5)):is_empty()
    end
    local tight = { limits = { max_set_operations = 50 } }
    assert.same({ false, "max_set_operations" }, { sets.within(tight, work) })
    assert.same({ true, false }, { sets.within(scev.context(), work) })
    assert.error_matches(function()
      sets.within(scev.context(), function()
        return i * j
      end)
    end, "isl: ")
  end)
end)
