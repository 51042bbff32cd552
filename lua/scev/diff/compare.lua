-- Judges each old fact by the new answer to the same question.

local answers = require "scev.diff.answers"
local lists = require "scev.lists"
local pairing = require "scev.diff.pairing"
local shape = require "scev.diff.shape"

local compare = {}

---@alias (private) scev.diff.Verdict
---| "same"
---| "better" # the new answer implies the old, and says more
---| "other" # both say something, and neither is seen to imply the other
---| "lost" # the new answer says less, or nothing
---| "new" # the old one says nothing

---@class (private) scev.diff.Finding
---@field function? string
---@field kind string
---@field subject string by its new name
---@field question string
---@field verdict scev.diff.Verdict
---@field old? string
---@field new? string
---@field echoes boolean whether another finding about the subject says all that this one does

-- stylua: ignore
compare.KINDS = {
  "expression", "flags", "range", "exit-value", "disposition", "count", "max", "symbolic-max",
  "predicated", "predicates", "multiple", "same-line",
}

---@param kind string
---@param fact { subject: string, question: string }
---@param question? string in place of its own
---@return string
local function key(kind, fact, question)
  return ("%s %s %s"):format(kind, fact.subject, question or fact.question)
end

---@param list scev.diff.Fact[]
---@return table<string, string> texts by their keys
local function index(list)
  local texts = {}
  for _, fact in ipairs(list) do
    texts[key(fact.kind, fact)] = fact.text
  end
  return texts
end

---A count that needs no predicates is worth more than one that does; a maximum, if it is as low.
---@param fact scev.diff.Fact a predicated one
---@param texts table<string, string> of the other side
---@return string?
local function without_predicates(fact, texts)
  local kind, question = fact.question:match "^(%S+) ?(.*)"
  local text = texts[key(kind, fact, question)]
  return text and (kind == "count" or answers.lower_bound(text, fact.text)) and text or nil
end

---A name that is gone gets a mark, so that it is not taken for a new value of that name.
---@param text string
---@param names table<string, string|false>
---@return string
local function renamed(text, names)
  local function rename(name)
    return names[name] or names[name] == false and name:gsub('("?)$', ".gone%1", 1) or name
  end
  return (text:gsub('%%"[^"]*"', rename):gsub("%%[%w_.$-]+", rename))
end

---@param finding scev.diff.Finding
---@param old table<string, string>
---@param new table<string, string>
---@return boolean
local function echoes(finding, old, new)
  local kind, question = finding.kind, finding.question
  local function repeats(other_kind, other_question)
    local own, other = key(kind, finding), key(other_kind, finding, other_question)
    local function is_plain(texts)
      return not texts[own] or texts[other] and answers.same_count(texts[own], texts[other])
    end
    return is_plain(old) and is_plain(new) or false
  end
  if kind == "flags" then
    local a, b = old[key("expression", finding)], new[key("expression", finding)]
    return not (a and b and answers.same_shape(a, b))
  elseif kind == "predicated" and question:find "max" then
    return question:find "^symbolic" and repeats(kind, (question:gsub("^%S+", "count"))) or false
  elseif kind == "range" and question == "signed" then
    local unsigned = key(kind, finding, "unsigned")
    return finding.old == old[unsigned] and finding.new == new[unsigned]
  end
  return kind == "same-line"
    or kind == "predicates" and not question:find "^count"
    or kind == "max" and repeats "count"
    or kind == "symbolic-max" and (repeats "count" or repeats "max")
end

---The subjects that only one side has.
---@param old scev.diff.Facts
---@param new scev.diff.Facts
---@param names table<string, string|false>
---@return { subject: string, side: "old"|"new" }[] unpaired
---@return table<string, true> paired the others, by their new names
local function pair_subjects(old, new, names)
  local in_new, paired, unpaired = lists.set(new.subjects), {}, {}
  for _, subject in ipairs(old.subjects) do
    local now = renamed(subject, names)
    if in_new[now] then
      paired[now] = true
    else
      unpaired[#unpaired + 1] = { subject = subject, side = "old" }
    end
  end
  for _, subject in ipairs(new.subjects) do
    if not paired[subject] then
      unpaired[#unpaired + 1] = { subject = subject, side = "new" }
    end
  end
  return unpaired, paired
end

---The old facts about the paired subjects in the new names, each with its old text as `written`.
---@param old scev.diff.Facts
---@param names table<string, string|false>
---@param paired table<string, true>
---@return table[]
local function translated(old, names, paired)
  local facts = {}
  for _, fact in ipairs(old) do
    local now = { kind = fact.kind, written = fact.text }
    for _, field in ipairs { "subject", "question", "text" } do
      now[field] = next(names) and renamed(fact[field], names) or fact[field]
    end
    if paired[now.subject] then
      facts[#facts + 1] = now
    end
  end
  return facts
end

---Compares what is said of the subjects that both have.
---@param old scev.diff.View
---@param new scev.diff.View
---@param names table<string, string|false> the new name for each old one that may differ
---@param with_new? boolean whether the facts about a subject that is new are listed too
---@return scev.diff.Finding[] findings
---@return { subject: string, side: "old"|"new" }[] unpaired
function compare.views(old, new, names, with_new)
  local unpaired, paired = pair_subjects(old.facts, new.facts, names)
  local facts, findings = translated(old.facts, names, paired), {}
  local before, after = index(facts), index(new.facts)
  local function note(fact, verdict, old_text, new_text)
    local finding = { kind = fact.kind, subject = fact.subject, question = fact.question }
    finding.verdict, finding.old, finding.new = verdict, old_text and fact.text, new_text
    -- Echoes are found in the new names, and the old text is shown as it was written.
    finding.echoes = echoes(finding, before, after)
    finding.old = old_text
    findings[#findings + 1] = finding
  end
  shape.forget()
  for _, fact in ipairs(facts) do
    local text = after[key(fact.kind, fact)]
    local unconditional = fact.kind == "predicated" and without_predicates(fact, after)
    if text or fact.kind ~= "predicates" then
      local verdict = unconditional and "better" or answers.judge(fact, text, new.f or old.f)
      note(fact, verdict, fact.written, unconditional or text)
    end
  end
  for _, fact in ipairs(new.facts) do
    if (with_new or paired[fact.subject]) and not before[key(fact.kind, fact)] then
      note(fact, "new", nil, fact.text)
    end
  end
  return findings, unpaired
end

---@class (private) scev.diff.Result
---@field compared integer the functions that both have
---@field findings scev.diff.Finding[]
---@field unpaired { function: string, subject: string?, side: "old"|"new" }[]

---@param old scev.diff.Side
---@param new scev.diff.Side
---@param wants? fun(name: string): boolean
---@return scev.diff.Result
function compare.sides(old, new, wants)
  local result = { compared = 0, findings = {}, unpaired = {} }
  local in_old, in_new = lists.set(old.names), lists.set(new.names)
  local function add(list, items, name)
    for _, item in ipairs(items) do
      item["function"], list[#list + 1] = name, item
    end
  end
  for _, name in ipairs(old.names) do
    if (not wants or wants(name)) and in_new[name] then
      local before, after = assert(old.view(name)), assert(new.view(name))
      local names = before.sketch and after.sketch and pairing.names(before.sketch, after.sketch)
      local findings, unpaired = compare.views(before, after, names or {})
      add(result.findings, findings, name)
      add(result.unpaired, unpaired, name)
      result.compared = result.compared + 1
    elseif not wants or wants(name) then
      add(result.unpaired, { { side = "old" } }, name)
    end
  end
  for _, name in ipairs(new.names) do
    if not in_old[name] and (not wants or wants(name)) then
      add(result.unpaired, { { side = "new" } }, name)
    end
  end
  return result
end

return compare
