// copies.h: one tracer's bump allocator for the objects that it moves.
#ifndef WGC_COPIES_H
#define WGC_COPIES_H
#include "heap.h"

typedef struct {
  uint32_t block;
  char *start; // of the copies whose lines are not marked yet
  Span hole;
} Destination;

typedef struct {
  Destination holes;    // fills the holes of old blocks first
  Destination overflow; // free blocks, for objects of over a line that miss the current hole
  bool is_out_of_room;
} Copies;

// How many bytes may be in use while objects are being moved.
static inline size_t gc_evacuation_limit(const wgc_heap *heap) {
  return heap->config.max_bytes + gc_policy_borrowable_bytes(&heap->config);
}

void gc_copies_begin(Copies *copies);

// Marks the lines of the last copies, and counts their bytes as live.
void gc_copies_end(Copies *copies, Space *space);

char *gc_copies_allocate_slow(Copies *copies, wgc_heap *heap, size_t size);

WGC_INLINE char *gc_span_bump(Span *span, size_t size) {
  char *start = span->cursor;
  span->cursor += size;
  return start;
}

// Returns null when the heap is too full.
WGC_INLINE char *gc_copies_allocate(Copies *copies, wgc_heap *heap, size_t size) {
  Span *hole = &copies->holes.hole;
  if (WGC_UNLIKELY(gc_span_bytes(hole) < size)) return gc_copies_allocate_slow(copies, heap, size);
  return gc_span_bump(hole, size);
}

#endif
