-- Where claims come from: the function's own analysis, or a report.

local core = require "scev.core"

local claims = {}

local last_text, last_sections

---A report is about a whole module, and is asked about once for each function.
---@param text string
---@return table<string, scev.check.Statement[]>
function claims.sections(text)
  if text ~= last_text then
    last_text, last_sections = text, (require("scev.check.report").read(text))
  end
  return last_sections
end

---@param f scev.Function
---@param report string its text
---@return scev.check.Statement[]? statements nil unless the report speaks of the function
function claims.section(f, report)
  local sections = claims.sections(report)
  return sections[f.name] or sections[("'%s'"):format(core.plain_name(f))]
end

---@param f scev.Function|scev.Analysis a function, if there is a report
---@param report string? its text
---@param certain boolean? whether to take as unread what the report gives no type for
---@return scev.Claims? list nil if the report is about other IR
---@return scev.check.Group[]|string groups or else why not
---@return scev.Unread[]? unread
function claims.of(f, report, certain)
  if report then
    ---@cast f scev.Function
    return require "scev.check.transcribe"(f, claims.section(f, report) or {}, certain)
  end
  local list, groups = core.claims(f), {}
  for index = 1, #list do
    groups[index] = { index }
  end
  return list, groups, {}
end

return claims
