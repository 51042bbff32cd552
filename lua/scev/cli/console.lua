-- Output, messages and exit statuses, as every command shares them.

local progress = require "scev.cli.progress"

local console = {
  DONE = 0,
  FAILED = 1, -- bad input, or a refuted claim
  WRONG_USAGE = 2,
  INTERRUPTED = 130, -- as a shell reports Ctrl-C
}

local BROKEN_PIPE = 32 -- EPIPE

-- The metatable of the error by which a command ends early.
local Stop = {}

---Ends the command from any depth.
---@param status integer
function console.stop(status)
  error(setmetatable({ status = status }, Stop))
end

---The exit status that an error asks for, if it is meant to end the whole command.
---@param problem any
---@return integer?
function console.final_status(problem)
  if getmetatable(problem) == Stop then
    return problem.status
  elseif type(problem) == "string" and problem:find "%f[%a]interrupted!?$" then
    return console.INTERRUPTED
  end
end

---Writes a line to standard error, after all that was written to standard output.
---@param message string
function console.complain(message)
  progress.clear()
  io.stdout:flush()
  io.stderr:write(message, "\n")
end

---Ends the command for a mistake in its arguments.
---@param message string
function console.wrong_usage(message)
  console.complain("scev: " .. message)
  console.stop(console.WRONG_USAGE)
end

---A reader that has seen enough, as `head` has, is no failure.
---@param written any
---@param message string?
---@param code integer?
local function check_output(written, message, code)
  if code == BROKEN_PIPE then
    console.stop(console.DONE)
  elseif not written then
    io.stderr:write("scev: cannot write the output: ", tostring(message), "\n")
    console.stop(console.FAILED)
  end
end

---Writes to standard output, and ends the command if that fails.
---@param ... string|number
function console.write(...)
  progress.clear()
  check_output(io.stdout:write(...))
end

---Runs a command to its end, and turns each way of ending into an exit status.
---@param command fun(...): integer?
---@param ... any
---@return integer status
function console.guard(command, ...)
  local function status_after(finished, result)
    if finished then
      return result or console.DONE
    end
    local status = console.final_status(result)
    if not status then
      console.complain("scev: " .. tostring(result))
    end
    return status or console.FAILED
  end
  local status = status_after(pcall(command, ...))
  return math.max(status, status_after(pcall(check_output, io.stdout:flush())))
end

return console
