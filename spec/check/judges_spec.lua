local core = require "scev.core"
local judges = require "scev.check.judges"
local scev = require "scev"

local TRIANGLE = [[
define void @f(ptr %a, i8 noundef %n) {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %go = icmp slt i8 %i, %n
  br i1 %go, label %inner, label %done
inner:
  %j = phi i8 [ 0, %outer ], [ %j.next, %inner ]
  %p = getelementptr i16, ptr %a, i8 %j
  store i16 0, ptr %p, align 1
  %j.next = add i8 %j, 1
  %more = icmp ne i8 %j, %i
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i8 %i, 1
  br label %outer
done:
  ret void
}]]

describe("a judge in Lua", function()
  local f = assert(scev.read(TRIANGLE)):func "f"
  local function try(claim)
    local list <close> = core.no_claims(f)
    return judges.try(list, { claim }, { inputs = 40, steps = 3000, budget = 1e6, seed = 0 })[1]
  end

  it("sees how often blocks ran, and refutes with the shortest run", function()
    local function total(formula)
      return try {
        test = function(run)
          return run.entries["%inner"] == formula(math.max(run.values["%n"], 0)), "it differs"
        end,
      }
    end
    local right = total(function(n)
      return n * (n + 1) // 2
    end)
    assert.same({ true }, { right.tested, right.counterexample })
    local wrong = total(function(n)
      return n
    end).counterexample
    assert.same({ "2", "it differs" }, { wrong[2], wrong.reason })
  end)

  it("sees each access with its iterations, and evaluates at the end of a visit", function()
    local count, seen = f:loop("inner"):count().exact, 0
    local trial = try {
      accesses = true,
      reads = { count, f:expr "a" },
      test = function(run)
        for _, access in ipairs(run.accesses) do
          local visit = access.visit
          assert.equal(run:evaluate(f:expr "a", visit) + 2 * access.iteration, access.address)
          assert.same({ 2, true, "%outer" }, { access.size, access.writes, visit.parent.loop })
          assert.equal("store", f:values()[access.instruction].opcode)
          assert.equal(visit.backedges, run:evaluate(count, visit))
          seen = seen + 1
        end
      end,
    }
    assert.is_true(seen > 100 and not trial.tested)
  end)
end)
