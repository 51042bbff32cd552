local scev = require "scev"
local shell = require "spec.support.shell"

local EXPRESSIONS = {
  "(%a + (3 * %b * %a))",
  "(%a /u %b)",
  "((%a smax %b) umin (%a umax 9) smin 77)",
  "(%a umin_seq (90 /u %a))",
  "(trunc i16 ((zext i8 %a to i16) * (sext i8 %b to i16) /u 300) to i8)",
  "{%a,+,%b}<%L>",
  "{%a,+,3,+,%b,+,5,+,%a,+,1,+,%b}<%L>",
  "{%a,+,0,+,0,+,%b,+,1,+,0,+,7,+,%a,+,3,+,%b,+,0,+,1,+,5,+,0,+,9,+,1,+,%b,+,%a,+,1}<%L>",
  "({1,+,%a,+,%b}<%L> /u {%b,+,0,+,3,+,0,+,%a}<%L>)",
  "(trunc i16 ({1,+,0,+,3,+,5}<%L> /u (zext i8 {%a,+,1,+,%b}<%L> to i16)) to i8)",
  "{{%a,+,2}<%L>,+,{1,+,%b}<%L>}<%M>",
  "{%a,*,%b}<%L>",
  "select(i8 %a slt %b, ctpop(%a), (ctlz(%a) + (16 * cttz(%b))))",
  "(isqrt(%a) + pow(%a, %b))",
  "(trunc i100 isqrt(pow((zext i8 %a to i100), (zext i8 %b to i100))) to i8)",
  "(%a ult %b and (%a ne 3 or %b sgt 5))",
  "(%b eq 0 or_seq (%a /u %b) ugt 1)",
  "{%a,+,%b}<%L> Added Flags: <nusw>",
  "{%a,+,%b}<%L> Added Flags: <nssw>",
}
local NUMBERS = { 0, 1, 2, 3, -1, -2, 127, -128, 16, 77 }
local ITERATIONS = { 0, 1, 2, 5, 8, 127, 128, 255, 256, 1000, 1 << 40 }

local function parse(text)
  local ctx = scev.context()
  ctx:symbol("a", "i8")
  ctx:symbol("b", "i8")
  return assert(ctx:parse(text))
end

describe("e:expand", function()
  for _, text in ipairs(EXPRESSIONS) do
    it("computes " .. text, function()
      local e = parse(text)
      local code, parameters = e:expand "f"
      local f = assert(scev.read(code)):func "f"
      math.randomseed(1)
      for _ = 1, 200 do
        local values, arguments = {}, {}
        for index, parameter in ipairs(parameters) do
          local pool = scev.type(parameter) == "scev.Loop" and ITERATIONS or NUMBERS
          arguments[index] = pool[math.random(#pool)]
          values[parameter] = arguments[index]
        end
        local run = f:run_with({ trace = false }, table.unpack(arguments))
        local expected, _, problem = e:evaluate(values, { wrap = true })
        assert.equal("returned", run.outcome)
        if problem ~= "division by zero" then
          assert.equal(expected, run.result, table.concat(arguments, " "))
        end
      end
    end)
  end

  it("makes no poison of poison", function()
    local f = assert(scev.read((parse("(%a /u %b)"):expand()))):func "expanded"
    assert.is_number(f:run("poison", "poison").result)
  end)

  it("gives pointers as pointers, and any name a valid and distinct spelling", function()
    local ctx = scev.context()
    local start = ctx:symbol("a b", "ptr") + ctx:symbol("1", "i64") + ctx:symbol("v1", "i64")
    local e = ctx:rec { start, ctx:symbol("L", "i64"), loop = ctx:loop "L" }
    local code, parameters = e:expand 'say "it"'
    assert.equal(5, #parameters)
    assert.matches("^define ptr ", code)
    assert.is_truthy(assert(scev.read(code)):func 'say "it"')
  end)

  local it_with_opt = shell.has "opt-22" and it or pending

  it_with_opt("writes what LLVM accepts, also side by side", function()
    local functions = {}
    for index, text in ipairs(EXPRESSIONS) do
      functions[index] = parse(text):expand("f" .. index)
    end
    assert.equal("", shell.output("opt-22 -passes=verify -disable-output", table.concat(functions)))
  end)
end)
