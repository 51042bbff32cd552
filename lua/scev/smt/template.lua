-- SMT-LIB text with gaps for terms, so that it is worked out once and written into many scripts.
local lists = require "scev.lists"

local template = {}

--- Text and the numbers of gaps, by turns.
---@alias (private) scev.smt.Template (string|integer)[]

---What stands for a term in the text of a template. Generated names have no `$`.
---@param number integer
---@return string
function template.gap(number)
  return "$" .. number .. "$"
end

---@param text string
---@return scev.smt.Template
function template.of(text)
  local parts = {}
  local from = 1 ---@type integer?
  while from do
    local to = text:find("$", from, true)
    local part = text:sub(from, to and to - 1)
    parts[#parts + 1] = #parts % 2 == 0 and part or math.tointeger(part)
    from = to and to + 1
  end
  return parts
end

---@param parts scev.smt.Template
---@param terms string[] by the number of the gap
---@return string
function template.fill(parts, terms)
  local filled = lists.copy(parts)
  for index = 2, #parts, 2 do
    filled[index] = terms[parts[index]]
  end
  return table.concat(filled)
end

return template
