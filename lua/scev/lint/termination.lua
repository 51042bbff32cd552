-- Loops whose own tests cannot end them.

local conditions = require "scev.nest.conditions"
local inputs = require "scev.dependence.inputs"
local lists = require "scev.lists"
local polynomial = require "scev.nest.polynomial"
local sets = require "scev.sets"
local witness = require "scev.nest.witness"

local termination = {}

---One of a loop's conditional exits.
---@class (private) scev.lint.Exit
---@field block scev.code.Block
---@field test? scev.code.Value nil for a constant
---@field stay scev.nest.Condition
---@field is_own? boolean whether it is the test of the header or of a latch, and leads to live code
---@field is_first? boolean whether it comes before the body
---@field counters integer[] the header's phis that the test reads
---@field reads table<integer, true> the values of the loop that it reads
---@field depends_on_data? boolean

---@class (private) scev.lint.Nontermination
---@field rule string
---@field exit scev.lint.Exit
---@field point scev.nest.Point
---@field counter? integer
---@field bound? scev.code.Operand of a narrow counter
---@field is_signed? boolean of a narrow counter
---@field is_only boolean whether the loop has no other exit

local MOST_READS = 32

---@param model scev.nest.Model
---@param loop scev.Loop
---@param exit scev.lint.Exit
---@param operand scev.code.Operand
local function add_reads(model, loop, exit, operand)
  local pending, header = { operand }, model.flow:shape(loop).header
  for _ = 1, MOST_READS do
    local number = table.remove(pending)
    local value = math.type(number) and not exit.reads[number] and model.code:value(number)
    if value and value.loop == loop then
      exit.reads[number] = true
      if value.opcode == "phi" and value.block == header.order and value.expr then
        table.insert(exit.counters, number)
      elseif value.opcode ~= "load" and value.opcode ~= "call" then
        lists.append(pending, value.operands)
      end
    end
  end
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@param block scev.code.Block
---@return scev.lint.Exit?
local function exit_at(model, loop, block)
  local code, shape = model.code, model.flow:shape(loop)
  local operand = block.opcode == "br"
    and block.loop == loop
    and code:value(block.terminator).operands[1]
  local holds = math.type(operand)
    and model.flow:always_runs(block, loop)
    and code:attempt(code.condition, operand, loop)
  if not holds or not holds.exact then
    return nil
  end
  local stays_if_true = model.flow:is_in(block.successors[1], loop)
  local exit = {
    block = block,
    test = code:value(operand --[[@as integer]]),
    counters = {},
    reads = {},
  }
  exit.stay = stays_if_true and holds or conditions.negated(holds)
  exit.depends_on_data = exit.stay
    ~= conditions.weakened(exit.stay, function(p)
      return not model.variables:depends_on_data(p, loop)
    end)
  local inside, outside =
    block.successors[stays_if_true and 1 or 2], block.successors[stays_if_true and 2 or 1]
  exit.is_own = (block == shape.header or inside == shape.header.order)
    and model.flow.blocks[outside].opcode ~= "unreachable"
  exit.is_first = block == shape.header and inside ~= block.order
  add_reads(model, loop, exit, operand)
  return exit
end

---A pass may have folded a test such as `i >= 0` of an unsigned counter. A loop that is meant to
---run for ever has no test at all, or no counter.
---@param model scev.nest.Model
---@param loop scev.Loop with one exit
---@param block scev.code.Block
---@return scev.lint.Exit?
local function folded_exit_at(model, loop, block)
  local is_folded = block.opcode == "br"
    and not math.type(model.code:value(block.terminator).operands[1])
    and loop:count().never
  for _, variable in ipairs(is_folded and loop:variables() or {}) do
    if variable.step then
      return {
        block = block,
        stay = conditions.TRUE,
        counters = { variable.instruction.index },
        reads = {},
      }
    end
  end
end

---The first of an exit's induction variables whose overflow is undefined, and the iterations on
---which none of those has overflowed.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param exit scev.lint.Exit
---@return integer? counter
---@return scev.isl.Set valid
function termination.overflows(model, loop, exit)
  local code, found, valid = model.code, nil, sets.all
  for _, number in ipairs(exit.counters) do
    local phi = code:value(number)
    local step = math.type(phi.next) and code:value(phi.next --[[@as integer]])
    local reading = step
      and not step.steps
      and (step.signed and "signed" or step.unsigned and "unsigned")
    local is_moving = reading
      and step.opcode ~= "zext"
      and phi.expr.degree == 1
      and phi.expr.loop == loop
    local value = is_moving
      and code:attempt(code.integer, exit.reads[phi.next] and phi.next or number, reading, loop)
    if value then
      local fit = { value = value, width = phi.expr.width, reading = reading } ---@type any
      found = found or number
      valid = valid & model.forms:fits(fit)
    end
  end
  return found, valid
end

---The inputs for which an exit's test fails on some iteration, before any counter overflows.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param exit scev.lint.Exit
---@return scev.isl.Set
local function ends(model, loop, exit)
  local name = model.variables:iteration(loop).name
  local _, valid = termination.overflows(model, loop, exit)
  local failing = model.forms:bounded((valid - model.forms:set(exit.stay)):between(name, 0, false))
  return (
    model.forms.without(failing, function(other)
      return model.variables:varies(other, loop)
    end)
  )
end

---The inputs for which the loop is entered, and a test at its top lets it begin.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param exit scev.lint.Exit
---@param everything? boolean whether guards that do not bear on the test count too
---@return scev.isl.Set
---@return boolean exact
local function begins(model, loop, exit, everything)
  local variables, domains, leaves = model.variables, model.domains, {}
  conditions.each(exit.stay, function(p)
    variables:leaves(p, leaves)
  end)
  local slice = domains:slice(domains:before(model.flow:shape(loop).header), leaves, function()
    return everything
  end)
  local entered, exact = domains:set(slice, "tested")
  -- A test at the bottom comes after an iteration, which may be all that the loop is meant to run.
  local first = exit.is_first
      and model.forms:set(exit.stay):between(variables:iteration(loop).name, 0, 0)
    or sets.all
  return (model.forms.without(model.forms:bounded(entered & first), function(name)
    return variables:varies(name, loop)
  end)),
    exact
end

---@return boolean
local function always()
  return true
end

---Whether a test compares a counter with a symbol that it moves towards. That is the usual loop,
---which ends for some value of the symbol.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param stay scev.nest.Condition
---@return boolean
local function approaches_a_bound(model, loop, stay)
  local name, variables = model.variables:iteration(loop).name, model.variables
  local gap = stay.relation and polynomial.add(stay.left, stay.right, -1) or {}
  local step = gap[name] or 0
  if step == 0 or not stay.relation:find(step > 0 and "^[ln]" or "^[gn]") then
    return false
  end
  for monomial in pairs(gap) do
    if variables.named[monomial] and variables.named[monomial].expr then
      return true
    end
  end
  return false
end

---Whether a test that has let the loop begin can never fail.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param exit scev.lint.Exit
---@param is_only boolean
---@return scev.lint.Nontermination?
local function endless(model, loop, exit, is_only)
  local count = loop:count()
  -- A test of what never changes is a choice between modes if the loop has another way out.
  if
    not exit.counters[1]
    and not (is_only and (exit.depends_on_data or not model.flow:doubtful_calls(loop)[1]))
  then
    return nil
  end
  -- Another exit that bounds the loop may come before this test fails.
  for _, other in ipairs(not is_only and count.exits or {}) do
    if other.max and other.block ~= exit.block.name then
      return nil
    end
  end
  local overflows = is_only and count.until_undefined
  local is_known = overflows or is_only and count.never
  if not is_known and approaches_a_bound(model, loop, exit.stay) then
    return nil
  end
  -- This comes after the cheap tests, since a count's assumptions are proved on first use.
  if is_only and count.exact and not overflows and not count.assumptions[1] then
    return nil
  elseif not is_known then
    local failing = ends(model, loop, exit)
    if not (exit.depends_on_data and failing or failing & begins(model, loop, exit)):is_empty() then
      return nil
    end
  end
  local point = witness.find(model, (begins(model, loop, exit, true)), always)
  local counter = is_only
      and (termination.overflows(model, loop, exit) or overflows and exit.counters[1])
    or nil
  return point
    and {
      rule = counter and "overflow" or "never-ends",
      exit = exit,
      point = point,
      counter = counter or exit.counters[1],
    }
end

---The operand with which a test compares a counter that it has had to widen.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param exit scev.lint.Exit
---@return scev.code.Operand? bound
---@return scev.Expr? highest the widened counter's greatest value
---@return boolean? is_signed
local function wider_bound(model, loop, exit)
  local code = model.code
  if not exit.test or exit.test.opcode ~= "icmp" or #exit.counters ~= 1 then
    return nil
  end
  for side = 1, 2 do
    local counter, bound =
      code:definition(exit.test.operands[side], loop), exit.test.operands[3 - side]
    local width = code:value(exit.counters[1]).expr.width
    if
      counter
      and counter.loop == loop
      and counter.opcode:find "^[sz]ext"
      and math.type(bound)
      and width < counter.expr.width
    then
      local highest = model.analysis:constant(-1, counter.opcode == "sext" and width - 1 or width)
      return code:expr(bound, loop):disposition(loop) == "invariant" and bound or nil,
        highest:zext(counter.expr.width),
        counter.opcode == "sext"
    end
  end
end

---Which leaves a narrow counter's witness may choose; nil if the bound has one that it may not.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param bound scev.nest.Polynomial
---@return (fun(variable: scev.nest.Variable): boolean)?
local function choices_of(model, loop, bound)
  local leaves = model.variables:leaves(bound, {})
  local function is_input(variable)
    if variable.loop then
      return variable.loop:contains(loop)
    end
    local call = variable.expr.definition
    local is_length = call and call.opcode == "call" and call.operands[#call.operands] == "@strlen"
    return not leaves[variable.name] or is_length or inputs.is_free(model, variable)
  end
  for name in pairs(leaves) do
    local variable = model.variables.named[name]
    if variable.expr and variable.expr.kind == "symbol" and not is_input(variable) then
      return nil
    end
  end
  return is_input
end

---Whether some inputs give the bound a value that the counter cannot reach.
---@param model scev.nest.Model
---@param loop scev.Loop
---@param exit scev.lint.Exit
---@param exits scev.lint.Exit[]
---@return scev.lint.Nontermination?
local function narrow(model, loop, exit, exits)
  local code, bound, highest, is_signed = model.code, wider_bound(model, loop, exit)
  if not bound or not highest or exit.depends_on_data then
    return nil
  end
  local reading = exit.test.comparison:find "^u" and "unsigned" or "signed"
  local value = code:attempt(code.integer, bound, reading, loop)
  local is_input = value
    and select(2, model.variables:interval(value)) > tonumber(highest.unsigned)
    and choices_of(model, loop, value)
  if not is_input then
    return nil
  end
  local stuck, exact = begins(model, loop, exit)
  stuck = stuck & model.forms:form(value):gt(highest.unsigned)
  for _, other in ipairs(exits) do
    stuck = other.depends_on_data and stuck or stuck - ends(model, loop, other)
  end
  local point = exact
    and witness.find(model, model.forms:bounded(stuck & begins(model, loop, exit, true)), is_input)
  -- The prover may know guards that the sets leave out. A proof that fails is slow, so it is last.
  local e = code:expr(bound, loop)
  if
    not point or loop:on_entry():prove(reading == "signed" and e:sle(highest) or e:ule(highest))
  then
    return nil
  end
  local fault = { rule = "narrow-counter", exit = exit, point = point, counter = exit.counters[1] }
  fault.bound, fault.is_signed = bound, is_signed
  return fault
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@return scev.lint.Nontermination?
function termination.of(model, loop)
  local names, exits = loop.exiting, {}
  local is_only = #names == 1
  for _, name in ipairs(names or {}) do
    local block = model.flow.named[name]
    exits[#exits + 1] = exit_at(model, loop, block)
      or is_only and folded_exit_at(model, loop, block)
      or nil
  end
  for _, exit in ipairs(exits) do
    local found = (is_only or exit.is_own)
      and (
        sets.attempt(endless, model, loop, exit, is_only)
        or sets.attempt(narrow, model, loop, exit, exits)
      )
    if found then
      found.is_only = is_only
      return found
    end
  end
end

return termination
