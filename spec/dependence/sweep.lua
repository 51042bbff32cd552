-- Tests the dependences, verdicts and witnesses of random nests against runs.

local claims = require "scev.check.claims"
local generate = require "spec.dependence.generator"
local judge = require "scev.dependence.judge"
local judges = require "scev.check.judges"
local scev = require "scev"

local sweep = {}

local BUFFER = ("\1"):rep(1 << 16)

---What a run on a witness's arguments shows against it.
local function doubt_of(f, loop, witness)
  local arguments = { BUFFER, BUFFER }
  for index, name in ipairs { "%n", "%m", "%k", "%w" } do
    arguments[index + 2] = witness.arguments[name] or 2
  end
  for name in pairs(witness.arguments) do
    if not name:find "^%%[nmkw]$" then
      return nil
    end
  end
  local run, spans = f:run_with({ steps = 20000 }, table.unpack(arguments)), {}
  for index, reference in ipairs { witness.from, witness.to } do
    local access = reference.access
    local address = run.values[access.instruction.operands[access.operand]]
    for _, iteration in ipairs(index == 1 and witness.first or witness.second) do
      if type(address) == "table" then
        address = address[iteration + 1]
      end
    end
    spans[index] = math.type(address)
      and access.length.value
      and { address, address + access.length.value }
  end
  local a, b = spans[1], spans[2]
  if a and b then
    return (a[2] <= b[1] or b[2] <= a[1])
      and ("the witness of %s touches different bytes: %s"):format(loop, witness.text),
      true
  end
end

---Adds one nest to the tally, and gives what is false in it.
function sweep.one(seed, tally)
  local module <close> = assert(scev.read(generate(seed), "seed " .. seed))
  local f, failures = module:func "nest", {}
  local function count(key)
    tally[key] = (tally[key] or 0) + 1
  end
  local runner <close> = claims.of(f)
  local limits = { inputs = 24, steps = 3000, budget = 60000, seed = seed }
  for _, trial in ipairs(judges.try(runner, judge(f:analysis()), limits)) do
    count(trial.tested and "claims tested" or "claims untested")
    local found = trial.counterexample
    failures[#failures + 1] = found
      and ("%s, but %s with %s"):format(
        trial.claim.claim,
        found.reason,
        table.concat({ table.unpack(found, 1, 6) }, ", ")
      )
  end
  for _, loop in ipairs(f:loops()) do
    local answer = loop:parallelism()
    count(
      answer.parallel and "parallel"
        or answer.parallel_if and "parallel if"
        or answer.witness and "serial"
        or "unknown"
    )
    local doubt, is_run = nil, false
    if answer.witness then
      doubt, is_run = doubt_of(f, loop, answer.witness)
    end
    failures[#failures + 1] = doubt or nil
    tally["witnesses run"] = (tally["witnesses run"] or 0) + (is_run and 1 or 0)
  end
  return failures
end

function sweep.main(words)
  local parser = require "argparse"("make dependence-sweep", "Tests random nests against runs.")
  parser:option("--seed", "The first seed.", "1"):convert(math.tointeger)
  parser:option("--nests", "How many nests.", "2000"):convert(math.tointeger)
  parser:flag("--print", "Only print the first seed's nest.")
  local options, tally, failed = parser:parse(words), {}, 0
  if options.print then
    return io.write(generate(options.seed))
  end
  for seed = options.seed, options.seed + options.nests - 1 do
    local finished, failures = xpcall(sweep.one, debug.traceback, seed, tally)
    for _, failure in ipairs(finished and failures or { failures }) do
      print(("seed %d: %s"):format(seed, failure))
      failed = failed + 1
    end
  end
  local parts = {}
  for key, number in pairs(tally) do
    parts[#parts + 1] = ("%s: %d"):format(key, number)
  end
  table.sort(parts)
  print(("%d nests, %d failures; %s"):format(options.nests, failed, table.concat(parts, ", ")))
  return failed == 0
end

return sweep
