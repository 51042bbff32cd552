-- Programs that were written against a release keep working. The folder of a release was written by
-- that release (see freeze.lua) and must never change: a failure here is mended in the product.

local examples = require "spec.support.examples"
local facts = require "spec.released.facts"
local json = require "dkjson"
local scev = require "scev"
local shell = require "spec.support.shell"
local values = require "spec.released.values"

local CHECKSUMS = {
  ["0.1.0"] = "080ee97831d46975269d720b4f4d0afa5181a4f53fe01824cef9177b750a3da7",
  ["0.2.0"] = "049e53c6cc0323bd6bfc11dd526819e2547d290647139173e8097e8a7f143540",
}

local function describe_release(folder, checksum)
  local function assert_facts(kinds, set)
    local lost, count = {}, 0
    for fact in io.lines(folder .. "/interface.txt") do
      if kinds:find(fact:match "^%a+", 1, true) then
        count, lost[#lost + 1] = count + 1, not set[fact] and fact or nil
      end
    end
    assert.is_true(count > 0)
    assert.same({}, lost)
  end

  it("is recorded in files that have not changed", function()
    local sums = ("cd %s && sha256sum * | LC_ALL=C sort -k2 | sha256sum"):format(folder)
    assert.equal(checksum, shell.output(sums):match "%x+")
    -- Where there is a history, it also catches a change that came with a new checksum.
    assert.equal("", shell.run("git log --oneline --diff-filter=DMRT -- " .. folder).stdout)
  end)

  it("keeps each call, argument, result, field, listed word and assertion", function()
    local set = {}
    facts.library(set, true)
    assert_facts("argument assertion call field result", set)
  end)

  it("keeps each command, option and exit status", function()
    local set = {}
    facts.commands(set, folder)
    assert_facts("command option status", set)
  end)

  it("keeps each field of JSON, and each kind of line of scev print", function()
    local set = {}
    facts.json(set, folder)
    facts.report(set, folder)
    assert_facts("json line", set)
  end)

  it("gives what was typed, and what was printed for it, the same values", function()
    for line in io.lines(folder .. "/expressions.txt") do
      local typed, printed, results = line:match "(.*)\t(.*)\t(.*)"
      assert.equal(results, select(2, values(typed)), typed)
      -- A bare constant is printed without its type.
      assert.equal(results:match " .*", select(2, values(printed)):match " .*", printed)
    end
  end)

  -- The first release had no formulas.
  if shell.list(folder, "^formulas%.txt$")[1] then
    it("gives the formulas that were typed, and printed, the same values", function()
      local point = { n = 29, m = 6, ["a b"] = 2, ["s->len"] = 3 }
      for line in io.lines(folder .. "/formulas.txt") do
        local typed, printed, value = line:match "(.*)\t(.*)\t(.*)"
        assert.equal(value, tostring(assert(scev.formula(typed)):evaluate(point)), typed)
        assert.equal(value, tostring(assert(scev.formula(printed)):evaluate(point)), printed)
      end
    end)
  end

  it("reads the expressions in stored JSON, and agrees with them", function()
    local module, compared = assert(scev.load(folder .. "/sample.ll")), 0
    local stored =
      json.decode(shell.read(folder .. "/output.json"):match '{[^\n]*"command":"print"[^\n]*')
    for _, entry in ipairs(stored.functions) do
      local f = module:func(entry.name)
      for _, value in ipairs(entry.values) do
        local e, today = assert(f:parse(value.expression, value.type)), f:expr(value.name)
        assert(e:canonical() == today:canonical(), value.expression)
        compared = compared + 1
      end
    end
    assert.is_true(compared > 0)
  end)

  local programs = "\n" .. shell.read(folder .. "/programs.txt") .. "\n# "
  for page, blocks in programs:gmatch "%f[#]# ([%w-]+)\n(.-```\n)\n+%f[#]" do
    it(("runs the programs of its page '%s'"):format(page), function()
      -- Answers may be spelt otherwise, so what they print is worked out and then dropped.
      local silence = [[
```lua
print = function(...) for i = 1, select("#", ...) do tostring((select(i, ...))) end end
io.write = print
```
]]
      assert.is_nil(examples.run(page, silence .. blocks))
    end)
  end
end

for version, checksum in pairs(CHECKSUMS) do
  describe("release " .. version, function()
    describe_release("spec/released/" .. version, checksum)
  end)
end
