local chunk = require "scev.interactive.chunk"
local complete = require "scev.interactive.complete"
local help = require "scev.interactive.help"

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

  it("starts a statement at a line that starts with a parenthesis", function()
    assert.same({ 36 }, results "b = a + 1\n(b * b)")
    assert.same({ "xx" }, results "b = id 'x'\n(b):rep(2)")
    assert.same({ 1, 2 }, results "b = id\n(b)(3)\nb(1, 2)")
    assert.same({ 3 }, results "b = id\n  (3)\nb")
    assert.same({ "x\n(y)" }, results "b = [[x\n(y)]]\nb")
  end)

  it("is incomplete only if more lines could mend it", function()
    for code, status in pairs {
      ["if a then"] = "incomplete",
      ["a +"] = "incomplete",
      ["{ 1,"] = "incomplete",
      a = "complete",
      ["a = )"] = "invalid",
      ["x = = 1"] = "invalid",
      ["'a"] = "incomplete",
    } do
      assert.equal(status, chunk.status(code), code)
    end
  end)
end)

describe("completion and help after a call or an index", function()
  local scev = require "scev"
  local f = assert(scev.c "void f(int n) { for (int i = 0; i < n; i++); }"):func "f"
  local environment = { scev = scev, assert = assert, f = f, i = f:expr "%i", loops = f:loops() }
  environment.count = scev.load
  function environment.launch()
    error "completion must call nothing"
  end

  it("offers the members of what the annotations say is returned", function()
    for text, name in pairs {
      ["f:loops()[1]:cou"] = "count",
      ["x = loops[1]:cou"] = "count",
      ["print(f:loops()[#t]:count { assume = true }.exa"] = "exact",
      ["x = i\n(2 * i + 1):plo"] = "plot",
      ["f:expr '%i':plo"] = "plot",
      ['assert(scev.c [[ ) " ]]):funcs()[1]\n  :summ'] = "summary",
      ["f:text():upp"] = "upper",
    } do
      assert.same({ name }, (complete.names(environment, text)), text)
    end
    assert.same({}, (complete.names(environment, "launch():")))
  end)

  it("describes the method, and not a global of its name", function()
    local function described(text)
      local subject = complete.subject(environment, text)
      return subject and help.describe(subject):match "[^(\n]*"
    end
    assert.equal("scev.Loop:count", described "f:loops()[1]:count")
    assert.equal("scev.Loop:count", described "f:loops()[1]:count({ assume = ")
    assert.equal("scev.Loop", described "f:loops()[1]")
    assert.is_nil(described "launch():count")
  end)
end)

describe("help", function()
  it("searches the glossary and the manual", function()
    for word, term in pairs { trip = "Trip count", nsw = "nsw", Induction = "Induction" } do
      assert.matches(term .. "[^\n]*\n%a.*In the manual:\n  docs/", help.about(word))
    end
    assert.equal("scev has no help on '%('.", help.about "%(")
  end)
end)

describe("what a lesson shows", function()
  local scev = require "scev"

  it("keeps the rows of a summary apart where a page drops some or all styles", function()
    local html = assert(scev.c "void f(int n) { while (n > 0) n--; }"):func("f"):summary():html()
    assert.matches('<div[^>]* style="display:table%-row">', html)
    assert.not_matches("display:contents", html)
  end)

  it("does not deny a flag and then prove it", function()
    local ctx = scev.context()
    local d = ctx:rec { 100, 10, loop = ctx:loop("M", { count = ctx:constant(2, 8) }), type = 8 }
    assert.not_matches("does not have", d:why("nsw"):text())
  end)
end)

describe("a plot", function()
  local scev = require "scev"

  it("stops where its loop does", function()
    local f =
      assert(scev.c "void f(void) { for (unsigned char c = 200; c < 250; c += 10); }"):func "f"
    local text = f:expr("%c"):plot():text()
    assert.matches("the loop ends at k=5\nunsigned: no wrap in 6 iterations", text)
    assert.matches(" 5\nvalue", f:expr("%c"):table():text())
  end)

  it("says how to fix an outer loop, and then stops at that iteration's count", function()
    local source = "void f(int n) { for (int i = 0; i < n; i++) for (int j = i; j < n; j++); }"
    local j = assert(scev.c(source)):func("f"):expr "%j"
    assert.error_matches(function()
      j:plot()
    end, 'e:plot(32, { values = { ["%for.i"] = 3 } })', 1, true)
    assert.matches("ends at k=4", j:plot(32, { values = { ["%for.i"] = 3, n = 7 } }):text())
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
