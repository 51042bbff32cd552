-- What the commands that write for a reader share: choosing functions and loops, and colour.

local console = require "scev.cli.console"
local inputs = require "scev.cli.inputs"
local json = require "scev.cli.json"
local limits = require "scev.cli.limits"
local progress = require "scev.cli.progress"

local reader = { DEFAULTS = { ["function"] = {}, limit = {}, color = "auto" } }

---@param parser table
function reader.declare(parser)
  inputs.declare(parser)
  inputs.declare_functions(parser)
  parser:option("--loop", "Only the loops with this header, and those inside them."):argname "NAME"
  parser
    :option("--color", "By default, on a terminal unless NO_COLOR is set.", "auto")
    :choices({ "auto", "always", "never" })
    :show_default(false)
  limits.declare(parser)
  json.declare(parser)
end

---@param arguments table
---@return boolean
local function wants_color(arguments)
  if arguments.color ~= "auto" then
    return arguments.color == "always"
  end
  return (os.getenv "NO_COLOR" or "") == ""
    and os.getenv "TERM" ~= "dumb"
    and os.execute "test -t 1" == true
end

---The loops of a function, or one of them and those inside it; each before its inner ones.
---@param analysis scev.Analysis
---@param outer scev.Loop?
---@return scev.Loop[]
function reader.loops(analysis, outer)
  local loops = {}
  for _, loop in ipairs(analysis:loops()) do
    loops[#loops + 1] = (not outer or outer:contains(loop)) and loop or nil
  end
  return loops
end

-- The names that a message offers in place of one that is not there.
local MAX_OFFERED = 6

---Compilers add to the names of the source, so those that contain the wanted one come first. Where
---none does, loops are few enough to be offered all the same.
---@param functions scev.Function[]
---@param kind "value"|"loop"
---@param wanted string
---@return string[]
local function near_names(functions, kind, wanted)
  local word, near, others, seen =
    "%f[%w_]" .. wanted:gsub("^%%", ""):gsub("%p", "%%%0"), {}, {}, {}
  for _, f in ipairs(functions) do
    for _, value in ipairs(f:values()) do
      local name = kind == "loop" and value.loop or kind == "value" and value.name
      if name and not seen[name] then
        seen[name] = true
        table.insert(name:find(word .. "%f[^%w_]") and near or others, name)
      end
    end
  end
  return table.move((#near > 0 or kind == "value") and near or others, 1, MAX_OFFERED, 1, {})
end

---@param functions scev.Function[]
---@param arguments table
---@return string
local function nothing_found(functions, arguments)
  local kind, names = arguments.value and "value" or "loop", arguments["function"]
  local place = #names > 0 and " in " .. table.concat(names, " or ") or ""
  local offered = table.concat(near_names(functions, kind, arguments[kind]), ", ")
  local offer = offered ~= "" and "; try " .. offered or ""
  return ("no %s '%s'%s%s"):format(kind, arguments[kind], place, offer)
end

---@class (private) scev.cli.Reading
---@field name string the command's
---@field figure fun(analysis: scev.Analysis, loop: scev.Loop?): scev.Figure
---@field data fun(analysis: scev.Analysis, loop: scev.Loop?): table

---@param functions scev.Function[]
---@param arguments table
---@param chosen_limits scev.Limits
---@param visit fun(analysis: scev.Analysis, loop: scev.Loop?)
---@return integer visited
local function each_chosen(functions, arguments, chosen_limits, visit)
  local named, visited = #arguments["function"] > 0, 0
  for _, f in progress.functions(functions) do
    local analysis <close> = f:analysis(chosen_limits)
    local loop = arguments.loop and analysis:find_loop(arguments.loop)
    local chosen = arguments.value and analysis:find(arguments.value)
      or loop
      or not (arguments.value or arguments.loop) and (named or analysis:loops()[1])
    if chosen then
      visited = visited + 1
      visit(analysis, loop)
    end
  end
  return visited
end

---Writes a figure, or an entry of JSON, for each function that has what was asked for.
---@param arguments table
---@param command scev.cli.Reading
---@return integer status
function reader.run(arguments, command)
  local chosen_limits = limits.read(arguments.limit)
  local options, gap = { color = not arguments.json and wants_color(arguments) }, ""
  local function write(text)
    console.write(gap, text, "\n")
    gap = "\n"
  end
  return inputs.each_choice(arguments, function(functions, path)
    local name, entries = inputs.name(path), {}
    if #arguments.files > 1 and not arguments.json then
      write("== " .. require("scev.render.styles").plain.mark("prose", name))
    end
    local visited = each_chosen(functions, arguments, chosen_limits, function(analysis, loop)
      if arguments.json then
        entries[#entries + 1] = require("scev").plain(command.data(analysis, loop), { text = true })
      else
        write(command.figure(analysis, loop):text(options))
      end
    end)
    if visited == 0 and (arguments.loop or arguments.value) then
      return nil, name .. ": " .. nothing_found(functions, arguments)
    elseif arguments.json then
      json.write(command.name, name, { functions = entries })
    elseif visited == 0 then
      write "No function has a loop."
    end
  end)
end

return reader
