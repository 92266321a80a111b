// run_queue.h: the claimed actors that wait for a turn on one thread, oldest first.
// Only that thread adds to it. Any thread may take from it, also from the middle.
#ifndef WITHY_RUNTIME_RUN_QUEUE_H
#define WITHY_RUNTIME_RUN_QUEUE_H
#include "actors/actor.h"
#include "actors/spin_lock.h"

typedef struct wy_run_queue {
  // Changes whenever another actor becomes the oldest, and is 0 when there is none.
  _Atomic uint64_t oldest_stamp;
  _Atomic size_t length;
  wy_spin_lock lock;
  uint64_t stamps;
  wy_actor *oldest, *newest;
} wy_run_queue;

// True if it was empty.
bool wy_run_queue_push(wy_run_queue *queue, wy_actor *actor);
// Passes over up to `skipped` actors first. Null if it is empty.
wy_actor *wy_run_queue_take_oldest(wy_run_queue *queue, uint32_t skipped);
wy_actor *wy_run_queue_take_newest(wy_run_queue *queue);
// Takes the actor out of whichever queue it is in. False if that is none.
bool wy_run_queue_take(wy_actor *actor);

static inline size_t wy_run_queue_length(const wy_run_queue *queue) {
  return atomic_load_explicit(&queue->length, memory_order_relaxed);
}

#endif
