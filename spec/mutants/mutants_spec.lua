local trial = require "spec.mutants.trial"

local SEED = [[
define void @f(i4 %n, i4 %step) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i4 %i, %step
  %more = icmp ult i4 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}]]

describe("the mutants of a loop", function()
  it("are valid, differ from each other, and have no claim that a run refutes", function()
    local seen, distinct, text = {}, 0, SEED
    for seed = 1, 300 do
      text = seed % 5 == 0 and SEED or text
      text = seed % 20 == 0 and trial.splice(text, seed, SEED) or trial.mutate(text, seed)
      assert(require("scev").read(text))
      assert.is_falsy(trial.refuted(text))
      distinct = distinct + (seen[text] and 0 or 1)
      seen[text] = true
    end
    assert.is_true(distinct > 250)
  end)
end)
