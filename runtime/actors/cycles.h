// cycles.h: finds the idle actors, promises and regions that only one another keep alive.
// It stops nobody, and holds up an idle actor only while it reads that one's holdings.
#ifndef WITHY_RUNTIME_CYCLES_H
#define WITHY_RUNTIME_CYCLES_H
#include <stddef.h>

// One thread at a time. Returns how many nodes it found unreachable.
size_t wy_cycles_collect(void);

#endif
