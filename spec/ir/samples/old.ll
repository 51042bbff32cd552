; Spellings from before opaque pointers.
%struct.list = type { %struct.list*, [4 x i32] }

@format = private constant [4 x i8] c"%d\0A\00"
@callback = global void (i32, i8 addrspace(1)*)* null

declare i32 @printf(i8* nocapture readonly, ...) nounwind
declare void @llvm.dbg.value(metadata, metadata, metadata) nounwind readnone

define i32 @sum(%struct.list* %list) nounwind readonly argmemonly {
  br label %1

; <label>:1                                       ; preds = %1, %0
  %i = phi i64 [ 0, %0 ], [ %next, %1 ]
  %total = phi i32 [ 0, %0 ], [ %4, %1 ]
  %2 = getelementptr inbounds %struct.list, %struct.list* %list, i64 0, i32 1, i64 %i
  %3 = load i32, i32* %2
  add nsw i32 %total, %3
  call void @llvm.dbg.value(metadata i32 %4, metadata !0, metadata !DIExpression())
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %5, label %1
  ret i32 %4
}

define i32 @oldest(i32* %p) {
  %q = getelementptr inbounds i32* %p, i64 1
  %v = load i32* %q, align 4
  %r = call i32 (i8*, ...)* @printf(i8* getelementptr inbounds ([4 x i8]* @format, i32 0, i32 0), i32 %v)
  %w = add i32 %v, select (i1 icmp eq (i8* bitcast ([4 x i8]* @format to i8*), i8* null), i32 1, i32 2)
  ret i32 %w
}

!0 = metadata !{i32 1, metadata !"total"}
