// owners.h: what a collection does with the records of the owners that it reaches, and of the rest.
// The leader makes these calls while no other thread traces, and with every moved owner rekeyed.
#ifndef WGC_OWNERS_H
#define WGC_OWNERS_H
#include "heap.h"

// Before tracing. Appends to `reached` the marked owners whose values may be young, and to `slots`
// the values of the finalizers that are due and the children of marked pinning parents.
void gc_owners_begin(wgc_heap *heap, bool is_major, Vector *reached, Vector *slots);

// Appends the addresses of the unmarked values that a marked owner keeps alive.
void gc_owners_list_slots(wgc_heap *heap, const char *owner, Vector *slots);

// Once all that is reachable has been marked. Updates or clears the weak references, queues the
// finalizers of dead owners, and appends the slots of their values, which are traced next.
void gc_owners_notice_deaths(wgc_heap *heap, Vector *slots);

// After all tracing. Drops the records of the owners that died.
void gc_owners_end(wgc_heap *heap, bool is_major);

#endif
