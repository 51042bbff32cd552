-- Checks that each of the named C files includes only what its layer may.

local MAY_INCLUDE = {
  base = "base",
  num = "base num",
  expr = "base num expr",
  solve = "base num expr solve",
  ir = "base num ir",
  memory = "base num ir memory",
  analysis = "base num expr solve ir memory analysis",
  gvn = "base num ir memory gvn",
  expand = "base num expr solve ir expand",
  report = "base num expr solve ir memory analysis report",
  check = "base num expr solve ir memory analysis gvn expand check",
  sets = "base num sets",
  bind = "base num expr solve ir memory analysis gvn expand report check sets bind",
}

-- The layers that may include a header from outside. The binding hands GMP's rationals to Lua.
local OWNERS =
  { ["lua.h"] = "bind", ["lauxlib.h"] = "bind", ["lualib.h"] = "bind", ["gmp.h"] = "num bind" }

---@param list string
---@param word string
---@return boolean
local function has_word(list, word)
  return list:find("%f[%a]" .. word .. "%f[%A]") ~= nil
end

---@param layer string
---@param header string
---@return boolean
local function may_include(layer, header)
  local owners, folder = OWNERS[header:match "[^/]*$"], header:match "^([^/]+)/"
  if owners then
    return has_word(owners, layer)
  elseif MAY_INCLUDE[folder] then
    return has_word(MAY_INCLUDE[layer], folder)
  end
  return not header:find("..", 1, true)
end

local clean = true
for _, path in ipairs(arg) do
  local layer, number = path:match "^csrc/([^/]+)/", 0
  assert(MAY_INCLUDE[layer], path .. " is in no known layer")
  for line in io.lines(path) do
    number = number + 1
    local header = line:match '^%s*#%s*include%s*["<](.-)[">]'
    if header and not may_include(layer, header) then
      print(("%s:%d: the layer %s may not include %s"):format(path, number, layer, header))
      clean = false
    end
  end
end
os.exit(clean)
