-- Reads and analyses the named files, and reports the time of each phase and the bytes. Ranges and
-- other answers are worked out when the report asks for them, so analysing includes its text.

local scev = require "scev"

local totals = { read = 0, analyse = 0, input = 0, output = 0 }
local clock = os.clock()

---Charges the time since the last call to a phase.
---@param phase string
local function charge(phase)
  local now = os.clock()
  totals[phase], clock = totals[phase] + now - clock, now
end

for _, path in ipairs(arg) do
  local file <close> = assert(io.open(path))
  totals.input = totals.input + assert(file:seek "end")
  collectgarbage()
  clock = os.clock()
  local functions = assert(scev.load(path)):funcs()
  charge "read"
  for _, f in ipairs(functions) do
    totals.output = totals.output + #f:report()
  end
  charge "analyse"
end
totals.work = totals.read + totals.analyse
for name, total in pairs(totals) do
  io.stderr:write(("%s=%f\n"):format(name, total))
end
