-- Every command on every extreme input.

local measure = require "bench.measure"
local shapes = require "bench.shapes"
local system = require "bench.system"

-- stylua: ignore
local COMMANDS = {
  { "summary" }, { "summary", "--brief" }, { "summary", "--json" }, { "why" }, { "print" },
  { "print", "--json" }, { "cost" }, { "deps" }, { "lint" }, { "delinearize" }, { "gvn" },
  { "check" }, { "instrument" }, { "smt", "--export" },
}

local GROWTH = 10
-- In seconds, for one run.
local LIMIT = 10

---@param command string[]
---@param shape bench.Shape
---@return string
local function cell(command, shape)
  local small =
    measure.once({ "bin/scev", command, shapes.write(shape, shape.size // GROWTH) }, LIMIT)
  local large = measure.once({ "bin/scev", command, shapes.write(shape, shape.size) }, LIMIT)
  if large.stopped == 1 then
    return ("> %d s"):format(LIMIT)
  end
  return ("%.1f/%.0f/%.0f"):format(large.seconds, large.megabytes, large.seconds / small.seconds)
end

local function run()
  print "One run each: seconds / MB / the growth of the time from n / 10 to n."
  local rows = { { "" } }
  for _, shape in ipairs(shapes.all) do
    table.insert(rows[1], shape.name)
  end
  for _, command in ipairs(COMMANDS) do
    local row = { table.concat(command, " ") }
    for _, shape in ipairs(shapes.all) do
      row[#row + 1] = cell(command, shape)
    end
    rows[#rows + 1] = row
  end
  system.print_table(rows)
end

return { title = "Every command on the extreme inputs", run = run }
