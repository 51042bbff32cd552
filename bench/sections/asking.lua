local measure = require "bench.measure"
local system = require "bench.system"

local SCEV = { "lua5.4", "bin/scev" }

---@param options bench.Options
local function compare_ways(options)
  local ways = {
    { "libLLVM, which prints nothing", { measure.llvm_driver, "analyse", options.files } },
    { "scev print", { SCEV, "print", options.files } },
    { "scev print --json", { SCEV, "print", "--json", options.files } },
    { "a Lua script, by f:expressions()", measure.workload("script", options.files) },
    { "a Lua script, by f:values()", measure.workload("script_by_values", options.files) },
    { "scev, the summary", { SCEV, "--library", options.files } },
  }
  local programs, instructions = {}, {}
  for index, way in ipairs(ways) do
    programs[index], instructions[index] = way[2], measure.instructions(way[2])
  end
  local rows = { { "", "time", "LLVM / it", "instructions", "LLVM / it", "memory" } }
  local used = { measure.medians(programs, options.repetitions) }
  for index, way in ipairs(ways) do
    rows[index + 1] = {
      way[1],
      measure.time(used[index].seconds),
      measure.ratio(used[1].seconds, used[index].seconds),
      ("%.0f M"):format(instructions[index] / 1e6),
      measure.ratio(instructions[1], instructions[index]),
      measure.memory(used[index].megabytes),
    }
  end
  system.print_table(rows)
end

---@param options bench.Options
local function compare_jobs(options)
  local one, two = measure.medians({
    { SCEV, "--library", "-j1", options.files },
    { SCEV, "--library", "-j2", options.files },
  }, options.repetitions)
  print(
    ("The summary takes %s by the clock with -j 1, and %s with -j 2: %s times as fast."):format(
      measure.time(one.elapsed),
      measure.time(two.elapsed),
      measure.ratio(one.elapsed, two.elapsed)
    )
  )
end

return {
  title = "The ways of asking, from start to exit",
  run = function(options)
    compare_ways(options)
    compare_jobs(options)
  end,
}
