-- Draws a graph in rows, with no other program. Edges between neighbouring rows go straight down;
-- the others go round the side, in lanes, so that none crosses a box.

local svg = require "scev.render.svg"

---@class (private) scev.render.Box
---@field lines string[]
---@field row integer from 1; every edge but a backward one leads to a later row
---@field group? scev.render.Group the innermost one around it
---@field x? number of its left edge
---@field y? number
---@field width? number

---@class (private) scev.render.Edge
---@field from scev.render.Box
---@field to scev.render.Box
---@field label? string

---@class (private) scev.render.Group
---@field parent? scev.render.Group
---@field depth integer
---@field reach? number half the width of its frame

---@class (private) scev.render.Graph
---@field title string
---@field boxes scev.render.Box[] in the order in which they stand in their rows
---@field edges scev.render.Edge[]
---@field groups scev.render.Group[] each before those inside it

local MARGIN, PADDING, GAP, ROW_GAP, LANE, INSET = 16, 7, 18, 44, 10, 16

---@param box scev.render.Box
---@return number
local function height_of(box)
  return #box.lines * svg.LINE + PADDING
end

---Gives each box its place, with the rows centred on x = 0.
---@param boxes scev.render.Box[]
---@return number half the width of the widest row
---@return number[] bottoms of the rows
local function place(boxes)
  local rows, half, bottoms = {}, 0, { [0] = MARGIN - ROW_GAP }
  for _, box in ipairs(boxes) do
    local row = rows[box.row] or { width = -GAP, height = 0 }
    box.width = 0
    for _, line in ipairs(box.lines) do
      box.width = math.max(box.width, #line * svg.COLUMN + 2 * PADDING)
    end
    box.x, rows[box.row] = row.width + GAP, row
    row.width, row.height = box.x + box.width, math.max(row.height, height_of(box))
  end
  for index, row in ipairs(rows) do
    half, bottoms[index] = math.max(half, row.width / 2), bottoms[index - 1] + ROW_GAP + row.height
  end
  for _, box in ipairs(boxes) do
    box.x, box.y = box.x - rows[box.row].width / 2, bottoms[box.row - 1] + ROW_GAP
  end
  return half, bottoms
end

---A frame around each group's rows. Its boxes must have those rows to themselves.
---@param graph scev.render.Graph
---@param half number
---@param parts string[]
---@return number half with the frames
local function add_frames(graph, half, parts)
  local spans, deepest = {}, 0
  for _, box in ipairs(graph.boxes) do
    if box.group then
      local span = spans[box.group] or { top = box.y, bottom = 0 }
      span.top, span.bottom =
        math.min(span.top, box.y), math.max(span.bottom, box.y + height_of(box))
      spans[box.group], deepest = span, math.max(deepest, box.group.depth)
    end
  end
  for index = #graph.groups, 1, -1 do
    local span, outer = spans[graph.groups[index]], spans[graph.groups[index].parent]
    if outer then
      outer.bottom = math.max(outer.bottom, span.bottom + 3)
    end
  end
  for _, group in ipairs(graph.groups) do
    local span = spans[group]
    group.reach = half + (deepest - group.depth + 1) * INSET
    parts[#parts + 1] = svg.element("rect", {
      x = -group.reach,
      y = span.top - 20,
      width = 2 * group.reach,
      height = span.bottom - span.top + 38,
      rx = 8,
      fill = svg.BLUE,
      fill_opacity = "0.1",
    })
  end
  return half + deepest * INSET
end

---The first lane that is free along these rows.
---@param lanes table by row, how many are taken; and the `most` of any
---@param first integer
---@param last integer
---@return integer
local function take_lane(lanes, first, last)
  local lane = 1
  for row = first, last do
    lane = math.max(lane, (lanes[row] or 0) + 1)
  end
  for row = first, last do
    lanes[row] = lane
  end
  lanes.most = math.max(lanes.most or 0, lane)
  return lane
end

---@param graph scev.render.Graph
---@param half number
---@param bottoms number[]
---@param parts string[]
---@return number left
---@return number right
local function add_edges(graph, half, bottoms, parts)
  local lanes, exits, used = { [-1] = {}, [1] = {} }, {}, {}
  for _, edge in ipairs(graph.edges) do
    exits[edge.from] = (exits[edge.from] or 0) + 1
  end
  for _, edge in ipairs(graph.edges) do
    local from, to = edge.from, edge.to
    used[from] = (used[from] or 0) + 1
    local x, y = from.x + from.width * used[from] / (exits[from] + 1), from.y + height_of(from)
    local side, target = to.row <= from.row and -1 or 1, to.x + to.width / 2
    local commands, color = { "M", x, y }, side < 0 and svg.BLUE or svg.INK
    local rest = {
      "V",
      bottoms[from.row],
      "C",
      x,
      to.y - 20,
      target,
      bottoms[from.row] + 14,
      target,
      to.y - 6,
    }
    if to.row ~= from.row + 1 then
      -- A backedge stays inside the frame of its loop.
      local lane = side < 0 and to.group and INSET / 2 - to.group.reach
        or side
          * (half + LANE * take_lane(
            lanes[side],
            math.min(from.row, to.row),
            math.max(from.row, to.row)
          ))
      target = target + side * to.width / 4
      rest = { "V", bottoms[from.row] + 13, "H", lane, "V", to.y - 15, "H", target, "V", to.y - 6 }
    end
    parts[#parts + 1] = svg.path(
      table.move(rest, 1, #rest, 4, commands),
      { stroke = color, stroke_linejoin = "round" }
    )
    parts[#parts + 1] = svg.path({ "M", target, to.y, "l-4 -7h8Z" }, { fill = color })
    parts[#parts + 1] = edge.label and svg.text(x - 3, y + 10, edge.label, "end")
  end
  return half + LANE * (lanes[-1].most or 0), half + LANE * (lanes[1].most or 0)
end

---@param graph scev.render.Graph
---@return string svg
return function(graph)
  local parts = {}
  local half, bottoms = place(graph.boxes)
  local left, right = add_edges(graph, add_frames(graph, half, parts), bottoms, parts)
  for _, box in ipairs(graph.boxes) do
    local shape = { x = box.x, y = box.y, width = box.width, height = height_of(box), rx = 4 }
    shape.fill, shape.stroke = svg.PAPER, svg.INK
    parts[#parts + 1] = svg.element("rect", shape)
    for index, line in ipairs(box.lines) do
      parts[#parts + 1] = svg.text(
        box.x + PADDING,
        box.y + index * svg.LINE,
        line,
        nil,
        index > 1 and svg.BLUE or nil
      )
    end
  end
  local shift = { transform = ("translate(%.1f)"):format(left + MARGIN) }
  local drawing = svg.element("g", shift, table.concat(parts, "\n"))
  return svg.document(
    left + right + 2 * MARGIN,
    bottoms[#bottoms] + 2 * MARGIN,
    graph.title,
    { drawing }
  )
end
