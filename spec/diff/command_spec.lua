local shell = require "spec.support.shell"

local BEFORE = [[
define void @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}
]]

local NUMBERED = BEFORE:gsub("entry:\n", "")
  :gsub("(%a+):", { head = "2:", body = "5:", done = "7:" })
NUMBERED = NUMBERED:gsub("%%(%a+)", {
  n = "%0",
  entry = "%1",
  head = "%2",
  i = "%3",
  go = "%4",
  body = "%5",
  next = "%6",
  done = "%7",
})
local SQUARING = BEFORE:gsub("add nsw i32 %%i, 1", "mul i32 %%n, %%i"):gsub("%[ 0,", "[ 3,")
local NO_LOOP = "define void @f(i32 %n) {\n  ret void\n}\n"

-- Runs `scev WORDS` on files with these contents, which are named 1, 2 and so on.
local function scev(words, ...)
  local folder <close> = shell.folder()
  for index, text in ipairs { ... } do
    shell.write(("%s/%d"):format(folder.path, index), text)
  end
  local result = shell.run(("cd %s && scev %s"):format(shell.quote(folder.path), words))
  return result.stdout .. result.stderr, result.status
end

local function report_of(text)
  return assert(require("scev").read(text)):func("f"):report()
end

describe("scev diff", function()
  it("finds nothing where only the names differ", function()
    local output, status = scev("diff --exit-code 1 2", BEFORE, NUMBERED)
    assert.matches("^0 lost, 0 gained, 0 changed, %d%d? the same\n$", output)
    assert.equal(0, status)
  end)

  it("lists a lost count, between modules, reports or one of each", function()
    local lost = "@f: loop %head: count lost\n  old: (0 smax %n)\n1 lost, 0 gained, 0 changed"
    for _, old in ipairs {
      BEFORE,
      report_of(BEFORE),
      "\u{FEFF}" .. report_of(BEFORE):gsub("\n", "\r\n"),
    } do
      for _, new in ipairs { SQUARING, report_of(SQUARING) } do
        local output, status = scev("diff --kind count --exit-code 1 2", old, new)
        assert.same({ lost, 1 }, { output:sub(1, #lost), status })
      end
    end
  end)

  it("takes a count in a wider type, or under the loop's guards, for the same", function()
    local guarded = BEFORE:gsub(
      "br label %%head",
      "%%ok = icmp sgt i32 %%n, 0\n  br i1 %%ok, label %%head, label %%done",
      1
    )
    for _, count in ipairs { "(0 smax %n)", "(zext i32 %n to i64)", "(1 + %n)" } do
      local report = "Classifying expressions for: @f\nLoop %head: backedge-taken count is "
        .. count
      local output = scev("diff --kind count --claims 1 2", report, guarded)
      assert.equal(count == "(1 + %n)", output:find "count changed" ~= nil)
    end
  end)

  it("names what is on one side only, and refuses what cannot be compared", function()
    assert.matches("@f: loop %head: only in 1\n", scev("diff 1 2", BEFORE, NO_LOOP), 1, true)
    for _, words in ipairs { "diff 1", "diff 1 2", "diff 1 3", "diff -f g 1 1" } do
      assert.equal(1, select(2, scev(words, BEFORE, "neither IR nor a report")))
    end
  end)

  describe("on a dump", function()
    local function part(pass, text)
      return ("; *** IR Dump After %s on f ***\n%s"):format(pass, text)
    end
    local dump = part("First", BEFORE)
      .. part("Renaming", NUMBERED)
      .. "; *** IR Dump After Unseen on loop %2 in function f ***\n\n; Preheader:\n"
      .. part("Harmful", SQUARING)
      .. part("Idle", SQUARING)
      .. part("Deleting", NO_LOOP)

    it("names each pass that changed a count, through changes of name", function()
      local output, status = scev("diff --kind count 1", dump)
      assert.equal(0, status)
      assert.equal(
        "@f: loop %head\n  after First (line 1): first seen\n    count: (0 smax %n)\n"
          .. "  after Unseen or Harmful (line 31)\n    count lost: was (0 smax %0)\n"
          .. "  after Deleting (line 59): the loop is gone\n",
        output:match "^(.-)1:28:1: [^\n]*%-print%-module%-scope"
      )
    end)

    it("writes the same as JSON", function()
      local events =
        require("dkjson").decode((scev("diff --json --only lost 1", dump))).loops[1].events
      assert.same({ "Unseen", "Harmful" }, events[2].passes)
      assert.same(
        { "count", "lost" },
        { events[2].differences[1].kind, events[2].differences[1].change }
      )
    end)
  end)
end)

describe("scev check --claims with a lit test", function()
  local function test(lines)
    return "; RUN: opt -disable-output '-passes=print<scalar-evolution>' < %s 2>&1 \\\n"
      .. "; RUN:   | FileCheck %s --check-prefixes=CHECK,MINE\n"
      .. "; RUN: opt -passes='indvars,print<scalar-evolution>' < %s |"
      .. " FileCheck %s --check-prefix=OTHER\n"
      .. BEFORE:gsub("entry:", function()
        return table.concat(lines, "\n") .. "\nentry:"
      end)
  end
  local TRUE = {
    "; CHECK-LABEL: 'f'",
    "; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %body ]",
    "; CHECK-NEXT:    --> {{\\{}}0,+,1}<nuw><nsw><%head> U: [0,-2147483648) S: [0,-2147483648)"
      .. " Exits: (0 smax %n) LoopDispositions: { %head: Computable }",
    "; MINE: Loop %head: backedge-taken count is (0 smax %n)",
    "; OTHER: Loop %head: backedge-taken count is i32 7",
    "; CHECK-NOT: Loop %head: backedge-taken count is i32 8",
  }

  it("tests the lines of the commands that print the analysis of that IR", function()
    local output, status = scev("check --claims 1 1", test(TRUE))
    assert.same({ "1: 0 refuted; 4 of 4 claims", 0 }, { output:match "^.-claims", status })
  end)

  it("refutes a false line, and lists those that it cannot read", function()
    local output = scev(
      "check --claims 1 1",
      test {
        "; CHECK: Loop %head: backedge-taken count is %n",
        "; CHECK: --> {0,+,2}<%head>",
        "; CHECK: Loop %head: symbolic max backedge-taken count is {{.*}}",
        "; CHECK: Loop %head: Predicated backedge-taken count is i32 5",
      }
    )
    assert.matches("1 refuted; 1 of 1 claim", output)
    assert.matches(
      "line 6 [^\n]*names no value.*line 7 [^\n]*pattern.*line 8 [^\n]*left out",
      output
    )
  end)

  it("exits with 0 under --expect-refuted only on a refutation", function()
    local false_test = test { "; CHECK: Loop %head: backedge-taken count is %n" }
    for text, status in pairs {
      [false_test] = 0,
      [test(TRUE)] = 1,
      [""] = 1,
      [false_test .. "junk"] = 1,
    } do
      assert.equal(status, select(2, scev("check --expect-refuted --claims 1 1", text)))
    end
  end)
end)
