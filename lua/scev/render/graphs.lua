-- An expression as a graph of its distinct nodes, and a function as one of its blocks and loops.

local arguments = require "scev.arguments"
local dot = require "scev.render.dot"
local formula = require "scev.render.formula"
local names = require "scev.explain.names"
local new_figure = require "scev.render.figure"
local phrase = require "scev.render.phrase"
local styles = require "scev.render.styles"

local graphs = {}

local MAX_BOXES, MAX_LABEL = 1000, 60

---@param text string
---@return string
local function shortened(text)
  return #text > MAX_LABEL and text:sub(1, MAX_LABEL - 3) .. "..." or text
end

---@param count integer
local function check_size(count)
  if count > MAX_BOXES then
    arguments.wrong("self", ("a graph has at most %d boxes"):format(MAX_BOXES))
  end
end

local OPERATORS = { add = "+", mul = "*", udiv = "/u", rec = "{,+,}", geometric = "{,*,}" }
local ORDERED =
  { udiv = true, rec = true, geometric = true, select = true, pow = true, compare = true }

---@param e scev.Expr
---@return string[]
local function lines_of(e)
  local details = { e.type }
  for _, flag in ipairs {
    "nuw",
    "nsw",
    not (e:has "nuw" or e:has "nsw") and "nw" or "",
    "nusw",
    "nssw",
  } do
    details[#details + 1] = (e.flags[flag] or e.use_flags[flag]) and flag or nil
  end
  local title = #e.operands == 0 and formula.write(e, styles.plain)
    or e.comparison
    or OPERATORS[e.kind]
    or e.kind
  title = e.start and title .. " " .. formula.short_name(e.loop.name) or title
  return { shortened(title), table.concat(details, " ") }
end

---@param root scev.Expr
---@return scev.render.Graph
local function expression_graph(root)
  local graph = { title = formula.write(root, styles.plain), boxes = {}, edges = {}, groups = {} }
  local shared, finished = {}, {}
  local function visit(e)
    check_size(#graph.boxes + 1)
    local box, edges = { lines = lines_of(e), row = 1 }, {}
    table.insert(graph.boxes, box)
    for index, operand in ipairs(e.operands) do
      local label = (ORDERED[e.kind] or e.kind:find "_seq$") and tostring(index) or nil
      edges[index] = { from = box, to = shared[operand] or visit(operand), label = label }
    end
    -- A leaf is drawn at each use, which saves most of the long edges.
    shared[e], finished[#finished + 1] = #edges > 0 and box or nil, edges
    return box
  end
  visit(root)
  for index = #finished, 1, -1 do
    for _, edge in ipairs(finished[index]) do
      edge.to.row = math.max(edge.to.row, edge.from.row + 1)
      table.insert(graph.edges, edge)
    end
  end
  return graph
end

---@param analysis scev.Analysis
---@param name string of a block
---@return string[] its name; and for a header, the recurrences and the count
local function block_lines(analysis, name)
  local lines = { shortened(formula.short_name(name)) }
  for _, phi in ipairs(names.program(analysis).phis[name]) do
    local e = analysis:expr(phi) --[[@as scev.Expr]]
    local text =
      formula.write(e, styles.plain, { flags = false, alias = names.alias, expand = true })
    lines[#lines + 1] = e.name ~= phi.name
        and shortened(formula.short_name(phi.name) .. " = " .. text)
      or nil
  end
  local loop = analysis:find_loop(name)
  if loop and loop.header then
    local exact = loop:count().exact
    local count = exact and phrase.write(phrase.unsigned(exact), styles.plain, { bare = true })
    lines[#lines + 1] = shortened("backedges: " .. (count or "unknown"))
  end
  return lines
end

---The reachable blocks in reverse postorder, with the blocks of each loop together.
---@param analysis scev.Analysis
---@return scev.Block[]
local function ordered_blocks(analysis)
  local blocks, postorder, seen = names.program(analysis).blocks, {}, {}
  local function visit(block)
    seen[block] = true
    for index = #block.successors, 1, -1 do
      if not seen[blocks[block.successors[index]]] then
        visit(blocks[block.successors[index]])
      end
    end
    postorder[#postorder + 1] = block
  end
  local all = analysis.func:blocks()
  check_size(#all)
  visit(blocks[all[1].name])
  local members = { [""] = {} }
  for index = #postorder, 1, -1 do
    local block = postorder[index]
    if block.loop == block.name then
      local parent = analysis:find_loop(block.name).parent
      members[block.name] = {}
      table.insert(members[parent and parent.name or ""], members[block.name])
    end
    table.insert(members[block.loop or ""], block)
  end
  local function flatten(list, into)
    for _, member in ipairs(list) do
      if member.name then
        into[#into + 1] = member
      else
        flatten(member, into)
      end
    end
    return into
  end
  return flatten(members[""], {})
end

---@param analysis scev.Analysis
---@return scev.render.Graph
local function flow_graph(analysis)
  local graph = { title = analysis.func.name, boxes = {}, edges = {}, groups = {} }
  local blocks, groups, boxes = ordered_blocks(analysis), {}, {}
  for _, block in ipairs(blocks) do
    if block.loop == block.name then
      local loop = analysis:find_loop(block.name) --[[@as scev.Loop]]
      groups[block.name] = { depth = loop.depth, parent = groups[loop.parent and loop.parent.name] }
      table.insert(graph.groups, groups[block.name])
    end
    -- A block stands beside the one before, if both are in one loop and it is entered from above.
    local box = { lines = block_lines(analysis, block.name), group = groups[block.loop] }
    local last = graph.boxes[#graph.boxes]
    box.row = not last and 1 or last.row + (last.group == box.group and 0 or 1)
    for _, name in ipairs(block.predecessors) do
      box.row = boxes[name] and math.max(box.row, boxes[name].row + 1) or box.row
    end
    boxes[block.name], graph.boxes[#graph.boxes + 1] = box, box
  end
  for _, block in ipairs(blocks) do
    local tests = #block.successors == 2 and block.instructions[#block.instructions].opcode == "br"
    for index, name in ipairs(block.successors) do
      local label = tests and (index == 1 and "T" or "F") or nil
      table.insert(graph.edges, { from = boxes[block.name], to = boxes[name], label = label })
    end
  end
  return graph
end

---@param graph scev.render.Graph
---@return string
local function as_text(graph)
  local lines, numbers, targets = {}, {}, {}
  for index, box in ipairs(graph.boxes) do
    numbers[box], targets[box] = "#" .. index, {}
  end
  for _, edge in ipairs(graph.edges) do
    table.insert(targets[edge.from], numbers[edge.to])
  end
  for index, box in ipairs(graph.boxes) do
    local arrow = #targets[box] > 0 and " -> " .. table.concat(targets[box], " ") or ""
    lines[index] = ("%s %s%s"):format(numbers[box], table.concat(box.lines, "; "), arrow)
  end
  return table.concat(lines, "\n")
end

---@param self scev.Expr|scev.Function|scev.Analysis
---@param options? scev.GraphOptions
---@return scev.Figure
function graphs.graph(self, options)
  local is_expr = arguments.check("self", self, "scev.Expr", "scev.Function", "scev.Analysis")
    == "scev.Expr"
  local graphviz = arguments.options(options, "graphviz: boolean").graphviz
  local graph = is_expr and expression_graph(self --[[@as scev.Expr]])
    or flow_graph(arguments.analysis(self))
  if graphviz == nil then
    graphviz = not is_expr
  end
  return new_figure {
    text = function()
      return as_text(graph)
    end,
    dot = function()
      return dot.write(graph)
    end,
    svg = function()
      return graphviz and dot.draw(graph) or require "scev.render.layout"(graph)
    end,
  }
end

return graphs
