#include "base/arena.h"
#include "base/invariant.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

// AddressSanitizer sees only whole chunks, so we tell it about the gaps between allocations.
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
// It maps each larger block afresh, and the page faults would cost more than the work.
enum { GAP_BYTES = 16, LARGEST_CHUNK = 64 << 10 };
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
enum { GAP_BYTES = 0, LARGEST_CHUNK = 1 << 20 };
#endif

enum { ALIGNMENT = 16, SMALLEST_CHUNK = 4 << 10 };

typedef struct Chunk {
  struct Chunk *next;
  _Alignas(ALIGNMENT) char bytes[];
} Chunk;

struct Arena {
  Chunk *chunks;
  char *cursor;
  size_t room;       // after `cursor`
  size_t chunk_size; // doubles, so that a scratch arena is cheap and a large one has few chunks
};

static void *allocate_zeroed(size_t bytes) {
  void *memory = calloc(1, bytes);
  if (memory) return memory;
  fputs("withy: error: the compiler ran out of memory\n", stderr);
  _Exit(EXIT_FAILURE);
}

static char *add_chunk(Arena *arena, size_t bytes) {
  Chunk *chunk = allocate_zeroed(sizeof(Chunk) + bytes);
  chunk->next = arena->chunks;
  arena->chunks = chunk;
  ASAN_POISON_MEMORY_REGION(chunk->bytes, bytes);
  return chunk->bytes;
}

static char *take(Arena *arena, size_t bytes) {
  if (bytes > arena->room) {
    if (bytes > arena->chunk_size / 4) return add_chunk(arena, bytes);
    arena->cursor = add_chunk(arena, arena->chunk_size);
    arena->room = arena->chunk_size;
    if (arena->chunk_size < LARGEST_CHUNK) arena->chunk_size *= 2;
  }
  char *memory = arena->cursor;
  arena->cursor += bytes;
  arena->room -= bytes;
  return memory;
}

Arena *arena_new(void) {
  Arena *arena = allocate_zeroed(sizeof(Arena));
  arena->chunk_size = SMALLEST_CHUNK;
  return arena;
}

void arena_free(Arena *arena) {
  if (!arena) return;
  while (arena->chunks) {
    Chunk *chunk = arena->chunks;
    arena->chunks = chunk->next;
    free(chunk);
  }
  free(arena);
}

void *arena_alloc(Arena *arena, size_t bytes) {
  ASSERT(bytes < SIZE_MAX / 2, "an allocation's size overflowed");
  size_t rounded = bytes == 0 ? ALIGNMENT : (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  char *memory = take(arena, rounded + GAP_BYTES);
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  return memory;
}

void *arena_copy(Arena *arena, const void *source, size_t bytes) {
  void *copy = arena_alloc(arena, bytes);
  if (bytes > 0) memcpy(copy, source, bytes);
  return copy;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  ASSERT(length >= 0, "a format could not be expanded");
  char *string = arena_alloc(arena, (size_t)length + 1);
  vsnprintf(string, (size_t)length + 1, format, arguments);
  return string;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *string = arena_format_list(arena, format, arguments);
  va_end(arguments);
  return string;
}
