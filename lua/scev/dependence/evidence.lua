-- Witnesses of dependences: values of the inputs, and two iterations that then touch one byte.

local polynomial = require "scev.nest.polynomial"
local checks = require "scev.dependence.checks"
local instances = require "scev.dependence.instances"
local references = require "scev.dependence.references"
local sets = require "scev.sets"
local witness = require "scev.nest.witness"

local evidence = {}

---@class (private) scev.dependence.Conflict
---@field from scev.dependence.Reference
---@field to scev.dependence.Reference
---@field meeting scev.dependence.Meeting
---@field point? scev.nest.Point that shows it

---The access that loads a symbol, if the caller chooses what it loads.
---@param model scev.nest.Model
---@param definition scev.Instruction
---@return scev.Access?
local function free_load(model, definition)
  if not model.known.free_loads then
    local loads, written = {}, {}
    for _, reference in ipairs(references.of(model)) do
      written[reference.writes and reference.access and reference.access.object.name or ""] = true
    end
    for _, reference in ipairs(references.of(model)) do
      local object = reference.access and reference.access.object
      local is_outside = object
        and (object.kind == "argument" or object.kind == "global" and object.escapes)
      if is_outside and not object.constant and not written[object.name] then
        loads[reference.instruction.index] = reference.access
      end
    end
    model.known.free_loads = loads
  end
  return model.known.free_loads[(definition.model or definition).index]
end

---Whether the caller can give a symbol any value in its range: it is an argument, or is loaded from
---the caller's memory, and from a new place on each iteration.
---@param model scev.nest.Model
---@param variable scev.nest.Variable
---@return boolean
function evidence.is_input(model, variable)
  local definition = variable.expr.definition
  if not definition or not definition.opcode then
    return definition ~= nil
  end
  local access = free_load(model, definition)
  local stride = access and access.stride and access.stride.value
  return access ~= nil and (not next(variable.varying) or stride ~= nil and stride ~= 0)
end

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

---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@param also? scev.isl.Set that the point must be in
---@return scev.nest.Point?
local function find(model, conflict, also)
  local meeting, a, b = conflict.meeting, conflict.from, conflict.to
  local relation, domains = meeting.relation, model.domains
  local in_gap = model.variables:leaves(relation:gap_between(a, b), {})
  -- At a distance that no input changes, whatever bounds the loops is taken to let them get there.
  local is_intrinsic = not checks.may_help(meeting) or meeting.distance[relation.level]
  local function is_input(variable)
    if relation:changes(variable.name) then
      return evidence.is_input(model, variable)
    end
    return is_intrinsic and not in_gap[variable.name] or evidence.is_input(model, variable)
  end
  for name in pairs(in_gap) do
    local variable = model.variables.named[name]
    if variable.expr and variable.expr.kind == "symbol" and not is_input(variable) then
      return nil
    end
  end
  for _, reference in ipairs { a, b } do
    if not domains.may_be_exact(reference.class.domain, relation.level) then
      return nil
    end
  end
  local runs, exact = instances.runs(relation, true)
  local set = exact
    and instances.touching(relation, runs, a, b)
      & (also or sets.all)
      & within_object(model, a, a.class.offset)
      & within_object(model, b, relation:later(b.class.offset))
  -- Both iterations may load from one place, so they are given the same data.
  for _, name in ipairs(set and set:variables() or {}) do
    local original = model.variables.named[name] and model.variables.named[name].original
    set = original
        and original.expr
        and original.expr.name
        and set & sets.variable(name):eq(sets.variable(original.name))
      or set
  end
  return set and witness.find(model, model.forms:bounded(set), is_input, relation.changing[1])
    or nil
end

---Gives a conflict its point, if there is one to be found.
---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@param also? scev.isl.Set
---@return scev.dependence.Conflict?
function evidence.shown(model, conflict, also)
  local point = not conflict.meeting.reason and sets.attempt(find, model, conflict, also)
  return point
      and { from = conflict.from, to = conflict.to, meeting = conflict.meeting, point = point }
    or nil
end

return evidence
