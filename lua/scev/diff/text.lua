-- Differences, as `scev diff` writes them for people.

local text = {}

---@class (private) scev.diff.Difference
---@field function? string
---@field subject string
---@field kind string
---@field fact string in words
---@field change "lost"|"gained"|"changed"
---@field old? string
---@field new? string

local DEGREES = { lost = "weaker", gained = "stronger" }

---@param difference scev.diff.Difference
---@return string
local function headline(difference)
  local change = difference.change
  return difference.fact .. " " .. (difference.old and difference.new and DEGREES[change] or change)
end

---@param result scev.diff.Result
---@param differences scev.diff.Difference[]
---@param values integer that are on one side only
---@return string
local function totals(result, differences, values)
  local total = { lost = 0, gained = 0, changed = 0, same = 0 }
  for _, difference in ipairs(differences) do
    total[difference.change] = total[difference.change] + 1
  end
  for _, finding in ipairs(result.findings) do
    total.same = total.same + (finding.verdict == "same" and not finding.echoes and 1 or 0)
  end
  local line = "$lost lost, $gained gained, $changed changed, $same the same"
  local rest = values == 1 and "; 1 value is" or ("; %d values are"):format(values)
  return line:gsub("%$(%l+)", total) .. (values > 0 and rest .. " on one side only" or "")
end

---@param result scev.diff.Result
---@param differences scev.diff.Difference[]
---@param names string[] of the two files
---@param labels string[] for their answers
---@return string
function text.comparison(result, differences, names, labels)
  local lines, values = {}, 0
  for _, difference in ipairs(differences) do
    local place = ("%s: %s"):format(difference["function"], difference.subject)
    lines[#lines + 1] = ("%s: %s"):format(place, headline(difference))
    lines[#lines + 1] = difference.old and ("  %s %s"):format(labels[1], difference.old)
    lines[#lines + 1] = difference.new and ("  %s %s"):format(labels[2], difference.new)
  end
  for _, single in ipairs(result.unpaired) do
    if single.subject and not single.subject:find "^loop " then
      values = values + 1
    else
      local place = single["function"] .. (single.subject and ": " .. single.subject or "")
      lines[#lines + 1] = ("%s: only in %s"):format(place, names[single.side == "old" and 1 or 2])
    end
  end
  lines[#lines + 1] = totals(result, differences, values)
  return table.concat(lines, "\n") .. "\n"
end

---@param event scev.diff.Event
---@param name string of the loop before it
---@return string
local function occasion(event, name)
  local what = event.event == "appears" and ": first seen"
    or event.event == "is gone" and ": the loop is gone"
    or event.loop ~= name and ": now " .. event.loop
    or ""
  return ("  %s %s (line %d)%s"):format(
    event.when,
    table.concat(event.passes, " or "),
    event.line,
    what
  )
end

---@param history scev.diff.History
---@return string
function text.history(history)
  local source, name = history.source and (" (%s)"):format(history.source) or "", history.loop
  local lines = { ("%s: loop %s%s"):format(history["function"], name, source) }
  for _, event in ipairs(history.events) do
    lines[#lines + 1], name = occasion(event, name), event.loop
    for _, difference in ipairs(event.differences) do
      local parts = { difference.new }
      parts[#parts + 1] = difference.old and "was " .. difference.old
      local head = event.event == "appears" and difference.fact or headline(difference)
      lines[#lines + 1] = ("    %s: %s"):format(head, table.concat(parts, ", "))
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

return text
