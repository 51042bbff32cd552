/* Most changes of single bytes give a syntax error. Changes of whole words reach further. */
#include "base/base.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

typedef struct Word {
  size_t start, length;
} Word;

static bool separates(uint8_t byte) {
  return byte <= ' ' || strchr(",()[]{}<>=", byte);
}

/* The first word that begins at or after a place. */
static Word word_at(const uint8_t *bytes, size_t size, size_t place) {
  while (place < size && (separates(bytes[place]) || (place && !separates(bytes[place - 1]))))
    place++;
  Word word = {place, 0};
  while (place + word.length < size && !separates(bytes[place + word.length]))
    word.length++;
  return word;
}

/* Words of one of these lists may often stand for each other. */
static const char *const KINDS[] = {
    " add sub mul udiv sdiv urem srem shl lshr ashr and or xor ",
    " eq ne ult ule ugt uge slt sle sgt sge ",
    " zext sext ",
    " nuw nsw ",
    " i1 i8 i24 i32 i64 i128 i8192 i9000 b8 b64 float ptr token label metadata x86_amx %missing ",
    " byval inalloca sret byref ",
    " weak internal external common extern_weak appending ",
    " 0 1 2 3 7 8 -1 -2 31 64 127 -128 255 2147483647 -9223372036854775808 undef poison "};

static Slice word_of_same_kind(Slice word, uint64_t choice) {
  bool number = (word.bytes[0] >= '0' && word.bytes[0] <= '9') || word.bytes[0] == '-';
  for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
    const uint8_t *list = (const uint8_t *)KINDS[i];
    size_t size = strlen(KINDS[i]);
    for (Word each = word_at(list, size, 0); each.length;
         each = word_at(list, size, each.start + 1)) {
      if (slice_equal(word, (Slice){KINDS[i] + each.start, each.length}) ||
          (number && i + 1 == COUNT_OF(KINDS))) {
        each = word_at(list, size, choice % size);
        return (Slice){KINDS[i] + each.start, each.length};
      }
    }
  }
  return (Slice){"", 0};
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  enum { TRIES = 20, LONGEST = 64, NEARBY = 200 };
  uint64_t choice = seed;
  for (int i = 0; size && seed % 4 && i < TRIES; i++) {
    choice = hash_mix(choice, 1);
    Word old = word_at(bytes, size, choice % size);
    if (!old.length)
      continue;
    choice = hash_mix(choice, 1);
    Slice other = word_of_same_kind((Slice){(const char *)bytes + old.start, old.length}, choice);
    Word near =
        word_at(bytes, size, old.start - choice % (old.start < NEARBY ? old.start + 1 : NEARBY));
    if (!other.length && near.length && bytes[near.start] == bytes[old.start])
      other = (Slice){(const char *)bytes + near.start, near.length};
    if (!other.length || other.length > LONGEST || size - old.length + other.length > room)
      continue;
    char copy[LONGEST];
    memcpy(copy, other.bytes, other.length);
    memmove(bytes + old.start + other.length, bytes + old.start + old.length,
            size - old.start - old.length);
    memcpy(bytes + old.start, copy, other.length);
    return size - old.length + other.length;
  }
  return LLVMFuzzerMutate(bytes, size, room);
}
