-- What the program calls things: its values by name, and the variable behind a recurrence.

local names = {}

-- Of one loop, the counters in terms of which another recurrence may be written.
local MAX_COUNTERS = 8

---@class (private) scev.explain.Program
---@field values table<string, scev.Instruction>
---@field blocks table<string, scev.Block>
---@field phis table<string, scev.Instruction[]> of each header, where they have expressions
---@field holders table<scev.Expr, scev.Instruction[]> by canonical form, the headers' phis first
---@field counters table<string, { name: string, e: scev.Expr }[]> the affine phis of each header
---@field has_source? boolean whether some instruction has a debug location

---@type table<scev.Context, scev.explain.Program>
local programs = setmetatable({}, { __mode = "k" })

---@param program scev.explain.Program
---@param instruction scev.Instruction
---@param e scev.Expr
local function add_value(program, instruction, e)
  local holders = program.holders[e:canonical()] or {}
  program.holders[e:canonical()] = holders
  local carried = instruction.opcode == "phi" and instruction.loop == instruction.block
  table.insert(
    holders,
    carried and holders[1] and holders[1].opcode ~= "phi" and 1 or #holders + 1,
    instruction
  )
  if carried then
    local counters = program.counters[instruction.block]
    table.insert(program.phis[instruction.block], instruction)
    if e.degree == 1 and e.loop.name == instruction.block and #counters < MAX_COUNTERS then
      table.insert(counters, { name = instruction.name, e = e })
    end
  end
end

---Empty for a context that is no function's.
---@param context scev.Context|scev.Analysis
---@return scev.explain.Program
function names.program(context)
  if programs[context] then
    return programs[context]
  end
  local program = { values = {}, blocks = {}, phis = {}, holders = {}, counters = {} }
  for _, block in ipairs(context.func and context.func:blocks() or {}) do
    program.blocks[block.name], program.phis[block.name], program.counters[block.name] =
      block, {}, {}
    for _, instruction in ipairs(block.reachable and block.instructions or {}) do
      program.has_source = program.has_source or instruction.source ~= nil
      if instruction.name then
        program.values[instruction.name] = instruction
        local e = context:expr(instruction)
        if e then
          add_value(program, instruction, e)
        end
      end
    end
  end
  programs[context] = program
  return program
end

---`e` as a multiple of a counter, and the rest. A narrower counter serves if it counts the
---iterations and does not wrap: its unsigned value is then the same number in any wider type.
---@param e scev.Expr
---@param counter scev.Expr
---@return scev.Expr? factor
---@return scev.Expr? offset
local function in_terms_of(e, counter)
  local start, step = table.unpack(counter.operands)
  if counter:base() and not e:base() then
    -- A pointer stands for its address in a test that was solved in integers.
    local address = counter:ptrtoint()
    if address.type == e.type and e:difference(address) then
      return e.context:constant(1, e.width), e - address
    end
    return nil
  elseif counter.type ~= e.type then
    local fits = counter.width == e.width or counter.width < e.width and counter:has "nuw"
    return fits and start.value == 0 and step.value == 1 and e.step or nil, e.start
  elseif step:canonical() == e.step:canonical() and counter:base() == e:base() then
    return e.context:constant(1, e.width), e.start - start
  elseif (step.value == 1 or step.value == -1) and not e:base() then
    return e.step * step, e.start - e.step * step * start
  end
end

---A recurrence in terms of the program's values, where that is shorter than writing it out.
---@param e scev.Expr
---@return scev.render.Alias?
function names.alias(e)
  if e.kind ~= "rec" and e.kind ~= "geometric" then
    return nil
  end
  local program = names.program(e.context)
  local holder = (program.holders[e:canonical()] or {})[1]
  if not holder or holder.opcode ~= "phi" then
    for _, counter in ipairs(e.degree == 1 and program.counters[e.loop.name] or {}) do
      local factor, offset = in_terms_of(e, counter.e)
      if factor and offset and offset.size <= e.start.size + 2 then
        return { name = counter.name, factor = factor, offset = offset }
      end
    end
  end
  return holder and { name = holder.name }
end

return names
