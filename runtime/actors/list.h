// list.h: growing arrays for the runtime's own use. A zeroed list is empty.
#ifndef WITHY_RUNTIME_LIST_H
#define WITHY_RUNTIME_LIST_H
#include "panic.h"
#include <stdlib.h>

#define WY_LIST(Type)                                                                              \
  struct {                                                                                         \
    Type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

#define WY_PUSH(list, ...)                                                                         \
  do {                                                                                             \
    if ((list)->count == (list)->capacity) {                                                       \
      (list)->capacity = (list)->capacity ? 2 * (list)->capacity : 16;                             \
      (list)->items = wy_reallocate((list)->items, (list)->capacity * sizeof *(list)->items);      \
    }                                                                                              \
    (list)->items[(list)->count++] = (__VA_ARGS__);                                                \
  } while (0)

#define WY_EACH(index, list) for (size_t index = 0; (index) < (list).count; (index)++)

// Keeps the storage for next time, unless a burst has made it big.
#define WY_CLEAR(list)                                                                             \
  do {                                                                                             \
    (list)->count = 0;                                                                             \
    if ((list)->capacity > 4096) {                                                                 \
      free((list)->items);                                                                         \
      (list)->items = NULL;                                                                        \
      (list)->capacity = 0;                                                                        \
    }                                                                                              \
  } while (0)

__attribute__((returns_nonnull)) static inline void *wy_reallocate(void *memory, size_t bytes) {
  memory = realloc(memory, bytes);
  if (!memory) wy_panic_at_once("out of memory: the system gives no more");
  return memory;
}

#endif
