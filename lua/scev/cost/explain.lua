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

---@param result scev.Cost
---@param total scev.Formula
---@param label string
---@param at? table<string, string>
---@return scev.render.Note[]
local function notes_of(result, total, label, at)
  local template = total.exact and "{1}" or "at most {1}"
  local shown = at and total or in_source_terms(total, result)
  local notes = { note(label, template, phrase.formula(shown)) }
  notes[#notes + 1] = shown.condition
    and note("provided", "{1}", phrase.formula(shown, "condition"))
  if at and total.variables[1] then
    local value, message = cost.value_at(total, at)
    notes[#notes + 1] = note("value", value and template or "none: {1}", value or message)
  end
  return notes
end

---The order, and the functions whose own work it leaves out.
---@param result scev.Cost
---@param f scev.Function
---@return string
function explain.headline(result, f)
  local callees = {}
  for index, name in ipairs(result.order and result.calls or {}) do
    local text = name == "*" and "calls by pointer"
      or name:match "^@llvm%.(mem%a+)"
      or source.function_name(f, name)
    callees[math.min(index, MOST_NAMED + 1)] = index <= MOST_NAMED and text
      or ("and %d more"):format(index - MOST_NAMED)
  end
  local rest = callees[1] and ", without the cost of " .. table.concat(callees, ", ") or ""
  local shown = result.order and result.total and in_source_terms(result.total, result)
  local order = shown and not rawequal(shown, result.total) and shown:order() or result.order
  return tostring(order or "order unknown") .. rest
end

---@param result scev.Cost
---@param f scev.Function
---@param at? table<string, string>
---@return scev.render.Node
local function function_node(result, f, at)
  local headline = phrase.mark(result.order and "prose" or "doubt", explain.headline(result, f))
  return {
    line = phrase.of("{1}: {2}", summary.title(f), headline),
    notes = result.total and notes_of(result, result.total, "steps", at)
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

---@param result scev.Cost
---@param options scev.cost.ExplainOptions
---@return scev.Figure
function explain.figure(result, options)
  local survey, given = cost.workings(result)
  local analysis, names, nodes = survey.flow.analysis, given:copy(), {}
  local root = function_node(result, analysis.func, options.at)
  for index, part in ipairs(survey.parts) do
    local loop, own = part.loop or part.block.loop, result.loops[index]
    local line = own and phrase.of("loop at {1}", phrase.line(analysis, part.loop.public))
      or part.formula and calls_heading(survey.flow, part.calls)
    if line and (not options.loop or loop and options.loop:contains(loop.header.name)) then
      local node = { line = line }
      node.notes = part.formula
          and notes_of(result, part.formula, own and "body runs" or "steps", options.at)
        or { note("no bound", "{1}", own.reason) }
      table.insert(nodes[own and part.loop.parent or not own and loop] or root, node)
      nodes[part.loop or node] = node
      if options.why and part.formula then
        add_why(node, part, survey, names)
      end
    end
  end
  return outline(root)
end

return explain
