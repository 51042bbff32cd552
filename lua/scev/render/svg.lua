-- The few shapes that pictures are made of. Each picture brings its own background, since a page's
-- colours do not reach into an image.

local markup = require("scev.render.styles").markup

local svg = {
  INK = "#24292f",
  FAINT = "#8c959f",
  PAPER = "#ffffff",
  BLUE = "#1f6fd0",
  RED = "#cf222e",
  -- The size of a character of the font, in pixels.
  COLUMN = 7.3,
  LINE = 16,
}

---@param value string|number
---@return string
local function attribute(value)
  return type(value) == "number" and ("%.1f"):format(value):gsub("%.0$", "")
    or markup(tostring(value))
end

---@param name string
---@param attributes table<string, string|number|nil> `_` in a key stands for `-`
---@param content? string markup
---@return string
function svg.element(name, attributes, content)
  local parts = {}
  for key, value in pairs(attributes) do
    parts[#parts + 1] = (' %s="%s"'):format(key:gsub("_", "-"), attribute(value --[[@as string]]))
  end
  table.sort(parts)
  return "<"
    .. name
    .. table.concat(parts)
    .. (content and ">" .. content .. "</" .. name .. ">" or "/>")
end

---@param x number
---@param y number of the baseline
---@param text string
---@param anchor? "start"|"middle"|"end"
---@param color? string
---@return string
function svg.text(x, y, text, anchor, color)
  return svg.element("text", { x = x, y = y, text_anchor = anchor, fill = color }, markup(text))
end

---@param commands (string|number)[] letters and coordinates
---@param attributes table<string, string|number>
---@return string
function svg.path(commands, attributes)
  local words = {}
  for index, command in ipairs(commands) do
    words[index] = attribute(command)
  end
  attributes.d, attributes.fill = table.concat(words, " "), attributes.fill or "none"
  return svg.element("path", attributes)
end

---@param width number
---@param height number
---@param title string for those who cannot see it
---@param parts string[]
---@return string
function svg.document(width, height, title, parts)
  width, height = math.ceil(width), math.ceil(height)
  local paper = svg.element("rect", { width = width, height = height, rx = 6, fill = svg.PAPER })
  return svg.element("svg", {
    xmlns = "http://www.w3.org/2000/svg",
    width = width,
    height = height,
    viewBox = ("0 0 %d %d"):format(width, height),
    font_family = "monospace",
    font_size = 12,
    fill = svg.INK,
    role = "img",
  }, svg.element("title", {}, markup(title)) .. paper .. "\n" .. table.concat(parts, "\n"))
end

return svg
