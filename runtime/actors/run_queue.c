#include "actors/run_queue.h"

static void set_length(wy_run_queue *queue, size_t length) {
  atomic_store_explicit(&queue->length, length, memory_order_relaxed);
}

bool wy_run_queue_push(wy_run_queue *queue, wy_actor *actor) {
  wy_lock(&queue->lock);
  bool was_empty = !queue->oldest;
  actor->previous = queue->newest;
  actor->next = NULL;
  *(was_empty ? &queue->oldest : &queue->newest->next) = actor;
  queue->newest = actor;
  atomic_store_explicit(&actor->queue, queue, memory_order_relaxed);
  set_length(queue, wy_run_queue_length(queue) + 1);
  // Sequentially consistent: a worker that goes to sleep either sees the stamp, or is seen asleep.
  if (was_empty) atomic_store(&queue->oldest_stamp, ++queue->stamps);
  wy_unlock(&queue->lock);
  return was_empty;
}

static void remove_actor(wy_run_queue *queue, wy_actor *actor) {
  *(actor->previous ? &actor->previous->next : &queue->oldest) = actor->next;
  *(actor->next ? &actor->next->previous : &queue->newest) = actor->previous;
  atomic_store_explicit(&actor->queue, NULL, memory_order_relaxed);
  set_length(queue, wy_run_queue_length(queue) - 1);
  if (!actor->previous)
    atomic_store_explicit(&queue->oldest_stamp, queue->oldest ? ++queue->stamps : 0,
                          memory_order_relaxed);
}

wy_actor *wy_run_queue_take_oldest(wy_run_queue *queue, uint32_t skipped) {
  if (wy_run_queue_length(queue) == 0) return NULL;
  wy_lock(&queue->lock);
  wy_actor *actor = queue->oldest;
  for (; actor && actor->next && skipped > 0; skipped--) actor = actor->next;
  if (actor) remove_actor(queue, actor);
  wy_unlock(&queue->lock);
  return actor;
}

wy_actor *wy_run_queue_take_newest(wy_run_queue *queue) {
  wy_lock(&queue->lock);
  wy_actor *actor = queue->newest;
  if (actor) remove_actor(queue, actor);
  wy_unlock(&queue->lock);
  return actor;
}

bool wy_run_queue_take(wy_actor *actor) {
  wy_run_queue *queue = atomic_load_explicit(&actor->queue, memory_order_relaxed);
  if (!queue) return false;
  wy_lock(&queue->lock);
  bool is_there = atomic_load_explicit(&actor->queue, memory_order_relaxed) == queue;
  if (is_there) remove_actor(queue, actor);
  wy_unlock(&queue->lock);
  return is_there;
}
