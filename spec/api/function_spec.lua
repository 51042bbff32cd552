local dkjson = require "dkjson"
local scev = require "scev"
local shell = require "spec.support.shell"
local source = require "spec.api.support.functions"
require "scev.busted"

describe("a function's analysis", function()
  local module, grid
  before_each(function()
    module = assert(scev.read(source))
    grid = module:func "grid"
  end)

  it("gives expressions by name, by table and by operand", function()
    assert.folds_to("{{0,+,%m}<%rows>,+,1}<%columns>", grid:expr "index")
    assert.equal(grid:expr "%index", grid:expr(grid:value "%index"))
    assert.equal(grid:expr "%j", grid:operand("%j.next", 1))
    assert.folds_to("(-1 + %m)", grid:at("columns"):simplify(grid:exit_value "%j"))
    assert.is_nil(grid:expr "%old")
    assert.equal("load", module:func("search"):expr("%c").definition.opcode)
    assert.error_matches(function()
      grid:expr "%nothing"
    end, "the function has no value %%nothing")
  end)

  it("iterates over the values that have an expression", function()
    local in_memory = scev.c "int g; void f(int n) { for (g = 0; g < n; g++); }"
    for _, f in ipairs { in_memory:func "f", table.unpack(module:funcs()) } do
      for _, options in ipairs { {}, { extended = false } } do
        local expected, actual = {}, {}
        for _, value in ipairs(f:values()) do
          local e = value.name and f:expr(value, options)
          expected[#expected + 1] = e and value.name .. " = " .. tostring(e) or nil
        end
        for name, e in f:expressions(options) do
          actual[#actual + 1] = name .. " = " .. tostring(e)
        end
        assert.same(expected, actual)
      end
    end
    local iterator = grid:expressions()
    assert.equal(grid:arguments()[1].name, (iterator()))
    module:close()
    assert.error_matches(iterator, "closed module")
  end)

  it("lists loops, outer ones first", function()
    local rows, columns = table.unpack(grid:loops())
    assert.same({ "%rows", 1, { columns } }, { rows.name, rows.depth, rows.children })
    assert.same(
      { { "%rows", "%columns", "%row.end" }, { "%row.end" } },
      { rows.blocks, rows.exiting }
    )
    assert.same({ rows, columns }, { columns.parent, grid:loop "columns" })
    assert.counts_to("(-1 + %n)", rows)
  end)

  it("counts each exit, and names what is in the way", function()
    local count = module:func("search"):loop("loop"):count()
    assert.is_nil(count.exact)
    assert.folds_to("%n", count.symbolic_max)
    assert.same({ "%loop", "%body" }, { count.exits[1].block, count.exits[2].block })
    assert.counts_to("%n", count.exits[1])
    assert.matches("%%c", count:why())
  end)

  it("parses in terms of its values, and declares nothing", function()
    assert.equal(grid:expr("%index"):canonical(), grid:parse("i * m + j"):canonical())
    assert.matches("no integer or pointer %%k", select(2, grid:parse "k"))
    for _, value in ipairs(grid:values()) do
      local e = grid:expr(value)
      assert.equal(e, e and grid:parse(tostring(e), e.type))
    end
  end)

  it("proves at a block, and tells block dispositions", function()
    local check = grid:expr("%j"):slt(grid:expr "%m")
    assert.is_true(grid:at("columns"):prove(check))
    assert.is_true(grid:at("rows"):prove(grid:condition "%some"))
    assert.is_nil(grid:at("done"):prove(grid:condition "%some"))
    assert.equal("properly dominates", grid:expr("%j"):block_disposition "row.end")
    assert.equal("does not dominate", grid:expr("%j"):block_disposition "rows")
    assert.equal("dominates", module:func("search"):expr("%c"):block_disposition "body")
  end)

  it("gathers predicates in a view of one loop, and leaves the earlier view as it was", function()
    local loop = module:func("narrow"):loop "loop"
    local before = loop:predicated()
    local rec, after = before:as_recurrence "%wide"
    assert.folds_to("{1,+,1}<%loop>", rec)
    assert.equal(rec, after:expr "%wide")
    assert.is_true(after:prove(after.predicates[1]))
    assert.equivalent(loop:count({ assume = true }).exact, after:count().exact)
    assert.same({ {}, "zext" }, { before.predicates, before:expr("%wide").kind })
    assert.is_nil(before:count().exact)
  end)

  it("has the same expressions after it is explained", function()
    local e, count = grid:expr "%cell", grid:loop("rows"):count()
    assert.is_string(grid:derivation("%cell").rule)
    assert.is_string(count:derivation().rule)
    assert.same({ e, count.exact }, { grid:expr "%cell", grid:loop("rows"):count().exact })
  end)

  it("is made anew under other limits", function()
    local limited = grid:analysis { max_value_size = 2 }
    assert.folds_to("%index", limited:expr "%index")
    assert.equal(grid:analysis(), grid:expr("%index").context)
    assert.equal(grid, limited.func)
  end)

  it("describes accesses and their strides", function()
    local load, store = table.unpack(grid:accesses())
    assert.same({ 8, 8, "%a" }, { load.size, load.stride.value, load.base.name })
    assert.folds_to("(8 * %m)", load.address:stride(grid:loop "rows"))
    assert.equal(0, store.stride.value)
  end)

  it("finds the nearest value that is no more poisonous", function()
    local f = module:func "reuse"
    local value, flagged = f:available(f:parse "x + y", "%user")
    assert.same({ "%near", "%near" }, { value.name, flagged[1].name })
    assert.equal("%far", f:available(f:parse "x + y", "%near").name)
    assert.is_nil(f:available(f:parse "x * y", "%user"))
  end)
end)

describe("delinearization", function()
  local function shape(text, size, options)
    local found = assert(scev.context():parse(text)):delinearize(size, options)
    return found and scev.plain({ found.sizes, found.subscripts }, { text = true })
  end

  it("finds sizes and subscripts", function()
    assert.same(
      { { "%m", "%o" }, { "{3,+,1}<%i>", "{-4,+,2}<%j>", "{%r,+,1}<%k>" } },
      shape("4 * (({3,+,1}<i> * m + {-4,+,2}<j>) * o + {r,+,1}<k>)", 4)
    )
    assert.same(
      { { "(1 + %n)" }, { "{0,+,1}<%i>", "{0,+,1}<%j>" } },
      shape("{{0,+,8*n + 8}<i>,+,8}<j>", 8)
    )
    assert.same(
      { { "(1 + %m)" }, { "{%n,+,-2}<%i>", "{0,+,1}<%j>" } },
      shape("{{n * (m + 1),+,-2*m - 2}<i>,+,1}<j>", 1)
    )
    assert.same({ { "%n" }, { "{0,+,1}<%i>", "{0,+,1}<%i>" } }, shape("{0,+,4*n + 4}<i>", 4))
    assert.is_nil(shape("{{0,+,8*n}<i>,+,8*m}<j>", 8))
    assert.is_nil(shape("{{1,+,8*n}<i>,+,8}<j>", 8))
  end)

  it("guesses constant sizes only when asked", function()
    assert.is_nil(shape("{{8,+,400}<i>,+,4}<j>", 4))
    assert.same(
      { { "100" }, { "{0,+,1}<%i>", "{2,+,1}<%j>" } },
      shape("{{8,+,400}<i>,+,4}<j>", 4, { constant_sizes = true })
    )
  end)

  it("is a command, with text and with JSON", function()
    local text = shell.output("scev delinearize -", source)
    assert.matches("ArrayDecl[UnknownSize][%m] with elements of 8 bytes.", text, 1, true)
    assert.matches("validation: Succeeded", text)
    local document = dkjson.decode(shell.output("scev delinearize --json -", source))
    assert.same(
      { 1, "delinearize", "<stdin>" },
      { document.format, document.command, document.file }
    )
    assert.same({ "%m" }, document.functions[1].accesses[1].sizes)
  end)
end)
