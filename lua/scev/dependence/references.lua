-- What a function does to memory, as references: its accesses, and its calls that have effects.

local core = require "scev.core"
local expressions = require "scev.nest.expressions"
local lists = require "scev.lists"
local polynomial = require "scev.nest.polynomial"
local sets = require "scev.sets"

local references = {}

---@class (private) scev.dependence.Reference
---@field number integer its place in reverse postorder
---@field instruction scev.Instruction
---@field access? scev.Access nil for a call
---@field reads boolean
---@field writes boolean
---@field is_ordered boolean whether it is volatile or atomic
---@field block scev.code.Block
---@field loops scev.Loop[] those around it, the outermost first
---@field class? scev.dependence.Class once it has been located
---@field constant integer what its offset has beyond that of its class
---@field subscripts scev.nest.Subscript[]
---@field alias_class? string
---@field size integer in bytes; 0 where the class has a `length`

---Accesses that run together, and whose addresses differ by constants.
---@class (private) scev.dependence.Class
---@field id integer
---@field base scev.Expr
---@field offset? scev.nest.Polynomial without a constant; nil if it is not known
---@field exact boolean false if the offset is right only modulo 2^w
---@field length? scev.nest.Polynomial in bytes, where that is no constant
---@field subscripts scev.nest.Subscript[] those that C keeps within their arrays
---@field domains scev.nest.Domains
---@field domain scev.nest.Domain
---@field block scev.code.Block
---@field loops scev.Loop[]

-- Sums of a few numbers of this size do not overflow.
local LARGEST_CONSTANT = 1 << 56

-- Most classes are decided by their offsets, so a domain is made on first use.
local CLASS = {
  __index = function(class, key)
    return key == "domain" and class.domains:of(class.block) or nil
  end,
}

---Whether the IR was made from C here, so that no pass has moved an index out of its array.
---@param model scev.nest.Model
---@return boolean
function references.is_from_c(model)
  if model.known.is_from_c == nil then
    local name = model.analysis.func.module.name
    model.known.is_from_c = name == "<c>" or require("scev.input").language(name) == "c"
  end
  return model.known.is_from_c
end

---@param model scev.nest.Model
---@param loop scev.Loop?
---@return scev.Loop[]
function references.loops_around(model, loop)
  local known = model.known
  known.chains = known.chains or { [false] = {} }
  if not known.chains[loop or false] then
    local chain = { table.unpack(references.loops_around(model, loop and loop.parent)) }
    chain[#chain + 1] = loop
    ---@cast loop -?
    known.chains[loop] = chain
  end
  return known.chains[loop or false]
end

-- These intrinsics are declared to touch memory only so that no pass moves or drops them.
local HINTS = {
  "assume",
  "experimental.noalias.scope.decl",
  "lifetime",
  "prefetch",
  "pseudoprobe",
  "sideeffect",
}

---@param call scev.Instruction
---@return boolean
local function is_hint(call)
  local callee = call.opcode == "call" and call.operands[#call.operands] .. "." or ""
  for _, hint in ipairs(callee:find "^@llvm%." and HINTS or {}) do
    if callee:sub(#"@llvm." + 1, #"@llvm." + #hint + 1) == hint .. "." then
      return true
    end
  end
  return false
end

---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return boolean
local function precedes(a, b)
  if a.block ~= b.block then
    return a.block.order < b.block.order
  elseif a.instruction.index ~= b.instruction.index then
    return a.instruction.index < b.instruction.index
  end
  return a.number < b.number
end

---@param model scev.nest.Model
---@return scev.dependence.Reference[]
local function collect(model)
  local analysis, list, is_access = model.analysis, {}, {}
  local function add(instruction, effects, access)
    local block = model.flow.named[instruction.block]
    if block and (effects.reads or effects.writes) then
      list[#list + 1] = {
        number = #list + 1,
        instruction = instruction,
        access = access,
        reads = effects.reads,
        writes = effects.writes,
        is_ordered = access and (access.volatile or access.atomic) or false,
        block = block,
        loops = references.loops_around(model, block.loop),
      }
    end
  end
  for _, access in ipairs(analysis:accesses(nil, { all = true })) do
    is_access[access.instruction.index] = true
    if not access.promoted then
      add(access.instruction, access, access)
    end
  end
  for _, call in ipairs(core.code.calls(analysis)) do
    if not is_access[call.index] and not is_hint(call) then
      add(call, analysis:effects(call))
    end
  end
  table.sort(list, precedes)
  for number, reference in ipairs(list) do
    reference.number = number
  end
  return list
end

---Those of a loop, or of the whole function.
---@param model scev.nest.Model
---@param loop? scev.Loop
---@return scev.dependence.Reference[]
function references.of(model, loop)
  if not model.known.references then
    local all = collect(model)
    local by_loop = { [false] = all }
    for _, reference in ipairs(all) do
      for _, around in ipairs(reference.loops) do
        by_loop[around] = by_loop[around] or {}
        table.insert(by_loop[around], reference)
      end
    end
    model.known.references = by_loop
  end
  return model.known.references[loop or false] or {}
end

---The accesses that one instruction makes.
---@param model scev.nest.Model
---@param instruction scev.Instruction
---@return scev.dependence.Reference[]
function references.of_instruction(model, instruction)
  if not model.known.by_instruction then
    local _, by_index = lists.group(references.of(model), function(reference)
      return reference.access and reference.instruction.index
    end)
    model.known.by_instruction = by_index
  end
  return model.known.by_instruction[instruction.index] or {}
end

---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@return scev.nest.Pointer
---@return scev.nest.Polynomial? length
local function pointer_of(model, reference)
  local code, access, loop = model.code, reference.access, reference.block.loop
  local operands = code:value(reference.instruction.index).operands
  ---@cast access -?
  local pointer = code:attempt(code.pointer, operands[access.operand], loop)
  if not pointer or pointer.base ~= access.base then
    local offset = expressions.read(code:scope(loop), access.offset, "modular")
    pointer = { base = access.base, offset = offset, exact = false, subscripts = {} }
  end
  local length = access.length
  if length and length.kind ~= "constant" and reference.instruction.opcode == "call" then
    return pointer, code:attempt(code.integer, operands[3], "unsigned", loop)
  end
  return pointer, length and expressions.read(code:scope(loop), length, "unsigned")
end

---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@param class table
---@return string key
local function describe(model, reference, class)
  local pointer, length = pointer_of(model, reference)
  local function simplified(p)
    return model.forms:simplified(p, function()
      return (model.domains:set(model.domains:rough(class.domain, model.variables:leaves(p, {}))))
    end)
  end
  local offset = simplified(pointer.offset)
  local constant, size = offset[""] or 0, length and polynomial.value(length)
  if not length or math.max(constant, ~constant, size or 0) > LARGEST_CONSTANT then
    return "unknown"
  end
  local words = { tostring(pointer.exact) }
  if references.is_from_c(model) and reference.instruction.opcode ~= "call" then
    for _, subscript in ipairs(pointer.subscripts) do
      local low, high = model.variables:interval(subscript.index)
      if low < 0 or high >= subscript.length then
        table.insert(class.subscripts, subscript)
        words[#words + 1] = polynomial.key(subscript.index) .. "<" .. subscript.length
      end
    end
  end
  class.length = not size and simplified(length) or nil
  class.offset, class.exact = polynomial.shift(offset, -constant), pointer.exact
  reference.constant, reference.size, reference.subscripts = constant, size or 0, pointer.subscripts
  return ("%s/%s/%s"):format(
    polynomial.key(class.offset),
    polynomial.key(class.length or {}),
    table.concat(words, ",")
  )
end

---Finds an access's offset, and so its class.
---@param model scev.nest.Model
---@param reference scev.dependence.Reference
---@return scev.dependence.Class
function references.locate(model, reference)
  if not reference.class then
    local known, block, base = model.known, reference.block, reference.access.base
    if not known.classes then
      known.classes, known.class_count = {}, 0
    end
    local class = { base = base, block = block, loops = reference.loops, subscripts = {} }
    class.domains, reference.constant, reference.size = model.domains, 0, 0
    setmetatable(class, CLASS)
    local key = block.order .. "/" .. (sets.attempt(describe, model, reference, class) or "unknown")
    known.classes[base] = known.classes[base] or {}
    if not known.classes[base][key] then
      -- The odd numbers are for the same classes as they are if nothing wraps.
      known.class_count = known.class_count + 2
      class.id, known.classes[base][key] = known.class_count, class
    end
    reference.class = known.classes[base][key]
  end
  return reference.class
end

---Groups references by a key, as `lists.group` does, and notes which groups write.
---@param list scev.dependence.Reference[]
---@param key_of fun(reference: scev.dependence.Reference): any
---@return { key: any, writes: boolean?, [integer]: scev.dependence.Reference }[]
function references.grouped(list, key_of)
  local groups = lists.group(list, key_of)
  for _, group in ipairs(groups) do
    for _, reference in ipairs(group) do
      group.writes = group.writes or reference.writes
    end
  end
  return groups
end

---The accesses of a list by their classes, which are the groups' keys.
---@param model scev.nest.Model
---@param list scev.dependence.Reference[] without calls
---@return { key: any, writes: boolean?, [integer]: scev.dependence.Reference }[]
function references.by_class(model, list)
  return references.grouped(list, function(reference)
    return references.locate(model, reference)
  end)
end

return references
