-- Reads, evaluates and prints at a terminal.
local Session = require "scev.interactive.session"
local chunk = require "scev.interactive.chunk"
local complete = require "scev.interactive.complete"
local interrupt = require("scev.core").interrupt
local readline = require "readline"
local show = require "scev.interactive.show"

local BANNER = "Lua 5.4 with `scev` and a context `ctx`. Try help(). Ctrl-D leaves."

---Reads through readline's callbacks, because its blocking call cannot be left by Ctrl-C.
---@param prompt string
---@return string|false|nil line false after Ctrl-C, nil at the end of the input
local function edit_line(prompt)
  local finished, line = false, nil
  readline.handler_install(prompt, function(text)
    finished, line = true, text
    readline.handler_remove()
  end)
  while not finished do
    if not interrupt.await_input() then
      -- The next prompt replaces the handler. Removing it in the middle of a line would crash:
      -- lua-readline 3.2 closes the terminal's stream before readline is done with it.
      readline.sigcleanup()
      print "^C"
      return false
    end
    readline.read_char()
  end
  if line and line:find "%S" then
    readline.add_history(line)
  end
  return line
end

---Reads from a file or a pipe, which lua-readline would pass over for the terminal.
---@param prompt string
---@return string? line
local function echo_line(prompt)
  local line = io.stdin:read "l"
  line = line and line:gsub("^\239\187\191", ""):gsub("\r$", "")
  io.stdout:write(prompt, line and line .. "\n" or "")
  return line
end

---Reads lines until they make a whole piece of code.
---@param read_line fun(prompt: string): string|false|nil
---@return string? code nil at the end of the input
local function read_code(read_line)
  local code
  repeat
    local line = read_line(code and "  ... " or "scev> ")
    if line == nil then
      return code
    end
    code = line and (code and code .. "\n" .. line or line) or nil
  until code and chunk.status(code) ~= "incomplete"
  return code
end

---@param forms table<string, string>
local function write(forms)
  print((forms["text/plain"]:gsub("\n$", "")))
end

---Code is shown by its loops, which is what it was read for.
---@param value any
---@return table<string, string>
local function present(value)
  local class = require("scev").type(value)
  local is_code = class == "scev.Module" or class == "scev.Function"
  return is_code and value:mime_bundle() or { ["text/plain"] = show.text(value) }
end

return function()
  local session = Session.new(present, write)
  readline.set_readline_name "scev"
  readline.set_options { histfile = os.getenv "SCEV_HISTORY" or "~/.scev_history" }
  readline.set_complete_function(function(line, from, cursor)
    readline.set_completion_append_character ""
    local names, partial = complete.names(session.environment, line:sub(1, cursor - 1))
    for index, name in ipairs(names) do
      names[index] = line:sub(from, cursor - 1 - #partial) .. name
    end
    return names
  end)
  io.stdout:setvbuf "no"
  print(BANNER)
  for code in read_code, os.execute "test -t 0" and edit_line or echo_line do
    local forms, message = session:evaluate(code, "input")
    if message then
      io.stderr:write(message == "interrupted" and "\n" or "error: ", message, "\n")
    elseif forms then
      write(forms)
    end
  end
  print()
  readline.save_history()
end
