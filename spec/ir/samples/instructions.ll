; One of each instruction, spelled as LLVM prints it.
target datalayout = "e-p1:32:32-i64:64-i128:128-n8:16:32:64-S128"

%pair = type { i32, [3 x i16] }

declare i32 @personality(...)
declare i32 @other(i32, ...)

define i32 @arithmetic(i32 %a, i32 %b, float %x, i128 %wide) {
entry:
  %add = add nuw nsw i32 %a, 1
  %sub = sub nsw i32 %add, %b
  %mul = mul nuw i32 %sub, -3
  %udiv = udiv exact i32 %mul, 3
  %sdiv = sdiv i32 %udiv, 7
  %urem = urem i32 %sdiv, 5
  %srem = srem i32 %urem, 3
  %shl = shl nuw nsw i32 %srem, 2
  %lshr = lshr exact i32 %shl, 1
  %ashr = ashr i32 %lshr, 1
  %and = and i32 %ashr, 255
  %or = or disjoint i32 %and, 256
  %xor = xor i32 %or, -1
  %big = add i128 %wide, -170141183460469231731687303715884105728
  %sum = fadd fast float %x, 1.500000e+00
  %less = fsub nnan ninf float %sum, 0x3FB99999A0000000
  %times = fmul reassoc nsz arcp contract afn float %less, %x
  %over = fdiv float %times, %x
  %rest = frem float %over, %x
  %minus = fneg float %rest
  %order = fcmp nnan ult float %minus, 0.000000e+00
  %test = icmp samesign ult i32 %a, %b
  %chosen = select i1 %test, i32 %xor, i32 poison
  %frozen = freeze i32 %chosen
  ret i32 %frozen
}

define void @casts(i32 %a, double %x, ptr %p) {
  %1 = trunc nuw nsw i32 %a to i8
  %2 = zext nneg i8 %1 to i64
  %3 = sext i8 %1 to i16
  %4 = fptrunc double %x to half
  %5 = fpext half %4 to fp128
  %6 = fptoui double %x to i32
  %7 = fptosi double %x to i32
  %8 = uitofp nneg i32 %a to x86_fp80
  %9 = sitofp i32 %a to bfloat
  %10 = ptrtoint ptr %p to i32
  %11 = ptrtoaddr ptr %p to i64
  %12 = inttoptr i64 %11 to ptr
  %13 = addrspacecast ptr %p to ptr addrspace(1)
  %14 = bitcast double %x to <2 x i32>
  ret void
}

define i32 @memory(ptr %p, i64 %n) {
entry:
  %one = alloca %pair, align 8
  %many = alloca i8, i64 %n, align 1
  %field = getelementptr inbounds nuw %pair, ptr %one, i32 0, i32 1, i64 2
  %byte = getelementptr nusw i8, ptr %many, i64 -1
  store volatile i16 7, ptr %field, align 2
  %plain = load i32, ptr %p, align 4, !range !0, !noundef !1
  %shared = load atomic volatile i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic i32 %plain, ptr %p release, align 4
  fence seq_cst
  %swap = cmpxchg weak ptr %p, i32 0, i32 1 acq_rel monotonic, align 4
  %old = atomicrmw volatile umax ptr %p, i32 1 monotonic, align 4
  %next = va_arg ptr %p, i32
  %was = extractvalue { i32, i1 } %swap, 0
  %made = insertvalue %pair poison, i16 3, 1, 2
  ret i32 %was
}

define i32 @vectors(<4 x i32> %v, <vscale x 2 x i64> %s, ptr %p) {
entry:
  %sum = add <4 x i32> %v, <i32 1, i32 2, i32 poison, i32 4>
  %long = mul <vscale x 2 x i64> %s, splat (i64 3)
  %set = insertelement <4 x i32> %sum, i32 9, i64 2
  %half = shufflevector <4 x i32> %set, <4 x i32> zeroinitializer, <2 x i32> <i32 0, i32 7>
  %less = icmp slt <2 x i32> %half, zeroinitializer
  %places = getelementptr i32, ptr %p, <2 x i32> %half
  %lane = extractelement <2 x i32> %half, i32 0
  ret i32 %lane
}

define i32 @control(i32 %a, ptr %target) personality ptr @personality {
entry:
  switch i32 %a, label %"odd name" [
    i32 0, label %join
    i32 1, label %join
    i32 2, label %jump
  ]

"odd name":
  %called = tail call fastcc noundef i32 (i32, ...) @other(i32 signext %a, ptr nonnull @other) [ "deopt"(i32 1), "mark"() ]
  %invoked = invoke i32 %target()
          to label %join unwind label %pad

pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught

jump:
  %made = callbr i32 asm sideeffect "", "=r,!i"()
          to label %far [label %never]

far:
  indirectbr ptr blockaddress(@control, %never), [label %never]

never:
  unreachable

join:
  %result = phi i32 [ 0, %entry ], [ 0, %entry ], [ %invoked, %"odd name" ]
  ret i32 %result
}

!0 = !{i32 0, i32 10, i32 20, i32 30}
!1 = !{}
