// roots.c: the client's calls for registered roots, handles and explicit pins.
#include "heap.h"
#include <stdlib.h>

enum { HANDLES_PER_RANGE = 64 };

static void link_range(wgc_heap *heap, RootRange *range, void *slots, size_t count) {
  *range = (RootRange){.next = heap->roots, .slots = slots, .count = count};
  heap->roots = range;
}

void wgc_add_roots(wgc_heap *heap, void *slots, size_t count) {
  RootRange *range = gc_malloc(sizeof *range);
  pthread_mutex_lock(&heap->lock);
  link_range(heap, range, slots, count);
  pthread_mutex_unlock(&heap->lock);
}

void wgc_remove_roots(wgc_heap *heap, void *slots) {
  pthread_mutex_lock(&heap->lock);
  RootRange **link = &heap->roots;
  while (*link && (*link)->slots != slots) link = &(*link)->next;
  RootRange *range = *link;
  GC_ASSERT(range, "only roots that were added are removed");
  *link = range->next;
  pthread_mutex_unlock(&heap->lock);
  free(range);
}

// ---- Handles ----
// A free handle is still a root. Its link is an address outside the heap, which does no harm there.

typedef struct {
  RootRange range; // first, so that freeing it frees the handles
  wgc_handle handles[HANDLES_PER_RANGE];
} HandleRange;

static void list_as_free(wgc_heap *heap, wgc_handle *handle) {
  handle->object = heap->free_handles;
  heap->free_handles = handle;
}

static void add_handles(wgc_heap *heap) {
  HandleRange *more = gc_malloc(sizeof *more);
  for (size_t i = HANDLES_PER_RANGE; i-- > 0;) list_as_free(heap, &more->handles[i]);
  link_range(heap, &more->range, more->handles, HANDLES_PER_RANGE);
}

wgc_handle *wgc_handle_create(wgc_heap *heap, void *object) {
  pthread_mutex_lock(&heap->lock);
  if (!heap->free_handles) add_handles(heap);
  wgc_handle *handle = heap->free_handles;
  heap->free_handles = handle->object;
  handle->object = object;
  pthread_mutex_unlock(&heap->lock);
  return handle;
}

void wgc_handle_destroy(wgc_heap *heap, wgc_handle *handle) {
  pthread_mutex_lock(&heap->lock);
  list_as_free(heap, handle);
  pthread_mutex_unlock(&heap->lock);
}

// ---- Pins ----
// A pinned object has an entry in a side table, whose value is a count.

void wgc_pin(wgc_heap *heap, void *object) {
  if (!gc_heap_holds(heap, object)) return;
  Records *records = gc_lock_records(heap);
  if (!records->pin_counts) records->pin_counts = gc_records_add_table(records, heap);
  Record *entry = gc_records_open(records, object, (Tag)records->pin_counts);
  entry->value = (char *)((uintptr_t)entry->value + 1);
  gc_unlock_records(heap);
}

void wgc_unpin(wgc_heap *heap, void *object) {
  if (!gc_heap_holds(heap, object)) return;
  Records *records = gc_lock_records(heap);
  const wgc_table *counts = records->pin_counts;
  Record *entry = counts ? gc_records_find(records, object, (Tag)counts) : NULL;
  GC_ASSERT(entry, "only a pinned object is unpinned");
  entry->value = (char *)((uintptr_t)entry->value - 1);
  if (!entry->value) gc_records_drop(records, entry);
  gc_unlock_records(heap);
}
