// policy.h: when to collect, how thoroughly, and whether to move the young survivors.
// It counts bytes and never reads a clock, so a run on one thread repeats.
#ifndef WGC_POLICY_H
#define WGC_POLICY_H
#include "pool.h"

typedef struct {
  const wgc_config *config;
  const Pool *pool;
  uint64_t random_state;

  size_t share;            // of the memory that the heaps of a pool may leave to garbage
  uint64_t claimed_before; // the pool's count of blocks, as of the last collection
  size_t others_bytes;     // in use by the rest of the pool then
  size_t headroom;         // free memory that is likely to be used before the next major collection

  size_t nursery_bytes;   // the size that survival and stack depth call for
  size_t young_allowance; // what may be handed out before the next collection
  size_t young_ceiling;   // blocks are taken in batches, which may pass the allowance but not this
  size_t young_bytes;     // what has been handed out since the last
  unsigned postponements; // of the collection that is due, for a late thread

  unsigned survival_percent; // in the last minor collection
  bool promote_in_place;     // survivors have been filling their blocks
  bool sample_density;       // enough has been surviving to find out whether they do

  size_t remembered;      // objects and cards, in the last cycle that had barriers
  unsigned futile_streak; // major collections in a row that came because a minor one would not pay
  bool skips_barriers;    // the next collection is major, so this one need arm no barrier

  size_t old_bytes;  // blocks in use after the last collection
  size_t hole_bytes; // free in them, if that was a major one
  size_t major_threshold;
  uint64_t bytes_since_major, traced_since_major;
  unsigned minors_since_major;
} Policy;

// What a collection found.
typedef struct {
  bool is_major;
  size_t marked_bytes;  // in every object that it reached
  size_t traced_bytes;  // in those of them that took work in proportion to their size
  size_t remembered;    // objects and cards
  size_t stack_bytes;   // of all threads, and of the roots
  size_t thread_count;  // that were allocating
  size_t used_bytes;    // blocks in use afterwards
  size_t sample_blocks; // fresh young blocks that were left in place and had survivors
  size_t sample_bytes;  // those survivors
  size_t copied_bytes;  // moved into blocks that were free
  size_t hole_bytes;    // free in the blocks that it swept, where an allocator would use them
} Outcome;

void gc_policy_create(Policy *policy, const wgc_config *config, const Pool *pool);
void gc_policy_update(Policy *policy, const Outcome *outcome);

static inline bool gc_policy_nursery_is_full(const Policy *policy) {
  return policy->young_bytes >= policy->young_allowance;
}

wgc_collection gc_policy_choose(Policy *policy);

// Starts every collection. Returns the one to make, which is at least as thorough as `wanted`.
wgc_collection gc_policy_begin(Policy *policy, wgc_collection wanted, size_t remembered);

// How far a collection may pass the limit while it moves objects.
static inline size_t gc_policy_borrowable_bytes(const wgc_config *config) {
  return config->max_bytes / 8;
}

// Whether to empty a young block. `ordinal` counts the collection's young blocks.
bool gc_policy_evacuates_young(const Policy *policy, size_t ordinal, bool has_old_objects);

// Allows more young objects while a thread is late. Returns false at the cap.
bool gc_policy_postpone(Policy *policy);

size_t gc_policy_stress_interval(Policy *policy);

#endif
