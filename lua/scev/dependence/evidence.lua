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
---@field forwards? boolean whether vectors keep it
---@field point? scev.nest.Point that shows it

---The reference that loads a symbol from the caller's memory, and those that may write its object.
---@param model scev.nest.Model
---@param definition scev.Instruction
---@return scev.dependence.Reference?
---@return scev.dependence.Reference[] writers
local function load_of(model, definition)
  local load = references.of_instruction(model, definition.model or definition)[1]
  local object = load and load.instruction.opcode == "load" and load.access.object
  if
    not object
    or object.constant
    or object.kind ~= "argument" and not (object.kind == "global" and object.escapes)
  then
    return nil, {}
  elseif not model.known.writers then
    model.known.writers = {}
    for _, group in
      ipairs(references.grouped(references.of(model), function(reference)
        return reference.writes and reference.access and reference.access.object.name
      end))
    do
      model.known.writers[group.key] = group
    end
  end
  return load, model.known.writers[object.name] or {}
end

---Whether the caller can give a symbol any value in its range: it is an argument, or is loaded from
---memory that the function does not write, and from a new place on each iteration.
---@param model scev.nest.Model
---@param variable scev.nest.Variable
---@param is_first? boolean whether only its first value matters, so that later writes do not
---@return boolean
function evidence.is_input(model, variable, is_first)
  local definition = variable.expr.definition
  if not definition or not definition.opcode then
    return definition ~= nil
  end
  local load, writers = load_of(model, definition)
  for _, writer in ipairs(writers) do
    ---@cast load -?
    local is_later = load.number < writer.number and model.flow.dominates(load.block, writer.block)
    if not is_later or not is_first and next(variable.varying) then
      return false
    end
  end
  local stride = load and load.access.stride and load.access.stride.value
  return load ~= nil and (is_first or not next(variable.varying) or stride ~= nil and stride ~= 0)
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
---@param at_start? boolean whether the first access is to be on the first iteration of its loops
---@return scev.nest.Point?
local function find(model, conflict, also, at_start)
  local meeting, a, b = conflict.meeting, conflict.from, conflict.to
  local relation, domains = meeting.relation, model.domains
  local in_gap = model.variables:leaves(relation:gap_between(a, b), {})
  -- At a distance that no input changes, whatever bounds the loops is taken to let them get there.
  local is_intrinsic = not checks.may_help(meeting) or meeting.distance[relation.level]
  local function is_input(variable)
    if relation:changes(variable.name) then
      return evidence.is_input(model, variable, at_start and not variable.original)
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
  for _, loop in ipairs(set and at_start and a.loops or {}) do
    set = assert(set):between(model.variables:iteration(loop).name, 0, 0)
  end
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
  if
    not point
    and not conflict.meeting.reason
    and model.domains:reads_data(conflict.from.class.domain, conflict.meeting.relation.changing[1])
  then
    point = sets.attempt(find, model, conflict, also, true)
  end
  return point
      and { from = conflict.from, to = conflict.to, meeting = conflict.meeting, point = point }
    or nil
end

return evidence
