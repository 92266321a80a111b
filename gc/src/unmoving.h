// unmoving.h: the objects that wgc_alloc_unmoving makes.
//
// Lines would fragment for ever around objects that cannot be evacuated. So a small one is a cell
// in a block of cells of one size, and the free cells form lists. A large one has a run to itself.
// Only major collections sweep them. A cell that was freed and is used again may be born marked,
// which does no harm: it has no references, or else the heap makes no minor collections.
#ifndef WGC_UNMOVING_H
#define WGC_UNMOVING_H
#include "heap.h"

// There is a class for each size up to FINE_CELL_SIZE, and then for each count of cells in a block.
enum {
  CELL_GRANULE = 16,
  CELL_ROOM = BLOCK_SIZE - UNMOVING_LEAD,
  FINE_CELL_SIZE = 512,
  FINE_CLASSES = FINE_CELL_SIZE / CELL_GRANULE + 1,
  SIZE_CLASSES = FINE_CLASSES + CELL_ROOM / FINE_CELL_SIZE + 1,
  LARGEST_CELL = CELL_ROOM / 2 / CELL_GRANULE * CELL_GRANULE,
};

// The size of the object that gets `bytes` of data.
static inline size_t gc_unmoving_size_for(size_t bytes) {
  size_t size = gc_round_up(bytes + WGC_HEADER_SIZE, CELL_GRANULE);
  if (size <= FINE_CELL_SIZE || size > LARGEST_CELL) return size;
  return CELL_ROOM / (CELL_ROOM / size) / CELL_GRANULE * CELL_GRANULE;
}

static inline size_t gc_size_class(size_t size) {
  return size <= FINE_CELL_SIZE ? size / CELL_GRANULE : FINE_CLASSES + CELL_ROOM / size;
}

static inline Slot *gc_cell_link(char *cell) { return wgc_unmoving_data(cell); }

// From the thread's own lists. Returns null if there is none, or if the size is large.
static inline char *gc_unmoving_take_cell(Thread *thread, size_t size) {
  if (size > LARGEST_CELL || !thread->free_cells) return NULL;
  char **list = &thread->free_cells[gc_size_class(size)];
  char *cell = *list;
  if (cell) *list = *gc_cell_link(cell);
  return cell;
}

// Under the heap's lock. Returns null at the limit. The caller sets the header.
char *gc_unmoving_allocate(Thread *thread, size_t size);

// The cell, free or not, that holds `offset` in a block of cells; or NO_OFFSET.
static inline size_t gc_cell_at(const Block *block, size_t offset) {
  size_t position = offset % BLOCK_SIZE - UNMOVING_LEAD;
  if (position >= CELL_ROOM) return NO_OFFSET;
  size_t start = (position * block->reciprocal >> 32) * block->cell_size;
  return start + block->cell_size <= CELL_ROOM ? offset - position + start : NO_OFFSET;
}

// The unmoving object that holds `offset` in one of the space's blocks, or null.
char *gc_unmoving_at(const Space *space, size_t offset);

// Dead ones count until they are swept.
void gc_unmoving_each(const Space *space, void (*function)(void *, char *object), void *context);

// The sweep of a major collection calls the first, and then the second for each block of cells.
void gc_unmoving_forget_free_cells(wgc_heap *heap);
void gc_unmoving_sweep(wgc_heap *heap, uint32_t index);

void gc_unmoving_destroy(wgc_heap *heap);

#endif
