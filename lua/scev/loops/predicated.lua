-- One loop under a set of run-time predicates. Like all else it never changes: what adds a
-- predicate gives a new one.

local arguments = require "scev.arguments"
local core = require "scev.core"
local lists = require "scev.lists"

local predicated = {}

local CLASS = "scev.PredicatedLoop"

local methods = {}
local metatable = { __name = CLASS, __index = methods, methods = methods }

---@param loop scev.Loop
---@param predicates scev.Expr|scev.Expr[]
---@return scev.PredicatedLoop
local function new(loop, predicates)
  local fields = { loop = loop, predicates = core.predicates(loop.context, predicates) }
  return setmetatable(fields, metatable)
end

---@param self scev.PredicatedLoop
function metatable.__tostring(self)
  arguments.check("self", self, CLASS)
  return ("%s if %s"):format(self.loop, self.loop.context:all_seq(self.predicates))
end

---@param self scev.PredicatedLoop
---@param value any
---@return scev.Expr
local function expression_of(self, value)
  arguments.check("self", self, CLASS)
  local context = self.loop.context --[[@as scev.Analysis]]
  if arguments.check("value", value, "scev.Expr", "string", "table") == "scev.Expr" then
    return value
  end
  local e = context.expr and context:expr(value) or context:find(value)
  return e or arguments.wrong("value", "it has no expression")
end

---@param self scev.PredicatedLoop
---@param predicates scev.Expr|scev.Expr[]
function methods.assume(self, predicates)
  arguments.check("self", self, CLASS)
  local added = core.predicates(self.loop.context, predicates)
  local all = lists.copy(self.predicates)
  return new(self.loop, lists.append(all, added))
end

---@param self scev.PredicatedLoop
---@param value scev.Expr|scev.Value
function methods.expr(self, value)
  return expression_of(self, value):under(self.loop, self.predicates)
end

---@param self scev.PredicatedLoop
---@param value scev.Expr|scev.Value
function methods.as_recurrence(self, value)
  local rec, predicates = expression_of(self, value):as_recurrence(self.loop, self.predicates)
  return rec, predicates and new(self.loop, predicates) or self
end

---@param self scev.PredicatedLoop
---@param options? { assume: boolean? }
function methods.count(self, options)
  arguments.check("self", self, CLASS)
  local assume = arguments.options(options, "assume").assume
  local count = self.loop:count { assume = assume, predicates = self.predicates }
  return count, methods.assume(self, count.predicates)
end

---@param self scev.PredicatedLoop
---@param condition scev.Expr
function methods.prove(self, condition)
  arguments.check("self", self, CLASS)
  local view = self.loop:on_entry():assume(self.predicates)
  local verdict = view:prove(condition)
  if verdict == nil and condition.kind == "compare" then
    return view:prove(methods.expr(self, condition))
  end
  return verdict
end

---@param self scev.Loop
---@param predicates? scev.Expr|scev.Expr[]
---@return scev.PredicatedLoop
function predicated.predicated(self, predicates)
  arguments.check("self", self, "scev.Loop")
  return new(self, predicates == nil and {} or predicates --[[@as scev.Expr]])
end

return predicated
