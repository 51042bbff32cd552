local measure = require "bench.measure"

local ROUNDS = 50000

---@param options bench.Options
local function run(options)
  local ours, llvm = measure.medians({
    measure.workload("build", ROUNDS),
    { measure.llvm_driver, "build", ROUNDS },
  }, options.repetitions)
  measure.compare("libLLVM", {
    { ROUNDS .. " rounds of 8 operations", measure.time, ours.build, llvm.build },
    { "peak memory", measure.memory, ours.megabytes, llvm.megabytes },
  })
end

return { title = "Building expressions, from Lua and from C++", run = run }
