-- Reads the dumps that LLVM's passes write: one part at a time, or the last state of the program.

local core = require "scev.core"
local lists = require "scev.lists"

local dump = { split = require "scev.dump.split" }

local ONLY_A_LOOP = "%s:%d:1: this dump shows a loop without its function; "
  .. "write it again with -print-module-scope or -print-loop-func-scope"
local NO_IR = "%s:1:1: this dump holds no IR that can be read; "
  .. "write it again with -print-after-all -print-module-scope"

--- The target, and only those types that the part leads to: a module of C++ has thousands.
---@param part scev.dump.Part
---@return string[]
local function borrowed_lines(part)
  local context = part.context or { target = {}, types = {} }
  local lines, seen = lists.copy(context.target), {}
  local function borrow_for(text)
    for _, pattern in ipairs { '%%"[^"]*"', "%%[%w._$-]+" } do
      for name in text:gmatch(pattern) do
        lines[#lines + 1], seen[name] = not seen[name] and context.types[name] or nil, true
      end
    end
  end
  borrow_for(next(context.types) and part.text or "")
  for _, line in ipairs(lines) do
    borrow_for(line)
  end
  return lines
end

--- Reads one part. Lines in a message are the dump's; those of the module count from the part.
---@param part scev.dump.Part
---@param name string
---@return scev.Module? module
---@return string? message
function dump.read(part, name)
  if part.scope == "loop" then
    return nil, ONLY_A_LOOP:format(name, part.line)
  end
  local lines = borrowed_lines(part)
  local text = table.concat(lines, "\n") .. (lines[1] and "\n" or "") .. part.text
  local module, message = core.read_part(text, name, "", part.scope ~= "module")
  if module or not message then
    return module
  end
  local line, rest = message:match("^:(%d+)(.*)", #name + 1)
  return nil, ("%s:%d%s"):format(name, part.line + line - #lines, rest)
end

--- The definitions in a part, each with the comment that lists its attributes.
---@param part scev.dump.Part
---@param definitions table<string, scev.dump.Span> by name; those found replace earlier ones
local function find_definitions(part, definitions)
  local text, position = "\n" .. part.text, 1
  while true do
    local first, after, head = text:find("\ndefine ([^\n]*)", position)
    if not first then
      return
    end
    local _, last = text:find("\n}", after, true)
    local comment = text:sub(position, first):match "()\n; Function Attrs:[^\n]*\n$"
    definitions[head:match '@"[^"]*"' or head:match "@[^(]*" or head] = {
      first = part.first + (comment and position + comment - 1 or first) - 1,
      last = part.first + (last or #text) - 2,
    }
    position = last or #text
  end
end

--- The text with all but some spans blanked out, so that each line keeps its number.
---@param text string
---@param spans scev.dump.Span[] in any order
---@return string
local function keep_only(text, spans)
  table.sort(spans, function(a, b)
    return a.first < b.first
  end)
  local pieces, done = {}, 0
  for _, span in ipairs(spans) do
    pieces[#pieces + 1] = text:sub(done + 1, span.first - 1):gsub("[^\n]+", "")
    pieces[#pieces + 1], done = text:sub(span.first, span.last), span.last
  end
  return table.concat(pieces) .. (text:byte(done) == 10 and "" or "\n")
end

--- The latest definition of each function, from the last whole module on.
---@param parts scev.dump.Part[]
---@param last integer
---@return scev.dump.Span[]
local function latest_definitions(parts, last)
  local first, definitions = last, {}
  while first > 1 and parts[first].scope ~= "module" do
    first = first - 1
  end
  for i = first, last do
    find_definitions(parts[i], definitions)
  end
  local context = parts[last].context and parts[last].context.spans or {}
  local spans = lists.copy(context)
  for _, span in pairs(definitions) do
    spans[#spans + 1] = span
  end
  return spans
end

--- A module with a banner in one of its comments is no dump.
---@param text string
---@param parts scev.dump.Part[]
---@param banners integer
---@return boolean
local function is_dump(text, parts, banners)
  local before = "\n" .. text:sub(1, parts[1] and parts[1].first or #text)
  return banners > 1 or banners == 1 and not before:find("\ndefine ", 1, true)
end

--- What `scev.read` gives for a dump. It returns nothing for any other text.
---@param text string
---@param name string
---@return scev.Module? module
---@return string? message
function dump.read_last(text, name)
  text = text:find("\n", 1, true) and text or text:gsub("\r", "\n")
  local parts, banners = dump.split(text)
  if not is_dump(text, parts, banners) then
    return
  end
  local last = #parts
  while last > 0 and parts[last].scope == "loop" do
    last = last - 1
  end
  if last == 0 then
    return nil, parts[1] and ONLY_A_LOOP:format(name, parts[1].line) or NO_IR:format(name)
  end
  local part = parts[last]
  local note = ("of the %d parts of this dump, only the latest IR is read (%s %s, line %d)"):format(
    #parts,
    part.when,
    part.pass,
    part.line
  )
  local spans = part.scope == "module"
      and { { first = part.first, last = part.first + #part.text - 1 } }
    or latest_definitions(parts, last)
  return core.read_part(
    keep_only(text, spans),
    name,
    #parts > 1 and note or "",
    part.scope ~= "module"
  )
end

return dump
