// withy_profile.h: what the C of a build for the profiler uses.
#ifndef WITHY_PROFILE_H
#define WITHY_PROFILE_H
#include "withy_runtime.h"

// A line of the program's own source. Line 0 of the table stands for the runtime's own work.
typedef struct {
  const char *file, *text;
  uint32_t number;
} wy_line;

typedef struct {
  uint64_t samples, allocations, allocated_bytes, copies, copied_bytes;
} wy_line_costs;

// The line that this thread's calls and allocations are charged to. A signal handler reads it.
extern _Thread_local volatile uint32_t wy_profile_line;
// This thread's counts, by line, so that threads do not contend. Null until it first needs them.
extern _Thread_local wy_line_costs *wy_profile_costs;

// Goes before wy_main. The report is printed when the program ends.
void wy_profile_start(const wy_line *lines, uint32_t count);
WY_COLD wy_line_costs *wy_profile_add_thread(void);

WY_INLINE wy_line_costs *wy_profile_here(void) {
  wy_line_costs *costs = wy_profile_costs;
  if (WY_UNLIKELY(!costs)) costs = wy_profile_add_thread();
  return &costs[wy_profile_line];
}

// Only the owner writes a count, but the report may read it while the owner still runs.
WY_INLINE void wy_profile_add(uint64_t *count, uint64_t amount) {
  __atomic_store_n(count, __atomic_load_n(count, __ATOMIC_RELAXED) + amount, __ATOMIC_RELAXED);
}

WY_INLINE void wy_profile_allocation(uint64_t bytes) {
  wy_line_costs *costs = wy_profile_here();
  wy_profile_add(&costs->allocations, 1);
  wy_profile_add(&costs->allocated_bytes, bytes);
}

#endif
