-- Walking and rewriting. Both keep their own stack and visit a shared node once, so neither depth
-- nor an exponential tree troubles them.

local arguments = require "scev.arguments"

local walk = {}

---@param self scev.Expr
---@return fun(): scev.Expr?
function walk.walk(self)
  arguments.check("self", self, "scev.Expr")
  local pending, seen = { self }, {}
  return function()
    local e = table.remove(pending)
    while seen[e] do
      e = table.remove(pending)
    end
    if e then
      seen[e] = true
      local operands = e.operands
      for index = #operands, 1, -1 do
        pending[#pending + 1] = operands[index]
      end
    end
    return e
  end
end

---@param self scev.Expr
---@return scev.Expr[]
function walk.symbols(self)
  local symbols = {}
  for e in walk.walk(self) do
    symbols[#symbols + 1] = e.kind == "symbol" and e or nil
  end
  return symbols
end

---Makes an expression for each node from those of its operands.
---@param root scev.Expr
---@param combine fun(e: scev.Expr, results: table): scev.Expr
---@return scev.Expr
local function fold(root, combine)
  local done, pending = {}, { root }
  while not done[root] do
    local e, waiting = pending[#pending], #pending
    local results = not done[e] and e.operands or {}
    for index = #results, 1, -1 do
      pending[#pending + 1] = not done[results[index]] and results[index] or nil
      results[index] = done[results[index]]
    end
    if #pending == waiting then
      pending[waiting] = nil
      done[e] = done[e] or combine(e, results)
    end
  end
  return done[root]
end

---@param e scev.Expr
---@param replacement any
---@return scev.Expr
local function checked_replacement(e, replacement)
  if type(replacement) ~= "userdata" and type(replacement) ~= "table" then
    return e.context:constant(replacement, e.width)
  end
  arguments.related(e, "callback's result", replacement, "scev.Expr")
  return replacement
end

---@param self scev.Expr
---@param callback fun(e: scev.Expr, original: scev.Expr): (scev.Operand?)
---@return scev.Expr
function walk.rewrite(self, callback)
  arguments.check("self", self, "scev.Expr")
  arguments.check("callback", callback, "function")
  return fold(self, function(original, operands)
    local e = original:rebuild(operands)
    local replacement = callback(e, original)
    return replacement and checked_replacement(e, replacement) or e
  end)
end

---@param self scev.Expr
---@param from scev.Loop
---@param to scev.Loop
---@return scev.Expr
function walk.move(self, from, to)
  arguments.check("self", self, "scev.Expr")
  from = arguments.loop(self, "from", from)
  to = arguments.loop(self, "to", to)
  local context = self.context
  return fold(self, function(e, operands)
    if e.start and e.loop == from then
      operands.loop = to
      return context[e.kind](context, operands)
    end
    return e:rebuild(operands)
  end)
end

return walk
