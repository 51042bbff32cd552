-- Compares the pairs of accesses that we call independent with those of opt's print<da>, and tries
-- to refute by runs each independence that only opt claims.
-- Usage: lua5.4 spec/dependence/compare_pairs.lua [--show] FILE.ll...

local claims = require "scev.check.claims"
local judges = require "scev.check.judges"
local scev = require "scev"
local shell = require "scev.shell"

local LIMITS = { inputs = 128, steps = 200000, budget = 30000000, seed = 0 }

---opt's verdicts by function, in the order of the pairs; nil if it cannot read the file.
---@param path string
---@return table<string, {first: string, second: string, none: boolean}[]>?
local function verdicts_of(path)
  local text =
    shell.run(shell.command { "opt-22", "-disable-output", "-passes=print<da>", path } .. " 2>&1")
  local functions, list = {}, {}
  for line in (text or ""):gmatch "[^\n]+" do
    local name, first, second =
      line:match "for function '(.*)':$", line:match "^Src: *(.-) %-%-> Dst: *(.*)$"
    if name then
      list = {}
      functions[name] = list
    elseif first then
      list[#list + 1] = { first = first, second = second }
    elseif line:find "^ *da analyze %- none!" then
      list[#list].none = true
    end
  end
  return text and functions
end

---The instructions that opt pairs, each with itself and with every later one. Its first pairs list
---them all.
---@param f scev.Function
---@param verdicts {first: string, second: string}[]
---@return scev.Instruction[]
local function paired_instructions(f, verdicts)
  local count, found = (math.sqrt(8 * #verdicts + 1) - 1) // 2, {}
  local function shape(text)
    return (text:gsub(", !.*", ""):gsub(" #%d+", ""))
  end
  for _, value in ipairs(f:values()) do
    local wanted = #found < count and verdicts[#found + 1].second
    found[#found + 1] = wanted and value.text and shape(value.text) == shape(wanted) and value
      or nil
  end
  return #found == count and found or {}
end

---@param a scev.Instruction
---@param b scev.Instruction
---@return scev.check.Claim
local function independence(a, b)
  local function test(run)
    local touched = { [a.index] = {}, [b.index] = {} }
    for _, access in ipairs(run.accesses) do
      local own, other =
        touched[access.instruction], touched[access.instruction == a.index and b.index or a.index]
      for byte = 0, own and math.min(access.size, 64) - 1 or -1 do
        if other[access.address + byte] then
          return false, "they touch one byte"
        end
        own[access.address + byte] = true
      end
    end
    return true
  end
  return { claim = "", kind = "dependence", line = a.line, accesses = true, test = test }
end

---@param f scev.Function
---@param verdicts table[]
---@param report fun(outcome: string, a: scev.Instruction, b: scev.Instruction, detail: string?)
local function compare(f, verdicts, report)
  local instructions, dependent, place = paired_instructions(f, verdicts), {}, 0
  local dependences, limit = f:dependences(nil, { all = true })
  for _, dependence in ipairs(dependences) do
    local a, b = dependence.from.instruction.index, dependence.to.instruction.index
    dependent[math.min(a, b) .. " " .. math.max(a, b)] = dependence
  end
  for index, a in ipairs(instructions) do
    for other = index, #instructions do
      local b = instructions[other]
      local ours = dependent[a.index .. " " .. b.index] or limit
      local kinds = a.opcode .. b.opcode
      place = place + 1
      if kinds ~= "storestore" and kinds ~= "storeload" and kinds ~= "loadstore" then
        report("not compared", a, b)
      elseif not verdicts[place].none or not ours then
        report(ours and "dependent for both" or verdicts[place].none and "kept" or "added", a, b)
      else
        local runner <close> = claims.of(f)
        local found =
          judges.try(runner --[[@as scev.Claims]], { independence(a, b) }, LIMITS)[1].counterexample
        report(found and "refuted" or "lost", a, b, tostring(ours) .. " " .. (ours.reason or ""))
      end
    end
  end
end

local show, tally = arg[1] == "--show" and table.remove(arg, 1), {}
for _, path in ipairs(arg) do
  local verdicts, module = verdicts_of(path), scev.load(path)
  for _, f in ipairs(verdicts and module and module:funcs() or {}) do
    compare(f, verdicts[f.name:sub(2):gsub('^"(.*)"$', "%1")] or {}, function(outcome, a, b, detail)
      tally[outcome] = (tally[outcome] or 0) + 1
      if detail and (show or outcome == "refuted") then
        print(
          ("%s: %s %s lines %d and %d: %s"):format(
            outcome,
            path:match "[^/]*$",
            f.name,
            a.line,
            b.line,
            detail
          )
        )
      end
    end)
  end
end
local OUTCOMES = { "kept", "lost", "refuted", "added", "dependent for both", "not compared" }
for _, outcome in ipairs(OUTCOMES) do
  print(("%-20s%6d"):format(outcome, tally[outcome] or 0))
end
