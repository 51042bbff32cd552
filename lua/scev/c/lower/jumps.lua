-- The labels and cases of one function, and the places from which each is reached.
local Builder = require "scev.c.builder"
local refuse = require("scev.c.errors").refuse
local syntax = require "scev.c.read.syntax"

---@class scev.c.Label
---@field at scev.c.Token
---@field block scev.c.Block
---@field first scev.c.Token? the earliest `goto` or `switch` that leads to it
---@field last scev.c.Token? the latest
---@field is_header boolean? a jump comes back to it

---@class scev.c.Jumps
---@field labels table<scev.c.Node, scev.c.Label>
---@field named table<string, scev.c.Label>
---@field targets scev.c.Label[] those that something leads to
---@field cases table<scev.c.Node, scev.c.Node[]> of each switch
local Jumps = {}
Jumps.__index = Jumps

---@param token scev.c.Token
---@param start scev.c.Token
---@param stop scev.c.Token
---@return boolean
local function lies_between(token, start, stop)
  return start.index <= token.index and token.index < stop.index
end

---@param label scev.c.Label
---@param jump scev.c.Token
function Jumps:connect(label, jump)
  if not label.first then
    table.insert(self.targets, label)
  end
  label.first = label.first and label.first.index < jump.index and label.first or jump
  label.last = label.last and label.last.index > jump.index and label.last or jump
  label.is_header = label.last.index > label.at.index
end

---@param node scev.c.Node a label or a case
---@param hint string
---@return scev.c.Label
function Jumps:add(node, hint)
  self.labels[node] = { at = node.at, block = Builder.block(hint) }
  self.labels[node].block.place = node.at
  return self.labels[node]
end

---@param node scev.c.Node
---@param switches scev.c.Node[] those that have begun, some of which may have ended
function Jumps:add_case(node, switches)
  while #switches > 0 and switches[#switches].stop.index <= node.at.index do
    table.remove(switches)
  end
  local switch = switches[#switches]
    or refuse(node.at, "'%s' must be inside a switch", node.at.text)
  table.insert(self.cases[switch], node)
  self:connect(self:add(node, "switch." .. node.at.text), switch.at)
end

local IS_JUMP_OR_TARGET = { switch = true, case = true, label = true, ["goto"] = true }

---@param body scev.c.Node
---@return scev.c.Jumps
function Jumps.of(body)
  local self = setmetatable({ labels = {}, named = {}, targets = {}, cases = {} }, Jumps)
  local nodes, switches = {}, {}
  syntax.each(body, function(node)
    nodes[#nodes + 1] = IS_JUMP_OR_TARGET[node.kind] and node or nil
  end)
  table.sort(nodes, function(a, b)
    return a.at.index < b.at.index
  end)
  for _, node in ipairs(nodes) do
    if node.kind == "switch" then
      self.cases[node], switches[#switches + 1] = {}, node
    elseif node.kind == "case" then
      self:add_case(node, switches)
    elseif node.kind == "label" and self.named[node.at.text] then
      refuse(node.at, "there is already a label '%s'", node.at.text)
    elseif node.kind == "label" then
      self.named[node.at.text] = self:add(node, node.at.text)
    end
  end
  for _, node in ipairs(nodes) do
    if node.kind == "goto" then
      local name = node.name
      self:connect(
        self.named[name.text] or refuse(name, "there is no label '%s'", name.text),
        node.at
      )
    end
  end
  return self
end

---A label in a stretch of tokens that is reached from outside it.
---@param start scev.c.Token
---@param stop scev.c.Token
---@return scev.c.Label?
function Jumps:entrance(start, stop)
  for _, label in ipairs(self.targets) do
    local is_closed = lies_between(label.first, start, stop)
      and lies_between(label.last, start, stop)
    if lies_between(label.at, start, stop) and not is_closed then
      return label
    end
  end
end

---@param statement scev.c.Node
---@return boolean
function Jumps:enters(statement)
  return self:entrance(statement.at, statement.stop) ~= nil
end

---A jump must not pass a declaration that computes the length of an array (C11 6.8.6.1).
---@param name scev.c.Token
---@param scope scev.c.Scope
function Jumps:forbid_passing(name, scope)
  local label = self:entrance(name, scope.stop)
  if label then
    refuse(label.at, "the way here jumps past '%s', which has a variable length", name.text)
  end
end

---Whether control may go back before a declaration, within its block, and then jump past it. The
---variable keeps its value meanwhile, although it is out of scope, so it has to be in memory.
---@param name scev.c.Token
---@param scope scev.c.Scope
---@return boolean
function Jumps:may_return_past(name, scope)
  for _, label in ipairs(self.targets) do
    if label.is_header and lies_between(label.at, scope.start, name) then
      return self:entrance(name, scope.stop) ~= nil
    end
  end
  return false
end

return Jumps
