-- IR for the specs of the API.

return [[
@table = global [16 x i32] zeroinitializer

define void @grid(ptr %a, i64 %n, i64 %m) {
entry:
  %some = icmp sgt i64 %n, 0
  %wide = icmp sgt i64 %m, 0
  %both = and i1 %some, %wide
  br i1 %both, label %rows, label %done
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  %row = mul nsw i64 %i, %m
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %index = add nsw i64 %row, %j
  %cell = getelementptr inbounds double, ptr %a, i64 %index
  %old = load double, ptr %cell
  store i32 1, ptr getelementptr (i8, ptr @table, i64 4)
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, %m
  br i1 %more, label %columns, label %row.end
row.end:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, %n
  br i1 %again, label %rows, label %done
done:
  ret void
}

define void @narrow(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %wide = zext i32 %next to i64
  %more = icmp ult i64 %wide, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @search(ptr %s, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %body, label %done
body:
  %p = getelementptr i8, ptr %s, i32 %i
  %c = load i8, ptr %p
  %end = icmp eq i8 %c, 0
  br i1 %end, label %done, label %latch
latch:
  %next = add i32 %i, 1
  br label %loop
done:
  ret i32 %i
}

define i32 @reuse(i32 %x, i32 %y, i32 %z, i1 %c) {
entry:
  %far = add i32 %x, %y
  %near = add nsw i32 %y, %x
  %detour = add i32 %far, %z
  %tainted = sub i32 %detour, %z
  br i1 %c, label %side, label %join
side:
  %aside = add i32 %x, %y
  br label %join
join:
  %user = mul i32 %x, %y
  ret i32 %user
}
]]
