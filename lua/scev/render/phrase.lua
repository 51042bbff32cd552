-- A line of words and formulas that belongs to no format yet.

local formula = require "scev.render.formula"
local names = require "scev.explain.names"

local phrase = {}

---@class (private) scev.render.Piece: scev.render.FormulaOptions
---@field role? scev.render.Role
---@field text? string
---@field e? scev.Expr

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
  local piece = { e = e, alias = names.alias }
  for key, value in pairs(options or {}) do
    piece[key] = value
  end
  return { piece }
end

---A count, whose type does not matter.
---@param e scev.Expr
---@return scev.render.Phrase
function phrase.unsigned(e)
  e = e.kind == "zext" and not e:as_remainder() and e.operands[1] or e
  return phrase.math(e, { reading = "unsigned", flags = false })
end

---@param parts scev.render.Part[]
---@param separator? string
---@return scev.render.Phrase
function phrase.join(parts, separator)
  local result = {}
  for index, part in ipairs(parts) do
    result[#result + 1] = index > 1 and separator and { role = "prose", text = separator } or nil
    if type(part) == "userdata" then
      part = phrase.math(part --[[@as scev.Expr]], { flags = false })
    elseif type(part) ~= "table" then
      part = phrase.mark("prose", tostring(part))
    end
    table.move(part, 1, #part, #result + 1, result)
  end
  return result
end

---Fills each `{key}` of a template. What fills it is never read as a template itself.
---@param template string
---@param parts table<string|integer, scev.render.Part>
---@return scev.render.Phrase
function phrase.fill(template, parts)
  local list = {}
  for words, key in (template .. "{}"):gmatch "(.-){(%w*)}" do
    list[#list + 1] = words
    list[#list + 1] = parts[tonumber(key) or key]
  end
  return phrase.join(list)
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
---@field space? string written for each space inside a short formula

local SHORT_FORMULA = 40

---@param line scev.render.Phrase
---@param style scev.render.Style
---@param options? scev.render.PhraseOptions
---@return string
function phrase.write(line, style, options)
  options = options or {}
  local sigils, texts = style.sigils and not options.bare, {}
  for index, piece in ipairs(line) do
    local text = piece.text --[[@as string]]
    if piece.e then
      text = formula.write(piece.e, style, setmetatable({ sigils = sigils }, { __index = piece }))
    elseif piece.role == "name" or piece.role == "loop" then
      text = style.mark(piece.role, sigils and text or formula.short_name(text))
    elseif piece.role == "flag" then
      text = style.mark("flag", text)
    else
      texts[index] = style.mark(piece.role, text)
    end
    if not texts[index] then
      local short = options.space and #text:gsub("\27%[%d+m", "") <= SHORT_FORMULA
      texts[index] = style.forms.formula:format(short and text:gsub(" ", options.space) or text)
    end
  end
  return table.concat(texts)
end

return phrase
