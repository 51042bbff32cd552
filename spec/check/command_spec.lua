local json = require "dkjson"
local reports = require "spec.check.reports"
local shell = require "spec.support.shell"

describe("scev check", function()
  local folder, file

  setup(function()
    folder = shell.folder()
    file = shell.write(folder.path .. "/up.ll", reports.COUNT_UP)
  end)

  teardown(function()
    folder.remove()
  end)

  it("exits with 0 if nothing is refuted", function()
    assert.matches("^<stdin>: 0 refuted; %d+ of", shell.output("scev check -", reports.COUNT_UP))
  end)

  it("names a false claim, its line and the input, and exits with 1", function()
    local result = shell.run("scev check --claims - " .. file, reports.FALSE[1][2])
    assert.equal(1, result.status)
    local lines = "up.ll:5: @f: false: %i is {0,+,2}<%loop>\n"
      .. "  with %n = 1: that gives 2, but the run has 1 on iteration 1\n"
    assert.matches(lines, result.stdout, 1, true)
  end)

  it("writes JSON", function()
    local result = shell.run("scev check --json --claims - " .. file, reports.FALSE[1][2])
    local document = json.decode(result.stdout)
    assert.same({ 1, "check", 1 }, { result.status, document.command, document.total.refuted })
    assert.same({ { name = "%n", value = "1" } }, document.functions[1].refuted[1].arguments)
  end)

  it("does not pass for want of claims", function()
    for report, message in pairs {
      [""] = "no function's analysis",
      [reports.HEADING:gsub("'f'", "'g'")] = "none of its functions",
      [reports.value("%gone", "phi", "0")] = "other IR",
    } do
      local result = shell.run("scev check --claims - " .. file, report)
      assert.equal(1, result.status)
      assert.matches(message, result.stderr)
    end
    assert.matches("no function g", shell.run("scev check -f g " .. file).stderr)
  end)

  it("exits with 2 on wrong usage", function()
    assert.equal(2, shell.run("scev check --inputs 0 " .. file).status)
    assert.equal(2, shell.run("scev check --claims - -").status)
  end)
end)
