-- The parser of a command's options, with the help that it gives.

local argparse = require "argparse"
local commands = require "scev.cli.commands"
local console = require "scev.cli.console"

local options = {}

---Exits from inside the parser, which would turn the error of `console.stop` into text.
---@param text string
local function answer(text)
  os.exit(console.guard(console.write, text, "\n"), true)
end

---@param name string
---@param description string
---@return table parser
local function new_parser(name, description)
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
  lines[#lines + 1] =
    "\nExit status: 0 done, 1 bad input, a finding or a refuted claim, 2 wrong usage."
  local description = "Scalar evolution: how values change in loops, and how often loops run."
  return new_parser("scev", description):epilog(table.concat(lines, "\n"))
end

---Ends the command if the words are wrong, or ask for help.
---@param command scev.cli.Command
---@param named { name: string, summary: string }? its entry, if the command line names it
---@param words string[]
---@return table arguments
function options.parse(command, named, words)
  local parser = named and new_parser("scev " .. named.name, named.summary) or top_parser()
  command.configure(parser)
  local parsed, result = parser:pparse(words)
  if not parsed then
    console.wrong_usage(result .. "\n" .. parser:get_usage())
  end
  return result
end

return options
