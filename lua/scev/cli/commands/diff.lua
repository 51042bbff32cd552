-- scev diff: the facts that are lost, gained and changed between two inputs, or along a dump.

local claims = require "scev.cli.claims"
local compare = require "scev.diff.compare"
local console = require "scev.cli.console"
local inputs = require "scev.cli.inputs"
local json = require "scev.cli.json"
local side = require "scev.diff.side"
local text = require "scev.diff.text"

local command = {}

local CHANGES = { better = "gained", new = "gained", lost = "lost", other = "changed" }

local TOPICS = {
  ["exit-value"] = "exit value",
  max = "constant max",
  ["symbolic-max"] = "symbolic max",
  multiple = "trip multiple",
  predicates = "predicates of the",
}

---@param parser table
function command.configure(parser)
  local description = "Two files of code or reports, the old one first; or a dump of LLVM's passes."
  parser:argument("files", description):argname("FILE"):args "1-2"
  inputs.declare_compiler(parser)
  claims.declare(parser)
  inputs.declare_functions(parser)
  local kinds = {}
  for _, kind in ipairs(compare.KINDS) do
    kinds[#kinds + 1] = kind ~= "same-line" and kind or nil
  end
  parser
    :option("--kind", "Only these facts: " .. table.concat(kinds, ", ") .. ".")
    :argname("KIND")
    :choices(kinds)
    :count "*"
  parser
    :option("--only", "Only these differences.")
    :choices({ "lost", "gained", "changed" })
    :count "*"
  parser:flag("--extended", "Use the forms and the facts that LLVM does not have too.")
  parser:flag("--exit-code", "Exit with 1 if a difference is listed.")
  json.declare(parser)
end

---@param message string?
local function fail(message)
  console.complain(tostring(message))
  console.stop(console.FAILED)
end

---@param list string[]
---@param word string
---@return boolean whether the list is empty, or has the word
local function allows(list, word)
  for _, item in ipairs(list) do
    if item == word then
      return true
    end
  end
  return #list == 0
end

---@param findings scev.diff.Finding[]
---@param arguments table
---@return scev.diff.Difference[] differences those that are asked for
local function differences(findings, arguments)
  local list = {}
  for _, finding in ipairs(findings) do
    local change = not finding.echoes and CHANGES[finding.verdict]
    if change and allows(arguments.only, change) and allows(arguments.kind, finding.kind) then
      local topic = (TOPICS[finding.kind] or finding.kind) .. " " .. finding.question
      list[#list + 1] = {
        ["function"] = finding["function"],
        subject = finding.subject,
        kind = finding.kind,
        fact = finding.kind == "range" and finding.question .. " range" or topic:match "^(.-) ?$",
        change = change,
        old = finding.old and (finding.old:gsub("\n", " and ")),
        new = finding.new and (finding.new:gsub("\n", " and ")),
      }
    end
  end
  return list
end

---@param path string
---@param arguments table
---@param options scev.diff.Options
---@return scev.diff.Side
local function side_of(path, arguments, options)
  local contents = not require("scev.input").is_translated(path) and claims.text(path)
  local is_report = contents and not ("\n" .. contents):find "\n%s*define "
  local found = is_report and side.of_report(contents --[[@as string]])
  if found then
    return found
  end
  local module, message
  if path == "-" then
    module, message = require("scev.input").read(contents --[[@as string]], inputs.name(path))
  else
    module, message = inputs.module(path, arguments)
  end
  if not module then
    fail(message)
  end
  return side.of_module(assert(module), options)
end

---@param arguments table
---@param options scev.diff.Options
---@return boolean differs
local function compare_two(arguments, options)
  local paths = arguments.claims and { arguments.claims, arguments.files[1] } or arguments.files
  local report = claims.read(arguments.claims, arguments.files)
  local old = report and side.of_report(report) or side_of(paths[1], arguments, options)
  local result = compare.sides(old, side_of(paths[2], arguments, options), options.wants)
  local names = { inputs.name(paths[1]), inputs.name(paths[2]) }
  if result.compared == 0 and (#result.unpaired > 0 or arguments["function"][1]) then
    fail(("scev: %s and %s have no such function in common"):format(table.unpack(names)))
  end
  local list = differences(result.findings, arguments)
  if arguments.json then
    json.write("diff", names[2], { old = names[1], differences = list, unpaired = result.unpaired })
  else
    local labels = report and { "opt: ", "scev:" } or { "old:", "new:" }
    console.write(text.comparison(result, list, names, labels))
  end
  return #list > 0
end

---Leaves out the events that show nothing of what is asked for.
---@param history scev.diff.History
---@param arguments table
---@return boolean changes
local function choose_events(history, arguments)
  local kept, changes = {}, false
  for _, event in ipairs(history.events) do
    local asked = event.event == "appears" and { only = {}, kind = arguments.kind } or arguments
    event.differences, event.findings = differences(event.findings, asked), nil
    changes = changes or event.event == "changes" and #event.differences > 0
    kept[#kept + 1] = (event.event ~= "changes" or #event.differences > 0) and event or nil
  end
  history.events = kept
  return changes
end

---@param arguments table
---@param options scev.diff.Options
---@return boolean differs
local function follow_dump(arguments, options)
  local name = inputs.name(arguments.files[1])
  local parts = require("scev.dump").split(claims.text(arguments.files[1]))
  if #parts == 0 then
    local hint = "give two files, or what -print-after-all -print-module-scope writes"
    fail(("%s: this is no dump; %s"):format(name, hint))
  end
  local histories, problems = require "scev.diff.dump"(parts, name, options)
  for _, problem in ipairs(problems) do
    console.complain(problem)
  end
  if not histories then
    console.stop(console.FAILED)
  end
  local listed, differs = {}, false
  for _, history in ipairs(assert(histories)) do
    local changes = choose_events(history, arguments)
    differs, listed[#listed + 1] =
      differs or changes, (changes or not arguments.only[1]) and history or nil
  end
  if arguments.json then
    json.write("diff", name, { loops = listed })
    return differs
  end
  for _, history in ipairs(listed) do
    console.write(text.history(history))
  end
  console.write(#listed == 0 and name .. ": there is no such loop in it\n" or "")
  return differs
end

---@param arguments table
---@return integer status
function command.run(arguments)
  require "scev.methods"
  local files, chosen = arguments.files, {}
  if files[1] == "-" and files[2] == "-" then
    console.wrong_usage "only one of the two files can be standard input"
  end
  for index, name in ipairs(arguments["function"]) do
    chosen[index] = name:gsub('^@?"?(.-)"?$', "%1")
  end
  local options = { extended = arguments.extended }
  function options.wants(name)
    return allows(chosen, (name:gsub("^[@']\"?(.-)['\"]?$", "%1")))
  end
  local differs = ((files[2] or arguments.claims) and compare_two or follow_dump)(
    arguments,
    options
  )
  return differs and arguments.exit_code and console.FAILED or console.DONE
end

return command
