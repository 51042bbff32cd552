local measure = require "bench.measure"
local system = require "bench.system"

---@param options bench.Options
local function run(options)
  local rows = { { "contexts", "time", "peak memory" } }
  for _, count in ipairs { 1000, 10000, 100000 } do
    local used = measure.medians({ measure.workload("contexts", count) }, options.repetitions)
    rows[#rows + 1] = { count, measure.time(used.seconds), measure.memory(used.megabytes) }
  end
  system.print_table(rows)
end

return { title = "Making and dropping contexts", run = run }
