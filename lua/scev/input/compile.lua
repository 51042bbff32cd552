-- Compiles a C or C++ file to IR in which the loops are as they were written.

local input = require "scev.input"
local lists = require "scev.lists"
local llvm = require "scev.input.llvm"
local shell = require "scev.shell"

-- These passes put variables into registers and leave the loops alone. C++ needs inlining too, or
-- every iterator would be an opaque call. simplifycfg would merge a `break` into the loop's test.
local PASSES = {
  c = "lower-expect,sroa",
  ["c++"] = "function(lower-expect),cgscc(inline,function(sroa,early-cse)),"
    .. "function(loop-mssa(licm))",
}

-- They follow the user's options, and so override an -O0 or a -g0 there.
local FLAGS = "-O1 -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers"
  .. " -fno-discard-value-names -g -fstandalone-debug -w -c -emit-llvm"

---A path that no tool takes for an option or a response file.
---@param path string
---@return string
local function as_operand(path)
  return path:find "^[-@]" and "./" .. path or path
end

---@param path string
---@param command scev.input.Command
---@param flags string[]
---@param tools scev.input.Toolchain
---@return string? ir
---@return string? message
local function with_clang(path, command, flags, tools)
  local bitcode <close> = shell.temporary()
  -- The database's paths start from its folder, and the user's from the current one.
  local words = { tools.clang }
  lists.append(words, command.flags)
  lists.append(words, flags)
  local files = { "-x", command.language, as_operand(path), "-o", bitcode.path }
  local clang = ("%s %s %s"):format(shell.command(words), FLAGS, shell.command(files))
  local opt = shell.command { tools.opt, "-S", "-passes=" .. PASSES[command.language] }
  -- Given as an operand, the temporary file's name would stand in the IR.
  local ir, errors = shell.run(("%s && %s <%s"):format(clang, opt, shell.command { bitcode.path }))
  if ir then
    return ir
  end
  local hint = errors:find "file not found"
      and "\nName the folders of headers with -I, or a compile_commands.json with -p."
    or ""
  return nil, ("%s: %s could not compile it:\n%s%s"):format(path, tools.clang, errors, hint)
end

---@param path string
---@param flags string[]
---@return string? ir
---@return string? message
local function with_built_in(path, flags)
  local options = { include = {}, define = {} }
  for index, flag in ipairs(flags) do
    local letter, value = flag:match "^%-([ID])(.*)"
    if letter then
      local list = letter == "I" and options.include or options.define
      list[#list + 1] = value == "" and flags[index + 1] or value
    elseif flag:find "^%-[fmU]" or flag:find "^%-%-?target" or flag:find "^%-include" then
      return nil, ("%s: the built-in front end cannot follow %s; use clang"):format(path, flag)
    end
  end
  local file <close> = assert(io.open(path, "rb"))
  local ir, message = require("scev.c").compile(file:read "a", path, options)
  return ir,
    message
      and message .. "\nThe built-in front end was used. With clang and opt, all of C is read."
end

---@param path string
---@param command scev.input.Command? from the database
---@param options scev.input.Options
---@return string? ir
---@return string? message
return function(path, command, options)
  if options.database_error then
    return nil, options.database_error
  elseif options.database and not command then
    return nil, ("%s: it has no command in %s"):format(path, options.database.path)
  end
  command = command or { language = input.language(path), flags = {} }
  local flags, tools, message = options.flags or {}, nil, nil
  if options.cc ~= "builtin" then
    tools, message = llvm.toolchain(options.cc)
  end
  if tools then
    return with_clang(path, command, flags, tools)
  elseif message or command.language ~= "c" then
    return nil, ("%s: %s"):format(path, message or "reading C++ needs clang and opt on PATH")
  end
  local all = lists.copy(command.flags)
  return with_built_in(path, lists.append(all, flags))
end
