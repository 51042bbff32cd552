-- Turns a file into a module: LLVM IR as it is, bitcode through llvm-dis, and C or C++ through a
-- compiler.

local core = require "scev.core"

local input = {}

-- stylua: ignore
local LANGUAGES = {
  c = "c", i = "c",
  cpp = "c++", cc = "c++", cxx = "c++", cp = "c++", ["c++"] = "c++", ii = "c++",
}

-- The first bytes of bitcode, and of the wrapper that Apple's tools put around it.
local BITCODE = { ["BC\xC0\xDE"] = true, ["\xDE\xC0\x17\x0B"] = true }
local MAGIC_SIZE = 4

---@param path string
---@return string
local function extension(path)
  return path:match "%.([%a+]+)$" or ""
end

---The language of a source file. As for compilers, `.C` is C++, and otherwise case is ignored.
---@param path string
---@return "c"|"c++"|nil
function input.language(path)
  return extension(path) == "C" and "c++" or LANGUAGES[extension(path):lower()]
end

---Whether a file's name says that its IR is made from it, so that the IR's lines are not its own.
---@param path string
---@return boolean
function input.is_translated(path)
  return input.language(path) ~= nil or extension(path):lower() == "bc"
end

---Reads textual IR or bitcode from a string.
---@param bytes string
---@param name string
---@return scev.Module? module
---@return string? message
function input.read(bytes, name)
  if not BITCODE[bytes:sub(1, MAGIC_SIZE)] and extension(name):lower() ~= "bc" then
    return core.read(bytes, name)
  end
  local ir, message = require("scev.input.llvm").disassemble(bytes)
  if not ir then
    return nil, name .. ": " .. message
  end
  return core.read(ir, name)
end

---Reads IR that was made from source code, which explanations then speak of.
---@param ir string
---@param name string
---@param text? string the source, where it is in no file
---@return scev.Module? module
---@return string? message
function input.read_compiled(ir, name, text)
  local module, message = core.read(ir, name)
  if not module then
    return nil, message
  end
  require("scev.source.compiled")[module] = text or true
  return module
end

---@param path string
---@param options scev.input.Options
---@return scev.Module? module
---@return string? message
function input.load(path, options)
  local file <close>, message = io.open(path, "rb")
  if not file then
    return nil, message
  end
  local size = file:seek "end"
  file:seek "set"
  -- A folder opens, and has a size, but cannot be read.
  local magic, problem = file:read(MAGIC_SIZE)
  if problem then
    return nil, ("%s: %s"):format(path, problem)
  end
  local command = options.database and options.database:find(path)
  if command or input.language(path) then
    local ir, errors = require "scev.input.compile"(path, command, options)
    if not ir then
      return nil, errors
    end
    return input.read_compiled(ir, path)
  elseif not size or BITCODE[magic] or input.is_translated(path) then
    return input.read((magic or "") .. file:read "a", path)
  end
  file:seek "set"
  return core.read_file(file, path, size)
end

return input
