local shell = require "spec.support.shell"

-- The frame around a command of this spec's own, which copies its files and objects to some.
local PROGRAM = [[
local console, inputs = require "scev.cli.console", require "scev.cli.inputs"
table.insert(require "scev.cli.commands", { name = "copy", summary = "Copy files." })
package.loaded["scev.cli.commands.copy"] = {
  configure = inputs.declare,
  rewrite = function(word) return word == "-stdin" and "-" or word end,
  run = function(arguments)
    return inputs.each(arguments.files, function(path)
      local text, message = inputs.text(path)
      if not text then return nil, message end
      if text == "raise" then error("too large", 0) end
      if text == "crash" then os.execute "kill -KILL $PPID" end
      if text == "slow" then os.execute "sleep 0.2" end
      if text == "interrupt" then error "interrupted!" end
      while text == "for ever" do console.write(text, "\n") end
      console.write(text)
      return text ~= "refuted"
    end, arguments.jobs)
  end,
}
os.exit(require("scev.cli").main { ... }, true)
]]

describe("the command line", function()
  local folder
  local function run(command, input)
    local prelude = 'cd %s; copy() { lua5.4 program.lua copy "$@"; }; '
    return shell.run(prelude:format(shell.quote(folder.path)) .. command, input)
  end

  setup(function()
    folder = shell.folder()
    shell.write(folder.path .. "/program.lua", PROGRAM)
    shell.write(folder.path .. "/good", "good\n")
  end)

  teardown(function()
    folder.remove()
  end)

  it("gives the version of the rockspec", function()
    local version = shell.list("rockspec", "rockspec$")[1]:match "scev%-(.*)%-"
    assert.same(
      { status = 0, stdout = "scev " .. version .. "\n", stderr = "" },
      run "scev --version"
    )
  end)

  it("tells a misspelt command from a missing file", function()
    local result = run "scev prnt good"
    assert.equal(2, result.status)
    assert.matches("'prnt' is neither a command nor a file", result.stderr)
    assert.equal(1, run("scev missing.ll").status)
  end)

  it("says that a command comes first", function()
    for _, command in ipairs { "scev good why", "scev --json why good" } do
      local result = run(command)
      assert.same({ 2, "" }, { result.status, result.stdout })
      assert.matches("the command 'why' must come first", result.stderr)
    end
  end)

  it("says how it read a file that has no telling name", function()
    assert.matches("1:1: .*\nThis was read as LLVM IR", run("scev -", "int f();").stderr)
    assert.not_matches("was read as", run("scev -", "define void @f() { nonsense }").stderr)
  end)

  it("names UTF-16 as what is wrong with a report", function()
    local result = shell.run("scev check --claims - examples/sum.ll", "\255\254P\0r\0")
    assert.equal(1, result.status)
    assert.matches("<stdin>: this text is in UTF%-16", result.stderr)
  end)

  it("does not give a line of the IR as one of a C file", function()
    local inputs = require "scev.cli.inputs"
    assert.equal("a.ll:7", inputs.place("a.ll", 7))
    assert.equal("a.c (line 7 of its IR)", inputs.place("a.c", 7))
  end)

  it("writes the same IR for a C file each time", function()
    shell.write(folder.path .. "/same.c", "int f(int n) { return n + 1; }")
    local first = run "scev gvn same.c"
    assert.matches("define", first.stdout)
    assert.same(first, run "scev gvn same.c")
  end)

  it("finds its modules from any directory and through a link", function()
    local script = shell.quote(shell.root .. "/bin/scev")
    local result = run(
      ([[unset LUA_PATH_5_4 LUA_CPATH_5_4
      ln -s %s "it's a link" && "./it's a link" --version && %s --version]]):format(
        script,
        script
      )
    )
    assert.matches("^scev %S+\nscev %S+\n$", result.stdout)
  end)

  it("has help for each command, and lists it", function()
    local overview = shell.output "scev --help"
    assert.matches("Exit status", overview)
    for _, command in ipairs(require "scev.cli.commands") do
      assert.matches("\n +" .. command.name .. " ", overview)
      assert.matches(
        "^Usage: scev " .. command.name,
        shell.output("scev " .. command.name .. " -h")
      )
    end
  end)

  it("has the parser's own defaults where it goes without the parser", function()
    for _, entry in ipairs(require "scev.cli.commands") do
      local command, parser = require("scev.cli.commands." .. entry.name), require "argparse"()
      if command.defaults then
        command.configure(parser)
        local arguments = parser:parse { "a", "-" }
        assert.same({ "a", "-" }, arguments.files)
        arguments.files = nil
        assert.same(arguments, command.defaults)
      end
    end
    assert.equal(
      shell.output "scev print -- examples/sum.ll",
      shell.output "scev print examples/sum.ll"
    )
  end)

  it("ends with 2 on wrong usage", function()
    for _, command in ipairs { "scev", "scev --no-such-option", "copy", "copy --what good" } do
      local result = run(command)
      assert.same({ 2, "" }, { result.status, result.stdout })
      assert.matches("^scev: .*\nUsage: scev", result.stderr)
    end
  end)

  it("reads standard input for -, which a command may respell", function()
    assert.same({ status = 0, stdout = "good\nin", stderr = "" }, run("copy good -", "in"))
    assert.equal("in", run("copy -stdin", "in").stdout)
  end)

  it("goes on past bad files, and ends with 1", function()
    assert.same({
      status = 1,
      stdout = "good\n",
      stderr = "absent: No such file or directory\n.: Is a directory\n<stdin>: too large\n",
    }, run("copy absent . - good", "raise"))
    assert.same(
      { status = 1, stdout = "refutedgood\n", stderr = "" },
      run("copy - good", "refuted")
    )
  end)

  it("reads piped input where no file is named", function()
    assert.equal("in", run("copy", "in").stdout)
    local piped = shell.output "scev <examples/sum.ll"
    assert.equal(shell.output "scev - <examples/sum.ll", piped)
  end)

  describe("with -j", function()
    setup(function()
      for _, name in ipairs { "slow", "crash", "raise", "refuted", "interrupt" } do
        shell.write(folder.path .. "/" .. name, name)
      end
    end)

    it("writes the same output and messages in the same order", function()
      local files = " slow good absent raise - refuted good 2>&1"
      local expected = run("copy" .. files, "in")
      assert.matches("^slowgood\nabsent: .*raise: too large\ninrefutedgood\n$", expected.stdout)
      assert.same(expected, run("copy -j 3" .. files, "in"))
    end)

    it("loses only the file on which a worker dies", function()
      for _, jobs in ipairs { 1, 2 } do
        assert.same({
          status = 1,
          stdout = "good\ngood\n",
          stderr = ("crash: the analysis was killed by signal 9\n"):rep(2),
        }, run(("copy -j %d crash good crash good"):format(jobs)))
      end
    end)

    it("stops when a worker is interrupted, and refuses a number that is none", function()
      assert.same(
        { status = 130, stdout = "good\n", stderr = "" },
        run "copy -j2 good interrupt good"
      )
      assert.equal(2, run("copy -j 0 good").status)
    end)
  end)

  it("stops at once when interrupted", function()
    assert.same({ status = 130, stdout = "", stderr = "" }, run("copy - good", "interrupt"))
  end)

  it("is quiet about a closed pipe, also where the signal is ignored", function()
    for _, trap in ipairs { "", "trap '' PIPE; " } do
      local result = run(trap .. "copy - | head -n 1", "for ever")
      assert.same({ "for ever\n", "" }, { result.stdout, result.stderr })
    end
  end)

  it("reports output that it cannot write", function()
    for _, input in ipairs { "short", "for ever" } do
      local result = run("copy - >/dev/full", input)
      assert.equal(1, result.status)
      assert.equal("scev: cannot write the output: No space left on device\n", result.stderr)
    end
  end)
end)
