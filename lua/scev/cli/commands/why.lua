-- `scev why`: the derivation of each count, or of one value or one of its flags.

local console = require "scev.cli.console"
local frame = require "scev.cli.frame"

local command = { defaults = frame.DEFAULTS }

---@param parser table
function command.configure(parser)
  frame.declare(parser)
  parser:option("--value", "Explain this value or variable, and not the counts."):argname "NAME"
  parser
    :option("--flag", "Explain why that value has this flag, or lacks it.")
    :choices { "nuw", "nsw", "nw" }
  parser:flag("--all", "Show every step, with the arithmetic on constants.")
end

---@param arguments table
---@return integer status
function command.run(arguments)
  if arguments.flag and not arguments.value then
    console.wrong_usage "--flag needs --value"
  elseif arguments.value and arguments.loop then
    console.wrong_usage "--value and --loop exclude each other"
  end
  local options = { all = arguments.all }
  local function figure(analysis, outer)
    require("scev.core").record_from_start(analysis)
    local root = { line = require("scev.explain.summary").title(analysis.func) }
    if arguments.value then
      local values = require("scev.source").values_named(analysis, arguments.value)
      for index, value in ipairs(values) do
        root[index] = arguments.flag
            and require("scev.explain.flag").node(analysis:find(value), arguments.flag, options)
          or require("scev.explain.value").node(analysis, value, options)
      end
    else
      for index, loop in ipairs(frame.loops(analysis, outer)) do
        root[index] = require("scev.explain.count").node(loop:count(), options)
      end
    end
    root[1] = root[1] or { line = require("scev.render.phrase").of "It has no loops." }
    return require "scev.render.outline"(root)
  end
  return frame.run(arguments, {
    name = "why",
    text = figure,
    data = function(analysis, loop)
      return { name = analysis.func.name, explanations = figure(analysis, loop):tree().children }
    end,
  })
end

return command
