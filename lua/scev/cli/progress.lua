-- One line on standard error that says what a long command is at, if that is a terminal.

local progress = {}

-- The clock counts whole seconds, so the line appears after one at least.
local DELAY, WIDTH = 2, 78

local started = os.time()
local file, part ---@type string?, string?
local is_terminal, drawn_at ---@type boolean?, integer?

---Takes the line away. Call it before any other output.
function progress.clear()
  if drawn_at then
    drawn_at = nil
    io.stderr:write("\r", (" "):rep(WIDTH), "\r")
  end
end

---Draws the line once a second. The library calls this while it works, so it must not use that.
function progress.tick()
  local now = os.time()
  if not file or now - started < DELAY or now == drawn_at then
    return
  elseif is_terminal == nil then
    is_terminal = require("scev.core").process.is_terminal(io.stderr)
  end
  if is_terminal then
    local line = ("scev: %d s, %s%s"):format(now - started, part and part .. " in " or "", file)
    drawn_at = now
    io.stderr:write("\r", (line:gsub("[^ -~]", "?") .. (" "):rep(WIDTH)):sub(1, WIDTH), "\r")
  end
end

---A worker leaves the terminal to the main process.
function progress.silence()
  is_terminal = false
end

---@param name? string of the input that is being worked on
function progress.file(name)
  file, part = name, nil
  require("scev.core").watch(name and progress.tick)
  if not name then
    progress.clear()
  end
end

---Iterates as `ipairs` does, and shows which function it is at.
---@param functions scev.Function[]
---@return fun(): integer?, scev.Function?
function progress.functions(functions)
  local index = 0
  return function()
    index = index + 1
    if functions[index] then
      part = ("function %d of %d"):format(index, #functions)
      progress.tick()
      return index, functions[index]
    end
  end
end

return progress
