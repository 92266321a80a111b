#include "unmoving.h"
#include <stdlib.h>

static char *first_cell(const Space *space, uint32_t index) {
  return gc_block_start(space, index) + UNMOVING_LEAD;
}

static size_t cell_count(const Block *block) { return CELL_ROOM / block->cell_size; }

static void push_cell(char **list, char *cell) {
  *(wgc_word *)cell = HEADER_GAP;
  *gc_cell_link(cell) = *list;
  *list = cell;
}

static void poison_data(const wgc_heap *heap, char *object, size_t size) {
  if (heap->config.poison)
    memset(wgc_unmoving_data(object), WGC_POISON_BYTE, size - WGC_HEADER_SIZE);
}

// ---- Allocating ----

static char **free_list(Thread *thread, size_t size) {
  if (!thread->free_cells) thread->free_cells = gc_calloc(SIZE_CLASSES, sizeof(char *));
  return &thread->free_cells[gc_size_class(size)];
}

// Returns its list of free cells.
static char *add_block(wgc_heap *heap, size_t size) {
  Space *space = &heap->space;
  uint32_t index = gc_pool_take_small(space->pool, heap->config.max_bytes, ALL_COLOURS);
  if (index == NO_BLOCK) return NULL;
  Block *block = &space->blocks[index];
  *block = (Block){.state = BLOCK_CELLS, .cell_size = size, .reciprocal = UINT32_MAX / size + 1};
  block->free_cell_count = cell_count(block);
  *(wgc_word *)gc_block_start(space, index) = size;
  char *list = NULL;
  for (size_t i = cell_count(block); i-- > 0;)
    push_cell(&list, first_cell(space, index) + i * size);
  gc_space_own(space, index);
  return list;
}

static char *allocate_cell(Thread *thread, size_t size) {
  wgc_heap *heap = thread->heap;
  if (!heap->spare_cells) heap->spare_cells = gc_calloc(SIZE_CLASSES, sizeof(Vector));
  char **list = free_list(thread, size);
  if (!*list) {
    Vector *spare = &heap->spare_cells[gc_size_class(size)];
    *list = spare->count > 0 ? gc_vector_pop(spare) : add_block(heap, size);
    if (!*list) return NULL;
    const Block *block = &heap->space.blocks[gc_offset_of(&heap->space, *list) / BLOCK_SIZE];
    heap->policy.young_bytes += block->free_cell_count * size;
  }
  return gc_unmoving_take_cell(thread, size);
}

static char *allocate_run(wgc_heap *heap, size_t size) {
  Space *space = &heap->space;
  uint32_t index = gc_pool_take_run(space->pool, UNMOVING_LEAD + size, heap->config.max_bytes);
  if (index == NO_BLOCK) return NULL;
  space->blocks[index].lead = UNMOVING_LEAD;
  *(wgc_word *)gc_block_start(space, index) = size;
  gc_space_own(space, index);
  heap->policy.young_bytes += gc_block_offset(space->blocks[index].run_length);
  return gc_block_start(space, index) + UNMOVING_LEAD;
}

char *gc_unmoving_allocate(Thread *thread, size_t size) {
  return size > LARGEST_CELL ? allocate_run(thread->heap, size) : allocate_cell(thread, size);
}

// ---- Finding ----

char *gc_unmoving_at(const Space *space, size_t offset) {
  const Block *block = &space->blocks[offset / BLOCK_SIZE];
  if (block->state == BLOCK_SMALL) return NULL;
  if (block->state == BLOCK_CELLS) {
    size_t cell = gc_cell_at(block, offset);
    return cell == NO_OFFSET || gc_is_gap(space->base + cell) ? NULL : space->base + cell;
  }
  char *object = gc_large_object_at(space, offset);
  size_t start = gc_offset_of(space, object);
  bool is_unmoving = start % BLOCK_SIZE == UNMOVING_LEAD;
  return is_unmoving && offset - start < gc_unmoving_size(object) ? object : NULL;
}

void *wgc_unmoving_at(const wgc_heap *heap, const void *address) {
  const Space *space = &heap->space;
  return gc_heap_holds(heap, address) ? gc_unmoving_at(space, gc_offset_of(space, address)) : NULL;
}

size_t wgc_unmoving_size(const void *object) { return gc_unmoving_size(object) - WGC_HEADER_SIZE; }

void gc_unmoving_each(const Space *space, void (*function)(void *, char *object), void *context) {
  for (size_t place = 0; place < space->owned.count; place++) {
    uint32_t index = gc_owned_block(space, place);
    const Block *block = &space->blocks[index];
    if (block->lead > 0) function(context, gc_block_start(space, index) + block->lead);
    if (block->state != BLOCK_CELLS) continue;
    for (size_t i = 0; i < cell_count(block); i++) {
      char *cell = first_cell(space, index) + i * block->cell_size;
      if (!gc_is_gap(cell)) function(context, cell);
    }
  }
}

// ---- Freeing ----

static void drop_records(wgc_heap *heap, const char *object) {
  Records *records = gc_lock_records(heap);
  Record *record;
  while ((record = gc_records_first(records, object))) gc_records_drop(records, record);
  gc_unlock_records(heap);
}

static void free_run(wgc_heap *heap, const char *object) {
  Space *space = &heap->space;
  uint32_t index = gc_offset_of(space, object) / BLOCK_SIZE;
  pthread_mutex_lock(&heap->lock);
  gc_space_unmark(space, index);
  gc_space_free(space, index);
  pthread_mutex_unlock(&heap->lock);
}

void wgc_free_unmoving(wgc_mutator *mutator, void *object) {
  wgc_heap *heap = mutator->thread->heap;
  GC_ASSERT(object && wgc_unmoving_at(heap, object) == object,
            "only an unmoving object is freed, and once");
  uint8_t bits = gc_header(object)->collector;
  if (bits & HEADER_HAS_RECORD) drop_records(heap, object);
  // The next collection will look at a recent owner, so that is left for a sweep to free.
  if (bits & HEADER_RECENT_RECORD) return;
  size_t size = gc_unmoving_size(object);
  poison_data(heap, object, size);
  if (size > LARGEST_CELL) {
    free_run(heap, object);
  } else {
    push_cell(free_list(mutator->thread, size), object);
  }
}

void gc_unmoving_forget_free_cells(wgc_heap *heap) {
  for (Thread *thread = heap->threads; thread; thread = thread->next) {
    if (thread->free_cells) memset(thread->free_cells, 0, SIZE_CLASSES * sizeof(char *));
  }
  for (size_t i = 0; heap->spare_cells && i < SIZE_CLASSES; i++) heap->spare_cells[i].count = 0;
}

void gc_unmoving_sweep(wgc_heap *heap, uint32_t index) {
  Space *space = &heap->space;
  Block *block = &space->blocks[index];
  size_t size = block->cell_size;
  if (gc_space_next_mark(space, gc_block_offset(index), gc_block_offset(index + 1)) == NO_OFFSET) {
    if (heap->config.poison) memset(gc_block_start(space, index), WGC_POISON_BYTE, BLOCK_SIZE);
    gc_space_free(space, index);
    return;
  }
  char *list = NULL;
  size_t free_count = 0;
  for (size_t i = cell_count(block); i-- > 0;) {
    char *cell = first_cell(space, index) + i * size;
    if (gc_is_marked(space, gc_offset_of(space, cell))) continue;
    poison_data(heap, cell, size);
    push_cell(&list, cell);
    free_count++;
  }
  block->free_cell_count = free_count;
  if (list) gc_vector_push(&heap->spare_cells[gc_size_class(size)], list);
}

void gc_unmoving_destroy(wgc_heap *heap) {
  for (size_t i = 0; heap->spare_cells && i < SIZE_CLASSES; i++)
    gc_vector_free(&heap->spare_cells[i]);
  free(heap->spare_cells);
}
