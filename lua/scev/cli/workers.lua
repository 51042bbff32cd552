-- `-j N`: runs a task for each file in N processes, and passes on their output in the order of the
-- files. A worker that dies loses only the file that it had, and is replaced.

local console = require "scev.cli.console"
local process = require("scev.core").process
local progress = require "scev.cli.progress"

local workers = {}

-- How many files for each worker may be finished while an earlier one is not. Their output waits in
-- memory.
local MAX_AHEAD = 32
local TICK_MILLISECONDS = 500
local SIGINT = 2

-- A request is the number of a file. A reply is its length, an exit status, and the calls of
-- channels, each as the channel, the number of strings, and the strings.
local NUMBER, CALL, STRING = "<i8", "<i4i4", "<s8"
local NUMBER_SIZE = NUMBER:packsize()

---@class (private) scev.cli.Worker
---@field id integer
---@field requests file*
---@field replies file*
---@field file? integer the number of the file that it has

---@param file file*
---@return integer?
local function read_number(file)
  local bytes = file:read(NUMBER_SIZE)
  return bytes and #bytes == NUMBER_SIZE and NUMBER:unpack(bytes) or nil
end

---The life of a worker.
---@param requests file*
---@param replies file*
---@param task fun(index: integer): integer
local function serve(requests, replies, task)
  local parts, length
  local function add(bytes)
    parts[#parts + 1], length = bytes, length + #bytes
  end
  progress.silence()
  console.divert(function(channel, ...)
    add(CALL:pack(channel, select("#", ...)))
    for _, text in ipairs { ... } do
      text = tostring(text)
      add(NUMBER:pack(#text))
      add(text)
    end
  end)
  for index in read_number, requests do
    parts, length = {}, 0
    local finished, status = pcall(task, index)
    status = finished and status or -(console.final_status(status) or console.FAILED) - 1
    replies:write(NUMBER:pack(length), NUMBER:pack(status))
    for _, part in ipairs(parts) do
      replies:write(part)
    end
    assert(replies:flush())
  end
end

---@param task fun(index: integer): integer
---@param others scev.cli.Worker[]
---@return scev.cli.Worker
local function start(task, others)
  local their_requests, requests = assert(process.pipe())
  local replies, their_replies = assert(process.pipe())
  ---@cast requests file*
  ---@cast their_replies file*
  io.stdout:flush()
  local id = assert(process.fork())
  local worker = { id = id, requests = requests, replies = replies }
  if id == 0 then
    -- A pipe ends only when every process has closed it.
    for _, each in ipairs { worker, table.unpack(others) } do
      each.requests:close()
      each.replies:close()
    end
    os.exit(pcall(serve, their_requests, their_replies, task) and 0 or console.INTERRUPTED)
  end
  their_requests:close()
  their_replies:close()
  return worker
end

---@param worker scev.cli.Worker
---@return string? how
---@return integer|string code
local function stop(worker)
  worker.requests:close()
  worker.replies:close()
  return process.wait(worker.id)
end

---@class (private) scev.cli.Reply
---@field status integer negative where the whole command is to end, with `-status - 1`
---@field calls string
---@field crash? string

---@param worker scev.cli.Worker
---@return scev.cli.Reply
local function receive(worker)
  local length, status = read_number(worker.replies), read_number(worker.replies)
  local calls = length and status and (length == 0 and "" or worker.replies:read(length))
  if calls and #calls == length then
    return { status = status, calls = calls }
  end
  local how, code = stop(worker)
  if code == (how == "signal" and SIGINT or console.INTERRUPTED) then
    console.stop(console.INTERRUPTED)
  end
  local ending = how == "signal" and "was killed by signal " or "ended with status "
  return { status = console.FAILED, calls = "", crash = "the analysis " .. ending .. code }
end

---@param reply scev.cli.Reply
---@param name string of the file
---@return integer status
local function deliver(reply, name)
  local calls, position = reply.calls, 1
  while position <= #calls do
    local strings, channel, count = {}, CALL:unpack(calls, position)
    position = position + CALL:packsize()
    for index = 1, count do
      strings[index], position = STRING:unpack(calls, position)
    end
    console.deliver(channel, table.unpack(strings))
  end
  if reply.crash then
    console.complain(name .. ": " .. reply.crash)
  elseif reply.status < 0 then
    console.stop(-reply.status - 1)
  end
  return reply.status
end

---Waits until a worker has finished its file or has died.
---@param pool scev.cli.Worker[]
---@param replies table<integer, scev.cli.Reply>
local function collect(pool, replies)
  local files = {}
  for index, worker in ipairs(pool) do
    files[index] = worker.replies
  end
  local ready = process.readable(TICK_MILLISECONDS, table.unpack(files))
  if ready then
    local worker = pool[ready]
    local reply = receive(worker)
    if worker.file then
      replies[worker.file], worker.file = reply, nil
    end
    if reply.crash then
      table.remove(pool, ready)
    end
  end
end

---@param pool scev.cli.Worker[]
---@param jobs integer
---@param task fun(index: integer): integer
---@return scev.cli.Worker?
local function idle_worker(pool, jobs, task)
  for _, worker in ipairs(pool) do
    if not worker.file then
      return worker
    end
  end
  if #pool < jobs then
    pool[#pool + 1] = start(task, pool)
    return pool[#pool]
  end
end

---@param names string[] of the files
---@param jobs integer
---@param task fun(index: integer): integer gives an exit status
---@return integer status the highest
function workers.run(names, jobs, task)
  local pool, replies, started, status = {}, {}, 0, console.DONE
  for index, name in ipairs(names) do
    progress.file(name)
    repeat
      local has_room = started < math.min(#names, index + jobs * MAX_AHEAD)
      local worker = has_room and idle_worker(pool, jobs, task)
      if worker then
        started = started + 1
        worker.file = started
        worker.requests:write(NUMBER:pack(started)):flush()
      elseif not replies[index] then
        collect(pool, replies)
        progress.tick()
      end
    until replies[index] and not worker
    progress.file(nil)
    status, replies[index] = math.max(status, deliver(replies[index], name)), nil
  end
  for _, worker in ipairs(pool) do
    stop(worker)
  end
  return status
end

return workers
