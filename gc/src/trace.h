// trace.h: marks or moves every unmarked object that the roots reach.
//
// Old objects keep their marks through a minor collection, so one tracer serves both sorts.
#ifndef WGC_TRACE_H
#define WGC_TRACE_H
#include "heap.h"

// Starts from the pins, the registered roots and the remembered set, which it empties.
// Adds what it reached to `outcome`. If `may_share`, workers and threads that have stopped help.
void gc_trace(wgc_heap *heap, bool may_share, Outcome *outcome);

#endif
