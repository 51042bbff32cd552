local generator = require "spec.check.generator"
local questions_of = require "spec.robust.questions"
local scev = require "scev"

local TRIALS = tonumber(os.getenv "SCEV_TRIALS") or 1

local function shuffle(list)
  for index = #list, 2, -1 do
    local other = math.random(index)
    list[index], list[other] = list[other], list[index]
  end
end

local function assert_order_free(text, name, label)
  local questions, answers = questions_of(scev.read(text):func(name)), {}
  for round = 1, 3 do
    local module <close> = scev.read(text)
    local f = module:func(name)
    -- A derivation makes the analysis run again, recording. The first round has them last.
    shuffle(questions)
    for pass = 1, 2 do
      for _, question in ipairs(questions) do
        if round > 1 or pass > 1 or not question.name:find "^derivation" then
          local answer = question.ask(f)
          answers[question.name] = answers[question.name] or answer
          if answer ~= answers[question.name] then
            assert.equal(answers[question.name], answer, label .. ": " .. question.name)
          end
        end
      end
    end
  end
  return #questions
end

describe("a function's answers", function()
  it("are the same in any order, before and after derivations are recorded", function()
    math.randomseed(1)
    local asked = assert_order_free(require "spec.api.support.functions", "grid", "grid")
    for seed = 1, 25 * TRIALS do
      asked = asked + assert_order_free(generator.from_seed(seed), "f", "seed " .. seed)
    end
    assert.is_true(asked > 1000)
  end)
end)
