-- scev notebook

local console = require "scev.cli.console"
local shell = require "scev.shell"

---The first Python that has ipykernel. A system's own is often not the first on PATH.
---@param chosen string?
---@param prefix string? which may be an environment with a Python of its own
---@return string?
local function find_python(chosen, prefix)
  local candidates = { "python3", "/usr/bin/python3", "python" }
  if prefix then
    table.insert(candidates, 1, prefix .. "/bin/python3")
  end
  local probe = "import importlib.util as u, sys; sys.exit(not u.find_spec('ipykernel'))"
  for _, python in ipairs(chosen and { chosen } or candidates) do
    if shell.run(shell.command { python, "-c", probe }) then
      return python
    end
  end
end

---A command for Lua 5.4 with these modules, which works from any folder.
---@return string[]
local function lua_command()
  local here, first = assert(shell.run "pwd"):match "[^\n]*", -1
  local function absolute(path)
    return path:find "^/" and path or here .. "/" .. path
  end
  local function settled(templates)
    return (
      templates:gsub("[^;]+", function(template)
        return template:find "^%./%?" and template or absolute(template)
      end)
    )
  end
  while arg[first - 1] do
    first = first - 1
  end
  local lua = (shell.run "command -v lua5.4" or arg[first]):match "[^\n]*"
  lua = lua:find "/" and absolute(lua) or lua
  local paths = "package.path, package.cpath = %q, %q"
  return { lua, "-e", paths:format(settled(package.path), settled(package.cpath)) }
end

---@type scev.cli.Command
return {
  configure = function(parser)
    parser
      :option("--prefix", "Install under PREFIX/share/jupyter, and not for this user.")
      :argname "PREFIX"
    parser:option("--python", "The Python to use. It needs ipykernel."):argname "PROGRAM"
  end,
  run = function(arguments)
    local python = find_python(arguments.python, arguments.prefix)
    if not python then
      console.complain "scev: found no Python with ipykernel (Debian: python3-ipykernel)"
      return console.FAILED
    end
    local template = package.path:gsub("%.lua%f[;\0]", ".py")
    local script = assert(package.searchpath("scev.interactive.kernel", template))
    local install = shell.command { python, script, "install", arguments.prefix or "" }
    local folder, errors = shell.run(install .. " " .. shell.command(lua_command()))
    if not folder then
      console.complain("scev: cannot install the kernel: " .. errors)
      return console.FAILED
    end
    console.write('Installed the kernel "Lua 5.4 (scev)" in ', folder)
  end,
}
