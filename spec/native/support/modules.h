/* Modules of IR for specs. They are closed with `ir_close`. */
#ifndef SCEV_SPEC_MODULES_H
#define SCEV_SPEC_MODULES_H

#include "harness.h"
#include "ir/ir.h"

/* Fails the spec if the text is malformed. */
static inline IrModule *test_module(Arena *arena, const char *text) {
  IrModule *module = ARENA_NEW(arena, IrModule);
  module->arena.host = module->scratch.host = arena->host;
  CHECK_THAT(ir_read(module, slice_of("spec"), slice_of(text)), "%.*s\n%s",
             (int)module->error.length, module->error.bytes, text);
  return module;
}

/* These look in the module's last function. */
static inline const IrValue *test_value(const IrModule *module, const char *name) {
  const IrValue *value =
      ir_find_value(module->functions.items[module->functions.count - 1], slice_of(name));
  CHECK_THAT(value, "there is no value %s", name);
  return value;
}

static inline const IrBlock *test_block(const IrModule *module, const char *name) {
  const IrBlock *block =
      ir_find_block(module->functions.items[module->functions.count - 1], slice_of(name));
  CHECK_THAT(block, "there is no block %s", name);
  return block;
}

#endif
