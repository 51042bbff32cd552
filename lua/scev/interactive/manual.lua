-- Searches the glossary and the other pages of the manual, for help.
local annotations = require "scev.interactive.annotations"
local lfs = require "lfs"

local manual = {}

local MAX_SECTIONS = 6
-- A heading that has the word says more than this many mentions under it.
local HEADING_WEIGHT = 10

---@class (private) scev.interactive.Passage
---@field page string
---@field title string
---@field text string
---@field score integer?

---The pages lie among the installed modules, or at the top of a checkout.
---@return table<string, string> texts by file name
local function read_pages()
  local pages = {}
  for _, folder in ipairs { annotations.ROOT .. "/docs", annotations.ROOT .. "/../../docs" } do
    if not next(pages) and lfs.attributes(folder .. "/glossary.md") then
      for _, path in ipairs(annotations.files(folder, "%.md$")) do
        local file <close> = assert(io.open(folder .. path))
        pages[path:sub(2)] = file:read "a"
      end
    end
  end
  return pages
end

---How many words of a text start with the query, whatever their case and hyphens.
---@param text string
---@param query string
---@return integer
local function mentions(text, query)
  local function plain(words)
    return (words:lower():gsub("[%s-]+", " "))
  end
  local pattern = plain(query):gsub("%p", "%%%0")
  return query:find "^%w" and select(2, plain(text):gsub("%f[%w]" .. pattern, "")) or 0
end

---The entries of the glossary whose terms have the word.
---@param query string
---@return scev.interactive.Passage[]
function manual.definitions(query)
  local found = {}
  for paragraph in (read_pages()["glossary.md"] or ""):gsub("\n\n", "\0"):gmatch "[^\0]+" do
    local term, text = paragraph:match "^%*%*(.-)%.%*%* (.*)"
    if term and mentions(term, query) > 0 then
      table.insert(found, { title = term, text = text })
    end
  end
  return found
end

---The sections that say most about the word.
---@param query string
---@return scev.interactive.Passage[]
function manual.sections(query)
  local found = {}
  for page, text in pairs(read_pages()) do
    local marked = ("\n" .. text):gsub("\n```.-\n```", ""):gsub("\n#+ ", "\0")
    for title, body in marked:gmatch "\0([^\n]*)([^\0]*)" do
      local score = HEADING_WEIGHT * mentions(title, query) + mentions(body, query)
      if score > 0 and page ~= "glossary.md" then
        table.insert(found, { page = page, title = title, text = body, score = score })
      end
    end
  end
  table.sort(found, function(a, b)
    return a.score > b.score or a.score == b.score and a.page .. a.title < b.page .. b.title
  end)
  return table.move(found, 1, MAX_SECTIONS, 1, {})
end

return manual
