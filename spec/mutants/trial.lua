-- What libFuzzer calls through driver.c: to make a mutant, and to check its claims.

local Code = require "spec.mutants.code"
local mutations = require "spec.mutants.mutations"
local sweep = require "spec.check.sweep"

local trial = {}

local function read(text)
  return Code.read(text, math.random)
end

-- One to three changes, each of which leaves valid IR.
function trial.mutate(text, seed)
  math.randomseed(seed)
  local wanted = math.random(3)
  local code = read(text)
  for _ = 1, code and 10 or 0 do
    local mutant = mutations.mutate(code)
    code = read(mutant)
    if code and mutant ~= text then
      text, wanted = mutant, wanted - 1
    end
    code = code or read(text)
    if wanted == 0 then
      break
    end
  end
  return text
end

function trial.splice(text, seed, other)
  math.randomseed(seed)
  local code, guest = read(text), read(other)
  local mutant = code and guest and mutations.splice(code, guest)
  return mutant and read(mutant) and mutant or trial.mutate(text, seed)
end

-- The text under a comment that says what is false, or nil.
function trial.refuted(text)
  local options = { budget = 25000, derived = #text % 4 == 0 }
  local result = text ~= "" and sweep.check(text, options)
  local found = result and result.refuted[1]
  return found and sweep.described(found) .. text
end

return trial
