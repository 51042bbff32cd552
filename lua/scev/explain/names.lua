-- What the program calls things: its values by name, and the variable behind a recurrence.

local core = require "scev.core"
local debug_info = require "scev.debug_info"

local names = {}

-- Of one loop, the counters in terms of which another recurrence may be written.
local MAX_COUNTERS = 8
local MANY_LOOPS = 150

--- Each field is worked out when it is first read, since a summary needs few of them.
---@class (private) scev.explain.Program
---@field values table<string, scev.Instruction>
---@field blocks table<string, scev.Block>
---@field phis table<string, { name: string, e: scev.Expr }[]> of each header
---@field carried table<string, table<scev.Expr, string>> the same by canonical form
---@field counters table<string, { name: string, e: scev.Expr }[]> the affine ones among them
---@field parts table<scev.Expr, string> the fields of structures that are passed in one integer
---@field holders table<scev.Expr, scev.Instruction[]> all values by canonical form, the phis first

---@param compute fun(key: any): any
---@return table
local function on_demand(compute)
  return setmetatable({}, {
    __index = function(known, key)
      known[key] = compute(key)
      return rawget(known, key)
    end,
  })
end

---@type table<string, fun(analysis: scev.Analysis, program: scev.explain.Program): table>
local FIELDS = {}

function FIELDS.values(analysis)
  return on_demand(function(name)
    return name and name:find "^%%" and core.opcode(analysis.func, name) and analysis:value(name)
      or nil
  end)
end

function FIELDS.blocks(analysis)
  local blocks = {}
  for _, block in ipairs(analysis.func:blocks()) do
    blocks[block.name] = block
  end
  return blocks
end

function FIELDS.phis(analysis)
  return on_demand(function(header)
    local loop = analysis:find_loop(header)
    return loop and loop.header and core.header_phis(loop) or {}
  end)
end

function FIELDS.carried(_, program)
  return on_demand(function(header)
    local carried = {}
    for _, phi in ipairs(program.phis[header]) do
      carried[phi.e:canonical()] = carried[phi.e:canonical()] or phi.name
    end
    return carried
  end)
end

function FIELDS.counters(_, program)
  return on_demand(function(header)
    local counters = {}
    for _, phi in ipairs(program.phis[header]) do
      local is_affine = phi.e.degree == 1 and phi.e.loop.name == header
      counters[#counters + 1] = is_affine and #counters < MAX_COUNTERS and phi or nil
    end
    return counters
  end)
end

function FIELDS.parts(analysis)
  local parts = {}
  for _, binding in ipairs(debug_info.fragments(analysis.func)) do
    local name = binding.fragment and binding.variable.argument and binding.value or ""
    local e = name:find "^%%" and analysis:find(name)
    if e and e.kind == "trunc" then
      parts[e:canonical()] = parts[e:canonical()] or name
    end
  end
  return parts
end

function FIELDS.holders(analysis, program)
  local holders = {}
  for _, value in ipairs(analysis.func:values()) do
    local e = value.name
      and value.opcode
      and program.blocks[value.block].reachable
      and analysis:expr(value)
    if e then
      local list = holders[e:canonical()] or {}
      local leads = value.opcode == "phi"
        and value.loop == value.block
        and list[1]
        and list[1].opcode ~= "phi"
      table.insert(list, leads and 1 or #list + 1, value)
      holders[e:canonical()] = list
    end
  end
  return holders
end

local EMPTY = on_demand(function()
  return {}
end)
local NO_PROGRAM = {
  values = {},
  blocks = {},
  holders = {},
  parts = {},
  phis = EMPTY,
  carried = EMPTY,
  counters = EMPTY,
}

---@type table<scev.Context, scev.explain.Program>
local programs = setmetatable({}, { __mode = "k" })

---Empty for a context that is no function's.
---@param context scev.Context|scev.Analysis
---@return scev.explain.Program
function names.program(context)
  if not programs[context] then
    programs[context] = not context.func and NO_PROGRAM
      or on_demand(function(field)
        return FIELDS[field](context --[[@as scev.Analysis]], programs[context])
      end)
  end
  return programs[context]
end

---@type table<scev.Context, boolean>
local crowded = setmetatable({}, { __mode = "k" })

---Whether a function has so many loops that only short formulas are worth their time.
---@param context scev.Context
---@return boolean
function names.has_many_loops(context)
  if crowded[context] == nil then
    crowded[context] = names.program(context) ~= NO_PROGRAM and #context:loops() > MANY_LOOPS
  end
  return crowded[context]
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
  local kind = e.kind
  if kind == "trunc" then
    local part = names.program(e.context).parts[e:canonical()]
    return part and { name = part }
  elseif kind ~= "rec" and kind ~= "geometric" then
    return nil
  end
  local program, header = names.program(e.context), e.loop.name
  local phi = program.carried[header][e:canonical()]
  if phi then
    return { name = phi }
  end
  for _, counter in ipairs(e.degree == 1 and program.counters[header] or {}) do
    local factor, offset = in_terms_of(e, counter.e)
    if factor and offset and offset.size <= e.start.size + 2 then
      return { name = counter.name, factor = factor, offset = offset }
    end
  end
  local holder = core.holder_name(e)
  return holder and { name = holder }
end

return names
