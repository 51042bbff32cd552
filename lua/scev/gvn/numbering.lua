-- `f:gvn()`, and what it returns: the classes, and why their members are equal.
local arguments = require "scev.arguments"
local core = require "scev.core"

---@class scev.GvnClass
---@field expression string
---@field leader string the constant, or else the first member
---@field members string[] each after those that dominate it

--- Which values of a function are equal. It holds only strings, so it outlives its module.
---@class scev.Numbering
---@field name string of the function
---@field values scev.GvnValue[] the arguments and the reachable instructions
---@field classes scev.GvnClass[]
---@field unreachable string[] blocks
---@field steps scev.GvnStep[]
---@field counts scev.GvnCounts
local Numbering = {}
local metatable = { __name = "scev.Numbering", __index = Numbering }

---@class scev.GvnProof
---@field values scev.GvnValue[] those that the equality rests on, in order
---@field predicates scev.GvnPredicate[] all that they rely on

-- Each numbering's values by name; false for those of unreachable blocks.
---@type table<scev.Numbering, table<string, scev.GvnValue|false>>
local values_of = setmetatable({}, { __mode = "k" })

---@param self any
---@return table<string, scev.GvnValue|false>
local function by_name_in(self)
  return values_of[self] or arguments.wrong("self", "scev.Numbering expected")
end

---@param self scev.Numbering
---@param argument string
---@param name any
---@return scev.GvnValue|false
local function find(self, argument, name)
  local by_name = by_name_in(self)
  arguments.check(argument, name, "string")
  for _, spelling in ipairs { name, "%" .. name, '%"' .. name .. '"' } do
    if by_name[spelling] ~= nil then
      return by_name[spelling]
    end
  end
  return arguments.wrong(argument, ("%s has no value '%s'"):format(self.name, name))
end

---The value or constant that stands in for it; nil in an unreachable block.
---@param name string
---@return string?
function Numbering:leader(name)
  local value = find(self, "name", name)
  return value and value.leader or nil
end

---Nil in an unreachable block.
---@param name string
---@return scev.GvnClass?
function Numbering:class(name)
  local value = find(self, "name", name)
  return value and self.classes[value.class] or nil
end

---Whether the two are known to be equal.
---@param first string
---@param second string
---@return boolean
function Numbering:equal(first, second)
  local a, b = find(self, "first", first), find(self, "second", second)
  return a and b and a.class == b.class
end

---What `start` was computed from, with the leaders, as far as `enters` lets the search go.
---@param self scev.Numbering
---@param start scev.GvnValue
---@param enters fun(value: scev.GvnValue): boolean
---@return table<scev.GvnValue, true>
local function sources(self, start, enters)
  local found, pending = { [start] = true }, { start }
  local function add(value)
    if value and not found[value] then
      found[value], pending[#pending + 1] = true, value
    end
  end
  while #pending > 0 do
    local value = table.remove(pending)
    add(values_of[self][value.leader])
    for _, name in ipairs(value.inputs) do
      local input = values_of[self][name]
      add(input and enters(input) and input)
    end
  end
  return found
end

---@param value scev.GvnValue
---@return boolean
local function is_derived(value)
  return value.rule ~= nil or #value.predicates > 0 or value.leader ~= value.name
end

---What it rests on that two values are equal or, given one, that it equals its leader. Nil if that
---is not known.
---@param first string
---@param second? string
---@return scev.GvnProof?
function Numbering:proof(first, second)
  local a = find(self, "first", first)
  local b = a and (values_of[self][a.leader] or a)
  if second ~= nil then
    b = find(self, "second", second)
  end
  if not (a and b and a.class == b.class) then
    return nil
  end
  local function anywhere()
    return true
  end
  -- What both are computed from needs no proof, unless a rule gave it its value.
  local of_a, of_b = sources(self, a, anywhere), sources(self, b, anywhere)
  local function matters(value)
    return is_derived(value) or not (of_a[value] and of_b[value])
  end
  local near_a, near_b = sources(self, a, matters), sources(self, b, matters)
  local proof, seen = { values = {}, predicates = {} }, {}
  for _, value in ipairs(self.values) do
    if value.text and (near_a[value] or near_b[value]) then
      table.insert(proof.values, value)
      for _, predicate in ipairs(value.predicates) do
        local key = table.concat({ predicate.text, predicate.from, predicate.to }, "\0")
        if not seen[key] then
          seen[key] = true
          table.insert(proof.predicates, predicate)
        end
      end
    end
  end
  return proof
end

---The same in sentences.
---@param first string
---@param second? string
---@return scev.Figure
function Numbering:why(first, second)
  local proof, names = Numbering.proof(self, first, second), {}
  for index, given in ipairs { first, second } do
    local value = find(self, "name", given)
    if not value then
      return require("scev.gvn.explain").unreachable(given)
    end
    names[index] = value.name
  end
  local other = names[2] or assert(self:leader(first))
  return require("scev.gvn.explain").equality(names[1], other, proof)
end

---The steps of the iteration, by sweep.
---@return scev.Figure
function Numbering:trace()
  by_name_in(self)
  return require("scev.gvn.explain").trace(self)
end

---The classes that say something: those with a constant or with several members.
---@return scev.GvnClass[]
function Numbering:congruences()
  by_name_in(self)
  local found = {}
  for _, class in ipairs(self.classes) do
    if #class.members > 1 or class.leader ~= class.members[1] then
      found[#found + 1] = class
    end
  end
  return found
end

---@param self scev.Numbering
---@return string
function metatable.__tostring(self)
  local classes, counts = Numbering.congruences(self), self.counts
  local lines = {
    ("%s: %d of %d instructions can go"):format(self.name, counts.removed, counts.instructions),
  }
  for _, class in ipairs(classes) do
    lines[#lines + 1] = ("  {%s} = %s"):format(table.concat(class.members, ", "), class.expression)
  end
  if #self.unreachable > 0 then
    lines[#lines + 1] = "  unreachable: " .. table.concat(self.unreachable, ", ")
  end
  for _, name in ipairs(counts.limits or {}) do
    lines[#lines + 1] = ("  the limit '%s' was reached, so more may be equal"):format(name)
  end
  return table.concat(lines, "\n")
end

local numbering = {}

---@param func scev.Function
---@param options? scev.GvnOptions
---@return scev.Numbering
function numbering.gvn(func, options)
  arguments.check("self", func, "scev.Function")
  options = require("scev.gvn.options").checked(options)
  local groups = options.evolution and require("scev.gvn.evolution").groups(func) or nil
  local found = core.gvn_number(func, options, groups)
  local classes, places, by_name = {}, {}, {}
  for _, block in ipairs(#found.unreachable > 0 and func:blocks() or {}) do
    for _, instruction in ipairs(block.instructions) do
      by_name[instruction.name or ""] = false
    end
  end
  by_name[""] = nil
  for _, value in ipairs(found.values) do
    if value.class then
      if not places[value.class] then
        local leader = value.constant and value.expression or value.name
        classes[#classes + 1] = { expression = value.expression, leader = leader, members = {} }
        places[value.class] = #classes
      end
      value.class = places[value.class]
      table.insert(classes[value.class].members, value.name)
      by_name[value.name] = value
    end
  end
  found.name, found.classes, values_of[found] = func.name, classes, by_name
  return setmetatable(found, metatable)
end

return numbering
