// heap.h: the state of a heap and of its threads. The library has no other state.
#ifndef WGC_HEAP_H
#define WGC_HEAP_H
#include "crew.h"
#include "object.h"
#include "platform.h"
#include "policy.h"
#include "pool.h"
#include "records.h"
#include "space.h"
#include <pthread.h>

enum { RESERVE_CAPACITY = 16 };

// What the barrier has noted since the last collection. An item may be listed more than once.
typedef struct {
  Vector objects;
  Vector cards; // the first address that each dirty card covers
} Remembered;

// Only its own thread touches this, unless a field says otherwise or the thread is stopped.
typedef struct wgc_thread {
  wgc_heap *heap;
  wgc_mutator *mutator;
  struct wgc_thread *next; // under the heap's lock
  bool is_running;         // under the heap's lock
  Stack stack;             // the one that it runs on
  wgc_native *coroutine;   // that stack's memory, or null if it is the thread's own
  Stack home;              // its own, while it runs a coroutine

  uint32_t block; // where the mutator's cursor is, or NO_BLOCK
  Span hole;      // the cursor's hole; `cursor` here is how far `allocated_bytes` has counted
  uint32_t reserve[RESERVE_CAPACITY]; // blocks taken in one go, so that the lock stays quiet
  uint32_t reserve_next, reserve_count;
  uint32_t resume_offset;   // in its next block; see skip_vacated_bytes
  uint32_t refills;         // a thread that may soon detach takes few blocks at a time
  uint64_t allocated_bytes; // atomic: any thread may read it
  uint64_t stress_deadline; // the value of `allocated_bytes` at which to collect

  char **free_cells; // null, or a list for each size class

  Remembered remembered;
} Thread;

typedef struct RootRange {
  struct RootRange *next;
  Slot *slots;
  size_t count;
} RootRange;

struct wgc_heap {
  wgc_config config; // with the defaults filled in, and the pool's copy of the kinds
  Records records;
  Crew crew; // its lock may be taken while the heap's is held

  // Guards all that follows. A collection holds it from start to end.
  pthread_mutex_t lock;
  Space space;
  Policy policy;
  RootRange *roots;
  wgc_handle *free_handles; // each holds the address of the next
  Vector *spare_cells;      // null, or for each size class the first cells of blocks' free lists
  Remembered remembered;    // pinned objects, and what detached threads left behind
  wgc_stats stats;          // its `allocated_bytes` is that of detached threads only

  Thread *threads;
  size_t thread_count;
  size_t running_count;  // atomic, so that the leader can spin on it
  size_t follower_count; // stopped threads that stand by to help
  Thread *leader;        // the thread that is stopping the others
  pthread_cond_t all_stopped;

  bool has_lost_objects;                                // to bales, since the last collection
  bool has_workers;                                     // until the threads resume
  size_t last_traced_bytes;                             // by the last minor collection
  size_t native_bytes_left, native_bytes_left_by_major; // by the last collection of that sort

  // Empty between collections, which reuse their storage.
  Vector pins;     // alive, and in place
  Vector children; // of pinning parents: in place, and alive if the parent is
  Vector guesses;  // the same for conservative objects: the movable ones, sorted
  Vector foreign_slots, foreign_words;
};

static inline const wgc_kind *gc_kind_of(const wgc_heap *heap, const char *object) {
  return &heap->config.kinds[wgc_kind_of(object)];
}

static inline size_t gc_size_of(const wgc_heap *heap, const char *object) {
  return gc_object_size(gc_kind_of(heap, object), object);
}

static inline bool gc_heap_holds(const wgc_heap *heap, const void *address) {
  const Space *space = &heap->space;
  return gc_space_contains(space, address) && gc_space_owns(space, gc_offset_of(space, address));
}

static inline Records *gc_lock_records(wgc_heap *heap) {
  pthread_mutex_lock(&heap->records.lock);
  return &heap->records;
}

static inline void gc_unlock_records(wgc_heap *heap) { pthread_mutex_unlock(&heap->records.lock); }

static inline bool gc_is_in_bale(const Space *space, const char *address) {
  const uintptr_t *owner = &space->owners[gc_offset_of(space, address) / BLOCK_SIZE];
  return __atomic_load_n(owner, __ATOMIC_RELAXED) & WGC_BALE_BIT;
}

// Moves everything that the thread's barrier has noted to the heap's own set.
void gc_heap_adopt_remembered(wgc_heap *heap, Thread *thread);

#endif
