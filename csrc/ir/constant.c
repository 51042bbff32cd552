/* Interns constants, so that equal ones are one object. */
#include "ir/internal.h"

/* Names do not show the type, so it goes into the hash. Two types whose hashes collide are told
 * apart by trying the next hash. */
static const IrValue *find_constant(const IrTable *table, const IrValue *model, IrKey *key) {
  *key = ir_key(model->name);
  key->hash = (uint32_t)hash_mix(key->hash, (uintptr_t)model->type);
  for (;; key->hash++) {
    const IrValue *found = ir_table_get(table, *key);
    if (!found || found->type == model->type)
      return found;
  }
}

const IrValue *ir_intern_constant(IrModule *module, const IrValue *model) {
  Arena *arena = &module->arena;
  IrTable *table = &module->tables->constants;
  IrKey key;
  const IrValue *found = find_constant(table, model, &key);
  if (found)
    return found;
  IrValue *constant = arena_copy(arena, model, sizeof(IrValue));
  if ((uintptr_t)model->name.bytes - (uintptr_t)module->text.bytes >= module->text.length)
    constant->name = slice_keep(arena, model->name);
  if (model->kind == IR_INTEGER)
    constant->integer = int_keep(arena, model->integer);
  constant->operands = arena_copy(arena, model->operands, model->operand_count * sizeof(IrValue *));
  constant->index = table->count;
  key.bytes = constant->name.bytes;
  ir_table_add(arena, table, key, constant);
  return constant;
}

const IrValue *ir_integer_constant(IrModule *module, Int integer) {
  ArenaMark mark = arena_mark(&module->scratch);
  Text name = {.arena = &module->scratch};
  if (integer.width == 1)
    text_string(&name, int_is_zero(integer) ? "false" : "true");
  else
    int_print(&name, integer, SIGNED);
  const IrValue *constant =
      ir_intern_constant(module, &(IrValue){.kind = IR_INTEGER,
                                            .type = ir_integer_type(module, integer.width),
                                            .name = text_contents(&name),
                                            .integer = integer});
  arena_release(&module->scratch, mark);
  return constant;
}

const IrValue *ir_simple_constant(IrModule *module, IrKind kind, const IrType *type) {
  static const char *const NAMES[] = {[IR_NULL] = "null",
                                      [IR_UNDEF] = "undef",
                                      [IR_POISON] = "poison",
                                      [IR_ZERO] = "zeroinitializer"};
  if (kind == IR_ZERO && ir_is_held_integer(type)) {
    static const uint64_t ZEROS[INT_WIDTH_LIMIT / INT_WORD_BITS] = {0};
    return ir_integer_constant(module, ir_integer_of_limbs(type->width, ZEROS));
  }
  if (kind == IR_ZERO && ir_is_pointer(type))
    kind = IR_NULL;
  return ir_intern_constant(module,
                            &(IrValue){.kind = kind, .type = type, .name = slice_of(NAMES[kind])});
}
