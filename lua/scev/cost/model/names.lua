-- The model's variables under the names of the source.

local conditions = require "scev.formula.conditions"
local formula = require "scev.formula"
local interval = require "scev.formula.interval"
local polynomial = require "scev.formula.polynomial"
local source = require "scev.source"

---@class (private) scev.cost.Names
---@field flow scev.cost.Flow
---@field given table<scev.formula.Atom, scev.formula.Polynomial>
---@field taken table<string, true>
---@field domains table<string, scev.formula.Interval>
---@field meanings table<string, scev.cost.Meaning> by name
local Names = {}
Names.__index = Names

---@param meaning scev.cost.Meaning
---@return string
function Names:usual(meaning)
  if meaning.value then
    return source.name(self.flow.analysis, self.flow:place(meaning.value.number))
  end
  return meaning.counts and "k" or meaning.global and meaning.global.name:sub(2) or "unknown"
end

---@param p scev.formula.Polynomial
---@param meanings table<scev.formula.Atom, scev.cost.Meaning>
---@return scev.formula.Polynomial
function Names:rename(p, meanings)
  for _, atom in ipairs(p:atoms()) do
    local meaning = not self.given[atom] and meanings[atom]
    if meaning then
      local name, value = self:usual(meaning), meaning.value
      local is_argument = value and not value.opcode and not self.meanings[name]
      name = is_argument and name or formula.fresh_name(name, self.taken)
      self.given[atom], self.meanings[name] =
        polynomial.variable(name, atom.natural).polynomial, meaning
      self.domains[name] = value and interval.of_type(value.expr.width, meaning.signed == true)
    end
  end
  return p:map(function(atom)
    return self.given[atom]
      or atom.kind == "wrap" and self:rename(atom.operands[1], meanings)
      or nil
  end)
end

---@param p scev.formula.Polynomial
---@param meanings table<scev.formula.Atom, scev.cost.Meaning>
---@param exact? boolean
---@param needed? scev.formula.Conditions
---@return scev.Formula
function Names:formula(p, meanings, exact, needed)
  local value = self:rename(p, meanings)
  local list = conditions.map(conditions.strongest(needed or {}), function(condition)
    return self:rename(condition, meanings)
  end)
  return formula.new(value, { exact = exact, conditions = list, domains = self.domains })
end

---Names that go on from these, and leave them as they are.
---@return scev.cost.Names
function Names:copy()
  local copy = { flow = self.flow }
  for _, field in ipairs { "given", "taken", "domains", "meanings" } do
    copy[field] = setmetatable({}, { __index = self[field] })
  end
  return setmetatable(copy, Names)
end

---The arguments keep their names, whichever are used first.
---@param flow scev.cost.Flow
---@return scev.cost.Names
return function(flow)
  local taken = setmetatable({}, {
    __index = function(all, name)
      setmetatable(all, nil)
      for _, argument in ipairs(flow.analysis.func:arguments()) do
        all[source.name(flow.analysis, argument)] = true
      end
      return all[name]
    end,
  })
  return setmetatable(
    { flow = flow, given = {}, taken = taken, domains = {}, meanings = {} },
    Names
  )
end
