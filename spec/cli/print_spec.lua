local shell = require "spec.support.shell"

describe("the options of scev print", function()
  local function print_with(options)
    return shell.run("scev print - " .. options, require "spec.api.support.functions")
  end

  it("set limits, in its own spelling and in opt's", function()
    local limited = print_with("--limit max_cast_depth=0 --limit max_arith_depth=0").stdout
    assert.not_equal(print_with("").stdout, limited)
    local spelled = "-scalar-evolution-max-ext-depth=0 -scalar-evolution-max-arith-depth=0"
    assert.equal(limited, print_with(spelled).stdout)
  end)

  it("leave out the values, as opt's option does", function()
    local counts = print_with("-scalar-evolution-classify-expressions=0").stdout
    assert.matches("backedge-taken count is (-1 + %n)", counts, 1, true)
    assert.not_matches("%-%->", counts)
  end)

  it("choose functions, as those of the other commands do", function()
    local source = ("define void @%s() {\n  ret void\n}\n"):rep(3):format("one", "two", "three")
    for _, command in ipairs {
      "print",
      "print --json",
      "summary",
      "why",
      "delinearize",
      "gvn --json",
    } do
      local text = shell.run(("scev %s -f one -f @three -"):format(command), source).stdout
      assert.matches("one.*three", text)
      assert.not_matches("two", text)
      local missing = shell.run(("scev %s -f four -"):format(command), source)
      assert.same({ 1, "" }, { missing.status, missing.stdout })
      assert.matches("no function four", missing.stderr)
    end
  end)

  for setting, message in pairs {
    ["max_depth=1"] = "'max_depth' is none of max_arith_depth, ",
    ["max_arith_depth=1000"] = "an integer from 0 to 128 expected",
    ["max_arith_depth"] = "NAME=NUMBER",
  } do
    it("refuse --limit " .. setting .. " as wrong usage", function()
      local result = print_with("--limit " .. setting)
      assert.same({ 2, "" }, { result.status, result.stdout })
      assert.matches(message, result.stderr, 1, true)
    end)
  end
end)
