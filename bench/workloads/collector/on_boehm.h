// on_boehm.h: the layer of client.h for Boehm's collector. It marks on one thread, starts with the
// whole limit as its heap, and needs no padding for pointers past an object's end.
// With INLINE_LISTS, small objects come from free lists that the client holds, with no call.
#ifndef BENCH_ON_BOEHM_H
#define BENCH_ON_BOEHM_H
#define GC_THREADS // as the library was built; this declares GC_set_markers_count
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <time.h>

#define OBJECT_HEADER
enum { HEADER_BYTES = 0 };

typedef struct {
  size_t size, references;
} Kind;
#define FIXED(type, count)                                                                         \
  { .size = sizeof(type), .references = (count) }
#define ARRAY(has_references)                                                                      \
  { .size = 8, .references = (has_references) }

static Pauses pauses_so_far;
static void *lists[2][GC_TINY_FREELISTS]; // by whether they have references, and by size

INLINE void *allocate(size_t bytes, bool has_references) {
#ifdef INLINE_LISTS
  size_t granules = (bytes + GC_GRANULE_BYTES - 1) / GC_GRANULE_BYTES;
  if (granules < GC_TINY_FREELISTS) {
    void **list = &lists[has_references][granules];
    if (__builtin_expect(!*list, 0)) {
      int kind = has_references ? GC_I_NORMAL : GC_I_PTRFREE;
      GC_generic_malloc_many(granules * GC_GRANULE_BYTES, kind, list);
    }
    void **object = *list;
    *list = *object;
    if (has_references) *object = NULL;
    return object;
  }
#endif
  return has_references ? GC_MALLOC(bytes) : GC_MALLOC_ATOMIC(bytes);
}

INLINE void *new_object(const Kind *kinds, uint32_t kind) {
  return allocate(kinds[kind].size, kinds[kind].references > 0);
}

INLINE void *new_array(const Kind *kinds, uint32_t kind, size_t length) {
  size_t *array = allocate(8 + 8 * length, kinds[kind].references > 0);
  array[0] = 8 + 8 * length;
  return array;
}

INLINE void stored(void *object) { (void)object; }

INLINE void stored_element(void *array, size_t index) { (void)array, (void)index; }

static void on_collection(GC_EventType event) {
  static uint64_t start_us;
  if (event != GC_EVENT_START && event != GC_EVENT_END) return;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  uint64_t now_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
  if (event == GC_EVENT_START) {
    start_us = now_us;
    // The links of pointer-free objects are not traced, so the collection takes those lists back.
    memset(lists[false], 0, sizeof lists[false]);
    return;
  }
  uint64_t pause_us = now_us - start_us;
  pauses_so_far.count++;
  pauses_so_far.total_us += pause_us;
  if (pause_us > pauses_so_far.longest_us) pauses_so_far.longest_us = pause_us;
}

static void *report_full_heap(size_t bytes) {
  fprintf(stderr, "out of memory: no room for %zu more bytes\n", bytes);
  abort();
}

static void start_heap(const Kind *kinds, size_t kind_count, size_t limit, void *stack_top) {
  (void)kinds, (void)kind_count, (void)stack_top;
  GC_set_all_interior_pointers(0);
  GC_set_markers_count(1);
  GC_INIT();
  GC_expand_hp(limit - GC_get_heap_size());
  GC_set_max_heap_size(limit);
  GC_set_max_retries(2);
  GC_set_oom_fn(report_full_heap);
  GC_set_on_collection_event(on_collection);
}

static Pauses read_pauses(void) { return pauses_so_far; }

#endif
