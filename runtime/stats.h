// stats.h: the report that WITHY_STATS asks for.
#ifndef WITHY_RUNTIME_STATS_H
#define WITHY_RUNTIME_STATS_H
#include "wgc.h"

// Creates the file, so that a bad path shows before the work is done. False after a report.
bool wy_stats_open(void);
void wy_stats_write(void);

void wy_stats_count_copy_on_write(void);
void wy_stats_count_steal(void);
void wy_stats_count_spawned_actor(void);
void wy_stats_count_collected_actor(void);
// For a heap that is about to be destroyed.
void wy_stats_add_heap(const wgc_stats *heap);

// Those that were packed, and neither unpacked nor discarded. WITHY_GC_VERIFY counts them too.
void wy_stats_count_parcels(int change);
uint64_t wy_stats_parcels(void);

// The actors that go from here on were not collected while the program ran.
void wy_stats_begin_teardown(void);
void wy_stats_set_outstanding(uint64_t counts);

#endif
