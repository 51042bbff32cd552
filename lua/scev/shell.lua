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

---@param command string
---@return string? output nil if it failed
---@return string errors what it wrote to standard error
function shell.run(command)
  local path = os.tmpname()
  local pipe = assert(io.popen(("{ %s; } 2>%s"):format(command, shell.command { path })))
  local output = pipe:read "a"
  local succeeded = pipe:close()
  local file <close> = assert(io.open(path))
  os.remove(path)
  return succeeded and output or nil, (file:read("a"):gsub("\n$", ""))
end

return shell
