-- The options of `scev.load`, checked and put into one form.

local arguments = require "scev.arguments"
local lists = require "scev.lists"

local options = {}

---@class (private) scev.input.Options
---@field flags? string[] for clang
---@field database? scev.input.Database
---@field database_error? string why the database could not be read
---@field cc? string

---@param name string
---@param value any
---@return string[]
local function strings(name, value)
  local list = type(value) == "string" and { value } or value or {}
  arguments.check(name, list, "table")
  for _, item in ipairs(list) do
    arguments.check(name, item, "string")
  end
  return list
end

---@param given scev.LoadOptions
---@return scev.input.Options
function options.check(given)
  arguments.options(
    given,
    "include",
    "define",
    "std: string",
    "cflags",
    "database: string",
    "cc: string"
  )
  local flags, cflags = { given.std and "-std=" .. given.std }, given.cflags
  for _, folder in ipairs(strings("include", given.include)) do
    flags[#flags + 1] = "-I" .. (folder == "" and "." or folder)
  end
  for _, macro in ipairs(strings("define", given.define)) do
    flags[#flags + 1] = "-D" .. (macro == "" and arguments.wrong("define", "it is empty") or macro)
  end
  if type(cflags) == "string" then
    cflags = require("scev.shell").split(cflags)
      or arguments.wrong("cflags", "a quote is not closed")
  end
  cflags = strings("cflags", cflags)
  local checked = { flags = lists.append(flags, cflags), cc = given.cc }
  if given.database then
    checked.database, checked.database_error = require("scev.input.database").read(given.database)
  end
  return checked
end

return options
