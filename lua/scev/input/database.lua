-- A compile_commands.json: which files a project has, and how each is compiled.

local flags = require "scev.input.flags"
local input = require "scev.input"
local lfs = require "lfs"
local paths = require "scev.input.paths"

---@class (private) scev.input.Command
---@field language "c"|"c++"
---@field flags string[]

---@class (private) scev.input.Database
---@field path string
---@field files string[] those in C and C++, in order and each once
---@field problems string[] one message for each entry that could not be used
---@field commands table<string, scev.input.Command> by the identity of the file
local Database = {}
Database.__index = Database

local database = {}

---A file that is missing is known by its path.
---@param path string
---@return string
local function identity(path)
  return paths.identity(path) or path
end

---@param path string
---@return scev.input.Command?
function Database:find(path)
  return self.commands[identity(path)]
end

---@param entry table
---@return string[]? words
---@return string? message
local function words_of(entry)
  if type(entry.arguments) == "table" then
    for _, word in ipairs(entry.arguments) do
      if type(word) ~= "string" then
        return nil, 'its "arguments" are not all strings'
      end
    end
    return entry.arguments
  elseif type(entry.command) ~= "string" then
    return nil, 'it has neither "arguments" nor "command"'
  end
  return require("scev.shell").split(entry.command), 'a quote in its "command" is not closed'
end

---A driver such as g++ compiles even a `.c` file as C++. A launcher such as ccache may precede it.
---@param words string[]
---@return boolean
local function is_cpp_driver(words)
  local driver = (words[1] or ""):find "cache$" and words[2] or words[1] or ""
  return driver:find "%+%+[-%d.]*$" ~= nil
end

---@param entry any
---@return string? problem
function Database:add(entry)
  if type(entry) ~= "table" or type(entry.file) ~= "string" then
    return 'it has no "file"'
  end
  local directory = type(entry.directory) == "string" and entry.directory or "."
  local folder = paths.within(self.path:match "^(.*)/" or ".", directory)
  local words, problem = words_of(entry)
  if not words then
    return problem
  end
  local kept, language = flags.meaningful(words, folder)
  if not kept then
    return language
  end
  local path = paths.shortest(paths.within(folder, entry.file))
  language = language or input.language(path) and is_cpp_driver(words) and "c++" or nil
  language = language or input.language(path)
  if (language == "c" or language == "c++") and not self:find(path) then
    self.files[#self.files + 1] = path
    self.commands[identity(path)] = { language = language, flags = kept }
  end
end

---@param path string
---@param text string
---@param problem string cjson's, which counts bytes
---@return string
local function syntax_error(path, text, problem)
  local what, offset = problem:match "([^:]*) at character (%d+)$"
  local before = text:sub(1, (tonumber(offset) or 1) - 1)
  local line, column = select(2, before:gsub("\n", "")) + 1, #before:match "[^\n]*$" + 1
  what = (what or problem):gsub(" but found T_[%u_]+", ""):gsub("^%u", string.lower)
  return ("%s:%d:%d: this is not JSON: %s"):format(path, line, column, what)
end

---@param path string of the file, or of its folder
---@return scev.input.Database? database
---@return string? message
function database.read(path)
  if lfs.attributes(path, "mode") == "directory" then
    path = path:gsub("/$", "") .. "/compile_commands.json"
  end
  local file <close>, message = io.open(path, "rb")
  if not file then
    return nil, message
  end
  local text = (file:read "a" or ""):gsub("^\u{FEFF}", "")
  local decoded, entries = pcall(require("cjson").decode, text)
  if not decoded then
    return nil, syntax_error(path, text, entries)
  elseif not text:find "^%s*%[" then
    return nil, path .. ": a compilation database is a list of commands"
  end
  local self = setmetatable({ path = path, files = {}, problems = {}, commands = {} }, Database)
  for index, entry in ipairs(entries) do
    local problem = self:add(entry)
    self.problems[#self.problems + 1] = problem
      and ("%s: entry %d is left out: %s"):format(path, index, problem)
  end
  return self
end

return database
