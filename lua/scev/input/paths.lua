-- Paths as people want to read them.

-- Loading LuaFileSystem sets a global, which is not ours to leave in the host.
local hosts_own = rawget(_G, "lfs")
local lfs = require "lfs"
rawset(_G, "lfs", hosts_own)

local paths = {}

---A text that all paths to one file share; nil if there is no such file.
---@param path string
---@return string?
function paths.identity(path)
  local attributes = lfs.attributes(path)
  return attributes and attributes.dev .. ":" .. attributes.ino
end

---@param path string
---@return boolean
function paths.exists(path)
  return lfs.attributes(path, "mode") ~= nil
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
---symbolic link ".." leads elsewhere, and `PWD` may be out of date, so the short form is taken only
---if it names the same file.
---@param path string
---@return string
function paths.shortest(path)
  local here, short = paths.normal(os.getenv "PWD" or "") .. "/", paths.normal(path)
  local file = paths.identity(path) or paths.identity(short)
  if #here > 1 and short:sub(1, #here) == here then
    short = short:sub(#here + 1)
  end
  return file and paths.identity(short) == file and short or path
end

return paths
