-- The frame of the command line: it picks a command, parses its arguments and runs it.

local commands = require "scev.cli.commands"
local console = require "scev.cli.console"

local cli = {}

-- What runs when the first word names no command.
local DEFAULT_COMMAND = "summary"
local NO_SUCH_FILE = 2 -- ENOENT

---@param name string?
---@return { name: string, summary: string }?
local function find_command(name)
  for _, entry in ipairs(commands) do
    if entry.name == name then
      return entry
    end
  end
end

---Exits from inside the parser, which would turn the error of `console.stop` into text.
---@param text string
local function answer(text)
  os.exit(console.guard(console.write, text, "\n"), true)
end

---@param name string
---@param description string
---@return table parser
local function new_parser(name, description)
  local argparse = require "argparse"
  local parser = argparse(name, description):help_max_width(80):usage_max_width(80)
  parser:add_help {
    action = function()
      answer(parser:get_help())
    end,
  }
  parser:flag("--version", "Show the version and exit."):action(function()
    answer("scev " .. require("scev").version)
  end)
  return parser
end

---@return table parser
local function top_parser()
  local lines = { "Commands (`scev COMMAND --help` tells more):" }
  for _, entry in ipairs(commands) do
    lines[#lines + 1] = ("   %-13s %s"):format(entry.name, entry.summary)
  end
  lines[#lines + 1] = "\nExit status: 0 done, 1 bad input or a refuted claim, 2 wrong usage."
  local description = "Scalar evolution: how values change in loops, and how often loops run."
  return new_parser("scev", description):epilog(table.concat(lines, "\n"))
end

---@param parser table
---@param words string[]
---@return table arguments
local function parse(parser, words)
  local parsed, result = parser:pparse(words)
  if not parsed then
    console.wrong_usage(result .. "\n" .. parser:get_usage())
  end
  return result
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

---A first word of mere letters that names no file was meant as a command.
---@param word string?
local function refuse_unknown_command(word)
  local hint = "; `scev --help` lists the commands\nUsage: scev [COMMAND] [OPTION] ... FILE ..."
  if not word then
    console.wrong_usage("a file or a command is needed" .. hint)
  elseif word:find "^%a+$" then
    local file <close>, _, code = io.open(word)
    if not file and code == NO_SUCH_FILE then
      console.wrong_usage(("'%s' is neither a command nor a file"):format(word) .. hint)
    end
  end
end

---@param words string[]
---@return integer? status
local function dispatch(words)
  local named = find_command(words[1])
  if not named then
    refuse_unknown_command(words[1])
  end
  ---@type scev.cli.Command
  local command = require("scev.cli." .. (named and named.name or DEFAULT_COMMAND))
  local rest = {}
  for index = named and 2 or 1, #words do
    rest[#rest + 1] = command.rewrite and command.rewrite(words[index]) or words[index]
  end
  local arguments = only_files(command, rest)
  if not arguments then
    local parser = named and new_parser("scev " .. named.name, named.summary) or top_parser()
    command.configure(parser)
    arguments = parse(parser, rest)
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
