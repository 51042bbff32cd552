-- Graphs in Graphviz's language, and as Graphviz draws them.

local styles = require "scev.render.styles"

local dot = {}

local PREAMBLE = [[
digraph scev {
graph [newrank=true, pad=0.1];
node [shape=box, style="rounded,filled", fillcolor=white, fontname=monospace, fontsize=10];
edge [fontname=monospace, fontsize=10];]]
local CLUSTER = [[
subgraph cluster%d {
style="rounded,filled"; color="#1f6fd01a";]]

---Graphviz reads backslashes and entities in a label.
---@param lines string[]
---@return string
local function dot_label(lines)
  local texts = {}
  for index, line in ipairs(lines) do
    texts[index] = styles.markup(line):gsub("\\", "\\\\")
  end
  return '"' .. table.concat(texts, "\\n") .. '"'
end

---@param graph scev.render.Graph
---@return string
function dot.write(graph)
  local lines, numbers, inside = { PREAMBLE }, {}, {}
  local function add(owner, member)
    inside[owner] = inside[owner] or {}
    table.insert(inside[owner], member)
  end
  for index, box in ipairs(graph.boxes) do
    numbers[box] = index
    add(box.group or graph, box)
  end
  for index, group in ipairs(graph.groups) do
    numbers[group] = index
    add(group.parent or graph, group)
  end
  local function write(owner)
    for _, member in ipairs(inside[owner]) do
      if member.lines then
        lines[#lines + 1] = ("n%d [label=%s];"):format(numbers[member], dot_label(member.lines))
      else
        lines[#lines + 1] = CLUSTER:format(numbers[member])
        write(member)
        lines[#lines + 1] = "}"
      end
    end
  end
  write(graph)
  for _, edge in ipairs(graph.edges) do
    local ends = ("n%d -> n%d"):format(numbers[edge.from], numbers[edge.to])
    local back = edge.to.row <= edge.from.row and ', constraint=false, color="#1f6fd0"' or ""
    lines[#lines + 1] = ('%s [label=" %s"%s];'):format(ends, edge.label or "", back)
  end
  return table.concat(lines, "\n") .. "\n}\n"
end

---@param graph scev.render.Graph
---@return string? svg nil if Graphviz is not there, or fails
function dot.draw(graph)
  local shell = require "scev.shell"
  local input <close> = shell.temporary(dot.write(graph))
  local output = shell.run(shell.command { "dot", "-Tsvg", input.path })
  return output and output:match "<svg.*</svg>"
end

return dot
