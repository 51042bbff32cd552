-- Places in the source program, and the functions that hold them.

local nodes = require "scev.debug_info.nodes"

local scopes = {}

---@class scev.debug_info.Place
---@field file string
---@field directory? string that a relative `file` is in
---@field line integer
---@field column integer 0 where it is not known

---@class scev.debug_info.Origin
---@field name string such as "smooth"
---@field qualified string such as "geo::smooth"
---@field full string the same with the arguments of templates
---@field source? scev.debug_info.Place
---@field artificial boolean whether the compiler made it up

---@class scev.debug_info.Frame: scev.debug_info.Place
---@field name? string of the function that holds the line
---@field qualified? string
---@field library boolean whether the file belongs to the system or the toolchain

local LIBRARY_PATHS = {
  "^/rustc/",
  "^/rust/deps/",
  "/lib/rustlib/",
  "/%.cargo/registry/",
  "^/usr/include/",
  "^/usr/local/include/",
  "^/usr/lib",
  "/include/c%+%+/",
  "/lib/clang/",
  "/lib/gcc/",
  "%.sdk/usr/include/",
}

local NAMED_SCOPES = { DINamespace = true, DIModule = true, DICompositeType = true }

---@param node scev.debug_info.Node? one with a `line`
---@param holder scev.debug_info.Node? the one with its `file`
---@return scev.debug_info.Place?
function scopes.place(node, holder)
  local line, file = nodes.number(node, "line"), nodes.child(holder, "file")
  if not line or line < 1 then
    return nil
  end
  return {
    file = nodes.text(file, "filename") or "",
    directory = nodes.text(file, "directory"),
    line = line,
    column = nodes.number(node, "column") or 0,
  }
end

---@param name string
---@return string
local function without_arguments(name)
  return name:find "^operator%f[^%w_]" and name or name:match "^([^<]+)<.*>$" or name
end

--- A name behind those of the namespaces and classes around it.
---@param node scev.debug_info.Node
---@return string qualified
---@return string full with the arguments of templates
function scopes.qualified(node)
  local plain, full = {}, {}
  local chain = nodes.chain(node, "scope")
  for i = #chain, 1, -1 do
    local scope = chain[i]
    local name = nodes.text(scope, "name")
    local is_member = i > 1 and scope.NAME == "DISubprogram" and NAMED_SCOPES[chain[i - 1].NAME]
    -- Nobody writes an inline namespace, or the {impl#0} of Rust.
    local is_written = name and scope.exportSymbols ~= "true" and not name:find "^{impl#"
    if name and is_written and (i == 1 or is_member or NAMED_SCOPES[scope.NAME]) then
      plain[#plain + 1], full[#full + 1] = without_arguments(name), name
    end
  end
  return table.concat(plain, "::"), table.concat(full, "::")
end

--- The function around a scope.
---@type fun(scope: scev.debug_info.Node?): scev.debug_info.Origin?
scopes.origin = nodes.remembered(function(scope)
  for _, node in ipairs(nodes.chain(scope, "scope")) do
    if node.NAME == "DISubprogram" then
      local name = nodes.text(node, "name")
      if not name then
        return nil
      end
      local qualified, full = scopes.qualified(node)
      return {
        name = without_arguments(name),
        qualified = qualified,
        full = full,
        source = scopes.place(node, node),
        artificial = nodes.has_flag(node, "DIFlagArtificial"),
      }
    end
  end
end)

---@param path string
---@return boolean
local function is_library_path(path)
  for _, pattern in ipairs(LIBRARY_PATHS) do
    if path:find(pattern) then
      return true
    end
  end
  return false
end

---@type table<string, boolean>
local library_paths = {}

---@param place scev.debug_info.Place
---@return boolean
function scopes.is_library(place)
  local is_relative = place.directory and not place.file:find "^/"
  local path = is_relative and place.directory .. "/" .. place.file or place.file
  if library_paths[path] == nil then
    library_paths[path] = is_library_path(path)
  end
  return library_paths[path]
end

--- A location, and each call through which it was inlined. Those without a line are left out.
---@param location scev.debug_info.Node?
---@return scev.debug_info.Frame[]
function scopes.frames(location)
  local frames = {}
  for _, node in ipairs(nodes.chain(location, "inlinedAt")) do
    local scope = nodes.child(node, "scope")
    local frame = scopes.place(node, scope) --[[@as scev.debug_info.Frame?]]
    if frame then
      local origin = scopes.origin(scope)
      frame.name, frame.qualified = origin and origin.name, origin and origin.qualified
      frame.library = scopes.is_library(frame)
      frames[#frames + 1] = frame
    end
  end
  return frames
end

return scopes
