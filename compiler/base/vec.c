#include "base/vec.h"
#include "base/invariant.h"
#include <string.h>

enum { SMALLEST_CAPACITY = 4 };

void *vec_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
  ASSERT(count < UINT32_MAX / 2, "a vector outgrew its count");
  *capacity = count < SMALLEST_CAPACITY ? SMALLEST_CAPACITY : count * 2;
  void *grown = arena_alloc(arena, *capacity * item_size);
  if (count > 0) memcpy(grown, items, count * item_size);
  return grown;
}
