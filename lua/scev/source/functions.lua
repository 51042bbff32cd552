-- The names of functions as the source has them: from debug information, or else demangled.

local debug_info = require "scev.debug_info"

local functions = {}

---A name of the IR without its sigil, quotes and escapes.
---@param name string
---@return string
function functions.unquoted(name)
  local quoted = name:match '^[@%%]"(.*)"$'
  if not quoted then
    return (name:gsub("^[@%%]", ""))
  end
  return (
    quoted:gsub("\\(%x%x)", function(digits)
      return string.char(tonumber(digits, 16))
    end)
  )
end

---@param name string
---@return boolean
local function is_mangled(name)
  return name:find "^_[ZR][%w_$.]+$" ~= nil
end

---Without the arguments of templates, ABI tags and Rust's hash.
---@param name string
---@return string
local function shortened(name)
  local before, operator = name:match "^(.-)(%f[%w_]operator%f[^%w_].*)$"
  before = (before or name):gsub("%[abi:[%w_]+%]", ""):gsub("%[%x+%]", "")
  before =
    before:gsub("([%w_])%b<>", "%1"):gsub("::%b<>$", ""):gsub("::h" .. ("%x"):rep(16) .. "$", "")
  return before:gsub("__cxx11::", ""):gsub("%(anonymous namespace%)::", "")
    .. (operator or ""):gsub("(.) ?%b<>$", function(last)
      return last ~= "r" and last or nil
    end)
end

---@type table<scev.Module, table<string, string>>
local demangled = setmetatable({}, { __mode = "k" })

---All mangled names of a module's functions, by one run of c++filt.
---@param module scev.Module
---@return table<string, string>
local function demangle_all(module)
  local shell, names, plain = require "scev.shell", {}, {}
  local function add(name)
    name = functions.unquoted(name)
    names[#names + 1] = is_mangled(name) and name or nil
  end
  for _, f in ipairs(module:funcs()) do
    add(f.name)
  end
  local text = module:text()
  local _, last = text:find("\ndeclare ", 1, true)
  while last do
    add(text:match("^[^@\n]*(@[^(\n]*)", last) or "")
    _, last = text:find("\ndeclare ", last, true)
  end
  local list <close> = shell.temporary(table.concat(names, "\n") .. "\n")
  local lines = (shell.run("c++filt -p <" .. shell.command { list.path }) or ""):gmatch "[^\n]+"
  for _, name in ipairs(names) do
    plain[name] = lines()
  end
  return plain
end

---@param f scev.Function
---@param other? string the name in the IR of another function of its module
---@return string name such as "geo::smooth"
---@return string full the same with the arguments of templates
function functions.name(f, other)
  local origin = debug_info.origin(f, other)
  if origin then
    return origin.qualified, origin.full
  end
  local name = functions.unquoted(other or f.name)
  if not is_mangled(name) then
    return name, name
  end
  demangled[f.module] = demangled[f.module] or demangle_all(f.module)
  local full = demangled[f.module][name] or name
  return shortened(full), full
end

---Whether a name, which may leave out the namespaces and classes at its start, is a function's.
---@param f scev.Function
---@param wanted string
---@return boolean
function functions.is_named(f, wanted)
  for _, name in ipairs { functions.name(f) } do
    if name == wanted or name:sub(-#wanted - 2) == "::" .. wanted then
      return true
    end
  end
  return false
end

return functions
