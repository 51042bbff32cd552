-- Compiles what was typed, so that a last expression is the result and top-level locals live on.
local chunk = {}

---Where a final expression might begin: after each line and each `;`, last first.
---@param code string
---@return integer[]
local function starts_in(code)
  local starts = {}
  for start, line in code:gmatch "()([^\n]*)" do
    table.insert(starts, start)
    for offset in line:gsub("%-%-.*", ""):gmatch ";()" do
      table.insert(starts, start + offset - 1)
    end
  end
  table.sort(starts, function(a, b)
    return a > b
  end)
  return starts
end

---Lua reads a line that starts with `(` as a call of what ends the line before. People mean a new
---statement, unless they indent it.
---@param code string
---@return string
local function separated(code)
  return (
    code:gsub("\n()%(", function(start)
      return load(code:sub(1, start - 1), "", "t") and "\n;(" or nil
    end)
  )
end

---Splits code into statements and a final expression, which may be empty.
---@param code string
---@return string statements, string expression
local function split(code)
  -- In valid code, a line that starts with anything but a name continues the one before it.
  local opening = load(code, "", "t") and "^%s*[%a_]" or "^%s*%S"
  for _, start in ipairs(starts_in(code)) do
    local is_separate = start == 1 or code:sub(start - 1, start - 1) == ";"
    local expression = code:find(is_separate and "^%s*%S" or opening, start)
      and not code:find("^%s*%-%-", start)
      and code:sub(start)
    if
      expression
      and load("return " .. expression, "", "t")
      and load(code:sub(1, start - 1), "", "t")
    then
      return code:sub(1, start - 1), expression
    end
  end
  return code .. "\n", ""
end

---@param code string
---@param name string for messages
---@param environment table
---@return function? run
---@return string? message
function chunk.compile(code, name, environment)
  local function keep_locals()
    for index = 1, math.maxinteger do
      local variable, value = debug.getlocal(2, index)
      if not variable then
        return
      elseif variable:find "^[%a_]" then
        environment[variable] = value
      end
    end
  end

  code = separated(code)
  local statements, expression = split(code)
  local run = load(statements, "", "t")
    and load(statements .. ";(...)() return " .. expression, "=" .. name, "t", environment)
  if not run then
    return load(code, "=" .. name, "t", environment)
  end
  return function()
    return run(keep_locals)
  end
end

---Whether code is valid, could become so with more lines, or neither.
---@param code string
---@return "complete"|"incomplete"|"invalid"
function chunk.status(code)
  local run, message = chunk.compile(code, "", {})
  local _, as_expression = load("return " .. code, "", "t")
  local needs_more = not run and (message .. "\n" .. (as_expression or "") .. "\n"):find "<eof>\n"
  return run and "complete" or needs_more and "incomplete" or "invalid"
end

---Advice for code that failed, if a long string in it ends at the `]]` of `a[b[i]]`.
---@param code string
---@return string?
function chunk.advice(code)
  for text, stop in code:gmatch "%[%[(.-)%]%]()" do
    if text:gsub("%b[]", ""):find "%[.*%[" then
      local _, breaks = code:sub(1, stop - 1):gsub("\n", "")
      return ("The ]] on line %d ends Lua's long string. Use [=[ and ]=] instead."):format(
        breaks + 1
      )
    end
  end
end

return chunk
