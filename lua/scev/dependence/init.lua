-- The public calls on dependences. `lua/scev/meta/dependences.lua` describes their results.

local arguments = require "scev.arguments"
local list = require "scev.dependence.list"
local lists = require "scev.lists"
local nest = require "scev.nest"
local reorder = require "scev.dependence.reorder"
local scalars = require "scev.dependence.scalars"
local source = require "scev.source"
local verdict = require "scev.dependence.verdict"
local words = require "scev.dependence.words"

local dependence = {}

---@param self any
---@return scev.Analysis
local function analysis_of_loop(self)
  arguments.check("self", self, "scev.Loop")
  if not self.header then
    arguments.wrong("self", "it is declared by hand, and has no instructions")
  end
  return self.context
end

local VECTOR = { __tostring = words.vector }

local END = {
  __tostring = function(self)
    return ("%s at line %d"):format(self.text, (self.source or self.instruction).line)
  end,
}

local DEPENDENCE = {
  __tostring = function(self)
    return ("%s from %s to %s, direction %s, distance %s"):format(
      self.kind,
      self.from,
      self.to,
      self.direction,
      self.distance
    )
  end,
}

---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@return scev.Reference
function dependence.reference(model, reference)
  local instruction, place =
    reference.instruction, source.place(reference.instruction, model.analysis)
  return setmetatable({
    instruction = instruction,
    access = reference.access,
    source = place and { file = place.file, line = place.line, column = place.column },
    text = words.reference(model, reference),
  }, END)
end

---@param items table
---@return table
local function public_vector(items)
  return setmetatable(lists.copy(items), VECTOR)
end

---@param self scev.Analysis|scev.Function
---@param loop? scev.Loop|string
---@param options? { all: boolean? }
---@return scev.Dependence[]
---@return string? limit
function dependence.dependences(self, loop, options)
  local analysis = arguments.analysis(self)
  loop = loop ~= nil and arguments.loop(analysis, "loop", loop) or nil
  local everywhere = arguments.options(options, "all: boolean").all
  local entries, limit = nest.with(analysis, list.of, loop, everywhere)
  local model, ends, result = nest.of(analysis), {}, {}
  for index, entry in ipairs(entries or {}) do
    ends[entry.from] = ends[entry.from] or dependence.reference(model, entry.from)
    ends[entry.to] = ends[entry.to] or dependence.reference(model, entry.to)
    local meeting = entry.meeting
    result[index] = setmetatable({
      kind = entry.kind,
      from = ends[entry.from],
      to = ends[entry.to],
      direction = public_vector(meeting.direction),
      distance = public_vector(meeting.distance),
      loop = meeting.direction[entry.level] and entry.from.loops[entry.level],
      reason = meeting.reason,
    }, DEPENDENCE)
  end
  return result, limit
end

---@param loop scev.Loop
---@param tests scev.dependence.Test[]?
---@return scev.Expr?
function dependence.predicate(loop, tests)
  local parts = {}
  for index, test in ipairs(tests or {}) do
    parts[index] = test.condition
  end
  return parts[1] and loop.context:all_seq(parts)
end

---@param self scev.Loop
---@return boolean?
---@return scev.Expr?
function dependence.parallel(self)
  local result = nest.with(analysis_of_loop(self), verdict.of, self)
  return result.parallel, dependence.predicate(self, result.checks)
end

---@param model scev.nest.Model
---@param conflict scev.dependence.Conflict
---@return scev.DependenceWitness
local function public_witness(model, conflict)
  local a, b = conflict.from, conflict.to
  local first, second = words.iterations(model, conflict)
  return {
    kind = a.writes and b.reads and "flow" or a.writes and "output" or "anti",
    from = dependence.reference(model, a),
    to = dependence.reference(model, b),
    first = first,
    second = second,
    arguments = (
      words.inputs(model, conflict.point --[[@as table]])
    ),
    text = words.witness(model, conflict),
  }
end

---@param model scev.nest.Model
---@param tests scev.dependence.Test[]?
---@return scev.RunTimeCheck[]
local function public_checks(model, tests)
  local checks = {}
  for index, test in ipairs(tests or {}) do
    checks[index] = { kind = test.kind, condition = test.condition, text = words.test(model, test) }
  end
  return checks
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@return scev.Parallelism
local function parallelism_of(model, loop)
  local result = verdict.of(model, loop)
  local vector_if = dependence.predicate(loop, result.vector_checks)
  return {
    parallel = result.parallel,
    parallel_if = dependence.predicate(loop, result.checks),
    checks = public_checks(model, result.checks),
    vector_safe = result.width and not vector_if or nil,
    vector_safe_if = vector_if,
    vector_checks = public_checks(model, result.vector_checks),
    max_vector_width = result.width ~= math.huge and result.width or nil,
    witness = result.witness and public_witness(model, result.witness),
    reason = result.parallel == nil and result.obstacle and words.obstacle(model, result.obstacle)
      or nil,
    assumes_subscripts = result.carried.relies_on_c or nil,
    scalars = scalars.of(loop),
  }
end

---@param self scev.Loop
---@return scev.Parallelism
function dependence.parallelism(self)
  local result, limit = nest.with(analysis_of_loop(self), parallelism_of, self)
  return result
    or {
      checks = {},
      vector_checks = {},
      scalars = scalars.of(self),
      reason = ("the limit %s was reached"):format(limit),
    }
end

---@param question fun(model: scev.nest.Model, a: scev.Loop, b: scev.Loop): scev.dependence.Legality
---@param a scev.Loop
---@param b scev.Loop
---@return boolean?
---@return string? why
local function legality(question, a, b)
  local answer, limit = nest.with(a.context --[[@as scev.Analysis]], function(model)
    local result = question(model, a, b)
    local why = result.witness and words.witness(model, result.witness, b.depth)
    return { result.allowed, why or result.obstacle and words.obstacle(model, result.obstacle) }
  end)
  answer = answer or { nil, ("the limit %s was reached"):format(limit) }
  return answer[1], answer[2]
end

---@param self scev.Loop
---@param inner scev.Loop|string
---@return boolean?
---@return string? why
function dependence.may_interchange(self, inner)
  inner = arguments.loop(analysis_of_loop(self), "inner", inner)
  if inner == self or not self:contains(inner) or not inner.header then
    arguments.wrong("inner", "a loop inside this one expected")
  end
  return legality(reorder.interchange, self, inner)
end

---@param self scev.Loop
---@param next scev.Loop|string
---@return boolean?
---@return string? why
function dependence.may_fuse(self, next)
  return legality(reorder.fusion, self, arguments.loop(analysis_of_loop(self), "next", next))
end

return dependence
