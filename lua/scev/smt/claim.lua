-- A claim as a script, and what z3 makes of it.

local arguments = require "scev.arguments"
local shell = require "scev.shell"

local Claim = { DEFAULT_SECONDS = 10 }

---A statement that z3 can prove or refute.
---@class scev.smt.Claim
---@field sentence string what is claimed, in words
---@field script string SMT-LIB 2; `unsat` proves the claim
---@field line? integer in the IR
local methods = {}
local METATABLE = { __name = "scev.smt.Claim", __index = methods }

---@type table<scev.smt.Claim, scev.smt.Unknown[]>
local unknowns_of = setmetatable({}, { __mode = "k" })

---@param script scev.smt.Script
---@param sentence string
---@param goal string
---@param is_shared? boolean whether many claims have this script, so that it is written on demand
---@return scev.smt.Claim
function Claim.new(script, sentence, goal, is_shared)
  local function member(_, key)
    return key == "script" and script:text(sentence, goal) or methods[key]
  end
  local claim = setmetatable(
    { sentence = sentence, script = not is_shared and script:text(sentence, goal) or nil },
    is_shared and { __name = METATABLE.__name, __index = member } or METATABLE
  )
  unknowns_of[claim] = script.unknowns
  return claim
end

local found = false

---@return boolean
function Claim.has_solver()
  found = found or shell.run "command -v z3" ~= nil
  return found
end

---@param text string
---@param seconds integer
---@return string answer
local function ask(text, seconds)
  local script <close> = shell.temporary(text)
  -- z3 fails when it is asked for a model that there is not, and shows Ctrl-C in its answer.
  local command = shell.command { "z3", "-smt2", "-T:" .. seconds, script.path }
  local answer, errors = shell.run(command .. " || true")
  if not answer or answer:find "interrupted from keyboard" or errors:find "interrupted" then
    error("interrupted!", 0)
  end
  return answer .. errors
end

---Asks z3, which must be on PATH.
---@param options? { seconds: integer? } how long it may take; 10
---@return boolean? proved nil if there is no answer
---@return ({ name: string, value: scev.Number }[]|string)? counterexample or why there is no answer
function methods:prove(options)
  local unknowns = unknowns_of[self] or arguments.wrong("self", "scev.smt.Claim expected")
  local seconds = arguments.options(options, "seconds").seconds or Claim.DEFAULT_SECONDS
  arguments.integer("seconds", seconds, 1, 1000000)
  if not Claim.has_solver() then
    return nil, "z3 is not on PATH"
  end
  local questions = { self.script, "(set-option :pp.bv_literals false)\n" }
  for _, unknown in ipairs(unknowns) do
    questions[#questions + 1] = ("(get-value (%s))\n"):format(unknown.term)
    questions[#questions + 1] = unknown.poison and ("(get-value (%s))\n"):format(unknown.poison)
  end
  questions[#questions + 1] = "(get-info :reason-unknown)\n"
  local answer = ask(table.concat(questions), seconds)
  local verdict = answer:match "^[^\n]*"
  if verdict == "unsat" then
    return true
  elseif verdict ~= "sat" then
    return nil, verdict == "timeout" and ("no answer in %d s"):format(seconds) or "z3: " .. verdict
  end
  local counterexample = {}
  for index, unknown in ipairs(unknowns) do
    local digits, e = answer:match("%(%(" .. unknown.term .. "%s+%(_%s+bv(%d+)"), unknown.e
    local value = e and e.context:constant(digits, e.width).value
      or math.tointeger(tonumber(digits))
    local is_poison = unknown.poison and answer:find("((" .. unknown.poison .. " true))", 1, true)
    counterexample[index] =
      { name = unknown.name, value = is_poison and "poison" or value or digits }
  end
  return false, counterexample
end

return Claim
