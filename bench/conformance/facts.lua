-- The facts in the text of print<scalar-evolution>. What says nothing, as `full-set`, is no fact.

local facts = {}

---@class conformance.Fact
---@field kind string
---@field place string the function, the value or loop, and the question; unique with the kind
---@field text string

local SAYS_NOTHING =
  { ["full-set"] = true, ["<<Unknown>>"] = true, ["***COULDNOTCOMPUTE***"] = true }

-- The kind of each question about a loop or one of its exits, without the word "predicated".
local COUNT_KINDS = {
  ["backedge-taken count"] = "count",
  ["exit count"] = "count",
  ["constant max backedge-taken count"] = "max",
  ["symbolic max backedge-taken count"] = "symbolic-max",
  ["symbolic max exit count"] = "symbolic-max",
}

---@class conformance.Reader
---@field found conformance.Fact[]
---@field func string
---@field subject string the last value or loop that was named
---@field exits table<string, integer> how many of the loop's exits each question was asked of
local Reader = {}
Reader.__index = Reader

---@param kind string
---@param question string
---@param text string?
function Reader:add(kind, question, text)
  if text and not SAYS_NOTHING[text] then
    local place = ("@%s %s%s"):format(self.func, self.subject, question)
    table.insert(self.found, { kind = kind, place = place, text = text })
  end
end

---@param line string what follows the arrow
function Reader:value(line)
  local expression, unsigned, signed = line:match "^(.-) U: (%S+) S: (%S+)"
  if expression ~= self.subject then
    self:add("expression", "", expression)
    self:add("flags", "", expression and expression:find "[)}]<n" and expression)
  end
  self:add("range", " unsigned", unsigned)
  self:add("range", " signed", signed)
  self:add("exit-value", "", line:match "\tExits: ([^\t]*)")
  local dispositions = line:match "\tLoopDispositions: {(.*)}" or ""
  for loop, disposition in dispositions:gmatch " (.-): (%a+),?" do
    self:add("disposition", " in " .. loop, disposition ~= "Variant" and disposition or nil)
  end
  self:add("same-line", "", line)
end

---@param question string
---@param exit string
---@param answer string
function Reader:count(question, exit, answer)
  local plain, predicated = question:gsub("^[Pp]redicated ", "")
  answer = answer:gsub(", actual taken count either this or zero%.$", "")
  self:add(
    predicated > 0 and "predicated" or assert(COUNT_KINDS[plain]),
    " " .. plain .. exit,
    answer
  )
end

---@param loop string
---@param statement string
function Reader:loop(loop, statement)
  self.subject, self.exits = "loop " .. loop, {}
  local question, answer = statement:gsub("^<multiple exits> ", ""):match "^(.-) is (.*)"
  if question == "Trip multiple" then
    self:add("multiple", "", answer ~= "1" and answer or nil)
  elseif question then
    self:count(question, "", answer)
  end
end

---Blocks may have no name, so exits are told apart by their order.
---@param question string
---@param answer string
function Reader:exit(question, answer)
  local plain, predicated = question:gsub("^predicated ", "")
  self.exits[plain] = (self.exits[plain] or 0) + 1 - predicated
  self:count(question, " " .. self.exits[plain], answer)
end

---@param line string
function Reader:line(line)
  if line:find "^  %-%->  " then
    self:value(line:sub(#"  -->  " + 1))
  elseif line:find "^  %%" then
    self.subject = line:match '^  (%%"[^"]*")' or line:match "%S+"
  elseif line:find "^Loop " then
    self:loop(line:match "^Loop (.-): (.*)")
  elseif line:find "^  [%a ]*exit count for " then
    self:exit(line:match "^  ([%a ]-) for .*: (.*)")
  else
    self.func = line:match "^Classifying expressions for: @(.*)" or self.func
  end
end

---@param report string
---@return conformance.Fact[]
function facts.read(report)
  local reader = setmetatable({ found = {}, func = "", subject = "", exits = {} }, Reader)
  for line in report:gmatch "[^\n]+" do
    reader:line(line)
  end
  return reader.found
end

return facts
