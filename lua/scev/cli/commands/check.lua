-- scev check: runs each function, and lists the claims that a run refutes.

local check = require "scev.check"
local claims = require "scev.cli.claims"
local console = require "scev.cli.console"
local inputs = require "scev.cli.inputs"
local json = require "scev.cli.json"
local progress = require "scev.cli.progress"

local NUMBERS = {
  { "inputs", "The most inputs for a function. Where it has no more, all are tried." },
  { "steps", "The instructions after which a run is given up." },
  { "budget", "The instructions for all runs of a function." },
  { "seed", "Chooses the random inputs." },
}

local LOSSES = {
  undefined = "undefined behaviour",
  ["out of steps"] = "given up",
  unsupported = "not supported",
}

---@param count integer
---@param noun string
---@return string
local function several(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---@param refutation scev.Refutation
---@return string
local function circumstances(refutation)
  local parts = {}
  for index, argument in ipairs(refutation.arguments) do
    parts[index] = argument.name .. " = " .. argument.value
  end
  parts[#parts + 1] = refutation.vscale and "vscale = " .. refutation.vscale
  parts[#parts + 1] = refutation.seed and "seed " .. refutation.seed
  parts[#parts + 1] = refutation.last_call
    and ("no return from external call %d"):format(refutation.last_call)
  return #parts > 0 and "with " .. table.concat(parts, ", ") or "in every run"
end

---@param result scev.CheckResult
---@return string
local function coverage(result)
  local runs = several(result.judged, "run") .. (result.exhaustive and ", on all inputs" or "")
  return result.claims == 0 and "no claims"
    or ("%d of %s tested in %s"):format(result.tested, several(result.claims, "claim"), runs)
end

---Whether claims went untested because the function, or a part of it, could not be run.
---@param result scev.CheckResult
---@return boolean
local function is_hampered(result)
  local hampered = result.judged == 0
  for _, lost in ipairs(result.lost) do
    hampered = hampered or lost.outcome ~= "undefined"
  end
  return hampered and result.tested < result.claims
end

---@param name string of the file
---@param result scev.CheckResult
---@param verbose boolean
local function write_function(name, result, verbose)
  for _, refutation in ipairs(result.refuted) do
    console.write(
      ("%s: %s: false: %s\n"):format(
        inputs.place(name, refutation.line),
        result.name,
        refutation.claim
      )
    )
    console.write(("  %s: %s\n"):format(circumstances(refutation), refutation.reason))
  end
  for _, unread in ipairs(result.unread) do
    local message = "%s: %s: cannot read line %d of the report: %s\n"
    console.write(message:format(name, result.name, unread.line, unread.reason))
  end
  if not verbose and not is_hampered(result) then
    return
  end
  console.write(("%s: %s: %s\n"):format(name, result.name, coverage(result)))
  for _, claim in ipairs(verbose and result.untested or {}) do
    console.write(("  applied in no run: %s\n"):format(claim.claim))
  end
  for _, lost in ipairs(result.lost) do
    local place = lost.line and (", first at line %d"):format(lost.line) or ""
    console.write(
      ("  %s %s: %s%s\n"):format(
        several(lost.runs, "run"),
        lost.outcome == "undefined" and "with " .. LOSSES.undefined or LOSSES[lost.outcome],
        lost.reason,
        place
      )
    )
  end
end

---@param results scev.CheckResult[]
---@return { functions: integer, claims: integer, tested: integer, refuted: integer, runs: integer }
local function totals(results)
  local total = { functions = #results, claims = 0, tested = 0, refuted = 0, runs = 0 }
  for _, result in ipairs(results) do
    total.claims, total.tested = total.claims + result.claims, total.tested + result.tested
    total.refuted, total.runs = total.refuted + #result.refuted, total.runs + result.judged
  end
  return total
end

---@param module scev.Module
---@param functions scev.Function[]
---@param options scev.CheckOptions
---@param arguments table
---@return boolean? held
---@return string? message
local function check_module(module, functions, options, arguments)
  local results, message = {}, claims.mismatch(options.claims, module)
  if message then
    return nil, message
  end
  for index, f in progress.functions(functions) do
    results[index], message = check.check(f, options)
    if message then
      return nil, module.name .. ": " .. message
    elseif not arguments.json then
      write_function(module.name, results[index], arguments.verbose)
    end
  end
  local total = totals(results)
  if arguments.json then
    json.write("check", module.name, { functions = results, total = total })
  else
    console.write(
      ("%s: %d refuted; %d of %s tested, in %s of %s\n"):format(
        module.name,
        total.refuted,
        total.tested,
        several(total.claims, "claim"),
        several(total.runs, "run"),
        several(total.functions, "function")
      )
    )
  end
  return total.refuted == 0
end

---@type scev.cli.Command
return {
  configure = function(parser)
    inputs.declare(parser)
    claims.declare(parser)
    inputs.declare_functions(parser)
    for _, number in ipairs(NUMBERS) do
      local name, description = table.unpack(number)
      parser
        :option("--" .. name, description, tostring(check.DEFAULTS[name]))
        :argname("N")
        :convert(function(word)
          local value = math.tointeger(tonumber(word))
          if value and (value > 0 or name == "seed") then
            return value
          end
          return nil,
            ("--%s takes a whole number%s"):format(name, name == "seed" and "" or " above 0")
        end)
    end
    parser:flag("-v --verbose", "Say of every function how far it was tested.")
    parser:flag("--expect-refuted", "Exit with 0 only if a claim is refuted, as llvm-reduce wants.")
    json.declare(parser)
  end,
  run = function(arguments)
    local options = { claims = claims.read(arguments.claims, arguments.files) }
    for _, number in ipairs(NUMBERS) do
      options[number[1]] = arguments[number[1]]
    end
    local refuted = false
    local note_refutation = console.channel(function()
      refuted = true
    end)
    local status = inputs.each_choice(arguments, function(functions, _, module)
      local held, message = check_module(module, functions, options, arguments)
      if held == false then
        note_refutation ""
      end
      return held, message
    end)
    return not arguments.expect_refuted and status or refuted and console.DONE or console.FAILED
  end,
}
