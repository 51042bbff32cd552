-- An index of the LuaCATS annotations in the library's own files, for help.
local lfs = require "lfs"

local annotations = {}

---A function, method or field.
---@class scev.interactive.Entry
---@field name string
---@field owner string the class or table that it belongs to
---@field original string? the function of `scev.core` that it is
---@field is_method boolean?
---@field arguments string? as written between the parentheses
---@field type string? of a field
---@field text string[] the description
---@field tags { tag: string, text: string }[]

---@class scev.interactive.Class: { [integer]: scev.interactive.Entry }
---@field name string
---@field text string[]
---@field parents string[] the classes whose members it has too

---@class scev.interactive.Index
---@field classes table<string, scev.interactive.Class>
---@field aliases table<string, { type: string, text: string[] }>
---@field defined_at table<string, scev.interactive.Entry> by "file:line", within the library

local ROOT = debug.getinfo(1, "S").source:match "^@(.*)/interactive/[^/]*$"
annotations.ROOT = ROOT

---The files in a folder and below it whose names match, in order, as "/a/b.lua".
---@param root string
---@param pattern string
---@return string[]
function annotations.files(root, pattern)
  local files, folders = {}, { "" }
  for _, folder in ipairs(folders) do
    for name in lfs.dir(root .. folder) do
      local path = folder .. "/" .. name
      if name:find(pattern) then
        table.insert(files, path)
      elseif not name:find "^%." and lfs.attributes(root .. path, "mode") == "directory" then
        table.insert(folders, path)
      end
    end
  end
  table.sort(files)
  return files
end

---Splits "TYPE description". The type keeps spaces in brackets or quotes, and after `:` or `,`.
---@param text string
---@return string type, string description
function annotations.split_type(text)
  local masked = text
  for _, brackets in ipairs { '%b""', "%b()", "%b{}", "%b<>", "[:,] ", " ?| ?" } do
    masked = masked:gsub(brackets, function(part)
      return ("_"):rep(#part)
    end)
  end
  local length = #masked:match "^%S*"
  return text:sub(1, length), (text:sub(length + 1):gsub("^%s*#?%s*", ""))
end

---@param index scev.interactive.Index
---@param name string
---@return scev.interactive.Class
local function class_named(index, name)
  index.classes[name] = index.classes[name] or { name = name, text = {}, parents = {} }
  return index.classes[name]
end

---Records the classes in one block of comments, with their fields.
---@param index scev.interactive.Index
---@param block { text: string[], tags: { tag: string, text: string }[] }
---@return string? name of the last class
local function add_classes(index, block)
  local class
  for _, each in ipairs(block.tags) do
    if each.tag == "class" then
      class = class_named(index, each.text:gsub("^%b()%s*", ""):match "^[%w_.]*")
      class.text = #class.text > 0 and class.text or block.text
      for parent in (each.text:match ":([%w_., ]*)$" or ""):gmatch "[%w_.]+" do
        table.insert(class.parents, parent)
      end
    elseif each.tag == "alias" and each.text:find "^%a" then
      local name, type = each.text:match "^(%S+)%s*(.*)"
      index.aliases[name] = { type = type, text = block.text }
    elseif each.tag == "field" and class then
      local name, optional, rest = each.text:match "^(%a[%w_]*)(%??)%s+(.*)"
      if name and name ~= "private" and name ~= "package" then
        local type, description = annotations.split_type(rest)
        local entry = { name = name, owner = class.name, type = type .. optional, tags = {} }
        entry.text = { description }
        table.insert(class, entry)
      end
    end
  end
  return class and class.name
end

---The function that a line defines, or passes on from C.
---@param line string
---@param block { text: string[], tags: { tag: string, text: string }[] } the comments above it
---@return scev.interactive.Entry?
local function entry_of(line, block)
  local owner, separator, name, arguments = line:match "^function ([%w_]+)([.:])([%w_]+)%(([^)]*)"
  local original
  if not owner then
    owner, name, original = line:match "^([%w_]+)%.([%w_]+) = core%.([%w_]+)$"
  end
  return owner
    and {
      name = name,
      owner = owner,
      is_method = separator == ":",
      arguments = arguments or "...",
      original = original,
      text = block.text,
      tags = block.tags,
    }
end

---@param index scev.interactive.Index
---@param file string relative to the library's folder
local function read_file(index, file)
  local class_of, block, number = {}, { text = {}, tags = {} }, 0
  for line in io.lines(ROOT .. file) do
    number = number + 1
    local tag, text = line:match "^%-%-%-@(%a+)%s*(.*)"
    if tag then
      table.insert(block.tags, { tag = tag, text = text })
    elseif line:find "^%-%-%-" then
      table.insert(block.text, (line:gsub("^%-%-%- ?", "")))
    else
      class_of[line:match "^local ([%w_]+)" or ""] = add_classes(index, block)
      local entry = entry_of(line, block)
      index.defined_at[file .. ":" .. number] = entry
      if entry and class_of[entry.owner] and entry.name:find "^%a" then
        entry.owner = class_of[entry.owner]
        table.insert(class_named(index, entry.owner), entry)
      end
      block = { text = {}, tags = {} }
    end
  end
  add_classes(index, block)
end

---Gives `scev.read = core.read` and its like the declaration of the function in C.
---@param index scev.interactive.Index
local function follow_originals(index)
  for _, entry in ipairs(index.classes.scev) do
    for _, declared in ipairs(index.classes["scev.core"]) do
      if declared.name == entry.original then
        entry.arguments, entry.tags = declared.arguments, declared.tags
        entry.text = #entry.text > 0 and entry.text or declared.text
      end
    end
  end
end

---@type scev.interactive.Index?
local cached

---@return scev.interactive.Index
function annotations.index()
  if not cached then
    local index = { classes = {}, aliases = {}, defined_at = {} }
    for _, file in ipairs(annotations.files(ROOT, "^[^.].*%.lua$")) do
      read_file(index, file)
    end
    follow_originals(index)
    cached = index
  end
  return cached
end

---A class's own entries, and then those that it inherits.
---@param class scev.interactive.Class
---@return scev.interactive.Entry[]
function annotations.members(class)
  local members, seen = {}, {}
  local function add(each)
    for _, entry in ipairs(each) do
      members[#members + 1] = not seen[entry.name] and entry or nil
      seen[entry.name] = true
    end
    for _, parent in ipairs(each.parents or {}) do
      add(annotations.index().classes[parent] or {})
    end
  end
  add(class)
  return members
end

local FIRST =
  "scev Context View Expr Loop Count PredicatedLoop Module Function Queries Analysis smt"

---The interface: the classes and aliases that the two modules lead to, the main ones first.
---@return string[] names
function annotations.public()
  local index, names, listed = annotations.index(), {}, { ["scev.core"] = true }
  local function reach(text)
    for name in text:gmatch "scev[%w_.]*" do
      if not listed[name] and (index.classes[name] or index.aliases[name]) then
        listed[name], names[#names + 1] = true, name
      end
    end
  end
  reach(FIRST:gsub(" ", " scev."))
  for _, name in ipairs(names) do
    local class = index.classes[name]
    reach(class and table.concat(class.parents, " ") or index.aliases[name].type)
    for _, entry in ipairs(class or {}) do
      reach(entry.type or "")
      for _, each in ipairs(entry.tags) do
        reach(each.text)
      end
    end
  end
  return names
end

---The class of a module, or of a value whose metatable has the class's name in `__name`.
---@param value any
---@return scev.interactive.Class?
function annotations.class_of(value)
  if value == nil then
    return nil
  end
  local name = value == package.loaded.scev and "scev"
    or value == package.loaded["scev.smt"] and "scev.smt"
    or rawget(debug.getmetatable(value) or {}, "__name")
  return name and annotations.index().classes[name]
end

---The entry above the definition of a function that is written in Lua.
---@param func function
---@return scev.interactive.Entry?
function annotations.definition_of(func)
  local info = debug.getinfo(func, "S")
  return annotations.index().defined_at[info.source:sub(#ROOT + 2) .. ":" .. info.linedefined]
end

return annotations
