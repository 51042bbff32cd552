-- For spec/native/lua_host.c: a little of everything, and all its answers as one text.

local generator = require "spec.check.generator"
local questions_of = require "spec.robust.questions"
local scev = require "scev"

local answers = {}
for seed = 1, 12 do
  local f = scev.read((generator.from_seed(seed))):func "f"
  answers[#answers + 1] = f:report { extended = true }
  for _, question in ipairs(questions_of(f)) do
    answers[#answers + 1] = question.ask(f)
  end
  local ctx = scev.context()
  local stay = ctx:parse(("{%%a,+,%d}<%%L> ult %%n"):format(seed), "i200")
  answers[#answers + 1] = tostring(ctx:loop("L"):solve(stay, { assume = true }).exact)
end
return table.concat(answers, "\n")
