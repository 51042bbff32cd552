local generator = require "spec.check.generator"
local shrink = require "spec.check.shrink"
local sweep = require "spec.check.sweep"

describe("on random loops, no run refutes", function()
  for claims, loops in pairs { analysis = 500, cramped = 100, printed = 60, extended = 60 } do
    it("the claims: " .. claims, function()
      local options = { seed = 1, loops = loops, budget = 15000, claims = claims }
      local total = sweep.run(options, function(seed, _, shrunk)
        error(("seed %d\n%s"):format(seed, shrunk()))
      end)
      assert.is_true(total.tested > 0.6 * total.claims and total.claims > 5 * loops)
    end)
  end

  it("what is derived from the claims", function()
    sweep.run({ seed = 1, loops = 50, budget = 15000, derived = true }, function(seed, _, shrunk)
      error(("seed %d\n%s"):format(seed, shrunk()))
    end)
  end)
end)

describe("a generated function", function()
  it("shrinks to what makes it fail", function()
    local function fails(text)
      return text:find "udiv" and require("scev").read(text)
    end
    local seed, text, choices, _ = 0, "", nil, nil
    while #text < 1500 or not fails(text) do
      seed = seed + 1
      text, _, choices = generator.from_seed(seed)
    end
    local small = shrink(choices, fails)
    assert.is_truthy(fails(small))
    assert.is_true(#small < #text / 2)
  end)
end)
