-- `scev deps`: the dependences between accesses, and which loops are parallel.

local dependence = require "scev.dependence"
local frame = require "scev.cli.frame"
local json = require "scev.cli.json"
local list = require "scev.dependence.list"
local nest = require "scev.nest"
local report = require "scev.dependence.report"

local NULL = json.raw "null"

---A function may have many thousand dependences, which share their ends and their vectors. So each
---of those is encoded once.
---@param analysis scev.Analysis
---@param entries scev.dependence.Entry[]
---@return table
local function encoded(analysis, entries)
  local model, known, items = nest.of(analysis), {}, {}
  local function place(reference)
    known[reference] = known[reference]
      or json.encode(report.place(dependence.reference(model, reference)))
    return known[reference]
  end
  local function vectors(entry)
    local meeting, distance = entry.meeting, {}
    if not known[meeting] then
      for depth, value in ipairs(meeting.distance) do
        distance[depth] = value or NULL
      end
      local loop = meeting.direction[entry.level] and entry.from.loops[entry.level]
      known[meeting] = json
        .encode({
          direction = meeting.direction,
          distance = distance,
          loop = loop,
          reason = meeting.reason,
        })
        :sub(2)
    end
    return known[meeting]
  end
  for index, entry in ipairs(entries) do
    items[index] = ('{"kind":"%s","from":%s,"to":%s,%s'):format(
      entry.kind,
      place(entry.from),
      place(entry.to),
      vectors(entry)
    )
  end
  return json.raw("[" .. table.concat(items, ",") .. "]")
end

---@param analysis scev.Analysis
---@param outer scev.Loop?
---@return string
local function rows(analysis, outer)
  local lines = {}
  for _, loop in ipairs(frame.loops(analysis, outer)) do
    lines[#lines + 1] = nest.with(analysis, report.row, loop)
  end
  return table.concat(lines, "\n")
end

---@type scev.cli.Command
return {
  configure = function(parser)
    frame.declare(parser)
    parser:flag("--brief", "Give only the verdict, in one line for each loop.")
    parser:flag("--all", "In JSON, also list dependences between accesses that share no loop.")
  end,
  defaults = frame.DEFAULTS,
  run = function(arguments)
    return frame.run(arguments, {
      name = "deps",
      all_functions = arguments.all and arguments.json,
      rows = arguments.brief,
      text = arguments.brief and rows or report.figure,
      data = function(analysis, outer)
        local loops = {}
        for index, loop in ipairs(frame.loops(analysis, outer)) do
          loops[index] = report.loop_data(loop)
          local witness = loops[index].witness
          if witness then
            witness.arguments = json.object(witness.arguments)
          end
        end
        local entries, limit = nest.with(analysis, list.of, outer, arguments.all)
        return {
          name = analysis.func.name,
          loops = loops,
          dependences = encoded(analysis, entries or {}),
          limit = limit,
        }
      end,
    })
  end,
}
