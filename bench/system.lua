-- Commands and files, for the benchmark and the comparison with opt.

local shell = require "scev.shell"

local system = {}

---Where compiled inputs, programs and saved answers go.
system.folder = (os.getenv "SCEV_BUILD" or "build") .. "/bench"

---A shell command that runs these words as they are. A list among them stands for its items.
---@param words (string|number|string[])[]
---@return string
function system.command(words)
  local quoted = {}
  for index, word in ipairs(words) do
    quoted[index] = type(word) == "table" and system.command(word)
      or shell.command { tostring(word) }
  end
  return table.concat(quoted, " ")
end

---@param command string
---@return string output
---@return boolean succeeded
function system.run(command)
  local pipe = assert(io.popen(command))
  return pipe:read "a", pipe:close() == true
end

---@param path string
---@param text string
---@return string path
function system.write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

---The named files, and the `.ll` files under the named folders.
---@param places string[]
---@return string[]
function system.ir_files(places)
  local files = {}
  for _, place in ipairs(places) do
    local find = system.command { "find", "-H", place, "-type", "f" }
    local found = system.run(
      find .. [[ \( -name '*.ll' -o -samefile ]] .. system.command { place } .. [[ \) | sort]]
    )
    assert(found ~= "", "no IR in " .. place)
    for path in found:gmatch "[^\n]+" do
      files[#files + 1] = path
    end
  end
  return files
end

---Prints rows in aligned columns: the first to the left, and the others to the right.
---@param rows (string|number)[][]
function system.print_table(rows)
  local widths = {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      widths[column] = math.max(widths[column] or 0, #tostring(cell))
    end
  end
  for _, row in ipairs(rows) do
    local cells = {}
    for column, cell in ipairs(row) do
      local padding = (" "):rep(widths[column] - #tostring(cell))
      cells[column] = column == 1 and cell .. padding or padding .. cell
    end
    print(table.concat(cells, "   "))
  end
end

return system
