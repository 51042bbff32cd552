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

---@param words string[]
---@return integer? status
local function dispatch(words)
  local named = find_command(words[1])
  if not words[1] then
    console.wrong_usage("a file or a command is needed" .. HINT)
  elseif not named then
    refuse_stray_command(words[1], true)
  end
  ---@type scev.cli.Command
  local command = require("scev.cli." .. (named and named.name or DEFAULT_COMMAND))
  local rest = {}
  for index = named and 2 or 1, #words do
    rest[#rest + 1] = command.rewrite and command.rewrite(words[index]) or words[index]
  end
  local arguments = only_files(command, rest)
    or require("scev.cli.options").parse(command, named, rest)
  for _, path in ipairs(named and {} or arguments.files) do
    refuse_stray_command(path, false)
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
