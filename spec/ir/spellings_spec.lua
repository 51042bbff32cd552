-- Rare spellings, those of LLVM after 22, and the widest types.

local scev = require "scev"
local shell = require "spec.support.shell"

local function function_of(text)
  return assert(scev.read(text)):func "f"
end

describe("the reader", function()
  it("takes floats as LLVM prints them after version 22", function()
    local spellings =
      "+inf -inf +qnan -qnan +nan(0x1) -snan(0x2A) f0x3F8CCCCD 0x1.8p3 -0x1p+3 0x1.p-2 1.5e+10"
    for spelling in spellings:gmatch "%S+" do
      local line = ("%%x = fadd float %%a, %s"):format(spelling)
      local text = "@g = global <2 x float> <float %s, float 1.0>\n"
        .. "define void @f(float %%a) {\n%s\nret void\n}"
      assert.equal(line, function_of(text:format(spelling, line)):values()[2].text)
    end
    assert.matches("cannot have the type i8", select(2, scev.read "@g = global i8 +inf"))
    assert.matches("expected a value", select(2, scev.read "@g = global float +infinity"))
  end)

  it("takes byte types, and claims nothing of their bits", function()
    local f = function_of [[
      define i8 @f(ptr %p, i8 %n) {
        %slot = alloca { b8, b64 }
        %field = getelementptr { b8, b64 }, ptr %p, i64 1, i32 0
        %raw = bitcast ptr %p to b64
        %same = bitcast b64 %raw to ptr
        %halves = bitcast b64 %raw to <2 x b32>
        %zero = freeze b8 zeroinitializer
        store b8 7, ptr %slot
        %byte = load b8, ptr %slot
        %number = bitcast b8 %byte to i8
        ret i8 %number
      }]]
    assert.equal("(12 + %p)", tostring(f:expr "field"))
    assert.equal("%same", tostring(f:expr "same"))
    assert.equal("%number", tostring(f:expr "number"))
    assert.is_nil(f:expr "byte")
    local run = f:run({ 0 }, 0)
    assert.same({ "unknown", "unknown" }, { run.result, run.values["%zero"] })
    local _, message = scev.read "define void @f(b8 %b) {\n%x = add b8 %b, 1\nret void\n}"
    assert.matches("add needs integers, not b8", message)
  end)

  it("takes address spaces by name", function()
    local layout = 'target datalayout = "p2(far):32:32-pu3(tagged):16:16"\n'
    local f = function_of(
      layout .. 'define void @f(ptr addrspace("far") %p, ptr addrspace("tagged") %q) { ret void }'
    )
    assert.same({ 32, 16 }, { f:expr("p").width, f:expr("q").width })
    local _, message = scev.read(layout .. '@g = addrspace("near") global i8 0')
    assert.matches("2:16: the data layout has no address space of this name", message)
  end)

  it("numbers what has an empty name", function()
    local module = assert(scev.read [[
      @3 = global i8 0
      define void @""() { ret void }
      define i8 @""() {
      "":
        %"" = load i8, ptr @3
        %"" = add i8 %1, 1
        ret i8 %2
      }]])
    assert.equal("(1 + %1)", tostring(module:func("5"):expr "2"))
    assert.not_nil(module:func "4")
  end)

  it("passes over the range of a type that is too wide to be analysed", function()
    local f = function_of [[
      define void @f(i9000 range(i9000 0, 3) %n, ptr %p) {
        %wide = load i9000, ptr %p, !range !{i9000 0, i9000 4}
        ret void
      }]]
    assert.is_nil(f:expr "wide")
  end)

  it("passes over the attributes of a variable, of which align is one", function()
    local f =
      function_of '@g = external global i8 align 16 "key" nounwind\ndefine ptr @f() { ret ptr @g }'
    assert.equal(1, f:expr("@g"):multiple())
  end)
end)

describe("a counter of about the widest type", function()
  local TEXT = [[
    define void @f(i32 %n, ptr %p) {
    entry:
      %bound = zext i32 %n to iN
      br label %loop
    loop:
      %i = phi iN [ 0, %entry ], [ %next, %loop ]
      %place = getelementptr i8, ptr %p, iN %i
      store i8 0, ptr %place
      %next = add iN %i, 1
      %more = icmp ult iN %next, %bound
      br i1 %more, label %loop, label %exit
    exit:
      ret void
    }
    define void @g(iN %n) {
    entry:
      br label %loop
    loop:
      %i = phi iN [ %n, %entry ], [ %next, %loop ]
      %sum = phi iN [ 0, %entry ], [ %more, %loop ]
      %more = add iN %sum, %i
      %next = sub iN %i, 1
      %again = icmp ne iN %i, 0
      br i1 %again, label %loop, label %exit
    exit:
      ret void
    }]]
  local OPTIONS = {
    check = "--inputs 2 --steps 50",
    smt = "--export",
    repl = false,
    notebook = false,
    diff = false,
  }

  for _, command in ipairs(require "scev.cli.commands") do
    if OPTIONS[command.name] ~= false then
      it("goes through scev " .. command.name, function()
        local folder <close> = shell.folder()
        for _, width in ipairs { 8192, 8193 } do
          local path = shell.write(folder.path .. "/wide.ll", TEXT:gsub("iN", "i" .. width))
          local result =
            shell.run(("scev %s %s %s"):format(command.name, OPTIONS[command.name] or "", path))
          assert.same({ 0, "" }, { result.status, result.stderr })
        end
      end)
    end
  end
end)
