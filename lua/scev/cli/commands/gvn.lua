-- scev gvn: writes a module without its redundant instructions, or says which values are equal.

local console = require "scev.cli.console"
local inputs = require "scev.cli.inputs"
local json = require "scev.cli.json"
local progress = require "scev.cli.progress"

---@param parser table
local function configure(parser)
  inputs.declare(parser)
  inputs.declare_functions(parser)
  parser:flag("--classes", "List the values that are equal, instead of the module.")
  parser:flag("--trace", "List the classes, and then the steps that led to them.")
  json.declare(parser)
  parser:flag("--evolution", "Also join counters that have the same evolution.")
  parser:flag("--check", "Evaluate everything again at the fixed point.")
end

---@param numbering scev.Numbering
---@return table
local function as_data(numbering)
  local changes = {}
  for _, value in ipairs(numbering.values) do
    if value.fate ~= "kept" or value.rule then
      local change = {}
      for key in ("name text fate leader new_phi rule predicates"):gmatch "%S+" do
        change[key] = value[key]
      end
      changes[#changes + 1] = change
    end
  end
  return {
    name = numbering.name,
    counts = numbering.counts,
    unreachable = numbering.unreachable,
    classes = numbering:congruences(),
    changes = changes,
  }
end

---@param name string
---@param chosen scev.Function[]
---@param options scev.GvnOptions
local function write_json(name, chosen, options)
  local functions = {}
  for index, func in progress.functions(chosen) do
    functions[index] = as_data(func:gvn(options))
  end
  json.write("gvn", name, { functions = functions })
end

---@param arguments table
---@return integer
local function run(arguments)
  local options = { evolution = arguments.evolution, check = arguments.check }
  local lists = arguments.classes or arguments.trace
  if arguments.json and lists then
    console.wrong_usage "--json goes with neither --classes nor --trace"
  elseif #arguments.files > 1 and not (lists or arguments.json) then
    console.wrong_usage "several modules cannot be written as one; give one FILE"
  elseif #arguments["function"] > 0 and not (lists or arguments.json) then
    console.wrong_usage "a module is rewritten whole; --function needs --classes, --trace or --json"
  end
  return inputs.each_choice(arguments, function(chosen, path, module)
    if arguments.json then
      write_json(inputs.name(path), chosen, options)
    elseif lists then
      for _, func in progress.functions(chosen) do
        local numbering = func:gvn(options)
        console.write(tostring(numbering), "\n")
        if arguments.trace and #numbering.steps > 0 then
          console.write(numbering:trace():text(), "\n")
        end
      end
    else
      console.write((module:gvn(options)))
    end
  end)
end

---@type scev.cli.Command
return { configure = configure, run = run }
