-- Accesses and the ends of their arrays: those that are proved to stay inside, and those that are
-- sure to leave.

local Forms = require "scev.nest.forms"
local Relation = require "scev.dependence.relation"
local Region = require "scev.nest.region"
local expressions = require "scev.nest.expressions"
local polynomial = require "scev.nest.polynomial"
local products = require "scev.nest.products"
local references = require "scev.dependence.references"
local sets = require "scev.sets"
local witness = require "scev.nest.witness"

local bounds = {}

---A stretch that must lie from 0 up to a size: bytes in an object, or an element in an array.
---@class (private) scev.lint.Span
---@field start scev.nest.Polynomial
---@field length scev.nest.Polynomial
---@field size scev.nest.Polynomial
---@field is_subscript? boolean

---@class (private) scev.lint.Overrun
---@field span scev.lint.Span
---@field point scev.nest.Point

local LATER = "#later"

---The bytes of an access in its object, if the size of that is known.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@param reading "unsigned"|"modular" of the size; the second takes it not to wrap
---@return scev.lint.Span?
local function span_in_object(model, reference, reading)
  local object = reference.access.object
  local class = object.size
    and object.address == reference.access.base
    and references.locate(model, reference)
  if not class or not class.offset then
    return nil
  end
  return {
    start = polynomial.shift(class.offset, reference.constant),
    length = class.length or polynomial.constant(reference.size),
    size = expressions.read(model.code:scope(reference.block.loop), object.size, reading),
  }
end

---What is left of the size after the span; negative if it does not fit.
---@param span scev.lint.Span
---@return scev.nest.Polynomial
local function room_after(span)
  return polynomial.add(span.size, polynomial.add(span.start, span.length), -1)
end

---@param variables scev.nest.Variables
---@param span scev.lint.Span
---@return boolean
local function fits_by_ranges(variables, span)
  return variables:interval(span.start) >= 0 and variables:interval(room_after(span)) >= 0
end

---The part of a set in which a polynomial may be negative, or may not be.
---@param model scev.nest.Model
---@param set scev.isl.Set
---@param p scev.nest.Polynomial
---@param relation "lt"|"ge" to 0
---@return scev.nest.Region
local function where(model, set, p, relation)
  local variables, made = model.variables, {}
  local form = model.forms:form(products.linearized(variables, p, function(name)
    return next(variables.named[name].varying)
  end, made))
  local part = model.forms:bounded(set & form[relation](form, 0))
  return Region.new { part, table.unpack(products.constraints(model.forms, made)) }
end

---@param model scev.nest.Model
---@param span scev.lint.Span
---@return table<string, true>
local function leaves_of(model, span)
  local variables = model.variables
  return variables:leaves(
    span.start,
    variables:leaves(span.length, variables:leaves(span.size, {}))
  )
end

---Whether an access lies within its object whenever it runs. The proof does not take the flags of
---the address, which only say that it would be undefined otherwise.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@return boolean
function bounds.are_kept(model, reference)
  local span = span_in_object(model, reference, "unsigned")
  if not span or fits_by_ranges(model.variables, span) then
    return span ~= nil
  end
  local runs = model.domains:set(
    (model.domains:slice(reference.class.domain, leaves_of(model, span))),
    "tested"
  )
  local function simplified(p)
    return model.forms:simplified(p, function()
      return runs
    end)
  end
  return where(model, runs, span.start, "lt"):is_empty()
    and where(model, runs, simplified(room_after(span)), "lt"):is_empty()
end

---The outermost loop around an access in which no data decide whether it runs, or where it goes.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@param span scev.lint.Span
---@return scev.Loop?
local function widest_scope(model, reference, span)
  local leaves, domain, scope = leaves_of(model, span), reference.class.domain, nil
  for depth = #reference.loops, 1, -1 do
    local loop = reference.loops[depth]
    while domain.loop and domain.loop.depth >= depth do
      if not domain.condition.exact or domain.is_wider then
        return scope
      end
      for name in pairs(domain.leaves) do
        leaves[name] = true
      end
      domain = domain.parent
    end
    for name in pairs(leaves) do
      if model.variables.named[name].expr and model.variables:varies(name, loop) then
        return scope
      end
    end
    scope = loop
  end
  return scope
end

---The points of a set that no later iteration follows, in any of some loops.
---@param model scev.nest.Model
---@param runs scev.isl.Set
---@param loops scev.Loop[]
---@param from integer
---@return scev.isl.Set
local function last_of(model, runs, loops, from)
  for depth = from, #loops do
    local name = model.variables:iteration(loops[depth]).name
    local later = runs:rename { [name] = LATER } & sets.variable(LATER):gt(sets.variable(name))
    runs = runs - later:without { LATER }
  end
  return runs
end

---The iterations on which a span is sure not to fit. With a product, only the last one is tried.
---@param model scev.nest.Model
---@param span scev.lint.Span
---@param runs scev.isl.Set
---@param loops scev.Loop[]
---@param from integer
---@return scev.isl.Set
local function overruns_in(model, span, runs, loops, from)
  local forms, room = model.forms, room_after(span)
  if polynomial.is_affine(span.start) and polynomial.is_affine(room) then
    local outside = runs & (forms:form(span.start):lt(0) | forms:form(room):lt(0))
    return forms:bounded(outside & forms:form(span.length):gt(0))
  end
  local last = last_of(model, runs, loops, from)
  return where(model, last, room, "ge"):is_empty() and last or sets.none
end

---The iterations on which an access runs, by the tests within a loop and those that bear on a span.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@param span scev.lint.Span
---@param scope scev.Loop
---@return scev.isl.Set? nil if they are not known exactly
local function runs_in(model, reference, span, scope)
  local forms, domains = model.forms, model.domains
  local slice = domains:slice(reference.class.domain, leaves_of(model, span), function(factor)
    return factor.loop and factor.loop.depth >= scope.depth
  end)
  local runs, exact = domains:set(slice, "tested")
  if not exact then
    return nil
  end
  runs = forms:bounded(runs & forms:form(span.size):ge(0))
  -- An offset that is right only modulo 2^w says nothing once it has left the type.
  if not span.is_subscript and polynomial.is_affine(span.start) then
    local width = reference.access.base.width
    return runs & forms:fits { value = span.start, width = width, reading = "signed" }
  end
  return runs
end

---A pass may have copied a loop for long runs alone. If the array is too short for the copy's first
---iteration, that only means that the copy is never entered.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param outside scev.isl.Set the iterations on which an access in it overruns
---@return boolean
local function may_be_dead_copy(model, loop, outside)
  local first = sets.variable(model.variables:iteration(loop).name):eq(0)
  return not references.is_from_c(model)
    and not (outside & first):is_empty()
    and not (loop:count().exact or {}).value
end

---@return boolean
local function always()
  return true
end

---A point of an overrun that passes all the guards, if possible with an array that is not empty.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@param span scev.lint.Span
---@param outside scev.isl.Set
---@return scev.nest.Point?
local function witness_in(model, reference, span, outside)
  local forms, domains, leaves = model.forms, model.domains, leaves_of(model, span)
  local guarded = domains:set(domains:slice(reference.class.domain, leaves, always), "tested")
  guarded = forms:bounded(guarded, polynomial.monomials(leaves))
  local function find(set)
    return witness.find(model, forms:bounded(set & guarded), always)
  end
  return not polynomial.value(span.size) and find(outside & forms:form(span.size):gt(0))
    or find(outside)
end

---A witness, if the span is overrun for all inputs that make the access run.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@param span scev.lint.Span
---@return scev.nest.Point?
local function overrun_of(model, reference, span)
  local scope = not fits_by_ranges(model.variables, span) and widest_scope(model, reference, span)
  local runs = scope and runs_in(model, reference, span, scope)
  if not (scope and runs) then
    return nil
  end
  local function inputs_of(set)
    return (
      Forms.without(set, function(name)
        return model.variables:varies(name, scope)
      end)
    )
  end
  local outside = overruns_in(model, span, runs, reference.loops, scope.depth)
  if
    outside:is_empty()
    or not inputs_of(runs):is_subset(inputs_of(outside))
    or may_be_dead_copy(model, reference.block.loop, outside)
  then
    return nil
  end
  return witness_in(model, reference, span, outside)
end

---Whether an access leaves its object or, in C, its array, for all inputs that make it run at all.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@return scev.lint.Overrun?
function bounds.overrun(model, reference)
  local loop, object = reference.block.loop, reference.access.object
  if not object.size and not references.is_from_c(model) then
    return nil
  end
  for _, symbol in ipairs(reference.access.stride and {} or reference.access.offset:symbols()) do
    ---@cast loop -?
    if symbol.loop and loop:contains(symbol.loop) then
      return nil
    end
  end
  ---@cast loop -?
  if not model.domains.may_be_exact(model.domains:of(reference.block), loop.depth) then
    return nil
  end
  local spans = { span_in_object(model, reference, "modular") }
  if spans[1] then
    local class = reference.class --[[@as scev.dependence.Class]]
    spans[1].start = polynomial.shift(Relation.modular(model.variables, class), reference.constant)
  end
  for _, subscript in
    ipairs(references.is_from_c(model) and references.locate(model, reference).subscripts or {})
  do
    local size = polynomial.constant(subscript.length)
    spans[#spans + 1] =
      { start = subscript.index, length = { [""] = 1 }, size = size, is_subscript = true }
  end
  local first = nil
  for _, span in ipairs(spans) do
    local point = sets.attempt(overrun_of, model, reference, span)
    -- An access leaves a row before it leaves the whole array, so a later subscript is preferred.
    if point and (not first or span ~= spans[2] or #reference.subscripts > 1) then
      first = { span = span, point = point }
    end
  end
  return first
end

return bounds
