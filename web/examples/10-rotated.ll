; LLVM IR | summary
define i64 @sum(ptr %a, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i64 [ 0, %entry ], [ %more, %loop ]
  %p = getelementptr inbounds i64, ptr %a, i64 %i
  %item = load i64, ptr %p
  %more = add i64 %s, %item
  %next = add nsw i64 %i, 1
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %exit

exit:
  %result = phi i64 [ 0, %entry ], [ %more, %loop ]
  ret i64 %result
}
