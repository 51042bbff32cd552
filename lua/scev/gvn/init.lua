-- The methods `f:gvn()` and `module:gvn()`.
local core = require "scev.core"

local gvn = {}

local OPTIONS = { evolution = "boolean", check = "boolean", effort = "integer" }
local MOST_EFFORT = 1000000

---@param options any
---@return scev.GvnOptions
local function checked(options)
  local function refuse(message, ...)
    error(("bad argument #1 to 'gvn' (%s)"):format(message:format(...)), 5)
  end
  if options ~= nil and type(options) ~= "table" then
    refuse("table expected, got %s", type(options))
  end
  local copy = {}
  for key, value in pairs(options or {}) do
    local kind = math.type(value) or type(value)
    if not OPTIONS[key] then
      refuse("unknown option '%s'", key)
    elseif kind ~= OPTIONS[key] then
      refuse("option '%s': %s expected, got %s", key, OPTIONS[key], kind)
    elseif key == "effort" and (value < 0 or value > MOST_EFFORT) then
      refuse("option 'effort' must be from 0 to %d", MOST_EFFORT)
    end
    copy[key] = value
  end
  return copy
end

---@param func scev.Function
---@param options scev.GvnOptions
---@return string[][]
local function groups_of(func, options)
  return options.evolution and require("scev.gvn.evolution").groups(func) or {}
end

---@param func scev.Function
---@param options? scev.GvnOptions
---@return scev.Numbering
function gvn.number(func, options)
  options = checked(options)
  local found = core.gvn_number(func, options, groups_of(func, options))
  return require("scev.gvn.numbering").new(func, found)
end

---@param module scev.Module
---@param options? scev.GvnOptions
---@return string text
---@return scev.GvnCounts[] counts
function gvn.rewrite(module, options)
  options = checked(options)
  local groups = {}
  for index, func in ipairs(options.evolution and module:funcs() or {}) do
    groups[index] = groups_of(func, options)
  end
  return core.gvn_rewrite(module, options, groups)
end

return gvn
