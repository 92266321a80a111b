// allocate.h: the slow path of allocation: finding holes, taking blocks, and deciding to collect.
#ifndef WGC_ALLOCATE_H
#define WGC_ALLOCATE_H
#include "heap.h"

// Takes the thread's blocks away, and leaves the young objects in them ready to be walked.
void gc_allocator_retire(Thread *thread);

// Lets the fast path go on from the hole's cursor.
void gc_allocator_expose_hole(Thread *thread);

#endif
