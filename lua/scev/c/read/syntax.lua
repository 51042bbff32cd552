-- Questions about a syntax tree.
local syntax = {}

local CHILDREN = { "left", "right", "condition", "yes", "no", "start", "step", "body", "value" }
for _, field in ipairs { "type", "declarator", "inner", "length", "initializer" } do
  table.insert(CHILDREN, field)
end

---The first node under `node`, or itself, that passes the test.
---@param node scev.c.Node?
---@param test fun(node: scev.c.Node): any
---@return scev.c.Node?
function syntax.find(node, test)
  local pending = { node }
  while #pending > 0 do
    local current = table.remove(pending)
    if test(current) then
      return current
    end
    for index = #current, 1, -1 do
      pending[#pending + 1] = current[index].at and current[index] or nil
    end
    for index = #CHILDREN, 1, -1 do
      pending[#pending + 1] = current[CHILDREN[index]]
    end
  end
end

---Calls `action` for a node and all under it.
---@param node scev.c.Node?
---@param action fun(node: scev.c.Node)
function syntax.each(node, action)
  syntax.find(node, function(current)
    action(current)
  end)
end

---The part of a declarator that holds its name.
---@param declarator scev.c.Node
---@return scev.c.Node
function syntax.innermost(declarator)
  return declarator.inner and syntax.innermost(declarator.inner) or declarator
end

---Whether one of a node's own tokens is the word, or that word with underscores around it.
---@param node scev.c.Node?
---@param word string
---@return boolean
function syntax.has_word(node, word)
  for _, token in ipairs(node or {}) do
    if token.text == word or token.text == "__" .. word or token.text == "__" .. word .. "__" then
      return true
    end
  end
  return false
end

local MAX_SPELLING = 32

---The source of a node, without spaces, if it is short enough to serve as a name.
---@param node scev.c.Node
---@return string?
function syntax.spelling(node)
  local text, token, depth = "", node.at, 0
  while token ~= node.stop and #text <= MAX_SPELLING do
    -- A node's span leaves out the parentheses around its first and last operands.
    depth = depth + (token.text == "(" and 1 or token.text == ")" and -1 or 0)
    text, depth = (depth < 0 and "(" or "") .. text .. token.text, math.max(depth, 0)
    token = token.next --[[@as scev.c.Token]]
  end
  return #text <= MAX_SPELLING and text .. (")"):rep(depth) or nil
end

return syntax
