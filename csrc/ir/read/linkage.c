/* Which definitions a linker or a loader may replace. */
#include "ir/read/reader.h"

static bool is_local_linkage(IrLinkage linkage) {
  return linkage == IR_PRIVATE || linkage == IR_INTERNAL;
}

/* A flag is a tuple of a rule for linking, a name and a value. */
static bool allows_interposition(IrModule *module, uint32_t flags) {
  const IrMetadata *list = ir_node_at(module, flags);
  for (uint32_t i = 0; list && i < list->count; i++) {
    const IrMetadata *flag = ir_metadata_operand(module, list, i);
    const IrMetadata *name = ir_metadata_operand(module, flag, 1);
    const IrMetadata *value = ir_metadata_operand(module, flag, 2);
    if (name && slice_equal(name->text, slice_of("SemanticInterposition")) &&
        !(value && value->kind == IR_MD_INTEGER && !value->number))
      return true;
  }
  return false;
}

static bool may_be_replaced(const IrGlobal *global, bool loader_interposes) {
  switch (global->linkage) {
  case IR_WEAK:
  case IR_LINKONCE:
  case IR_COMMON:
  case IR_EXTERN_WEAK: return true;
  case IR_PRIVATE:
  case IR_INTERNAL: return false;
  default:
    /* The linker keeps one comdat of each name, and only an ODR linkage says that all are alike. */
    return (global->in_comdat && global->linkage == IR_EXTERNAL) ||
           (loader_interposes && !global->dso_local);
  }
}

/* An alias names bytes of this module's definition, but the name of its target may come to mean
 * other ones. A chain too long to follow is taken to end in such a name. */
static bool stands_for_replaceable(const IrGlobal *alias) {
  const IrValue *target = alias->initializer;
  for (int depth = 0; depth < IR_NESTING_LIMIT; depth++) {
    if (target->kind == IR_EXPRESSION)
      target = target->operands[0];
    else if (target->kind != IR_GLOBAL || target->global->interposable)
      return target->kind == IR_GLOBAL;
    else if (target->global->kind == IR_ALIAS)
      target = target->global->initializer;
    else
      return false;
  }
  return true;
}

void reader_finish_linkage(Reader *reader) {
  IrValues globals = reader->module->globals;
  bool loader_interposes = false;
  for (uint32_t i = 0; i < reader->module_flags.count; i++)
    loader_interposes |= allows_interposition(reader->module, reader->module_flags.items[i]);
  for (uint32_t i = 0; i < globals.count; i++) {
    IrGlobal *global = (IrGlobal *)globals.items[i]->global;
    global->interposable = may_be_replaced(global, loader_interposes);
    /* Functions that an excerpt leaves out may use even its internal names. */
    if (reader->is_excerpt && is_local_linkage(global->linkage) && !global->constant)
      global->linkage = IR_EXTERNAL;
  }
  for (uint32_t i = 0; i < globals.count; i++) {
    IrGlobal *global = (IrGlobal *)globals.items[i]->global;
    if (global->kind == IR_ALIAS)
      global->interposable |= stands_for_replaceable(global);
  }
}
