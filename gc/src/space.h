// space.h: one heap's blocks, and the side data that describes them.
//
// A block holds small objects, young and old alike, or cells (see unmoving.h), or is part of the
// run of one large object.
// The mark bitmap has a bit for each word. Marks are sticky: between collections the set bits are
// exactly the starts of the old objects, and the marked lines are exactly the lines that they
// touch. Young objects lie in holes, the runs of unmarked lines.
#ifndef WGC_SPACE_H
#define WGC_SPACE_H
#include "object.h"
#include <string.h>

enum {
  BLOCK_SIZE = WGC_BLOCK_SIZE,
  LINE_SIZE = 128,
  LINES_PER_BLOCK = BLOCK_SIZE / LINE_SIZE,
  BYTES_PER_MARK_WORD = 64 * WGC_ALIGNMENT,
  MARK_WORDS_PER_BLOCK = BLOCK_SIZE / BYTES_PER_MARK_WORD,
};

#define NO_BLOCK UINT32_MAX
#define NO_OFFSET SIZE_MAX

// The address space is striped with a few colours. Threads that allocate in one heap each prefer
// their own, so that a block tends to come back to the core whose cache still holds it.
enum { STRIPE_BLOCKS = 64, COLOUR_COUNT = 8, ALL_COLOURS = (1 << COLOUR_COUNT) - 1 };
typedef unsigned Colours; // a bit for each

static inline unsigned gc_colour_of(size_t index) { return index / STRIPE_BLOCKS % COLOUR_COUNT; }

typedef enum { BLOCK_FREE, BLOCK_SMALL, BLOCK_CELLS, BLOCK_LARGE, BLOCK_LARGE_TAIL } BlockState;

typedef struct {
  uint32_t next;  // in the one list that the block is on
  uint32_t place; // among its heap's `owned`
  union {
    uint32_t live_bytes; // BLOCK_SMALL: in marked objects
    uint32_t run_length; // BLOCK_LARGE: in blocks
    uint32_t run_start;  // BLOCK_LARGE_TAIL
    uint32_t reciprocal; // BLOCK_CELLS: 2^32 over the cell size, rounded up
  };
  union {
    struct {
      uint16_t young_end;   // the holes below this offset hold young objects
      uint16_t indexed_end; // young objects below this offset are lent a bit in the mark bitmap
    };
    struct { // BLOCK_CELLS, which are never on the `taken` list
      uint16_t cell_size;
      uint16_t free_cell_count; // as of the last sweep
    };
  };
  uint8_t state;      // a BlockState
  uint8_t free_lines; // as of the last sweep
  bool evacuate;      // during a collection: move what is not marked yet
  uint8_t lead;       // BLOCK_LARGE: the bytes before the object; not zero if it is unmoving
} Block;

typedef struct Pool Pool;

typedef struct {
  // The pool's tables, which never change.
  Pool *pool;
  char *base;
  size_t size;
  uint64_t *marks;
  uint8_t *lines;
  Block *blocks;
  uint64_t *claims;  // each block's last claimant; see crew.h
  uintptr_t *owners; // atomic; as in a wgc_map
  uintptr_t owner;   // what `owners` says of this heap's blocks

  Vector owned; // the start of each small block and each run
  size_t used_blocks;
  uint32_t
      roomy[COLOUR_COUNT]; // lists: old blocks with enough free lines to be worth a mutator's time
  uint32_t cramped;        // list: old blocks with a few, which are left for survivors
  uint32_t taken;          // list: what was handed out since the last sweep
} Space;

// Addresses from `cursor` up to `end`.
typedef struct {
  char *cursor, *end;
} Span;

static inline size_t gc_span_bytes(const Span *span) {
  return (uintptr_t)span->end - (uintptr_t)span->cursor;
}

// Frees all its blocks.
void gc_space_destroy(Space *space);

// Takes in a block or a run that has no marks, for only major collections to sweep.
void gc_space_own(Space *space, uint32_t index);

// Takes in a block or a run that has no marks, as young. Passes NO_BLOCK through.
uint32_t gc_space_add(Space *space, uint32_t index);

// These put what they return on the `taken` list. They return NO_BLOCK if there is none, or if more
// than `limit` bytes would then be in use.
uint32_t gc_space_take_free(Space *space, size_t limit, Colours colours);
uint32_t gc_space_take_run(Space *space, size_t bytes, size_t limit);
uint32_t gc_space_take_recycled(Space *space, uint32_t *list);
uint32_t gc_space_take_roomy(Space *space, Colours colours);

// Empties the lists of old blocks with free lines.
void gc_space_forget_holes(Space *space);

// Frees a small block with no marks, or a whole run.
void gc_space_free(Space *space, uint32_t index);
// Forgets a run, young or old, between collections. The caller gives it another owner.
void gc_space_give_away(Space *space, uint32_t index);
// Clears the marks of a small block or a run.
void gc_space_unmark(Space *space, uint32_t index);

// Counts the free lines of a small block that has live objects, and lists it for reuse. Says
// whether it is roomy.
bool gc_space_recycle(Space *space, uint32_t index);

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
                 .claims = space->claims,
                 .owners = space->owners,
                 .owner = space->owner};
}

// An address outside the space gives an offset of at least `space->size`.
static inline size_t gc_offset_of(const Space *space, const void *address) {
  return (uintptr_t)address - (uintptr_t)space->base;
}

static inline bool gc_space_contains(const Space *space, const void *address) {
  return gc_offset_of(space, address) < space->size;
}

// `offset` is inside the pool.
static inline bool gc_space_owns(const Space *space, size_t offset) {
  return __atomic_load_n(&space->owners[offset / BLOCK_SIZE], __ATOMIC_RELAXED) == space->owner;
}

static inline uint32_t gc_owned_block(const Space *space, size_t place) {
  return gc_offset_of(space, space->owned.items[place]) / BLOCK_SIZE;
}

// Of a small block, or of the run that starts with this one.
static inline size_t gc_block_count(const Block *block) {
  return block->state == BLOCK_LARGE ? block->run_length : 1;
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
  if (block->state == BLOCK_LARGE_TAIL) index = block->run_start;
  return gc_block_start(space, index) + space->blocks[index].lead;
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

WGC_INLINE void gc_set_lines(Space *space, size_t offset, size_t bytes) {
  size_t first = offset / LINE_SIZE;
  size_t last = (offset + bytes - 1) / LINE_SIZE;
  space->lines[first] = 1;
  space->lines[last] = 1;
  if (WGC_UNLIKELY(bytes > LINE_SIZE)) memset(space->lines + first, 1, last - first);
}

// Notes that `bytes` of one small block are live.
WGC_INLINE void gc_mark_lines(Space *space, size_t offset, size_t bytes) {
  space->blocks[offset / BLOCK_SIZE].live_bytes += bytes;
  gc_set_lines(space, offset, bytes);
}

#endif
