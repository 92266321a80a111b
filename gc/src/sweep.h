// sweep.h: after tracing, frees the blocks with no survivors and lists those with holes.
// It reads only side data, unless the heap poisons what it frees.
#ifndef WGC_SWEEP_H
#define WGC_SWEEP_H
#include "heap.h"

// Visits every block after a major collection, and only the taken ones after a minor one.
// Adds its sample of density to `outcome`.
void gc_sweep(wgc_heap *heap, Outcome *outcome);

#endif
