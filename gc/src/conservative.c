#include "conservative.h"
#include "pins.h"
#include "unmoving.h"

enum { PREFETCH_DEPTH = 16 };

GC_NOINLINE static void follow_word_outside_cells(Tracer *tracer, const char *word) {
  wgc_heap *heap = tracer->heap;
  char *object = gc_unmoving_at(&heap->space, gc_offset_of(&heap->space, word));
  if (!object) object = gc_pins_guess_at(heap, word);
  if (object) gc_tracer_pin(tracer, object);
}

// Reads only side data about a cell, and lists it if it is unmarked. It may turn out to be free.
// A word into a bale was reported with the guesses.
WGC_INLINE void scan_words(Tracer *tracer, const Space *space, char *object, size_t size,
                           Vector *cells) {
  for (const Slot *word = wgc_unmoving_data(object); word < (const Slot *)(object + size); word++) {
    size_t offset = gc_offset_of(space, *word);
    if (offset >= space->size || !gc_space_owns(space, offset)) continue;
    const Block *block = &space->blocks[offset / BLOCK_SIZE];
    if (WGC_UNLIKELY(block->state != BLOCK_CELLS)) {
      follow_word_outside_cells(tracer, *word);
      continue;
    }
    size_t cell = gc_cell_at(block, offset);
    if (cell != NO_OFFSET && !gc_is_marked(space, cell)) gc_vector_push(cells, space->base + cell);
  }
}

// Each cell waits in a short queue while it is fetched.
static void visit_cells(Tracer *tracer, Vector *cells) {
  Space space = gc_space_tables(&tracer->heap->space);
  char *queue[PREFETCH_DEPTH];
  size_t head = 0, tail = 0;
  while (cells->count > 0 || head < tail) {
    if (cells->count > 0 && tail - head < PREFETCH_DEPTH) {
      char *cell = gc_vector_pop(cells);
      __builtin_prefetch(cell);
      queue[tail++ % PREFETCH_DEPTH] = cell;
      continue;
    }
    char *cell = queue[head++ % PREFETCH_DEPTH];
    size_t offset = gc_offset_of(&space, cell);
    if (gc_is_marked(&space, offset) || gc_is_gap(cell)) continue;
    size_t size = space.blocks[offset / BLOCK_SIZE].cell_size;
    if (gc_tracer_keep_unmoving(tracer, cell, size)) scan_words(tracer, &space, cell, size, cells);
  }
}

void gc_conservative_drain(Tracer *tracer) {
  Vector cells = {0};
  while (tracer->conservative.count > 0) {
    char *object = gc_vector_pop(&tracer->conservative);
    scan_words(tracer, &tracer->heap->space, object, gc_unmoving_size(object), &cells);
    visit_cells(tracer, &cells);
  }
  gc_vector_free(&cells);
}
