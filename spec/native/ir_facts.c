/* What the reader tells an analysis: layout, attributes, effects and constants. */
#include "support/modules.h"

static const IrValue *global(IrModule *module, const char *name) {
  return ir_find_global(module, slice_of(name));
}

static void layout(Arena *arena) {
  IrModule *module =
      test_module(arena, "target datalayout = \"p1:64:64:64:32-p2:16:16-ni:1-i64:64-f80:128\"\n"
                         "%outer = type { i8, %inner, i64, [3 x i24] }\n"
                         "%inner = type <{ i8, i32 }>\n"
                         "@outer = external global %outer\n"
                         "@float = external global x86_fp80\n"
                         "@bits = external global <3 x i1>\n"
                         "define void @f(<vscale x 4 x i32> %v) { ret void }");
  const IrType *outer = global(module, "outer")->global->value_type;
  CHECK(outer->offsets[1] == 1 && outer->offsets[2] == 8 && outer->offsets[3] == 16);
  CHECK(outer->size == 32 && outer->alignment == 8 && outer->fields[1]->size == 5);
  CHECK(global(module, "float")->global->value_type->size == 16);
  CHECK(global(module, "bits")->global->value_type->size == 1);
  CHECK(test_value(module, "v")->type->scalable && test_value(module, "v")->type->size == 16);
  const IrType *fat = ir_pointer_type(module, 1);
  CHECK(fat->width == 64 && fat->index_width == 32 && fat->non_integral);
  CHECK(ir_pointer_type(module, 2)->size == 2 && ir_pointer_type(module, 3)->width == 64);
  CHECK(ir_integer_type(module, 200)->alignment == 8 && ir_integer_type(module, 200)->size == 32);
  ir_close(module);
}

static void attributes(Arena *arena) {
  IrModule *module = test_module(
      arena, "declare noundef range(i8 0, 50) i8 @g(i8 returned)\n"
             "define void @f(ptr nonnull align 8 dereferenceable(24) %p) #0 {\n"
             "  %x = call i8 @g(i8 1), !range !0\n"
             "  %q = load ptr, ptr %p, !align !1, !nonnull !{}\n"
             "  ret void }\n"
             "attributes #0 = { mustprogress vscale_range(2,16) memory(read, argmem: none) }\n"
             "!0 = !{i8 5, i8 10, i8 40, i8 60}\n"
             "!1 = !{i64 16}");
  IrAttributes p = ir_value_attributes(test_value(module, "p"));
  IrAttributes q = ir_value_attributes(test_value(module, "q"));
  CHECK(p.flags == IR_NONNULL && p.alignment == 8 && p.dereferenceable == 24);
  CHECK(q.flags == IR_NONNULL && q.alignment == 16);
  const IrValue *x = test_value(module, "x");
  Range range = ir_declared_range(arena, x, UNSIGNED);
  CHECK(range.low.word == 5 && range.high.word == 50);
  CHECK(ir_declared_range_contains(x, int_from(arena, 8, 45)));
  CHECK(!ir_declared_range_contains(x, int_from(arena, 8, 20)));
  CHECK(ir_value_attributes(x).flags == IR_NOUNDEF && ir_returned_argument(x) == x->operands[0]);
  IrBehaviour behaviour = module->functions.items[0]->behaviour;
  CHECK(behaviour.flags == IR_MUSTPROGRESS && behaviour.vscale_min == 2 &&
        behaviour.vscale_max == 16);
  CHECK(behaviour.effects == (IR_READS & ~IR_READS_ARGUMENTS));
  CHECK(ir_users(test_value(module, "p")).count == 1 && ir_users(x).count == 0);
  ir_close(module);
}

static void effects(Arena *arena) {
  IrModule *module =
      test_module(arena, "declare i8 @any()\n"
                         "declare i8 @tame() readnone nounwind willreturn\n"
                         "define void @f(ptr %p) {\n"
                         "  %any = call i8 @any()\n"
                         "  %promised = call i8 @any() readonly nounwind willreturn\n"
                         "  %tame = call i8 @tame()\n"
                         "  %bundled = call i8 @tame() [ \"some\"() ]\n"
                         "  %mistyped = call i16 @tame()\n"
                         "  %max = call i8 @llvm.umax.i8(i8 1, i8 2)\n"
                         "  %odd = call i8 @llvm.smax.i8(i8 1)\n"
                         "  %volatile = load volatile i8, ptr %p\n"
                         "  ret void }");
  CHECK(!ir_always_continues(test_value(module, "any")));
  CHECK(!ir_has_side_effects(test_value(module, "promised")));
  CHECK(ir_may_read_memory(test_value(module, "promised")));
  CHECK(ir_always_continues(test_value(module, "tame")) &&
        !ir_may_read_memory(test_value(module, "tame")));
  CHECK(ir_may_write_memory(test_value(module, "bundled")));
  CHECK(ir_has_side_effects(test_value(module, "mistyped")));
  CHECK(ir_intrinsic(test_value(module, "max")) == IR_UMAX &&
        !ir_has_side_effects(test_value(module, "max")));
  CHECK(ir_intrinsic(test_value(module, "odd")) == IR_OTHER_INTRINSIC);
  CHECK(ir_has_side_effects(test_value(module, "volatile")));
  ir_close(module);
}

static void progress(Arena *arena) {
  IrModule *module = test_module(arena, "define void @f(i1 %c) { br label %a\n"
                                        "a: br i1 %c, label %a, label %b, !llvm.loop !0\n"
                                        "b: br label %b, !llvm.loop !2 }\n"
                                        "!0 = distinct !{!0, !1}\n"
                                        "!1 = !{!\"llvm.loop.mustprogress\"}\n"
                                        "!2 = distinct !{!2, !3}\n"
                                        "!3 = !{!\"llvm.loop.unroll.followup_all\", !1}");
  CHECK(ir_loop_must_progress(test_block(module, "a")->loop));
  CHECK(!ir_loop_must_progress(test_block(module, "b")->loop));
  ir_close(module);
}

static bool loads(IrModule *module, const char *name, uint64_t offset, uint32_t width,
                  const char *expected) {
  const IrValue *value =
      ir_constant_load(module, global(module, name), offset, ir_integer_type(module, width));
  return expected ? value && slice_equal(value->name, slice_of(expected)) : !value;
}

static void constant_loads(Arena *arena) {
  IrModule *module = test_module(arena, "@table = constant { i8, [2 x i16], [4 x i8] } { i8 7, [2 "
                                        "x i16] [i16 258, i16 -1], [4 x i8] zeroinitializer }\n"
                                        "@text = constant [3 x i8] c\"a\\01\\00\"\n"
                                        "@variable = global i8 1\n"
                                        "@weak = weak constant i8 1");
  CHECK(loads(module, "table", 0, 8, "7") && loads(module, "table", 4, 16, "-1"));
  CHECK(loads(module, "table", 3, 8, "1") && loads(module, "table", 4, 32, "65535"));
  CHECK(loads(module, "table", 1, 8, NULL) && loads(module, "table", 7, 32, NULL));
  CHECK(loads(module, "table", UINT64_MAX, 16, NULL) && loads(module, "text", 0, 16, "353"));
  CHECK(loads(module, "variable", 0, 8, NULL) && loads(module, "weak", 0, 8, NULL));
  ir_close(module);
}

const Spec SPECS[] = {{"types are laid out by the data layout", layout},
                      {"attributes and metadata are merged", attributes},
                      {"calls have the effects that both ends allow", effects},
                      {"a loop must progress by its own metadata only", progress},
                      {"loads from constant tables are folded", constant_loads},
                      {0}};
