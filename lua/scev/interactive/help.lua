-- help(x): what the annotations, the glossary and the manual say about a value or a word.
local annotations = require "scev.interactive.annotations"
local manual = require "scev.interactive.manual"

local help = {}

local OVERVIEW = [[
`scev` is the module, `ctx` a context for expressions, and `_` the last result.

  L = ctx:loop "L"
  i = ctx:rec { 0, 1, loop = L, type = "i32" }
  display((i * i):table())
  m = assert(scev.c "void f(int n) { for (int i = 0; i < n; i += 2); }")
  m:func("f"):loops()[1]:count():why()

help(scev), help(ctx) or help(i) lists what a value offers.
help(ctx.rec) or help "rec" describes one function or field.
help "trip count" searches the glossary and the manual.
display(x) shows a value in the middle of other code.]]

local WIDTH = 80

---@param entry scev.interactive.Entry
---@return string
local function member_text(entry)
  local name = (entry.is_method and ":" or ".") .. entry.name
  return entry.arguments and ("%s(%s)"):format(name, entry.arguments) or name .. ": " .. entry.type
end

---Adds words to a line, and goes on in new ones where it would get too long.
---@param lines string[]
---@param line string
---@param text string
---@param margin integer of the later lines
local function add_wrapped(lines, line, text, margin)
  for word in text:gmatch "%S+" do
    if #line + #word >= WIDTH then
      table.insert(lines, line)
      line = (" "):rep(margin)
    end
    line = line == "" and word or line .. " " .. word
  end
  table.insert(lines, (line:gsub("%s+$", "")))
end

---@param title string
---@param text string[]
---@return string[] lines
local function heading(title, text)
  local lines = { title }
  if #text > 0 then
    add_wrapped(
      lines,
      "",
      (table.concat(text, " "):gsub("%[([^]]*)%]%(([%w.#-]+%.md)[^)]*%)", "%1 (docs/%2)")),
      0
    )
  end
  return lines
end

---@param lines string[]
---@param rows string[][] each a label and its description
local function add_columns(lines, rows)
  local width = 0
  for _, row in ipairs(rows) do
    width = math.max(width, #row[1] <= WIDTH // 3 and #row[1] or 0)
  end
  for _, row in ipairs(rows) do
    add_wrapped(lines, "  " .. row[1] .. (" "):rep(width - #row[1]) .. " ", row[2], width + 3)
  end
end

---@param entry scev.interactive.Entry
---@return string
local function describe_entry(entry)
  local lines, rows = heading(entry.owner .. member_text(entry), entry.text), {}
  for _, each in ipairs(entry.tags) do
    if each.tag == "param" then
      local name, rest = each.text:match "^(%S+)%s*(.*)"
      local type, description = annotations.split_type(rest)
      table.insert(rows, { name .. ": " .. type, description })
    elseif each.tag == "return" then
      local type, description = annotations.split_type(each.text)
      table.insert(rows, { "returns " .. type, description })
    end
  end
  add_columns(lines, rows)
  return table.concat(lines, "\n")
end

---@param class scev.interactive.Class
---@return string
local function describe_class(class)
  local lines, rows = heading(class.name, class.text), {}
  for index, entry in ipairs(annotations.members(class)) do
    local text = table.concat(entry.text, " ")
    rows[index] = { member_text(entry), text:match "^(.-%.) " or text }
  end
  add_columns(lines, rows)
  return table.concat(lines, "\n")
end

---A function in C is found as a member of the module, or among the methods of a class.
---@param func function
---@return scev.interactive.Entry?
local function declaration_of(func)
  for name, class in pairs(annotations.index().classes) do
    local metatable = debug.getregistry()[name]
    local holder = name == "scev" and package.loaded.scev or metatable and metatable.methods
    for _, entry in ipairs(holder and annotations.members(class) or {}) do
      if rawequal(rawget(holder, entry.name), func) then
        return entry
      end
    end
  end
end

---Every class and member of that name, among those that the module exports.
---@param query string such as "rec", "Context" or "Context:rec"
---@return string?
local function search_names(query)
  local found, wanted = {}, "." .. query:gsub(":", "."):lower()
  local function matches(name)
    return ("." .. name):lower():sub(-#wanted) == wanted
  end
  for _, name in ipairs(annotations.public()) do
    local class = annotations.index().classes[name]
    found[#found + 1] = class and matches(name) and describe_class(class) or nil
    for _, entry in ipairs(class or {}) do
      found[#found + 1] = matches(name .. "." .. entry.name) and describe_entry(entry) or nil
    end
  end
  table.sort(found)
  return found[1] and table.concat(found, "\n\n")
end

---@param query string
---@return string?
local function search(query)
  local named = search_names(query)
  local parts = { named }
  for _, entry in ipairs(manual.definitions(query)) do
    table.insert(parts, table.concat(heading(entry.title, { entry.text }), "\n"))
  end
  -- One who names a function of the library wants no reading list.
  local sections = not named and manual.sections(query) or {}
  if sections[1] then
    local lines = { "In the manual:" }
    for _, section in ipairs(sections) do
      table.insert(lines, ("  docs/%s: %s"):format(section.page, section.title))
    end
    table.insert(parts, table.concat(lines, "\n"))
  end
  return parts[1] and table.concat(parts, "\n\n")
end

---@param subject any
---@return string? # nil if nothing is written about it
function help.find(subject)
  if type(subject) == "string" then
    return search(subject)
  elseif type(subject) == "function" then
    local entry = declaration_of(subject) or annotations.definition_of(subject)
    return entry and describe_entry(entry)
  end
  local class = annotations.class_of(subject)
  return class and describe_class(class)
end

---Help on what an expression would give.
---@param guess scev.interactive.Guess
---@return string?
function help.describe(guess)
  if guess.entry then
    return describe_entry(guess.entry)
  elseif guess.type then
    local class = annotations.index().classes[guess.type]
    return class and describe_class(class)
  end
  return type(guess.value) ~= "string" and help.find(guess.value) or nil
end

---@param ... any the subject, or nothing for an overview
---@return string
function help.about(...)
  if select("#", ...) == 0 then
    return OVERVIEW
  end
  local subject = ...
  local what = type(subject) == "string" and ("'%s'"):format(subject) or "this " .. type(subject)
  return help.find(subject) or ("scev has no help on %s."):format(what)
end

return help
