-- Running programs and making files, for specs.

local lfs = require "lfs"

local shell = {}

shell.root = lfs.currentdir()
shell.build = shell.root .. "/" .. (os.getenv "SCEV_BUILD" or "build")

function shell.quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

function shell.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

function shell.write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

-- The sorted paths of a folder's files whose names match a pattern; none if there is no folder.
function shell.list(folder, pattern)
  local paths = {}
  if lfs.attributes(folder) then
    for name in lfs.dir(folder) do
      paths[#paths + 1] = name:find(pattern) and folder .. "/" .. name or nil
    end
  end
  table.sort(paths)
  return paths
end

-- Commands find this checkout's `scev`, as a program and as a module, from any directory.
local ENVIRONMENT = ('export PATH=%s:"$PATH" LUA_PATH_5_4=%s LUA_CPATH_5_4=%s'):format(
  shell.quote(shell.root .. "/bin"),
  shell.quote(shell.root .. "/lua/?.lua;" .. shell.root .. "/lua/?/init.lua;;"),
  shell.quote(shell.build .. "/?.so;;")
)

-- Runs a command with `input` on standard input, and returns { status, stdout, stderr }.
function shell.run(command, input)
  local stdin, stderr = shell.write(os.tmpname(), input or ""), os.tmpname()
  local pipe = assert(io.popen(("%s; (%s\n) <%s 2>%s"):format(ENVIRONMENT, command, stdin, stderr)))
  local result = { stdout = pipe:read "a" }
  local _, ending, code = pipe:close()
  result.status = ending == "signal" and 128 + code or code
  result.stderr = shell.read(stderr)
  os.remove(stdin)
  os.remove(stderr)
  return result
end

-- The standard output of a command that must succeed.
function shell.output(command, input)
  local result = shell.run(command, input)
  if result.status ~= 0 then
    error(("%s: status %d\n%s%s"):format(command, result.status, result.stdout, result.stderr), 2)
  end
  return result.stdout
end

function shell.has(program)
  return shell.run("command -v " .. shell.quote(program)).status == 0
end

-- A new folder, with its `path`, that is removed when closed: `local folder <close> = ...`.
function shell.folder()
  local path = shell.output("mktemp -d"):match "[^\n]+"
  local function remove()
    shell.output("rm -rf " .. shell.quote(path))
  end
  return setmetatable({ path = path, remove = remove }, { __close = remove })
end

return shell
