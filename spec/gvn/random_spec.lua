-- GVN_FUNCTIONS=20000 make test SPECS=spec/gvn/random_spec.lua runs the long series.
local compare = require "spec.gvn.compare"
local random_function = require "spec.gvn.random_function"

local COUNT = tonumber(os.getenv "GVN_FUNCTIONS") or 300
local FIRST = tonumber(os.getenv "GVN_SEED") or 1
local RUNS = 12

local function series(count, options)
  local totals = { runs = 0, functions = 0, instructions = 0, removed = 0, new_phis = 0 }
  for seed = FIRST, FIRST + count - 1 do
    local text, runs = random_function(seed, RUNS)
    local same, compared, _, counts = pcall(compare.behaviour, text, runs, options)
    assert(same, not same and ("seed %d: %s"):format(seed, compared))
    totals.runs = totals.runs + compared
    totals.functions = totals.functions + math.min(compared, 1)
    for _, key in ipairs { "instructions", "removed", "new_phis" } do
      totals[key] = totals[key] + counts[#counts - 1][key]
    end
  end
  if os.getenv "GVN_FUNCTIONS" then
    print(require("dkjson").encode(totals))
  end
  assert.is_true(totals.runs > count * RUNS / 2)
  assert.is_true(totals.removed > totals.instructions / 4)
  return totals
end

describe("random functions", function()
  it("behave the same after value numbering", function()
    assert.is_true(series(COUNT, { check = true }).new_phis > 0)
  end)

  it("behave the same when counters that evolve alike are joined", function()
    series(COUNT // 4, { check = true, evolution = true })
  end)

  it("behave the same when the effort runs out on the way", function()
    series(COUNT // 8, { check = true, effort = 1 })
  end)
end)
