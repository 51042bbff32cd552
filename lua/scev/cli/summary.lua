-- `scev FILE`: the summary for people.

local frame = require "scev.cli.frame"

---@param line scev.render.Phrase?
---@return string?
local function plain(line)
  return line and require("scev.render.phrase").write(line, require("scev.render.styles").plain)
end

---@param loop scev.Loop
---@return table
local function loop_data(loop)
  local facts, reasons, accesses = require("scev.explain.summary").facts(loop), {}, {}
  for index, entry in ipairs(facts.reasons) do
    local reason = entry.reason
    reasons[index] = {
      exit = entry.exit.block,
      rule = reason.rule,
      cause = reason.cause,
      text = plain(reason.line),
      remedy = plain(reason.remedy),
      line = reason.place and reason.place.line,
      source = reason.place and reason.place.source,
    }
  end
  for index, access in ipairs(facts.accesses) do
    local instruction = access.instruction
    accesses[index] = {
      opcode = instruction.opcode,
      line = instruction.line,
      address = access.address,
      stride = access.stride,
    }
  end
  local core, json = require "scev.core", require "scev.cli.json"
  local data = {
    name = loop.name,
    parent = loop.parent,
    depth = loop.depth,
    line = loop.line,
    source = loop.source,
    count = json.raw(core.count_json(loop)),
    predicated_count = facts.predicated and json.raw(core.count_json(loop, true)),
  }
  data.reasons, data.variables, data.accesses = reasons, facts.variables, accesses
  return data
end

---@type scev.cli.Command
return {
  configure = frame.declare,
  defaults = frame.DEFAULTS,
  run = function(arguments)
    return frame.run(arguments, {
      name = "summary",
      text = function(analysis, loop)
        return analysis:summary(loop)
      end,
      data = function(analysis, outer)
        local loops = {}
        for index, loop in ipairs(frame.loops(analysis, outer)) do
          loops[index] = loop_data(loop)
        end
        return { name = analysis.func.name, loops = loops }
      end,
    })
  end,
}
