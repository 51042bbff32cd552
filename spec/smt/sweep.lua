-- Has z3 check all short runs of generated functions. As a program, from the root of the checkout:
--   make smt-sweep SWEEP_FLAGS="--seed 1 --loops 2000"

local generator = require "spec.check.generator"
local runs = require "scev.smt.runs"
local scev = require "scev"

local sweep = {}

local function refutation(goals, seconds)
  for _, goal in ipairs(goals) do
    local proved, values = goals:claim(goal):prove { seconds = seconds }
    if proved == false then
      for index, value in ipairs(values) do
        values[index] = value.name .. " = " .. tostring(value.value)
      end
      return ("; false: %s\n; with %s\n"):format(goal.sentence, table.concat(values, ", "))
    end
  end
  return "; false: one of its claims\n"
end

-- Without a short run that is defined, any claim would be proved.
local function has_run(goals, seconds)
  return goals:claim({ sentence = "no run", formula = "false" }):prove { seconds = seconds }
    == false
end

-- Goes on until the claims of `options.loops` loops are proved or refuted.
function sweep.run(options, failed)
  local total = { functions = 0, loops = 0, claims = 0, failed = 0, undecided = 0, seeds = 0 }
  while total.loops < options.loops do
    local seed = options.seed + total.seeds
    local text, loops = generator.from_seed(seed, options.shape, "integers")
    local module <close> = assert(scev.read(text))
    local goals = loops <= 2 and runs.goals(module:func("f"):analysis(), options.iterations)
    local proved, reason
    if goals and has_run(goals, options.seconds) then
      proved, reason = goals:together():prove { seconds = options.seconds }
      assert(proved ~= nil or reason:find "^no answer", ("seed %d: %s"):format(seed, reason))
      total.undecided = total.undecided + (proved == nil and 1 or 0)
    end
    if proved ~= nil then
      total.functions, total.loops = total.functions + 1, total.loops + loops
      total.claims = total.claims + #goals
    end
    if proved == false then
      total.failed = total.failed + 1
      failed(seed, refutation(goals, options.seconds) .. text)
    end
    total.seeds = total.seeds + 1
  end
  return total
end

function sweep.main(arguments)
  local parser = require "argparse"("smt-sweep", "Proves the claims about generated functions.")
  parser:option("--seed", "The first seed.", "1"):convert(math.tointeger)
  parser:option("--loops", "How many loops to settle.", "500"):convert(math.tointeger)
  parser:option("--iterations", "The most backedges of a loop.", "4"):convert(math.tointeger)
  parser:option("--seconds", "For each function.", "2"):convert(math.tointeger)
  parser:option("--shape", "The family of all functions."):choices(generator.SHAPES)
  local total = sweep.run(parser:parse(arguments), function(seed, text)
    io.write("; seed ", seed, "\n", text, "\n"):flush()
  end)
  local summary = "; $failed failed; $claims claims of $loops loops in $functions functions, "
    .. "from $seeds seeds; $undecided more functions were undecided"
  print((summary:gsub("%$(%l+)", total)))
  return total.failed == 0
end

return sweep
