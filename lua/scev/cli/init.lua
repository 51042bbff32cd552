-- The frame of the command line: it picks a command, parses its arguments and runs it.

local commands = require "scev.cli.commands"
local console = require "scev.cli.console"

local cli = {}

-- What runs when the first word names no command.
local DEFAULT_COMMAND = "summary"
local NO_SUCH_FILE = 2 -- ENOENT
local HINT = "; `scev --help` lists the commands\nUsage: scev [COMMAND] [OPTION] ... FILE ..."

---@param name string?
---@return { name: string, summary: string }?
local function find_command(name)
  for _, entry in ipairs(commands) do
    if entry.name == name then
      return entry
    end
  end
end

---Loading argparse takes longer than all the rest of a small file, and bare names do not need it.
---@param command scev.cli.Command
---@param words string[]
---@return table? arguments
local function only_files(command, words)
  for _, word in ipairs(words) do
    if word:find "^%-." then
      return nil
    end
  end
  if command.defaults and #words > 0 then
    return setmetatable({ files = words }, { __index = command.defaults })
  end
end

---Where no command comes first, a word of mere letters that names no file was meant as one.
---@param word string
---@param is_first boolean
local function refuse_stray_command(word, is_first)
  if word:find "^%a+$" and (is_first or find_command(word)) then
    local file <close>, _, code = io.open(word)
    if not file and code == NO_SUCH_FILE then
      local problem = is_first and "'%s' is neither a command nor a file"
        or "the command '%s' must come first"
      console.wrong_usage(problem:format(word) .. HINT)
    end
  end
end

---Respells what people copy from a compiler's command line, and argparse would not accept.
---@param command scev.cli.Command
---@param words string[]
---@param first integer
---@return string[]
local function respelt(command, words, first)
  local rest, has_options = {}, true
  for index = first, #words do
    local word = words[index]
    has_options = has_options and word ~= "--"
    if has_options and rest[#rest] == "--cflags" then
      rest[#rest] = "--cflags=" .. word
    elseif has_options and word:find "^%-std=" then
      rest[#rest + 1] = "-" .. word
    else
      rest[#rest + 1] = command.rewrite and command.rewrite(word) or word
    end
  end
  return rest
end

---@param words string[]
---@return integer? status
local function dispatch(words)
  local named = find_command(words[1])
  if words[1] and not named then
    refuse_stray_command(words[1], true)
  end
  ---@type scev.cli.Command
  local command = require("scev.cli.commands." .. (named and named.name or DEFAULT_COMMAND))
  local rest = respelt(command, words, named and 2 or 1)
  local arguments = only_files(command, rest)
    or require("scev.cli.options").parse(command, named, rest)
  for _, path in ipairs(named and {} or arguments.files) do
    refuse_stray_command(path, false)
  end
  if arguments.lacks_files then
    arguments.files = require("scev.cli.inputs").implied_files(arguments) or {}
    if not (arguments.files[1] or arguments.database) then
      console.wrong_usage((named and "a file" or "a file or a command") .. " is needed" .. HINT)
    end
  end
  return command.run(arguments)
end

---Runs a command line.
---@param words string[] without the program's name
---@return integer status
function cli.main(words)
  return console.guard(dispatch, words)
end

return cli
