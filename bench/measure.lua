-- Measuring programs, and showing the results beside each other.

local system = require "bench.system"

local measure = {}

---What a run used: `seconds` of processor time, `elapsed` ones, `megabytes` at its peak, whether it
---was `stopped` at its limit (0 or 1), and each `name=number` that it wrote to standard error.
---@alias bench.Figures table<string, number>

local NO_LIMIT = 3600

measure.llvm_driver = system.folder .. "/llvm_driver"

---The words that run a script of bench/workloads.
---@param name string
---@param ... string|number|string[]
---@return table words
function measure.workload(name, ...)
  return { "lua5.4", "bench/workloads/" .. name .. ".lua", ... }
end

---Runs a program once, and drops its standard output.
---@param words table as `system.command` takes them
---@param limit? integer in seconds
---@return bench.Figures
function measure.once(words, limit)
  local command = system.command { system.folder .. "/stopwatch", limit or NO_LIMIT, words }
  local messages, succeeded = system.run(command .. " 2>&1 >/dev/null")
  if not succeeded then
    error(("%s failed:\n%s"):format(command, messages), 0)
  end
  local figures = {}
  for name, value in messages:gmatch "([%a_]+)=([%d.]+)" do
    figures[name] = tonumber(value)
  end
  return figures
end

---How many instructions a program runs, which does not drift with the machine's load. Valgrind
---counts them, since a virtual machine seldom has the processor's counters.
---@param words table
---@return number
function measure.instructions(words)
  local counter =
    { "valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null" }
  local messages = system.run(system.command { counter, words } .. " 2>&1 >/dev/null")
  local digits = assert(messages:match "I%s+refs:%s*([%d,]+)", messages)
  return assert(tonumber((digits:gsub(",", ""))))
end

---@param runs bench.Figures[]
---@return bench.Figures
local function median_of(runs)
  local medians = {}
  for name in pairs(runs[1]) do
    local values = {}
    for _, figures in ipairs(runs) do
      values[#values + 1] = figures[name]
    end
    table.sort(values)
    medians[name] = values[#values // 2 + 1]
  end
  return medians
end

---The median of each figure of each program. They take turns, so that a change in the machine's
---load falls on all alike.
---@param programs table[] the words of each
---@param repetitions integer
---@param limit? integer in seconds, for each run
---@return bench.Figures ...
function measure.medians(programs, repetitions, limit)
  local runs, medians = {}, {}
  for repetition = 1, repetitions do
    for index, words in ipairs(programs) do
      runs[index] = runs[index] or {}
      runs[index][repetition] = measure.once(words, limit)
    end
  end
  for index = 1, #programs do
    medians[index] = median_of(runs[index])
  end
  return table.unpack(medians)
end

---@param seconds number
---@return string
function measure.time(seconds)
  return ("%.1f ms"):format(seconds * 1000)
end

---@param megabytes number
---@return string
function measure.memory(megabytes)
  return ("%.1f MB"):format(megabytes)
end

---@param a number
---@param b number
---@return string
function measure.ratio(a, b)
  return ("%.2f"):format(a / b)
end

---Prints a table with a row for each `{ title, format, ours, theirs }`.
---@param peer string
---@param comparisons [string, (fun(value: number): string), number, number][]
function measure.compare(peer, comparisons)
  local rows = { { "", "scev", peer, peer .. " / scev" } }
  for _, comparison in ipairs(comparisons) do
    local title, format, ours, theirs = table.unpack(comparison)
    rows[#rows + 1] = { title, format(ours), format(theirs), measure.ratio(theirs, ours) }
  end
  system.print_table(rows)
end

return measure
