#include "check/run/aliasing.h"

#include "memory/tags.h"

enum { WORD_BYTES = 8 };

typedef struct Uses {
  uint64_t readers[WORD_BYTES], writers[WORD_BYTES];
} Uses;

typedef struct KnownTag {
  const Tag *tag;
  uint64_t own, rivals;
} KnownTag;

Aliasing aliasing_new(Arena *arena, const IrFunction *function) {
  IrValues values = function->values;
  Aliasing aliasing = {.own = ARENA_ARRAY(arena, uint64_t, values.count),
                       .rivals = ARENA_ARRAY(arena, uint64_t, values.count)};
  const KnownTag **tags = ARENA_ARRAY(arena, const KnownTag *, values.count);
  VECTOR(KnownTag *) distinct = {0};
  Map read = {0};
  Map known = {0};
  for (uint32_t i = function->argument_count; i < values.count; i++) {
    const Tag *tag = values.items[i]->flags & IR_ADDED ? NULL : tag_of(&read, values.items[i]);
    if (tag && !map_get(&known, tag)) {
      KnownTag *added = ARENA_NEW(arena, KnownTag);
      *added = (KnownTag){tag, (uint64_t)1 << distinct.count % 64, 0};
      VECTOR_PUSH(arena, &distinct, added);
      map_put(arena, &known, tag, added);
    }
    tags[i] = tag ? map_get(&known, tag) : NULL;
  }
  for (uint32_t i = 0; i < distinct.count; i++)
    for (uint32_t k = 0; k < distinct.count; k++)
      if (!tags_may_alias(distinct.items[i]->tag, distinct.items[k]->tag))
        distinct.items[i]->rivals |= distinct.items[k]->own;
  for (uint32_t i = 0; i < values.count; i++) {
    aliasing.own[i] = tags[i] ? tags[i]->own : 0;
    aliasing.rivals[i] = tags[i] ? tags[i]->rivals : 0;
  }
  return aliasing;
}

static Uses *uses_of(Aliasing *aliasing, Arena *arena, uint64_t address) {
  uint64_t key = address / WORD_BYTES + 1;
  Uses *uses = (Uses *)map_get_word(&aliasing->words, key);
  if (!uses) {
    uses = ARENA_NEW(arena, Uses);
    map_put_word(arena, &aliasing->words, key, uses);
  }
  return uses;
}

bool aliasing_allows(Aliasing *aliasing, Arena *arena, IrMachine *machine,
                     const IrValue *instruction) {
  uint64_t rivals = aliasing->rivals[instruction->index];
  Touch touches[TOUCHES_AT_ONCE];
  uint32_t count = rivals ? touches_of(machine, instruction, touches) : 0;
  for (const Touch *touch = touches; touch < touches + count; touch++) {
    Uses *uses = NULL;
    for (uint64_t address = touch->address; address < touch->address + touch->size; address++) {
      uint64_t byte = address % WORD_BYTES;
      uses = uses && byte ? uses : uses_of(aliasing, arena, address);
      if (rivals & (uses->writers[byte] | (touch->writes ? uses->readers[byte] : 0)))
        return false;
      (touch->writes ? uses->writers : uses->readers)[byte] |= aliasing->own[instruction->index];
    }
  }
  return true;
}
