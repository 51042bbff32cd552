-- Turns C, C++ and bitcode files into IR text, through clang's tools where those are on PATH.
local shell = require "scev.shell"

local foreign = {}

local LIST_TOOL = [[IFS=:; for folder in $PATH; do for path in "$folder"/%s "$folder"/%s-[0-9]*; do
  if [ -x "$path" ]; then echo "${path##*/}"; fi; done; done]]

---The suffixes with which a tool is installed: "" first, then "-22", "-21" and so on.
---@param tool string
---@return string[]
local function suffixes_of(tool)
  local suffixes, rank = {}, {}
  for name in (shell.run(LIST_TOOL:format(tool, tool)) or ""):gmatch "[^\n]+" do
    local suffix = name:sub(#tool + 1)
    if not rank[suffix] then
      rank[suffix] = suffix == "" and math.huge or tonumber(suffix:match "^-([%d.]+)$" or "")
      suffixes[#suffixes + 1] = rank[suffix] and suffix
    end
  end
  table.sort(suffixes, function(a, b)
    return rank[a] > rank[b]
  end)
  return suffixes
end

---The suffix of a clang and an opt that belong together.
---@return string?
local function compiler_suffix()
  local has_opt = {}
  for _, suffix in ipairs(suffixes_of "opt") do
    has_opt[suffix] = true
  end
  for _, suffix in ipairs(suffixes_of "clang") do
    if has_opt[suffix] then
      return suffix
    end
  end
end

---A path that no tool takes for an option or a response file.
---@param path string
---@return string
local function as_operand(path)
  return path:find "^[-@]" and "./" .. path or path
end

-- These passes put variables into registers and leave the loops as they were written. C++ needs
-- inlining too, or every iterator would be an opaque call.
local PASSES = {
  c = "sroa",
  ["c++"] = "cgscc(inline,function(sroa,early-cse,simplifycfg)),function(loop-mssa(licm))",
}
local FLAGS = "-O1 -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers"
  .. " -fno-discard-value-names -gline-tables-only -w -c -emit-llvm"

---@param path string
---@param language "c"|"c++"
---@param suffix string
---@return string? ir, string? message
local function compile(path, language, suffix)
  local temporary <close> = shell.temporary()
  local bitcode = temporary.path
  local clang = shell.command { "clang" .. suffix, "-x", language, as_operand(path), "-o", bitcode }
  local opt = shell.command { "opt" .. suffix, "-S", "-passes=" .. PASSES[language] }
  -- Given as an operand, the temporary file's name would stand in the IR.
  local ir, errors =
    shell.run(("%s %s && %s <%s"):format(clang, FLAGS, opt, shell.command { bitcode }))
  return ir,
    not ir and ("%s: clang%s could not compile it:\n%s"):format(path, suffix, errors) or nil
end

---@type table<string, fun(path: string, contents: string): string?, string?>
local by_extension = {}

function by_extension.c(path, contents)
  local suffix = compiler_suffix()
  if suffix then
    return compile(path, "c", suffix)
  end
  return require("scev.c").compile(contents, path)
end

function by_extension.cpp(path)
  local suffix = compiler_suffix()
  if suffix then
    return compile(path, "c++", suffix)
  end
  return nil, path .. ": reading C++ needs clang and opt on PATH"
end
by_extension.cc, by_extension.cxx = by_extension.cpp, by_extension.cpp

-- An llvm-dis cannot read the bitcode of a later version, so each one gets a try.
function by_extension.bc(path)
  local message = "reading bitcode needs llvm-dis on PATH"
  for _, suffix in ipairs(suffixes_of "llvm-dis") do
    local ir, errors =
      shell.run(shell.command { "llvm-dis" .. suffix, as_operand(path), "-o", "-" })
    if ir then
      return ir
    end
    message = errors
  end
  return nil, path .. ": " .. message
end

---What gives the IR for a file, by its extension; nil for a file that is taken to be IR already.
---@param path string
---@return (fun(path: string, contents: string): string?, string?)?
function foreign.translator(path)
  return by_extension[path:match "%.(%a+)$"]
end

return foreign
