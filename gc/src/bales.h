// bales.h: a collection's dealings with memory that belongs to no heap.
#ifndef WGC_BALES_H
#define WGC_BALES_H
#include "heap.h"

// Takes what has left the heap out of the remembered set.
void gc_bales_forget_taken(wgc_heap *heap);

// Tells the client of the heap's `foreign_slots` and `foreign_words`, and empties them.
void gc_bales_report(wgc_heap *heap, bool is_major);

#endif
