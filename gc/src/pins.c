#include "pins.h"
#include <string.h>

enum { MARK_BYTES_PER_LINE = LINE_SIZE / WGC_ALIGNMENT / 8 };

static size_t end_of_hole(const uint8_t *lines, size_t position) {
  size_t line = position / LINE_SIZE;
  while (line < LINES_PER_BLOCK && !lines[line]) line++;
  return line * LINE_SIZE;
}

static size_t checked_size_of(const wgc_heap *heap, const char *object) {
  GC_ASSERT(wgc_kind_of(object) < heap->config.kind_count, "a young object's header is intact");
  size_t size = gc_size_of(heap, object);
  GC_ASSERT(size >= WGC_MIN_OBJECT_SIZE, "a young buffer's size is intact");
  return size;
}

void gc_index_young_objects(wgc_heap *heap, size_t offset) {
  Space *space = &heap->space;
  uint32_t index = offset / BLOCK_SIZE;
  Block *block = &space->blocks[index];
  const uint8_t *lines = &space->lines[(size_t)index * LINES_PER_BLOCK];
  const char *start = gc_block_start(space, index);
  size_t end = gc_min(block->young_end, offset % BLOCK_SIZE + 1);
  size_t position = block->indexed_end;
  while (position < end) {
    if (lines[position / LINE_SIZE]) {
      position += LINE_SIZE;
    } else if (*(const wgc_word *)(start + position) == HEADER_GAP) {
      position = end_of_hole(lines, position);
    } else {
      gc_set_mark(space, gc_block_offset(index) + position);
      position += checked_size_of(heap, start + position);
    }
  }
  block->indexed_end = position;
}

// Old objects start only in marked lines, and young ones only in the others.
void gc_unindex_young_objects(Space *space) {
  uint8_t *marks = (uint8_t *)space->marks;
  for (uint32_t index = space->taken; index != NO_BLOCK; index = space->blocks[index].next) {
    Block *block = &space->blocks[index];
    size_t first = (size_t)index * LINES_PER_BLOCK;
    size_t end = first + gc_round_up(block->indexed_end, LINE_SIZE) / LINE_SIZE;
    for (size_t line = first; line < end; line++) {
      if (!space->lines[line]) memset(marks + line * MARK_BYTES_PER_LINE, 0, MARK_BYTES_PER_LINE);
    }
    block->indexed_end = 0;
  }
}

// The nearest object that starts at or before `offset` in its block or run, or null.
static char *nearest_object(wgc_heap *heap, size_t offset) {
  Space *space = &heap->space;
  uint32_t index = offset / BLOCK_SIZE;
  const Block *block = &space->blocks[index];
  if (block->state != BLOCK_SMALL) return gc_large_object_at(space, offset);
  if (!GC_ENABLED(MECHANISM_START_MAP)) return space->base + offset;
  if (block->indexed_end < block->young_end) gc_index_young_objects(heap, offset);
  size_t start = gc_space_previous_mark(space, offset, gc_block_offset(index));
  return start == NO_OFFSET ? NULL : space->base + start;
}

static char *object_holding(wgc_heap *heap, const char *address) {
  char *object = nearest_object(heap, gc_offset_of(&heap->space, address));
  if (!object || object == address) return object;
  if (!GC_ENABLED(MECHANISM_INTERIOR_POINTERS)) return NULL;
  return address < object + gc_size_of(heap, object) ? object : NULL;
}

void gc_pins_find(wgc_heap *heap) {
  Space *space = &heap->space;
  Vector *pins = &heap->pins;
  if (!GC_ENABLED(MECHANISM_PINNING)) return;
  size_t extent = gc_block_offset(__atomic_load_n(&space->pool->high_water, __ATOMIC_RELAXED));
  for (Thread *thread = heap->threads; thread; thread = thread->next) {
    if (!thread->is_running && !GC_ENABLED(MECHANISM_PARKED_STACKS)) continue;
    gc_stack_find_words(&thread->stack, space->base, extent, pins);
  }
  size_t confirmed = 0;
  for (size_t i = 0; i < pins->count; i++) {
    if (!gc_space_owns(space, gc_offset_of(space, pins->items[i]))) {
      gc_vector_push(&heap->foreign_words, pins->items[i]);
      continue;
    }
    char *object = object_holding(heap, pins->items[i]);
    if (object) pins->items[confirmed++] = object;
  }
  pins->count = confirmed;
  gc_unindex_young_objects(space);
}

void gc_pins_remember(wgc_heap *heap) {
  for (size_t i = 0; i < heap->pins.count && GC_ENABLED(MECHANISM_REMEMBER_PINNED); i++) {
    char *object = heap->pins.items[i];
    if (gc_header(object)->barrier != WGC_BARRIER_REMEMBER) continue;
    gc_header(object)->barrier = WGC_BARRIER_NONE;
    gc_vector_push(&heap->remembered.objects, object);
  }
  gc_vector_clear(&heap->pins);
}
