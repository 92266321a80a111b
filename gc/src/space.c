#include "space.h"
#include "bitmap.h"
#include "pool.h"

enum { ROOMY_LINES = LINES_PER_BLOCK / 2, CRAMPED_LINES = LINES_PER_BLOCK / 16 };

size_t gc_space_next_mark(const Space *space, size_t from, size_t end) {
  size_t offset =
      find_bit(space->marks, from / WGC_ALIGNMENT, end / WGC_ALIGNMENT, true) * WGC_ALIGNMENT;
  return offset < end ? offset : NO_OFFSET;
}

// `floor` is the start of a block.
size_t gc_space_previous_mark(const Space *space, size_t from, size_t floor) {
  size_t index = from / BYTES_PER_MARK_WORD;
  uint64_t word = space->marks[index] & (gc_mark_bit(from) * 2 - 1);
  while (!word) {
    if (index == floor / BYTES_PER_MARK_WORD) return NO_OFFSET;
    word = space->marks[--index];
  }
  return index * BYTES_PER_MARK_WORD + (size_t)(63 - __builtin_clzll(word)) * WGC_ALIGNMENT;
}

// ---- Taking blocks ----

static void push_block(Space *space, uint32_t *list, uint32_t index) {
  space->blocks[index].next = *list;
  *list = index;
}

void gc_space_own(Space *space, uint32_t index) {
  gc_pool_set_owner(space->pool, index, space->owner);
  space->blocks[index].place = space->owned.count;
  gc_vector_push(&space->owned, gc_block_start(space, index));
  space->used_blocks += gc_block_count(&space->blocks[index]);
}

uint32_t gc_space_add(Space *space, uint32_t index) {
  if (index == NO_BLOCK) return NO_BLOCK;
  gc_space_own(space, index);
  push_block(space, &space->taken, index);
  return index;
}

uint32_t gc_space_take_free(Space *space, size_t limit, Colours colours) {
  return gc_space_add(space, gc_pool_take_small(space->pool, limit, colours));
}

uint32_t gc_space_take_run(Space *space, size_t bytes, size_t limit) {
  return gc_space_add(space, gc_pool_take_run(space->pool, bytes, limit));
}

uint32_t gc_space_take_recycled(Space *space, uint32_t *list) {
  uint32_t index = *list;
  if (index == NO_BLOCK) return NO_BLOCK;
  *list = space->blocks[index].next;
  push_block(space, &space->taken, index);
  return index;
}

uint32_t gc_space_take_roomy(Space *space, Colours colours) {
  for (unsigned colour = 0; colour < COLOUR_COUNT; colour++) {
    if (colours >> colour & 1 && space->roomy[colour] != NO_BLOCK)
      return gc_space_take_recycled(space, &space->roomy[colour]);
  }
  return NO_BLOCK;
}

void gc_space_forget_holes(Space *space) {
  for (unsigned colour = 0; colour < COLOUR_COUNT; colour++) space->roomy[colour] = NO_BLOCK;
  space->cramped = NO_BLOCK;
}

bool gc_space_next_hole(const Space *space, uint32_t index, Span *span) {
  char *start = gc_block_start(space, index);
  const uint8_t *lines = &space->lines[(size_t)index * LINES_PER_BLOCK];
  size_t first = (size_t)(span->end - start) / LINE_SIZE;
  while (first < LINES_PER_BLOCK && lines[first]) first++;
  if (first == LINES_PER_BLOCK) return false;
  const uint8_t *marked = NULL;
  if (space->blocks[index].free_lines < LINES_PER_BLOCK) {
    marked = memchr(lines + first, 1, LINES_PER_BLOCK - first);
  }
  span->cursor = start + first * LINE_SIZE;
  span->end = marked ? start + (marked - lines) * LINE_SIZE : start + BLOCK_SIZE;
  return true;
}

// ---- Giving blocks back ----

static void remove_block(Space *space, uint32_t index) {
  uint32_t place = space->blocks[index].place;
  char *last = gc_vector_pop(&space->owned);
  space->owned.items[place] = last;
  space->blocks[gc_offset_of(space, last) / BLOCK_SIZE].place = place;
  space->used_blocks -= gc_block_count(&space->blocks[index]);
}

void gc_space_free(Space *space, uint32_t index) {
  remove_block(space, index);
  gc_pool_free(space->pool, index);
}

void gc_space_give_away(Space *space, uint32_t index) {
  if (!gc_is_marked(space, gc_block_offset(index))) {
    uint32_t *link = &space->taken;
    while (*link != index) link = &space->blocks[*link].next;
    *link = space->blocks[index].next;
  }
  gc_space_unmark(space, index);
  remove_block(space, index);
}

void gc_space_unmark(Space *space, uint32_t index) {
  Block *block = &space->blocks[index];
  uint64_t *marks = &space->marks[(size_t)index * MARK_WORDS_PER_BLOCK];
  if (block->state == BLOCK_LARGE) marks[0] = 0;
  if (block->state == BLOCK_CELLS) memset(marks, 0, MARK_WORDS_PER_BLOCK * sizeof *marks);
  if (block->state != BLOCK_SMALL || block->live_bytes == 0) return;
  memset(marks, 0, MARK_WORDS_PER_BLOCK * sizeof *marks);
  memset(&space->lines[(size_t)index * LINES_PER_BLOCK], 0, LINES_PER_BLOCK);
  block->live_bytes = 0;
}

void gc_space_destroy(Space *space) {
  while (space->owned.count > 0) {
    uint32_t index = gc_owned_block(space, space->owned.count - 1);
    gc_space_unmark(space, index);
    gc_space_free(space, index);
  }
  gc_vector_free(&space->owned);
}

bool gc_space_recycle(Space *space, uint32_t index) {
  const uint8_t *lines = &space->lines[(size_t)index * LINES_PER_BLOCK];
  uint8_t marked = 0;
  for (size_t line = 0; line < LINES_PER_BLOCK; line++) marked += lines[line];
  uint8_t free_lines = LINES_PER_BLOCK - marked;
  space->blocks[index].free_lines = free_lines;
  if (free_lines >= ROOMY_LINES) {
    push_block(space, &space->roomy[gc_colour_of(index)], index);
  } else if (free_lines >= CRAMPED_LINES) {
    push_block(space, &space->cramped, index);
  }
  return free_lines >= ROOMY_LINES;
}
