// pool.h: one reservation of address space, whose blocks any number of heaps and bales take.
// A block's side data belongs to its owner, and is all zero while the block is free.
#ifndef WGC_POOL_H
#define WGC_POOL_H
#include "space.h"
#include <pthread.h>

enum { HINTED_RUN_LENGTHS = 8 };

struct Pool {
  Space tables; // with no blocks of its own
  wgc_kind *kinds;
  bool has_conservative_kind, has_movable_kind;
  uint64_t last_identity; // atomic

  pthread_mutex_t lock;      // guards all that follows, and is taken last
  uint64_t *used, *resident; // a bit for each block
  size_t used_blocks;        // atomic, so that it can be read with no lock
  size_t resident_blocks;
  uint64_t claimed_blocks; // atomic; all that were ever handed out
  uint32_t high_water;     // atomic; no block from here on has ever been used
  size_t heap_count;       // atomic
  size_t headroom;         // the free bytes that all heaps expect to use soon

  struct Workers *workers; // null until a collection wants some

  // No free run of i + 1 blocks starts below search_from[i].
  uint32_t search_from[HINTED_RUN_LENGTHS];
};

// May reserve less than `bytes` if the system is short. Returns null if it gives next to nothing.
Pool *gc_pool_create(size_t bytes);
void gc_pool_add_heap(Pool *pool);
// The pool goes with its last heap.
void gc_pool_remove_heap(Pool *pool);

// Describes the blocks, and leaves them with no owner. Returns NO_BLOCK if there are none, or if
// more than `limit` bytes would then be in use.
uint32_t gc_pool_take_small(Pool *pool, size_t limit, Colours colours);
uint32_t gc_pool_take_run(Pool *pool, size_t bytes, size_t limit);
// These two apply to a small block, or to the whole run that starts at `index`.
void gc_pool_set_owner(Pool *pool, uint32_t index, uintptr_t owner);
void gc_pool_free(Pool *pool, uint32_t index);

// Replaces one heap's headroom, and returns to the system the free memory that no heap expects.
void gc_pool_trim(Pool *pool, size_t old_headroom, size_t new_headroom);

static inline size_t gc_pool_used_bytes(const Pool *pool) {
  return __atomic_load_n(&pool->used_blocks, __ATOMIC_RELAXED) * BLOCK_SIZE;
}

#endif
