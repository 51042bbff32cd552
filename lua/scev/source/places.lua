-- Where loops, functions and instructions are in the source, and what is written there.

local compiled = require "scev.source.compiled"
local core = require "scev.core"
local debug_info = require "scev.debug_info"
local paths = require "scev.input.paths"

local places = {}

--- A function, or an analysis of it, which may be known only as the context of an expression.
---@alias (private) scev.source.Owner scev.Context|scev.Analysis|scev.Function
---@alias (private) scev.source.Thing scev.Loop|scev.Function|scev.Instruction

-- A longer line is not worth quoting whole.
local MAX_QUOTED = 100
-- Debug information may name any file, so no more than this is read of one.
local MAX_SOURCE_BYTES = 16 * 1024 * 1024

---@param owner scev.source.Owner
---@return scev.Function
local function function_of(owner)
  return owner.func or owner --[[@as scev.Function]]
end

---@type table<scev.Loop, scev.debug_info.Frame[]>
local chains = setmetatable({}, { __mode = "k" })

---The place of a loop or an instruction, and then that of each call through which it was inlined.
---@param thing scev.Loop|scev.Instruction
---@param owner? scev.source.Owner of an instruction
---@return scev.debug_info.Frame[]
function places.chain(thing, owner)
  if core.type(thing) == "scev.Loop" then
    chains[thing] = chains[thing]
      or thing.source and debug_info.frames(function_of(thing.context), thing)
      or {}
    return chains[thing]
  elseif owner and thing.source and not thing.added then
    return debug_info.frames(function_of(owner), thing)
  end
  return { thing.source }
end

---@param self scev.Loop
---@return scev.SourceFrame[]
function places.source_chain(self)
  require("scev.arguments").check("self", self, "scev.Loop")
  local chain = {}
  for index, frame in ipairs(places.chain(self)) do
    chain[index] = {
      file = frame.file,
      directory = frame.directory,
      line = frame.line,
      column = frame.column,
      name = frame.qualified,
      library = frame.library,
    }
  end
  return chain
end

---The user's line: the innermost one outside the system's headers and Rust's libraries.
---@param thing scev.source.Thing
---@param owner? scev.source.Owner of an instruction; without it, its innermost line
---@return scev.debug_info.Place|scev.debug_info.Frame|nil
function places.place(thing, owner)
  if core.type(thing) == "scev.Function" then
    local origin = debug_info.origin(thing --[[@as scev.Function]])
    return origin and origin.source
  end
  local chain = places.chain(thing --[[@as scev.Loop]], owner)
  for _, frame in ipairs(chain) do
    if not frame.library then
      return frame
    end
  end
  return chain[#chain]
end

---@type table<string, string>
local short_paths = {}

---A path that opens the file from the current folder.
---@param place scev.debug_info.Place
---@return string
function places.path(place)
  local is_relative = place.directory and not place.file:find "^/"
  local path = is_relative and place.directory .. "/" .. place.file or place.file
  -- Where the file is not here, the compiler's own spelling says the most.
  short_paths[path] = short_paths[path] or paths.exists(path) and paths.shortest(path) or place.file
  return short_paths[path]
end

---@param thing scev.source.Thing
---@param owner? scev.source.Owner
---@return string file
---@return integer line
local function in_ir(thing, owner)
  if core.type(thing) == "scev.Function" then
    return thing.module.name, core.line_in_ir(thing --[[@as scev.Function]])
  end
  owner = owner or thing.context
  return owner and function_of(owner).module.name or "", thing.line or 0
end

---"smooth.cpp:4". Without debug information, it is the line of the IR.
---@param thing scev.source.Thing
---@param owner? scev.source.Owner of an instruction
---@param whole? boolean whether the file has its path, as editors want it
---@return string
function places.where(thing, owner, whole)
  local place = places.place(thing, owner)
  local file, line
  if place then
    file, line = whole and places.path(place) or place.file, place.line
  else
    file, line = in_ir(thing, owner)
  end
  file = whole and file or file:match "[^/]*$"
  return file == "" and "line " .. line or file .. ":" .. line
end

---"line 7", or "line 7 of grid.h" where that is not the file of the function.
---@param owner scev.source.Owner
---@param thing scev.Loop|scev.Instruction
---@return string
function places.line(owner, thing)
  local place, home = places.place(thing, owner), places.place(function_of(owner))
  if not place then
    return ("line %d of the IR"):format(thing.line)
  end
  local name = place.file:match "[^/]*$"
  local is_home = home and home.file:match "[^/]*$" == name
  return "line " .. place.line .. (is_home and "" or " of " .. name)
end

---Whether a path ends with the given folders and name.
---@param path string
---@param ending string
---@return boolean
local function ends_with(path, ending)
  path, ending = paths.normal(path), paths.normal(ending):gsub("^[./]*%./", "")
  return ending == "" or path == ending or path:sub(-#ending - 1) == "/" .. ending
end

---Whether a loop is at a line, or was inlined there.
---@param loop scev.Loop
---@param file string the end of a path; if empty, any file
---@param line integer
---@return boolean
function places.is_at(loop, file, line)
  for _, frame in ipairs(places.chain(loop)) do
    local whole = frame.file:find "^/" and frame.file
      or (frame.directory or ".") .. "/" .. frame.file
    if frame.line == line and ends_with(whole, file) then
      return true
    end
  end
  local name, own_line = in_ir(loop)
  return own_line == line
    and file ~= ""
    and ends_with(name, file)
    and not require("scev.input").is_translated(name)
end

---@param path string
---@return string empty if it is no regular file
local function contents(path)
  local file <close> = io.open(path, "rb")
  local size = file and file:seek "end" or 0
  return file and size > 0 and file:seek "set" and file:read(math.min(size, MAX_SOURCE_BYTES)) or ""
end

---@type table<string|scev.Module, string[]>
local known_lines = setmetatable({}, { __mode = "kv" })

---@param place scev.debug_info.Place
---@param module scev.Module?
---@return string[]
local function lines_of(place, module)
  local text = module and place.file == module.name and compiled[module]
  local key = type(text) == "string" and module or places.path(place)
  local lines = known_lines[key]
  if not lines then
    local bytes = type(text) == "string" and text or contents(key --[[@as string]])
    lines = {}
    for line in bytes:gsub("^\u{FEFF}", ""):gmatch "([^\n]*)\n?" do
      lines[#lines + 1] = line
    end
    known_lines[key] = lines
  end
  return lines
end

---The line of the source at a place, without its margins; nil if the file is not there.
---@param place scev.debug_info.Place?
---@param module? scev.Module which may have been compiled from a string
---@return string?
function places.quote(place, module)
  local line = place and lines_of(place, module)[place.line]
  line = line and line:gsub("%s+", " "):match "^ ?(.-) ?$"
  if not line or line == "" then
    return nil
  end
  local beyond = (utf8.len(line) or 0) > MAX_QUOTED and utf8.offset(line, MAX_QUOTED)
  return beyond and line:sub(1, beyond - 1) .. "..." or line
end

return places
