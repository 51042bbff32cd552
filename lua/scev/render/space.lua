-- A grid of iterations with arrows between them. The outer loop runs down, the inner one across.

local new_figure = require "scev.render.figure"
local svg = require "scev.render.svg"

---@class (private) scev.render.Axis
---@field name string
---@field sign integer by which a position is multiplied to give the counter

---@class (private) scev.render.Space
---@field title string
---@field axes scev.render.Axis[] the outer one first
---@field points integer[][] positions on both axes
---@field arrows { kind: string, from: integer[], to: integer[] }[]
---@field legend { kind: string, text: string }[]

local CELL, MARGIN, LEFT, TOP, RADIUS = 46, 14, 76, 84, 4
local COLORS = { flow = svg.BLUE, anti = svg.RED, output = "#1a7f37" }
local DASHES = { anti = "5 3", output = "2 3" }
-- Each kind bends by its own amount, so that none hides another.
local BENDS = { flow = 0, anti = 0.14, output = -0.14 }

---The positions that occur on an axis, in order, and by position its place among them.
---@param space scev.render.Space
---@param axis integer
---@return integer[] positions
---@return table<integer, integer> places from 0
local function ticks_of(space, axis)
  local positions, places = {}, {}
  for _, point in ipairs(space.points) do
    positions[#positions + 1], places[point[axis]] =
      not places[point[axis]] and point[axis] or nil, 0
  end
  table.sort(positions)
  for index, position in ipairs(positions) do
    places[position] = index - 1
  end
  return positions, places
end

---@param kind string
---@param from number[] x and y
---@param to number[]
---@return string
local function arrow(kind, from, to)
  local dx, dy = to[1] - from[1], to[2] - from[2]
  -- A long arrow bends around the points that it passes.
  local bend = BENDS[kind] + (math.max(math.abs(dx), math.abs(dy)) > CELL and 0.2 or 0)
  local x, y = (from[1] + to[1]) / 2 + dy * bend, (from[2] + to[2]) / 2 - dx * bend
  local angle, color = math.atan(to[2] - y, to[1] - x), COLORS[kind]
  local function back(distance, turn)
    return to[1] - distance * math.cos(angle + turn), to[2] - distance * math.sin(angle + turn)
  end
  local tip_x, tip_y = back(RADIUS + 1, 0)
  local left_x, left_y = back(RADIUS + 9, 0.27)
  return svg.path(
    { "M", from[1], from[2], "Q", x, y, tip_x, tip_y },
    { stroke = color, stroke_dasharray = DASHES[kind] }
  ) .. svg.path(
    { "M", tip_x, tip_y, "L", left_x, left_y, "L", back(RADIUS + 9, -0.27) },
    { fill = color }
  )
end

---@param space scev.render.Space
---@return string
local function as_svg(space)
  local rows, row_of = ticks_of(space, 1)
  local columns, column_of = ticks_of(space, 2)
  local outer, inner = table.unpack(space.axes)
  local function at(point)
    return { LEFT + column_of[point[2]] * CELL, TOP + row_of[point[1]] * CELL }
  end
  local parts = {
    svg.text(MARGIN, 22, space.title),
    svg.text(LEFT - 4, TOP - 40, inner.name .. " →"),
    svg.text(MARGIN, TOP - 20, outer.name .. " ↓"),
  }
  for index, position in ipairs(columns) do
    parts[#parts + 1] = svg.text(
      LEFT + (index - 1) * CELL,
      TOP - 20,
      tostring(position * inner.sign),
      "middle",
      svg.FAINT
    )
  end
  for index, position in ipairs(rows) do
    parts[#parts + 1] = svg.text(
      LEFT - 24,
      TOP + (index - 1) * CELL + 4,
      tostring(position * outer.sign),
      "end",
      svg.FAINT
    )
  end
  for _, each in ipairs(space.arrows) do
    parts[#parts + 1] = arrow(each.kind, at(each.from), at(each.to))
  end
  for _, point in ipairs(space.points) do
    parts[#parts + 1] = svg.element("circle", { cx = at(point)[1], cy = at(point)[2], r = RADIUS })
  end
  local width, bottom =
    math.max(LEFT + #columns * CELL, #space.title * svg.COLUMN), TOP + #rows * CELL - svg.LINE
  for _, entry in ipairs(space.legend) do
    width, bottom = math.max(width, #entry.text * svg.COLUMN), bottom + svg.LINE
    parts[#parts + 1] = svg.text(MARGIN, bottom, entry.text, nil, COLORS[entry.kind])
  end
  return svg.document(width + 2 * MARGIN, bottom + MARGIN, space.title, parts)
end

---As text, an iteration that depends on another is a `*`, and any other an `o`.
---@param space scev.render.Space
---@param style scev.render.Style
---@return string
local function as_text(space, style)
  local rows, columns, marks = ticks_of(space, 1), ticks_of(space, 2), {}
  local outer, inner = table.unpack(space.axes)
  for _, point in ipairs(space.points) do
    marks[table.concat(point, " ")] = "o"
  end
  for _, each in ipairs(space.arrows) do
    marks[table.concat(each.to, " ")] = "*"
  end
  local corner = outer.name .. " \\ " .. inner.name
  local lines = { space.title, corner }
  for _, column in ipairs(columns) do
    lines[2] = lines[2] .. ("%4d"):format(column * inner.sign)
  end
  for _, row in ipairs(rows) do
    local line = tostring(row * outer.sign)
    line = (" "):rep((utf8.len(corner) or #corner) - #line) .. line
    for _, column in ipairs(columns) do
      line = line .. "   " .. (marks[row .. " " .. column] or " ")
    end
    lines[#lines + 1] = line:gsub(" +$", "")
  end
  for _, entry in ipairs(space.legend) do
    lines[#lines + 1] = entry.text
  end
  for index, line in ipairs(lines) do
    lines[index] = style.mark("prose", line)
  end
  return table.concat(lines, "\n")
end

---@param space scev.render.Space
---@return scev.Figure
return function(space)
  return new_figure {
    text = function(style)
      return as_text(space, style)
    end,
    svg = function()
      return as_svg(space)
    end,
  }
end
