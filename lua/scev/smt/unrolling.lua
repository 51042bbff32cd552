-- All short runs of a function at once. Each loop is unrolled, and each value of each copy gets a
-- term and a poison bit. Nothing of the analysis is used here but the nesting of the loops.

local bits = require "scev.smt.bits"
local core = require "scev.core"
local operations = require "scev.smt.operations"
local reverse_postorder = require "scev.smt.order"

local apply, number = bits.apply, bits.number

local ITERATION_WIDTH = 8

---@class (private) scev.smt.Datum
---@field term string
---@field poison string formula
---@field width integer

--- A place in a run. The iteration of a loop is a datum under that loop.
---@class (private) scev.smt.State
---@field reached string formula
---@field data table<string|scev.Loop, scev.smt.Datum>
---@field from? string the block that an edge leaves

---@class (private) scev.smt.Unrolling
---@field script scev.smt.Script
---@field f scev.Function
---@field analysis scev.Analysis
---@field iterations integer the most backedges of each loop
---@field blocks scev.Block[] in reverse postorder
---@field pending table<string, scev.smt.State[]> the edges to each block that are not yet followed
---@field returns string[]
---@field after table<string, scev.smt.State[]> each copy of each block, at its end
---@field exits table<scev.Loop, scev.smt.State[]> each edge that leaves each loop
---@field size integer the instructions so far
local Unrolling = {
  ITERATION_WIDTH = ITERATION_WIDTH,
  MOST_BACKEDGES = 64,
  MOST_VALUES = 500, -- of the function; each copy of a block has a term for each of them
  MOST_INSTRUCTIONS = 20000, -- once it is unrolled
}
Unrolling.__index = Unrolling

---@param message string
---@param ... any
local function refuse(message, ...)
  error({ refusal = message:format(...) }, 0)
end

---@param term string
---@param poison string
---@param width integer
---@return scev.smt.Datum
function Unrolling:datum(term, poison, width)
  local script = self.script
  return { term = script:name(term, width), poison = script:name(poison), width = width }
end

---@param state scev.smt.State
---@param operand scev.check.Operand
---@return scev.smt.Datum
local function read(state, operand)
  local width = operand.width
  if width and (operand.constant or operand.is_poison) then
    local poison = tostring(operand.is_poison)
    return { term = number(operand.constant or 0, width), poison = poison, width = width }
  end
  return state.data[operand.name] or refuse("%s is no integer that is computed", operand.name)
end

---The datum of the edge that is taken.
---@param edges scev.smt.State[]
---@param pick fun(edge: scev.smt.State): scev.smt.Datum?
---@return scev.smt.Datum? datum nil unless each edge has one
function Unrolling:choose(edges, pick)
  local chosen = pick(edges[1])
  for index = 2, #edges do
    local other, taken = pick(edges[index]), edges[index].reached
    if not other or not chosen then
      return nil
    elseif other ~= chosen then
      local term = bits.choice(taken, other.term, chosen.term)
      chosen = self:datum(term, bits.choice(taken, other.poison, chosen.poison), other.width)
    end
  end
  return chosen
end

---@param edges scev.smt.State[]
---@return scev.smt.State
function Unrolling:merge(edges)
  local ways, data, keys = {}, {}, {}
  for index, edge in ipairs(edges) do
    ways[index] = edge.reached
  end
  for key in pairs(edges[1].data) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    return type(a) .. tostring(a) < type(b) .. tostring(b)
  end)
  for _, key in ipairs(keys) do
    data[key] = self:choose(edges, function(edge)
      return edge.data[key]
    end)
  end
  return { reached = self.script:name(bits.any(ways)), data = data }
end

---Only runs without undefined behaviour count.
---@param state scev.smt.State
---@param formula string
function Unrolling:demand(state, formula)
  self.script:assume(formula == "true" and formula or apply("=>", state.reached, formula))
end

---Applies what attributes promise of a result or an argument.
---@param state scev.smt.State
---@param operation scev.check.Operation
---@param datum scev.smt.Datum
---@return scev.smt.Datum
function Unrolling:promised(state, operation, datum)
  local width = datum.width
  if operation.low then
    local offset = apply("bvsub", datum.term, number(operation.low, width))
    local outside = apply("bvuge", offset, number(operation.size, width))
    datum = self:datum(datum.term, bits.any { datum.poison, outside }, width)
  end
  self:demand(state, operation.noundef and bits.negation(datum.poison) or "true")
  return datum
end

---@param state scev.smt.State
---@param operation scev.check.Operation
---@return scev.smt.Datum[] data
---@return string[] terms
---@return string[] causes why the result is poison
function Unrolling:operands(state, operation)
  local data, terms, causes = {}, {}, {}
  for index, operand in ipairs(operation) do
    data[index] = read(state, operand)
    terms[index] = data[index].term
    causes[#causes + 1] = operand.effect == "propagates" and data[index].poison or nil
    self:demand(
      state,
      operand.effect == "undefined" and bits.negation(data[index].poison) or "true"
    )
  end
  return data, terms, causes
end

---@param state scev.smt.State
---@param instruction scev.Instruction which is no phi and no terminator
---@return scev.smt.Datum?
function Unrolling:compute(state, instruction)
  local operation, opcode = core.operation(self.f, instruction.index), instruction.opcode
  if opcode == "call" and not operation.intrinsic then
    refuse("line %d calls a function", instruction.line)
  end
  local data, terms, causes = self:operands(state, operation)
  if operation.intrinsic == "@llvm.assume" then
    return self:demand(state, apply("=", terms[1], "#b1"))
  elseif opcode == "freeze" then
    local term = bits.choice(data[1].poison, self.script:fresh(data[1].width), terms[1])
    return self:datum(term, "false", data[1].width)
  elseif opcode == "extractvalue" then
    local high = data[1].width - 1
    local part = operation[2].constant == 0 and { high - 1, 0 } or { high, high }
    local term = apply(("(_ extract %d %d)"):format(table.unpack(part)), terms[1])
    return self:datum(term, data[1].poison, assert(operation.width))
  end
  local result = operations.result(opcode, operation, terms)
  if not result then
    return refuse("line %d is no arithmetic on integers", instruction.line)
  elseif opcode == "select" then
    causes[2] = bits.choice(apply("=", terms[1], "#b1"), data[2].poison, data[3].poison)
  elseif opcode == "sdiv" or opcode == "srem" then -- poison may be the one dividend that overflows
    local by_minus_one = apply("=", apply("bvnot", terms[2]), number(0, data[2].width))
    self:demand(state, bits.negation(bits.all { data[1].poison, by_minus_one }))
  end
  self:demand(state, result.legal or "true")
  causes[#causes + 1] = bits.negation(bits.all(result.sound))
  local datum = self:datum(result.term, bits.any(causes), operation.width or data[1].width + 1)
  return self:promised(state, operation, datum)
end

---@param state scev.smt.State
---@param block scev.Block
---@return string[] conditions one for each successor
function Unrolling:ways_on(state, block)
  local last = block.instructions[#block.instructions]
  local _, terms = self:operands(state, core.operation(self.f, last.index))
  if last.opcode == "switch" then
    local cases = {}
    for index = 2, #terms do
      cases[index - 1] = apply("=", terms[1], terms[index])
    end
    return { bits.negation(bits.any(cases)), table.unpack(cases) }
  elseif last.opcode == "br" then
    return terms[1] and { apply("=", terms[1], "#b1"), apply("=", terms[1], "#b0") } or { "true" }
  elseif last.opcode ~= "ret" and last.opcode ~= "unreachable" then
    refuse("line %d is no branch, switch or return", last.line)
  end
  self.returns[#self.returns + 1] = last.opcode == "ret" and state.reached or nil
  return {}
end

---@param edges scev.smt.State[]
---@param phi scev.Instruction
---@return scev.smt.Datum?
function Unrolling:phi(edges, phi)
  local incoming = {}
  for _, operand in ipairs(core.operation(self.f, phi.index)) do
    incoming[operand.from] = operand
  end
  return self:choose(edges, function(edge)
    return read(edge, incoming[edge.from])
  end)
end

---@param block scev.Block
---@param edge scev.smt.State
---@param target scev.Block
function Unrolling:take(block, edge, target)
  table.insert(self.pending[target.name], edge)
  local loop, inner = self:loop_of(block), self:loop_of(target)
  while loop and not (inner and loop:contains(inner)) do
    table.insert(self.exits[loop], edge)
    loop = loop.parent
  end
end

---@param block scev.Block
---@return scev.Loop?
function Unrolling:loop_of(block)
  return block.loop and self.analysis:find_loop(block.loop)
end

---What earlier iterations computed is gone, but for what the phis take from the edges.
---@param state scev.smt.State
---@param loop scev.Loop
---@param iteration integer
function Unrolling:begin_iteration(state, loop, iteration)
  for _, name in ipairs(loop.blocks) do
    local block = self.blocks[name]
    state.data[self:loop_of(block) or loop] = nil
    for _, instruction in ipairs(block.instructions) do
      state.data[instruction.name or ""] = nil
    end
  end
  state.data[loop] = self:datum(number(iteration, ITERATION_WIDTH), "false", ITERATION_WIDTH)
end

---@param block scev.Block
---@param iteration? integer of the loop whose header it is
function Unrolling:run_block(block, iteration)
  local edges = self.pending[block.name]
  if #edges == 0 then
    return
  end
  self.pending[block.name], self.size = {}, self.size + #block.instructions
  if self.size > Unrolling.MOST_INSTRUCTIONS then
    refuse("its unrolled loops have over %d instructions", Unrolling.MOST_INSTRUCTIONS)
  end
  local state = self:merge(edges)
  if iteration then
    self:begin_iteration(state, assert(self:loop_of(block)), iteration)
  end
  for index = 1, #block.instructions - 1 do
    local instruction = block.instructions[index]
    local datum = instruction.opcode == "phi" and self:phi(edges, instruction)
      or self:compute(state, instruction)
    state.data[instruction.name or ""] = datum
  end
  table.insert(self.after[block.name], state)
  for index, condition in ipairs(self:ways_on(state, block)) do
    local reached = self.script:name(bits.all { state.reached, condition })
    local edge = { reached = reached, data = state.data, from = block.name }
    self:take(block, edge, self.blocks[block.successors[index]])
  end
end

---Runs the blocks of one iteration but its header, or those outside all loops.
---@param loop? scev.Loop
function Unrolling:run_body(loop)
  for _, block in ipairs(self.blocks) do
    local own = self:loop_of(block)
    local is_header = block.loop == block.name
    if own == loop and not is_header then
      self:run_block(block)
    elseif own and is_header and own.parent == loop then
      for iteration = 0, self.iterations do
        self:run_block(block, iteration)
        self:run_body(own)
      end
      self.pending[block.name] = {}
    end
  end
end

---@return scev.smt.State
function Unrolling:entry()
  local state = { reached = "true", data = {} }
  for _, argument in ipairs(self.f:arguments()) do
    local operation = core.operation(self.f, argument.index)
    if operation.width then
      local term, poison =
        self.script:input(argument.name, self.analysis:expr(argument) --[[@as scev.Expr]])
      local datum = self:datum(term, poison, operation.width)
      state.data[argument.name] = self:promised(state, operation, datum)
    end
  end
  return state
end

---Makes the script assume a run that returns, without undefined behaviour. Raises `{ refusal }`.
---@param script scev.smt.Script
---@param analysis scev.Analysis
---@param iterations integer
---@return scev.smt.Unrolling
function Unrolling.new(script, analysis, iterations)
  local self = { script = script, analysis = analysis, f = analysis.func, iterations = iterations }
  self.pending, self.after, self.exits, self.returns, self.size = {}, {}, {}, {}, 0
  if #self.f:values() > Unrolling.MOST_VALUES then
    refuse("it has over %d instructions", Unrolling.MOST_VALUES)
  end
  local blocks, entry = reverse_postorder(self.f)
  self.blocks = blocks or refuse("a cycle through %s has several entries", entry)
  for _, block in ipairs(self.blocks) do
    self.blocks[block.name], self.pending[block.name], self.after[block.name] = block, {}, {}
  end
  for _, loop in ipairs(analysis:loops()) do
    self.exits[loop] = {}
  end
  setmetatable(self, Unrolling)
  self.pending[self.blocks[1].name] = { self:entry() }
  self:run_body(nil)
  script:assume(bits.any(self.returns))
  return self
end

return Unrolling
