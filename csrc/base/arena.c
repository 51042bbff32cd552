#include "base/arena.h"

struct ArenaChunk {
  ArenaChunk *previous;
  size_t size; /* of `bytes` */
  char bytes[];
};

/* Chunks grow in size, so that a small arena stays small and a large one wastes little. */
enum { FIRST_CHUNK = 2048, LARGEST_ORDINARY_CHUNK = 256 * 1024 };

static void free_chunk(Arena *arena, ArenaChunk *chunk) {
  if (!chunk)
    return;
  ARENA_PERMIT(chunk->bytes, chunk->size);
  host_free(arena->host, chunk, sizeof(ArenaChunk) + chunk->size);
}

static ArenaChunk *obtain_chunk(Arena *arena, size_t needed) {
  ArenaChunk *chunk = arena->spare;
  if (chunk && chunk->size >= needed) {
    arena->spare = NULL;
    return chunk;
  }
  size_t size = arena->chunk ? 4 * arena->chunk->size : FIRST_CHUNK;
  if (size > LARGEST_ORDINARY_CHUNK)
    size = LARGEST_ORDINARY_CHUNK;
  if (size < needed)
    size = needed;
  chunk = host_allocate(arena->host, sizeof(ArenaChunk) + size);
  chunk->size = size;
  return chunk;
}

void arena_add_chunk(Arena *arena, size_t size) {
  ArenaChunk *chunk = obtain_chunk(arena, size);
  chunk->previous = arena->chunk;
  arena->chunk = chunk;
  arena->next = chunk->bytes;
  arena->room = chunk->size;
  ARENA_FORBID(chunk->bytes, chunk->size);
}

static void keep_or_free(Arena *arena, ArenaChunk *chunk) {
  bool better = !arena->spare || arena->spare->size < chunk->size;
  if (better && chunk->size <= LARGEST_ORDINARY_CHUNK) {
    free_chunk(arena, arena->spare);
    arena->spare = chunk;
    ARENA_FORBID(chunk->bytes, chunk->size);
  } else {
    free_chunk(arena, chunk);
  }
}

void arena_drop_chunks(Arena *arena, const ArenaChunk *last_kept) {
  while (arena->chunk != last_kept) {
    ArenaChunk *chunk = arena->chunk;
    arena->chunk = chunk->previous;
    keep_or_free(arena, chunk);
  }
}

void arena_close(Arena *arena) {
  arena_drop_chunks(arena, NULL);
  free_chunk(arena, arena->spare);
  *arena = (Arena){.host = arena->host};
}
