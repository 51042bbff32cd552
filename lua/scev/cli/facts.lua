-- What `scev print` knows, as tables for `--json`.

local scev = require "scev"

local facts = {}

---@alias (private) scev.cli.Stated fun(e: scev.Expr?): scev.Expr?

---@param count scev.Count
---@param stated scev.cli.Stated
---@return table?
local function of_count(count, stated)
  local predicates, exits = count.predicates, count.exits
  for index, predicate in ipairs(predicates) do
    predicates[index] = stated(predicate)
    if not predicates[index] then
      return nil
    end
  end
  for index, exit in ipairs(exits or {}) do
    exits[index] = of_count(exit, stated) or { block = exit.block }
  end
  local exact, max = stated(count.exact), count.max
  return {
    block = count.block,
    exact = exact,
    type = exact and exact.type,
    max = max and tostring(max.unsigned),
    symbolic_max = stated(count.symbolic_max) or max,
    max_or_zero = count.max_or_zero,
    multiple = count.multiple,
    never = count.never,
    predicates = predicates,
    exits = exits,
  }
end

---@type scev.cli.Stated
local function in_any_form(e)
  return e
end

---@param loop scev.Loop
---@param predicated scev.Count?
---@param stated? scev.cli.Stated
---@return table
function facts.of_loop(loop, predicated, stated)
  stated = stated or in_any_form
  return {
    name = loop.name,
    parent = loop.parent,
    depth = loop.depth,
    line = loop.line,
    source = loop.source,
    count = of_count(loop:count(), stated),
    predicated_count = predicated and of_count(predicated, stated),
  }
end

---@param analysis scev.Analysis
---@param value scev.Instruction
---@param e scev.Expr
---@param stated scev.cli.Stated
---@return table
local function of_value(analysis, value, e, stated)
  local dispositions, loop = {}, value.loop and analysis:find_loop(value.loop)
  while loop do
    dispositions[#dispositions + 1] = { loop = loop, disposition = e:disposition(loop) }
    loop = loop.parent
  end
  return {
    name = value.name,
    type = value.type,
    instruction = value.text,
    line = value.line,
    source = value.source,
    loop = value.loop,
    expression = e,
    unsigned_range = e:range_text "unsigned",
    signed_range = e:range_text "signed",
    exit_value = stated(analysis:exit_value(value)),
    dispositions = dispositions,
  }
end

---@param f scev.Function
---@param limits scev.Limits
---@param options { extended: boolean?, counts_only: boolean? }
---@return table
local function of_function(f, limits, options)
  local analysis <close> = f:analysis(limits)
  local function stated(e)
    return e and (options.extended and e or e:classic())
  end
  local values, loops = {}, {}
  for _, value in ipairs(options.counts_only and {} or f:values()) do
    local e = value.opcode and analysis:expr(value, { extended = options.extended or false })
    values[#values + 1] = e and of_value(analysis, value, e, stated)
  end
  for index, loop in ipairs(analysis:loops()) do
    local assumed = loop:count { assume = true }
    loops[index] = facts.of_loop(loop, #assumed.predicates > 0 and assumed or nil, stated)
  end
  return scev.plain({ name = f.name, values = values, loops = loops }, { text = true })
end

---@param functions scev.Function[]
---@param options table those of `f:report`
---@return table[]
function facts.of_functions(functions, options)
  local limits, described = {}, {}
  for name, value in pairs(options) do
    limits[name] = type(value) == "number" and value or nil
  end
  for index, f in ipairs(functions) do
    described[index] = of_function(f, limits, options)
  end
  return described
end

return facts
