local debug_info = require "scev.debug_info"
local scev = require "scev"

-- namespace geo {
--   struct Point { short x; unsigned y[3]; } origin[2];
--   void smooth(const Point *cells, size_t width) { ... std::fill(...) inlined at line 7 ... }
-- }
local TEXT = [[
@_ZN3geo6originE = global [32 x i8] zeroinitializer, !dbg !20
define void @_ZN3geo6smooth(ptr %0, i64 %1) !dbg !3 {
entry:
  %slot = alloca i16
    #dbg_declare(ptr %slot, !16, !DIExpression(), !30)
    #dbg_value(ptr %0, !14, !DIExpression(), !30)
    #dbg_value(i64 %1, !17, !DIExpression(), !31)
    #dbg_value(i64 %1, !15, !DIExpression(), !30)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(i64 %i, !17, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !31)
  %next = add i64 %i, 1, !dbg !31
  %more = icmp ult i64 %next, %1
  br i1 %more, label %loop, label %exit, !llvm.loop !32
exit:
  ret void
}
!0 = !DIFile(filename: "smooth.cpp", directory: "/home/caf\C3\A9")
!1 = !DIFile(filename: "/usr/include/c++/12/algorithm", directory: "")
!2 = !DINamespace(name: "geo", scope: null)
!3 = distinct !DISubprogram(name: "smooth<int>", scope: !2, file: !0, line: 5)
!4 = distinct !DISubprogram(name: "fill", scope: !DINamespace(name: "std"), file: !1, line: 900)
!5 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!6 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!7 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", baseType: !6)
!8 = !DICompositeType(tag: DW_TAG_structure_type, name: "Point", size: 128, elements: !{!9, !10})
!9 = !DIDerivedType(tag: DW_TAG_member, name: "x", baseType: !5, size: 16)
!10 = !DIDerivedType(tag: DW_TAG_member, name: "y", baseType: !11, size: 96, offset: 32)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 96, elements: !{!DISubrange(count: 3)})
!12 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !8)
!13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !12, size: 64)
!14 = !DILocalVariable(name: "cells", arg: 1, scope: !3, file: !0, line: 5, type: !13)
!15 = !DILocalVariable(name: "width", arg: 2, scope: !3, file: !0, line: 5, type: !7)
!16 = !DILocalVariable(name: "last", scope: !3, file: !0, line: 6, type: !5)
!17 = !DILocalVariable(name: "__n", arg: 2, scope: !4, file: !1, line: 900, type: !7)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "origin", scope: !2, file: !0, line: 2, type: !22)
!22 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 256, elements: !{!DISubrange(count: 2)})
!30 = !DILocation(line: 7, column: 3, scope: !3)
!31 = !DILocation(line: 905, column: 7, scope: !4, inlinedAt: !30)
!32 = distinct !{!32, !31}
]]

local function read(text)
  return assert(scev.read(text)):funcs()[1]
end

local function describe_bindings(f)
  local list = {}
  for i, binding in ipairs(debug_info.bindings(f)) do
    local variable = binding.variable
    list[i] = ("%s %s %s: %s"):format(
      binding.kind,
      binding.value,
      variable.name,
      variable.type.name
    )
  end
  return list
end

describe("debug information", function()
  local f = read(TEXT)

  it("binds values to variables, from records and from the calls that came before them", function()
    local expected = {
      "address %slot last: short",
      "value %0 cells: const Point *",
      "value %1 __n: size_t",
      "value %1 width: size_t",
      "computed nil __n: size_t",
    }
    local calls = TEXT:gsub(
      "#dbg_(%a+)%((.-), (!%d+), (!DIExpression%b()), (!%d+)%)",
      "call void @llvm.dbg.%1(metadata %2, metadata %3, metadata %4), !dbg %5"
    )
    assert.same(expected, describe_bindings(f))
    assert.same(expected, describe_bindings(read(calls)))
    assert.same(expected, describe_bindings(read((TEXT:gsub("\n", "\r\n")))))
  end)

  it("prefers the function's own variable to an inlined one, and knows its signedness", function()
    local variable = debug_info.bindings_of(f, "%1")[1].variable
    assert.same({ "width", false }, { variable.name, variable.type.signed })
    assert.is_true(debug_info.bindings_of(f, "%slot")[1].variable.type.signed)
    assert.same({}, debug_info.bindings_of(f, "%i"))
  end)

  it("reads lists of arguments, parts of variables, addresses and assignments", function()
    local other = read((TEXT:gsub("  br label %%loop", function(branch)
      return [[
    #dbg_value(!DIArgList(i64 %1), !16, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_stack_value), !30)
    #dbg_value(!DIArgList(i64 %1, i64 %1), !16, !DIExpression(), !30)
    #dbg_value(i64 poison, !16, !DIExpression(), !30)
    #dbg_value(ptr %0, !15, !DIExpression(DW_OP_deref, DW_OP_LLVM_fragment, 8, 16), !30)
    #dbg_assign(i64 7, !15, !DIExpression(), !32, ptr %slot, !DIExpression(), !30)
]] .. branch
    end)))
    assert.same({
      "value %1 last: short",
      "computed nil last: short",
      "value nil last: short",
      "address %0 width: size_t",
      "value 7 width: size_t",
      "address %slot width: size_t",
    }, { table.unpack(describe_bindings(other), 5, 10) })
    local parts = debug_info.fragments(other)
    assert.same({ 1, { offset = 1, size = 2 } }, { #parts, parts[1].fragment })
    assert.equal("width", debug_info.bindings_of(other, "%slot")[1].variable.name)
  end)

  it("names functions and globals as the source does", function()
    local origin = debug_info.origin(f)
    assert.same(
      { "smooth", "geo::smooth", "geo::smooth<int>" },
      { origin.name, origin.qualified, origin.full }
    )
    assert.equal("/home/café", origin.source.directory)
    assert.equal("geo::origin", debug_info.global(f.module, "@_ZN3geo6originE").qualified)
  end)

  it("finds the field at an offset", function()
    local steps, part, rest =
      debug_info.member(debug_info.global(f.module, "@_ZN3geo6originE").type, 24, 4)
    assert.same({ { index = 1 }, { field = "y" }, { index = 1 } }, steps)
    assert.same({ "unsigned int", 0 }, { part.name, rest })
  end)

  it("follows an inlined place out to the user's line", function()
    for _, where in ipairs { f:loops()[1], "%next" } do
      local frames = debug_info.frames(f, where)
      assert.same(
        { 2, "std::fill", 905, true },
        { #frames, frames[1].qualified, frames[1].line, frames[1].library }
      )
      local frame = debug_info.user_frame(f, where)
      assert.same({ "smooth.cpp", 7, 3 }, { frame.file, frame.line, frame.column })
    end
  end)

  it("survives any one reference that leads elsewhere, round in a circle or nowhere", function()
    local tried = 0
    for first, last in TEXT:gmatch "[ {]!()%d+()[,)}]" do
      for _, id in ipairs { TEXT:sub(1, first):match ".*\n!(%d+) = " or 32, 22, 99 } do
        local other = read(TEXT:sub(1, first - 1) .. id .. TEXT:sub(last))
        local global = debug_info.global(other.module, "@_ZN3geo6originE")
        if global and global.type then
          debug_info.member(global.type, 24, 4)
        end
        debug_info.origin(other)
        assert.is_true(#debug_info.frames(other, "%next") <= 2 and #debug_info.bindings(other) <= 5)
        tried = tried + 1
      end
    end
    assert.is_true(tried > 100)
  end)
end)
