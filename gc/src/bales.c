// A bale's blocks have the format of young ones, and are listed through `next`, newest first.
// `first` is one more than the index of the newest.
#include "bales.h"

static void add_to_bale(const wgc_heap *heap, wgc_bale *bale, uint32_t index) {
  Block *block = &heap->space.blocks[index];
  block->next = bale->first - 1;
  bale->first = index + 1;
  bale->bytes += gc_block_count(block) * BLOCK_SIZE;
  gc_pool_set_owner(heap->space.pool, index, (uintptr_t)bale | WGC_BALE_BIT);
}

static uint32_t pop_block(const wgc_heap *heap, wgc_bale *bale) {
  uint32_t index = bale->first - 1;
  bale->first = heap->space.blocks[index].next + 1;
  return index;
}

static void close_block(wgc_bale *bale) {
  if (bale->cursor != bale->limit) *(wgc_word *)bale->cursor = HEADER_GAP;
}

void *wgc_bale_alloc_slow(const wgc_heap *heap, wgc_bale *bale, uint64_t header, size_t bytes) {
  Pool *pool = heap->space.pool;
  size_t limit = heap->config.max_bytes;
  bool is_large = bytes > WGC_MAX_SMALL_SIZE;
  size_t footprint = gc_footprint(&heap->config.kinds[header >> 32], bytes);
  uint32_t index = is_large ? gc_pool_take_run(pool, footprint, limit)
                            : gc_pool_take_small(pool, limit, ALL_COLOURS);
  if (index == NO_BLOCK) return NULL;
  add_to_bale(heap, bale, index);
  char *object = gc_block_start(&heap->space, index);
  if (!is_large) {
    close_block(bale);
    bale->cursor = object + bytes;
    bale->limit = object + BLOCK_SIZE;
  }
  *(wgc_word *)object = header;
  return object;
}

void *wgc_bale_add_block(const wgc_heap *heap, wgc_bale *bale) {
  uint32_t index = gc_pool_take_small(heap->space.pool, heap->config.max_bytes, ALL_COLOURS);
  if (index == NO_BLOCK) return NULL;
  char *start = memset(gc_block_start(&heap->space, index), 0, BLOCK_SIZE);
  add_to_bale(heap, bale, index);
  return start;
}

void wgc_bale_take(wgc_mutator *mutator, wgc_bale *bale, void *object) {
  wgc_heap *heap = mutator->thread->heap;
  uint32_t index = gc_offset_of(&heap->space, object) / BLOCK_SIZE;
  GC_ASSERT(heap->space.blocks[index].state == BLOCK_LARGE, "only a large object is taken");
  GC_ASSERT(!(gc_header(object)->collector & HEADER_UNMOVING), "only a movable kind is taken");
  GC_ASSERT(!(gc_header(object)->collector & HEADER_HAS_RECORD), "its entries would be lost");
  pthread_mutex_lock(&heap->lock);
  gc_space_give_away(&heap->space, index);
  heap->has_lost_objects = true;
  pthread_mutex_unlock(&heap->lock);
  gc_header(object)->barrier = WGC_BARRIER_NONE;
  gc_header(object)->collector = 0;
  add_to_bale(heap, bale, index);
}

void wgc_bale_free(const wgc_heap *heap, wgc_bale *bale) {
  while (bale->first) {
    uint32_t index = pop_block(heap, bale);
    size_t bytes = gc_block_count(&heap->space.blocks[index]) * BLOCK_SIZE;
    if (heap->config.poison) memset(gc_block_start(&heap->space, index), WGC_POISON_BYTE, bytes);
    gc_pool_free(heap->space.pool, index);
  }
  *bale = (wgc_bale){0};
}

void wgc_bale_adopt(wgc_mutator *mutator, wgc_bale *bale) {
  wgc_heap *heap = mutator->thread->heap;
  close_block(bale);
  pthread_mutex_lock(&heap->lock);
  while (bale->first) {
    Block *block = &heap->space.blocks[gc_space_add(&heap->space, pop_block(heap, bale))];
    if (block->state == BLOCK_SMALL) block->young_end = BLOCK_SIZE;
  }
  heap->policy.young_bytes += bale->bytes;
  heap->stats.allocated_bytes += bale->bytes;
  pthread_mutex_unlock(&heap->lock);
  *bale = (wgc_bale){0};
}

wgc_map wgc_map_of(const wgc_heap *heap) {
  return (wgc_map){heap->space.base, heap->space.size, heap->space.owners};
}

static void keep_owned(const Space *space, Vector *addresses) {
  size_t kept = 0;
  for (size_t i = 0; i < addresses->count; i++) {
    char *address = addresses->items[i];
    if (gc_space_owns(space, gc_offset_of(space, address))) addresses->items[kept++] = address;
  }
  addresses->count = kept;
}

void gc_bales_forget_taken(wgc_heap *heap) {
  if (!heap->has_lost_objects) return;
  heap->has_lost_objects = false;
  keep_owned(&heap->space, &heap->remembered.objects);
  keep_owned(&heap->space, &heap->remembered.cards);
  keep_owned(&heap->space, &heap->records.recent);
}

void gc_bales_report(wgc_heap *heap, bool is_major) {
  wgc_foreign found = {.slots = (char ***)heap->foreign_slots.items,
                       .slot_count = heap->foreign_slots.count,
                       .words = heap->foreign_words.items,
                       .word_count = heap->foreign_words.count,
                       .is_major = is_major};
  if (heap->config.report_foreign) heap->config.report_foreign(heap->config.context, &found);
  gc_vector_clear(&heap->foreign_slots);
  gc_vector_clear(&heap->foreign_words);
}
