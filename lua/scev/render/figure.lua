-- Something to look at, in each of the formats that suit it.

local arguments = require "scev.arguments"
local styles = require "scev.render.styles"

---@class (private) scev.render.Forms
---@field text fun(style: scev.render.Style, width: integer): string
---@field html? fun(): string
---@field latex? fun(): string
---@field svg? fun(): string
---@field dot? fun(): string
---@field tree? fun(): scev.FigureNode
---@field mathematics? boolean whether the LaTeX is for mathematics mode

--- An explanation, a formula, a table or a picture. It prints as text, and a notebook shows its
--- richest form. A method for a form that it does not have gives nil.
---@class scev.Figure
---@operator concat(any): string
local Figure = {}

--- A line of an explanation or a summary, as plain text.
---@class scev.FigureNode
---@field text string
---@field rule? string
---@field notes { label: string, text: string }[] such as the instruction that it rests on
---@field children scev.FigureNode[]

local DEFAULT_WIDTH = 80

---@type table<scev.Figure, scev.render.Forms>
local forms_of = setmetatable({}, { __mode = "k" })

---@param figure any
---@return scev.render.Forms
local function checked(figure)
  return forms_of[figure] or arguments.wrong("self", "scev.Figure expected")
end

---@param figure scev.Figure
---@param name string
---@return any
local function form(figure, name)
  local make = checked(figure)[name]
  return make and make()
end

--- As text. Sentences are broken to fit `width` columns, which is 80 by default.
---@param options? { color: boolean?, width: integer? }
---@return string
function Figure:text(options)
  options = arguments.options(options, "color: boolean", "width")
  local width = arguments.integer("width", options.width or DEFAULT_WIDTH, 1)
  return checked(self).text(options.color and styles.color or styles.plain, width)
end

--- As a piece of HTML that needs no style sheet or script.
---@return string
function Figure:html()
  -- The classes keep MathJax from reading a `$` in a name.
  return ('<div class="tex2jax_ignore mathjax_ignore">%s</div>'):format(
    form(self, "html") or self:svg()
  )
end

--- As LaTeX: a formula or a table for mathematics mode, or sentences for text mode.
---@return string?
function Figure:latex()
  return form(self, "latex")
end

--- A plot or a graph as an SVG document.
---@return string?
function Figure:svg()
  return form(self, "svg")
end

--- A graph in Graphviz's language.
---@return string?
function Figure:dot()
  return form(self, "dot")
end

--- An explanation or a summary as plain tables.
---@return scev.FigureNode?
function Figure:tree()
  return form(self, "tree")
end

--- What a Jupyter kernel shows, by MIME type.
---@return table<string, string>
function Figure:mime_bundle()
  local forms, bundle = checked(self), { ["text/plain"] = self:text() }
  if forms.mathematics then
    bundle["text/latex"] = "$\\displaystyle " .. self:latex() .. "$"
  elseif forms.svg then
    bundle["image/svg+xml"] = self:svg()
  else
    bundle["text/html"] = self:html()
  end
  return bundle
end

--- Shows it under xeus-lua, and prints it anywhere else.
function Figure:display()
  local display = (rawget(_G, "ilua") or {}).display
  if not display then
    print(self:text())
  elseif checked(self).mathematics then
    display.latex(self:mime_bundle()["text/latex"])
  else
    display.html(self:html())
  end
end

local metatable = {
  __name = "scev.Figure",
  __index = Figure,
  __tostring = Figure.text,
  __concat = function(left, right)
    return tostring(left) .. tostring(right)
  end,
}

---@param forms scev.render.Forms
---@return scev.Figure
return function(forms)
  local figure = setmetatable({}, metatable)
  forms_of[figure] = forms
  return figure
end
