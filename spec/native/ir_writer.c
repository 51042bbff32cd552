/* Edits, and the text that they give. */
#include "support/modules.h"

static void check_written(Arena *arena, IrModule *module, const IrEdits *edits,
                          const char *expected) {
  Text text = {.arena = arena};
  ir_write(&text, edits);
  CHECK_THAT(strcmp(test_string(&text), expected) == 0, "this was written:\n%s",
             test_string(&text));
  ir_close(test_module(arena, expected));
  ir_close(module);
}

static void unchanged(Arena *arena) {
  const char *text = "; a comment\r\ndefine i8* @f(i8*) {\r\n\tret i8* %0 }";
  IrModule *module = test_module(arena, text);
  check_written(arena, module, ir_edits_new(arena, module), text);
}

static void replacing(Arena *arena) {
  IrModule *module = test_module(arena, "%2 = type { i8 }\n"
                                        "define i8 @f(i8 %0) {\n"
                                        "  %2 = add i8 %0, 0 ; gone\n"
                                        "  %3 = add i8 %2, 0\n"
                                        "    #dbg_value(i8 %3, !0, !DIExpression(), !0)\n"
                                        "  %4 = insertvalue %2 poison, i8 %2, 0\n"
                                        "  %5 = add i8 %3, 1\n"
                                        "  add i8 %3, %5\n"
                                        "  br label %7\n"
                                        "  ret i8 %6\n"
                                        "}\n");
  IrEdits *edits = ir_edits_new(arena, module);
  ir_replace_uses(edits, test_value(module, "3"), slice_of("%2"));
  ir_replace_uses(edits, test_value(module, "2"), slice_of("%0"));
  ir_delete(edits, test_value(module, "2"));
  ir_delete(edits, test_value(module, "3"));
  ir_delete(edits, test_value(module, "5"));
  check_written(arena, module, edits,
                "%2 = type { i8 }\n"
                "define i8 @f(i8 %0) {\n"
                "    #dbg_value(i8 %0, !0, !DIExpression(), !0)\n"
                "  %4 = insertvalue %2 poison, i8 %0, 0\n"
                "  %6 = add i8 %0, poison\n"
                "  br label %7\n"
                "7:\n"
                "  ret i8 %6\n"
                "}\n");
}

static void replacing_without_spaces(Arena *arena) {
  IrModule *module = test_module(arena, "define i8 @f(i1 %\"a\") {\n"
                                        "  %b = zext i1%\"a\"to i8\n"
                                        "  ret i8%b\n"
                                        "}\n");
  IrEdits *edits = ir_edits_new(arena, module);
  ir_replace_uses(edits, test_value(module, "a"), slice_of("true"));
  ir_replace_uses(edits, test_value(module, "b"), slice_of("1"));
  check_written(arena, module, edits,
                "define i8 @f(i1 %\"a\") {\n"
                "  %b = zext i1 true to i8\n"
                "  ret i8 1\n"
                "}\n");
}

static void dropping(Arena *arena) {
  IrModule *module = test_module(
      arena,
      "define void @f(ptr %p) readnone #0 {\n"
      "  %a = add nuw nsw i8 1, 1\n"
      "  %b = getelementptr inbounds nuw i8, ptr %p, i8 1\n"
      "  %c = load i8, ptr %p, !range !{i8 0, i8 1}, !dbg !0, !tbaa !0\n"
      "  %d = tail call fastcc noundef align 4 noalias dereferenceable(4) ptr %p(ptr noundef %p)\n"
      "  ret void }\n"
      "attributes #0 = { nounwind memory(read) }\n!0 = !{}");
  IrEdits *edits = ir_edits_new(arena, module);
  ir_drop_flags(edits, test_value(module, "a"), IR_NUW);
  ir_drop_flags(edits, test_value(module, "b"), IR_INBOUNDS);
  ir_drop_metadata(edits, test_value(module, "c"));
  ir_drop_result_attributes(edits, test_value(module, "d"));
  ir_allow_side_effects(edits);
  check_written(arena, module, edits,
                "define void @f(ptr %p) \"side-effects\" #0 {\n"
                "  %a = add nsw i8 1, 1\n"
                "  %b = getelementptr nusw nuw i8, ptr %p, i8 1\n"
                "  %c = load i8, ptr %p, !dbg !0\n"
                "  %d = tail call fastcc noalias ptr %p(ptr noundef %p)\n"
                "  ret void }\n"
                "attributes #0 = { nounwind \"side-effects\" }\n!0 = !{}");
}

static void inserting(Arena *arena) {
  IrModule *module = test_module(arena, "define i8 @f(i1 %c) {\n"
                                        "entry: ; first\n"
                                        "  %7 = add i8 1, 1\n"
                                        "  br i1 %c, label %side, label %join\n"
                                        "side:\n"
                                        "  br label %join\n"
                                        "join:\n"
                                        "  %x = phi i8 [%7, %entry], [2, %side]\n"
                                        "  ret i8 %x\n"
                                        "}");
  IrEdits *edits = ir_edits_new(arena, module);
  ir_insert_before(edits, test_value(module, "0"), slice_of("  %y = add i8 0, 0"));
  ir_rewrite(edits, test_value(module, "0"), slice_of("  %0 = add i8 2, 2"));
  ir_replace_operand(edits, ir_terminator(test_block(module, "entry")), test_value(module, "c"),
                     slice_of("true"));
  check_written(arena, module, edits,
                "define i8 @f(i1 %c) {\n"
                "entry: ; first\n"
                "  %y = add i8 0, 0\n"
                "  %7 = add i8 2, 2\n"
                "  br i1 true, label %side, label %join\n"
                "side:\n"
                "  br label %join\n"
                "join:\n"
                "  %x = phi i8 [%7, %entry], [2, %side]\n"
                "  ret i8 %x\n"
                "}");
}

const Spec SPECS[] = {{"without edits the text is the same", unchanged},
                      {"uses are replaced, and numbered names stay valid", replacing},
                      {"a replacement does not join the words beside it", replacing_without_spaces},
                      {"flags, metadata and attributes are dropped", dropping},
                      {"instructions are inserted and rewritten", inserting},
                      {0}};
