-- The CHECK lines of a lit test, as the lines of the report that they expect.

local lit = {}

---@class (private) scev.check.Expected
---@field number integer of its line in the test
---@field func? string the function that it is about, with its sigil
---@field text string as opt prints it
---@field follows boolean whether it must match the very next line
---@field is_pattern boolean whether it has a regular expression or a variable

---@param text string
---@return boolean
function lit.is_test(text)
  return ("\n" .. text):find "\n[ \t]*;+[ \t]*RUN:" ~= nil
    or ("\n" .. text):find "\n[ \t]*;+[ \t]*CHECK[%u-]*:" ~= nil
end

---The prefixes of the commands that print the analysis of the test's own IR, with no pass before it
---and no other target.
---@param text string
---@return table<string, true>
local function prefixes_of(text)
  local prefixes, has_commands = {}, false
  for command in text:gsub("\\%s*\n[ \t]*;+[ \t]*RUN:", " "):gmatch "RUN:([^\n]*)" do
    has_commands = true
    command = command:gsub("(evolution>),%a+<scalar%-evolution>", "%1")
    local prints = command:find "passes=['\"]?print<scalar%-evolution>['\"]?%s"
      or command:find "^%s*scev "
    if prints and not command:find "%-data%-layout" and not command:find "%-mtriple" then
      local given = false
      for list in command:gmatch "%-check%-prefixe?s?[= ]['\"]?([%w_,-]+)" do
        for prefix in list:gmatch "[^,]+" do
          prefixes[prefix], given = true, true
        end
      end
      prefixes.CHECK = prefixes.CHECK or not given or nil
    end
  end
  return has_commands and prefixes or { CHECK = true }
end

---Scripts that write tests escape brackets as regular expressions.
---@param pattern string
---@return string text
---@return boolean is_pattern
local function literal(pattern)
  local is_pattern = pattern:gsub("{{.-}}", ""):find "%[%[" ~= nil
  local text = pattern:gsub("{{(.-)}}", function(expression)
    local plain = expression:gsub("%$$", ""):gsub("^%^", ""):gsub("%[([{}])%]", "\\%1")
    is_pattern = is_pattern or plain:gsub("\\%p", ""):find "[][.*+?|()\\]" ~= nil
    return (plain:gsub("\\(%p)", "%1"))
  end)
  return text, is_pattern
end

---FileCheck takes any run of blanks for any other, so a test need not keep opt's.
---@param text string
---@return string
local function respaced(text)
  text = text:gsub("%s+", " "):match "^ ?(.-) ?$"
  text = text:gsub(" Exits: ", "\t\tExits: "):gsub(" LoopDispositions: ", "\t\tLoopDispositions: ")
  text = text:gsub(" ?%-%-> ", "  -->  ")
  return text:find "^Loop " and text or text:find "^  " and text or "  " .. text
end

---@param text string
---@return string? name of the function that a heading or a label names
local function named_function(text)
  local name = text:match "^  [%a ]*for: (@.*)"
    or text:match "^  [%a ]*(@[^%s(]+)$"
    or text:match "^  [%a ]*'.*' for function '(.*)':?$"
    or text:match "^  [%a ]*'(.*)':?$"
  return name
    and (name:find "^@" and name or name:find "^[%w_.$-]+$" and "@" .. name or '@"' .. name .. '"')
end

---A line is about the function that the last label named. Without labels it is about the function
---that it stands in, or else the next one, or else the last.
---@param text string
---@return scev.check.Expected[]
function lit.expected(text)
  local prefixes, lines, waiting = prefixes_of(text), {}, {}
  local number, labelled, inside, last = 0, nil, nil, nil
  for line in text:gmatch "([^\n]*)\n?" do
    number = number + 1
    local word, pattern = line:match "^[^;]*;+%s*([%w_-]+):(.*)"
    local prefix, suffix = (word or ""):match "^(.*)%-(%u+)$"
    local counts = prefixes[word] or prefixes[prefix] and suffix ~= "NOT" and suffix ~= "EMPTY"
    if line:find "^%s*define " then
      inside = line:match '@"[^"]*"' or line:match "@[^%s(]+"
      for _, expected in ipairs(waiting) do
        expected.func = inside
      end
      waiting, last = {}, inside
    elseif line:find "^}" then
      inside = nil
    end
    if counts and suffix == "SAME" and lines[1] then
      local before = lines[#lines]
      before.is_pattern = before.is_pattern or not pattern:find "^%s*[USE][%a]*: "
      before.text = respaced(before.text .. " " .. literal(pattern))
    elseif counts then
      local plain, is_pattern = literal(pattern)
      plain = respaced(plain)
      local named = named_function(plain)
        or suffix == "LABEL" and plain:find "^  [%w_.]+$" and "@" .. plain:sub(3)
      labelled = named or labelled
      local expected = { number = number, text = named and "" or plain, func = labelled or inside }
      expected.follows, expected.is_pattern = suffix == "NEXT", is_pattern
      lines[#lines + 1], waiting[#waiting + 1] = expected, not expected.func and expected or nil
    end
  end
  for _, expected in ipairs(waiting) do
    expected.func = last
  end
  return lines
end

return lit
