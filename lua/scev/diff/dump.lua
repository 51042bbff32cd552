-- Follows each loop through a dump of LLVM's passes, and notes each pass after which its counts are
-- different.

local compare = require "scev.diff.compare"
local dump = require "scev.dump"
local pairing = require "scev.diff.pairing"
local side = require "scev.diff.side"

---@class (private) scev.diff.Event
---@field event "appears"|"changes"|"is gone"
---@field passes string[] several where the dump does not show the function after each
---@field when "after"|"before" those passes
---@field line integer in the dump
---@field loop string its name from here on
---@field findings scev.diff.Finding[]
---@field differences scev.diff.Difference[] those of the findings that are asked for

---@class (private) scev.diff.History
---@field function string
---@field loop string its first name
---@field source? string
---@field events scev.diff.Event[]

---@class (private) scev.diff.Latest
---@field text string
---@field view scev.diff.View
---@field open table<string, scev.diff.History> by the loops' present names

---@class (private) scev.diff.Follower
---@field options scev.diff.Options
---@field histories scev.diff.History[]
---@field latest table<string, scev.diff.Latest> by function
---@field unseen table<string, string[]> by function, the passes since it was last shown whole
local Follower = {}
Follower.__index = Follower

local NO_LOOPS = { facts = { subjects = {} }, sketch = { loops = {}, values = {}, arguments = 0 } }

---@param part scev.dump.Part
---@param name string of the function
---@return string[]
function Follower:passes(part, name)
  local key = name:gsub('^@"?(.-)"?$', "%1")
  local passes = self.unseen[key] or {}
  passes[#passes + 1] = part.pass
  self.unseen[key] = nil
  return passes
end

---@param findings scev.diff.Finding[]
---@return table<string, scev.diff.Finding[]> differences of the loops as wholes, by their new names
local function by_loop(findings)
  local lists = {}
  for _, finding in ipairs(findings) do
    local name = finding.subject:sub(#"loop " + 1)
    if finding.verdict ~= "same" and not finding.echoes and not finding.question:find "exit" then
      lists[name] = lists[name] or {}
      table.insert(lists[name], finding)
    end
  end
  return lists
end

---@param name string of the function
---@param view scev.diff.View its new state
---@param note fun(history: scev.diff.History, event: string, loop: string, findings: table?)
---@return table<string, scev.diff.History> open by the loops' new names
function Follower:advance(name, view, note)
  local before, open = self.latest[name] or { view = NO_LOOPS, open = {} }, {}
  local names = pairing.names(assert(before.view.sketch), assert(view.sketch))
  local differences = by_loop(compare.views(before.view, view, names, true))
  for _, loop in ipairs(before.view.sketch.loops) do
    local history, now = before.open[loop.name], names[loop.name]
    if now then
      open[now] = history
    end
    if not now or differences[now] then
      note(
        history,
        now and "changes" or "is gone",
        now or loop.name,
        now and differences[now] or nil
      )
    end
  end
  for _, loop in ipairs(view.sketch.loops) do
    if not open[loop.name] then
      open[loop.name] = { ["function"] = name, loop = loop.name, events = {} }
      table.insert(self.histories, open[loop.name])
      note(open[loop.name], "appears", loop.name, differences[loop.name])
    end
    open[loop.name].source = open[loop.name].source or loop.source
  end
  return open
end

---@param part scev.dump.Part
---@param name string
---@param f scev.Function? nil if it is gone
function Follower:see(part, name, f)
  local passes = self:passes(part, name)
  local text = f and f:text():gsub("([!#])%d+", "%1") or "" -- each part numbers those anew
  if self.latest[name] and self.latest[name].text == text then
    return
  end
  local view = f and side.of_function(f, self.options) or NO_LOOPS
  local open = self:advance(name, view, function(history, event, loop, findings)
    table.insert(history.events, {
      event = event,
      passes = passes,
      when = part.when,
      line = part.line,
      loop = loop,
      findings = findings or {},
    })
  end)
  self.latest[name] =
    { text = text, view = { facts = view.facts, sketch = view.sketch }, open = open }
end

---@param part scev.dump.Part
---@param module scev.Module
function Follower:see_all(part, module)
  local present = {}
  for _, f in ipairs(module:funcs()) do
    present[f.name] = true
    if not self.options.wants or self.options.wants(f.name) then
      self:see(part, f.name, f)
    end
  end
  for name in pairs(part.scope == "module" and self.latest or {}) do
    if not present[name] then
      self:see(part, name, nil)
    end
  end
end

---@param part scev.dump.Part which cannot be read
function Follower:pass_over(part)
  local passes = self.unseen[part.func or ""] or {}
  passes[#passes + 1] = passes[#passes] ~= part.pass and part.pass or nil
  self.unseen[part.func or ""] = passes
end

---@param parts scev.dump.Part[]
---@param name string of the dump
---@param options scev.diff.Options
---@return scev.diff.History[]? histories nil if no part can be read
---@return string[] problems the first for each scope, with each part that cannot be read left out
return function(parts, name, options)
  local follower = setmetatable({ histories = {}, latest = {}, unseen = {} }, Follower)
  local problems, reported, last = {}, {}, nil
  follower.options = setmetatable({ counts_only = true }, { __index = options })
  for _, part in ipairs(parts) do
    local module <close>, message = dump.read(part, name)
    if module then
      follower:see_all(part, module)
      last = part
    else
      follower:pass_over(part)
      problems[#problems + 1], reported[part.scope] =
        not reported[part.scope] and message or nil, true
    end
  end
  return last and follower.histories, problems
end
