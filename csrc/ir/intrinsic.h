/* The intrinsics that have a meaning here. They have their attributes even if not declared. */
#ifndef SCEV_IR_INTRINSIC_H
#define SCEV_IR_INTRINSIC_H

typedef enum IrIntrinsic {
  IR_NOT_INTRINSIC,
  IR_OTHER_INTRINSIC,
  IR_ASSUME,
  IR_GUARD,
  IR_WIDENABLE_CONDITION,
  IR_DEOPTIMIZE,
  /* In each pair, the signed one is the unsigned one + SIGNED. */
  IR_UMIN,
  IR_SMIN,
  IR_UMAX,
  IR_SMAX,
  IR_UADD_SAT,
  IR_SADD_SAT,
  IR_USUB_SAT,
  IR_SSUB_SAT,
  IR_USHL_SAT,
  IR_SSHL_SAT,
  IR_UADD_WITH_OVERFLOW,
  IR_SADD_WITH_OVERFLOW,
  IR_USUB_WITH_OVERFLOW,
  IR_SSUB_WITH_OVERFLOW,
  IR_UMUL_WITH_OVERFLOW,
  IR_SMUL_WITH_OVERFLOW,
  IR_UCMP,
  IR_SCMP,
  IR_ABS,
  IR_CTPOP,
  IR_CTLZ,
  IR_CTTZ,
  IR_BSWAP,
  IR_BITREVERSE,
  IR_FSHL,
  IR_FSHR,
  IR_VSCALE,
  IR_PTRMASK,
  IR_EXPECT, /* with or without a probability */
  IR_LOOP_DECREMENT_REG,
  IR_START_LOOP_ITERATIONS,
  IR_ANNOTATION,
  IR_PTR_ANNOTATION,
  IR_LAUNDER_INVARIANT_GROUP,
  IR_STRIP_INVARIANT_GROUP,
  IR_SSA_COPY,
  IR_THREADLOCAL_ADDRESS,
  IR_LIFETIME_START, /* the pointer is the last argument */
  IR_LIFETIME_END,
  IR_DBG,        /* llvm.dbg.*, the older form of debug records */
  IR_DO_NOTHING, /* donothing, sideeffect, pseudoprobe, var.annotation, noalias.scope.decl */
  IR_TRAP,       /* also ubsantrap */
  IR_MEMCPY,
  IR_MEMMOVE,
  IR_MEMSET
} IrIntrinsic;

#endif
