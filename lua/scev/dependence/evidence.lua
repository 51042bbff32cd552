-- Witnesses of dependences: values of the inputs, and two iterations that then touch one byte.

local polynomial = require "scev.nest.polynomial"
local checks = require "scev.dependence.checks"
local inputs = require "scev.dependence.inputs"
local instances = require "scev.dependence.instances"
local meetings = require "scev.dependence.meetings"
local sets = require "scev.sets"
local witness = require "scev.nest.witness"

local evidence = {}

---@class (private) scev.dependence.Conflict
---@field from scev.dependence.Reference
---@field to scev.dependence.Reference
---@field meeting scev.dependence.Meeting
---@field forwards? boolean whether vectors keep it
---@field point? scev.nest.Point that shows it

---Where an access lies within its object, if the size of that is a constant.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@param offset scev.nest.Polynomial
---@return scev.isl.Set
local function within_object(model, reference, offset)
  local object = reference.access.object
  local size = object.address == reference.access.base and object.size and object.size.unsigned
  if not size or not polynomial.is_affine(offset) then
    return sets.all
  end
  local form = model.forms:form(polynomial.shift(offset, reference.constant))
  return form:ge(0) & (form + reference.size):le(size)
end

---The symbols that decide, within the loop at a relation's level, whether its accesses run.
---@param model scev.nest.Model
---@param relation scev.dependence.Relation
---@return table<string, true> names
local function tested_in(model, relation)
  local symbols = {}
  for _, domain in ipairs { relation.first.domain, relation.second.domain } do
    while domain.depth >= relation.level do
      local count = domain.is_header and domain.loop:count().exact
      local tested = { count or nil }
      for name in pairs(domain.leaves) do
        tested[#tested + 1] = model.variables.named[name].expr
      end
      for _, e in ipairs(tested) do
        for _, symbol in ipairs(e:symbols()) do
          symbols[model.variables:value(symbol).name] = true
        end
      end
      domain = domain.parent
    end
  end
  return symbols
end

---Which leaves the witness of a conflict may choose; nil if it would need one that it may not.
---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@param at_start? boolean
---@return (fun(variable: scev.nest.Variable): boolean)?
local function choices_of(model, conflict, at_start)
  local meeting, a, b, variables = conflict.meeting, conflict.from, conflict.to, model.variables
  local relation = meeting.relation
  if
    not model.domains.may_be_exact(a.class.domain, relation.level)
    or not model.domains.may_be_exact(b.class.domain, relation.level)
  then
    return nil
  end
  local in_gap, tested =
    variables:leaves(relation:gap_between(a, b), {}), tested_in(model, relation)
  -- At a distance that no input changes, a bound need only come from outside the function, and a
  -- value that only guards the loop is taken to let it begin.
  local function is_intrinsic()
    return not checks.may_help(meeting) or meetings.refined(meeting).distance[relation.level]
  end
  local function is_input(variable)
    local loop, name = variable.loop, variable.name
    if loop then
      -- The last iteration of a loop that has ended is not for a witness to choose.
      return a.loops[loop.depth] == loop or b.loops[loop.depth] == loop
    elseif relation:changes(name) then
      return inputs.is_free(model, variable, at_start and not variable.original)
    end
    return inputs.is_free(model, variable)
      or not in_gap[name]
        and (not tested[name] or inputs.is_foreign(model, variable))
        and is_intrinsic()
  end
  for _, names in ipairs { in_gap, tested } do
    for name in pairs(names) do
      local variable = variables.named[name]
      if variable.expr and variable.expr.kind == "symbol" and not is_input(variable) then
        return nil
      end
    end
  end
  return is_input
end

---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@param also? scev.isl.Set that the point must be in
---@param at_start? boolean whether the first access is to be on the first iteration of its loops
---@return scev.nest.Point?
local function find(model, conflict, also, at_start)
  local a, b, relation = conflict.from, conflict.to, conflict.meeting.relation
  local is_input = choices_of(model, conflict, at_start)
  if not is_input then
    return nil
  end
  local _, exact = instances.runs(relation, true)
  if not exact then
    return nil
  end
  local region = instances.touching(relation, a, b, true):within {
    also or sets.all,
    within_object(model, a, a.class.offset),
    within_object(model, b, relation:later(b.class.offset)),
  }
  local set = region:set()
  if at_start then
    for _, loop in ipairs(a.loops) do
      set = set:between(model.variables:iteration(loop).name, 0, 0)
    end
  end
  set = model.forms:bounded(inputs.consistent(model, set))
  return witness.find(model, set, is_input, relation.changing[1])
end

---False if a computed conflict is sure to have no witness.
---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@return boolean
function evidence.may_show(model, conflict)
  return sets.attempt(choices_of, model, conflict, true) ~= nil
end

---A copy of a conflict with a point that shows it, if one is found.
---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@param also? scev.isl.Set
---@return scev.dependence.Conflict?
function evidence.shown(model, conflict, also)
  local from, meeting = conflict.from, conflict.meeting
  if meeting.reason then
    return nil
  end
  local point = sets.attempt(find, model, conflict, also)
  if not point and model.domains:reads_data(from.class.domain, meeting.relation.changing[1]) then
    point = sets.attempt(find, model, conflict, also, true)
  end
  return point and { from = from, to = conflict.to, meeting = meeting, point = point }
end

return evidence
