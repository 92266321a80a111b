#include "sweep.h"
#include "unmoving.h"
#include <string.h>

static void poison_between_survivors(wgc_heap *heap, uint32_t index) {
  Space *space = &heap->space;
  size_t position = gc_block_offset(index);
  size_t end = position + BLOCK_SIZE;
  while (position < end) {
    size_t survivor = gc_min(gc_space_next_mark(space, position, end), end);
    memset(space->base + position, WGC_POISON_BYTE, survivor - position);
    position = survivor < end ? survivor + gc_size_of(heap, space->base + survivor) : end;
  }
}

static void sweep_small(wgc_heap *heap, uint32_t index, Outcome *outcome) {
  Block *block = &heap->space.blocks[index];
  if (heap->config.poison) poison_between_survivors(heap, index);
  if (block->live_bytes == 0) {
    gc_space_free(&heap->space, index);
    return;
  }
  bool is_fresh = block->free_lines == LINES_PER_BLOCK;
  if (is_fresh && block->young_end == 0) {
    outcome->copied_bytes += block->live_bytes;
  } else if (is_fresh && !block->evacuate) {
    outcome->sample_blocks++;
    outcome->sample_bytes += block->live_bytes;
  }
  block->young_end = 0;
  block->evacuate = false;
  if (gc_space_recycle(&heap->space, index))
    outcome->hole_bytes += (size_t)block->free_lines * LINE_SIZE;
}

static void sweep_large(wgc_heap *heap, uint32_t index) {
  Space *space = &heap->space;
  char *object = gc_large_object_at(space, gc_block_offset(index));
  if (!gc_is_unmarked_object(space, object)) return;
  if (heap->config.poison) memset(object, WGC_POISON_BYTE, gc_size_of(heap, object));
  gc_space_free(space, index);
}

static void sweep_block(wgc_heap *heap, uint32_t index, Outcome *outcome) {
  switch ((BlockState)heap->space.blocks[index].state) {
  case BLOCK_SMALL: sweep_small(heap, index, outcome); return;
  case BLOCK_CELLS: gc_unmoving_sweep(heap, index); return;
  case BLOCK_LARGE: sweep_large(heap, index); return;
  case BLOCK_LARGE_TAIL:
  case BLOCK_FREE: return;
  }
}

void gc_sweep(wgc_heap *heap, Outcome *outcome) {
  Space *space = &heap->space;
  if (outcome->is_major) {
    gc_unmoving_forget_free_cells(heap);
    // Backwards, since freeing a block puts the last in its place.
    for (size_t i = space->owned.count; i-- > 0;)
      sweep_block(heap, gc_owned_block(space, i), outcome);
    space->taken = NO_BLOCK;
  }
  while (space->taken != NO_BLOCK) {
    uint32_t index = space->taken;
    space->taken = space->blocks[index].next;
    sweep_block(heap, index, outcome);
  }
  outcome->used_bytes = gc_space_used_bytes(space);
}
