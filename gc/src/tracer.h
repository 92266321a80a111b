// tracer.h: one thread's part in tracing: visiting slots, and marking or moving what they point to.
#ifndef WGC_TRACER_H
#define WGC_TRACER_H
#include "copies.h"

typedef struct {
  // Its slots each lie in a root, or in an object that will not move again. Aligned, so that two
  // tracers share no cache line.
  _Alignas(GC_CACHE_LINE) Shift shift;
  wgc_heap *heap;
  bool has_company;          // other threads may be tracing
  bool skips_barriers;       // the policy's
  size_t locality;           // the bytes by which recent clusters passed the size at which they pay
  size_t lone_visits;        // of objects that could have started a cluster
  const char *fetched_block; // the last that was fetched whole
  Vector large_buffers;      // marked, and not yet scanned
  Vector conservative;       // marked objects of such kinds, which the leader has yet to scan
  Vector moved_owners;       // old addresses that records are still filed under
  Vector owners;             // marked, and the values of their records not yet listed
  Vector foreign_slots;      // that point into bales
  Copies copies;
  size_t small_bytes, large_bytes, large_traced_bytes, unmoving_bytes;
  uint64_t relocations, relocations_slow;
} Tracer;

// Marks an object where it is, unless it is marked already. No other thread may be tracing.
void gc_tracer_pin(Tracer *tracer, char *object);

// `object` is unmarked, and has `size` bytes. Says whether its words must be scanned.
WGC_INLINE bool gc_tracer_keep_unmoving(Tracer *tracer, char *object, size_t size) {
  wgc_heap *heap = tracer->heap;
  gc_set_mark(&heap->space, gc_offset_of(&heap->space, object));
  if (WGC_UNLIKELY(gc_header(object)->collector & HEADER_HAS_RECORD)) {
    gc_vector_push(&tracer->owners, object);
  }
  tracer->unmoving_bytes += size;
  return gc_kind_of(heap, object)->placement == WGC_CONSERVATIVE;
}

// These three list the slots that need a visit.
void gc_tracer_scan_slots(Tracer *tracer, Slot *slots, size_t count);
// Also makes the object's next store go through the barrier.
void gc_tracer_scan_remembered(Tracer *tracer, char *object);
// Scans the whole elements that overlap the bytes from `start` up to `end`.
void gc_tracer_scan_elements(Tracer *tracer, char *buffer, size_t start, size_t end);
// The same for a slice of a large buffer, with bounds that are aligned. It may visit some at once.
void gc_tracer_scan_slice(Tracer *tracer, char *buffer, size_t start, size_t end);

// Visits slots until the tracer has none, and shares them with the crew on the way.
void gc_tracer_drain(Tracer *tracer);

#endif
