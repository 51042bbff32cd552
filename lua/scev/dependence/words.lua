-- Dependences, witnesses, checks and obstacles in the source's words.

local polynomial = require "scev.nest.polynomial"
local source = require "scev.source"
local spelling = require "scev.nest.spelling"
local witness = require "scev.nest.witness"

local words = {}

---@param items string[]
---@return string "a, b and c"
function words.listed(items)
  local last = #items
  return last > 1 and table.concat(items, ", ", 1, last - 1) .. " and " .. items[last]
    or items[1]
    or ""
end

---@param model scev.nest.Model
---@param thing scev.Instruction|scev.Loop
---@return integer
function words.line(model, thing)
  return (source.place(thing, model.analysis) or thing).line
end

---What a reference touches, such as `a[i - 1]`, or the call that it is.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference|table
---@return string
function words.reference(model, reference)
  if not reference.text then
    local analysis, instruction = model.analysis, reference.instruction
    local callee = instruction.operands[#instruction.operands] or ""
    local is_call = instruction.opcode == "call" or instruction.opcode == "invoke"
    reference.text = reference.access and source.access(analysis, reference.access)
      or not is_call and "the " .. instruction.opcode
      or callee:find "^@" and source.function_name(analysis.func, callee) .. "()"
      or "the call"
  end
  return reference.text
end

---@param model scev.nest.Model
---@param reference scev.dependence.Reference|table
---@return string
function words.placed(model, reference)
  reference.placed = reference.placed
    or ("%s at line %d"):format(
      words.reference(model, reference),
      words.line(model, reference.instruction)
    )
  return reference.placed
end

---@param model scev.nest.Model
---@param base scev.Expr
---@return string
function words.base(model, base)
  return base.name and source.name(model.analysis, base.name):gsub("^&", "")
    or source.expression(base)
end

---An access with its subscripts put in, such as `a[3]`; nil unless it is an array's element.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@param pointer { offset: scev.nest.Polynomial, subscripts: scev.nest.Subscript[] }
---@param point scev.nest.Point
---@return string?
function words.element(model, reference, pointer, point)
  local name, brackets = words.reference(model, reference):match "^([^][]+)(%[.*%])$"
  local offset, size = witness.value(model, pointer.offset, point), reference.access.size
  if
    not name
    or name ~= words.base(model, reference.access.base)
    or brackets:gsub("%b[]", "") ~= ""
  then
    return nil
  elseif not math.type(offset) or not size or size == 0 or offset % size ~= 0 then
    return nil
  end
  local text, index, place = "", offset // size, #pointer.subscripts
  for _ = 2, select(2, brackets:gsub("%b[]", "")) do
    local subscript = pointer.subscripts[place]
    local value = subscript and witness.value(model, subscript.index, point)
    if not math.type(value) or (index - value) % subscript.length ~= 0 then
      return nil
    end
    text, index, place =
      ("[%d]%s"):format(value, text), (index - value) // subscript.length, place - 1
  end
  return ("%s[%d]%s"):format(name, index, text)
end

---Whether a symbol comes from outside, and is not computed from others.
---@param symbol scev.Expr
---@return boolean
local function is_given(symbol)
  local opcode = symbol.definition and symbol.definition.opcode
  return not opcode or opcode == "load" or opcode == "call"
end

---The values of a point's symbols, by their names in the IR.
---@param model scev.nest.Model
---@param point scev.nest.Point
---@return table<string, scev.Number> values
---@return string text such as "n = 3 and m = 2"
function words.inputs(model, point)
  local values, texts = {}, {}
  for _, name in ipairs(polynomial.monomials(point)) do
    local variable = model.variables.named[name]
    if
      variable
      and variable.expr
      and variable.expr.name
      and not variable.original
      and is_given(variable.expr)
    then
      values[variable.expr.name] = point[name]
      if not variable.expr.type:find "^ptr" then
        local shown = source.name(model.analysis, variable.expr.name)
        texts[#texts + 1] = ("%s = %s"):format(shown, point[name])
      end
    end
  end
  return values, words.listed(texts)
end

---The iteration numbers of a witness's two accesses.
---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@return scev.Number[] first
---@return scev.Number[] second
function words.iterations(model, conflict)
  local first, second, point = {}, {}, conflict.point --[[@as scev.nest.Point]]
  for depth, loop in ipairs(conflict.from.loops) do
    first[depth] = point[model.variables:iteration(loop).name] or 0
  end
  for depth, loop in ipairs(conflict.to.loops) do
    local name = model.variables:iteration(loop).name
    second[depth] = point[depth >= conflict.meeting.relation.level and name .. "'" or name] or 0
  end
  return first, second
end

---"with n = 5, iteration 3 writes a[3] at line 7, and iteration 4 reads it"
---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@param depth? integer of the innermost loop whose iterations are named
---@return string
function words.witness(model, conflict, depth)
  local a, b, level = conflict.from, conflict.to, conflict.meeting.relation.level
  local point, first, second = conflict.point, words.iterations(model, conflict)
  local function named(numbers)
    local text = table.concat(numbers, ", ", level, depth or level)
    return "iteration " .. (depth and depth > level and "(" .. text .. ")" or text)
  end
  local pointer =
    { offset = polynomial.shift(a.class.offset, a.constant), subscripts = a.subscripts }
  ---@cast point -?
  local element = not a.class.length and words.element(model, a, pointer, point)
  local line, other_line = words.line(model, a.instruction), words.line(model, b.instruction)
  local _, inputs = words.inputs(model, point)
  local is_fusion = a.loops[level] ~= b.loops[level]
  return ("%s%s %s %s at line %d, and %s%s %s %s%s"):format(
    inputs ~= "" and "with " .. inputs .. ", " or "",
    named(first),
    a.writes and "writes" or "reads",
    element or words.reference(model, a),
    line,
    named(second),
    is_fusion and " of the second loop" or "",
    a.writes and b.reads and "reads" or a.writes and "overwrites" or "writes",
    (a.class.length or b.class.length or a.size ~= b.size) and "some of the same bytes" or "it",
    other_line ~= line and " at line " .. other_line or ""
  )
end

---@param model scev.nest.Model
---@param test scev.dependence.Test
---@return string
function words.test(model, test)
  if test.tree then
    return (spelling.condition(model.variables, test.tree))
  end
  local first, second = table.unpack(test.accesses)
  if not first then
    return "the predicates of its count hold"
  end
  local a, b = first.access.base, second.access.base
  if a == b then
    return ("the ranges of %s and %s do not overlap"):format(
      words.reference(model, first),
      words.reference(model, second)
    )
  end
  return ("%s and %s do not overlap"):format(words.base(model, a), words.base(model, b))
end

local OBSTACLES = {
  ordered = "{from} is volatile or atomic",
  overlap = "{from} may overlap {to}",
  pointer = "{from} may meet {other}, since the pointer changes",
  subscript = "{from} may meet {other}, since a subscript is not affine",
  unconfirmed = "{from} may meet {other}, but no input was found for which it does",
  imperfect = "the loops are not perfectly nested",
  uncounted = "the number of iterations is not known when a loop starts",
  checked = "it depends on the run-time checks of the outer loop",
  data = "{from} may meet {other}, whenever the tests on data let both run",
  apart = "the second does not follow the first",
  unlike = "they are not shown to run the same iterations",
  result = "the second uses a value that the first computes",
  between = "{from} lies between them",
}

---Whether an access's pointer is loaded from one place on each iteration.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@param loop scev.Loop
---@return boolean
local function is_reloaded(model, reference, loop)
  local load = reference.access.base.definition
  return load ~= nil
    and load.opcode == "load"
    and not load.added
    and model.analysis:operand(load, 1):disposition(loop) == "invariant"
end

---@param model scev.nest.Model
---@param obstacle scev.dependence.Obstacle|{ scalar: scev.Scalar? }
---@return string
function words.obstacle(model, obstacle)
  local reason, a, b = obstacle.reason, obstacle.from, obstacle.to
  local parts = { from = a and words.placed(model, a), to = b and words.placed(model, b) }
  parts.other = parts.from == parts.to and "itself in another iteration" or parts.to
  if reason == "scalar" then
    return source.name(model.analysis, obstacle.scalar.variable.instruction)
      .. " depends on the order of the iterations"
  elseif reason == "call" then
    ---@cast a -?
    local errno = model.analysis:effects(a.instruction).errno
    return ("%s may %s"):format(
      parts.from,
      errno and "set errno" or a.writes and "write memory" or "read what " .. parts.to .. " writes"
    )
  elseif reason == "pointer" and obstacle.loop and a and is_reloaded(model, a, obstacle.loop) then
    local pointer = words.base(model, a.access.base)
    return ("%s may itself be overwritten in the loop; copy it into a local variable"):format(
      pointer
    )
  elseif reason == "imperfect" and a then
    return parts.from .. " is outside the inner loop"
  end
  return ((OBSTACLES[reason] or ("the limit %s was reached"):format(reason)):gsub("{(%a+)}", parts))
end

---@param items (string|integer|false)[]
---@return string "(1, *)"
function words.vector(items)
  local texts = {}
  for index, item in ipairs(items) do
    texts[index] = (not item or item == "<=>") and "*" or item
  end
  return "(" .. table.concat(texts, ", ") .. ")"
end

return words
