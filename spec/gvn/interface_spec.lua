local json = require "dkjson"
local scev = require "scev"
local shell = require "spec.support.shell"

local TEXT = [[
define i8 @f(i8 %x, i8 %y) {
entry:
  %a = add i8 %x, 1
  %unrelated = mul i8 %y, 0
  %same = icmp eq i8 %x, %y
  br i1 %same, label %then, label %exit
then:
  %"b c" = add i8 %y, 1
  %differ = icmp ne i8 %a, %"b c"
  br i1 %differ, label %never, label %exit
never:
  %lost = add i8 %x, 2
  ret i8 %lost
exit:
  ret i8 %a
}
]]

local function numbering_of(text, options)
  return assert(scev.read(text)):func("f"):gvn(options)
end

describe("f:gvn()", function()
  local numbering = numbering_of(TEXT, { check = true })

  it("gives classes, leaders and unreachable blocks", function()
    local class = { expression = "add %x, 1", leader = "%a", members = { "%a", '%"b c"' } }
    assert.same(class, numbering:class "b c")
    assert.equal("%a", numbering:leader '%"b c"')
    assert.equal("false", numbering:leader "differ")
    assert.equal("%x", numbering:leader "%x")
    assert.is_false(numbering:equal("%x", "%y"))
    assert.same({ "%never" }, numbering.unreachable)
    assert.is_nil(numbering:leader "%lost")
    assert.is_nil(numbering:proof("%lost", "%a"))
  end)

  it("says why, with the predicates and without what is unrelated", function()
    local proof = numbering:proof("%a", "b c")
    local predicate = { text = "%y eq %x", condition = "%same", from = "%entry", to = "%then" }
    assert.same({ predicate }, proof.predicates)
    assert.equal(2, #proof.values)
    assert.same({ predicate }, numbering:proof("%differ").predicates)
    assert.is_nil(numbering:proof("%a", "%x"))
  end)

  it("explains in a figure, also where it has no proof", function()
    for expected, names in pairs {
      ['^%%a equals %%"b c".*since  %%y eq %%x on the edge from %%entry'] = { "a", "b c" },
      ["^%%a is not known to equal %%x%.$"] = { "a", "x" },
      ["^No other value stands in for %%a%.$"] = { "a" },
      ["^%%lost is in a block that is never reached"] = { "a", "%lost" },
    } do
      assert.matches(expected, numbering:why(table.unpack(names)):text())
    end
  end)

  it("lists the steps", function()
    assert.equal("%a = add %x, 1", numbering:trace():tree().children[1].children[1].text)
    assert.same({ sweep = 1, value = "%a", expression = "add %x, 1" }, numbering.steps[1])
    assert.same({ sweep = 1, from = "%then", to = "%exit" }, numbering.steps[#numbering.steps])
  end)

  it("names a wrong argument", function()
    local f = assert(scev.read(TEXT)):func "f"
    for message, action in pairs {
      ["'second' (@f has no value '%z')"] = { numbering.why, numbering, "%a", "%z" },
      ["'name' (string expected, got nil)"] = { numbering.leader, numbering },
      ["'options' (table or nil expected, got string)"] = { f.gvn, f, "check" },
      ["'options' ('chek' is none of"] = { f.gvn, f, { chek = true } },
      ["'effort' (an integer from 0"] = { f.gvn, f, { effort = -1 } },
    } do
      assert.matches(message, select(2, pcall(table.unpack(action))), 1, true)
    end
  end)

  -- Each sweep tells one more stage of a shift register from the rest.
  local function shift_register(length)
    local lines = { "define i8 @f(i1 %c) {\nentry: br label %loop\nloop:" }
    for stage = 1, length do
      lines[#lines + 1] = ("%%s%d = phi i8 [ 0, %%entry ], [ %%s%d, %%loop ]"):format(
        stage,
        stage - 1
      )
    end
    lines[#lines + 1] = "%s0 = add i8 %s1, 1\nbr i1 %c, label %loop, label %exit"
    return ("%s\nexit: ret i8 %%s%d }"):format(table.concat(lines, "\n"), length)
  end

  it("gives up its optimism when that takes too long, and says so", function()
    assert.is_false(numbering_of(shift_register(20)).counts.limited)
    local long = numbering_of(shift_register(600), { check = true })
    assert.is_true(long.counts.sweeps < 150)
    assert.matches("the limit 'effort' was reached", tostring(long), 1, true)
    assert.equal("%s600", long:leader "%s600")
  end)

  it("names each limit that it reaches, and none otherwise", function()
    local function limits(line, count, last)
      local lines = {
        "define i8 @f(i8 %x, ptr %p, ptr noalias %q) {\n%a0 = insertvalue [2 x i8] poison, i8 1, 0",
      }
      for n = 1, count do
        lines[n + 1] = line:gsub("[#~]", { ["#"] = n, ["~"] = n - 1 })
      end
      local text = ("%s\n%s\nret i8 %%r }"):format(table.concat(lines, "\n"), last:gsub("#", count))
      return numbering_of(text).counts.limits
    end
    for name, case in pairs {
      facts = { "%c# = icmp ne i8 %x, #\ncall void @llvm.assume(i1 %c#)", 99, "%r = add i8 %x, 1" },
      candidates = {
        "%a# = insertvalue [2 x i8] %a~, i8 #, 1",
        100,
        "%r = extractvalue [2 x i8] %a#, 0",
      },
      memory_steps = { "store i32 #, ptr %q", 400, "%r = load i8, ptr %p" },
    } do
      assert.same({ name }, limits(table.unpack(case)))
      assert.is_nil(limits(case[1], 10, case[3]))
    end
  end)

  it("needs few sweeps once it has given up, however deep the loops", function()
    local heads, tails = { "define void @f(i8 %n) {\nb0: br label %b1" }, {}
    local head = "b#: %i# = phi i8 [ 0, %b~ ], [ %next#, %e# ]\nbr label %b^"
    local tail = [[e#: %next# = add i8 %i#, 1
      %again# = icmp ult i8 %next#, %n
      br i1 %again#, label %b#, label %e~]]
    for depth = 1, 300 do
      local numbers = { ["#"] = depth, ["~"] = depth - 1, ["^"] = depth + 1 }
      heads[#heads + 1], tails[depth] = head:gsub("[#~^]", numbers), tail:gsub("[#~^]", numbers)
    end
    local text = "%s\nb301: br label %%e300\n%s\ne0: ret void }"
    text = text:format(table.concat(heads, "\n"), table.concat(tails, "\n"))
    assert.is_true(numbering_of(text, { effort = 5, check = true }).counts.sweeps < 30)
  end)

  it("takes a chain of any depth", function()
    local lines = { "define i8 @f(i8 %a0, ptr %p) {" }
    for link = 1, 20000 do
      lines[link + 1] = ("%%a%d = mul i8 %%a%d, 3"):format(link, link - 1)
    end
    local text = table.concat(lines, "\n") .. "\n%r = add i8 %a20000, 0\nret i8 %r }"
    local _, counts = assert(scev.read(text)):gvn()
    assert.equal(1, counts[1].removed)
  end)
end)

describe("scev gvn", function()
  it("writes the module", function()
    assert.equal(assert(scev.read(TEXT)):gvn(), shell.output("scev gvn --check -", TEXT))
  end)

  it("gives the same result for a file with CRLF and a byte-order mark", function()
    local saved = "\u{FEFF}" .. TEXT:gsub("\n", "\r\n")
    assert.equal(shell.output("scev gvn --json -", TEXT), shell.output("scev gvn --json -", saved))
    local again = shell.output("scev gvn -", saved):gsub("\r", ""):gsub("\u{FEFF}", "")
    assert.equal(shell.output("scev gvn -", TEXT), again)
  end)

  it("writes JSON with a version", function()
    local document = json.decode(shell.output("scev gvn --json -", TEXT))
    assert.same({ 1, "gvn", "<stdin>" }, { document.format, document.command, document.file })
    local func = document.functions[1]
    assert.same({ "@f", 4, { "%never" } }, { func.name, func.counts.removed, func.unreachable })
    assert.equal("%y eq %x", func.changes[2].predicates[1].text)
  end)

  it("refuses bad input and wrong usage", function()
    local bad = shell.run("scev gvn -", "define i8 @f() { ret i8 %x }")
    assert.same({ 1, "" }, { bad.status, bad.stdout })
    assert.matches("<stdin>:1:", bad.stderr, 1, true)
    assert.equal(2, shell.run("scev gvn examples/sum.ll examples/sum.ll").status)
    assert.equal(2, shell.run("scev gvn --json --trace examples/sum.ll").status)
  end)
end)
