// native.h: memory outside the heap that holds references: conservative roots, the memory and the
// arenas of pinning parents, and the stacks of coroutines. The lock of the records guards the
// lists.
#ifndef WGC_NATIVE_H
#define WGC_NATIVE_H
#include "heap.h"

struct wgc_native {
  wgc_heap *heap;
  struct Parent *parent; // null for a root
  char *memory;
  size_t bytes;
  void (*release)(void *memory);
  Stack words;     // the part that is in use
  bool is_chunk;   // of an arena
  bool is_stack;   // a thread has switched to it
  bool is_running; // and is still there, so it is that thread's `stack` that counts
  wgc_native *next, **link;
};

// The value of a ROLE_PARENT record, which exists just while `memory` is not empty.
typedef struct Parent {
  Record *record;
  wgc_native *memory;
  wgc_native *chunk;                   // where the arena is allocating, or null
  size_t first_child, end_of_children; // during a collection: in the heap's `children`
  struct Parent *next, **link;
} Parent;

// Releases its memory. The caller frees the record.
void gc_parent_free(Records *records, Parent *parent);

void gc_native_withdraw_all(Records *records);

// The bytes of the parents' memory that each collection reads.
size_t gc_native_bytes_in_use(const Records *records);

// Ends the program unless `pointer` is in the stack that the thread last said it was on.
void gc_native_check_stack(const Thread *thread, const char *pointer);

#endif
