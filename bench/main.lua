-- The benchmark; `make bench` builds what it needs and runs it.

local argparse = require "argparse"
local system = require "bench.system"

---@class bench.Options
---@field files string[] of IR
---@field repetitions integer

---@class bench.Section
---@field title string
---@field run fun(options: bench.Options) measures, and prints a table

-- Each is a module of bench/sections that returns a `bench.Section`.
local SECTIONS = {
  "asking",
  "analysis",
  "startup",
  "building",
  "contexts",
  "scale",
  "commands",
  "gvn",
  "rewritten",
}

local parser = argparse("make bench", "Times scev beside LLVM 22. BENCH_FLAGS= holds the options.")
parser:argument("inputs", "Files of IR, or folders of them (BENCH_INPUT=)."):args "+"
parser:option("--repetitions", "How many runs a median is taken of.", "5"):convert(tonumber)
parser:option("--section", "Run only this section."):choices(SECTIONS):count "*"
local arguments = parser:parse()

local options = { files = system.ir_files(arguments.inputs), repetitions = arguments.repetitions }
io.stdout:setvbuf "line"
print(("Processor time and peak resident memory: medians of %d runs."):format(options.repetitions))
for _, name in ipairs(#arguments.section > 0 and arguments.section or SECTIONS) do
  ---@type bench.Section
  local section = require("bench.sections." .. name)
  print(("\n%s (%s)"):format(section.title, name))
  section.run(options)
end
