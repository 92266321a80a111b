// collect.h: the steps of one collection, in order, and the choice of blocks to empty.
#ifndef WGC_COLLECT_H
#define WGC_COLLECT_H
#include "heap.h"

// The caller leads, holds the heap's lock, and has stopped every other thread.
void gc_collect(wgc_heap *heap, wgc_collection collection);

#endif
