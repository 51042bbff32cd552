-- lua5.4 spec/cost/sweep.lua FIRST COUNT: tests totals and bounds on the random programs of those
-- seeds, and prints each program on which one is refuted. `make cost-sweep` runs it.

local program = require "spec.cost.programs"
local scev = require "scev"
local trial = require "spec.cost.trial"

collectgarbage("incremental", 400)

local first, count = tonumber(arg[1] or 1), tonumber(arg[2] or 1000)
local tally = { loops = 0, bounded = 0, exact = 0, tested = 0, failed = 0, slowest = 0 }

local function try(f, seed)
  local began = os.clock()
  for _, loop in ipairs(f:cost().loops) do
    tally.loops = tally.loops + 1
    tally.bounded = tally.bounded + (loop.total and 1 or 0)
    tally.exact = tally.exact + (loop.total and loop.total.exact and 1 or 0)
  end
  if os.clock() - began > tally.slowest then
    tally.slowest, tally.seed = os.clock() - began, seed
  end
  local failures, tested = trial(f, 32)
  tally.tested = tally.tested + tested
  return table.concat(failures, "\n")
end

local function report(done)
  local form = "%d programs, %d loops, %d totals, %d exact; %d claims tested, %d programs failed; "
    .. "the slowest is seed %d, with %.2f s"
  local t = tally
  print(form:format(done, t.loops, t.bounded, t.exact, t.tested, t.failed, t.seed, t.slowest))
  io.stdout:flush()
end

for done = 1, count do
  local seed = first + done - 1
  local text = program(seed)
  local module <close> = assert(scev.c(text))
  local _, failure = xpcall(try, debug.traceback, module:func "f", seed)
  if failure ~= "" then
    tally.failed = tally.failed + 1
    print(("seed %d: %s\n%s"):format(seed, failure, text))
  end
  if done % 100 == 0 or done == count then
    report(done)
  end
end
os.exit(tally.failed == 0)
