// pins.h: conservative roots. Finds the objects that stack words point into.
#ifndef WGC_PINS_H
#define WGC_PINS_H
#include "heap.h"

// Fills `heap->pins`, perhaps with repeats. Runs before anything is marked or moved.
void gc_pins_find(wgc_heap *heap);

// Remembers the pinned objects, so that the client may store into them with no barrier, and
// empties `heap->pins`. Runs after tracing.
void gc_pins_remember(wgc_heap *heap);

// Allocation does not record where objects start. This walks a block's young objects, up to the one
// that holds `offset`, and lends each a mark bit, so that the bitmap is a map of all object starts.
void gc_index_young_objects(wgc_heap *heap, size_t offset);

// Takes all the lent bits back.
void gc_unindex_young_objects(Space *space);

#endif
