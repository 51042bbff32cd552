-- The model of a function's loop nests over the integers: its values as polynomials, and the
-- iterations on which its blocks run as sets.

local Domains = require "scev.nest.domains"
local Flow = require "scev.nest.flow"
local Forms = require "scev.nest.forms"
local Instructions = require "scev.nest.instructions"
local Variables = require "scev.nest.variables"
local sets = require "scev.sets"

local nest = {}

---@class (private) scev.nest.Model
---@field analysis scev.Analysis
---@field variables scev.nest.Variables
---@field code scev.nest.Instructions
---@field flow scev.nest.Flow
---@field forms scev.nest.Forms
---@field domains scev.nest.Domains
---@field known table what its users have derived from it

---@type table<scev.Analysis, scev.nest.Model>
local models = setmetatable({}, { __mode = "k" })

---@param analysis scev.Analysis
---@return scev.nest.Model
function nest.of(analysis)
  if not models[analysis] then
    local variables = Variables.new(analysis)
    local code, forms = Instructions.new(variables), Forms.new(variables)
    local flow = Flow.new(code)
    local model =
      { analysis = analysis, variables = variables, code = code, flow = flow, known = {} }
    model.forms, model.domains = forms, Domains.new(flow, forms)
    models[analysis] = model
  end
  return models[analysis]
end

---@param analysis scev.Analysis
---@param succeeded boolean
---@param ... any
---@return any ...
local function finish(analysis, succeeded, ...)
  if not succeeded then
    models[analysis] = nil
    error(..., 0)
  elseif ... then
    return select(2, ...)
  end
  return nil, sets.LIMIT
end

---Calls `work(model, ...)` under the analysis's quota. An error such as Ctrl-C may leave the model
---half built, so it is then dropped.
---@param analysis scev.Analysis
---@param work fun(model: scev.nest.Model, ...): any, any
---@return any result nil if the quota was spent
---@return any other then the limit's name
function nest.with(analysis, work, ...)
  return finish(analysis, pcall(sets.within, analysis, work, nest.of(analysis), ...))
end

return nest
