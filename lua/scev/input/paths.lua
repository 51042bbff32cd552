-- Paths as people want to read them.

local paths = {}

---@param path string
---@return boolean
function paths.exists(path)
  local file <close> = io.open(path)
  return file ~= nil
end

---@param folder string
---@param path string relative to it, or absolute
---@return string
function paths.within(folder, path)
  return path:find "^/" and path or folder .. "/" .. path
end

---Without "." and without "folder/..".
---@param path string
---@return string
function paths.normal(path)
  local parts = {}
  for part in path:gmatch "[^/]+" do
    if part == ".." and #parts > 0 and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return (path:match "^/" or "") .. table.concat(parts, "/")
end

---A path from the current folder if the file is under that, and otherwise as it is. Behind a
---symbolic link ".." leads elsewhere, so the short form is taken only if it can be opened.
---@param path string
---@return string
function paths.shortest(path)
  local here, short = paths.normal(os.getenv "PWD" or "") .. "/", paths.normal(path)
  short = #here > 1 and short:sub(1, #here) == here and short:sub(#here + 1) or short
  return paths.exists(short) and short or path
end

return paths
