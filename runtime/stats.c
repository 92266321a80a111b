#include "stats.h"
#include "process.h"
#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static FILE *report;
static _Atomic uint64_t copies_on_write, steals;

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

void wy_stats_write(void) {
  if (!report) return;
  if (wy_self.mutator.thread) wgc_publish_allocation(&wy_self.mutator);
  wgc_stats heap = wgc_heap_stats(wy_process.heap);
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
      {"pinning_parents", 0},
      {"max_pause_us", heap.max_pause_us},
      {"steals", steals},
      {"actors_spawned", 0},
      {"actors_collected", 0},
      {"foreign_counts_outstanding", 0},
  };
  for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
    fprintf(report, "%s\n  \"%s\": %" PRIu64, i ? "," : "{", entries[i].key, entries[i].value);
  }
  fputs("\n}\n", report);
  if (fflush(report) != 0) complain();
}
