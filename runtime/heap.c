#include "heap.h"
#include "actors/finalizers.h"
#include "actors/home.h"
#include "actors/housekeeping.h"
#include "panic.h"
#include "process.h"
#include "services.h"
#include <stdio.h>
#include <stdlib.h>

_Static_assert((int)WY_HEADER_SIZE == WGC_HEADER_SIZE &&
                   (int)WY_MIN_OBJECT_SIZE == WGC_MIN_OBJECT_SIZE &&
                   (int)WY_BUFFER_DATA == WGC_BUFFER_DATA,
               "the compiler's layouts are the collector's");
_Static_assert(offsetof(wgc_header, barrier) == offsetof(wgc_header, client_flag) + 1 &&
                   WGC_BARRIER_NONE == 0,
               "wy_claim tests both bytes against zero at once");
_Static_assert(offsetof(wy_thread, mutator) == 0, "request_poll finds a thread by its mutator");

void wy_heap_report_full(size_t bytes) {
  size_t limit = wy_process.heap_limit;
  bool is_large = limit >= 10 << 20;
  char message[160];
  snprintf(message, sizeof message,
           "out of memory: %zu more bytes do not fit in a heap of %zu%c; WITHY_HEAP_MAX sets the "
           "limit",
           bytes, limit >> (is_large ? 20 : 10), is_large ? 'M' : 'K');
  wy_panic_at_once(message);
}

wy_ref wy_new_slow(uint64_t header, size_t size) {
  return wgc_alloc(&wy_self.mutator, header, size);
}

static void out_of_memory(void *context, size_t bytes) {
  (void)context;
  wy_heap_report_full(bytes);
}

// Code that forks and does not allocate comes to a safepoint through wy_fork.
static void request_poll(void *context, wgc_mutator *mutator) {
  (void)context;
  __atomic_store_n(&((wy_thread *)mutator)->fork_wanted, true, __ATOMIC_SEQ_CST);
}

bool wy_heap_create(void) {
  const wy_program *program = wy_process.program;
  const wy_settings *settings = &wy_process.settings;
  wgc_kind *kinds = calloc(program->kind_count, sizeof *kinds);
  if (!kinds) return false;
  for (uint32_t i = 0; i < program->kind_count; i++) {
    const wy_kind *kind = &program->kinds[i];
    kinds[i] = (wgc_kind){.name = kind->name,
                          .size = kind->size,
                          .references = kind->cells + kind->buffers + kind->objects,
                          .is_buffer = kind->is_buffer};
  }
  wy_process.heap = wgc_heap_create(&(wgc_config){.kinds = kinds,
                                                  .kind_count = program->kind_count,
                                                  .max_bytes = settings->heap_max,
                                                  .collector_threads = settings->collector_threads,
                                                  .stress_bytes = settings->stress_bytes,
                                                  .seed = settings->seed,
                                                  .verify = settings->verify,
                                                  .poison = settings->poison,
                                                  .out_of_memory = out_of_memory,
                                                  .request_poll = request_poll,
                                                  .report_foreign = wy_home_report_foreign,
                                                  .finalizers_due = wy_finalizers_announce});
  free(kinds);
  if (!wy_process.heap) return false;
  wy_process.map = wgc_map_of(wy_process.heap);
  wy_process.heap_limit = wgc_heap_limit(wy_process.heap);
  if (program->root_count > 0) wgc_add_roots(wy_process.heap, program->roots, program->root_count);
  return true;
}

int64_t wy_identity(wy_ref object) {
  wgc_heap *heap = wgc_heap_of(&wy_self.mutator);
  return (int64_t)wgc_identity(heap ? heap : wy_process.heap, object);
}

// Only `main` speaks for the program: a round for each actor that asks would take quadratic time.
void wy_collect(void) {
  wy_actor_heap();
  wgc_collect(&wy_self.mutator, WGC_MAJOR);
  if (wy_now.actor == wy_process.main) wy_housekeeping_start_round();
}

int64_t wy_allocated_bytes(void) {
  uint64_t now = wy_self.mutator.thread ? wgc_allocated_bytes(&wy_self.mutator) : 0;
  return (int64_t)(wy_now.actor->allocated_before + now);
}

int64_t wy_live_bytes(void) { return (int64_t)wgc_heap_stats(wy_actor_heap()).live_bytes; }
