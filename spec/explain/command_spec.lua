local json = require "dkjson"
local scev = require "scev"
local shell = require "spec.support.shell"

local SOURCE = assert(scev.c(
  [[
void grid(int n, unsigned long m, int a[][8]) {
  for (int i = 0; i < n; i++)
    for (unsigned long j = 0; j < m && a[i][j]; j++) ;
}
int flat(int n) { return n + 1; }
void other(void) { for (unsigned char k = 0; k < 200; k++) ; }
]],
  "t.c"
)):text()

local function output(words)
  return shell.output("scev " .. words .. " -", SOURCE)
end

describe("scev FILE", function()
  it("shows the nest, counts, variables, accesses and reasons", function()
    assert.equal(
      [[
grid  t.c:1
└─ loop at line 2: runs max(0, n) times
   │ i  {0,+,1}, affine
   └─ loop at line 3: runs at most m times
        why    The test at line 3 depends on a[i][j], which is data in memory.
        j      {0,+,1}, affine
        reads  a[i][j]  stride 4 bytes

other  t.c:6
└─ loop at line 6: runs 200 times
     k  {0,+,1}, affine
]],
      output ""
    )
  end)

  it("is narrowed to a function or a loop", function()
    assert.equal("flat has no loops.\n", output "--function flat")
    assert.matches("^grid  t.c:1\n└─ loop at line 3[^└]*$", output "--loop for.j")
    assert.equal(output "--loop for.j", output "--loop t.c:3")
    for words, message in pairs {
      ["--function nope"] = "no function nope has a body",
      ["--function other --loop for.j"] = "no loop 'for.j' in other",
      ["why --value nope"] = "no value 'nope'",
    } do
      local result = shell.run("scev " .. words .. " -", SOURCE)
      assert.equal(1, result.status)
      assert.matches("<stdin>: " .. message, result.stderr, 1, true)
    end
  end)

  it("has colour only on request or on a terminal without NO_COLOR", function()
    assert.is_nil(output(""):find "\27")
    local coloured = output "--color always"
    assert.matches("\27[1mgrid\27[0m", coloured, 1, true)
    assert.equal(output "", (coloured:gsub("\27%[%d+m", "")))
    if shell.has "script" then
      local command = "TERM=xterm NO_COLOR=%s script -qec 'scev examples/sum.ll' /dev/null"
      assert.matches("\27", shell.output(command:format ""))
      assert.is_nil(shell.output(command:format "1"):find "\27")
    end
  end)

  it("writes JSON", function()
    local outer, inner = table.unpack(json.decode(output "--json").functions[1].loops)
    assert.equal("(0 smax %n)", outer.count.exact)
    assert.same({ "%i", "1" }, { outer.variables[1].name, outer.variables[1].stride })
    assert.same({ "%for.i", "18446744073709551615" }, { inner.parent, inner.count.max })
    assert.same({ "data", 3 }, { inner.reasons[1].cause, inner.reasons[1].source.line })
  end)
end)

describe("the REPL", function()
  it("shows a typed loop by its report, and help within 80 columns", function()
    local folder <close> = shell.folder()
    local typed = 'scev.c "void f(int n) { while (n > 0) n--; }"\nhelp(ctx)\nhelp()\n'
    local text =
      shell.output("SCEV_HISTORY=" .. shell.quote(folder.path .. "/history") .. " scev repl", typed)
    assert.matches("runs max(0, n) times", text, 1, true)
    for line in text:gmatch "[^\n]+" do
      assert(utf8.len(line) <= 80, line)
    end
  end)
end)

describe("scev why", function()
  it("explains counts, values and flags", function()
    assert.matches("runs 200 times", output "why --function other")
    assert.matches("i starts at 0", output "why --value i")
    assert.matches("flag.increment", output "why --value i --flag nsw")
    assert.equal(2, shell.run("scev why --flag nsw -", SOURCE).status)
    local tree = json.decode(output "why --json --loop for.k").functions[1].explanations[1]
    assert.equal("count.exit", tree.children[1].rule)
  end)
end)
