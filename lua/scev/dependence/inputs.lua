-- The values that a witness may choose: arguments, and what the caller leaves in memory.

local conflicts = require "scev.dependence.conflicts"
local polynomial = require "scev.nest.polynomial"
local references = require "scev.dependence.references"
local sets = require "scev.sets"

local inputs = {}

---The reference that loads a symbol from memory that may be the caller's.
---@param model scev.nest.Model
---@param symbol scev.Expr
---@return scev.dependence.Reference?
local function load_of(model, symbol)
  local definition = symbol.definition
  local load = definition
    and definition.opcode
    and references.of_instruction(model, definition.model or definition)[1]
  local object = load and load.instruction.opcode == "load" and load.access.object
  if not object or object.constant then
    return nil
  end
  local kind = object.kind
  return (kind == "argument" or kind == "unknown" or kind == "global" and object.escapes) and load
    or nil
end

---Whether a reference may write what a load reads, although the caller passes distinct objects.
---@param model scev.nest.Model
---@param writer scev.dependence.Reference
---@param load scev.dependence.Reference
---@return boolean
local function may_overwrite(model, writer, load)
  if not writer.access then
    return model.analysis:effects(writer.instruction, load.access).writes
  end
  local object = writer.access.object
  return object.name == load.access.object.name
    or object.kind == "unknown" and conflicts.may_alias(model, writer, load)
end

---Whether a reference may run before a load has run for the first time.
---@param model scev.nest.Model
---@param writer scev.dependence.Reference
---@param load scev.dependence.Reference
---@return boolean
local function may_come_first(model, writer, load)
  if load.number < writer.number and model.flow.dominates(load.block, writer.block) then
    return false
  end
  return conflicts.may_precede(model, writer, load, 0)
end

---@param model scev.nest.Model
---@param load scev.dependence.Reference|table
---@return "never"|"later"|"earlier" when its memory may first be written
local function overwritten(model, load)
  if not load.overwritten then
    local when = "never"
    for _, writer in ipairs(references.of(model)) do
      if when ~= "earlier" and writer.writes and may_overwrite(model, writer, load) then
        when = may_come_first(model, writer, load) and "earlier" or "later"
      end
    end
    load.overwritten = when
  end
  return load.overwritten
end

---Whether the caller can give a symbol any value in its range: it is an argument, or is loaded from
---memory that the function does not write, and from a new place on each iteration.
---@param model scev.nest.Model
---@param variable scev.nest.Variable
---@param is_first? boolean whether only its first value matters, so that later writes do not
---@return boolean
function inputs.is_free(model, variable, is_first)
  local definition = variable.expr.definition
  if not definition or not definition.opcode then
    return definition ~= nil
  end
  local load = load_of(model, variable.expr)
  if not load or load.access.object.kind == "unknown" or overwritten(model, load) == "earlier" then
    return false
  end
  local stride = load.access.stride and load.access.stride.value
  return is_first
    or not next(variable.varying)
    or overwritten(model, load) == "never" and stride ~= nil and stride ~= 0
end

---Whether a symbol is the result of a function that the module lacks, or is loaded through a
---pointer from memory that the function has not written.
---@param model scev.nest.Model
---@param variable scev.nest.Variable
---@return boolean
function inputs.is_foreign(model, variable)
  local definition, load = variable.expr.definition, load_of(model, variable.expr)
  if load then
    return overwritten(model, load) ~= "earlier"
  end
  local callee = definition
    and definition.opcode == "call"
    and definition.operands[#definition.operands]
  if not callee or callee:find "^@llvm%." then
    return false
  end
  return not (callee:find "^@" and model.analysis.func.module:func(callee))
end

---Whether two loads through one pointer read different bytes on all iterations of their loops.
---@param a scev.Access
---@param b scev.Access
---@param together boolean whether only one iteration matters
---@return boolean
local function are_apart(a, b, together)
  local gap = (b.offset - a.offset).value
  if not math.type(gap) or not a.size or not b.size then
    return false
  elseif together or a.offset.kind == "constant" then
    return gap >= a.size or gap <= -b.size
  end
  local stride = a.offset.degree == 1 and a.offset.start.value and a.offset.step.value
  stride = math.type(stride) and math.abs(stride --[[@as integer]])
  return stride and gap % stride >= a.size and gap % stride + b.size <= stride or false
end

---The symbols of a set that are loaded, with their loads.
---@param model scev.nest.Model
---@param set scev.isl.Set
---@return { variable: scev.nest.Variable, access: scev.Access }[]
local function loaded_in(model, set)
  local leaves, loaded = {}, {}
  for _, name in ipairs(set:variables()) do
    model.variables:leaves({ [name] = 1 }, leaves)
  end
  -- A witness states the data of its first access, which then stand for the second's too.
  for _, name in ipairs(polynomial.monomials(leaves)) do
    leaves[(model.variables.named[name].original or model.variables.named[name]).name] = true
  end
  for _, name in ipairs(polynomial.monomials(leaves)) do
    local variable = model.variables.named[name]
    local load = variable.expr and variable.expr.name and load_of(model, variable.expr)
    loaded[#loaded + 1] = load and { variable = variable, access = load.access } or nil
  end
  return loaded
end

---The part of a set in which loads that may be of one place have the same data.
---@param model scev.nest.Model
---@param set scev.isl.Set
---@return scev.isl.Set
function inputs.consistent(model, set)
  local loaded = loaded_in(model, set)
  for index, a in ipairs(loaded) do
    for other = 1, index - 1 do
      local b = loaded[other]
      local together = not a.variable.original == not b.variable.original
      if a.access.base == b.access.base and not are_apart(a.access, b.access, together) then
        local same = sets.variable(a.variable.name):eq(sets.variable(b.variable.name))
        -- Loads of different sizes agree if all their bytes are 0.
        set = a.access.size == b.access.size and set & same
          or set:between(a.variable.name, 0, 0) & same
      end
    end
  end
  return set
end

return inputs
