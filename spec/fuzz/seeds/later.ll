target datalayout = "p:64:64:64:32-p2(far):32:32"
$c = comdat any
@c = constant { b8, float, [2 x i16] } { b8 1, float -inf, [2 x i16] [i16 1, i16 2] }, comdat
@"" = external addrspace("far") global i32 align 4
@a = alias i8, ptr getelementptr (i8, ptr @c, i32 8)
define i16 @f(ptr %p, b64 %raw, float %x) {
  %same = bitcast b64 %raw to ptr
  %sum = fadd float %x, +nan(0x1)
  %test = fcmp oeq float %sum, 0x1.8p3
  %pick = select i1 %test, float f0x3F8CCCCD, float %x
  store b64 %raw, ptr %p
  %back = load b64, ptr %p
  %halves = bitcast b64 %back to <2 x b32>
  %low = icmp ult ptr %same, %p
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  %v = load i16, ptr @a
  ret i16 %v
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
