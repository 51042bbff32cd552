local measure = require "bench.measure"
local shapes = require "bench.shapes"
local system = require "bench.system"

local GROWTH = 10
-- In seconds, for one run.
local OUR_LIMIT, LLVM_LIMIT = 20, 5

---@param used bench.Figures
---@return string
local function time_of(used)
  return (used.stopped == 1 and "> " or "") .. measure.time(used.seconds)
end

---@param small bench.Figures
---@param large bench.Figures
---@param name string
---@return string
local function growth(small, large, name)
  return small.stopped + large.stopped > 0 and "-" or measure.ratio(large[name], small[name])
end

---@param options bench.Options
local function run(options)
  print "Reading, analysing and printing at size n, and each cost's growth from n / 10 to n."
  local rows = {
    { "", "n", "time", "memory", "libLLVM", "x time", "x text", "x memory" },
  }
  for _, shape in ipairs(shapes.all) do
    local path = shapes.write(shape, shape.size)
    local small, large = measure.medians({
      measure.workload("phases", shapes.write(shape, shape.size // GROWTH)),
      measure.workload("phases", path),
    }, options.repetitions, OUR_LIMIT)
    -- LLVM recurses as deep as some of these inputs go.
    local survived, llvm = pcall(measure.once, { measure.llvm_driver, "analyse", path }, LLVM_LIMIT)
    rows[#rows + 1] = {
      shape.name,
      shape.size,
      time_of(large),
      measure.memory(large.megabytes),
      survived and time_of(llvm) or "fails",
      growth(small, large, "work"),
      growth(small, large, "output"),
      growth(small, large, "megabytes"),
    }
  end
  system.print_table(rows)
end

return { title = "Extreme inputs", run = run }
