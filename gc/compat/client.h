// client.h: the one heap behind libgc.so.1, and its one thread.
#ifndef WGC_COMPAT_CLIENT_H
#define WGC_COMPAT_CLIENT_H
#include "boehm.h"
#include "wgc.h"

enum { KIND_NORMAL, KIND_ATOMIC, KIND_UNCOLLECTABLE, KIND_COUNT };

extern wgc_heap *client_heap;
extern wgc_mutator client_mutator;
extern bool client_has_finalizers_due;
extern _Thread_local bool client_owns_heap __attribute__((tls_model("initial-exec")));

WGC_COLD _Noreturn void client_fail(const char *reason);
WGC_COLD void client_start(void);

// Starts every call that touches the heap. GC_init is optional, as it is with Boehm's on Linux.
WGC_INLINE void client_enter(void) {
  if (WGC_UNLIKELY(!client_owns_heap)) client_start();
}

// Returns what the client's hook does.
WGC_COLD void *client_report_full_heap(size_t bytes);

// `data` must be what an allocation returned, and not freed.
void *client_object_of(const void *data);

// The hook `find_roots`.
void roots_visit(void *context, wgc_visitor *visitor);

#endif
