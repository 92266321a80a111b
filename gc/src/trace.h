// trace.h: marks or moves every unmarked object that the roots reach.
//
// Old objects keep their marks through a minor collection, so one tracer serves both sorts.
#ifndef WGC_TRACE_H
#define WGC_TRACE_H
#include "heap.h"

// Starts from the pins, the registered roots and the remembered set, which it empties.
// Adds what it reached to `outcome`.
void gc_trace(wgc_heap *heap, Outcome *outcome);

// How many bytes may be in use while objects are being moved.
static inline size_t gc_evacuation_limit(const wgc_heap *heap) {
  return heap->config.max_bytes + heap->config.max_bytes / 8;
}

#endif
