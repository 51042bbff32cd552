-- An expression as mathematics: `n - 1`, not `(-1 + %n)`. Arithmetic still wraps in its type.

local operators = require "scev.render.operators"
local source = require "scev.source"
local tightness = require("scev.source.terms").tightness

local formula = {}

local kinds, levels = operators.kinds, operators.levels
local CONNECTIVE, COMPARISON, SUM = levels.CONNECTIVE, levels.COMPARISON, levels.SUM
local QUOTIENT, PRODUCT, POWER, ATOM = levels.QUOTIENT, levels.PRODUCT, levels.POWER, levels.ATOM

-- Nodes after which the rest is an ellipsis. Shared operands can make a tree exponential.
local MAX_NODES = 150
local MINUS = ("-"):byte()

--- `factor * name + offset`, which stands for a recurrence.
---@class (private) scev.render.Alias
---@field name string
---@field factor? scev.Expr
---@field offset? scev.Expr

---@class (private) scev.render.FormulaOptions
---@field reading? scev.Reading of the constants that no operation decides
---@field flags? boolean all of them or none; by default, those of recurrences
---@field sigils? boolean whether every name keeps its `%`
---@field alias? fun(e: scev.Expr): scev.render.Alias?
---@field verbatim? boolean whether a sum or a product at the root shows its operands as they are
---@field source? boolean whether names, casts and comparisons are written as the source has them
---@field loop? scev.Loop whose recurrences need not name it
---@field nodes? integer after which the rest is an ellipsis
---@field expand? boolean whether the root is written out, though it has an alias

---@class (private) scev.render.Writer
---@field mark fun(role: scev.render.Role, text: string): string
---@field forms table<string, string>
---@field stacked? boolean
---@field options scev.render.FormulaOptions
---@field root scev.Expr
---@field left integer nodes
---@field aliases table<scev.Expr, scev.render.Alias|false>
---@field named? table<string, string> the value behind each name of the source so far
---@field is_modular? boolean whether a `mod` around this part does the work of its truncations
local Writer = {}
Writer.__index = Writer

---A name without its `%` and quotes, where it cannot be taken for a number or a formula.
---@param name string as it is printed
---@return string
function formula.short_name(name)
  return name:match "^%%([%a_][%w_.]*)$"
    or name:match '^%%"([&*]?[%a_][%w_.]*)"$'
    or name:match '^%%"(&?[%a_][%w_.]*%[[%w_.%[%] +*-]*%][%w.]*)"$'
    or name
end

---@param name string
---@param role? scev.render.Role
---@return string text
---@return integer level
function Writer:name(name, role)
  if not self.options.source or role then
    return self.mark(role or "name", self.options.sigils and name or formula.short_name(name)), ATOM
  end
  local term = source.term(self.root.context, name)
  local text = term.text
  -- A variable has other values at other times, and each of those gets a prime.
  self.named = self.named or {}
  while (self.named[text] or name) ~= name do
    text = text .. "'"
  end
  self.named[text] = name
  return self.mark("name", text), levels[tightness(term)]
end

---Whether the source's types read an expression in this way, so that no letter need say so.
---@param e scev.Expr
---@param reading scev.Reading
---@return boolean
function Writer:is_usual(e, reading)
  if not self.options.source or e.size > MAX_NODES then
    return false
  end
  local alias = self:alias(e)
  local name = alias and alias.name or e.name
  if name then
    local declared = source.signedness(e.context, name)
    return declared == nil or declared == reading or tonumber((e:range "signed") or 0) >= 0
  end
  for _, operand in ipairs(e.kind:find "ext$" and {} or e.operands) do
    if not self:is_usual(operand, reading) then
      return false
    end
  end
  return true
end

---@param e scev.Expr
---@return scev.render.Alias?
function Writer:alias(e)
  local options = self.options
  local alias = self.aliases[e]
  if alias == nil then
    alias = options.alias and not (options.expand and e == self.root) and options.alias(e) or false
    self.aliases[e] = alias
  end
  return alias or nil
end

---@param e scev.Expr
---@return boolean
function Writer:shows_flags(e)
  local wanted = self.options.flags
    or self.options.flags == nil and e.kind == "rec" and not self.options.source
  return wanted and (next(e.flags) or next(e.use_flags)) ~= nil
end

---@param e scev.Expr
---@param text string
---@return string
function Writer:flagged(e, text)
  for _, group in ipairs(self:shows_flags(e) and { "flags", "use_flags" } or {}) do
    local flags, words = e[group], {}
    for _, flag in ipairs { "nuw", "nsw", not (flags.nuw or flags.nsw) and "nw" or nil } do
      words[#words + 1] = flags[flag] and flag or nil
    end
    if #words > 0 then
      text = self.forms[group]:format(text, self.mark("flag", table.concat(words, " ")))
    end
  end
  return text
end

local LEAVES = { constant = true, symbol = true }

---@param e scev.Expr
---@param place integer the loosest form that needs no brackets here
---@param reading? scev.Reading
---@return string
function Writer:write(e, place, reading)
  self.left = self.left - 1
  if self.left < 0 then
    return self.forms.ellipsis
  end
  local word = e.kind
  local kind = LEAVES[word] and kinds[word]
    or self:alias(e) and kinds.sum
    or e:as_signed_division() and kinds.signed_division
    or kinds[word]
    or kinds.call
  local text, level = kind(self, e, reading)
  return level < place and self.forms.group:format(text) or text
end

---@param operands scev.Expr[]
---@param separator string
---@param place integer
---@param reading? scev.Reading
---@param first? integer the number of the operand that it starts with
---@return string
function Writer:list(operands, separator, place, reading, first)
  local text = ""
  for index = first or 1, #operands do
    local last = self.left <= 0
    local own = self:write(operands[index], place, reading)
    text = index > (first or 1) and text .. separator .. own or own
    if last then
      break
    end
  end
  return text
end

---@class (private) scev.render.Term
---@field negative boolean
---@field text string without its sign
---@field level integer
---@field rank integer a pointer comes first, then what is added, what is subtracted, a constant

---@param value integer|string|nil of a constant
---@return boolean is_negative
---@return string? digits
local function sign_and_digits(value)
  if not value then
    return false, nil
  end
  local text = tostring(value)
  local is_negative = text:byte() == MINUS
  return is_negative, is_negative and text:sub(2) or text
end

---A product, with its constant's sign taken out.
---@param factors scev.Expr[]
---@param name? string one more factor
---@return scev.render.Term
function Writer:term(factors, name)
  local negative, digits = sign_and_digits(factors[1] and factors[1].value)
  local rest, times = #factors - (digits and 1 or 0), self.forms.times
  local constant = rest == 0 and not name
  local text = digits and (digits ~= "1" or constant) and self.mark("number", digits) or nil
  local single = (text and 1 or 0) + rest + (name and 1 or 0) == 1
  -- A quotient stands alone in a sum, but is no factor without brackets.
  local place = single and not negative and QUOTIENT or PRODUCT
  if rest > 0 then
    local others = self:list(factors, times, place, nil, digits and 2 or 1)
    text = text and text .. times .. others or others
  end
  if name then
    local own, level = self:name(name)
    own = level < place and self.forms.group:format(own) or own
    text = text and text .. times .. own or own
  end
  local pointer = factors[1] and factors[1].type:find "^ptr"
  return {
    negative = negative,
    text = text or "",
    level = single and rest == 0 and ATOM or place,
    rank = pointer and 1 or constant and 4 or negative and 3 or 2,
  }
end

---@param e scev.Expr
---@param terms scev.render.Term[]
function Writer:collect(e, terms)
  local kind = e.kind
  if LEAVES[kind] then
    terms[#terms + 1] = e.value ~= 0 and self:term { e } or nil
    return
  end
  local alias = self:alias(e)
  local own = (kind == "add" or kind == "mul")
    and not (self:shows_flags(e) or e:as_remainder() or e:as_signed_division())
  if alias then
    if alias.offset then
      self:collect(alias.offset, terms)
    end
    terms[#terms + 1] = self:term({ alias.factor }, alias.name)
  elseif kind == "add" and own then
    for _, operand in ipairs(e.operands) do
      if self.left >= 0 then
        self:collect(operand, terms)
      end
    end
  else
    terms[#terms + 1] = self:term(kind == "mul" and own and e.operands or { e })
  end
end

---Adds a term to a sum.
---@param rest string the text of all terms but the first
---@param leader scev.render.Term? the first
---@param term scev.render.Term
---@return string rest
---@return scev.render.Term leader
function Writer:with_term(rest, leader, term)
  if not leader then
    return rest, term
  elseif term.rank == 4 and not term.negative and leader.negative then
    -- 5 - n, not -n + 5
    return self.forms.less .. leader.text .. rest, term
  end
  return rest .. self.forms[term.negative and "less" or "plus"] .. term.text, leader
end

function kinds.sum(writer, e)
  local terms, text, leader = {}, "", nil
  writer:collect(e, terms)
  for rank = 1, 4 do
    for index = 1, #terms do
      local term = terms[index]
      if term.rank == rank then
        text, leader = writer:with_term(text, leader, term)
      end
    end
  end
  local first = leader and (leader.negative and writer.forms.minus or "") .. leader.text or ""
  return first .. text, #terms == 1 and not terms[1].negative and terms[1].level or SUM
end

---@param form string
---@param a scev.Expr
---@param b scev.Expr
---@return string, integer
function Writer:division(form, a, b)
  local stacked = self.stacked and form == "quotient"
  local left = self:write(a, stacked and CONNECTIVE or POWER, "unsigned")
  local right = self:write(b, stacked and CONNECTIVE or POWER, "unsigned")
  if form == "quotient" and not stacked and self:is_usual(a, "unsigned") then
    form = "plain_quotient"
  end
  return self.forms[form]:format(left, right), stacked and ATOM or QUOTIENT
end

-- With its flags, a sum stays a sum: they would mean something else of a difference.
function kinds.add(writer, e)
  local dividend, divisor = e:as_remainder()
  local sign = writer.forms[e.kind == "add" and "plus" or "times"]
  if writer:shows_flags(e) then
    local text = writer:list(e.operands, sign, PRODUCT)
    return writer:flagged(e, writer.forms.group:format(text)), ATOM
  elseif writer.options.verbatim and e == writer.root then
    return writer:list(e.operands, sign, POWER), SUM
  elseif dividend and divisor then
    return writer:division("remainder", dividend, divisor)
  end
  return kinds.sum(writer, e)
end
kinds.mul = kinds.add

function kinds.udiv(writer, e)
  return writer:division("quotient", e.operands[1], e.operands[2])
end

local SIGNED_DIVISIONS = { sdiv = "/", srem = "%", ashr = ">>" }

function kinds.signed_division(writer, e)
  local operation, dividend, divisor = e:as_signed_division()
  local sign = SIGNED_DIVISIONS[operation]
  sign = writer.mark(
    "word",
    writer.options.source and sign or operation == "srem" and "srem" or sign .. "s"
  )
  local text = writer:list({ dividend, divisor }, writer.forms.infix:format(sign), POWER, "signed")
  return text, operation == "ashr" and COMPARISON or QUOTIENT
end

function kinds.pow(writer, e)
  local base = writer:write(e.operands[1], ATOM, "signed")
  return writer.forms.power:format(base, writer:write(e.operands[2], ATOM, "unsigned")), POWER
end

function kinds.constant(writer, e, reading)
  if e.width == 1 and not reading then
    return writer.mark("word", e.unsigned == 0 and "false" or "true"), ATOM
  end
  local negative, digits = sign_and_digits(reading == "unsigned" and e.unsigned or e.value)
  local text = writer.mark("number", assert(digits))
  return negative and writer.forms.minus .. text or text, negative and SUM or ATOM
end

function kinds.symbol(writer, e)
  return writer:name(e.name)
end

function kinds.vscale(writer)
  return writer.mark("word", "vscale"), ATOM
end

function kinds.rec(writer, e, reading)
  local operands, link = e.operands, writer.forms[e.kind]
  local start = writer:write(table.remove(operands, 1), SUM, reading)
  local chain = writer.forms.chain:format(
    start .. link .. writer:list(operands, link, SUM, e.width == 1 and "unsigned" or "signed")
  )
  local loop, text = assert(e.loop), writer:flagged(e, chain)
  if loop == writer.options.loop then
    return text, ATOM
  end
  local is_placed = writer.options.source and source.place(loop)
  local name = is_placed and source.line(e.context, loop) or loop.name
  return writer.forms.in_loop:format(text, (writer:name(name, "loop"))), ATOM
end
kinds.geometric = kinds.rec

---@param e scev.Expr
---@param style scev.render.Style
---@param options? scev.render.FormulaOptions
---@return string
function formula.write(e, style, options)
  options = options or {}
  local writer = setmetatable({
    mark = style.mark,
    forms = style.forms,
    stacked = style.stacked,
    options = options,
    root = e,
    aliases = {},
    left = options.nodes or MAX_NODES,
  }, Writer)
  return writer:write(e, CONNECTIVE, options.reading)
end

return formula
