// vec.h: growable arrays in an arena. A zeroed vector is empty.
#ifndef WITHY_BASE_VEC_H
#define WITHY_BASE_VEC_H
#include "base/arena.h"
#include <stdint.h>

#define VEC(Type)                                                                                  \
  struct {                                                                                         \
    Type *items;                                                                                   \
    uint32_t count, capacity;                                                                      \
  }

// Returns a copy of `items` with room for more than `count`, and updates `capacity`.
void *vec_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

// `item` is evaluated first, so it may itself push to the vector.
#define VEC_PUSH(arena, vec, ...)                                                                  \
  do {                                                                                             \
    __typeof__(*(vec)->items) pushed_item = (__VA_ARGS__);                                         \
    __typeof__(vec) pushed_to = (vec);                                                             \
    if (!pushed_to->items || pushed_to->count >= pushed_to->capacity) {                            \
      pushed_to->items = vec_grow(arena, pushed_to->items, pushed_to->count, &pushed_to->capacity, \
                                  sizeof(pushed_item));                                            \
    }                                                                                              \
    pushed_to->items[pushed_to->count++] = pushed_item;                                            \
  } while (0)

#define VEC_LAST(vec) ((vec).items[(vec).count - 1])

// Runs the body with `index` at each position. It sees items that the body pushes.
#define VEC_EACH(index, vec) for (uint32_t index = 0; (index) < (vec).count; (index)++)

#endif
