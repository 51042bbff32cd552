-- What each tab of the playground shows. An answer has `html`, and most have the same as `text`.
-- An empty list is left out, since it would be written as an object.
local frame = require "scev.cli.frame"
local markup = require("scev.render.styles").markup
local plot = require "web.plot"
local source = require "scev.source"

---@type table<string, fun(module: scev.Module, request: table): table>
local views = { plot = plot }

---@type table<string, scev.cli.Description>
local descriptions = {}

---How a command describes one function, as it would tell the frame of the command line.
---@param name string
---@return scev.cli.Description
local function description_of(name)
  if not descriptions[name] then
    ---@diagnostic disable-next-line: duplicate-set-field
    frame.run = function(_, description)
      descriptions[name] = description
      return 0
    end
    require("scev.cli").main { name, "input" }
  end
  return descriptions[name]
end

---@param module scev.Module
---@param all boolean? otherwise only those with a loop
---@return scev.Analysis[]
local function analyses_of(module, all)
  local analyses = {}
  for _, f in ipairs(module:funcs()) do
    analyses[#analyses + 1] = (all or f:loops()[1]) and f:analysis() or nil
  end
  return analyses
end

---For each line of the editor that is in a loop, the line of the innermost one.
---@param analyses scev.Analysis[]
---@param is_c boolean
---@return table<string, integer>
local function loop_lines(analyses, is_c)
  local lines, depths = {}, {}
  for _, analysis in ipairs(analyses) do
    for _, value in ipairs(analysis.func:values()) do
      local loop = value.loop and analysis:find_loop(value.loop)
      local line = loop and (is_c and value.source or value).line
      if loop and line and loop.depth > (depths[line] or 0) then
        lines[tostring(line)], depths[line] = (is_c and loop.source or loop).line, loop.depth
      end
    end
  end
  return lines
end

for _, name in ipairs { "summary", "why", "cost", "deps", "lint" } do
  views[name] = function(module, request)
    local description = description_of(name)
    local analyses, texts, pieces = analyses_of(module, description.all_functions), {}, {}
    for _, analysis in ipairs(analyses) do
      local figure = description.text(analysis)
      if type(figure) == "table" then
        table.insert(texts, figure:text())
        table.insert(pieces, figure:html())
      elseif type(figure) == "string" and figure ~= "" then
        table.insert(texts, (figure:gsub("\n$", "")))
        for row in figure:gmatch "[^\n]+" do
          table.insert(pieces, ('<div class="row">%s</div>'):format(markup(row)))
        end
      end
    end
    return {
      text = table.concat(texts, description.rows and "\n" or "\n\n"),
      html = table.concat(pieces),
      loops = loop_lines(analyses, request.language == "c"),
    }
  end
end

function views.graph(module)
  local pieces = {}
  for index, f in ipairs(module:funcs()) do
    local drawn, figure = pcall(f.graph, f, { graphviz = false })
    pieces[index] = ("<h2>%s</h2>%s"):format(
      markup(source.function_name(f)),
      drawn and figure:html() or ("<p>%s</p>"):format(markup(tostring(figure)))
    )
  end
  return { html = table.concat(pieces) }
end

---The IR without its debug info. Each row has the line of C that it comes from.
function views.ir(module)
  local pieces = {}
  for _, f in ipairs(module:funcs()) do
    local rows = { markup((f:text():match("[^\n]*"):gsub(" !dbg !%d+", ""))) }
    for _, block in ipairs(f:blocks()) do
      table.insert(rows, ("<b>%s:</b>"):format(markup(block.name:sub(2))))
      for _, instruction in ipairs(block.instructions) do
        local text = instruction.text:gsub(", ![%w.]+ !%d+", ""):gsub("%s+", " "):match "^ ?(.*)"
        local line = instruction.source and instruction.source.line or 0
        table.insert(rows, ('<span data-line="%d">  %s</span>'):format(line, markup(text)))
      end
    end
    table.insert(pieces, ("<pre>%s\n}</pre>"):format(table.concat(rows, "\n")))
  end
  return { html = table.concat(pieces) }
end

---The findings, for the editor to underline.
function views.marks(module, request)
  local marks = {}
  for _, f in ipairs(module:funcs()) do
    for _, finding in ipairs(f:findings()) do
      local place = request.language == "c" and finding.source or finding.instruction
      table.insert(marks, { line = place.line, text = finding.text })
    end
  end
  return { marks = marks[1] and marks }
end

return views
