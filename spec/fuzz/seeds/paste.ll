%outer = type { i8, %inner, <4 x i24> }
@g = internal global %inner { i8 1 }
; Function Attrs: mustprogress nounwind memory(argmem: readwrite)
define i32 @fill(ptr byval(%inner) %points, i32 %n, <2 x ptr> %both) #0 !dbg !7 {
entry:
  %copy = alloca %outer
  %whole = load %inner, ptr getelementptr (%outer, ptr @g, i64 0, i32 1, i32 3)
  store %inner %whole, ptr %copy
  %lanes = getelementptr { i8, i32 }, <2 x ptr> %both, i64 0, <2 x i32> <i32 1, i32 1>
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(i32 %i, !3, !DIExpression(), !10)
  %weight = getelementptr <4 x i24>, ptr @weights, i32 0, i32 %i
  %w = load i32, ptr %weight, !range !8, !tbaa !9
  %y = getelementptr inbounds %struct.Point, ptr %points, i32 %i, i32 1
  store i32 %w, ptr %y, !dbg !10
  call void @use(ptr %y, ptr inalloca(i32) %copy) #1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !11
exit:
  ret i32 %w
  uselistorder i32 %next, { 1, 0 }
}
