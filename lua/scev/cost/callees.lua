-- Surveys a function after all that it calls. The summaries are kept with the module.

local calls = require "scev.cost.calls"
local flow = require "scev.cost.flow"
local survey = require "scev.cost.survey"

---@type scev.cost.Summary
local CYCLE =
  { exact = false, conditions = {}, arguments = {}, external = {}, stops = true, recursive = true }

---@type table<scev.Module, table<string, table<string, scev.cost.Summary>>>
local summaries = setmetatable({}, { __mode = "k" })
---@type table<scev.Analysis, scev.cost.Survey>
local surveys = setmetatable({}, { __mode = "k" })

---Those that were made under the same limits.
---@param module scev.Module
---@param limits scev.Limits
---@return table<string, scev.cost.Summary>
local function known_summaries(module, limits)
  local parts = {}
  for name, value in pairs(limits) do
    parts[#parts + 1] = name .. value
  end
  table.sort(parts)
  local key, all = table.concat(parts), summaries[module] or {}
  summaries[module], all[key] = all, all[key] or {}
  return all[key]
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
---@return scev.cost.Survey
return function(analysis)
  local limits = analysis.limits
  local known = known_summaries(analysis.func.module, limits)
  local stack, is_open =
    { not surveys[analysis] and open(analysis) or nil }, { [analysis.func.name] = true }
  while stack[1] do
    local frame = stack[#stack]
    local call = frame.calls[frame.next]
    if not call then
      local result = survey.of(frame.flow, frame.by_block, frame.calls)
      known[frame.name], is_open[frame.name], stack[#stack] = result.summary, nil, nil
      if stack[1] then
        frame.flow.analysis:close()
      else
        surveys[analysis] = result
      end
    elseif call.callee and not (known[call.name] or is_open[call.name]) then
      stack[#stack + 1], is_open[call.name] = open(call.callee:analysis(limits)), true
    else
      call.summary, frame.next =
        call.callee and (is_open[call.name] and CYCLE or known[call.name]) or nil, frame.next + 1
    end
  end
  return surveys[analysis]
end
