-- The paths through one iteration of a loop, each with its tests and what it makes of the phis.
--
-- Only the values on which the exits depend are followed. An inner loop is passed in two ways:
-- with no backedge, or with its phis as variables of which its invariants hold.

local branches = require "scev.cost.model.branches"
local cases = require "scev.formula.cases"
local conditions = require "scev.formula.conditions"
local estimate = require "scev.cost.sum.estimate"
local flow = require "scev.cost.model.flow"
local guards = require "scev.cost.model.guards"
local lists = require "scev.lists"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local quota = require "scev.formula.quota"
local searched = require("scev.cost.model").searched
local slice = require "scev.cost.ranking.slice"
local values = require "scev.cost.model.values"
local wrapping = require "scev.cost.model.wrapping"

local paths = {}

-- More paths to one block are merged.
local MOST_PATHS = 24
-- Paid at the start, so that a loop which is too large for the quota wastes none of it.
local STEPS_FOR_BLOCK = 4

---@class (private) scev.cost.Path
---@field facts scev.cost.Facts
---@field values table<any, scev.formula.Polynomial> of its phis; 1 for each loop that it repeats
---@field next table<scev.formula.Atom, scev.formula.Polynomial> for the header's phis

---@class (private) scev.cost.Paths
---@field [integer] scev.cost.Path those that take a backedge
---@field exits scev.cost.Path[]
---@field blurred? boolean whether paths with different values were merged
---@field phis scev.formula.Atom[] those of the header that matter
---@field followed table<scev.formula.Atom|scev.cost.Loop, true> variables, and inner loops

---@type table<table, table<scev.formula.Polynomial, scev.formula.Polynomial>>
local applied = setmetatable({}, { __mode = "k" })

---A formula with values in place of some variables.
---@param p scev.formula.Polynomial
---@param known table<scev.formula.Atom, scev.formula.Polynomial> which never changes afterwards
---@return scev.formula.Polynomial
function paths.apply(p, known)
  local leaves = p.shape.leaves
  for index = 1, #leaves do
    if known[leaves[index]] then
      local results = applied[known] or {}
      applied[known] = results
      results[p] = results[p] or p:map(function(atom)
        return known[atom]
      end)
      return results[p]
    end
  end
  return p
end
local apply = paths.apply

---@param facts scev.cost.Facts
---@param change fun(p: scev.formula.Polynomial): scev.formula.Polynomial
---@return scev.cost.Facts?
function paths.map_facts(facts, change)
  local result = conditions.map(facts, change) --[[@as scev.cost.Facts?]]
  local signs, limits = conditions.map(facts.signs, change), conditions.map(facts.limits, change)
  if result and signs and limits then
    result.signs, result.limits = signs, limits
    return result
  end
end

---@param path scev.cost.Path
---@return string
local function values_key(path)
  local keys = {}
  for atom, value in pairs(path.values) do
    keys[#keys + 1] = (atom.key or atom.header.name) .. "=" .. value:key()
  end
  table.sort(keys)
  return table.concat(keys, ";")
end

---@param list scev.cost.Path[]
---@return scev.cost.Path one that stands for them all
local function fused(list)
  local facts, known = {}, {}
  for atom, value in pairs(list[1].values) do
    known[atom] = value
  end
  for index, path in ipairs(list) do
    facts[index] = path.facts
    for atom, value in pairs(known) do
      known[atom] = path.values[atom] == value and value or nil
    end
  end
  return { facts = branches.shared(facts), values = known }
end

---@param tests scev.cost.Facts
---@param others scev.cost.Facts
---@return integer count of the tests that are none of the others
---@return scev.formula.Polynomial last of those
local function own_tests(tests, others)
  local count, last = 0, polynomial.ZERO
  for index = 1, #tests do
    local test, place = tests[index], #others
    while place > 0 and others[place] ~= test do
      place = place - 1
    end
    if place == 0 then
      count, last = count + 1, test
    end
  end
  return count, last
end

---Whether what two paths share says as much as the two do: one has no test of its own, or each has
---one and those are opposites.
---@param a scev.cost.Facts
---@param b scev.cost.Facts
---@return boolean
local function differ_idly(a, b)
  local lefts, left = own_tests(a, b)
  local rights, right = own_tests(b, a)
  return lefts * rights == 0 or lefts * rights == 1 and (left + right + 1):is_natural()
end

---Merges the paths with equal values where that loses nothing, and others if there are too many.
---@param list scev.cost.Path[] that arrive at one block
---@param all scev.cost.Paths
---@return scev.cost.Path[]
local function merged(list, all)
  if #list < 2 then
    return list
  end
  local result = {}
  for _, alike in ipairs((lists.group(list, values_key))) do
    local kept = {}
    for _, path in ipairs(alike) do
      for index = #kept, 1, -1 do
        quota.spend(1)
        if #list > MOST_PATHS or differ_idly(kept[index].facts, path.facts) then
          path = fused { table.remove(kept, index), path }
        end
      end
      kept[#kept + 1] = path
    end
    lists.append(result, kept)
  end
  if #result > MOST_PATHS then
    all.blurred = true
    return { fused(result) }
  end
  return result
end

---@class (private) scev.cost.Walk
---@field model scev.cost.Model
---@field loop scev.cost.Loop
---@field followed table
---@field phis table<scev.cost.Block, scev.formula.Atom[]>
---@field around scev.formula.Conditions
local Walk = {}
Walk.__index = Walk

---The path with further facts, if those can hold on it.
---@param path scev.cost.Path
---@param facts scev.cost.Facts
---@param known? table the values, where they are others than the path's
---@return scev.cost.Path?
function Walk:extend(path, facts, known)
  known = known or path.values
  quota.spend(#facts + #facts.limits)
  local mapped = paths.map_facts(facts, function(test)
    local is_followed = estimate.is_kept(test, function(atom)
      return self.followed[atom] or atom.kind == "wrap" or facts.wholly
    end)
    return is_followed and apply(test, known) or polynomial.ZERO
  end)
  if not mapped or #mapped + #mapped.signs == 0 then
    return mapped and { facts = path.facts, values = known }
  end
  local before = conditions.both(self.around, wrapping.plain(path.facts))
  if prove.possible(wrapping.plain(mapped), before) then
    return { facts = branches.both(path.facts, mapped), values = known }
  end
end

---The values of a block's phis when a path arrives from another.
---@param path scev.cost.Path
---@param from scev.cost.Block
---@param to scev.cost.Block
---@param base table what else to put beside them
---@return table<scev.formula.Atom, scev.formula.Polynomial>
function Walk:arriving(path, from, to, base)
  local known = {}
  for atom, value in pairs(base) do
    known[atom] = value
  end
  for _, x in ipairs(self.phis[to] or {}) do
    known[x] = apply(values.flowing(self.model, x, from), path.values)
  end
  return known
end

---@param path scev.cost.Path
---@param from scev.cost.Block
---@param to scev.cost.Block
---@param list scev.cost.Path[]
function Walk:enter(path, from, to, list)
  local inner = to.loop and to.loop.header == to and self.followed[to.loop] and to.loop
  local known = (self.phis[to] or inner) and self:arriving(path, from, to, path.values)
  list[#list + 1] = known and { facts = path.facts, values = known } or path
  if inner and known then
    local k = self.model:counter(inner)
    known[k] = polynomial.ZERO
    local invariants = require("scev.cost.ranking.invariants").of(self.model, inner)
    local facts =
      branches.case { k.polynomial - 1, table.unpack(invariants and invariants.later or {}) }
    if facts then
      facts.wholly = true
      local repeated = { [inner] = polynomial.ONE }
      for atom, value in pairs(path.values) do
        repeated[atom] = value
      end
      list[#list + 1] = self:extend(path, facts, repeated)
    end
  end
end

---The path in parts, in which no maximum, minimum or choice varies.
---@param path scev.cost.Path
---@param list scev.cost.Path[]
function Walk:finish(path, list)
  local model, phis, all = self.model, self.phis[self.loop.header] or {}, polynomial.ZERO
  local known = branches.both(guards.at(model, self.loop.header), path.facts)
  local function resolved(p)
    return wrapping.resolve(model, p, known)
  end
  local facts, marks, is_fixed =
    paths.map_facts(path.facts, resolved), {}, model:fixed_in(self.loop)
  for index, x in ipairs(phis) do
    marks[index] = polynomial.variable("next " .. index)
    all = all + marks[index].polynomial * resolved(path.next[x])
  end
  local pieces = facts
    and cases.split(
      { conditions = facts, value = all },
      conditions.both(self.around, facts.signs),
      function(atom)
        return not estimate.is_kept(atom.polynomial, is_fixed)
      end
    )
  for _, piece in ipairs(pieces or {}) do
    local part = { facts = branches.case(piece.conditions, facts), values = path.values, next = {} }
    for index, x in ipairs(phis) do
      part.next[x] = piece.value:by_powers(marks[index])[1] or polynomial.ZERO
    end
    list[#list + 1] = part.facts and part or nil
  end
end

---Takes the paths that have reached a block along one of its edges.
---@param here scev.cost.Path[]
---@param from scev.cost.Block
---@param to scev.cost.Block
---@param arrived scev.cost.Path[] those at the target so far
---@param result scev.cost.Paths
function Walk:follow(here, from, to, arrived, result)
  local is_exit, is_backedge = not flow.contains(self.loop, to.loop), to == self.loop.header
  if not is_exit and not is_backedge and to.order <= from.order then
    return -- The backedge of an inner loop is passed in `enter`.
  end
  local ways = self.followed[from.loop] and branches.edge(self.model, from, to) or branches.ALWAYS
  for _, path in ipairs(here) do
    for _, case in ipairs(is_exit and branches.ALWAYS or ways) do
      quota.spend(2)
      local longer = self:extend(path, case)
      if is_exit then
        result.exits[#result.exits + 1] = longer
      elseif longer and is_backedge then
        longer.next = self:arriving(longer, from, to, {})
        self:finish(longer, result)
      elseif longer then
        self:enter(longer, from, to, arrived)
      end
    end
  end
end

---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.cost.Paths?
paths.of = searched(function(model, loop)
  local blocks = model.flow:blocks_of(loop)
  quota.spend(#blocks * STEPS_FOR_BLOCK)
  local followed, phis = slice(model, loop)
  local around = require("scev.cost.ranking.invariants").on_entry(model, loop)
  local walk = setmetatable(
    { model = model, loop = loop, followed = followed, phis = phis, around = around },
    Walk
  )
  local result = { exits = {}, phis = phis[loop.header] or {}, followed = followed }
  local arrived = { [loop.header] = { { facts = branches.NOTHING, values = {} } } }
  for _, block in ipairs(blocks) do
    local here, seen = merged(arrived[block] or {}, result), {}
    for _, to in ipairs(block.successors) do
      if here[1] and not seen[to] then
        seen[to], arrived[to] = true, arrived[to] or {}
        walk:follow(here, block, to, arrived[to], result)
      end
    end
  end
  return result
end)

return paths
