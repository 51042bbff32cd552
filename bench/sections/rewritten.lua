-- Real programs are compiled from the output of `scev gvn`, and must do what the originals do.

local system = require "bench.system"

local EXAMPLES = "/usr/share/doc/zlib1g-dev/examples/"
local BASE = system.folder .. "/rewritten"

-- `work` is a shell command, in which %s is the program.
local PROGRAMS = {
  { name = "enough", source = EXAMPLES .. "enough.c", work = "%s 150 8 14" },
  {
    name = "gun",
    source = EXAMPLES .. "gun.c",
    work = "find csrc -name '*.c' | sort | xargs cat | gzip | %s",
  },
  { name = "images", source = "bench/images.c", work = "%s" },
}

local SHAPES = {
  { name = "plain", flags = { "-O1", "-Xclang", "-disable-llvm-passes" }, passes = "sroa" },
  { name = "-O1", flags = { "-O1" }, passes = "verify" },
}

---@param command string
---@return string
local function output_of(command)
  local text, succeeded = system.run(command)
  if not succeeded then
    error(command .. " failed", 0)
  end
  return text
end

---@param program table
---@param input string
---@param level string
---@return string
local function compile_and_work(program, input, level)
  output_of(system.command { "clang-22", "-w", level, input, "-o", BASE, "-lz", "-lm" })
  return output_of(program.work:format(system.command { BASE }))
end

local function run()
  local rows = { { "", "instructions", "removed", "bytes of output", "" } }
  for _, program in ipairs(PROGRAMS) do
    local expected = compile_and_work(program, program.source, "-O0")
    for _, shape in ipairs(SHAPES) do
      local emit = { "clang-22", "-w", "-S", "-emit-llvm", shape.flags, program.source, "-o", "-" }
      local prepare = { "opt-22", "-S", "-passes=" .. shape.passes }
      local ir = output_of(system.command(emit) .. " | " .. system.command(prepare))
      local text, counts = assert(require("scev").read(ir)):gvn { check = true, evolution = true }
      local size, removed = 0, 0
      for _, count in ipairs(counts) do
        size, removed = size + count.instructions, removed + count.removed
      end
      -- Optimising lets a flag that was wrongly kept do its harm.
      local found = compile_and_work(program, system.write(BASE .. ".ll", text), "-O1")
      local title = ("%s, %s"):format(program.name, shape.name)
      if found ~= expected then
        error(title .. ": the output differs", 0)
      end
      rows[#rows + 1] = { title, size, removed, #found, "same" }
    end
  end
  system.print_table(rows)
end

return { title = "Programs compiled after value numbering", run = run }
