// space.h: one reservation of address space, cut into blocks, and the side data that describes it.
//
// A block holds small objects, young and old alike, or is part of the run of one large object.
// The mark bitmap has a bit for each word. Marks are sticky: between collections the set bits are
// exactly the starts of the old objects, and the marked lines are exactly the lines that they
// touch. Young objects lie in holes, the runs of unmarked lines. A free block's side data is all
// zero.
#ifndef WGC_SPACE_H
#define WGC_SPACE_H
#include "support.h"
#include <string.h>

enum {
  BLOCK_SIZE = 16384,
  LINE_SIZE = 128,
  LINES_PER_BLOCK = BLOCK_SIZE / LINE_SIZE,
  BYTES_PER_MARK_WORD = 64 * WGC_ALIGNMENT,
  MARK_WORDS_PER_BLOCK = BLOCK_SIZE / BYTES_PER_MARK_WORD,
  HINTED_RUN_LENGTHS = 8,
};

#define NO_BLOCK UINT32_MAX
#define NO_OFFSET SIZE_MAX

typedef enum { BLOCK_FREE, BLOCK_SMALL, BLOCK_LARGE, BLOCK_LARGE_TAIL } BlockState;

typedef struct {
  uint32_t next; // in the one list that the block is on
  union {
    uint32_t live_bytes; // BLOCK_SMALL: in marked objects
    uint32_t run_length; // BLOCK_LARGE: in blocks
    uint32_t run_start;  // BLOCK_LARGE_TAIL
  };
  uint16_t young_end;   // the holes below this offset hold young objects
  uint16_t indexed_end; // young objects below this offset are lent a bit in the mark bitmap
  uint8_t state;        // a BlockState
  uint8_t free_lines;   // as of the last sweep
  bool evacuate;        // during a collection: move what is not marked yet
} Block;

typedef struct {
  char *base;
  size_t size;
  uint64_t *marks;
  uint8_t *lines;
  Block *blocks;
  uint64_t *claims;          // each block's last claimant; see crew.h
  uint64_t *used, *resident; // a bit for each block
  size_t used_blocks, resident_blocks;
  uint32_t high_water; // no block from here on has ever been used

  // No free run of i + 1 blocks starts below search_from[i].
  uint32_t search_from[HINTED_RUN_LENGTHS];

  uint32_t roomy;   // list: old blocks with enough free lines to be worth a mutator's time
  uint32_t cramped; // list: old blocks with a few, which are left for survivors
  uint32_t taken;   // list: what was handed out since the last sweep
} Space;

// Addresses from `cursor` up to `end`.
typedef struct {
  char *cursor, *end;
} Span;

static inline size_t gc_span_bytes(const Span *span) {
  return (uintptr_t)span->end - (uintptr_t)span->cursor;
}

// May reserve less than `bytes` if the system is short. Returns false if it gives next to nothing.
bool gc_space_create(Space *space, size_t bytes);
void gc_space_destroy(Space *space);

// These put what they return on the `taken` list. They return NO_BLOCK if there is none, or if more
// than `limit` bytes would then be in use.
uint32_t gc_space_take_free(Space *space, size_t limit);
uint32_t gc_space_take_run(Space *space, size_t bytes, size_t limit);
uint32_t gc_space_take_recycled(Space *space, uint32_t *list);

// Frees a small block with no marks, or a whole run. Call gc_space_rewind after a batch of these.
void gc_space_free(Space *space, uint32_t index);
void gc_space_rewind(Space *space);

// Counts the free lines of a small block that has live objects, and lists it for reuse.
void gc_space_recycle(Space *space, uint32_t index);

// Returns free memory to the system, all but the lowest `kept_bytes`.
void gc_space_trim(Space *space, size_t kept_bytes);

// Moves `span` to the block's first hole at or after `span->end`. False if there is none.
bool gc_space_next_hole(const Space *space, uint32_t index, Span *span);

// The first mark in [from, end), and the last in [floor, from]; or NO_OFFSET.
size_t gc_space_next_mark(const Space *space, size_t from, size_t end);
size_t gc_space_previous_mark(const Space *space, size_t from, size_t floor);

// A copy of the fields that never change. Another tracer may be taking blocks meanwhile, and the
// C compiler can keep a local copy in registers across stores to objects.
WGC_INLINE Space gc_space_tables(const Space *space) {
  return (Space){.base = space->base,
                 .size = space->size,
                 .marks = space->marks,
                 .lines = space->lines,
                 .blocks = space->blocks,
                 .claims = space->claims};
}

// An address outside the space gives an offset of at least `space->size`.
static inline size_t gc_offset_of(const Space *space, const void *address) {
  return (uintptr_t)address - (uintptr_t)space->base;
}

static inline bool gc_space_contains(const Space *space, const void *address) {
  return gc_offset_of(space, address) < space->size;
}

static inline size_t gc_space_used_bytes(const Space *space) {
  return space->used_blocks * BLOCK_SIZE;
}

static inline size_t gc_block_offset(uint32_t index) { return (size_t)index * BLOCK_SIZE; }

static inline char *gc_block_start(const Space *space, uint32_t index) {
  return space->base + gc_block_offset(index);
}

// The large object whose run holds `offset`.
static inline char *gc_large_object_at(const Space *space, size_t offset) {
  uint32_t index = offset / BLOCK_SIZE;
  const Block *block = &space->blocks[index];
  return gc_block_start(space, block->state == BLOCK_LARGE_TAIL ? block->run_start : index);
}

static inline uint64_t gc_mark_bit(size_t offset) {
  return (uint64_t)1 << (offset / WGC_ALIGNMENT % 64);
}

// One thread at a time sets a block's marks, but any tracer may read them.
static inline bool gc_is_marked(const Space *space, size_t offset) {
  const uint64_t *word = &space->marks[offset / BYTES_PER_MARK_WORD];
  return __atomic_load_n(word, __ATOMIC_RELAXED) >> (offset / WGC_ALIGNMENT % 64) & 1;
}

static inline void gc_set_mark(Space *space, size_t offset) {
  uint64_t *word = &space->marks[offset / BYTES_PER_MARK_WORD];
  __atomic_store_n(word, *word | gc_mark_bit(offset), __ATOMIC_RELAXED);
}

// `value` is that of a traced slot.
static inline bool gc_is_unmarked_object(const Space *space, const char *value) {
  size_t offset = gc_offset_of(space, value);
  return offset < space->size && !gc_is_marked(space, offset);
}

// Notes that `bytes` of one small block are live.
WGC_INLINE void gc_mark_lines(Space *space, size_t offset, size_t bytes) {
  size_t first = offset / LINE_SIZE;
  size_t last = (offset + bytes - 1) / LINE_SIZE;
  space->blocks[offset / BLOCK_SIZE].live_bytes += bytes;
  space->lines[first] = 1;
  space->lines[last] = 1;
  if (WGC_UNLIKELY(bytes > LINE_SIZE)) memset(space->lines + first, 1, last - first);
}

#endif
