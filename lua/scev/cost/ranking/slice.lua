-- The variables that the paths through a loop follow: those on which its exits and its needed phis
-- depend, and those of the tests that speak of phis alone.

local branches = require "scev.cost.model.branches"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local values = require "scev.cost.model.values"

---@class (private) scev.cost.Slice
---@field model scev.cost.Model
---@field loop scev.cost.Loop
---@field is_fixed scev.cost.Keeps
---@field followed table<scev.formula.Atom|scev.cost.Loop, true>
---@field phis table<scev.cost.Block, scev.formula.Atom[]>
---@field pending scev.formula.Polynomial[] whose variables are to be followed
local Slice = {}
Slice.__index = Slice

---@param loop scev.cost.Loop
function Slice:add_needed_phis(loop)
  for _, x in ipairs(counters.needed(self.model, loop)) do
    table.insert(self.pending, x.polynomial)
  end
end

---@param block scev.cost.Block
---@param all boolean? whether tests of data count too
function Slice:add_tests(block, all)
  if #block.successors ~= 2 then
    return
  end
  local model, is_fixed = self.model, self.is_fixed
  local function is_steady(atom)
    return is_fixed(atom) or self.followed[atom] or model:phi(atom) ~= nil
  end
  for _, case in ipairs(branches.edge(model, block, block.successors[1])) do
    for _, test in ipairs(case) do
      if all or estimate.is_kept(test, is_steady) and not estimate.is_kept(test, is_fixed) then
        table.insert(self.pending, test)
      end
    end
  end
end

---Follows a phi to its incoming values. That of an inner loop brings in that loop's tests.
---@param atom scev.formula.Atom
---@param phi scev.cost.Value
---@param carrier scev.cost.Loop?
function Slice:add_phi(atom, phi, carrier)
  local model = self.model
  self.phis[phi.home] = self.phis[phi.home] or {}
  table.insert(self.phis[phi.home], atom)
  for _, from in ipairs(carrier == self.loop and self.loop.latches or phi.home.predecessors) do
    table.insert(self.pending, values.flowing(model, atom, from))
  end
  while carrier and not self.followed[carrier] do
    self.followed[carrier] = true
    for _, block in ipairs(model.flow:blocks_of(carrier)) do
      self:add_tests(block, model.needed[block.terminator] and block.loop == carrier)
    end
    carrier = carrier.parent
  end
end

---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return table<scev.formula.Atom|scev.cost.Loop, true> followed variables, and inner loops
---@return table<scev.cost.Block, scev.formula.Atom[]> phis those among them, by block
return function(model, loop)
  local self = setmetatable({ model = model, loop = loop, is_fixed = model:fixed_in(loop) }, Slice)
  self.followed, self.phis, self.pending = { [loop] = true }, {}, {}
  self:add_needed_phis(loop)
  for _, block in ipairs(loop.own_blocks) do
    self:add_tests(block, model.needed[block.terminator])
  end
  for _, inner in ipairs(loop.children) do
    if counters.inherits(model, inner) then
      self:add_needed_phis(inner)
    end
  end
  for _, p in ipairs(self.pending) do
    for _, atom in ipairs(p:atoms()) do
      local phi, carrier = model:phi(atom)
      if phi and not self.followed[atom] and not self.is_fixed(atom) then
        self:add_phi(atom, phi, carrier)
      end
      self.followed[atom] = true
    end
  end
  return self.followed, self.phis
end
