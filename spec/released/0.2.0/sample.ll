@table = global [64 x i32] zeroinitializer

define void @grid(i64 %rows, i64 %columns, ptr %a) !dbg !3 {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row = mul nsw i64 %i, %columns
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ], !dbg !4
  %index = add nsw i64 %row, %j
  %place = getelementptr inbounds i32, ptr %a, i64 %index
  store i32 0, ptr %place, !dbg !4
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, %columns
  br i1 %more, label %inner, label %latch, !dbg !4
latch:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, %rows
  br i1 %again, label %outer, label %exit
exit:
  ret void
}

define i8 @two_exits(i8 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %twin = phi i8 [ 0, %entry ], [ %next, %latch ]
  %power = phi i8 [ 1, %entry ], [ %tripled, %latch ]
  %found = icmp eq i8 %twin, %m
  br i1 %found, label %early, label %latch
latch:
  %tripled = mul i8 %power, 3
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %exit
early:
  %gap = sub i8 %i, %m
  ret i8 %gap
exit:
  br i1 false, label %dead, label %done
dead:
  br label %done
done:
  ret i8 %power
}

define void @narrow(i16 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %wide = zext i8 %next to i16
  %again = icmp ult i16 %wide, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @list(ptr %head) !dbg !5 {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node, !dbg !6
  %end = icmp eq ptr %next, null, !dbg !6
  br i1 %end, label %exit, label %loop, !dbg !6
exit:
  ret void
}

define void @forever() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %end = icmp eq i8 %next, 10
  br i1 %end, label %exit, label %loop
exit:
  ret void
}

define void @shift() !dbg !8 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds i32, ptr @table, i64 %i
  %item = load i32, ptr %from, !dbg !9
  %to = getelementptr inbounds i32, ptr @table, i64 %next
  store i32 %item, ptr %to, !dbg !9
  %again = icmp ult i64 %next, 64
  br i1 %again, label %loop, label %exit, !dbg !9
exit:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "sample.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "grid", file: !1, line: 1, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 3, column: 5, scope: !3)
!5 = distinct !DISubprogram(name: "list", file: !1, line: 7, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 8, column: 3, scope: !5)
!7 = !DISubroutineType(types: !{})
!8 = distinct !DISubprogram(name: "shift", file: !1, line: 12, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!9 = !DILocation(line: 13, column: 3, scope: !8)
