-- The files that a command is given. `-` is standard input, and a bad file does not stop the rest.

local console = require "scev.cli.console"
local progress = require "scev.cli.progress"

local inputs = {}

local NOT_IR = "\nThis was read as LLVM IR. C and C++ are known by the extensions .c and .cpp."

---Declares the argument `files`.
---@param parser table
---@param description? string
function inputs.declare(parser, description)
  description = (description or "Textual LLVM IR, or .c, .cpp or .bc files")
    .. "; - is standard input."
  parser:argument("files", description):argname("FILE"):args "+"
end

---Declares the option by which `inputs.each_choice` chooses.
---@param parser table
function inputs.declare_functions(parser)
  parser:option("-f --function", "Only this function; may be repeated."):argname("NAME"):count "*"
end

---The name of an input in messages.
---@param path string
---@return string
function inputs.name(path)
  return path == "-" and "<stdin>" or path
end

---What makes IR of a file that is none. Most are, and need not load the module that knows.
---@param path string
---@return (fun(path: string, contents: string): string?, string?)?
local function translator(path)
  return not path:find "%.ll$" and require("scev.foreign").translator(path) or nil
end

---A line of an input's IR, in messages. Where the IR was made from the input, it is not the file's.
---@param name string
---@param line integer
---@return string
function inputs.place(name, line)
  return (translator(name) and "%s (line %d of its IR)" or "%s:%d"):format(name, line)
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
---@return scev.Module? module
---@return string? message
local function read_module(path)
  local scev = require "scev"
  local translate = translator(path)
  if path ~= "-" and not translate then
    return scev.load(path)
  end
  local text, message = inputs.text(path)
  if text and translate then
    text, message = translate(path, text)
  end
  if not text then
    return nil, message
  end
  return scev.read(text, inputs.name(path))
end

---Calls `visit` on each path. It fails a file by returning `false`, by returning `nil` and a whole
---message, or by raising an error.
---@param paths string[]
---@param visit fun(path: string): boolean?, string?
---@return integer status
function inputs.each(paths, visit)
  local status = console.DONE
  if #paths > 1 then
    require("scev.core").expect_large_blocks()
  end
  for index, path in ipairs(paths) do
    if index > 1 then
      collectgarbage() -- so that memory peaks at the largest file, and not at several
    end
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
    if message or result == false then
      status = console.FAILED
    end
  end
  return status
end

---The same for files of IR: `visit` gets each module that could be read.
---@param paths string[]
---@param visit fun(module: scev.Module, path: string): boolean?, string?
---@return integer status
function inputs.each_module(paths, visit)
  return inputs.each(paths, function(path)
    local module, message = read_module(path)
    if not module then
      local is_unmarked = not (path:find "%.ll$" or translator(path))
      return nil,
        is_unmarked and assert(message):find ":%d+:1: expected a function" and message .. NOT_IR
          or message
    end
    return visit(module, path)
  end)
end

---The named functions, or all if there is no name.
---@param module scev.Module
---@param names string[]
---@return scev.Function[]? functions
---@return string? message
local function chosen_functions(module, names)
  local functions = #names == 0 and module:funcs() or {}
  for index, name in ipairs(names) do
    functions[index] = module:func(name)
    if not functions[index] then
      return nil, ("%s: no function %s has a body"):format(module.name, name)
    end
  end
  return functions
end

---As `inputs.each_module`, with the functions that the command line chose in each module.
---@param arguments table
---@param visit fun(chosen: scev.Function[], path: string, module: scev.Module): boolean?, string?
---@return integer status
function inputs.each_choice(arguments, visit)
  return inputs.each_module(arguments.files, function(module, path)
    local functions, message = chosen_functions(module, arguments["function"])
    if not functions then
      return nil, message
    end
    return visit(functions, path, module)
  end)
end

return inputs
