local measure = require "bench.measure"
local system = require "bench.system"

---@param options bench.Options
local function run(options)
  local command, phases, driver, llvm = measure.medians({
    { "bin/scev", "print", options.files },
    measure.workload("phases", options.files),
    { system.folder .. "/scev_driver", options.files },
    { measure.llvm_driver, "analyse", options.files },
  }, options.repetitions)
  local size = "%d files, %.1f MB of IR, %d values, %d loops. LLVM prints nothing."
  print(size:format(#options.files, phases.input / 1e6, llvm.values, llvm.loops))
  measure.compare("libLLVM", {
    { "reading", measure.time, phases.read, llvm.read },
    { "the analysis alone", measure.time, driver.analyse, llvm.analyse },
    { "the same, and our text", measure.time, phases.analyse, llvm.analyse },
    { "scev print, start to exit", measure.time, command.seconds, llvm.seconds },
    { "peak memory", measure.memory, command.megabytes, llvm.megabytes },
  })
  print(("Our text has %.1f MB."):format(phases.output / 1e6))
end

return { title = "Real programs", run = run }
