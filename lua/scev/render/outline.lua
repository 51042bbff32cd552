-- A tree of sentences, each with notes under it: the shape of explanations and summaries.

local core = require "scev.core"
local new_figure = require "scev.render.figure"
local phrase = require "scev.render.phrase"
local styles = require "scev.render.styles"

local columns, wrapped = core.text.columns, core.text.wrapped

---@class (private) scev.render.Note
---@field label scev.render.Phrase
---@field line scev.render.Phrase
---@field remark? scev.render.Phrase a third column
---@field about? fun(): scev.Instruction whose lines a page may light
---@field bare? boolean whether it is formulas more than words, so that names need no `%`

--- Its children are its list part.
---@class (private) scev.render.Node
---@field [integer] scev.render.Node
---@field line scev.render.Phrase
---@field bare? boolean
---@field rule? string
---@field notes? scev.render.Note[]
---@field about? scev.Loop
---@field folded? boolean whether a page hides its children at first

-- Deeper levels are not indented further, so the text grows no faster than the tree.
local MAX_INDENT = 16
-- However deep a line starts, it gets this many columns.
local MIN_COLUMNS = 36
local MAX_LABEL, MAX_COLUMN = 16, 36
local HARD_SPACE = "\0"
local LABEL, BARE, WITH_SIGILS =
  { bare = true }, { bare = true, unbroken = true }, { unbroken = true }

---The width of a column that holds a text too, unless that is longer than the limit.
---@param width integer
---@param text string
---@param limit integer
---@return integer
local function widened(width, text, limit)
  local length = columns(text)
  return length > width and length <= limit and length or width
end

---@param text string
---@param width integer
---@param space string
---@return string spaces that fill the column after the text, and one more
local function padding(text, width, space)
  local missing = width - columns(text)
  return missing > 0 and space:rep(missing + 1) or space
end

---@param note scev.render.Note
---@return scev.render.Phrase
local function whole_line(note)
  return note.remark and phrase.of("{1}, {2}", note.line, note.remark) or note.line
end

---@param root scev.render.Node
---@param style scev.render.Style
---@param width integer
---@return string
local function as_text(root, style, width)
  local lines = {}
  local function written(line, bare)
    return phrase.write(line, style, bare and BARE or WITH_SIGILS)
  end
  local function room_after(margin)
    return math.max(width - columns(margin), MIN_COLUMNS)
  end
  local function write_notes(notes, margin)
    local labels, texts, widest, widest_text = {}, {}, 0, 0
    for index, note in ipairs(notes) do
      labels[index] = phrase.write(note.label, style, LABEL)
      texts[index] = written(note.line, note.bare)
      widest = widened(widest, labels[index], MAX_LABEL)
      widest_text = note.remark and widened(widest_text, texts[index], MAX_COLUMN) or widest_text
    end
    local later = margin .. (" "):rep(widest + 2)
    local room = room_after(later)
    for index, note in ipairs(notes) do
      local text, label = texts[index], labels[index]
      if note.remark then
        text = text
          .. padding(text, widest_text, HARD_SPACE)
          .. " "
          .. written(note.remark, note.bare)
      end
      lines[#lines + 1] =
        wrapped(text, margin .. label .. padding(label, widest, " ") .. " ", later, room)
    end
  end
  local function visit(node, first, later, depth)
    local rule = node.rule and " " .. style.mark("faint", "[" .. node.rule .. "]") or ""
    lines[#lines + 1] =
      wrapped(written(node.line, node.bare) .. rule, first, later, room_after(later))
    if node.notes and node.notes[1] then
      write_notes(node.notes, later .. (#node > 0 and "│ " or "  "))
    end
    for index, child in ipairs(node) do
      local deeper = depth >= MAX_INDENT and "" or index < #node and "│  " or "   "
      visit(child, later .. (index < #node and "├─ " or "└─ "), later .. deeper, depth + 1)
    end
  end
  visit(root, "", "", 0)
  return table.concat(lines, "\n")
end

-- Jupyter and GitHub strip the styles from stored outputs, so the tags alone must make a tree.
local HTML = {
  rule = ' <small style="opacity:.6;white-space:nowrap">[%s]</small>',
  note = '<div%s style="display:table-row"><span style="display:table-cell;white-space:nowrap">'
    .. '%s&emsp;</span><span style="display:table-cell">%s</span></div>',
  notes = '<div style="display:table;padding-left:1.2em">%s</div>',
  child = '<li%s style="margin:.3em 0;list-style:%s">%s</li>',
  children = '<ul style="margin:0 0 0 .3em;padding-left:1.2em;'
    .. 'border-left:1px solid #8886">%s</ul>',
  branch = '<details%s><summary style="display:list-item;cursor:pointer">%s</summary>%s</details>',
}

---@param about? scev.Loop|scev.Instruction
---@return string attributes
local function lines_of(about)
  local format = ' data-line="%d" data-ir-line="%d"'
  return about and format:format(about.source and about.source.line or 0, about.line or 0) or ""
end

---@param node scev.render.Node
---@return string
local function as_html(node)
  local function written(line)
    return phrase.write(line, styles.html)
  end
  local notes, children = {}, {}
  for index, note in ipairs(node.notes or {}) do
    notes[index] = HTML.note:format(
      lines_of(note.about and note.about()),
      written(note.label),
      written(whole_line(note))
    )
  end
  for index, child in ipairs(node) do
    children[index] = HTML.child:format(
      lines_of(child.about),
      #child > 0 and "none" or "disc inside",
      as_html(child)
    )
  end
  local line = written(node.line) .. (node.rule and HTML.rule:format(node.rule) or "")
  local body = #notes > 0 and HTML.notes:format(table.concat(notes, "\n")) or ""
  if #node == 0 then
    return line .. body
  end
  body = body .. HTML.children:format(table.concat(children, "\n"))
  return HTML.branch:format(node.folded and "" or " open", line, body)
end

---LaTeX's lists nest only four deep, so each line is a paragraph with a margin.
---@param root scev.render.Node
---@return string
local function as_latex(root)
  local lines = {}
  local function add(depth, line)
    lines[#lines + 1] = ("{\\leftskip=%dem\\noindent %s\\par}"):format(
      math.min(depth, MAX_INDENT),
      phrase.write(line, styles.latex)
    )
  end
  local function visit(node, depth)
    add(depth, node.rule and phrase.of("{1} [{2}]", node.line, node.rule) or node.line)
    for _, note in ipairs(node.notes or {}) do
      add(depth + 1, phrase.of("{1}: {2}", note.label, whole_line(note)))
    end
    for _, child in ipairs(node) do
      visit(child, depth + 1)
    end
  end
  visit(root, 0)
  return table.concat(lines, "\n")
end

---@param node scev.render.Node
---@return scev.FigureNode
local function as_tree(node)
  local function plain(line)
    return phrase.write(line, styles.plain)
  end
  local tree = { text = plain(node.line), rule = node.rule, notes = {}, children = {} }
  for index, note in ipairs(node.notes or {}) do
    tree.notes[index] = { label = plain(note.label), text = plain(whole_line(note)) }
  end
  for index, child in ipairs(node) do
    tree.children[index] = as_tree(child)
  end
  return tree
end

---@param root scev.render.Node
---@return scev.Figure
return function(root)
  local forms = {}
  for name, write in pairs { text = as_text, html = as_html, latex = as_latex, tree = as_tree } do
    forms[name] = function(...)
      return write(root, ...)
    end
  end
  return new_figure(forms)
end
