-- The model of a function's loop nests over the integers: its values as polynomials, and the
-- iterations on which its blocks run as sets. Use it inside `sets.within`.

local Domains = require "scev.nest.domains"
local Flow = require "scev.nest.flow"
local Forms = require "scev.nest.forms"
local Instructions = require "scev.nest.instructions"
local Variables = require "scev.nest.variables"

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

return nest
