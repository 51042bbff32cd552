/* Modules, their globals and functions, and the reader that makes them. */
#ifndef SCEV_IR_MODULE_H
#define SCEV_IR_MODULE_H

#include "ir/flow.h"

enum {
  IR_SIZE_LIMIT = 1 << 30, /* bytes of text */
  IR_NESTING_LIMIT = 200,  /* of types and constants inside each other */
  IR_LOOP_DEPTH_LIMIT = 10000,
  IR_TYPE_WIDTH_LIMIT = 1 << 23,
  IR_LAYOUT_ITEM_LIMIT = 1000,
  IR_TYPE_ALIAS_LIMIT = 1024 /* characters of a named type that is no structure */
};

typedef enum IrGlobalKind { IR_VARIABLE, IR_FUNCTION, IR_ALIAS, IR_IFUNC } IrGlobalKind;

typedef enum IrLinkage {
  IR_EXTERNAL,
  IR_PRIVATE,
  IR_INTERNAL,
  IR_AVAILABLE_EXTERNALLY,
  IR_LINKONCE,
  IR_LINKONCE_ODR,
  IR_WEAK,
  IR_WEAK_ODR,
  IR_COMMON,
  IR_APPENDING,
  IR_EXTERN_WEAK
} IrLinkage;

struct IrGlobal {
  IrGlobalKind kind;
  IrLinkage linkage;
  bool constant, externally_initialized;
  bool dso_local, in_comdat;
  bool interposable;  /* a linker or a loader may choose a definition that means something else */
  uint64_t alignment; /* as written, or 0 */
  const IrType *value_type;
  const IrValue *initializer; /* or what an alias stands for; null in a declaration */
  const IrFunction *function;
  const IrAttributes *attributes; /* the ranges of !absolute_symbol, or null */
};

typedef struct IrFunctionCache IrFunctionCache;

struct IrFunction {
  IrModule *module;
  const IrValue *value; /* its address; `value->name` is `@f` */
  const IrType *signature;
  IrIntrinsic intrinsic;
  bool is_called; /* by name, somewhere in the module */
  IrBehaviour behaviour;
  const IrAttributes *result;            /* never null */
  const IrAttributes *const *parameters; /* likewise, for each one of the signature */

  /* The rest is zero in a declaration. */
  uint32_t index; /* in the module's `functions` */
  uint32_t argument_count;
  IrValues values; /* the arguments, then all instructions, in the order of the text */
  IrBlocks blocks; /* in the order of the text, so the entry is first */
  IrBlocks reverse_postorder;
  /* All of them, each after the loops inside it. Outermost ones come last to first, in falling
   * reverse postorder of their headers; children come in their own order. */
  IrLoops loops;
  IrLoops outermost; /* in rising reverse postorder of their headers */
  bool irreducible;  /* whether it has a cycle that is no natural loop */
  IrFunctionCache *cache;
  const IrFunction *source; /* null unless this is a copy; see ir/copy.h */
};

typedef struct IrTables IrTables;

/* `(IrModule){.arena.host = host, .scratch.host = host}` is ready to be read into, and to be
 * closed. It must not move afterwards. */
struct IrModule {
  Arena arena, scratch;
  Slice name, text;
  bool big_endian;
  bool has_type_tags;                   /* whether any instruction has !tbaa */
  bool has_unread_constants;            /* `ptrauth`, prefix or prologue data */
  IrValues globals;                     /* in order of definition */
  VECTOR(const IrFunction *) functions; /* those with bodies, in the order of the text */
  Slice error;                          /* "name:line:column: message" */
  Slice warning; /* what was assumed in place of missing parts; empty for a whole module */
  IrTables *tables;
  struct ModuleEffects *effects; /* the memory layer's, built on request */
};

/* The text is not copied, and a zero byte must follow it. The name is copied. False if the text is
 * malformed or past a limit: only `error` has a meaning then. A text that
 * leaves types, globals or metadata undefined is read as an excerpt. */
bool ir_read(IrModule *module, Slice name, Slice text);
/* The same for a part of a dump, which may be known to be an excerpt. A note begins the warning. */
bool ir_read_part(IrModule *module, Slice name, Slice text, Slice note, bool is_excerpt);
void ir_close(IrModule *module);

/* A name may come with or without its `@` or `%`, and with or without quotes. Null if absent. */
const IrValue *ir_find_global(IrModule *module, Slice name);
const IrValue *ir_find_value(const IrFunction *function, Slice name);
const IrBlock *ir_find_block(const IrFunction *function, Slice name);

/* The instructions that have an argument or an instruction as an operand, in the order of the
 * text, once for each use. The first call for a function builds its lists. */
IrValues ir_users(const IrValue *value);

/* The greatest power of two that is known to divide a global's address. */
uint64_t ir_global_alignment(const IrValue *value);

typedef struct IrPlace {
  Slice file;
  uint32_t line, column; /* from 1; 0 where unknown */
} IrPlace;

/* Of a byte of the module's text, such as a value's `start`. */
IrPlace ir_text_place(IrModule *module, uint32_t offset);
uint32_t ir_text_line(IrModule *module, uint32_t offset);
/* In the source program, by the instruction's !dbg. */
IrPlace ir_source_place(const IrValue *instruction);
/* Where the loop begins in the source program. */
IrPlace ir_loop_source_place(const IrLoop *loop);

#endif
