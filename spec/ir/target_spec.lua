local probe = require "spec.ir.layout_probe"
local scev = require "scev"
local shell = require "spec.support.shell"

local function first_function(text)
  return assert(scev.read(text)):funcs()[1]
end

describe("a module without a data layout", function()
  it("gets the one that clang has for its triple", function()
    local wrong, count = {}, 0
    local sample = shell.read("spec/ir/samples/triples.txt"):gsub("\n  ", " ")
    for layout, triples in sample:gmatch "\n(%S+)([^\n]*)" do
      local expected = probe("datalayout", layout)
      for triple in triples:gmatch "%S+" do
        count, wrong[#wrong + 1] = count + 1, probe("triple", triple) ~= expected and triple or nil
      end
    end
    assert.same({}, wrong)
    assert.is_true(count > 400)
  end)

  it("is refused if its architecture is not known", function()
    local message = "in.ll:1:18: the layout of the target 'pdp11-dec-unix' is not known; "
      .. "add a 'target datalayout' line"
    assert.same({ nil, message }, { scev.read('target triple = "pdp11-dec-unix"', "in.ll") })
    assert(scev.read 'target triple = "pdp11-dec-unix"\ntarget datalayout = "p:16:16"')
  end)

  it("is refused if its triple comes too late to be used", function()
    local _, message = scev.read '@g = global i8 0\ntarget triple = "avr"'
    assert.matches("the target triple must come before", message)
  end)
end)

describe("the elements of a vector", function()
  local function offset_in(type)
    return first_function(([[
      define i64 @f() {
        %%p = alloca [64 x i8]
        %%q = getelementptr %s, ptr %%p, i64 0, i64 2
        %%from = ptrtoint ptr %%p to i64
        %%to = ptrtoint ptr %%q to i64
        %%offset = sub i64 %%to, %%from
        ret i64 %%offset
      }]]):format(type))
  end

  it("have no padding, unlike those of an array", function()
    for type, offset in pairs { ["<4 x i24>"] = 6, ["[4 x i24]"] = 8, ["<3 x x86_fp80>"] = 20 } do
      local f = offset_in(type)
      assert.equal(offset, f:expr("offset").value, type)
      assert.equal(offset, f:run().result, type)
    end
  end)

  it("have no known address if they are not whole bytes", function()
    for _, type in ipairs { "<8 x i1>", "<4 x i12>" } do
      local f = offset_in(type)
      assert.equal("symbol", f:expr("q").kind)
      assert.equal("unknown", f:run().result)
    end
  end)

  it("lie in memory one after the other", function()
    local f = first_function [[
      define i24 @f() {
        %p = alloca <4 x i24>
        store <4 x i24> <i24 1, i24 2, i24 3, i24 4>, ptr %p
        %q = getelementptr i8, ptr %p, i64 6
        %third = load i24, ptr %q, align 1
        ret i24 %third
      }]]
    assert.equal(3, f:run().result)
  end)
end)

describe("a type whose size only the target knows", function()
  local TEXT = [[
    define i8 @f(ptr %p, target("t") %t) {
      %next = getelementptr target("t"), ptr %p, i64 1
      %inside = getelementptr i8, ptr %p, i64 1
      store i8 1, ptr %inside
      store target("t") %t, ptr %p
      %byte = load i8, ptr %inside
      ret i8 %byte
    }]]

  it("gives no offset, and may overlap anything", function()
    local f = first_function(TEXT)
    assert.equal("%next", tostring(f:expr "next"))
    assert.equal("%byte", f:gvn():leader "byte")
  end)
end)

describe("a pointer with more bits than its address", function()
  local function result(body)
    local text = 'target datalayout = "p:64:64:64:32"\ndeclare void @g(ptr)\n'
      .. "define i1 @f(i64 %%a, i64 %%b) {\n%%p = inttoptr i64 %%a to ptr\n"
      .. "%%q = inttoptr i64 %%b to ptr\n%s\nret i1 %%r\n}"
    return first_function(text:format(body))
  end

  it("is compared by its address alone", function()
    for _, comparison in ipairs { "eq", "ne", "ult", "sgt", "samesign ule" } do
      local pointers = result(("%%r = icmp %s ptr %%p, %%q"):format(comparison))
      local addresses = result(([[
        %%x = trunc i64 %%a to i32
        %%y = trunc i64 %%b to i32
        %%r = icmp %s i32 %%x, %%y]]):format(comparison))
      for _, a in ipairs { 0, 1 << 31, 1 << 32, (1 << 63) + 1 } do
        for _, b in ipairs { 0, 1, 3 << 31 } do
          assert.equal(addresses:run(a, b).result, pointers:run(a, b).result)
        end
      end
    end
  end)

  it("is null to nonnull if its address is", function()
    local f = result "call void @g(ptr nonnull noundef %p)\n%r = and i1 true, true"
    assert.equal("undefined", f:run_with({ calls = true }, 1 << 32, 0).outcome)
    assert.equal("returned", f:run_with({ calls = true }, 1 << 31, 0).outcome)
  end)
end)
