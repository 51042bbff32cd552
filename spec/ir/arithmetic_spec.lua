-- Each operation on all operands of a small width, against its definition on Lua's integers.
local scev = require "scev"

local WIDTH, SIZE = 4, 16

local function signed(x)
  return (x + SIZE // 2) % SIZE - SIZE // 2
end

local READINGS = {
  u = {
    read = function(x)
      return x
    end,
    least = 0,
    most = SIZE - 1,
  },
  s = { read = signed, least = -SIZE // 2, most = SIZE // 2 - 1 },
}

local function clamp(x, reading)
  return math.max(reading.least, math.min(reading.most, x))
end

local function agrees(body, expected)
  it("computes " .. body:match "^[^\n]*", function()
    local text = ("define T @f(T %%a, T %%b) {\n%%r = %s\n}"):format(
      body:find "ret" and body or body .. "\nret T %r"
    )
    local f = assert(scev.read((text:gsub("T", "i" .. WIDTH)))):func "f"
    for a = 0, SIZE - 1 do
      for b = 0, SIZE - 1 do
        local run, wanted = f:run(a, b), expected(a, b)
        wanted = math.type(wanted) and signed(wanted) or wanted
        assert((run.result or run.outcome) == wanted, ("%d, %d: not %s"):format(a, b, wanted))
      end
    end
  end)
end

local function call(name, arguments)
  return ("call T @llvm.%s.T(%s)"):format(name, arguments or "T %a, T %b")
end

local EXACT = {
  add = function(a, b)
    return a + b
  end,
  sub = function(a, b)
    return a - b
  end,
  mul = function(a, b)
    return a * b
  end,
  shl = function(a, b)
    return b >= 0 and b < WIDTH and a * (1 << b) or nil
  end,
}

local function wrapping_operations(letter, reading)
  for name, exact in pairs(EXACT) do
    local function result(a, b)
      return exact(reading.read(a), reading.read(b))
    end
    agrees(("%s n%sw T %%a, %%b"):format(name, letter), function(a, b)
      local x = result(a, b)
      return x and clamp(x, reading) == x and x or "poison"
    end)
    if name ~= "mul" then
      agrees(call(letter .. name .. ".sat"), function(a, b)
        return result(a, b) and clamp(result(a, b), reading) or "poison"
      end)
    end
    if name ~= "shl" then
      agrees(
        ([[call {T, i1} @llvm.%s%s.with.overflow.T(T %%a, T %%b)
        %%value = extractvalue {T, i1} %%r, 0
        %%bit = extractvalue {T, i1} %%r, 1
        %%mask = sext i1 %%bit to T
        %%both = xor T %%value, %%mask
        ret T %%both]]):format(letter, name),
        function(a, b)
          local x = result(a, b)
          return clamp(x, reading) == x and x or ~x
        end
      )
    end
  end
end

local function divisions(letter, reading)
  local function divide(pick)
    return function(a, b)
      a, b = reading.read(a), reading.read(b)
      local rest = b ~= 0 and math.fmod(a, b)
      local quotient = rest and (a - rest) // b
      return rest and quotient <= reading.most and pick(quotient, rest) or "undefined"
    end
  end
  agrees(
    letter .. "div T %a, %b",
    divide(function(quotient)
      return quotient
    end)
  )
  agrees(
    letter .. "rem T %a, %b",
    divide(function(_, rest)
      return rest
    end)
  )
  agrees(
    letter .. "div exact T %a, %b",
    divide(function(quotient, rest)
      return rest == 0 and quotient or "poison"
    end)
  )
  local shift = letter == "u" and "lshr" or "ashr"
  agrees(shift .. " T %a, %b", function(a, b)
    return b < WIDTH and reading.read(a) // (1 << b) or "poison"
  end)
  agrees(shift .. " exact T %a, %b", function(a, b)
    return b < WIDTH and a % (1 << b) == 0 and reading.read(a) // (1 << b) or "poison"
  end)
end

local function orderings(letter, reading)
  local read = reading.read
  agrees(call(letter .. "min"), function(a, b)
    return math.min(read(a), read(b))
  end)
  agrees(call(letter .. "max"), function(a, b)
    return math.max(read(a), read(b))
  end)
  agrees(call(letter .. "cmp"), function(a, b)
    return math.max(-1, math.min(1, read(a) - read(b)))
  end)
  agrees("icmp " .. letter .. "le T %a, %b\n%x = sext i1 %r to T\nret T %x", function(a, b)
    return read(a) <= read(b) and -1 or 0
  end)
  agrees("trunc n" .. letter .. "w T %a to i2\n%x = zext i2 %r to T\nret T %x", function(a)
    return read(a) >= reading.least // 4 and read(a) <= reading.most // 4 and a % 4 or "poison"
  end)
end

describe("the interpreter", function()
  for letter, reading in pairs(READINGS) do
    wrapping_operations(letter, reading)
    divisions(letter, reading)
    orderings(letter, reading)
  end
  for name, exact in pairs(EXACT) do
    agrees(name .. " T %a, %b", function(a, b)
      return exact(a, b) or "poison"
    end)
  end
  agrees("or disjoint T %a, %b", function(a, b)
    return a & b == 0 and a + b or "poison"
  end)
  agrees("icmp samesign ult T %a, %b\n%x = zext i1 %r to T\nret T %x", function(a, b)
    return (signed(a) < 0) ~= (signed(b) < 0) and "poison" or a < b and 1 or 0
  end)
  agrees("zext nneg T %a to i8\n%x = trunc i8 %r to T\nret T %x", function(a)
    return signed(a) >= 0 and a or "poison"
  end)
  agrees(call("abs", "T %a, i1 true"), function(a)
    return a == SIZE // 2 and "poison" or math.abs(signed(a))
  end)
  agrees(call("ctlz", "T %a, i1 true"), function(a)
    return a == 0 and "poison" or WIDTH - 1 - math.floor(math.log(a, 2))
  end)
  agrees(call("cttz", "T %a, i1 false"), function(a)
    return a == 0 and WIDTH or math.floor(math.log(a & -a, 2))
  end)
  agrees(call("ctpop", "T %a"), function(a)
    return a - a // 2 - a // 4 - a // 8
  end)
  agrees(call("bitreverse", "T %a"), function(a)
    return (a & 1) << 3 | (a & 2) << 1 | (a & 4) >> 1 | a >> 3
  end)
  agrees(call("fshl", "T %a, T 6, T %b"), function(a, b)
    return (a * SIZE + 6) << b % WIDTH >> WIDTH
  end)
  agrees(call("fshr", "T %a, T 6, T %b"), function(a, b)
    return (a * SIZE + 6) >> b % WIDTH
  end)

  it("swaps the bytes of a wide integer", function()
    local f = scev
      .read("define i80 @f(i80 %a) {\n%r = call i80 @llvm.bswap.i80(i80 %a)\nret i80 %r\n}")
      :func "f"
    assert.are.equal(0x0201, f:run("4759259971017064316928").result) -- 0x0102 << 64
  end)
end)
