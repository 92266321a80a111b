// on_wgc.h: the layer of client.h for libwgc, with its default settings but for the limit.
#ifndef BENCH_ON_WGC_H
#define BENCH_ON_WGC_H
#include <wgc.h>

#define OBJECT_HEADER wgc_header header;
enum { HEADER_BYTES = WGC_HEADER_SIZE };

typedef wgc_kind Kind;
#define FIXED(type, count)                                                                         \
  { .name = #type, .size = sizeof(type), .references = (count) }
#define ARRAY(has_references)                                                                      \
  { .name = "array", .size = 8, .references = (has_references), .is_buffer = true }

static wgc_mutator mutator;

INLINE void *new_object(const Kind *kinds, uint32_t kind) {
  char *object = wgc_alloc(&mutator, WGC_HEADER(kind), kinds[kind].size);
  memset(object + WGC_HEADER_SIZE, 0, kinds[kind].references * sizeof(void *));
  return object;
}

INLINE void *new_array(const Kind *kinds, uint32_t kind, size_t length) {
  char *array = wgc_alloc_buffer(&mutator, WGC_HEADER(kind), WGC_BUFFER_DATA + 8 * length);
  if (kinds[kind].references) memset(array + WGC_BUFFER_DATA, 0, 8 * length);
  return array;
}

INLINE void stored(void *object) { wgc_write_barrier(&mutator, object); }

INLINE void stored_element(void *array, size_t index) {
  wgc_element_barrier(&mutator, array, WGC_BUFFER_DATA + 8 * index);
}

static void start_heap(const Kind *kinds, size_t kind_count, size_t limit, void *stack_top) {
  wgc_config config = {.kinds = kinds, .kind_count = kind_count, .max_bytes = limit};
  wgc_heap *heap = wgc_heap_create(&config);
  if (!heap) abort();
  wgc_attach(heap, &mutator, stack_top);
}

static Pauses read_pauses(void) {
  wgc_stats stats = wgc_heap_stats(wgc_heap_of(&mutator));
  return (Pauses){stats.minor_collections + stats.major_collections, stats.max_pause_us,
                  stats.total_pause_us};
}

#endif
