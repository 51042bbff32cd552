local dkjson = require "dkjson"
local scev = require "scev"
local shell = require "spec.support.shell"
local smt = require "scev.smt"

local with_z3 = shell.has "z3" and it or pending
local PATIENT = { seconds = 300 }

local function by_name(counterexample)
  local values = {}
  for _, unknown in ipairs(counterexample) do
    values[unknown.name] = unknown.value
  end
  return values
end

local KINDS = [[
  (%a + %b + 9)(u nsw); (%a + %b)(u nuw); (%a * %b)(u nsw); (3 * %a * %b)(u nuw); %a /u %b;
  (%a smax %b); (%a umax %b umax 3); (%a smin %b); (%a umin %b); (%b umin_seq (%a /u %b));
  (sext i5 %a to i9); (zext i5 %a to i9); (trunc i5 %a to i2); ctpop(%a); ctlz(%a); cttz(%a);
  isqrt(%a); pow(%a, %b); {%a,*,%b}<%L>; {%a,+,%b,+,3,+,7}<%L>; {%a,+,%b}<nuw><%L>;
  {%a,+,%b}<nsw><%L>; {%a,+,%b}<nw><%L>; {%a,+,%b,+,1}<nsw><%L>; select(i5 %b eq 0, 1, %a /u %b);
  (%b ne 0 and_seq (%a /u %b) slt 2); (%b eq 0 or_seq (%a /u %b) uge 2); (%a sle %b or %a ugt 9);
  {%a,+,%b}<%L> Added Flags: <nusw>; {%a,+,%b}<%L> Added Flags: <nssw>;]]

describe("the export to SMT-LIB", function()
  local ctx, L, a, b
  before_each(function()
    ctx = scev.context()
    L, a, b = ctx:loop "L", ctx:symbol("a", 5), ctx:symbol("b", 5)
  end)

  with_z3("gives every kind the evaluator's value, and has none where that has none", function()
    local scripts, expected = {}, {}
    math.randomseed(1)
    for text in KINDS:gmatch "%s*([^;]+);" do
      local e = assert(ctx:parse(text, "i5"))
      for round = 1, 3 do
        local values = { a = math.random(-16, 15), b = round == 1 and 0 or math.random(-5, 5) }
        values.L = math.random(0, round ^ 3 // 1)
        local value = e:evaluate(values)
        value = type(value) == "boolean" and (value and 1 or 0) or value
        local iteration = ctx:rec { 0, 1, loop = L, type = 8, flags = "nuw" }
        local given = { a:eq(values.a), b:eq(values.b), iteration:eq(values.L) }
        -- Only its own value is in range, unless it has none.
        for _, guess in ipairs { value or 0, (value or 0) ~ 1 } do
          scripts[#scripts + 1] = smt.range(e, guess, guess, { given = given }).script
          local answer = (not value or guess == value) and "unsat" or "sat"
          expected[#expected + 1] = { answer, ("%s with %s"):format(text, dkjson.encode(values)) }
        end
      end
    end
    local next_answer = shell.output("z3 -in", table.concat(scripts, "(reset)\n")):gmatch "[^\n]+"
    for _, case in ipairs(expected) do
      assert.equal(case[1], next_answer(), case[2])
    end
  end)

  with_z3("finds counterexamples that the evaluator confirms", function()
    local left, right = (a + b) // 2, a // 2 + b // 2
    local proved, counterexample = smt.equal(left, right):prove(PATIENT)
    local values = by_name(counterexample)
    assert.is_false(proved)
    assert.not_equal(assert(left:evaluate(values)), (right:evaluate(values)))
    assert.is_false(smt.equal(a + b, (a + b):with "nuw"):prove(PATIENT))
    assert.is_true(smt.equal((a + b):with "nuw", a + b):prove(PATIENT))
    assert.is_false(smt.holds((a + 1):sgt(a)):prove(PATIENT))
    assert.is_true(smt.holds((a + 1):sgt(a), { given = a:slt(b) }):prove(PATIENT))
  end)

  with_z3("does not assume the flag that it is to prove, and knows a declared count", function()
    assert.is_false(smt.flag(ctx:add(a, b, "nsw"), "nsw"):prove(PATIENT))
    for count, holds in pairs { [5] = true, [6] = false } do
      local loop = ctx:loop("M" .. count, { count = ctx:constant(count, 5) })
      assert.equal(holds, (smt.flag(ctx:rec { 0, 3, loop = loop, type = 5 }, "nsw"):prove(PATIENT)))
    end
  end)

  with_z3("refutes a count without what it rests on", function()
    local function verdicts(count, options)
      local found = {}
      for index, claim in ipairs(smt.count(count, options)) do
        found[index] = claim:prove(PATIENT)
      end
      return found
    end
    -- The count, its maximum, and that the loop ends.
    local options = { given = a:ult(b) & b:ult(9) }
    local count = L:solve((L:iteration(5) + a):ult(b), options)
    assert.same({ true, true, true }, verdicts(count, options))
    assert.same({ false, false, true }, verdicts(count))
    count = L:solve((2 * L:iteration(5)):ne(a), { finite = true })
    assert.same({ true, true, false }, verdicts(count))
    assert.same({ true, true }, verdicts(count, { finite = true }))
    assert.same({ true }, verdicts(L:solve((2 * L:iteration(5)):ne(1))))
  end)

  with_z3("proves a function's claims, from assumptions that can all hold", function()
    local claims = smt.claims(scev.load("examples/sum.ll"):func "sum")
    assert.is_true(#claims >= 10)
    for _, claim in ipairs(claims) do
      assert(claim:prove(PATIENT), claim.sentence)
      if claim.sentence:find " is " then
        local rest = claim.script:gsub("%(assert %(not [^\n]*\n%(check%-sat%)", "(check-sat)")
        assert.equal("sat\n", shell.output("z3 -in", rest), claim.sentence)
      end
    end
  end)

  with_z3("keeps names as text", function()
    local odd = assert(ctx:parse('%"x|)\\0A(assert false) ; \u{e9}"', "i5"))
    local claim = smt.holds(odd:ne(7))
    assert.is_nil(claim.script:gsub(";[^\n]*", ""):find "false")
    local proved, counterexample = claim:prove(PATIENT)
    assert.is_false(proved)
    assert.same({ { name = tostring(odd), value = 7 } }, counterexample)
  end)

  it("writes a shared node once, however deep", function()
    local e = a
    for _ = 1, 2000 do
      e = e:umax(b) // (e + 1)
    end
    assert.is_true(#smt.range(e, 0, 3).script < 2000 * 1000)
  end)

  it("says what it cannot state, and names a wrong argument", function()
    local count = L:solve(ctx:symbol("load", 5, { loop = L }):ne(0))
    assert.same({ nil, "an exit of %L is no formula in its iteration" }, { smt.count(count) })
    for name, arguments in pairs {
      b = { smt.equal, a, a:zext(9) },
      condition = { smt.holds, a },
      flag = { smt.flag, a + b, "nw" },
      last = { smt.range, a, 0, 99 },
      given = { smt.holds, a:ne(0), { given = scev.context():constant(true) } },
      count = { smt.count, a },
      finite = { smt.count, count, { finite = "no" } },
      f = { smt.claims, ctx },
    } do
      assert.matches("bad argument '" .. name .. "'", select(2, pcall(table.unpack(arguments))))
    end
  end)
end)

describe("scev smt", function()
  with_z3("fails for a false claim alone, and writes JSON", function()
    local result = shell.run "scev smt --json --type i8 --range '%a /u 4' -1 62"
    assert.equal(1, result.status)
    local claim = dkjson.decode(result.stdout).claims[1]
    assert.equal("false", claim.verdict)
    assert.is_true(claim.values[1].value >= -4 and claim.values[1].value < 0)
    assert.equal(0, shell.run("scev smt --type i8 --range '%a /u 4' -1 63").status)
  end)

  with_z3("exports scripts that a solver reads as one", function()
    local answers = shell.output "scev smt --export examples/sum.ll | z3 -in"
    assert.equal("", (answers:gsub("unsat\n", "")))
    assert.is_true(#answers > 0)
  end)

  it("writes the scripts where there is no z3", function()
    local code = [[
      require("scev.smt.claim").has_solver = function() return false end
      os.exit(require("scev.cli").main { "smt", "--holds", "%a ule %b" })]]
    local result = shell.run("lua5.4 -", code)
    assert.equal(0, result.status)
    assert.matches("z3 is not on PATH", result.stderr)
    assert.matches("%(check%-sat%)", result.stdout)
  end)

  it("tells bad text from wrong usage", function()
    local result = shell.run "scev smt --export --holds '%a ult'"
    assert.same({ 1, "--holds:1:" }, { result.status, result.stderr:match "^[^:]*:1:" })
    for words in ("|--holds %a|--flag nw %a+1|--seconds 0 x|x --holds true"):gmatch "[^|]*" do
      assert.equal(2, shell.run("scev smt " .. words).status, words)
    end
  end)
end)
