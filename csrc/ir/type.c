/* Interns types, so that equal ones are one object, and gives each the name that LLVM prints. */
#include "ir/internal.h"

static bool has_fields(const IrType *type) {
  return type->kind == IR_TYPE_STRUCT || type->kind == IR_TYPE_FUNCTION;
}

static void print_fields(Text *text, const IrType *type) {
  for (uint64_t i = 0; i < type->count; i++) {
    text_string(text, i ? ", " : "");
    text_slice(text, type->fields[i]->name);
  }
}

static void print_sequence(Text *text, const IrType *type) {
  bool vector = type->kind == IR_TYPE_VECTOR;
  text_string(text, !vector ? "[" : type->scalable ? "<vscale x " : "<");
  text_unsigned(text, type->count);
  text_string(text, " x ");
  text_slice(text, type->element->name);
  text_char(text, vector ? '>' : ']');
}

static void print_shape(Text *text, const IrType *type) {
  switch (type->kind) {
  case IR_TYPE_INTEGER: text_format(text, "i%u", type->width); break;
  case IR_TYPE_POINTER:
    text_string(text, "ptr");
    if (type->address_space)
      text_format(text, " addrspace(%u)", type->address_space);
    break;
  case IR_TYPE_VECTOR:
  case IR_TYPE_ARRAY: print_sequence(text, type); break;
  case IR_TYPE_STRUCT:
    text_string(text, type->packed ? "<{" : "{");
    text_string(text, type->count ? " " : "");
    print_fields(text, type);
    text_string(text, type->count ? " " : "");
    text_string(text, type->packed ? "}>" : "}");
    break;
  case IR_TYPE_FUNCTION:
    text_slice(text, type->element->name);
    text_string(text, " (");
    print_fields(text, type);
    text_string(text, !type->variadic ? ")" : type->count ? ", ...)" : "...)");
    break;
  default: text_slice(text, type->name);
  }
}

/* What tells a type from others, followed by its fields or by the name that it was given. */
typedef struct Shape {
  uint32_t kind_and_marks, width_or_space;
  uint64_t count;
  const IrType *element;
  const IrType *fields[];
} Shape;

static Slice shape_key(Arena *arena, const IrType *type) {
  Slice tail = type->name;
  if (has_fields(type))
    tail = (Slice){(const char *)type->fields, type->count * sizeof(const IrType *)};
  Shape *shape = arena_allocate(arena, sizeof(Shape) + tail.length);
  *shape = (Shape){type->kind << 3 | type->scalable << 2 | type->packed << 1 | type->variadic,
                   type->width + type->address_space, type->count, type->element};
  if (tail.length)
    memcpy(shape->fields, tail.bytes, tail.length);
  /* With pointers of 32 bits the structure ends in padding, which must not be part of the key. */
  return (Slice){(const char *)shape, offsetof(Shape, fields) + tail.length};
}

static IrType *add_type(IrModule *module, const IrType *model) {
  IrType *type = arena_copy(&module->arena, model, sizeof(IrType));
  if (type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_STRUCT)
    VECTOR_PUSH(&module->arena, &module->tables->types, type);
  else
    ir_lay_out(module, type);
  return type;
}

const IrType *ir_intern_type(IrModule *module, const IrType *shape) {
  IrTable *table = &module->tables->types_by_shape;
  ArenaMark mark = arena_mark(&module->scratch);
  IrKey key = ir_key(shape_key(&module->scratch, shape));
  IrType *type = ir_table_get(table, key);
  if (!type) {
    Text name = {.arena = &module->scratch};
    print_shape(&name, shape);
    const Shape *kept = arena_copy(&module->arena, key.bytes, key.length);
    IrType model = *shape;
    model.name = slice_keep(&module->arena, text_contents(&name));
    model.fields = has_fields(shape) ? kept->fields : NULL;
    type = add_type(module, &model);
    key.bytes = (const char *)kept;
    ir_table_add(&module->arena, table, key, type);
  }
  arena_release(&module->scratch, mark);
  return type;
}

const IrType *ir_aggregate_type_at(const IrModule *module, uint32_t number) {
  return number < module->tables->types.count ? module->tables->types.items[number] : NULL;
}

const IrType *ir_integer_type(IrModule *module, uint32_t width) {
  const IrType **common = module->tables->integers;
  if (width < COMMON_WIDTHS && common[width])
    return common[width];
  const IrType *type = ir_intern_type(module, &(IrType){.kind = IR_TYPE_INTEGER, .width = width});
  if (width < COMMON_WIDTHS)
    common[width] = type;
  return type;
}

const IrType *ir_pointer_type(IrModule *module, uint32_t address_space) {
  if (!address_space && module->tables->pointer)
    return module->tables->pointer;
  const IrType *type =
      ir_intern_type(module, &(IrType){.kind = IR_TYPE_POINTER, .address_space = address_space});
  if (!address_space)
    module->tables->pointer = type;
  return type;
}

const IrType *ir_vector_like(IrModule *module, const IrType *model, const IrType *element) {
  if (model->kind != IR_TYPE_VECTOR)
    return element;
  return ir_intern_type(module, &(IrType){.kind = IR_TYPE_VECTOR,
                                          .count = model->count,
                                          .scalable = model->scalable,
                                          .element = element});
}

IrType *ir_new_named_type(IrModule *module, Slice name) {
  return add_type(
      module, &(IrType){.kind = IR_TYPE_STRUCT, .name = name, .opaque = true, .undefined = true});
}

typedef struct Visit {
  IrType *type;
  uint64_t next_part;
} Visit;

/* Aggregates wait until the end, since they may hold structures that are defined later. */
const IrType *ir_finish_types(IrModule *module) {
  static const char OPEN = 0;
  static const char DONE = 0;
  Arena *arena = &module->scratch;
  Map states = {0};
  VECTOR(Visit) path = {0};
  for (uint32_t i = module->tables->types.count; i--;)
    VECTOR_PUSH(arena, &path, (Visit){module->tables->types.items[i], 0});
  while (path.count) {
    host_poll(arena->host);
    Visit *visit = &path.items[path.count - 1];
    IrType *type = visit->type;
    if (map_get(&states, type) == &DONE) {
      path.count--;
    } else if (visit->next_part == (type->kind == IR_TYPE_ARRAY ? 1 : type->count)) {
      ir_lay_out(module, type);
      map_put(arena, &states, type, &DONE);
    } else {
      map_put(arena, &states, type, &OPEN);
      const IrType *part = ir_part_type(type, visit->next_part++);
      if (map_get(&states, part) == &OPEN)
        return part;
      if (part->kind == IR_TYPE_ARRAY || part->kind == IR_TYPE_STRUCT)
        VECTOR_PUSH(arena, &path, (Visit){(IrType *)part, 0});
    }
  }
  return NULL;
}
