-- A helper for busted. It saves each small function with a loop that a spec reads, as a module of
-- its own in the folder $SCEV_SEEDS. The specs aim at every rule, so their mutants come near all.

local Code = require "spec.mutants.code"
local scev = require "scev"
require "spec.mutants.terms"

local LONGEST, NARROWEST = 1600, 4

local read, seen, saved = scev.read, {}, 0

-- The integer types keep their order, and become so narrow that a few inputs try most values.
local function narrowed(text)
  local widths, narrow = {}, {}
  for digits in text:gmatch "%f[%w]i(%d+)%f[%W]" do
    if not narrow[digits] and digits ~= "1" then
      narrow[digits], widths[#widths + 1] = true, tonumber(digits)
    end
  end
  table.sort(widths)
  for index, width in ipairs(widths) do
    narrow[tostring(width)] = NARROWEST + 2 * (index - 1)
  end
  return (
    text:gsub("%f[%w]i(%d+)%f[%W]", function(digits)
      return "i" .. (narrow[digits] or digits)
    end)
  )
end

local function with_plain_names(text)
  text = text:gsub("%%(%d+)%f[^%w._]", "%%v%1"):gsub("\n(%d+):", "\nv%1:")
  return (text:gsub("\n *ret [^\n]*", "\n  ret void"))
end

local function save(text)
  local readable, code = pcall(Code.read, text)
  text = readable and code and code:text()
  if text and not seen[text] and read(text) then
    seen[text], saved = true, saved + 1
    local path = ("%s/%d.ll"):format(os.getenv "SCEV_SEEDS", saved)
    local file <close> = assert(io.open(path, "w"))
    file:write(text)
  end
end

local function harvest(text, f)
  local own = f:text()
  local first, last = text:find(own, 1, true)
  local rest = first and text:sub(1, first - 1) .. text:sub(last + 1) or ""
  rest = #rest < LONGEST / 2 and rest:gsub("@f%(", "@other(") or ""
  own = with_plain_names(own):gsub("^.-@[%w._]+%(", "define void @f(", 1)
  if #own < LONGEST and own:find " = phi " then
    save(narrowed(own .. "\n" .. rest))
    save(own:find " load " and own .. "\n" .. rest or "") -- memory needs whole bytes
  end
end

function scev.read(...)
  local module, message = read(...)
  if module and #... < 20 * LONGEST then
    local hook, copy <close> = scev.read, read(...)
    scev.read = read
    for _, f in ipairs(copy:funcs()) do
      harvest(..., f)
    end
    scev.read = hook
  end
  return module, message
end
