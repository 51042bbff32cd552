local measure = require "bench.measure"

---@param options bench.Options
local function run(options)
  local command, phases, llvm = measure.medians({
    { "bin/scev", "print", options.files },
    measure.workload("phases", options.files),
    { measure.llvm_driver, "analyse", options.files },
  }, options.repetitions)
  local size = "%d files, %.1f MB of IR, %d values, %d loops. LLVM prints nothing."
  print(size:format(#options.files, phases.input / 1e6, llvm.values, llvm.loops))
  measure.compare("libLLVM", {
    { "reading", measure.time, phases.read, llvm.read },
    { "analysing", measure.time, phases.analyse, llvm.analyse },
    { "scev print, start to exit", measure.time, command.seconds, llvm.seconds },
    { "peak memory", measure.memory, command.megabytes, llvm.megabytes },
  })
  print(("scev's analysis includes making %.1f MB of text."):format(phases.output / 1e6))
end

return { title = "Real programs", run = run }
