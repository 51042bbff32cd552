-- A function's entry in `scev summary --json`.

local accesses = require "scev.explain.accesses"
local core = require "scev.core"
local json = require "scev.cli.json"
local obstacles = require "scev.explain.obstacles"
local phrase = require "scev.render.phrase"
local quantities = require "scev.explain.quantities"
local runs = require "scev.explain.runs"
local source = require "scev.source"
local styles = require "scev.render.styles"

-- Counts may share their parts, so that their text is thousands of times as long as the function's.
local LIMIT = "max_output_size"

---@param line scev.render.Phrase?
---@param bare boolean?
---@return string?
local function plain(line, bare)
  return line and phrase.write(line, styles.plain, { bare = bare })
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

---How the expressions of one loop are written.
---@class (private) scev.cli.Spelling
---@field briefly boolean whether the large ones are abbreviated
---@field abbreviated? boolean whether that has happened

---@param spelling scev.cli.Spelling
---@param text string
---@param abbreviated boolean
---@return string text
local function noted(spelling, text, abbreviated)
  spelling.abbreviated = spelling.abbreviated or abbreviated
  return text
end

---@param spelling scev.cli.Spelling
---@param e scev.Expr?
---@return scev.Expr|string|nil
local function spell(spelling, e)
  return e and spelling.briefly and noted(spelling, core.brief_text(e)) or e
end

---@param spelling scev.cli.Spelling
---@param loop scev.Loop
---@param assume boolean
---@return table
local function count_data(spelling, loop, assume)
  return json.raw(noted(spelling, core.count_json(loop, assume, spelling.briefly)))
end

---@param loop scev.Loop
---@param spelling scev.cli.Spelling
---@return table[]
local function variables_data(loop, spelling)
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
        expression = spell(spelling, e),
        stride = e.name ~= variable.name and spell(spelling, e:stride(loop)) or nil,
        last = last and last:disposition(loop) == "invariant" and spell(spelling, last) or nil,
      }
  end
  return list
end

---@param loop scev.Loop
---@param data table gets the loads and stores that move by a formula, and all the others
---@param spelling scev.cli.Spelling
local function add_accesses(loop, data, spelling)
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
      address = spell(spelling, access.address:classic() or access.address),
      stride = spell(spelling, accesses.stride(access, loop)),
      motion = access.motion,
      text = source.access(analysis, access),
    })
  end
end

---@param count scev.Count
---@param spelling scev.cli.Spelling
---@return table[]
local function assumptions_data(count, spelling)
  local list = {}
  for index, assumption in ipairs(count.assumptions or {}) do
    list[index] = { kind = assumption.kind, condition = spell(spelling, assumption.condition) }
  end
  return list
end

---@param loop scev.Loop
---@param briefly boolean whether the function has reached the limit
---@return table
local function loop_data(loop, briefly)
  local count, spelling = loop:count(), { briefly = briefly }
  local answer = runs.of(count)
  -- Assumptions are found by counting again. `runs` spares that for a long count, too.
  local is_spared = briefly and count.exact and quantities.is_long(count.exact)
  local data = {
    name = loop.name,
    parent = loop.parent,
    depth = loop.depth,
    line = loop.line,
    source = loop.source,
    user_source = json.place(source.place(loop)),
    source_chain = loop.source and require("scev.source.places").source_chain(loop),
    runs = plain(answer.line, true),
    count = count_data(spelling, loop, false),
    assumptions = not is_spared and assumptions_data(count, spelling) or nil,
    until_undefined = count.until_undefined or nil,
    predicated_count = answer.predicated and count_data(spelling, loop, true),
    reasons = reasons_data(count, answer.predicated ~= nil),
    variables = variables_data(loop, spelling),
  }
  add_accesses(loop, data, spelling)
  data.limits = (spelling.abbreviated or is_spared) and { LIMIT } or nil
  return data
end

---@param analysis scev.Analysis
---@param loops scev.Loop[]
---@param only_unknown boolean?
---@return table?
return function(analysis, loops, only_unknown)
  local f, list, room = analysis.func, {}, analysis.limits[LIMIT]
  for _, loop in ipairs(loops) do
    local count = only_unknown and loop:count()
    if not (count and (count.exact or count.never)) then
      local text = json.encode(loop_data(loop, room <= 0))
      list[#list + 1], room = json.raw(text), room - #text
    end
  end
  if list[1] or not only_unknown then
    local place = json.place(source.place(f))
    return { name = f.name, source_name = source.function_name(f), source = place, loops = list }
  end
end
