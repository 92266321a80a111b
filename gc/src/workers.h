// workers.h: the library's own threads, which join the crew of one heap of their pool at a time.
#ifndef WGC_WORKERS_H
#define WGC_WORKERS_H
#include "heap.h"

typedef struct Workers Workers;

// For a leader. Calls them to the heap's crew and sets `has_workers`, unless the configuration asks
// for none, enough threads stand by already, or another heap has them.
void gc_workers_hire(wgc_heap *heap);

// After the crew has been dismissed. Returns when no worker is in it, so fork() finds it unlocked.
void gc_workers_let_go(wgc_heap *heap);

// Takes null too.
void gc_workers_destroy(Workers *workers);

#endif
