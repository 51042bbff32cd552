-- The files that a command is given. `-` is standard input, and a bad file does not stop the rest.

local console = require "scev.cli.console"
local core = require "scev.core"
local input = require "scev.input"
local progress = require "scev.cli.progress"

local inputs = {}

local NOT_IR = "\nThis was read as LLVM IR. C and C++ are known by the extensions .c and .cpp."
local MAX_JOBS = 256

---Declares the options that say how C and C++ are compiled.
---@param parser table
function inputs.declare_compiler(parser)
  parser:group(
    "Compiling C and C++",
    parser:option("-I", "Search here for headers."):target("include"):argname("DIR"):count "*",
    parser:option("-D", "Define a macro."):target("define"):argname("NAME[=VALUE]"):count "*",
    parser:option("--std", "The language standard, such as c11 or c++20."):argname "NAME",
    parser:option("--cflags", "More options for clang, in one word."):argname("OPTIONS"):count "*",
    parser
      :option("-p", "Take the options, and the files if none is named, from compile_commands.json.")
      :target("database")
      :argname "DIR",
    parser:option("--cc", "The clang to use, or builtin. By default, the newest."):argname "NAME"
  )
end

---@param word string
---@return integer? jobs
---@return string? message
local function as_jobs(word)
  local jobs = word:find "^%d+$" and math.tointeger(tonumber(word))
  if jobs and jobs >= 1 and jobs <= MAX_JOBS then
    return jobs
  end
  return nil, ("-j takes a whole number from 1 to %d"):format(MAX_JOBS)
end

---Declares the argument `files`, the options for the compiler, and `-j`.
---@param parser table
---@param description? string
function inputs.declare(parser, description)
  description = (description or "LLVM IR, bitcode, C or C++") .. "; - is standard input."
  parser:argument("files", description):argname("FILE"):args "*"
  parser:action(function(arguments)
    arguments.lacks_files = #arguments.files == 0 or nil
  end)
  inputs.declare_compiler(parser)
  parser:option("-j --jobs", "Analyse this many files at a time."):argname("N"):convert(as_jobs)
end

---Declares the option by which `inputs.each_choice` chooses.
---@param parser table
function inputs.declare_functions(parser)
  parser:option("-f --function", "Only this function; may be repeated."):argname("NAME"):count "*"
end

---What the parser gives where there are only files, for a command that declares all of the above.
---@param own table the same for its own options
---@return table
function inputs.defaults(own)
  own.include, own.define, own.cflags, own["function"] = {}, {}, {}, {}
  return own
end

---@type table<table, scev.input.Options>
local known_options = setmetatable({}, { __mode = "k" })

---@param arguments table?
---@return scev.input.Options
local function load_options(arguments)
  if not arguments or not arguments.cflags then
    return {}
  elseif not known_options[arguments] then
    local given = { cflags = arguments.cflags[1] and table.concat(arguments.cflags, " ") }
    for _, key in ipairs { "include", "define", "std", "database", "cc" } do
      local value = arguments[key]
      given[key] = (type(value) == "string" or value and value[1]) and value or nil
    end
    local accepted, options = true, {}
    if next(given) then
      accepted, options = pcall(require("scev.input.options").check, given)
    end
    if not accepted then
      local name, reason = tostring(options):match "bad argument '(%a+)' %((.*)%)$"
      local option = name == "define" and "-D" or "--" .. (name or error(options, 0))
      console.wrong_usage(option .. ": " .. reason)
    end
    known_options[arguments] = options
  end
  return known_options[arguments]
end

---The files of a command that names none: those of the database, or else piped input.
---@param arguments table
---@return string[]?
function inputs.implied_files(arguments)
  local options = load_options(arguments)
  local database = options.database
  if database and (database.files[1] or database.problems[1]) then
    return database.files
  elseif arguments.database then
    console.complain(options.database_error or assert(database).path .. ": it has no C or C++ file")
    console.stop(console.FAILED)
  end
  return not core.process.is_terminal(io.stdin) and io.stdin:read(0) and { "-" } or nil
end

---The name of an input in messages.
---@param path string
---@return string
function inputs.name(path)
  return path == "-" and "<stdin>" or path
end

---A line of an input's IR, in messages. Where the IR was made from the input, it is not the file's.
---@param name string
---@param line integer
---@return string
function inputs.place(name, line)
  return (input.is_translated(name) and "%s (line %d of its IR)" or "%s:%d"):format(name, line)
end

---@param path string
---@return string? text
---@return string? message
function inputs.text(path)
  local text, message
  if path == "-" then
    text, message = io.stdin:read "a"
  else
    local file <close>, refusal = io.open(path, "rb")
    if not file then
      return nil, refusal
    end
    text, message = file:read "a"
  end
  return text, message and inputs.name(path) .. ": " .. message
end

---@param path string
---@param arguments? table of a command that has declared the options for the compiler
---@return scev.Module? module
---@return string? message
function inputs.module(path, arguments)
  require "scev.methods"
  local module, message
  if path == "-" then
    local text, problem = inputs.text(path)
    if not text then
      return nil, problem
    end
    module, message = input.read(text, inputs.name(path))
  else
    module, message = input.load(path, load_options(arguments))
  end
  local is_unmarked = message and not (path:lower():find "%.ll$" or input.is_translated(path))
  if is_unmarked and assert(message):find ":%d+:1: expected a function" then
    message = message .. NOT_IR
  end
  if module and module.warning then
    console.complain(module.warning)
  end
  return module, message
end

---@param path string
---@param visit fun(path: string): boolean?, string?
---@return integer status
local function attempt(path, visit)
  progress.file(inputs.name(path))
  local finished, result, message = pcall(visit, path)
  progress.file(nil)
  if not finished and console.final_status(result) then
    error(result, 0)
  elseif not finished then
    message = ("%s: %s"):format(inputs.name(path), result)
  end
  if message then
    console.complain(message)
  end
  return (message or result == false) and console.FAILED or console.DONE
end

---Calls `visit` on each path. It fails a file by returning `false`, by returning `nil` and a whole
---message, or by raising an error.
---@param paths string[]
---@param visit fun(path: string): boolean?, string?
---@param jobs? integer how many worker processes call it; by default, this process does
---@return integer status
function inputs.each(paths, visit, jobs)
  if #paths > 1 then
    core.expect_large_blocks()
  end
  local function task(index)
    if index > 1 then
      collectgarbage() -- so that memory peaks at the largest file, and not at several
    end
    return attempt(paths[index], visit)
  end
  local names, status = {}, console.DONE
  for index, path in ipairs(paths) do
    if jobs and #paths > 1 then
      names[index] = inputs.name(path)
    else
      status = math.max(status, task(index))
    end
  end
  return names[1] and require("scev.cli.workers").run(names, assert(jobs), task) or status
end

---The same for files of code: `visit` gets each module that could be read.
---@param paths string[]
---@param visit fun(module: scev.Module, path: string): boolean?, string?
---@param arguments? table with the options for the compiler, and `jobs`
---@return integer status
function inputs.each_module(paths, visit, arguments)
  local options = load_options(arguments)
  local problems = options.database and options.database.problems or { options.database_error }
  for _, problem in ipairs(problems) do
    console.complain(problem)
  end
  local status = inputs.each(paths, function(path)
    if options.database_error and input.language(path) then
      return false
    end
    local module, message = inputs.module(path, arguments)
    if not module then
      return nil, message
    end
    return visit(module, path)
  end, arguments and arguments.jobs)
  return problems[1] and console.FAILED or status
end

---As `inputs.each_module`, with the functions that `-f` chose in each module. A file that has none
---of them is passed over, and a name that no file has is an error.
---@param arguments table
---@param visit fun(chosen: scev.Function[], path: string, module: scev.Module): boolean?, string?
---@return integer status
function inputs.each_choice(arguments, visit)
  local names = arguments["function"]
  local search = names[1] and require("scev.cli.search").functions(names, arguments.files)
  local status = inputs.each_module(arguments.files, function(module, path)
    local functions = search and search.choose(module) or module:funcs()
    if functions[1] or not search then
      return visit(functions, path, module)
    end
  end, arguments)
  return search and not search.finish() and console.FAILED or status
end

return inputs
