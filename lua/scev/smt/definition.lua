-- What a script says of one node, apart from the names that it gives. The scripts of a function
-- repeat the same conditions thousands of times, so this is kept for as long as the context.

local bits = require "scev.smt.bits"
local bounds = require "scev.smt.bounds"
local meaning = require "scev.smt.meaning"
local template = require "scev.smt.template"

---@class (private) scev.smt.Definition
---@field operands scev.Expr[]
---@field is_leaf boolean
---@field literal? string of a constant
---@field name? string of any other leaf
---@field subject scev.Expr whose operands it reads: itself, or a wrap predicate's recurrence
---@field loop? scev.Loop if it is a recurrence
---@field iteration_width integer that it needs, whatever its operands do
---@field sort string
---@field package e scev.Expr
---@field package bounds? scev.smt.Template
---@field package templates table<integer, scev.smt.Template[]> by the width of an iteration
local Definition = {}
Definition.__index = Definition

---Values repeat, and false flags stay false, so later iterations than these bring nothing new.
---@param e scev.Expr a recurrence
---@param degree integer
---@return integer
local function iteration_width(e, degree)
  local most = e.loop:count().max
  return math.max(most and most.width + 1 or 1, e.width + degree)
end

---@param e scev.Expr
---@return scev.smt.Definition
local function new(e)
  local kind, operands, loop = e.kind, e.operands, e.start and e.loop
  local literal = kind == "constant" and bits.number(e.unsigned --[[@as scev.Number]], e.width)
    or nil
  return setmetatable({
    e = e,
    operands = operands,
    is_leaf = #operands == 0,
    literal = literal,
    name = #operands == 0 and not literal and tostring(e) or nil,
    subject = kind == "no_wrap" and operands[1] or e,
    loop = loop,
    iteration_width = loop and iteration_width(e, #operands - 1) or 1,
    sort = bits.sort(e.width),
    templates = {},
  }, Definition)
end

local ON_DEMAND = {
  __index = function(definitions, e)
    definitions[e] = new(e)
    return definitions[e]
  end,
}

---@type table<scev.Context, table<scev.Expr, scev.smt.Definition>>
local by_context = setmetatable({}, { __mode = "k" })

---The definitions of all the nodes of a context.
---@param context scev.Context
---@return table<scev.Expr, scev.smt.Definition>
function Definition.all_of(context)
  by_context[context] = by_context[context] or setmetatable({}, ON_DEMAND)
  return by_context[context]
end

---@package
---@param terms scev.smt.Terms
---@param width integer of an iteration
---@return scev.smt.Template[]
function Definition:make_templates(terms, width)
  local e, gaps = self.e, {}
  for index, term in ipairs(terms) do
    -- Whether an operand always has a value is the same in every script.
    gaps[index] = term == "true" and term or template.gap(index)
  end
  local node, defined = meaning.node(self.subject, gaps, width)
  if self.subject ~= e then
    return { template.of(bits.truth(meaning.keeps(node, e.flags))), template.of(defined) }
  end
  defined = bits.all { defined, meaning.keeps(node, e.flags), meaning.keeps(node, e.use_flags) }
  return { template.of(meaning.value(node)), template.of(defined) }
end

---That a term lies within the node's ranges, and is a multiple of what that is.
---@param term string
---@return string formula
function Definition:bounds_of(term)
  self.bounds = self.bounds or template.of(bounds.within(template.gap(1), self.e))
  return template.fill(self.bounds, { term })
end

---Of a node that is no leaf.
---@param terms scev.smt.Terms of its subject
---@param width integer of an iteration
---@return string value
---@return string defined a formula that says when it has one
function Definition:write(terms, width)
  local templates = self.templates[width] or self:make_templates(terms, width)
  self.templates[width] = templates
  return template.fill(templates[1], terms), template.fill(templates[2], terms)
end

return Definition
