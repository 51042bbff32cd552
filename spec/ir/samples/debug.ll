define void @clear(ptr %a, i32 %n) !dbg !4 {
entry:
    #dbg_value(i32 %n, !9, !DIExpression(), !7)
  br label %loop, !dbg !7

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(!DIArgList(i32 %i, i32 %n), !9,
      !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !7)
  %place = getelementptr inbounds i32, ptr %a, i32 %i, !dbg !8
  store i32 0, ptr %place, align 4, !dbg !8
  %next = add nsw i32 %i, 1, !dbg !7
  %again = icmp slt i32 %next, %n, !dbg !7
  br i1 %again, label %loop, label %exit, !dbg !7, !llvm.loop !10

exit:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "my \22loops\22.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "clear", scope: !1, file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!5 = distinct !DILexicalBlock(scope: !4, file: !1,
                              line: 2, column: 3)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, column: 3, scope: !5)
!8 = !DILocation(line: 3, column: 10, scope: !5)
!9 = !DILocalVariable(name: "n", scope: !4, file: !1, line: 1, type: !6)
!10 = distinct !{!10, !7, !11}
!11 = !{!"llvm.loop.mustprogress"}
