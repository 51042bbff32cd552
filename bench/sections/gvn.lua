local measure = require "bench.measure"
local system = require "bench.system"

local OPT = { "opt-22", "-S", "-disable-verify", "-passes=newgvn" }

---@param words table
---@return string
local function output_of(words)
  local text, succeeded = system.run(system.command(words))
  assert(succeeded, "a command failed")
  return text
end

---LLVM marks each unreachable block with a store, which is not counted against it.
---@param text string
---@return integer
local function count_instructions(text)
  local module <close> = assert(require("scev").read(text))
  local count = 0
  for _, func in ipairs(module:funcs()) do
    for _, block in ipairs(func:blocks()) do
      count = count + #block.instructions
    end
  end
  return count - select(2, text:gsub("\n  store i8 poison, ptr null", ""))
end

---@param options bench.Options
local function run(options)
  local before = 0
  local ours, opt = { removed = 0, seconds = 0, megabytes = 0 }, {}
  for key, value in pairs(ours) do
    opt[key] = value
  end
  local empty = system.write(system.folder .. "/empty.ll", "")
  local starting = measure.medians({ { OPT, empty } }, options.repetitions).seconds
  for _, file in ipairs(options.files) do
    local programs = { { "bin/scev", "gvn", file }, { OPT, file } }
    local figures = { measure.medians(programs, options.repetitions) }
    local size = count_instructions(output_of { "cat", file })
    before = before + size
    for index, total in ipairs { ours, opt } do
      local text = output_of(programs[index])
      local result = system.write(system.folder .. "/numbered.ll", text)
      output_of { "opt-22", "-disable-output", "-passes=verify", result }
      total.removed = total.removed + size - count_instructions(text)
      total.seconds = total.seconds + figures[index].seconds
      total.megabytes = math.max(total.megabytes, figures[index].megabytes)
    end
  end
  local heading = "%d files, %d instructions. Each is read, rewritten, printed and then verified."
  print(heading:format(#options.files, before))
  local working = opt.seconds - starting * #options.files
  measure.compare("newgvn", {
    { "instructions removed", tostring, ours.removed, opt.removed },
    { "start to exit", measure.time, ours.seconds, opt.seconds },
    { "the same without opt's start-up", measure.time, ours.seconds, working },
    { "peak memory", measure.memory, ours.megabytes, opt.megabytes },
  })
end

return { title = "Value numbering", run = run }
