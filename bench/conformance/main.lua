-- Compares the facts of `scev print` with those of opt-22; `make conformance` runs it.

local argparse = require "argparse"
local compare = require "scev.diff.compare"
local scev = require "scev"
local side = require "scev.diff.side"
local system = require "bench.system"

local VERDICTS = { "same", "better", "other", "lost", "new" }

local tallies, kind_names = {}, compare.KINDS
for _, kind in ipairs(kind_names) do
  tallies[kind] = { same = 0, better = 0, other = 0, lost = 0, new = 0 }
end

local parser = argparse("make conformance", "CONFORMANCE_FLAGS= holds the options.")
parser:argument("inputs", "Files of IR, or folders of them (BENCH_INPUT=)."):args "+"
parser:option("--losses", "List the facts of this kind that are not kept."):choices(kind_names)
parser:option("--gains", "List the facts of this kind that are better or new."):choices(kind_names)
local arguments = parser:parse()

local LISTED = {
  other = arguments.losses,
  lost = arguments.losses,
  better = arguments.gains,
  new = arguments.gains,
}

---opt is slow to print, so its answers are saved, by its version and the file's contents.
---@param path string
---@return string? report
local function opt_report(path)
  local file, folder = system.command { path }, system.folder .. "/opt"
  local digest = system.run(("opt-22 --version | cat - %s | sha256sum"):format(file)):match "%x+"
  local script = [[
    saved=%s
    if [ ! -e "$saved" ]; then
      mkdir -p "${saved%%/*}"
      opt-22 -disable-output -passes='print<scalar-evolution>' <%s 2>"$saved.new" || exit
      mv "$saved.new" "$saved"
    fi
    cat "$saved"]]
  local report, succeeded =
    system.run(script:format(system.command { folder .. "/" .. digest }, file))
  return succeeded and report or nil
end

---@param path string
---@param findings scev.diff.Finding[]
local function record(path, findings)
  for _, finding in ipairs(findings) do
    local tally = tallies[finding.kind]
    tally[finding.verdict] = tally[finding.verdict] + 1
    if LISTED[finding.verdict] == finding.kind then
      local place = { finding["function"], finding.subject, finding.question }
      print(("%s: %s: %s"):format(path, table.concat(place, " "), finding.verdict))
      print(("  opt:  %s\n  scev: %s"):format(finding.old or "-", finding.new or "-"))
    end
  end
end

local function print_tallies()
  local rows = { { "", "LLVM's facts", "kept", table.unpack(VERDICTS) } }
  for _, name in ipairs(kind_names) do
    local tally = tallies[name]
    local kept = tally.same + tally.better
    local total = kept + tally.other + tally.lost
    -- Rounded down, so that 100% means all.
    local row = { name, total, total > 0 and ("%.1f%%"):format(1000 * kept // total / 10) or "-" }
    for _, verdict in ipairs(VERDICTS) do
      row[#row + 1] = tally[verdict]
    end
    rows[#rows + 1] = row
  end
  system.print_table(rows)
end

local compared, refused = 0, 0
for _, path in ipairs(system.ir_files(arguments.inputs)) do
  local theirs = opt_report(path)
  if theirs then
    local module <close>, message = scev.load(path)
    local report = side.of_report(theirs)
    if module and report then
      record(path, compare.sides(report, side.of_module(module, {})).findings)
    end
    io.stderr:write(message and message .. "\n" or "")
    compared, refused = compared + 1, refused + (module and 0 or 1)
  else
    io.stderr:write(path, ": left out, because opt-22 fails on it\n")
  end
end
print(("Files compared: %d. Files that scev fails on: %d."):format(compared, refused))
print_tallies()
os.exit(compared > 0 and refused == 0)
