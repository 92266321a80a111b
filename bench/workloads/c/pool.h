// A free list of equal cells, refilled from malloc. Shared by the reference programs.
// Build any of them with: cc -O2 -ffp-contract=off NAME.c -o NAME -lm -pthread
#ifndef POOL_H
#define POOL_H
#include <stdlib.h>
#include <string.h>

typedef struct {
  void *free;
  char *next, *end;
} Pool;

// `size` is the same on every call for one pool, and at least that of a pointer.
static inline void *pool_take(Pool *pool, size_t size) {
  void *cell = pool->free;
  if (cell) {
    memcpy(&pool->free, cell, sizeof cell);
    return cell;
  }
  if (pool->next == pool->end) {
    pool->next = malloc(size * 16384);
    if (!pool->next) abort();
    pool->end = pool->next + size * 16384;
  }
  cell = pool->next;
  pool->next += size;
  return cell;
}

static inline void pool_give(Pool *pool, void *cell) {
  memcpy(cell, &pool->free, sizeof cell);
  pool->free = cell;
}
#endif
