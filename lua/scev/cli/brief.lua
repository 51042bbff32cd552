-- `--brief` and `--unknown`: one row for each loop of the source, over all files, and then the
-- totals. Inlining, templates and headers make copies of a loop, which share its row.

local console = require "scev.cli.console"
local obstacles = require "scev.explain.obstacles"
local phrase = require "scev.render.phrase"
local runs = require "scev.explain.runs"
local source = require "scev.source"
local styles = require "scev.render.styles"
local summary = require "scev.explain.summary"

local brief = {}

---@class (private) scev.cli.Copy
---@field text string
---@field answer string the same without the function's name
---@field cause string empty where it has a count
---@field rank integer the copy with the highest speaks for all

---@class (private) scev.cli.Row
---@field file string
---@field line integer
---@field order integer
---@field [integer] scev.cli.Copy

---@param line scev.render.Phrase
---@return string
local function plain(line)
  return phrase.write(line, styles.plain, { bare = true })
end

---@param loop scev.Loop
---@return string answer
---@return string cause
local function describe(loop)
  local count = loop:count()
  local answer = runs.of(count)
  if answer.is_known then
    return plain(answer.line), ""
  end
  local chosen
  for _, exit in ipairs(obstacles.culprits(count)) do
    local reason = obstacles.reason(exit, true)
    chosen = (not chosen or chosen.cause == "skipped exit") and reason or chosen
  end
  return ("%s [%s]. %s"):format(plain(answer.line), chosen.cause, plain(chosen.line)), chosen.cause
end

---@param row scev.cli.Row
---@return scev.cli.Copy
---@return string remark
local function merged(row)
  local best, alike = row[1], 0
  for _, copy in ipairs(row) do
    best = copy.rank > best.rank and copy or best
  end
  for _, copy in ipairs(row) do
    alike = alike + (copy.answer == best.answer and 1 or 0)
  end
  return best,
    #row == 1 and ""
      or alike == #row and (" (%d copies)"):format(#row)
      or (" (%d of %d copies)"):format(alike, #row)
end

---@param rows scev.cli.Row[]
---@return string
local function totals(rows)
  local numbers, causes, unknown = {}, {}, 0
  for _, row in ipairs(rows) do
    local cause = merged(row).cause
    if cause ~= "" then
      causes[#causes + 1] = not numbers[cause] and cause or nil
      numbers[cause], unknown = (numbers[cause] or 0) + 1, unknown + 1
    end
  end
  table.sort(causes, function(a, b)
    return numbers[a] > numbers[b] or numbers[a] == numbers[b] and a < b
  end)
  for index, cause in ipairs(causes) do
    causes[index] = numbers[cause] .. " " .. cause
  end
  return ("%d loop%s: %d with a count, %d without%s\n"):format(
    #rows,
    #rows == 1 and "" or "s",
    #rows - unknown,
    unknown,
    causes[1] and " (" .. table.concat(causes, ", ") .. ")" or ""
  )
end

---@param only_unknown boolean?
---@return { add: fun(loop: scev.Loop), finish: fun() }
function brief.new(only_unknown)
  local rows, by_identity, self = {}, {}, {}
  local send = console.channel(function(identity, where, name, answer, cause, is_inlined)
    local row, file, line = by_identity[identity], where:match "^(.*):(%d+)$"
    if not row then
      row = { file = file, line = tonumber(line), order = #rows }
      rows[#rows + 1], by_identity[identity] = row, row
    end
    -- The loop in its own function is the general case. Among the others, bad news comes first.
    local rank = (is_inlined == "" and 2 or 0) + (cause == "" and 0 or 1)
    row[#row + 1] = { text = name .. ": " .. answer, answer = answer, cause = cause, rank = rank }
  end)
  function self.add(loop)
    local f, callee = loop.context.func, summary.inlined_from(loop)
    local where = styles.plain.mark("prose", source.where(loop, nil, true))
    local identity = summary.identity(loop)
      or table.concat({ f.module.name, f.name, loop.name }, " ")
    local name = styles.plain.mark("prose", callee or source.function_name(f))
    local answer, cause = describe(loop)
    send(identity, where, name, answer, cause, callee or "")
  end
  function self.finish()
    table.sort(rows, function(a, b)
      if a.file ~= b.file then
        return a.file < b.file
      end
      return a.line < b.line or a.line == b.line and a.order < b.order
    end)
    for _, row in ipairs(rows) do
      local copy, remark = merged(row)
      if copy.cause ~= "" or not only_unknown then
        console.write(row.file, ":", row.line, ": ", copy.text, remark, "\n")
      end
    end
    console.write(totals(rows))
  end
  return self
end

return brief
