-- The most backedges for one entry of a loop that has no count, in the values that it starts from.

local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local find_idiom = require "scev.cost.ranking.idioms"
local interval = require "scev.formula.interval"
local iterations = require "scev.cost.sum.iterations"
local models = require "scev.cost.model"
local new_names = require "scev.cost.model.names"
local quota = require "scev.formula.quota"
local ranking = require "scev.cost.ranking"
local rational = require("scev.core").rational

-- One loop gets this share of `max_cost_steps`.
local SHARE = 32

---@class (private) scev.cost.Entry
---@field formula scev.Formula
---@field most? scev.Number its greatest value, where that needs no condition
---@field names scev.cost.Names

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return scev.formula.Polynomial?
local function most_backedges(model, loop)
  if not counters.needed(model, loop)[1] then
    return nil
  end
  local found = find_idiom(model, loop) or ranking.of(model, loop)
  local most = found and found.bound
  if not found then
    local stay = iterations.stay(model, loop, model:fixed_or_counter(loop))
    most = stay.bounded and iterations.number(model, loop, stay.tests) or nil
  end
  local function has_name(atom)
    local meaning = model.meanings[atom]
    return meaning and (meaning.value or meaning.counts)
  end
  return most and estimate.is_kept(most, has_name) and most or nil
end

---The greatest value of a bound. A phi may be poison, and so has no range here.
---@param model scev.cost.Model
---@param most scev.formula.Polynomial
---@return scev.Rational?
local function greatest(model, most)
  local span = not model.assumptions[1]
    and interval.of(most, function(atom)
      return not model:phi(atom) and model:range(atom) or nil
    end)
  return span and rational.floor(span[2]) or nil
end

---@param flow scev.cost.Flow
---@param loop scev.cost.Loop
---@return scev.cost.Entry?
return function(flow, loop)
  local count, limits = loop.public:count(), flow.analysis.limits
  if flow.irreducible or count.exact or count.never then
    return nil
  end
  local model = models.new(flow, loop, true, models.budget(limits))
  local share = setmetatable({ [quota.LIMIT] = limits[quota.LIMIT] // SHARE }, { __index = limits })
  local finished, most = quota.within(share, most_backedges, model, loop)
  if not (finished and most) then
    return nil
  end
  local names, own = new_names(flow), greatest(model, most)
  local known = count.max and interval.number(count.max.unsigned)
  local least = own and (not known or own < known) and own or known
  return {
    formula = names:formula(most, model.meanings, false, model.assumptions),
    most = least and (math.type(least) and least or tostring(least)),
    names = names,
  }
end
