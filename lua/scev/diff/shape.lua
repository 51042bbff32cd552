-- Printed expressions, reduced to what stays the same when commutative operands are reordered.

local shape = {}

---@class (private) scev.diff.Shape
---@field shape string equal for expressions that differ only in flags and operand order
---@field flags table<string, true> for each flag, its name with the shape of its node

local COMMUTATIVE = { "+", "*", "smax", "smin", "umax", "umin" }
local IMPLIED = { nuw = "nw", nsw = "nw", nw = "nw" }

-- A bracketed part is replaced by a short name, so that each level reads only its own text.
local names, name_count = {}, 0

---@param text string
---@return string
local function name_of(text)
  if not names[text] then
    name_count = name_count + 1
    names[text] = "#" .. name_count
  end
  return names[text]
end

---@param text string what stands between two brackets
---@return string
local function sorted(text)
  for _, operator in ipairs(COMMUTATIVE) do
    local separator = " " .. operator .. " "
    if text:find(separator, 1, true) then
      local operands = {}
      for operand in (text .. separator):gmatch("(.-)" .. separator:gsub("%p", "%%%0")) do
        operands[#operands + 1] = operand
      end
      table.sort(operands)
      return table.concat(operands, separator)
    end
  end
  return text
end

---Reads the flags that follow a node, and the loop that follows a recurrence.
---@param text string
---@param position integer
---@return string[] flags
---@return string loop
---@return integer position
local function read_suffixes(text, position)
  local flags, loop = {}, ""
  while true do
    local word, after = text:match("^<([^<>]*)>()", position)
    if not word then
      return flags, loop, position
    elseif IMPLIED[word] then
      flags[#flags + 1] = word
    else
      loop = word
    end
    position = after
  end
end

---@param text string
---@return scev.diff.Shape
function shape.read(text)
  text = text:gsub('"[^"]*"', name_of)
  local open, flags, position = { {} }, {}, 1
  while true do
    local before, bracket, after = text:match("^([^(){}]*)(.?)()", position)
    table.insert(open[#open], before)
    position = after
    if bracket == "" then
      return { shape = #open == 1 and table.concat(open[1]) or text, flags = flags }
    elseif bracket == "(" or bracket == "{" then
      open[#open + 1] = {}
    elseif #open == 1 then
      return { shape = text, flags = {} }
    else
      local own_flags, loop
      own_flags, loop, position = read_suffixes(text, position)
      local node = name_of(sorted(table.concat(table.remove(open))) .. bracket .. loop)
      table.insert(open[#open], node)
      for _, flag in ipairs(own_flags) do
        flags[flag .. node], flags[IMPLIED[flag] .. node] = true, true
      end
    end
  end
end

---Shapes that are read after this cannot be compared with earlier ones.
function shape.forget()
  names, name_count = {}, 0
end

return shape
