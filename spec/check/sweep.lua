-- Checks generated functions. As a program, from the root of the checkout:
--   make sweep SWEEP_FLAGS="--seed 1 --loops 100000"
-- It prints the first few failing functions of each kind, shrunk, and exits with 1 if there is one.

local generator = require "spec.check.generator"
local scev = require "scev"

local sweep = {}

-- Each way of getting a function's claims gives what to call `check` on, and the report if any.
local SOURCES = {
  analysis = function(f)
    return f
  end,
  cramped = function(f)
    local limits = { max_arith_depth = 2, max_cast_depth = 1, max_fold_steps = 12, max_guards = 2 }
    limits.max_value_size, limits.max_proof_steps, limits.max_iterations = 8, 10, 3
    return f:analysis(limits)
  end,
  printed = function(f)
    return f, f:report { extended = false }
  end,
  extended = function(f)
    return f, f:report { extended = true }
  end,
  opt = function(f)
    local command = "opt-22 -disable-output -passes='print<scalar-evolution>' 2>&1"
    return f, require("spec.support.shell").output(command, f.module:text())
  end,
}

-- The check's result, in which an error or an unreadable claim counts as a refutation.
function sweep.check(text, options)
  local module <close>, message = scev.read(text)
  if not module then
    return nil, message
  end
  local finished, result = pcall(function()
    local subject, report = SOURCES[options.claims or "analysis"](module:func "f")
    return assert(subject:check {
      claims = report,
      budget = options.budget,
      steps = 4000,
      inputs = 1024,
      derived = options.derived == true,
    })
  end)
  if not finished and result:find "interrupted" then
    error(result, 0)
  elseif not finished then
    result = { claims = 0, tested = 0, judged = 0, unread = {}, problem = result }
  end
  local problem = result.problem or result.unread[1] and result.unread[1].reason
  result.refuted = problem and { { kind = "error", claim = problem, reason = "", arguments = {} } }
    or result.refuted
  return result
end

-- A refutation as a comment in IR.
function sweep.described(found)
  local values = {}
  for index, argument in ipairs(found.arguments) do
    values[index] = argument.name .. " = " .. argument.value
  end
  return ("; false: %s\n; with %s: %s\n"):format(
    found.claim,
    table.concat(values, ", "),
    found.reason
  )
end

-- A failing function, as small as it gets, under a comment that says what is false.
local function shrunk(choices, kind, options)
  local function refutation(text)
    for _, found in ipairs((sweep.check(text, options) or { refuted = {} }).refuted) do
      if found.kind == kind then
        return found
      end
    end
  end
  local text = require "spec.check.shrink"(choices, refutation, options.shape)
  return sweep.described(refutation(text)) .. text
end

-- Goes on until `options.loops` loops have been in functions that had a run to judge. `failed` gets
-- each failing seed, the kind of its first false claim, and a function that shrinks it.
function sweep.run(options, failed)
  local total = { functions = 0, loops = 0, claims = 0, tested = 0, runs = 0, failed = 0 }
  local seed = options.seed
  while total.loops < options.loops do
    local text, loops, choices = generator.from_seed(seed, options.shape)
    local result, message = sweep.check(text, options)
    assert(result, ("seed %d: %s"):format(seed, message))
    if result.judged > 0 then
      total.functions, total.loops = total.functions + 1, total.loops + loops
      total.claims, total.tested = total.claims + result.claims, total.tested + result.tested
      total.runs = total.runs + result.judged
    end
    local first = result.refuted[1]
    if first then
      total.failed = total.failed + 1
      failed(seed, first.kind, function()
        return shrunk(choices, first.kind, options)
      end)
    end
    seed = seed + 1
  end
  total.seeds = seed - options.seed
  return total
end

function sweep.main(arguments)
  local parser = require "argparse"("sweep", "Checks the claims about generated functions.")
  parser:option("--seed", "The first seed.", "1"):convert(math.tointeger)
  parser:option("--loops", "How many loops to check.", "1000"):convert(math.tointeger)
  parser:option("--budget", "Instructions for each function.", "15000"):convert(math.tointeger)
  parser
    :option("--show", "Failures to shrink and print, of each kind.", "3")
    :convert(math.tointeger)
  parser
    :option("--claims", "Whose.", "analysis")
    :choices { "analysis", "cramped", "printed", "extended", "opt" }
  parser:option("--shape", "The family of all functions."):choices(generator.SHAPES)
  parser:flag("--derived", "Test totals and dependences too, which is slower.")
  parser:flag("--print", "Only print the function of the first seed.")
  local options, shown = parser:parse(arguments), {}
  if options.print then
    return io.write((generator.from_seed(options.seed, options.shape)))
  end
  local total = sweep.run(options, function(seed, kind, small)
    shown[kind] = (shown[kind] or 0) + 1
    if shown[kind] <= options.show then
      io.write("; seed ", seed, "\n"):flush()
      io.write(small(), "\n"):flush()
    end
  end)
  local summary = "; $failed failed; $tested of $claims claims tested, in $runs runs of "
    .. "$loops loops in $functions functions, from $seeds seeds"
  print((summary:gsub("%$(%l+)", total)))
  return total.failed == 0
end

return sweep
