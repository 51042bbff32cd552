/* What the files of this folder share, and no other layer needs. */
#ifndef SCEV_IR_INTERNAL_H
#define SCEV_IR_INTERNAL_H

#include "ir/ir.h"
#include "ir/table.h"
#include "ir/text/scan.h"

/* One item of the data layout. Widths are in bits, and alignments in bytes. */
typedef struct LayoutRule {
  char letter;  /* p, i, f, v or a; n marks a non-integral address space */
  uint32_t key; /* the address space of a pointer, else the width */
  uint32_t width, index_width, alignment, preferred_alignment;
  Slice name; /* of an address space, if it has one */
} LayoutRule;

typedef struct Layout {
  VECTOR(LayoutRule) rules; /* a later one overrides an earlier one */
  uint32_t program_space, alloca_space, global_space;
  uint32_t function_alignment;
  bool functions_keep_alignment; /* a function's address is as aligned as its `align` says */
} Layout;

typedef struct MetadataNode {
  uint32_t id;
  uint32_t start, end; /* of the text after `=` and `distinct` */
} MetadataNode;

typedef VECTOR(uint32_t) Numbers;
typedef struct Numbering Numbering;

enum { COMMON_WIDTHS = 129 };

struct IrTables {
  Arena work; /* the reader's, closed when it ends */
  Layout layout;
  IrTable types_by_shape, constants, globals;
  VECTOR(IrType *) types;
  const IrType *integers[COMMON_WIDTHS];
  const IrType *pointer; /* in address space 0 */

  VECTOR(MetadataNode) metadata;
  Map misplaced_metadata; /* id + 1 to the index, where the two differ */
  /* The nodes attached to global variables, and those in named metadata. */
  Numbers variable_metadata, named_metadata;

  /* For the writer, in rising order: where a name with `%` inside a function is a type's, and
   * where the attributes of functions and calls begin that deny a side effect. */
  Numbers type_mentions, effect_denials;
  /* The start and the end of each `uselistorder` directive, in turn. */
  Numbers use_list_orders;

  /* Built on request. */
  Numbers line_starts;
  Map parsed_metadata; /* from where a node begins, plus 1 */
  Numbering *numbering;
};

/* A `!123` in a function, or a part of its text that was skipped and may hold some. */
typedef struct Mention {
  uint32_t id_or_start, end; /* the end is 0 for an id */
} Mention;

struct IrFunctionCache {
  const Mention *mentions;
  uint32_t mention_count;
  /* What the text calls `%i`, where it skips numbers; else empty. */
  Numbers written_numbers;
  /* Built on request, in this arena. */
  Arena *arena;
  IrTable values, blocks;
  const uint32_t *first_user;
  const IrValue **users;
};

extern const IrAttributes IR_NO_ATTRIBUTES;

/* target/layout.c */
void ir_layout_start(IrModule *module);
bool ir_layout_parse(IrModule *module, Slice description);
/* The address space that `addrspace("name")` means, or UINT32_MAX. */
uint32_t ir_named_address_space(const Layout *layout, Slice name);
/* Sets sizes and alignments. The type's parts have theirs already. */
void ir_lay_out(IrModule *module, IrType *type);

/* target/triple.c. For a module without a layout of its own. False if the architecture is not
 * known. */
bool ir_layout_from_triple(IrModule *module, Slice triple);

/* type.c. `shape` gives the fields that tell types apart; those and its name are copied. */
const IrType *ir_intern_type(IrModule *module, const IrType *shape);
const IrType *ir_vector_like(IrModule *module, const IrType *model, const IrType *element);
IrType *ir_new_named_type(IrModule *module, Slice name);
/* Lays out all types. Returns one that contains itself, or null. */
const IrType *ir_finish_types(IrModule *module);

/* constant.c. The name and the operands are copied, unless the name lies in the module's text. */
const IrValue *ir_intern_constant(IrModule *module, const IrValue *model);

/* intrinsic.c. Both take the name with its `@`. */
bool ir_is_intrinsic_name(Slice name);
void ir_recognise_intrinsic(IrFunction *function, Slice name);
/* Whether a call of an intrinsic has an argument that asks, or may ask, for volatile accesses. */
bool ir_is_volatile_intrinsic(const IrValue *call);
/* IR_OTHER_INTRINSIC where the signature is not the one that the intrinsic has today. */
IrIntrinsic ir_intrinsic_with_signature(IrIntrinsic intrinsic, const IrType *signature);

/* dominators.c and loops.c. Both use the module's scratch arena, and leave releasing to the caller.
 * The second returns the header of a loop that is nested too deep, or null. */
void ir_find_dominators(IrFunction *function);
const IrBlock *ir_find_loops(IrFunction *function);

/* text/place.c */
/* Whether the name with `%` at this place in a function is a type's. */
bool ir_mentions_type(const IrModule *module, const char *place);
/* The number that `%written` is printed with, in a function whose text skips some. */
uint32_t ir_printed_number(const IrFunction *function, uint64_t written);

/* metadata/mentions.c. For an undefined node, these give NO_NODE and null. */
enum { NO_NODE = UINT32_MAX };
static inline uint32_t ir_metadata_index(const IrTables *tables, uint64_t id) {
  if (id < tables->metadata.count &&
      (!tables->misplaced_metadata.count || tables->metadata.items[id].id == id))
    return (uint32_t)id;
  const uint32_t *index =
      id < UINT32_MAX ? map_get_word(&tables->misplaced_metadata, id + 1) : NULL;
  return index ? *index : NO_NODE;
}

const MetadataNode *ir_metadata_node(const IrModule *module, uint64_t id);
/* Appends the number of each `!123` that is in no string or comment of a part of the text. */
void ir_list_metadata_ids(const IrModule *module, Slice text, Arena *arena, Numbers *ids);

/* metadata/numbering.c: what `opt` calls a node, or a call's attributes, when it prints the
 * function. */
uint32_t ir_metadata_slot(const IrFunction *function, uint32_t node);
uint32_t ir_attribute_slot(const IrFunction *function, const IrValue *call);

/* print.c */
void ir_print_expression(Text *text, const IrValue *expression, Slice inrange);
/* text/name.c: the bytes that the inside of a quoted string stands for. */
Slice ir_unescape(Arena *arena, Slice escaped);
/* Negative for any other character. */
int ir_hex_value(char digit);

/* Lists are built in two passes: the first only counts, and the second adds. */
static inline void ir_make_room(Arena *arena, IrBlocks *list) {
  *list = (IrBlocks){arena_allocate(arena, list->count * sizeof(IrBlock *)), 0};
}

static inline void ir_add_block(IrBlocks *list, const IrBlock *block) {
  list->items[list->count++] = block;
}

/* A wide one refers to the limbs. */
static inline Int ir_integer_of_limbs(uint32_t width, const uint64_t *limbs) {
  return width > INT_WORD_BITS ? wide_of_limbs(width, limbs)
                               : (Int){.width = width, .word = limbs[0]};
}

/* The byte with that significance. */
static inline uint8_t ir_byte_of(Int integer, uint64_t index) {
  uint64_t word = int_is_wide(integer) ? wide_limbs(integer)[index / 8] : integer.word;
  return (uint8_t)(word >> index % 8 * 8);
}

/* Where in memory the byte with that significance lies, in a number of that size; and the reverse.
 */
static inline uint64_t ir_byte_position(const IrModule *module, uint64_t index, uint64_t size) {
  return module->big_endian ? size - 1 - index : index;
}

static inline Slice ir_text_between(const IrModule *module, uint32_t start, uint32_t end) {
  return (Slice){module->text.bytes + start, end - start};
}

#endif
