-- A formula against one of its variables.

local arguments = require "scev.arguments"
local new_figure = require "scev.render.figure"
local svg = require "scev.render.svg"

local WIDTH, HEIGHT, MARGIN, TOP, BOTTOM = 360, 170, 14, 40, 42
local MOST_POINTS, FARTHEST = 200, 1 << 53

---@alias (private) scev.formula.Point { x: integer, y: number, text: string }

---@param self scev.Formula
---@param variable string
---@param from integer
---@param to integer
---@param others table
---@return scev.formula.Point[]
local function points_of(self, variable, from, to, others)
  local points, count, problem = {}, math.min(to - from, MOST_POINTS), nil
  for index = 0, count do
    local x = from + (to - from) * index // count
    local value, message = self:evaluate(setmetatable({ [variable] = x }, { __index = others }))
    local above, below = tostring(value):match "^(%-?%d+)/?(%d*)$"
    local y = above and tonumber(above) / (tonumber(below) or 1)
    points[#points + 1] = y and math.abs(y) < math.huge and { x = x, y = y, text = tostring(value) }
      or nil
    problem = problem or message
  end
  return points[1] and points or arguments.wrong("options", problem or "its values are too large")
end

---@param title string
---@param variable string
---@param points scev.formula.Point[]
---@return string
local function draw(title, variable, points)
  local low, high, first, last = points[1], points[1], points[1].x, points[#points].x
  for _, point in ipairs(points) do
    low, high = point.y < low.y and point or low, point.y > high.y and point or high
  end
  local function label(point)
    return #point.text > 12 and ("%.3g"):format(point.y) or point.text
  end
  local left = MARGIN + (math.max(#label(low), #label(high)) + 1) * svg.COLUMN
  local right, bottom, line, dots = left + WIDTH, TOP + HEIGHT, {}, {}
  for index, point in ipairs(points) do
    local x = left + WIDTH * (point.x - first) / math.max(last - first, 1)
    local y = bottom - HEIGHT * (high.y > low.y and (point.y - low.y) / (high.y - low.y) or 0.5)
    table.move({ index == 1 and "M" or "L", x, y }, 1, 3, #line + 1, line)
    table.move({ "M", x, y, "h0" }, 1, 4, #dots + 1, dots)
  end
  local thickness = #points > 65 and 2 or 5
  return svg.document(math.max(right, #title * svg.COLUMN) + 2 * MARGIN, bottom + BOTTOM, title, {
    svg.text(MARGIN, 22, title),
    svg.path({ "M", left, TOP, "H", right, "V", bottom, "H", left, "Z" }, { stroke = svg.FAINT }),
    svg.text(left - 6, TOP + 4, label(high), "end"),
    svg.text(left - 6, bottom + 4, label(low), "end"),
    svg.text(left, bottom + 18, tostring(first), "middle"),
    svg.text(right, bottom + 18, tostring(last), "middle"),
    svg.text((left + right) / 2, bottom + 24, variable, "middle"),
    svg.path(line, { stroke = svg.BLUE }),
    svg.path(dots, { stroke = svg.BLUE, stroke_width = thickness, stroke_linecap = "round" }),
  })
end

---@param self scev.Formula
---@param options? table
---@return scev.Figure
return function(self, options)
  options = arguments.options(options, "variable: string", "from", "to", "values: table")
  local others, variable = options.values or {}, options.variable
  for _, name in ipairs(self.variables) do
    variable = variable or not others[name] and name or nil
  end
  variable = variable or "n"
  local from = arguments.integer("from", options.from or 0, -FARTHEST, FARTHEST)
  local to = arguments.integer("to", options.to or from + 32, from + 1, FARTHEST + 32)
  local points, title = points_of(self, variable, from, to, others), tostring(self)
  return new_figure {
    text = function()
      local first, last = points[1], points[#points]
      local form = "%s\ngoes from %s at %s = %d to %s at %s = %d"
      return form:format(title, first.text, variable, first.x, last.text, variable, last.x)
    end,
    svg = function()
      return draw(title, variable, points)
    end,
  }
end
