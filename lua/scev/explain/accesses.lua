-- The rows of a summary for what a loop reads and writes, with the stride of each address.

local core = require "scev.core"
local debug_info = require "scev.debug_info"
local phrase = require "scev.render.phrase"
local source = require "scev.source"
local terms = require "scev.source.terms"

local accesses = {}

local MOTIONS = {
  invariant = phrase.of "same address each time",
  indirect = phrase.of "indirect",
  computable = phrase.of "no fixed stride was found",
  unknown = phrase.of "no stride was found",
}

---@param stride scev.Expr
---@return scev.render.Phrase
local function in_bytes(stride)
  local value = stride.value
  if value then
    return phrase.mark(
      "prose",
      "stride " .. value .. ((value == 1 or value == -1) and " byte" or " bytes")
    )
  end
  return phrase.of("stride {1} bytes", stride)
end

---An array whose pointer is read again on each iteration has a stride as long as that stays the
---same.
---@param access scev.core.Access
---@param loop scev.Loop
---@return scev.render.Phrase?
local function from_reloaded_base(access, loop)
  local base = access.address:base()
  local name = base and base ~= access.address and base.loop == loop and base.name
  local analysis = loop.context --[[@as scev.Analysis]]
  local is_loaded = name and core.opcode(analysis.func, name) == "load"
  local stride = is_loaded and (access.address - base):stride(loop)
  return stride
      and stride.value ~= 0
      and phrase.of("{1}, if {2} does not change", in_bytes(stride), base)
    or nil
end

---The bytes by which an address moves on each iteration, if that is fixed.
---@param access scev.core.Access
---@param loop scev.Loop
---@return scev.Expr?
function accesses.stride(access, loop)
  return access.stride or access.motion == "computable" and access.address:stride(loop) or nil
end

---The reader of source code has no use for temporaries and for tables of virtual functions.
---@param text string
---@return boolean
local function is_compilers(text)
  return (text:find(terms.TEMPORARY, 1, true) or text:find("_vptr$", 1, true)) ~= nil
end

---@param analysis scev.Analysis
---@param access scev.core.Access
---@return boolean
local function is_inlined_library(analysis, access)
  local frames = debug_info.frames(analysis.func, access.index)
  return not frames[1] or frames[1].library and not frames[#frames].library
end

---@type table<string, scev.render.Phrase>
local labels = {}

---@param verb string
---@param line scev.render.Phrase
---@param remark scev.render.Phrase?
---@return scev.render.Note
local function row(verb, line, remark)
  labels[verb] = labels[verb] or phrase.mark("faint", verb)
  return { label = labels[verb], line = line, remark = remark, bare = true }
end

---@type table<scev.Analysis, scev.Instruction[]> listed only for a figure that is shown as HTML
local values_of = setmetatable({}, { __mode = "k" })

---The accesses whose addresses stay the same come last, in one row for each verb.
---@param loop scev.Loop
---@param notes scev.render.Note[]
---@param with_library boolean? whether those to the private members of libraries are listed too
function accesses.add_notes(loop, notes, with_library)
  local analysis, seen, verbs, unmoved, internal = loop.context, {}, {}, {}, 0
  ---@cast analysis scev.Analysis
  for _, access in ipairs(core.own_accesses(loop)) do
    local verb, motion, text = access.verb, access.motion, source.access(analysis, access)
    local key = verb .. motion .. text
    if not seen[key] and not is_compilers(text) then
      seen[key] = true
      if not with_library and terms.is_internal(text) and is_inlined_library(analysis, access) then
        internal = internal + 1
      elseif motion == "invariant" then
        verbs[#verbs + 1], unmoved[verb] = not unmoved[verb] and verb or nil, unmoved[verb] or {}
        table.insert(unmoved[verb], phrase.mark("source", text))
      else
        local stride = accesses.stride(access, loop)
        local remark = stride and in_bytes(stride)
          or motion == "unknown" and from_reloaded_base(access, loop)
        notes[#notes + 1] = row(verb, phrase.mark("source", text), remark or MOTIONS[motion])
        notes[#notes].about = function()
          values_of[analysis] = values_of[analysis] or analysis.func:values()
          return values_of[analysis][access.index]
        end
      end
    end
  end
  for _, verb in ipairs(verbs) do
    local list = unmoved[verb]
    notes[#notes + 1] = list[2]
        and row(verb, phrase.of("at the same addresses each time: {1}", phrase.join(list, ", ")))
      or row(verb, list[1], MOTIONS.invariant)
  end
  if internal > 0 then
    local which = internal == 1 and "1 access is" or internal .. " accesses are"
    notes[#notes + 1] = row("", phrase.of("{1} inside libraries; --library lists all.", which))
  end
end

return accesses
