#include "collect.h"
#include "allocate.h"
#include "bales.h"
#include "copies.h"
#include "native.h"
#include "pins.h"
#include "sweep.h"
#include "trace.h"
#include "verify.h"

#define SMALLEST_NATIVE_GROWTH (2 * GC_MEGABYTE)

// Old blocks are graded by their live bytes. These come from the last major collection and from
// promotions since, so they may be too high and are never too low.
enum {
  GRADES = 16,
  GRADE_BYTES = BLOCK_SIZE / GRADES,
  FRAGMENTED_GRADES = 6,
  COMPACTED_GRADES = 15,
};

static void gather_from_threads(wgc_heap *heap, Outcome *outcome) {
  for (Thread *thread = heap->threads; thread; thread = thread->next) {
    outcome->thread_count += thread->block != NO_BLOCK;
    // A heap that is collected before it fills would hoard blocks that it never uses.
    if (!gc_policy_nursery_is_full(&heap->policy)) thread->refills = 0;
    gc_allocator_retire(thread);
    gc_heap_adopt_remembered(heap, thread);
  }
  for (const RootRange *range = heap->roots; range; range = range->next)
    outcome->stack_bytes += range->count * sizeof(Slot);
  outcome->thread_count = gc_max(outcome->thread_count, 1);
  outcome->remembered = heap->remembered.objects.count + heap->remembered.cards.count;
}

static void choose_young_blocks(wgc_heap *heap, wgc_collection collection) {
  Space *space = &heap->space;
  size_t ordinal = 0;
  for (uint32_t index = space->taken; index != NO_BLOCK; index = space->blocks[index].next) {
    Block *block = &space->blocks[index];
    if (block->young_end == 0) continue;
    block->evacuate = collection == WGC_COMPACT ||
                      gc_policy_evacuates_young(&heap->policy, ordinal++, block->live_bytes > 0);
  }
}

static bool is_old_block(const Block *block) {
  return block->state == BLOCK_SMALL && block->young_end == 0;
}

// Chooses the emptiest blocks, and no more than the free memory can take in. Running out half-way
// would leave many blocks partly moved and none free.
static void choose_old_blocks(wgc_heap *heap, size_t grades) {
  Space *space = &heap->space;
  size_t quota[GRADES + 1] = {0};
  for (size_t i = 0; i < space->owned.count; i++) {
    const Block *block = &space->blocks[gc_owned_block(space, i)];
    if (is_old_block(block)) quota[block->live_bytes / GRADE_BYTES] += block->live_bytes;
  }
  size_t limit = gc_evacuation_limit(heap);
  size_t room = limit - gc_min(limit, gc_pool_used_bytes(space->pool));
  for (size_t grade = 0; grade <= GRADES; grade++) {
    quota[grade] = grade < grades ? gc_min(quota[grade], room) : 0;
    room -= quota[grade];
  }
  for (size_t i = 0; i < space->owned.count; i++) {
    Block *block = &space->blocks[gc_owned_block(space, i)];
    if (!is_old_block(block)) continue;
    size_t *left = &quota[block->live_bytes / GRADE_BYTES];
    block->evacuate = block->live_bytes <= *left;
    if (block->evacuate) *left -= block->live_bytes;
  }
}

static size_t grades_to_evacuate(const wgc_heap *heap, wgc_collection collection) {
  if (collection == WGC_COMPACT && !heap->config.stress_bytes) return COMPACTED_GRADES;
  return heap->config.stress_bytes ? GRADES + 1 : FRAGMENTED_GRADES;
}

// Makes every object count as young. Holes are unknown until the sweep, so copies go to free
// blocks.
static void forget_old_objects(wgc_heap *heap) {
  Space *space = &heap->space;
  for (size_t i = 0; i < space->owned.count; i++) gc_space_unmark(space, gc_owned_block(space, i));
  gc_space_forget_holes(space);
  gc_vector_clear(&heap->remembered.objects);
  gc_vector_clear(&heap->remembered.cards);
}

static void count_collection(wgc_stats *stats, const Outcome *outcome, uint64_t nanoseconds) {
  if (outcome->is_major) {
    stats->major_collections++;
    stats->live_bytes = outcome->marked_bytes;
  } else {
    stats->minor_collections++;
    stats->live_bytes += outcome->marked_bytes;
  }
  uint64_t microseconds = (nanoseconds + 999) / 1000;
  stats->max_pause_us = gc_max(stats->max_pause_us, microseconds);
  stats->total_pause_us += microseconds;
}

// The policy does not see native memory, much of which a few old parents may own.
static bool native_memory_has_grown(const wgc_heap *heap) {
  size_t slack = gc_max(SMALLEST_NATIVE_GROWTH, heap->stats.live_bytes);
  return heap->native_bytes_left > 2 * heap->native_bytes_left_by_major + slack;
}

// The nursery grows with what each collection must read. Counting the memory of the parents that
// have just died would let it grow without end.
static void note_native_memory(wgc_heap *heap, Outcome *outcome) {
  outcome->stack_bytes += gc_native_bytes_in_use(&heap->records);
  heap->native_bytes_left = heap->records.native_bytes;
  if (outcome->is_major) heap->native_bytes_left_by_major = heap->native_bytes_left;
}

void gc_collect(wgc_heap *heap, wgc_collection collection) {
  uint64_t start_time = gc_clock_nanoseconds();
  bool needs_major = heap->space.pool->has_conservative_kind || native_memory_has_grown(heap);
  if (collection == WGC_MINOR && needs_major) collection = WGC_MAJOR;
  Outcome outcome = {0};
  gather_from_threads(heap, &outcome);
  collection = gc_policy_begin(&heap->policy, collection, outcome.remembered);
  outcome.is_major = collection != WGC_MINOR;
  gc_bales_forget_taken(heap);
  if (heap->config.verify) gc_verify(heap, "before a collection");

  outcome.stack_bytes += gc_pins_find(heap).bytes_read;
  gc_pins_hold(heap);
  choose_young_blocks(heap, collection);
  if (outcome.is_major) {
    choose_old_blocks(heap, grades_to_evacuate(heap, collection));
    forget_old_objects(heap);
  }
  // Each tracer leaves a block or two partly filled, which a compaction cannot afford.
  gc_trace(heap, collection != WGC_COMPACT, &outcome);
  gc_bales_report(heap, outcome.is_major);
  gc_pins_remember(heap);
  gc_sweep(heap, &outcome);
  note_native_memory(heap, &outcome);

  if (heap->config.verify) gc_verify(heap, "after a collection");
  size_t old_headroom = heap->policy.headroom;
  gc_policy_update(&heap->policy, &outcome);
  gc_pool_trim(heap->space.pool, old_headroom, heap->policy.headroom);
  count_collection(&heap->stats, &outcome, gc_clock_nanoseconds() - start_time);
}
