; All that may stand outside a function.
source_filename = "module.c"
target triple = "x86_64-pc-windows-msvc"
module asm ".globl marker"

%node = type <{ ptr, %later }>
%later = type { i8, i32 }
%hidden = type opaque
%0 = type { i64 }

$shared = comdat any

@table = internal unnamed_addr constant [3 x i16] [i16 1, i16 2, i16 -1], align 2
@text = private constant [5 x i8] c"a;\22\\\00", section "strings"
@list = dso_local global %node <{ ptr @list, %later { i8 1, i32 u0xFF } }>, comdat($shared), !note !2
@far = external thread_local(initialexec) addrspace(1) global %hidden
@maybe = extern_weak global i32 #1
@0 = weak_odr global %0 { i64 sub (i64 ptrtoint (ptr @table to i64), i64 ptrtoint (ptr @text to i64)) }
@inside = alias i16, getelementptr inbounds (i8, ptr @table, i64 2)
@picked = ifunc void (), ptr @pick
@"caf\C3\A9" = global <2 x double> <double 1.0e+10, double -0.0>

declare i32 @__CxxFrameHandler3(...)
declare !note !2 void @work(ptr byval(%later) align 4, i32 range(i32 0, 9)) nounwind "key"="value"

define ptr @pick() prefix i32 7 {
  ret ptr dso_local_equivalent @work
}

define linkonce_odr hidden x86_stdcallcc i16 @funclets(ptr %call) #0 section "code" comdat($shared) align 16 personality ptr @__CxxFrameHandler3 !note !2 {
entry:
  invoke void %call() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  call void %call() [ "funclet"(token %catch) ]
  catchret from %catch to label %done
clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done: /* a comment */
  %item = load i16, ptr @inside
  ret i16 %item
}

attributes #0 = { noinline uwtable(sync) memory(readwrite, inaccessiblemem: none) alignstack=16 "frame-pointer"="all" }
attributes #1 = { "of"="a variable" }

!named = !{!2, !7}
!2 = !{!"a ) string ; with !9 in it", i32 1,
       !7}
!7 = distinct !{!7, null}
