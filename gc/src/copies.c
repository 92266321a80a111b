#include "copies.h"

void gc_copies_begin(Copies *copies) {
  *copies = (Copies){.holes.block = NO_BLOCK, .overflow.block = NO_BLOCK};
}

static void close_hole(Destination *destination, Space *space) {
  size_t bytes = gc_span_bytes(&(Span){destination->start, destination->hole.cursor});
  if (bytes > 0) gc_mark_lines(space, gc_offset_of(space, destination->start), bytes);
  destination->start = destination->hole.cursor;
}

void gc_copies_end(Copies *copies, Space *space) {
  close_hole(&copies->holes, space);
  close_hole(&copies->overflow, space);
}

static uint32_t take_block(wgc_heap *heap, bool may_have_objects) {
  Space *space = &heap->space;
  uint32_t index = NO_BLOCK;
  pthread_mutex_lock(&heap->crew.lock);
  if (may_have_objects) {
    index = gc_space_take_recycled(space, &space->cramped);
    if (index == NO_BLOCK) index = gc_space_take_roomy(space, ALL_COLOURS);
  }
  if (index == NO_BLOCK) index = gc_space_take_free(space, gc_evacuation_limit(heap), ALL_COLOURS);
  pthread_mutex_unlock(&heap->crew.lock);
  return index;
}

static bool open_next_hole(Copies *copies, Destination *destination, wgc_heap *heap) {
  Space *space = &heap->space;
  Span *hole = &destination->hole;
  close_hole(destination, space);
  while (destination->block == NO_BLOCK || !gc_space_next_hole(space, destination->block, hole)) {
    uint32_t index = take_block(heap, destination == &copies->holes);
    if (index == NO_BLOCK) return false;
    destination->block = index;
    destination->start = hole->cursor = hole->end = gc_block_start(space, index);
  }
  destination->start = hole->cursor;
  return true;
}

char *gc_copies_allocate_slow(Copies *copies, wgc_heap *heap, size_t size) {
  Destination *destination = size > LINE_SIZE ? &copies->overflow : &copies->holes;
  if (gc_span_bytes(&destination->hole) < size) {
    copies->is_out_of_room = copies->is_out_of_room || !open_next_hole(copies, destination, heap);
    if (copies->is_out_of_room) return NULL;
  }
  return gc_span_bump(&destination->hole, size);
}
