-- lua5.4 spec/cost/barvinok.lua FIRST COUNT: compares the totals of random nests with the counts of
-- barvinok's `iscc`, which must be on PATH. `make cost-barvinok` runs it.

local nest = require "spec.cost.nests"
local scev = require "scev"
local shell = require "scev.shell"

-- stylua: ignore
local POINTS = {
  { -2, 3 }, { 0, 0 }, { 1, 1 }, { 2, 5 }, { 3, -1 }, { 5, 2 }, { 6, 6 }, { 7, 12 }, { 13, 4 },
  { 100, 37 }, { 41, 1000 }, { 100003, 99998 },
}

local function counts_of(set)
  local script <close> = shell.temporary()
  local file = assert(io.open(script.path, "w"))
  file:write(("count := card %s;\n"):format(set))
  for _, point in ipairs(POINTS) do
    file:write(("count * [n, m] -> { : n = %d and m = %d };\n"):format(point[1], point[2]))
  end
  file:close()
  local counts = {}
  for line in assert(shell.run("iscc <" .. shell.command { script.path })):gmatch "[^\n]+" do
    counts[#counts + 1] = line:match "{ (%d+) " or assert(line:find "{ +}" and "0", line)
  end
  return assert(#counts == #POINTS and counts, set)
end

local first, count = tonumber(arg[1] or 1), tonumber(arg[2] or 200)
local tally = { agrees = 0, differs = 0, ["is not exact"] = 0 }

for seed = first, first + count - 1 do
  local source, set = nest(seed)
  local loops = assert(scev.c(source)):func("f"):loops()
  local total, reason = loops[#loops]:total()
  local verdict = total and total.exact and "agrees" or "is not exact"
  for index, wanted in ipairs(verdict == "agrees" and counts_of(set) or {}) do
    local value = total:evaluate { n = POINTS[index][1], m = POINTS[index][2] }
    verdict = tostring(value) == wanted and verdict or "differs"
  end
  tally[verdict] = tally[verdict] + 1
  if verdict ~= "agrees" then
    print(("seed %d %s: %s\n%s"):format(seed, verdict, total or reason, source))
  end
end

print(
  ("%d agree, %d differ, %d are not exact"):format(
    tally.agrees,
    tally.differs,
    tally["is not exact"]
  )
)
os.exit(tally.differs == 0)
