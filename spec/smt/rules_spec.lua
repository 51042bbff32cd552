-- z3 proves instances of the rules that ship: each is made to fire on symbols, and what was
-- recorded before and after it is handed over. docs/proofs.md lists the rules without such a proof.

local scev = require "scev"
local shell = require "spec.support.shell"
local smt = require "scev.smt"

local function new_context()
  local ctx = scev.context()
  ctx:loop "L"
  ctx:loop("Short", { count = ctx:constant(5, 8) })
  for name, type in ("a 6 b 6 c 6 n 4 m 4 w 12 x 12"):gmatch "(%a) (%d+)" do
    ctx:symbol(name, tonumber(type))
  end
  ctx:symbol("small", 6, { min = 0, max = 7 })
  ctx:symbol("large", 6, { min = 20, max = 30 })
  ctx:symbol("four", 6, { multiple = 4 })
  return ctx
end

-- A rule, and a text that it folds.
local FOLDS = [[
add.constants (3 + %a + 5)<nuw><nsw>
add.repeated (%a + %a + %b)<nuw>
add.truncations (trunc i12 (%w + %x) to i6) + -1 * (trunc i12 %x to i6)
add.smaller-constant -2 + (5 + %a)<nuw><nsw>
add.minus-remainder %a + -1 * (zext i2 (trunc i6 %a to i2) to i6)
add.into-extension -8 + (zext i6 (-1 + -1 * %small) to i12)
add.flatten ((%a + %b)<nuw><nsw> + %c)<nuw><nsw>
add.like-terms 3 * %a + 5 * %a + %b
add.common-factor %a * %b + %a * %c
add.into-start (%a + {%b,+,%c}<nuw><nsw><%L>)<nuw><nsw>
add.recurrences {%n,+,%m}<%L> + {%m,+,%n,+,3}<%L>
mul.constants (3 * 5 * %a)<nuw><nsw>
mul.distribute 3 * (%a + 5)
mul.negate-sum -1 * (%a + %b + -1 * %c)
mul.negate-recurrence -1 * {%small,+,3}<nsw><%L>
mul.into-extension 2 * (zext i6 (9 + -1 * %small) to i12)
mul.exact-quotient 8 * (%four /u 4)
mul.flatten ((%n * %m)<nuw><nsw> * %n)<nuw><nsw>
mul.scale-recurrence (%n * {%m,+,3}<nuw><nsw><%L>)<nuw><nsw>
mul.recurrences {%n,+,1}<%L> * {%m,+,3}<%L>
udiv.constants %a /u 1
udiv.recurrence {%a,+,6}<nuw><%L> /u 3
udiv.round-start {3,+,2}<%L> /u 8
udiv.product (6 * %a)<nuw> /u 3
udiv.common-divisor (6 * %a)<nuw> /u 4
udiv.quotient (%a /u 3) /u 5
udiv.sum (6 + (3 * %a)<nuw>)<nuw> /u 3
udiv.cancel (%a * %b)<nuw> /u %b
udiv.excess (-3 + (3 smax %a)) /u %a
trunc.constant (trunc i12 1000 to i6)
trunc.cast (trunc i12 (sext i4 %n to i12) to i6)
trunc.arithmetic (trunc i12 (5 + 3 * %w) to i6)
trunc.recurrence (trunc i6 {%a,+,%b,+,1}<%L> to i4)
trunc.zeros (trunc i6 %four to i2)
extend.constant (sext i6 -3 to i12)
extend.twice (sext i6 (zext i4 %n to i6) to i12)
extend.lossless-truncation (zext i4 (trunc i6 %small to i4) to i12)
extend.recurrence (sext i4 {%n,+,%m}<nsw><%L> to i6)
extend.falling-recurrence (zext i6 {%large,+,-3}<%Short> to i12)
extend.recurrence-low-bits (sext i6 {5,+,%four}<%L> to i12)
extend.remainder (zext i4 (%n + -1 * (%n /u %m) * %m) to i6)
extend.quotient (zext i6 (%a /u %b) to i12)
extend.sum (sext i6 (%a + %b + %c)<nsw> to i12)
extend.sum-low-bits (sext i6 (7 + %four) to i12)
extend.product (zext i6 (%a * %b)<nuw> to i12)
extend.shifted-truncation (zext i6 (4 * (trunc i12 %w to i6)) to i12)
extend.non-negative (sext i6 %small to i12)
extend.extremum (sext i6 (%a smax %b) to i12)
extremum.constants (3 smax -5 smax %a)
extremum.flatten ((%a umin %b) umin %c)
extremum.beaten (%a smin (3 + %a)<nsw> smin %b)
umin_seq.flatten ((%a umin_seq (%b /u %a)) umin_seq (%c /u %b))
umin_seq.beaten (%small umin_seq %large)
umin_seq.repeats (%a umin_seq (%a umin (%b /u %c)))
umin_seq.needless (%large umin_seq (%a /u %b))
rec.zero-step {%a,+,%b,+,0}<%L>
geometric.constant {%a,*,1}<%L>
select.equal-sides select(i6 %a ult %b, (%a + %c)(u nsw), %a + %c)
select.nested select(i6 %a ult %b, select(i6 %a uge %b, 1, %c), 2)
select.compared select(i6 %a slt %b, %b, %a)
function.constant ctpop(13) + ctlz(5) + cttz(12) + isqrt(50) + %a
pow.constants pow(%a, 1) + pow(3, 3)
pow.product pow(%n, 3)
pow.recurrence pow(%n, {%m,+,1}<nuw><%L>)
add.geometrics {%n,*,3}<%L> + {%m,*,3}<%L>
mul.geometrics {%n,*,3}<%L> * {%m,*,2}<%L>
extremum.signed-quotient 0 smax (%a /s 3)
compare.plain (1 + %a)<nsw> sgt %a
compare.end %a ult 1
join.needless (%a ult %b and %b ult %c and %a ult %b)
join.flatten ((%a ult %b or_seq %b ult %c) or_seq %c ult 3)
flag.range 9 * %small
flag.non-negative (%small * %large)<nsw>
flag.quotient (%a /u %b) * %b
flag.from-zero {0,+,%small}<nw><%L>
]]

-- A rule, and the condition of a loop that it counts.
local COUNTS = [[
count.invariant %n ult 3
count.either ({0,+,1}<%L> ult %a and {%b,+,-1}<%L> ne 0)
count.both ({0,+,1}<nuw><%L> ult %a or {0,+,1}<nuw><%L> ult %b)
count.widen (zext i4 {0,+,%n}<%L> to i6) ult %a
count.narrow (sext i4 {%n,+,1}<%L> to i6) slt (sext i4 %m to i6)
count.until-equal {%a,+,6}<%L> ne %b
count.while-equal {%a,+,3}<%L> eq %b
count.to-bound {%a,+,3}<nsw><%L> sle %b
count.modular {5,+,23}<%L> ult 60
count.neighbours {%a,+,1}<%L> ult {(3 + %a),+,1}<%L>
count.approach {%a,+,1}<nsw><%L> slt {%b,+,-1}<nsw><%L>
count.square {0,+,1,+,2}<%L> ult %large
count.polynomial {1,+,3,+,2}<%L> ult 50
count.digits {1,*,2}<%L> ult %large
count.bit-scan {%a,*,2}<%L> slt 0
count.preimage ({%a,+,1}<%L> /u 4) ne 9
count.cases ({0,+,1}<%L> umax %a) ult %b
count.varying-bound {0,+,1}<%L> ult ({%a,+,%b}<%L> /u 4)
]]

local function instances(text)
  return text:gmatch "(%S+) ([^\n]+)"
end

local function steps_of(rule, steps, found)
  for _, step in ipairs(steps) do
    found[#found + 1] = step.rule == rule and step or nil
    steps_of(rule, step.premises, found)
  end
  return found
end

local function claims_of_fold(rule, text)
  local ctx, claims = new_context(), {}
  local steps = ctx:record(function()
    assert(ctx:parse(text, "i6"))
  end)
  for index, step in ipairs(steps_of(rule, steps, {})) do
    -- The result of a rule for flags shows only those that it adds.
    local flags = { nuw = step.result.flags.nuw, nsw = step.result.flags.nsw }
    local result = rule:find "^flag%." and step.subject:with(flags) or step.result
    assert(result ~= step.subject)
    claims[index] = smt.equal(step.subject, result)
  end
  return claims
end

local function claims_of_count(rule, text)
  local ctx = new_context()
  local count = ctx:loop("L"):solve(assert(ctx:parse(text, "i6")), { assume = true })
  assert(#steps_of(rule, { count:derivation() }, {}) > 0, "another rule counts it")
  return assert(smt.count(count))
end

describe("z3 proves", function()
  local prove = shell.has "z3" and it or pending
  for list, claims_of in pairs { [FOLDS] = claims_of_fold, [COUNTS] = claims_of_count } do
    for rule, text in instances(list) do
      prove(rule, function()
        local claims = claims_of(rule, text)
        assert(#claims > 0, "the rule does not fire on " .. text)
        for _, claim in ipairs(claims) do
          assert(claim:prove { seconds = 300 }, claim.sentence)
        end
      end)
    end
  end
end)

describe("docs/proofs.md", function()
  it("lists just the rules of the algebra and the solver that have no proof", function()
    local unproved, listed = {}, {}
    for path in shell.output("find csrc/expr csrc/solve -name '*.c'"):gmatch "[^\n]+" do
      for rule in shell.read(path):gmatch '"([%l_-]+%.[%l_-]+)",' do
        unproved[rule] = not rule:find "^unknown%." and not rule:find "^limit%." or nil
      end
    end
    for rule in instances(FOLDS .. COUNTS) do
      unproved[rule] = nil
    end
    local section = shell.read("docs/proofs.md"):match "### Rules without a proof(.-)\n## "
    for rule in section:gmatch "`([%l_-]+%.[%l_-][%l_-]+)`" do
      listed[rule] = true
    end
    assert.same(unproved, listed, "give a new rule an instance in this spec, or list it there")
  end)
end)
