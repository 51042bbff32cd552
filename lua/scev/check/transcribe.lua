-- A report's statements as a list of claims, with their expressions exactly as they were written.

local core = require "scev.core"
local syntax = require "scev.notation.syntax"
local types = require "scev.notation.types"

---Claims that stand for one statement. There are several where its text does not give its type,
---and then it is false only if they all are.
---@alias (private) scev.check.Group integer[]

---@class scev.Unread
---@field line integer in the report
---@field reason string

---@class (private) scev.check.Transcriber
---@field claims scev.Claims
---@field certain? boolean
---@field widths integer[] those that occur in the function, rising
---@field widths_of table<string, table<integer, true>> those of each recurrence of constants
local Transcriber = {}
Transcriber.__index = Transcriber

local FLAG_BITS = { nuw = 1, nusw = 1, nsw = 2, nssw = 2, nw = 4 }
local LEAF_KINDS =
  { number = "constant", boolean = "constant", name = "symbol", undefined = "symbol" }
local TRUTHS = { ["true"] = "1", ["false"] = "0" }
local OPERATORS = syntax.set "neg not sub shl lshr urem"

---@param flags string[]?
---@return integer
local function bits_of(flags)
  local bits = 0
  for _, flag in ipairs(flags or {}) do
    bits = bits | FLAG_BITS[flag]
  end
  return bits
end

---@param made integer? nil where it does not fit
---@param subject string
---@return integer
local function fitting(made, subject)
  if not made then
    syntax.fail(1, "%s does not fit the function", subject)
  end
  return made --[[@as integer]]
end

---What the inference of types asks of a context.
---@param name string
---@return { type: string?, width: integer }
function Transcriber:find(name)
  local type, width = self.claims:find(name)
  return { type = type, width = fitting(width, name) }
end

---The function knows how wide its null pointer is, as it does of any other name. `undef` and
---`poison` take the type of their surroundings, as a number does.
---@param node scev.notation.Node
---@return scev.notation.Node
local function without_specials(node)
  if node.op == "special" and node.text == "null" then
    node.op = "name"
  elseif node.op == "special" then
    node.op = "undefined"
  end
  for _, operand in ipairs(node) do
    without_specials(operand)
  end
  return node
end

---@param node scev.notation.Node
---@return string? key unless it is no recurrence of constants
local function constant_recurrence(node)
  local parts = { node.loop and node.loop.text }
  for index, operand in ipairs(node) do
    if operand.op ~= "number" then
      return nil
    end
    parts[index + 1] = operand.text
  end
  return node.loop and table.concat(parts, " ")
end

---@param typing scev.notation.Typing
---@param node scev.notation.Node
---@param certain boolean whether the types are the text's own, and no guess
---@return integer handle
function Transcriber:build(typing, node, certain)
  if node.op == "typed" then
    return self:build(typing, node[1], certain)
  elseif OPERATORS[node.op] then
    syntax.fail(node.at, "no report has this operator")
  end
  local draft = {
    width = types.width(typing, node),
    text = TRUTHS[node.text] or node.text,
    flags = bits_of(node.flags),
    use_flags = bits_of(node.use_flags),
    loop = node.loop and node.loop.text,
  }
  for index, operand in ipairs(node) do
    draft[index] = self:build(typing, operand, certain)
  end
  local key = certain and constant_recurrence(node)
  if key then
    self.widths_of[key] = self.widths_of[key] or {}
    self.widths_of[key][draft.width] = true
  end
  local handle = self.claims:node(draft, LEAF_KINDS[node.op] or node.op)
  return fitting(handle, node.text or draft.loop or "an operation")
end

---@param node scev.notation.Node
---@param width integer? for what has none
---@return scev.notation.Typing
function Transcriber:infer(node, width)
  return types.infer(self --[[@as scev.Context]], node, width and "i" .. width)
end

---The widths that an untyped expression may have: those of its recurrence elsewhere, or else any.
---@param node scev.notation.Node
---@return integer[]
function Transcriber:guesses(node)
  while #node > 0 and not constant_recurrence(node) do
    node = node[#node]
  end
  local seen, guesses = self.widths_of[constant_recurrence(node)], {}
  for _, width in ipairs(self.widths) do
    guesses[#guesses + 1] = (not seen and width > 1 or seen and seen[width]) and width or nil
  end
  return guesses
end

---@param text string
---@param width integer? that the whole is known to have
---@return integer[] handles one for each type that it may have, the narrowest first
function Transcriber:expression(text, width)
  local root = syntax.read(text, function()
    return true
  end)
  local subject = (root.op == "compare" or root.op == "no_wrap") and root[1] or root
  local typing = self:infer(without_specials(root), width)
  if not select(2, types.width(typing, subject)) then
    return { self:build(typing, root, true) }
  end
  local handles, problem = {}, nil
  for _, guess in ipairs(self:guesses(subject)) do
    local handle
    handle, problem = syntax.guard(text, "", self.build, self, self:infer(root, guess), root, false)
    handles[#handles + 1] = handle
  end
  if #handles == 0 then
    syntax.fail(1, "%s", problem and problem:match " (.*)" or "the text does not give its type")
  end
  return handles
end

---@param statement scev.check.Statement
---@param ... integer|false handles
---@return integer index
function Transcriber:add(statement, ...)
  local claim = { value = statement.value, loop = statement.loop, ... }
  claim.exit, claim.exit_number = statement.exit, statement.exit_number
  local subject = statement.value or statement.loop
  return fitting(self.claims:add(claim, statement.kind), "the claim about " .. subject)
end

---@param statement scev.check.Statement
---@return scev.check.Group
function Transcriber:about_value(statement)
  local _, width = self.claims:find(statement.value)
  if not width then
    syntax.fail(1, "the function has no integer or pointer %s", statement.value)
  elseif statement.kind ~= "range" then
    return { self:add(statement, self:expression(statement.text, width)[1]) }
  end
  local low, high = statement.text:gsub("^empty%-set$", "[0,0)"):match "^%[(%S+),(%S+)%)$"
  if not low then
    syntax.fail(1, "expected a range, found %s", statement.text)
  end
  return { self:add(statement, self:expression(low, width)[1], self:expression(high, width)[1]) }
end

---A predicate is taken at its narrowest, where it holds least often.
---@param statement scev.check.Statement
---@return scev.check.Group
function Transcriber:about_loop(statement)
  local predicates, group = {}, {}
  for index, text in ipairs(statement.predicates) do
    predicates[index] = self:expression(text)[1]
  end
  if not statement.text then
    return { self:add(statement, table.unpack(predicates)) }
  end
  local counts = self:expression(statement.text)
  if self.certain and #counts > 1 then
    syntax.fail(1, "the text does not give its type")
  end
  for index, count in ipairs(counts) do
    group[index] = self:add(statement, count, table.unpack(predicates))
  end
  return group
end

---@param text string
---@return integer[]
local function widths_in(text)
  local seen, widths = { [64] = true }, { 64 }
  for digits in text:gmatch "%f[%w.%%@]i(%d%d?%d?)%f[^%w.]" do
    local width = tonumber(digits) or 0
    widths[#widths + 1] = not seen[width] and width > 0 and width or nil
    seen[width] = true
  end
  table.sort(widths)
  return widths
end

---@param f scev.Function
---@return table<string, string>
local function first_words(f)
  local words = {}
  for _, block in ipairs(f:blocks()) do
    for _, instruction in ipairs(block.instructions) do
      if instruction.name then
        words[instruction.name] = instruction.text:match("^ = (%S+)", #instruction.name + 1)
      end
    end
  end
  return words
end

---@param f scev.Function
---@param statements scev.check.Statement[]
---@param certain boolean? whether a group may have one claim only
---@return scev.Claims? claims nil if the statements are about some other function
---@return scev.check.Group[]|string groups or else why not
---@return scev.Unread[]? unread
return function(f, statements, certain)
  local opcodes, with_added = first_words(f), false
  for _, statement in ipairs(statements) do
    with_added = with_added or statement.kind == "added"
    if statement.kind == "instruction" and opcodes[statement.value] ~= statement.text then
      local message = "line %d of the report is about other IR: %s has no %s %s"
      return nil, message:format(statement.line, f.name, statement.text, statement.value)
    end
  end
  local self =
    { claims = core.no_claims(f, with_added), widths = widths_in(f:text()), widths_of = {} }
  self.certain = certain
  setmetatable(self, Transcriber)
  local groups, unread = {}, {}
  for _, statement in ipairs(statements) do
    if statement.problem then
      unread[#unread + 1] = { line = statement.line, reason = statement.problem }
    elseif statement.is_claim then
      local read = statement.value and self.about_value or self.about_loop
      local group, problem = syntax.guard(statement.text or "", "", read, self, statement)
      groups[#groups + 1] = group
      unread[#unread + 1] = problem and { line = statement.line, reason = problem:match " (.*)" }
    end
  end
  return self.claims, groups, unread
end
