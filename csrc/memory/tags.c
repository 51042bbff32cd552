/* A tag is a type and an offset in it. From there a path leads through the members that hold the
 * offset, and then through ever more general scalars, to a root. Two tags with one root may alias
 * only if the path of one passes the start of the other. */
#include "memory/tags.h"

#include "memory/library.h"

/* A tag with a longer path is left unread. */
enum { LONGEST_PATH = 32 };

typedef struct PathStep {
  uint64_t type, offset;
} PathStep;

/* The structure whose member a tag names. */
typedef enum Owner { OWNER_NONE, OWNER_USER, OWNER_STREAM } Owner;

struct Tag {
  Owner owner;
  const IrMetadata *root; /* `distinct` roots may share a name, so the node itself counts */
  uint32_t length;        /* 0 where the metadata has another form */
  PathStep path[];
};

/* Equal nodes are one type even if the text lists them twice, so a type is known by its name.
 * Taking two types under one root for the same only lets more tags alias. */
static uint64_t identity_of(IrModule *module, const IrMetadata *type) {
  const IrMetadata *name = ir_metadata_operand(module, type, 0);
  return name && name->kind == IR_MD_STRING ? hash_bytes(name->text.bytes, name->text.length)
                                            : type->start;
}

/* A type is (name, member, offset, member, offset, ...), and a scalar has its parent as a member.
 */
static const IrMetadata *member_at(IrModule *module, const IrMetadata *type, uint64_t *offset) {
  const IrMetadata *found = NULL;
  uint64_t found_at = 0;
  for (uint32_t i = 1; i < type->count; i += 2) {
    const IrMetadata *start = ir_metadata_operand(module, type, i + 1);
    uint64_t place = start && start->kind == IR_MD_INTEGER ? (uint64_t)start->number : 0;
    host_poll(module->arena.host);
    if (place > *offset)
      break;
    found = ir_metadata_operand(module, type, i);
    found_at = place;
  }
  *offset -= found_at;
  return found;
}

static bool is_named_type(IrModule *module, const IrMetadata *type) {
  const IrMetadata *name = ir_metadata_operand(module, type, 0);
  return name && name->kind == IR_MD_STRING;
}

static uint32_t read_path(IrModule *module, const IrMetadata *node, PathStep *path,
                          const IrMetadata **root) {
  const IrMetadata *type = ir_metadata_operand(module, node, 0);
  const IrMetadata *start = ir_metadata_operand(module, node, 2);
  if (!start || start->kind != IR_MD_INTEGER)
    return 0;
  uint64_t offset = (uint64_t)start->number;
  for (uint32_t length = 0; length < LONGEST_PATH && ir_is_node(type);) {
    path[length++] = (PathStep){identity_of(module, type), offset};
    *root = type;
    if (type->count < 2)
      return length;
    if (!is_named_type(module, type))
      return 0;
    type = member_at(module, type, &offset);
  }
  return 0;
}

static Owner owner_of(IrModule *module, const IrMetadata *node) {
  const IrMetadata *base = ir_metadata_operand(module, node, 0);
  if (base == ir_metadata_operand(module, node, 1))
    return OWNER_NONE;
  return library_names_stream(ir_metadata_operand(module, base, 0)->text) ? OWNER_STREAM
                                                                          : OWNER_USER;
}

static const Tag *read_tag(IrModule *module, const IrMetadata *node) {
  PathStep path[LONGEST_PATH];
  const IrMetadata *root = NULL;
  uint32_t length = read_path(module, node, path, &root);
  Tag *tag = arena_allocate(&module->arena, sizeof(Tag) + length * sizeof(PathStep));
  tag->root = root;
  tag->length = length;
  tag->owner = length > 1 ? owner_of(module, node) : OWNER_NONE;
  memcpy(tag->path, path, length * sizeof(PathStep));
  return tag;
}

const Tag *tag_of(Map *known, const IrValue *instruction) {
  IrModule *module = instruction->block->function->module;
  const IrMetadata *node = ir_attachment(instruction, "!tbaa");
  if (!ir_is_node(node))
    return NULL;
  const Tag *tag = map_get(known, node);
  if (!tag) {
    tag = read_tag(module, node);
    map_put(&module->arena, known, node, tag);
  }
  return tag->length ? tag : NULL;
}

static bool passes_start(const Tag *tag, const Tag *other) {
  for (uint32_t i = 0; i < tag->length; i++)
    if (tag->path[i].type == other->path[0].type && tag->path[i].offset == other->path[0].offset)
      return true;
  return false;
}

bool tags_may_alias(const Tag *a, const Tag *b) {
  return !a || !b || a == b || a->root != b->root || passes_start(a, b) || passes_start(b, a);
}

bool tag_is_user_field(const Tag *tag) {
  return tag && tag->owner == OWNER_USER;
}

bool tag_is_stream_field(const Tag *tag) {
  return tag && tag->owner == OWNER_STREAM;
}
