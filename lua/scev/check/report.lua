-- The statements in the text of print<scalar-evolution>, by function. Expressions stay text here.

local report = {}

---@class (private) scev.check.Statement
---@field kind string a kind of claim; or "instruction", which says what a value is defined by
---@field line integer in the report
---@field text? string an expression, a range or an opcode
---@field value? string
---@field loop? string
---@field exit? string the block's name, which is empty if it has none
---@field exit_number? integer
---@field predicates? string[]

---@class (private) scev.check.Reader
---@field sections table<string, scev.check.Statement[]>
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

---@param kind string
---@param text string?
function Reader:about_value(kind, text)
  if text and not SAYS_NOTHING[text] and (kind ~= "value" or text ~= self.value) then
    table.insert(
      self.statements,
      { kind = kind, text = text, value = self.value, line = self.number }
    )
  end
end

---A second arrow gives the value as it is seen from its own loop.
---@param line string
function Reader:expressions(line)
  for form in (line:match "^[^\t]*" .. "  -->  "):gmatch "(.-)  %-%->  " do
    local expression, unsigned, signed = form:match "^(.*) U: (%S+) S: (%S+)%s*$"
    self:about_value("value", expression or form)
    self:about_value("range", unsigned)
    self:about_value("range", signed ~= unsigned and signed or nil)
  end
  self:about_value("exit value", line:match "\tExits: ([^\t]*)")
end

---@param kind string
---@param text string?
---@param exit string?
function Reader:about_loop(kind, text, exit)
  if not SAYS_NOTHING[text] then
    table.insert(self.statements, {
      kind = kind,
      text = text,
      loop = self.loop,
      exit = exit,
      exit_number = exit and self.exit_number,
      predicates = self.predicates,
      line = self.number,
    })
  end
end

---@param sentence string
function Reader:whole_loop(sentence)
  local question, answer = sentence:match "^(.-) is (.*)"
  self.exit_number, self.predicates = 0, {}
  if sentence:find "^Never ends" then
    self:about_loop "never"
  elseif question == "Trip multiple" and answer ~= "1" then
    self:about_loop("trip multiple", "i64 " .. answer)
  elseif question and question:find "backedge%-taken count$" then
    local count, or_zero = answer:gsub(OR_ZERO, "")
    self:about_loop(question:find "max" and "max" or "count", count)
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
  self:about_loop(question:find "max" and "max" or "count", answer, exit)
end

---A function's first heading has its name in quotes, where a numbered one has none and a line break
---stays one. The headings after it spell the name as the IR does, so they replace it.
---@param name string
function Reader:heading(name)
  if self.name and self.name:find "^'" and name:find "^@" then
    self.sections[self.name] = nil
  elseif name ~= self.name or name:find "^'" then
    self.statements, self.value, self.loop = {}, nil, nil
  end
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
  elseif line:find "^Loop %%" then
    self.loop = line:match '^Loop (%%"[^"]*"): ' or line:match "^Loop (%S+): " or "%"
    self:whole_loop((line:sub(#self.loop + #"Loop : " + 1):gsub("^<multiple exits> ", "")))
  elseif line:find "^  [%a ]*exit count for .*: " and self.loop then
    self:exit(line:match "^  ([%a ]-) for (.*): (.*)")
  elseif line:find "^%s+%a+ predicate: " or line:find " Added Flags: " then
    table.insert(self.predicates, line:match "%S.*")
  end
end

---@param text string
---@return table<string, scev.check.Statement[]> sections by the functions' names, as `@f` or `'f'`
function report.read(text)
  local reader =
    setmetatable({ sections = {}, number = 0, exit_number = 0, predicates = {} }, Reader)
  for line in text:gsub("^\u{FEFF}", ""):gmatch "([^\n]*)\n?" do
    reader.number = reader.number + 1
    reader:read(line:match "^.*%S" or "")
  end
  return reader.sections
end

return report
