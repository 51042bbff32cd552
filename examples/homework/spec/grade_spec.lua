-- The marking scheme: busted --lua=lua5.4
require "scev.busted"
local scev = require "scev"

local given = assert(scev.load("given.c", { cc = "builtin" }))
local answers = dofile "answers.lua"

local function loop_of(module, name)
  return assert(module:func(name), "there is no function " .. name):loops()[1]
end

describe("counting", function()
  it("clear", function()
    assert.equivalent(loop_of(given, "clear"):count():formula(), answers.clear)
  end)

  it("every_third", function()
    local count = loop_of(given, "every_third"):count():formula()
    assert.equivalent(count, answers.every_third, { given = "n >= 1" })
  end)

  it("odd_numbers", function()
    assert.equivalent(given:func("odd_numbers"):expr "%s", answers.odd_numbers)
  end)
end)

describe("the solution", function()
  it("runs as often as the original", function()
    local solution = assert(scev.load("solution.c", { cc = "builtin" }))
    assert.equivalent(loop_of(given, "clear"), loop_of(solution, "clear"))
  end)

  it("counts downwards", function()
    local solution = assert(scev.load("solution.c", { cc = "builtin" }))
    local store = solution:func("clear"):accesses()[1]
    assert.equivalent(-4, store.stride)
  end)
end)
