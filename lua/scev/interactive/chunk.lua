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

---Splits code into statements and a final expression, which may be empty.
---@param code string
---@return string statements, string expression
local function split(code)
  -- In valid code, a line that starts with anything but a name continues the one before it.
  local opening = load(code, "", "t") and "^%s*[%a_]" or "^%s*%S"
  for _, start in ipairs(starts_in(code)) do
    local expression = code:find(start > 1 and opening or "^%s*%S", start)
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

---Whether more lines could still make the code valid.
---@param code string
---@return boolean
function chunk.is_unfinished(code)
  local run, message = chunk.compile(code, "", {})
  local _, as_expression = load("return " .. code, "", "t")
  return not run and (message .. "\n" .. (as_expression or "") .. "\n"):find "<eof>\n" ~= nil
end

return chunk
