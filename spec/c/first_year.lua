-- Builds each program of first_year.txt with the built-in front end and with clang, runs both on
-- one input, and compares what they print and return. It is too slow for `make test`.
local scev = require "scev"
local shell = require "spec.support.shell"

local INPUT = "5 3 1 3\n7 2 nine lives\n9\n"
-- Optimising our side makes a flag or a tag that claims too much change the results.
local BUILD = [[clang-22 -w -ffp-contract=off theirs.c -lm -o theirs &&
  opt-22 -passes='verify,default<O2>' ours.ll -o ours.bc && clang-22 -w ours.bc -lm -o ours]]

local function disagreement(source)
  local module, message = scev.c(source, "theirs.c")
  if not module then
    return message
  end
  local folder <close> = shell.folder()
  local function run(command)
    local result = shell.run(("cd %s && %s"):format(shell.quote(folder.path), command))
    return ("%s%s(status %d)"):format(result.stdout, result.stderr, result.status)
  end
  shell.write(folder.path .. "/theirs.c", source)
  shell.write(folder.path .. "/ours.ll", module:text())
  shell.write(folder.path .. "/input", INPUT)
  local built = run(BUILD)
  if built ~= "(status 0)" then
    return built
  end
  local theirs, ours = run "./theirs <input", run "./ours <input"
  return theirs ~= ours and ("clang: %s\nscev: %s"):format(theirs, ours) or nil
end

local agreeing, total = 0, 0
local text = shell.read(arg[1] or "spec/c/first_year.txt"):gsub("//// ", "\0")
for name, source in text:gmatch "\0([^\n]*)\n([^\0]*)" do
  local problem = disagreement(source)
  agreeing, total = agreeing + (problem and 0 or 1), total + 1
  if problem then
    print(name .. ": " .. problem)
  end
end
print(("%d of %d compile and agree with clang"):format(agreeing, total))
