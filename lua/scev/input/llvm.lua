-- Finds LLVM's tools on PATH, and runs them.

local shell = require "scev.shell"

local llvm = {}

local LIST_TOOL = [[IFS=:; for folder in $PATH; do for path in "$folder"/%s "$folder"/%s-[0-9]*; do
  if [ -x "$path" ]; then echo "${path##*/}"; fi; done; done]]

---@type table<string, string[]>
local installed = {}

---The names under which a tool is on PATH, newest first: "clang-22", "clang" if that is 14, and so
---on.
---@param tool string
---@return string[]
local function versions_of(tool)
  if installed[tool] then
    return installed[tool]
  end
  local names, version = {}, {}
  for name in (shell.run(LIST_TOOL:format(tool, tool)) or ""):gmatch "[^\n]+" do
    if not version[name] then
      version[name] = name == tool and 0 or tonumber(name:sub(#tool + 1):match "^-([%d.]+)$" or "")
      names[#names + 1] = version[name] and name
    end
  end
  if version[tool] and #names > 1 then
    -- The plain name wins a tie.
    local major = (shell.run(tool .. " --version") or ""):match "version (%d+)"
    version[tool] = (tonumber(major) or 0) + 0.99
  end
  table.sort(names, function(a, b)
    return version[a] > version[b]
  end)
  installed[tool] = names
  return names
end

---@param program string
---@return boolean
local function exists(program)
  return shell.run("command -v " .. shell.command { program }) ~= nil
end

---The opt of the same release: beside the compiler, and with the same suffix.
---@param clang string
---@return string?
local function opt_beside(clang)
  local folder, name = clang:match "^(.-)([^/]*)$"
  local opt = "opt" .. (name:match "%-%d[%d.]*$" or "")
  return exists(folder .. opt) and folder .. opt or nil
end

---@class (private) scev.input.Toolchain
---@field clang string
---@field opt string

---@type table<string, scev.input.Toolchain|false>
local toolchains = {}

---The chosen clang, or the newest that has its opt.
---@param chosen string?
---@return scev.input.Toolchain? toolchain
---@return string? message if one was chosen
function llvm.toolchain(chosen)
  if chosen and not toolchains[chosen] then
    if not exists(chosen) then
      return nil, ("the compiler %s was not found"):format(chosen)
    end
    local opt = opt_beside(chosen) or versions_of("opt")[1]
    if not opt then
      return nil, ("%s needs opt, which is neither beside it nor on PATH"):format(chosen)
    end
    toolchains[chosen] = { clang = chosen, opt = opt }
  elseif not chosen and toolchains[""] == nil then
    toolchains[""] = false
    for _, clang in ipairs(versions_of "clang") do
      local opt = not toolchains[""] and opt_beside(clang)
      toolchains[""] = toolchains[""] or opt and { clang = clang, opt = opt } or false
    end
  end
  return toolchains[chosen or ""] or nil
end

---An llvm-dis cannot read the bitcode of a later release, so the newest is tried first.
---@param bitcode string
---@return string? ir
---@return string? message
function llvm.disassemble(bitcode)
  local file <close> = shell.temporary(bitcode)
  local message
  for _, name in ipairs(versions_of "llvm-dis") do
    local ir, errors = shell.run(("%s <%s"):format(name, shell.command { file.path }))
    if ir then
      return ir
    end
    message = message or errors
  end
  return nil, message or "reading bitcode needs llvm-dis on PATH"
end

return llvm
