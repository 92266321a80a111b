#include "pool.h"
#include "bitmap.h"
#include "platform.h"
#include "workers.h"
#include <stdlib.h>

#define SMALLEST_RESERVATION (8 * GC_MEGABYTE)
#define FETCH_AHEAD_FROM (64 * GC_MEGABYTE)
#define DISCARDED_PIECE (16 * GC_MEGABYTE)
#define SPARE_HEADROOM (24 * GC_MEGABYTE) // a nursery of any size that a small heap may want

enum { STRIPES_TO_SEARCH = 256 };
_Static_assert(STRIPE_BLOCKS == 64, "a stripe is one word of each bitmap");

// ---- The reservation ----

static size_t block_count(const Pool *pool) { return pool->tables.size / BLOCK_SIZE; }
static size_t mark_bytes(size_t bytes) { return bytes / BYTES_PER_MARK_WORD * sizeof(uint64_t); }

// The table of blocks shares a mapping with their two bitmaps. Those come first, in small pages.
static size_t block_table_bytes(const Pool *pool) {
  return block_count(pool) * sizeof(Block) + 2 * block_count(pool) / 8;
}

static void unreserve(Pool *pool) {
  Space *tables = &pool->tables;
  gc_memory_unreserve(tables->base, tables->size);
  gc_memory_unreserve(tables->marks, mark_bytes(tables->size));
  gc_memory_unreserve(tables->lines, tables->size / LINE_SIZE);
  gc_memory_unreserve(tables->claims, block_count(pool) * sizeof *tables->claims);
  gc_memory_unreserve(tables->owners, block_count(pool) * sizeof *tables->owners);
  gc_memory_unreserve(pool->used, block_table_bytes(pool));
}

static bool reserve(Pool *pool, size_t bytes) {
  Space *tables = &pool->tables;
  *tables = (Space){.pool = pool, .size = bytes, .taken = NO_BLOCK};
  gc_space_forget_holes(tables);
  tables->base = gc_memory_reserve(bytes);
  tables->marks = gc_memory_reserve(mark_bytes(bytes));
  tables->lines = gc_memory_reserve(bytes / LINE_SIZE);
  tables->claims = gc_memory_reserve(block_count(pool) * sizeof *tables->claims);
  tables->owners = gc_memory_reserve(block_count(pool) * sizeof *tables->owners);
  pool->used = gc_memory_reserve(block_table_bytes(pool));
  if (!tables->base || !tables->marks || !tables->lines || !tables->claims || !tables->owners ||
      !pool->used) {
    unreserve(pool);
    return false;
  }
  pool->resident = pool->used + block_count(pool) / 64;
  tables->blocks = (Block *)(pool->resident + block_count(pool) / 64);
  return true;
}

Pool *gc_pool_create(size_t bytes) {
  Pool *pool = gc_calloc(1, sizeof *pool);
  for (; bytes >= SMALLEST_RESERVATION; bytes /= 2) {
    if (!reserve(pool, gc_round_up(bytes, GC_HUGE_PAGE_SIZE))) continue;
    gc_spinning_mutex_create(&pool->lock);
    return pool;
  }
  free(pool);
  return NULL;
}

void gc_pool_add_heap(Pool *pool) { __atomic_add_fetch(&pool->heap_count, 1, __ATOMIC_RELAXED); }

void gc_pool_remove_heap(Pool *pool) {
  if (__atomic_sub_fetch(&pool->heap_count, 1, __ATOMIC_ACQ_REL) > 0) return;
  gc_workers_destroy(pool->workers);
  unreserve(pool);
  pthread_mutex_destroy(&pool->lock);
  free(pool->kinds);
  free(pool);
}

// ---- Taking blocks ----

// Lowest first: a nursery lands on the same warm memory each time, and the top can be returned.
static uint32_t find_run(Pool *pool, size_t length) {
  uint32_t *hint = &pool->search_from[gc_min(length, HINTED_RUN_LENGTHS) - 1];
  size_t start = *hint;
  for (;;) {
    start = find_bit(pool->used, start, block_count(pool), false);
    if (start + length > block_count(pool)) return NO_BLOCK;
    size_t end = find_bit(pool->used, start, start + length, true);
    if (end == start + length) break;
    start = end;
  }
  if (length <= HINTED_RUN_LENGTHS) *hint = start + length;
  return start;
}

static void mark_used(Pool *pool, uint32_t start, size_t length) {
  for (size_t index = start; index < start + length; index++) {
    set_bit(pool->used, index);
    pool->resident_blocks += !bit_is_set(pool->resident, index);
    set_bit(pool->resident, index);
  }
  __atomic_store_n(&pool->used_blocks, pool->used_blocks + length, __ATOMIC_RELAXED);
  __atomic_store_n(&pool->claimed_blocks, pool->claimed_blocks + length, __ATOMIC_RELAXED);
  __atomic_store_n(&pool->high_water, gc_max(pool->high_water, start + length), __ATOMIC_RELAXED);
}

// Only among the pages that the pool has already, so that colours cost no memory.
static uint32_t find_coloured(const Pool *pool, Colours colours) {
  size_t first = pool->search_from[0] / STRIPE_BLOCKS;
  size_t end = gc_min(first + STRIPES_TO_SEARCH, pool->high_water / STRIPE_BLOCKS);
  for (size_t stripe = first; stripe < end; stripe++) {
    uint64_t free_blocks = pool->resident[stripe] & ~pool->used[stripe];
    if (free_blocks && colours >> gc_colour_of(stripe * STRIPE_BLOCKS) & 1)
      return stripe * STRIPE_BLOCKS + (size_t)__builtin_ctzll(free_blocks);
  }
  return NO_BLOCK;
}

// A huge page can take milliseconds to fetch. So the heap that starts on one fetches the next, with
// its side data, and the heaps beside it find blocks ready meanwhile.
static void fetch_next_page(const Pool *pool, uint32_t index) {
  size_t offset = gc_block_offset(index);
  if (offset % GC_HUGE_PAGE_SIZE != 0 || offset < FETCH_AHEAD_FROM) return;
  if (__atomic_load_n(&pool->heap_count, __ATOMIC_RELAXED) == 1) return;
  const Space *tables = &pool->tables;
  offset += GC_HUGE_PAGE_SIZE;
  if (offset >= tables->size) return;
  gc_memory_touch(tables->base + offset);
  gc_memory_touch(&tables->marks[offset / BYTES_PER_MARK_WORD]);
  gc_memory_touch(&tables->lines[offset / LINE_SIZE]);
}

// Only a single block may be asked for by colour.
static uint32_t claim_run(Pool *pool, size_t length, size_t limit, Colours colours) {
  pthread_mutex_lock(&pool->lock);
  uint32_t start = NO_BLOCK;
  if (pool->used_blocks + length <= limit / BLOCK_SIZE)
    start = colours == ALL_COLOURS ? find_run(pool, length) : find_coloured(pool, colours);
  bool is_new = start != NO_BLOCK && start >= pool->high_water;
  if (start != NO_BLOCK) mark_used(pool, start, length);
  pthread_mutex_unlock(&pool->lock);
  if (is_new) fetch_next_page(pool, start);
  return start;
}

uint32_t gc_pool_take_small(Pool *pool, size_t limit, Colours colours) {
  uint32_t index = claim_run(pool, 1, limit, colours);
  if (index == NO_BLOCK) return NO_BLOCK;
  pool->tables.blocks[index] = (Block){.state = BLOCK_SMALL, .free_lines = LINES_PER_BLOCK};
  return index;
}

uint32_t gc_pool_take_run(Pool *pool, size_t bytes, size_t limit) {
  size_t length = gc_round_up(bytes, BLOCK_SIZE) / BLOCK_SIZE;
  uint32_t start = claim_run(pool, length, limit, ALL_COLOURS);
  if (start == NO_BLOCK) return NO_BLOCK;
  Block *blocks = pool->tables.blocks;
  blocks[start] = (Block){.state = BLOCK_LARGE, .run_length = length};
  for (size_t index = start + 1; index < start + length; index++) {
    blocks[index] = (Block){.state = BLOCK_LARGE_TAIL, .run_start = start};
  }
  return start;
}

// Release: whoever finds a block's owner by a stray address sees what was written before.
void gc_pool_set_owner(Pool *pool, uint32_t index, uintptr_t owner) {
  size_t end = index + gc_block_count(&pool->tables.blocks[index]);
  for (size_t i = index; i < end; i++)
    __atomic_store_n(&pool->tables.owners[i], owner, __ATOMIC_RELEASE);
}

// ---- Giving blocks back ----

static void make_available(Pool *pool, uint32_t index, size_t length) {
  for (size_t freed = index; freed < index + length; freed++) clear_bit(pool->used, freed);
  for (uint32_t i = 0; i < HINTED_RUN_LENGTHS; i++) {
    pool->search_from[i] = gc_min(pool->search_from[i], index - gc_min(index, i));
  }
}

void gc_pool_free(Pool *pool, uint32_t index) {
  size_t length = gc_block_count(&pool->tables.blocks[index]);
  gc_pool_set_owner(pool, index, 0);
  memset(&pool->tables.blocks[index], 0, length * sizeof(Block));
  pthread_mutex_lock(&pool->lock);
  make_available(pool, index, length);
  __atomic_store_n(&pool->used_blocks, pool->used_blocks - length, __ATOMIC_RELAXED);
  pthread_mutex_unlock(&pool->lock);
}

// The system takes long over this, so the lock is let go meanwhile, and the blocks pass for used.
static void discard_blocks(Pool *pool, size_t start, size_t end) {
  size_t resident_before = pool->resident_blocks;
  for (size_t index = start; index < end; index++) {
    pool->resident_blocks -= bit_is_set(pool->resident, index);
    clear_bit(pool->resident, index);
  }
  if (pool->resident_blocks == resident_before) return;
  const Space *tables = &pool->tables;
  size_t bytes = (end - start) * BLOCK_SIZE;
  for (size_t index = start; index < end; index++) set_bit(pool->used, index);
  pthread_mutex_unlock(&pool->lock);
  gc_memory_discard(gc_block_start(tables, start), bytes);
  gc_memory_discard(&tables->marks[start * MARK_WORDS_PER_BLOCK], mark_bytes(bytes));
  gc_memory_discard(&tables->lines[start * LINES_PER_BLOCK], bytes / LINE_SIZE);
  pthread_mutex_lock(&pool->lock);
  make_available(pool, start, end - start);
}

static void discard_all_but(Pool *pool, size_t to_keep) {
  size_t start = find_bit(pool->used, 0, pool->high_water, false);
  while (start < pool->high_water) {
    size_t piece_end =
        gc_min(gc_round_up(start + 1, DISCARDED_PIECE / BLOCK_SIZE), pool->high_water);
    size_t end = find_bit(pool->used, start, piece_end, true);
    size_t kept = gc_min(to_keep, end - start);
    to_keep -= kept;
    discard_blocks(pool, start + kept, end);
    start = find_bit(pool->used, end, pool->high_water, false);
  }
}

void gc_pool_trim(Pool *pool, size_t old_headroom, size_t new_headroom) {
  pthread_mutex_lock(&pool->lock);
  pool->headroom += new_headroom - old_headroom;
  size_t to_keep = (pool->headroom + SPARE_HEADROOM) / BLOCK_SIZE;
  // The slack stops a heap whose needs wobble from returning pages that it soon faults in again.
  if (pool->resident_blocks - pool->used_blocks > to_keep + to_keep / 4)
    discard_all_but(pool, to_keep);
  pthread_mutex_unlock(&pool->lock);
}
