-- A line of words and formulas that belongs to no format yet.

local core = require "scev.core"
local formula = require "scev.render.formula"
local names = require "scev.explain.names"
local source = require "scev.source"

local phrase = {}

-- In a sentence, the rest of a larger formula is an ellipsis; sooner in a function with very many
-- loops.
local MAX_NODES = 48
phrase.MAX_NODES_AMONG_MANY = 12

---@class (private) scev.render.Piece: scev.render.FormulaOptions
---@field role? scev.render.Role
---@field text? string
---@field e? scev.Expr
---@field formula? scev.Formula
---@field part? "condition" of that

---@alias (private) scev.render.Phrase scev.render.Piece[]

--- A string is taken as words, and an expression as a formula.
---@alias (private) scev.render.Part scev.render.Phrase|scev.Expr|string|number

---@param role scev.render.Role
---@param text string
---@return scev.render.Phrase
function phrase.mark(role, text)
  return { { role = role, text = text } }
end

---A formula in which recurrences are named by the program's variables, unless `alias` is false.
---@param e scev.Expr
---@param options? table those of a formula
---@return scev.render.Phrase
function phrase.math(e, options)
  local context = e.context
  local nodes = names.has_many_loops(context) and phrase.MAX_NODES_AMONG_MANY or MAX_NODES
  local piece = { e = e, nodes = nodes, alias = names.alias, source = source.is_known(context) }
  for key, value in pairs(options or {}) do
    piece[key] = value
  end
  return { piece }
end

---@param formula_of_integers scev.Formula
---@param part? "condition"
---@return scev.render.Phrase
function phrase.formula(formula_of_integers, part)
  return { { formula = formula_of_integers, part = part } }
end

---A value, as the source has it if that is known, and else by its name in the IR.
---@param context scev.Context|scev.Analysis
---@param value scev.Instruction|string
---@return scev.render.Phrase
function phrase.value(context, value)
  if source.is_known(context) then
    return phrase.mark("source", source.name(context --[[@as scev.Analysis]], value))
  end
  return phrase.mark("name", value.name or value --[[@as string]])
end

---"line 7", with the name of the file where that is not the function's.
---@param analysis scev.Context
---@param thing scev.Loop|scev.Instruction
---@return scev.render.Phrase
function phrase.line(analysis, thing)
  return phrase.mark("place", source.line(analysis, thing))
end

---A loop in a sentence: "the loop at line 7", or its name in the IR.
---@param loop scev.Loop
---@return scev.render.Phrase
function phrase.loop(loop)
  return source.place(loop) and phrase.of("the loop at {1}", phrase.line(loop.context, loop))
    or phrase.mark("loop", loop.name)
end

---Where an instruction is: its line of the source, or its block.
---@param context scev.Context|scev.Analysis
---@param instruction scev.Instruction
---@return scev.render.Phrase
function phrase.block(context, instruction)
  return instruction.source and phrase.line(context --[[@as scev.Analysis]], instruction)
    or phrase.mark("name", instruction.block or "")
end

---A count, whose type does not matter.
---@param e scev.Expr
---@return scev.render.Phrase
function phrase.unsigned(e)
  e = e.kind == "zext" and not e:as_remainder() and e.operands[1] or e
  return phrase.math(e, { reading = "unsigned", flags = false })
end

---@param result scev.render.Phrase
---@param part scev.render.Part
local function append(result, part)
  local kind = type(part)
  if kind == "table" then
    local length = #result
    for index = 1, #part do
      result[length + index] = part[index]
    end
  elseif kind == "userdata" then
    result[#result + 1] = phrase.math(part --[[@as scev.Expr]], { flags = false })[1]
  else
    result[#result + 1] = { role = "prose", text = tostring(part) }
  end
end

---@param parts scev.render.Part[]
---@param separator? string
---@return scev.render.Phrase
function phrase.join(parts, separator)
  local result, between = {}, separator and { role = "prose", text = separator }
  for index, part in ipairs(parts) do
    result[#result + 1] = index > 1 and between or nil
    append(result, part)
  end
  return result
end

---Each template as its pieces of prose, and its keys between them.
---@type table<string, (scev.render.Piece|string|integer)[]>
local templates = setmetatable({}, {
  __mode = "v",
  __index = function(known, template)
    local items = {}
    for words, key in (template .. "{}"):gmatch "(.-){(%w*)}" do
      items[#items + 1] = words ~= "" and { role = "prose", text = words } or nil
      items[#items + 1] = key ~= "" and (tonumber(key) or key) or nil
    end
    known[template] = items
    return items
  end,
})

---Fills each `{key}` of a template. What fills it is never read as a template itself.
---@param template string
---@param parts table<string|integer, scev.render.Part>
---@return scev.render.Phrase
function phrase.fill(template, parts)
  local result = {}
  local items = templates[template]
  for index = 1, #items do
    local item = items[index]
    if type(item) == "table" then
      result[#result + 1] = item
    elseif parts[item] then
      append(result, parts[item])
    end
  end
  return result
end

---@param template string with `{1}`, `{2}` and so on
---@param ... scev.render.Part
---@return scev.render.Phrase
function phrase.of(template, ...)
  return phrase.fill(template, { ... })
end

---A constant maximum, with the power of two that a long one is near.
---@param e scev.Expr
---@return scev.render.Phrase
function phrase.maximum(e)
  local digits = tostring(e.unsigned)
  local head = digits:sub(1, 15)
  local bits =
    math.floor(math.log(tonumber(head) + 1, 2) + (#digits - #head) * math.log(10, 2) + 0.5)
  if bits >= 20 and bits <= e.width then
    local ones = e.context:constant(-1, e.width) >> (e.width - bits)
    local gap = (ones - e + 1).value
    if math.type(gap) == "integer" and gap >= 0 and gap <= 64 then
      local less = gap > 0 and " - " .. gap or ""
      return phrase.of("{1} (2^{2}{3})", phrase.unsigned(e), bits, less)
    end
  end
  return phrase.unsigned(e)
end

---@class (private) scev.render.PhraseOptions
---@field bare? boolean whether names lose their `%` even where the style keeps it
---@field unbroken? boolean whether the spaces inside a short formula are hard

local SHORT_FORMULA = 40
-- Text of the source, a place in it and a wide space are not broken at the end of a line.
local UNBROKEN = { source = true, place = true, gap = true }
local MATHEMATICAL = { name = true, loop = true, flag = true, number = true }
local NO_OPTIONS = {}

---@type table<scev.render.Style, scev.render.Style>
local without_sigils = setmetatable({}, {
  __index = function(known, style)
    known[style] = setmetatable({ sigils = false }, { __index = style })
    return known[style]
  end,
})

---A formula takes long to write, and its text is often asked for before it is shown. So its piece
---keeps that, under the style.
---@param piece scev.render.Piece
---@param style scev.render.Style
---@param sigils boolean?
---@return string
local function as_mathematics(piece, style, sigils)
  if piece.text then
    return style.mark(piece.role, sigils and piece.text or formula.short_name(piece.text))
  end
  style = sigils and piece.e and style or without_sigils[style]
  piece.sigils = sigils
  piece[style] = piece[style]
    or piece.e and formula.write(piece.e, style, piece)
    or require("scev.formula").write(piece.formula, style, piece.part)
  return piece[style]
end

---@param piece scev.render.Piece
---@param style scev.render.Style
---@param options scev.render.PhraseOptions
---@return string
local function write_piece(piece, style, options)
  local role = piece.role
  if role and not MATHEMATICAL[role] and not UNBROKEN[role] then
    return style.mark(role, piece.text)
  end
  local text = UNBROKEN[role] and style.mark("prose", piece.text)
    or as_mathematics(piece, style, style.sigils and not options.bare)
  text = options.unbroken and core.text.unbroken(text, SHORT_FORMULA) or text
  local form = style.forms.formula
  return (UNBROKEN[role] or form == "%s") and text or form:format(text)
end

---@param line scev.render.Phrase
---@param style scev.render.Style
---@param options? scev.render.PhraseOptions
---@return string
function phrase.write(line, style, options)
  options = options or NO_OPTIONS
  if #line == 1 then
    return write_piece(line[1], style, options)
  end
  local texts = {}
  for index = 1, #line do
    texts[index] = write_piece(line[index], style, options)
  end
  return table.concat(texts)
end

return phrase
