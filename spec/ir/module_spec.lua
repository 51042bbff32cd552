local scev = require "scev"
local shell = require "spec.support.shell"

local TEXT = [[
declare void @declared()
define void @first(i8 %x, ptr) { ret void }
define void @"two words"() { ret void }
define void @0() { ret void }
]]

describe("a module", function()
  it("lists the functions that have bodies", function()
    local names = {}
    for index, f in ipairs(scev.read(TEXT):funcs()) do
      names[index] = f.name
    end
    assert.are.same({ "@first", '@"two words"', "@0" }, names)
  end)

  it("gives one object for a function, however it is named", function()
    local module = scev.read(TEXT)
    local functions = module:funcs()
    assert.are.equal(functions[1], module:func "@first")
    assert.are.equal(functions[2], module:func "two words")
    assert.are.equal(functions[2], module:func '@"two\\20words"')
    assert.are.equal(functions[3], module:func "0")
    assert.is_nil(module:func "declared")
    assert.is_nil(module:func "")
  end)

  it("describes a function", function()
    local f = scev.read(TEXT, "some.ll"):func "first"
    assert.are.equal("some.ll", f.module.name)
    assert.are.equal("function @first", tostring(f))
    assert.are.equal("define void @first(i8 %x, ptr) { ret void }", f:text())
    assert.are.same({
      { name = "%x", index = 1, type = "i8", line = 2 },
      { name = "%0", index = 2, type = "ptr", line = 2 },
    }, f:arguments())
  end)

  it("lives as long as one of its functions", function()
    local f = scev.read(TEXT .. "; made here"):func "first"
    collectgarbage()
    collectgarbage()
    assert.are.equal("ret void", f:blocks()[1].instructions[1].text)
  end)

  it("raises an error once it is closed", function()
    local module, f
    do
      local closing <close> = scev.read(TEXT)
      module, f = closing, closing:func "first"
    end
    module:close()
    assert.error_matches(function()
      module:funcs()
    end, "closed module")
    assert.error_matches(function()
      return f.name
    end, "closed module")
    assert.are.equal("function (closed)", tostring(f))
  end)

  it("is collected although Lua does not see its memory", function()
    local text = "define void @f() {\n" .. ("add i8 1, 1\n"):rep(20000) .. "ret void\n}"
    local alive = setmetatable({}, { __mode = "k" })
    collectgarbage()
    local rounds = 20 + collectgarbage "count" // 256
    for _ = 1, rounds do
      alive[scev.read(text)] = true
    end
    local count = 0
    for _ in pairs(alive) do
      count = count + 1
    end
    assert.is_true(count < rounds / 2)
  end)

  it("can be read in a coroutine", function()
    assert.are.equal(3, #coroutine.wrap(scev.read)(TEXT):funcs())
  end)

  it("names a wrong argument", function()
    assert.error_matches(function()
      scev.read {}
    end, "bad argument 'text'")
    assert.error_matches(function()
      scev.load()
    end, "bad argument 'path'")
  end)

  it("says why a file cannot be read", function()
    assert.are.same({ nil, "absent.ll: No such file or directory" }, { scev.load "absent.ll" })
    assert.are.same({ nil, "spec: Is a directory" }, { scev.load "spec" })
  end)

  it("is read from a pipe", function()
    local script = [[print(#require("scev").load("/dev/stdin"):text())]]
    local text = TEXT .. ("; padding\n"):rep(20000)
    assert.are.equal(#text .. "\n", shell.output("cat | lua5.4 -e " .. shell.quote(script), text))
  end)
end)
