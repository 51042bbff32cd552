-- The facts in a function's report, each with the question that it answers. What says nothing, as
-- `full-set`, is no fact.

local facts = {}

---@class (private) scev.diff.Fact
---@field kind string
---@field subject string such as `%i` or `loop %header`
---@field question string unique with the kind and the subject; often empty
---@field text string

---@class (private) scev.diff.Facts: { [integer]: scev.diff.Fact }
---@field subjects string[] each value and loop that the report names, in order

local NO_FACTS = { instruction = true, loop = true, added = true, ["max or zero"] = true }
local OF_VALUES = { value = "expression", ["exit value"] = "exit-value", line = "same-line" }

---@param list scev.diff.Facts
---@param statement scev.check.Statement
local function about_value(list, statement)
  local kind, subject, text = statement.kind, assert(statement.value), assert(statement.text)
  local question = statement.question or ""
  list[#list + 1] =
    { kind = OF_VALUES[kind] or kind, subject = subject, question = question, text = text }
  if kind == "value" and text:find "[)}]<n" then
    list[#list + 1] = { kind = "flags", subject = subject, question = "", text = text }
  end
end

---Blocks may have no name, so exits are told apart by their order.
---@param list scev.diff.Facts
---@param statement scev.check.Statement
local function about_loop(list, statement)
  local asked, text = statement.question or "", statement.text or "never ends"
  local kind = statement.kind == "trip multiple" and "multiple"
    or asked:find "constant max" and "max"
    or asked:find "max" and "symbolic-max"
    or "count"
  local fact = { kind = kind, subject = "loop " .. statement.loop, text = text }
  fact.question = statement.exit and ("at exit %d"):format(statement.exit_number) or ""
  fact.text = kind == "multiple" and text:match "%S+$" or text
  list[#list + 1] = fact
  if asked:find "^[Pp]redicated" then
    fact.kind, fact.question = "predicated", (kind .. " " .. fact.question):match "^(.-) ?$"
    local predicates = table.concat(statement.predicates, "\n"):gsub("%a+ predicate: ", "")
    list[#list + 1] =
      { kind = "predicates", subject = fact.subject, question = fact.question, text = predicates }
  end
end

---@param statements scev.check.Statement[]
---@return scev.diff.Facts
function facts.of(statements)
  local list, seen = { subjects = {} }, {}
  for _, statement in ipairs(statements) do
    local subject, kind =
      statement.value or statement.loop and "loop " .. statement.loop, statement.kind
    if subject and not seen[subject] then
      list.subjects[#list.subjects + 1], seen[subject] = subject, true
    end
    if not NO_FACTS[kind] and not statement.is_in_scope and not statement.problem then
      (statement.value and about_value or about_loop)(list, statement)
    end
  end
  return list
end

return facts
