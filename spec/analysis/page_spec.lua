-- Both columns of answers in docs/loops.md are what the two programs say.

local answers = require "spec.analysis.support.answers"
local code = require "spec.analysis.support.code"
local shell = require "spec.support.shell"

local rows = {}
for line in shell.read("docs/loops.md"):gmatch "[^\n]+" do
  local kind, statements, llvm, ours = line:match "^| (.-) | `(.-)` | (.-) | (.-) |$"
  rows[#rows + 1] = kind and { kind = kind, statements = statements, llvm = llvm, ours = ours }
end

describe("docs/loops.md", function()
  it("has its tables", function()
    assert.is_true(#rows >= 20)
  end)

  for _, row in ipairs(rows) do
    it("gives our answer for: " .. row.kind, function()
      local f = answers.compile(row.statements):func "f"
      if row.ours == "never ends" then
        assert.equal("out of steps", f:run_with({ steps = 5000 }, 0, 0, 0, 0, 0, 0, 0).outcome)
      else
        code.checked(f)
      end
      assert.equal(row.ours, answers.of(f:report { extended = true }, row.statements))
    end)
  end

  it("gives LLVM's answers", function()
    if not shell.has "opt-22" then
      return pending "needs opt-22"
    end
    for _, row in ipairs(rows) do
      local report = answers.llvm(answers.compile(row.statements))
      assert.equal(row.llvm, answers.of(report, row.statements), row.kind)
    end
  end)
end)
