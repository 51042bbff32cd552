local Script = require "scev.smt.script"
local Unrolling = require "scev.smt.unrolling"
local bits = require "scev.smt.bits"
local bounds = require "scev.smt.bounds"
local generator = require "spec.check.generator"
local runs = require "scev.smt.runs"
local scev = require "scev"
local shell = require "spec.support.shell"
local smt = require "scev.smt"

local TWO_EXITS = [[
define void @f(i32 %m, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = icmp eq i32 %i, %m
  br i1 %first, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %second = icmp ne i32 %i, %n
  br i1 %second, label %loop, label %done
done:
  ret void
}]]

local function read(text)
  return assert(scev.read(text)):func "f"
end

local with_z3 = shell.has "z3" and it or pending

describe("the check of all short runs", function()
  with_z3("proves the claims about a loop with two exits", function()
    local sentences = {}
    for _, claim in ipairs(assert(smt.runs(read(TWO_EXITS), 3))) do
      assert.is_true(claim:prove(), claim.sentence)
      sentences[claim.sentence] = true
    end
    assert.is_true(sentences["%loop takes (%m umin_seq %n) backedges"])
    assert.is_true(sentences["%i ends as (%m umin_seq %n)"])
  end)

  with_z3("refutes a count that reads poison, and one that is off by one", function()
    local function counterexample(text)
      local f = read(TWO_EXITS)
      local goals = assert(runs.goals(f:analysis(), 3))
      local before = #goals
      goals:add_count {
        loop = f:loop "loop",
        exact = f:parse(text),
        multiple = 1,
        predicates = {},
        predicate = f:parse "true",
      }
      local proved, values = goals:claim(goals[before + 1]):prove()
      assert.is_false(proved)
      return { values[1].value, values[2].value }
    end
    assert.same({ 0, "poison" }, counterexample "%m umin %n")
    assert.same(
      { 3, 3 },
      counterexample "select(%m eq 3, select(%n eq 3, 2, 3 umin %n), %m umin_seq %n)"
    )
  end)

  with_z3("gives the values and the poison that the interpreter gives", function()
    local Claim, compared = require "scev.smt.claim", 0
    for seed = 1, 30 do
      local text, loops = generator.from_seed(seed, nil, true)
      local f, numbers = read(text), {}
      for index, argument in ipairs(f:arguments()) do
        numbers[index] = (seed + index) % 3 % (1 << math.min(f:expr(argument).width, 2))
      end
      local run = f:run_with({ steps = 150 }, table.unpack(numbers))
      if loops == 1 and run.outcome == "returned" and not text:find "freeze" then
        local script, parts = Script.new {}, {}
        local _, backedges = next(run.backedges)
        local unrolling = Unrolling.new(script, f:analysis(), backedges or 0)
        for index, unknown in ipairs(script.unknowns) do
          script:assume(bits.apply("=", unknown.term, bounds.constant(unknown.e, numbers[index])))
          script:assume(bits.negation(unknown.poison))
        end
        for _, value in ipairs(f:values()) do
          local e = value.block and value.name and f:expr(value)
          for copy, state in ipairs(e and unrolling.after[value.block] or {}) do
            local seen, datum = run.values[value.name], state.data[value.name]
            if type(seen) == "table" then
              seen = seen[copy]
            end
            local same = seen == "poison" and datum.poison
              or seen ~= nil
                and bits.all {
                  bits.negation(datum.poison),
                  bits.apply("=", datum.term, bounds.constant(e, seen)),
                }
            parts[#parts + 1] = bits.apply("=", state.reached, tostring(seen ~= nil))
            parts[#parts + 1] = same or nil
          end
        end
        assert.is_true(Claim.new(script, "the same run", bits.all(parts)):prove(), text)
        assert.is_false(Claim.new(script, "no run", "false"):prove(), text)
        compared = compared + 1
      end
    end
    assert.is_true(compared >= 5)
  end)

  with_z3("refutes nothing in random loops with several exits", function()
    local options = { seed = 1, loops = 12, iterations = 3, seconds = 1, shape = "exits" }
    local total = require("spec.smt.sweep").run(options, function(seed, text)
      error(("seed %d\n%s"):format(seed, text))
    end)
    assert.is_true(total.claims > 100)
  end)

  it("says why it leaves a function out", function()
    local with_call = TWO_EXITS:gsub("ret void", "call void @f(i32 0, i32 0)\n  ret void")
    assert.same({ nil, "line 13 calls a function" }, { smt.runs(read(with_call), 2) })
    local tangled = "define void @f(i1 %c) {\nbr i1 %c, label %a, label %b\n"
      .. "a:\nbr label %b\nb:\nbr label %a\n}"
    assert.matches("several entries", select(2, smt.runs(read(tangled), 2)))
  end)
end)

describe("a loop that is declared in a function's analysis", function()
  for _, name in ipairs { "done", "latch", "other" } do
    it("changes no claim, under the name " .. name, function()
      local f = read((TWO_EXITS:gsub("done:", "%0\n  %%p = phi i32 [ 1, %%loop ], [ 1, %%latch ]")))
      local function sentences()
        local list = {}
        for _, claims in ipairs { smt.claims(f), (smt.runs(f, 1)) } do
          for _, claim in ipairs(claims) do
            list[#list + 1] = claim.sentence
          end
        end
        return list
      end
      local before = sentences()
      f:analysis():loop(name, { count = f:parse "i8 3" })
      assert.same(before, sentences())
    end)
  end
end)
