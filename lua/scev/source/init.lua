-- The source's words for functions, values, accesses and places. Without debug information, they
-- are the names and lines of the IR.

local core = require "scev.core"
local debug_info = require "scev.debug_info"
local functions = require "scev.source.functions"
local places = require "scev.source.places"
local values = require "scev.source.values"

local source = {
  is_named = functions.is_named,
  chain = places.chain,
  place = places.place,
  path = places.path,
  where = places.where,
  is_at = places.is_at,
  quote = places.quote,
}

---@param owner scev.Analysis|scev.Function
---@return scev.source.Namer
local function namer_of(owner)
  return values.namer(owner.func or owner --[[@as scev.Function]])
end

---@param f scev.Function
---@param other? string the name in the IR of another function of its module
---@return string
function source.function_name(f, other)
  return (functions.name(f, other))
end

---Whether a function has debug information, so that its reader thinks of source code and not of IR.
---@param owner scev.Context|scev.Analysis|scev.Function
---@return boolean
function source.is_known(owner)
  return core.type(owner) ~= "scev.Context" and namer_of(owner --[[@as scev.Analysis]]).has_source
end

---@param owner scev.Analysis|scev.Function
---@param value scev.Value
---@return scev.source.Term
function source.term(owner, value)
  local namer = namer_of(owner)
  if type(value) == "table" and value.cell then
    return namer:object(value.cell, value.size or tonumber(value.type:match "%d+$" or 64) // 8)
  end
  local name = type(value) == "table" and value.name or value --[[@as string]]
  name = type(value) == "string"
      and name:find "^[%a_]"
      and core.definition(namer.f, name)
      and "%" .. name
    or name
  return namer.has_source and namer:term(name) or namer:own_name(name)
end

---A value's variable; for a temporary, what it computes, such as `s->len`.
---@param owner scev.Analysis|scev.Function
---@param value scev.Value
---@return string
function source.name(owner, value)
  return source.term(owner, value).text
end

---What an instruction reads or writes, such as `a[i - 1]`.
---@param owner scev.Analysis|scev.Function
---@param instruction scev.Instruction|scev.Access
---@param operand? integer the number of its address; by default that of a load, a store or an atomic
---@return string
function source.access(owner, instruction, operand)
  operand, instruction = operand or instruction.operand, instruction.instruction or instruction
  local namer = namer_of(owner)
  local definition = core.definition(namer.f, instruction.index)
    or { instruction.operands[1], size = instruction.size }
  return namer:object(
    definition[operand or definition.opcode == "store" and 2 or 1],
    definition.size
  ).text
end

---@param owner scev.Analysis|scev.Function
---@param value scev.Value
---@return scev.Reading?
function source.signedness(owner, value)
  local type = source.term(owner, value).type
  if type and type.kind == "pointer" then
    return "unsigned"
  end
  return type and type.signed ~= nil and (type.signed and "signed" or "unsigned") or nil
end

---An expression as people write it, with the source's names.
---@param e scev.Expr
---@return string
function source.expression(e)
  local phrase = require "scev.render.phrase"
  return phrase.write(phrase.of("{1}", e), require("scev.render.styles").plain, { bare = true })
end

---The values that a name stands for: the one that has it in the IR, or else those of a variable of
---the source. Of a variable that loops carry, those are its phis there.
---@param analysis scev.Analysis
---@param wanted string
---@return string[] values
---@return string[] others all names that there are, where there is no such value
function source.values_named(analysis, wanted)
  if analysis:find(wanted) then
    return { wanted }, {}
  end
  local f, carried, all, others, seen = analysis.func, {}, {}, {}, {}
  for _, binding in ipairs(debug_info.bindings(f)) do
    local name = binding.kind == "value" and binding.value or ""
    others[#others + 1] = binding.variable.name
    if
      binding.variable.name == wanted
      and name:find "^%%"
      and not seen[name]
      and analysis:find(name)
    then
      seen[name] = true
      table.insert((core.definition(f, name) or {}).carried and carried or all, name)
    end
  end
  for _, value in ipairs(others[1] and {} or f:values()) do
    others[#others + 1] = value.name
  end
  return carried[1] and carried or all, others
end

return source
