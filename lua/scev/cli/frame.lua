-- What the commands that describe functions and loops share: their options, the choice of
-- functions and loops, and the layout of text and of JSON over many files.

local console = require "scev.cli.console"
local core = require "scev.core"
local inputs = require "scev.cli.inputs"
local json = require "scev.cli.json"
local limits = require "scev.cli.limits"
local progress = require "scev.cli.progress"

local frame = { DEFAULTS = inputs.defaults { limit = {}, color = "auto" } }

---@param parser table
function frame.declare(parser)
  inputs.declare(parser)
  inputs.declare_functions(parser)
  parser
    :option("--loop", "Only the loop at FILE:LINE or with this header, and those inside it.")
    :argname "LOOP"
  parser
    :option("--color", "By default, on a terminal unless NO_COLOR is set.", "auto")
    :choices({ "auto", "always", "never" })
    :show_default(false)
  parser:flag("--library", "Also the functions of system headers and of Rust's libraries.")
  limits.declare(parser)
  json.declare(parser)
end

---@param arguments table
---@return boolean
function frame.wants_color(arguments)
  if arguments.color ~= "auto" then
    return arguments.color == "always"
  end
  return (os.getenv "NO_COLOR" or "") == ""
    and os.getenv "TERM" ~= "dumb"
    and core.process.is_terminal(io.stdout)
end

---The loops of a function, or one of them and those inside it; each before its inner ones.
---@param analysis scev.Analysis
---@param outer scev.Loop?
---@return scev.Loop[]
function frame.loops(analysis, outer)
  local loops = {}
  for _, loop in ipairs(analysis:loops()) do
    loops[#loops + 1] = (not outer or outer:contains(loop)) and loop or nil
  end
  return loops
end

---The outermost loops that `--loop` names. A line of the source may have several copies.
---@param analysis scev.Analysis
---@param wanted string
---@param search scev.cli.Search
---@return scev.Loop[]
local function named_loops(analysis, wanted, search)
  local source, loops, others = require "scev.source", { analysis:find_loop(wanted) }, {}
  local file, line = wanted:match "^(.*):(%d+)$"
  for _, loop in ipairs(loops[1] and {} or analysis:loops()) do
    local is_inside = loops[1] and loops[#loops]:contains(loop)
    if
      line
      and not is_inside
      and source.is_at(loop, file, tonumber(line) --[[@as integer]])
    then
      loops[#loops + 1] = loop
    end
    others[#others + 1] = (line or loop.source) and source.where(loop) or loop.name
  end
  search.offer(others, true)
  return loops
end

---@param analysis scev.Analysis
---@param wanted string
---@param search scev.cli.Search
---@return boolean
local function has_value(analysis, wanted, search)
  local values, others = require("scev.source").values_named(analysis, wanted)
  search.offer(others)
  return values[1] ~= nil
end

--- A command that describes functions. `text` and `data` get the loop that `--loop` chose, if any,
--- and may return false as a second result to make the exit status 1.
---@class (private) scev.cli.Description
---@field name string the command's
---@field text fun(analysis: scev.Analysis, loop: scev.Loop?): scev.Figure|string|nil, boolean?
---@field data fun(analysis: scev.Analysis, loop: scev.Loop?): table?, boolean?
---@field field? string of the JSON, in which the lists that `data` gives are joined
---@field all_functions? boolean whether those without a loop are described too
---@field rows? boolean whether the text is rows that name their files, and needs no headings

---Calls `visit` for each function or loop that was asked for.
---@param functions scev.Function[]
---@param arguments table
---@param run { command: scev.cli.Description, limits: scev.Limits, search: scev.cli.Search? }
---@param visit fun(analysis: scev.Analysis, loop: scev.Loop?)
---@return boolean any
local function each_chosen(functions, arguments, run, visit)
  local any, search = false, run.search
  local needs_loop = arguments.loop
    or not (arguments["function"][1] or arguments.value or run.command.all_functions)
  for _, f in progress.functions(functions) do
    if not needs_loop or core.has_loops(f) then
      local analysis <close> = f:analysis(run.limits)
      local chosen = { false } ---@type (scev.Loop|false)[]
      if search and arguments.loop then
        chosen = named_loops(analysis, arguments.loop, search)
      elseif search and not has_value(analysis, arguments.value, search) then
        chosen = {}
      end
      for _, loop in ipairs(chosen) do
        any = true
        visit(analysis, loop or nil)
      end
    end
  end
  if search then
    search.offer {}
  end
  if search and any then
    search.found()
  end
  return any
end

---@param arguments table
---@param run table
---@return fun(functions: scev.Function[], path: string): boolean
local function as_json(arguments, run)
  local command = run.command ---@type scev.cli.Description
  return function(functions, path)
    local entries, passed = {}, true
    local any = each_chosen(functions, arguments, run, function(analysis, loop)
      local data, verdict = command.data(analysis, loop)
      for _, entry in ipairs(command.field and data or { data }) do
        entries[#entries + 1] = json.raw(json.encode(entry))
      end
      passed = passed and verdict ~= false
    end)
    if any or not run.search then
      json.write(command.name, inputs.name(path), { [command.field or "functions"] = entries })
    end
    return passed
  end
end

---The functions that the user wrote, unless there are none, and a remark on the others.
---@param functions scev.Function[]
---@return scev.Function[]
---@return string?
local function without_libraries(functions)
  local source, own, hidden = require "scev.source", {}, 0
  for _, f in ipairs(functions) do
    local is_library = source.is_library(f)
    own[#own + 1] = not is_library and f or nil
    hidden = hidden + (is_library and core.has_loops(f) and 1 or 0)
  end
  if hidden == 0 or not own[1] then
    return functions
  end
  local which = hidden == 1 and "function of a library has" or "functions of libraries have"
  return own, ("%d %s loops too; --library shows them."):format(hidden, which)
end

---A header's function comes up in each file that includes it. The filter takes the rows of one
---function, and drops those that an earlier one had. Two loops on one line keep a row each.
---@return fun(rows: string): string? # nil if no row is left
function frame.new_rows_filter()
  local first_call, calls = {}, 0
  return function(rows)
    local kept = {}
    calls = calls + 1
    for row in rows:gmatch "[^\n]+" do
      first_call[row] = first_call[row] or calls
      kept[#kept + 1] = first_call[row] == calls and row or nil
    end
    return kept[1] and table.concat(kept, "\n")
  end
end

---@param arguments table
---@param run table
---@return fun(functions: scev.Function[], path: string): boolean
local function as_text(arguments, run)
  local command, gap = run.command, "" ---@type scev.cli.Description, string
  local options = { color = frame.wants_color(arguments) }
  local new_rows = frame.new_rows_filter()
  local write = console.channel(function(text)
    local shown = not command.rows and text or new_rows(text)
    if shown then
      console.write(gap, shown, "\n")
      gap = command.rows and "" or "\n"
    end
  end)
  return function(functions, path)
    local passed, remark = true, nil
    local heading = (#arguments.files > 1 or arguments.database)
      and not command.rows
      and "== " .. require("scev.render.styles").plain.mark("prose", inputs.name(path))
    local function add(text)
      if heading then
        write(heading)
        heading = false
      end
      write(type(text) == "string" and text:gsub("\n$", "") or text:text(options))
    end
    if not (arguments.library or arguments["function"][1] or run.search) then
      functions, remark = without_libraries(functions)
    end
    local any = each_chosen(functions, arguments, run, function(analysis, loop)
      local text, verdict = command.text(analysis, loop)
      passed = passed and verdict ~= false
      if text and text ~= "" then
        add(text)
      end
    end)
    if not command.rows and not run.search and (remark or not any) then
      add(remark or "No function has a loop.")
    end
    return passed
  end
end

---Writes a text, or an entry of JSON, for each function that has what was asked for.
---@param arguments table
---@param command scev.cli.Description
---@return integer status
function frame.run(arguments, command)
  -- Nearly all garbage is short-lived tables, and the heap is small.
  collectgarbage("incremental", 400)
  local wanted = arguments.loop or arguments.value
  local search = wanted and require("scev.cli.search").new(wanted, arguments.files)
  local run = { command = command, limits = limits.read(arguments.limit), search = search }
  local status =
    inputs.each_choice(arguments, (arguments.json and as_json or as_text)(arguments, run))
  local names = table.concat(arguments["function"], " or ")
  local missing = ("no %s '%s'%s"):format(
    arguments.loop and "loop" or "value",
    wanted,
    names ~= "" and " in " .. names or ""
  )
  return search and not search.finish(missing) and console.FAILED or status
end

return frame
