local measure = require "bench.measure"

local FILE = "examples/sum.ll"
-- Such short runs vary more, and cost little.
local MORE_REPETITIONS = 5

---@param options bench.Options
local function run(options)
  local ours, opt = measure.medians({
    { "bin/scev", "print", FILE },
    { "opt-22", "-disable-output", "-passes=print<scalar-evolution>", FILE },
  }, MORE_REPETITIONS * options.repetitions)
  measure.compare("opt-22", {
    { FILE .. ", start to exit", measure.time, ours.seconds, opt.seconds },
    { "peak memory", measure.memory, ours.megabytes, opt.megabytes },
  })
end

return { title = "A small file", run = run }
