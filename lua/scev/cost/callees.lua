-- Finds the totals of a function bottom-up in the call graph, after those of its callees. Their
-- summaries are kept with the module.

local calls = require "scev.cost.calls"
local flow = require "scev.cost.model.flow"
local survey = require "scev.cost.survey"

---@type scev.cost.Summary
local CYCLE =
  { exact = false, conditions = {}, arguments = {}, external = {}, stops = true, recursive = true }

---@class (private) scev.cost.Known
---@field summaries table<string, scev.cost.Summary>
---@field unclaimed table<string, scev.cost.Survey> of callees, until they are asked for themselves

---@type table<scev.Module, table<string, scev.cost.Known>>
local modules = setmetatable({}, { __mode = "k" })
---@type table<scev.Analysis, scev.cost.Survey>
local surveys = setmetatable({}, { __mode = "k" })

---The summaries that were made for a module under the same limits.
---@param module scev.Module
---@param limits scev.Limits
---@return scev.cost.Known
local function known_of(module, limits)
  local parts = {}
  for name, value in pairs(limits) do
    parts[#parts + 1] = name .. value
  end
  table.sort(parts)
  local key = table.concat(parts)
  modules[module] = modules[module] or {}
  modules[module][key] = modules[module][key] or { summaries = {}, unclaimed = {} }
  return modules[module][key]
end

---@param analysis scev.Analysis
---@return table frame
local function open(analysis)
  local of = flow.of(analysis)
  local by_block, list = calls.list(of)
  return { flow = of, by_block = by_block, calls = list, next = 1, name = analysis.func.name }
end

---The calls are followed on a stack of our own, since a chain of them may be long.
---@param analysis scev.Analysis
---@param known scev.cost.Known
local function survey_all(analysis, known)
  local stack, is_open = { open(analysis) }, { [analysis.func.name] = true }
  while stack[1] do
    local frame = stack[#stack]
    local call = frame.calls[frame.next]
    if not call then
      local result = survey.of(frame.flow, frame.by_block, frame.calls)
      known.summaries[frame.name], known.unclaimed[frame.name] = result.summary, result
      is_open[frame.name], stack[#stack] = nil, nil
    elseif call.callee and not (known.summaries[call.name] or is_open[call.name]) then
      stack[#stack + 1], is_open[call.name] = open(call.callee:analysis(analysis.limits)), true
    else
      if call.callee then
        call.summary = is_open[call.name] and CYCLE or known.summaries[call.name]
      end
      frame.next = frame.next + 1
    end
  end
end

---A function that was surveyed as a callee keeps that survey, which has an analysis of its own.
---@param analysis scev.Analysis
---@return scev.cost.Survey
return function(analysis)
  if not surveys[analysis] then
    local known, name = known_of(analysis.func.module, analysis.limits), analysis.func.name
    if not known.unclaimed[name] then
      survey_all(analysis, known)
    end
    surveys[analysis], known.unclaimed[name] = known.unclaimed[name], nil
  end
  return surveys[analysis]
end
