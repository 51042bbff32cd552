local dkjson = require "dkjson"
local scev = require "scev"
local shapes = require "bench.shapes"
local shell = require "spec.support.shell"
local smt = require "scev.smt"

local function shape(name, size)
  for _, each in ipairs(shapes.all) do
    if each.name == name then
      return each.make(size)
    end
  end
end

local function decoded(command, text)
  return assert(dkjson.decode(shell.output(command .. " -", text)))
end

describe("scev summary --json", function()
  local text = shape("extended", 6)
  local function loops(options)
    return decoded("scev summary --json " .. options, text).functions[1].loops
  end

  it("abbreviates large expressions past max_output_size, and marks just those loops", function()
    local whole, brief, marked = loops "", loops "--limit max_output_size=1", 0
    assert.equal(#whole, #brief)
    for index, loop in ipairs(brief) do
      assert.is_nil(whole[index].limits)
      assert.is_nil(whole[index].count.exact:find("...", 1, true))
      if loop.limits then
        marked = marked + 1
        assert.same({ "max_output_size" }, loop.limits)
        assert.is_true(#dkjson.encode(loop) < #dkjson.encode(whole[index]))
        assert.equal(whole[index].count.max, loop.count.max)
      else
        assert.same(whole[index], loop)
      end
    end
    assert.is_true(marked > 0 and marked < #brief)
    assert.matches("...", brief[6].count.exact, 1, true)
    assert.is_nil(brief[6].assumptions)
    assert.is_table(whole[6].assumptions)
    assert.matches("...", brief[6].variables[1].last, 1, true)
  end)

  it("gives a chosen loop in full", function()
    assert.same({ loops("")[6] }, loops "--limit max_output_size=1 --loop loop6")
  end)
end)

describe("scev print --json", function()
  it("joins the pieces of a large function", function()
    local f = decoded("scev print --json", shape("row", 300)).functions[1]
    assert.same({ 300, 901 }, { #f.loops, #f.values })
    for index = 1, 300 do
      assert.equal("%i" .. index, f.values[3 * index - 1].name)
    end
  end)
end)

describe("the claims of a function", function()
  local text = shape("row", 3)
  local f = assert(scev.read(text)):func "f"
  local all, no_limit = smt.claims(f)

  it("stop once their scripts have reached max_output_size", function()
    local size = 0
    assert.is_nil(no_limit)
    for count, claim in ipairs(all) do
      size = size + #claim.script
      local some, limit = smt.claims(f:analysis { max_output_size = size })
      assert.same({ count, count < #all and "max_output_size" or nil }, { #some, limit })
      assert.equal(claim.script, some[count].script)
    end
  end)

  it("stop at max_smt_claims", function()
    local some, limit = smt.claims(f:analysis { max_smt_claims = #all - 1 })
    assert.same({ #all - 1, "max_smt_claims" }, { #some, limit })
    assert.is_nil(select(2, smt.claims(f:analysis { max_smt_claims = #all })))
  end)

  it("say on the command line from where they are left out", function()
    local result = shell.run("scev smt --export --json --limit max_output_size=1 -", text)
    local document = dkjson.decode(result.stdout)
    assert.same({ 0, 1 }, { result.status, #document.claims })
    assert.same(
      { { ["function"] = "@f", limit = "max_output_size", line = all[2].line } },
      document.left_out
    )
    assert.matches(":" .. all[2].line .. ": @f: .*left out.*max_output_size", result.stderr)
    assert.is_nil(decoded("scev smt --export --json", text).left_out)
  end)

  it("grow in proportion to the exits of a loop", function()
    local function size(exits)
      local ctx, stays = scev.context(), {}
      local loop = ctx:loop "L"
      for index = 1, exits do
        stays[index] = loop:iteration(16):ne(ctx:symbol("n" .. index, 16))
      end
      return #assert(smt.count(loop:solve(stays)))[1].script
    end
    assert.is_true(size(60) < 12 * size(6))
  end)
end)

describe("scev instrument", function()
  local text = shape("row", 3)

  it("leaves the later claims unchecked past max_added_instructions", function()
    local module = assert(scev.read(text))
    local _, whole = module:instrument()
    local result, counts = module:instrument { max_added_instructions = 50 }
    assert.same({ {}, { "@f" } }, { whole.limited, counts.limited })
    assert.is_true(counts.placed > 0 and counts.placed < whole.placed)
    assert(scev.read(result))
  end)

  it("names the function that has reached the limit", function()
    local result = shell.run("scev instrument --json --max-added-instructions 50 -", text)
    assert.same({ 0, { "@f" } }, { result.status, dkjson.decode(result.stdout).limited })
    assert.matches("@f: the later claims have no check", result.stderr)
    assert.equal("", shell.run("scev instrument -", text).stderr)
    assert.equal(2, shell.run("scev instrument --max-added-instructions many -", text).status)
  end)
end)
