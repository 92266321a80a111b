// support.h: assertions, a vector of addresses, and the switches that witness tests turn off.
#ifndef WGC_SUPPORT_H
#define WGC_SUPPORT_H
#include "wgc.h"

#define GC_KILOBYTE ((size_t)1 << 10)
#define GC_MEGABYTE ((size_t)1 << 20)
#define GC_NOINLINE __attribute__((noinline))

WGC_COLD _Noreturn void gc_fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define GC_ASSERT(condition, rule)                                                                 \
  do {                                                                                             \
    if (WGC_UNLIKELY(!(condition))) gc_fatal("%s:%d: broken rule: %s", __FILE__, __LINE__, rule);  \
  } while (0)

// Memory for the collector's own bookkeeping. It cannot go on without, so failure is fatal.
void *gc_calloc(size_t count, size_t size);
void *gc_malloc(size_t size);
void *gc_realloc(void *memory, size_t size);

static inline size_t gc_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t gc_max(size_t a, size_t b) { return a > b ? a : b; }

// `unit` is a power of two.
static inline size_t gc_round_up(size_t value, size_t unit) {
  return (value + unit - 1) & ~(unit - 1);
}

// All zero is an empty vector.
typedef struct {
  char **items;
  size_t count, capacity;
} Vector;

WGC_COLD void gc_vector_grow(Vector *vector);
void gc_vector_free(Vector *vector);

// Empties the vector, and gives its storage back if a burst has made it big.
void gc_vector_clear(Vector *vector);

// Adds the items of `from`, in any order, and leaves that empty.
void gc_vector_take_all(Vector *vector, Vector *from);

static inline void gc_vector_push(Vector *vector, void *item) {
  if (WGC_UNLIKELY(vector->count == vector->capacity)) gc_vector_grow(vector);
  vector->items[vector->count++] = item;
}

static inline char *gc_vector_pop(Vector *vector) { return vector->items[--vector->count]; }

// The safety mechanisms. A build with WGC_WITNESS can switch off one at a time, so that a test can
// show what goes wrong without it. In any other build the switches cost nothing.
typedef enum {
  MECHANISM_NONE,
  MECHANISM_BARRIER,
  MECHANISM_CARDS,
  MECHANISM_PINNING,
  MECHANISM_INTERIOR_POINTERS,
  MECHANISM_HOLD_BEFORE_MOVING,
  MECHANISM_OLD_PARENTS,
  MECHANISM_COROUTINE_STACKS,
  MECHANISM_START_MAP,
  MECHANISM_REMEMBER_PINNED,
  MECHANISM_PARKED_STACKS,
  MECHANISM_FAKE_STACK,
  MECHANISM_STACK_PROBE,
  MECHANISM_FUNNEL,
  MECHANISM_RECORD_BIT,
  MECHANISM_REKEY,
  MECHANISM_TRACE_VALUES,
  MECHANISM_DROP_ENTRIES,
  MECHANISM_WAITING_ENTRIES,
  MECHANISM_SETTLE_WEAK,
  MECHANISM_TRACE_DUE,
  MECHANISM_COMPACT_AT_LIMIT,
} Mechanism;

#ifdef WGC_WITNESS
extern Mechanism gc_disabled_mechanism;
#define GC_ENABLED(mechanism) (gc_disabled_mechanism != (mechanism))
#elif defined(WGC_WITHOUT) // to count what a mechanism costs
#define GC_ENABLED(mechanism) ((mechanism) != WGC_WITHOUT)
#else
#define GC_ENABLED(mechanism) true
#endif

#endif
