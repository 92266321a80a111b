#include "stats.h"
#include "process.h"
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static FILE *report;
static _Atomic uint64_t copies_on_write, steals, actors_spawned, actors_collected, parcels;
static atomic_bool is_tearing_down;
static uint64_t outstanding;

static pthread_mutex_t heaps_lock = PTHREAD_MUTEX_INITIALIZER;
static wgc_stats destroyed_heaps;

static void complain(void) {
  fprintf(stderr, "error: cannot write `%s`, which WITHY_STATS names: %s\n",
          wy_process.settings.stats_path, strerror(errno));
}

bool wy_stats_open(void) {
  if (!wy_process.settings.stats_path) return true;
  report = fopen(wy_process.settings.stats_path, "we");
  if (!report) complain();
  return report != NULL;
}

// Threads would contend for a counter, so nothing is counted unless it will be read.
static void count(_Atomic uint64_t *counter) {
  if (report) atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

void wy_stats_count_copy_on_write(void) { count(&copies_on_write); }

void wy_stats_count_steal(void) { count(&steals); }

void wy_stats_count_spawned_actor(void) { count(&actors_spawned); }

void wy_stats_count_collected_actor(void) {
  if (!atomic_load_explicit(&is_tearing_down, memory_order_relaxed)) count(&actors_collected);
}

void wy_stats_count_parcels(int change) {
  if (report || wy_process.settings.verify)
    atomic_fetch_add_explicit(&parcels, (uint64_t)change, memory_order_relaxed);
}

uint64_t wy_stats_parcels(void) { return parcels; }

void wy_stats_begin_teardown(void) { is_tearing_down = true; }

void wy_stats_set_outstanding(uint64_t counts) { outstanding = counts; }

void wy_stats_add_heap(const wgc_stats *heap) {
  if (!report) return;
  pthread_mutex_lock(&heaps_lock);
  wgc_stats *sum = &destroyed_heaps;
  sum->allocated_bytes += heap->allocated_bytes;
  sum->minor_collections += heap->minor_collections;
  sum->major_collections += heap->major_collections;
  sum->relocations += heap->relocations;
  sum->relocations_slow += heap->relocations_slow;
  sum->pinning_parents += heap->pinning_parents;
  if (heap->max_pause_us > sum->max_pause_us) sum->max_pause_us = heap->max_pause_us;
  pthread_mutex_unlock(&heaps_lock);
}

// After a panic, the heaps of the actors that are still alive are left out.
void wy_stats_write(void) {
  if (!report) return;
  if (wy_self.mutator.thread) wgc_publish_allocation(&wy_self.mutator);
  wgc_stats heap = wgc_heap_stats(wy_process.heap);
  wy_stats_add_heap(&heap);
  pthread_mutex_lock(&heaps_lock);
  heap = destroyed_heaps;
  pthread_mutex_unlock(&heaps_lock);
  const struct {
    const char *key;
    uint64_t value;
  } entries[] = {
      {"allocated_bytes", heap.allocated_bytes},
      {"copies_on_write", copies_on_write},
      {"minor_collections", heap.minor_collections},
      {"major_collections", heap.major_collections},
      {"relocations", heap.relocations},
      {"relocations_slow", heap.relocations_slow},
      {"pinning_parents", heap.pinning_parents},
      {"max_pause_us", heap.max_pause_us},
      {"steals", steals},
      {"actors_spawned", actors_spawned},
      {"actors_collected", actors_collected},
      {"foreign_counts_outstanding", outstanding},
  };
  for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
    fprintf(report, "%s\n  \"%s\": %" PRIu64, i ? "," : "{", entries[i].key, entries[i].value);
  }
  fputs("\n}\n", report);
  if (fflush(report) != 0) complain();
}
