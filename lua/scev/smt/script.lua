-- Writes one SMT-LIB script. It gives every name itself, and users' names stand in comments alone.
--
-- A node becomes two definitions: its value, and whether it has one. One loop may be in focus: then
-- each takes that loop's iteration as the parameter k. Any other loop's iteration is an unknown.

local Definition = require "scev.smt.definition"
local bits = require "scev.smt.bits"
local lists = require "scev.lists"

local apply = bits.apply

---@class (private) scev.smt.Unknown
---@field term string
---@field name string
---@field e? scev.Expr of the same type
---@field poison? string a formula that says whether it is poison

---@class (private) scev.smt.Script
---@field focus? scev.Loop
---@field iteration_width integer
---@field unknowns scev.smt.Unknown[]
---@field package definitions table<scev.Expr, scev.smt.Definition>
---@field package parameters string of each definition
---@field package lines string[]
---@field package names table<scev.Expr|scev.Loop, string>
---@field package total table<scev.Expr, boolean> whether a node always has a value
local Script = {}
Script.__index = Script

---The width that serves for every node below the roots.
---@param roots scev.Expr[]
---@param definitions table<scev.Expr, scev.smt.Definition>
---@return integer
local function iteration_width(roots, definitions)
  local width, seen, queue = 1, {}, lists.copy(roots)
  for _, e in ipairs(queue) do
    local definition = definitions[e]
    width = definition.iteration_width > width and definition.iteration_width or width
    for index = 1, #definition.operands do
      local operand = definition.operands[index]
      if not seen[operand] then
        seen[operand], queue[#queue + 1] = true, operand
      end
    end
  end
  return width
end

---@param roots scev.Expr[] all that the claim speaks of; none for a script without expressions
---@param focus? scev.Loop
---@param least_width? integer of an iteration
---@return scev.smt.Script
function Script.new(roots, focus, least_width)
  local script = { focus = focus, lines = {}, names = {}, total = {}, unknowns = {} }
  script.definitions = roots[1] and Definition.all_of(roots[1].context) or {}
  script.iteration_width = math.max(iteration_width(roots, script.definitions), least_width or 1)
  script.parameters = focus and ("((k %s))"):format(bits.sort(script.iteration_width)) or "()"
  return setmetatable(script, Script)
end

---A new script that assumes the conditions.
---@param conditions scev.Expr[]
---@param roots scev.Expr[] all else that the claim speaks of; the conditions are appended
---@param focus? scev.Loop
---@return scev.smt.Script
function Script.under(conditions, roots, focus)
  local script = Script.new(table.move(conditions, 1, #conditions, #roots + 1, roots), focus)
  script:assume_all(conditions)
  return script
end

---@param text string
---@return string
local function comment(text)
  return "; " .. text:gsub("[^ -~]", function(byte)
    return ("\\%02X"):format(byte:byte())
  end)
end

---@param formula string
function Script:assume(formula)
  if formula ~= "true" then
    self.lines[#self.lines + 1] = apply("assert", formula)
  end
end

---@param conditions scev.Expr[]
---@param iteration? string of the loop in focus
function Script:assume_all(conditions, iteration)
  for _, condition in ipairs(conditions) do
    self:assume(self:holds(condition, iteration))
  end
end

---@param name string what the user calls it
---@param width integer
---@param e? scev.Expr
---@return string term
function Script:unknown(name, width, e)
  local term = "u" .. #self.unknowns + 1
  self.unknowns[#self.unknowns + 1] = { term = term, name = name, e = e }
  self.lines[#self.lines + 1] = apply("declare-const", term, bits.sort(width))
    .. " "
    .. comment(name)
  return term
end

---An unknown that a counterexample does not show.
---@param width? integer nil for a truth value
---@return string term
function Script:fresh(width)
  local term = "f" .. #self.lines
  self.lines[#self.lines + 1] = apply("declare-const", term, width and bits.sort(width) or "Bool")
  return term
end

---An unknown that may be poison.
---@param name string
---@param e scev.Expr of the same type
---@return string term
---@return string poison formula
function Script:input(name, e)
  local term, poison = self:unknown(name, e.width, e), self:fresh()
  self.unknowns[#self.unknowns].poison = poison
  return term, poison
end

---A short name for a term, so that it may be written many times.
---@param term string
---@param width? integer nil for a formula
---@return string
function Script:name(term, width)
  if not term:find "^%([^_]" then
    return term
  end
  local name = self:fresh(width) -- z3 would expand a definition at each use
  self:assume(apply("=", name, term))
  return name
end

---Assumes that an iteration of a loop is at most its count, and declares what that needs.
---@param loop scev.Loop
---@param iteration string
function Script:assume_reached(loop, iteration)
  local count = loop:count()
  for _, bound in ipairs { count.max, count.symbolic_max } do
    local wide = math.max(bound.width, self.iteration_width)
    local most = bits.resize(self:value(bound), bound.width, wide)
    self:assume(apply("bvule", bits.resize(iteration, self.iteration_width, wide), most))
  end
end

---@param loop scev.Loop
---@return string term
function Script:iteration(loop)
  if not self.names[loop] then
    self.names[loop] = self:unknown("the iteration of " .. loop.name, self.iteration_width)
    if loop ~= self.focus then
      self:assume_reached(loop, self.names[loop])
    end
  end
  return self.names[loop]
end

---@param name string
---@param iteration? string of the loop in focus
---@return string
function Script:use(name, iteration)
  return self.focus and "(" .. name .. " " .. (iteration or self:iteration(self.focus)) .. ")"
    or name
end

---@param e scev.Expr
---@param iteration? string of the loop in focus
---@return string term
function Script:value(e, iteration)
  self:include(e)
  return self.definitions[e].is_leaf and self.names[e] or self:use(self.names[e], iteration)
end

---When the expression is no poison: it breaks no flag, and does not divide by zero.
---@param e scev.Expr
---@param iteration? string of the loop in focus
---@return string formula
function Script:defined(e, iteration)
  self:include(e)
  return self.total[e] and "true" or self:use(self.names[e] .. ".ok", iteration)
end

---@param condition scev.Expr
---@param iteration? string of the loop in focus
---@return string formula
function Script:holds(condition, iteration)
  return self:equals(condition, "#b1", iteration)
end

---That the expression has a value, and that it is the term.
---@param e scev.Expr
---@param term string
---@param iteration? string of the loop in focus
---@return string formula
function Script:equals(e, term, iteration)
  return bits.all { self:defined(e, iteration), apply("=", self:value(e, iteration), term) }
end

---@param e scev.Expr
---@param iteration? string of the loop in focus
---@return scev.smt.Terms
function Script:terms(e, iteration)
  local terms, operands, loop = {}, self.definitions[e].operands, self.definitions[e].loop
  local count = #operands
  for index = 1, count do
    terms[index] = self:value(operands[index], iteration)
  end
  for index = 1, count do
    terms[count + index] = self:defined(operands[index], iteration)
  end
  terms[#terms + 1] = loop and (loop == self.focus and iteration or self:iteration(loop))
  return terms
end

---@package
---@param e scev.Expr
function Script:define_leaf(e)
  local definition = self.definitions[e]
  self.total[e], self.names[e] = true, definition.literal
  if not definition.literal then
    self.names[e] = self:unknown(definition.name, e.width, e)
    self:assume(definition:bounds_of(self.names[e]))
  end
end

---@package
---@param e scev.Expr whose operands are defined
function Script:define(e)
  local definition, lines = self.definitions[e], self.lines
  local terms = self:terms(definition.subject, "k")
  if self.names[e] then -- by way of a loop's count
    return
  end
  local value, defined = definition:write(terms, self.iteration_width)
  local name = "e" .. #lines
  self.names[e], self.total[e] = name, defined == "true"
  lines[#lines + 1] = ("(define-fun %s %s %s %s)"):format(
    name,
    self.parameters,
    definition.sort,
    value
  )
  if not self.total[e] then
    lines[#lines + 1] = ("(define-fun %s.ok %s Bool %s)"):format(name, self.parameters, defined)
  end
end

---Defines a node after all that lie below it.
---@package
---@param root scev.Expr
function Script:include(root)
  local names, definitions = self.names, self.definitions
  if names[root] then
    return
  end
  local pending = { root }
  while not names[root] do
    local e, waiting = pending[#pending], #pending
    local operands = definitions[e].operands
    for index = names[e] and 0 or #operands, 1, -1 do
      pending[#pending + 1] = not names[operands[index]] and operands[index] or nil
    end
    if #pending == waiting then
      pending[waiting] = nil
      if not names[e] then
        (definitions[e].is_leaf and self.define_leaf or self.define)(self, e)
      end
    end
  end
end

---The whole script, which is satisfiable just where the goal can be false.
---@param sentence string
---@param goal string
---@return string
function Script:text(sentence, goal)
  local body = table.concat(self.lines, "\n") .. (#self.lines > 0 and "\n" or "")
  return ("%s\n(set-logic %s)\n%s(assert (not %s))\n(check-sat)\n"):format(
    comment("unsat proves: " .. sentence),
    body:find("\n(assert (forall ", 1, true) and "BV" or "QF_BV",
    body,
    goal
  )
end

return Script
