// pins.h: finds all the objects that must stay in place, before anything is marked or moved.
#ifndef WGC_PINS_H
#define WGC_PINS_H
#include "heap.h"

typedef struct {
  // In `heap->pins` those of stacks come first, then those of conservative roots, then wgc_pin's.
  size_t end_of_stacks, end_of_roots;
  size_t bytes_read; // to find those
} PinSurvey;

// Fills the heap's `pins`, `children` and `guesses`, perhaps with repeats.
PinSurvey gc_pins_find(wgc_heap *heap);

// Sets HEADER_HELD on the children and the guesses. Marking them would keep them in place too, but
// a parent that its own children refer to could then never die.
void gc_pins_hold(wgc_heap *heap);

// The one of the `guesses` that `address` points at or into, or null.
char *gc_pins_guess_at(const wgc_heap *heap, const char *address);

// Empties the three lists.
void gc_pins_forget(wgc_heap *heap);

// Remembers the pinned objects, so that the client may store into them with no barrier, and
// forgets the pins. Runs after tracing.
void gc_pins_remember(wgc_heap *heap);

// Allocation does not record where objects start. This walks a block's young objects, up to the one
// that holds `offset`, and lends each a mark bit, so that the bitmap is a map of all object starts.
void gc_index_young_objects(wgc_heap *heap, size_t offset);

// Takes all the lent bits back.
void gc_unindex_young_objects(Space *space);

#endif
