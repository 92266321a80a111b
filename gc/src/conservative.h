// conservative.h: tracing through the objects of WGC_CONSERVATIVE kinds.
#ifndef WGC_CONSERVATIVE_H
#define WGC_CONSERVATIVE_H
#include "tracer.h"

// Scans the tracer's `conservative` objects, and all such objects that they lead to. The movable
// objects that it meets are marked, and their slots left to visit. No other thread may be tracing.
void gc_conservative_drain(Tracer *tracer);

#endif
