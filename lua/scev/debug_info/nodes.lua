-- Metadata nodes as tables. An operand is found by its label or its position, and one that is a
-- node is parsed when it is first read. Debug information is not verified, so the accessors here
-- give nil for an operand of the wrong kind.

local core = require "scev.core"

local nodes = {}

---@class scev.debug_info.Node
---@field NAME string such as "DILocation"; empty for a tuple
---@field COUNT integer of its operands
---@field MODULE scev.Module
---@field REFERENCES table<string|integer, integer> the offsets of the operands that are nodes
---@field [string|integer] any
local Node = {}

function Node.__index(node, key)
  local offset = node.REFERENCES[key]
  return offset and nodes.at(node.MODULE, offset)
end

---@type table<scev.Module, table<integer, scev.debug_info.Node>>
local parsed = setmetatable({}, { __mode = "k" })

---@param module scev.Module
---@param offset integer? where its text begins
---@return scev.debug_info.Node?
function nodes.at(module, offset)
  if not offset then
    return nil
  end
  local known = parsed[module]
  if not known then
    known = {}
    parsed[module] = known
  end
  if not known[offset] then
    local node, references = core.metadata_node(module, offset)
    node.MODULE, node.REFERENCES = module, references
    known[offset] = setmetatable(node, Node)
  end
  return known[offset]
end

---@param node scev.debug_info.Node?
---@param key string|integer
---@return scev.debug_info.Node?
function nodes.child(node, key)
  return node and nodes.at(node.MODULE, node.REFERENCES[key])
end

---@param node scev.debug_info.Node?
---@param key string|integer
---@return string?
function nodes.text(node, key)
  local text = node and rawget(node, key)
  return text ~= "" and type(text) == "string" and text or nil
end

---@param node scev.debug_info.Node?
---@param key string|integer
---@return integer?
function nodes.number(node, key)
  local number = node and rawget(node, key)
  return type(number) == "number" and number or nil
end

---@param node scev.debug_info.Node?
---@param flag string such as "DIFlagArtificial"
---@return boolean
function nodes.has_flag(node, flag)
  return (nodes.text(node, "flags") or ""):find(flag .. "%f[%W]") ~= nil
end

--- The nodes in the tuple that an operand names.
---@param node scev.debug_info.Node?
---@param key string
---@return scev.debug_info.Node[]
function nodes.children(node, key)
  local tuple, list = nodes.child(node, key), {}
  for i = 1, tuple and tuple.COUNT or 0 do
    list[#list + 1] = nodes.child(tuple, i)
  end
  return list
end

--- A node, the one that its operand names, and so on, up to the end or to a cycle.
---@param node scev.debug_info.Node?
---@param key string
---@return scev.debug_info.Node[]
function nodes.chain(node, key)
  local list, seen = {}, {}
  while node and not seen[node] do
    list[#list + 1], seen[node] = node, true
    node = nodes.child(node, key)
  end
  return list
end

--- A function of one object that remembers its results for as long as the object lives.
---@generic F: function
---@param compute F
---@return F
function nodes.remembered(compute)
  local results = setmetatable({}, { __mode = "k" })
  return function(key)
    local result = results[key]
    if result == nil and key ~= nil then
      result = compute(key)
      results[key] = result
    end
    return result
  end
end

return nodes
