-- What `scev deps` says of a function: as text for people, and as data.

local dependence = require "scev.dependence"
local list = require "scev.dependence.list"
local meetings = require "scev.dependence.meetings"
local nest = require "scev.nest"
local outline = require "scev.render.outline"
local phrase = require "scev.render.phrase"
local references = require "scev.dependence.references"
local reorder = require "scev.dependence.reorder"
local scalars = require "scev.dependence.scalars"
local source = require "scev.source"
local styles = require "scev.render.styles"
local verdict = require "scev.dependence.verdict"
local words = require "scev.dependence.words"

local report = {}

-- The text shows so many of the dependences that a loop carries.
local MOST_SHOWN = 4

---@class (private) scev.dependence.Move
---@field with scev.Loop
---@field allowed? boolean
---@field reason? string

---Whether a loop that touches memory may be interchanged with its only inner one, and fused with
---the next.
---@param loop scev.Loop
---@return scev.dependence.Move? interchange
---@return scev.dependence.Move? fusion
local function moves_of(loop)
  local function move(other, question)
    local allowed, reason = question(loop, other)
    return { with = other, allowed = allowed, reason = reason }
  end
  local model = nest.of(loop.context --[[@as scev.Analysis]])
  if not references.of(model, loop)[1] then
    return nil, nil
  end
  local children, next = loop.children, reorder.next_loop(model, loop)
  return #children == 1 and move(children[1], dependence.may_interchange) or nil,
    next and move(next, dependence.may_fuse)
end

---@param model scev.nest.Model
---@param tests scev.dependence.Test[]
---@return scev.render.Phrase
local function all_of(model, tests)
  local parts = {}
  for index, test in ipairs(tests) do
    local is_choice = #tests > 1 and test.condition.kind == "any"
    parts[index] = phrase.of(is_choice and "({1})" or "{1}", words.test(model, test))
  end
  return phrase.join(parts, ", and ")
end

---The verdict on memory is called parallel only where the scalars and the count allow that too.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param result scev.dependence.Verdict
---@param carried scev.Scalar[]
---@return scev.render.Phrase
local function headline(model, loop, result, carried)
  if not result.checks then
    return phrase.of(result.parallel == false and "serial" or "not shown to be parallel")
  end
  local names = { induction = {}, reduction = {}, ordered = {} }
  for _, scalar in ipairs(carried) do
    table.insert(names[scalar.role], source.name(model.analysis, scalar.variable.instruction))
  end
  local condition = result.checks[1] and phrase.of(" if {1}", all_of(model, result.checks)) or ""
  local is_counted = loop:count().exact
  for _, test in ipairs(result.checks) do
    is_counted = is_counted or test.kind == "count" and loop:count({ assume = true }).exact or nil
  end
  local ordered = words.listed(names.ordered)
    .. (names.ordered[2] and " force" or " forces")
    .. " an order"
  local obstacle = names.ordered[1] and ordered
    or not is_counted and "its count is not known when it starts"
  if obstacle then
    return phrase.of("no dependence through memory{1}, but {2}", condition, obstacle)
  end
  return phrase.of(
    "parallel{1}{2}",
    condition,
    names.reduction[1] and ", with a reduction of " .. words.listed(names.reduction) or ""
  )
end

---@param analysis scev.Analysis
---@param scalar scev.Scalar
---@return string
local function scalar_text(analysis, scalar)
  local operator, name =
    scalar.variable.operator, source.name(analysis, scalar.variable.instruction)
  if scalar.role == "induction" then
    return name .. " is an induction variable"
  elseif scalar.role == "reduction" then
    return ("%s is a reduction (%s)"):format(name, operator)
  elseif operator then
    return ("%s is a reduction (%s) whose rounding depends on the order"):format(name, operator)
  end
  return name .. " forces an order"
end

---A line for the dependences between two accesses, which those with the same words share.
---@class (private) scev.dependence.Line
---@field text string
---@field kinds table<string, true>

---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@return string
local function conflict_text(model, conflict)
  local distance = words.vector(meetings.refined(conflict.meeting).distance)
  return ("from %s to %s, %s"):format(
    words.placed(model, conflict.from),
    words.placed(model, conflict.to),
    distance:find "*" and "direction " .. words.vector(conflict.meeting.direction)
      or "distance " .. distance
  )
end

---The lines of the computed conflicts, the witness's first, and at most one more than are shown.
---@param model scev.nest.Model
---@param result scev.dependence.Verdict
---@return scev.dependence.Line[]
local function carried_lines(model, result)
  local lines, by_text, conflicts = {}, {}, result.carried.conflicts
  for index = result.witness and 0 or 1, #conflicts do
    local conflict, entries = conflicts[index] or result.witness, {}
    if not conflict.meeting.reason and #lines <= MOST_SHOWN then
      local text = conflict_text(model, conflict)
      if not by_text[text] then
        by_text[text] = { text = text, kinds = {} }
        lines[#lines + 1] = by_text[text]
      end
      list.add(entries, conflict.from, conflict.to, conflict.meeting, conflict.from, conflict.to)
      for _, entry in ipairs(entries) do
        by_text[text].kinds[entry.kind] = true
      end
    end
  end
  return lines
end

---Only the witness's dependence is known to be carried.
---@param model scev.nest.Model
---@param result scev.dependence.Verdict
---@param note fun(label: string, ...: scev.render.Part)
local function note_carried(model, result, note)
  local lines = carried_lines(model, result)
  for index = 1, math.min(#lines, MOST_SHOWN) do
    local own = {}
    for _, kind in ipairs { "flow", "anti", "output" } do
      own[#own + 1] = lines[index].kinds[kind] and kind or nil
    end
    local subject = words.listed(own) .. (own[2] and " dependences " or " dependence ")
    note(index == 1 and result.witness and "carries" or "may carry", subject, lines[index].text)
  end
  if #lines > MOST_SHOWN or lines[1] and result.carried.is_cut then
    note("and more", "--json lists every dependence")
  end
end

---@param move scev.dependence.Move?
---@param label string
---@param note fun(label: string, ...: scev.render.Part)
local function note_move(move, label, note)
  if move and move.allowed ~= nil then
    local answer = move.allowed and "allowed" or "not allowed"
    note(
      label,
      label == "fusion" and "with the next loop is " or "with the inner loop is ",
      answer,
      move.reason and ": " .. move.reason or ""
    )
  end
end

---Vectors are worth a note where they need less than threads do.
---@param model scev.nest.Model
---@param result scev.dependence.Verdict
---@param note fun(label: string, ...: scev.render.Part)
local function note_vectors(model, result, note)
  local tests = result.vector_checks or {}
  if not result.width or result.parallel or result.checks and #tests >= #result.checks then
    return
  end
  local width = result.width < math.huge and ("up to %d elements"):format(result.width)
    or "any length"
  note("vectors", "safe for ", width, tests[1] and phrase.of(" if {1}", all_of(model, tests)))
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@return scev.render.Node
local function loop_node(model, loop)
  local result, carried, notes = verdict.of(model, loop), scalars.of(loop), {}
  local function note(label, ...)
    notes[#notes + 1] = { label = phrase.of("{1}", label), line = phrase.join { ... }, bare = true }
  end
  local why = result.witness and words.witness(model, result.witness)
    or result.parallel == nil and result.obstacle and words.obstacle(model, result.obstacle)
  if why then
    note(result.checks and "otherwise" or "because", why)
  end
  note_vectors(model, result, note)
  note_carried(model, result, note)
  local texts = {}
  for index, scalar in ipairs(carried) do
    texts[index] = scalar_text(model.analysis, scalar)
  end
  if texts[1] then
    note("scalars", table.concat(texts, "; "))
  end
  if result.carried.relies_on_c and (result.checks or result.width) then
    note("assumes", "that each subscript stays within its array, as C requires")
  end
  local interchange, fusion = moves_of(loop)
  note_move(interchange, "interchange", note)
  note_move(fusion, "fusion", note)
  local node = { notes = notes, bare = true }
  node.line =
    phrase.of("loop at {1}: {2}", source.where(loop), headline(model, loop, result, carried))
  for index, child in ipairs(loop.children) do
    node[index] = loop_node(model, child)
  end
  return node
end

---@param analysis scev.Analysis
---@param outer scev.Loop?
---@return scev.Figure
function report.figure(analysis, outer)
  local root = { line = phrase.of("{1}", source.function_name(analysis.func)) }
  for _, loop in ipairs(analysis:loops()) do
    if loop == outer or not outer and not loop.parent then
      root[#root + 1] = nest.with(analysis, loop_node, loop)
    end
  end
  return outline(root)
end

---The verdict alone, after the loop's place.
---@param model scev.nest.Model
---@param loop scev.Loop
---@return string
function report.row(model, loop)
  local line = headline(model, loop, verdict.of(model, loop), scalars.of(loop))
  return phrase.write(phrase.of("{1}: {2}", source.where(loop, nil, true), line), styles.plain)
end

---@param loop scev.Loop
---@return table
function report.loop_data(loop)
  local data = dependence.parallelism(loop) --[[@as table]]
  data.name, data.parent, data.depth, data.line, data.source =
    loop.name, loop.parent, loop.depth, loop.line, loop.source
  data.interchange, data.fusion = moves_of(loop)
  for index, scalar in ipairs(data.scalars) do
    local variable = scalar.variable
    data.scalars[index] = {
      name = scalar.name,
      role = scalar.role,
      class = variable.class,
      operator = variable.operator,
    }
  end
  if data.witness then
    data.witness.from, data.witness.to =
      report.place(data.witness.from), report.place(data.witness.to)
  end
  return data
end

---The place of a reference in the source or, without debug information, in the IR.
---@param reference { instruction: scev.Instruction, source: table?, text: string }
---@return table
function report.place(reference)
  local place = reference.source or {}
  return {
    file = place.file,
    line = place.line or reference.instruction.line,
    column = place.column,
    ir_line = reference.instruction.line,
    text = reference.text,
  }
end

return report
