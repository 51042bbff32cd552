-- Finds the parts of what LLVM's -print-after, -print-before and -print-changed write.

---@class scev.dump.Span
---@field first integer
---@field last integer

---@class scev.dump.Part
---@field pass string such as "LoopRotatePass"; "start" for the first part of -print-changed
---@field when "after"|"before"
---@field scope "module"|"function"|"loop" how much of the IR was printed
---@field func? string the function that the pass ran on, without its sigil
---@field loop? string the header of the loop that it ran on
---@field line integer of its banner
---@field text string the IR, from the line after the banner on
---@field first integer where `text` begins in the dump
---@field context? scev.dump.Context from the latest whole module before it

--- The lines of a module that no pass changes.
---@class scev.dump.Context
---@field spans scev.dump.Span[] where they are in the dump
---@field target string[] those that describe the target
---@field types table<string, string> the definition of each type, by name

local BANNER = "*** IR "
local BEFORE_BANNER = { [""] = true, ["; "] = true, ["# "] = true }

-- How the last line of a module or of a function can begin. A compiler's messages may follow it.
local LAST_LINES = { "^[}!@%%$^]", "^declare ", "^define ", "^attributes #", "^target " }

---@param text string
---@param position integer
---@return integer first of the line that holds the position
local function line_start(text, position)
  while position > 1 and text:byte(position - 1) ~= 10 do
    position = position - 1
  end
  return position
end

--- The lines that announce a part, or say why there is none.
---@param text string
---@return {first: integer, last: integer, words: string, is_machine_code: boolean}[]
local function find_banners(text)
  local banners, found = {}, text:find(BANNER, 1, true)
  while found do
    local first, last = line_start(text, found), text:find("\n", found, true) or #text
    local before = text:sub(first, found - 1):gsub("^\u{FEFF}", "")
    if BEFORE_BANNER[before] then
      local words = text:sub(found + #BANNER, last)
      banners[#banners + 1] =
        { first = first, last = last, words = words, is_machine_code = before == "# " }
    end
    found = text:find(BANNER, last + 1, true)
  end
  return banners
end

---@param words string such as "Dump After LICMPass on loop %l in function f ***"
---@return table? part
local function describe(words)
  local when, subject = words:match "^Dump (%a+) (.-) %*%*%*"
  if when == "At" then
    return { when = "after", pass = "start" }
  elseif when ~= "After" and when ~= "Before" then
    return nil
  end
  local part, on = { when = when:lower(), pass = subject }, subject:find(" on ", 1, true)
  if on then
    local unit = subject:sub(on + 4):gsub(" %(invalidated%)$", "")
    part.pass = subject:sub(1, on - 1)
    part.loop, part.func = unit:match "^loop (.-) in function (.*)$"
    part.func = part.func or unit:match "^%(([^,]*)%)$" or unit:match "^[^[(].*"
  end
  part.func = part.func or words:match "%(function: (.*)%)"
  return part
end

--- The IR alone, with each line where it was.
---@param body string
---@return string
local function trim(body)
  local output = body:find("\n; ModuleID = ", body:find "%S" or 1, true)
  local last = output or #body
  while last > 0 do
    local first = line_start(body, last)
    for _, pattern in ipairs(LAST_LINES) do
      if body:sub(first, math.min(last, first + 15)):find(pattern) then
        return body:sub(1, last)
      end
    end
    last = first - 1
  end
  return body
end

---@param part table
---@param body string
---@return string? scope nil where no IR was printed
local function read_body(part, body)
  local remark, header = body:match "^( %(loop: ([^\n]*)%))"
  part.loop = header or part.loop
  part.text = trim(remark and (" "):rep(#remark) .. body:sub(#remark + 1) or body)
  if body:find "^%s*; ModuleID = " or body:find "^%s*source_filename = " then
    return "module"
  elseif body:find "^define " or body:find("\ndefine ", 1, true) then
    return "function"
  end
  return (body:find "^%s*; Preheader:" or body:find "^%s*; Loop:") and "loop" or nil
end

--- No pass changes the target or a type. The numbers of metadata and of attribute groups do change
--- from one part to the next, and so may the globals.
---@param part scev.dump.Part
---@return scev.dump.Context
local function context_of(part)
  local context = { spans = {}, target = {}, types = {} }
  for first, line in part.text:gmatch "\n()([t%%][^\n]*)" do
    local name = line:match "^(%%.-) = type "
    if name or line:find "^target " then
      local start = part.first + first - 1
      table.insert(context.spans, { first = start, last = start + #line - 1 })
      if name then
        context.types[name] = line
      else
        table.insert(context.target, line)
      end
    end
  end
  return context
end

---@param text string
---@param first integer
---@param last integer
---@return integer
local function count_lines(text, first, last)
  local count, found = 0, text:find("\n", first, true)
  while found and found <= last do
    count, found = count + 1, text:find("\n", found + 1, true)
  end
  return count
end

--- The parts that hold IR, in order.
---@param text string
---@return scev.dump.Part[] parts
---@return integer banners how many there are, with or without IR
return function(text)
  local banners, parts = find_banners(text), {}
  local line, counted, whole, context = 1, 0, nil, nil
  for i, banner in ipairs(banners) do
    line, counted = line + count_lines(text, counted + 1, banner.first - 1), banner.first - 1
    local part = not banner.is_machine_code and describe(banner.words)
    local last = banners[i + 1] and banners[i + 1].first - 1 or #text
    local scope = part and read_body(part, text:sub(banner.last + 1, last))
    if part and scope then
      part.scope, part.line, part.first = scope, line, banner.last + 1
      if scope == "module" then
        whole, context = part, nil
      elseif whole then
        context = context or context_of(whole)
        part.context = context
      end
      parts[#parts + 1] = part
    end
  end
  return parts, #banners
end
