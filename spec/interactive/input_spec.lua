local chunk = require "scev.interactive.chunk"
local complete = require "scev.interactive.complete"

describe("typed code", function()
  local function results(code)
    local environment = {
      id = function(...)
        return ...
      end,
      a = 5,
    }
    return { assert(chunk.compile(code, "test", environment))() }
  end

  it("gives its last expression", function()
    assert.same({ 3 }, results "local b = 2\nb + 1 -- three\n\n-- done")
    assert.same({ 1, 2 }, results "b = 1; id(b,\n2)")
    assert.same({ 5 }, results "b = 1\nreturn a")
    assert.same({ "xx" }, results "('x'):rep(2)")
    assert.same({ "x;\ny" }, results "b = [[x;\ny]]\nb")
  end)

  it("is not split where a line continues the one before", function()
    assert.same({}, results "b = a\n-1")
    assert.same({}, results "b = id\n'text'")
    assert.same({}, results "for _ = 1, 2 do\nid(1)\nend -- x; y")
  end)

  it("is unfinished only if more lines could mend it", function()
    for code, unfinished in pairs {
      ["if a then"] = true,
      ["a +"] = true,
      ["{ 1,"] = true,
      a = false,
      ["a = )"] = false,
      ["'a"] = true,
    } do
      assert.equal(unfinished, chunk.is_unfinished(code), code)
    end
  end)
end)

describe("completion", function()
  local object = setmetatable({ size = 1, _hidden = 2, 3 }, { __index = { sort = print } })
  local environment = { outer = { object = object }, other = 0 / 0, text = "", file = io.stdout }

  it("offers globals, keywords, fields and inherited methods", function()
    for text, names in pairs {
      ["x = o"] = { "or", "other", "outer" },
      ["1+outer.object."] = { "size", "sort" },
      ["outer.object:s"] = { "sort" },
      ["outer.object._"] = { "_hidden" },
      ["text..ou"] = { "outer" },
      ["text:up"] = { "upper" },
      ["file:fl"] = { "flush" },
      ["other."] = {},
      ["missing.name."] = {},
      ["f().o"] = {},
    } do
      assert.same(names, (complete.names(environment, text)), text)
    end
  end)
end)
