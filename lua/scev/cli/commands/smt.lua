-- `scev smt`: claims as SMT-LIB, and what z3 says of them.

local Claim = require "scev.smt.claim"
local console = require "scev.cli.console"
local inputs = require "scev.cli.inputs"
local json = require "scev.cli.json"
local limits = require "scev.cli.limits"
local progress = require "scev.cli.progress"
local smt = require "scev.smt"

local command = {}

---@param parser table
function command.configure(parser)
  parser:argument("files", "Textual LLVM IR, whose claims are all taken."):argname("FILE"):args "*"
  inputs.declare_functions(parser)
  parser
    :option("--equal", "Claim that B is A wherever that has a value.")
    :args(2)
    :argname { "A", "B" }
  parser:option("--holds", "Claim a condition."):argname "CONDITION"
  parser:option("--flag", "Claim nuw, nsw or nw."):args(2):argname { "FLAG", "E" }
  parser
    :option("--range", "Claim a range, with both ends.")
    :args(3)
    :argname { "E", "FIRST", "LAST" }
  parser
    :option("--while", "Claim the count of a loop that goes on while this holds.")
    :argname "CONDITION"
  parser
    :option("--runs", "Test a file's claims against all runs with at most N backedges in a loop.")
    :argname "N"
  parser:option("--given", "Assume a condition."):argname("CONDITION"):count "*"
  parser:option("--type", "The type of what has none in the text.", "i32"):argname "TYPE"
  parser
    :option("--seconds", "How long z3 may take for a claim.", tostring(Claim.DEFAULT_SECONDS))
    :argname "N"
  parser:flag("--export", "Write the scripts and do not run z3, as where it is not on PATH.")
  parser:flag("-v --verbose", "List a file's proved claims too.")
  limits.declare(parser, " It applies to files.")
  json.declare(parser)
end

---argparse would take a negative number for an option.
---@param word string
---@return string
function command.rewrite(word)
  return word:find "^%-%d" and " " .. word or word
end

---@param arguments table
---@return scev.smt.Claim[]
local function claims_in_words(arguments)
  local ctx, claims, given = require("scev").context(), {}, {}
  local function parse(option, text)
    local e, message = ctx:parse(text, { type = arguments.type, name = "--" .. option })
    if not e then
      console.complain(message --[[@as string]])
      console.stop(console.FAILED)
    end
    return e
  end
  for index, text in ipairs(arguments.given) do
    given[index] = parse("given", text)
  end
  local options, equal, flag, range =
    { given = given }, arguments.equal, arguments.flag, arguments.range
  claims[#claims + 1] = equal
    and smt.equal(parse("equal", equal[1]), parse("equal", equal[2]), options)
  claims[#claims + 1] = arguments.holds and smt.holds(parse("holds", arguments.holds), options)
  claims[#claims + 1] = flag and smt.flag(parse("flag", flag[2]), flag[1], options)
  claims[#claims + 1] = range
    and smt.range(parse("range", range[1]), range[2]:match "%S*$", range[3]:match "%S*$", options)
  if arguments["while"] then
    local stay = parse("while", arguments["while"])
    local loops = ctx:loops()
    local loop = loops[#loops] or ctx:loop "L"
    local count = loop:solve(stay, options)
    count = (count.exact or count.never) and count
      or loop:solve(stay, { given = given, assume = true })
    local found, message = smt.count(count, options)
    if not found or #found == 0 then
      error(message or count:why(), 0)
    end
    table.move(found, 1, #found, #claims + 1, claims)
  end
  return claims
end

---@param claim scev.smt.Claim
---@param arguments table
---@return table result
local function settle(claim, arguments)
  local result = { claim = claim.sentence, line = claim.line }
  if arguments.export then
    result.script = claim.script
    return result
  end
  progress.tick()
  local proved, detail = claim:prove { seconds = arguments.seconds }
  -- Not all that the analysis knows of a function's symbols is stated, so values refute nothing.
  local otherwise = claim.line and not arguments.runs and "not implied" or "false"
  result.verdict = proved and "proved" or proved == nil and "undecided" or otherwise
  result.reason, result.values = proved == nil and detail or nil, proved == false and detail or nil
  return result
end

---@param result table
---@param prefix string
local function write_result(result, prefix)
  if result.script then
    return console.write(result.script, "(reset)\n")
  end
  console.write(prefix, result.verdict, ": ", result.claim, "\n")
  local values = {}
  for index, unknown in ipairs(result.values or {}) do
    values[index] = ("%s = %s"):format(unknown.name, unknown.value)
  end
  if result.reason or #values > 0 then
    console.write("  ", result.reason or ("with " .. table.concat(values, ", ")), "\n")
  end
end

local LEFT_OUT = "%s: %s: claims are left out from here on; raise --limit %s"

---@param f scev.Function
---@param arguments table
---@param visit fun(claim: scev.smt.Claim)
---@return { limit: string, line: integer }? cut
local function each_claim(f, arguments, visit)
  local analysis <close> = f:analysis(arguments.limits)
  if not arguments.runs then
    return require "scev.smt.each_claim"(analysis, visit)
  end
  local claims, message = smt.runs(analysis, arguments.runs)
  if message then
    console.complain(("%s: %s is left out: %s"):format(f.module.name, f.name, message))
  end
  for _, claim in ipairs(claims or {}) do
    visit(claim)
  end
end

---@param module scev.Module
---@param functions scev.Function[]
---@param arguments table
---@return boolean held
local function prove_module(module, functions, arguments)
  local results, all, proved, held, cuts = {}, 0, 0, true, {}
  for _, f in progress.functions(functions) do
    local cut = each_claim(f, arguments, function(claim)
      local result = settle(claim, arguments)
      held = held and result.verdict ~= "false"
      all, proved = all + 1, proved + (result.verdict == "proved" and 1 or 0)
      if arguments.json then
        results[all], result["function"] = result, f.name
      elseif arguments.verbose or result.verdict ~= "proved" then
        write_result(result, ("%s: %s: "):format(inputs.place(module.name, claim.line), f.name))
      end
    end)
    if cut then
      cuts[#cuts + 1], cut["function"] = cut, f.name
      console.complain(LEFT_OUT:format(inputs.place(module.name, cut.line), f.name, cut.limit))
    end
  end
  if arguments.json then
    json.write("smt", module.name, { claims = results, left_out = cuts[1] and cuts })
  elseif not arguments.export then
    local remark = cuts[1] and ", and others left out" or ""
    console.write(("%s: %d of %d proved%s\n"):format(module.name, proved, all, remark))
  end
  return held
end

---@param arguments table
---@return integer status
local function prove_words(arguments)
  local built, claims = pcall(claims_in_words, arguments)
  local mistake = not built and require("scev.arguments").reason(claims)
  if mistake then
    console.wrong_usage(mistake)
  elseif not built then
    error(claims, 0)
  elseif #claims == 0 then
    console.wrong_usage "smt needs a file, or one of --equal, --holds, --flag, --range and --while"
  end
  local results, status = {}, console.DONE
  for index, claim in ipairs(claims) do
    results[index] = settle(claim, arguments)
    status = results[index].verdict == "false" and console.FAILED or status
    if not arguments.json then
      write_result(results[index], "")
    end
  end
  if arguments.json then
    json.write("smt", nil, { claims = results })
  end
  return status
end

---@param arguments table
---@return integer status
function command.run(arguments)
  arguments.limits = limits.read(arguments.limit)
  arguments.seconds = math.tointeger(tonumber(arguments.seconds))
  local runs, most = arguments.runs, require("scev.smt.unrolling").MOST_BACKEDGES
  arguments.runs = runs and math.tointeger(tonumber(runs))
  local in_words = arguments.equal or arguments.holds or arguments.flag or arguments.range
  if not arguments.seconds or arguments.seconds < 1 or arguments.seconds > 1000000 then
    console.wrong_usage "--seconds takes a whole number from 1 to 1000000"
  elseif
    runs and (#arguments.files == 0 or (arguments.runs or -1) < 0 or arguments.runs > most)
  then
    console.wrong_usage(("--runs takes a whole number from 0 to %d, and a file"):format(most))
  elseif #arguments.files > 0 and (in_words or arguments["while"] or #arguments.given > 0) then
    console.wrong_usage "smt takes either files or claims in words"
  elseif not arguments.export and not Claim.has_solver() then
    console.complain "scev: z3 is not on PATH, so the claims are written out for another solver"
    arguments.export = true
  end
  if #arguments.files == 0 then
    return prove_words(arguments)
  end
  return inputs.each_choice(arguments, function(functions, _, module)
    return prove_module(module, functions, arguments)
  end)
end

return command
