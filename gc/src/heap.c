// heap.c: creating and destroying a heap, and its statistics.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "heap.h"
#include "native.h"
#include "unmoving.h"
#include <stdlib.h>

#define LARGEST_LIMIT ((size_t)1 << 40)

// Address space beyond twice the limit, so that a small heap too finds runs for large objects.
#define SPARE_ADDRESS_SPACE (256 * GC_MEGABYTE)

static void report_out_of_memory(void *context, size_t bytes) {
  (void)context;
  gc_fatal("out of memory: no room for %zu more bytes", bytes);
}

static void copy_kinds(Pool *pool, const wgc_config *config) {
  pool->kinds = gc_calloc(gc_max(config->kind_count, 1), sizeof *pool->kinds);
  for (uint32_t i = 0; i < config->kind_count; i++) {
    const wgc_kind *kind = &config->kinds[i];
    gc_check_kind(kind);
    pool->kinds[i] = *kind;
    pool->has_conservative_kind |= kind->placement == WGC_CONSERVATIVE;
    pool->has_movable_kind |= kind->placement == WGC_MOVABLE;
  }
}

static size_t limit_within(const Pool *pool, size_t max_bytes) {
  return gc_min(max_bytes, pool->tables.size / 4 * 3);
}

static void create_locks(wgc_heap *heap) {
  gc_spinning_mutex_create(&heap->lock);
  pthread_condattr_t monotonic;
  pthread_condattr_init(&monotonic);
  pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
  pthread_cond_init(&heap->all_stopped, &monotonic);
  pthread_condattr_destroy(&monotonic);
}

static wgc_heap *create_in(Pool *pool, const wgc_config *config) {
  wgc_heap *heap = gc_calloc(1, sizeof *heap);
  gc_pool_add_heap(pool);
  heap->config = *config;
  heap->space = pool->tables;
  heap->space.owner = (uintptr_t)heap;
  create_locks(heap);
  gc_crew_create(&heap->crew);
  if (config->collector_threads)
    heap->crew.seat_count = gc_min(config->collector_threads, CREW_SEATS);
  gc_records_create(&heap->records);
  gc_policy_create(&heap->policy, &heap->config, pool);
  return heap;
}

wgc_heap *wgc_heap_create(const wgc_config *config) {
  size_t limit = config->max_bytes ? config->max_bytes : gc_memory_available() / 4 * 3;
  limit = gc_min(limit, LARGEST_LIMIT);
  Pool *pool = gc_pool_create(2 * limit + SPARE_ADDRESS_SPACE);
  if (!pool) return NULL;
  wgc_config complete = *config;
  copy_kinds(pool, config);
  complete.kinds = pool->kinds;
  complete.max_bytes = limit_within(pool, limit);
  if (!config->out_of_memory) complete.out_of_memory = report_out_of_memory;
  return create_in(pool, &complete);
}

wgc_heap *wgc_heap_create_beside(const wgc_heap *other, void *context) {
  wgc_config config = other->config;
  config.context = context;
  return create_in(other->space.pool, &config);
}

void wgc_heap_destroy(wgc_heap *heap) {
  GC_ASSERT(!heap->threads, "all threads detach before their heap is destroyed");
  while (heap->roots) wgc_remove_roots(heap, heap->roots->slots);
  gc_native_withdraw_all(&heap->records);
  gc_records_destroy(&heap->records);
  gc_unmoving_destroy(heap);
  gc_space_destroy(&heap->space);
  gc_vector_free(&heap->remembered.objects);
  gc_vector_free(&heap->remembered.cards);
  gc_vector_free(&heap->pins);
  gc_vector_free(&heap->children);
  gc_vector_free(&heap->guesses);
  gc_vector_free(&heap->foreign_slots);
  gc_vector_free(&heap->foreign_words);
  gc_crew_destroy(&heap->crew);
  pthread_cond_destroy(&heap->all_stopped);
  pthread_mutex_destroy(&heap->lock);
  gc_pool_trim(heap->space.pool, heap->policy.headroom, 0);
  gc_pool_remove_heap(heap->space.pool);
  free(heap);
}

size_t wgc_heap_limit(const wgc_heap *heap) { return heap->config.max_bytes; }

void wgc_set_limit(wgc_heap *heap, size_t max_bytes) {
  pthread_mutex_lock(&heap->lock);
  heap->config.max_bytes = limit_within(heap->space.pool, max_bytes);
  pthread_mutex_unlock(&heap->lock);
}

size_t wgc_shared_bytes(const wgc_heap *heap) { return gc_pool_used_bytes(heap->space.pool); }

wgc_heap *wgc_heap_of(const wgc_mutator *mutator) {
  return mutator->thread ? mutator->thread->heap : NULL;
}

void gc_heap_adopt_remembered(wgc_heap *heap, Thread *thread) {
  gc_vector_take_all(&heap->remembered.objects, &thread->remembered.objects);
  gc_vector_take_all(&heap->remembered.cards, &thread->remembered.cards);
}

wgc_stats wgc_heap_stats(wgc_heap *heap) {
  pthread_mutex_lock(&heap->lock);
  wgc_stats stats = heap->stats;
  stats.heap_bytes = gc_space_used_bytes(&heap->space);
  const Records *records = gc_lock_records(heap);
  stats.pinning_parents = records->parent_count;
  stats.native_bytes = records->native_bytes;
  gc_unlock_records(heap);
  for (Thread *thread = heap->threads; thread; thread = thread->next) {
    stats.allocated_bytes += __atomic_load_n(&thread->allocated_bytes, __ATOMIC_RELAXED);
  }
  pthread_mutex_unlock(&heap->lock);
  return stats;
}

uint64_t wgc_allocated_bytes(wgc_mutator *mutator) {
  wgc_publish_allocation(mutator);
  return wgc_heap_stats(mutator->thread->heap).allocated_bytes;
}
