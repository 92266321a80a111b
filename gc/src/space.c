#include "space.h"
#include "platform.h"
#include <string.h>

enum { ROOMY_LINES = LINES_PER_BLOCK / 2, CRAMPED_LINES = LINES_PER_BLOCK / 16 };

#define SMALLEST_RESERVATION (8 * GC_MEGABYTE)

// ---- Bitmaps ----

static bool bit_is_set(const uint64_t *bits, size_t index) {
  return bits[index / 64] >> (index % 64) & 1;
}

static void set_bit(uint64_t *bits, size_t index) { bits[index / 64] |= 1ULL << (index % 64); }
static void clear_bit(uint64_t *bits, size_t index) { bits[index / 64] &= ~(1ULL << (index % 64)); }

// The first bit in [from, end) that equals `value`, or `end`.
static size_t find_bit(const uint64_t *bits, size_t from, size_t end, bool value) {
  while (from < end) {
    uint64_t word = value ? bits[from / 64] : ~bits[from / 64];
    word >>= from % 64;
    if (word) return gc_min(end, from + (size_t)__builtin_ctzll(word));
    from = (from / 64 + 1) * 64;
  }
  return end;
}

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

// ---- The reservation ----

static size_t block_count(const Space *space) { return space->size / BLOCK_SIZE; }
static size_t mark_bytes(size_t bytes) { return bytes / BYTES_PER_MARK_WORD * sizeof(uint64_t); }

// The table of blocks shares a mapping with their two bitmaps. Those come first, in small pages.
static size_t block_table_bytes(const Space *space) {
  return block_count(space) * sizeof(Block) + 2 * block_count(space) / 8;
}

static bool reserve(Space *space, size_t bytes) {
  *space = (Space){.size = bytes, .roomy = NO_BLOCK, .cramped = NO_BLOCK, .taken = NO_BLOCK};
  space->base = gc_memory_reserve(bytes);
  space->marks = gc_memory_reserve(mark_bytes(bytes));
  space->lines = gc_memory_reserve(bytes / LINE_SIZE);
  space->claims = gc_memory_reserve(block_count(space) * sizeof *space->claims);
  space->used = gc_memory_reserve(block_table_bytes(space));
  if (!space->base || !space->marks || !space->lines || !space->claims || !space->used) {
    gc_space_destroy(space);
    return false;
  }
  space->resident = space->used + block_count(space) / 64;
  space->blocks = (Block *)(space->resident + block_count(space) / 64);
  return true;
}

bool gc_space_create(Space *space, size_t bytes) {
  for (; bytes >= SMALLEST_RESERVATION; bytes /= 2) {
    if (reserve(space, gc_round_up(bytes, GC_HUGE_PAGE_SIZE))) return true;
  }
  return false;
}

void gc_space_destroy(Space *space) {
  gc_memory_unreserve(space->base, space->size);
  gc_memory_unreserve(space->marks, mark_bytes(space->size));
  gc_memory_unreserve(space->lines, space->size / LINE_SIZE);
  gc_memory_unreserve(space->claims, block_count(space) * sizeof *space->claims);
  gc_memory_unreserve(space->used, block_table_bytes(space));
}

// ---- Taking blocks ----

static void push_block(Space *space, uint32_t *list, uint32_t index) {
  space->blocks[index].next = *list;
  *list = index;
}

// Lowest first: the nursery lands on the same warm memory each time, and the top can be returned.
static uint32_t find_run(Space *space, size_t length) {
  uint32_t *hint = &space->search_from[gc_min(length, HINTED_RUN_LENGTHS) - 1];
  size_t start = *hint;
  for (;;) {
    start = find_bit(space->used, start, block_count(space), false);
    if (start + length > block_count(space)) return NO_BLOCK;
    size_t end = find_bit(space->used, start, start + length, true);
    if (end == start + length) break;
    start = end;
  }
  if (length <= HINTED_RUN_LENGTHS) *hint = start + length;
  return start;
}

static uint32_t claim_run(Space *space, size_t length, size_t limit) {
  if (space->used_blocks + length > limit / BLOCK_SIZE) return NO_BLOCK;
  uint32_t start = find_run(space, length);
  if (start == NO_BLOCK) return NO_BLOCK;
  for (size_t index = start; index < start + length; index++) {
    set_bit(space->used, index);
    space->resident_blocks += !bit_is_set(space->resident, index);
    set_bit(space->resident, index);
  }
  space->used_blocks += length;
  space->high_water = gc_max(space->high_water, start + length);
  return start;
}

uint32_t gc_space_take_free(Space *space, size_t limit) {
  uint32_t index = claim_run(space, 1, limit);
  if (index == NO_BLOCK) return NO_BLOCK;
  space->blocks[index] = (Block){.state = BLOCK_SMALL, .free_lines = LINES_PER_BLOCK};
  push_block(space, &space->taken, index);
  return index;
}

uint32_t gc_space_take_run(Space *space, size_t bytes, size_t limit) {
  size_t length = gc_round_up(bytes, BLOCK_SIZE) / BLOCK_SIZE;
  uint32_t start = claim_run(space, length, limit);
  if (start == NO_BLOCK) return NO_BLOCK;
  space->blocks[start] = (Block){.state = BLOCK_LARGE, .run_length = length};
  for (size_t index = start + 1; index < start + length; index++) {
    space->blocks[index] = (Block){.state = BLOCK_LARGE_TAIL, .run_start = start};
  }
  push_block(space, &space->taken, start);
  return start;
}

uint32_t gc_space_take_recycled(Space *space, uint32_t *list) {
  uint32_t index = *list;
  if (index == NO_BLOCK) return NO_BLOCK;
  *list = space->blocks[index].next;
  push_block(space, &space->taken, index);
  return index;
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

void gc_space_free(Space *space, uint32_t index) {
  const Block *block = &space->blocks[index];
  size_t length = block->state == BLOCK_LARGE ? block->run_length : 1;
  for (size_t freed = index; freed < index + length; freed++) {
    space->blocks[freed] = (Block){.state = BLOCK_FREE};
    clear_bit(space->used, freed);
  }
  space->used_blocks -= length;
}

void gc_space_rewind(Space *space) { memset(space->search_from, 0, sizeof space->search_from); }

void gc_space_recycle(Space *space, uint32_t index) {
  const uint8_t *lines = &space->lines[(size_t)index * LINES_PER_BLOCK];
  uint8_t marked = 0;
  for (size_t line = 0; line < LINES_PER_BLOCK; line++) marked += lines[line];
  uint8_t free_lines = LINES_PER_BLOCK - marked;
  space->blocks[index].free_lines = free_lines;
  if (free_lines >= ROOMY_LINES) {
    push_block(space, &space->roomy, index);
  } else if (free_lines >= CRAMPED_LINES) {
    push_block(space, &space->cramped, index);
  }
}

static void discard_blocks(Space *space, size_t start, size_t end) {
  size_t resident_before = space->resident_blocks;
  for (size_t index = start; index < end; index++) {
    space->resident_blocks -= bit_is_set(space->resident, index);
    clear_bit(space->resident, index);
  }
  if (space->resident_blocks == resident_before) return;
  size_t bytes = (end - start) * BLOCK_SIZE;
  gc_memory_discard(gc_block_start(space, start), bytes);
  gc_memory_discard(&space->marks[start * MARK_WORDS_PER_BLOCK], mark_bytes(bytes));
  gc_memory_discard(&space->lines[start * LINES_PER_BLOCK], bytes / LINE_SIZE);
}

void gc_space_trim(Space *space, size_t kept_bytes) {
  size_t to_keep = kept_bytes / BLOCK_SIZE;
  // The slack stops a heap whose needs wobble from returning pages that it soon faults in again.
  if (space->resident_blocks - space->used_blocks <= to_keep + to_keep / 4) return;
  size_t start = find_bit(space->used, 0, space->high_water, false);
  while (start < space->high_water) {
    size_t end = find_bit(space->used, start, space->high_water, true);
    size_t kept = gc_min(to_keep, end - start);
    to_keep -= kept;
    discard_blocks(space, start + kept, end);
    start = find_bit(space->used, end, space->high_water, false);
  }
}
