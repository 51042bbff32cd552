-- The statements in the text of print<scalar-evolution>, by function. Expressions stay text here.

local lit = require "scev.check.lit"

local report = {}

---@class (private) scev.check.Statement
---@field kind string a kind of claim; or "instruction", "loop", "disposition" or "line"
---@field is_claim boolean false for those others, and for a repeat
---@field question? string which range, which disposition, or the words that ask for a count
---@field is_in_scope? boolean whether it comes after a second arrow
---@field problem? string why it cannot be read
---@field line integer in the report
---@field text? string an expression, a range or an opcode
---@field value? string
---@field loop? string
---@field exit? string the block's name, which is empty if it has none
---@field exit_number? integer
---@field predicates? string[]

---@class (private) scev.check.Reader
---@field sections table<string, scev.check.Statement[]>
---@field names string[] of the sections, in order
---@field name? string of the present function
---@field statements? scev.check.Statement[] of the present function
---@field number integer of the line
---@field value? string
---@field loop? string
---@field exit_number integer
---@field predicates string[] of the last count
local Reader = {}
Reader.__index = Reader

local SAYS_NOTHING =
  { ["full-set"] = true, ["<<Unknown>>"] = true, ["***COULDNOTCOMPUTE***"] = true }
local OR_ZERO = ", actual taken count either this or zero%.$"

local NO_CLAIMS = { instruction = true, loop = true, disposition = true, line = true, added = true }

---@param statement table
---@return scev.check.Statement
function Reader:add(statement)
  statement.line, statement.is_claim = self.number, not NO_CLAIMS[statement.kind]
  if not SAYS_NOTHING[statement.text] then
    table.insert(self.statements, statement)
  end
  return statement
end

---@param kind string
---@param text string?
---@param question string?
---@return scev.check.Statement|table
function Reader:about_value(kind, text, question)
  local says_something = text and (kind ~= "value" or text ~= self.value)
  return says_something
      and self:add { kind = kind, text = text, value = self.value, question = question }
    or {}
end

---A second arrow gives the value as it is seen from its own loop.
---@param line string
function Reader:expressions(line)
  local is_in_scope = nil
  for form in (line:match "^[^\t]*" .. "  -->  "):gmatch "(.-)  %-%->  " do
    local first = #self.statements + 1
    local expression, unsigned, rest = form:match "^(.*) U: (%S+)(.*)"
    local signed = rest and rest:match "^ S: (%S+)"
    self:about_value("value", expression or form)
    self:about_value("range", unsigned, "unsigned")
    self:about_value("range", signed, "signed").is_claim = signed ~= unsigned
    for index = first, #self.statements do
      self.statements[index].is_in_scope = is_in_scope
    end
    is_in_scope = true
  end
  self:about_value("exit value", line:match "\tExits: ([^\t]*)")
  for loop, word in (line:match "\tLoopDispositions: {(.*)}" or ""):gmatch " (.-): (%a+),?" do
    self:about_value("disposition", word ~= "Variant" and word or nil, "in " .. loop)
  end
  self:about_value("line", line)
end

---@param kind string
---@param text string?
---@param question string?
---@param exit string?
function Reader:about_loop(kind, text, question, exit)
  self:add {
    kind = kind,
    text = text,
    loop = self.loop,
    question = question,
    exit = exit,
    exit_number = exit and self.exit_number,
    predicates = self.predicates,
  }
end

---@param sentence string
function Reader:whole_loop(sentence)
  local question, answer = sentence:match "^(.-) is (.*)"
  self.exit_number, self.predicates = 0, {}
  self:about_loop "loop"
  if sentence:find "^Never ends" then
    self:about_loop "never"
  elseif question == "Trip multiple" and answer ~= "1" then
    self:about_loop("trip multiple", "i64 " .. answer)
  elseif question and question:find "backedge%-taken count$" then
    local count, or_zero = answer:gsub(OR_ZERO, "")
    self:about_loop(question:find "max" and "max" or "count", count, question)
    if or_zero > 0 and question:find "constant max" then
      self:about_loop("max or zero", count)
    end
  end
end

---@param question string
---@param exit string
---@param answer string
function Reader:exit(question, exit, answer)
  self.exit_number = self.exit_number + (question:find "^predicated" and 0 or 1)
  self.predicates = {}
  self:about_loop(question:find "max" and "max" or "count", answer, question, exit)
end

---A function's first heading has its name in quotes, where a numbered one has none and a line break
---stays one. The headings after it spell the name as the IR does, so they replace it.
---@param name string
function Reader:heading(name)
  if self.name and self.name:find "^'" and name:find "^@" then
    self.sections[self.name], self.names[#self.names] = nil, nil
  elseif name ~= self.name or name:find "^'" then
    self.statements, self.value, self.loop = {}, nil, nil
  end
  self.names[#self.names + 1] = not self.sections[name] and name or nil
  self.name, self.sections[name] = name, self.statements
end

---@param line string
function Reader:read(line)
  local name = line:match "^Printing analysis .* for function ('.*'):$"
    or line:match "^Classifying expressions for: (@.*)"
    or line:match "^Determining loop execution counts for: (@.*)"
  if name then
    self:heading(name)
  elseif not self.statements then
    return
  elseif line:find "^  %-%->  " and self.value then
    self:expressions(line:sub(#"  -->  " + 1))
  elseif line:find "^  %%%S.* = " and not self.loop then
    self.value = line:match '^  (%%"[^"]*")' or line:match "%S+"
    self:about_value("instruction", line:match("^ = (%S+)", #self.value + 3))
  elseif line:find "^Added value %%" then
    self:add { kind = "added" }
  elseif line:find "^Loop %%" then
    self.loop = line:match '^Loop (%%"[^"]*"): ' or line:match "^Loop (%S+): " or "%"
    self:whole_loop((line:sub(#self.loop + #"Loop : " + 1):gsub("^<multiple exits> ", "")))
  elseif line:find "^  [%a ]*exit count for .*: " and self.loop then
    self:exit(line:match "^  ([%a ]-) for (.*): (.*)")
  elseif line:find "^%s+%a+ predicate: " or line:find " Added Flags: " then
    table.insert(self.predicates, line:match "%S.*")
  end
end

---A test may leave lines out, so an arrow counts only just after its value.
---@param expected scev.check.Expected
function Reader:expect(expected)
  local name, text, value = assert(expected.func), expected.text, self.value
  self.names[#self.names + 1] = not self.sections[name] and name or nil
  self.sections[name] = self.sections[name] or {}
  self.statements, self.number = self.sections[name], expected.number
  local first, is_arrow = #self.statements + 1, text:find "^  %-%->"
  if text:find "^  %%" then
    self.loop, self.value = nil, text:match "^  (%S+)$"
  end
  self:read(text)
  local problem = expected.is_pattern and "it has a pattern"
    or is_arrow and not value and "the line before it names no value"
  if problem and (is_arrow or #self.statements >= first and not text:find "^  %%") then
    for index = #self.statements, first, -1 do
      self.statements[index] = nil
    end
    self:add { kind = "value", value = value or "", problem = problem }
  end
  self.value = text:find "^  %%" and self.value or nil
end

---A count whose predicates the test leaves out says nothing.
---@param text string
function Reader:read_test(text)
  for _, expected in ipairs(lit.expected(text)) do
    if expected.func then
      self:expect(expected)
    end
  end
  for _, statements in pairs(self.sections) do
    for _, statement in ipairs(statements) do
      if (statement.question or ""):find "^[Pp]redicated" and #statement.predicates == 0 then
        statement.problem = "its predicates are left out"
      end
    end
  end
end

---@param text string opt's output, or a lit test that expects it
---@return table<string, scev.check.Statement[]> sections by the functions' names, as `@f` or `'f'`
---@return string[] names in order
function report.read(text)
  local reader = { sections = {}, names = {}, number = 0, exit_number = 0, predicates = {} }
  setmetatable(reader, Reader)
  text = text:gsub("^\u{FEFF}", "")
  if lit.is_test(text) then
    reader:read_test(text)
    return reader.sections, reader.names
  end
  for line in text:gmatch "([^\n]*)\n?" do
    reader.number = reader.number + 1
    reader:read(line:match "^.*%S" or "")
  end
  return reader.sections, reader.names
end

return report
