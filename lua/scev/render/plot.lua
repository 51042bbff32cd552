-- A counter by iteration, once for each reading of its bits, with the places where it wraps.

local new_figure = require "scev.render.figure"
local svg = require "scev.render.svg"

---@class (private) scev.render.Series
---@field reading scev.Reading
---@field values scev.Number[]
---@field wraps integer[] the indices of the values that come after a wrap

local PLOT_WIDTH, PLOT_HEIGHT, MARGIN, TOP, BOTTOM = 280, 130, 14, 54, 42
-- Wider types are not drawn whole, since a float could not hold their ends.
local WIDEST_AXIS = 64

---@param series scev.render.Series
---@return string
local function caption(series)
  local first, values = series.wraps[1], series.values
  if not first then
    return ("%s: no wrap in %d iterations"):format(series.reading, #values)
  end
  return ("%s: wraps from %s to %s at k=%d"):format(
    series.reading,
    values[first - 1],
    values[first],
    first - 1
  )
end

---The ends of the vertical axis: the type's, if it is small or the counter passes one.
---@param series scev.render.Series
---@param width integer
---@return scev.Number low
---@return scev.Number high
local function axis_of(series, width)
  if width <= 8 or series.wraps[1] and width <= WIDEST_AXIS then
    if series.reading == "signed" then
      return -1 << width - 1, ~(-1 << width - 1)
    end
    return 0, width < 64 and ~(-1 << width) or "18446744073709551615"
  end
  local low, high = series.values[1], series.values[1]
  for _, value in ipairs(series.values) do
    low = tonumber(value) < tonumber(low) and value or low
    high = tonumber(value) > tonumber(high) and value or high
  end
  return low, high
end

---How far up the axis a value is, from 0 to 1.
---@param value scev.Number
---@param low scev.Number
---@param high scev.Number
---@return number
local function height_of(value, low, high)
  local function above(number)
    local gap = tonumber(number) - tonumber(low) -- exact, unless it is a float or has wrapped
    return gap >= 0 and gap or tonumber(number) + 0.0 - tonumber(low)
  end
  local fraction = above(value) / above(high)
  return fraction == fraction and fraction or 0.5
end

---@param parts string[]
---@param series scev.render.Series
---@param width integer of the type
---@param start number the panel's left edge
---@return number finish its right edge
local function add_panel(parts, series, width, start)
  local low, high = axis_of(series, width)
  local left = start + (math.max(#tostring(low), #tostring(high)) + 1) * svg.COLUMN
  local right, bottom, last = left + PLOT_WIDTH, TOP + PLOT_HEIGHT, #series.values - 1
  local line, jumps, dots, wrapped = {}, {}, {}, {}
  for _, index in ipairs(series.wraps) do
    wrapped[index] = true
  end
  for index, value in ipairs(series.values) do
    local x = left + PLOT_WIDTH * (index - 1) / math.max(last, 1)
    local y = bottom - PLOT_HEIGHT * height_of(value, low, high)
    if wrapped[index] then
      table.move({ "M", line[#line - 1], line[#line], "L", x, y }, 1, 6, #jumps + 1, jumps)
    end
    table.move({ (index == 1 or wrapped[index]) and "M" or "L", x, y }, 1, 3, #line + 1, line)
    table.move({ "M", x, y, "h0" }, 1, 4, #dots + 1, dots)
  end
  local text = caption(series)
  for _, part in ipairs {
    svg.text(left, TOP - 10, text, nil, series.wraps[1] and svg.RED or nil),
    svg.path({ "M", left, TOP, "H", right, "V", bottom, "H", left, "Z" }, { stroke = svg.FAINT }),
    svg.text(left - 6, TOP + 4, tostring(high), "end"),
    svg.text(left - 6, bottom + 4, tostring(low), "end"),
    svg.text(left, bottom + 18, "0", "middle"),
    svg.text(right, bottom + 18, tostring(last), "middle"),
    svg.text((left + right) / 2, bottom + 24, "iteration k", "middle"),
    svg.path(line, { stroke = svg.BLUE }),
    svg.path(jumps, { stroke = svg.RED, stroke_dasharray = "4 3", stroke_width = 1.5 }),
    svg.path(
      dots,
      { stroke = svg.BLUE, stroke_width = last > 64 and 2 or 5, stroke_linecap = "round" }
    ),
  } do
    parts[#parts + 1] = part
  end
  return math.max(right, left + #text * svg.COLUMN) + MARGIN
end

---@param title string
---@param width integer of the type
---@param readings scev.render.Series[]
---@param remark string? for the title
---@return scev.Figure
return function(title, width, readings, remark)
  title = ("%s in %d bits%s"):format(title, width, remark and "; " .. remark or "")
  return new_figure {
    text = function()
      return ("%s\n%s\n%s"):format(title, caption(readings[1]), caption(readings[2]))
    end,
    svg = function()
      local parts, edge = { svg.text(MARGIN, 22, title) }, 0.0
      for _, series in ipairs(readings) do
        edge = add_panel(parts, series, width, edge + MARGIN)
      end
      edge = math.max(edge, #title * svg.COLUMN + MARGIN)
      return svg.document(edge + MARGIN, TOP + PLOT_HEIGHT + BOTTOM, title, parts)
    end,
  }
end
