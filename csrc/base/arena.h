/* Memory that is handed out piece by piece and given back all at once. */
#ifndef SCEV_BASE_ARENA_H
#define SCEV_BASE_ARENA_H

#include <string.h>

#include "base/host.h"

typedef struct ArenaChunk ArenaChunk;

/* `(Arena){.host = host}` is an empty arena; it is safe to close at any time. */
typedef struct Arena {
  Host *host;
  ArenaChunk *chunk;
  ArenaChunk *spare; /* kept by a release, so that a mark at a chunk's end costs no traffic */
  char *next;
  size_t room;
} Arena;

typedef struct ArenaMark {
  ArenaChunk *chunk;
  char *next;
  size_t room;
} ArenaMark;

enum { ARENA_ALIGNMENT = 8 };

OUT_OF_LINE void arena_add_chunk(Arena *arena, size_t size);
void arena_drop_chunks(Arena *arena, const ArenaChunk *last_kept);
/* Frees everything. The arena is empty afterwards, and may be used again. */
void arena_close(Arena *arena);

/* Under AddressSanitizer, the parts of a chunk that are not handed out are out of bounds. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define ARENA_FORBID(start, size) ASAN_POISON_MEMORY_REGION(start, size)
#define ARENA_PERMIT(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#else
#define ARENA_FORBID(start, size) ((void)0)
#define ARENA_PERMIT(start, size) ((void)0)
#endif

/* Uninitialised, and never null. */
ALWAYS_INLINE void *arena_allocate(Arena *arena, size_t size) {
  size_t padded = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  if (padded >= arena->room)
    arena_add_chunk(arena, padded);
  void *block = arena->next;
  arena->next += padded;
  arena->room -= padded;
  ARENA_PERMIT(block, size);
  return block;
}

ALWAYS_INLINE void *arena_zeroed(Arena *arena, size_t size) {
  return memset(arena_allocate(arena, size), 0, size);
}

ALWAYS_INLINE void *arena_copy(Arena *arena, const void *source, size_t size) {
  void *block = arena_allocate(arena, size);
  return size ? memcpy(block, source, size) : block;
}

#define ARENA_NEW(arena, Type) ((Type *)arena_zeroed(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (count)))

static inline ArenaMark arena_mark(const Arena *arena) {
  return (ArenaMark){arena->chunk, arena->next, arena->room};
}

/* Takes back all that was allocated since the mark; `(ArenaMark){0}` takes back everything. */
static inline void arena_release(Arena *arena, ArenaMark mark) {
  if (arena->chunk != mark.chunk)
    arena_drop_chunks(arena, mark.chunk);
  arena->next = mark.next;
  arena->room = mark.room;
  ARENA_FORBID(mark.next, mark.room);
}

#endif
