local compare = require "scev.diff.compare"
local side = require "scev.diff.side"

local function value(expression, range, tail)
  local line = "  %%v = add i8 %%a, %%b\n  -->  %s U: %s S: full-set%s\n"
  return line:format(expression, range or "full-set", tail or "")
end

local function loop(...)
  return "Loop %L: " .. table.concat({ ... }, "\n") .. "\n"
end

local function verdicts(kind, ours, theirs)
  local found, heading = {}, "Classifying expressions for: @f\n"
  local old, new = side.of_report(heading .. theirs), side.of_report(heading .. ours)
  for _, finding in ipairs(compare.sides(old, new).findings) do
    found[#found + 1] = finding.kind == kind and finding.verdict or nil
  end
  return table.concat(found, " ")
end

describe("the comparison with opt", function()
  it("ignores the order of commutative operands only", function()
    local function judge(ours, theirs)
      return verdicts("expression", value(ours), value(theirs))
    end
    assert.equal("same", judge("((%b * %a) + 1)<nsw>", "(1 + (%a * %b))"))
    assert.equal("same", judge('(%"x + (" smax %b)', '(%b smax %"x + (")'))
    assert.equal("other", judge("(%a /u %b)", "(%b /u %a)"))
    assert.equal("other", judge("(%a umin_seq %b)", "(%b umin_seq %a)"))
    assert.equal("other", judge("{0,+,1}<%L>", "{0,+,1}<%M>"))
    assert.equal("lost", judge("%v", "(1 + %a)"))
    assert.equal("new", judge("(1 + %a)", "%v"))
  end)

  it("takes two spellings of one value for the same", function()
    local function judge(ours, theirs)
      return verdicts("expression", value(ours), value(theirs))
    end
    assert.equal("same", judge("(2 * (1 + %a))<nsw>", "(2 + (2 * %a))"))
    assert.equal("same", judge("(1 + ((%a umax %b) umin %a))", "(1 + %a)"))
    assert.equal("other", judge("(zext i8 (1 + %a)<nuw> to i16)", "(1 + (zext i8 %a to i16))"))
    assert.equal("other", judge("(1 + %a", "1 + %a))"))
  end)

  it("wants each flag on the same node", function()
    local function judge(ours, theirs)
      return verdicts("flags", value(ours), value(theirs))
    end
    assert.equal("better", judge("{0,+,1}<nuw><%L>", "{0,+,1}<nw><%L>"))
    assert.equal("lost", judge("(1 + %a)<nuw>", "(1 + %a)<nuw><nsw>"))
    assert.equal("other", judge("(2 * (1 + %a))<nuw>", "(2 * (1 + %a)<nuw>)"))
  end)

  it("compares ranges as arcs, at any width", function()
    local function judge(ours, theirs)
      return verdicts("range", value("%v", ours), value("%v", theirs))
    end
    assert.equal("better", judge("[-3,2)", "[-10,9)"))
    assert.equal("lost", judge("[0,-1)", "[0,-128)"))
    assert.equal("other", judge("[5,2)", "[0,9)"))
    assert.equal("better", judge("[0,99999999999999999999998)", "[0,99999999999999999999999)"))
    assert.equal("lost", judge("full-set", "[0,9)"))
    assert.equal("better", judge("empty-set", "[0,9)"))
  end)

  it("reads exit values and dispositions", function()
    local ours =
      value("%v", nil, "\t\tExits: 7\t\tLoopDispositions: { %L: Invariant, %M: Variant }")
    local theirs = ours:gsub("Invariant", "Computable"):gsub("Variant", "Invariant")
    assert.equal("same", verdicts("exit-value", ours, theirs))
    assert.equal("better lost", verdicts("disposition", ours, theirs))
    assert.equal("other", verdicts("same-line", ours, theirs))
  end)

  it("takes a lower maximum and a greater multiple as better, but not another count", function()
    local function judge(kind, question, ours, theirs)
      return verdicts(kind, loop(question .. " is " .. ours), loop(question .. " is " .. theirs))
    end
    assert.equal("better", judge("max", "constant max backedge-taken count", "i8 100", "i8 -100"))
    assert.equal("lost", judge("max", "constant max backedge-taken count", "i8 -1", "i8 -2"))
    assert.equal("other", judge("count", "backedge-taken count", "i8 1", "i8 2"))
    assert.equal("better", judge("multiple", "Trip multiple", "12", "4"))
    assert.equal("other", judge("multiple", "Trip multiple", "6", "4"))
  end)

  it("tells unnamed exits apart, and prefers a count without predicates", function()
    local heading = "<multiple exits> Unpredictable backedge-taken count."
    local unknown = "  exit count for : ***COULDNOTCOMPUTE***"
    local theirs =
      loop(heading, unknown, "  predicated exit count for : %n", "  exit count for : %m")
    local ours = loop(heading, "  exit count for : %n", unknown)
    assert.equal("lost new", verdicts("count", ours, theirs))
    assert.equal("better", verdicts("predicated", ours, theirs))
  end)
end)
