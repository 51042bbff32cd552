-- A function's cost for people: its order, and the total of each loop and of each costly call.

local add_why = require "scev.cost.why"
local cost = require "scev.cost"
local distances = require "scev.explain.distances"
local outline = require "scev.render.outline"
local phrase = require "scev.render.phrase"
local source = require "scev.source"
local summary = require "scev.explain.summary"

local explain = {}

local MOST_NAMED = 6

---@class (private) scev.cost.ExplainOptions
---@field why? boolean
---@field at? table<string, string> values of the parameters
---@field loop? scev.Loop the one to show, with those inside it

---@param label string
---@param template string
---@param part scev.render.Part?
---@return scev.render.Note
local function note(label, template, part)
  return { label = phrase.mark("faint", label), line = phrase.of(template, part or "") }
end

---A total as the source would write it. In Lua and in JSON, a pointer is an address in bytes.
---@param total scev.Formula
---@param result scev.Cost of its function
---@return scev.Formula
local function in_source_terms(total, result)
  local survey, names = cost.workings(result)
  local analysis, pointers = survey.flow.analysis, {}
  for _, name in ipairs(source.is_known(analysis) and total.variables or {}) do
    local value = names.meanings[name] and names.meanings[name].value
    local term = value
      and value.expr:base()
      and source.term(analysis, survey.flow:place(value.number))
    pointers[#pointers + 1] = term and term.text == name and term or nil
  end
  return distances.in_elements(total, pointers)
end

---@param total scev.Formula
---@param shown scev.Formula the same in the source's terms, unless there are values to put in
---@param label string
---@param at? table<string, string>
---@return scev.render.Note[]
local function notes_of(total, shown, label, at)
  local template = total.exact and "{1}" or "at most {1}"
  local notes = { note(label, template, phrase.formula(shown)) }
  if shown.condition then
    notes[#notes + 1] = note("provided", "{1}", phrase.formula(shown, "condition"))
  end
  if at and total.variables[1] then
    local value, message = cost.value_at(total, at)
    notes[#notes + 1] = note("value", value and template or "none: {1}", value or message)
  end
  return notes
end

---The clause that names the functions whose own work the order leaves out.
---@param result scev.Cost
---@param f scev.Function
---@return string
local function without_callees(result, f)
  local names = {}
  for index = 1, math.min(#result.calls, MOST_NAMED) do
    local name = result.calls[index]
    names[index] = name == "*" and "calls by pointer"
      or name:match "^@llvm%.(mem%a+)"
      or source.function_name(f, name)
  end
  if #result.calls > MOST_NAMED then
    names[#names + 1] = ("and %d more"):format(#result.calls - MOST_NAMED)
  end
  return names[1] and ", without the cost of " .. table.concat(names, ", ") or ""
end

---The order, and the functions whose own work it leaves out.
---@param result scev.Cost
---@param f scev.Function
---@return string
---@return scev.Formula? total in the source's terms
function explain.headline(result, f)
  if not result.total then
    return "order unknown"
  end
  local total = in_source_terms(result.total, result)
  local order = rawequal(total, result.total) and result.order or total:order()
  return tostring(order) .. without_callees(result, f), total
end

---@param result scev.Cost
---@param f scev.Function
---@param at? table<string, string>
---@return scev.render.Node
local function function_node(result, f, at)
  local headline, total = explain.headline(result, f)
  local marked = phrase.mark(total and "prose" or "doubt", headline)
  return {
    line = phrase.of("{1}: {2}", summary.title(f), marked),
    notes = total and notes_of(result.total, at and result.total or total, "steps", at)
      or { note("because", "{1}", result.reason) },
  }
end

---The heading of a block's calls, if the cost of one of them is no constant.
---@param flow scev.cost.Flow
---@param calls scev.cost.Call[]
---@return scev.render.Phrase?
local function calls_heading(flow, calls)
  for _, call in ipairs(calls) do
    if call.summary and not call.summary.steps:constant() then
      return phrase.of(
        "call of {1} at {2}" .. (calls[2] and ", and those beside it" or ""),
        source.function_name(flow.analysis.func, call.name),
        phrase.line(flow.analysis, flow:place(call.value.number))
      )
    end
  end
end

---The node of a loop or of a block's calls; nil for calls that are not worth showing.
---@param result scev.Cost
---@param index integer of the part in the survey
---@param at? table<string, string>
---@return scev.render.Node?
local function part_node(result, index, at)
  local survey = cost.workings(result)
  local part, flow = survey.parts[index], survey.flow
  local total, line = part.formula, nil
  if part.loop then
    line = phrase.of("loop at {1}", phrase.line(flow.analysis, part.loop.public))
  elseif total then
    line = calls_heading(flow, part.calls)
  end
  if not line then
    return nil
  elseif not total then
    return { line = line, notes = { note("no bound", "{1}", result.loops[index].reason) } }
  end
  local shown = at and total or in_source_terms(total, result)
  return { line = line, notes = notes_of(total, shown, part.loop and "body runs" or "steps", at) }
end

---@param result scev.Cost
---@param options scev.cost.ExplainOptions
---@return scev.Figure
function explain.figure(result, options)
  local survey, given = cost.workings(result)
  local names, loop_nodes = given:copy(), {}
  local root = function_node(result, survey.flow.analysis.func, options.at)
  for index, part in ipairs(survey.parts) do
    local loop = part.loop or part.block.loop
    local is_wanted = not options.loop or loop and options.loop:contains(loop.header.name)
    local node = is_wanted and part_node(result, index, options.at)
    if node then
      if part.loop then
        loop_nodes[part.loop], loop = node, part.loop.parent
      end
      table.insert(loop_nodes[loop] or root, node)
      if options.why and part.formula then
        add_why(node, part, survey, names)
      end
    end
  end
  return outline(root)
end

return explain
