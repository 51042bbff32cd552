-- A function's entry in `scev summary --json`.

local accesses = require "scev.explain.accesses"
local core = require "scev.core"
local json = require "scev.cli.json"
local obstacles = require "scev.explain.obstacles"
local phrase = require "scev.render.phrase"
local runs = require "scev.explain.runs"
local source = require "scev.source"
local styles = require "scev.render.styles"

---@param line scev.render.Phrase?
---@param bare boolean?
---@return string?
local function plain(line, bare)
  return line and phrase.write(line, styles.plain, { bare = bare })
end

---@param place scev.debug_info.Place?
---@return table?
local function place_data(place)
  return place and { file = place.file, line = place.line, column = place.column }
end

---@param count scev.Count
---@param is_predicated boolean
---@return table[]
local function reasons_data(count, is_predicated)
  local list = {}
  for index, exit in ipairs(obstacles.culprits(count)) do
    local reason = obstacles.reason(exit, is_predicated)
    list[index] = {
      exit = exit.block,
      rule = reason.rule,
      cause = reason.cause,
      text = plain(reason.line),
      remedy = plain(reason.remedy),
      line = reason.place and reason.place.line,
      source = reason.place and reason.place.source,
    }
  end
  return list
end

---@param loop scev.Loop
---@return table[]
local function variables_data(loop)
  local analysis, list = loop.context, {}
  ---@cast analysis scev.Analysis
  for _, variable in ipairs(loop:variables()) do
    local e = analysis:expr(variable.instruction)
    local last = e and analysis:exit_value(variable.instruction)
    list[#list + 1] = e
      and {
        name = variable.name,
        source_name = source.name(analysis, variable.instruction),
        class = variable.class,
        operator = variable.operator,
        expression = e,
        stride = e.name ~= variable.name and e:stride(loop) or nil,
        last = last and last:disposition(loop) == "invariant" and last or nil,
      }
  end
  return list
end

---@param loop scev.Loop
---@param data table gets the loads and stores that move by a formula, and all the others
local function add_accesses(loop, data)
  local analysis, list = loop.context, core.own_accesses(loop)
  ---@cast analysis scev.Analysis
  data.accesses, data.other_accesses = {}, {}
  table.sort(list, function(a, b)
    return a.index < b.index or a.index == b.index and a.operand > b.operand
  end)
  for _, access in ipairs(list) do
    local definition = assert(core.definition(analysis.func, access.index))
    local moves = definition.size and (access.motion == "affine" or access.motion == "computable")
    table.insert(moves and data.accesses or data.other_accesses, {
      opcode = definition.opcode,
      line = core.line_in_ir(analysis.func, access.index),
      address = access.address:classic() or access.address,
      stride = accesses.stride(access, loop),
      motion = access.motion,
      text = source.access(analysis, access),
    })
  end
end

---@param loop scev.Loop
---@return table
local function loop_data(loop)
  local count = loop:count()
  local answer, assumptions = runs.of(count), {}
  for index, assumption in ipairs(count.assumptions or {}) do
    assumptions[index] = { kind = assumption.kind, condition = assumption.condition }
  end
  local data = {
    name = loop.name,
    parent = loop.parent,
    depth = loop.depth,
    line = loop.line,
    source = loop.source,
    user_source = place_data(source.place(loop)),
    source_chain = loop.source and require("scev.source.places").source_chain(loop),
    runs = plain(answer.line, true),
    count = json.raw(core.count_json(loop)),
    assumptions = assumptions,
    until_undefined = count.until_undefined or nil,
    predicated_count = answer.predicated and json.raw(core.count_json(loop, true)),
    reasons = reasons_data(count, answer.predicated ~= nil),
    variables = variables_data(loop),
  }
  add_accesses(loop, data)
  return data
end

---@param analysis scev.Analysis
---@param loops scev.Loop[]
---@param only_unknown boolean?
---@return table?
return function(analysis, loops, only_unknown)
  local f, list = analysis.func, {}
  for _, loop in ipairs(loops) do
    local count = only_unknown and loop:count()
    list[#list + 1] = not (count and (count.exact or count.never)) and loop_data(loop) or nil
  end
  if list[1] or not only_unknown then
    local place = place_data(source.place(f))
    return { name = f.name, source_name = source.function_name(f), source = place, loops = list }
  end
end
