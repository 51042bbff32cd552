-- Runs other programs through the POSIX shell.
local shell = {}

---A command line in which every word stays text.
---@param words string[]
---@return string
function shell.command(words)
  local quoted = {}
  for index, word in ipairs(words) do
    quoted[index] = "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  return table.concat(quoted, " ")
end

---The words of a command line, by the shell's rules for quotes and backslashes. Nothing is
---expanded.
---@param line string
---@return string[]? words nil if a quote is not closed
function shell.split(line)
  local lpeg = require "lpeg"
  local P, S, Cs = lpeg.P, lpeg.S, lpeg.Cs
  local space = S " \t\r\n"
  local single = P "'" / "" * (1 - P "'") ^ 0 * (P "'" / "")
  local double = P '"' / "" * (P "\\" / "" * S '"\\$`' + (1 - P '"')) ^ 0 * (P '"' / "")
  local word = Cs((single + double + P "\\" / "" * 1 + (1 - space - S "'\"")) ^ 1)
  return (lpeg.Ct((space + word) ^ 0) * -1):match(line)
end

---A file that is removed when this is closed, also by an error or Ctrl-C.
---@param contents? string
---@return { path: string }
function shell.temporary(contents)
  local temporary = setmetatable({ path = os.tmpname() }, {
    __close = function(self)
      os.remove(self.path)
    end,
  })
  local file <close> = assert(io.open(temporary.path, "wb"))
  assert(file:write(contents or ""))
  assert(file:flush())
  return temporary
end

---@param command string
---@return string? output nil if it failed
---@return string errors what it wrote to standard error
function shell.run(command)
  local errors <close> = shell.temporary()
  local pipe = assert(io.popen(("{ %s; } 2>%s"):format(command, shell.command { errors.path })))
  local output = pipe:read "a"
  local succeeded = pipe:close()
  local file <close> = assert(io.open(errors.path))
  return succeeded and output or nil, (file:read("a"):gsub("\n$", ""))
end

return shell
