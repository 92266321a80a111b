// verify.h: checks every object, root and record, and aborts with a description of the first fault.
#ifndef WGC_VERIFY_H
#define WGC_VERIFY_H
#include "heap.h"

// The threads are stopped and their blocks retired. `moment` goes into the message.
void gc_verify(wgc_heap *heap, const char *moment);

#endif
