-- What `scev FILE` and `scev why` are asked about: names and limits.

local scev = require "scev"
local shell = require "spec.support.shell"

describe("a command for people", function()
  it("offers names in place of one that is not there", function()
    local source = require "spec.api.support.functions"
    for option, message in pairs {
      ["--value next"] = "no value 'next' in grid; try %j.next, %i.next",
      ["--value nothing"] = "no value 'nothing' in grid",
      ["--value ''"] = "no value '' in grid",
      ["--loop i"] = "no loop 'i' in grid; try %rows, %columns",
    } do
      local result = shell.run("scev why -f grid - " .. option, source)
      assert.same({ 1, "<stdin>: " .. message .. "\n" }, { result.status, result.stderr })
    end
  end)

  it("takes limits", function()
    for _, command in ipairs { "scev ", "scev why " } do
      assert.not_matches("smax", shell.output(command .. "examples/sum.ll"))
      assert.matches("smax", shell.output(command .. "--limit max_guards=0 examples/sum.ll"))
      assert.equal(2, shell.run(command .. "--limit guards=0 examples/sum.ll").status)
    end
  end)

  it("explains a comparison by what it says", function()
    local text = shell.output "scev why --value more examples/sum.ll"
    assert.matches("%more says that %i + 1 <s %n.", text, 1, true)
  end)

  it("tells a line of the IR from one of the source", function()
    local ir = assert(scev.c "void f(int n) { for (int i = 0; i < n; i++); }"):text()
    local text = shell.output("scev why -", (ir:gsub("( = phi [^\n]*), !dbg !%d+", "%1")))
    assert.matches("<c>:1  br i1.*IR line %d+  %%i = phi", text)
  end)
end)
