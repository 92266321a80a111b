// client.h: what a workload sees of a collector, so that one source builds on libwgc and on
// Boehm's.
//
// The layer that is chosen below supplies:
//   OBJECT_HEADER            the first member of every struct in the heap
//   Kind, FIXED, ARRAY       how to describe a struct, whose references come first, or an array
//   new_object, new_array    allocation; references start null, and other bytes are not set
//   stored, stored_element   the barriers
//   start_heap, read_pauses  for run_client
#ifndef BENCH_CLIENT_H
#define BENCH_CLIENT_H
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline, unused))

typedef struct {
  uint64_t count, longest_us, total_us;
} Pauses;

#ifdef ON_BOEHM
#include "on_boehm.h"
#else
#include "on_wgc.h"
#endif

// What an object counts for in the live data. Boehm's have no header but are rounded up to 16
// bytes, so none of them is bigger than this.
#define LIVE_SIZE(type) (sizeof(type) - HEADER_BYTES + 8)
#define LIVE_ARRAY_SIZE(length) (16 + 8 * (size_t)(length))

// For a workload that keeps nothing.
#define SMALLEST_LIMIT ((size_t)1 << 20)

INLINE uint64_t mix(uint64_t checksum, uint64_t value) { return checksum * 31 + value; }

// The figure from wait4 is never below the parent's own.
static unsigned long peak_kilobytes(void) {
  FILE *status = fopen("/proc/self/status", "r");
  if (!status) return 0;
  char line[256];
  unsigned long peak = 0;
  while (fgets(line, sizeof line, status)) {
    if (strncmp(line, "VmHWM:", 6) == 0) peak = strtoul(line + 6, NULL, 10);
  }
  fclose(status);
  return peak;
}

// Runs `work` under a limit of 2.5 times `live_bytes`. Prints its checksum, and on the standard
// error the figures that differ between collectors.
static int run_client(const Kind *kinds, size_t kind_count, size_t live_bytes,
                      uint64_t (*volatile work)(void)) {
  size_t limit = live_bytes / 2 * 5;
  if (limit < SMALLEST_LIMIT) limit = SMALLEST_LIMIT;
  start_heap(kinds, kind_count, limit, __builtin_frame_address(0));
  printf("checksum %" PRIu64 "\n", work());
  Pauses pauses = read_pauses();
  fprintf(stderr,
          "{\"limit_bytes\": %zu, \"peak_bytes\": %lu, \"pauses\": %" PRIu64
          ", \"longest_us\": %" PRIu64 ", \"total_us\": %" PRIu64 "}\n",
          limit, peak_kilobytes() * 1024, pauses.count, pauses.longest_us, pauses.total_us);
  return 0;
}

#endif
