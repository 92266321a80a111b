// suspects.h: once the verifier has found a stale address, looks for where the client kept it.
//
// The collector knows nothing of undeclared memory. So this treats any word of any object as a
// native address, and reads what lies there. That is slow and may err, but the program is ending.
#ifndef WGC_SUSPECTS_H
#define WGC_SUSPECTS_H
#include "heap.h"

typedef struct {
  char *object;      // null if nothing was found
  size_t offset;     // of the word in it that is the address, or that leads to `place`
  const char *place; // in native memory; null if the object's own untraced bytes hold the address
} Suspect;

// `value` is a stale address, or poison that was read through one.
Suspect gc_find_suspect(const wgc_heap *heap, const Vector *objects, const char *value);

#endif
