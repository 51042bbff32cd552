-- Output, messages and exit statuses, as every command shares them.

local progress = require "scev.cli.progress"

local console = {
  DONE = 0,
  FAILED = 1, -- bad input, a finding or a refuted claim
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

---@type fun(...: string)[]
local handlers = {}
---@type fun(channel: integer, ...: string|number)?
local diversion

---Makes a function that calls `handler` in the main process, in the order of the files, also where
---a worker of `-j` calls it. It must be made before the workers start.
---@param handler fun(...: string)
---@return fun(...: string|number)
function console.channel(handler)
  local channel = #handlers + 1
  handlers[channel] = handler
  return function(...)
    if diversion then
      return diversion(channel, ...)
    end
    return handler(...)
  end
end

---In a worker: from now on, `receiver` gets all that is sent to a channel.
---@param receiver fun(channel: integer, ...: string|number)
function console.divert(receiver)
  diversion = receiver
end

---In the main process: passes on what a worker sent to a channel.
---@param channel integer
---@param ... string
function console.deliver(channel, ...)
  handlers[channel](...)
end

---Writes a line to standard error, after all that was written to standard output.
---@type fun(message: string)
console.complain = console.channel(function(message)
  progress.clear()
  io.stdout:flush()
  io.stderr:write(message, "\n")
end)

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
---@type fun(...: string|number)
console.write = console.channel(function(...)
  progress.clear()
  check_output(io.stdout:write(...))
end)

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
