-- A function's cost for people: its order, and the total of each loop and of each costly call.

local add_why = require "scev.cost.why"
local cost = require "scev.cost"
local outline = require "scev.render.outline"
local phrase = require "scev.render.phrase"
local source = require "scev.source"
local summary = require "scev.explain.summary"

local explain = {}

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

---@param total scev.Formula
---@param label string
---@param at? table<string, string>
---@return scev.render.Note[]
local function notes_of(total, label, at)
  local template = total.exact and "{1}" or "at most {1}"
  local notes = { note(label, template, phrase.formula(total)) }
  notes[#notes + 1] = total.condition
    and note("provided", "{1}", phrase.formula(total, "condition"))
  if at and total.variables[1] then
    local value, message = cost.value_at(total, at)
    notes[#notes + 1] = note("value", value and template or "none: {1}", value or message)
  end
  return notes
end

---@param result scev.Cost
---@param f scev.Function
---@param at? table<string, string>
---@return scev.render.Node
local function function_node(result, f, at)
  local order = result.order and tostring(result.order) or phrase.mark("doubt", "order unknown")
  local node = { line = phrase.of("{1}: {2}", summary.title(f), order) }
  node.notes = result.total and notes_of(result.total, "steps", at)
    or { note("because", "{1}", result.reason) }
  local callees = {}
  for index, name in ipairs(result.total and result.calls or {}) do
    callees[index] = name == "*" and "calls by pointer" or source.function_name(f, name)
  end
  node.notes[#node.notes + 1] = callees[1]
    and note("one step each", "{1}", table.concat(callees, ", "))
  return node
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
          and notes_of(part.formula, own and "body runs" or "steps", options.at)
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
