-- `scev FILE`: the summary for people.

local frame = require "scev.cli.frame"

local command = { defaults = frame.DEFAULTS }

---@param parser table
function command.configure(parser)
  frame.declare(parser)
  parser:flag("--brief", "One FILE:LINE: row for each loop of the source, and the totals.")
  parser:flag("--unknown", "The same, but only for the loops that have no count.")
end

---@param arguments table
---@return integer status
function command.run(arguments)
  local is_brief = (arguments.brief or arguments.unknown) and not arguments.json
  local brief = is_brief and require("scev.cli.brief").new(arguments.unknown)
  local shown = setmetatable({}, { __mode = "k" }) ---@type table<scev.Module, scev.explain.Shown>
  local status = frame.run(arguments, {
    name = "summary",
    rows = is_brief,
    text = function(analysis, outer)
      if brief then
        for _, loop in ipairs(frame.loops(analysis, outer)) do
          brief.add(loop)
        end
        return nil
      end
      local module = analysis.func.module
      shown[module] = shown[module] or { library = arguments.library or outer ~= nil }
      local node = require("scev.explain.summary").node(analysis, outer, shown[module])
      return require "scev.render.outline"(node)
    end,
    data = function(analysis, outer)
      return require "scev.cli.summary_json"(
        analysis,
        frame.loops(analysis, outer),
        arguments.unknown
      )
    end,
  })
  if brief then
    brief.finish()
  end
  return status
end

return command
