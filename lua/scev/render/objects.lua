-- How the module's own objects show themselves in a notebook.

local arguments = require "scev.arguments"
local formula = require "scev.render.formula"
local new_figure = require "scev.render.figure"
local styles = require "scev.render.styles"

local objects = {}

---@param self scev.Expr
---@param options? scev.MathOptions
---@return scev.Figure
function objects.math(self, options)
  arguments.check("self", self, "scev.Expr")
  options = arguments.options(options, "reading", "flags: boolean")
  local chosen =
    { reading = options.reading and arguments.reading(options.reading), flags = options.flags }
  return new_figure {
    mathematics = true,
    text = function(style)
      return formula.write(self, style, chosen)
    end,
    html = function()
      return styles.html.forms.formula:format(formula.write(self, styles.html, chosen))
    end,
    latex = function()
      return formula.write(self, styles.latex, chosen)
    end,
  }
end

---@param object scev.Displayed
---@return scev.Figure
---@return string? text where that is not the figure's
local function figure_of(object)
  local class = arguments.check(
    "self",
    object,
    "scev.Expr",
    "scev.Count",
    "scev.Module",
    "scev.Function",
    "scev.Analysis"
  )
  if class == "scev.Expr" then
    return objects.math(object --[[@as scev.Expr]]), tostring(object)
  elseif class == "scev.Count" then
    local root = require("scev.explain.count").node(object --[[@as scev.Count]])
    root.folded = true
    return require "scev.render.outline"(root), tostring(object)
  elseif class == "scev.Module" then
    return require("scev.explain.summary").of_module(object --[[@as scev.Module]])
  end
  return arguments.analysis(object):summary()
end

---@param self scev.Displayed
---@return table<string, string>
function objects.mime_bundle(self)
  local figure, text = figure_of(self)
  local bundle = figure:mime_bundle()
  bundle["text/plain"] = text or bundle["text/plain"]
  return bundle
end

---@param self scev.Displayed
function objects.display(self)
  figure_of(self):display()
end

return objects
