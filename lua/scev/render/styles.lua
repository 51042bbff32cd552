-- How each format writes text and mathematics. All text passes through `mark`, which escapes it.

local visible = require("scev.core").text.visible

---@alias (private) scev.render.Words "prose"|"strong"|"faint"|"code"|"doubt"|"source"|"place"|"gap"
---@alias (private) scev.render.Role scev.render.Words|"name"|"number"|"word"|"flag"|"loop"

---@class (private) scev.render.Style
---@field mark fun(role: scev.render.Role, text: string): string
---@field forms table<string, string> the notation, as patterns for `string.format`
---@field stacked? boolean whether a quotient is a fraction, whose parts need no brackets
---@field sigils? boolean whether names keep their `%` in sentences, to stand out from the words
local styles = {}

local MARKUP = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }

---Text for HTML or SVG.
---@param text string
---@return string
function styles.markup(text)
  return (visible(text):gsub('[&<>"]', MARKUP):gsub("\239\191[\190\191]", "\u{FFFD}"))
end

---@param base table<string, string>
---@param changes table<string, string>
---@return table<string, string>
local function with(base, changes)
  return setmetatable(changes, { __index = base })
end

-- stylua: ignore
local TEXT_FORMS = {
  formula = "%s", group = "(%s)", call = "%s(%s)", sized = "%s%s", comma = ", ", ellipsis = "...",
  minus = "-", plus = " + ", less = " - ", times = "*", power = "%s^%s", difference = "Δ",
  quotient = "%s /u %s", plain_quotient = "%s / %s", remainder = "%s mod %s",
  words = "%s %s", infix = " %s ",
  chain = "{%s}", rec = ",+,", geometric = ",*,", flags = "%s<%s>", use_flags = "%s(u %s)",
  in_loop = "%s<%s>", reading = "%s%s", eq = "==", ne = "!=",
  lt = "<", le = "<=", gt = ">", ge = ">=",
}

---@type scev.render.Style
styles.plain = {
  forms = TEXT_FORMS,
  sigils = true,
  mark = function(_, text)
    return visible(text)
  end,
}

-- Of the terminal's own palette, which suits its background.
local ANSI = { strong = 1, faint = 2, code = 2, doubt = 35, flag = 32, loop = 36 }

---@type scev.render.Style
styles.color = {
  forms = TEXT_FORMS,
  sigils = true,
  mark = function(role, text)
    text = visible(text)
    -- Word by word, so that no colour runs over the end of a line.
    return ANSI[role] and text:gsub("[^ ]+", "\27[" .. ANSI[role] .. "m%0\27[0m") or text
  end,
}

-- Middle tones, which stand out from white and from black. All else takes the page's colour.
local HTML_ROLES = {
  name = "<i>%s</i>",
  strong = "<b>%s</b>",
  faint = '<small style="opacity:.7">%s</small>',
  code = '<code style="opacity:.75;font-size:90%%;background:none;padding:0">%s</code>',
  doubt = '<b style="color:#c9611a">%s</b>',
  flag = '<span style="color:#1f9150">%s</span>',
  loop = '<i style="color:#2f7fd8">%s</i>',
}

---@type scev.render.Style
styles.html = {
  -- stylua: ignore
  forms = with(TEXT_FORMS, {
    formula = '<span style="font:112%% serif">%s</span>', sized = "%s<sub>%s</sub>", ellipsis = "…",
    minus = "−", less = " − ", times = "·", power = "%s<sup>%s</sup>",
    quotient = "%s /<sub>u</sub> %s", rec = ", +, ", geometric = ", ×, ",
    flags = "%s<sup> %s</sup>", use_flags = "%s<sup> (u %s)</sup>", in_loop = "%s<sub> %s</sub>",
    reading = "%s<sub>%s</sub>", eq = "=", ne = "≠", lt = "&lt;", le = "≤", gt = "&gt;", ge = "≥",
  }),
  mark = function(role, text)
    return (HTML_ROLES[role] or "%s"):format(styles.markup(text))
  end,
}

-- MathJax reads no escapes inside \text, so names are written in mathematics mode.
-- stylua: ignore
local TEX_MATH = {
  ["\\"] = "\\backslash ", ["^"] = "{\\wedge}", ["~"] = "{\\sim}", ['"'] = '\\texttt{"}',
  ["'"] = "\\texttt{'}", ["`"] = "\\texttt{`}", [" "] = "\\ ",
}
-- stylua: ignore
local TEX_TEXT = {
  ["\\"] = "\\textbackslash{}", ["^"] = "\\textasciicircum{}", ["~"] = "\\textasciitilde{}",
  ["<"] = "\\textless{}", [">"] = "\\textgreater{}", ["|"] = "\\textbar{}", ['"'] = '\\texttt{"}',
}
for character in ("#$%&_{}"):gmatch "." do
  TEX_MATH[character], TEX_TEXT[character] = "\\" .. character, "\\" .. character
end

local TEX_IN_MATH = {
  name = "\\mathit{%s}",
  number = "%s",
  word = "\\mathrm{%s}",
  flag = "\\mathrm{%s}",
  loop = "\\mathit{%s}",
}
local TEX_IN_TEXT = { strong = "\\textbf{%s}", doubt = "\\textbf{%s}", code = "\\texttt{%s}" }

---@type scev.render.Style
styles.latex = {
  stacked = true,
  -- stylua: ignore
  forms = with(TEXT_FORMS, {
    formula = "$%s$", group = "\\left(%s\\right)", call = "%s\\left(%s\\right)", sized = "%s_{%s}",
    ellipsis = "\\ldots ", times = " \\cdot ", power = "{%s}^{%s}", words = "%s\\ %s",
    quotient = "\\left\\lfloor\\frac{%s}{%s}\\right\\rfloor", remainder = "%s \\bmod %s",
    infix = " \\mathrel{%s} ", chain = "\\left\\{%s\\right\\}", rec = ", {+}, ",
    difference = "\\Delta",
    geometric = ", {\\times}, ", flags = "%s{}^{\\,%s}", use_flags = "%s{}^{\\,(\\mathrm{u}\\ %s)}",
    in_loop = "%s_{%s}", reading = "%s_{%s}", eq = "=", ne = "\\ne", le = "\\le", ge = "\\ge",
  }),
  mark = function(role, text)
    if not TEX_IN_MATH[role] then
      return (TEX_IN_TEXT[role] or "%s"):format((visible(text):gsub("%p", TEX_TEXT)))
    end
    return TEX_IN_MATH[role]:format((visible(text):gsub("[%p ]", function(character)
      return TEX_MATH[character] or ("{" .. character .. "}")
    end)))
  end,
}

return styles
