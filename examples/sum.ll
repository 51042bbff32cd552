; int sum(const int *a, int n) {
;   int total = 0;
;   for (int i = 0; i < n; i++)
;     total += a[i];
;   return total;
; }
define i32 @sum(ptr %a, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %for.body, label %for.end

for.body:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %total = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %index = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %index
  %element = load i32, ptr %arrayidx
  %add = add nsw i32 %total, %element
  %inc = add nsw i32 %i, 1
  %more = icmp slt i32 %inc, %n
  br i1 %more, label %for.body, label %for.end

for.end:
  %result = phi i32 [ 0, %entry ], [ %add, %for.body ]
  ret i32 %result
}
