-- Pastes and dumps: texts that are less than a module, or more than one.

local dump = require "scev.dump"
local scev = require "scev"
local shell = require "spec.support.shell"

local function fill(bound)
  return ([[
; Function Attrs: mustprogress nounwind memory(argmem: readwrite)
define void @fill(ptr %%points, i32 %%n) #0 !dbg !7 {
entry:
  br label %%loop
loop:
  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%weight = getelementptr i32, ptr @weights, i32 %%i
  %%w = load i32, ptr %%weight, !range !8, !tbaa !9
  %%y = getelementptr %%struct.Point, ptr %%points, i32 %%i, i32 1
  store i32 %%w, ptr %%y, !dbg !10
  %%next = add i32 %%i, 1
  %%more = icmp ult i32 %%next, %d
  br i1 %%more, label %%loop, label %%exit, !llvm.loop !11
exit:
  ret void
}
]]):format(bound)
end

local HEAD = [[
; ModuleID = 'points.c'
target datalayout = "p:32:32"

%"class.geo::Tag" = type { i16 }
%struct.Point = type { %"class.geo::Tag", i32 }

@weights = external global [9 x i32]

]]
local OTHER = "define void @other() {\n  ret void\n}\n"
local TAIL = [[
attributes #0 = { nounwind }
!7 = !{}
!8 = !{i32 0, i32 5}
!9 = !{}
!10 = !{}
!11 = distinct !{!11}
]]
local LOOP = "\n; Preheader:\nentry:\n  br label %loop\n\n; Loop:\nloop:\n  br label %loop\n"

local function count_in(module)
  return module:func("fill"):loops()[1]:count().exact.value
end

describe("a paste", function()
  it("loses only the facts that need what it lacks", function()
    local f = assert(scev.read(fill(9))):func "fill"
    assert.equal(8, count_in(f.module))
    assert.equal(4, f:expr("weight"):stride("loop").value)
    assert.equal("symbol", f:expr("y").kind)
    assert.equal("full-set", f:expr("w"):range_text "unsigned")
    assert.matches("getelementptr %struct.Point, ptr %points, i32 %i, i32 1", f:report(), 1, true)
  end)

  it("has one warning, which says what was assumed", function()
    assert.equal(
      "p.ll: warning: undefined types (%struct.Point) are taken to have unknown sizes; "
        .. "undefined globals (@weights) are taken to be external; "
        .. "undefined attribute groups (#0) are taken from 'Function Attrs' comments, or as empty; "
        .. "undefined metadata (!7, ...) is ignored; "
        .. "the target is taken to be 64-bit and little-endian",
      scev.read(fill(9), "p.ll").warning
    )
    assert.equal(
      "p.ll: warning: undefined globals (@weights) are taken to be external",
      scev.read(HEAD:gsub("@weights.*", "") .. fill(9) .. TAIL, "p.ll").warning
    )
    assert.is_nil(scev.read(HEAD .. fill(9) .. TAIL).warning)
  end)

  it("aligns an i64 as real targets do, and not as LLVM's default does", function()
    local text =
      "define void @f(ptr %p) {\n%q = getelementptr { i8, i64 }, ptr %p, i64 0, i32 1\nret void"
    assert.equal("(4 + %p)", tostring(scev.read(text .. "}"):func("f"):expr "q"))
    assert.equal("(8 + %p)", tostring(scev.read(text .. ", !dbg !1 }"):func("f"):expr "q"))
  end)

  it("believes a function's comment, which a whole module does not", function()
    local text = [[
; Function Attrs: mustprogress
define void @f(i8 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void]]
    assert.is_nil(scev.read(text .. "}"):func("f"):loops()[1]:count().exact)
    assert.not_nil(scev.read(text .. ", !dbg !1 }"):func("f"):loops()[1]:count().exact)
  end)

  it("takes an undefined type wherever its parts are not needed", function()
    local module = assert(scev.read [[
      %outer = type { i8, %inner }
      @g = global %inner { i8 1 }
      define i8 @f(ptr byval(%inner) %p) {
        %copy = alloca %outer
        %second = getelementptr i8, ptr %copy, i64 1
        store i8 1, ptr %second
        %whole = load %inner, ptr getelementptr (%outer, ptr @g, i64 0, i32 1, i32 3)
        store %inner %whole, ptr %copy
        %byte = load i8, ptr %second
        ret i8 %byte
      }]])
    assert.equal("%byte", module:func("f"):gvn():leader "byte")
    assert.equal("unsupported", module:func("f"):run({ 0 }).outcome)
    local _, message = scev.read "define i8 @f(%T %t) {\n%x = extractvalue %T %t, 0\nret i8 %x\n}"
    assert.matches("needs the definition of the type %%T; .* %-print%-module%-scope", message)
  end)

  it("goes through every command", function()
    for _, command in ipairs {
      "summary",
      "why",
      "print",
      "gvn",
      "check --inputs 5",
      "instrument",
      "delinearize",
    } do
      local result = shell.run("scev " .. command .. " -", fill(9))
      assert.equal(0, result.status, command .. result.stderr)
      assert.equal(1, select(2, result.stderr:gsub("warning: undefined types", "")), command)
    end
  end)
end)

describe("a dump", function()
  local DUMP = table.concat {
    "clang: warning: an argument is unused\n",
    "; *** IR Dump After Annotation2MetadataPass on [module] ***\n"
      .. HEAD
      .. fill(9)
      .. OTHER
      .. TAIL,
    "; *** IR Dump Before InstCombinePass on fill ***\n" .. fill(8),
    "*** IR Dump After SROAPass on other omitted because no change ***\n",
    "; *** IR Dump After LICMPass on loop %<unnamed loop> in function fill ***\n (loop: %loop)\n"
      .. fill(7),
    "; *** IR Dump After InlinerPass on (fill) ***\n" .. fill(6) .. "1 warning generated.\n",
    "; *** IR Dump After LoopRotatePass on loop %loop in function fill ***\n" .. LOOP,
    "# *** IR Dump After Register Allocator (greedy) ***:\n# Machine code for function fill\n",
  }

  it("is split into the parts that hold IR", function()
    local found = {}
    for i, part in ipairs(dump.split(DUMP)) do
      found[i] = ("%s %s %s %s %s"):format(part.when, part.pass, part.scope, part.func, part.loop)
    end
    assert.same({
      "after Annotation2MetadataPass module nil nil",
      "before InstCombinePass function fill nil",
      "after LICMPass function fill %loop",
      "after InlinerPass function fill nil",
      "after LoopRotatePass loop fill %loop",
    }, found)
  end)

  it("lends a function the target and types of the module before it, but no metadata", function()
    local parts = dump.split(DUMP)
    for i, count in ipairs { 8, 7, 6, 5 } do
      local f = assert(dump.read(parts[i], "d")):func "fill"
      assert.equal(count, count_in(f.module))
      assert.same({ 8, 32 }, { f:expr("y"):stride("loop").value, f:expr("y").width })
      assert.equal(i == 1 and "[0,5)" or "full-set", f:expr("w"):range_text "unsigned")
    end
  end)

  it("gives each function's latest state, at the dump's lines, however it was saved", function()
    local line = select(2, DUMP:match("^.*define void @fill.-\nloop:"):gsub("\n", "")) + 1
    local windows, mac = "\u{FEFF}" .. DUMP:gsub("\n", "\r\n"), DUMP:gsub("\n", "\r")
    for _, text in ipairs { DUMP, windows, mac } do
      local module = assert(scev.read(text, "d"))
      assert.equal(5, count_in(module))
      assert.equal(line, module:func("fill"):loops()[1].line)
      assert.not_nil(module:func "other")
      assert.matches("^d: warning: of the 5 parts .*after InlinerPass", module.warning)
    end
  end)

  it("reports an error at the dump's line", function()
    local text = DUMP:gsub("%%next, 6", "%%nothing, 6")
    local line = select(2, text:match("^.*%%nothing"):gsub("\n", "")) + 1
    local expected = ("d:%d:24: undefined value %%nothing"):format(line)
    assert.equal(expected, select(2, scev.read(text, "d")))
    assert.equal(expected, select(2, dump.read(dump.split(text)[4], "d")))
  end)

  it("names the flag that gives more, where it has too little", function()
    for _, body in ipairs { LOOP, " entry:\n-  br label %a\n+  br label %b\n" } do
      local module, message =
        scev.read("; *** IR Dump After X on loop %loop in function f ***\n" .. body, "d")
      assert.is_nil(module)
      assert.matches("^d:1:1: .* %-print%-module%-scope", message)
    end
  end)

  it("is not a module that only speaks of one", function()
    local text = "; CHECK: *** IR Dump After X on f ***\n"
      .. OTHER
      .. "; *** IR Dump After X on f ***\n"
    assert.equal(text, scev.read(text):text())
    assert.matches("expected a function", select(2, scev.read(text .. "?")))
  end)
end)
