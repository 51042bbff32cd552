-- The source's words for functions, values, accesses and places. Without debug information, they
-- are the names and lines of the IR.

local core = require "scev.core"
local debug_info = require "scev.debug_info"
local functions = require "scev.source.functions"
local places = require "scev.source.places"
local terms = require "scev.source.terms"
local values = require "scev.source.values"

local source = {
  is_named = functions.is_named,
  chain = places.chain,
  place = places.place,
  path = places.path,
  where = places.where,
  is_at = places.is_at,
  line = places.line,
  quote = places.quote,
}

---@param owner scev.source.Owner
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

---Whether a function is one of the system's headers or of Rust's libraries.
---@param f scev.Function
---@return boolean
function source.is_library(f)
  local place = places.place(f)
  return place ~= nil and debug_info.is_library(place)
end

---Whether a function has debug information, so that its reader thinks of source code and not of IR.
---@param owner scev.Context|scev.source.Owner
---@return boolean
function source.is_known(owner)
  local f = owner.func or owner.module and owner
  return f and values.namer(f).has_source or false
end

---Whether a function was given as source code, so that its reader knows nothing of IR and poison.
---@param context scev.Context|scev.Analysis
---@return boolean
function source.was_given(context)
  return context.func ~= nil and require("scev.source.compiled")[context.func.module] ~= nil
end

---@param owner scev.source.Owner
---@param value scev.Value
---@return scev.source.Term
function source.term(owner, value)
  local namer = namer_of(owner)
  if type(value) == "table" and value.cell then
    return namer:object(assert(core.definition(namer.f, value.model.index))[1], value.model.size)
  end
  local name = value.name or value --[[@as string]]
  if not name:find "^[%%@]" and core.opcode(namer.f, name) then
    name = "%" .. name
  elseif namer.has_source and (name:find(".at.", 1, true) or name:find(".in.", 1, true)) then
    name = core.model_name(require("scev.arguments").analysis(owner), name) or name
  end
  local term = namer.has_source and namer:term(name) or namer:own_name(name)
  if term.text ~= terms.UNNAMED.text then
    return term
  end
  local place = name:find "^%%"
    and core.opcode(namer.f, name)
    and debug_info.user_frame(namer.f, name)
  local text = place and ("(a value from line %d)"):format(place.line) or "(an unnamed value)"
  return { text = text, level = term.level, is_made_up = true }
end

---A value's variable; for a temporary, what it computes, such as `s->len`.
---@param owner scev.source.Owner
---@param value scev.Value
---@return string
function source.name(owner, value)
  return source.term(owner, value).text
end

---What an instruction computes, even if it is a variable: `a % b`.
---@param owner scev.source.Owner
---@param name string
---@return string?
function source.computation(owner, name)
  local namer = namer_of(owner)
  local term = namer.has_source and namer:computed(core.definition(namer.f, name))
  return term and term.text or nil
end

---What a variable that a loop carries starts as.
---@param owner scev.source.Owner
---@param phi scev.Instruction
---@return string?
function source.start(owner, phi)
  local namer = namer_of(owner)
  local definition = core.definition(namer.f, phi.index)
  return definition and definition.start and namer:term(definition[definition.start]).text
end

---What an instruction reads or writes, such as `a[i - 1]`.
---@param owner scev.source.Owner
---@param instruction scev.Instruction|scev.Access|scev.core.Access
---@param operand? integer the number of its address; by default that of a load or a store
---@return string
function source.access(owner, instruction, operand)
  operand, instruction = operand or instruction.operand, instruction.instruction or instruction
  local namer = namer_of(owner)
  if instruction.through then
    return instruction.through == "" and "memory" or namer:object(instruction.through).text
  end
  local definition = assert(core.definition(namer.f, (instruction.model or instruction).index))
  operand = operand or definition.opcode == "store" and 2 or 1
  return namer:object(definition[operand], definition.size).text
end

---@param owner scev.source.Owner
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
      table.insert((core.definition(f, name) or {}).start and carried or all, name)
    end
  end
  for _, value in ipairs(others[1] and {} or f:values()) do
    others[#others + 1] = value.name
  end
  return carried[1] and carried or all, others
end

return source
